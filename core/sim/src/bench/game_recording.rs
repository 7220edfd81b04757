//! Turns what a game recorded of one agent into a run on the bench.

use std::collections::HashMap;
use std::time::Duration;

use ethogram_model::file::FileError;
use ethogram_model::project::Project;
use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::internal::{Entry, TAPE_MARK, TAPE_VERSION, key_of, value_of, word_at};
use ethogram_runtime::{ActionId, Agent, Event, EventId, Program, RestoreError, SensorId, Status, Type, Value};

use super::{BenchHost, CallKind, OutputValue, Reading, TickInput};

const HEADER_BYTES: usize = 32;
const STATUSES: [Status; 3] = [Status::Running, Status::Success, Status::Failure];
const DAMAGED: &str = "The recording is damaged. Record it again.";
const REMEDY: &str = "Open the project as it was when the game was built.";

pub fn is_game_recording(bytes: &[u8]) -> bool {
    word_at(bytes, 0) == Some(TAPE_MARK)
}

/// The agent as the recording found it, and each tick's inputs. A tick that was cut off is left out.
///
/// The ticks are replayed here, so a behaviour that no longer does what the game saw is refused, and never shown.
pub fn read_game_recording(bytes: &[u8], project: &Project) -> Result<(Agent, Vec<TickInput>), FileError> {
    let [Some(TAPE_MARK), Some(version), Some(behaviour), Some(length)] =
        [0, 1, 2, 3].map(|place| word_at(bytes, place))
    else {
        return Err(FileError::new("This is not a recording from a game. Choose another file."));
    };
    if version > TAPE_VERSION {
        return Err(FileError::new("A newer Ethogram made this recording. Update Ethogram to open it."));
    }
    let behaviour = project.behaviours.iter().find(|candidate| key_of(candidate.id.as_str()) == behaviour);
    let behaviour =
        behaviour.ok_or_else(|| FileError::new(format!("Its behaviour is not in this project. {REMEDY}")))?;
    let name = &behaviour.name;
    let program = ethogram_compiler::compile::compile(project, Some(name))
        .map_err(|_| FileError::new(format!("“{name}” has errors, so it cannot be replayed. Fix them first.")))?;
    let (state, entries) =
        bytes[HEADER_BYTES..].split_at_checked(length as usize).ok_or_else(|| FileError::new(DAMAGED))?;
    let agent = Agent::restore(&program, state).map_err(|error| match error {
        RestoreError::Changed => {
            FileError::new(format!("“{name}” has been rearranged since this was recorded. {REMEDY}"))
        }
        _ => FileError::new(DAMAGED),
    })?;
    let ticks = TapeReader::new(&program).ticks(entries).map_err(FileError::new)?;
    if let Some(tick) = first_difference(&agent, &ticks) {
        return Err(FileError::new(format!(
            "“{name}” has been edited, and acts differently from tick {tick}. {REMEDY}"
        )));
    }
    Ok((agent, ticks.into_iter().map(|(input, _)| input).collect()))
}

fn first_difference(agent: &Agent, ticks: &[(TickInput, Status)]) -> Option<usize> {
    let (mut host, mut agent) = (BenchHost::new(agent.program()), agent.clone());
    let differs = |(input, recorded): &(TickInput, Status)| {
        input.prepare(&mut host);
        host.begin_tick();
        let status = agent.tick(input.elapsed, &input.events, &mut host);
        let answered = host.calls.iter().filter(|call| call.kind != CallKind::Stop).count();
        // An output that the game was never asked for would be made up.
        let has_same_outputs =
            host.outputs.recorded.is_empty() && host.outputs.given.len() == input.recorded_outputs.len();
        !has_same_outputs || status != *recorded || !host.answers.is_empty() || answered != input.answers.len()
    };
    ticks.iter().position(differs).map(|place| place + 1)
}

struct TapeReader<'a> {
    program: &'a Program,
    /// Places by the keys of their names.
    sensors: HashMap<u64, u32>,
    actions: HashMap<u64, u32>,
    events: HashMap<u64, u32>,
}

impl<'a> TapeReader<'a> {
    fn new(program: &'a Program) -> Self {
        let (definition, keyed) =
            (program.definition(), |names: Vec<&String>| names.into_iter().map(|name| key_of(name)).zip(0..).collect());
        Self {
            program,
            sensors: keyed(definition.sensors.iter().map(|sensor| &sensor.name).collect()),
            actions: keyed(definition.actions.iter().map(|action| &action.name).collect()),
            events: keyed(definition.events.iter().map(|event| &event.name).collect()),
        }
    }

    fn ticks(&self, bytes: &[u8]) -> Result<Vec<(TickInput, Status)>, String> {
        let words: Vec<u64> = (0..).map_while(|place| word_at(bytes, place)).collect();
        let (mut rest, mut ticks, mut input) = (&words[..], Vec::new(), TickInput::default());
        while let [kind, key, count, after @ ..] = rest
            && let Some((values, after)) = after.split_at_checked((*count as usize).saturating_mul(2))
        {
            let kinds =
                [Entry::Tick, Entry::Event, Entry::Sensor, Entry::Listed, Entry::Answer, Entry::End, Entry::Output];
            match *kinds.get(*kind as usize).ok_or(DAMAGED)? {
                Entry::Tick => {
                    let beyond = Duration::from_nanos(values.first().copied().unwrap_or(0));
                    input.elapsed = Duration::from_millis(*key) + beyond;
                }
                Entry::End => ticks.push((std::mem::take(&mut input), *STATUSES.get(*key as usize).ok_or(DAMAGED)?)),
                entry => self.add(entry, *key, values.as_chunks().0, &mut input).ok_or_else(|| {
                    format!(
                        "Tick {} has a sensor, action or value that the game model lacks. {REMEDY}",
                        ticks.len() + 1
                    )
                })?,
            }
            rest = after;
        }
        Ok(ticks)
    }

    fn add(&self, entry: Entry, key: u64, values: &[[u64; 2]], input: &mut TickInput) -> Option<()> {
        let (definition, (&first, rest)) = (self.program.definition(), values.split_first()?);
        let thing = || value_of(definition, Type::Thing, first).and_then(Value::as_thing);
        let read = |parameters: &[Parameter], values: &[[u64; 2]]| -> Option<Vec<Value>> {
            parameters.iter().zip(values).map(|(parameter, &words)| value_of(definition, parameter.ty, words)).collect()
        };
        match entry {
            Entry::Answer => {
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
                match input.set.iter_mut().find(|(known, given, _)| (*known, given) == (id, &arguments)) {
                    Some((_, _, Reading::Things(things))) if things.len() as u64 == rest.first()?[0] => {
                        things.extend(thing())
                    }
                    Some(_) => {}
                    None if listed => input.set.push((id, arguments, Reading::Things(thing().into_iter().collect()))),
                    None => input.set.push((id, arguments, Reading::Value(value_of(definition, sensor.ty, first)?))),
                }
            }
        }
        Some(())
    }
}
