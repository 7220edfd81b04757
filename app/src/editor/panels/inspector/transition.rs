//! The settings of a transition.

use egui::Ui;
use ethogram_core::edit;
use ethogram_core::project::*;
use ethogram_core::words::Words;

use super::state::{Targeting, targets};
use crate::editor::forms::builder::Wanted;
use crate::editor::forms::{Form, order_buttons, readable};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

const ANY_EVENT: &str = "*";
const STATE_DONE: &str = "done.state.";

impl Form<'_, '_> {
    pub(super) fn transition(
        &mut self,
        ui: &mut Ui,
        behaviour: &Behaviour,
        machine: &Machine,
        source: &State,
        original: &Transition,
    ) {
        let (mut transition, id) = (original.clone(), original.id);
        widgets::title(ui, &Words::new(self.vocabulary).part(behaviour, id).unwrap_or_default(), "Transition");
        self.trigger(ui, machine, &mut transition.trigger);
        self.formula(ui, "Only if", &mut transition.when, Wanted::condition().or_blank("always").drawing());
        match targets(ui, "Go to", machine, &transition.targets, None, "Stay, and only run steps") {
            Some(Targeting::Enter { leaving, target }) => {
                self.edit_graph("change a transition", move |behaviour, _| {
                    edit::retarget(behaviour, id, leaving, target)
                });
            }
            Some(change) => change.apply(&mut transition.targets),
            None => {}
        }
        if transition.internal || !source.children.is_empty() {
            let help = format!("When it leads inside “{0}”, “{0}” itself is not left and entered again.", source.name);
            widgets::property(ui, "", |ui| {
                widgets::checkbox(ui, "Internal", &mut transition.internal).on_hover_text(help)
            });
        }
        let (place, count) =
            (source.transitions.iter().position(|other| other.id == id).unwrap_or(0), source.transitions.len());
        if count > 1 {
            let text = |ui: &mut Ui| _ = ui.label(format!("{} of {count}", place + 1));
            let buttons = |ui: &mut Ui| order_buttons(ui, "this transition", place, count);
            if let Some(to) = widgets::property(ui, "Tried as", |ui| widgets::line_with(ui, text, buttons)) {
                self.edit_graph("reorder", move |behaviour, _| {
                    edit::change_rank(behaviour, id, to as isize - place as isize)
                });
            }
        }
        self.steps(ui, "On the way", &mut transition.steps);
        ui.separator();
        self.note(ui, &mut transition.note);
        widgets::property(ui, "", |ui| {
            widgets::checkbox(ui, "Disabled", &mut transition.disabled)
                .on_hover_text("The machine runs as if this transition were not there.")
        });
        self.silenced(ui, &mut transition.silenced);
        self.problems(ui, Some(behaviour.id), Some(id));
        if transition != *original {
            let store =
                |behaviour: &mut Behaviour| edit::transition_mut(behaviour, id).map(|stored| *stored = transition);
            self.commit_in("change a transition", store);
        }
    }

    fn trigger(&mut self, ui: &mut Ui, machine: &Machine, trigger: &mut Trigger) {
        let triggers = [
            (Trigger::None, "As soon as it can"),
            (Trigger::Events(Vec::new()), "On an event"),
            (Trigger::After("1".into()), "After a delay"),
            (Trigger::BodyTrue, "When what it does succeeds"),
            (Trigger::BodyFalse, "When what it does fails"),
            (Trigger::BodyEnded, "When what it does ends"),
            (Trigger::Finished, "When its inside has finished"),
        ];
        widgets::property(ui, "Trigger", |ui| widgets::choose_kind(ui, "Trigger", trigger, &triggers));
        match trigger {
            Trigger::After(seconds) => self.formula(ui, "Delay", seconds, Wanted::seconds().drawing()),
            Trigger::Events(names) => widgets::property(ui, "Event", |ui| self.events(ui, machine, names)),
            _ => {}
        }
    }

    fn events(&mut self, ui: &mut Ui, machine: &Machine, names: &mut Vec<String>) {
        for place in 0..=names.len() {
            let items = || self.trigger_items(machine, place < names.len());
            let label = if place == 0 { "Event".into() } else { format!("Event {}", place + 1) };
            let chosen = match names.get(place) {
                Some(name) => {
                    widgets::pick_shown(ui, &label, Shown::checked(&event_words(name), self.is_heard(name)), items)
                }
                None if place == 0 => widgets::pick(ui, &label, "", items),
                None => widgets::pick_from(&widgets::icon_button(ui, icon::PLUS, "Or on another event"), "", items),
            };
            if let Some(chosen) = chosen {
                let name = Some(chosen.unwrap_or_else(|| self.new_event())).filter(|name| !name.is_empty());
                names.splice(place..names.len().min(place + 1), name);
                return;
            }
        }
    }

    fn is_heard(&self, name: &str) -> bool {
        let family = name.trim_end_matches('*').trim_end_matches('.');
        let has_member = |event: &Event| event.name.strip_prefix(family).is_some_and(|rest| rest.starts_with('.'));
        let is_done = name.strip_prefix(STATE_DONE).is_some_and(|state| !self.vocabulary.parts_named(state).is_empty());
        family.is_empty()
            || is_done
            || self.vocabulary.event(family).is_some()
            || self.vocabulary.events().any(has_member)
    }

    /// An item with an empty name removes the event.
    fn trigger_items(&self, machine: &Machine, removable: bool) -> Vec<Item<Option<String>>> {
        let item = |name: String| Item::new(Some(name.clone()), event_words(&name));
        let prefixes =
            self.vocabulary.events().flat_map(|event| event.name.match_indices('.').map(|(dot, _)| &event.name[..dot]));
        let families: std::collections::BTreeSet<&str> =
            prefixes.filter(|name| self.vocabulary.event(name).is_none()).collect();
        let mut items = self.event_items();
        items.extend(families.into_iter().map(|family| item(family.into()).detail("and all under it")));
        items.push(item(ANY_EVENT.into()));
        let nesting = machine.states.values().filter(|state| !state.children.is_empty());
        items.extend(nesting.map(|state| item(format!("{STATE_DONE}{}", state.name))));
        items.extend(removable.then(|| Item::new(Some(String::new()), "Remove this one")));
        items
    }
}

fn event_words(name: &str) -> String {
    match name.strip_prefix(STATE_DONE) {
        Some(state) => format!("{state} has finished"),
        None if name == ANY_EVENT => "Any event".into(),
        None => readable(name),
    }
}
