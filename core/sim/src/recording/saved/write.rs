//! From a recording to its file.

use std::collections::HashMap;

use ethogram_model::file::{self, FileError};
use ethogram_model::project::{ModelSource, Project};
use ethogram_runtime::Thing;
use ethogram_runtime::internal::limits::MAX_FILE_BYTES;

use super::format::*;
use super::{MOST_BYTES, pack, unwritable};
use crate::arena::Note;
use crate::recording::film::Film;
use crate::recording::journal::{Chapter, Track};
use crate::recording::{Located, ProgramOutline, Recording, Step, Turn};

impl Recording {
    /// It replays the whole run to film it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let mut turns = Interner::new();
        let mut outlines = Interner::<ProgramOutline>::new();
        let chapters = self.journal.chapters.iter().map(|chapter| store_chapter(chapter, &mut turns)).collect();
        let turns = turns.values.iter().map(|turn| (outlines.place_of(&turn.outline), store_steps(turn))).collect();
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            seed: self.seed,
            venue: self.edition().venue,
            editions: self.editions.iter().map(|(tick, it)| (*tick, self_contained(&it.project))).collect(),
            // One that has a team on the bench began afresh, and a stored agent would be replayed with none.
            agent: self.first.bench().filter(|bench| bench.team.is_none()).map(|bench| bench.agent.save()),
            script: self.script.clone(),
            start: self.journal.start,
            cast: self.journal.cast.iter().map(|(thing, member)| (thing.0, member.0.clone(), member.1)).collect(),
            programs: outlines.values.into_iter().map(store_program).collect::<Result<_, _>>()?,
            turns,
            chapters,
            film: Film::of(self),
            predates_rules: self.predates_rules,
            cutoff: self.cutoff.clone().map(|cutoff| (cutoff.tick, cutoff.why)),
        };
        pack(&stored, MOST_BYTES)
    }
}

/// Numbers shared values in the order in which they are met.
struct Interner<'a, T> {
    values: Vec<&'a T>,
    places: HashMap<*const T, usize>,
}

impl<'a, T> Interner<'a, T> {
    fn new() -> Self {
        Self { values: Vec::new(), places: HashMap::new() }
    }

    fn place_of(&mut self, value: &'a T) -> usize {
        *self.places.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }
}

/// A linked game model goes inside, since a colleague may not have its file.
fn self_contained(project: &Project) -> String {
    let model = match &project.model {
        ModelSource::File { model, .. } => ModelSource::Own(model.clone()),
        other => other.clone(),
    };
    file::to_text(&Project { model, ..project.clone() })
}

fn store_program(outline: &ProgramOutline) -> Result<StoredProgram, FileError> {
    let export = serde_json::to_string(outline.definition()).map_err(|error| unwritable(&error))?;
    if export.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(FileError::new(format!(
            "One of its behaviours compiles to more than the limit of {limit} MB. Make it smaller, and run it again."
        )));
    }
    let source_map = outline.compiled().source_map.behaviours.iter().cloned().map(StoredMap::from).collect();
    Ok(StoredProgram { export, source_map })
}

fn store_chapter<'a>(chapter: &'a Chapter, turns: &mut Interner<'a, Turn>) -> StoredChapter {
    let track = |(thing, track): (&Thing, &'a Track)| StoredTrack {
        thing: thing.0,
        stretches: track.stretches.iter().map(|it| (it.first, it.last, turns.place_of(&it.turn))).collect(),
        words: track.words.clone(),
        trail: track.trail.iter().map(|&(tick, at)| (tick, at.x, at.y)).collect(),
    };
    let note =
        |(tick, note): &(u32, Note)| StoredNote { tick: *tick, thing: note.thing.0, message: note.message.clone() };
    StoredChapter {
        marks: chapter.marks.clone(),
        notes: chapter.notes.iter().map(note).collect(),
        tracks: chapter.tracks.iter().map(track).collect(),
    }
}

fn store_steps(turn: &Turn) -> Vec<StoredStep> {
    let step = |step: &Step| match *step {
        Step::Happened(site, happening) => {
            let id = turn.outline.locate(site).map_or("", Located::id);
            let place = HAPPENINGS.iter().position(|&other| other == happening).unwrap_or(0);
            StoredStep::Happened(site.path, id.to_owned(), place)
        }
        Step::Evaluated { path, expr, gave } => StoredStep::Evaluated(path, expr, gave),
        Step::Offered { path, event } => StoredStep::Offered(path, event),
        Step::Remarked { path, node, topic } => StoredStep::Remarked(path, node, topic),
        Step::Hindered { path, hindrance } => StoredStep::Hindered(path, hindrance),
        Step::Planned { path } => StoredStep::Planned(path),
    };
    turn.steps.iter().map(step).collect()
}
