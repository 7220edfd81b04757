//! What a search that ran out of ground has shown, kept so that the next need not cover the same ground.

use ethogram_model::project::stage::Tile;
use rustc_hash::{FxHashMap, FxHashSet};

use super::geometry::beside;

/// What an agent believes of one tile.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Believed {
    Open,
    /// Or off the map. It stays so.
    Wall,
    Unseen,
    /// By a solid thing.
    Blocked,
}

/// Tiles that an agent knows no way out of. They include all that it can reach from any of them, and may include some
/// that have been cut off since.
#[derive(Default)]
pub(super) struct Enclosure {
    /// A bit for each tile, in squares of 8 by 8.
    inside: FxHashMap<Tile, u64>,
    /// The tiles around it that may yet turn out to be open.
    gates: FxHashSet<Tile>,
    borders_unseen: bool,
    /// How many tiles had been seen when the gates were last tried, and which were blocked.
    tried_with: (u32, Vec<Tile>),
}

fn square_and_bit(Tile(x, y): Tile) -> (Tile, u64) {
    (Tile(x >> 3, y >> 3), 1 << ((y & 7) * 8 + (x & 7)))
}

impl Enclosure {
    pub fn around(start: Tile, seen: u32, blocked: &[Tile], believed: impl Fn(Tile) -> Believed) -> Self {
        let mut enclosure = Self { tried_with: (seen, blocked.to_vec()), ..Self::default() };
        enclosure.insert(start);
        enclosure.spread(beside(start).collect(), believed);
        enclosure
    }

    pub fn contains(&self, tile: Tile) -> bool {
        let (square, bit) = square_and_bit(tile);
        self.inside.get(&square).is_some_and(|bits| bits & bit != 0)
    }

    pub fn borders_unseen(&self) -> bool {
        self.borders_unseen
    }

    /// Spreads through the gates that have opened.
    pub fn catch_up(&mut self, seen: u32, blocked: &[Tile], believed: impl Fn(Tile) -> Believed) {
        if self.tried_with.0 != seen || self.tried_with.1 != blocked {
            self.tried_with = (seen, blocked.to_vec());
            self.borders_unseen = false;
            let gates = self.gates.drain().collect();
            self.spread(gates, believed);
        }
    }

    fn insert(&mut self, tile: Tile) {
        let (square, bit) = square_and_bit(tile);
        *self.inside.entry(square).or_default() |= bit;
    }

    fn spread(&mut self, mut pending: Vec<Tile>, believed: impl Fn(Tile) -> Believed) {
        while let Some(tile) = pending.pop() {
            if self.contains(tile) {
                continue;
            }
            match believed(tile) {
                Believed::Open => {
                    self.insert(tile);
                    pending.extend(beside(tile));
                }
                Believed::Wall => {}
                shut @ (Believed::Unseen | Believed::Blocked) => {
                    self.borders_unseen |= shut == Believed::Unseen;
                    self.gates.insert(tile);
                }
            }
        }
    }
}
