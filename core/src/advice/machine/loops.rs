//! Loops of transitions that take no time, and values that set them off.

use std::collections::{HashMap, HashSet};

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use super::transitions::takes_in;
use super::{Live, Outline};
use crate::advice::Adviser;
use crate::advice::conditions::{MOST_EARLIER, list};
use crate::advice::logic::{Claim, Form};
use crate::compile::Meaning;
use crate::project::{Step, Transition, Trigger};

/// The most transitions in a loop that is looked for.
const LONGEST_LOOP: usize = 64;
/// A machine's search may try this many hops, and a few more for each that there is.
const LEAST_TRIES: usize = 500;
/// The most regions that are followed when a parallel state is entered.
const MOST_REGIONS: usize = 8;

/// An innermost state, and a raised event that is waiting there.
type Stop = (usize, Option<String>);

struct Hop<'p> {
    source: usize,
    transition: &'p Transition,
    /// When it is the transition that is taken.
    claim: Claim,
    sets: Vec<Meaning>,
}

struct Hops<'p> {
    graph: DiGraph<Stop, Hop<'p>>,
    /// The strongly connected component of each stop.
    components: Vec<usize>,
    tries_left: usize,
}

impl<'p> Adviser<'_, 'p> {
    pub(super) fn instant_loops(&mut self, outline: &Outline<'p>, live: &[Vec<Live<'p>>], reached: &[bool]) {
        let graph = self.hops(outline, live, reached);
        let mut components = vec![0; graph.node_count()];
        for (number, stops) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
            stops.into_iter().for_each(|stop| components[stop.index()] = number);
        }
        let mut hops = Hops { tries_left: LEAST_TRIES + 2 * graph.edge_count(), graph, components };
        let mut reported = HashSet::new();
        for start in hops.graph.node_indices() {
            let mut path = Vec::new();
            let Some(example) = self.close_loop(&mut hops, start, start, &mut path) else { continue };
            let path = Vec::from_iter(path.into_iter().map(|edge| &hops.graph[edge]));
            if path.iter().all(|hop| reported.contains(&hop.transition.id)) {
                continue;
            }
            reported.extend(path.iter().map(|hop| hop.transition.id));
            let names =
                Vec::from_iter(path.iter().chain(&path[..1]).map(|hop| outline.states[hop.source].name.as_str()));
            let when = if example.is_empty() { String::new() } else { format!(", for example when {}", list(example)) };
            let message = format!("“{}” can go round for ever within one tick{when}.", names.join(" → "));
            let remedy =
                "Give one of these transitions a delay or an event, or make their conditions exclude each other.";
            self.warn("instant-loop", path[0].transition.id, message, remedy).related =
                path[1..].iter().map(|hop| hop.transition.id).collect();
        }
    }

    fn hops(&self, outline: &Outline<'p>, live: &[Vec<Live<'p>>], reached: &[bool]) -> DiGraph<Stop, Hop<'p>> {
        let (mut graph, mut known) = (DiGraph::new(), HashMap::new());
        let mut stop_at = |graph: &mut DiGraph<Stop, _>, stop: Stop| {
            *known.entry(stop.clone()).or_insert_with(|| graph.add_node(stop))
        };
        for state in (0..reached.len()).filter(|&state| reached[state]) {
            if outline.is_innermost(state) {
                stop_at(&mut graph, (state, None));
            }
            for (arrival, blocks) in
                live[state].iter().flat_map(|each| arrivals(outline, state, state, each.transition))
            {
                stop_at(&mut graph, (arrival, self.first_raised(&blocks)));
            }
        }
        let (mut next, most_stops) = (0, LEAST_TRIES + 4 * graph.node_count());
        while next < graph.node_count().min(most_stops) {
            let from = NodeIndex::new(next);
            next += 1;
            let (state, waiting) = graph[from].clone();
            for (source, transition, claim) in self.candidates(outline, live, state, waiting.as_deref()) {
                for (arrival, blocks) in arrivals(outline, state, source, transition) {
                    let kept = waiting.clone().filter(|_| transition.trigger == Trigger::None);
                    let stop = stop_at(&mut graph, (arrival, kept.or_else(|| self.first_raised(&blocks))));
                    let mut sets = Vec::new();
                    blocks.iter().for_each(|steps| self.find_sets(steps, &mut sets));
                    graph.add_edge(from, stop, Hop { source, transition, claim: claim.clone(), sets });
                }
            }
        }
        graph
    }

    /// The transitions that an innermost state can take at once, each with the claim that it is the one taken.
    fn candidates(
        &self,
        outline: &Outline<'p>,
        live: &[Vec<Live<'p>>],
        state: usize,
        waiting: Option<&str>,
    ) -> Vec<(usize, &'p Transition, Claim)> {
        if outline.parents[state].is_none() && outline.kind(state).is_final() {
            return Vec::new();
        }
        let all = || {
            outline
                .outwards(state)
                .flat_map(|source| live[source].iter().take(MOST_EARLIER).map(move |each| (source, each)))
        };
        let hears = |trigger: &Trigger| match (trigger, waiting) {
            (Trigger::Events(names), Some(event)) => names.iter().any(|name| takes_in(&self.event_name(name), event)),
            _ => false,
        };
        let untriggered = all().filter(|(_, each)| each.transition.trigger == Trigger::None);
        let triggered = all().filter(|(_, each)| hears(&each.transition.trigger));
        let (mut passed_over, mut candidates) = (Vec::new(), Vec::new());
        for (source, each) in untriggered.chain(triggered).take(MOST_EARLIER) {
            let is_unsure = |form: &Form| matches!(form, Form::InState(_) | Form::Unique(_));
            let Some(claim) = each.claim.as_ref().filter(|claim| !self.logic.reads(claim, is_unsure)) else { break };
            let taken = Claim::all([claim.clone()].into_iter().chain(passed_over.iter().cloned()));
            candidates.push((source, each.transition, self.logic.on_entry(&taken)));
            passed_over.push(claim.not());
        }
        candidates
    }

    fn first_raised(&self, blocks: &[&[Step]]) -> Option<String> {
        blocks
            .iter()
            .copied()
            .flatten()
            .find_map(|step| if let Step::Raise(event) = step { Some(self.event_name(&event.name)) } else { None })
    }

    fn find_sets(&self, steps: &[Step], sets: &mut Vec<Meaning>) {
        for step in steps {
            match step {
                Step::Set { variable, .. } => sets.extend(self.vocabulary.meaning(variable, None)),
                Step::If(branches) => branches.iter().for_each(|branch| self.find_sets(&branch.steps, sets)),
                _ => {}
            }
        }
    }

    /// Extends `path` from `at` until it is back at `start`, which is the loop's lowest stop. Gives the example.
    fn close_loop(
        &self,
        hops: &mut Hops<'p>,
        start: NodeIndex,
        at: NodeIndex,
        path: &mut Vec<EdgeIndex>,
    ) -> Option<Vec<String>> {
        let onward = Vec::from_iter(hops.graph.edges(at).map(|edge| (edge.id(), edge.target())));
        for (edge, to) in onward.into_iter().rev() {
            let is_on_path = path.iter().any(|&step| hops.graph.edge_endpoints(step).is_some_and(|(_, end)| end == to));
            if to < start || hops.components[to.index()] != hops.components[start.index()] || is_on_path {
                continue;
            }
            hops.tries_left = hops.tries_left.checked_sub(1)?;
            path.push(edge);
            // On the way, only the last two hops are tested, since testing them all would cost far more than it saves.
            let tested = if to == start { &path[..] } else { &path[path.len().saturating_sub(2)..] };
            let claim = Claim::all(tested.iter().map(|&step| hops.graph[step].claim.clone()));
            // A loop that sets what its conditions read may be counting its way out.
            let is_set = |read: &Meaning| tested.iter().any(|&step| hops.graph[step].sets.contains(read));
            let changes = |form: &Form| matches!(form, Form::Stored(read) if is_set(read));
            let found = match self.logic.reads(&claim, changes) || self.logic.never(&claim) {
                true => None,
                false if to == start => self.logic.example(&claim),
                false if path.len() < LONGEST_LOOP => self.close_loop(hops, start, to, path),
                false => None,
            };
            if found.is_some() {
                return found;
            }
            path.pop();
        }
        None
    }
}

