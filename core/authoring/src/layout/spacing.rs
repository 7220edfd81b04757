//! Keeps ordinary edits from putting one card on another, by moving as little as it can.

use std::collections::{BTreeMap, HashMap, HashSet};

use emath::{Rect, Vec2, vec2};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Id, Machine, Part, Project, StateKind};

use super::tidy::cards_in;
use super::{Card, make_room, snapped, union};
use crate::layout::shift;

/// Cards nearer than this are touching, and are moved to be `GAP` apart.
const TOUCH: f32 = 6.0;
const GAP: f32 = 20.0;

/// Each card that an edit has made larger pushes aside those that it has come to cover.
pub(crate) fn keep_apart(before: &Project, after: &mut Project) {
    let mut moves = Vec::new();
    for (place, now) in after.behaviours.iter().enumerate() {
        let is_edited = |then: &&Behaviour| then.graph != now.graph || then.markup != now.markup;
        let Some(then) = before.behaviour(now.id).filter(is_edited) else { continue };
        let vocabulary = Vocabulary::new(after);
        let words = Words::new(&vocabulary);
        for (level, former_sizes) in grown(then, now, words) {
            let cards = solid_cards(now, level, words);
            let former = |&(id, rect): &(Id, Rect)| {
                former_sizes.get(&id).map_or(rect, |&size| Rect::from_center_size(rect.center(), size))
            };
            let pushers = former_sizes.keys().copied().collect();
            let pushed = push(&cards, &cards.iter().map(former).collect::<Vec<_>>(), &pushers, false);
            moves.extend(pushed.into_iter().map(|pushed| (place, pushed)));
        }
    }
    moves.into_iter().for_each(|(place, (id, by))| shift(&mut after.behaviours[place], &[id], by));
}

/// On each level, the cards that have grown, with the sizes that they had.
fn grown(then: &Behaviour, now: &Behaviour, words: Words<'_, '_>) -> BTreeMap<Option<Id>, HashMap<Id, Vec2>> {
    let mut levels: BTreeMap<_, HashMap<_, _>> = BTreeMap::new();
    let mut compare = |level: Option<Id>, old: Card, new: Card| {
        if (new.rect.size() - old.rect.size()).max_elem() > 0.0 {
            levels.entry(level).or_default().insert(new.id, old.rect.size());
        }
    };
    let parents = now.machine().map(Machine::parents).unwrap_or_default();
    for part in now.parts() {
        match part {
            Part::Node(node) => {
                if let Some(Part::Node(old)) = then.part(node.id)
                    && old != node
                {
                    compare(None, Card::of_node(old, words), Card::of_node(node, words));
                }
            }
            Part::State(state) => {
                let Some(old) = then.machine().and_then(|machine| machine.states.get(&state.id)) else { continue };
                let [was_collapsed, is_collapsed] = [then, now].map(|it| it.markup.collapsed.contains(&state.id));
                if old != state || was_collapsed != is_collapsed {
                    let level = parents.get(&state.id).copied();
                    let holder = level.and_then(|level| now.part(level));
                    let is_region = matches!(holder, Some(Part::State(holder)) if holder.kind == StateKind::Parallel);
                    let old = Card::of_state(old, is_region, was_collapsed, words);
                    compare(level, old, Card::of_state(state, is_region, is_collapsed, words));
                }
            }
            // Their diagrams make room for them.
            Part::Transition { .. } | Part::InTable { .. } | Part::Drive(_) | Part::Program(_) | Part::Resource(_) => {}
        }
    }
    for (&id, note) in now.markup.remarks.iter().filter(|(_, remark)| remark.frame.is_none()) {
        if let Some(old) = then.markup.remarks.get(&id).filter(|old| old.text != note.text) {
            compare(note.inside, Card::of_remark(id, old), Card::of_remark(id, note));
        }
    }
    levels
}

fn solid_cards(behaviour: &Behaviour, level: Option<Id>, words: Words<'_, '_>) -> Vec<(Id, Rect)> {
    let notes = behaviour.markup.remarks.iter().filter(|(_, remark)| remark.inside == level && remark.frame.is_none());
    let cards = cards_in(words, behaviour, level).into_iter().chain(notes.map(|(&id, note)| Card::of_remark(id, note)));
    cards.map(|card| (card.id, card.rect)).collect()
}

