//! Finds what is near a point, in time that does not grow with the whole crowd.

use std::ops::Range;

use ethogram_model::project::stage::Tile;

use super::Body;
use crate::arena::geometry::{Area, Point};
use crate::arena::grid::Grid;

/// In tiles. Cells are tall, since a search pays for each row and little for each column.
const CELL_WIDTH: usize = 2;
const CELL_HEIGHT: usize = 8;
/// About how many cells there are for each body, so that clearing them costs little however large the map.
const CELLS_A_BODY: usize = 4;

/// Bodies sorted into cells. On a map that is larger than they cover, the cells repeat, and far things share one.
#[derive(Default)]
pub(super) struct Neighbours {
    /// These two are powers of 2.
    across: usize,
    down: usize,
    /// The map's bottom right corner.
    last_tile: Tile,
    /// Where each cell's entries begin, and where the last one's end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// In the world's list of bodies.
    place: u32,
    at: Point,
}

impl Neighbours {
    pub fn index(&mut self, grid: &Grid, bodies: &[Body]) {
        let cells = CELLS_A_BODY * (bodies.len() + 4);
        let columns = grid.width().div_ceil(CELL_WIDTH);
        let rows = grid.height().div_ceil(CELL_HEIGHT);
        // They cover a square, unless the map is too low or too narrow for one.
        let rows_of_a_square = (cells * CELL_WIDTH / CELL_HEIGHT).isqrt();
        self.across = columns.min(cells / rows.clamp(1, rows_of_a_square)).next_power_of_two();
        self.down = rows.min(cells / self.across).next_power_of_two();
        self.last_tile = grid.area().1;
        self.starts.clear();
        self.starts.resize(self.across * self.down + 2, 0);
        let present = || bodies.iter().zip(0..).filter(|(body, _)| body.is_present());
        for (body, _) in present() {
            let cell = self.cell_of(body);
            self.starts[cell + 2] += 1;
        }
        for cell in 2..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        self.entries.resize(bodies.len(), Entry::default());
        for (body, place) in present() {
            let cell = self.cell_of(body);
            self.entries[self.starts[cell + 1] as usize] = Entry { place, at: body.figure.at };
            self.starts[cell + 1] += 1;
        }
    }

    fn column_and_row(&self, Tile(x, y): Tile) -> (usize, usize) {
        let along = |tile: i32, last: i32| tile.min(last).max(0) as usize;
        (along(x, self.last_tile.0) / CELL_WIDTH, along(y, self.last_tile.1) / CELL_HEIGHT)
    }

    fn cell_of(&self, body: &Body) -> usize {
        let (column, row) = self.column_and_row(body.figure.at.tile());
        (row & (self.down - 1)) * self.across + (column & (self.across - 1))
    }

    /// The entries in each row of cells that an area touches, each once. A row is in two parts if it wraps round.
    fn rows(&self, Area(first, last): Area) -> impl Iterator<Item = Range<usize>> {
        let ((left, top), (right, bottom)) = (self.column_and_row(first), self.column_and_row(last));
        let start = left & (self.across - 1);
        let end = start + (right + 1 - left).min(self.across);
        let parts = [start..end.min(self.across), 0..end.saturating_sub(self.across)];
        parts.into_iter().filter(|columns| !columns.is_empty()).flat_map(move |columns| {
            (top..bottom + 1).take(self.down).map(move |row| {
                let starts = &self.starts[(row & (self.down - 1)) * self.across..];
                starts[columns.start] as usize..starts[columns.end] as usize
            })
        })
    }

    /// The place in the list and the position of each body in the cells that an area touches.
    pub fn around(&self, area: Area) -> impl Iterator<Item = (usize, Point)> {
        self.rows(area).flat_map(|row| &self.entries[row]).map(|entry| (entry.place as usize, entry.at))
    }

    /// The places in the list of all bodies within a distance.
    pub fn near(&self, point: Point, distance: f32) -> impl Iterator<Item = usize> {
        self.around(Area::around(point, distance)).filter_map(move |(place, at)| {
            let offset = at - point;
            (offset.dot(offset) <= distance * distance * 1.001).then_some(place)
        })
    }
}
