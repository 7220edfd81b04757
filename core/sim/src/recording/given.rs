//! Turns what a person does into an input that goes by names, and applies it.

use ethogram_model::project::{Given, Intervention};
use ethogram_runtime::internal::definition::Variable;
use ethogram_runtime::{ActionId, Agent, Event, Handle, Program, SensorId, Status, Thing, Value};
use serde_json::{Value as Json, json};

use super::Simulation;
use crate::arena::{Change, Input, Point, World};
use crate::bench::{
    OutputValue, Reading, SensorChange, TickInput, arguments_text, event_json, from_json, milliseconds_in, read_output,
    read_tick, tick_length, to_json,
};

pub fn sensor(program: &Program, sensor: SensorId, arguments: &[Value], reading: &Reading) -> Given {
    let (sensor, value) = written_reading(program, sensor, arguments, reading);
    Given::Sensor(sensor, value)
}

fn sensor_change(program: &Program, change: &SensorChange) -> Given {
    let (sensor, value) = written_reading(program, change.sensor, &change.arguments, &change.reading);
    Given::SensorChange { sensor, value, after_calls: change.after_calls as u32 }
}

/// As a key and a value under a script's `set`.
fn written_reading(program: &Program, sensor: SensorId, arguments: &[Value], reading: &Reading) -> (String, Json) {
    let definition = program.definition();
    let declared = &definition.sensors[sensor.index()];
    let value = match reading {
        Reading::Value(value) => to_json(definition, declared.ty, *value),
        Reading::Things(things) => things.iter().map(|thing| thing.0).collect(),
    };
    (format!("{}{}", declared.name, arguments_text(definition, &declared.parameters, arguments)), value)
}

pub fn variable(program: &Program, name: &str, value: Value) -> Option<Given> {
    Some(Given::Variable(name.to_owned(), to_json(program.definition(), variable_named(program, name).ok()?.ty, value)))
}

pub fn event(program: &Program, event: &Event) -> Given {
    let mut json = event_json(program, event);
    if let Some(sender) = event.sender() {
        json = if json.is_string() { json!({ "name": json }) } else { json };
        json["sender"] = sender.0.into();
    }
    Given::Event(json)
}

pub fn finish(program: &Program, action: ActionId, handle: Option<Handle>, success: bool) -> Given {
    let action = program.definition().actions[action.index()].name.clone();
    Given::Finish { action, success, handle: handle.map(|handle| handle.0) }
}

/// With `once`, it is given only the next time that it is asked for.
pub fn output(program: &Program, output: &OutputValue, once: bool) -> Given {
    let (action, declared) = output.declared(program.definition());
    let value = to_json(program.definition(), declared.ty, output.value);
    Given::Output { action: action.name.clone(), name: declared.name.clone(), value, once }
}

/// There is none for a sensor or action of a thing that has no behaviour.
pub fn in_arena(world: &World, input: &Input) -> Option<Given> {
    let program = || world.agent(input.thing).map(|agent| agent.program());
    Some(match &input.change {
        Change::Command(command) => Given::Command(command.clone()),
        Change::ClearExperience => Given::ClearExperience,
        Change::Drag(to) => Given::Drag(to.x, to.y),
        Change::Property(name, value) => Given::Property(name.clone(), *value),
        Change::Variable(name, value) => variable(program()?, name, *value)?,
        Change::ResetParameter(name) => Given::ResetParameter(name.clone()),
        Change::Sensor(sensor, arguments, value) => {
            self::sensor(program()?, *sensor, arguments, &Reading::Value(*value))
        }
        Change::Finish(action, success) => finish(program()?, *action, None, *success),
    })
}

