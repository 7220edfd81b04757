//! Loops of transitions that take no time, and values that set them off.

use std::collections::HashSet;

use ethogram_compiler::words::{Words, list, list_in_full};
use ethogram_model::project::offer::Verb;
use ethogram_model::project::{Id, Step, Transition, Trigger};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

use super::fuzz::{Fuzzer, Runaway, Trial};
use super::hops::{Hop, Stop};
use super::{Hierarchy, Live};
use crate::lint::Linter;
use crate::lint::logic::{Example, Form, Proposition};

/// The most transitions in a loop that is looked for.
const LONGEST_LOOP: usize = 64;
/// A machine's search may try this many hops, and a few more for each that there is.
const LEAST_TRIES: usize = 500;

struct LoopFinder<'a, 'p> {
    hierarchy: &'a Hierarchy<'p>,
    graph: &'a DiGraph<Stop, Hop<'p>>,
    /// The strongly connected component of each stop.
    components: Vec<usize>,
    tries_left: usize,
    /// The transitions of the loops that have been found.
    reported: HashSet<Id>,
}

/// A transition of a loop, after its state.
type Leg<'p> = (usize, &'p Transition);

impl<'p> Linter<'_, 'p> {
    pub(super) fn instant_loops(&mut self, hierarchy: &Hierarchy<'p>, live: &[Vec<Live<'p>>], reached: &[bool]) {
        let graph = &self.hops(hierarchy, live, reached);
        let mut components = vec![0; graph.node_count()];
        for (number, stops) in petgraph::algo::kosaraju_scc(graph).into_iter().enumerate() {
            stops.into_iter().for_each(|stop| components[stop.index()] = number);
        }
        let (tries_left, reported) = (LEAST_TRIES + 2 * graph.edge_count(), HashSet::new());
        let mut finder = LoopFinder { hierarchy, graph, components, tries_left, reported };
        let (mut fuzzer, mut shown) = (self.fuzz(hierarchy), HashSet::new());
        for start in graph.node_indices() {
            let mut edges = Vec::new();
            while let Some(example) = self.close_loop(&mut finder, start, start, &mut edges) {
                let mut path = Vec::from_iter(edges.drain(..).map(|edge| (graph[edge].source, graph[edge].transition)));
                begin_at_first_state(&mut path);
                let ids = Vec::from_iter(path.iter().map(|leg| leg.1.id));
                finder.reported.extend(&ids);
                // A trial may never have met the value that a variable needs.
                let is_fixed = |name| fuzzer.as_ref().is_some_and(|it| it.fixed.contains(name));
                let is_all_given = example.is_whole && example.variables.iter().all(is_fixed);
                let (verb, phrases) =
                    match fuzzer.as_mut().and_then(|it| it.try_loop(&mut self.logic, &ids, &example.values)) {
                        None => ("can", example.phrases),
                        Some(Trial::RanAway(phrases)) => ("can", phrases),
                        Some(Trial::Ended) if is_all_given => continue,
                        Some(_) => ("might", Vec::new()),
                    };
                let what = self.describe_loop(hierarchy, &path, verb);
                self.report_loop(hierarchy, &path, &what, phrases, &mut shown);
            }
        }
        for fuzzer in [fuzzer, self.fuzz_family(hierarchy)].into_iter().flatten() {
            self.fuzzed_loops(hierarchy, fuzzer, &mut shown);
        }
    }

    fn fuzzed_loops(&mut self, hierarchy: &Hierarchy<'p>, mut fuzzer: Fuzzer, reported: &mut HashSet<Id>) {
        let legs = || {
            hierarchy
                .states
                .iter()
                .zip(0..)
                .flat_map(|(it, source)| it.transitions.iter().map(move |each| (source, each)))
        };
        for Runaway { transitions, mut example, values } in std::mem::take(&mut fuzzer.runaways) {
            // A loop that has none of this machine's transitions is a called machine's own.
            if transitions.is_empty() || transitions.iter().any(|id| reported.contains(id)) {
                continue;
            }
            let mut path = Vec::from_iter(transitions.iter().filter_map(|&id| legs().find(|leg| leg.1.id == id)));
            begin_at_first_state(&mut path);
            // A trial leaves out the events that the loop does not need.
            if let Some(Trial::RanAway(plainer)) = fuzzer.try_loop(&mut self.logic, &transitions, &values) {
                example = plainer;
            }
            let what = self.name_transitions(hierarchy, &path, "can");
            self.report_loop(hierarchy, &path, &what, example, reported);
        }
    }

    fn report_loop(
        &mut self,
        hierarchy: &Hierarchy<'p>,
        path: &[Leg<'p>],
        what: &str,
        example: Vec<String>,
        reported: &mut HashSet<Id>,
    ) {
        if self.changes_what_it_senses(hierarchy, path) {
            return;
        }
        let ids = Vec::from_iter(path.iter().map(|leg| leg.1.id));
        let Some((&first, rest)) = ids.split_first() else { return };
        let when =
            if example.is_empty() { String::new() } else { format!(", for example when {}", list_in_full(&example)) };
        self.warn("instant-loop", first, format!("{what} within one tick{when}."), remedy(path)).related =
            rest.to_vec();
        reported.extend(ids);
    }

    /// In the arena, an agent sees at once what it does to itself, so such a loop can be working its way out.
    fn changes_what_it_senses(&mut self, hierarchy: &Hierarchy<'p>, path: &[Leg<'p>]) -> bool {
        let mut verbs = Vec::new();
        for &(source, transition) in path {
            let state = hierarchy.states[source];
            [&state.entry, &state.exit, &transition.steps].into_iter().for_each(|steps| find_verbs(steps, &mut verbs));
        }
        path.iter().any(|&(source, transition)| {
            let is_changed = |form: &Form| {
                let sense = if let Form::Sensor(place) = *form { self.vocabulary.sense(place) } else { None };
                sense.is_some_and(|sense| verbs.iter().any(|verb| verb.changes(sense)))
            };
            let condition = self.logic.proposition(&transition.when, hierarchy.states[source].id);
            condition.is_some_and(|condition| self.logic.reads(&condition, is_changed))
        })
    }

    fn name_transitions(&self, hierarchy: &Hierarchy<'_>, path: &[Leg<'_>], verb: &str) -> String {
        let label = |&(source, transition): &Leg<'_>| {
            format!("“{}”", hierarchy.label(Words::new(&self.vocabulary), hierarchy.states[source], transition))
        };
        format!("{} {verb} be taken again and again", list(path.iter().map(label)))
    }

    fn describe_loop(&self, hierarchy: &Hierarchy<'_>, path: &[Leg<'_>], verb: &str) -> String {
        if path.len() == 1 {
            return self.name_transitions(hierarchy, path, verb);
        }
        let ends = |leg: &Leg<'_>| [Some(leg.0), hierarchy.numbers(&leg.1.targets).first().copied()];
        let mut states = Vec::from_iter(path.iter().flat_map(ends).flatten().chain([path[0].0]));
        states.dedup();
        if let [only] = states[..] {
            return format!("The transitions of “{}” {verb} follow each other for ever", hierarchy.states[only].name);
        }
        let names = Vec::from_iter(states.into_iter().map(|state| hierarchy.states[state].name.as_str()));
        format!("“{}” {verb} go round for ever", names.join(" → "))
    }

    /// Extends `path` from `at` until it is back at `start`, which is the loop's lowest stop. Gives the example.
    fn close_loop(
        &self,
        finder: &mut LoopFinder<'_, 'p>,
        start: NodeIndex,
        at: NodeIndex,
        path: &mut Vec<EdgeIndex>,
    ) -> Option<Example> {
        let graph = finder.graph;
        let onward = Vec::from_iter(graph.edges(at).map(|edge| (edge.id(), edge.target())));
        for (edge, to) in onward.into_iter().rev() {
            let is_on_path = path.iter().any(|&step| graph.edge_endpoints(step).is_some_and(|(_, end)| end == to));
            if to < start || finder.components[to.index()] != finder.components[start.index()] || is_on_path {
                continue;
            }
            finder.tries_left = finder.tries_left.checked_sub(1)?;
            let can_follow = path.last().is_none_or(|&before| self.can_follow(&graph[before], &graph[edge]));
            path.push(edge);
            let found = match can_follow {
                true if to == start => {
                    let is_new = path.iter().any(|&edge| !finder.reported.contains(&graph[edge].transition.id));
                    is_new.then(|| self.example_for(finder, path)).flatten()
                }
                true if path.len() < LONGEST_LOOP => self.close_loop(finder, start, to, path),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
            path.pop();
        }
        None
    }

    /// On the way, only the last two hops are tested, since testing them all would cost far more than it saves.
    fn can_follow(&self, first: &Hop<'_>, second: &Hop<'_>) -> bool {
        let is_set = |form: &Form| matches!(form, Form::Stored(read) if first.sets.iter().any(|set| set.0 == *read));
        self.logic.reads(&second.proposition, is_set) || !self.logic.never(&first.proposition.and(&second.proposition))
    }

    fn example_for(&self, finder: &LoopFinder<'_, 'p>, path: &[EdgeIndex]) -> Option<Example> {
        let (graph, hierarchy) = (finder.graph, finder.hierarchy);
        let left = Vec::from_iter(path.iter().filter_map(|&edge| Some(graph[graph.edge_endpoints(edge)?.0].state)));
        for (place, restoring) in path.iter().enumerate().filter_map(|(place, &it)| Some((place, graph[it].restores?)))
        {
            let mut backwards = left[..=place].iter().rev().chain(left[place + 1..].iter().rev());
            let recorded = *backwards.find(|&&state| hierarchy.holds(restoring.holder, state))?;
            hierarchy.holds(restoring.state, recorded).then_some(())?;
        }
        let round = Vec::from_iter(path.iter().map(|&edge| (&graph[edge].proposition, &graph[edge].sets[..])));
        let example = |proposition: Proposition| self.logic.example(&proposition);
        let sets_nothing = round.iter().all(|step| step.1.is_empty());
        let starts = if sets_nothing { &[false][..] } else { &[false, true] };
        starts.iter().find_map(|&flags| self.logic.for_ever(&round, flags).and_then(example))
    }
}

