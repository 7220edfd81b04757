//! Automatic layout. Nothing here runs unless it is asked for, so a hand-made layout stays as it is.

use std::collections::HashSet;

use emath::{Rect, Vec2, vec2};
use ethogram_compiler::vocabulary::{Family, Vocabulary};
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Graph, Id, Layout, Project};

use super::machine_diagram::Level;
use super::{Card, CardShape, tidy_machine, tidy_tree, to_point, to_spot, union};

const CLEARANCE: f32 = 16.0;

/// Lays out a whole tree, or every level of a machine.
pub fn tidy(behaviour: &mut Behaviour) {
    let nested: Vec<Id> = match &behaviour.graph {
        Graph::Machine(machine) => {
            machine.states.values().filter(|it| !it.children.is_empty()).map(|it| it.id).collect()
        }
        Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => Vec::new(),
    };
    for level in std::iter::once(None).chain(nested.into_iter().map(Some)) {
        tidy_level(behaviour, level);
    }
}

/// Lays out one canvas. Frames follow what they held, and notes step out of the way.
pub fn tidy_level(behaviour: &mut Behaviour, level: Option<Id>) {
    match behaviour.graph {
        // Cards with no spot stand in columns, and make room for each other as they grow.
        Graph::Drives(_) => return behaviour.layout.clear(),
        Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_) => {}
    }
    let before = cards(behaviour, level);
    let mut after = before.clone();
    arrange(behaviour, level, &mut after);
    store(behaviour, &after);
    super::untangle::untangle(behaviour, level, &mut after);
    let mut taken: Vec<Rect> = after.iter().map(|card| card.rect).collect();
    for (&id, remark) in behaviour.markup.remarks.iter_mut().filter(|(_, remark)| remark.inside == level) {
        let Card { rect, shape, .. } = Card::of_remark(id, remark);
        let held = before.iter().zip(&after).filter(|(card, _)| rect.contains_rect(card.rect));
        let around = union(held.map(|(_, card)| card.rect)).expand(10.0);
        if shape == CardShape::Frame && around.is_positive() {
            let around = around.with_min_y(around.top() - 26.0);
            (remark.at, remark.frame) = (to_spot(around.center()), Some(to_spot(around.size().to_pos2())));
        } else {
            let moved = rect.translate(free_offset(&[rect], &taken));
            remark.at = to_spot(moved.center());
            taken.push(moved);
        }
    }
}

/// Lays out some states, or some nodes with their branches, near where they are. The rest stays put.
pub fn tidy_parts(behaviour: &mut Behaviour, level: Option<Id>, parts: &[Id]) {
    let chosen: HashSet<Id> = behaviour.graph.with_branches(parts).into_iter().collect();
    let (mut moving, fixed): (Vec<_>, Vec<_>) =
        cards(behaviour, level).into_iter().partition(|card| chosen.contains(&card.id));
    let Some(anchor) = moving.first().map(|card| card.rect.center()) else { return };
    arrange(behaviour, level, &mut moving);
    let back = anchor - moving[0].rect.center();
    shift(&mut moving, back);
    step_aside(behaviour, level, &mut moving, &fixed, &[]);
    store(behaviour, &moving);
}

/// Moves these parts, as one, to the nearest place where they cover nothing else on their canvas.
pub fn make_room(behaviour: &mut Behaviour, level: Option<Id>, parts: &[Id]) {
    let chosen: HashSet<&Id> = parts.iter().collect();
    let (mut moving, fixed): (Vec<_>, Vec<_>) =
        cards(behaviour, level).into_iter().partition(|card| chosen.contains(&card.id));
    let moved_by = step_aside(behaviour, level, &mut moving, &fixed, parts);
    behaviour.layout.extend(moving.iter().map(|card| (card.id, to_spot(card.rect.center()))));
    let remarks: Vec<Id> = parts.iter().copied().filter(|id| behaviour.markup.remarks.contains_key(id)).collect();
    crate::layout::shift(behaviour, &remarks, moved_by);
}

/// Stores the spots at which parts without one are being shown, so that an edit leaves them there.
pub fn fill_in_spots(behaviour: &mut Behaviour, level: Option<Id>) {
    let is_complete = behaviour.parts().all(|part| !part.has_spot() || behaviour.layout.contains_key(&part.id()));
    for card in if is_complete { Vec::new() } else { cards(behaviour, level) } {
        behaviour.layout.entry(card.id).or_insert(to_spot(card.rect.center()));
    }
}

/// Where every card of a set of drives is shown, inherited ones too. Storing this keeps them there through an edit.
pub fn spots_of_drives(project: &Project, behaviour: Id) -> Option<Layout> {
    let (behaviour, vocabulary) =
        (project.behaviour(behaviour).filter(|it| it.graph.can_inherit())?, Vocabulary::new(project));
    let cards =
        super::drives_diagram::cards(behaviour, &Family::of(behaviour, Some(&vocabulary)), Words::new(&vocabulary));
    Some(cards.iter().map(|card| (card.id, to_spot(card.rect.center()))).collect())
}

