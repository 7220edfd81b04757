//! Reads an export of several behaviours.

use std::collections::HashSet;

use super::limits::{MAX_CAST, MAX_FILE_BYTES};
use super::{Export, LoadError, parse_any};
use crate::Program;

/// The export of one behaviour reads as a cast of one.
pub(crate) fn programs(json: &str) -> Result<Vec<Program>, LoadError> {
    let mut cast = match parse_any(json)? {
        Export::One(definition) => return Ok(vec![Program::new(definition)?]),
        Export::Cast(cast) => cast,
    };
    let members = std::mem::take(&mut cast.programs);
    if !(1..=MAX_CAST).contains(&members.len()) {
        let count = members.len();
        return Err(LoadError::new(format!("This has {count} behaviours, and an export holds from 1 to {MAX_CAST}.")));
    }
    // Each program gets a copy of the game model, so a small file could otherwise fill the memory.
    let model_bytes = serde_json::to_string(&cast).map_or(0, |text| text.len());
    if model_bytes.saturating_mul(members.len()) > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(LoadError::new(format!(
            "With a copy of the game model for each behaviour, this is over the limit of {limit} MB. \
             Export the behaviours one by one."
        )));
    }
    let mut names = HashSet::new();
    let mut programs = Vec::new();
    for (member, number) in members.into_iter().zip(1..) {
        let name =
            member.behaviours.first().map_or_else(|| format!("program {number}"), |main| format!("“{}”", main.name));
        let program = Program::new(cast.definition_of(member))
            .map_err(|error| LoadError::new(format!("In the export of {name}: {error}")))?;
        if !names.insert(program.name().to_owned()) {
            return Err(LoadError::new(format!("More than one behaviour is called {name}. Export it again.")));
        }
        programs.push(program);
    }
    Ok(programs)
}
