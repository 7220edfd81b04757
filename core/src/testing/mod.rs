//! Runs a project's tests, and finds what they leave unreached.

mod judge;
mod suggest;
pub mod wording;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use ethogram_runtime::Thing;
use judge::Judge;
use rustc_hash::FxHashSet;
pub use suggest::{test_expecting, test_from_run};

use crate::project::{Graph, Id, Project, Test};
use crate::recording::{Edition, ProbeScope, Recording};

pub const MAX_RUNS: u64 = 100_000;
pub const SECONDS: RangeInclusive<f64> = crate::arena::limits::SECONDS;

/// Nodes, states and transitions, each after its behaviour.
pub type Parts = BTreeSet<(Id, Id)>;

/// Where an expectation was first seen not to hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub seed: u64,
    pub tick: u32,
    pub agent: Option<Thing>,
    /// What was seen instead, as a sentence.
    pub seen: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub expectation: String,
    /// In how many runs it held.
    pub held: u64,
    pub passed: bool,
    /// The first run in which it did not hold.
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub runs: u64,
    /// Why the test could not be run.
    pub problem: Option<String>,
    pub verdicts: Vec<Verdict>,
    pub reached: Parts,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.problem.is_none() && self.verdicts.iter().all(|verdict| verdict.passed)
    }

    /// A sentence or two for each thing that is wrong.
    pub fn complaints(&self) -> Vec<String> {
        let failed = self.verdicts.iter().filter(|verdict| !verdict.passed);
        let failed = failed.map(|verdict| format!("{}. {}", verdict.expectation, verdict.account(self.runs)));
        self.problem.iter().cloned().chain(failed).collect()
    }
}

impl Verdict {
    pub fn account(&self, runs: u64) -> String {
        let tally = format!("It held in {} of {runs} {}.", self.held, if runs == 1 { "run" } else { "runs" });
        match &self.failure {
            Some(Failure { tick, seen, .. }) if runs == 1 => format!("It failed at tick {tick}. {seen}"),
            Some(Failure { seed, tick, seen, .. }) => format!("{tally} With seed {seed}, at tick {tick}: {seen}"),
            None => tally,
        }
    }
}

/// What one seed gave: a failure or none for each expectation.
pub struct Run {
    failures: Vec<Option<Failure>>,
    reached: Parts,
}

/// A test made ready. Its seeds can be run on any threads, in any order.
pub struct Examiner {
    test: Test,
    edition: Edition,
    judges: Vec<Judge>,
}

impl Examiner {
    /// Otherwise the report says what keeps it from running.
    pub fn new(project: &Arc<Project>, test: &Test) -> Result<Self, Report> {
        Self::prepare(project, test).map_err(|problem| Report { problem: Some(problem), ..Report::default() })
    }

    fn prepare(project: &Arc<Project>, test: &Test) -> Result<Self, String> {
        check_size(test.seeds, test.seconds)?;
        if test.expect.is_empty() {
            return Err("It expects nothing. Add an expectation.".into());
        }
        let test = crate::names::with_present_names(project, test);
        let edition = Edition::new(project, test.venue).map_err(first_error)?;
        let mut start = edition.begin(test.seeds.0);
        for input in &test.script {
            let is_there = start.agent(Thing(input.thing)).is_some();
            if let Some(problem) = start.give(Thing(input.thing), &input.give).err().filter(|_| is_there) {
                return Err(format!(
                    "“{}”, after tick {}, cannot be done. {problem}",
                    input.give.sentence(),
                    input.after
                ));
            }
        }
        let scope = ProbeScope::new(project, test.venue);
        let judges = test.expect.iter().map(|it| Judge::new(it, &edition, &scope)).collect::<Result<_, _>>()?;
        Ok(Self { test, edition, judges })
    }

    pub fn seeds(&self) -> RangeInclusive<u64> {
        self.test.seeds.0..=self.test.seeds.1
    }

    /// The run with one seed, at its start.
    pub fn recording(&self, seed: u64) -> Recording {
        Recording::new(self.edition.clone(), seed, self.test.script.clone())
    }

