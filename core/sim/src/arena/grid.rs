//! A map, ready to be looked up.

use ethogram_model::project::stage::{Ground, Map, Tile};

use super::floor::Floor;
use super::geometry::{Area, Point, first_block};

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    width: usize,
    height: usize,
    /// 0 for a wall.
    costs: Vec<u8>,
    floor: Floor,
}

impl Grid {
    /// What is missing from a row, or cannot be read, is wall.
    pub fn new(map: &Map) -> Self {
        let (width, height) = (map.width().min(Map::MAX_SIDE), map.height().min(Map::MAX_SIDE));
        let cost = |tile| if let Some(Ground::Cost(cost)) = map.ground(tile) { cost } else { 0 };
        let costs = Vec::from_iter(Area(Tile(0, 0), Tile(width as i32 - 1, height as i32 - 1)).tiles().map(cost));
        let floor = Floor::new(costs.chunks(width.max(1)));
        Self { width, height, costs, floor }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub(super) fn floor(&self) -> &Floor {
        &self.floor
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
        let end = to.tile();
        first_block(from, to, |tile| tile != end && self.is_wall(tile)).is_none()
    }

    /// Where a line meets a wall, or else its end.
    pub fn reach(&self, from: Point, to: Point) -> Point {
        from + (to - from) * first_block(from, to, |tile| self.is_wall(tile)).unwrap_or(1.0)
    }
}
