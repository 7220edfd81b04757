//! Every change that a designer can make to a graph, and the history that undoes it.
//!
//! The operations are plain functions. They work on broken graphs too, and never add a cycle or a second parent.
//! One that is refused may have done part of its work, so run it in a [`Document`]'s transaction.

mod document;

use std::fmt;

pub use document::Document;

/// Why an edit cannot be made, as a sentence for the designer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Refusal {
    pub fn new(sentence: impl Into<String>) -> Self {
        Self(sentence.into())
    }

    pub fn gone() -> Self {
        Self::new("That is no longer there. Select something else.")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
