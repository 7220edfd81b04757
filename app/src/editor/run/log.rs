//! What the run has logged, and its faults.

use egui::{ScrollArea, Ui};

use crate::editor::Workspace;
use crate::editor::theme::{ROW_HEIGHT, icon, tokens};
use crate::editor::widgets::{self, ListRow};

pub(in crate::editor) fn ui(ui: &mut Ui, workspace: &Workspace) {
    let Some(log) = workspace.run.track().map(|track| &track.log).filter(|log| !log.is_empty()) else {
        return widgets::empty(ui, icon::SCROLL, "Log steps and faults appear here while a run plays.");
    };
    widgets::padded(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            ROW_HEIGHT,
            log.len(),
            |ui, shown| {
                for line in log.range(shown) {
                    let (icon, icon_colour) = if line.is_fault {
                        (icon::WARNING, Some(tokens(ui).failure))
                    } else {
                        (icon::DOT_OUTLINE, None)
                    };
                    let detail = &format!("{}   Tick {}", line.who, line.tick);
                    ListRow { icon, icon_colour, text: &line.text, detail, ..ListRow::default() }.show(ui);
                }
            },
        );
    });
}
