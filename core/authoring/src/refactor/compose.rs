//! She's two ways to combine goal trees. Both copy, and leave the originals as they are.

use ethogram_model::Refusal;
use ethogram_model::project::{Graph, Id, Ids, Invocation, Node, NodeKind, Project, Tree};

use super::{find, find_mut, new_behaviour, tree, without_new_errors};
use crate::edit;

/// Matching composition: the node `at` goes with its branch, and the tree `other` takes its place. Gives its root.
pub fn compose_matching(project: &mut Project, ids: &mut Ids, host: Id, at: Id, other: Id) -> Result<Id, Refusal> {
    without_new_errors(project, |draft| {
        let call = NodeKind::Call(Invocation::new(&find(draft, other)?.name, &[]));
        let behaviour = find_mut(draft, host)?;
        let replaced = std::mem::replace(edit::node_mut(behaviour, at)?, Node::new(at, "", call));
        edit::delete(behaviour, &Vec::from_iter(replaced.kind.children().into_iter().map(|(_, child)| child)))?;
        Ok(tree::inline(draft, ids, host, at)?.1)
    })
}

/// In-order composition: a new goal tree whose root has `first` as its condition and `second` as its action.
/// A state machine takes part as a call. Gives the new behaviour.
pub fn compose_in_order(project: &mut Project, ids: &mut Ids, first: Id, second: Id) -> Result<Id, Refusal> {
    without_new_errors(project, |draft| {
        let (parts, mut tree) = ([find(draft, first)?, find(draft, second)?], Tree::default());
        let name = format!("{}, then {}", parts[0].name, parts[1].name);
        let calls = parts.map(|part| {
            let call = Node::new(ids.fresh(), "", NodeKind::Call(Invocation::new(&part.name, &[])));
            let is_copied_in = match part.graph {
                Graph::Tree(_) => true,
                Graph::Machine(_) | Graph::Table(_) | Graph::Drives(_) => false,
            };
            (tree.insert(call), is_copied_in)
        });
        tree.root =
            Some(tree.insert(Node::new(ids.fresh(), &name, NodeKind::goal(Some(calls[0].0), Some(calls[1].0)))));
        let new = new_behaviour(draft, ids, &name, Graph::Tree(tree));
        let id = new.id;
        draft.behaviours.push(new);
        for (call, _) in calls.into_iter().filter(|(_, is_copied_in)| *is_copied_in) {
            tree::inline(draft, ids, id, call)?;
        }
        crate::layout::tidy(find_mut(draft, id)?);
        Ok(id)
    })
}
