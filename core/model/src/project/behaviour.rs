//! A behaviour, and the parts that goal trees and state machines share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Arguments, Formula, Id, Layout, Machine, Markup, Parameter, Range, Table, Tree, Type, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Behaviour {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// What a library knows it by, besides its note.
    #[serde(default, skip_serializing_if = "is_default")]
    pub descriptors: super::Ratings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    /// Named sets of values for its parameters. An agent that runs it as its main behaviour can have one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variants: Vec<super::Variant>,
    /// Each call site has its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variables: Vec<Variable>,
    #[serde(rename = "is")]
    pub graph: Graph,
    /// A state's spot is on the canvas of the state that holds it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub layout: Layout,
    #[serde(default, skip_serializing_if = "is_default")]
    pub markup: Markup,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Graph {
    Drives(Box<super::Drives>),
    Tree(Tree),
    Machine(Machine),
    Table(Box<Table>),
}

impl Graph {
    /// Whether it is made of states, which can be active and can hold others on a level of their own.
    pub fn has_states(&self) -> bool {
        match self {
            Self::Machine(_) => true,
            Self::Tree(_) | Self::Table(_) | Self::Drives(_) => false,
        }
    }

    /// Whether it can extend another of its kind, and then has that one's parts too.
    pub fn can_inherit(&self) -> bool {
        match self {
            Self::Drives(_) => true,
            Self::Tree(_) | Self::Machine(_) | Self::Table(_) => false,
        }
    }

    /// These parts, and all that hangs below them on their canvas.
    pub fn with_branches(&self, parts: &[Id]) -> Vec<Id> {
        match self {
            Self::Tree(tree) => tree.tops(parts).into_iter().flat_map(|top| tree.branch(top)).collect(),
            Self::Machine(_) | Self::Table(_) | Self::Drives(_) => parts.to_vec(),
        }
    }
}

impl Behaviour {
    pub fn new(id: Id, name: &str, graph: Graph) -> Self {
        Self {
            id,
            name: name.to_owned(),
            formerly: Vec::new(),
            note: String::new(),
            descriptors: Default::default(),
            parameters: Vec::new(),
            variants: Vec::new(),
            variables: Vec::new(),
            graph,
            layout: Layout::new(),
            markup: Markup::default(),
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        if let Graph::Tree(tree) = &self.graph { Some(tree) } else { None }
    }

    pub fn tree_mut(&mut self) -> Option<&mut Tree> {
        if let Graph::Tree(tree) = &mut self.graph { Some(tree) } else { None }
    }

    pub fn table(&self) -> Option<&Table> {
        if let Graph::Table(table) = &self.graph { Some(table) } else { None }
    }

    pub fn table_mut(&mut self) -> Option<&mut Table> {
        if let Graph::Table(table) = &mut self.graph { Some(table) } else { None }
    }

    pub fn machine(&self) -> Option<&Machine> {
        if let Graph::Machine(machine) = &self.graph { Some(machine) } else { None }
    }

    pub fn machine_mut(&mut self) -> Option<&mut Machine> {
        if let Graph::Machine(machine) = &mut self.graph { Some(machine) } else { None }
    }
}

/// The centre of a node or state, in canvas points: x to the right, y downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Spot(pub i32, pub i32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    /// A constant. Blank is no, zero, nothing or the first option.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub initial: Formula,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<Range>,
    /// The change per second of a number.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub rate: Formula,
    /// With this, one of the agent's variables has a value for each other thing, up to so many.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per_thing: Option<u32>,
    /// Whether whoever calls its behaviour can put it into a variable of their own, when the call succeeds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub output: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// Codes of the warnings that the designer has silenced here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silenced: Vec<String>,
}

/// An action, a behaviour or an event by name, with its arguments. A blank name means not chosen yet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Invocation {
    pub name: String,
    #[serde(default, rename = "with", skip_serializing_if = "is_default")]
    pub arguments: Arguments,
    /// As a node or a state's body, it begins again when its arguments change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restarts: bool,
    /// By the name of an output, the variable that it is put into when the action or call succeeds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: BTreeMap<String, String>,
}

impl Invocation {
    pub fn new(name: &str, arguments: &[(&str, &str)]) -> Self {
        let arguments = arguments.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect();
        Self { name: name.to_owned(), arguments, ..Self::default() }
    }

    /// The same, with one more output put into a variable.
    #[must_use]
    pub fn putting(mut self, output: &str, variable: &str) -> Self {
        self.outputs.insert(output.to_owned(), variable.to_owned());
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sending {
    pub event: Invocation,
    #[serde(default, skip_serializing_if = "is_default")]
    pub to: Audience,
    /// Seconds to wait. Only an event that the agent sends to itself can be delayed.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub after: Formula,
}

/// Who an event is sent to. All but the agent itself are reached through the host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    #[default]
    Myself,
    Everyone,
    Team,
    Thing(Formula),
    /// Everyone within this distance.
    Within(Formula),
}
