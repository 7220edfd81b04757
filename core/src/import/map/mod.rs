//! Reads maps: Moving AI's `.map`, and Tiled's `.tmx` and `.tmj`.

mod moving_ai;
#[cfg(test)]
mod tests;
mod tiled;
mod tmj;
mod tmx;

use std::path::Path;

pub use tiled::{Blocking, Layer, Layered};

use crate::file::{self, FileError, quoted};
use crate::project::stage::Map;
use crate::project::{ModelSource, Project, Scenario};

#[derive(Clone, Debug, PartialEq)]
pub enum MapFile {
    Ready(Map),
    /// It does not say where its walls are.
    Layered(Layered),
}

/// Formats that are easily taken for these, by their extension.
const OTHER_KINDS: [(&str, &str); 9] = [
    ("tsx", "a Tiled tileset"),
    ("tsj", "a Tiled tileset"),
    ("world", "a Tiled world"),
    ("ldtk", "an LDtk project"),
    ("ogmo", "an Ogmo project"),
    ("tscn", "a Godot scene"),
    ("scen", "a list of Moving AI path problems"),
    ("3dmap", "a Moving AI voxel map"),
    ("png", "an image"),
];

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether its name says that it is a map, of a kind that is read or of one that is refused.
pub fn is_map(path: &Path) -> bool {
    let extension = extension(path);
    matches!(&*extension, "map" | "tmx" | "tmj") || OTHER_KINDS.iter().any(|kind| kind.0 == extension)
}

pub fn read(path: &Path) -> Result<MapFile, FileError> {
    let extension = extension(path);
    let parsed = match &*extension {
        "map" => moving_ai::parse(&file::read_text(path)?).map(MapFile::Ready),
        "tmx" => tmx::parse(&file::read_text(path)?).map(MapFile::Layered),
        "tmj" | "json" => tmj::parse(&file::read_text(path)?).map(MapFile::Layered),
        _ => {
            let known = OTHER_KINDS.iter().find(|kind| kind.0 == extension).map(|kind| kind.1.to_owned());
            let kind = known.unwrap_or_else(|| format!("a {} file", quoted(&format!(".{extension}"))));
            Err(FileError::new(format!(
                "This is {kind}. Ethogram reads Moving AI .map files and Tiled .tmx and .tmj maps."
            )))
        }
    };
    parsed.map_err(|error| error.in_file(path))
}

/// A project whose one scenario has the map, and the file's name.
pub fn open(path: &Path, blocking: &Blocking) -> Result<Project, FileError> {
    let map = match read(path)? {
        MapFile::Ready(map) if *blocking == Blocking::default() => Ok(map),
        MapFile::Ready(_) => {
            Err(FileError::new("This map marks its own walls, and has no layers. Leave out what blocks."))
        }
        MapFile::Layered(layered) => layered.check(blocking).map(|()| layered.to_map(blocking)),
    };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut project = Project::new(ModelSource::Arena);
    let map = map.map_err(|error| error.in_file(path))?;
    project.scenarios.push(Scenario { map, ..Scenario::new(super::fixed_ids().fresh(), &name) });
    Ok(project)
}

fn check_size(width: u64, height: u64) -> Result<(usize, usize), FileError> {
    let most = Map::MAX_SIDE as u64;
    if width == 0 || height == 0 {
        Err(FileError::new("The map has no tiles. Choose one that has some."))
    } else if width > most || height > most {
        Err(FileError::new(format!(
            "The map is {width} by {height} tiles, and the limit is {most} by {most}. Crop it."
        )))
    } else {
        Ok((width as usize, height as usize))
    }
}
