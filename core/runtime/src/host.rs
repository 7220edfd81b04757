//! What a game gives to its agents.

use std::fmt;

use crate::load::limits::MAX_PARAMETERS;
use crate::{ActionId, Audience, EventId, Fault, Handle, Part, Place, SensorId, Status, Thing, Value};

/// Answers one agent's sensors and performs its actions.
///
/// Arguments come in the order in which the game model declares them, each of its declared type and range.
pub trait Host {
    /// Reads a sensor. It must have no effects. Within a tick, its answer may change only as an action starts, ends or stops.
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value;

    /// The thing at a place in a sensor's list, or `None` past its end.
    fn list(&mut self, sensor: SensorId, arguments: &[Value], index: usize) -> Option<Thing> {
        let _ = (sensor, arguments, index);
        None
    }

    /// Gives each thing in a sensor's list, in order. Implement this in place of [`list`](Self::list) where a list is
    /// costly to make, or cannot be indexed.
    fn list_all(&mut self, sensor: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        (0..).map_while(|index| self.list(sensor, arguments, index)).for_each(each);
    }

    /// Begins an action. An instant one has succeeded unless this answers [`Status::Failure`].
    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status;

    /// Carries on with an action that was running in the last tick.
    fn update(&mut self, action: ActionId, handle: Handle) -> Status;

    /// Interrupts a running action. One that has answered success or failure is not stopped.
    fn stop(&mut self, action: ActionId, handle: Handle);

    /// Gives an output of the action that has just succeeded, by its place among that action's outputs.
    ///
    /// It is called straight after the `start` or `update` that succeeded, with the same handle, and only for the
    /// outputs that the behaviour puts into variables.
    fn output(&mut self, action: ActionId, handle: Handle, index: usize) -> Value {
        let _ = (action, handle, index);
        Value::Nothing
    }

    /// Takes an event to pass to other agents.
    fn send(&mut self, event: &Event, audience: Audience) {
        let _ = (event, audience);
    }

    /// Takes the message of a log step.
    fn log(&mut self, message: fmt::Arguments<'_>) {
        let _ = message;
    }

    /// Is told of a mistake in the behaviour. The agent carries on.
    fn fault(&mut self, fault: Fault<'_>) {
        let _ = fault;
    }
}

/// Something that happened, with its fields and its sender.
///
/// One that an agent has sent is known by its name, as its fields and their options are. So it can be given as it is to an agent of any program.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub(crate) id: EventId,
    pub(crate) names: SendersNames,
    sender: Option<Thing>,
    field_count: u8,
    fields: [Value; MAX_PARAMETERS],
}

/// The keys of what its sender calls an event and its parts. They are 0 in one that the game made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SendersNames {
    pub event: u64,
    pub fields: [u32; MAX_PARAMETERS],
    /// Of each field that holds an option.
    pub options: [u32; MAX_PARAMETERS],
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
            && self.sender == other.sender
            && self.field_count == other.field_count
            && self.fields().iter().zip(other.fields()).all(|(&ours, &theirs)| is_same_field(ours, theirs))
    }
}

/// A game can put NaN in a field, and an agent that keeps that event must still equal its own clone.
fn is_same_field(ours: Value, theirs: Value) -> bool {
    let is_same = |ours: f32, theirs: f32| ours == theirs || (ours.is_nan() && theirs.is_nan());
    match (ours, theirs) {
        (Value::Number(ours), Value::Number(theirs)) => is_same(ours, theirs),
        (Value::Position(ours), Value::Position(theirs)) => (0..3).all(|axis| is_same(ours[axis], theirs[axis])),
        _ => ours == theirs,
    }
}

impl Event {
    /// An event with its fields in their declared order. Those left out take their defaults.
    pub fn new(id: EventId, fields: &[Value]) -> Self {
        let count = fields.len().min(MAX_PARAMETERS);
        let mut event = Self {
            id,
            names: SendersNames::default(),
            sender: None,
            field_count: count as u8,
            fields: Default::default(),
        };
        event.fields[..count].copy_from_slice(&fields[..count]);
        event
    }

    /// The same event, from a sender.
    #[must_use]
    pub fn sent_by(self, sender: Thing) -> Self {
        Self { sender: Some(sender), ..self }
    }

    /// The same, with other things as its sender and in its fields.
    pub(crate) fn with_things(mut self, mut map: impl FnMut(Thing) -> Option<Thing>) -> Self {
        self.sender = self.sender.and_then(&mut map);
        for field in &mut self.fields {
            *field = field.as_thing().map_or(*field, |thing| map(thing).into());
        }
        self
    }

    /// Which event it is, among those of the program that sent it.
    pub fn id(&self) -> EventId {
        self.id
    }

    /// Who sent it, if the game said.
    pub fn sender(&self) -> Option<Thing> {
        self.sender
    }

    /// The fields that were given.
    pub fn fields(&self) -> &[Value] {
        &self.fields[..usize::from(self.field_count)]
    }
}

impl<'a> Place<'a> {
    #[doc(hidden)]
    pub fn new(behaviour: &'a str, path: u64, part: Part, id: &'a str, name: &'a str) -> Self {
        Self { behaviour, path, part, id, name }
    }
}
