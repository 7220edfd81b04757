//! Opening, saving and exporting, so that neither the designer's work nor a file is lost.

mod export;
mod linked;
mod open;
mod recordings;
pub(super) mod recovery;
mod save;
mod watch;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

pub(super) use export::Export;
pub(super) use linked::LinkedModel;
pub(super) use watch::Watcher;

const PROJECT_ENDING: &str = ".ethogram.json";

/// Where the open project came from, and where Save puts it.
#[derive(Default)]
pub(super) struct Origin {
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

    pub(super) fn folder(&self) -> PathBuf {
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

/// `xman` for `samples/xman.ethogram.json`.
pub(super) fn project_name(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".ethogram").unwrap_or(&stem).to_owned()
}

/// A name that every file system takes.
fn file_name(name: &str, ending: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    ethogram_core::file::portable_stem(name.to_lowercase().chars().take(60).map(safe).collect()) + ending
}
