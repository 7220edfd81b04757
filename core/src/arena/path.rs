//! A* and Dijkstra's search over tiles. Costs are whole numbers, so ties break alike everywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use super::geometry::NEIGHBOURS;
use super::grid::Grid;
use crate::project::stage::Tile;

const STRAIGHT: u64 = 1 << 24;
const DIAGONAL: u64 = (STRAIGHT as f64 * SQRT_2) as u64;
/// The cost of plain open ground.
pub(super) const PLAIN: u32 = 16;

/// The ground as one who plans believes it to be.
pub(super) trait Terrain {
    fn grid(&self) -> &Grid;
    fn is_open(&self, tile: Tile) -> bool;
    fn cost(&self, tile: Tile) -> u32;
    /// No tile costs less.
    fn least_cost(&self) -> u32;
    /// A diagonal step needs both tiles beside it to be open.
    fn allows_diagonals(&self) -> bool;
}

impl Terrain for Grid {
    fn grid(&self) -> &Grid {
        self
    }
    fn is_open(&self, tile: Tile) -> bool {
        !self.is_wall(tile)
    }
    fn cost(&self, tile: Tile) -> u32 {
        u32::from(self.cost(tile)) * PLAIN
    }
    fn least_cost(&self) -> u32 {
        PLAIN
    }
    fn allows_diagonals(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Default)]
struct Visit {
    cost: u64,
    /// Which search it belongs to, so that nothing has to be cleared between two.
    search: u32,
    /// The step that led here, as a place in [`NEIGHBOURS`].
    step: u8,
    closed: bool,
}

/// The memory that searches reuse. It holds no state that matters, so a clone is empty.
#[derive(Default)]
pub struct Pathfinder {
    visits: Vec<Visit>,
    /// The estimated whole cost, the estimate of what is left, and the tile.
    open: BinaryHeap<Reverse<(u64, u64, Tile)>>,
    search: u32,
    /// Is added to a tile's index, so that every search starts at the same visit, and finds those near it in the cache.
    turned_by: usize,
}

impl Clone for Pathfinder {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Pathfinder {
    /// The cheapest path over a whole map, with eight neighbours. It leaves out the start.
    pub fn shortest(&mut self, grid: &Grid, from: Tile, to: Tile) -> Option<Vec<Tile>> {
        let path = (!grid.is_wall(from)).then(|| self.towards(grid, from, to))?;
        (*path.last().unwrap_or(&from) == to).then_some(path)
    }

    /// The cheapest path to a tile, or failing that, to the reachable tile nearest to it.
    pub(super) fn towards(&mut self, terrain: &impl Terrain, from: Tile, to: Tile) -> Vec<Tile> {
        let (diagonals, least) = (terrain.allows_diagonals(), u64::from(terrain.least_cost()));
        let offset = |Tile(x, y): Tile| (u64::from(x.abs_diff(to.0)), u64::from(y.abs_diff(to.1)));
        let estimate = |tile| {
            let (across, down) = offset(tile);
            let saved = if diagonals { (2 * STRAIGHT - DIAGONAL) * across.min(down) } else { 0 };
            ((across + down) * STRAIGHT - saved) * least
        };
        // When the tile itself is closed, none can be nearer than one beside it.
        let near_enough = u64::from(!terrain.is_open(to));
        let mut nearest = (u64::MAX, from);
        self.search(terrain, from, estimate, |tile| {
            let (across, down) = offset(tile);
            let gap = across * across + down * down;
            if gap < nearest.0 {
                nearest = (gap, tile);
            }
            gap <= near_enough
        });
        self.path(terrain.grid(), from, nearest.1)
    }

    /// Visits tiles, the cheapest first, until one is wanted.
    pub(super) fn nearest(
        &mut self,
        terrain: &impl Terrain,
        from: Tile,
        wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
        self.search(terrain, from, |_| 0, wanted)
    }

    /// The way to a tile that the last search visited, leaving out the start.
    pub(super) fn path(&self, grid: &Grid, from: Tile, mut to: Tile) -> Vec<Tile> {
        let mut path = Vec::new();
        while let Some(index) = self.index(grid, to).filter(|_| to != from) {
            path.push(to);
            let (right, down) = NEIGHBOURS[usize::from(self.visits[index].step)];
            to = Tile(to.0 - right, to.1 - down);
        }
        path.reverse();
        path
    }

    fn search(
        &mut self,
        terrain: &impl Terrain,
        from: Tile,
        estimate: impl Fn(Tile) -> u64,
        mut wanted: impl FnMut(Tile) -> bool,
    ) -> Option<Tile> {
        let grid = terrain.grid();
        self.begin(grid.width() * grid.height(), grid.index(from)?);
        self.visits[0] = Visit { search: self.search, ..Visit::default() };
        self.open.push(Reverse((0, 0, from)));
        let steps = &NEIGHBOURS[..if terrain.allows_diagonals() { 8 } else { 4 }];
        while let Some(Reverse((_, _, tile))) = self.open.pop() {
            let index = self.index(grid, tile)?;
            let visit = &mut self.visits[index];
            if std::mem::replace(&mut visit.closed, true) {
                continue;
            }
            if wanted(tile) {
                return Some(tile);
            }
            let (so_far, mut open_sides) = (visit.cost, [false; 4]);
            for (step, &(right, down)) in steps.iter().enumerate() {
                let next = Tile(tile.0 + right, tile.1 + down);
                let is_open =
                    (step < 4 || (open_sides[step - 4] && open_sides[(step - 3) % 4])) && terrain.is_open(next);
                if step < 4 {
                    open_sides[step] = is_open;
                }
                let Some(index) = self.index(grid, next).filter(|_| is_open) else { continue };
                let earlier = Some(self.visits[index]).filter(|visit| visit.search == self.search);
                if earlier.is_some_and(|visit| visit.closed) {
                    continue;
                }
                let cost = so_far + if step < 4 { STRAIGHT } else { DIAGONAL } * u64::from(terrain.cost(next));
                if earlier.is_none_or(|visit| cost < visit.cost) {
                    self.visits[index] = Visit { cost, search: self.search, step: step as u8, closed: false };
                    let left = estimate(next);
                    self.open.push(Reverse((cost + left, left, next)));
                }
            }
        }
        None
    }

    #[inline]
    fn index(&self, grid: &Grid, tile: Tile) -> Option<usize> {
        let index = grid.index(tile)? + self.turned_by;
        Some(index.min(index.wrapping_sub(self.visits.len())))
    }

    fn begin(&mut self, tiles: usize, start: usize) {
        if self.visits.len() != tiles || self.search == u32::MAX {
            (self.visits, self.search) = (vec![Visit::default(); tiles], 0);
        }
        (self.search, self.turned_by) = (self.search + 1, tiles - start);
        self.open.clear();
    }
}

/// The distance walked along a path, whatever the ground.
pub fn path_length(from: Tile, path: &[Tile]) -> f64 {
    let steps = std::iter::once(&from).chain(path).zip(path);
    steps.map(|(a, b)| if a.0 != b.0 && a.1 != b.1 { SQRT_2 } else { 1.0 }).sum()
}
