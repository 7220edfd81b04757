//! Draws free tiles from a zone, in time that does not grow with its area.

use std::sync::Arc;

use ethogram_model::project::stage::Tile;
use ethogram_runtime::internal::Random;
use rustc_hash::FxHashMap;

use crate::arena::floor::Floor;
use crate::arena::geometry::Area;

/// Numbers a zone's open tiles from 0, row by row.
pub(super) struct Numbering {
    zone: Area,
    /// The number that each row begins with, and then the count of all.
    firsts: Vec<i32>,
}

impl Numbering {
    pub fn new(floor: &Floor, zone: Area) -> Self {
        let Area(Tile(left, top), Tile(right, bottom)) = zone;
        let mut firsts = vec![0];
        let mut count = 0;
        for row in top..=bottom {
            count += floor.open_to_the_left_of(Tile(right + 1, row)) - floor.open_to_the_left_of(Tile(left, row));
            firsts.push(count);
        }
        Self { zone, firsts }
    }

    fn count(&self) -> i32 {
        self.firsts[self.firsts.len() - 1]
    }

    fn number_of(&self, floor: &Floor, tile: Tile) -> Option<i32> {
        let Tile(left, top) = self.zone.0;
        (self.zone.contains(tile) && floor.region(tile).is_some()).then(|| {
            let in_row = floor.open_to_the_left_of(tile) - floor.open_to_the_left_of(Tile(left, tile.1));
            self.firsts[(tile.1 - top) as usize] + in_row
        })
    }

    fn tile(&self, floor: &Floor, number: i32) -> Tile {
        let Tile(left, top) = self.zone.0;
        let down = self.firsts.partition_point(|&first| first <= number) - 1;
        let row = top + down as i32;
        floor.open_tile(row, floor.open_to_the_left_of(Tile(left, row)) + number - self.firsts[down])
    }
}

/// A zone's open tiles on which nothing stands.
pub(super) struct Vacancies<'a> {
    floor: &'a Floor,
    numbering: Arc<Numbering>,
    /// The number of each tile that is taken, in order, and how many things stand on it.
    taken: Vec<(i32, usize)>,
}

impl<'a> Vacancies<'a> {
    pub fn new(floor: &'a Floor, numbering: Arc<Numbering>, things: impl Iterator<Item = Tile>) -> Self {
        let mut numbers: Vec<i32> = things.filter_map(|tile| numbering.number_of(floor, tile)).collect();
        numbers.sort_unstable();
        let taken = numbers.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect();
        Self { floor, numbering, taken }
    }

    pub fn zone(&self) -> Area {
        self.numbering.zone
    }

    pub fn enter(&mut self, tile: Tile) {
        let Some(number) = self.numbering.number_of(self.floor, tile) else { return };
        match self.taken.binary_search_by_key(&number, |taken| taken.0) {
            Ok(place) => self.taken[place].1 += 1,
            Err(place) => self.taken.insert(place, (number, 1)),
        }
    }

    pub fn leave(&mut self, tile: Tile) {
        let Some(number) = self.numbering.number_of(self.floor, tile) else { return };
        match self.taken.binary_search_by_key(&number, |taken| taken.0) {
            Ok(place) if self.taken[place].1 > 1 => self.taken[place].1 -= 1,
            Ok(place) => _ = self.taken.remove(place),
            Err(_) => {}
        }
    }

    /// Draws different tiles, and leaves them free. There may be fewer than were asked for.
    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<Tile> {
        let free = self.numbering.count() as u64 - self.taken.len() as u64;
        // A shuffle of the list of free tiles, of which only the entries that have been swapped are written down.
        let mut swapped = FxHashMap::default();
        let draw = |place: u64| {
            let drawn = random.between(place, free - 1);
            let displaced = swapped.get(&place).copied().unwrap_or(place);
            self.free_tile(swapped.insert(drawn, displaced).unwrap_or(drawn) as i32)
        };
        (0..free.min(count as u64)).map(draw).collect()
    }

    /// The free tile that has this many before it.
    fn free_tile(&self, free_before: i32) -> Tile {
        // A binary search for how many taken tiles come before it too.
        let mut taken_before = 0..self.taken.len();
        while !taken_before.is_empty() {
            let middle = taken_before.start.midpoint(taken_before.end);
            if self.taken[middle].0 - middle as i32 <= free_before {
                taken_before.start = middle + 1;
            } else {
                taken_before.end = middle;
            }
        }
        self.numbering.tile(self.floor, free_before + taken_before.start as i32)
    }
}

#[cfg(test)]
mod tests {
    use ethogram_model::project::stage::{Ground, Map};

    use super::*;
    use crate::arena::grid::Grid;

    fn by_listing(grid: &Grid, zone: Area, things: &[Tile], count: usize, random: &mut Random) -> Vec<Tile> {
        let mut free: Vec<Tile> = zone.tiles().filter(|tile| !grid.is_wall(*tile) && !things.contains(tile)).collect();
        let count = count.min(free.len());
        for place in 0..count {
            let drawn = random.between(place as u64, free.len() as u64 - 1);
            free.swap(place, drawn as usize);
        }
        free[..count].to_vec()
    }

    #[test]
    fn draws_are_those_of_a_shuffled_list_of_every_free_tile() {
        let mut random = Random::seeded(1);
        let any_tile = |random: &mut Random| Tile(random.between(0, 11) as i32, random.between(0, 8) as i32);
        for round in 0..300 {
            let walls = f64::from(round % 10) / 10.0;
            let map = Map::from_fn(12, 9, |_| if random.fraction() < walls { Ground::Wall } else { Ground::OPEN });
            let grid = Grid::new(&map);
            let [a, b] = [any_tile(&mut random), any_tile(&mut random)];
            let zone = Area(Tile(a.0.min(b.0), a.1.min(b.1)), Tile(a.0.max(b.0), a.1.max(b.1)));
            let mut things: Vec<Tile> = (0..40).map(|_| any_tile(&mut random)).collect();
            let numbering = Arc::new(Numbering::new(grid.floor(), zone));
            let mut vacancies = Vacancies::new(grid.floor(), numbering, things.iter().copied());
            for mover in 0..10 {
                let count = mover * mover;
                let wanted = by_listing(&grid, zone, &things, count, &mut Random::seeded(round as u64));
                assert_eq!(vacancies.draw(count, &mut Random::seeded(round as u64)), wanted, "round {round}");
                vacancies.leave(things[mover]);
                things[mover] = any_tile(&mut random);
                vacancies.enter(things[mover]);
            }
        }
    }
}
