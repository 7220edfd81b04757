//! The watched agent's sensors and variables, and plots of them over time.

mod plots;

use egui::Ui;

use crate::editor::context::run::values::{self, Readings};
use crate::editor::context::{PanelState, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

#[derive(Default)]
pub struct WatchPanel {
    plots: Vec<plots::Plot>,
}

impl PanelState for WatchPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::scrolled(ui, |ui| {
            plots::ui(ui, workspace, &mut self.plots);
            readings(ui, workspace);
        });
    }
}

fn readings(ui: &mut Ui, workspace: &Workspace) {
    let Some(Readings { who, lines }) = values::all(&workspace.run) else {
        return widgets::empty(ui, icon::EYE, "Click a character in the arena to watch what it senses.");
    };
    widgets::section(ui, &format!("{who}: sensors and variables"), |_| ());
    let count = ((ui.available_width() / 240.0) as usize).max(1);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.columns(count, |columns| {
        for (place, (text, detail)) in lines.iter().enumerate() {
            let detail_colour = Some(tokens(&columns[0]).text);
            widgets::ListRow { text, detail, detail_colour, ..Default::default() }.show(&mut columns[place % count]);
        }
    });
}
