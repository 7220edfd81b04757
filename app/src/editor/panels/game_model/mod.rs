//! The game model: what the game offers, listed on the left and set out on the right.

mod descriptor;
mod details;
mod source;

use egui::{Frame, ScrollArea, Ui};
use ethogram_core::project::{Action, Choice, Descriptor, Event, ModelSource, Project, Sensor};
use ethogram_core::vocabulary::Vocabulary;

use crate::editor::context::{Edit, ModelKind, PanelState, Workspace, naming};
use crate::editor::forms::Form;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, ListRow};

const WHAT_TO_ADD: &str = "Add what your game can sense and do, with the + buttons.\n\n\
    A sensor is what a character can ask, such as Health. An action is what it can do, such as Charge.\n\n\
    The rest can wait: events are news from the game, choices are lists of options, and descriptors are for the library.";

const HOW_TO_GROW: &str = "Choose a sensor, action or event to read about it.\n\n\
    If your game has more than the arena does, add it with the + buttons.";

/// By its place in the game model.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Listed(ModelKind, usize),
    Descriptor(usize),
}

#[derive(Default)]
pub struct ModelPanel {
    shown: Option<Entry>,
    filter: String,
}

impl PanelState for ModelPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let project = workspace.project();
        let is_readable = workspace.files.model_error.is_none();
        let mut clicked = None;
        let mut form = Form { workspace, vocabulary: &Vocabulary::new(&project) };
        let has_own_descriptors = project.model != ModelSource::Arena && is_readable;
        egui::Panel::top("source")
            .frame(Frame::NONE)
            .show(ui, |ui| widgets::padded(ui, |ui| source::ui(ui, &mut form)));
        let width = (ui.available_width() * 0.4).min(280.0);
        egui::Panel::left("list").frame(Frame::NONE).resizable(false).exact_size(width).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                widgets::search_field(ui, "Search the game model", &mut self.filter);
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    for kind in ModelKind::ALL {
                        clicked = clicked.or(self.list(ui, &mut form, kind, is_readable));
                    }
                    clicked = clicked.or(self.descriptors(ui, &mut form, has_own_descriptors));
                });
            });
        });
        self.entry(ui, &mut form, is_readable);
        // Only now, so that a name being typed on the right has been handed over.
        if clicked.is_some() {
            self.shown = clicked;
            ui.request_repaint();
        }
    }
}

impl ModelPanel {
    pub fn show(&mut self, kind: ModelKind, place: usize) {
        self.shown = Some(Entry::Listed(kind, place));
    }

    fn entry(&self, ui: &mut Ui, form: &mut Form<'_, '_>, is_readable: bool) {
        let model = form.vocabulary.model();
        let is_all_own = form.vocabulary.project.model != ModelSource::Arena && is_readable;
        match self.shown {
            Some(Entry::Descriptor(place)) if place < model.descriptors.len() => {
                ui.push_id(("descriptor", place), |ui| {
                    widgets::scrolled(ui, |ui| descriptor::ui(ui, form, place, is_all_own))
                });
            }
            Some(Entry::Listed(kind, place)) if place < kind.listed(model).len() => {
                ui.push_id((kind, place), |ui| {
                    widgets::scrolled(ui, |ui| details::ui(ui, form, kind, place, is_readable))
                });
            }
            _ if is_all_own => widgets::empty(ui, icon::PUZZLE_PIECE, WHAT_TO_ADD),
            _ => widgets::empty(ui, icon::PUZZLE_PIECE, HOW_TO_GROW),
        }
    }

    fn descriptors(&mut self, ui: &mut Ui, form: &mut Form<'_, '_>, editable: bool) -> Option<Entry> {
        let (all, mut chosen) = (&form.vocabulary.model().descriptors, None);
        if widgets::section(ui, "Descriptors", |ui| {
            editable && widgets::icon_button(ui, icon::PLUS, "New descriptor").clicked()
        }) {
            let new = Descriptor::share(&naming::unused("descriptor", all.iter().map(|it| &it.name)), "");
            widgets::offer_to_name(ui, &new.name);
            form.workspace
                .document
                .edit("add a descriptor", |project, _| project.own_model_mut().descriptors.push(new));
            (chosen, self.filter) = (Some(all.len()), String::new());
        }
        for (place, it) in
            all.iter().enumerate().filter(|(_, it)| widgets::fuzzy_score(&self.filter, &it.name).is_some())
        {
            let selected = self.shown == Some(Entry::Descriptor(place));
            chosen = chosen.or(widgets::list_row(ui, icon::TAG, &it.name, selected).clicked().then_some(place));
        }
        chosen.map(Entry::Descriptor)
    }

    fn list(&mut self, ui: &mut Ui, form: &mut Form<'_, '_>, kind: ModelKind, editable: bool) -> Option<Entry> {
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let listed = kind.listed(form.vocabulary.model());
        let heading = ["Sensors", "Actions", "Events", "Choices"][kind as usize];
        let label = format!("New {}", kind.word());
        if widgets::section(ui, heading, |ui| editable && widgets::icon_button(ui, icon::PLUS, &label).clicked()) {
            add(form, kind);
            self.show(kind, listed.len());
            self.filter.clear();
        }
        // What was added to the arena's model comes first, where it is easy to find.
        let arenas = listed.len() - kind.listed(form.vocabulary.project.own_model()).len();
        for place in (arenas..listed.len()).chain(0..arenas) {
            let (name, detail) = &listed[place];
            let detail = &if arenas > 0 && place >= arenas { format!("{detail}  ·  added") } else { detail.clone() };
            let detail = detail.trim_start_matches([' ', '·']);
            let selected = self.shown == Some(Entry::Listed(kind, place));
            let row = ListRow { icon: kind.icon(), text: name, detail, selected, ..ListRow::default() };
            if widgets::fuzzy_score(&self.filter, name).is_some() && row.show(ui).clicked() {
                clicked = Some(Entry::Listed(kind, place));
            }
        }
        clicked
    }
}

fn add(form: &mut Form<'_, '_>, kind: ModelKind) {
    let name = match kind {
        ModelKind::Sensor => form.unused_value_name(kind.word()),
        ModelKind::Event => naming::unused(kind.word(), form.vocabulary.events().map(|event| &event.name)),
        _ => naming::unused(kind.word(), kind.listed(form.vocabulary.model()).into_iter().map(|entry| entry.0)),
    };
    form.workspace.ask_to_name(kind.name(&name), &name);
    let change = move |project: &mut Project| {
        let model = project.own_model_mut();
        match kind {
            ModelKind::Sensor => model.sensors.push(Sensor { name, ..Sensor::default() }),
            ModelKind::Action => model.actions.push(Action { name, lasting: true, ..Action::default() }),
            ModelKind::Event => model.events.push(Event { name, ..Event::default() }),
            ModelKind::Choice => {
                model.choices.push(Choice { options: vec![format!("{name} A")], name, ..Choice::default() })
            }
        }
    };
    // It comes after any name that is handed over in this frame, so that Cancel takes back this step alone.
    form.workspace.request_last(Edit::new("add to the game model", change));
}
