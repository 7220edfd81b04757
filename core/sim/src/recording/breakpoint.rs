//! Pausing a run when something happens, forwards or backwards.

use ethogram_model::project::{Does, Fact};
use ethogram_runtime::Thing;

use super::{CHAPTER_TICKS, Edition, Journal, ProbeScope, Question, Recording, Simulation};

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub on: Fact,
    /// With none, it is for every agent.
    pub agent: Option<Thing>,
    pub enabled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub tick: u32,
    pub agent: Thing,
    /// Its place in the list.
    pub breakpoint: usize,
}

struct Armed {
    place: usize,
    agent: Option<Thing>,
    question: Question,
    /// What lasts, such as a condition, is hit only as it comes to hold.
    lasts: bool,
}

/// Breakpoints made ready for one edition.
#[derive(Default)]
pub struct Breakpoints {
    armed: Vec<Armed>,
    /// Those that cannot be used, by their place in the list, with the reason.
    pub problems: Vec<(usize, String)>,
}

/// The breakpoints and agents for which something holds in one tick.
type Holding = Vec<(usize, Thing)>;

impl Breakpoints {
    pub fn new(breakpoints: &[Breakpoint], edition: &Edition) -> Self {
        let (mut ready, scope) =
            (Self::default(), std::cell::LazyCell::new(|| ProbeScope::new(&edition.project, edition.venue)));
        for (place, breakpoint) in breakpoints.iter().enumerate().filter(|(_, it)| it.enabled) {
            let lasts = breakpoint.on.part().is_none_or(|part| part.does == Does::Runs);
            match scope.question(&breakpoint.on) {
                Ok(question) => ready.armed.push(Armed { place, agent: breakpoint.agent, question, lasts }),
                Err(problem) => ready.problems.push((place, problem)),
            }
        }
        ready
    }

    pub fn is_empty(&self) -> bool {
        self.armed.is_empty()
    }

    /// The simulation is needed only by conditions, and must be at that tick.
    fn holding(&self, journal: &Journal, tick: u32, simulation: &Simulation) -> Holding {
        let mut holding = Vec::new();
        for (index, armed) in self.armed.iter().enumerate() {
            for (thing, _) in journal.agents().filter(|agent| armed.agent.is_none_or(|only| only == agent.0)) {
                if journal.look(thing, tick).is_some_and(|look| armed.question.holds(simulation, thing, look.turn)) {
                    holding.push((index, thing));
                }
            }
        }
        holding
    }

    fn hit(&self, tick: u32, before: &Holding, after: &Holding) -> Option<Hit> {
        let &(index, agent) = after.iter().find(|pair| !self.armed[pair.0].lasts || !before.contains(pair))?;
        Some(Hit { tick, agent, breakpoint: self.armed[index].place })
    }

    /// Goes on by up to this many ticks, and stops early at a hit, at the end of the run, or when `go_on` says no.
    pub fn advance(
        &self,
        recording: &mut Recording,
        ticks: u32,
        mut go_on: impl FnMut(&Recording) -> bool,
    ) -> Option<Hit> {
        let holding = |recording: &Recording| self.holding(recording.journal(), recording.tick(), recording.now());
        let mut before = holding(recording);
        for _ in 0..ticks {
            if !recording.advance() {
                break;
            }
            let after = holding(recording);
            let hit = self.hit(recording.tick(), &before, &after);
            if hit.is_some() || !go_on(recording) {
                return hit;
            }
            before = after;
        }
        None
    }

    /// The last hit before a tick and within its chapter. Otherwise the tick to look before next, if there is one.
    ///
    /// A condition has to be replayed, so a caller can draw a frame between two chapters.
    pub fn look_back(&self, recording: &Recording, before: u32) -> Result<Hit, Option<u32>> {
        let journal = recording.journal();
        let last = before.saturating_sub(1).min(journal.end());
        if last <= journal.start() {
            return Err(None);
        }
        let from = (last - 1) / CHAPTER_TICKS * CHAPTER_TICKS;
        let replays = self.armed.iter().any(|armed| armed.question.needs_simulation());
        let mut replay = recording.replay(from);
        let (mut held, mut found) = (self.holding(journal, from, &replay.simulation), None);
        for tick in from + 1..=last {
            if replays {
                replay.advance(recording);
            }
            let holding = self.holding(journal, tick, &replay.simulation);
            found = self.hit(tick, &held, &holding).or(found);
            held = holding;
        }
        found.ok_or(Some(from + 1))
    }
}
