//! Opening, saving and exporting, so that neither the designer's work nor a file is lost.

mod export;
mod libraries;
mod linked;
mod map_import;
mod next;
mod open;
mod purpose;
mod recordings;
mod recovery;
mod replacing;
mod requests;
mod save;
mod watch;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use self::linked::LinkedModel;
use crate::editor::context::project_name;
pub use map_import::MapImport;
pub use next::Next;
pub use purpose::PathPurpose;
pub use recovery::Recovery;
pub use requests::StorageStep;
pub use watch::Watcher;

const PROJECT_ENDING: &str = ".ethogram.json";

/// Where the open project came from, and where Save puts it.
#[derive(Default)]
pub struct Origin {
    pub name: String,
    /// With none, Save asks: the project is new, a sample or an import.
    pub path: Option<PathBuf>,
    /// The file as it was last read or written.
    digest: Option<Digest>,
    /// A later version of the file that the designer has already been told of.
    announced: Option<Digest>,
    /// Where dialogs start.
    folder: Option<PathBuf>,
    pub model: Option<LinkedModel>,
}

impl Origin {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    fn at(path: &Path, digest: Option<Digest>) -> Self {
        let (folder, name) = (path.parent().map(Path::to_owned), project_name(path));
        Self { name, path: Some(path.to_owned()), digest, folder, ..Self::default() }
    }

    pub fn folder(&self) -> PathBuf {
        self.folder.clone().or_else(|| std::env::current_dir().ok()).unwrap_or_default()
    }

    /// What a link to a game model's file is relative to. Until there is a path, links are absolute.
    fn base(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(""))
    }
}

/// Stands for what a file holds, since its time can change when its bytes do not, and the other way round.
type Digest = u64;

fn digest_of(path: &Path) -> Option<Digest> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    let mut hasher = DefaultHasher::new();
    if metadata.len() <= ethogram_runtime::internal::limits::MAX_FILE_BYTES as u64 {
        std::fs::read(path).ok()?.hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// Whether writing would lose what another program has put there. A file that cannot be read may hold anything.
fn has_changed(path: &Path, known: Option<Digest>) -> bool {
    path.is_file() && digest_of(path).is_none_or(|now| Some(now) != known)
}

/// A name that every file system takes.
fn file_name(name: &str, ending: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    ethogram_core::file::portable_stem(name.to_lowercase().chars().take(60).map(safe).collect()) + ending
}
