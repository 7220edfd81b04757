//! What is drawn on a canvas and has no effect on how a behaviour runs.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, Spot, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Markup {
    /// Nodes whose branches are hidden.
    #[serde(default, skip_serializing_if = "is_default")]
    pub collapsed: BTreeSet<Id>,
    /// How far the middle of a transition has been pulled from the straight line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bends: BTreeMap<Id, Spot>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remarks: BTreeMap<Id, Remark>,
}

/// A note or a titled frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Remark {
    pub text: String,
    /// Its centre.
    pub at: Spot,
    /// A frame's width and height. A note has none, and is as large as its text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<Spot>,
    /// The state on whose canvas it lies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inside: Option<Id>,
}
