//! Finds what is near a point, in time that does not grow with the whole crowd.

use std::ops::Range;

use wide::f32x8;

use super::Body;
use super::glimpses::{Glimpse, Glimpses, LANES};
use crate::arena::geometry::{Area, Point};
use crate::arena::grid::Grid;
use crate::arena::mind::Eyes;
use crate::project::stage::Tile;

/// A cell is 2 to this power times as high as it is wide.
const TALLNESS: u32 = 2;

/// Bodies sorted into cells. They are tall, since a search pays for each row and little for each column.
#[derive(Default)]
pub(super) struct Neighbours {
    /// A cell's width is 2 to this power.
    shift: u32,
    across: usize,
    down: usize,
    /// Where each cell's entries begin, and where the last one's end.
    starts: Vec<u32>,
    /// For each entry, its body's place in the world's list, and where it is. A few spare ones follow the last.
    places: Vec<u32>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// For each body that is present, its entry.
    entries: Vec<u32>,
}

impl Neighbours {
    pub fn index(&mut self, grid: &Grid, bodies: &[Body]) {
        let cells = |shift: u32| (grid.width().div_ceil(1 << shift), grid.height().div_ceil(1 << (shift + TALLNESS)));
        // A few things on a huge map get large cells, so that clearing them costs little.
        self.shift = (0..12).find(|&shift| cells(shift).0 * cells(shift).1 <= 4 * bodies.len() + 16).unwrap_or(12);
        (self.across, self.down) = cells(self.shift);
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
        self.entries.resize(bodies.len(), 0);
        self.places.resize(bodies.len() + LANES, 0);
        self.xs.resize(bodies.len() + LANES, 0.0);
        self.ys.resize(bodies.len() + LANES, 0.0);
        for (body, place) in present() {
            let cell = self.cell_of(body);
            let (entry, Point { x, y }) = (self.starts[cell + 1] as usize, body.figure.at);
            (self.places[entry], self.xs[entry], self.ys[entry]) = (place, x, y);
            self.entries[place as usize] = entry as u32;
            self.starts[cell + 1] += 1;
        }
    }

    fn column_and_row(&self, Tile(x, y): Tile) -> (usize, usize) {
        let along = |tile: i32, shift: u32, cells: usize| ((tile.max(0) as usize) >> shift).min(cells - 1);
        (along(x, self.shift, self.across), along(y, self.shift + TALLNESS, self.down))
    }

    fn cell_of(&self, body: &Body) -> usize {
        let (column, row) = self.column_and_row(body.figure.at.tile());
        row * self.across + column
    }

    /// The entries in each row of cells that an area touches.
    fn rows(&self, Area(first, last): Area) -> impl Iterator<Item = Range<usize>> {
        let ((left, top), (right, bottom)) = (self.column_and_row(first), self.column_and_row(last));
        let start = |row: usize, column: usize| self.starts[row * self.across + column] as usize;
        (top..bottom + 1).map(move |row| start(row, left)..start(row, right + 1))
    }

    /// The places in the list of all bodies within a distance.
    pub fn near(&self, point: Point, distance: f32) -> impl Iterator<Item = usize> {
        let is_near = move |&entry: &usize| {
            let offset = Point::new(self.xs[entry], self.ys[entry]) - point;
            offset.dot(offset) <= distance * distance * 1.001
        };
        self.rows(Area::around(point, distance)).flatten().filter(is_near).map(|entry| self.places[entry] as usize)
    }

    /// Adds all the others that the body at a place might perceive.
    #[inline]
    pub fn sift(&self, eyes: &Eyes<'_>, place: usize, looker: u8, glimpses: &mut Glimpses) {
        let (own, might_perceive) = (self.entries[place] as usize, eyes.rough_test());
        for Range { start: mut first, end } in self.rows(eyes.area_in_view()) {
            // An empty row is tested too, which costs less than finding out that it is empty.
            loop {
                let lanes =
                    |all: &[f32]| f32x8::from_array(std::array::from_fn(|lane| all[first..first + LANES][lane]));
                let others = ((1 << (end - first).min(LANES)) - 1) & !(1 << own.wrapping_sub(first).min(LANES));
                glimpses.add(looker, first, (might_perceive(lanes(&self.xs), lanes(&self.ys)) & others) as u8);
                first += LANES;
                if first >= end {
                    break;
                }
            }
        }
    }

    pub fn place(&self, glimpse: Glimpse) -> usize {
        self.places[glimpse.entry()] as usize
    }

    pub fn point(&self, glimpse: Glimpse) -> Point {
        Point::new(self.xs[glimpse.entry()], self.ys[glimpse.entry()])
    }
}
