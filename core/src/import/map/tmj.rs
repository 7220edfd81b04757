//! Tiled's JSON format.

use serde::Deserialize;

use super::tiled::{Data, Layered, check_orientation};
use crate::file::{FileError, explain_json, quoted};

/// A map, a group, a layer or a chunk. They differ in which fields they have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    #[serde(rename = "type")]
    kind: String,
    name: String,
    orientation: Option<String>,
    infinite: bool,
    x: i32,
    y: i32,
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

pub(super) fn parse(text: &str) -> Result<Layered, FileError> {
    let root: Part = serde_json::from_str(text).map_err(|error| explain_json(text, &error))?;
    match (&root.orientation, &*root.kind) {
        (Some(orientation), "" | "map") => check_orientation(orientation).map_err(FileError::new)?,
        (_, "") => return Err(FileError::new("This is not a Tiled map. Save one from Tiled as .tmj or .tmx.")),
        (_, kind) => {
            return Err(FileError::new(format!("This is not a whole Tiled map. Its type is {}.", quoted(kind))));
        }
    }
    let (mut map, size) = (Layered::default(), (!root.infinite).then_some((root.width, root.height)));
    add_layers(&mut map, root.layers)?;
    map.finish(size)
}

fn add_layers(map: &mut Layered, layers: Vec<Part>) -> Result<(), FileError> {
    for mut layer in layers {
        add_layers(map, std::mem::take(&mut layer.layers))?;
        if layer.kind != "tilelayer" {
            continue;
        }
        map.begin_layer(&layer.name);
        let whole = Part { data: layer.data, width: layer.width, height: layer.height, ..Part::default() };
        for block in layer.chunks.into_iter().chain([whole]) {
            let (corner, size) = ((block.x, block.y), (block.width, block.height));
            let added = match block.data {
                Some(Tiles::Numbers(numbers)) => map.add(corner, size, Data::Numbers(numbers)),
                Some(Tiles::Base64(text)) => map.add(corner, size, Data::Base64(&text, &layer.compression)),
                None => Ok(()),
            };
            added.map_err(|cause| FileError::new(format!("In the layer {}: {cause}", quoted(&layer.name))))?;
        }
    }
    Ok(())
}
