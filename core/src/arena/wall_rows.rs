//! Tests a line of sight a row of tiles at a time, which is quicker than walking it tile by tile.

use super::geometry::Point;
use crate::project::stage::{Map, Tile};

/// The most tiles that one read of eight bytes is sure to hold.
const LONGEST_RUN: i32 = 56;
const FRACTION_BITS: u32 = 24;
const ONE: i64 = 1 << FRACTION_BITS;
/// Rounding decides which way a line goes round a corner that is nearer than this.
const CORNER: i64 = ONE / 256;

/// A point in fixed-point numbers.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub x: i64,
    pub y: i64,
}

impl Spot {
    /// There is none for a point in the first row or column, where an `f32` is finer than these, or beyond any map.
    #[inline]
    pub fn of(Point { x, y }: Point) -> Option<Self> {
        // In this range, a sum with 2^28 has the number in its low bits. A cast would test for overflow again.
        const BIAS: f64 = (1_u64 << (52 - FRACTION_BITS)) as f64;
        let fixed = |tiles: f32| ((f64::from(tiles) + BIAS).to_bits() - BIAS.to_bits()) as i64;
        let fits = |tiles: f32| (1.0..Map::MAX_SIDE as f32).contains(&tiles);
        (fits(x) & fits(y)).then(|| Self { x: fixed(x), y: fixed(y) })
    }

    #[inline]
    pub fn tile(self) -> Tile {
        Tile((self.x >> FRACTION_BITS) as i32, (self.y >> FRACTION_BITS) as i32)
    }

    #[inline]
    pub fn swapped(self) -> Self {
        Self { x: self.y, y: self.x }
    }
}

/// A bit for each tile, set for a wall.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct WallRows {
    width: usize,
    bits: Vec<u8>,
}

impl WallRows {
    pub fn new(width: usize, height: usize, is_wall: impl Fn(Tile) -> bool) -> Self {
        let mut bits = vec![0; width * height / 8 + 8];
        for index in 0..width * height {
            bits[index / 8] |= u8::from(is_wall(Tile((index % width) as i32, (index / width) as i32))) << (index % 8);
        }
        Self { width, bits }
    }

    /// Whether a line on the map, which is not steep, touches no wall. There is no answer for one that is very long,
    /// or that grazes a corner.
    #[inline]
    pub fn is_clear(&self, from: Spot, to: Spot) -> Option<bool> {
        let (Tile(left, top), Tile(right, bottom)) = (from.tile(), to.tile());
        if (right - left).abs() >= LONGEST_RUN {
            return None;
        }
        let (down, rise) = ((bottom - top).signum(), (to.y - from.y).abs().max(1));
        let (slope, to_edge) =
            ((to.x - from.x) * ONE / rise, ((i64::from(top) + i64::from(down > 0)) * ONE - from.y).abs());
        let mut crossing = from.x + to_edge.min(rise) * slope / ONE;
        let (mut entry, mut row, mut walls, mut grazes) = (left, top, 0, false);
        while row != bottom {
            grazes |= (crossing + CORNER) & (ONE - 1) < 2 * CORNER;
            let exit = (crossing >> FRACTION_BITS) as i32;
            walls |= self.between(row, entry, exit)?;
            (entry, row, crossing) = (exit, row + down, crossing + slope);
        }
        walls |= self.between(row, entry, right)?;
        (!grazes).then_some(walls == 0)
    }

    #[inline]
    fn between(&self, row: i32, a: i32, b: i32) -> Option<u64> {
        let index = (row as usize * self.width).wrapping_add(a.min(b) as usize);
        let word = u64::from_le_bytes(*self.bits.get(index / 8..)?.first_chunk()?);
        Some(word >> (index % 8) << (63 - a.abs_diff(b) % 64))
    }
}
