//! Edits of a goal tree, by the rules in section 5.6.5 of She's thesis.

use std::collections::{BTreeMap, HashSet};

use emath::{Pos2, vec2};
use ethogram_compiler::words::{Words, kind_name};
use ethogram_model::project::{
    Behaviour, Continuous, Graph, GroupOp, Id, Ids, Node, NodeKind, Pace, Row, Side, Slot, Tree, Weighted,
};

use super::{Refusal, centre_of, forget};
use crate::layout;
use crate::layout::{shift, sockets, to_spot};

pub const SEQUENCE: &str = "Sequence";
pub const AT_THE_SAME_TIME: &str = "At the same time";
pub const FIRST_THAT_WORKS: &str = "First that works";
/// The names that ready-made groups start with.
const READY_MADE: [&str; 3] = [SEQUENCE, AT_THE_SAME_TIME, FIRST_THAT_WORKS];

/// How far a child hangs below its parent.
const DROP: f32 = 104.0;

pub(super) fn not_a_tree() -> Refusal {
    Refusal::new("Nodes belong in a goal tree. Open one, or call one from a state.")
}

fn tree_of(behaviour: &mut Behaviour) -> Result<&mut Tree, Refusal> {
    behaviour.tree_mut().ok_or_else(not_a_tree)
}

pub fn node_mut(behaviour: &mut Behaviour, id: Id) -> Result<&mut Node, Refusal> {
    tree_of(behaviour)?.nodes.get_mut(&id).ok_or_else(Refusal::gone)
}

pub fn group(op: GroupOp) -> NodeKind {
    NodeKind::group(op, None, false, Vec::new())
}

/// Adds an unattached node. The first node of a tree is its root, and there is never a second.
pub fn add_node(behaviour: &mut Behaviour, ids: &mut Ids, kind: NodeKind, at: Pos2) -> Result<Id, Refusal> {
    let tree = tree_of(behaviour)?;
    let id = tree.insert(Node::new(ids.fresh(), "", kind));
    if tree.root.is_none_or(|root| !tree.nodes.contains_key(&root)) {
        tree.root = Some(id);
    }
    behaviour.layout.insert(id, to_spot(at));
    Ok(id)
}

/// Gives a node the name of the ready-made group that it now is, or with none, takes such a name away.
pub fn name_group(behaviour: &mut Behaviour, id: Id, name: &str) -> Result<(), Refusal> {
    let node = node_mut(behaviour, id)?;
    if node.name.is_empty() || READY_MADE.contains(&node.name.as_str()) {
        name.clone_into(&mut node.name);
    }
    if acts_on_failure(&node.kind) {
        node.kind.children().into_iter().for_each(|(_, child)| need_action(behaviour, child));
    }
    Ok(())
}

/// A goal below such a node that was true whatever its action did would always be the one that works.
fn acts_on_failure(kind: &NodeKind) -> bool {
    use NodeKind::*;
    match *kind {
        Group { op, pace, stop_early, .. } => op == GroupOp::Or && pace == Some(Pace::InOrder) && stop_early,
        Priority { falls_through, .. } => falls_through,
        WeightedChoice { draws_again, .. } => draws_again,
        Repeat { retry, .. } => retry,
        Cooldown { after_success, .. } => after_success,
        Goal { .. } | Not(_) | TimeLimit { .. } | ForEach { .. } => false,
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => false,
    }
}

fn need_action(behaviour: &mut Behaviour, id: Id) {
    if let Ok(Node { kind: NodeKind::Goal { needs_action, .. }, .. }) = node_mut(behaviour, id) {
        *needs_action = true;
    }
}

/// Where a new child of a slot goes when the designer has not pointed anywhere.
pub fn spot_below(behaviour: &Behaviour, parent: Id, slot: Slot) -> Pos2 {
    let kind = |id: Id| behaviour.tree().and_then(|tree| tree.nodes.get(&id)).map(|node| &node.kind);
    let children = |id: Id| kind(id).map(NodeKind::children).unwrap_or_default();
    let sibling = children(parent).into_iter().rfind(|&(place, _)| place == slot || matches!(place, Slot::Nth(_)));
    let sibling = sibling.map(|(place, id)| {
        // A group in a single slot takes the newcomer in.
        if let (Slot::Side(_) | Slot::Only, Some(NodeKind::Group { children, .. })) = (place, kind(id)) {
            return children.last().copied().unwrap_or(id);
        }
        id
    });
    match (slot, sibling) {
        (_, Some(sibling)) => centre_of(behaviour, sibling) + vec2(208.0, 0.0),
        (Slot::Side(Side::Condition), _) => centre_of(behaviour, parent) + vec2(-120.0, DROP),
        (Slot::Side(Side::Action), _) => centre_of(behaviour, parent) + vec2(120.0, DROP),
        _ => centre_of(behaviour, parent) + vec2(0.0, DROP),
    }
}

