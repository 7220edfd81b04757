//! Lints for a state machine.

mod arrivals;
mod fuzz;
mod hierarchy;
mod hops;
mod loops;
mod reach;
mod transitions;

use ethogram_model::project::{Machine, StateKind};

use self::hierarchy::Hierarchy;
use self::transitions::Live;
use super::channels::Channels;
use super::{Linter, Summary};

impl<'p> Linter<'_, 'p> {
    /// The machine has no cycles, and is within the limit on depth.
    pub fn machine(&mut self, machine: &'p Machine) -> Summary {
        let hierarchy = Hierarchy::of(machine);
        let mut live = Vec::with_capacity(hierarchy.states.len());
        self.logic.reserve(hierarchy.states.len());
        for &state in &hierarchy.states {
            for steps in [&state.entry, &state.initial_steps, &state.exit] {
                self.judge_steps(steps, state.id, state.id);
            }
            live.push(if state.kind.is_history() { Vec::new() } else { self.live_transitions(&hierarchy, state) });
        }
        let reached = reach::reachable(&hierarchy, &live);
        self.dead_states(&hierarchy, &reached, &reach::can_be_left(&hierarchy, &live, &reached));
        self.instant_loops(&hierarchy, &live, &reached);
        let can_fail = hierarchy.children(None).any(|state| hierarchy.kind(state) == StateKind::Failure);
        Summary { can_fail, channels: self.machine_channels(&hierarchy) }
    }

    fn dead_states(&mut self, hierarchy: &Hierarchy<'_>, reached: &[bool], can_be_left: &[bool]) {
        // A state that is active whenever the machine runs needs no way out.
        let mut has_alternative = vec![false; reached.len()];
        for (number, state) in hierarchy.states.iter().enumerate() {
            let (parent, name) = (hierarchy.parents[number], &state.name);
            let is_region = parent.is_some_and(|parent| hierarchy.kind(parent) == StateKind::Parallel);
            has_alternative[number] = parent.is_some_and(|parent| has_alternative[parent])
                || (!is_region && hierarchy.children(parent).nth(1).is_some());
            let is_stuck = hierarchy.is_innermost(number) && !state.kind.is_final() && !can_be_left[number];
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

    fn machine_channels(&mut self, hierarchy: &Hierarchy<'_>) -> Channels {
        let mut channels = vec![Channels::default(); hierarchy.states.len()];
        for (number, state) in hierarchy.states.iter().enumerate().rev() {
            let mut together =
                Vec::from_iter(state.body.iter().map(|body| self.channels_of((&body.work).into(), state.id)));
            let inside = hierarchy.children(Some(number)).map(|child| std::mem::take(&mut channels[child]));
            match state.kind {
                StateKind::Parallel => together.extend(inside),
                _ => together.push(Channels::of_any(inside)),
            }
            let remedy = "Put them in states that are not active at once, or remove one.";
            channels[number] = self.run_together(state.id, together, remedy).0;
        }
        Channels::of_any(channels)
    }
}
