//! The game model: what a game offers to behaviours.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Formula, is_default};

/// Where a project's game model comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum ModelSource {
    /// The arena's, which follows from the project's characters, with the project's additions.
    Arena,
    /// A team's own, kept inside the project.
    Own(GameModel),
    /// A team's own, in a file whose path is relative to the project's. `model` is as it was last read.
    File { path: String, model: GameModel },
}

impl ModelSource {
    pub fn of_team(&self) -> Option<&GameModel> {
        match self {
            Self::Arena => None,
            Self::Own(model) | Self::File { model, .. } => Some(model),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameModel {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub choices: Vec<Choice>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sensors: Vec<Sensor>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: Vec<Action>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
    /// The attributes by which a library describes this game's behaviours.
    #[serde(default, skip_serializing_if = "is_default")]
    pub descriptors: Vec<super::Descriptor>,
}

impl GameModel {
    /// The same, with another's entries after its own.
    #[must_use]
    pub fn followed_by(mut self, other: &Self) -> Self {
        self.choices.extend_from_slice(&other.choices);
        self.sensors.extend_from_slice(&other.sensors);
        self.actions.extend_from_slice(&other.actions);
        self.events.extend_from_slice(&other.events);
        self.descriptors.extend_from_slice(&other.descriptors);
        self
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    #[default]
    YesNo,
    Whole,
    Number,
    Text,
    Thing,
    Position,
    /// One option of the choice with this name.
    Choice(String),
    /// Things in a stable order. Only a sensor can give a list.
    Things,
}

/// Reads within a sentence: "needs a whole number".
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::YesNo => f.write_str("yes or no"),
            Self::Whole => f.write_str("a whole number"),
            Self::Number => f.write_str("a number"),
            Self::Text => f.write_str("text"),
            Self::Thing => f.write_str("a thing"),
            Self::Position => f.write_str("a position"),
            Self::Choice(name) => write!(f, "a choice of {name}"),
            Self::Things => f.write_str("a list of things"),
        }
    }
}

/// The least and the greatest value, both included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Range(pub f64, pub f64);

/// A named list of options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub name: String,
    pub options: Vec<String>,
    /// Former names of options, each with the present one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renamed: std::collections::BTreeMap<String, String>,
}

/// A parameter of a sensor, action or behaviour, an output of an action, or a field of an event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    /// Only a behaviour's parameter keeps these, for the agents on which it was set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    /// A constant, used when no value is given.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub default: Formula,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<Range>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unit: String,
}

impl Parameter {
    pub fn new(name: &str, ty: Type) -> Self {
        Self { name: name.to_owned(), ty, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<Range>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unit: String,
    /// Whether a thing stands for what this gives for it, wherever a position is wanted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locates: bool,
    /// Whether the game reports its changes, so that an agent which waits on it can sleep.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}

impl Sensor {
    /// Whether it takes one thing and gives a position.
    pub fn can_locate(&self) -> bool {
        self.ty == Type::Position && matches!(&self.parameters[..], [only] if only.ty == Type::Thing)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// Whether it can go on over several ticks. Otherwise it is instant.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub can_fail: bool,
    /// Whether the game reports its end, so that an agent can sleep while it runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    /// What it gives back when it succeeds. An output's default stands in where no game gives it a value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: Vec<Parameter>,
    /// What it occupies while it runs, such as "legs" or "voice".
    #[serde(default, skip_serializing_if = "is_default")]
    pub channels: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}
