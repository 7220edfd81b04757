//! Finds what is near a point, in time that does not grow with the whole crowd.

use super::Body;
use crate::arena::geometry::{Area, Point};
use crate::arena::grid::Grid;
use crate::project::stage::Tile;

/// A cell is 2 to this power times as high as it is wide.
const TALLNESS: u32 = 2;

/// A body's place in the world's list, and where it is.
pub(super) type Near = (u32, Point);

/// Bodies sorted into cells. They are tall, since a search pays for each row and little for each column.
#[derive(Default)]
pub(super) struct Neighbours {
    /// A cell's width is 2 to this power.
    shift: u32,
    across: usize,
    down: usize,
    /// Where each cell's bodies begin in `places`, and where the last one's end.
    starts: Vec<u32>,
    /// Each with where it is, so that one too far away is passed over without being fetched.
    places: Vec<Near>,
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
        self.places.resize(bodies.len(), Default::default());
        for (body, place) in present() {
            let cell = self.cell_of(body);
            self.places[self.starts[cell + 1] as usize] = (place, body.figure.at);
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

    /// The bodies in each row of cells that an area touches.
    fn rows(&self, Area(first, last): Area) -> impl Iterator<Item = &[Near]> {
        let ((left, top), (right, bottom)) = (self.column_and_row(first), self.column_and_row(last));
        let start = |row: usize, column: usize| self.starts[row * self.across + column] as usize;
        (top..bottom + 1).map(move |row| &self.places[start(row, left)..start(row, right + 1)])
    }

    /// The places in the list of all bodies within a distance.
    pub fn near(&self, point: Point, distance: f32) -> impl Iterator<Item = usize> {
        self.rows(Area::around(point, distance))
            .flatten()
            .filter(move |(_, at)| (*at - point).dot(*at - point) <= distance * distance * 1.001)
            .map(|&(place, _)| place as usize)
    }

    /// The bodies in an area that pass a test. It does not branch on the test, which is hard to foresee.
    #[inline]
    pub fn sift<'a>(&self, area: Area, passes: impl Fn(u32, Point) -> bool, room: &'a mut Vec<Near>) -> &'a [Near] {
        room.resize(self.places.len(), Near::default());
        let mut count = 0;
        for row in self.rows(area) {
            for &(place, at) in row {
                room[count] = (place, at);
                count += usize::from(passes(place, at));
            }
        }
        &room[..count]
    }
}
