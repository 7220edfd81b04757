//! Where it matters whether a node has done anything before it is false.
//!
//! Passing values to or from a call does not count as doing something, but the Sets that stand for it once inlined do.

use std::collections::HashSet;

use ethogram_compiler::references::{Subject, uses};
use ethogram_compiler::words::Words;
use ethogram_model::project::{GroupOrder, Id, Node, NodeKind, Project, Tree};

/// Whether a branch is sure to do something before it ends.
pub(super) fn acts_first(tree: &Tree, top: Id) -> bool {
    use NodeKind::*;
    let mut node = tree.nodes.get(&top);
    while let Some(Node { kind, continuous: None, run_limit: None, disabled: false, .. }) = node {
        match kind {
            Action(_) | Set { .. } | Send(_) => return true,
            Goal { only_while, .. } if only_while.is_blank() => {}
            Group { order: GroupOrder::Drawn, resumes: false, .. } | Not(_) => {}
            Goal { .. } | Group { .. } | Priority { .. } | WeightedChoice { .. } => return false,
            Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => return false,
            Condition(_) | Call(_) | Wait { .. } => return false,
        }
        node = kind.children().first().and_then(|(_, child)| tree.nodes.get(child));
    }
    false
}

/// Whether a node treats a run that was false before it had done anything as no run at all.
fn minds_deeds(node: &Node) -> bool {
    use NodeKind::*;
    let by_kind = match node.kind {
        Cooldown { after_success, .. } => !after_success,
        Priority { falls_through, .. } => falls_through,
        Goal { .. } | Group { .. } | WeightedChoice { .. } | Not(_) => false,
        Repeat { .. } | TimeLimit { .. } | ForEach { .. } => false,
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => false,
    };
    by_kind || node.run_limit.is_some() || !node.clean_up.is_empty()
}

/// The name of a node that minds, at or above a part, in its behaviour or in any that calls that.
pub(super) fn minding_above(project: &Project, behaviour: Id, part: Id) -> Option<String> {
    let mut pending = vec![(behaviour, Some(part))];
    let mut climbed = HashSet::new();
    while let Some((behaviour, mut part)) = pending.pop() {
        if let Some(tree) = project.behaviour(behaviour).and_then(|behaviour| behaviour.tree()) {
            let mut parents = tree.parents();
            while let Some(node) = part.and_then(|part| tree.nodes.get(&part)) {
                if minds_deeds(node) {
                    return Some(Words::plain().node(node));
                }
                part = parents.remove(&node.id).map(|(parent, _)| parent);
            }
        }
        if climbed.insert(behaviour) {
            let calls = uses(project, &Subject::Behaviour(behaviour));
            pending.extend(calls.into_iter().filter_map(|site| Some((site.behaviour?, site.part))));
        }
    }
    None
}
