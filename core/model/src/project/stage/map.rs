//! A scenario's tiles, stored as they look.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A column and a row, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Tile(pub i32, pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Wall,
    /// Crossing it takes this many times as long, from 1 to 9.
    Cost(u8),
}

impl Ground {
    pub const OPEN: Self = Self::Cost(1);

    pub fn of(symbol: u8) -> Option<Self> {
        match symbol {
            b'#' => Some(Self::Wall),
            b'.' => Some(Self::OPEN),
            b'1'..=b'9' => Some(Self::Cost(symbol - b'0')),
            _ => None,
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Wall => '#',
            Self::Cost(0 | 1) => '.',
            Self::Cost(cost) => char::from(b'0' + cost.min(9)),
        }
    }
}

/// Rows from the top: `#` is a wall, `.` is open ground, and `2` to `9` take that many times as long to cross.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Map(pub Vec<Arc<str>>);

impl Map {
    /// The most tiles along one side.
    pub const MAX_SIDE: usize = 2048;

    pub fn from_fn(width: usize, height: usize, mut ground: impl FnMut(Tile) -> Ground) -> Self {
        let mut row = |y| (0..width as i32).map(|x| ground(Tile(x, y)).symbol()).collect::<String>().into();
        Self((0..height as i32).map(&mut row).collect())
    }

    pub fn from_rows(rows: &[&str]) -> Self {
        Self(rows.iter().map(|&row| row.into()).collect())
    }

    /// Open ground with a wall around it.
    pub fn walled(width: usize, height: usize) -> Self {
        let inside = |place: i32, side: usize| place > 0 && place + 1 < side as i32;
        Self::from_fn(
            width,
            height,
            |Tile(x, y)| {
                if inside(x, width) && inside(y, height) { Ground::OPEN } else { Ground::Wall }
            },
        )
    }

    pub fn is_all_wall(&self) -> bool {
        self.0.iter().all(|row| row.bytes().all(|symbol| symbol == b'#'))
    }

    pub fn width(&self) -> usize {
        self.0.first().map_or(0, |row| row.len())
    }

    pub fn height(&self) -> usize {
        self.0.len()
    }

    /// There is none off the map, or where a file holds an unknown symbol.
    pub fn ground(&self, Tile(x, y): Tile) -> Option<Ground> {
        let row = self.0.get(usize::try_from(y).ok()?)?;
        Ground::of(*row.as_bytes().get(usize::try_from(x).ok()?)?)
    }

    /// Does nothing off the map. Other rows stay shared with earlier versions.
    pub fn paint(&mut self, tile: Tile, ground: Ground) {
        self.fill([tile; 2], ground);
    }

    /// Paints from a top left tile to a bottom right one.
    pub fn fill(&mut self, [first, last]: [Tile; 2], ground: Ground) {
        for (row, _) in self.0.iter_mut().zip(0..).filter(|(_, y)| (first.1..=last.1).contains(y)) {
            let symbol = |(present, x)| if (first.0..=last.0).contains(&x) { ground.symbol() } else { present };
            let painted: String = row.chars().zip(0..).map(symbol).collect();
            if **row != painted {
                *row = painted.into();
            }
        }
    }

    /// The same tiles at another size. A wall along the right or bottom edge moves with that edge.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        let (right, bottom) = (self.width() as i32 - 1, self.height() as i32 - 1);
        let is_wall = |tile| self.ground(tile) == Some(Ground::Wall);
        let walled = right > 1
            && bottom > 1
            && (0..=right).all(|x| is_wall(Tile(x, 0)) && is_wall(Tile(x, bottom)))
            && (0..=bottom).all(|y| is_wall(Tile(0, y)) && is_wall(Tile(right, y)));
        let frame = Self::walled(width, height);
        Self::from_fn(width, height, |tile| match frame.ground(tile) {
            Some(Ground::Wall) if walled => Ground::Wall,
            _ if walled && (tile.0 == right || tile.1 == bottom) => Ground::OPEN,
            _ => self.ground(tile).unwrap_or(Ground::OPEN),
        })
    }
}
