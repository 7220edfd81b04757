//! Reads an exported behaviour, trusting nothing in it.

pub(crate) mod limits;
mod tasks;
mod validate;

use std::fmt;

use serde::Deserialize;
pub(crate) use validate::validate;

use crate::definition::{Definition, FORMAT, VERSION};

/// Why a behaviour could not be loaded. It prints as a sentence that names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    message: String,
    behaviour: Option<usize>,
}

impl LoadError {
    pub(crate) fn new(message: String) -> Self {
        Self { message, behaviour: None }
    }

    /// The place in the definition of the behaviour at fault.
    #[doc(hidden)]
    pub fn behaviour(&self) -> Option<usize> {
        self.behaviour
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for LoadError {}

pub(crate) fn parse(json: &str) -> Result<Definition, LoadError> {
    parse_versioned(json, FORMAT, VERSION, "an exported Ethogram behaviour")
}

/// Looks at the format and version first, so that a newer file is refused as newer and not as damaged.
pub(crate) fn parse_versioned<T: for<'de> Deserialize<'de>>(
    json: &str,
    format: &str,
    version: u32,
    what: &str,
) -> Result<T, LoadError> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<String>,
        version: Option<u64>,
    }

    if json.len() > limits::MAX_FILE_BYTES {
        return Err(LoadError::new(format!(
            "The file is larger than the limit of {} MB.",
            limits::MAX_FILE_BYTES >> 20
        )));
    }
    let json = json.trim_start_matches('\u{feff}');
    let damaged = |error: serde_json::Error| LoadError::new(format!("This cannot be read as {what}: {error}."));
    let header: Header = serde_json::from_str(json).map_err(damaged)?;
    match (header.format.as_deref(), header.version) {
        (Some(found), Some(newer)) if found == format && newer > u64::from(version) => Err(LoadError::new(format!(
            "This is version {newer} of its format, and this runtime reads up to version {version}. \
             Update ethogram-runtime."
        ))),
        (Some(found), Some(1..)) if found == format => serde_json::from_str(json).map_err(damaged),
        _ => Err(LoadError::new(format!("This is not {what}, which has the format {format:?} and a version."))),
    }
}

pub(crate) fn check_memory(words: usize) -> Result<(), LoadError> {
    if words > limits::MAX_AGENT_BYTES / 4 {
        let limit = limits::MAX_AGENT_BYTES >> 20;
        return Err(LoadError::new(format!("An agent would need more than the limit of {limit} MB. Make it smaller.")));
    }
    Ok(())
}
