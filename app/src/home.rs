//! Where a person's own data is kept, and the libraries that are always there.

use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use ethogram_core::library::Shelf;

/// `ETHOGRAM_HOME`, or the system's place for a program's data.
pub(crate) fn data_folder() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("ETHOGRAM_HOME").filter(|value| !value.is_empty()) {
        return Some(chosen.into());
    }
    let own = choose_native_strategy().ok()?.data_dir().join("ethogram");
    Some(if cfg!(windows) { own.join("data") } else { own })
}

/// The built-in library, and the personal one.
pub(crate) fn usual_shelves(data_folder: Option<&Path>) -> Vec<Shelf> {
    let personal = data_folder.map(|folder| Shelf::Personal(folder.join("library")));
    [Shelf::BuiltIn(ethogram_samples::LIBRARY)].into_iter().chain(personal).collect()
}