/// Every node, or every state of a level, where it is now.
pub fn cards(behaviour: &Behaviour, level: Option<Id>) -> Vec<Card> {
    cards_in(Words::plain(), behaviour, level)
}

pub(super) fn cards_in(words: Words<'_, '_>, behaviour: &Behaviour, level: Option<Id>) -> Vec<Card> {
    let mut cards: Vec<Card> = match &behaviour.graph {
        Graph::Drives(_) => return super::drives_diagram::own_cards(behaviour),
        Graph::Tree(tree) => tree.document_order().iter().map(|id| Card::of_node(&tree.nodes[id], words)).collect(),
        Graph::Machine(machine) => Level::of(machine, level).cards(behaviour, words),
        Graph::Table(_) => Vec::new(),
    };
    place(&mut cards, &behaviour.layout, |cards| arrange(behaviour, level, cards));
    cards
}

/// Puts cards on their spots. Those without one are arranged to the right of the rest.
pub(super) fn place(cards: &mut [Card], layout: &Layout, arrange: impl FnOnce(&mut [Card])) {
    let (mut taken, mut missing) = (Rect::NOTHING, Vec::new());
    for (index, card) in cards.iter_mut().enumerate() {
        match layout.get(&card.id) {
            Some(&spot) => {
                card.rect.set_center(to_point(spot));
                taken = taken.union(card.rect);
            }
            None => missing.push(index),
        }
    }
    if missing.is_empty() {
        return;
    }
    let mut loose: Vec<Card> = missing.iter().map(|&index| cards[index].clone()).collect();
    arrange(&mut loose);
    if taken.is_positive() {
        let corner = union(loose.iter().map(|card| card.rect)).left_top();
        shift(&mut loose, taken.right_top() + vec2(64.0, 0.0) - corner);
    }
    missing.into_iter().zip(loose).for_each(|(index, card)| cards[index] = card);
}

fn arrange(behaviour: &Behaviour, level: Option<Id>, cards: &mut [Card]) {
    match &behaviour.graph {
        Graph::Drives(_) => {}
        Graph::Tree(tree) => tidy_tree::arrange(tree, cards),
        Graph::Table(_) => {}
        Graph::Machine(machine) => tidy_machine::arrange(machine, &Level::of(machine, level), cards),
    }
}

/// The transitions that leave a tidied state find their own way again.
fn store(behaviour: &mut Behaviour, cards: &[Card]) {
    behaviour.layout.extend(cards.iter().map(|card| (card.id, to_spot(card.rect.center()))));
    match &behaviour.graph {
        Graph::Machine(machine) => {
            let leaving = cards.iter().filter_map(|card| machine.states.get(&card.id)).flat_map(|it| &it.transitions);
            leaving.for_each(|transition| _ = behaviour.markup.bends.remove(&transition.id));
        }
        Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => {}
    }
}

fn shift(cards: &mut [Card], by: Vec2) {
    cards.iter_mut().for_each(|card| card.rect = card.rect.translate(by));
}

fn step_aside(behaviour: &Behaviour, level: Option<Id>, moving: &mut [Card], fixed: &[Card], carried: &[Id]) -> Vec2 {
    let notes = behaviour.markup.remarks.iter().filter(|(_, remark)| remark.inside == level && remark.frame.is_none());
    let notes = notes.filter(|(id, _)| !carried.contains(id)).map(|(&id, note)| Card::of_remark(id, note).rect);
    let taken: Vec<Rect> = fixed.iter().map(|card| card.rect).chain(notes).collect();
    let offset = free_offset(&moving.iter().map(|card| card.rect).collect::<Vec<_>>(), &taken);
    shift(moving, offset);
    offset
}

/// The least move, sideways for choice, after which `moving` is clear of all that is `taken`.
fn free_offset(moving: &[Rect], taken: &[Rect]) -> Vec2 {
    const REACH: i16 = 20;
    const STEP: Vec2 = vec2(24.0, 40.0);
    let whole = union(moving.iter().copied());
    let outline = if moving.len() > 64 { &[whole][..] } else { moving };
    let around = whole.expand2(STEP * f32::from(REACH + 1));
    let near: Vec<Rect> =
        taken.iter().filter(|rect| rect.intersects(around)).map(|rect| rect.expand(CLEARANCE)).collect();
    let mut steps: Vec<(i16, i16)> = (0..=REACH).flat_map(|y| (-REACH..=REACH).rev().map(move |x| (x, y))).collect();
    steps.sort_by_key(|&(x, y)| x * x + 16 * y * y);
    let is_free = |&by: &Vec2| !outline.iter().any(|own| near.iter().any(|rect| rect.intersects(own.translate(by))));
    let below_all = || vec2(0.0, union(taken.iter().copied()).bottom() + 2.0 * CLEARANCE - whole.top());
    steps.into_iter().map(|(x, y)| STEP * vec2(x.into(), y.into())).find(is_free).unwrap_or_else(below_all)
}
