//! Opening either sort of file that holds a run.

use std::io::Read;
use std::iter::from_fn;
use std::path::Path;
use std::sync::Arc;

use ethogram_model::file::{self, FileError};
use ethogram_model::project::{Project, Venue};

use super::narrator::Narrator;
use super::saved::{DAMAGED, GZIP_MARK, MOST_BYTES, TOO_LONG};
use super::{Edition, ON_BENCH, Recording, Simulation, script_of};
use crate::arena::{Message, Note};
use crate::bench::{GameRecording, is_game_recording, read_game_recording};

/// The two sorts of file that hold a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    ByTheEditor,
    ByAGame,
}

impl Recorded {
    /// By the file's first bytes, whatever its name. A pipe is left unread for whoever opens it next.
    pub fn of(path: &Path) -> Option<Self> {
        let mut first = [0; 8];
        path.is_file().then(|| std::fs::File::open(path)?.read_exact(&mut first))?.ok()?;
        if is_game_recording(&first) {
            Some(Self::ByAGame)
        } else {
            first.starts_with(&GZIP_MARK).then_some(Self::ByTheEditor)
        }
    }
}

impl Recording {
    /// Reads a saved run, or a game's recording. That holds no project, so it needs the one that it was exported from.
    pub fn open(path: &Path, project: Option<&Arc<Project>>) -> Result<Self, FileError> {
        let read = || {
            let bytes = file::read_up_to(path, MOST_BYTES)?.ok_or_else(|| FileError::new(TOO_LONG))?;
            match project {
                _ if !is_game_recording(&bytes) => Self::from_bytes(&bytes),
                Some(project) => Self::from_game(&bytes, project),
                None => {
                    Err(FileError::new("A game made this recording. Open the project that it was exported from first."))
                }
            }
        };
        read().map_err(|error| error.in_file(path))
    }

    /// What a game recorded of one agent, as a run on the bench that is at the last tick that can be replayed.
    pub fn from_game(bytes: &[u8], project: &Arc<Project>) -> Result<Self, FileError> {
        let damaged = || FileError::new(DAMAGED);
        let GameRecording { agent, ticks, cutoff, changes: mut script, remarks, predates_rules } =
            read_game_recording(bytes, project)?;
        script.extend(script_of(agent.program(), ticks.iter().map(|tick| &tick.input)));
        let program = agent.program().clone();
        let behaviour = project.behaviour_named(agent.program().name()).ok_or_else(damaged)?;
        let edition = Edition::new(project, Venue::Bench(behaviour.id)).map_err(|_| damaged())?;
        let mut simulation = edition.begin_with(agent).ok_or_else(damaged)?;
        let last_lit = cutoff.as_ref().filter(|_| predates_rules).map_or(u32::MAX, |cutoff| cutoff.tick - 1);
        if let Simulation::Bench(run) = &mut simulation {
            run.known_until = last_lit;
        }
        let mut recording = Self::starting_from(simulation, edition, 0, script);
        let mut narrator = Narrator::new(&program);
        let mut remarks = remarks.into_iter().peekable();
        let mut last_known = 0;
        for (tick, number) in ticks.iter().zip(1..) {
            recording.advance();
            let mut lines = Vec::from_iter(from_fn(|| remarks.next_if(|remark| remark.0 == number)).map(|it| it.1));
            if cutoff.is_some() {
                lines.extend(narrator.lines(tick));
            }
            let note = |line| Note { thing: ON_BENCH, message: Message::Log(line) };
            recording.journal.add_notes(lines.into_iter().map(note));
            if recording.journal.look(ON_BENCH, number).is_some() {
                last_known = number;
            }
        }
        recording.predates_rules = predates_rules;
        recording.cutoff = cutoff;
        recording.seek(last_known);
        Ok(recording)
    }
}
