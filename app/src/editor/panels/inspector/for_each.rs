//! The settings of a For each.

use egui::Ui;
use ethogram_core::project::{NodeKind, Type};
use ethogram_core::vocabulary::{Meaning, Stored};
use ethogram_runtime::internal::limits::MAX_VISITS;

use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, readable};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

impl Form<'_, '_> {
    pub(super) fn for_each_node(&mut self, ui: &mut Ui, kind: &mut NodeKind) {
        let NodeKind::ForEach { things, filter, variable, at_most, .. } = kind else { return };
        self.formula(ui, "Among", things, Wanted::of(Type::Things));
        let wanted = Wanted::condition().or_blank("all of them").drawing();
        builder::property(ui, "Only if", filter, &wanted, &self.vocabulary.considering());
        self.thing_variable(ui, variable);
        widgets::property(ui, "At most", |ui| {
            widgets::number_field(ui, "At most", at_most, 1..=MAX_VISITS, "things")
                .on_hover_text("The agent keeps room for this many. More are reported as a fault.")
        });
    }

    fn thing_variable(&mut self, ui: &mut Ui, variable: &mut String) {
        let vocabulary = self.vocabulary;
        let holds_a_thing = |stored: &Stored<'_>| {
            *stored.ty == Type::Thing
                && matches!(stored.meaning, Meaning::Variable(_) | Meaning::AgentVariable(_))
                && vocabulary.per_thing(stored.meaning).is_none()
        };
        let items = || {
            let fitting = vocabulary.stored().into_iter().filter(holds_a_thing);
            let items = fitting.map(|stored| Item::new(Some(stored.name.to_owned()), readable(stored.name)));
            items.chain([Item::new(None, "New variable…").icon(icon::PLUS)]).collect()
        };
        let stored = vocabulary.meaning(variable, None).and_then(|meaning| vocabulary.stored_as(meaning));
        let text = readable(variable);
        let shown = Shown::checked(&text, stored.as_ref().is_some_and(holds_a_thing));
        let label = "Put each in";
        if let Some(chosen) = widgets::property(ui, label, |ui| widgets::pick_shown(ui, label, shown, items)) {
            *variable = chosen.unwrap_or_else(|| self.new_variable_of(Type::Thing));
        }
    }
}
