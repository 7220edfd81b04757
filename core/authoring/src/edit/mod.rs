//! Every change that a designer can make to a graph, and the history that undoes it.
//!
//! The operations are plain functions. They work on broken graphs too, and never add a cycle or a second parent.
//! One that is refused may have done part of its work, so run it in a [`Document`]'s transaction.

mod changes;
mod clip;
mod dependencies;
mod document;
pub mod drives;
mod fix;
pub mod growing;
mod invariants;
mod losses;
mod machine;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod time_limits;
mod tree;

use std::collections::HashSet;

pub use changes::changed_levels;
pub use clip::Clip;
pub use dependencies::Lacking;
pub use document::Document;
use emath::Pos2;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Graph, Id, Ids, Remark};
pub use fix::apply_fix;
pub use invariants::broken_invariant;
pub use losses::{Losses, UnseenUse};
pub use machine::*;
pub use settings::{Setting, turn_on};
pub use table::{add_heading, fill_cell, goal_doing, leave_alliance, move_in_table, table_of, team_up};
pub use tree::*;

use crate::layout::to_point;

/// Deletes nodes with their branches, states with their insides, transitions, notes and frames.
pub fn delete(behaviour: &mut Behaviour, parts: &[Id]) -> Result<(), Refusal> {
    parts.iter().for_each(|id| _ = behaviour.markup.remarks.remove(id));
    match &mut behaviour.graph {
        Graph::Drives(_) => drives::delete(behaviour, parts, &[]),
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
    match &behaviour.graph {
        Graph::Machine(machine) if machine.states.contains_key(&id) => state_mut(behaviour, id)?.disabled ^= true,
        Graph::Machine(_) => transition_mut(behaviour, id)?.disabled ^= true,
        Graph::Tree(_) => node_mut(behaviour, id)?.disabled ^= true,
        Graph::Table(_) | Graph::Drives(_) => return Err(tree::not_a_tree()),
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
    let (remarks, others): (Vec<Id>, Vec<Id>) =
        parts.iter().copied().partition(|id| behaviour.markup.remarks.contains_key(id));
    [behaviour.graph.with_branches(&others), remarks].concat()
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
