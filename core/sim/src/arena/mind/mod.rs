//! What goes on inside one character: perceiving, remembering, planning and acting.

mod actions;
mod finding;
mod host;
mod itself;
mod knowledge;
mod perceive;
mod reach;
mod review;
mod sensors;
mod terrain;
mod travel;

use std::sync::Arc;

pub(super) use actions::{Doing, Intent, Task, failed_action};
use ethogram_model::project::stage::Command;
use ethogram_runtime::{Agent, Event, SensorId, Value};
pub use knowledge::{Knowledge, Sighting};
pub(super) use perceive::{Eyes, Look};
pub(super) use sensors::{View, Whole};

use super::body::Figure;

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

pub(super) fn set_by_hand(all: &[HandSet], sensor: SensorId, arguments: &[Value]) -> Option<Value> {
    let found = all.iter().rfind(|set| set.sensor == sensor && arguments.starts_with(&set.arguments));
    found.map(|set| set.value)
}
