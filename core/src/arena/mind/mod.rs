//! What goes on inside one character: perceiving, remembering, planning and acting.

mod actions;
mod host;
mod knowledge;
mod perceive;
mod review;
mod sensors;
mod terrain;
mod travel;
mod warm;

use std::sync::Arc;

pub(super) use actions::{Deed, Doing, Task, failure_sentence};
use ethogram_runtime::{Agent, Event, SensorId, Value};
pub use knowledge::{Figure, Knowledge, Sighting};
pub(super) use perceive::{Eyes, Look};
pub(super) use sensors::{View, Whole};
pub(super) use warm::warm_up;

use crate::project::stage::Command;

#[derive(Clone, Debug)]
pub(super) struct Mind {
    pub agent: Option<Agent>,
    pub knowledge: Knowledge,
    pub doing: Doing,
    /// For its next tick.
    pub inbox: Vec<Event>,
    /// While a player drives it, its behaviour is stopped.
    pub driven: bool,
    /// It has been said that its team has no seat for it.
    pub was_turned_away: bool,
    /// For its next tick.
    pub commands: Vec<Command>,
    pub by_hand: Arc<Vec<HandSet>>,
}

/// The value of a sensor that nothing binds.
#[derive(Clone, Debug)]
pub(super) struct HandSet {
    pub sensor: SensorId,
    /// The arguments that it is for must begin with these.
    pub arguments: Vec<Value>,
    pub value: Value,
}

pub(super) fn set_by_hand(all: &[HandSet], sensor: SensorId, arguments: &[Value]) -> Value {
    let found = all.iter().rfind(|set| set.sensor == sensor && arguments.starts_with(&set.arguments));
    found.map_or(Value::Nothing, |set| set.value)
}
