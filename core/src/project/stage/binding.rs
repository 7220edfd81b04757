//! How a team's own game model runs in the arena.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::project::{Formula, Invocation, is_default};

/// By the team's names. An expression here is in the arena's words, and can use the parameters of what it binds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    #[serde(skip_serializing_if = "is_default")]
    pub sensors: BTreeMap<String, Formula>,
    #[serde(skip_serializing_if = "is_default")]
    pub actions: BTreeMap<String, ActionBinding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ActionBinding {
    /// One of the arena's actions.
    Do(Invocation),
    /// It succeeds after this many seconds.
    Takes(Formula),
}
