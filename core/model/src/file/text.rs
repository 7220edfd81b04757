//! The one place where a file's bytes become text.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use ethogram_runtime::internal::limits::MAX_FILE_BYTES;

use super::FileError;

/// Reads UTF-8, or UTF-16 with a byte-order mark, and ends every line with `\n`.
/// A file that is over the size limit, is not text or holds merge-conflict markers is refused.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let read = || {
        let text = decode(read_bytes(path)?)?;
        refuse_conflict_markers(&text)?;
        Ok(text)
    };
    read().map_err(|error: FileError| error.in_file(path))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    read_up_to(path, MAX_FILE_BYTES)?.ok_or_else(oversize)
}

/// There are no bytes if the file has more than `most`.
pub fn read_up_to(path: &Path, most: usize) -> Result<Option<Vec<u8>>, FileError> {
    if path.is_dir() {
        return Err(FileError::new("This is a folder, not a file. Choose a file inside it."));
    }
    let file = File::open(path).map_err(unreadable)?;
    let stated = file.metadata().map_or(0, |metadata| metadata.len());
    if stated > most as u64 {
        return Ok(None);
    }
    // A pipe states no size, so the reading is bounded too.
    let mut bytes = Vec::with_capacity(stated as usize);
    file.take(most as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok((bytes.len() <= most).then_some(bytes))
}

fn unreadable(error: io::Error) -> FileError {
    FileError::new(match error.kind() {
        ErrorKind::NotFound => "There is no such file. Check its name and its folder.".to_owned(),
        ErrorKind::PermissionDenied => "You do not have permission to read this file.".to_owned(),
        _ => format!("The file could not be read: {error}."),
    })
}

fn oversize() -> FileError {
    FileError::new(format!("The file is larger than the limit of {} MB. Split it up.", MAX_FILE_BYTES >> 20))
}

/// Turns bytes into text as [`read_text`] does.
pub fn decode(bytes: Vec<u8>) -> Result<String, FileError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = plain_lines(&text);
    if let Some(offset) = text.find('\0') {
        let cause = "This is not text, or it is UTF-16 with no byte-order mark, or UTF-32. \
                     If it is the right file, save it as UTF-8.";
        return Err(FileError::at(&text, offset, cause));
    }
    match text.split_once(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
        None => Ok(text),
        Some((readable, rest)) => {
            let cause = match rest {
                "" => "The file is cut off in the middle of a character. Restore it from a copy.",
                _ => "This is not text in UTF-8 or UTF-16. If it is the right file, save it as UTF-8.",
            };
            Err(FileError::at(&text, readable.len(), cause))
        }
    }
}

fn plain_lines(text: &str) -> String {
    let text = text.trim_start_matches('\u{FEFF}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

fn refuse_conflict_markers(text: &str) -> Result<(), FileError> {
    let is_marker = |rest: &str| rest.is_empty() || rest.starts_with([' ', '\n', '\r']);
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if line.strip_prefix("<<<<<<<").or_else(|| line.strip_prefix(">>>>>>>")).is_some_and(is_marker) {
            return Err(FileError::at(text, offset, CONFLICT));
        }
        offset += line.len();
    }
    Ok(())
}

pub(super) const CONFLICT: &str =
    "This is a merge-conflict marker: a merge was left unfinished. Resolve the conflict in your version control.";

/// What no parser should be given, wherever the text came from.
pub fn refuse_unreadable(text: &str) -> Result<(), FileError> {
    if text.len() > MAX_FILE_BYTES {
        return Err(oversize());
    }
    refuse_conflict_markers(text)?;
    if text.trim().is_empty() {
        return Err(FileError::new("The file is empty. Choose another, or restore it from a copy."));
    }
    Ok(())
}
