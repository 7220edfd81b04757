//! Every change that a designer can make to a graph, and the history that undoes it.
//!
//! The operations are plain functions. They work on broken graphs too, and never add a cycle or a second parent.
//! One that is refused may have done part of its work, so run it in a [`Document`]'s transaction.

mod changes;
mod clip;
mod document;
mod invariants;
mod losses;
mod machine;
mod needs;
mod table;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::HashSet;
use std::fmt;

pub use changes::changed_levels;
pub use clip::Clip;
pub use document::Document;
use emath::{Pos2, Vec2};
pub use invariants::broken_invariant;
pub use losses::Losses;
pub use machine::*;
pub use needs::Lacking;
pub use table::{add_heading, fill_cell, goal_doing, move_in_table, table_of};
pub use tree::*;

use crate::layout::{to_point, to_spot};
use crate::project::{Behaviour, Graph, Id, Ids, Remark};

/// Why an edit cannot be made, as a sentence for the designer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Refusal {
    pub fn new(sentence: impl Into<String>) -> Self {
        Self(sentence.into())
    }

    pub fn gone() -> Self {
        Self::new("That is no longer there. Select something else.")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// Deletes nodes with their branches, states with their insides, transitions, notes and frames.
pub fn delete(behaviour: &mut Behaviour, parts: &[Id]) -> Result<(), Refusal> {
    parts.iter().for_each(|id| _ = behaviour.markup.remarks.remove(id));
    match &mut behaviour.graph {
        Graph::Drives(_) => crate::drives::edit::delete(behaviour, parts, &[]),
        Graph::Tree(_) => tree::delete_nodes(behaviour, parts),
        Graph::Table(table) => {
            table::delete_parts(table, parts);
            Ok(())
        }
        Graph::Machine(_) => machine::delete_parts(behaviour, parts),
    }
}

/// Of a node, a state or a transition.
pub fn toggle_disabled(behaviour: &mut Behaviour, id: Id) -> Result<(), Refusal> {
    match behaviour.machine().map(|machine| machine.states.contains_key(&id)) {
        Some(true) => state_mut(behaviour, id)?.disabled ^= true,
        Some(false) => transition_mut(behaviour, id)?.disabled ^= true,
        None => node_mut(behaviour, id)?.disabled ^= true,
    }
    Ok(())
}

pub fn add_remark(behaviour: &mut Behaviour, ids: &mut Ids, remark: Remark) -> Id {
    let id = ids.fresh();
    behaviour.markup.remarks.insert(id, remark);
    id
}

/// Where a node, state, note or frame is.
pub fn centre_of(behaviour: &Behaviour, id: Id) -> Pos2 {
    let remark = || behaviour.markup.remarks.get(&id).map(|remark| &remark.at);
    behaviour.layout.get(&id).or_else(remark).map_or(Pos2::ZERO, |&spot| to_point(spot))
}

/// These parts, and in a tree all that hangs below them.
pub fn with_branches(behaviour: &Behaviour, parts: &[Id]) -> Vec<Id> {
    let Some(tree) = behaviour.tree() else { return parts.to_vec() };
    let remarks = parts.iter().copied().filter(|id| behaviour.markup.remarks.contains_key(id));
    tops(tree, parts).into_iter().flat_map(|top| tree.branch(top)).chain(remarks).collect()
}

/// Moves nodes, states, notes and frames.
pub fn shift(behaviour: &mut Behaviour, parts: &[Id], by: Vec2) {
    for id in parts {
        let remark = behaviour.markup.remarks.get_mut(id).map(|remark| &mut remark.at);
        if let Some(spot) = remark.or(behaviour.layout.get_mut(id)) {
            *spot = to_spot(to_point(*spot) + by);
        }
    }
}

/// Drops what the canvas kept about parts that are gone.
fn forget(behaviour: &mut Behaviour, gone: &HashSet<Id>) {
    behaviour.layout.retain(|id, _| !gone.contains(id));
    behaviour.markup.collapsed.retain(|id| !gone.contains(id));
    behaviour.markup.bends.retain(|id, _| !gone.contains(id));
    behaviour.markup.remarks.retain(|_, remark| remark.inside.is_none_or(|level| !gone.contains(&level)));
}

fn move_item<T>(items: &mut Vec<T>, from: usize, to: usize) {
    let item = items.remove(from);
    items.insert(to.min(items.len()), item);
}
