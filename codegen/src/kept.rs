//! Internal: the exports that a project keeps current whenever it is saved.

use std::path::Path;

use ethogram_core::file::{FileError, read_text, write_atomically};
use ethogram_core::project::{ExportFormat, KeptExport};
use ethogram_core::{Project, compile};
use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::FORMAT;

use crate::rust::HEADER;
use crate::{to_json, to_rust, to_rust_with_adapter};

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
    let Some(behaviour) = project.behaviour(kept.behaviour) else {
        return Err(FileError::new("Its behaviour has been deleted. Stop exporting on save, and set it up again."));
    };
    let program = compile(project, Some(&behaviour.name)).map_err(|_| {
        FileError::new(format!("“{}” has errors, so this file is as it was. Fix them, and save again.", behaviour.name))
    })?;
    let ending = if kept.format == ExportFormat::Rust { "rs" } else { "json" };
    // The path comes from a file that may be someone else's, and nobody is asked before it is written.
    let present = path.exists().then(|| read_text(path)).transpose()?;
    if path.extension().is_none_or(|found| found != ending)
        || present.as_ref().is_some_and(|present| !is_export(present))
    {
        return Err(FileError::new(format!(
            "This is not a .{ending} export, so it has been left as it is. Export to another file."
        )));
    }
    let text = replacing(present.as_deref(), &program, kept.format);
    // A file that is rewritten for nothing would make the game build again.
    if present.as_ref() == Some(&text) { Ok(()) } else { write_atomically(path, text.as_bytes()) }
}

/// What to write over a file's present text. A Rust export that has the adapter keeps it, since the game needs it.
pub fn replacing(present: Option<&str>, program: &Program, format: ExportFormat) -> String {
    let has_adapter = |text: &str| text.lines().any(|line| line.trim_start().starts_with("pub use self::adapter::"));
    match format {
        ExportFormat::Rust if present.is_some_and(has_adapter) => to_rust_with_adapter(program),
        ExportFormat::Rust => to_rust(program),
        ExportFormat::Json => to_json(program),
    }
}

fn is_export(text: &str) -> bool {
    text.starts_with(HEADER.trim_end())
        || serde_json::from_str(text).is_ok_and(|json: serde_json::Value| json["format"] == FORMAT)
}
