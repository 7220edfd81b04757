//! Project files and game model files: reading them with clear errors, and saving them safely.

mod error;
mod explain;
mod format;
mod linked;
mod name;
mod replace;
mod stored;
#[cfg(test)]
mod tests;
mod text;
mod write;

use std::path::Path;

pub use error::FileError;
pub(crate) use error::{place_of, quoted};
pub use explain::explain_json;
pub use format::Format;
pub use linked::{link_from, model_path, relink_model, reload_model};
pub use name::portable_stem;
pub use replace::{is_same_file, refuse_foreign, refuse_source, write_atomically};
pub(crate) use text::refuse_unreadable;
pub use text::{decode, read_bytes, read_text};
pub use write::{model_to_text, to_text};

use crate::project::{GameModel, Project};

/// Reads a project, and its game model if that is in a file of its own.
pub fn load(path: &Path) -> Result<Project, FileError> {
    let mut project = from_text(&read_text(path)?).map_err(|error| error.in_file(path))?;
    reload_model(&mut project, path)?;
    Ok(project)
}

/// Reads a project from its text. A game model in a file of its own is left empty, for [`reload_model`] to fill.
pub fn from_text(text: &str) -> Result<Project, FileError> {
    let project: Project = Format::PROJECT.read(text).map_err(|error| locate_repeated_id(text, error))?;
    stored::all_different(project.behaviours.iter().map(|behaviour| behaviour.id))
        .and(stored::all_different(project.characters.iter().map(|character| character.id)))
        .and(stored::all_different(project.scenarios.iter().map(|scenario| scenario.id)))
        .map_err(|id| repeated_id(text, id.as_str(), usize::MAX))?;
    Ok(project)
}

/// Saves a project, all at once or not at all. It does not write a game model that is in a file of its own.
pub fn save(project: &Project, path: &Path) -> Result<(), FileError> {
    save_text(to_text(project), path, from_text)
}

pub fn load_model(path: &Path) -> Result<GameModel, FileError> {
    model_from_text(&read_text(path)?).map_err(|error| error.in_file(path))
}

pub fn model_from_text(text: &str) -> Result<GameModel, FileError> {
    Format::MODEL.read(text)
}

pub fn save_model(model: &GameModel, path: &Path) -> Result<(), FileError> {
    save_text(model_to_text(model), path, model_from_text)
}

/// Reads the text back first, so that a good file is never replaced by one that would not open.
fn save_text<T>(text: String, path: &Path, read: fn(&str) -> Result<T, FileError>) -> Result<(), FileError> {
    let text = if replace::has_crlf(path) { text.replace('\n', "\r\n") } else { text };
    read(&text).map_err(|error| {
        FileError::new(format!("Nothing was saved, because the file would not open again. {}", error.cause))
            .in_file(path)
    })?;
    write_atomically(path, text.as_bytes())
}

/// A repeated id is noticed at the end of its graph. This moves the error to where the id stands.
fn locate_repeated_id(text: &str, error: FileError) -> FileError {
    let id = error.cause.strip_prefix(stored::REPEATED_ID).map(|id| id.trim_end_matches('.'));
    match (id, error.place) {
        (Some(id), Some((line, _))) => repeated_id(text, id, line),
        _ => error,
    }
}

fn repeated_id(text: &str, id: &str, last_line: usize) -> FileError {
    let follows_id_key = |&offset: &usize| {
        text[..offset].trim_end().strip_suffix(':').is_some_and(|before| before.trim_end().ends_with("\"id\""))
    };
    let end: usize = text.split_inclusive('\n').take(last_line).map(str::len).sum();
    let written = format!("\"{id}\"");
    let mut places = text[..end].rmatch_indices(&written).map(|(offset, _)| offset).filter(follows_id_key);
    let (second, first) = (places.next().unwrap_or(0), places.next().unwrap_or(0));
    let (line, _) = place_of(text, first);
    let cause = format!("The id “{id}” is already used on line {line}. Remove one of the two, or give it another id.");
    FileError::at(text, second, cause)
}
