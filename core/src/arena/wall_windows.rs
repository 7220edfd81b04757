//! Tests a short line of sight against 64 tiles at once, which is quicker than walking it tile by tile.

use wide::{f32x4, i8x16, i16x16};

use super::geometry::Point;
use crate::project::stage::Tile;

const SIDE: i32 = 8;
/// In the units of a tile's distance from a line, within which the line passes through it.
const THROUGH: i32 = 1024;
/// More than rounding can add to that distance.
const DOUBT: i32 = 24;

/// For each way that a line can go in a window, down and then to the right and counted from 7 the other way, the
/// tiles of the rectangle that it spans, less those of its ends.
const BETWEEN: [[u64; 15]; 15] = {
    let (mut table, mut place) = ([[0; 15]; 15], 0);
    while place < 15 * 15 {
        let (right, down) = (place as i32 % 15 - (SIDE - 1), place as i32 / 15 - (SIDE - 1));
        let (width, height) = (right.abs(), down.abs());
        let rectangle = (u64::MAX / 255 * ((2 << width) - 1)) >> (SIDE * (SIDE - 1 - height));
        let (upper, lower) = if right * down < 0 { (width, 0) } else { (0, width) };
        table[place / 15][place % 15] = rectangle & !(1 << upper | 1 << (height * SIDE + lower));
        place += 1;
    }
    table
};

/// For each tile, a bit for it and for the seven to its right, set for a wall. They are stored column by column, so
/// eight bytes together are a window of 8 by 8 tiles.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct WallWindows {
    /// The width and the height, twice.
    size: f32x4,
    height: usize,
    strips: Vec<u8>,
}

impl WallWindows {
    pub fn new(width: usize, height: usize, is_wall: impl Fn(usize, usize) -> bool) -> Self {
        let mut strips = vec![0; (width + 1) * height + SIDE as usize];
        for (x, y) in (0..width).rev().flat_map(|x| (0..height).map(move |y| (x, y))) {
            strips[x * height + y] = strips[(x + 1) * height + y] << 1 | u8::from(is_wall(x, y));
        }
        Self { size: f32x4::from_array([width, height, width, height].map(|side| side as f32)), height, strips }
    }

    /// Whether a line crosses no wall but those that it starts and ends in. There is no answer for one that leaves
    /// the map, does not fit a window, or grazes a wall.
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point) -> Option<bool> {
        let ends = f32x4::from_array([from.x, from.y, to.x, to.y]);
        if !(ends.simd_ge(f32x4::ZERO) & ends.simd_lt(self.size)).all() {
            return None;
        }
        let [from_x, from_y, to_x, to_y] = ends.fast_trunc_int().to_array();
        let (right, down) = ((to_x - from_x + SIDE - 1) as usize, (to_y - from_y + SIDE - 1) as usize);
        let between = BETWEEN.get(down)?.get(right)?;
        let (left, top) = (from_x.min(to_x), from_y.min(to_y));
        let window = u64::from_le_bytes(*self.strips.get(left as usize * self.height + top as usize..)?.first_chunk()?);
        let line = Line::new(from, to, Tile(left, top));
        let touched = window & between & line.tiles_near();
        let first = touched.trailing_zeros() as i32;
        let is_blocked = line.distance(first % SIDE, first / SIDE).abs() < THROUGH - DOUBT;
        // Which of the two holds is hard to foresee, so this must not branch on either alone.
        (u8::from(touched == 0) + u8::from(is_blocked) > 0).then_some(touched == 0)
    }
}

/// An endless line, as the signed distance from it of a window's first tile, and what each column and row adds.
struct Line {
    first: i32,
    column: i32,
    row: i32,
}

impl Line {
    #[inline]
    fn new(from: Point, to: Point, corner: Tile) -> Self {
        let (along, offset) = (to - from, Point::centre_of(corner) - from);
        let scale = (2 * THROUGH) as f32 / (along.x.abs() + along.y.abs()).max(1e-20);
        let parts = f32x4::from_array([offset.x * along.y - offset.y * along.x, along.y, -along.x, 0.0]);
        let [first, column, row, _] = (parts * f32x4::splat(scale)).fast_round_int().to_array();
        Self { first, column, row }
    }

    #[inline]
    fn distance(&self, column: i32, row: i32) -> i32 {
        self.first + column * self.column + row * self.row
    }

    /// A bit for each tile of the window that it passes through, or may.
    #[inline]
    fn tiles_near(&self) -> u64 {
        const COLUMNS: i16x16 = i16x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7]);
        const ROWS: i16x16 = i16x16::from_array([0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1]);
        // Shifted so that the near distances become the least numbers, and one comparison finds them.
        const SHIFT: i32 = i16::MIN as i32 + THROUGH + DOUBT;
        let all = |number: i32| i16x16::splat(number as i16);
        let mut distances = all(self.first + SHIFT) + COLUMNS * all(self.column) + ROWS * all(self.row);
        let mut tiles = 0;
        for shift in [0, 16, 32, 48] {
            let are_near = distances.simd_lt(all(SHIFT + THROUGH + DOUBT));
            tiles |= u64::from(i8x16::from_i16x16_saturate(are_near).to_bitmask()) << shift;
            distances += all(2 * self.row);
        }
        tiles
    }
}
