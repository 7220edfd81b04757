//! What a behaviour asks of a host's actions.

use ethogram_runtime::internal::definition::Definition;
use ethogram_runtime::{ActionId, Value};

use super::values::arguments_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Start,
    Update,
    Stop,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub kind: CallKind,
    pub action: ActionId,
    /// Only a start has any.
    pub arguments: Vec<Value>,
}

impl Call {
    /// `start NAME(…)`, `update NAME` or `stop NAME`. This is a format, which other programs read and saved runs hash.
    pub fn as_traced(&self, definition: &Definition) -> String {
        let keyword = match self.kind {
            CallKind::Start => "start",
            CallKind::Update => "update",
            CallKind::Stop => "stop",
        };
        let action = &definition.actions[self.action.index()];
        format!("{keyword} {}{}", action.name, arguments_text(definition, &action.parameters, &self.arguments))
    }
}
