//! What Tiled's two formats share. Tilesets and images are never opened, so a map imports without them.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use base64::Engine;
use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::stage::{Ground, Map, Tile};

use super::check_size;

/// The top bits of a tile's number say how it is flipped or turned.
const TILE_NUMBER: u32 = 0x0fff_ffff;
/// In all layers together, since a small file can unpack to a great many.
const MAX_CELLS: usize = 32_000_000;
const MAX_GROUP_DEPTH: usize = 32;
/// A layer's path repeats the names of its groups, so a long name would cost its length for each layer.
const MAX_PATH_BYTES: usize = 2048;
const MOST_LISTED_LAYERS: usize = 30;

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
    /// Its path, with a number after it if other layers have the same: `Cellar/Walls (2)`.
    pub label: String,
    /// The names of its groups and then its own: `Cellar/Walls`.
    path: String,
    /// How many tiles its offset, and those of its groups, move it by.
    shift: (i32, i32),
    blocks: Vec<Block>,
}

/// Where a layer or a group stands among the map's groups.
#[derive(Default)]
pub(super) struct Nesting {
    path: String,
    depth: usize,
    offset_pixels: (f64, f64),
}

impl Nesting {
    pub(super) fn enter(&self, name: &str, offset_pixels: (f64, f64)) -> Result<Self, String> {
        let path = if self.depth == 0 { name.to_owned() } else { format!("{}/{name}", self.path) };
        if self.depth > MAX_GROUP_DEPTH {
            return Err(format!("The groups nest deeper than the limit of {MAX_GROUP_DEPTH} levels. Flatten them."));
        } else if path.len() > MAX_PATH_BYTES {
            return Err(format!("With its groups, this name passes the limit of {MAX_PATH_BYTES} bytes. Shorten it."));
        }
        let offset_pixels = (self.offset_pixels.0 + offset_pixels.0, self.offset_pixels.1 + offset_pixels.1);
        Ok(Self { path, depth: self.depth + 1, offset_pixels })
    }
}

/// A tile goes to the cell that it covers most.
fn whole_tiles(offset_pixels: f64, tile_pixels: f64) -> Result<i32, String> {
    if offset_pixels == 0.0 {
        Ok(0)
    } else if tile_pixels > 0.0 && offset_pixels.is_finite() {
        Ok((offset_pixels / tile_pixels + 0.5).floor() as i32)
    } else {
        Err("The layer's offset cannot be measured in tiles. Save the map from Tiled again.".into())
    }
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
    /// Every tile on the layers with these labels.
    pub layers: BTreeSet<String>,
    /// The tiles with these numbers in the map's data, on any layer.
    pub tiles: BTreeSet<u32>,
}

pub(super) enum Data<'a> {
    Numbers(Vec<u32>),
    /// The text, and the name of its compression.
    Base64(String, &'a str),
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
    pub(super) fn begin_layer(&mut self, nesting: Nesting, tile_pixels: (f64, f64)) -> Result<(), String> {
        let (x, y) = nesting.offset_pixels;
        let shift = (whole_tiles(x, tile_pixels.0)?, whole_tiles(y, tile_pixels.1)?);
        self.layers.push(Layer { path: nesting.path, shift, ..Layer::default() });
        Ok(())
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
            Data::Base64(text, compression) => unpack(&text, compression, width * height)?,
        };
        if numbers.len() != width * height {
            return Err(format!("A layer does not hold its {width} by {height} tiles. Save the map from Tiled again."));
        }
        numbers.iter_mut().for_each(|number| *number &= TILE_NUMBER);
        if let Some(layer) = self.layers.last_mut() {
            let left = i64::from(corner.0) + i64::from(layer.shift.0);
            let top = i64::from(corner.1) + i64::from(layer.shift.1);
            layer.blocks.push(Block { corner: (left, top), width, numbers });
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
        self.label_layers();
        Ok(self)
    }

    fn label_layers(&mut self) {
        let mut namesakes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (place, layer) in self.layers.iter().enumerate() {
            namesakes.entry(layer.path.clone()).or_default().push(place);
        }
        let paths = namesakes.keys();
        let endings: BTreeSet<&str> =
            paths.flat_map(|path| path.match_indices('/').map(|(slash, _)| &path[slash + 1..])).collect();
        for (path, places) in &namesakes {
            // As it stands, it would also name a layer further in.
            let path = if endings.contains(path.as_str()) { format!("/{path}") } else { path.clone() };
            let numbered = (1..).map(|number: usize| format!("{path} ({number})"));
            let free = numbered.filter(|label| !namesakes.contains_key(label));
            for (&place, label) in places.iter().zip(free) {
                self.layers[place].label = if places.len() == 1 { path.clone() } else { label };
            }
        }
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
            self.flattened(|layer, number| blocking.layers.contains(&layer.label) || blocking.tiles.contains(&number));
        let ground =
            |Tile(x, y)| if walls[y as usize * self.width + x as usize] != 0 { Ground::Wall } else { Ground::OPEN };
        Map::from_fn(self.width, self.height, ground)
    }

    /// Turns what a user typed into this map's labels and tile numbers.
    pub(super) fn resolve(&self, typed: &Blocking) -> Result<Blocking, FileError> {
        if *typed == Blocking::default() {
            return Err(FileError::new(format!(
                "A Tiled map does not say where its walls are. Open it in the editor, or use `ethogram import` with \
                 --blocking LAYER or --blocking-tile NUMBER. Its tile layers are {}.",
                listed(&self.layers)
            )));
        }
        let layers = typed.layers.iter().map(|name| self.layer_called(name).map(|layer| layer.label.clone()));
        let layers = layers.collect::<Result<_, _>>()?;
        let counts = self.tile_counts();
        if let Some(number) = typed.tiles.iter().find(|&number| !counts.contains_key(&(number & TILE_NUMBER))) {
            let cause = format!("The map does not use tile {number}. Give the number as it stands in the map's data.");
            return Err(FileError::new(cause));
        }
        Ok(Blocking { layers, tiles: typed.tiles.iter().map(|number| number & TILE_NUMBER).collect() })
    }

    /// By its label, or by as much of the end of its path as tells it from the others.
    fn layer_called(&self, name: &str) -> Result<&Layer, FileError> {
        if let Some(layer) = self.layers.iter().find(|layer| layer.label == name) {
            return Ok(layer);
        }
        let fits =
            |layer: &&Layer| layer.path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
        let fitting: Vec<&Layer> = self.layers.iter().filter(fits).collect();
        let name = quoted(name);
        let cause = match fitting[..] {
            [only] => return Ok(only),
            [] => format!("The map has no tile layer called {name}. Its tile layers are {}.", listed(&self.layers)),
            _ => format!("Several layers are called {name}. Name each one that blocks: {}.", listed(fitting)),
        };
        Err(FileError::new(cause))
    }
}

/// Labels are given whole, since they are to be typed.
fn listed<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> String {
    let mut labels = layers.into_iter().map(|layer| format!("“{}”", layer.label.replace(char::is_control, " ")));
    let shown: Vec<String> = labels.by_ref().take(MOST_LISTED_LAYERS).collect();
    match labels.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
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
