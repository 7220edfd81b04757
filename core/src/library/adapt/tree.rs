//! The edit sequence between two goal trees.

use std::collections::{BTreeMap, BTreeSet};

use ethogram_authoring::edit;
use ethogram_authoring::layout::sockets;
use ethogram_compiler::words::Words;
use ethogram_model::Refusal;
use ethogram_model::project::{Behaviour, Id, Node, NodeKind, Slot, Tree};

use super::{Change, Difference, place_near};
use crate::library::shape::is_unfilled;

/// Keeps only the nodes that have a new id.
pub(super) fn renumber(tree: &mut Tree, new_ids: &BTreeMap<Id, Id>) {
    let first = tree.document_order().into_iter().find_map(|id| new_ids.get(&id).copied());
    for mut node in std::mem::replace(tree, Tree { root: first, ..Tree::default() }).nodes.into_values() {
        edit::relink(&mut node.kind, |child| new_ids.get(&child).copied());
        new_ids.get(&node.id).map(|&id| tree.insert(Node { id, ..node }));
    }
}

fn childless(kind: &NodeKind) -> NodeKind {
    let mut kind = kind.clone();
    edit::relink(&mut kind, |_| None);
    kind
}

/// The node with those settings that the sketch gives it. What the sketch leaves off stays as it is.
fn with_settings_of(own: &Node, asked: &Node) -> Node {
    Node {
        continuous: asked.continuous.clone(),
        uninterruptible: own.uninterruptible || asked.uninterruptible,
        clean_up: if asked.clean_up.is_empty() { own.clean_up.clone() } else { asked.clean_up.clone() },
        forced: asked.forced.or(own.forced),
        run_limit: asked.run_limit.or(own.run_limit),
        ..own.clone()
    }
}

/// Whether the sketch says something else of a node. What it leaves blank matches anything.
fn differs(own: &Node, asked: &Node) -> bool {
    let is_same_kind = std::mem::discriminant(&own.kind) == std::mem::discriminant(&asked.kind);
    let is_same = childless(&own.kind) == childless(&asked.kind) && *own == with_settings_of(own, asked);
    !(is_same || (is_same_kind && is_unfilled(&asked.kind))) || !(asked.name.is_empty() || asked.name == own.name)
}

/// Whether a child hangs from its parent as in the sketch: in that slot, under that guard, and after the same siblings.
fn hangs_as_asked(own: &Node, asked: &Node, child: Id) -> bool {
    let (present, wanted) = (own.kind.children(), asked.kind.children());
    let slot = |all: &[(Slot, Id)]| all.iter().find(|it| it.1 == child).map(|it| it.0);
    let before = |all: &[(Slot, Id)], other: Id| all.iter().take_while(|it| it.1 != child).any(|it| it.1 == other);
    let is_sibling = |id: Id| present.iter().any(|it| it.1 == id);
    match (slot(&present), slot(&wanted)) {
        (Some(Slot::Nth(_)), Some(Slot::Nth(_))) => {
            own.kind.guard_of(child) == asked.kind.guard_of(child)
                && wanted.iter().all(|&(_, it)| !before(&wanted, it) || !is_sibling(it) || before(&present, it))
        }
        (present, wanted) => present == wanted,
    }
}

pub(super) fn compare(goal: &Tree, own: &Tree, inserted: &BTreeSet<Id>, found: &mut Vec<Difference>) {
    let (words, wanted_parents, parents) = (Words::plain(), goal.parents(), own.parents());
    for asked in goal.document_order().iter().map(|id| &goal.nodes[id]) {
        let id = asked.id;
        let Some(node) = own.nodes.get(&id) else {
            found.push(Difference::new(Change::Add(id), None, format!("Add “{}”", words.node(asked))));
            continue;
        };
        let name = words.node(node);
        if differs(node, asked) {
            let text = match words.node(asked) {
                new if new == name => format!("Give “{name}” its settings from the sketch"),
                new => format!("Change “{name}” to “{new}”"),
            };
            found.push(Difference::new(Change::Relabel(id), Some(id), text));
        }
        let present = parents.get(&id).map(|it| it.0);
        let text = match wanted_parents.get(&id).map(|it| (&goal.nodes[&it.0], own.nodes.get(&it.0))) {
            Some((above, Some(own_above))) if !hangs_as_asked(own_above, above, id) => {
                format!("Hang “{name}” below “{}”, as in the sketch", words.node(own_above))
            }
            None if goal.root == Some(id) && own.root != Some(id) => format!("Make “{name}” the root"),
            None if present.is_some_and(|above| goal.nodes.contains_key(&above)) => format!("Detach “{name}”"),
            _ => continue,
        };
        found.push(Difference::new(Change::Move(id), Some(id), text));
    }
    for id in own.document_order().into_iter().filter(|id| inserted.contains(id) && !goal.nodes.contains_key(id)) {
        let text = format!("Remove “{}”, which is not in the sketch", words.node(&own.nodes[&id]));
        found.push(Difference::new(Change::Remove(id), Some(id), text));
    }
}

