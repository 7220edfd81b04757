//! An agent's own map and its memory of things.

use std::sync::Arc;

use ethogram_model::project::stage::Tile;
use ethogram_runtime::Thing;

use super::review::Lull;
use crate::arena::body::Figure;
use crate::arena::geometry::Point;
use crate::arena::grid::Grid;

/// A thing as it was last seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub figure: Figure,
    pub tick: u32,
    /// Whether it has been looked for there since, in vain.
    pub missing: bool,
    /// Whether it had just come into sight then, for the first time or after a long while.
    pub(super) is_fresh: bool,
}

/// What comes back into sight sooner than this is not noticed anew, so that turning round makes no news.
const FRESH_AFTER_TICKS: u32 = 500;

const CHUNK_SIDE: usize = 32;
/// A bit for each tile.
type Chunk = [u32; CHUNK_SIDE];

/// The tiles that have been seen. Walls and ground never change in a run, so a bit for each is all that it takes.
/// A clone shares every chunk until one of the two sees more of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::arena) struct Seen {
    /// With no chunks, every tile is known.
    chunks: Arc<[Option<Arc<Chunk>>]>,
    across: usize,
    pub count: u32,
}

impl Seen {
    fn nothing_of(grid: &Grid) -> Self {
        let (across, down) = (grid.width().div_ceil(CHUNK_SIDE), grid.height().div_ceil(CHUNK_SIDE));
        Self { chunks: vec![None; across * down].into(), across, count: 0 }
    }

    pub fn is_everything(&self) -> bool {
        self.chunks.is_empty()
    }

    #[inline]
    fn locate(&self, Tile(x, y): Tile) -> Option<(usize, usize, u32)> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        let chunk = y / CHUNK_SIDE * self.across + x / CHUNK_SIDE;
        (x / CHUNK_SIDE < self.across && chunk < self.chunks.len()).then_some((
            chunk,
            y % CHUNK_SIDE,
            1 << (x % CHUNK_SIDE),
        ))
    }

    #[inline]
    pub fn contains(&self, tile: Tile) -> bool {
        let is_set = |(chunk, row, bit): (usize, usize, u32)| {
            self.chunks[chunk].as_ref().is_some_and(|rows| rows[row] & bit != 0)
        };
        self.is_everything() || self.locate(tile).is_some_and(is_set)
    }

    pub fn insert(&mut self, tile: Tile) {
        if let Some((chunk, row, bit)) = self.locate(tile).filter(|_| !self.contains(tile)) {
            Arc::make_mut(Arc::make_mut(&mut self.chunks)[chunk].get_or_insert_default())[row] |= bit;
            self.count += 1;
        }
    }

    pub fn words(&self) -> impl Iterator<Item = u32> {
        self.chunks.iter().flat_map(|chunk| chunk.as_deref().map_or(&[0][..], |rows| rows)).copied()
    }
}

const HINTS: usize = 32;

/// What saves work, and changes no result.
#[derive(Clone, Debug, Default)]
pub(super) struct Shortcuts {
    /// Where things were last found among the sightings, by their ids. A wrong hint costs only a search.
    hints: [u16; HINTS],
    pub lull: Lull,
}

impl PartialEq for Shortcuts {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Knowledge {
    pub(super) shortcuts: Shortcuts,
    pub(in crate::arena) seen: Seen,
    /// In order of their ids.
    pub(in crate::arena) sightings: Vec<Sighting>,
    /// What it perceives in this tick, in order.
    pub(in crate::arena) in_sight: Vec<Thing>,
    /// In the order in which it picked them up.
    pub(in crate::arena) carried: Vec<Figure>,
    /// Each tile with the number of its mark, in order.
    pub(in crate::arena) marks: Arc<Vec<(Tile, u32)>>,
    /// Where the last noise was, and the tick in which it was made.
    pub(in crate::arena) noise: Option<(Point, u32)>,
    /// The tile and the rough heading from which it last looked over the ground.
    pub(in crate::arena) looked_from: Option<(Tile, i32)>,
}

impl Knowledge {
    pub(in crate::arena) fn new(grid: &Grid, knows_layout: bool) -> Self {
        Self { seen: if knows_layout { Seen::default() } else { Seen::nothing_of(grid) }, ..Self::default() }
    }

