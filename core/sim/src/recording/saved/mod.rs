//! A recording as one file: gzipped JSON that holds the project, the inputs, the journal and a film of the arena.

mod format;
mod named;
mod read;
mod version_1;
mod write;

use std::io::{Read, Write};

use ethogram_model::file::FileError;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;

use self::format::{FORMAT, Header, Stored, VERSION};

/// How the name of a recording's file ends.
pub const ENDING: &str = ".ethogram-run";
pub(super) const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
/// Of a game's recording, and of a saved run once it is unpacked.
pub(super) const MOST_BYTES: usize = 1 << 30;
pub(super) const TOO_LONG: &str =
    "This recording is over the limit of 1 GB. Record a shorter run, or one with fewer agents.";
pub(super) const DAMAGED: &str = "This recording is damaged or cut off. Ask for another copy.";
const FOREIGN: &str = "This is not an Ethogram recording. Choose another file.";

/// It refuses what [`unpack`] would.
fn pack(stored: &impl Serialize, most_bytes: usize) -> Result<Vec<u8>, FileError> {
    let pack = || {
        let text = serde_json::to_vec(stored)?;
        if text.len() > most_bytes {
            return Ok(None);
        }
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(&text)?;
        packer.finish().map(Some)
    };
    pack().map_err(|error| unwritable(&error))?.ok_or_else(|| FileError::new(TOO_LONG))
}

fn unwritable(error: &dyn std::error::Error) -> FileError {
    FileError::new(format!("It could not be written: {error}."))
}

fn unpack(bytes: &[u8]) -> Result<Stored, FileError> {
    if !bytes.starts_with(&GZIP_MARK) {
        return Err(FileError::new(FOREIGN));
    }
    let mut text = Vec::new();
    GzDecoder::new(bytes).take(MOST_BYTES as u64 + 1).read_to_end(&mut text).map_err(|_| FileError::new(DAMAGED))?;
    if text.len() > MOST_BYTES {
        return Err(FileError::new(TOO_LONG));
    }
    let header = serde_json::from_slice::<Header>(&text).ok().filter(|header| header.format == FORMAT);
    let stored = match header.ok_or_else(|| FileError::new(FOREIGN))?.version {
        VERSION => serde_json::from_slice(&text).ok(),
        ..VERSION => version_1::migrate(&text),
        _ => return Err(FileError::new("A newer Ethogram made this recording. Update Ethogram to open it.")),
    };
    stored.ok_or_else(|| FileError::new(DAMAGED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_could_not_be_read_back_is_not_packed() {
        assert!(pack(&"12345678", 10).is_ok());
        assert_eq!(pack(&"123456789", 10), Err(FileError::new(TOO_LONG)));
    }
}
