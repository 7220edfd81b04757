//! A goal tree as cards and wires, in the thesis's notation.

use std::collections::{HashMap, HashSet};

use super::tidy::place;
use super::{Card, Diagram, Link, Tie, tidy_tree};
use crate::project::{Behaviour, Id, NodeKind, Pace, Side, Slot, Tree};
use crate::words::Words;

/// What a node takes from those above it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    side: Option<Side>,
    runs: bool,
    /// The card of the collapsed node that hides it.
    folded_into: Option<usize>,
}

pub(super) fn fill(diagram: &mut Diagram, behaviour: &Behaviour, tree: &Tree, words: Words<'_, '_>) {
    let mut inherited: HashMap<Id, Inherited> = HashMap::new();
    let (mut cards, mut wires) = (Vec::<Card>::new(), Vec::new());
    for node in tree.document_order().iter().filter_map(|id| tree.nodes.get(id)) {
        let mut own = *inherited.entry(node.id).or_default();
        own.runs = (own.runs || tree.root == Some(node.id)) && !node.disabled;
        match own.folded_into {
            Some(card) => {
                cards[card].folded += 1;
                diagram.hidden_in.insert(node.id, cards[card].id);
            }
            None => {
                own.folded_into = behaviour.markup.collapsed.contains(&node.id).then_some(cards.len());
                cards.push(Card { idle: !own.runs, ..Card::of_node(node, words) });
            }
        }
        let children = node.kind.children();
        for &(slot, child) in &children {
            let side = if let Slot::Side(side) = slot { Some(side) } else { own.side };
            inherited.entry(child).or_insert(Inherited { side, ..own });
            if own.folded_into.is_none() {
                let tie = Tie::Wire { slot, siblings: children.len(), upwards: side == Some(Side::Condition) };
                wires.push((cards.len() - 1, child, tie, label(&node.kind, slot, children.len(), side, words)));
            }
        }
    }
    place(&mut cards, &behaviour.layout, |cards| tidy_tree::arrange(tree, cards));
    cards.into_iter().for_each(|card| _ = diagram.push(card));
    let mut drawn = HashSet::new();
    for (from, child, tie, label) in wires {
        if let Some(to) = diagram.index_of(child).filter(|&to| drawn.insert((from, to))) {
            diagram.links.push(Link::new(child, tie, (from, to), &label));
        }
    }
}

fn label(parent: &NodeKind, slot: Slot, siblings: usize, side: Option<Side>, words: Words<'_, '_>) -> String {
    match (parent, slot) {
        (_, Slot::Side(Side::Condition)) => "when".into(),
        (_, Slot::Side(Side::Action)) => "do".into(),
        (NodeKind::Priority(rows), Slot::Nth(n)) if rows[n].when.is_blank() => format!("{} · otherwise", n + 1),
        (NodeKind::Priority(rows), Slot::Nth(n)) => format!("{} · if {}", n + 1, words.formula(&rows[n].when)),
        (NodeKind::WeightedChoice(options), Slot::Nth(n)) => format!("weight {}", words.formula(&options[n].weight)),
        // A group's card shows only a pace that was chosen, and bare numbers would read as one after another.
        (&NodeKind::Group { op, pace: None, .. }, Slot::Nth(n @ 1..)) if Pace::usual(op, side) == Pace::Together => {
            format!("{} · together", n + 1)
        }
        (_, Slot::Nth(n)) if siblings > 1 => (n + 1).to_string(),
        _ => String::new(),
    }
}
