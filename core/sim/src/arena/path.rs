//! A* and Dijkstra's search over tiles. Costs are whole numbers, so ties break alike everywhere.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use ethogram_model::project::stage::Tile;
use ethogram_runtime::Thing;
use rustc_hash::FxHashMap;

use super::enclosure::Enclosure;
use super::geometry::NEIGHBOURS;
use super::grid::Grid;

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

const PAGE: usize = 1024;

/// A visit for each tile, in pages that are made when first used, so that a short search of a large map costs little.
#[derive(Default)]
struct Visits {
    pages: Vec<Option<Box<[Visit; PAGE]>>>,
    tiles: usize,
}

impl Visits {
    fn new(tiles: usize) -> Self {
        Self { pages: vec![None; tiles.div_ceil(PAGE)], tiles }
    }

    #[inline]
    fn at(&mut self, index: usize) -> &mut Visit {
        &mut self.pages[index / PAGE].get_or_insert_with(Self::blank_page)[index % PAGE]
    }

    #[cold]
    fn blank_page() -> Box<[Visit; PAGE]> {
        Box::new([Visit::default(); PAGE])
    }
}

fn squared_distance(a: Tile, b: Tile) -> u64 {
    u64::from(a.0.abs_diff(b.0)).pow(2) + u64::from(a.1.abs_diff(b.1)).pow(2)
}

/// Finds how near to a goal a search could come at best, by looking at one ring of tiles after another around it.
struct ClosestApproach {
    goal: Tile,
    next_ring: i32,
    /// The least squared distance so far.
    found: u64,
    /// How many tiles it may look at. It keeps pace with the search, which may be over long before.
    allowance: i32,
}

impl ClosestApproach {
    /// A squared distance within which no tile can be reached. It grows from call to call.
    fn bound(&mut self, might_reach: impl Fn(Tile) -> bool) -> u64 {
        let ring = self.next_ring;
        let to_the_ring = (ring as u64).pow(2);
        if self.found <= to_the_ring {
            return self.found;
        }
        self.allowance += 8;
        if self.allowance >= 8 * ring {
            self.allowance -= 8 * ring;
            self.next_ring += 1;
            let offsets = (-ring..=ring).flat_map(|at| [(at, -ring), (at, ring), (-ring, at), (ring, at)]);
            let tiles = offsets.map(|(right, down)| Tile(self.goal.0 + right, self.goal.1 + down));
            let distances = tiles.filter(|&tile| might_reach(tile)).map(|tile| squared_distance(tile, self.goal));
            self.found = distances.fold(self.found, u64::min);
        }
        to_the_ring
    }
}

/// The memory that searches reuse. It holds no state that matters, so a clone is empty.
#[derive(Default)]
pub struct Pathfinder {
    visits: Visits,
    /// The estimated whole cost, the estimate of what is left, and the tile.
    open: BinaryHeap<Reverse<(u64, u64, Tile)>>,
    search: u32,
    /// Is added to a tile's index, so that every search starts at the same visit, and finds those near it in the cache.
    turned_by: usize,
    ran_out: bool,
    /// For each thing that has searched in vain.
    pub(super) enclosures: FxHashMap<Thing, Enclosure>,
    /// How many tiles all searches have visited.
    #[cfg(test)]
    pub(super) visited: u64,
}

impl Clone for Pathfinder {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Pathfinder {
    /// The cheapest path over a whole map, with eight neighbours. It leaves out the start.
    pub fn shortest(&mut self, grid: &Grid, from: Tile, to: Tile) -> Option<Vec<Tile>> {
        let region = grid.floor().region(from)?;
        (grid.floor().region(to) == Some(region)).then(|| self.towards(grid, from, to, |_| true))
    }

