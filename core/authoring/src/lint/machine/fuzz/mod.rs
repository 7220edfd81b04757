//! Runs a machine on made-up inputs, to try the instant loops that reasoning finds, and to find those that it cannot
//! follow: loops that calculate what they test, raise events under a condition, or pass between regions.

mod isolated;
mod random_host;
mod readings;

use std::collections::{HashMap, HashSet};

use ethogram_model::project::{Behaviour, Id};
use ethogram_runtime::{Agent, Happening, Observer, Part, Place};

use self::isolated::Isolated;
use self::random_host::RandomHost;
use super::Hierarchy;
use crate::lint::Linter;
use crate::lint::logic::{Input, Logic};

/// A machine with more states and transitions than this is left to reasoning.
const MOST_PARTS: usize = 1000;
const TICKS_FOR_A_TRANSITION: usize = 120;
/// Bounds the ticks times the size of what each may have to look at.
const MOST_WORK: usize = 2_000_000;
/// Each costs as much as hundreds of ticks.
const MOST_RUNAWAYS: usize = 6;
/// The same for those that need readings which the arena never gives together.
const MOST_UNREAL_RUNAWAYS: usize = 12;
/// After this many ticks it goes back to the least tried of the moments at which something new had just happened.
const TICKS_IN_A_TAKE: usize = 4;
/// A runaway tick's last transitions are the loop, and those before may only have led there.
const LOOP_WINDOW: usize = 400;
/// The most loops of one machine that are tried.
const MOST_TRIALS: usize = 12;
const TICKS_IN_A_TRIAL: usize = 1200;
/// A trial has shown that a loop ends when this many ticks have set out on it.
const ENOUGH_STARTS: usize = 20;

/// A tick that the runtime had to give up.
pub(super) struct Runaway {
    /// Those of the loop, each once, in the order in which they were taken.
    pub transitions: Vec<Id>,
    pub example: Vec<String>,
    pub values: Vec<(Input, f64)>,
}

pub(super) enum Trial {
    /// With all that the machine was told in that tick.
    RanAway(Vec<String>),
    Ended,
    /// It seldom got as far as the loop.
    Undecided,
}

pub(super) struct Fuzzer {
    behaviour: Id,
    machine: Isolated,
    /// The variables and parameters that always have their first values.
    pub fixed: Vec<String>,
    /// The agent whenever something new had just happened, with how often that has been gone back to.
    moments: Vec<(u32, Agent)>,
    most_ticks: usize,
    trials_left: usize,
    pub runaways: Vec<Runaway>,
}

/// The transitions of one tick.
#[derive(Default)]
struct Taken(Vec<Id>);

impl Taken {
    fn last_round(&self) -> Vec<Id> {
        let mut seen = HashSet::new();
        self.0[self.0.len().saturating_sub(LOOP_WINDOW)..].iter().copied().filter(|&id| seen.insert(id)).collect()
    }

    /// Whether any is new, or is the last of its tick for the first time: passing through a state is not resting there.
    fn add_to(&self, known: &mut HashSet<(Id, bool)>) -> bool {
        let before = known.len();
        known.extend(self.0.iter().map(|&id| (id, false)).chain(self.0.last().map(|&id| (id, true))));
        known.len() > before
    }
}

/// Listens for the transitions of one tick.
struct TransitionLog<'a> {
    drawn: &'a HashMap<String, Id>,
    taken: Taken,
}

impl Observer for TransitionLog<'_> {
    fn observe(&mut self, _: Happening, place: Place<'_>) {
        if place.part == Part::Transition {
            self.taken.0.extend(self.drawn.get(place.id));
        }
    }
}

/// The innermost states that a stop finds active.
#[derive(Default)]
struct Resting(Vec<String>);

impl Observer for Resting {
    fn observe(&mut self, _: Happening, place: Place<'_>) {
        self.0.extend((place.part == Part::InnermostState).then(|| format!("“{}”", place.name)));
    }
}

