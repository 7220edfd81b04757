//! The settings that parts of several kinds share, with the help that the inspector and the search give on them.

use egui::Ui;
use ethogram_core::project::Invocation;

use super::Form;
use crate::editor::widgets;

pub const RUN_LIMIT: &str = "Once it has run this often in the agent’s life, it is false at once.";
pub const UNINTERRUPTIBLE: &str = "Once it has begun, whatever would stop it waits until it has ended.";
pub const CLEAN_UP: &str = "Instant steps that run when it ends or is stopped, such as turning a light off.";
pub const RESTARTS: &str = "When a value that it was given changes, it is stopped and begun with the new one.";
pub const STAYS_WHILE: &str = "A running row also goes on while this holds, so a looser condition stops flicker.";
pub const FINISHES: &str =
    "Once begun, it goes on even if it would no longer be chosen. A higher row or a stronger drive still takes over.";

/// A row with one checkbox.
pub fn switch(ui: &mut Ui, row: &str, label: &str, value: &mut bool, help: &str) {
    widgets::property(ui, row, |ui| widgets::checkbox(ui, label, value).on_hover_text(help));
}

pub fn uninterruptible(ui: &mut Ui, value: &mut bool) {
    switch(ui, "", "Cannot be interrupted", value, UNINTERRUPTIBLE);
}

impl Form<'_, '_> {
    /// An action that a node, a state, a table's goal or a plan's step runs.
    pub fn running_action(&mut self, ui: &mut Ui, label: &str, action: &mut Invocation) {
        self.action(ui, label, action, false);
        if action.restarts || self.vocabulary.action(&action.name).is_some_and(|offered| offered.lasting) {
            restarts(ui, action);
        }
    }
}

/// It is shown for what has values that can change.
pub(super) fn restarts(ui: &mut Ui, invocation: &mut Invocation) {
    if invocation.restarts || !invocation.arguments.is_empty() {
        switch(ui, "New values", "Begin again", &mut invocation.restarts, RESTARTS);
    }
}
