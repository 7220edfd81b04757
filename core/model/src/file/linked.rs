//! A game model that is kept in a file of its own.

use std::path::{Component, Path, PathBuf};

use super::{FileError, is_same_file, load_model};
use crate::project::{ModelSource, Project};

/// The file that holds the game model of the project at `project_path`, if it is not inside the project.
pub fn model_path(project: &Project, project_path: &Path) -> Option<PathBuf> {
    let ModelSource::File { path, .. } = &project.model else { return None };
    Some(project_path.parent().unwrap_or(Path::new("")).join(path))
}

/// Reads the game model's file again, and says whether the model changed. On an error the project keeps its model.
/// Behaviours are never touched: what no longer fits stays in them, and the checker marks it.
pub fn reload_model(project: &mut Project, project_path: &Path) -> Result<bool, FileError> {
    let (Some(path), ModelSource::File { model, .. }) = (model_path(project, project_path), &mut project.model) else {
        return Ok(false);
    };
    let whose = format!("It is the game model of {}.", project_path.display());
    let read = match path.exists() && !path.is_file() {
        true => Err(FileError::new("This is not an ordinary file.").in_file(&path)),
        false => load_model(&path),
    };
    let read = read.map_err(|error| FileError { cause: format!("{} {whose}", error.cause), ..error })?;
    Ok(std::mem::replace(model, read) != *model)
}

/// Keeps a project's links to its game model's file, its exports and its libraries right for another path.
///
/// A copy keeps no exports: while the original is there, the game's files are the original's to write.
pub fn relink_model(project: &mut Project, old_project_path: &Path, new_project_path: &Path) {
    if old_project_path.exists() && !is_same_file(old_project_path, new_project_path) {
        project.exports.clear();
    }
    if old_project_path.parent() != new_project_path.parent()
        && let (Some(target), ModelSource::File { path, .. }) =
            (model_path(project, old_project_path), &mut project.model)
    {
        *path = link_from(new_project_path, &target);
    }
    let links = project.exports.iter_mut().map(|export| &mut export.path).chain(&mut project.libraries);
    for link in links.filter(|_| old_project_path.parent() != new_project_path.parent()) {
        *link = link_from(new_project_path, &old_project_path.with_file_name(&link));
    }
}

/// How the project at `project_path` refers to another file: relative to its folder, with `/` on every system.
pub fn link_from(project_path: &Path, target: &Path) -> String {
    let real_folder = |file: &Path| {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        let folder = file.parent().unwrap_or(&file);
        folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
    };
    let (from, to) = (real_folder(project_path), real_folder(target).join(target.file_name().unwrap_or_default()));
    let shared = from.components().zip(to.components()).take_while(|(from, to)| from == to).count();
    if shared == 0 {
        return to.display().to_string();
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> = up.chain(to.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}
