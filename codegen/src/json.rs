//! The JSON export: a program's definition, one node, state or expression a line.

use ethogram_runtime::internal::definition::CastDefinition;
use ethogram_runtime::internal::limits::MAX_FILE_BYTES;
use ethogram_runtime::{Cast, Program};
use serde_json::Value as Json;

use crate::unusable::{Cause, Unusable};

/// The text of [`to_json`], once the loader has taken it.
pub(crate) fn export(program: &Program) -> Result<String, Unusable> {
    loadable(compact(program)).map_err(|cause| Unusable { behaviour: Some(program.name().to_owned()), cause })
}

/// The same for all the programs of a project.
pub(crate) fn export_cast(programs: &[Program]) -> Result<String, Unusable> {
    let cast = CastDefinition::of(programs.iter().map(Program::definition));
    loadable(serde_json::to_string(&cast).unwrap_or_default()).map_err(|cause| Unusable { behaviour: None, cause })
}

fn loadable(compact: String) -> Result<String, Cause> {
    let within_limit = |text: String| if text.len() <= MAX_FILE_BYTES { Ok(text) } else { Err(Cause::LargeFile) };
    // Spreading only lengthens a text, and takes many times its size in memory.
    let text = within_limit(spread(&within_limit(compact)?))?;
    Cast::from_json(&text).map_err(Cause::Unloadable)?;
    Ok(text)
}

/// The text for [`Program::from_json`], however large. The same program always gives the same bytes.
pub fn to_json(program: &Program) -> String {
    spread(&compact(program))
}

/// A `Json` made directly, and not from this text, would widen each `f32` and print its noise.
fn compact(program: &Program) -> String {
    serde_json::to_string(program.definition()).unwrap_or_default()
}

fn spread(compact: &str) -> String {
    let mut text = String::new();
    write(&serde_json::from_str(compact).unwrap_or_default(), true, 0, &mut text);
    text + "\n"
}

fn write(json: &Json, spread: bool, depth: usize, text: &mut String) {
    let (entries, [open, close]): (Vec<(Option<&String>, &Json)>, _) = match json {
        Json::Object(map) if spread => (map.iter().map(|(key, value)| (Some(key), value)).collect(), ['{', '}']),
        Json::Array(items) if spread && !items.is_empty() => {
            (items.iter().map(|item| (None, item)).collect(), ['[', ']'])
        }
        _ => return text.push_str(&json.to_string()),
    };
    text.push(open);
    for (index, (key, value)) in entries.into_iter().enumerate() {
        text.push_str(if index == 0 { "\n" } else { ",\n" });
        text.push_str(&"  ".repeat(depth + 1));
        if let Some(key) = key {
            text.push_str(&format!("{}: ", Json::from(key.as_str())));
        }
        let is_behaviour_or_program = value.get("scope").or(value.get("behaviours")).is_some();
        write(value, key.is_some() || is_behaviour_or_program, depth + 1, text);
    }
    text.push('\n');
    text.push_str(&"  ".repeat(depth));
    text.push(close);
}

#[cfg(test)]
mod tests {
    use ethogram_runtime::internal::definition::Definition;

    use super::*;

    fn program_with(change: impl FnOnce(&mut Definition)) -> Program {
        let project = ethogram_authoring::import::from_gobt("(hungry, Eat, chew)").unwrap();
        let mut definition = ethogram_compiler::compile::compile(&project, None).unwrap().definition().clone();
        change(&mut definition);
        Program::new(definition).unwrap()
    }

    #[test]
    fn an_export_over_the_loaders_limit_is_refused_by_name() {
        let program = program_with(|definition| definition.behaviours[0].note = "x".repeat(MAX_FILE_BYTES));
        let said = export(&program).unwrap_err().to_string();
        assert!(said.starts_with("As JSON, “Eat” would be larger than the limit of 64 MB"), "{said}");
    }

    #[test]
    fn an_export_that_the_loader_would_not_read_is_refused_with_its_reason() {
        let program = program_with(|definition| definition.version += 1);
        let reason = Program::from_json(&to_json(&program)).unwrap_err();
        assert_eq!(export(&program).unwrap_err().cause, Cause::Unloadable(reason));
    }
}