impl<'p> Linter<'_, 'p> {
    /// Runs the machine alone, with calls that end at random.
    pub(super) fn fuzz(&mut self, hierarchy: &Hierarchy<'_>) -> Option<Fuzzer> {
        self.fuzz_with(hierarchy, &[])
    }

    /// Runs it with the machines that it calls, if there are any, since they hear each other's events at once.
    pub(super) fn fuzz_family(&mut self, hierarchy: &Hierarchy<'_>) -> Option<Fuzzer> {
        let members = isolated::members(&self.vocabulary);
        let parts: usize = members.iter().map(|member| member.parts().count()).sum();
        (1..=MOST_PARTS).contains(&parts).then(|| self.fuzz_with(hierarchy, &members))?
    }

    fn fuzz_with(&mut self, hierarchy: &Hierarchy<'_>, members: &[&'p Behaviour]) -> Option<Fuzzer> {
        let transitions: usize = hierarchy.states.iter().map(|state| state.transitions.len()).sum();
        if transitions == 0 || transitions + hierarchy.states.len() > MOST_PARTS {
            return None;
        }
        *self.fuzzings_left = self.fuzzings_left.checked_sub(1)?;
        let machine = isolated::machine(&self.vocabulary, members, self.hears_itself_at_once)?;
        let definition = machine.program.definition();
        let sizes = definition.behaviours.iter().map(|each| each.states.len() + each.scope.expressions.len());
        let size = sizes.sum::<usize>() + definition.agent.expressions.len();
        let (fixed, moments) =
            (self.references.fixed_names(&self.vocabulary), vec![(0, Agent::new(&machine.program, 0))]);
        let (most_ticks, trials_left) = (MOST_WORK / size, MOST_TRIALS);
        let mut fuzzer = Fuzzer {
            behaviour: self.behaviour,
            machine,
            fixed,
            moments,
            most_ticks,
            trials_left,
            runaways: Vec::new(),
        };
        fuzzer.explore(&mut self.logic, most_ticks.min(TICKS_FOR_A_TRANSITION * transitions));
        Some(fuzzer)
    }
}

impl Fuzzer {
    fn explore(&mut self, logic: &mut Logic<'_>, ticks: usize) {
        let (mut game, mut agent) = (RandomHost::new(&self.machine, &self.fixed), self.moments[0].1.clone());
        let mut ever_taken = HashSet::new();
        let mut unreal = 0;
        for tick in 1..=ticks {
            let taken = game.tick(&mut agent, &[], true);
            if game.saw_runaway && logic.contradict_the_arena(&game.conditions(), self.behaviour) {
                unreal += 1;
                if unreal == MOST_UNREAL_RUNAWAYS {
                    break;
                }
            } else if game.saw_runaway {
                self.runaways.push(Runaway {
                    transitions: taken.last_round(),
                    example: game.example(),
                    values: game.values(),
                });
                if self.runaways.len() == MOST_RUNAWAYS {
                    break;
                }
            } else if taken.add_to(&mut ever_taken) {
                self.moments.push((0, agent.clone()));
                continue;
            }
            if (game.saw_runaway || tick % TICKS_IN_A_TAKE == 0)
                && let Some((takes, moment)) = self.moments.iter_mut().rev().min_by_key(|it| it.0)
            {
                *takes += 1;
                agent.clone_from(moment);
            }
        }
    }

    /// Tries to set a loop off from each moment in turn, mostly with the values that should. There is no answer once
    /// too many have been tried.
    pub fn try_loop(&mut self, logic: &mut Logic<'_>, transitions: &[Id], values: &[(Input, f64)]) -> Option<Trial> {
        self.trials_left = self.trials_left.checked_sub(1)?;
        let mut game = RandomHost::new(&self.machine, &self.fixed);
        let (ticks, mut starts, mut other_loops) = (TICKS_IN_A_TRIAL.min(self.most_ticks), 0, 0);
        for (tick, (_, moment)) in self.moments.iter().cycle().take(ticks).enumerate() {
            let (is_eventful, is_led) = (tick >= ticks / 4, tick < ticks * 3 / 4);
            let taken = game.tick(&mut moment.clone(), if is_led { values } else { &[] }, is_eventful);
            let round = taken.last_round();
            if !game.saw_runaway {
                starts += usize::from(transitions.iter().any(|id| round.contains(id)));
            } else if transitions.iter().all(|id| round.contains(id))
                && !logic.contradict_the_arena(&game.conditions(), self.behaviour)
            {
                let (told, mut resting) = (game.example(), Resting::default());
                moment.clone().stop_observed(&mut game, &mut resting);
                let start = (!resting.0.is_empty()).then(|| format!("it is in {}", resting.0.join(" and ")));
                return Some(Trial::RanAway(start.into_iter().chain(told).collect()));
            } else if other_loops == MOST_RUNAWAYS {
                return Some(Trial::Undecided);
            } else {
                other_loops += 1;
            }
        }
        Some(if starts >= ENOUGH_STARTS { Trial::Ended } else { Trial::Undecided })
    }
}
