//! A map, ready to be looked up.

use super::geometry::{Area, Point, first_block};
use super::wall_windows::WallWindows;
use crate::project::stage::{Ground, Map, Tile};

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    width: usize,
    height: usize,
    /// 0 for a wall.
    costs: Vec<u8>,
    windows: WallWindows,
}

impl Grid {
    /// What is missing from a row, or cannot be read, is wall.
    pub fn new(map: &Map) -> Self {
        let (width, height) = (map.width().min(Map::MAX_SIDE), map.height().min(Map::MAX_SIDE));
        let cost = |tile| if let Some(Ground::Cost(cost)) = map.ground(tile) { cost } else { 0 };
        let costs = Vec::from_iter(Area(Tile(0, 0), Tile(width as i32 - 1, height as i32 - 1)).tiles().map(cost));
        let windows = WallWindows::new(width, height, |x, y| costs[y * width + x] == 0);
        Self { width, height, costs, windows }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub(super) fn area(&self) -> Area {
        Area(Tile(0, 0), Tile(self.width as i32 - 1, self.height as i32 - 1))
    }

    #[inline]
    pub(super) fn index(&self, Tile(x, y): Tile) -> Option<usize> {
        ((x as usize) < self.width && (y as usize) < self.height).then(|| y as usize * self.width + x as usize)
    }

    /// It is 0 for a wall, and off the map.
    #[inline]
    pub fn cost(&self, tile: Tile) -> u8 {
        self.index(tile).map_or(0, |index| self.costs[index])
    }

    #[inline]
    pub fn is_wall(&self, tile: Tile) -> bool {
        self.cost(tile) == 0
    }

    /// Whether no wall stands between two points. The second may be in one.
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.windows.is_clear(from, to).unwrap_or_else(|| self.is_clear_by_tiles(from, to))
    }

    #[inline(never)]
    fn is_clear_by_tiles(&self, from: Point, to: Point) -> bool {
        let end = to.tile();
        first_block(from, to, |tile| tile != end && self.is_wall(tile)).is_none()
    }

    /// Where a line meets a wall, or else its end.
    pub fn reach(&self, from: Point, to: Point) -> Point {
        from + (to - from) * first_block(from, to, |tile| self.is_wall(tile)).unwrap_or(1.0)
    }
}

#[cfg(test)]
mod tests {
    use ethogram_runtime::internal::Random;

    use super::*;

    #[test]
    fn sight_by_windows_agrees_with_sight_by_tiles() {
        let (mut random, mut clear) = (Random::seeded(1), 0);
        let grid =
            Grid::new(&Map::from_fn(90, 70, |_| if random.fraction() < 0.05 { Ground::Wall } else { Ground::OPEN }));
        for round in 0..200_000 {
            // Coarse steps put many ends on edges, and many lines through corners.
            let (steps, reach) = ([1.0, 2.0, 4.0, 65536.0][round % 4], [2.0, 12.0, 80.0][round % 3]);
            let mut within = |size: f64| ((random.fraction() * size * steps).floor() / steps) as f32;
            let from = Point::new(within(92.0) - 1.0, within(72.0) - 1.0);
            let to = from + Point::new(within(2.0 * reach) - reach as f32, within(2.0 * reach) - reach as f32);
            assert_eq!(grid.is_clear(from, to), grid.is_clear_by_tiles(from, to), "from {from:?} to {to:?}");
            clear += usize::from(grid.is_clear(from, to));
        }
        assert!((50_000..150_000).contains(&clear), "{clear}");
    }

    #[test]
    fn a_lone_wall_blocks_the_same_lines_in_every_part_of_a_window() {
        // Far from the origin, where positions are coarsest.
        let (side, wall) = (Map::MAX_SIDE, Tile(Map::MAX_SIDE as i32 - 9, 8));
        let grid = Grid::new(&Map::from_fn(side, 17, |tile| if tile == wall { Ground::Wall } else { Ground::OPEN }));
        let (near, mut random) = (Area::around(Point::centre_of(wall), 8.0), Random::seeded(2));
        let mut point_in =
            |Tile(x, y)| Point::new(x as f32 + random.fraction() as f32, y as f32 + random.fraction() as f32);
        let mut answers = [0; 2];
        for (first, last) in near.tiles().flat_map(|first| near.tiles().map(move |last| (first, last))) {
            let (from, to) = (point_in(first), point_in(last));
            if let Some(is_clear) = grid.windows.is_clear(from, to) {
                assert_eq!(is_clear, grid.is_clear_by_tiles(from, to), "from {from:?} to {to:?}");
                answers[usize::from(is_clear)] += 1;
            }
        }
        assert!(answers.iter().all(|&count| count > 500), "{answers:?}");
    }
}