/// These parts stay where they are, and whatever they cover gives way.
pub(crate) fn push_aside(behaviour: &mut Behaviour, level: Option<Id>, parts: &[Id]) {
    let (cards, pushers) =
        (solid_cards(behaviour, level, Words::plain()), parts.iter().copied().collect::<HashSet<_>>());
    let former: Vec<Rect> =
        cards.iter().map(|(id, rect)| if pushers.contains(id) { Rect::NOTHING } else { *rect }).collect();
    push(&cards, &former, &pushers, true).into_iter().for_each(|(id, by)| shift(behaviour, &[id], by));
}

/// How far each card must move. A card that is pushed pushes others in turn, and keeps its direction, so this ends.
/// Cards that overlapped in their `former` places are left so.
fn push(cards: &[(Id, Rect)], former: &[Rect], pushers: &HashSet<Id>, are_fixed: bool) -> Vec<(Id, Vec2)> {
    let mut rects: Vec<Rect> = cards.iter().map(|card| card.1).collect();
    let mut pending: Vec<usize> = (0..cards.len()).filter(|&index| pushers.contains(&cards[index].0)).collect();
    let (fixed, free): (Vec<usize>, Vec<usize>) =
        (0..cards.len()).partition(|&index| are_fixed && pushers.contains(&cards[index].0));
    let mut directions = vec![None; cards.len()];
    for _ in 0..64 * cards.len() {
        let Some(pusher) = pending.pop() else { break };
        for &other in &free {
            let covers = |rects: &[Rect], one: usize| {
                rects[one].expand(TOUCH).intersects(rects[other]) && !former[one].intersects(former[other])
            };
            if other == pusher || !covers(&rects, pusher) {
                continue;
            }
            let usual = directions[pusher].unwrap_or_else(|| away(rects[pusher], rects[other]));
            let direction: Vec2 = *directions[other].get_or_insert(usual);
            let mut obstacle = Some(pusher);
            while let Some(one) = obstacle {
                let reach = (rects[one].size() + rects[other].size()).dot(direction.abs()) / 2.0 + GAP;
                let lead = (rects[other].center() - rects[one].center()).dot(direction);
                rects[other] = rects[other].translate(direction * (reach - lead).ceil());
                obstacle = fixed.iter().copied().find(|&one| covers(&rects, one));
            }
            pending.push(other);
        }
    }
    cards
        .iter()
        .zip(rects)
        .filter(|(card, rect)| card.1 != *rect)
        .map(|(card, rect)| (card.0, rect.min - card.1.min))
        .collect()
}

/// Sideways for a card in the same row, and otherwise the shorter way out.
fn away(from: Rect, card: Rect) -> Vec2 {
    let apart = card.center() - from.center();
    let depth = (from.size() + card.size()) / 2.0 - apart.abs();
    let is_in_row = apart.y.abs() < from.height().min(card.height()) / 2.0;
    if is_in_row || depth.x < depth.y { vec2(apart.x.signum(), 0.0) } else { vec2(0.0, apart.y.signum()) }
}

/// Lines cards up on their middle, and spreads any that would then overlap. `across` is the way that they move.
pub fn line_up(behaviour: &mut Behaviour, level: Option<Id>, mut cards: Vec<(Id, Rect)>, across: Vec2) {
    let along = across.yx();
    let middle = snapped(union(cards.iter().map(|card| Rect::from_pos(card.1.center()))).center());
    let place = |rect: Rect, axis: Vec2| rect.center().to_vec2().dot(axis);
    cards.sort_by(|a, b| {
        place(a.1, along).total_cmp(&place(b.1, along)).then(place(a.1, across).total_cmp(&place(b.1, across)))
    });
    let mut end = f32::NEG_INFINITY;
    for &(id, rect) in &cards {
        let (half, centre) = (rect.size().dot(along) / 2.0, place(rect, along));
        let spread = if centre - half < end + TOUCH { end + 2.0 * GAP + half } else { centre };
        shift(behaviour, &[id], (middle - rect.center()) * across + along * (spread - centre));
        end = spread + half;
    }
    make_room(behaviour, level, &cards.iter().map(|card| card.0).collect::<Vec<_>>());
}
