//! The settings that parts of several kinds share, with the help that the inspector and the search give on them.

use egui::Ui;
use ethogram_core::project::Invocation;

use crate::editor::widgets;

pub const RUN_LIMIT: &str = "Once it has run this often in the agent’s life, it is false at once.";
pub const UNINTERRUPTIBLE: &str = "Once it has begun, whatever would stop it waits until it has ended.";
pub const CLEAN_UP: &str = "Instant steps that run when it ends or is stopped, such as turning a light off.";
pub const RESTARTS: &str = "When a value that it was given changes, it is stopped and begun with the new one.";
pub const STAYS_WHILE: &str =
    "Once the row runs, this is tested in place of its condition, so that it does not flicker.";
pub const FINISHES: &str = "Once it has begun, it runs to its end, even if another would now be chosen.";

/// A row with one checkbox.
pub fn switch(ui: &mut Ui, row: &str, label: &str, value: &mut bool, help: &str) {
    widgets::property(ui, row, |ui| widgets::checkbox(ui, label, value).on_hover_text(help));
}

pub fn uninterruptible(ui: &mut Ui, value: &mut bool) {
    switch(ui, "", "Cannot be interrupted", value, UNINTERRUPTIBLE);
}

/// It is shown for what has values that can change.
pub fn restarts(ui: &mut Ui, invocation: &mut Invocation) {
    if invocation.restarts || !invocation.arguments.is_empty() {
        switch(ui, "New values", "Begin again", &mut invocation.restarts, RESTARTS);
    }
}
