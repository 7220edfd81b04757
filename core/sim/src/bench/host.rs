//! A host whose answers are set from outside, and which notes what it is asked to do.

use std::fmt;

use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{ActionId, Audience, Event, Fault, Handle, Host, Program, SensorId, Status, Thing, Value};

use super::call::{Call, CallKind};
use super::outputs::Outputs;
use super::values::{from_json, to_json};

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Value(Value),
    Things(Vec<Thing>),
}

/// A sensor's new answer in the course of a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct SensorChange {
    /// How many times an action has been started, updated or stopped in the tick by then.
    pub after_calls: usize,
    pub sensor: SensorId,
    pub arguments: Vec<Value>,
    pub reading: Reading,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RunningAction {
    pub action: ActionId,
    pub handle: Handle,
    pub arguments: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct BenchHost {
    program: Program,
    /// For each sensor, its readings by arguments. One with no arguments answers for all others.
    readings: Vec<Vec<(Vec<Value>, Reading)>>,
    /// How actions end in the coming tick: every run of one, or only the one with a handle.
    endings: Vec<(ActionId, Option<Handle>, bool)>,
    /// What the coming tick's calls answer, in order, before any ending.
    pub(super) answers: Vec<(ActionId, Status)>,
    /// Those that the coming tick has yet to reach.
    pub(super) sensor_changes: Vec<SensorChange>,
    pub outputs: Outputs,
    /// In the order in which they started.
    pub running: Vec<RunningAction>,
    /// Each sensor and arguments that the behaviour has asked about, up to a few dozen a sensor.
    pub asked: Vec<Vec<Vec<Value>>>,
    /// The last tick's calls to actions.
    pub calls: Vec<Call>,
    /// The last tick's events for other agents.
    pub sent: Vec<(Event, Audience)>,
    /// The last tick's log messages.
    pub logs: Vec<String>,
    /// The last tick's faults.
    pub faults: Vec<String>,
}

const MOST_ASKED: usize = 32;

impl BenchHost {
    pub fn new(program: &Program) -> Self {
        let sensors = program.definition().sensors.len();
        let (endings, running, calls, sent, logs, faults) = Default::default();
        let (readings, asked) = (vec![Vec::new(); sensors], vec![Vec::new(); sensors]);
        Self {
            program: program.clone(),
            readings,
            endings,
            answers: Vec::new(),
            sensor_changes: Vec::new(),
            outputs: Outputs::default(),
            running,
            asked,
            calls,
            sent,
            logs,
            faults,
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The same readings and running actions, as another version of the program numbers them.
    pub(super) fn carried_to(&self, program: &Program) -> Self {
        let (mut host, before, after) = (Self::new(program), self.program.definition(), program.definition());
        let carry = |value: Value, was, is| from_json(after, is, &to_json(before, was, value)).ok();
        let carry_all = |values: &[Value], were: &[Parameter], are: &[Parameter]| -> Option<Vec<Value>> {
            values.iter().zip(were.iter().zip(are)).map(|(&value, (was, is))| carry(value, was.ty, is.ty)).collect()
        };
        for (old, readings) in before.sensors.iter().zip(&self.readings) {
            let Some((id, new)) = program.sensor(&old.name).map(|id| (id, &after.sensors[id.index()])) else {
                continue;
            };
            for (arguments, reading) in readings {
                let reading = match reading {
                    Reading::Value(value) => carry(*value, old.ty, new.ty).map(Reading::Value),
                    things => Some(things.clone()),
                };
                host.readings[id.index()].extend(carry_all(arguments, &old.parameters, &new.parameters).zip(reading));
            }
        }
        for running in &self.running {
            let old = &before.actions[running.action.index()];
            let action =
                program.action(&old.name).or((running.action.index() < after.actions.len()).then_some(running.action));
            host.running.extend(action.map(|action| {
                let arguments =
                    carry_all(&running.arguments, &old.parameters, &after.actions[action.index()].parameters);
                RunningAction { action, handle: running.handle, arguments: arguments.unwrap_or_default() }
            }));
        }
        host.outputs = self.outputs.carried(before, program);
        host
    }

    /// Holds until it is set again. With no arguments, it replaces the readings for all arguments.
    pub fn set(&mut self, sensor: SensorId, arguments: &[Value], reading: Reading) {
        let readings = &mut self.readings[sensor.index()];
        readings.retain(|(known, _)| !arguments.is_empty() && known != arguments);
        readings.push((arguments.to_vec(), reading));
    }

    pub fn reading(&self, sensor: SensorId, arguments: &[Value]) -> Option<&Reading> {
        let found = self.readings[sensor.index()].iter().rfind(|(known, _)| known.is_empty() || known == arguments);
        found.map(|(_, reading)| reading)
    }

    /// Ends an action in the coming tick: the run with this handle, or every run of it.
    pub fn finish(&mut self, action: ActionId, handle: Option<Handle>, success: bool) {
        self.endings.push((action, handle, success));
    }

    /// How the coming tick will end a run of an action, if it will.
    pub fn ending(&self, action: ActionId, handle: Handle) -> Option<bool> {
        let applies = |ending: &&(ActionId, Option<Handle>, bool)| {
            ending.0 == action && ending.1.is_none_or(|only| only == handle)
        };
        self.endings.iter().rfind(applies).map(|ending| ending.2)
    }

    pub fn traced_calls(&self) -> Vec<String> {
        self.calls.iter().map(|call| call.as_traced(self.program.definition())).collect()
    }

    pub fn begin_tick(&mut self) {
        (self.calls, self.sent, self.logs, self.faults) = Default::default();
        self.outputs.given.clear();
    }

    pub fn end_tick(&mut self) {
        self.endings.clear();
        self.answers.clear();
        self.sensor_changes.clear();
        self.outputs.recorded.clear();
    }

    /// `None` while it goes on.
    fn answer(&mut self, action: ActionId, handle: Handle) -> Option<bool> {
        match self.answers.iter().position(|answer| answer.0 == action).map(|place| self.answers.remove(place).1) {
            Some(Status::Running) => None,
            Some(status) => Some(status == Status::Success),
            None => self.ending(action, handle),
        }
    }

    fn note_question(&mut self, sensor: SensorId, arguments: &[Value]) {
        let asked = &mut self.asked[sensor.index()];
        if asked.len() < MOST_ASKED && !asked.iter().any(|known| known == arguments) {
            asked.push(arguments.to_vec());
        }
    }

    fn note_call(&mut self, kind: CallKind, action: ActionId, arguments: &[Value]) {
        self.calls.push(Call { kind, action, arguments: arguments.to_vec() });
        let calls = self.calls.len();
        for change in Vec::from_iter(self.sensor_changes.extract_if(.., |change| change.after_calls <= calls)) {
            self.set(change.sensor, &change.arguments, change.reading);
        }
    }

    fn forget(&mut self, handle: Handle) {
        self.running.retain(|running| running.handle != handle);
    }
}

impl Host for BenchHost {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.note_question(sensor, arguments);
        if let Some(Reading::Value(value)) = self.reading(sensor, arguments) { *value } else { Value::Nothing }
    }

    fn list(&mut self, sensor: SensorId, arguments: &[Value], index: usize) -> Option<Thing> {
        self.note_question(sensor, arguments);
        if let Some(Reading::Things(things)) = self.reading(sensor, arguments) {
            things.get(index).copied()
        } else {
            None
        }
    }

    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        self.note_call(CallKind::Start, action, arguments);
        match self.answer(action, handle) {
            None if self.program.definition().actions[action.index()].lasting => {
                self.running.push(RunningAction { action, handle, arguments: arguments.to_vec() });
                Status::Running
            }
            ending => ending.unwrap_or(true).into(),
        }
    }

    fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        self.note_call(CallKind::Update, action, &[]);
        let Some(success) = self.answer(action, handle) else { return Status::Running };
        self.forget(handle);
        success.into()
    }

    fn stop(&mut self, action: ActionId, handle: Handle) {
        self.note_call(CallKind::Stop, action, &[]);
        self.forget(handle);
    }

    fn output(&mut self, action: ActionId, _: Handle, index: usize) -> Value {
        self.outputs.give(self.program.definition(), action, index)
    }

    fn send(&mut self, event: &Event, audience: Audience) {
        self.sent.push((*event, audience));
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        self.logs.push(message.to_string());
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.faults.push(fault.to_string());
    }
}
