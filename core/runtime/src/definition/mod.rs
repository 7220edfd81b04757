//! A compiled behaviour as it is stored: typed trees in flat arrays.
//!
//! Nodes and states come before their children, expressions after their operands, and behaviours before
//! those that they call. A number that refers to one of them is its place in its own behaviour's array.

mod cast;
mod declared;
mod drives;
mod expressions;
pub(crate) mod keys;
mod machine;
mod nodes;
mod outputs;
mod settings;
pub(crate) mod shape;
mod signature;
pub(crate) mod table;
mod variables;
mod variants;
pub(crate) mod words;

use serde::{Deserialize, Serialize};

pub use self::cast::*;
pub use self::declared::*;
pub use self::drives::*;
pub use self::expressions::*;
pub use self::machine::*;
pub use self::nodes::*;
pub use self::outputs::Output;
pub use self::settings::*;
pub use self::signature::*;
pub use self::variants::Variant;
use crate::{Type, Value};

pub const FORMAT: &str = "ethogram-behaviour";
/// Version 1 lacks some settings, and reads as this one does.
pub const VERSION: u32 = 2;

pub type NodeIx = u32;
pub type StateIx = u32;
pub type ExprIx = u32;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Definition {
    pub format: String,
    pub version: u32,
    /// The name of the game model.
    pub game: String,
    /// Whether that is the arena's, of which a game need offer only what is used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arena: bool,
    pub queue_capacity: u32,
    pub choices: Vec<Choice>,
    pub sensors: Vec<Sensor>,
    pub actions: Vec<Action>,
    pub events: Vec<EventKind>,
    pub texts: Vec<String>,
    /// A former name and the present one, of an option, a lasting action or an event. A restore follows them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renamed: Vec<(String, String)>,
    /// The agent's own variables.
    pub agent: Scope,
    /// The first is the main one.
    pub behaviours: Vec<Behaviour>,
}

/// Variables, and the expressions that can see them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub expressions: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    /// A restore carries a value over from one of these names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    pub initial: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: Option<ExprIx>,
    /// With this, one of the agent's variables has a value for each thing, and `initial` is that of all others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per_thing: Option<PerThing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PerThing {
    /// The most things that it keeps a value for.
    pub capacity: u32,
    /// The change per second of each value that it keeps, whose thing is `it`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: Option<ExprIx>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Behaviour {
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// How many of the first variables are its parameters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: u32,
    /// The numbers of the later variables that are parameters of a set of drives which it extends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inherited_parameters: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variants: Vec<Variant>,
    pub scope: Scope,
    /// A tree's nodes, the first being its root, or a machine's bodies.
    pub nodes: Vec<Node>,
    /// Empty for a tree. The first stands for the whole machine, and the rest follow in document order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub states: Vec<State>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub transitions: Vec<Transition>,
    /// With one, it is an intention table: its root plans, and the Priority below that runs the chosen goal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Option<Box<table::Table>>,
}

/// What a behaviour was drawn as. All but a machine run from their first node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BehaviourKind {
    Tree,
    Machine,
    Table,
    Drives,
}

impl Behaviour {
    #[inline]
    pub fn kind(&self) -> BehaviourKind {
        if self.is_machine() {
            BehaviourKind::Machine
        } else if self.table.is_some() {
            BehaviourKind::Table
        } else if self.resources().is_some() {
            BehaviourKind::Drives
        } else {
            BehaviourKind::Tree
        }
    }

    #[inline]
    pub fn is_machine(&self) -> bool {
        !self.states.is_empty()
    }
}
