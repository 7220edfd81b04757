//! Advice on a state machine.

mod arrivals;
mod hops;
mod loops;
mod outline;
mod reach;
mod rehearsal;
mod transitions;

use self::outline::Outline;
use self::transitions::Live;
pub(crate) use self::transitions::takes_in;
use super::channels::Needs;
use super::{Adviser, Summary};
use crate::project::{Machine, State, StateKind, Work};

impl<'p> Adviser<'_, 'p> {
    /// The machine has no cycles, and is within the limit on depth.
    pub fn machine(&mut self, machine: &'p Machine) -> Summary {
        let outline = Outline::of(machine);
        let mut live = Vec::with_capacity(outline.states.len());
        self.logic.reserve(outline.states.len());
        for state in State::in_turn(&outline.states) {
            for steps in [&state.entry, &state.initial_steps, &state.exit] {
                self.judge_steps(steps, state.id, state.id);
            }
            live.push(if state.kind.is_history() { Vec::new() } else { self.live_transitions(&outline, state) });
        }
        let reached = reach::reachable(&outline, &live);
        self.dead_states(&outline, &reached, &reach::can_be_left(&outline, &live, &reached));
        self.instant_loops(&outline, &live, &reached);
        let can_fail = outline.children(None).any(|state| outline.kind(state) == StateKind::Failure);
        Summary { can_fail, needs: self.machine_needs(&outline) }
    }

    fn dead_states(&mut self, outline: &Outline<'_>, reached: &[bool], can_be_left: &[bool]) {
        // A state that is active whenever the machine runs needs no way out.
        let mut has_alternative = vec![false; reached.len()];
        for (number, state) in outline.states.iter().enumerate() {
            let (parent, name) = (outline.parents[number], &state.name);
            let is_region = parent.is_some_and(|parent| outline.kind(parent) == StateKind::Parallel);
            has_alternative[number] = parent.is_some_and(|parent| has_alternative[parent])
                || (!is_region && outline.children(parent).nth(1).is_some());
            let is_stuck = outline.is_innermost(number) && !state.kind.is_final() && !can_be_left[number];
            if !reached[number] && parent.is_none_or(|parent| reached[parent]) {
                let message = format!("“{name}” can never be reached: no transition that can be taken leads to it.");
                self.warn("unreachable", state.id, message, "Draw a transition to it, or delete it.");
            } else if reached[number] && is_stuck && has_alternative[number] {
                let message = format!("“{name}” has no way out: once there, the machine stays there.");
                // A final state does nothing, so that is no remedy for a last phase.
                let remedy = match state.body {
                    Some(_) => "Draw a transition from it, or silence this if it is meant to last.",
                    None => "Draw a transition from it, or make it a final state.",
                };
                self.warn("no-way-out", state.id, message, remedy);
            }
        }
    }

    fn machine_needs(&mut self, outline: &Outline<'_>) -> Needs {
        let mut needs = vec![Needs::default(); outline.states.len()];
        for (number, state) in outline.states.iter().enumerate().rev() {
            let mut together = Vec::from_iter(state.body.iter().map(|body| match &body.work {
                Work::Action(action) => self.needs_of_action(action, state.id),
                Work::Call(call) => self.needs_of_call(call, state.id),
            }));
            let inside = outline.children(Some(number)).map(|child| std::mem::take(&mut needs[child]));
            match state.kind {
                StateKind::Parallel => together.extend(inside),
                _ => together.push(Needs::of_any(inside)),
            }
            let remedy = "Put them in states that are not active at once, or remove one.";
            needs[number] = self.run_together(state.id, together, remedy).0;
        }
        Needs::of_any(needs)
    }
}
