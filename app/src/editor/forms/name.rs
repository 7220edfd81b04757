//! The controls for something that is referred to by name.

use egui::Ui;
use ethogram_core::references::Subject as Name;

use crate::editor::context::{Request, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::typing::Draft;

/// A field for a name, whose every use follows it.
pub fn row(ui: &mut Ui, workspace: &mut Workspace, name: Name, present: &str) {
    let ctx = ui.ctx().clone();
    let field = |ui: &mut Ui| widgets::name_field(ui, "Name", present);
    if let Some(to) = Draft::naming(&ctx, &name, || widgets::property(ui, "Name", field)) {
        workspace.request(Request::Rename { name, to });
    }
}

pub fn uses_button(ui: &mut Ui, workspace: &mut Workspace, name: &Name, present: &str) {
    if widgets::icon_button(ui, icon::LIST_MAGNIFYING_GLASS, &format!("Where is {present} used?")).clicked() {
        workspace.find_uses(name.clone(), present);
    }
}
