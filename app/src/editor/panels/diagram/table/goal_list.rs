//! A table's goals.

use egui::Ui;
use ethogram_core::project::TablePart;

use super::TableView;
use crate::editor::forms::goals;
use crate::editor::widgets;

impl TableView<'_, '_> {
    pub(super) fn goals(&mut self, ui: &mut Ui) {
        let (table, adder) = (self.table, widgets::section_adding(ui, "Goals", "Add a goal"));
        let new = || goals::items(self.vocabulary, table).into_iter().skip(table.goals.len()).collect();
        if let Some(choice) = widgets::pick_from(&adder, "", new) {
            goals::choose(self.workspace, choice, |_, _, goal| Some(goal));
        }
        if table.goals.is_empty() {
            widgets::faint(ui, "A goal is any behaviour, or one action. Click an empty cell to choose the first.");
        }
        let running = self.live.as_ref().and_then(|live| live.goal);
        self.tiles(ui, table.goals.iter().map(|goal| (goal.id, TablePart::Goal(goal))), 164.0, running);
    }
}