fn find_verbs(steps: &[Step], found: &mut Vec<Verb>) {
    for step in steps {
        match step {
            Step::Do(action) => found.extend(Verb::named(&action.name)),
            Step::If(branches) => branches.iter().for_each(|branch| find_verbs(&branch.steps, found)),
            _ => {}
        }
    }
}

fn begin_at_first_state(path: &mut [Leg<'_>]) {
    let first = (0..path.len()).min_by_key(|&place| path[place].0).unwrap_or(0);
    path.rotate_left(first);
}

/// It goes by what keeps the loop going.
fn remedy(path: &[Leg<'_>]) -> &'static str {
    let has = |test: fn(&Trigger) -> bool| path.iter().any(|leg| test(&leg.1.trigger));
    if has(|trigger| matches!(trigger, Trigger::After(_))) {
        "Make a delay longer than 0 s."
    } else if has(|trigger| *trigger == Trigger::Finished) {
        "Do not lead straight to the final state, or add a delay on the way."
    } else if has(|trigger| matches!(trigger, Trigger::Events(_))) {
        "The loop brings about its own event. Send that after a delay, or add a condition that ends the loop."
    } else if path.len() == 1 {
        "Give it a delay or an event, or a condition that stops holding once it is taken."
    } else {
        "Give one of these transitions a delay or an event, or make their conditions exclude each other."
    }
}
