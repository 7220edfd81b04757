//! The project's tests: running them, their results, and going to a failure.

pub(super) mod form;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Color32, Context, Ui};
use ethogram_core::project::{Claim, Does, Fact, Id, PartFact, Project, Test, Venue};
use ethogram_core::testing::{
    Examiner, Failure, MAX_RUNS, Parts, Report, coverable, test_expecting, test_from_run, wording,
};
use rayon::prelude::*;

use super::progress::{Batch, Progress};
use super::theme::{icon, tokens};
use super::watch::Overlay;
use super::widgets::{self, ListRow};
use super::{Panel, Subject, Workspace, builder, naming, run};

/// A report, with the project that it is about.
type Reports = HashMap<Id, (Report, Arc<Project>)>;

#[derive(Default)]
pub(super) struct Results {
    reports: Reports,
    /// How many parts there were to reach, and those that no test did.
    coverage: Option<(usize, Parts)>,
    batch: Batch<Reports>,
}

impl Results {
    pub fn is_busy(&self) -> bool {
        self.batch.is_busy()
    }

    pub fn leaves_unreached(&self, part: (Id, Id)) -> bool {
        self.coverage.as_ref().is_some_and(|coverage| coverage.1.contains(&part))
    }

    /// A test's last report, and whether the project is still as it was then.
    fn report(&self, project: &Arc<Project>, test: Id) -> Option<(&Report, bool)> {
        self.reports.get(&test).map(|(report, then)| (report, Arc::ptr_eq(then, project)))
    }

    /// Runs in every frame.
    pub fn collect(&mut self, project: &Project) {
        if let Some(reports) = self.batch.poll() {
            self.reports.extend(reports);
            let reports = project.tests.iter().filter_map(|test| self.reports.get(&test.id));
            let (reached, all): (Parts, _) =
                (reports.flat_map(|it| &it.0.reached).copied().collect(), coverable(project));
            self.coverage = Some((all.len(), &all - &reached));
        }
    }
}

/// Runs one test, or all.
pub(super) fn run(ctx: &Context, workspace: &mut Workspace, only: Option<Id>) {
    let project = workspace.project();
    let tests: Vec<Test> = project.tests.iter().filter(|test| only.is_none_or(|id| id == test.id)).cloned().collect();
    let total = tests.iter().map(|test| test.seeds.1.saturating_sub(test.seeds.0).min(MAX_RUNS) as usize + 1).sum();
    workspace.tests.batch.start(ctx, total, move |progress| {
        tests.iter().map(|test| (test.id, (examine(&project, test, progress), Arc::clone(&project)))).collect()
    });
    workspace.panels_to_show.push(Panel::Tests);
}

fn examine(project: &Arc<Project>, test: &Test, progress: &Progress) -> Report {
    let all_seeds = |examiner: Examiner| {
        let runs = examiner.seeds().into_par_iter().map(|seed| examiner.run(seed, || progress.goes_on()));
        examiner.report(runs.while_some().inspect(|_| progress.count_one()).collect())
    };
    Examiner::new(project, test).map_or_else(|report| report, all_seeds)
}

fn add(workspace: &mut Workspace, mut test: Test) {
    let id = test.id;
    test.name = naming::unused(&test.name, workspace.project().tests.iter().map(|other| &other.name));
    if test.expect.is_empty() {
        test.expect.push(Claim::Always(Fact::Holds(builder::unchosen())).into());
    }
    workspace.document.edit("add a test", |project, _| project.tests.push(test));
    workspace.inspect(Subject::Test(id));
    workspace.panels_to_show.push(Panel::Tests);
}

pub(super) fn make_from_run(ctx: &Context, workspace: &mut Workspace) {
    let id = workspace.document.fresh_id();
    let Some(recording) = workspace.run.recording() else { return };
    let name = format!("Run of {}", workspace.project().venue_name(recording.edition().venue));
    let (recording, agent) = (recording.clone(), workspace.run.agent());
    workspace.run.run_errand(ctx, "Trying the new test…", move || {
        let test = test_from_run(&recording, agent, id, &name);
        Box::new(move |editor, ctx| {
            let is_blank = test.expect.is_empty();
            add(&mut editor.workspace, test);
            if is_blank {
                editor.workspace.notify("Nothing in this run could be expected of a new one. Choose what to expect.");
            } else {
                run(ctx, &mut editor.workspace, Some(id));
            }
        })
    });
}

