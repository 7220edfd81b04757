//! Compares scenarios, variants, or values of one number, over many seeds.

mod factor;
mod table;
mod variants;

use std::ops::RangeInclusive;
use std::sync::Arc;

use ethogram_model::project::{Given, Id, Intervention, Project, Venue};
use ethogram_runtime::Thing;
pub use factor::Factor;
use table::Sums;
pub use table::{Estimate, Table};
pub use variants::Variants;

use crate::recording::{Edition, ON_BENCH, inputs_after};
use crate::testing::{check_size, first_error};

/// Runs are made and added up in batches, so that many seeds need no more memory than few.
const BATCH_RUNS: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Compared {
    Venues(Vec<Venue>),
    Values(Venue, Factor, Vec<f64>),
    Variants(Variants),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub compared: Compared,
    pub seeds: (u64, u64),
    pub seconds: f64,
    /// In order of time. On the bench, it is all that happens.
    pub script: Vec<Intervention>,
}

/// What one run ended with, by name.
pub type Outcomes = Vec<(String, f64)>;

/// A plan made ready. Its runs can be made on any threads, in any order.
pub struct Experiment {
    plan: Plan,
    arms: Vec<Arm>,
}

/// One of the things that are compared.
struct Arm {
    name: String,
    edition: Edition,
    /// The variant that the bench's agent has throughout.
    variant: Option<Given>,
}

impl Experiment {
    pub fn new(project: &Arc<Project>, plan: Plan) -> Result<Self, String> {
        check_size(plan.seeds, plan.seconds)?;
        let arm = |name, project: &Arc<Project>, venue| {
            Ok(Arm { name, edition: Edition::new(project, venue).map_err(first_error)?, variant: None })
        };
        let arms: Result<Vec<_>, String> = match &plan.compared {
            Compared::Venues(venues) => venues.iter().map(|&it| arm(project.venue_name(it), project, it)).collect(),
            Compared::Values(venue, factor, values) => {
                let turned = |&value: &f64| {
                    let name = format!("{} {value}", factor.name(project));
                    arm(name, &Arc::new(factor.turned(project, value)?), *venue)
                };
                values.iter().map(turned).collect()
            }
            Compared::Variants(variants) => {
                let tuned = |&tried: &Option<Id>| {
                    let (name, project) = variants.arm(project, tried)?;
                    let variant = matches!(variants.venue, Venue::Bench(_)).then(|| Given::Variant(name.clone()));
                    let name = if tried.is_some() { name } else { "Default".into() };
                    Ok(Arm { variant, ..arm(name, &Arc::new(project), variants.venue)? })
                };
                variants.tried.iter().map(tuned).collect()
            }
        };
        match arms? {
            arms if arms.is_empty() => Err("There is nothing to compare. Choose at least one.".into()),
            arms if arms.iter().all(|arm| project.outcome_names(arm.edition.venue).is_empty()) => {
                Err("There is nothing to measure. Give the scenario a measure, or on the bench, add a number variable."
                    .into())
            }
            arms => Ok(Self { plan, arms }),
        }
    }

    fn seeds(&self) -> RangeInclusive<u64> {
        self.plan.seeds.0..=self.plan.seeds.1
    }

    pub fn run_count(&self) -> usize {
        self.arms.len() * self.seeds().count()
    }

    /// There are none if `go_on`, which is asked in each tick, says no.
    pub fn run(&self, (arm, seed): (usize, u64), go_on: impl Fn() -> bool) -> Option<Outcomes> {
        let Arm { edition, variant, .. } = &self.arms[arm];
        let mut simulation = edition.begin(seed);
        variant.iter().for_each(|variant| _ = simulation.give(ON_BENCH, variant));
        let is_repeated = |input: &&Intervention| variant.is_none() || !matches!(input.give, Given::Variant(_));
        while simulation.has_time_left(self.plan.seconds) && !simulation.was_ended() {
            go_on().then_some(())?;
            for input in inputs_after(&self.plan.script, simulation.ticks()).iter().filter(is_repeated) {
                let _ = simulation.give(Thing(input.thing), &input.give);
            }
            simulation.tick(&mut ());
        }
        Some(simulation.outcomes())
    }

    /// Hands `run_all` a batch of arms and seeds at a time. It answers with their outcomes in order, or none to give up.
    pub fn table(&self, mut run_all: impl FnMut(&[(usize, u64)]) -> Option<Vec<Outcomes>>) -> Option<Table> {
        let mut runs = (0..self.arms.len()).flat_map(|arm| self.seeds().map(move |seed| (arm, seed))).peekable();
        let mut sums = vec![Sums::default(); self.arms.len()];
        while runs.peek().is_some() {
            let batch: Vec<(usize, u64)> = runs.by_ref().take(BATCH_RUNS).collect();
            batch.iter().zip(run_all(&batch)?).for_each(|(&(arm, _), outcomes)| sums[arm].add(outcomes));
        }
        Some(Table::new(self.arms.iter().map(|arm| arm.name.clone()), &sums))
    }
}

#[cfg(test)]
mod tests;