/// Says why `child` cannot hang in that slot, if it cannot.
pub fn can_connect(tree: &Tree, parent: Id, slot: Slot, child: Id) -> Result<(), Refusal> {
    let (Some(above), Some(below)) = (tree.nodes.get(&parent), tree.nodes.get(&child)) else {
        return Err(Refusal::gone());
    };
    let name = |node| Words::plain().node(node);
    let same_sort = |socket: &Slot| std::mem::discriminant(socket) == std::mem::discriminant(&slot);
    let is_there = |(place, id): (Slot, Id)| id == child && (place == slot || matches!(place, Slot::Nth(_)));
    Err(Refusal(if parent == child {
        "A node cannot hang below itself. Drop on another node.".to_owned()
    } else if !sockets(&above.kind).iter().any(same_sort) {
        format!("Nothing can hang below “{}”. Wrap it in a goal or a group first.", name(above))
    } else if above.kind.children().into_iter().any(is_there) {
        format!("“{}” already hangs there.", name(below))
    } else if tree.branch(child).contains(&parent) {
        format!("“{}” is above “{}”, so this would make a loop. Detach it first.", name(below), name(above))
    } else {
        return Ok(());
    }))
}

/// Moves `child` into a slot. If another node is there, the two become siblings under AND.
pub fn connect(behaviour: &mut Behaviour, ids: &mut Ids, parent: Id, slot: Slot, child: Id) -> Result<(), Refusal> {
    let tree = tree_of(behaviour)?;
    can_connect(tree, parent, slot, child)?;
    unlink(tree, &HashSet::from([child]));
    let occupant = tree.nodes[&parent].kind.children().into_iter().find(|&(place, _)| place == slot);
    let occupant = occupant.filter(|_| !matches!(slot, Slot::Nth(_))).and_then(|(_, id)| tree.nodes.get(&id));
    let is_plain_group = |node: &Node| matches!(node.kind, NodeKind::Group { .. }) && node.is_plain();
    let (holder, slot) = match occupant {
        None => (parent, slot),
        Some(group) if is_plain_group(group) => (group.id, Slot::Nth(usize::MAX)),
        Some(&Node { id, .. }) => (join_under_and(behaviour, ids, id, child)?, Slot::Nth(usize::MAX)),
    };
    let slot = if slot == Slot::Nth(usize::MAX) { place_by_position(behaviour, holder, child) } else { slot };
    put(&mut node_mut(behaviour, holder)?.kind, slot, child);
    if acts_on_failure(&node_mut(behaviour, holder)?.kind) {
        need_action(behaviour, child);
    }
    behaviour.markup.collapsed.retain(|&id| id != parent && id != holder);
    let tree = tree_of(behaviour)?;
    if tree.root == Some(child) {
        tree.root = Some(top_above(tree, parent));
    }
    Ok(())
}

fn join_under_and(behaviour: &mut Behaviour, ids: &mut Ids, occupant: Id, newcomer: Id) -> Result<Id, Refusal> {
    let and = wrap(behaviour, ids, &[occupant], group(GroupOp::And))?;
    let rise = centre_of(behaviour, occupant).y - centre_of(behaviour, newcomer).y;
    if rise > 0.0 {
        let branch = tree_of(behaviour)?.branch(newcomer);
        shift(behaviour, &branch, vec2(0.0, rise));
        layout::make_room(behaviour, None, &branch);
    }
    Ok(and)
}

/// After the last sibling that lies to its left.
fn place_by_position(behaviour: &Behaviour, parent: Id, child: Id) -> Slot {
    let siblings = behaviour.tree().map(|tree| tree.nodes[&parent].kind.children()).unwrap_or_default();
    let x = |id| centre_of(behaviour, id).x;
    Slot::Nth(siblings.iter().rposition(|&(_, sibling)| x(sibling) <= x(child)).map_or(0, |index| index + 1))
}

pub fn top_above(tree: &Tree, mut id: Id) -> Id {
    let mut parents = tree.parents();
    while let Some((parent, _)) = parents.remove(&id) {
        id = parent;
    }
    id
}

