//! The project's tests: adding and running them, and their results.

use std::collections::HashMap;
use std::sync::Arc;

use egui::Context;
use ethogram_core::project::{Assertion, Does, Fact, Id, PartFact, Project, Test, Venue};
use ethogram_core::testing::{
    Examiner, Failure, MAX_RUNS, Parts, Report, Tally, coverable, test_expecting, test_from_run, wording,
};
use rayon::prelude::*;

use super::formulas::unchosen;
use super::jobs::JobResult;
use super::progress::{Batch, Progress};
use super::{Panel, Subject, Workspace, naming};

/// A report, with the project that it is about.
type Reports = HashMap<Id, (Report, Arc<Project>)>;

#[derive(Default)]
pub struct TestResults {
    reports: Reports,
    /// How many parts there were to reach, and those that no test did.
    pub coverage: Option<(usize, Parts)>,
    pub batch: Batch<Reports>,
}

impl TestResults {
    pub fn is_busy(&self) -> bool {
        self.batch.is_busy()
    }

    pub fn leaves_unreached(&self, part: (Id, Id)) -> bool {
        self.coverage.as_ref().is_some_and(|coverage| coverage.1.contains(&part))
    }

    /// A test's last report, and whether the project is still as it was then.
    pub fn report(&self, project: &Arc<Project>, test: Id) -> Option<(&Report, bool)> {
        self.reports.get(&test).map(|(report, then)| (report, Arc::ptr_eq(then, project)))
    }

    /// Runs in every frame.
    pub(super) fn collect(&mut self, project: &Project) {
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
pub fn run(ctx: &Context, workspace: &mut Workspace, only: Option<Id>) {
    let project = workspace.project();
    let tests: Vec<Test> = project.tests.iter().filter(|test| only.is_none_or(|id| id == test.id)).cloned().collect();
    let total = tests.iter().map(|test| test.seeds.1.saturating_sub(test.seeds.0).min(MAX_RUNS) as usize + 1).sum();
    workspace.test_results.batch.start(ctx, total, move |progress| {
        tests.iter().map(|test| (test.id, (examine(&project, test, progress), Arc::clone(&project)))).collect()
    });
    workspace.raise(Panel::Tests);
}

fn examine(project: &Arc<Project>, test: &Test, progress: &Progress) -> Report {
    let all_seeds = |examiner: Examiner| {
        let runs = examiner.seeds().into_par_iter().map(|seed| examiner.run(seed, || progress.goes_on()));
        examiner.report(runs.while_some().inspect(|_| progress.count_one()).reduce(Tally::default, Tally::merged))
    };
    Examiner::new(project, test).map_or_else(|report| report, all_seeds)
}

fn add(workspace: &mut Workspace, mut test: Test) {
    let id = test.id;
    test.name = naming::unused(&test.name, workspace.project().tests.iter().map(|other| &other.name));
    if test.expect.is_empty() {
        test.expect.push(Assertion::Always(Fact::Holds(unchosen())).into());
    }
    workspace.document.edit("add a test", |project, _| project.tests.push(test));
    workspace.inspect(Subject::Test(id));
    workspace.raise(Panel::Tests);
}

pub fn make_from_run(ctx: &Context, workspace: &mut Workspace) {
    let id = workspace.document.fresh_id();
    let Some(recording) = workspace.run.recording() else { return };
    let name = format!("Run of {}", workspace.project().venue_name(recording.edition().venue));
    let (recording, agent) = (recording.clone(), workspace.run.agent());
    workspace.job.start(ctx, "Trying the new test…", move || {
        JobResult::TestMade(Box::new(test_from_run(&recording, agent, id, &name)))
    });
}

pub(super) fn add_made(ctx: &Context, workspace: &mut Workspace, test: Test) {
    let id = test.id;
    let is_blank = test.expect.is_empty();
    add(workspace, test);
    if is_blank {
        workspace.notify("Nothing in this run could be expected of a new one. Choose what to expect.");
    } else {
        run(ctx, workspace, Some(id));
    }
}

/// Adds and runs a test that the watched agent comes to a part by the tick on show.
pub fn expect_part(ctx: &Context, workspace: &mut Workspace, (behaviour, part): (Id, Id)) {
    let (id, project) = (workspace.document.fresh_id(), workspace.project());
    let Some((recording, agent)) = workspace.run.recording().zip(workspace.run.agent()) else { return };
    let fact = PartFact { behaviour, part, does: Does::Begins };
    let name = format!("{} {}", wording::part_name(&project, fact).unwrap_or_default(), wording::does(&project, fact));
    let test = test_expecting(recording, agent, (behaviour, part), id, &name);
    add(workspace, test);
    run(ctx, workspace, Some(id));
}

pub fn add_blank(workspace: &mut Workspace) {
    let bench = workspace.location.map(|location| Venue::Bench(location.behaviour));
    let Some(venue) = workspace.scenario.map(Venue::Scenario).or(bench) else {
        return workspace.notify("Add a behaviour to test first.");
    };
    let (id, name, script, expect) = (workspace.document.fresh_id(), "Test".into(), Vec::new(), Vec::new());
    add(workspace, Test { id, name, venue, seconds: 20.0, seeds: (1, 10), script, expect });
}

/// Replays the failing run, and pauses at the failing tick.
pub fn open_failure(ctx: &Context, workspace: &mut Workspace, test: &Test, failure: &Failure) {
    let (project, test, Failure { seed, tick, agent, .. }) = (workspace.project(), test.clone(), failure.clone());
    workspace.job.start(ctx, "Replaying the failure…", move || {
        let replay = Examiner::new(&project, &test).map(|examiner| {
            let mut recording = examiner.recording(seed);
            while recording.tick() < tick && recording.advance() {}
            recording
        });
        match replay {
            Ok(recording) => JobResult::Replayed { recording: Box::new(recording), agent },
            Err(report) => JobResult::Notice(report.complaints().join(" ")),
        }
    });
}
