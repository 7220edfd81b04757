//! A seeded game with the random behaviours' model, which reports what that says it does.

use std::cell::Cell;
use std::fmt;

use ethogram_runtime::internal::Random;
use ethogram_runtime::internal::definition::Definition;
use ethogram_runtime::{ActionId, Audience, Event, Fault, Handle, Host, Program, SensorId, Status, Thing, Type, Value};

fn mixed(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, |hash, part| Random::seeded(hash ^ part).bits())
}

/// Round numbers, so that thresholds are met exactly too.
pub fn value(ty: Type, bits: u64) -> Value {
    match ty {
        Type::YesNo => bits.is_multiple_of(2).into(),
        Type::Whole => ((bits % 9) as i32 - 3).into(),
        Type::Number => [0.0, 0.5, 1.0, 2.0, -1.0, 7.0, 30.0, 99.0][bits as usize % 8].into(),
        Type::Choice(_) => Value::Choice((bits % 3) as u32),
        Type::Position => [(bits % 5) as f32, 1.0, 0.0].into(),
        _ => Some(Thing(bits % 4)).filter(|thing| thing.0 != 0).into(),
    }
}

#[derive(Clone)]
struct Running {
    action: ActionId,
    handle: Handle,
    ends_in_frame: u64,
    succeeds: bool,
}

#[derive(Clone)]
pub struct World {
    program: Program,
    pub frame: u64,
    /// A sensor's answers follow from its entry.
    versions: Vec<u64>,
    running: Vec<Running>,
    /// All but reads and updates.
    pub calls: Vec<String>,
    pub polled_a_reported_action: bool,
    pub reads_of_reported_sensors: Cell<usize>,
}

impl World {
    pub fn new(program: &Program, seed: u64) -> Self {
        Self {
            program: program.clone(),
            frame: 0,
            versions: (0..program.definition().sensors.len() as u64).map(|sensor| mixed([seed, sensor])).collect(),
            running: Vec::new(),
            calls: Vec::new(),
            polled_a_reported_action: false,
            reads_of_reported_sensors: Cell::new(0),
        }
    }

    fn model(&self) -> &Definition {
        self.program.definition()
    }

    /// Answers the sensor, if its change is to be reported.
    pub fn change(&mut self, bits: u64) -> Option<SensorId> {
        let place = bits as usize % self.versions.len();
        self.versions[place] = mixed([bits]);
        self.model().sensors[place].reported.then_some(SensorId::from_index(place))
    }

    /// The reported actions that end in this frame.
    pub fn take_ends(&mut self) -> Vec<(Handle, bool)> {
        let actions = &self.program.definition().actions;
        let ends = |it: &mut Running| it.ends_in_frame <= self.frame && actions[it.action.index()].reported;
        self.running.extract_if(.., ends).map(|it| (it.handle, it.succeeds)).collect()
    }

    fn bits_of(&self, sensor: usize, arguments: &[Value]) -> u64 {
        let reads = &self.reads_of_reported_sensors;
        reads.set(reads.get() + usize::from(self.model().sensors[sensor].reported));
        let each = arguments.iter().map(|it| it.as_thing().map_or(it.as_choice().into(), |thing| thing.0));
        mixed([self.versions[sensor]].into_iter().chain(each))
    }

    pub fn read(&self, sensor: usize, arguments: &[Value]) -> Value {
        value(self.model().sensors[sensor].ty, self.bits_of(sensor, arguments))
    }

    pub fn things(&self, sensor: usize, arguments: &[Value]) -> impl Iterator<Item = Thing> + use<> {
        let bits = self.bits_of(sensor, arguments);
        (1..4).filter(move |thing| bits >> thing & 1 == 1).map(Thing)
    }

    pub fn note(&mut self, call: fmt::Arguments<'_>) {
        self.calls.push(call.to_string());
    }
}

impl Host for World {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.read(sensor.index(), arguments)
    }

    fn list_all(&mut self, sensor: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        self.things(sensor.index(), arguments).for_each(each);
    }

    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        self.note(format_args!("start {action:?} {handle:?} {arguments:?}"));
        let bits = mixed([self.frame, handle.0, self.calls.len() as u64]);
        let succeeds = !bits.is_multiple_of(4);
        if !self.model().actions[action.index()].lasting || (bits >> 8).is_multiple_of(16) {
            return succeeds.into();
        }
        self.running.push(Running { action, handle, ends_in_frame: self.frame + 1 + (bits >> 16) % 60, succeeds });
        Status::Running
    }

    fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        self.polled_a_reported_action |= self.model().actions[action.index()].reported;
        let ended = self.running.iter().position(|it| it.handle == handle && it.ends_in_frame <= self.frame);
        ended.map_or(Status::Running, |place| self.running.remove(place).succeeds.into())
    }

    fn stop(&mut self, action: ActionId, handle: Handle) {
        self.note(format_args!("stop {action:?} {handle:?}"));
        self.running.retain(|it| it.handle != handle);
    }

    fn output(&mut self, action: ActionId, _: Handle, index: usize) -> Value {
        value(self.model().actions[action.index()].outputs[index].ty, mixed([self.frame, index as u64]))
    }

    fn send(&mut self, event: &Event, audience: Audience) {
        self.note(format_args!("send {:?} {:?} {audience:?}", event.id(), event.fields()));
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        self.note(message);
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.note(format_args!("{fault}"));
    }
}