/// Leaves the node and its branch on the canvas, unattached.
pub fn disconnect(behaviour: &mut Behaviour, child: Id) -> Result<(), Refusal> {
    unlink(tree_of(behaviour)?, &HashSet::from([child]));
    Ok(())
}

/// The former root stays on the canvas, unattached.
pub fn make_root(behaviour: &mut Behaviour, id: Id) -> Result<(), Refusal> {
    node_mut(behaviour, id)?;
    disconnect(behaviour, id)?;
    tree_of(behaviour)?.root = Some(id);
    Ok(())
}

/// Makes a child the `to`th of its siblings. A row keeps its condition, and an option its weight.
pub fn reorder(behaviour: &mut Behaviour, child: Id, to: usize) -> Result<(), Refusal> {
    use NodeKind::*;
    let Some(&(parent, Slot::Nth(from))) = tree_of(behaviour)?.parents().get(&child) else {
        return Err(Refusal::new("Only the children of a group, a priority or a weighted choice have an order."));
    };
    match &mut node_mut(behaviour, parent)?.kind {
        Group { children, .. } => super::move_item(children, from, to),
        Priority { rows, .. } => super::move_item(rows, from, to),
        WeightedChoice { options, .. } => super::move_item(options, from, to),
        Goal { .. } | Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => {}
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => {}
    }
    Ok(())
}

/// Deletes whole branches. A plain group that is left with one child gives way to that child.
pub(super) fn delete_nodes(behaviour: &mut Behaviour, nodes: &[Id]) -> Result<(), Refusal> {
    let tree = tree_of(behaviour)?;
    let (tops, parents) = (tree.tops(nodes), tree.parents());
    let mut gone: HashSet<Id> = tops.iter().flat_map(|&top| tree.branch(top)).collect();
    unlink(tree, &gone);
    tree.nodes.retain(|id, _| !gone.contains(id));
    for &(parent, _) in tops.iter().filter_map(|top| parents.get(top)) {
        if let Some(group) = tree.nodes.get(&parent)
            && let NodeKind::Group { children, .. } = &group.kind
            && let &[only] = &children[..]
            && group.is_plain()
            && !group.disabled
            && group.name.is_empty()
            && group.note.is_empty()
        {
            replace(tree, parent, only);
            tree.nodes.remove(&parent);
            gone.insert(parent);
        }
    }
    tree.root = tree.root.filter(|root| !gone.contains(root));
    forget(behaviour, &gone);
    Ok(())
}

/// Deletes one node. Its first child takes its place, and any others are left unattached.
pub fn dissolve(behaviour: &mut Behaviour, id: Id) -> Result<(), Refusal> {
    let children = take_children(&mut node_mut(behaviour, id)?.kind);
    if let Some(&(_, heir)) = children.iter().find(|&&(_, child)| child != id) {
        replace(tree_of(behaviour)?, id, heir);
    }
    delete_nodes(behaviour, &[id])
}

/// Keeps the node's name, note and place, and as many children as the new kind has room for.
pub fn change_kind(behaviour: &mut Behaviour, id: Id, mut kind: NodeKind) -> Result<(), Refusal> {
    let node = node_mut(behaviour, id)?;
    let same_sort = std::mem::discriminant(&kind) == std::mem::discriminant(&node.kind);
    if same_sort && !sockets(&kind).is_empty() && !matches!(kind, NodeKind::Group { .. }) {
        if let Some((own, wanted)) = variation(&mut node.kind).zip(variation(&mut kind)) {
            *own = *wanted;
        }
        return Ok(());
    }
    let children = node.kind.children().into_iter().map(|(_, child)| child);
    match sockets(&kind) {
        &[slot @ Slot::Nth(_)] => children.for_each(|child| put(&mut kind, slot, child)),
        slots => slots.iter().zip(children).for_each(|(&slot, child)| put(&mut kind, slot, child)),
    }
    node.continuous = node.continuous.take().filter(|_| kind.can_be_continuous());
    node.kind = kind;
    Ok(())
}

/// The setting that tells apart the two forms in which a kind is offered, such as Repeat and Retry.
fn variation(kind: &mut NodeKind) -> Option<&mut bool> {
    use NodeKind::*;
    match kind {
        Priority { falls_through: setting, .. }
        | WeightedChoice { draws_again: setting, .. }
        | Repeat { retry: setting, .. }
        | Cooldown { after_success: setting, .. } => Some(setting),
        Goal { .. } | Group { .. } | Not(_) | TimeLimit { .. } | ForEach { .. } => None,
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => None,
    }
}

