//! Reads maps: Moving AI's `.map`, and Tiled's XML and JSON.

pub(super) mod moving_ai;
#[cfg(test)]
mod tests;
mod tiled;
pub(super) mod tmj;
pub(super) mod tmx;

use std::path::Path;

use ethogram_model::file::FileError;
use ethogram_model::project::stage::Map;
use ethogram_model::project::{ModelSource, Project, Scenario};
pub use tiled::{Blocking, Layer, Layered};

use super::notation::{self, Content};

#[derive(Clone, Debug, PartialEq)]
pub enum MapFile {
    Ready(Map),
    /// It does not say where its walls are.
    Layered(Layered),
}

pub fn read(path: &Path) -> Result<MapFile, FileError> {
    let what = match notation::read(path)? {
        Content::Map(map) => return Ok(map),
        Content::Project(_) => "an Ethogram project",
        Content::Behaviour(_) => "a behaviour",
    };
    let cause = format!("This is {what}, not a map. Choose a Tiled map (.tmx, .tmj, .json) or a Moving AI map (.map).");
    Err(FileError::new(cause).in_file(path))
}

/// Makes a project of the map at `path`.
pub fn open(path: &Path, blocking: &Blocking) -> Result<Project, FileError> {
    read(path)?.into_project(path, blocking)
}

impl MapFile {
    pub(super) fn into_project(self, path: &Path, blocking: &Blocking) -> Result<Project, FileError> {
        let map = match self {
            Self::Ready(map) if *blocking == Blocking::default() => Ok(map),
            Self::Ready(_) => {
                Err(FileError::new("This map marks its own walls, and has no layers. Leave out what blocks."))
            }
            Self::Layered(layered) => layered.resolve(blocking).map(|blocking| layered.to_map(&blocking)),
        };
        Ok(project_of(map.map_err(|error| error.in_file(path))?, path))
    }
}

/// A project whose one scenario has the map, and the name of its file.
pub fn project_of(map: Map, path: &Path) -> Project {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut project = Project::new(ModelSource::Arena);
    project.scenarios.push(Scenario { map, ..Scenario::new(super::fixed_ids().fresh(), &name) });
    project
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
