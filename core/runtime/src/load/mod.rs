//! Reads an exported behaviour, trusting nothing in it.

pub(crate) mod cast;
mod drives;
pub(crate) mod limits;
mod table;
mod validate;

use std::fmt;

use serde::Deserialize;
pub(crate) use validate::validate;

use crate::definition::{CAST_FORMAT, CastDefinition, Definition, FORMAT, VERSION};
use crate::plan::traits::Traits;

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

/// What a file holds.
enum Export {
    One(Definition),
    Cast(CastDefinition),
}

pub(crate) fn parse(json: &str) -> Result<Definition, LoadError> {
    match parse_any(json)? {
        Export::One(definition) => Ok(definition),
        Export::Cast(_) => Err(LoadError::new(
            "This is an export of all behaviours, and not of one. Load it as a `Cast`, or export one behaviour.".into(),
        )),
    }
}

/// Looks at the format and version first, so that a newer file is refused as newer and not as damaged.
fn parse_any(json: &str) -> Result<Export, LoadError> {
    const WHAT: &str = "an exported Ethogram behaviour";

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
    let damaged = |error: serde_json::Error| LoadError::new(format!("This cannot be read as {WHAT}: {error}."));
    let header: Header = serde_json::from_str(json).map_err(damaged)?;
    match (header.format.as_deref(), header.version) {
        (Some(FORMAT | CAST_FORMAT), Some(newer)) if newer > u64::from(VERSION) => Err(LoadError::new(format!(
            "This is version {newer} of its format, and this runtime reads up to version {VERSION}. \
             Update ethogram-runtime."
        ))),
        (Some(FORMAT), Some(1..)) => serde_json::from_str(json).map(Export::One).map_err(damaged),
        (Some(CAST_FORMAT), Some(1..)) => serde_json::from_str(json).map(Export::Cast).map_err(damaged),
        (Some("ethogram-project"), _) => Err(LoadError::new(format!(
            "This is a project, and not {WHAT}. Export it as JSON, from the editor or with `ethogram export`."
        ))),
        _ => Err(LoadError::new(format!("This is not {WHAT}, which has the format {FORMAT:?} and a version."))),
    }
}

pub(crate) fn check_marks(definition: &Definition, traits: &Traits) -> Result<(), LoadError> {
    let limit = limits::MAX_MARKED_CHILDREN;
    for (index, (behaviour, traits)) in definition.behaviours.iter().zip(&traits.behaviours).enumerate() {
        let mut marked = behaviour.nodes.iter().zip(&traits.nodes).filter(|(_, traits)| traits.has_marks);
        if let Some((node, _)) = marked.find(|(node, _)| node.kind.children().len() > limit) {
            let message = format!(
                "This cannot be run: in “{}”, “{}” keeps track of more than the limit of {limit} children.",
                behaviour.name, node.name
            );
            return Err(LoadError { message, behaviour: Some(index) });
        }
    }
    Ok(())
}

pub(crate) fn check_memory(words: usize) -> Result<(), LoadError> {
    if words > limits::MAX_AGENT_BYTES / 4 {
        let limit = limits::MAX_AGENT_BYTES >> 20;
        return Err(LoadError::new(format!("An agent would need more than the limit of {limit} MB. Make it smaller.")));
    }
    Ok(())
}
