//! Reads the entries of a recording.

use std::collections::HashMap;
use std::time::Duration;

use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::internal::{Entry, key_of, value_of, word_at};
use ethogram_runtime::{ActionId, Event, EventId, Program, SensorId, Status, Type, Value};

use super::{Change, DAMAGED, RecordedTick};
use crate::bench::{OutputValue, Reading, SensorChange, TickInput};

const STATUSES: [Status; 3] = [Status::Running, Status::Success, Status::Failure];
/// By their numbers.
const ENTRIES: [Entry; 10] = {
    use Entry::*;
    [Tick, Event, Sensor, Listed, Answer, End, Output, Stop, Changed, Replaced]
};

/// A tick that is being read.
#[derive(Default)]
struct Draft {
    input: TickInput,
    /// How many times an action has been started, updated or stopped. Between two of those, a sensor has one answer.
    calls: usize,
    readings: Vec<SensorChange>,
    change: Option<Change>,
    has_unknown_names: bool,
}

impl Draft {
    /// A sensor's first answer holds from the start of the tick.
    fn finish(self, status: Status) -> RecordedTick {
        let mut input = self.input;
        for (place, new) in self.readings.iter().enumerate() {
            match self.readings[..place].iter().rfind(|old| old.sensor == new.sensor && old.arguments == new.arguments)
            {
                None => input.set.push((new.sensor, new.arguments.clone(), new.reading.clone())),
                Some(old) if old.reading == new.reading => {}
                Some(_) => input.sensor_changes.push(new.clone()),
            }
        }
        RecordedTick { input, status, change: self.change, has_unknown_names: self.has_unknown_names }
    }
}

pub(super) struct TapeReader<'a> {
    program: &'a Program,
    /// Version 1 left them out, and had a sensor keep its answer throughout a tick.
    has_stops: bool,
    /// Places by the keys of their names.
    sensors: HashMap<u64, u32>,
    actions: HashMap<u64, u32>,
    events: HashMap<u64, u32>,
}

impl<'a> TapeReader<'a> {
    pub fn new(program: &'a Program, version: u64) -> Self {
        let (definition, keyed) =
            (program.definition(), |names: Vec<&String>| names.into_iter().map(|name| key_of(name)).zip(0..).collect());
        Self {
            program,
            has_stops: version > 1,
            sensors: keyed(definition.sensors.iter().map(|sensor| &sensor.name).collect()),
            actions: keyed(definition.actions.iter().map(|action| &action.name).collect()),
            events: keyed(definition.events.iter().map(|event| &event.name).collect()),
        }
    }

    pub fn ticks(&self, bytes: &[u8]) -> Result<Vec<RecordedTick>, String> {
        let words: Vec<u64> = (0..).map_while(|place| word_at(bytes, place)).collect();
        let mut rest = &words[..];
        let mut ticks = Vec::new();
        let mut draft = Draft::default();
        while let [kind, key, count, after @ ..] = rest
            && let Some((values, after)) = after.split_at_checked((*count as usize).saturating_mul(2))
        {
            match *ENTRIES.get(*kind as usize).ok_or(DAMAGED)? {
                Entry::Tick => {
                    let beyond = Duration::from_nanos(values.first().copied().unwrap_or(0));
                    draft.input.elapsed = Duration::from_millis(*key) + beyond;
                }
                Entry::End => {
                    ticks.push(std::mem::take(&mut draft).finish(*STATUSES.get(*key as usize).ok_or(DAMAGED)?))
                }
                Entry::Stop => draft.calls += 1,
                entry @ (Entry::Changed | Entry::Replaced) => {
                    let state = values.iter().flat_map(|word| word.to_le_bytes()).take(*key as usize).collect();
                    draft.change = Some(Change { state, may_be_another_version: entry == Entry::Replaced });
                }
                entry => draft.has_unknown_names |= self.add(entry, *key, values.as_chunks().0, &mut draft).is_none(),
            }
            rest = after;
        }
        Ok(ticks)
    }

    fn add(&self, entry: Entry, key: u64, values: &[[u64; 2]], draft: &mut Draft) -> Option<()> {
        let Draft { input, calls, readings, .. } = draft;
        let (definition, (&first, rest)) = (self.program.definition(), values.split_first()?);
        let thing = || value_of(definition, Type::Thing, first).and_then(Value::as_thing);
        let read = |parameters: &[Parameter], values: &[[u64; 2]]| -> Option<Vec<Value>> {
            parameters.iter().zip(values).map(|(parameter, &words)| value_of(definition, parameter.ty, words)).collect()
        };
        match entry {
            Entry::Answer => {
                *calls += usize::from(self.has_stops);
                input.answers.push((ActionId(*self.actions.get(&key)?), *STATUSES.get(first[0] as usize)?))
            }
            Entry::Output => {
                let action = ActionId(*self.actions.get(&key)?);
                let outputs = &definition.actions[action.index()].outputs;
                let name = rest.first()?[0];
                let index = outputs.iter().position(|output| key_of(&output.name) == name)?;
                let value = value_of(definition, outputs[index].ty, first)?;
                input.recorded_outputs.push(OutputValue { action, index, value });
            }
            Entry::Event => {
                let id = EventId(*self.events.get(&key)?);
                let event = Event::new(id, &read(&definition.events[id.index()].fields, rest)?);
                input.events.push(thing().map_or(event, |sender| event.sent_by(sender)));
            }
            _ => {
                let id = SensorId(*self.sensors.get(&key)?);
                let (sensor, listed) = (&definition.sensors[id.index()], entry == Entry::Listed);
                let arguments = read(&sensor.parameters, rest.get(usize::from(listed)..)?)?;
                let mut since_call = readings.iter_mut().rev().take_while(|known| known.after_calls == *calls);
                let known = since_call.find(|known| known.sensor == id && known.arguments == arguments);
                match known.map(|known| &mut known.reading) {
                    Some(Reading::Things(things)) if things.len() as u64 == rest.first()?[0] => things.extend(thing()),
                    Some(_) => {}
                    None => {
                        let reading = match listed {
                            true => Reading::Things(thing().into_iter().collect()),
                            false => Reading::Value(value_of(definition, sensor.ty, first)?),
                        };
                        readings.push(SensorChange { after_calls: *calls, sensor: id, arguments, reading });
                    }
                }
            }
        }
        Some(())
    }
}
