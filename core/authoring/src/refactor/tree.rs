//! Extracting a branch of a goal tree, and inlining a call to one.

use std::collections::{HashMap, HashSet};

use ethogram_compiler::words::Words;
use ethogram_model::Refusal;
use ethogram_model::expression::Function;
use ethogram_model::project::{
    Behaviour, Formula, Graph, GroupOp, Id, Ids, Node, NodeKind, Pace, Project, Side, Slot, Tree,
};

use super::deeds::{acts_first, minding_above};
use super::locals::{Callee, hand_over, take_in};
use super::{find, find_mut, new_behaviour};
use crate::{edit, layout};

/// What the nodes above a node mean for it.
struct Surroundings {
    side: Option<Side>,
    /// Nothing else in the tree runs while it does.
    runs_alone: bool,
    /// A Priority or a Weighted choice looks at whether a node directly below it is cooling down or has used up its runs.
    is_chosen: bool,
}

fn surroundings(tree: &Tree, node: Id) -> Surroundings {
    let (mut parents, mut above, mut at) = (tree.parents(), Vec::new(), node);
    while let Some((parent, slot)) = parents.remove(&at) {
        above.push((&tree.nodes[&parent].kind, slot));
        at = parent;
    }
    let is_chosen = above.first().is_some_and(|(parent, _)| parent.has_guards());
    let mut found = Surroundings { side: None, runs_alone: true, is_chosen };
    for (kind, slot) in above.into_iter().rev() {
        found.runs_alone &= !kind.runs_together(found.side);
        found.side = if let Slot::Side(side) = slot { Some(side) } else { found.side };
    }
    found
}

/// Makes the groups that take their pace from a goal above `top` keep it when the branch changes sides.
fn keep_paces(tree: &mut Tree, top: Id, from: Option<Side>, to: Option<Side>) {
    use NodeKind::*;
    let (mut pending, mut seen) = (vec![top], HashSet::new());
    while let Some(id) = pending.pop() {
        let Some(node) = tree.nodes.get_mut(&id).filter(|_| seen.insert(id)) else { continue };
        match &mut node.kind {
            Goal { .. } => continue,
            Group { op, pace: pace @ None, .. } if Pace::usual(*op, from) != Pace::usual(*op, to) => {
                *pace = Some(Pace::usual(*op, from));
            }
            Group { .. } | Priority { .. } | WeightedChoice { .. } => {}
            Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => {}
            Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => {}
        }
        pending.extend(node.kind.children().into_iter().map(|(_, child)| child));
    }
}

pub(super) fn tree_of(behaviour: &Behaviour) -> Result<&Tree, Refusal> {
    let name = &behaviour.name;
    let refusal = || Refusal(format!("“{name}” is a state machine, so it cannot become part of a goal tree."));
    behaviour.tree().ok_or_else(refusal)
}

pub(super) fn extract(project: &mut Project, ids: &mut Ids, source: Id, top: Id) -> Result<Id, Refusal> {
    let tree = tree_of(find(project, source)?)?;
    let (around, node) = (surroundings(tree, top), tree.nodes.get(&top).ok_or_else(Refusal::gone)?);
    if around.is_chosen && node.can_be_left_out() {
        return Err(Refusal::new(
            "The node above must see this Cooldown or run limit to pass over it. Extract what is below it.",
        ));
    }
    let moving: HashSet<Id> = tree.branch(top).into_iter().collect();
    let mut new = new_behaviour(project, ids, &Words::plain().node(node), Graph::Tree(Tree::default()));
    let invocation = hand_over(project, source, &moving, around.runs_alone, &mut new)?;

    let behaviour = find_mut(project, source)?;
    let mut call = Node::new(ids.fresh(), "", NodeKind::Call(invocation));
    call.disabled = std::mem::take(&mut edit::node_mut(behaviour, top)?.disabled);
    new.layout.extend(behaviour.layout.extract_if(.., |id, _| moving.contains(id)));
    new.markup.collapsed.extend(behaviour.markup.collapsed.extract_if(.., |id| moving.contains(id)));
    behaviour.layout.extend(new.layout.get(&top).map(|&spot| (call.id, spot)));
    let tree = behaviour.tree_mut().ok_or_else(Refusal::gone)?;
    let mut branch = Tree { root: Some(top), nodes: tree.nodes.extract_if(.., |id, _| moving.contains(id)).collect() };
    keep_paces(&mut branch, top, around.side, None);
    edit::replace(tree, top, call.id);
    let call = tree.insert(call);
    new.graph = Graph::Tree(branch);
    project.behaviours.push(new);
    Ok(call)
}

/// Gives the behaviour that was called, and the node that stands where the call did.
pub(super) fn inline(project: &mut Project, ids: &mut Ids, host: Id, call: Id) -> Result<(Id, Id), Refusal> {
    let around = surroundings(tree_of(find(project, host)?)?, call);
    let Callee { original, copy, assignments, outputs } = take_in(project, ids, host, call, around.runs_alone)?;
    let callee = tree_of(&copy)?;
    let root = callee.root.and_then(|root| callee.nodes.get(&root)).filter(|root| !root.disabled);
    let root = root.ok_or_else(|| Refusal(format!("“{}” has no root. Give it one first.", copy.name)))?;
    let adds_sets = !assignments.is_empty() || !outputs.is_empty();
    if adds_sets
        && !acts_first(callee, root.id)
        && let Some(minding) = minding_above(project, host, call)
    {
        return Err(Refusal(format!(
            "This call’s values would have to be set, and “{minding}” would count that as doing something even when \
             the rest is false at once. Give the call fixed values and no outputs first, or keep it."
        )));
    }

    let behaviour = find_mut(project, host)?;
    let tree = behaviour.tree_mut().ok_or_else(Refusal::gone)?;
    let mut old = tree.nodes.remove(&call).ok_or_else(Refusal::gone)?;
    let asks_its_own_time = |value: &Formula| value.parse().is_ok_and(|expr| expr.calls(Function::TimeHere));
    if old.continuous.is_some() && assignments.iter().any(|(_, value)| asks_its_own_time(value)) {
        return Err(Refusal::new("This call passes on its own time. Name it, and ask for the time in that name."));
    }
    let fresh: HashMap<Id, Id> = callee.branch(root.id).into_iter().map(|id| (id, ids.fresh())).collect();
    for (id, &new) in &fresh {
        let mut node = Node { id: new, ..callee.nodes[id].clone() };
        edit::relink(&mut node.kind, |child| fresh.get(&child).copied());
        tree.insert(node);
    }
    keep_paces(tree, fresh[&root.id], None, around.side);

    let mut set = |(variable, value)| {
        tree.insert(Node::new(ids.fresh(), "", NodeKind::Set { variable, of: Default::default(), value }))
    };
    let mut children = Vec::from_iter(assignments.into_iter().map(&mut set));
    children.push(fresh[&root.id]);
    children.extend(outputs.into_iter().map(set));
    let must_stay_hidden = around.is_chosen && root.can_be_left_out();
    let top = match children[..] {
        [only] if !must_stay_hidden && old == Node::new(call, "", old.kind.clone()) => only,
        _ => {
            old.kind = NodeKind::group(GroupOp::And, Some(Pace::InOrder), true, children);
            tree.insert(old)
        }
    };
    edit::replace(tree, call, top);
    let spot = behaviour.layout.remove(&call).unwrap_or_default();
    behaviour.layout.insert(top, spot);
    layout::tidy_parts(behaviour, None, &[top]);
    Ok((original, top))
}
