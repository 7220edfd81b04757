//! Tiled's XML format.

use std::str::FromStr;

use roxmltree::Node;

use super::tiled::{Data, Layered, check_orientation};
use crate::file::{FileError, quoted};

fn error(node: Node<'_, '_>, cause: impl Into<String>) -> FileError {
    FileError::at(node.document().input_text(), node.range().start, cause)
}

fn number<N: FromStr>(node: Node<'_, '_>, text: &str) -> Result<N, FileError> {
    text.trim().parse().map_err(|_| error(node, format!("{} is not a number that fits here.", quoted(text.trim()))))
}

fn pair<N: FromStr>(node: Node<'_, '_>, [first, second]: [&str; 2]) -> Result<(N, N), FileError> {
    let read = |name| number(node, node.attribute(name).unwrap_or("0"));
    Ok((read(first)?, read(second)?))
}

const SIZE: [&str; 2] = ["width", "height"];

pub(super) fn parse(text: &str) -> Result<Layered, FileError> {
    let document = crate::import::scxml::parse_xml(text)?;
    let root = document.root_element();
    if !root.has_tag_name("map") {
        return Err(error(
            root,
            format!("This is not a Tiled map: it begins with {}.", quoted(root.tag_name().name())),
        ));
    }
    check_orientation(root.attribute("orientation").unwrap_or("orthogonal")).map_err(|cause| error(root, cause))?;
    let (mut map, is_infinite) = (Layered::default(), root.attribute("infinite") == Some("1"));
    for layer in root.descendants().filter(|node| node.has_tag_name("layer")) {
        map.begin_layer(layer.attribute("name").unwrap_or_default());
        let data = layer.children().find(|node| node.has_tag_name("data"));
        let data = data.ok_or_else(|| error(layer, "This layer has no tiles. Save the map from Tiled again."))?;
        if is_infinite {
            for chunk in data.children().filter(|node| node.has_tag_name("chunk")) {
                let (corner, size) = (pair(chunk, ["x", "y"])?, pair(chunk, SIZE)?);
                map.add(corner, size, tiles(data, chunk)?).map_err(|cause| error(chunk, cause))?;
            }
        } else {
            map.add((0, 0), pair(layer, SIZE)?, tiles(data, data)?).map_err(|cause| error(layer, cause))?;
        }
    }
    map.finish(Some(pair(root, SIZE)?).filter(|_| !is_infinite))
}

/// `data` says how they are written, and `holder` has them.
fn tiles<'a>(data: Node<'a, '_>, holder: Node<'a, '_>) -> Result<Data<'a>, FileError> {
    let text = holder.text().unwrap_or_default();
    let numbers: Result<_, _> = match data.attribute("encoding") {
        Some("base64") => return Ok(Data::Base64(text, data.attribute("compression").unwrap_or_default())),
        Some("csv") => text.split(',').map(|cell| number(holder, cell)).collect(),
        Some(other) => Err(error(data, format!("The layer is encoded as {}. Save it as CSV.", quoted(other)))),
        None => holder
            .children()
            .filter(Node::is_element)
            .map(|tile| number(tile, tile.attribute("gid").unwrap_or("0")))
            .collect(),
    };
    numbers.map(Data::Numbers)
}