fn tree_of(own: &mut Behaviour) -> Result<&mut Tree, Refusal> {
    own.tree_mut().ok_or_else(Refusal::gone)
}

pub(super) fn accept(goal: &Tree, change: Change, own: &mut Behaviour) -> Result<(), Refusal> {
    let asked = |id: Id| goal.nodes.get(&id).ok_or_else(Refusal::gone);
    match change {
        Change::Add(id) => {
            let asked = asked(id)?;
            tree_of(own)?.insert(Node { kind: childless(&asked.kind), ..asked.clone() });
            place_near(own, None, id, goal.parents().get(&id).map(|it| it.0));
            asked.kind.children().into_iter().map(|it| it.1).chain([id]).try_for_each(|id| hang(goal, id, own))
        }
        Change::Remove(id) => {
            // Its first child takes its place. Unlike deleting on the canvas, this dissolves no group around it.
            let tree = tree_of(own)?;
            match tree.nodes.remove(&id).and_then(|node| node.kind.children().first().copied()) {
                Some((_, heir)) => edit::replace(tree, id, heir),
                None => edit::disconnect(own, id)?,
            }
            tree_of(own)?.root.take_if(|root| *root == id);
            own.layout.remove(&id);
            own.markup.collapsed.remove(&id);
            Ok(())
        }
        Change::Relabel(id) => relabel(asked(id)?, own),
        Change::Move(id) => hang(goal, id, own),
        Change::Link(..) | Change::Unlink(..) => Err(Refusal::gone()),
    }
}

fn relabel(asked: &Node, own: &mut Behaviour) -> Result<(), Refusal> {
    let node = edit::node_mut(own, asked.id)?;
    if !asked.name.is_empty() {
        node.name.clone_from(&asked.name);
    }
    if differs(node, asked) {
        let before = std::mem::replace(&mut node.kind, childless(&asked.kind));
        let is_same_kind = std::mem::discriminant(&before) == std::mem::discriminant(&asked.kind);
        *node = with_settings_of(node, asked);
        for (slot, child) in before.children() {
            if sockets(&asked.kind).iter().any(|it| std::mem::discriminant(it) == std::mem::discriminant(&slot)) {
                edit::put(&mut node.kind, slot, child);
                node.kind.copy_guard(&before, child);
            }
        }
        if !is_same_kind {
            node.name.clone_from(&asked.name);
        }
    }
    Ok(())
}

/// Puts a node where the sketch has it, if both it and its parent are there.
fn hang(goal: &Tree, id: Id, own: &mut Behaviour) -> Result<(), Refusal> {
    if !tree_of(own)?.nodes.contains_key(&id) {
        return Ok(());
    }
    let Some(&(parent, slot)) = goal.parents().get(&id) else {
        return if goal.root == Some(id) { edit::make_root(own, id) } else { edit::disconnect(own, id) };
    };
    let (asked, tree) = (&goal.nodes[&parent], tree_of(own)?);
    let Some(above) = tree.nodes.get(&parent) else { return Ok(()) };
    let must_change = std::mem::discriminant(&above.kind) != std::mem::discriminant(&asked.kind);
    if tree.branch(id).contains(&parent) {
        edit::disconnect(own, parent)?;
    }
    edit::disconnect(own, id)?;
    if must_change {
        relabel(asked, own)?;
    }
    let (wanted, kind) = (asked.kind.children(), &mut edit::node_mut(own, parent)?.kind);
    let is_earlier = |sibling: &(Slot, Id)| wanted.iter().take_while(|it| it.1 != id).any(|it| it.1 == sibling.1);
    let after_earlier = kind.children().iter().rposition(is_earlier).map_or(0, |place| place + 1);
    edit::put(kind, if let Slot::Nth(_) = slot { Slot::Nth(after_earlier) } else { slot }, id);
    kind.copy_guard(&asked.kind, id);
    let tree = tree_of(own)?;
    if tree.root == Some(id) {
        tree.root = Some(edit::top_above(tree, parent));
    }
    Ok(())
}