/// The innermost states that a transition leads to from `state`, each with the steps that run on the way.
fn arrivals<'p>(
    outline: &Outline<'p>,
    state: usize,
    source: usize,
    transition: &'p Transition,
) -> Vec<(usize, Vec<&'p [Step]>)> {
    if transition.targets.is_empty() {
        return vec![(state, vec![&transition.steps])];
    }
    let domain = outline.domain(source, transition);
    let within = |state: usize| {
        outline.outwards(state).take_while(move |&each| Some(each) != domain).map(|each| outline.states[each])
    };
    let (mut pending, mut arrivals) = (outline.numbers(&transition.targets), Vec::new());
    while let Some(target) = pending.pop().filter(|_| arrivals.len() < MOST_REGIONS) {
        if outline.is_innermost(target) {
            let mut blocks = Vec::from_iter(within(state).map(|left| &left.exit[..]));
            blocks.push(&transition.steps);
            let entered = Vec::from_iter(within(target)).into_iter().rev();
            blocks.extend(entered.flat_map(|entered| [&entered.entry[..], &entered.initial_steps[..]]));
            arrivals.push((target, blocks));
        } else if !outline.kind(target).is_history() {
            pending.extend(outline.starts(Some(target)).into_iter().filter(|&start| start > target).take(MOST_REGIONS));
        }
    }
    arrivals
}
