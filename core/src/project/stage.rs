//! Characters and scenarios: what stands in the arena.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Character {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// The name of its behaviour, if it acts.
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub id: Id,
    pub name: String,
}
