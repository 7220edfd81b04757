//! What a program knows of its game model.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::{Type, Value};

macro_rules! numbered {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
        pub struct $name(#[doc(hidden)] pub u32);

        impl $name {
            /// Its place in the list, counted from 0.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

numbered! {
    /// One of a program's sensors.
    SensorId
    /// One of a program's actions.
    ActionId
    /// One of a program's events.
    EventId
}

impl SensorId {
    /// The sensor that was added to an [`Offer`](crate::Offer) in this place, counted from 0.
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

impl EventId {
    /// The event that was added to an [`Offer`](crate::Offer) in this place, counted from 0.
    pub const fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub name: String,
    pub options: Vec<String>,
}

/// A parameter of a sensor or action, an output of an action, or a field of an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<[f64; 2]>,
    /// What an event's field holds when it is not given, or the event is absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Sensor {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    /// Whether the game tells a crowd when it changes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    /// What it gives back when it succeeds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: Vec<Parameter>,
    /// Whether the game tells a crowd when it ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reported: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct EventKind {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: Vec<Parameter>,
    /// Whether it is the project's own, and not the game model's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub own: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
}

/// The name of the event that stands for all those that a program does not know.
pub const OTHER_EVENT: &str = "*";
