//! Replaces a file all at once or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use super::format::Header;
use super::stream::{Stream, link_chain};
use super::{FileError, Occupant, decode};

/// Writes a file so that a crash or a full disk leaves the old one whole. It keeps the old one's permissions,
/// writes through a symbolic link, and refuses a file that is read-only or is from a newer Ethogram.
///
/// It does not ask whose the old file is. That suits Ethogram's own folder, and a file that the designer has agreed
/// to lose. Every other write goes through [`write_output`](super::write_output).
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    if let Some(stream) = Stream::at(path) {
        let failure = |error| FileError::new(format!("This could not be written to. The system says: {error}."));
        return stream.write(path, bytes).map_err(|error| failure(error).in_file(path));
    }
    if let Some(text) = Occupant::of(path).and_then(|occupant| decode(occupant.bytes.ok()?).ok()) {
        Header::read(&text).0.refuse_newer().map_err(|error| error.in_file(path))?;
    }
    replace(path, bytes).map_err(|error| {
        FileError::new(format!("The file could not be written, and nothing was changed. {}", explain(&error)))
            .in_file(path)
    })
}

fn explain(error: &io::Error) -> String {
    let remedy = match error.kind() {
        _ if may_be_held(error) => "It is read-only, or another program holds it. Close that, or choose another place.",
        ErrorKind::NotFound | ErrorKind::NotADirectory => "Its folder does not exist. Choose another.",
        ErrorKind::IsADirectory => "It is a folder. Give the name of a file.",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "It or its folder is read-only. Make it writable, or choose another place."
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "The disk is full. Make room on it.",
        ErrorKind::Unsupported => "It is not an ordinary file. Choose another.",
        _ => "Choose another name or place.",
    };
    match error.raw_os_error() {
        Some(_) => format!("{remedy} The system says: {error}."),
        None => remedy.to_owned(),
    }
}

/// Whether the file's lines end as on Windows, which a save keeps so that it does not change every line.
pub(super) fn has_crlf(path: &Path) -> bool {
    let bytes = Occupant::of(path).and_then(|occupant| occupant.bytes.ok()).unwrap_or_default();
    bytes.split(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(present) if present.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Ok(present) if !present.is_file() => return Err(ErrorKind::Unsupported.into()),
        Ok(present) if present.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        Ok(present) => Some(present.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = link_chain(path).last().unwrap_or_default();
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().prefix(".ethogram-").make_in(folder, |path| File::create_new(path))?;
    let (mut file, mut draft_path) = draft.into_parts();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    drop(file);
    // Not `persist`, which on Windows takes no path over 260 characters.
    retry_while(may_be_held, || fs::rename(&draft_path, &target))?;
    draft_path.disable_cleanup(true);
    // Makes the rename last through a power cut. Not every system can, and the file is whole either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// On Windows a virus scanner, an indexer or a game that is loading the file stops a rename, mostly for a moment.
pub(super) fn may_be_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Gives up after about a second.
pub(super) fn retry_while<T>(
    may_pass: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    const PAUSES_MS: [u64; 7] = [10, 20, 40, 80, 160, 320, 400];
    for pause_ms in PAUSES_MS {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(pause_ms)),
            outcome => return outcome,
        }
    }
    attempt()
}
