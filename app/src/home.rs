//! Where a person's own data is kept, and the libraries that are always there.

use std::path::{Path, PathBuf};

use ethogram_core::library::Shelf;

/// `ETHOGRAM_HOME`, or the system's place for a program's data.
pub(crate) fn data_folder() -> Option<PathBuf> {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    set("ETHOGRAM_HOME").or_else(|| match std::env::consts::OS {
        "windows" => Some(set("APPDATA")?.join("ethogram").join("data")),
        "macos" => Some(std::env::home_dir()?.join("Library/Application Support/ethogram")),
        _ => {
            let shared = set("XDG_DATA_HOME").filter(|folder| folder.is_absolute());
            Some(shared.or_else(|| Some(std::env::home_dir()?.join(".local/share")))?.join("ethogram"))
        }
    })
}

/// The built-in library, and the personal one.
pub(crate) fn usual_shelves(data_folder: Option<&Path>) -> Vec<Shelf> {
    let personal = data_folder.map(|folder| Shelf::Personal(folder.join("library")));
    [Shelf::BuiltIn(ethogram_samples::LIBRARY)].into_iter().chain(personal).collect()
}
