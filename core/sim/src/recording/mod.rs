//! A run that can be rewound, edited and carried on.
//!
//! What the agents did, and the values behind it, go in a [`Journal`], which answers questions without simulating.
//! The world itself is kept as a snapshot after each chapter, and any other tick is replayed from the one before.

mod breakpoint;
pub mod drives;
mod film;
pub mod given;
mod journal;
mod mark;
mod narrator;
mod numbers;
mod open;
mod outline;
pub(crate) mod phrase;
mod probe;
mod recorder;
mod rerun;
mod rest;
mod saved;
mod simulation;
mod turn;
pub mod watch;

use std::collections::VecDeque;
use std::sync::Arc;

pub use breakpoint::{Breakpoint, Breakpoints, Hit};
use ethogram_model::project::{Given, Intervention};
use ethogram_runtime::Thing;
use film::Film;
pub use given::script_of;
pub use journal::Journal;
pub use numbers::{Gave, Topic};
pub use open::Recorded;
pub use outline::{Located, PartSite, Piece, ProgramOutline};
pub use probe::{Probe, ProbeScope, Question};
pub(crate) use recorder::Recorder;
pub use rest::Rest;
pub use saved::ENDING;
pub use simulation::{BenchRun, Edition, ON_BENCH, Simulation};
pub use turn::{Step, TickView, Turn};

use crate::bench::Cutoff;

/// The ticks between two snapshots.
pub const CHAPTER_TICKS: u32 = 100;
/// Past about this much memory, the oldest chapters are dropped.
pub const MEMORY_CAP_BYTES: usize = 512 << 20;

/// The simulation as a chapter begins, before that tick's edit and inputs.
#[derive(Clone)]
struct Snapshot {
    simulation: Arc<Simulation>,
    /// Its own memory, and that of the chapter before it.
    bytes: usize,
}

/// The run as it went before an edit or an input changed its past.
#[derive(Clone)]
pub struct Ghost {
    pub journal: Journal,
    /// The tick from which the new run carried on.
    pub parted: u32,
    /// The first tick in which an onlooker could tell them apart, once the run has come to it.
    pub first_difference: Option<u32>,
}

#[derive(Clone)]
pub struct Recording {
    seed: u64,
    /// Each with the number of ticks that had run when it took over. The first is the one that the run began with.
    editions: Vec<(u32, Edition)>,
    /// In order of time. Some can lie beyond the journal's end, and are given when the run gets there.
    script: Vec<Intervention>,
    /// One for each chapter of the journal that has begun or is about to.
    snapshots: VecDeque<Snapshot>,
    journal: Journal,
    recorder: Recorder,
    now: Simulation,
    ghost: Option<Ghost>,
    /// The simulation as it began, which outlasts its snapshot.
    first: Arc<Simulation>,
    /// With one, it came from a file, and can only be viewed.
    film: Option<Arc<Film>>,
    /// Whether it was recorded before some rules were corrected.
    predates_rules: bool,
    /// With one, it came from a game, and can only be viewed.
    cutoff: Option<Cutoff>,
    cap_bytes: usize,
}

impl Recording {
    pub fn new(edition: Edition, seed: u64, script: Vec<Intervention>) -> Self {
        Self::starting_from(edition.begin(seed), edition, seed, script)
    }

    /// For a run that does not begin as its edition would, such as one that a game recorded.
    pub fn starting_from(now: Simulation, edition: Edition, seed: u64, mut script: Vec<Intervention>) -> Self {
        script.sort_by_key(|input| input.after);
        let (first, cap_bytes) = (Arc::new(now.clone()), MEMORY_CAP_BYTES);
        let snapshots = [Snapshot { simulation: Arc::clone(&first), bytes: now.bytes() }].into();
        let (journal, recorder, editions) = (Journal::default(), Recorder::default(), vec![(0, edition)]);
        let mut recording = Self {
            seed,
            editions,
            script,
            snapshots,
            journal,
            recorder,
            now,
            ghost: None,
            first,
            film: None,
            predates_rules: false,
            cutoff: None,
            cap_bytes,
        };
        recording.arrive();
        recording.recorder.meet_cast(&recording.now, &mut recording.journal);
        recording
    }

    pub fn with_cap(self, cap_bytes: usize) -> Self {
        Self { cap_bytes, ..self }
    }

    pub fn now(&self) -> &Simulation {
        &self.now
    }

