//! The game model: what the game offers, listed on the left and set out on the right.

mod details;
mod source;

use egui::{Frame, ScrollArea, Ui};
use ethogram_core::compile::Vocabulary;
use ethogram_core::names::Subject as Name;
use ethogram_core::project::{Action, Choice, Descriptor, Event, GameModel, Ids, ModelSource, Project, Sensor};

use super::inspector::Form;
use super::inspector::declarations::type_name;
use super::storage::LinkedModel;
use super::theme::icon;
use super::widgets::{self, ListRow};
use super::{Editor, Workspace, naming};

const WHAT_TO_ADD: &str = "Add what your game can sense and do, with the + buttons.\n\n\
    A sensor is what a character can ask, such as Health. An action is what it can do, such as Charge.\n\n\
    The rest can wait: events are news from the game, choices are lists of options, and descriptors are for the library.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Sensor,
    Action,
    Event,
    Choice,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Sensor, Self::Action, Self::Event, Self::Choice];

    pub fn word(self) -> &'static str {
        ["sensor", "action", "event", "choice"][self as usize]
    }

    pub fn icon(self) -> &'static str {
        [icon::EYE, icon::LIGHTNING, icon::BROADCAST, icon::LIST_BULLETS][self as usize]
    }

    pub fn name(self, name: &str) -> Name {
        [Name::Sensor, Name::Action, Name::Event, Name::Choice][self as usize](name.to_owned())
    }

    /// The name of each one in a model, with a word about it.
    pub fn listed(self, model: &GameModel) -> Vec<(&String, String)> {
        let pace = |action: &Action| if action.lasting { "Lasting" } else { "Instant" }.into();
        match self {
            Self::Sensor => model.sensors.iter().map(|sensor| (&sensor.name, type_name(&sensor.ty))).collect(),
            Self::Action => model.actions.iter().map(|action| (&action.name, pace(action))).collect(),
            Self::Event => model.events.iter().map(|event| (&event.name, String::new())).collect(),
            Self::Choice => {
                model.choices.iter().map(|choice| (&choice.name, choice.options.len().to_string())).collect()
            }
        }
    }
}

pub(super) fn own_model(project: &mut Project) -> Option<&mut GameModel> {
    match &mut project.model {
        ModelSource::Own(model) | ModelSource::File { model, .. } => Some(model),
        ModelSource::Arena => None,
    }
}

#[derive(Default)]
pub(super) struct ModelPanel {
    pub selected: Option<(Kind, usize)>,
    /// The descriptor that is shown while nothing else is.
    descriptor: Option<usize>,
    filter: String,
}

