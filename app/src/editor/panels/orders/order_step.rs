//! What the canvas lights at one step of an order.

use std::collections::HashMap;

use ethogram_core::orders::Order;
use ethogram_core::project::{Id, Tree};

use crate::editor::context::OrderStep;
use crate::editor::widgets::diagram::Light;

/// In an execution order, a node is running until every step below it is done. A traversal only visits.
pub(super) fn at(tree: &Tree, order: &Order, step: usize, executing: bool) -> OrderStep {
    let (parents, current) = (tree.parents(), order.steps[step]);
    let mut lights = HashMap::new();
    let mut light_upwards = |mut id: Id, light: Light| {
        while lights.insert(id, light) != Some(light) {
            let Some(&(parent, _)) = parents.get(&id) else { break };
            id = parent;
        }
    };
    order.steps[..=step].iter().for_each(|&id| light_upwards(id, Light::True));
    if executing {
        light_upwards(current, Light::Running);
    }
    lights.insert(current, Light::Running);
    let reached = order.bonds.iter().filter(|bond| lights.contains_key(&bond.group));
    let children = reached
        .filter_map(|bond| tree.nodes.get(&bond.group))
        .map(|group| group.kind.children().into_iter().map(|(_, child)| child).collect());
    let enabled = |mut children: Vec<Id>| {
        children.retain(|id| tree.nodes.get(id).is_some_and(|node| !node.disabled));
        children
    };
    OrderStep { current, bonds: children.map(enabled).collect(), lights }
}
