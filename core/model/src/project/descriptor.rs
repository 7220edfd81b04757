//! Descriptors: the attributes by which a library tells what a behaviour is for.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Graph, Project, Range, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Descriptor {
    pub name: String,
    #[serde(rename = "is")]
    pub scale: Scale,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}

/// The values that a descriptor can have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Number(Range),
    Choice(Vec<String>),
}

/// A descriptor's value: a number, or the name of an option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "A descriptor’s value must be a number, or the name of an option in quotes")]
pub enum Rating {
    Number(f64),
    Choice(String),
}

/// Values by the name of their descriptor. One that the game model does not define is ignored.
pub type Ratings = BTreeMap<String, Rating>;

impl Descriptor {
    /// A number from 0 to 1.
    pub fn share(name: &str, help: &str) -> Self {
        Self { name: name.into(), scale: Scale::Number(Range(0.0, 1.0)), help: help.into() }
    }
}

impl Scale {
    /// Where a value lies: from 0 at the least or the first, to 1 at the greatest or the last.
    pub fn place_of(&self, rating: &Rating) -> Option<f64> {
        let (place, span) = match (self, rating) {
            (Self::Number(Range(least, most)), Rating::Number(number)) => (number - least, most - least),
            (Self::Choice(options), Rating::Choice(name)) => {
                let place = options.iter().position(|option| option.to_lowercase() == name.to_lowercase())?;
                (place as f64, options.len() as f64 - 1.0)
            }
            _ => return None,
        };
        Some(Some(place / span).filter(|share| !share.is_nan()).map_or(0.0, |share| share.clamp(0.0, 1.0)))
    }

    /// The middle number, or the first option.
    pub fn usual(&self) -> Rating {
        match self {
            Self::Number(Range(least, most)) => Rating::Number(least / 2.0 + most / 2.0),
            Self::Choice(options) => Rating::Choice(options.first().cloned().unwrap_or_default()),
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(Range(least, most)) => write!(f, "a number from {least} to {most}"),
            Self::Choice(options) => write!(f, "one of {}", options.join(", ")),
        }
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{}", *number as f32),
            Self::Choice(name) => f.write_str(name),
        }
    }
}

#[doc(hidden)]
impl Project {
    /// Visits the descriptor values of every behaviour and state.
    pub fn change_ratings(&mut self, mut change: impl FnMut(&mut Ratings)) {
        for behaviour in &mut self.behaviours {
            change(&mut behaviour.descriptors);
            match &mut behaviour.graph {
                Graph::Machine(machine) => machine.states.values_mut().for_each(|it| change(&mut it.descriptors)),
                Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => {}
            }
        }
    }
}

/// Those of the arena's game model.
pub(super) fn for_arena() -> Vec<Descriptor> {
    let roles = ["Guard", "Fighter", "Worker", "Companion", "Civilian"].map(String::from);
    vec![
        Descriptor::share("mobility", "How much ground it covers."),
        Descriptor::share("aggression", "How readily it starts a fight."),
        Descriptor::share("caution", "How much it does to stay safe."),
        Descriptor::share("teamwork", "How much it acts with others, or for them."),
        Descriptor { name: "role".into(), scale: Scale::Choice(roles.into()), help: "Whom it suits.".into() },
    ]
}
