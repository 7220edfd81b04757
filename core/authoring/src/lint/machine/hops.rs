//! Where a machine can go within one tick: a graph of stops, joined by the transitions that take no time.

use std::collections::HashMap;

use ethogram_model::project::{Audience, DONE_PREFIX, Step, Transition, Trigger};
use petgraph::graph::{DiGraph, NodeIndex};

use super::arrivals::{Arrival, Restoring, arrivals};
use super::transitions::{fixed_delay_ms, takes_in};
use super::{Hierarchy, Live};
use crate::lint::Linter;
use crate::lint::conditions::MOST_EARLIER;
use crate::lint::logic::{Assignment, Form, Proposition};

/// A machine may have this many stops, and a few more for each that it starts with.
const LEAST_STOPS: usize = 500;
/// The most events that are followed in one queue.
const MOST_WAITING: usize = 4;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Signal {
    Event(String),
    Finished(usize),
}

/// An innermost state, and the events that are waiting there.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Stop {
    pub state: usize,
    raised: Vec<Signal>,
    sent: Vec<Signal>,
}

pub(super) struct Hop<'p> {
    pub source: usize,
    pub transition: &'p Transition,
    /// When it is the transition that is taken.
    pub proposition: Proposition,
    pub sets: Vec<Assignment>,
    pub restores: Option<Restoring>,
}

/// A transition, its source, and what is still waiting once it has been chosen.
type Candidate<'a, 'p> = (&'a Live<'p>, usize, Stop);

fn enqueue(queue: &mut Vec<Signal>, signal: Signal) {
    if queue.len() < MOST_WAITING && !queue.contains(&signal) {
        queue.push(signal);
    }
}

