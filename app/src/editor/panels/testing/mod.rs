//! The project's tests with their results, and the way to each failure.

use egui::Ui;
use ethogram_core::project::Test;
use ethogram_core::testing::{Failure, Parts, Report};

use crate::editor::context::{Overlay, Panel, PanelState, Workspace, commands, testing};
use crate::editor::forms::runs;
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

#[derive(Default)]
pub struct TestingPanel;

impl PanelState for TestingPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let project = workspace.project();
        if project.tests.is_empty() {
            return widgets::empty(
                ui,
                icon::FLASK,
                "Play a run that goes as it should, then choose Run › Make a test from this run.",
            );
        }
        widgets::scrolled(ui, |ui| {
            ui.horizontal(|ui| toolbar(ui, workspace));
            project_errors(ui, workspace);
            ui.spacing_mut().item_spacing.y = 2.0;
            for test in &project.tests {
                runs::test_row(ui, workspace, &project, test, true);
                if let Some((report, _)) = workspace.test_results.report(&project, test.id).filter(|it| !it.0.passed())
                {
                    let report = Report { reached: Parts::new(), ..report.clone() };
                    ui.push_id((test.id, "failures"), |ui| failures(ui, workspace, test, &report));
                }
            }
        });
    }
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.test_results.is_busy() {
        return workspace.test_results.batch.ui(ui, "Cancel the tests");
    }
    if widgets::button(ui, commands::RUN_TESTS.icon, commands::RUN_TESTS.label).clicked() {
        workspace.request_command(&commands::RUN_TESTS);
    }
    if let Some((all, unreached)) = workspace.test_results.coverage.as_ref().map(|it| (it.0, it.1.len())) {
        let is_shown = workspace.highlights.shows(Overlay::Coverage);
        if widgets::toggle(ui, icon::HIGHLIGHTER, "Show what no test reaches", is_shown).clicked() {
            workspace.highlights.toggle(Overlay::Coverage);
        }
        widgets::faint(ui, &format!("{} of {all} parts reached", all - unreached));
    }
}

/// As on the command line, an error anywhere in the project fails its tests as a whole.
fn project_errors(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.findings.all().first().is_some_and(|gravest| gravest.is_error()) {
        widgets::notice(ui, icon::X_CIRCLE, tokens(ui).failure, "The tests do not pass while the project has errors.");
        if widgets::button(ui, icon::WARNING, "Show the errors").clicked() {
            workspace.show(Panel::Problems);
        }
    }
}

fn failures(ui: &mut Ui, workspace: &mut Workspace, test: &Test, report: &Report) {
    for (complaint, failure) in report.grievances() {
        // The button comes first, since a long complaint would push it out of a short panel.
        if let Some(failure @ Failure { seed, tick, .. }) = failure
            && widgets::button(ui, icon::CLOCK_COUNTER_CLOCKWISE, &format!("Open seed {seed} at tick {tick}")).clicked()
        {
            testing::open_failure(ui.ctx(), workspace, test, failure);
        }
        widgets::notice(ui, icon::X, tokens(ui).failure, &complaint);
    }
}
