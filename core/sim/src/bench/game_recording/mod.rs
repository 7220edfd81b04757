//! Turns what a game recorded of one agent into a run on the bench.

mod reader;
mod version_1;

use ethogram_model::file::FileError;
use ethogram_model::project::Project;
use ethogram_runtime::internal::{TAPE_MARK, TAPE_VERSION, key_of, word_at};
use ethogram_runtime::{ActionId, Agent, RestoreError, Status};

use self::reader::TapeReader;
use super::{BenchHost, CallKind, TickInput};

const HEADER_BYTES: usize = 32;
const DAMAGED: &str = "The recording is damaged. Record it again.";
const REMEDY: &str = "Open the project as it was when the game was built.";

#[derive(Debug)]
pub struct GameRecording {
    /// As the recording found it.
    pub agent: Agent,
    pub ticks: Vec<RecordedTick>,
    pub cutoff: Option<Cutoff>,
}

/// What the game gave in one tick, and the result.
#[derive(Debug)]
pub struct RecordedTick {
    pub input: TickInput,
    pub status: Status,
}

/// Where a recording from before a rule was corrected can no longer be replayed.
#[derive(Clone, Debug, PartialEq)]
pub struct Cutoff {
    /// The first tick that would now go differently.
    pub tick: u32,
    /// A few sentences.
    pub why: String,
}

/// The first tick whose replay is not what the game saw.
struct Divergence {
    tick: u32,
    recorded: Conduct,
    replayed: Conduct,
}

/// What a recording holds of what an agent did in a tick.
#[derive(PartialEq)]
struct Conduct {
    /// Those that were started or updated, in order.
    actions: Vec<ActionId>,
    status: Status,
}

pub fn is_game_recording(bytes: &[u8]) -> bool {
    word_at(bytes, 0) == Some(TAPE_MARK)
}

/// A tick that is not all there is left out.
///
/// The ticks are replayed here, so a behaviour that no longer does what the game saw is refused, and never shown.
/// A recording of version 1 is cut off there instead, since a corrected rule may be the cause.
pub fn read_game_recording(bytes: &[u8], project: &Project) -> Result<GameRecording, FileError> {
    let [Some(TAPE_MARK), Some(version), Some(behaviour), Some(length)] =
        [0, 1, 2, 3].map(|place| word_at(bytes, place))
    else {
        return Err(FileError::new("This is not a recording from a game. Choose another file."));
    };
    if version > TAPE_VERSION {
        return Err(FileError::new("A newer Ethogram made this recording. Update Ethogram to open it."));
    }
    let behaviour = project.behaviours.iter().find(|candidate| key_of(candidate.id.as_str()) == behaviour);
    let behaviour =
        behaviour.ok_or_else(|| FileError::new(format!("Its behaviour is not in this project. {REMEDY}")))?;
    let name = &behaviour.name;
    let program = ethogram_compiler::compile::compile(project, Some(name))
        .map_err(|_| FileError::new(format!("“{name}” has errors, so it cannot be replayed. Fix them first.")))?;
    let (state, entries) =
        bytes[HEADER_BYTES..].split_at_checked(length as usize).ok_or_else(|| FileError::new(DAMAGED))?;
    let agent = Agent::restore(&program, state).map_err(|error| match error {
        RestoreError::Changed => {
            FileError::new(format!("“{name}” has been rearranged since this was recorded. {REMEDY}"))
        }
        _ => FileError::new(DAMAGED),
    })?;
    let ticks = TapeReader::new(&program, version).ticks(entries).map_err(FileError::new)?;
    let cutoff = match divergence(&agent, &ticks) {
        None => None,
        Some(divergence) if version == 1 => {
            Some(Cutoff { tick: divergence.tick, why: version_1::explain(program.definition(), &divergence) })
        }
        Some(Divergence { tick, .. }) => {
            let cause = format!("“{name}” has been edited, and acts differently from tick {tick}. {REMEDY}");
            return Err(FileError::new(cause));
        }
    };
    Ok(GameRecording { agent, ticks, cutoff })
}

fn divergence(agent: &Agent, ticks: &[RecordedTick]) -> Option<Divergence> {
    let mut host = BenchHost::new(agent.program());
    let mut agent = agent.clone();
    ticks.iter().zip(1..).find_map(|(RecordedTick { input, status }, tick)| {
        let recorded = Conduct { actions: input.answers.iter().map(|answer| answer.0).collect(), status: *status };
        input.prepare(&mut host);
        host.begin_tick();
        let status = agent.tick(input.elapsed, &input.events, &mut host);
        let answered = host.calls.iter().filter(|call| call.kind != CallKind::Stop);
        let replayed = Conduct { actions: answered.map(|call| call.action).collect(), status };
        // An output that the game was never asked for would be made up.
        let has_same_outputs =
            host.outputs.recorded.is_empty() && host.outputs.given.len() == input.recorded_outputs.len();
        host.end_tick();
        (!has_same_outputs || recorded != replayed).then_some(Divergence { tick, recorded, replayed })
    })
}
