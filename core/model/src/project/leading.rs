//! What a row of a Priority does first.

use super::{GroupOp, GroupOrder, Id, Node, NodeKind, Tree};

impl Node {
    /// In a Priority that tries the next row, the children of the rows that have no condition, and another below.
    pub fn rows_that_are_tried(&self) -> Vec<Id> {
        let NodeKind::Priority { rows, falls_through: true } = &self.kind else { return Vec::new() };
        let upper = &rows[..rows.len().saturating_sub(1)];
        upper.iter().filter(|row| row.when.is_blank()).map(|row| row.child).collect()
    }

    /// The child that it begins with, if it is false as soon as that is.
    fn leading_child(&self) -> Option<Id> {
        use NodeKind::*;
        match &self.kind {
            Group { op: GroupOp::And, stop_early: true, order: GroupOrder::Drawn, children, .. } => {
                children.first().copied()
            }
            Goal { condition, .. } => *condition,
            Cooldown { child, .. } | TimeLimit { child, .. } => *child,
            Group { .. } | Priority { .. } | WeightedChoice { .. } | Not(_) | Repeat { .. } | ForEach { .. } => None,
            Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => None,
        }
    }
}

impl Tree {
    /// A node and those that it begins with, for as long as the failure of the last would be that of the first.
    pub fn leading_nodes(&self, top: Id) -> impl Iterator<Item = &Node> {
        let chain = std::iter::successors(self.nodes.get(&top), |node| self.nodes.get(&node.leading_child()?));
        // A broken tree can hold a circle.
        chain
            .take(self.nodes.len())
            .take_while(|node| !node.disabled && node.forced.is_none() && node.continuous.is_none())
    }
}
