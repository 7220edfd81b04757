//! Running a scenario from start to end, with no window.

use std::sync::Arc;

use ethogram_compiler::finding::{Finding, Site};
use ethogram_model::project::Project;

use super::{Message, Miss, Note, NoteKind, Reason, Stage, World, ticks_in};

/// How long a run lasts when neither its scenario nor its caller says.
const USUAL_SECONDS: f64 = 60.0;

/// A scenario that is ready to run. Clones share it, and can run on other threads.
#[derive(Clone)]
pub struct Trial(Arc<Stage>);

/// How one run ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How many ticks of 20 ms were run.
    pub ticks: u32,
    /// A hash of the final world, which is the same on every platform.
    pub hash: u64,
    /// Each of the scenario's measures, by name, in its order.
    pub measures: Vec<(String, f64)>,
    /// The first fault that an agent reported, as a sentence.
    pub fault: Option<String>,
    /// An action that failed because it had no target, from the first tick in which one did, as a sentence.
    pub missing_target: Option<String>,
    /// What else the run reached for and did not find.
    pub misses: Vec<Miss>,
}

impl Trial {
    /// Prepares the scenario with this name. Otherwise lists the errors in the way.
    pub fn new(project: &Project, scenario: &str) -> Result<Self, Vec<Finding>> {
        let Some(found) = project.scenario_named(scenario) else {
            let names: Vec<String> = project.scenarios.iter().map(|each| format!("“{}”", each.name)).collect();
            let remedy = match &names[..] {
                [] => "Add one in the editor.".to_owned(),
                names => format!("The project has {}.", names.join(", ")),
            };
            let message = format!("There is no scenario called “{scenario}”.");
            return Err(vec![Finding::error("unknown-name", Site::default(), message, remedy)]);
        };
        Stage::new(project, found).map(Self)
    }

    /// How long a run lasts at most: as long as is asked for, or the scenario's own time, or else 60 seconds.
    pub fn ticks(&self, asked: Option<u32>) -> u32 {
        asked.unwrap_or_else(|| ticks_in(self.0.scenario.seconds.unwrap_or(USUAL_SECONDS)))
    }

    /// Runs until a rule ends the scenario or its [`ticks`](Self::ticks) are up.
    pub fn run(&self, seed: u64, ticks: Option<u32>) -> Outcome {
        let limit = self.ticks(ticks);
        let (mut world, mut fault, mut missing_target) = (World::new(&self.0, seed), None, None);
        // The rules of the start have notes too, before any tick.
        loop {
            let told = |note: &Note| format!("{}, at tick {}: {}", world.label(note.thing), world.ticks(), note.text());
            fault = fault.or_else(|| world.notes().iter().find(|note| note.kind() == NoteKind::Fault).map(told));
            let lacks_target =
                |note: &&Note| matches!(&note.message, Message::Failed(failed) if failed.reason == Reason::NoTarget);
            missing_target = missing_target.or_else(|| world.notes().iter().rfind(lacks_target).map(told));
            if world.ticks() >= limit || world.was_ended() {
                break;
            }
            world.tick();
        }
        let measures = world.measures().into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Outcome {
            ticks: world.ticks(),
            hash: world.hash(),
            measures,
            fault,
            missing_target,
            misses: world.misses().to_vec(),
        }
    }
}