    /// The cheapest path to a tile, or failing that, to the reachable tile nearest to it. The more tiles that
    /// `might_reach` rules out, the sooner it knows that it can come no nearer.
    pub(super) fn towards(
        &mut self,
        terrain: &impl Terrain,
        from: Tile,
        to: Tile,
        might_reach: impl Fn(Tile) -> bool,
    ) -> Vec<Tile> {
        let mut approach = ClosestApproach { goal: to, next_ring: 0, found: u64::MAX, allowance: 0 };
        self.as_near_as(terrain, from, to, || approach.bound(|tile| terrain.is_open(tile) && might_reach(tile)))
    }

    #[cfg(test)]
    pub(super) fn towards_without_bound(&mut self, terrain: &impl Terrain, from: Tile, to: Tile) -> Vec<Tile> {
        self.as_near_as(terrain, from, to, || 0)
    }

    /// Searches until it has come within a squared distance, which is asked for at each tile.
    fn as_near_as(
        &mut self,
        terrain: &impl Terrain,
        from: Tile,
        to: Tile,
        mut bound: impl FnMut() -> u64,
    ) -> Vec<Tile> {
        let (diagonals, least) = (terrain.allows_diagonals(), u64::from(terrain.least_cost()));
        let estimate = |Tile(x, y): Tile| {
            let (across, down) = (u64::from(x.abs_diff(to.0)), u64::from(y.abs_diff(to.1)));
            let saved = if diagonals { (2 * STRAIGHT - DIAGONAL) * across.min(down) } else { 0 };
            ((across + down) * STRAIGHT - saved) * least
        };
        let mut nearest = (u64::MAX, from);
        self.search(terrain, from, estimate, |tile| {
            let gap = squared_distance(tile, to);
            if gap < nearest.0 {
                nearest = (gap, tile);
            }
            nearest.0 <= bound()
        });
        self.path(terrain.grid(), from, nearest.1)
    }

    /// Whether the last search visited all that could be reached, and wanted more.
    pub(super) fn ran_out(&self) -> bool {
        self.ran_out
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
    pub(super) fn path(&mut self, grid: &Grid, from: Tile, mut to: Tile) -> Vec<Tile> {
        let mut path = Vec::new();
        while let Some(index) = self.index(grid, to).filter(|_| to != from) {
            path.push(to);
            let (right, down) = NEIGHBOURS[usize::from(self.visits.at(index).step)];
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
        self.ran_out = false;
        self.begin(grid.width() * grid.height(), grid.index(from)?);
        *self.visits.at(0) = Visit { search: self.search, ..Visit::default() };
        self.open.push(Reverse((0, 0, from)));
        let steps = &NEIGHBOURS[..if terrain.allows_diagonals() { 8 } else { 4 }];
        while let Some(Reverse((_, _, tile))) = self.open.pop() {
            let index = self.index(grid, tile)?;
            let visit = self.visits.at(index);
            if std::mem::replace(&mut visit.closed, true) {
                continue;
            }
            #[cfg(test)]
            {
                self.visited += 1;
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
                let visit = self.visits.at(index);
                let earlier = Some(*visit).filter(|visit| visit.search == self.search);
                if earlier.is_some_and(|visit| visit.closed) {
                    continue;
                }
                let cost = so_far + if step < 4 { STRAIGHT } else { DIAGONAL } * u64::from(terrain.cost(next));
                if earlier.is_none_or(|visit| cost < visit.cost) {
                    *visit = Visit { cost, search: self.search, step: step as u8, closed: false };
                    let left = estimate(next);
                    self.open.push(Reverse((cost + left, left, next)));
                }
            }
        }
        self.ran_out = true;
        None
    }

    #[inline]
    fn index(&self, grid: &Grid, tile: Tile) -> Option<usize> {
        let index = grid.index(tile)? + self.turned_by;
        Some(index.min(index.wrapping_sub(self.visits.tiles)))
    }

    fn begin(&mut self, tiles: usize, start: usize) {
        if self.visits.tiles != tiles || self.search == u32::MAX {
            (self.visits, self.search) = (Visits::new(tiles), 0);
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
