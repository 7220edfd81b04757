//! Tiled's XML format.

use std::str::FromStr;

use ethogram_model::file::{FileError, quoted};
use roxmltree::Node;

use super::tiled::{Data, Layered, Nesting, check_orientation};
use crate::import::xml;
use crate::import::xml::{error, text_of};

fn number<N: FromStr>(node: Node<'_, '_>, text: &str) -> Result<N, FileError> {
    text.trim().parse().map_err(|_| error(node, format!("{} is not a number that fits here.", quoted(text.trim()))))
}

fn pair<N: FromStr>(node: Node<'_, '_>, [first, second]: [&str; 2]) -> Result<(N, N), FileError> {
    let read = |name| number(node, node.attribute(name).unwrap_or("0"));
    Ok((read(first)?, read(second)?))
}

const SIZE: [&str; 2] = ["width", "height"];

pub(in crate::import) fn parse(text: &str) -> Result<Layered, FileError> {
    let document = xml::parse(text)?;
    let root = document.root_element();
    if !root.has_tag_name("map") {
        return Err(error(
            root,
            format!("This is not a Tiled map: it begins with {}.", quoted(root.tag_name().name())),
        ));
    }
    check_orientation(root.attribute("orientation").unwrap_or("orthogonal")).map_err(|cause| error(root, cause))?;
    let mut reader = Reader {
        map: Layered::default(),
        tile_pixels: pair(root, ["tilewidth", "tileheight"])?,
        is_infinite: root.attribute("infinite") == Some("1"),
    };
    reader.add_layers(root, &Nesting::default())?;
    reader.map.finish(Some(pair(root, SIZE)?).filter(|_| !reader.is_infinite))
}

struct Reader {
    map: Layered,
    tile_pixels: (f64, f64),
    is_infinite: bool,
}

impl Reader {
    fn add_layers(&mut self, parent: Node<'_, '_>, outer: &Nesting) -> Result<(), FileError> {
        for node in parent.children().filter(|node| node.has_tag_name("layer") || node.has_tag_name("group")) {
            let pixels: (f64, f64) = pair(node, ["offsetx", "offsety"])?;
            let tiles: (f64, f64) = pair(node, ["x", "y"])?;
            let offset = (pixels.0 + tiles.0 * self.tile_pixels.0, pixels.1 + tiles.1 * self.tile_pixels.1);
            let name = node.attribute("name").unwrap_or_default();
            let nesting = outer.enter(name, offset).map_err(|cause| error(node, cause))?;
            if node.has_tag_name("group") {
                self.add_layers(node, &nesting)?;
            } else {
                self.map.begin_layer(nesting, self.tile_pixels).map_err(|cause| error(node, cause))?;
                self.add_tiles(node)?;
            }
        }
        Ok(())
    }

    /// Tiled reads both chunks and plain data, whether or not the map is infinite.
    fn add_tiles(&mut self, layer: Node<'_, '_>) -> Result<(), FileError> {
        let data = layer.children().find(|node| node.has_tag_name("data"));
        let data = data.ok_or_else(|| error(layer, "This layer has no tiles. Save the map from Tiled again."))?;
        let chunks: Vec<_> = data.children().filter(|node| node.has_tag_name("chunk")).collect();
        for &chunk in &chunks {
            let (corner, size) = (pair(chunk, ["x", "y"])?, pair(chunk, SIZE)?);
            self.map.add(corner, size, tiles(data, chunk)?).map_err(|cause| error(chunk, cause))?;
        }
        let has_plain_data = data.children().any(|node| node.has_tag_name("tile")) || !text_of(data).trim().is_empty();
        if has_plain_data || (chunks.is_empty() && !self.is_infinite) {
            self.map.add((0, 0), pair(layer, SIZE)?, tiles(data, data)?).map_err(|cause| error(layer, cause))?;
        }
        Ok(())
    }
}

/// `data` says how they are written, and `holder` has them.
fn tiles<'a>(data: Node<'a, '_>, holder: Node<'a, '_>) -> Result<Data<'a>, FileError> {
    let text = text_of(holder);
    let numbers: Result<_, _> = match data.attribute("encoding") {
        Some("base64") => return Ok(Data::Base64(text, data.attribute("compression").unwrap_or_default())),
        Some("csv") => text.split(',').map(|cell| number(holder, cell)).collect(),
        Some(other) => Err(error(data, format!("The layer is encoded as {}. Save it as CSV.", quoted(other)))),
        None => holder
            .children()
            .filter(|node| node.has_tag_name("tile"))
            .map(|tile| number(tile, tile.attribute("gid").unwrap_or("0")))
            .collect(),
    };
    numbers.map(Data::Numbers)
}
