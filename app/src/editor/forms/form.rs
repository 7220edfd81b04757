//! The rows that nodes, states, steps and transitions have in common.

use egui::Ui;
use ethogram_core::Refusal;
use ethogram_core::project::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{capitalised, titled};

use super::behaviours;
use super::builder::{self, Wanted};
use crate::editor::context::{Edit, Location, Retraction, Workspace, named, naming};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

pub struct Form<'a, 'p> {
    pub workspace: &'a mut Workspace,
    pub vocabulary: &'a Vocabulary<'p>,
}

pub fn readable(name: &str) -> String {
    if name.is_empty() { String::new() } else { titled(name) }
}

pub fn action_items(vocabulary: &Vocabulary<'_>, only_instant: bool) -> Vec<Item<String>> {
    let usable = vocabulary.model().actions.iter().filter(|action| !(only_instant && action.lasting));
    let item = |action: &Action| {
        let group = if action.category.is_empty() { "Actions" } else { &action.category };
        let detail = if action.lasting { "" } else { "instant" };
        Item::new(action.name.clone(), readable(&action.name)).group(group).detail(detail).help(&action.help)
    };
    widgets::grouped(usable.map(item).collect())
}

impl Form<'_, '_> {
    /// Typing in one field, or dragging one number, makes one undo step.
    pub fn commit(&mut self, label: &str, change: impl FnOnce(&mut Project)) {
        let key = egui::Id::new((label, self.workspace.location, self.workspace.selection.first())).value();
        self.workspace.document.edit_merging(label, key, |project, _| change(project));
    }

    pub fn commit_in(&mut self, label: &str, change: impl FnOnce(&mut Behaviour) -> Result<(), Refusal>) {
        let id = self.vocabulary.behaviour.map(|behaviour| behaviour.id);
        self.commit(label, |project| _ = id.and_then(|id| project.behaviour_mut(id)).map(change));
    }

    /// An edit of the graph's shape, which can be refused. It follows the form's own edit.
    pub fn edit_graph(
        &mut self,
        label: &'static str,
        change: impl FnOnce(&mut Behaviour, &mut Ids) -> Result<(), Refusal> + 'static,
    ) {
        let Some(id) = self.vocabulary.behaviour.map(|behaviour| behaviour.id) else { return };
        self.workspace.request(Edit::of_behaviour(label, id, change));
    }

    pub fn formula(&self, ui: &mut Ui, label: &str, formula: &mut Formula, wanted: Wanted) {
        builder::property(ui, label, formula, &wanted, self.vocabulary);
    }

    pub fn note(&self, ui: &mut Ui, note: &mut String) {
        widgets::property(ui, "Note", |ui| widgets::note_field(ui, "Note", note));
    }

    pub fn silenced(&self, ui: &mut Ui, codes: &mut Vec<String>) {
        if !codes.is_empty() {
            widgets::property(ui, "Silenced", |ui| {
                codes.retain(|code| {
                    let button = widgets::button(ui, icon::BELL_SLASH, &capitalised(&code.replace('-', " ")));
                    !button.on_hover_text("Click to be warned of this again").clicked()
                });
            });
        }
    }

    /// A step can only do what takes no time.
    pub fn action(&mut self, ui: &mut Ui, label: &str, action: &mut Invocation, only_instant: bool) {
        let vocabulary = self.vocabulary;
        let items = || action_items(vocabulary, only_instant);
        let takes = |name: &str| vocabulary.action(name).map(|action| &action.parameters[..]);
        widgets::property(ui, label, |ui| invoke(ui, label, action, takes, items, |name| name));
        builder::arguments(ui, &mut action.arguments, takes(&action.name).unwrap_or_default(), vocabulary);
        let declared = vocabulary.outputs(Invoked::Action(action));
        self.outputs(ui, &mut action.outputs, &declared);
    }

