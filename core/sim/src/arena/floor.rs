//! A map's open tiles as runs along its rows, so that they can be counted and told apart without visiting each.

use ethogram_model::project::stage::Tile;
use petgraph::unionfind::UnionFind;

/// Open tiles side by side.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    first: i32,
    /// The column after its last.
    end: i32,
    /// How many open tiles its row has before it.
    before: i32,
    region: Region,
}

/// Open tiles between which one can walk. Diagonal steps join no more, since each needs the tiles beside it open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Region(usize);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Floor {
    rows: Vec<Vec<Run>>,
}

impl Floor {
    /// Takes each row's costs, in which a wall is 0.
    pub fn new<'a>(costs: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut regions = UnionFind::<usize>::new_empty();
        let mut rows: Vec<Vec<Run>> = Vec::new();
        for row in costs {
            let mut runs = Vec::new();
            let mut first = 0;
            let mut before = 0;
            for length in row.split(|&cost| cost == 0).map(|open| open.len() as i32) {
                if length > 0 {
                    runs.push(Run { first, end: first + length, before, region: Region(regions.new_set()) });
                }
                first += length + 1;
                before += length;
            }
            let above = rows.last().map_or(&[][..], Vec::as_slice);
            for run in &runs {
                let from_first = &above[above.partition_point(|other| other.end <= run.first)..];
                for other in from_first.iter().take_while(|other| other.first < run.end) {
                    regions.union(run.region.0, other.region.0);
                }
            }
            rows.push(runs);
        }
        for run in rows.iter_mut().flatten() {
            run.region = Region(regions.find_mut(run.region.0));
        }
        Self { rows }
    }

    /// The last run that begins at a tile or to its left.
    fn run_up_to(&self, Tile(x, y): Tile) -> Option<&Run> {
        let runs = self.rows.get(y as usize)?;
        runs[..runs.partition_point(|run| run.first <= x)].last()
    }

    /// There is none for a wall, or off the map.
    pub fn region(&self, tile: Tile) -> Option<Region> {
        self.run_up_to(tile).filter(|run| tile.0 < run.end).map(|run| run.region)
    }

    pub fn open_to_the_left_of(&self, tile: Tile) -> i32 {
        self.run_up_to(tile).map_or(0, |run| run.before + tile.0.min(run.end) - run.first)
    }

    /// The open tile that has this many to its left. The row must have one.
    pub fn open_tile(&self, row: i32, to_its_left: i32) -> Tile {
        let runs = &self.rows[row as usize];
        let run = &runs[runs.partition_point(|run| run.before <= to_its_left) - 1];
        Tile(run.first + to_its_left - run.before, row)
    }
}
