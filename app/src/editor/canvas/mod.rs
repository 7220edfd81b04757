//! The diagram of the open behaviour.

use super::commands::Command;
use super::{Workspace, theme, widgets};

pub const COMMANDS: &[Command] = &[];

#[derive(Default)]
pub struct Canvas {}

impl Canvas {
    pub fn ui(&mut self, ui: &mut egui::Ui, _: &mut Workspace) {
        widgets::empty(ui, theme::icon::SQUARES_FOUR, "Nothing to show.");
    }
}
