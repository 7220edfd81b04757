//! What every edit keeps true of a graph, whatever else is wrong with it.

use std::collections::HashSet;

use ethogram_model::project::{Behaviour, Graph, Id};

/// The first rule of structure that a behaviour breaks. A merged file can break them, but no edit may.
pub fn broken_invariant(behaviour: &Behaviour) -> Option<&'static str> {
    let mut others: Vec<Id> = Vec::new();
    let mut transitions = HashSet::new();
    let (parts, tops, links): (HashSet<Id>, Vec<Id>, Vec<(Id, Id)>) = match &behaviour.graph {
        Graph::Drives(drives) => {
            let repeats = drives.cards().any(|card| !transitions.insert(card.0));
            return repeats.then_some("no card is there twice");
        }
        Graph::Tree(tree) => {
            let links = tree
                .nodes
                .values()
                .flat_map(|node| node.kind.children().into_iter().map(|(_, child)| (node.id, child)));
            (tree.nodes.keys().copied().collect(), tree.root.into_iter().collect(), links.collect())
        }
        Graph::Table(table) => return super::table::broken_invariant(table),
        Graph::Machine(machine) => {
            others.extend(&machine.initial);
            for state in machine.states.values() {
                others.extend(state.initial.iter().chain(state.transitions.iter().flat_map(|each| &each.targets)));
                transitions.extend(state.transitions.iter().map(|each| each.id));
            }
            let links = machine.parents().into_iter().map(|(child, parent)| (parent, child));
            let held: usize = machine.states.values().map(|state| state.children.len()).sum();
            if held + machine.top.len() != machine.states.len() {
                return Some("every state is held exactly once");
            }
            (machine.states.keys().copied().collect(), machine.top.clone(), links.collect())
        }
    };
    let markup = &behaviour.markup;
    others.extend(behaviour.layout.keys().chain(&markup.collapsed));
    others.extend(markup.remarks.values().filter_map(|remark| remark.inside));
    let held: Vec<Id> = links.iter().map(|&(_, child)| child).chain(tops).collect();
    let nesting = petgraph::graphmap::DiGraphMap::<Id, ()>::from_edges(&links);
    let rules = [
        (held.iter().chain(&others).all(|id| parts.contains(id)), "nothing refers to a part that is gone"),
        (markup.bends.keys().all(|id| transitions.contains(id)), "only transitions are bent"),
        (held.iter().collect::<HashSet<_>>().len() == held.len(), "no part has two parents"),
        (petgraph::algo::toposort(&nesting, None).is_ok(), "no part is below itself"),
        (parts.iter().all(|id| behaviour.layout.contains_key(id)), "every part has a spot"),
    ];
    rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
}
