//! Where, how long and how often a test or an experiment runs, and how a test last fared.

use std::sync::Arc;

use egui::{Color32, Ui};
use ethogram_core::project::{Project, Test, Venue};
use ethogram_core::testing::SECONDS;

use crate::editor::context::{Subject, Workspace};
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item, ListRow};

pub fn venue(ui: &mut Ui, label: &str, project: &Project, venue: &mut Venue) {
    let items = || {
        let scenarios = project.scenarios.iter().map(|it| (Venue::Scenario(it.id), "Scenarios"));
        let benches = project.behaviours.iter().map(|it| (Venue::Bench(it.id), "The bench"));
        scenarios
            .chain(benches)
            .map(|(venue, group)| Item::new(venue, project.venue_name(venue)).group(group))
            .collect()
    };
    *venue = widgets::pick(ui, label, &project.venue_name(*venue), items).unwrap_or(*venue);
}

/// How long each run lasts, and which seeds are run.
pub fn size(ui: &mut Ui, of: &str, seconds: &mut f64, (first, last): &mut (u64, u64)) {
    widgets::property(ui, "Lasts", |ui| {
        widgets::number_field(ui, &format!("Length of the {of}"), seconds, SECONDS, "s")
    });
    widgets::property(ui, "Seeds", |ui| {
        if widgets::number_field(ui, &format!("First seed of the {of}"), first, 0..=u32::MAX.into(), "").changed() {
            *last = *first.max(last);
        }
        widgets::faint(ui, "to");
        widgets::number_field(ui, &format!("Last seed of the {of}"), last, *first..=u32::MAX.into(), "");
    });
}

/// A test with its last result, which is faint once the project has changed.
pub fn test_row(ui: &mut Ui, workspace: &mut Workspace, project: &Arc<Project>, test: &Test, with_word: bool) {
    let (tokens, result) = (tokens(ui), workspace.test_results.report(project, test.id));
    let (icon, colour, word): (_, Color32, _) = match result {
        None => (icon::CIRCLE_DASHED, tokens.text_faint, "not run"),
        Some((report, _)) if report.passed() => (icon::CHECK_CIRCLE, tokens.success, "passed"),
        Some(_) => (icon::X_CIRCLE, tokens.failure, "failed"),
    };
    let is_stale = result.is_some_and(|result| !result.1);
    let detail = if is_stale { format!("{word} before the last edit") } else { word.to_owned() };
    let row = ListRow {
        icon,
        icon_colour: Some(colour.gamma_multiply(if is_stale { 0.5 } else { 1.0 })),
        text: &test.name,
        detail: if with_word { &detail } else { "" },
        selected: workspace.subject == Subject::Test(test.id),
        ..ListRow::default()
    };
    if ui.push_id(test.id, |ui| row.show(ui)).inner.clicked() {
        workspace.inspect(Subject::Test(test.id));
    }
}
