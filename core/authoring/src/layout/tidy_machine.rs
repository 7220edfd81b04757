//! One level of a machine in rows, by how many transitions each state is from the start.

use std::collections::HashMap;

use emath::pos2;
use ethogram_model::project::{Id, Machine};

use super::Card;
use super::machine_diagram::Level;

/// Room for a label between two states.
const COLUMN_GAP: f32 = 184.0;
const ROW_GAP: f32 = 112.0;
/// Room for a loop and its label.
const LOOP_WIDTH: f32 = 120.0;

/// Positions the cards, which are some or all of the level's.
pub(super) fn arrange(machine: &Machine, level: &Level<'_>, cards: &mut [Card]) {
    let index: HashMap<Id, usize> = cards.iter().enumerate().map(|(index, card)| (card.id, index)).collect();
    let card_of = |id: &Id| index.get(&level.states[*level.holder.get(id)?].id).copied();
    let (mut next, mut loops) = (vec![Vec::new(); cards.len()], vec![0_usize; cards.len()]);
    for state in level.holder.keys().filter_map(|id| machine.states.get(id)) {
        let Some(from) = card_of(&state.id) else { continue };
        for transition in &state.transitions {
            let reached = || transition.targets.iter().filter_map(card_of);
            let stays = transition.targets.is_empty() || reached().any(|to| to == from);
            loops[from] += usize::from(stays && cards[from].id == state.id);
            next[from].extend(reached());
        }
        next[from].extend(state.initial.iter().filter_map(card_of));
    }
    next.iter_mut().for_each(|targets| targets.sort_unstable());
    let starts = (0..cards.len()).filter(|&index| cards[index].initial).chain(0..cards.len());
    let most_in_row = (cards.len() as f32).sqrt().max(3.0) as usize;
    let mut top = 0.0;
    for row in rows(&next, starts).iter().flat_map(|layer| layer.chunks(most_in_row)) {
        let after = |index: usize| COLUMN_GAP + if loops[index] > 0 { LOOP_WIDTH } else { 0.0 };
        let tall = |&index: &usize| cards[index].rect.height().max(loops[index] as f32 * 56.0 - 40.0);
        let height = row.iter().map(tall).fold(0.0, f32::max);
        let width: f32 = row.iter().map(|&index| cards[index].rect.width() + after(index)).sum();
        let mut left = -(width - after(row[row.len() - 1])) / 2.0;
        for &index in row {
            let width = cards[index].rect.width();
            cards[index].rect.set_center(pos2(left + width / 2.0, top + height / 2.0));
            left += width + after(index);
        }
        top += height + ROW_GAP;
    }
}

/// Breadth first from each start in turn, which keeps the states that follow one state together.
fn rows(next: &[Vec<usize>], starts: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let (mut seen, mut rows) = (vec![false; next.len()], Vec::<Vec<usize>>::new());
    let mut is_new = |&index: &usize| !std::mem::replace(&mut seen[index], true);
    for start in starts {
        let mut layer: Vec<usize> = Some(start).filter(&mut is_new).into_iter().collect();
        let mut depth = 0;
        while !layer.is_empty() {
            rows.resize(rows.len().max(depth + 1), Vec::new());
            rows[depth].extend(&layer);
            layer = layer.iter().flat_map(|&index| next[index].iter().copied()).filter(&mut is_new).collect();
            depth += 1;
        }
    }
    rows
}
