//! From a file to a recording. Each step gives nothing if what it reads does not add up.

use std::collections::VecDeque;
use std::sync::Arc;

use ethogram_compiler::compile::Compiled;
use ethogram_compiler::source_map::{BehaviourMap, SourceMap};
use ethogram_model::file::{self, FileError};
use ethogram_runtime::internal::definition::Behaviour;
use ethogram_runtime::{Agent, Program, Thing};

use super::format::*;
use super::{DAMAGED, unpack};
use crate::arena::{Note, Point};
use crate::bench::Cutoff;
use crate::recording::journal::{Chapter, Track};
use crate::recording::{CHAPTER_TICKS, Edition, Journal, PartSite, ProgramOutline, Recording, Step, Turn};

impl Recording {
    /// A recording that can be viewed and asked about. Nothing is simulated until [`rerun`](Self::rerun).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let damaged = || FileError::new(DAMAGED);
        let mut stored = unpack(bytes)?;
        let outlines = stored.programs.drain(..).map(load_program).collect::<Option<Vec<_>>>().ok_or_else(damaged)?;
        let journal = load_journal(&stored, &outlines).ok_or_else(damaged)?;
        let edition = |(tick, text): &(u32, String)| {
            let project =
                file::from_text(text).map_err(|it| FileError::new(format!("In its project: {}", it.cause)))?;
            let recorded = outlines.first().map(|outline| outline.compiled());
            Ok((*tick, Edition::for_viewing(Arc::new(project), stored.venue, recorded).ok_or_else(damaged)?))
        };
        let editions = stored.editions.iter().map(edition).collect::<Result<Vec<_>, FileError>>()?;
        let (_, first) = editions.first().cloned().ok_or_else(damaged)?;
        let saved = stored.agent.zip(first.programs().pop());
        let agent = saved.and_then(|(saved, program)| Agent::restore(program, &saved).ok());
        let simulation = agent.and_then(|agent| first.begin_with(agent)).unwrap_or_else(|| first.begin(stored.seed));
        let mut recording = Self::starting_from(simulation, first, stored.seed, stored.script);
        recording.editions = editions;
        recording.journal = journal;
        recording.film = Some(Arc::new(stored.film));
        recording.predates_rules = stored.predates_rules;
        recording.cutoff = stored.cutoff.map(|(tick, why)| Cutoff { tick, why });
        recording.replay_to(0);
        Ok(recording)
    }
}

fn load_program(stored: StoredProgram) -> Option<Arc<ProgramOutline>> {
    let program = Program::from_json(&stored.export).ok()?;
    let maps: Vec<BehaviourMap> = stored.source_map.into_iter().map(BehaviourMap::from).collect();
    let lowered = |it: &Behaviour| [it.nodes.len(), it.states.len(), it.transitions.len()];
    let mapped = |it: &BehaviourMap| [it.nodes.len(), it.states.len(), it.transitions.len()];
    let fits = program.definition().behaviours.iter().map(lowered).eq(maps.iter().map(mapped));
    fits.then(|| {
        Arc::new(ProgramOutline::new(Compiled { program, source_map: Arc::new(SourceMap { behaviours: maps }) }))
    })
}

fn load_step(stored: &StoredStep) -> Option<Step> {
    Some(match *stored {
        StoredStep::Happened(path, ref id, what) => Step::Happened(PartSite::new(path, id), *HAPPENINGS.get(what)?),
        StoredStep::Evaluated(path, expr, gave) => Step::Evaluated { path, expr, gave },
        StoredStep::Offered(path, event) => Step::Offered { path, event },
        StoredStep::Remarked(path, node, topic) => Step::Remarked { path, node, topic },
        StoredStep::Hindered(path, hindrance) => Step::Hindered { path, hindrance },
        StoredStep::Planned(path) => Step::Planned { path },
    })
}

fn load_journal(stored: &Stored, outlines: &[Arc<ProgramOutline>]) -> Option<Journal> {
    let turn = |(program, steps): &(usize, Vec<StoredStep>)| {
        let steps = steps.iter().map(load_step).collect::<Option<Vec<_>>>()?;
        Some(Arc::new(Turn::new(outlines.get(*program)?, &steps)))
    };
    let turns = stored.turns.iter().map(turn).collect::<Option<Vec<_>>>()?;
    let cast = stored.cast.iter().map(|(thing, name, is_agent)| (Thing(*thing), (name.clone(), *is_agent))).collect();
    let mut journal = Journal { start: stored.start, end: stored.start, chapters: VecDeque::new(), cast };
    for chapter in &stored.chapters {
        let ticks = u32::try_from(chapter.marks.len()).ok().filter(|ticks| (1..=CHAPTER_TICKS).contains(ticks))?;
        let after = Some(journal.end).filter(|after| after.is_multiple_of(CHAPTER_TICKS))?;
        journal.end = after.checked_add(ticks).filter(|&end| end < u32::MAX)?;
        let track = |it: &StoredTrack| Some((Thing(it.thing), load_track(it, &turns, after, journal.end)?));
        let note = |it: &StoredNote| (it.tick, Note { thing: Thing(it.thing), message: it.message.clone() });
        let tracks = chapter.tracks.iter().map(track).collect::<Option<_>>()?;
        let notes = chapter.notes.iter().map(note).collect();
        journal.chapters.push_back(Arc::new(Chapter { tracks, marks: chapter.marks.clone(), notes, turn_bytes: 0 }));
    }
    journal.start.is_multiple_of(CHAPTER_TICKS).then_some(journal)
}

fn load_track(stored: &StoredTrack, turns: &[Arc<Turn>], mut after: u32, end: u32) -> Option<Track> {
    let trail = stored.trail.iter().map(|&(tick, x, y)| (tick, Point::new(x, y))).collect();
    let (mut track, mut words) = (Track { trail, ..Track::default() }, &stored.words[..]);
    for &(first, last, turn) in &stored.stretches {
        let turn = turns.get(turn).filter(|_| after < first && first <= last && last <= end)?;
        for tick in first..=last {
            track.add(tick, turn, words.split_off(..turn.words)?);
        }
        after = last;
    }
    Some(track)
}
