//! The values that a project gives to one agent's parameters.

use ethogram_runtime::{Agent, Value};

#[derive(Default)]
pub(in crate::arena) struct Tuning {
    /// Blank for the defaults.
    pub variant: String,
    /// A placed thing's own, by the name of a parameter.
    pub values: Vec<(String, Value)>,
}

impl Tuning {
    /// Brings an agent here from the tuning that it had. What was set by hand stays, unless its value here is new.
    pub fn apply(&self, agent: &mut Agent, before: &Self) {
        // Each name was checked as the stage was made.
        _ = agent.switch_variant(&self.variant);
        for (name, _) in before.values.iter().filter(|(name, _)| self.value(name).is_none()) {
            _ = agent.reset_parameter(name);
        }
        for (name, value) in &self.values {
            if before.value(name) != Some(*value) || agent.is_parameter_set(name) != Some(true) {
                _ = agent.set_variable(name, *value);
            }
        }
    }

    /// Takes back what was set by hand.
    pub fn restore(&self, agent: &mut Agent, parameter: &str) {
        match self.value(parameter) {
            Some(value) => _ = agent.set_variable(parameter, value),
            None => _ = agent.reset_parameter(parameter),
        }
    }

    pub fn value(&self, parameter: &str) -> Option<Value> {
        self.values.iter().find(|(name, _)| name == parameter).map(|&(_, value)| value)
    }
}
