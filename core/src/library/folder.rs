//! A library's files: one small project for each case, in a folder and the folders below it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ethogram_authoring::import;
use ethogram_model::file;
use ethogram_model::file::{FileError, Kind, Occupant};
use ethogram_model::project::{Behaviour, Project, Scenario, Test};
use ethogram_sim::recording;

use super::{Case, extract};

const ENDING: &str = ".ethogram.json";
const READ_ENDINGS: [&str; 3] = [".json", ".gobt", ".scxml"];

/// Where cases come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Shelf {
    /// Files that are part of the program, each with its name and text.
    BuiltIn(&'static [(&'static str, &'static str)]),
    /// Its folder need not exist yet.
    Personal(PathBuf),
    Folder(PathBuf),
}

impl Shelf {
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(_) => "Built in".into(),
            Self::Personal(_) => "Personal".into(),
            Self::Folder(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        if let Self::Personal(path) | Self::Folder(path) = self { Some(path) } else { None }
    }

    /// Those that a project names, which is saved in this folder.
    pub fn named_by<'a>(project: &'a Project, folder: &'a Path) -> impl Iterator<Item = Self> + 'a {
        project.libraries.iter().map(|link| Self::Folder(folder.join(link)))
    }

    /// Each case, or why a file or folder could not be read. What is in `seen` is left out, and the rest is added.
    pub(super) fn read(&self, seen: &mut HashSet<PathBuf>) -> Vec<Result<Case, FileError>> {
        let shelf = self.name();
        let case = |project, path: &Path| {
            Case::new(project, &shelf, self.folder().map(|_| path.to_owned())).map_err(|error| error.in_file(path))
        };
        let folder = match self {
            Self::BuiltIn(files) => {
                let read = |&(name, text): &(&str, &str)| case(file::from_text(text)?, Path::new(name));
                return files.iter().map(read).collect();
            }
            Self::Personal(folder) if !folder.exists() => return Vec::new(),
            Self::Personal(folder) | Self::Folder(folder) => folder,
        };
        let read = |path: Result<PathBuf, FileError>| match path.map(|path| (import::open(&path), path)) {
            Ok((Ok(project), path)) => Some(case(project, &path)),
            // Cases may share a game model that lies beside them.
            Ok((Err(_), path)) if file::load_model(&path).is_ok() => None,
            Ok((Err(error), _)) | Err(error) => Some(Err(error)),
        };
        files_below(folder, seen).into_iter().filter_map(read).collect()
    }
}

/// In the order of their paths. Hidden ones are left out, and so is what a link leads to a second time.
fn files_below(top: &Path, seen: &mut HashSet<PathBuf>) -> Vec<Result<PathBuf, FileError>> {
    let (mut pending, mut found) = (vec![top.to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            continue;
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if path.is_dir() || path == top {
            match path.read_dir() {
                Ok(entries) => {
                    let shown = entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
                    let first = pending.len();
                    pending.extend(shown.map(|entry| entry.path()));
                    pending[first..].sort_unstable_by(|a, b| b.cmp(a));
                }
                Err(error) => {
                    let cause =
                        format!("This library’s folder cannot be read. Choose another. The system says: {error}.");
                    found.push(Err(FileError::new(cause).in_file(&path)));
                }
            }
        } else if READ_ENDINGS.iter().any(|ending| name.ends_with(ending)) && !name.ends_with(recording::ENDING) {
            let odd = || FileError::new("This is not an ordinary file. Remove it from the library.").in_file(&path);
            found.push(if path.is_file() { Ok(path.clone()) } else { Err(odd()) });
        }
    }
    found
}

/// Where a case is to be kept, and whether it replaces one of the same name there.
pub fn file_for(folder: &Path, case: &Project) -> (PathBuf, bool) {
    const LONGEST: usize = 48;
    let name = case.main_behaviour().map_or("", |main| &main.name);
    let safe: String =
        name.to_lowercase().chars().take(LONGEST).map(|it| if it.is_alphanumeric() { it } else { ' ' }).collect();
    let stem = Some(safe.split_whitespace().collect::<Vec<_>>().join("-")).filter(|stem| !stem.is_empty());
    let stem = file::portable_stem(stem.unwrap_or_else(|| "behaviour".into()));
    let (mut path, mut number) = (folder.join(format!("{stem}{ENDING}")), 1);
    while path.exists() && !gives_way(&path, case) {
        number += 1;
        path = folder.join(format!("{stem}-{number}{ENDING}"));
    }
    let is_taken = path.exists();
    (path, is_taken)
}

/// Whether the file holds a behaviour of the case's name, and the case has all that it holds besides. A library's
/// folder may hold whole projects too.
fn gives_way(path: &Path, case: &Project) -> bool {
    let Some(Ok(old)) = path.is_file().then(|| file::load(path)) else { return false };
    let is_namesake = |main: &&Behaviour| case.main_behaviour().is_some_and(|new| new.name == main.name);
    let Some(replaced) = old.main_behaviour().filter(is_namesake).and_then(|main| extract(&old, main.id, false)) else {
        return false;
    };
    let has_behaviour = |id| replaced.behaviour(id).or(case.behaviour(id)).is_some();
    let has_test = |test: &Test| replaced.tests.iter().chain(&case.tests).any(|kept| kept.name == test.name);
    // A scenario that a case keeps only for its zones or routes has been emptied.
    let is_emptied = |scenario: &Scenario| scenario.things.is_empty() && scenario.rules.is_empty();
    let has_scenario = |scenario: &Scenario| {
        replaced.scenarios.contains(scenario)
            || case.scenarios.iter().any(|kept| kept.id == scenario.id && !is_emptied(kept))
    };
    old.exports.is_empty()
        && old.libraries.is_empty()
        && old.behaviours.iter().all(|behaviour| has_behaviour(behaviour.id))
        && old.scenarios.iter().all(has_scenario)
        && old.tests.iter().all(has_test)
}

/// Saves a case, and makes its folder if need be. It replaces only a stored behaviour of the same name.
///
/// A small project looks just like one, so what is replaced is kept as a backup, whose path this gives.
pub fn store(case: &Project, path: &Path) -> Result<Option<PathBuf>, FileError> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(|error| {
            let cause =
                format!("This library’s folder could not be made. Choose another library. The system says: {error}.");
            FileError::new(cause).in_file(folder)
        })?;
    }
    let mut backup = None;
    if Occupant::of(path).is_some() {
        file::refuse_foreign(path, Kind::Project)?;
        if !gives_way(path, case) {
            let cause = "This project holds more than a behaviour of that name, so it has been left as it is. \
                         Add yours again, and it will get a file of its own.";
            return Err(FileError::new(cause).in_file(path));
        }
        if file::to_text(&file::load(path)?) != file::to_text(case) {
            backup = Some(file::keep_backup(path)?);
        }
    }
    file::save(case, path)?;
    Ok(backup)
}
