//! Why a file could not be read or written.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file that could not be read or written. It prints as one message that names the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The file, unless the text came from elsewhere.
    pub path: Option<PathBuf>,
    /// The line and the column, counted in characters from 1.
    pub place: Option<(usize, usize)>,
    /// What is wrong and what to do about it, in whole sentences.
    pub cause: String,
}

#[doc(hidden)]
impl FileError {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { path: None, place: None, cause: cause.into() }
    }

    /// An error at a byte of `text`.
    pub fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        Self { place: Some(place_of(text, offset)), ..Self::new(cause) }
    }

    /// Names the file, unless the error already names one.
    pub fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

pub fn place_of(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

/// A user's text within a message: in quotes, on one line and cut short.
pub fn quoted(text: &str) -> String {
    const MOST_LETTERS: usize = 60;
    let visible = |letter: char| if letter.is_control() { ' ' } else { letter };
    let shown: String = text.chars().take(MOST_LETTERS).map(visible).collect();
    format!("“{shown}{}”", if text.chars().nth(MOST_LETTERS).is_some() { "…" } else { "" })
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.place) {
            (Some(path), Some((line, column))) => write!(f, "{}, line {line}, column {column}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some((line, column))) => write!(f, "Line {line}, column {column}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for FileError {}
