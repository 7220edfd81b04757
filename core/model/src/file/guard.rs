//! The one guard for every write to a path that a user chose: what is there, and whether it may go.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ethogram_runtime::internal::limits::MAX_FILE_BYTES;

use super::replace::{may_be_held, retry_while};
use super::stream::Stream;
use super::{FileError, Kind, write_atomically};

/// Writes to a stream, a free name, an empty file or a file of the same kind, and refuses anything else by name.
pub fn write_output(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), FileError> {
    debug_assert_eq!(Kind::of(bytes), Some(kind), "the next write would not know this file as its own");
    refuse_foreign(path, kind)?;
    write_atomically(path, bytes)
}

/// Refuses what [`write_output`] would, so that a command can stop before it does long work.
pub fn refuse_foreign(path: &Path, kind: impl Into<Kind>) -> Result<(), FileError> {
    let wanted = kind.into();
    match Occupant::of(path) {
        Some(occupant) if occupant.kind != Some(wanted) => Err(occupant.refusal(wanted).in_file(path)),
        _ => Ok(()),
    }
}

/// The file that a write would destroy.
pub struct Occupant {
    /// With none, Ethogram did not write it, or it cannot be read.
    pub kind: Option<Kind>,
    /// No more than the size limit.
    pub(super) bytes: io::Result<Vec<u8>>,
}

impl Occupant {
    /// There is none at a free name, in an empty file or in a stream, which is never read.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        if !metadata.is_file() || metadata.len() == 0 || Stream::at(path).is_some() {
            return None;
        }
        let bytes = retry_while(may_be_held, || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
            Ok(bytes)
        });
        let kind = bytes.as_deref().ok().and_then(Kind::of);
        Some(Self { kind, bytes })
    }

    /// Why a file of another kind is not written in its place.
    pub fn refusal(&self, wanted: Kind) -> FileError {
        const REMEDY: &str = "so it has been left as it is. Choose another name.";
        FileError::new(match (&self.bytes, self.kind) {
            (Err(error), _) => format!("This file cannot be read, {REMEDY} The system says: {error}."),
            (_, Some(kind)) => format!("This file is {}, not {}, {REMEDY}", kind.noun(), wanted.noun()),
            (_, None) => format!("This file is not {}, {REMEDY}", wanted.noun()),
        })
    }
}

/// Copies a file that is about to be replaced to `NAME.1.bak`, or the next free number, and gives that path.
pub fn keep_backup(path: &Path) -> Result<PathBuf, FileError> {
    let mut names = (1..).map(|number: u32| path.with_added_extension(format!("{number}.bak")));
    let backup = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::copy(path, &backup).map_err(|error| {
        let cause = format!(
            "No backup of this file could be made, so it has been left as it is. Choose another place. \
             The system says: {error}."
        );
        FileError::new(cause).in_file(path)
    })?;
    Ok(backup)
}

/// Whether two paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