/// Adds and runs a test that the watched agent comes to a part by the tick on show.
pub(super) fn expect_part(ctx: &Context, workspace: &mut Workspace, (behaviour, part): (Id, Id)) {
    let (id, project) = (workspace.document.fresh_id(), workspace.project());
    let Some((recording, agent)) = workspace.run.recording().zip(workspace.run.agent()) else { return };
    let fact = PartFact { behaviour, part, does: Does::Begins };
    let name = format!("{} {}", wording::part_name(&project, fact).unwrap_or_default(), wording::does(&project, fact));
    let test = test_expecting(recording, agent, (behaviour, part), id, &name);
    add(workspace, test);
    run(ctx, workspace, Some(id));
}

pub(super) fn add_blank(workspace: &mut Workspace) {
    let bench = workspace.location.map(|location| Venue::Bench(location.behaviour));
    let Some(venue) = workspace.scenario.map(Venue::Scenario).or(bench) else {
        return workspace.notify("Add a behaviour to test first.");
    };
    let (id, name, script, expect) = (workspace.document.fresh_id(), "Test".into(), Vec::new(), Vec::new());
    add(workspace, Test { id, name, venue, seconds: 20.0, seeds: (1, 10), script, expect });
}

/// Replays the failing run, and pauses at the failing tick.
fn open_failure(ctx: &Context, workspace: &mut Workspace, test: &Test, failure: &Failure) {
    let (project, test, Failure { seed, tick, agent, .. }) = (workspace.project(), test.clone(), failure.clone());
    workspace.run.run_errand(ctx, "Replaying the failure…", move || {
        let replay = Examiner::new(&project, &test).map(|examiner| {
            let mut recording = examiner.recording(seed);
            while recording.tick() < tick && recording.advance() {}
            recording
        });
        Box::new(move |editor, _| match replay {
            Ok(recording) => editor.workspace.adopt_run(recording, agent),
            Err(report) => editor.workspace.notify(report.complaints().join(" ")),
        })
    });
}

/// A test with its last result, which is faint once the project has changed.
fn row(ui: &mut Ui, workspace: &mut Workspace, project: &Arc<Project>, test: &Test, with_word: bool) {
    let (tokens, result) = (tokens(ui), workspace.tests.report(project, test.id));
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

/// The tests as the sidebar lists them.
pub(super) fn list(ui: &mut Ui, workspace: &mut Workspace) {
    let project = workspace.project();
    project.tests.iter().for_each(|test| row(ui, workspace, &project, test, false));
}

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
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
        ui.spacing_mut().item_spacing.y = 2.0;
        for test in &project.tests {
            row(ui, workspace, &project, test, true);
            if let Some((report, _)) = workspace.tests.report(&project, test.id).filter(|it| !it.0.passed()) {
                let report = Report { reached: Parts::new(), ..report.clone() };
                ui.push_id((test.id, "failures"), |ui| failures(ui, workspace, test, &report));
            }
        }
    });
}

fn toolbar(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.tests.is_busy() {
        return workspace.tests.batch.ui(ui, "Cancel the tests");
    }
    if widgets::button(ui, run::RUN_TESTS.icon, run::RUN_TESTS.label).clicked() {
        workspace.request(&run::RUN_TESTS);
    }
    if let Some((all, unreached)) = workspace.tests.coverage.as_ref().map(|it| (it.0, it.1.len())) {
        let is_shown = workspace.watching.shows(Overlay::Coverage);
        if widgets::toggle(ui, icon::HIGHLIGHTER, "Show what no test reaches", is_shown).clicked() {
            workspace.watching.toggle(Overlay::Coverage);
        }
        widgets::faint(ui, &format!("{} of {all} parts reached", all - unreached));
    }
}

fn failures(ui: &mut Ui, workspace: &mut Workspace, test: &Test, report: &Report) {
    let failed = report.verdicts.iter().filter(|verdict| !verdict.passed).map(|verdict| verdict.failure.as_ref());
    for (complaint, failure) in report.complaints().iter().zip(failed.chain([None])) {
        // The button comes first, since a long complaint would push it out of a short panel.
        if let Some(failure @ Failure { seed, tick, .. }) = failure
            && widgets::button(ui, icon::CLOCK_COUNTER_CLOCKWISE, &format!("Open seed {seed} at tick {tick}")).clicked()
        {
            open_failure(ui.ctx(), workspace, test, failure);
        }
        widgets::notice(ui, icon::X, tokens(ui).failure, complaint);
    }
}