/// Puts a new node where the first of `nodes` is, and hangs them below it.
pub fn wrap(behaviour: &mut Behaviour, ids: &mut Ids, nodes: &[Id], kind: NodeKind) -> Result<Id, Refusal> {
    let tree = tree_of(behaviour)?;
    let tops = tree.tops(nodes);
    let (&first, others) = tops.split_first().ok_or_else(|| Refusal::new("Select the nodes to wrap first."))?;
    let slots = match (sockets(&kind), others.len()) {
        ([], _) => return Err(cannot_hold(&kind)),
        ([_, _], 0) => vec![Slot::Side(side_for(tree, first))],
        (&[slot @ Slot::Nth(_)], _) => vec![slot; tops.len()],
        (slots, _) if slots.len() >= tops.len() => slots.to_vec(),
        _ => return Err(Refusal(format!("{} has no room for so many. Wrap them in a group first.", kind_name(&kind)))),
    };
    let moving: Vec<Id> = tops.iter().flat_map(|&top| tree.branch(top)).collect();
    let wrapper = ids.fresh();
    unlink(tree, &others.iter().copied().collect());
    replace(tree, first, wrapper);
    let mut node = Node::new(wrapper, "", kind);
    slots.into_iter().zip(&tops).for_each(|(slot, &top)| put(&mut node.kind, slot, top));
    tree.insert(node);
    let span = emath::Rect::from_points(&tops.iter().map(|&top| centre_of(behaviour, top)).collect::<Vec<_>>());
    behaviour.layout.insert(wrapper, to_spot(span.center_top()));
    shift(behaviour, &moving, vec2(0.0, DROP));
    layout::push_aside(behaviour, None, &[&moving[..], &[wrapper]].concat());
    Ok(wrapper)
}

/// A condition goes on a goal's condition side, and anything else on its action side.
fn side_for(tree: &Tree, id: Id) -> Side {
    use NodeKind::*;
    let is_test = |id: &Id| match tree.nodes[id].kind {
        Condition(_) | Not(_) | Group { .. } => true,
        Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } | Goal { .. } => false,
        Priority { .. }
        | WeightedChoice { .. }
        | Repeat { .. }
        | TimeLimit { .. }
        | Cooldown { .. }
        | ForEach { .. } => false,
    };
    if tree.branch(id).iter().all(is_test) { Side::Condition } else { Side::Action }
}

fn cannot_hold(kind: &NodeKind) -> Refusal {
    Refusal(format!("{} cannot hold another node. Use a goal or a group here.", kind_name(kind)))
}

/// The slot of `node` that `child` would move to, if `node` were put on the wire above `child`.
pub fn can_insert(tree: &Tree, node: Id, child: Id) -> Result<Slot, Refusal> {
    let kind = &tree.nodes.get(&node).filter(|_| tree.nodes.contains_key(&child)).ok_or_else(Refusal::gone)?.kind;
    if tree.branch(node).contains(&child) {
        return Err(Refusal::new("A node cannot go on a wire of its own branch."));
    }
    let taken: BTreeMap<Id, Slot> = kind.children().into_iter().map(|(slot, id)| (id, slot)).collect();
    let free = || sockets(kind).iter().copied().filter(|slot| !taken.values().any(|used| used == slot));
    let full = || Refusal::new("This node has no free place for what hangs on that wire.");
    match free().find(|&slot| slot == Slot::Side(side_for(tree, child))).or_else(|| free().next()) {
        Some(slot) => Ok(slot),
        None => Err(if sockets(kind).is_empty() { cannot_hold(kind) } else { full() }),
    }
}

/// Puts `node` between `child` and its parent. The child's branch moves down if it must.
pub fn insert_above(behaviour: &mut Behaviour, node: Id, child: Id) -> Result<(), Refusal> {
    let tree = tree_of(behaviour)?;
    let slot = can_insert(tree, node, child)?;
    unlink(tree, &HashSet::from([node]));
    replace(tree, child, node);
    if tree.root == Some(node) {
        tree.root = Some(top_above(tree, node));
    }
    let branch = tree.branch(child);
    let slot = if let Slot::Nth(_) = slot { place_by_position(behaviour, node, child) } else { slot };
    put(&mut node_mut(behaviour, node)?.kind, slot, child);
    let parent = tree_of(behaviour)?.parents().get(&node).map(|&(parent, _)| parent);
    let mut push_below = |upper: Id, lower: Id, parts: &[Id]| {
        let lack = centre_of(behaviour, upper).y + DROP - centre_of(behaviour, lower).y;
        shift(behaviour, parts, vec2(0.0, lack.max(0.0)));
    };
    parent.into_iter().for_each(|parent| push_below(parent, node, &[node]));
    push_below(node, child, &branch);
    layout::push_aside(behaviour, None, &[&branch[..], &[node]].concat());
    Ok(())
}

