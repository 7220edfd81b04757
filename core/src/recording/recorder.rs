//! Listens to a simulation's tick, and writes it in a journal.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::Arc;

use ethogram_runtime::{Happening, Observer, Place, Program, Thing, Value};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Gave, Journal, Outline, Simulation, Site, Step, Turn, mix};
use crate::arena::Watcher;

const TICKS_BETWEEN_TRAIL_POINTS: u32 = 5;

#[derive(Clone, Default)]
pub(crate) struct Recorder {
    heard: Heard,
    outlines: Vec<Arc<Outline>>,
    /// Each agent's outline, and its last turn, which its next most often repeats.
    agents: FxHashMap<Thing, (Arc<Outline>, Option<Arc<Turn>>)>,
    /// By a hash of their outline and steps.
    turns: FxHashMap<u64, Arc<Turn>>,
    /// The last thing whose name has been taken.
    named: u64,
}

/// One tick of all agents, end to end.
#[derive(Clone, Default)]
struct Heard {
    steps: Vec<Step>,
    words: Vec<u32>,
    /// Where each agent's steps and words begin.
    starts: Vec<(Thing, usize, usize)>,
}

impl Observer for Heard {
    const EXPLAINING: bool = true;

    #[inline]
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        self.steps.push(Step::Happened(Site::new(place.path, place.id), happening));
    }

    #[inline]
    fn evaluated(&mut self, path: u64, expr: u32, value: &impl Any) {
        if let Some(&value) = (value as &dyn Any).downcast_ref::<Value>() {
            self.steps.push(Step::Evaluated { path, expr, gave: Gave::write(value, &mut self.words) });
        }
    }

    fn offered(&mut self, path: u64, event: u32) {
        self.steps.push(Step::Offered { path, event });
    }
}

impl Watcher for Heard {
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

    fn outline_of(&mut self, program: &Program) -> Arc<Outline> {
        self.outlines.iter().find(|outline| outline.program() == program).cloned().unwrap_or_else(|| {
            let outline = Arc::new(Outline::new(program));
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
                let outline = self.outline_of(agent.program());
                self.agents.insert(thing, (outline, None));
            }
            self.named = thing.0;
        }
    }

    /// Runs one tick, which must be the one after the journal's last.
    pub fn record(&mut self, simulation: &mut Simulation, journal: &mut Journal) {
        self.meet_cast(simulation, journal);
        let Self { heard, agents, turns, .. } = self;
        heard.steps.clear();
        heard.words.clear();
        heard.starts.clear();
        simulation.tick(heard);
        heard.watches(Thing(0));

        let (tick, mut mark, chapter) = (simulation.ticks(), simulation.appearance(), journal.next_page());
        for pair in heard.starts.windows(2) {
            let ((thing, steps, words), (_, steps_end, words_end)) = (pair[0], pair[1]);
            let Some((outline, last)) = agents.get_mut(&thing) else { continue };
            let steps = &heard.steps[steps..steps_end];
            let turn = match last {
                Some(turn) if *turn.steps == *steps => turn,
                _ => last.insert(shared_turn(turns, outline, steps, &mut chapter.turn_bytes)),
            };
            mark = mix(mark, turn.conduct);
            let track = chapter.tracks.entry(thing).or_default();
            track.add(tick, turn, &heard.words[words..words_end]);
            if tick.is_multiple_of(TICKS_BETWEEN_TRAIL_POINTS) {
                track.trail.extend(simulation.world().and_then(|it| it.body(thing)).map(|body| (tick, body.figure.at)));
            }
        }
        chapter.marks.push(mark);
        chapter.notes.extend(simulation.notes().into_iter().map(|note| (tick, note)));
    }
}

fn shared_turn(
    turns: &mut FxHashMap<u64, Arc<Turn>>,
    outline: &Arc<Outline>,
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
