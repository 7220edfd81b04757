//! Top-down trees after Reingold and Tilford's "Tidier Drawings of Trees": branches are pushed together until
//! their contours nearly touch, and a parent is centred over its children.

use std::collections::HashMap;

use emath::pos2;
use ethogram_model::project::{Id, Side, Slot, Tree};

use super::{Card, CardShape};

const SIBLING_GAP: f32 = 24.0;
const ROW_GAP: f32 = 48.0;
/// Room for two lines of label on each wire.
const LABELLED_ROW_GAP: f32 = 88.0;
const LABEL_WIDTH: f32 = 136.0;

/// The left and right edge of each row of a branch, the deepest first. Add `shift` to each.
#[derive(Default)]
struct Contour {
    rows: Vec<(f32, f32)>,
    shift: f32,
}

impl Contour {
    /// Sets `next` to the right of this one and returns how far that moved it. It costs the shallower one's depth.
    fn join(&mut self, mut next: Self) -> f32 {
        let shared = self.rows.iter().rev().zip(next.rows.iter().rev());
        let needed = shared.map(|(own, other)| own.1 + self.shift + SIBLING_GAP - (other.0 + next.shift));
        let moved = needed.reduce(f32::max).unwrap_or(0.0);
        next.shift += moved;
        if next.rows.len() > self.rows.len() {
            std::mem::swap(self, &mut next);
        }
        let shift = next.shift - self.shift;
        for (own, other) in self.rows.iter_mut().rev().zip(next.rows.iter().rev()) {
            *own = (own.0.min(other.0 + shift), own.1.max(other.1 + shift));
        }
        moved
    }
}

/// Positions the cards, which are in document order. A node whose parent has no card tops a branch of its own.
pub(super) fn arrange(tree: &Tree, cards: &mut [Card]) {
    let index: HashMap<Id, usize> = cards.iter().enumerate().map(|(index, card)| (card.id, index)).collect();
    let count = cards.len();
    let (mut parent, mut depth, mut children) = (vec![None; count], vec![0; count], vec![Vec::new(); count]);
    let mut widths: Vec<f32> = cards.iter().map(|card| card.rect.width()).collect();
    // The height of each row, and the gap below it.
    let mut rows: Vec<(f32, f32)> = Vec::new();
    for (own, card) in cards.iter().enumerate() {
        let Some(node) = tree.nodes.get(&card.id) else { continue };
        let labelled = node.kind.has_guards();
        rows.resize(rows.len().max(depth[own] + 1), (0.0, ROW_GAP));
        let (height, gap) = &mut rows[depth[own]];
        *height = height.max(card.rect.height());
        *gap = gap.max(if labelled {
            LABELLED_ROW_GAP
        } else if card.shape == CardShape::Goal {
            56.0
        } else {
            0.0
        });
        for (slot, child) in node.kind.children() {
            if let Some(&child) = index.get(&child).filter(|&&child| child > own && parent[child].is_none()) {
                (parent[child], depth[child]) = (Some(own), depth[own] + 1);
                children[own].push((slot, child));
                widths[child] = widths[child].max(if labelled { LABEL_WIDTH } else { 0.0 });
            }
        }
    }
    let mut x = offsets(&children, &parent, &widths);
    let mut top = 0.0;
    let row_centre = |&(height, gap): &(f32, f32)| {
        top += height + gap;
        top - gap - height / 2.0
    };
    let y: Vec<f32> = rows.iter().map(row_centre).collect();
    for (own, card) in cards.iter_mut().enumerate() {
        x[own] += parent[own].map_or(0.0, |parent| x[parent]);
        card.rect.set_center(pos2(x[own] as f32, y[depth[own]] - y[0]));
    }
}

/// How far each node is to the right of its parent.
fn offsets(children: &[Vec<(Slot, usize)>], parent: &[Option<usize>], widths: &[f32]) -> Vec<f64> {
    let mut offsets = vec![0.0; widths.len()];
    let mut contours: Vec<Contour> = widths.iter().map(|_| Contour::default()).collect();
    for own in (0..widths.len()).rev() {
        let mut contour = Contour::default();
        let mut last = 0.0;
        for &(_, child) in &children[own] {
            last = contour.join(std::mem::take(&mut contours[child]));
            offsets[child] = f64::from(last);
        }
        // A goal's only child still hangs on its own side.
        let centre = match children[own][..] {
            [(Slot::Side(Side::Condition), _)] => widths[own] * 0.21,
            [(Slot::Side(Side::Action), _)] => -widths[own] * 0.21,
            _ => last / 2.0,
        };
        children[own].iter().for_each(|&(_, child)| offsets[child] -= f64::from(centre));
        contour.shift -= centre;
        contour.rows.push((-widths[own] / 2.0 - contour.shift, widths[own] / 2.0 - contour.shift));
        contours[own] = contour;
    }
    let mut forest = Contour::default();
    for top in (0..widths.len()).filter(|&own| parent[own].is_none()) {
        offsets[top] = f64::from(forest.join(std::mem::take(&mut contours[top])));
    }
    offsets
}
