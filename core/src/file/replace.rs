//! Replaces a file all at once or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::format::Header;
use super::text::{decode, read_bytes};
use super::{FileError, Format};

/// Writes a file so that a crash or a full disk leaves the old one whole. It keeps the old one's permissions,
/// writes through a symbolic link, and refuses a file that is read-only or is from a newer Ethogram.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if let Some(text) = present_text(path) {
        Header::read(&text).0.refuse_newer().map_err(|error| error.in_file(path))?;
    }
    replace(path, bytes).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => "Its folder does not exist. Choose another.".to_owned(),
            ErrorKind::IsADirectory => "It is a folder. Give the name of a file.".to_owned(),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                "It or its folder is read-only. Make it writable, or choose another place.".to_owned()
            }
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "The disk is full. Make room on it.".to_owned(),
            kind => format!("The system says: {kind}."),
        };
        FileError::new(format!("The file could not be written, and nothing was changed. {cause}")).in_file(path)
    })
}

/// Refuses unless `path` is free, empty or a file of this format: a guard for when nobody can be asked.
pub fn refuse_foreign(path: &Path, format: Format) -> Result<(), FileError> {
    let holds_something = fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
    if holds_something && present_text(path).is_none_or(|text| Header::read(&text).0.format() != Some(format)) {
        let cause = format!("This file is not {}, so it has been left as it is. Choose another name.", format.noun);
        return Err(FileError::new(cause).in_file(path));
    }
    Ok(())
}

/// Refuses to let an export replace a project or a game model, even one that is damaged or of a newer version.
pub fn refuse_source(path: &Path) -> Result<(), FileError> {
    let Some(format) = present_text(path).and_then(|text| Header::read(&text).0.format()) else { return Ok(()) };
    let cause = format!("This file is {}, so it has been left as it is. Choose another name.", format.noun);
    Err(FileError::new(cause).in_file(path))
}

/// Whether two paths lead to one file that exists.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Whether the file's lines end as on Windows, which a save keeps so that it does not change every line.
pub(super) fn has_crlf(path: &Path) -> bool {
    let first_line_has_crlf = |bytes: Vec<u8>| bytes.split(|&byte| byte == b'\n').next()?.last().map(|&b| b == b'\r');
    present_bytes(path).and_then(first_line_has_crlf) == Some(true)
}

fn present_bytes(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| read_bytes(path).ok())?
}

fn present_text(path: &Path) -> Option<String> {
    decode(present_bytes(path)?).ok()
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let present = fs::metadata(path).ok();
    match &present {
        Some(metadata) if metadata.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        // A terminal or a pipe cannot be replaced, only written to.
        Some(metadata) if !metadata.is_file() => return fs::write(path, bytes),
        Some(metadata) if metadata.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let target = through_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().prefix(".ethogram-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = present.as_ref().map(Metadata::permissions) {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    // Makes the rename last through a power cut. Not every system can, and the file is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn through_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(ErrorKind::TooManyLinks.into())
}