    pub fn call(&mut self, ui: &mut Ui, call: &mut Invocation) {
        let vocabulary = self.vocabulary;
        let own = vocabulary.behaviour.map(|behaviour| behaviour.id);
        let items = || behaviours::items(vocabulary.project, |other| Some(other.id) != own);
        let takes = |name: &str| vocabulary.called(name).map(|called| &called.parameters[..]);
        widgets::property(ui, "Behaviour", |ui| {
            invoke(ui, "Behaviour", call, takes, items, |chosen| self.workspace.take_behaviour(chosen, true));
            if let Some(called) = vocabulary.called(&call.name)
                && widgets::icon_button(ui, icon::ARROW_SQUARE_IN, &format!("Open {}", called.name)).clicked()
            {
                self.workspace.descend(Location::top_of(called.id));
            }
        });
        builder::arguments(ui, &mut call.arguments, takes(&call.name).unwrap_or_default(), vocabulary);
        let declared = vocabulary.outputs(Invoked::Call(call));
        self.outputs(ui, &mut call.outputs, &declared);
        super::settings::restarts(ui, call);
    }

    /// Each event, and a way to add one. An item with no name stands for that.
    pub fn event_items(&self) -> Vec<Item<Option<String>>> {
        let item = |event: &Event| Item::new(Some(event.name.clone()), readable(&event.name)).help(&event.help);
        self.vocabulary.events().map(item).chain([Item::new(None, "New event…").icon(icon::PLUS)]).collect()
    }

    /// Adds an event to the project, and asks what to call it.
    pub fn new_event(&mut self) -> String {
        let name = naming::unused("event", self.vocabulary.events().map(|event| &event.name));
        let event = Event { name: name.clone(), ..Event::default() };
        self.declare("add an event", Name::Event(name.clone()), &name, |project| project.events.push(event));
        name
    }

    pub(super) fn declare(
        &mut self,
        label: &'static str,
        name: Name,
        present: &str,
        add: impl FnOnce(&mut Project) + 'static,
    ) {
        self.workspace.request(Edit::new(label, add));
        // The form's own step, which uses the new name, goes too.
        let cancel = Retraction::default().with_form_step(self.workspace.project());
        self.workspace.ask_to_name_or(name, present, cancel);
    }

    pub fn event(&mut self, ui: &mut Ui, event: &mut Invocation) {
        let vocabulary = self.vocabulary;
        let fields = |name: &str| vocabulary.event(name).map(|event| &event.fields[..]);
        let text = readable(&event.name);
        let shown = Shown::checked(&text, fields(&event.name).is_some());
        if let Some(chosen) =
            widgets::property(ui, "Event", |ui| widgets::pick_shown(ui, "Event", shown, || self.event_items()))
        {
            event.name = chosen.unwrap_or_else(|| self.new_event());
            event.arguments = builder::starting_arguments(&event.arguments, fields(&event.name).unwrap_or_default());
        }
        builder::arguments(ui, &mut event.arguments, fields(&event.name).unwrap_or_default(), vocabulary);
    }

    pub fn sending(&mut self, ui: &mut Ui, sending: &mut Sending) {
        self.event_and_audience(ui, sending);
        if sending.to == Audience::Myself || !sending.after.is_blank() {
            self.formula(ui, "After", &mut sending.after, Wanted::seconds().or_blank("no delay").drawing());
        }
    }

    pub fn event_and_audience(&mut self, ui: &mut Ui, sending: &mut Sending) {
        self.event(ui, &mut sending.event);
        let audiences = [
            (Audience::Myself, "Itself"),
            (Audience::Everyone, "Everyone else"),
            (Audience::Team, "Its team"),
            (Audience::Thing(Formula::default()), "One thing"),
            (Audience::Within("5".into()), "Everyone nearby"),
        ];
        if widgets::property(ui, "To", |ui| widgets::choose_kind(ui, "Send to", &mut sending.to, &audiences)) {
            sending.after = Formula::default();
        }
        match &mut sending.to {
            Audience::Thing(thing) => self.formula(ui, "Which", thing, Wanted::of(Type::Thing)),
            Audience::Within(distance) => self.formula(ui, "Within", distance, Wanted::of(Type::Number)),
            _ => {}
        }
    }

