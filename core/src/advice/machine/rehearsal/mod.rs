//! Runs a machine on made-up inputs, to find the instant loops that reasoning cannot follow: those that calculate
//! what they test, raise events under a condition, or pass between regions. All that it finds has really happened.

mod stand_in;
mod understudy;

use std::collections::HashSet;

use ethogram_runtime::{Agent, Happening, Observer, Part, Place, Program};

use self::stand_in::StandIn;
use super::Outline;
use crate::advice::Adviser;
use crate::project::Id;

/// A machine with more states and transitions than this is left to reasoning.
const MOST_PARTS: usize = 1000;
const TICKS_FOR_A_TRANSITION: usize = 120;
/// Bounds the ticks times the size of what each may have to look at.
const MOST_WORK: usize = 2_000_000;
/// Each costs as much as hundreds of ticks.
const MOST_RUNAWAYS: usize = 6;
/// After this many ticks it goes back to the least tried of the moments at which something new had just happened.
const TICKS_IN_A_TAKE: usize = 4;
/// A runaway tick's last transitions are the loop, and those before may only have led there.
const LOOP_WINDOW: usize = 400;

/// A tick that the runtime had to give up.
pub(super) struct Runaway {
    /// Those of the loop, each once, in the order in which they were taken.
    pub transitions: Vec<Id>,
    pub example: Vec<String>,
}

/// The transitions of one tick.
#[derive(Default)]
struct Taken(Vec<Id>);

impl Taken {
    /// Whether any is new, or is the last of its tick for the first time: passing through a state is not resting there.
    fn add_to(&self, known: &mut HashSet<(Id, bool)>) -> bool {
        let before = known.len();
        known.extend(self.0.iter().map(|&id| (id, false)).chain(self.0.last().map(|&id| (id, true))));
        known.len() > before
    }
}

impl Observer for Taken {
    fn observe(&mut self, _: Happening, place: Place<'_>) {
        if place.part == Part::Transition {
            self.0.extend(Id::parse(place.id));
        }
    }
}

impl Adviser<'_, '_> {
    pub(super) fn rehearse(&mut self, outline: &Outline<'_>) -> Vec<Runaway> {
        let transitions: usize = outline.states.iter().map(|state| state.transitions.len()).sum();
        if transitions == 0 || transitions + outline.states.len() > MOST_PARTS || *self.rehearsals_left == 0 {
            return Vec::new();
        }
        *self.rehearsals_left -= 1;
        let Some(program) = understudy::program(&self.vocabulary, self.is_outermost) else { return Vec::new() };
        let (definition, states) = (program.definition(), outline.states.len());
        let size = states + definition.behaviours[0].scope.expressions.len() + definition.agent.expressions.len();
        runaways(&program, (TICKS_FOR_A_TRANSITION * transitions).min(MOST_WORK / size))
    }
}

fn runaways(program: &Program, ticks: usize) -> Vec<Runaway> {
    let (mut game, mut agent) = (StandIn::new(program.definition()), Agent::new(program, 0));
    let (mut moments, mut ever_taken, mut found) = (vec![(0_u32, agent.clone())], HashSet::new(), Vec::new());
    for tick in 1..=ticks {
        let (elapsed_ms, events) = game.next_tick(&mut agent);
        let mut taken = Taken::default();
        agent.tick_observed(elapsed_ms, &events, &mut game, &mut taken);
        if game.saw_runaway {
            let mut seen = HashSet::new();
            let last = &taken.0[taken.0.len().saturating_sub(LOOP_WINDOW)..];
            let transitions = last.iter().copied().filter(|&id| seen.insert(id)).collect();
            found.push(Runaway { transitions, example: game.example() });
            if found.len() == MOST_RUNAWAYS {
                break;
            }
        } else if taken.add_to(&mut ever_taken) {
            moments.push((0, agent.clone()));
            continue;
        }
        if (game.saw_runaway || tick % TICKS_IN_A_TAKE == 0)
            && let Some((takes, moment)) = moments.iter_mut().rev().min_by_key(|it| it.0)
        {
            *takes += 1;
            agent.clone_from(moment);
        }
    }
    found
}
