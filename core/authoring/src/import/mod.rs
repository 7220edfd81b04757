//! Reads behaviours and maps that were written in other notations.

mod gobt;
pub mod map;
mod notation;
mod other_tools;
mod scxml;
#[cfg(test)]
mod tests;
mod xml;

use std::path::Path;

use ethogram_model::file;
use ethogram_model::file::FileError;
use ethogram_model::project::{Behaviour, GameModel, Ids, ModelSource, Project};
pub use gobt::from_gobt;
pub use scxml::from_scxml;

use self::map::{Blocking, MapFile};
use self::notation::Content;

/// A project, and how it came to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub project: Project,
    /// The file was in another notation, so a save must not go back to it.
    pub imported: bool,
    /// Why the game model's own file could not be read. The project then has an empty model.
    pub model_error: Option<FileError>,
}

impl Opened {
    pub fn imported(project: Project) -> Self {
        Self { project, imported: true, model_error: None }
    }
}

/// What a file turns out to hold.
pub enum Found {
    Project(Box<Opened>),
    /// It becomes a project once someone has said what blocks.
    TiledMap(map::Layered),
}

/// Opens a project, or imports anything that can be made into one.
pub fn open(path: &Path) -> Result<Project, FileError> {
    let opened = open_for_editing(path)?;
    opened.model_error.map_or(Ok(opened.project), Err)
}

/// Like [`open`], but a project whose game model cannot be read still opens, so that its link can be repaired.
pub fn open_for_editing(path: &Path) -> Result<Opened, FileError> {
    match read(path)? {
        Found::Project(opened) => Ok(*opened),
        Found::TiledMap(map) => MapFile::Layered(map).into_project(path, &Blocking::default()).map(Opened::imported),
    }
}

/// Like [`open_for_editing`], for a caller that can ask where a map's walls are.
pub fn read(path: &Path) -> Result<Found, FileError> {
    let opened = match notation::read(path)? {
        Content::Project(mut project) => {
            let model_error = file::reload_model(&mut project, path).err();
            Opened { project, imported: false, model_error }
        }
        Content::Behaviour(project) => Opened::imported(project),
        Content::Map(MapFile::Ready(map)) => Opened::imported(map::project_of(map, path)),
        Content::Map(MapFile::Layered(map)) => return Ok(Found::TiledMap(map)),
    };
    Ok(Found::Project(Box::new(opened)))
}

/// The same text always imports to the same project, ids included.
fn fixed_ids() -> Ids {
    Ids::seeded(1)
}

fn project_of(mut behaviour: Behaviour, model: GameModel) -> Project {
    crate::layout::tidy(&mut behaviour);
    let mut project = Project::new(ModelSource::Own(GameModel { name: "Game".into(), ..model }));
    project.main = Some(behaviour.name.clone());
    project.behaviours.push(behaviour);
    project
}
