//! Rearranges a level of a machine whose rows leave arrows and labels on top of things.
//!
//! States are shuffled on a grid by simulated annealing, judged by straight lines. A few such layouts, each roomier
//! than the last, are then drawn for real, and the clearest is kept. The seeds are fixed, so the result is too.

use emath::{Pos2, Rect, Vec2, pos2, vec2};
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Graph, Id};
use ethogram_runtime::internal::Random;

use super::clash::cuts;
use super::{Card, Diagram, to_spot};

/// The search grows with the square of the arrows, and each drawing with the whole machine.
const MOST_STATES: usize = 24;
const MOST_LINKS: usize = 60;
const MOST_IN_MACHINE: usize = 400;
const ATTEMPTS: u64 = 8;
const STEPS_PER_STATE: usize = 150;

/// `cards` are the level's, as they are stored in the behaviour. Both are changed.
pub(super) fn untangle(behaviour: &mut Behaviour, level: Option<Id>, cards: &mut [Card]) {
    let is_worth_trying = match &behaviour.graph {
        Graph::Machine(machine) => machine.states.len() <= MOST_IN_MACHINE,
        Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => false,
    };
    if !is_worth_trying || !(2..=MOST_STATES).contains(&cards.len()) {
        return;
    }
    // Notes are moved out of the way afterwards.
    let remarks = std::mem::take(&mut behaviour.markup.remarks);
    let rows = Diagram::of(behaviour, level, Words::plain());
    let mut pairs: Vec<[usize; 2]> = rows.links.iter().map(|it| [it.from.min(it.to), it.from.max(it.to)]).collect();
    pairs.retain(|&[a, b]| a != b && b < cards.len());
    pairs.sort_unstable();
    pairs.dedup();
    let mut put = |behaviour: &mut Behaviour, spots: &[Pos2]| {
        for (card, &spot) in cards.iter_mut().zip(spots) {
            card.rect.set_center(spot);
            behaviour.layout.insert(card.id, to_spot(spot));
        }
    };
    let own = &rows.cards[..rows.cards.iter().take_while(|card| card.shape.is_state()).count()];
    let clutter = if rows.links.len() <= MOST_LINKS { rows.clutter() } else { 0.0 };
    let mut best: (f32, Vec<Pos2>) = (clutter, own.iter().map(|card| card.rect.center()).collect());
    for attempt in 0..ATTEMPTS {
        if best.0 == 0.0 {
            break;
        }
        let spots = anneal(own, &pairs, attempt);
        put(behaviour, &spots);
        let clutter = Diagram::of(behaviour, level, Words::plain()).clutter();
        if clutter < best.0 {
            best = (clutter, spots);
        }
    }
    put(behaviour, &best.1);
    behaviour.markup.remarks = remarks;
}

fn anneal(cards: &[Card], pairs: &[[usize; 2]], attempt: u64) -> Vec<Pos2> {
    let largest = cards.iter().fold(Vec2::ZERO, |size, card| size.max(card.rect.size()));
    let pitch = largest + vec2(176.0, 112.0) * (1.0 + 0.08 * attempt as f32);
    let columns = (cards.len() as f32 * 1.6).sqrt().ceil() as usize;
    // Every other row is set half a column aside, which gives a state six neighbours.
    let cell = |index: usize| {
        let (column, row) = (index % columns, index / columns);
        pos2((column as f32 + (row % 2) as f32 / 2.0) * pitch.x, row as f32 * pitch.y).round()
    };
    // The first of these are the cards' places, and the rest are free.
    let mut spots: Vec<Pos2> = (0..columns * columns).map(cell).collect();
    let (mut random, steps) = (Random::seeded(attempt), STEPS_PER_STATE * cards.len());
    let mut now = tangle(cards, pairs, &spots);
    for step in 0..steps {
        let [card, other, luck] = [cards.len(), spots.len(), 1000].map(|bound| random.bits() as usize % bound);
        spots.swap(card, other);
        let (then, heat) = (tangle(cards, pairs, &spots), 1.0 - step as f32 / steps as f32);
        if then <= now + 6.0 * heat * heat * luck as f32 / 1000.0 {
            now = then;
        } else {
            spots.swap(card, other);
        }
    }
    spots.truncate(cards.len());
    spots
}

/// Straight lines that cross, pass over a state or are long; and a start that is far from the top left.
fn tangle(cards: &[Card], pairs: &[[usize; 2]], spots: &[Pos2]) -> f32 {
    let side = |a: Pos2, b: Pos2, point: Pos2| (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
    let mut cost = 0.0;
    for (index, &[from, to]) in pairs.iter().enumerate() {
        let (a, b) = (spots[from], spots[to]);
        let crosses = |&&[c, d]: &&[usize; 2]| {
            let (c, d) = (spots[c], spots[d]);
            side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
        };
        let is_passed = |&card: &usize| {
            card != from
                && card != to
                && cuts([a, b], Rect::from_center_size(spots[card], cards[card].rect.size() * 1.3))
        };
        cost += 3.0 * pairs[..index].iter().filter(crosses).count() as f32;
        cost += 5.0 * (0..cards.len()).filter(is_passed).count() as f32 + a.distance(b) / 200.0;
    }
    let pull = |(card, spot): (&Card, &Pos2)| (spot.x + 2.0 * spot.y) / if card.initial { 400.0 } else { 8000.0 };
    cost + cards.iter().zip(spots).map(pull).sum::<f32>()
}