    /// There is none if `go_on`, which is asked in each tick, says no.
    pub fn run(&self, seed: u64, go_on: impl Fn() -> bool) -> Option<Run> {
        let mut recording = self.recording(seed).with_cap(0);
        let mut hearings: Vec<_> = self.judges.iter().map(Judge::hear).collect();
        let (mut sites, mut reached) = (FxHashSet::default(), Parts::new());
        while recording.now().has_time_left(self.test.seconds) && recording.advance() {
            go_on().then_some(())?;
            for (thing, label) in recording.journal().agents() {
                let Some(look) = recording.journal().look(thing, recording.tick()) else { continue };
                let new = look.turn.happenings().filter(|step| sites.insert(step.0));
                reached.extend(new.filter_map(|step| look.outline().locate(step.0)?.ids()));
                hearings.iter_mut().for_each(|hearing| hearing.take(&recording, thing, label, look.turn));
            }
        }
        Some(Run { failures: hearings.into_iter().map(|hearing| hearing.end(&recording)).collect(), reached })
    }

    /// The runs are in the order of their seeds.
    pub fn report(&self, runs: Vec<Run>) -> Report {
        let verdict = |(place, expectation)| {
            let failures = || runs.iter().filter_map(move |run: &Run| Option::as_ref(&run.failures[place]));
            let held = (runs.len() - failures().count()) as u64;
            let crate::project::Expectation { percent, .. } = expectation;
            Verdict {
                expectation: wording::expectation(&self.edition.project, &self.test.expect[place]),
                held,
                passed: held as f64 * 100.0 >= percent * runs.len() as f64,
                failure: failures().next().cloned(),
            }
        };
        let verdicts = self.test.expect.iter().cloned().enumerate().map(verdict).collect();
        Report {
            runs: runs.len() as u64,
            problem: None,
            verdicts,
            reached: runs.into_iter().flat_map(|it| it.reached).collect(),
        }
    }
}

pub(crate) fn first_error(errors: Vec<crate::Finding>) -> String {
    errors.first().map_or_else(String::new, |error| format!("It cannot run. {} {}", error.message, error.remedy))
}

pub(crate) fn check_size((first, last): (u64, u64), seconds: f64) -> Result<(), String> {
    match last.checked_sub(first) {
        None => Err(format!("Its last seed, {last}, comes before its first, {first}. Swap them.")),
        Some(MAX_RUNS..) => Err(format!("It has more than the limit of {MAX_RUNS} seeds. Use fewer.")),
        _ if SECONDS.contains(&seconds) => Ok(()),
        _ => Err(format!("It lasts {seconds} s. Give it from {} to {} s.", SECONDS.start(), SECONDS.end())),
    }
}

/// Runs every seed on this thread.
pub fn run(project: &Arc<Project>, test: &Test) -> Report {
    let all = |it: Examiner| it.report(it.seeds().filter_map(|seed| it.run(seed, || true)).collect());
    Examiner::new(project, test).map_or_else(|report| report, all)
}

/// Every part that can run: the attached and enabled nodes, the states but for histories, and the transitions.
pub fn coverable(project: &Project) -> Parts {
    let mut parts = Parts::new();
    for behaviour in &project.behaviours {
        let mut add = |part| _ = parts.insert((behaviour.id, part));
        match &behaviour.graph {
            Graph::Drives(_) => {
                let family = crate::drives::Family::of(behaviour, Some(&crate::compile::Vocabulary::new(project)));
                let drives = family.drives.iter().filter(|it| !it.excluded).map(|it| it.item.id);
                drives.chain(family.programs.iter().map(|it| it.item.id)).for_each(add);
            }
            Graph::Tree(tree) => {
                let off = tree.nodes.values().filter(|node| node.disabled).flat_map(|node| tree.branch(node.id));
                let off: BTreeSet<Id> = off.collect();
                tree.root.iter().flat_map(|&root| tree.branch(root)).filter(|id| !off.contains(id)).for_each(add);
            }
            Graph::Table(table) => table.goals.iter().for_each(|goal| add(goal.id)),
            Graph::Machine(machine) => {
                for state in machine.enabled().states.values().filter(|state| !state.kind.is_history()) {
                    add(state.id);
                    state.transitions.iter().for_each(|transition| add(transition.id));
                }
            }
        }
    }
    parts
}
