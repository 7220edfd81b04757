//! A goal tree as cards and wires, in the thesis's notation.

use std::collections::{HashMap, HashSet};

use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Guard, Id, NodeKind, Side, Slot, Tree};

use super::tidy::place;
use super::{Card, Diagram, Link, Tie, tidy_tree};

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
    let place = match slot {
        Slot::Side(Side::Condition) => return "when".into(),
        Slot::Side(Side::Action) => return "do".into(),
        Slot::Only => return String::new(),
        Slot::Nth(place) => place,
    };
    let number = place + 1;
    // A group's card shows only a pace that was chosen, and bare numbers would read as one after another.
    let is_together_unsaid = matches!(parent, NodeKind::Group { pace: None, .. }) && parent.runs_together(side);
    match parent.guard(place) {
        Some(Guard::Row(row)) if row.when.is_blank() && place == 0 => format!("{number} · always"),
        Some(Guard::Row(row)) if row.when.is_blank() => format!("{number} · otherwise"),
        Some(Guard::Row(row)) => format!("{number} · if {}", words.formula(&row.when)),
        Some(Guard::Weight(weight)) => format!("weight {}", words.formula(weight)),
        None if is_together_unsaid && place > 0 => format!("{number} · together"),
        None if siblings > 1 => number.to_string(),
        None => String::new(),
    }
}
