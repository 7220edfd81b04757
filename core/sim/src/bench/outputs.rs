//! What the bench's actions give as their outputs.

use ethogram_runtime::internal::definition::{Action, Definition, Parameter};
use ethogram_runtime::{ActionId, Program, Value};
use serde_json::{Value as Json, json};

use super::script::{Read, object, unknown};
use super::values::{from_json, to_json};

/// A value for one output of one action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutputValue {
    pub action: ActionId,
    /// The output's place among the action's.
    pub index: usize,
    pub value: Value,
}

impl OutputValue {
    pub fn declared<'a>(&self, definition: &'a Definition) -> (&'a Action, &'a Parameter) {
        let action = &definition.actions[self.action.index()];
        (action, &action.outputs[self.index])
    }

    /// As a trace writes it.
    pub(super) fn traced(&self, definition: &Definition) -> Json {
        let (action, output) = self.declared(definition);
        let value = to_json(definition, output.ty, self.value.conform(output.ty, output.range));
        json!({ "action": action.name, "name": output.name, "value": value })
    }

    fn is_for(&self, action: ActionId, index: usize) -> bool {
        self.action == action && self.index == index
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// Each holds until it is set again.
    held: Vec<OutputValue>,
    /// What the coming tick is given, call by call, before any that is held.
    pub(super) recorded: Vec<OutputValue>,
    /// Those that the last tick was given, in order.
    pub given: Vec<OutputValue>,
}

impl Outputs {
    pub fn set(&mut self, output: OutputValue) {
        self.held.retain(|other| !other.is_for(output.action, output.index));
        self.held.push(output);
    }

    /// What an output has been set to, or else its default.
    pub fn held(&self, definition: &Definition, action: ActionId, index: usize) -> Value {
        let held = self.held.iter().find(|output| output.is_for(action, index));
        held.map_or(definition.actions[action.index()].outputs[index].default, |output| output.value)
    }

    pub(super) fn give(&mut self, definition: &Definition, action: ActionId, index: usize) -> Value {
        let value = match self.recorded.iter().position(|output| output.is_for(action, index)) {
            Some(place) => self.recorded.remove(place).value,
            None => self.held(definition, action, index),
        };
        self.given.push(OutputValue { action, index, value });
        value
    }

    /// Those that are held, as another version of the program numbers them.
    pub(super) fn carried(&self, before: &Definition, after: &Program) -> Self {
        let carry = |held: &OutputValue| {
            let (action, output) = held.declared(before);
            read_output(&action.name, &output.name, &to_json(before, output.ty, held.value), after).ok()
        };
        Self { held: self.held.iter().filter_map(carry).collect(), ..Self::default() }
    }
}

/// Reads a script's `{"find_cover": {"spot": 7}}`.
pub(super) fn read_outputs(json: &Json, program: &Program) -> Read<Vec<OutputValue>> {
    let mut outputs = Vec::new();
    for (action, values) in object(json, "“outputs”")? {
        for (name, value) in object(values, &format!("The outputs of “{action}”"))? {
            outputs.push(read_output(action, name, value, program)?);
        }
    }
    Ok(outputs)
}

pub(crate) fn read_output(action: &str, name: &str, json: &Json, program: &Program) -> Read<OutputValue> {
    let definition = program.definition();
    let actions = definition.actions.iter().map(|action| action.name.as_str());
    let id = program.action(action).ok_or_else(|| unknown("action", action, actions))?;
    let outputs = &definition.actions[id.index()].outputs;
    let index = outputs.iter().position(|output| output.name == name).ok_or_else(|| {
        unknown(&format!("output of “{action}”"), name, outputs.iter().map(|output| output.name.as_str()))
    })?;
    let value = from_json(definition, outputs[index].ty, json)
        .map_err(|wanted| format!("The output “{name}” needs {wanted}, not {json}."))?;
    Ok(OutputValue { action: id, index, value })
}
