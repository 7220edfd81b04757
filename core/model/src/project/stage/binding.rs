//! How a team's own game model runs in the arena.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::project::offer::Verb;
use crate::project::{Arguments, Formula, GameModel, Invocation, Named, Parameter, find_named, is_default};

/// By the team's names. An expression here is in the arena's words, and can use the parameters of what it binds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    #[serde(skip_serializing_if = "is_default")]
    pub sensors: BTreeMap<String, Formula>,
    #[serde(skip_serializing_if = "is_default")]
    pub actions: BTreeMap<String, ActionBinding>,
    /// For each action, what its outputs are as it succeeds. These can use the outputs of the arena's action.
    #[serde(skip_serializing_if = "is_default")]
    pub outputs: BTreeMap<String, Arguments>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ActionBinding {
    /// One of the arena's actions.
    Do(Invocation),
    /// It succeeds after this many seconds.
    Takes(Formula),
}

impl ActionBinding {
    /// Those of the arena's action, if it is one.
    pub fn arena_outputs(&self) -> Vec<Parameter> {
        match self {
            Self::Do(bound) => Verb::named(&bound.name).map(|verb| verb.action().outputs).unwrap_or_default(),
            Self::Takes(_) => Vec::new(),
        }
    }
}

impl Bindings {
    /// The same, under the names that the game model's sensors and actions have now.
    pub fn by_present_names(&self, model: &GameModel) -> Self {
        fn renamed<T: Clone>(bound: &BTreeMap<String, T>, declared: &[impl Named]) -> BTreeMap<String, T> {
            let present = |name: &String| {
                let unbound = find_named(declared, name).map(Named::name).filter(|it| !bound.contains_key(*it));
                unbound.unwrap_or(name).to_owned()
            };
            bound.iter().map(|(name, binding)| (present(name), binding.clone())).collect()
        }
        Self {
            sensors: renamed(&self.sensors, &model.sensors),
            actions: renamed(&self.actions, &model.actions),
            outputs: renamed(&self.outputs, &model.actions),
        }
    }
}
