//! Reads behaviours that were written in other notations.

mod gobt;
pub mod map;
mod scxml;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use gobt::from_gobt;
pub use scxml::from_scxml;

use crate::file::{self, FileError};
use crate::project::{Behaviour, GameModel, Ids, ModelSource, Project};

/// A project, and how it came to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Opened {
    pub project: Project,
    /// The file was in another notation, so a save must not go back to it.
    pub imported: bool,
    /// Why the game model's own file could not be read. The project then has an empty model.
    pub model_error: Option<FileError>,
}

/// Opens a project, or imports anything that can be made into one.
pub fn open(path: &Path) -> Result<Project, FileError> {
    let opened = open_for_editing(path)?;
    opened.model_error.map_or(Ok(opened.project), Err)
}

/// Like [`open`], but a project whose game model cannot be read still opens, so that its link can be repaired.
pub fn open_for_editing(path: &Path) -> Result<Opened, FileError> {
    if map::is_map(path) {
        return Ok(Opened { project: map::open(path, &map::Blocking::default())?, imported: true, model_error: None });
    }
    let text = file::read_text(path)?;
    let importer = importer_for(path, &text);
    let mut project = importer.unwrap_or(file::from_text)(&text).map_err(|error| error.in_file(path))?;
    let model_error = file::reload_model(&mut project, path).err();
    Ok(Opened { project, imported: importer.is_some(), model_error })
}

type Importer = fn(&str) -> Result<Project, FileError>;

/// Goes by the file's extension, or failing that by its first character.
fn importer_for(path: &Path, text: &str) -> Option<Importer> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match (extension.as_str(), text.trim_start().chars().next()) {
        ("json", _) => None,
        ("gobt", _) => Some(from_gobt),
        ("scxml", _) | (_, Some('<')) => Some(from_scxml),
        (_, Some('(' | '#')) => Some(from_gobt),
        _ => None,
    }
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
