//! A recording as one file: gzipped JSON that holds the project, the inputs, the journal and a film of the arena.

use std::collections::HashMap;
use std::io::{BufWriter, Read};
use std::sync::Arc;

use ethogram_runtime::{Agent, Happening, Program, Thing};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::journal::{Chapter, Track};
use super::*;
use crate::arena::{Note, NoteKind, Point};
use crate::file::{self, FileError};
use crate::project::{Id, ModelSource, Project, Venue};

/// How the name of a recording's file ends.
pub const ENDING: &str = ".ethogram-run";
const FORMAT: &str = "ethogram-recording";
const VERSION: u32 = 1;
const MOST_UNPACKED_BYTES: u64 = 1 << 30;
const DAMAGED: &str = "This recording is damaged or cut off. Ask for another copy.";
const FOREIGN: &str = "This is not an Ethogram recording. Choose another file.";
const HAPPENINGS: [Happening; 6] = {
    use Happening::*;
    [Began, Resumed, Ended(true), Ended(false), Stopped, Left]
};
const NOTE_KINDS: [NoteKind; 3] = [NoteKind::Log, NoteKind::Failure, NoteKind::Fault];

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    seed: u64,
    venue: Venue,
    /// The text of each version of the project, after the tick at which it took over.
    editions: Vec<(u32, String)>,
    /// The bench's agent as the run began.
    agent: Option<Vec<u8>>,
    script: Vec<Intervention>,
    start: u32,
    cast: Vec<(u64, String, bool)>,
    /// As they are exported, so that the journal reads the same whatever a later compiler makes of the project.
    programs: Vec<String>,
    /// Each with the place of its program.
    turns: Vec<(usize, Vec<StoredStep>)>,
    chapters: Vec<StoredChapter>,
    film: Film,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStep {
    Happened(u64, String, usize),
    Evaluated(u64, u32, Gave),
    Offered(u64, u32),
}

#[derive(Serialize, Deserialize)]
struct StoredChapter {
    marks: Vec<u64>,
    notes: Vec<(u32, u64, usize, String)>,
    tracks: Vec<StoredTrack>,
}

#[derive(Serialize, Deserialize)]
struct StoredTrack {
    thing: u64,
    /// The first tick, the last, and the place of their turn.
    stretches: Vec<(u32, u32, usize)>,
    words: Vec<u32>,
    trail: Vec<(u32, f32, f32)>,
}

/// Numbers shared values in the order in which they are met.
struct Table<'a, T>(Vec<&'a T>, HashMap<*const T, usize>);

impl<'a, T> Table<'a, T> {
    fn new() -> Self {
        Self(Vec::new(), HashMap::new())
    }

    fn place_of(&mut self, value: &'a T) -> usize {
        *self.1.entry(value).or_insert_with(|| {
            self.0.push(value);
            self.0.len() - 1
        })
    }
}

fn place_in<T: PartialEq>(all: &[T], one: T) -> usize {
    all.iter().position(|other| *other == one).unwrap_or(0)
}

fn store_chapter<'a>(chapter: &'a Chapter, turns: &mut Table<'a, Turn>) -> StoredChapter {
    let track = |(thing, track): (&Thing, &'a Track)| StoredTrack {
        thing: thing.0,
        stretches: track.stretches.iter().map(|it| (it.first, it.last, turns.place_of(&it.turn))).collect(),
        words: track.words.clone(),
        trail: track.trail.iter().map(|&(tick, at)| (tick, at.x, at.y)).collect(),
    };
    let note = |(tick, note): &(u32, Note)| (*tick, note.thing.0, place_in(&NOTE_KINDS, note.kind), note.text.clone());
    let (notes, tracks) = (chapter.notes.iter().map(note).collect(), chapter.tracks.iter().map(track).collect());
    StoredChapter { marks: chapter.marks.clone(), notes, tracks }
}

fn store_steps(turn: &Turn) -> Vec<StoredStep> {
    let step = |step: &Step| match *step {
        Step::Happened(site, happening) => {
            let id = turn.outline.locate(site).map_or("", Located::id);
            StoredStep::Happened(site.path, id.to_owned(), place_in(&HAPPENINGS, happening))
        }
        Step::Evaluated { path, expr, gave } => StoredStep::Evaluated(path, expr, gave),
        Step::Offered { path, event } => StoredStep::Offered(path, event),
    };
    turn.steps.iter().map(step).collect()
}