impl<'p> Linter<'_, 'p> {
    pub(super) fn hops(
        &self,
        hierarchy: &Hierarchy<'p>,
        live: &[Vec<Live<'p>>],
        reached: &[bool],
    ) -> DiGraph<Stop, Hop<'p>> {
        let (mut graph, mut known) = (DiGraph::new(), HashMap::new());
        let mut stop_at = |graph: &mut DiGraph<Stop, _>, stop: Stop| {
            *known.entry(stop.clone()).or_insert_with(|| graph.add_node(stop))
        };
        for state in (0..reached.len()).filter(|&state| reached[state]) {
            if hierarchy.is_innermost(state) {
                stop_at(&mut graph, Stop { state, ..Stop::default() });
            }
            for arrival in
                live[state].iter().flat_map(|each| arrivals(hierarchy, reached, state, state, each.transition))
            {
                stop_at(&mut graph, self.stop_after(hierarchy, Stop::default(), &arrival));
            }
        }
        let (mut next, most_stops) = (0, LEAST_STOPS + 4 * graph.node_count());
        while next < graph.node_count().min(most_stops) {
            let from = NodeIndex::new(next);
            next += 1;
            let (here, mut passed_over) = (graph[from].clone(), Vec::new());
            for (each, source, left) in self.candidates(hierarchy, live, &here) {
                let is_unsure = |form: &Form| matches!(form, Form::InState(_) | Form::Unique(_));
                let Some(own) =
                    each.proposition.as_ref().filter(|proposition| !self.logic.reads(proposition, is_unsure))
                else {
                    break;
                };
                let proposition =
                    self.logic.on_entry(&Proposition::all([own.clone()].into_iter().chain(passed_over.clone())));
                passed_over.push(own.not());
                let transition = each.transition;
                // A delay starts again only when its state is entered again.
                let stays = transition.targets.is_empty() || hierarchy.domain(source, transition) == Some(source);
                if matches!(transition.trigger, Trigger::After(_)) && stays {
                    passed_over.pop();
                    continue;
                }
                for arrival in arrivals(hierarchy, reached, here.state, source, transition) {
                    let to = stop_at(&mut graph, self.stop_after(hierarchy, left.clone(), &arrival));
                    let mut sets = Vec::new();
                    arrival.blocks.iter().for_each(|steps| self.logic.find_assignments(steps, &mut sets));
                    let restores = arrival.restores;
                    graph.add_edge(
                        from,
                        to,
                        Hop { source, transition, proposition: proposition.clone(), sets, restores },
                    );
                }
            }
        }
        graph
    }

    /// In the runtime's order: those with no trigger, then raised events, delays of no time, and sent events.
    fn candidates<'a>(
        &self,
        hierarchy: &Hierarchy<'p>,
        live: &'a [Vec<Live<'p>>],
        stop: &Stop,
    ) -> Vec<Candidate<'a, 'p>> {
        let (state, mut candidates) = (stop.state, Vec::new());
        if hierarchy.parents[state].is_none() && hierarchy.kind(state).is_final() {
            return candidates;
        }
        // Those around a state that cannot be interrupted have to wait.
        let shield = hierarchy.outwards(state).position(|around| hierarchy.states[around].uninterruptible);
        let unblocked = shield.map_or(usize::MAX, |place| place + 1);
        let mut offer = |raised: &[Signal], sent: &[Signal], fits: &dyn Fn(usize, &Trigger) -> bool| {
            let own = |source: usize| live[source].iter().take(MOST_EARLIER).map(move |each| (each, source));
            let fitting = hierarchy
                .outwards(state)
                .take(unblocked)
                .flat_map(own)
                .filter(|it| fits(it.1, &it.0.transition.trigger));
            let left = Stop { state, raised: raised.to_vec(), sent: sent.to_vec() };
            let room = MOST_EARLIER - candidates.len();
            candidates.extend(fitting.take(room).map(|(each, source)| (each, source, left.clone())));
        };
        offer(&stop.raised, &stop.sent, &|_, trigger| *trigger == Trigger::None);
        for (signal, next) in stop.raised.iter().zip(1..) {
            offer(&stop.raised[next..], &stop.sent, &|source, trigger| self.hears(hierarchy, source, trigger, signal));
        }
        offer(
            &[],
            &stop.sent,
            &|_, trigger| matches!(trigger, Trigger::After(time) if fixed_delay_ms(time) == Some(0)),
        );
        for (signal, next) in stop.sent.iter().zip(1..) {
            offer(&[], &stop.sent[next..], &|source, trigger| self.hears(hierarchy, source, trigger, signal));
        }
        candidates
    }

    fn hears(&self, hierarchy: &Hierarchy<'_>, source: usize, trigger: &Trigger, signal: &Signal) -> bool {
        let any_takes_in = |names: &[String], event: &str| names.iter().any(|it| takes_in(&self.event_name(it), event));
        match (trigger, signal) {
            (Trigger::Events(names), Signal::Event(event)) => any_takes_in(names, event),
            (Trigger::Events(names), &Signal::Finished(state)) => {
                any_takes_in(names, &format!("{DONE_PREFIX}{}", hierarchy.states[state].name))
            }
            (Trigger::Finished, &Signal::Finished(state)) => state == source,
            _ => false,
        }
    }

    fn stop_after(&self, hierarchy: &Hierarchy<'_>, before: Stop, arrival: &Arrival<'_>) -> Stop {
        let mut stop = Stop { state: arrival.state, ..before };
        for step in arrival.blocks.iter().copied().flatten() {
            match step {
                Step::Raise(event) => enqueue(&mut stop.raised, Signal::Event(self.event_name(&event.name))),
                // What a machine below a tree sends waits for the next tick.
                Step::Send(sending) if self.hears_itself_at_once && sending.to == Audience::Myself => {
                    let is_at_once = sending.after.is_blank() || fixed_delay_ms(&sending.after) == Some(0);
                    let event = is_at_once.then(|| Signal::Event(self.event_name(&sending.event.name)));
                    event.into_iter().for_each(|event| enqueue(&mut stop.sent, event));
                }
                _ => {}
            }
        }
        arrival.finished(hierarchy).into_iter().for_each(|state| enqueue(&mut stop.raised, Signal::Finished(state)));
        stop
    }
}
