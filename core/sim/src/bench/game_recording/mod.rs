//! Turns what a game recorded of one agent into a run on the bench.

mod changes;
mod reader;
mod replay;
mod version_1;

use ethogram_model::file::FileError;
use ethogram_model::project::{Intervention, Project};
use ethogram_runtime::internal::{TAPE_MARK, TAPE_VERSION, key_of, word_at};
use ethogram_runtime::{Agent, Loss, RestoreError, Status};

use self::reader::TapeReader;
use self::replay::Stretch;
use super::TickInput;

const HEADER_BYTES: usize = 32;
const DAMAGED: &str = "The recording is damaged. Record it again.";
const REMEDY: &str = "Open the project as it was when the game was built.";

#[derive(Debug)]
pub struct GameRecording {
    /// As the recording found it.
    pub agent: Agent,
    pub ticks: Vec<RecordedTick>,
    pub cutoff: Option<Cutoff>,
    /// The inputs that do to the agent what the game did between ticks.
    pub changes: Vec<Intervention>,
    /// The same in words, each with the tick that it came before.
    pub remarks: Vec<(u32, String)>,
    /// Whether it was made before some rules were corrected, and goes differently now.
    pub predates_rules: bool,
}

/// What the game gave in one tick, and the result.
#[derive(Debug)]
pub struct RecordedTick {
    pub input: TickInput,
    pub status: Status,
    /// What the game had done to the agent since the tick before.
    pub change: Option<Change>,
    /// Whether it has a sensor, action, event or value that the project lacks.
    has_unknown_names: bool,
}

/// An agent as a game left it between two ticks.
#[derive(Debug)]
pub struct Change {
    pub state: Vec<u8>,
    may_be_another_version: bool,
}

/// Where a recording cannot be replayed, since a rule has been corrected or the game ran another version.
#[derive(Clone, Debug, PartialEq)]
pub struct Cutoff {
    /// The first tick that would now go differently.
    pub tick: u32,
    /// A few sentences.
    pub why: String,
}

pub fn is_game_recording(bytes: &[u8]) -> bool {
    word_at(bytes, 0) == Some(TAPE_MARK)
}

/// A tick that is not all there is left out.
///
/// The ticks are replayed here, so a behaviour that no longer does what the game saw is refused, and never shown.
/// A recording of version 1 is cut off there instead, since a corrected rule may be the cause. Where the game reloaded
/// its behaviour, it is enough that one version was the project's.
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
    let mut is_in_place = true;
    let agent = match Agent::restore_reporting(&program, state, &mut |loss| is_in_place &= loss != Loss::Progress) {
        Ok(agent) if is_in_place => agent,
        Ok(_) | Err(RestoreError::Changed) => {
            return Err(FileError::new(format!("“{name}” has been rearranged since this was recorded. {REMEDY}")));
        }
        Err(_) => return Err(FileError::new(DAMAGED)),
    };
    let ticks = TapeReader::new(&program, version).ticks(entries).map_err(FileError::new)?;
    let stretches = replay::stretches(&agent, &ticks).ok_or_else(|| FileError::new(DAMAGED))?;
    let predates_rules = version == 1 && stretches.iter().any(|stretch| stretch.divergence.is_some());
    let cutoff = match stretches.last().and_then(|last| last.divergence.as_ref()) {
        Some(last) if stretches.iter().all(|stretch| stretch.divergence.is_some()) => {
            let tick = last.tick;
            if last.has_unknown_names {
                let cause = format!("Tick {tick} has a sensor, action or value that the game model lacks. {REMEDY}");
                return Err(FileError::new(cause));
            } else if version > 1 {
                let cause = format!("“{name}” has been edited, and acts differently from tick {tick}. {REMEDY}");
                return Err(FileError::new(cause));
            }
            Some(Cutoff { tick, why: version_1::explain(program.definition(), last) })
        }
        _ => other_versions(name, &stretches),
    };
    let mut recording =
        GameRecording { agent, ticks, cutoff, changes: Vec::new(), remarks: Vec::new(), predates_rules };
    stretches.into_iter().filter(|_| !predates_rules).for_each(|stretch| stretch.add_to(&mut recording));
    Ok(recording)
}

fn other_versions(name: &str, stretches: &[Stretch]) -> Option<Cutoff> {
    let others = || stretches.iter().filter(|stretch| stretch.divergence.is_some());
    let spans: Vec<String> = others().map(|it| format!("{} to {}", it.ticks.start(), it.ticks.end())).collect();
    let why = format!(
        "The game reloaded “{name}”, and ran another version than this project’s in ticks {}. \
        Those show only what the game gave and what came of it. Open that version to see them in the diagram.",
        spans.join(", ")
    );
    Some(Cutoff { tick: *others().next()?.ticks.start(), why })
}
