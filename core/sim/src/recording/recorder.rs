//! Listens to a simulation's tick, and writes it in a journal.

use std::hash::BuildHasher;
use std::sync::Arc;

use ethogram_compiler::compile::Compiled;
use ethogram_runtime::internal::Hindrance;
use ethogram_runtime::internal::arbitration::Remark;
use ethogram_runtime::internal::table::Thought;
use ethogram_runtime::{EventId, Happening, Observer, Place, Program, Thing, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::numbers::write_thought;
use super::{Gave, Journal, PartSite, ProgramOutline, Simulation, Step, Topic, Turn, mark};
use crate::arena::Watcher;

const TICKS_BETWEEN_TRAIL_POINTS: u32 = 5;

#[derive(Clone, Default)]
pub(crate) struct Recorder {
    transcript: Transcript,
    outlines: Vec<Arc<ProgramOutline>>,
    /// Each agent's outline, and its last turn, which its next most often repeats.
    agents: FxHashMap<Thing, (Arc<ProgramOutline>, Option<Arc<Turn>>)>,
    /// By a hash of their outline and steps.
    turns: FxHashMap<u64, Arc<Turn>>,
    /// The last thing whose name has been taken.
    named: u64,
}

/// One tick of all agents, end to end.
#[derive(Clone, Default)]
struct Transcript {
    steps: Vec<Step>,
    words: Vec<u32>,
    /// Where each agent's steps and words begin.
    starts: Vec<(Thing, usize, usize)>,
}

impl Observer for Transcript {
    const EXPLAINING: bool = true;

    #[inline]
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        self.steps.push(Step::Happened(PartSite::new(place.path, place.id), happening));
    }

    #[inline]
    fn evaluated(&mut self, path: u64, expr: u32, value: Value) {
        self.steps.push(Step::Evaluated { path, expr, gave: Gave::write(value, &mut self.words) });
    }

    fn offered(&mut self, path: u64, event: EventId) {
        self.steps.push(Step::Offered { path, event: event.0 });
    }

    #[inline]
    fn remarked(&mut self, path: u64, node: u32, remark: Remark) {
        self.steps.push(Step::Remarked { path, node, topic: Topic::write(remark, &mut self.words) });
    }

    fn hindered(&mut self, path: u64, hindrance: Hindrance) {
        self.steps.push(Step::Hindered { path, hindrance });
    }

    fn planned(&mut self, path: u64, thought: Thought) {
        write_thought(thought, &mut self.words);
        self.steps.push(Step::Planned { path });
    }
}

impl Watcher for Transcript {
    fn watches(&mut self, thing: Thing) -> bool {
        self.starts.push((thing, self.steps.len(), self.words.len()));
        true
    }
}

impl Recorder {
    /// To be called when agents may have other programs, or things other names.
    pub fn forget_cast(&mut self) {
        self.agents.clear();
        self.named = 0;
    }

    /// Lets go of turns and programs that only it still holds.
    pub fn tidy(&mut self) {
        self.turns.retain(|_, turn| Arc::strong_count(turn) > 1);
        self.outlines.retain(|outline| Arc::strong_count(outline) > 1);
    }

    fn outline_of(&mut self, simulation: &Simulation, thing: Thing, program: &Program) -> Arc<ProgramOutline> {
        self.outlines.iter().find(|outline| outline.program() == program).cloned().unwrap_or_else(|| {
            let source_map = simulation.source_map(thing).cloned().unwrap_or_default();
            let outline = Arc::new(ProgramOutline::new(Compiled { program: program.clone(), source_map }));
            self.outlines.push(Arc::clone(&outline));
            outline
        })
    }

    /// Takes the names and programs of things that are new.
    pub fn meet_cast(&mut self, simulation: &Simulation, journal: &mut Journal) {
        for thing in simulation.things_after(Thing(self.named)) {
            let agent = simulation.agent(thing);
            journal.cast.insert(thing, (simulation.label(thing), agent.is_some()));
            if let Some(agent) = agent {
                let outline = self.outline_of(simulation, thing, agent.program());
                self.agents.insert(thing, (outline, None));
            }
            self.named = thing.0;
        }
    }

    /// Runs one tick, which must be the one after the journal's last.
    pub fn record(&mut self, simulation: &mut Simulation, journal: &mut Journal) {
        self.meet_cast(simulation, journal);
        let Self { transcript, agents, turns, .. } = self;
        transcript.steps.clear();
        transcript.words.clear();
        transcript.starts.clear();
        simulation.tick(transcript);
        transcript.watches(Thing(0));

        let tick = simulation.ticks();
        let chapter = journal.next_page();
        let mut seen = mark::of_appearance(simulation);
        for pair in transcript.starts.windows(2) {
            let ((thing, steps, words), (_, steps_end, words_end)) = (pair[0], pair[1]);
            let Some((outline, last)) = agents.get_mut(&thing) else { continue };
            let steps = &transcript.steps[steps..steps_end];
            let turn = match last {
                Some(turn) if *turn.steps == *steps => turn,
                _ => last.insert(shared_turn(turns, outline, steps, &mut chapter.turn_bytes)),
            };
            seen = mark::mix(seen, turn.conduct);
            let track = chapter.tracks.entry(thing).or_default();
            track.add(tick, turn, &transcript.words[words..words_end]);
            if tick.is_multiple_of(TICKS_BETWEEN_TRAIL_POINTS) {
                track.trail.extend(simulation.world().and_then(|it| it.body(thing)).map(|body| (tick, body.figure.at)));
            }
        }
        chapter.marks.push(seen);
        chapter.notes.extend(simulation.notes().into_iter().map(|note| (tick, note)));
    }
}

fn shared_turn(
    turns: &mut FxHashMap<u64, Arc<Turn>>,
    outline: &Arc<ProgramOutline>,
    steps: &[Step],
    bytes: &mut usize,
) -> Arc<Turn> {
    let hash = FxBuildHasher.hash_one((Arc::as_ptr(outline), steps));
    if let Some(turn) = turns.get(&hash).filter(|turn| Arc::ptr_eq(&turn.outline, outline) && *turn.steps == *steps) {
        return Arc::clone(turn);
    }
    let turn = Arc::new(Turn::new(outline, steps));
    *bytes += turn.bytes();
    turns.insert(hash, Arc::clone(&turn));
    turn
}