/// A linked game model goes inside, since a colleague may not have its file.
fn self_contained(project: &Project) -> String {
    let model = match &project.model {
        ModelSource::File { model, .. } => ModelSource::Own(model.clone()),
        other => other.clone(),
    };
    file::to_text(&Project { model, ..project.clone() })
}

impl Recording {
    /// It replays the whole run to film it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let (mut turns, mut outlines) = (Table::new(), Table::<Outline>::new());
        let chapters = self.journal.chapters.iter().map(|chapter| store_chapter(chapter, &mut turns)).collect();
        let turns = turns.0.iter().map(|turn| (outlines.place_of(&turn.outline), store_steps(turn))).collect();
        let programs = outlines.0.iter().map(|outline| serde_json::to_string(outline.definition()));
        let unwritable = |error: &dyn std::fmt::Display| FileError::new(format!("It could not be written: {error}."));
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            seed: self.seed,
            venue: self.edition().venue,
            editions: self.editions.iter().map(|(tick, it)| (*tick, self_contained(&it.project))).collect(),
            agent: self.first.bench().map(|bench| bench.agent.save()),
            script: self.script.clone(),
            start: self.journal.start,
            cast: self.journal.cast.iter().map(|(thing, member)| (thing.0, member.0.clone(), member.1)).collect(),
            programs: programs.collect::<Result<_, _>>().map_err(|error| unwritable(&error))?,
            turns,
            chapters,
            film: Film::of(self),
        };
        let mut packer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::fast()));
        serde_json::to_writer(&mut packer, &stored).map_err(|error| unwritable(&error))?;
        packer.into_inner().map_err(|error| unwritable(&error))?.finish().map_err(|error| unwritable(&error))
    }

    /// A recording that can be viewed and asked about. Nothing is simulated until [`rerun`](Self::rerun).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let stored = unpack(bytes)?;
        let journal = load_journal(&stored).ok_or_else(|| FileError::new(DAMAGED))?;
        let edition = |(tick, text): &(u32, String)| {
            let project =
                file::from_text(text).map_err(|it| FileError::new(format!("In its project: {}", it.cause)))?;
            let program = journal.chapters.iter().flat_map(|it| it.tracks.values()).flat_map(|it| &it.stretches).next();
            let edition =
                Edition::for_viewing(Arc::new(project), stored.venue, program.map(|it| it.turn.outline.program()));
            Ok((*tick, edition.ok_or_else(|| FileError::new(DAMAGED))?))
        };
        let editions = stored.editions.iter().map(edition).collect::<Result<Vec<_>, FileError>>()?;
        let (_, first) = editions.first().cloned().ok_or_else(|| FileError::new(DAMAGED))?;
        let saved = stored.agent.zip(first.programs().pop()).filter(|_| matches!(stored.venue, Venue::Bench(_)));
        let agent = saved.and_then(|(saved, program)| Agent::restore(program, &saved).ok());
        let simulation = agent.map_or_else(|| first.begin(stored.seed), Simulation::on_bench);
        let mut recording = Self::starting_from(simulation, first, stored.seed, stored.script);
        (recording.editions, recording.journal, recording.film) = (editions, journal, Some(Arc::new(stored.film)));
        recording.replay_to(0);
        Ok(recording)
    }

    /// What a game recorded of one agent, as a run on the bench that is at its last tick.
    pub fn from_game(bytes: &[u8], project: &Arc<Project>) -> Result<Self, FileError> {
        let (agent, ticks) = crate::bench::read_game_recording(bytes, project)?;
        let (program, script) = (agent.program(), script_of(agent.program(), &ticks));
        let venue = Id::parse(&program.definition().behaviours[0].id).map(Venue::Bench);
        let edition = venue.and_then(|it| Edition::new(project, it).ok()).ok_or_else(|| FileError::new(DAMAGED))?;
        let mut recording = Self::starting_from(Simulation::on_bench(agent), edition, 0, script);
        ticks.iter().for_each(|_| _ = recording.advance());
        Ok(recording)
    }

    /// Simulates it again from its inputs. If that goes differently, this one is the
    /// new one's ghost, which names the first difference. There is none if its project no longer compiles.
    pub fn rerun(&self) -> Option<Self> {
        let edition = |(tick, old): &(u32, Edition)| Some((*tick, Edition::new(&old.project, old.venue).ok()?));
        let editions = self.editions.iter().map(edition).collect::<Option<Vec<_>>>()?;
        if !editions.windows(2).all(|pair| pair[0].1.can_become(&pair[1].1)) {
            return None;
        }
        let mut first = Simulation::clone(&self.first);
        let mut again = Self::starting_from(first.clone(), editions[0].1.clone(), self.seed, self.script.clone());
        intervene(&mut first, &editions, &self.script);
        (again.editions, again.now) = (editions, first);
        again.recorder.forget_cast();
        again.ghost = Some(Ghost { journal: self.journal.clone(), parted: 0, first_difference: None });
        while again.tick() < self.journal.end && again.advance() {}
        let early_end = (again.tick() < self.journal.end).then(|| again.tick() + 1);
        again.ghost = again
            .ghost
            .take()
            .and_then(|ghost| Some(Ghost { first_difference: Some(ghost.first_difference.or(early_end)?), ..ghost }));
        Some(again)
    }
}