/// An input can be older than a rename, so a former name will do.
fn variable_named<'a>(program: &'a Program, name: &str) -> Result<&'a Variable, String> {
    let definition = program.definition();
    let all = definition.behaviours[0].scope.variables.iter().chain(&definition.agent.variables);
    let mut plain = all.filter(|variable| variable.per_thing.is_none());
    let by_present_name = plain.clone().find(|variable| variable.name == name);
    let found =
        by_present_name.or_else(|| plain.find(|variable| variable.formerly.iter().any(|former| former == name)));
    found.ok_or_else(|| format!("There is no variable called “{name}”."))
}

/// A bench script's ticks as interventions.
pub fn script_of<'a>(program: &Program, ticks: impl IntoIterator<Item = &'a TickInput>) -> Vec<Intervention> {
    let mut script = Vec::new();
    let mut length = crate::bench::USUAL_TICK;
    for (input, after) in ticks.into_iter().zip(0..) {
        let has_changed = std::mem::replace(&mut length, input.elapsed) != length;
        let pace = has_changed.then(|| Given::TickMs(milliseconds_in(length)));
        let set = input.set.iter().map(|(sensor, arguments, to)| self::sensor(program, *sensor, arguments, to));
        let set = set.chain(input.sensor_changes.iter().map(|change| sensor_change(program, change)));
        let events = input.events.iter().map(|event| self::event(program, event));
        let finish = input.finish.iter().map(|&(action, success)| self::finish(program, action, None, success));
        // A lasting action goes on unless it is told otherwise, so its answers matter only in a tick that ends it.
        let matters = |action| input.answers.iter().any(|other| other.0 == action && other.1 != Status::Running);
        let answers = input.answers.iter().filter(|answer| matters(answer.0)).map(|&(action, status)| {
            let name = program.definition().actions[action.index()].name.clone();
            Given::Answer(name, (status != Status::Running).then_some(status == Status::Success))
        });
        let held = input.outputs.iter().map(|held| output(program, held, false));
        let outputs = held.chain(input.recorded_outputs.iter().map(|recorded| output(program, recorded, true)));
        let all = pace.into_iter().chain(set).chain(events).chain(finish).chain(answers).chain(outputs);
        script.extend(all.map(|give| Intervention { after, thing: 0, give }));
    }
    script
}

