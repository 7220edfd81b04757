//! Libraries to test and measure with: the built-in one, disturbed copies of its cases, and large random ones.

use std::collections::BTreeMap;

use ethogram_core::library::{Case, LabelledGraph, Library, Measure, Query, Shelf, Sketch};
use ethogram_core::project::*;
use ethogram_runtime::internal::Random;

pub fn built_in() -> Library {
    Library::open(&[Shelf::BuiltIn(ethogram_samples::LIBRARY)])
}

pub fn below(random: &mut Random, bound: usize) -> usize {
    random.between(0, bound as u64 - 1) as usize
}

fn any<T>(random: &mut Random, items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = Vec::from_iter(items);
    (!items.is_empty()).then(|| items.swap_remove(below(random, items.len())))
}

/// One of the paper's six edits, each as likely. New labels come from `donor`. There is none if it cannot be made.
fn edited(shape: &LabelledGraph, donor: &LabelledGraph, random: &mut Random) -> Option<LabelledGraph> {
    let (mut parts, count) = (shape.parts.clone(), shape.parts.len());
    let mut edges: BTreeMap<_, _> = shape.edges().map(|(ends, label)| (ends, label.clone())).collect();
    let (new_part, new_label) = (any(random, &donor.parts)?.clone(), any(random, donor.edges())?.1.clone());
    let (node, other) = (below(random, count), below(random, count));
    match below(random, 6) {
        0 => {
            parts.push(new_part);
            edges.insert((node, count), new_label);
        }
        1 if count > 1 => {
            let renumbered = |place: usize| (place != node).then(|| place - usize::from(place > node));
            parts.remove(node);
            edges = edges.into_iter().filter_map(|((a, b), it)| Some(((renumbered(a)?, renumbered(b)?), it))).collect();
        }
        2 => parts[node] = new_part,
        3 if node != other && !edges.contains_key(&(node, other)) => _ = edges.insert((node, other), new_label),
        4 => _ = edges.remove(&any(random, shape.edges())?.0),
        5 => _ = edges.insert(any(random, shape.edges())?.0, new_label),
        _ => return None,
    }
    Some(LabelledGraph::new(parts, edges)).filter(|edited| edited != shape)
}

/// With its nodes in a random order, so that nothing is found by its place.
pub fn disturbed(library: &Library, original: &LabelledGraph, edits: usize, random: &mut Random) -> LabelledGraph {
    let mut shape = original.clone();
    for _ in 0..edits {
        let attempt = || {
            let donor = &library.cases[below(random, library.cases.len())];
            edited(&shape, &donor.shape, random)
        };
        shape = std::iter::repeat_with(attempt).flatten().next().expect("the attempts never end");
    }
    let mut order = Vec::from_iter(0..shape.parts.len());
    (1..order.len()).for_each(|place| order.swap(place, below(random, place + 1)));
    let place = |old: usize| order.iter().position(|&it| it == old).expect("each node has a place");
    let edges = shape.edges().map(|((from, to), label)| ((place(from), place(to)), label.clone()));
    LabelledGraph::new(order.iter().map(|&old| shape.parts[old].clone()).collect(), edges)
}

/// The share of disturbed cases for which a measure ranks the original first, and alone. Every measure gets the same ones.
pub fn ranked_first(library: &Library, measure: Measure, shape_only: bool, edits: usize, rounds: usize) -> f64 {
    let (mut random, mut found) = (Random::seeded(edits as u64), 0);
    for case in library.cases.iter().cycle().take(rounds * library.cases.len()) {
        let shape = disturbed(library, &case.shape, edits, &mut random).sketched(&BTreeMap::new());
        let query = Query { sketch: Some(Sketch { measure, shape_only, ..Sketch::new(shape) }), ..Query::default() };
        let hits = library.search(&query, 2, || true).expect("it is not cancelled");
        let score = |rank: usize| hits.get(rank).and_then(|hit| hit.score).unwrap_or(0.0);
        found += usize::from(score(0) > score(1) + 1e-9 && hits[0].case.name() == case.name());
    }
    found as f64 / (rounds * library.cases.len()) as f64
}

/// A state machine whose states, transitions and words are drawn from the built-in cases. It need not run.
pub fn random_machine(source: &Library, states: usize, random: &mut Random) -> Project {
    let machines = || source.cases.iter().filter_map(|case| case.behaviour().machine());
    let drawn: Vec<&State> = machines().flat_map(|machine| machine.states.values()).collect();
    let arrows: Vec<&Transition> = drawn.iter().flat_map(|state| &state.transitions).collect();
    let words: Vec<&str> = source.cases.iter().flat_map(|case| case.description().split(' ')).collect();
    let (mut ids, mut machine) = (Ids::seeded(random.bits()), Machine::default());
    let own: Vec<Id> = (0..states).map(|_| ids.fresh()).collect();
    for (place, &id) in own.iter().enumerate() {
        let (like, mut state) = (drawn[below(random, drawn.len())], State::new(id, ""));
        (state.name, state.body) = (like.name.clone(), like.body.clone());
        for nth in 0..1 + below(random, 3) {
            let target = own[if nth == 0 { (place + 1) % states } else { below(random, states) }];
            let like = arrows[below(random, arrows.len())].clone();
            state.transitions.push(Transition { id: ids.fresh(), targets: vec![target], ..like });
        }
        machine.insert(None, state);
    }
    let mut text = |count: usize| Vec::from_iter((0..count).map(|_| words[below(random, words.len())])).join(" ");
    let mut behaviour = Behaviour::new(ids.fresh(), &text(2), Graph::Machine(machine));
    behaviour.note = text(28);
    let mut project = Project::new(ModelSource::Arena);
    project.behaviours.push(behaviour);
    project
}

/// Machines of 4 to 12 states.
pub fn random_library(source: &Library, cases: usize) -> Library {
    let random = &mut Random::seeded(7);
    let case = |number: usize| Case::new(random_machine(source, 4 + number % 9, random), "Random", None);
    Library::of((0..cases).map(case).collect::<Result<_, _>>().expect("each has a main behaviour"))
}