fn unpack(bytes: &[u8]) -> Result<Stored, FileError> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Err(FileError::new(FOREIGN));
    }
    let mut text = Vec::new();
    GzDecoder::new(bytes).take(MOST_UNPACKED_BYTES).read_to_end(&mut text).map_err(|_| FileError::new(DAMAGED))?;
    if text.len() as u64 == MOST_UNPACKED_BYTES {
        return Err(FileError::new("This recording is over the limit of 1 GB unpacked. Save a shorter run."));
    }
    match serde_json::from_slice::<Header>(&text) {
        Ok(header) if header.format == FORMAT && header.version > VERSION => {
            Err(FileError::new("A newer Ethogram made this recording. Update Ethogram to open it."))
        }
        Ok(header) if header.format == FORMAT => serde_json::from_slice(&text).map_err(|_| FileError::new(DAMAGED)),
        _ => Err(FileError::new(FOREIGN)),
    }
}

/// There is none if anything in it does not add up.
fn load_journal(stored: &Stored) -> Option<Journal> {
    let outline = |text: &String| Some(Arc::new(Outline::new(&Program::from_json(text).ok()?)));
    let outlines = stored.programs.iter().map(outline).collect::<Option<Vec<_>>>()?;
    let step = |step: &StoredStep| match *step {
        StoredStep::Happened(path, ref id, what) => Some(Step::Happened(Site::new(path, id), *HAPPENINGS.get(what)?)),
        StoredStep::Evaluated(path, expr, gave) => Some(Step::Evaluated { path, expr, gave }),
        StoredStep::Offered(path, event) => Some(Step::Offered { path, event }),
    };
    let turn = |(program, steps): &(usize, Vec<StoredStep>)| {
        Some(Arc::new(Turn::new(outlines.get(*program)?, &steps.iter().map(step).collect::<Option<Vec<_>>>()?)))
    };
    let turns = stored.turns.iter().map(turn).collect::<Option<Vec<_>>>()?;
    let cast = stored.cast.iter().map(|(thing, name, is_agent)| (Thing(*thing), (name.clone(), *is_agent))).collect();
    let mut journal = Journal { start: stored.start, end: stored.start, chapters: VecDeque::new(), cast };
    for chapter in &stored.chapters {
        let ticks = u32::try_from(chapter.marks.len()).ok().filter(|ticks| (1..=CHAPTER_TICKS).contains(ticks))?;
        let after = Some(journal.end).filter(|after| after.is_multiple_of(CHAPTER_TICKS))?;
        journal.end = after.checked_add(ticks).filter(|&end| end < u32::MAX)?;
        let track = |it: &StoredTrack| Some((Thing(it.thing), load_track(it, &turns, after, journal.end)?));
        let note = |(tick, thing, kind, text): &(u32, u64, usize, String)| {
            Some((*tick, Note { thing: Thing(*thing), kind: *NOTE_KINDS.get(*kind)?, text: text.clone() }))
        };
        let tracks = chapter.tracks.iter().map(track).collect::<Option<_>>()?;
        let notes = chapter.notes.iter().map(note).collect::<Option<_>>()?;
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