pub fn toggle_continuous(behaviour: &mut Behaviour, id: Id) -> Result<(), Refusal> {
    let node = node_mut(behaviour, id)?;
    if node.continuous.take().is_none() {
        if !node.kind.can_be_continuous() {
            return Err(Refusal::new(
                "Only an action, a goal, a group or a call can be continuous. Wrap it in a goal.",
            ));
        }
        node.continuous = Some(Continuous::default());
    }
    Ok(())
}

pub fn toggle_collapsed(behaviour: &mut Behaviour, id: Id) -> Result<(), Refusal> {
    let is_leaf = match &behaviour.graph {
        Graph::Machine(machine) => machine.children(Some(id)).is_empty(),
        Graph::Tree(tree) => tree.nodes.get(&id).ok_or_else(Refusal::gone)?.kind.children().is_empty(),
        Graph::Table(_) | Graph::Drives(_) => return Err(not_a_tree()),
    };
    if !behaviour.markup.collapsed.remove(&id) && !is_leaf {
        behaviour.markup.collapsed.insert(id);
    }
    Ok(())
}

/// Every link to `old`, and the root if it is that, now leads to `new`.
pub fn replace(tree: &mut Tree, old: Id, new: Id) {
    let swap = |id: Id| Some(if id == old { new } else { id });
    tree.root = tree.root.and_then(swap);
    tree.nodes.values_mut().for_each(|node| relink(&mut node.kind, swap));
}

fn unlink(tree: &mut Tree, nodes: &HashSet<Id>) {
    tree.nodes.values_mut().for_each(|node| relink(&mut node.kind, |id| Some(id).filter(|id| !nodes.contains(id))));
}

fn take_children(kind: &mut NodeKind) -> Vec<(Slot, Id)> {
    let children = kind.children();
    relink(kind, |_| None);
    children
}

/// Changes each link to a child, and drops those for which `change` gives nothing.
pub fn relink(kind: &mut NodeKind, change: impl Fn(Id) -> Option<Id>) {
    use NodeKind::*;
    let keep = |id: &mut Id| change(*id).map(|new| *id = new).is_some();
    match kind {
        Goal { condition, action, .. } => {
            (*condition, *action) = (condition.and_then(&change), action.and_then(&change))
        }
        Group { children, .. } => children.retain_mut(keep),
        Priority { rows, .. } => rows.retain_mut(|row| keep(&mut row.child)),
        WeightedChoice { options, .. } => options.retain_mut(|option| keep(&mut option.child)),
        Not(child)
        | Repeat { child, .. }
        | TimeLimit { child, .. }
        | Cooldown { child, .. }
        | ForEach { child, .. } => {
            *child = child.and_then(&change);
        }
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => {}
    }
}

/// Hangs a child in a slot, in place of any that a single slot holds.
pub fn put(kind: &mut NodeKind, slot: Slot, id: Id) {
    use NodeKind::*;
    match (kind, slot) {
        (Goal { condition, .. }, Slot::Side(Side::Condition)) => *condition = Some(id),
        (Goal { action, .. }, _) => *action = Some(id),
        (Group { children, .. }, Slot::Nth(n)) => children.insert(n.min(children.len()), id),
        (Priority { rows, .. }, Slot::Nth(n)) => rows.insert(n.min(rows.len()), Row::new("", id)),
        (WeightedChoice { options, .. }, Slot::Nth(n)) => {
            options.insert(n.min(options.len()), Weighted { weight: "1".into(), child: id });
        }
        (
            Not(child)
            | Repeat { child, .. }
            | TimeLimit { child, .. }
            | Cooldown { child, .. }
            | ForEach { child, .. },
            _,
        ) => *child = Some(id),
        (Group { .. } | Priority { .. } | WeightedChoice { .. }, Slot::Side(_) | Slot::Only) => {}
        (Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. }, _) => {}
    }
}