impl Simulation {
    /// Otherwise says why it no longer fits.
    pub fn give(&mut self, thing: Thing, given: &Given) -> Result<(), String> {
        let agent = self.bench().map(|bench| &bench.agent).or_else(|| self.agent(thing));
        let program = agent.map(|agent| agent.program().clone());
        let program = || program.as_ref().ok_or("The agent that it is for is not there.");
        let input = match given {
            Given::Sensor(name, value) => read_tick(&json!({ "set": { name: value } }), program()?)?,
            Given::SensorChange { sensor, value, after_calls } => {
                let after_calls = *after_calls as usize;
                let change = |(sensor, arguments, reading)| SensorChange { after_calls, sensor, arguments, reading };
                let set = read_tick(&json!({ "set": { sensor: value } }), program()?)?.set;
                TickInput { sensor_changes: set.into_iter().map(change).collect(), ..TickInput::default() }
            }
            Given::Event(event) => read_tick(&json!({ "events": [event] }), program()?)?,
            Given::Finish { action, .. } | Given::Answer(action, _) => {
                read_tick(&json!({ "finish": { action: "success" } }), program()?)?
            }
            Given::Output { action, name, value, once } => {
                let outputs = vec![read_output(action, name, value, program()?)?];
                match once {
                    true => TickInput { recorded_outputs: outputs, ..TickInput::default() },
                    false => TickInput { outputs, ..TickInput::default() },
                }
            }
            _ => TickInput::default(),
        };
        match (self, given) {
            (Self::Bench(run), Given::Sensor(..) | Given::SensorChange { .. } | Given::Output { .. }) => {
                input.prepare(&mut run.bench.host)
            }
            (Self::Bench(run), Given::Event(_)) => run.bench.events.extend(input.events),
            (Self::Bench(run), Given::Finish { success, handle, .. }) => {
                input.finish.iter().for_each(|end| run.bench.host.finish(end.0, handle.map(Handle), *success));
            }
            (Self::Bench(run), Given::Answer(_, result)) => {
                let answers = input.finish.iter().map(|end| (end.0, result.map_or(Status::Running, Status::from)));
                TickInput { answers: answers.collect(), ..TickInput::default() }.prepare(&mut run.bench.host);
            }
            (Self::Bench(run), Given::State(None)) => run.known_until = run.known_until.min(run.ticks),
            (Self::Bench(run), Given::State(Some(digits))) => {
                let byte = |at: usize| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
                let saved: Vec<u8> = (0..digits.len()).step_by(2).map_while(byte).collect();
                let agent = Agent::restore(run.bench.agent.program(), &saved).map_err(|error| error.to_string())?;
                run.bench.take_over(agent);
                run.known_until = u32::MAX;
            }
            (Self::Bench(run), Given::TickMs(milliseconds)) => {
                run.tick_length = tick_length(*milliseconds).ok_or("A tick cannot last less than 0 ms.")?;
            }
            (simulation, Given::Variable(name, json)) => {
                let Variable { name, ty, .. } = variable_named(program()?, name)?;
                let value =
                    from_json(program()?.definition(), *ty, json).map_err(|it| format!("“{name}” needs {it}."))?;
                match simulation {
                    Self::Bench(run) => _ = run.bench.agent.set_variable(name, value),
                    Self::Arena(world) => world.give(Input { thing, change: Change::Variable(name.clone(), value) }),
                }
            }
            (simulation, Given::ResetParameter(name)) => {
                let name = &variable_named(program()?, name)?.name;
                match simulation {
                    Self::Bench(run) => _ = run.bench.agent.reset_parameter(name),
                    Self::Arena(world) => world.give(Input { thing, change: Change::ResetParameter(name.clone()) }),
                }
            }
            (Self::Bench(run), Given::Variant(name)) => {
                run.bench.agent.switch_variant(name).map_err(|_| format!("There is no variant called “{name}”."))?;
            }
            (Self::Bench(run), Given::ClearExperience) => run.bench.team_mut()?.coordinator.clear_experience(),
            (Self::Bench(run), Given::AddTeammate(table)) => run.bench.team_mut()?.add(*table)?,
            (Self::Bench(run), Given::DismissTeammate(number)) => run.bench.team_mut()?.dismiss(Thing(*number))?,
            (Self::Bench(run), Given::ToTeammate(number, given)) => {
                // It takes an input as the bench's own agent would.
                let mut alone = run.clone();
                let teammate = run.bench.team_mut()?.teammate_mut(Thing(*number))?;
                alone.bench.clone_from(teammate);
                let mut alone = Self::Bench(alone);
                alone.give(thing, given)?;
                alone.bench().into_iter().for_each(|bench| teammate.clone_from(bench));
            }
            (Self::Bench(_), _) => return Err("It can be done only in the arena.".into()),
            (Self::Arena(world), _) => {
                let change = arena_change(given, input).ok_or("It can be done only on the bench.")?;
                world.give(Input { thing, change });
            }
        }
        Ok(())
    }
}

fn arena_change(given: &Given, mut input: TickInput) -> Option<Change> {
    Some(match (given, input.set.pop()) {
        (Given::Command(command), _) => Change::Command(command.clone()),
        (Given::ClearExperience, _) => Change::ClearExperience,
        (Given::Drag(x, y), _) => Change::Drag(Point::new(*x, *y)),
        (Given::Property(name, value), _) => Change::Property(name.clone(), *value),
        (Given::Finish { success, .. }, _) => Change::Finish(input.finish.pop()?.0, *success),
        (_, Some((sensor, arguments, Reading::Value(value)))) => Change::Sensor(sensor, arguments, value),
        _ => return None,
    })
}
