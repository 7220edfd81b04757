//! Named sets of values for a behaviour's parameters.

use serde::{Deserialize, Serialize};

use super::{Behaviour, Op, Variable, is_default};
use crate::Value;
use crate::portable::tuning::words_for_tuning;

/// It has the values of those that it extends too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// What saved states know it by.
    pub id: String,
    pub name: String,
    /// A game can still ask for it by one of these names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// Each is the number of a parameter among the behaviour's variables, and its value.
    pub values: Vec<(u32, Value)>,
}

impl Behaviour {
    /// The numbers, among its variables, of its own parameters and then of those that it inherits.
    pub fn all_parameters(&self) -> impl Iterator<Item = u32> {
        (0..self.parameters).chain(self.inherited_parameters.iter().copied())
    }

    /// The words in which an agent of it keeps its variant, and which parameters have been set.
    pub fn tuning_words(&self) -> usize {
        words_for_tuning(self.all_parameters().count(), self.variants.len())
    }

    /// The value of a parameter that nobody has set.
    pub fn tuned_value(&self, variant: Option<&Variant>, parameter: u32) -> Value {
        let Variable { initial, ty, range, .. } = self.scope.variables[parameter as usize];
        let given = variant.and_then(|variant| variant.values.iter().find(|(given_to, _)| *given_to == parameter));
        given.map_or(initial, |&(_, value)| value).conform(ty, range)
    }

    /// The parameters of a called behaviour that a call with these arguments leaves at their defaults.
    pub fn defaults_left(&self, called: &Self, arguments: &[u32]) -> Vec<u32> {
        let is_left = |&parameter: &u32| {
            let Variable { ty, range, .. } = called.scope.variables[parameter as usize];
            match arguments.get(parameter as usize).map(|&argument| &self.scope.expressions[argument as usize].op) {
                Some(Op::Constant(given)) => given.conform(ty, range) == called.tuned_value(None, parameter),
                Some(_) => false,
                None => true,
            }
        };
        called.all_parameters().filter(is_left).collect()
    }
}
