//! What Tiled's two formats share. Tilesets and images are never opened, so a map imports without them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use base64::Engine;

use super::check_size;
use crate::file::{FileError, quoted};
use crate::project::stage::{Ground, Map, Tile};

/// The top bits of a tile's number say how it is flipped or turned.
const TILE_NUMBER: u32 = 0x0fff_ffff;
/// In all layers together, since a small file can unpack to a great many.
const MAX_CELLS: usize = 32_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layered {
    pub width: usize,
    pub height: usize,
    pub layers: Vec<Layer>,
    /// Tiled's position of the top left tile.
    origin: (i64, i64),
    cells: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    pub name: String,
    blocks: Vec<Block>,
}

/// A whole layer, or one chunk of an infinite one.
#[derive(Clone, Debug, PartialEq)]
struct Block {
    corner: (i64, i64),
    width: usize,
    numbers: Vec<u32>,
}

/// What is wall.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blocking {
    /// Every tile on the layers with these names.
    pub layers: BTreeSet<String>,
    /// The tiles with these numbers in the map's data, on any layer.
    pub tiles: BTreeSet<u32>,
}

pub(super) enum Data<'a> {
    Numbers(Vec<u32>),
    /// The text, and the name of its compression.
    Base64(&'a str, &'a str),
}

pub(super) fn check_orientation(orientation: &str) -> Result<(), String> {
    match orientation {
        "orthogonal" => Ok(()),
        other => Err(format!("This map is {}. Ethogram reads only orthogonal maps.", quoted(other))),
    }
}

fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let damaged = || "The layer's tiles cannot be unpacked. Save the map from Tiled again.".to_owned();
    let packed: String = text.split_whitespace().collect();
    let packed = base64::engine::general_purpose::STANDARD.decode(packed).map_err(|_| damaged())?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|_| damaged())?),
        other => return Err(format!("The layer is compressed with {}. Save it as CSV.", quoted(other))),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|_| damaged())?;
    Ok(bytes.as_chunks().0.iter().map(|&number| u32::from_le_bytes(number)).collect())
}

impl Layered {
    pub(super) fn begin_layer(&mut self, name: &str) {
        self.layers.push(Layer { name: name.to_owned(), blocks: Vec::new() });
    }

    /// Adds tiles to the last layer.
    pub(super) fn add(&mut self, corner: (i32, i32), size: (u64, u64), data: Data<'_>) -> Result<(), String> {
        let (width, height) = check_size(size.0, size.1).map_err(|error| error.cause)?;
        self.cells += width * height;
        if self.cells > MAX_CELLS {
            return Err(format!(
                "The layers hold more than the limit of {MAX_CELLS} tiles. Remove those that do not block."
            ));
        }
        let mut numbers = match data {
            Data::Numbers(numbers) => numbers,
            Data::Base64(text, compression) => unpack(text, compression, width * height)?,
        };
        if numbers.len() != width * height {
            return Err(format!("A layer does not hold its {width} by {height} tiles. Save the map from Tiled again."));
        }
        numbers.iter_mut().for_each(|number| *number &= TILE_NUMBER);
        let block = Block { corner: (corner.0.into(), corner.1.into()), width, numbers };
        if let Some(layer) = self.layers.last_mut() {
            layer.blocks.push(block);
        }
        Ok(())
    }

    /// An infinite map has no size of its own, and is cut to the tiles that it uses.
    pub(super) fn finish(mut self, size: Option<(u64, u64)>) -> Result<Self, FileError> {
        if self.layers.is_empty() {
            return Err(FileError::new(
                "The map has no tile layer. Draw its walls on one, since objects are not read.",
            ));
        }
        let bounds = || {
            let places = self.layers.iter().flat_map(Layer::tiles).map(|((x, y), _)| [x, y, x, y]);
            places.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
        };
        let (origin, (width, height)) = size.map(|size| ((0, 0), size)).unwrap_or_else(|| {
            let [left, top, right, bottom] = bounds().unwrap_or([0, 0, -1, -1]);
            ((left, top), ((right - left + 1) as u64, (bottom - top + 1) as u64))
        });
        (self.origin, (self.width, self.height)) = (origin, check_size(width, height)?);
        Ok(self)
    }

    /// How often each tile is used, by its number.
    pub fn tile_counts(&self) -> BTreeMap<u32, usize> {
        let mut counts = BTreeMap::new();
        self.layers.iter().flat_map(Layer::tiles).for_each(|(_, number)| *counts.entry(number).or_default() += 1);
        counts
    }

    /// Row by row, the number on the topmost layer that has a tile there, or 0.
    pub fn topmost(&self) -> Vec<u32> {
        self.flattened(|_, _| true)
    }

    fn flattened(&self, counts: impl Fn(&Layer, u32) -> bool) -> Vec<u32> {
        let mut numbers = vec![0; self.width * self.height];
        for layer in &self.layers {
            for ((x, y), number) in layer.tiles().filter(|tile| counts(layer, tile.1)) {
                let (x, y) = ((x - self.origin.0) as usize, (y - self.origin.1) as usize);
                if x < self.width && y < self.height {
                    numbers[y * self.width + x] = number;
                }
            }
        }
        numbers
    }

    pub fn to_map(&self, blocking: &Blocking) -> Map {
        let walls =
            self.flattened(|layer, number| blocking.layers.contains(&layer.name) || blocking.tiles.contains(&number));
        let ground =
            |Tile(x, y)| if walls[y as usize * self.width + x as usize] != 0 { Ground::Wall } else { Ground::OPEN };
        Map::from_fn(self.width, self.height, ground)
    }

    pub(super) fn check(&self, blocking: &Blocking) -> Result<(), FileError> {
        let names: Vec<String> = self.layers.iter().take(30).map(|layer| quoted(&layer.name)).collect();
        let remedy = format!("Its tile layers are {}.", names.join(", "));
        let counts = self.tile_counts();
        let cause = if let Some(name) =
            blocking.layers.iter().find(|name| self.layers.iter().all(|layer| layer.name != **name))
        {
            format!("The map has no tile layer called {}. {remedy}", quoted(name))
        } else if let Some(number) = blocking.tiles.iter().find(|number| !counts.contains_key(number)) {
            format!("The map does not use tile {number}. Give the number as it stands in the map's data.")
        } else if *blocking == Blocking::default() {
            format!(
                "A Tiled map does not say where its walls are. Use “Import a map” in the editor, or \
                 `ethogram import` with --blocking LAYER or --blocking-tile NUMBER. {remedy}"
            )
        } else {
            return Ok(());
        };
        Err(FileError::new(cause))
    }
}

impl Layer {
    /// Each place that is not empty, with its tile's number.
    fn tiles(&self) -> impl Iterator<Item = ((i64, i64), u32)> {
        self.blocks.iter().flat_map(|Block { corner, width, numbers }| {
            let used = numbers.iter().enumerate().filter(|tile| *tile.1 != 0);
            used.map(move |(place, &number)| {
                ((corner.0 + (place % width) as i64, corner.1 + (place / width) as i64), number)
            })
        })
    }
}
