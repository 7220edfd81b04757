//! Why a change to a project cannot be made.

use std::fmt;

/// Why an edit cannot be made, as a sentence for the designer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl Refusal {
    pub fn new(sentence: impl Into<String>) -> Self {
        Self(sentence.into())
    }

    pub fn inherited() -> Self {
        Self::new("This is inherited, or comes from the game’s actions. Override it in the inspector first.")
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
