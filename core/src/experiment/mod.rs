//! Compares scenarios, or values of one number, over many seeds.

mod knob;
mod table;

use std::ops::RangeInclusive;
use std::sync::Arc;

use ethogram_runtime::Thing;
pub use knob::Knob;
pub use table::{Estimate, Table};

use crate::project::{Intervention, Project, Venue};
use crate::recording::{Edition, inputs_after};
use crate::testing::{check_size, first_error};

#[derive(Clone, Debug, PartialEq)]
pub enum Compared {
    Venues(Vec<Venue>),
    Values(Venue, Knob, Vec<f64>),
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
    /// Each thing that is compared, with its name.
    arms: Vec<(String, Edition)>,
}

impl Experiment {
    pub fn new(project: &Arc<Project>, plan: Plan) -> Result<Self, String> {
        check_size(plan.seeds, plan.seconds)?;
        let arm = |name, project: &Arc<Project>, venue| Ok((name, Edition::new(project, venue).map_err(first_error)?));
        let arms: Result<Vec<_>, String> = match &plan.compared {
            Compared::Venues(venues) => venues.iter().map(|&it| arm(project.venue_name(it), project, it)).collect(),
            Compared::Values(venue, knob, values) => {
                let turned = |&value: &f64| {
                    let name = format!("{} {value}", knob.name(project));
                    arm(name, &Arc::new(knob.turned(project, value)?), *venue)
                };
                values.iter().map(turned).collect()
            }
        };
        match arms? {
            arms if arms.is_empty() => Err("There is nothing to compare. Choose at least one.".into()),
            arms if arms.iter().all(|arm| project.outcome_names(arm.1.venue).is_empty()) => {
                Err("There is nothing to measure. Give the scenario a measure, or on the bench, add a number variable."
                    .into())
            }
            arms => Ok(Self { plan, arms }),
        }
    }

    fn seeds(&self) -> RangeInclusive<u64> {
        self.plan.seeds.0..=self.plan.seeds.1
    }

    /// Each run, as its arm and seed.
    pub fn runs(&self) -> Vec<(usize, u64)> {
        (0..self.arms.len()).flat_map(|arm| self.seeds().map(move |seed| (arm, seed))).collect()
    }

    /// There are none if `go_on`, which is asked in each tick, says no.
    pub fn run(&self, (arm, seed): (usize, u64), go_on: impl Fn() -> bool) -> Option<Outcomes> {
        let mut simulation = self.arms[arm].1.begin(seed);
        while simulation.has_time_left(self.plan.seconds) && !simulation.was_ended() {
            go_on().then_some(())?;
            for input in inputs_after(&self.plan.script, simulation.ticks()) {
                let _ = simulation.give(Thing(input.thing), &input.give);
            }
            simulation.tick(&mut ());
        }
        Some(simulation.outcomes())
    }

    /// The outcomes are in the order of [`runs`](Self::runs).
    pub fn table(&self, outcomes: &[Outcomes]) -> Table {
        let names = self.arms.iter().map(|arm| arm.0.clone());
        Table::new(names.zip(outcomes.chunks(self.seeds().count())))
    }
}

#[cfg(test)]
mod tests;
