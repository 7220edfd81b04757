//! Runs a project's tests, and finds what they leave unreached.

mod flaws;
mod judge;
mod report;
mod suggest;
pub mod wording;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use ethogram_compiler::finding::Lack;
use ethogram_model::project::{Expectation, Graph, Id, Project, Test};
use ethogram_runtime::{SensorId, Thing};
pub use flaws::{Flaw, Flaws};
use judge::Judge;
pub use report::{Failure, Report, Tally, Verdict};
use rustc_hash::FxHashSet;
pub use suggest::{test_expecting, test_from_run};

use crate::recording::{Edition, ProbeScope, Recording};

pub const MAX_RUNS: u64 = 100_000;
pub const SECONDS: RangeInclusive<f64> = crate::arena::limits::SECONDS;

/// Nodes, states and transitions, each after its behaviour.
pub type Parts = BTreeSet<(Id, Id)>;

/// A test made ready. Its seeds can be run on any threads, in any order.
pub struct Examiner {
    test: Test,
    edition: Edition,
    judges: Vec<Judge>,
    /// The sensors that its conditions read.
    sensors: Vec<(SensorId, String)>,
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
        let test = ethogram_compiler::references::with_present_names(project, test);
        let edition = Edition::new(project, test.venue).map_err(first_error)?;
        let mut start = edition.begin(test.seeds.0);
        for input in &test.script {
            let is_there = start.agent(Thing(input.thing)).is_some();
            let is_taken = |event: &&str| edition.programs().iter().any(|program| program.event(event).is_some());
            let unknown = input.give.event_name().filter(|event| !is_taken(event));
            let unknown = unknown.map(|event| Lack::Event { event: event.to_owned() }.to_string());
            if let Some(problem) = start.give(Thing(input.thing), &input.give).err().filter(|_| is_there).or(unknown) {
                return Err(format!(
                    "“{}”, after tick {}, cannot be done. {problem}",
                    ethogram_compiler::words::given(&input.give),
                    input.after
                ));
            }
        }
        let scope = ProbeScope::new(project, test.venue);
        let judges = test.expect.iter().map(|it| Judge::new(it, &edition, &scope)).collect::<Result<_, _>>()?;
        let sensors = flaws::sensors_expected(&test, &scope);
        Ok(Self { test, edition, judges, sensors })
    }

    pub fn seeds(&self) -> RangeInclusive<u64> {
        self.test.seeds.0..=self.test.seeds.1
    }

    /// The run with one seed, at its start.
    pub fn recording(&self, seed: u64) -> Recording {
        Recording::new(self.edition.clone(), seed, self.test.script.clone())
    }

    /// There is none if `go_on`, which is asked in each tick, says no.
    pub fn run(&self, seed: u64, go_on: impl Fn() -> bool) -> Option<Tally> {
        let mut recording = self.recording(seed).with_cap(0);
        let mut hearings: Vec<_> = self.judges.iter().map(Judge::hear).collect();
        let mut sites = FxHashSet::default();
        let mut reached = Parts::new();
        let mut fault = flaws::fault(&recording);
        while recording.now().has_time_left(self.test.seconds) {
            // Taken before the tick, since an agent can be removed in it.
            let agents = recording.now().agents();
            if !recording.advance() {
                break;
            }
            go_on().then_some(())?;
            fault = fault.or_else(|| flaws::fault(&recording));
            let journal = recording.journal();
            for thing in agents {
                let Some((look, label)) = journal.look(thing, recording.tick()).zip(journal.label(thing)) else {
                    continue;
                };
                let new = look.turn.happenings().filter(|step| sites.insert(step.0));
                reached.extend(new.filter_map(|step| look.outline().locate(step.0)?.ids()));
                hearings.iter_mut().for_each(|hearing| hearing.take(&recording, thing, label, look.turn));
            }
        }
        let mut flaws = flaws::unbound(&recording, &self.sensors);
        flaws.extend(flaws::undelivered(&recording).map(|input| (Flaw::Undelivered, input)));
        flaws.extend(fault.map(|fault| (Flaw::Fault, fault)));
        let mut failures = Vec::new();
        for (place, hearing) in hearings.into_iter().enumerate() {
            let is_open = hearing.is_open(&recording);
            let failure = hearing.end(&recording);
            flaws.extend(failure.clone().filter(|_| is_open).map(|failure| (Flaw::Unjudged(place), failure)));
            failures.push((u64::from(failure.is_some()), failure));
        }
        Some(Tally { runs: 1, failures, flaws, reached })
    }

    pub fn report(&self, Tally { runs, failures, mut flaws, reached }: Tally) -> Report {
        let verdict = |(expectation, (failed, failure)): (&Expectation, (u64, Option<Failure>))| {
            let held = runs - failed;
            Verdict {
                expectation: wording::expectation(&self.edition.project, expectation),
                held,
                passed: held as f64 * 100.0 >= expectation.percent * runs as f64,
                failure,
            }
        };
        let verdicts: Vec<Verdict> = self.test.expect.iter().zip(failures).map(verdict).collect();
        // An expectation that has failed says so itself.
        flaws.retain(|flaw, _| !matches!(flaw, &Flaw::Unjudged(place) if !verdicts[place].passed));
        let problem = (runs == 0).then(|| "It was stopped before any run had ended. Run it again.".to_owned());
        Report { runs, problem, flaws, verdicts, reached }
    }
}

pub(crate) fn first_error(errors: Vec<ethogram_compiler::finding::Finding>) -> String {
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
    let all = |examiner: Examiner| {
        let runs = examiner.seeds().filter_map(|seed| examiner.run(seed, || true));
        examiner.report(runs.fold(Tally::default(), Tally::merged))
    };
    Examiner::new(project, test).map_or_else(|report| report, all)
}

/// Every part that can run: the attached and enabled nodes, the states but for histories, and the transitions.
pub fn coverable(project: &Project) -> Parts {
    let mut parts = Parts::new();
    for behaviour in &project.behaviours {
        let mut add = |part| _ = parts.insert((behaviour.id, part));
        match &behaviour.graph {
            Graph::Drives(_) => {
                let family = ethogram_compiler::vocabulary::Family::of(
                    behaviour,
                    Some(&ethogram_compiler::vocabulary::Vocabulary::new(project)),
                );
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
