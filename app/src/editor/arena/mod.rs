//! The arena's map and what stands on it.

use super::commands::Command;
use super::{Workspace, theme, widgets};

pub const COMMANDS: &[Command] = &[];

#[derive(Default)]
pub struct ArenaPanel {}

impl ArenaPanel {
    pub fn ui(&mut self, ui: &mut egui::Ui, _: &mut Workspace) {
        widgets::empty(ui, theme::icon::SQUARES_FOUR, "Nothing to show.");
    }

    pub fn inspector(&mut self, _: &mut egui::Ui, _: &mut Workspace) {}
}
