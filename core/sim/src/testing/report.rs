//! What a test's runs add up to.

use ethogram_runtime::Thing;

use super::Parts;
use super::flaws::Flaws;

/// Where something was first seen to be wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub seed: u64,
    pub tick: u32,
    pub agent: Option<Thing>,
    /// What was seen, as a sentence.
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
    /// One in any run fails the test, however many runs its expectations may miss.
    pub flaws: Flaws,
    pub verdicts: Vec<Verdict>,
    pub reached: Parts,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.problem.is_none() && self.flaws.is_empty() && self.verdicts.iter().all(|verdict| verdict.passed)
    }

    /// A sentence or two for each thing that is wrong, with the run that shows it.
    pub fn grievances(&self) -> impl Iterator<Item = (String, Option<&Failure>)> {
        let problem = self.problem.iter().map(|problem| (problem.clone(), None));
        let flaws = self.flaws.iter().map(|(flaw, failure)| (flaw.complaint(failure), Some(failure)));
        let failed = self.verdicts.iter().filter(|verdict| !verdict.passed).map(|verdict| {
            (format!("{}. {}", verdict.expectation, verdict.account(self.runs)), verdict.failure.as_ref())
        });
        problem.chain(flaws).chain(failed)
    }

    /// The sentences alone.
    pub fn complaints(&self) -> Vec<String> {
        self.grievances().map(|(complaint, _)| complaint).collect()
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

/// What any number of runs gave. Its size does not grow with them, and they can be added in any order.
#[derive(Default)]
pub struct Tally {
    pub(super) runs: u64,
    /// For each expectation, in how many runs it failed, and the failure with the lowest seed.
    pub(super) failures: Vec<(u64, Option<Failure>)>,
    pub(super) flaws: Flaws,
    pub(super) reached: Parts,
}

impl Tally {
    pub fn merged(mut self, other: Self) -> Self {
        if self.runs == 0 {
            return other;
        }
        self.runs += other.runs;
        for ((count, first), (more, theirs)) in self.failures.iter_mut().zip(other.failures) {
            *count += more;
            *first = first.take().into_iter().chain(theirs).min_by_key(|failure| failure.seed);
        }
        for (flaw, theirs) in other.flaws {
            if self.flaws.get(&flaw).is_none_or(|ours| theirs.seed < ours.seed) {
                self.flaws.insert(flaw, theirs);
            }
        }
        self.reached.extend(other.reached);
        self
    }
}