impl ModelPanel {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, linked: Option<&LinkedModel>) {
        let project = workspace.project();
        let mut form = Form { workspace, vocabulary: &Vocabulary::new(&project) };
        let editable = project.model != ModelSource::Arena && linked.is_none_or(|linked| linked.error.is_none());
        egui::Panel::top("source")
            .frame(Frame::NONE)
            .show(ui, |ui| widgets::padded(ui, |ui| source::ui(ui, &mut form, linked)));
        let width = (ui.available_width() * 0.4).min(280.0);
        egui::Panel::left("list").frame(Frame::NONE).resizable(false).exact_size(width).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                widgets::search_field(ui, "Search the game model", &mut self.filter);
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    Kind::ALL.into_iter().for_each(|kind| self.list(ui, &mut form, kind, editable));
                    self.descriptors(ui, &mut form, editable);
                });
            });
        });
        let descriptors = form.vocabulary.model().descriptors.len();
        if let Some(place) = self.descriptor.filter(|&place| place < descriptors && self.selected.is_none()) {
            ui.push_id(("descriptor", place), |ui| widgets::scrolled(ui, |ui| form.descriptor(ui, place, editable)));
            return;
        }
        match self.selected.filter(|&(kind, place)| place < kind.listed(form.vocabulary.model()).len()) {
            Some((kind, place)) => {
                ui.push_id((kind, place), |ui| {
                    widgets::scrolled(ui, |ui| details::ui(ui, &mut form, kind, place, editable))
                });
            }
            None if editable => widgets::empty(ui, icon::PUZZLE_PIECE, WHAT_TO_ADD),
            None => widgets::empty(ui, icon::PUZZLE_PIECE, "Choose a sensor, action or event to read about it."),
        }
    }

    fn descriptors(&mut self, ui: &mut Ui, form: &mut Form<'_, '_>, editable: bool) {
        let (all, mut chosen) = (&form.vocabulary.model().descriptors, None);
        if widgets::section(ui, "Descriptors", |ui| {
            editable && widgets::icon_button(ui, icon::PLUS, "New descriptor").clicked()
        }) {
            let new = Descriptor::share(&naming::unused("descriptor", all.iter().map(|it| &it.name)), "");
            widgets::offer_to_name(ui, &new.name);
            form.workspace
                .document
                .edit("add a descriptor", |project, _| own_model(project).map(|it| it.descriptors.push(new)));
            (chosen, self.filter) = (Some(all.len()), String::new());
        }
        for (place, it) in
            all.iter().enumerate().filter(|(_, it)| widgets::fuzzy_score(&self.filter, &it.name).is_some())
        {
            let selected = self.selected.is_none() && self.descriptor == Some(place);
            chosen = chosen.or(widgets::list_row(ui, icon::TAG, &it.name, selected).clicked().then_some(place));
        }
        if chosen.is_some() {
            form.workspace.later(move |editor, _| (editor.model.selected, editor.model.descriptor) = (None, chosen));
        }
    }

    fn list(&mut self, ui: &mut Ui, form: &mut Form<'_, '_>, kind: Kind, editable: bool) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let listed = kind.listed(form.vocabulary.model());
        let heading = ["Sensors", "Actions", "Events", "Choices"][kind as usize];
        let label = format!("New {}", kind.word());
        if widgets::section(ui, heading, |ui| editable && widgets::icon_button(ui, icon::PLUS, &label).clicked()) {
            add(form, kind);
            (self.selected, self.filter) = (Some((kind, listed.len())), String::new());
        }
        for (place, (name, detail)) in listed.iter().enumerate() {
            let selected = self.selected == Some((kind, place));
            let row = ListRow { icon: kind.icon(), text: name, detail, selected, ..ListRow::default() };
            if widgets::fuzzy_score(&self.filter, name).is_some() && row.show(ui).clicked() {
                // At the end of the frame, so that a name being typed on the right is handed over first.
                form.workspace.later(move |editor, _| editor.model.selected = Some((kind, place)));
            }
        }
    }
}

fn add(form: &mut Form<'_, '_>, kind: Kind) {
    let name = match kind {
        Kind::Sensor => form.unused_value_name(kind.word()),
        Kind::Event => naming::unused(kind.word(), form.vocabulary.events().map(|event| &event.name)),
        _ => naming::unused(kind.word(), kind.listed(form.vocabulary.model()).into_iter().map(|entry| entry.0)),
    };
    form.workspace.ask_to_name(kind.name(&name), &name);
    let change = move |project: &mut Project, _: &mut Ids| {
        let Some(model) = own_model(project) else { return };
        match kind {
            Kind::Sensor => model.sensors.push(Sensor { name, ..Sensor::default() }),
            Kind::Action => model.actions.push(Action { name, lasting: true, ..Action::default() }),
            Kind::Event => model.events.push(Event { name, ..Event::default() }),
            Kind::Choice => {
                model.choices.push(Choice { options: vec![format!("{name} A")], name, ..Choice::default() })
            }
        }
    };
    // It comes after any name that is handed over in this frame, so that Cancel takes back this step alone.
    let edit = |editor: &mut Editor, _: &egui::Context| editor.workspace.document.edit("add to the game model", change);
    form.workspace.later(|editor, _| editor.workspace.later(edit));
}
