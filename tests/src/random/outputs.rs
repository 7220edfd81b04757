//! Outputs of actions and calls, put into variables that can take them.

use ethogram_core::bench::OutputValue;
use ethogram_core::project::{Action, Invocation, Parameter, Type, Variable};
use ethogram_runtime::ActionId;
use ethogram_runtime::internal::definition::Definition;

use super::{Dice, agent_variables, mood, own_variables, ranged};

/// A lasting action and an instant one, which between them give every type that an action can.
pub(super) fn with_outputs(mut action: Action) -> Action {
    action.outputs = match action.name.as_str() {
        "look" => vec![
            Parameter::new("found", Type::Thing),
            Parameter::new("self", Type::Position),
            ranged("level", Type::Number, "4"),
        ],
        "wave" => vec![
            Parameter::new("answered", Type::YesNo),
            ranged("count", Type::Whole, ""),
            Parameter::new("mood", mood()),
            Parameter::new("force", Type::Number),
        ],
        _ => Vec::new(),
    };
    action
}

impl Dice {
    /// Puts some of these outputs into variables, each into a different one.
    pub(super) fn putting(&mut self, mut invocation: Invocation, outputs: &[Parameter]) -> Invocation {
        let mut free = [agent_variables(), own_variables()].concat();
        for output in outputs {
            let fits = |it: &&Variable| it.ty == output.ty || (output.ty == Type::Whole && it.ty == Type::Number);
            let fitting = Vec::from_iter(free.iter().filter(fits).map(|variable| variable.name.clone()));
            if !fitting.is_empty() && self.one_in(2) {
                let variable = self.pick(&fitting);
                free.retain(|other| other.name != variable);
                invocation = invocation.putting(&output.name, &variable);
            }
        }
        invocation
    }

    pub(super) fn output_values(&mut self, definition: &Definition) -> Vec<OutputValue> {
        let mut values = Vec::new();
        for (action, id) in definition.actions.iter().zip(0..) {
            for (index, output) in action.outputs.iter().enumerate() {
                if self.one_in(3) {
                    values.push(OutputValue { action: ActionId(id), index, value: self.value(definition, output.ty) });
                }
            }
        }
        values
    }
}

/// What every random behaviour gives its callers.
pub(super) fn of_behaviours() -> Vec<Parameter> {
    let outputs = own_variables().into_iter().filter(|variable| variable.output);
    outputs.map(|variable| Parameter::new(&variable.name, variable.ty)).collect()
}
