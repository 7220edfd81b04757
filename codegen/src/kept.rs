//! Internal: the exports that a project keeps current whenever it is saved.

use std::path::Path;

use ethogram_model::file::{FileError, read_text, write_output};
use ethogram_model::project::{KeptExport, Project};

use crate::target::{Refusal, Source, Target};

/// Writes each that has changed, and says why for each that it could not. A behaviour with errors keeps its last export.
pub fn refresh(project: &Project, project_path: &Path) -> Vec<FileError> {
    let folder = project_path.parent().unwrap_or(Path::new(""));
    let failure = |kept: &KeptExport| {
        let path = folder.join(&kept.path);
        refresh_one(project, kept, &path).err().map(|error| error.in_file(&path))
    };
    project.exports.iter().filter_map(failure).collect()
}

fn refresh_one(project: &Project, kept: &KeptExport, path: &Path) -> Result<(), FileError> {
    let behaviour = kept.behaviour.map(|id| {
        let deleted = || FileError::new("Its behaviour has been deleted. Stop exporting on save, and set it up again.");
        project.behaviour(id).ok_or_else(deleted)
    });
    let behaviour = behaviour.transpose()?;
    let Some(target) = Target::kept(kept.format) else {
        return Err(FileError::new("This kind of export cannot be kept current. Stop exporting on save."));
    };
    let ending = target.ending;
    // The path comes from a file that may be someone else's, and nobody is asked before it is written.
    if path.extension().is_none_or(|found| found != ending.trim_start_matches('.'))
        || (path.exists() && !path.is_file())
    {
        return Err(FileError::new(format!(
            "This is not a {ending} file, so it has been left as it is. Export to another file."
        )));
    }
    let present = read_text(path).ok();
    let adapter = present.as_deref().is_some_and(has_adapter);
    let made = match behaviour {
        Some(behaviour) => target.make(&Source { adapter, ..Source::new(project, behaviour) }),
        None => target.make_all(project, adapter),
    };
    let text = made.map_err(|refusal| {
        FileError::new(match refusal {
            Refusal::Errors(_) => {
                let subject = behaviour.map_or("The project".into(), |behaviour| format!("“{}”", behaviour.name));
                format!("{subject} has errors, so this file is as it was. Fix them, and save again.")
            }
            Refusal::Unusable(unusable) => format!("This file is as it was. {unusable}"),
        })
    })?;
    // A file that is rewritten for nothing would make the game build again.
    if present.as_ref() == Some(&text) { Ok(()) } else { write_output(path, target.kind, text.as_bytes()) }
}

/// Whether an export has the adapter. What replaces it must have one too, since the game needs it.
pub fn has_adapter(export: &str) -> bool {
    export.lines().any(|line| line.trim_start().starts_with("pub use self::adapter::"))
}
