//! A problem with its remedy and any one-click fix.

use egui::Ui;
use ethogram_core::finding::Finding;
use ethogram_core::lint;

use crate::editor::context::{Edit, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

/// A problem within the settings of the thing that has it.
pub fn card(ui: &mut Ui, workspace: &mut Workspace, finding: &Finding) {
    let (mark, colour) = widgets::finding_mark(ui, finding);
    widgets::notice(ui, mark, colour, &finding.to_string());
    if finding.fix.is_some() || !finding.is_error() {
        widgets::line_with(ui, |_| (), |ui| buttons(ui, workspace, finding));
    }
}

pub fn buttons(ui: &mut Ui, workspace: &mut Workspace, finding: &Finding) {
    if !finding.is_error()
        && widgets::flat_button(ui, icon::BELL_SLASH, "Silence").on_hover_text("Stop warning of this here").clicked()
    {
        let finding = finding.clone();
        workspace.request(Edit::new("silence a warning", move |project| lint::silence(project, &finding)));
    }
    // A fix describes the project that was checked, so it is not applied to a later one.
    if let Some(fix) = finding.fix.clone()
        && widgets::button(ui, icon::WRENCH, fix.label()).clicked()
        && workspace.findings.is_current(&workspace.document)
    {
        workspace.request(Edit::refusable("fix a problem", move |project, ids| {
            ethogram_core::edit::apply_fix(project, ids, &fix)
        }));
    }
}
