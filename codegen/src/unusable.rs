//! Why an export is refused although its behaviour has no errors.

use std::fmt;

use ethogram_runtime::LoadError;
use ethogram_runtime::internal::limits::MAX_FILE_BYTES;

/// The most stack for a Rust export's agent. Rust gives a thread 2 MB, and the game needs some itself.
pub const MAX_STACK_BYTES: usize = 1900 * 1024;

/// An export that a game could not use. It prints as sentences with a remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unusable {
    /// The name of the behaviour. With none, it is all of them together.
    pub(crate) behaviour: Option<String>,
    pub(crate) cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Stack { bytes: usize, has_queues: bool },
    LargeFile,
    OneAtATime { title: &'static str },
    Unloadable(LoadError),
}

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let behaviour =
            self.behaviour.as_ref().map_or("the export of all behaviours".into(), |name| format!("“{name}”"));
        match &self.cause {
            Cause::Stack { bytes, has_queues } => write!(
                f,
                "As Rust, an agent of {behaviour} would need {} KB of a game's stack, and the limit is {} KB. \
                 Export it as JSON, or {}.",
                bytes.div_ceil(1024),
                MAX_STACK_BYTES / 1024,
                if *has_queues { "make it or the project's queue size smaller" } else { "make it smaller" },
            ),
            Cause::LargeFile => write!(
                f,
                "As JSON, {behaviour} would be larger than the limit of {} MB that a game can load. \
                 Make it smaller, or shorten its names and notes.",
                MAX_FILE_BYTES >> 20,
            ),
            Cause::OneAtATime { title } => write!(f, "As {title}, a file holds one behaviour. Export each by itself."),
            Cause::Unloadable(error) => write!(
                f,
                "A game could not load {behaviour} as JSON. Look in it for a number that is too large. \
                 The game would be told: {error}"
            ),
        }
    }
}

impl std::error::Error for Unusable {}
