//! The one place where a file's bytes become text.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use ethogram_runtime::internal::limits::MAX_FILE_BYTES;

use super::FileError;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with `\n`.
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
    if path.is_dir() {
        return Err(FileError::new("This is a folder, not a file. Choose a file inside it."));
    }
    let file = File::open(path).map_err(unreadable)?;
    let stated = file.metadata().map_or(0, |metadata| metadata.len());
    refuse_oversize(stated)?;
    // A pipe states no size, so the reading is bounded too.
    let mut bytes = Vec::with_capacity(stated as usize);
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    refuse_oversize(bytes.len() as u64)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> FileError {
    FileError::new(match error.kind() {
        ErrorKind::NotFound => "There is no such file. Check its name and its folder.".to_owned(),
        ErrorKind::PermissionDenied => "You do not have permission to read this file.".to_owned(),
        _ => format!("The file could not be read: {error}."),
    })
}

fn refuse_oversize(bytes: u64) -> Result<(), FileError> {
    if bytes > MAX_FILE_BYTES as u64 {
        let megabytes = MAX_FILE_BYTES >> 20;
        return Err(FileError::new(format!("The file is larger than the limit of {megabytes} MB. Split it up.")));
    }
    Ok(())
}

/// Turns bytes into text as [`read_text`] does.
pub fn decode(bytes: Vec<u8>) -> Result<String, FileError> {
    let text = match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(FileError::new("The file is in UTF-32, which Ethogram does not read. Save it as UTF-8."));
        }
        // With no mark, UTF-16 shows by the zero half of its first character, which is ASCII in all our formats.
        [0xFF, 0xFE, ..] | [1..0x80, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..0x80, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| {
            let fault = error.utf8_error();
            let readable = String::from_utf8_lossy(&error.as_bytes()[..fault.valid_up_to()]).into_owned();
            (readable, fault.error_len().is_none())
        }),
    };
    let refusal = |readable: &str, cut_off: bool| {
        let cause = match cut_off {
            true => "The file is cut off in the middle of a character. Restore it from a copy.",
            false => "This is not text in UTF-8 or UTF-16. If it is the right file, save it as UTF-8.",
        };
        FileError::at(readable, readable.len(), cause)
    };
    let text = plain_lines(text.map_err(|(readable, cut_off)| refusal(&plain_lines(readable), cut_off))?);
    match text.find('\0') {
        Some(offset) => Err(refusal(&text[..offset], false)),
        None => Ok(text),
    }
}

/// Fails with the text before the fault, and whether the fault is only that the bytes stop short.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, (String, bool)> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut letters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
    let mut text = String::with_capacity(pairs.len());
    while let Some(letter) = letters.next() {
        match letter {
            Ok(letter) => text.push(letter),
            Err(_) => return Err((text, letters.next().is_none())),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err((text, true)) }
}

fn plain_lines(mut text: String) -> String {
    let marks = text.len() - text.trim_start_matches('\u{FEFF}').len();
    text.drain(..marks);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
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
pub(crate) fn refuse_unreadable(text: &str) -> Result<(), FileError> {
    refuse_oversize(text.len() as u64)?;
    refuse_conflict_markers(text)?;
    if text.trim().is_empty() {
        return Err(FileError::new("The file is empty. Choose another, or restore it from a copy."));
    }
    Ok(())
}
