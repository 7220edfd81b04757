//! The execution orders of the open goal tree.

use super::commands::Command;
use super::{Workspace, theme, widgets};

pub const COMMANDS: &[Command] = &[];

#[derive(Default)]
pub struct OrdersPanel {}

impl OrdersPanel {
    pub fn ui(&mut self, ui: &mut egui::Ui, _: &mut Workspace) {
        widgets::empty(ui, theme::icon::SQUARES_FOUR, "Nothing to show.");
    }
}
