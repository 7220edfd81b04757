//! Project files and game model files: reading them with clear errors, and saving them safely.

mod error;
mod explain;
mod format;
mod guard;
mod kind;
mod linked;
mod name;
mod replace;
mod stored;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod version_1;
mod write;

use std::path::Path;

pub use error::{FileError, place_of, quoted};
pub use explain::explain_json;
pub use format::Format;
pub use guard::{Occupant, is_same_file, keep_backup, refuse_foreign, write_output};
pub use kind::{CPP_OPENING, CSHARP_OPENING, Kind, REPORT_NAME, TYPESCRIPT_OPENING, sealed_script};
pub use linked::{link_from, model_path, relink_model, reload_model};
pub use name::portable_stem;
pub use replace::write_atomically;
pub use stream::is_standard_output;
pub use text::{decode, read_bytes, read_text, read_up_to, refuse_unreadable};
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
    let read = match Format::PROJECT.version_of(text)? {
        1 => version_1::read_project(text),
        _ => format::read_body(text, &[]),
    };
    let project = read.map_err(|error| locate_repeated_id(text, error))?;
    stored::all_different(project.behaviours.iter().map(|behaviour| behaviour.id))
        .and(stored::all_different(project.expressions.iter().map(|named| named.id)))
        .and(stored::all_different(project.characters.iter().map(|character| character.id)))
        .and(stored::all_different(project.scenarios.iter().map(|scenario| scenario.id)))
        .and(project.behaviours.iter().try_for_each(|it| stored::all_different(it.variants.iter().map(|it| it.id))))
        .map_err(|id| repeated_id(text, id.as_str(), usize::MAX))?;
    Ok(project)
}

/// Saves a project, all at once or not at all, and replaces nothing but a project. It does not write a game model
/// that is in a file of its own.
pub fn save(project: &Project, path: &Path) -> Result<(), FileError> {
    refuse_foreign(path, Kind::Project)?;
    save_over(project, path)
}

/// Saves a project over whatever is there, which the designer has agreed to lose.
pub fn save_over(project: &Project, path: &Path) -> Result<(), FileError> {
    save_text(to_text(project), path, from_text)
}

pub fn load_model(path: &Path) -> Result<GameModel, FileError> {
    model_from_text(&read_text(path)?).map_err(|error| error.in_file(path))
}

pub fn model_from_text(text: &str) -> Result<GameModel, FileError> {
    Format::MODEL.read(text)
}

/// It replaces nothing but a game model.
pub fn save_model(model: &GameModel, path: &Path) -> Result<(), FileError> {
    refuse_foreign(path, Kind::GameModel)?;
    save_model_over(model, path)
}

/// Saves a game model over whatever is there, which the designer has agreed to lose.
pub fn save_model_over(model: &GameModel, path: &Path) -> Result<(), FileError> {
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