    pub fn tick(&self) -> u32 {
        self.now.ticks()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// Whether it is only a picture of a run, which cannot be changed or carried on.
    pub fn is_film(&self) -> bool {
        self.film.is_some() || self.cutoff.is_some()
    }

    /// Whether release 0.1.0 recorded it, so that a corrected rule may make a new run go differently.
    pub fn predates_rules(&self) -> bool {
        self.predates_rules
    }

    /// The tick from which it has only a game's inputs and results, and why.
    pub fn cutoff(&self) -> Option<&Cutoff> {
        self.cutoff.as_ref()
    }

    /// Whether the present tick is one of those.
    pub fn has_only_inputs(&self) -> bool {
        let is_cut_off = self.cutoff.as_ref().is_some_and(|cutoff| cutoff.tick <= self.tick());
        is_cut_off && self.journal.look(ON_BENCH, self.tick()).is_none()
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    pub fn forget_ghost(&mut self) {
        self.ghost = None;
    }

    pub fn script(&self) -> &[Intervention] {
        &self.script
    }

    /// The newest one.
    pub fn edition(&self) -> &Edition {
        &self.editions[self.editions.len() - 1].1
    }

    /// The ticks after which an edit took over.
    pub fn edits(&self) -> impl Iterator<Item = u32> {
        self.editions.iter().skip(1).map(|edition| edition.0)
    }

    /// About how much memory it holds, apart from its ghost.
    pub fn bytes(&self) -> usize {
        self.snapshots.iter().map(|snapshot| snapshot.bytes).sum()
    }

    /// Goes on by one tick, replaying if it is in the past. False if the run is over.
    pub fn advance(&mut self) -> bool {
        if self.film.is_some() {
            let next = self.tick() + 1;
            self.replay_to(next);
            return self.tick() == next;
        } else if self.tick() < self.journal.end {
            self.now.tick(&mut ());
        } else if self.cutoff.is_some() || self.now.was_ended() || self.tick() == u32::MAX {
            return false;
        } else {
            self.recorder.record(&mut self.now, &mut self.journal);
            self.compare_with_ghost();
            if self.tick().is_multiple_of(CHAPTER_TICKS) {
                self.close_chapter();
            }
        }
        self.arrive();
        true
    }

    /// Goes to the nearest tick that has been recorded.
    pub fn seek(&mut self, tick: u32) {
        let tick = tick.clamp(self.journal.start, self.journal.end);
        if self.film.is_some() || tick < self.tick() || tick / CHAPTER_TICKS > self.tick() / CHAPTER_TICKS {
            self.replay_to(tick);
        }
        while self.tick() < tick && self.advance() {}
    }

    fn replay_to(&mut self, tick: u32) {
        self.now = self.replay(tick).simulation;
        self.recorder.forget_cast();
    }

    /// A second playhead, at the nearest tick that has been recorded.
    pub fn replay(&self, tick: u32) -> Replay {
        let tick = tick.clamp(self.journal.start, self.journal.end);
        if let Some(film) = &self.film {
            let mut simulation = Simulation::clone(&self.first);
            film.show(&mut simulation, &self.script, self.journal.start, tick);
            return Replay { simulation };
        }
        let snapshot = &self.snapshots[((tick - self.journal.start) / CHAPTER_TICKS) as usize];
        let mut replay = Replay { simulation: Simulation::clone(&snapshot.simulation) };
        intervene(&mut replay.simulation, &self.editions, &self.script);
        while replay.simulation.ticks() < tick && replay.advance(self) {}
        replay
    }

    fn arrive(&mut self) {
        if intervene(&mut self.now, &self.editions, &self.script) {
            self.recorder.forget_cast();
        }
    }

    /// Does something to the run at the present tick. What lay after it becomes the ghost.
    pub fn give(&mut self, thing: Thing, give: Given) -> Result<(), String> {
        let after = self.tick();
        if self.is_film() {
            return Err("This recording can only be viewed. Reset the run to make a new one.".into());
        }
        if self.editions[1..].last().is_some_and(|edition| edition.0 > after) {
            self.edit(self.edition().clone());
        }
        self.now.give(thing, &give)?;
        self.part_from_future();
        self.script.retain(|input| input.after <= after);
        self.script.push(Intervention { after, thing: if self.now.bench().is_some() { 0 } else { thing.0 }, give });
        Ok(())
    }

    /// Takes in a version that runs as the newest does, such as one with another layout. False if it does not.
    pub fn adopt(&mut self, edition: &Edition) -> bool {
        let newest = self.editions.last_mut().filter(|newest| newest.1.runs_like(edition));
        newest.map(|newest| newest.1.project = Arc::clone(&edition.project)).is_some()
    }

    /// Carries on from the present tick with another version. Later inputs are kept, so that the two runs compare.
    ///
    /// False if the arena has changed too much, and the run has gone back to its start.
    pub fn edit(&mut self, edition: Edition) -> bool {
        let (tick, can_carry_on) = (self.tick(), !self.is_film() && self.edition().can_become(&edition));
        // An agent that came from a game is already under way at tick 0.
        let is_fresh = || self.first.hash() == self.editions[0].1.begin(self.seed).hash();
        if !can_carry_on || (tick == 0 && is_fresh()) {
            let script = if can_carry_on { std::mem::take(&mut self.script) } else { Vec::new() };
            let old = std::mem::replace(self, Self::new(edition, self.seed, script).with_cap(self.cap_bytes));
            let ghost = Ghost { journal: old.journal, parted: 0, first_difference: None };
            self.ghost = if ghost.journal.end > 0 { Some(ghost) } else { old.ghost };
            return can_carry_on || tick == 0;
        }
        self.part_from_future();
        self.editions.truncate(1 + self.editions[1..].partition_point(|edition| edition.0 < tick));
        self.editions.push((tick, edition));
        // From before any earlier edit at this tick, so that undoing one brings back the nodes that it stopped.
        self.replay_to(tick);
        true
    }

    fn part_from_future(&mut self) {
        let tick = self.tick();
        if tick < self.journal.end {
            self.ghost = Some(Ghost { journal: self.journal.clone(), parted: tick, first_difference: None });
            self.journal.cut_after(tick);
            self.snapshots.truncate(1 + ((tick - self.journal.start) / CHAPTER_TICKS) as usize);
            self.recorder.forget_cast();
            self.recorder.tidy();
        }
    }

    fn compare_with_ghost(&mut self) {
        let tick = self.journal.end;
        if let Some(ghost) = self.ghost.as_mut().filter(|ghost| ghost.first_difference.is_none())
            && ghost.journal.mark(tick).is_some_and(|mark| Some(mark) != self.journal.mark(tick))
        {
            ghost.first_difference = Some(tick);
        }
    }

    fn close_chapter(&mut self) {
        let chapter = self.journal.chapters.back_mut().map_or(0, |chapter| Arc::make_mut(chapter).seal());
        self.snapshots
            .push_back(Snapshot { simulation: Arc::new(self.now.clone()), bytes: chapter + self.now.bytes() });
        while self.snapshots.len() > 2 && self.bytes() > self.cap_bytes {
            self.snapshots.pop_front();
            self.journal.drop_oldest();
            self.ghost.take_if(|ghost| ghost.journal.end <= self.journal.start);
            self.recorder.tidy();
        }
    }
}

/// Applies the edit and the inputs of the simulation's present tick. True if there was an edit.
fn intervene(simulation: &mut Simulation, editions: &[(u32, Edition)], script: &[Intervention]) -> bool {
    let tick = simulation.ticks();
    let edit = editions[1..].iter().find(|edition| edition.0 == tick).inspect(|edition| simulation.reload(&edition.1));
    for input in inputs_after(script, tick) {
        // One that an edit has left without its sensor or action does nothing.
        let _ = simulation.give(Thing(input.thing), &input.give);
    }
    edit.is_some()
}

/// Those of a script, in order of time, that come when this many ticks have run.
pub(crate) fn inputs_after(script: &[Intervention], tick: u32) -> &[Intervention] {
    &script[script.partition_point(|input| input.after < tick)..script.partition_point(|input| input.after <= tick)]
}

/// A copy of the simulation that follows a recording without moving it.
#[derive(Clone)]
pub struct Replay {
    pub simulation: Simulation,
}

impl Replay {
    /// False at the recording's end.
    pub fn advance(&mut self, recording: &Recording) -> bool {
        let goes_on = self.simulation.ticks() < recording.journal.end && !self.simulation.was_ended();
        if goes_on && recording.film.is_some() {
            *self = recording.replay(self.simulation.ticks() + 1);
        } else if goes_on {
            self.simulation.tick(&mut ());
            intervene(&mut self.simulation, &recording.editions, &recording.script);
        }
        goes_on
    }
}