    pub fn assignment(&mut self, ui: &mut Ui, variable: &mut String, of: &mut Formula, value: &mut Formula) {
        let vocabulary = self.vocabulary;
        let is_per_thing =
            |name: &str| vocabulary.meaning(name, None).and_then(|it| vocabulary.per_thing(it)).is_some();
        let stored = |name: &str| vocabulary.meaning(name, None).and_then(|meaning| vocabulary.stored_as(meaning));
        let items = || {
            let variables = vocabulary.stored().into_iter().filter(|it| !vocabulary.is_read_only(it.meaning));
            let items =
                variables.map(|it| Item::new(Some(it.name.to_owned()), readable(it.name)).detail(it.ty.to_string()));
            let per_thing = vocabulary.per_thing_variables();
            let items = items
                .chain(per_thing.map(|it| Item::new(Some(it.name.clone()), readable(&it.name)).detail("for a thing")));
            items.chain([Item::new(None, "New variable…").icon(icon::PLUS)]).collect()
        };
        let (text, former) = (readable(variable), stored(variable).map(|stored| stored.ty));
        let shown = Shown::checked(&text, former.is_some());
        if let Some(chosen) = widgets::property(ui, "Variable", |ui| widgets::pick_shown(ui, "Variable", shown, items))
        {
            *variable = chosen.unwrap_or_else(|| self.new_variable());
            if !is_per_thing(variable) {
                *of = Formula::default();
            }
            let ty = stored(variable).map_or(&Type::Number, |stored| stored.ty);
            if value.is_blank() || vocabulary.type_of(value, Some(ty)).is_err() {
                *value = builder::starting_value(&Wanted::of(ty.clone()));
            }
        }
        if is_per_thing(variable) {
            self.formula(ui, "For", of, Wanted::of(Type::Thing));
        } else if !of.is_blank() {
            self.formula(ui, "For", of, Wanted::of(Type::Thing).or_blank("no thing"));
        }
        let wanted = stored(variable).map(|stored| Wanted::of(stored.ty.clone()).within(stored.range));
        self.formula(ui, "Value", value, wanted.unwrap_or_default().drawing());
    }

    pub fn new_variable(&mut self) -> String {
        self.new_variable_of(Type::Number)
    }

    pub fn new_variable_of(&mut self, ty: Type) -> String {
        let name = self.unused_value_name("variable");
        let variable = Variable { name: name.clone(), ty, ..Variable::default() };
        let subject = Name::Variable { behaviour: None, name: name.clone() };
        self.declare("add a variable", subject, &name, |project| project.variables.push(variable));
        name
    }

    /// A name that no variable, parameter or sensor has anywhere in the project.
    pub fn unused_value_name(&self, base: &str) -> String {
        named::unused_name(self.vocabulary.project, base)
    }
}

fn invoke<'a, T>(
    ui: &mut Ui,
    label: &str,
    invocation: &mut Invocation,
    takes: impl Fn(&str) -> Option<&'a [Parameter]>,
    items: impl FnOnce() -> Vec<Item<T>>,
    name_of: impl FnOnce(T) -> String,
) {
    let text = readable(&invocation.name);
    let shown = Shown::checked(&text, takes(&invocation.name).is_some());
    if let Some(name) = widgets::pick_shown(ui, label, shown, items).map(name_of) {
        let arguments = builder::starting_arguments(&invocation.arguments, takes(&name).unwrap_or_default());
        invocation.outputs.retain(|_, _| name == invocation.name);
        invocation.name = name;
        invocation.arguments = arguments;
    }
}

/// Buttons that move an item within its list. They give its new place.
pub fn order_buttons(ui: &mut Ui, what: &str, place: usize, count: usize) -> Option<usize> {
    let mut button = |icon, word, enabled| {
        ui.add_enabled_ui(enabled, |ui| widgets::icon_button(ui, icon, &format!("Move {what} {word}"))).inner.clicked()
    };
    let later = count > 1 && button(icon::ARROW_DOWN, "later", place + 1 < count);
    let earlier = count > 1 && button(icon::ARROW_UP, "earlier", place > 0);
    if later { Some(place + 1) } else { earlier.then(|| place - 1) }
}