    pub fn has_seen(&self, tile: Tile) -> bool {
        self.seen.contains(tile)
    }

    pub fn sightings(&self) -> &[Sighting] {
        &self.sightings
    }

    pub fn sighting(&self, thing: Thing) -> Option<&Sighting> {
        self.place_of(thing).ok().map(|place| &self.sightings[place])
    }

    pub fn perceives(&self, thing: Thing) -> bool {
        self.in_sight.binary_search(&thing).is_ok()
    }

    pub fn marked_tiles(&self) -> impl Iterator<Item = Tile> {
        self.marks.iter().map(|mark| mark.0)
    }

    #[inline]
    fn hint(&self, thing: Thing) -> usize {
        usize::from(self.shortcuts.hints[thing.0 as usize % HINTS])
    }

    #[inline]
    pub(super) fn place_of(&self, thing: Thing) -> Result<usize, usize> {
        let hint = self.hint(thing);
        match self.sightings.get(hint) {
            Some(known) if known.figure.id == thing => Ok(hint),
            _ => self.sightings.binary_search_by_key(&thing, |sighting| sighting.figure.id),
        }
    }

    /// Answers with the tick in which it saw the thing before.
    #[inline]
    pub(super) fn note(&mut self, figure: &Figure, tick: u32) -> Option<u32> {
        let found = self.place_of(figure.id);
        let (Ok(place) | Err(place), is_first) = (found, found.is_err());
        if is_first {
            self.sightings.insert(place, Sighting { figure: figure.clone(), tick, missing: false, is_fresh: true });
            self.shortcuts
                .hints
                .iter_mut()
                .for_each(|hint| *hint = hint.wrapping_add((usize::from(*hint) >= place).into()));
        }
        self.shortcuts.hints[figure.id.0 as usize % HINTS] = place as u16;
        let known = &mut self.sightings[place];
        let before = (!is_first).then_some(known.tick);
        known.is_fresh = before.is_none_or(|before| tick.saturating_sub(before) > FRESH_AFTER_TICKS);
        (known.tick, known.missing) = (tick, false);
        known.figure.catch_up(figure);
        before
    }

    pub(in crate::arena) fn forget(&mut self, thing: Thing) {
        if let Ok(place) = self.place_of(thing) {
            self.sightings.remove(place);
        }
        self.in_sight.retain(|&other| other != thing);
    }

    pub(in crate::arena) fn mark(&mut self, tile: Tile, mark: u32) {
        if let Err(place) = self.marks.binary_search(&(tile, mark)) {
            Arc::make_mut(&mut self.marks).insert(place, (tile, mark));
        }
    }
}

#[cfg(test)]
mod tests {
    use ethogram_model::project::stage::Map;

    use super::*;

    #[test]
    fn a_clone_shares_the_chunks_that_have_not_changed() {
        let grid = Grid::new(&Map::walled(200, 200));
        let mut seen = Seen::nothing_of(&grid);
        grid.area().tiles().filter(|tile| tile.0 % 2 == 0).for_each(|tile| seen.insert(tile));
        let before = seen.clone();
        seen.insert(Tile(101, 101));
        assert!(seen.contains(Tile(101, 101)) && !before.contains(Tile(101, 101)));
        let address = |chunk: &Option<Arc<Chunk>>| chunk.as_ref().map(Arc::as_ptr);
        let pairs = seen.chunks.iter().zip(before.chunks.iter());
        assert_eq!(pairs.filter(|(a, b)| address(a) != address(b)).count(), 1);
    }
}
