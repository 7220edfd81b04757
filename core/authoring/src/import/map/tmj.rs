//! Tiled's JSON format.

use ethogram_model::file::{FileError, explain_json, quoted};
use serde::Deserialize;

use super::tiled::{Data, Layered, Nesting, check_orientation};

/// A map, a group, a layer or a chunk. They differ in which fields they have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    #[serde(rename = "type")]
    kind: String,
    name: String,
    orientation: Option<String>,
    infinite: bool,
    tilewidth: f64,
    tileheight: f64,
    /// In tiles.
    x: i32,
    y: i32,
    /// In pixels.
    offsetx: f64,
    offsety: f64,
    /// Where a layer's tiles begin, if they are not in chunks.
    startx: i32,
    starty: i32,
    width: u64,
    height: u64,
    compression: String,
    data: Option<Tiles>,
    chunks: Vec<Part>,
    layers: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of tile numbers, or base64 text")]
enum Tiles {
    Numbers(Vec<u32>),
    Base64(String),
}

impl Tiles {
    fn is_empty(&self) -> bool {
        match self {
            Self::Numbers(numbers) => numbers.is_empty(),
            Self::Base64(text) => text.is_empty(),
        }
    }
}

pub(in crate::import) fn parse(text: &str) -> Result<Layered, FileError> {
    let root: Part = serde_json::from_str(text).map_err(|error| explain_json(text, &error))?;
    match (&root.orientation, &*root.kind) {
        (Some(orientation), "" | "map") => check_orientation(orientation).map_err(FileError::new)?,
        (_, "") => return Err(FileError::new("This is not a Tiled map. Save one from Tiled as .tmj or .tmx.")),
        (_, kind) => {
            return Err(FileError::new(format!("This is not a whole Tiled map. Its type is {}.", quoted(kind))));
        }
    }
    let mut map = Layered::default();
    add_layers(&mut map, root.layers, &Nesting::default(), (root.tilewidth, root.tileheight))?;
    map.finish((!root.infinite).then_some((root.width, root.height)))
}

fn add_layers(map: &mut Layered, layers: Vec<Part>, outer: &Nesting, tile_pixels: (f64, f64)) -> Result<(), FileError> {
    for layer in layers {
        let name = quoted(&layer.name);
        let in_layer = |cause: String| FileError::new(format!("In the layer {name}: {cause}"));
        let offset_x = layer.offsetx + f64::from(layer.x) * tile_pixels.0;
        let offset_y = layer.offsety + f64::from(layer.y) * tile_pixels.1;
        let nesting = outer.enter(&layer.name, (offset_x, offset_y)).map_err(in_layer)?;
        if layer.kind == "tilelayer" {
            map.begin_layer(nesting, tile_pixels).and_then(|()| add_tiles(map, layer)).map_err(in_layer)?;
        } else {
            add_layers(map, layer.layers, &nesting, tile_pixels)?;
        }
    }
    Ok(())
}

fn add_tiles(map: &mut Layered, layer: Part) -> Result<(), String> {
    let Part { data, startx, starty, width, height, .. } = layer;
    // An empty layer of an infinite map has no size.
    let data = data.filter(|tiles| width > 0 || !tiles.is_empty());
    let whole = Part { data, x: startx, y: starty, width, height, ..Part::default() };
    for block in layer.chunks.into_iter().chain([whole]) {
        let data = match block.data {
            Some(Tiles::Numbers(numbers)) => Data::Numbers(numbers),
            Some(Tiles::Base64(text)) => Data::Base64(text, &layer.compression),
            None => continue,
        };
        map.add((block.x, block.y), (block.width, block.height), data)?;
    }
    Ok(())
}
