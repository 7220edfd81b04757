//! Reads a bench script: JSON Lines, one object a tick.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use ethogram_compiler::vocabulary::{Vocabulary, suggest};
use ethogram_model::expression::{Expr, ExprKind, parse};
use ethogram_model::project::Project;
use ethogram_runtime::internal::definition::{OTHER_EVENT, Sensor};
use ethogram_runtime::{ActionId, Event, Program, SensorId, Status, Type, Value};
use serde_json::{Map, Value as Json};

use super::outputs::{OutputValue, read_outputs};
use super::values::{from_json, tick_length};
use super::{BenchHost, Reading, SensorChange, USUAL_TICK};

/// What one tick is given.
#[derive(Clone, Debug, PartialEq)]
pub struct TickInput {
    pub elapsed: Duration,
    pub set: Vec<(SensorId, Vec<Value>, Reading)>,
    /// How sensors changed in the course of the tick, as a game recorded it.
    pub sensor_changes: Vec<SensorChange>,
    pub events: Vec<Event>,
    pub finish: Vec<(ActionId, bool)>,
    /// What actions answer, call by call, as a game recorded it. These come before `finish`.
    pub answers: Vec<(ActionId, Status)>,
    /// What actions give when they succeed, from this tick on.
    pub outputs: Vec<OutputValue>,
    /// What they give in this tick, call by call, as a game recorded it. These come before `outputs`.
    pub recorded_outputs: Vec<OutputValue>,
}

impl Default for TickInput {
    fn default() -> Self {
        Self {
            elapsed: USUAL_TICK,
            set: Vec::new(),
            sensor_changes: Vec::new(),
            events: Vec::new(),
            finish: Vec::new(),
            answers: Vec::new(),
            outputs: Vec::new(),
            recorded_outputs: Vec::new(),
        }
    }
}

impl TickInput {
    pub fn prepare(&self, host: &mut BenchHost) {
        self.set.iter().for_each(|(sensor, arguments, reading)| host.set(*sensor, arguments, reading.clone()));
        self.finish.iter().for_each(|&(action, success)| host.finish(action, None, success));
        host.sensor_changes.extend(self.sensor_changes.iter().cloned());
        host.answers.extend(&self.answers);
        self.outputs.iter().for_each(|&output| host.outputs.set(output));
        host.outputs.recorded.extend(&self.recorded_outputs);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScriptError {
    pub line: usize,
    /// Known only for bad syntax.
    pub column: Option<usize>,
    pub message: String,
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.column {
            Some(column) => write!(f, "line {}, column {column}: {}", self.line, self.message),
            None => write!(f, "line {}: {}", self.line, self.message),
        }
    }
}

/// A script that has been read.
#[derive(Debug, Default, PartialEq)]
pub struct Script {
    pub ticks: Vec<TickInput>,
    /// Each event that is declared nowhere, with the first line that sends it.
    pub unknown_events: BTreeMap<String, usize>,
}

/// Blank lines are skipped.
pub fn parse_script(text: &str, program: &Program) -> Result<Vec<TickInput>, ScriptError> {
    parse_lines(text, program, |_| ()).map(|script| script.ticks)
}

/// The same for a program that was compiled from this project, whose former names still resolve.
pub fn parse_script_of(project: &Project, text: &str, program: &Program) -> Result<Script, ScriptError> {
    let vocabulary = Vocabulary::new(project);
    parse_lines(text, program, |tick| super::former::use_present_names(tick, &vocabulary))
}

fn parse_lines(text: &str, program: &Program, prepare: impl Fn(&mut Json)) -> Result<Script, ScriptError> {
    let mut script = Script::default();
    for (text, line) in text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
        let mut json = serde_json::from_str(text).map_err(|error| syntax_error(text, line, &error))?;
        prepare(&mut json);
        script.ticks.push(tick(&json, program).map_err(|message| ScriptError { line, column: None, message })?);
        for name in json["events"].as_array().into_iter().flatten().filter_map(event_name) {
            if program.event(name).is_none_or(|event| name == OTHER_EVENT || program.event_name(event) != name) {
                script.unknown_events.entry(name.to_owned()).or_insert(line);
            }
        }
    }
    Ok(script)
}

fn event_name(json: &Json) -> Option<&str> {
    json.get("name").unwrap_or(json).as_str()
}

fn syntax_error(text: &str, line: usize, error: &serde_json::Error) -> ScriptError {
    if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| text.starts_with(marker)) {
        return ScriptError {
            line,
            column: Some(1),
            message: "This is a merge-conflict marker. Finish the merge.".into(),
        };
    }
    let column = text.char_indices().take_while(|&(at, _)| at < error.column()).count().max(1);
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    ScriptError {
        line,
        column: Some(column),
        message: format!("This is not JSON ({cause}). Put one whole object on each line."),
    }
}

pub(super) type Read<T> = Result<T, String>;

pub(super) fn object<'a>(json: &'a Json, what: &str) -> Read<&'a Map<String, Json>> {
    json.as_object().ok_or_else(|| format!("{what} must be an object, in curly brackets."))
}

pub(super) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let all = known.clone().take(12).collect::<Vec<_>>().join(", ");
    let otherwise =
        if all.is_empty() { "There are none.".into() } else { format!("Those that there are include: {all}.") };
    format!("There is no {what} called “{name}”. {}", suggest(name, known, &otherwise))
}

pub(crate) fn tick(json: &Json, program: &Program) -> Read<TickInput> {
    let mut input = TickInput::default();
    for (key, value) in object(json, "A tick")? {
        match key.as_str() {
            "dt" | "set" | "events" | "finish" | "outputs" if value.is_null() => {}
            "outputs" => input.outputs = read_outputs(value, program)?,
            "dt" => {
                let length = value.as_u64().map(Duration::from_millis).or_else(|| tick_length(value.as_f64()?));
                input.elapsed = length.ok_or("“dt” must be a number of milliseconds, 0 or more.")?;
            }
            "set" => {
                input.set = object(value, "“set”")?
                    .iter()
                    .map(|(key, value)| setting(key, value, program))
                    .collect::<Read<_>>()?
            }
            "events" => {
                let events = value.as_array().ok_or("“events” must be a list, in square brackets.")?;
                input.events =
                    events.iter().filter_map(|json| event(json, program).transpose()).collect::<Read<_>>()?;
            }
            "finish" => {
                input.finish = object(value, "“finish”")?
                    .iter()
                    .map(|(name, how)| ending(name, how, program))
                    .collect::<Read<_>>()?;
            }
            _ => return Err(unknown("key", key, ["dt", "set", "events", "finish", "outputs"].into_iter())),
        }
    }
    Ok(input)
}

fn ending(name: &str, how: &Json, program: &Program) -> Read<(ActionId, bool)> {
    let names = program.definition().actions.iter().map(|action| action.name.as_str());
    let action = program.action(name).ok_or_else(|| unknown("action", name, names))?;
    match how.as_str() {
        Some("success") => Ok((action, true)),
        Some("failure") => Ok((action, false)),
        _ => Err(format!("“{name}” cannot finish as {how}. Write \"success\" or \"failure\".")),
    }
}

fn setting(key: &str, json: &Json, program: &Program) -> Read<(SensorId, Vec<Value>, Reading)> {
    let definition = program.definition();
    let mut splits = [(key, "")].into_iter().chain(key.match_indices('(').map(|(at, _)| key.split_at(at)));
    let Some((id, arguments)) = splits.find_map(|(name, arguments)| Some((program.sensor(name)?, arguments))) else {
        let name = key.split('(').next().unwrap_or(key);
        return Err(unknown("sensor", name, definition.sensors.iter().map(|sensor| sensor.name.as_str())));
    };
    let sensor = &definition.sensors[id.index()];
    let value =
        |json| from_json(definition, sensor.ty, json).map_err(|wanted| format!("“{key}” needs {wanted}, not {json}."));
    let reading = if sensor.ty == Type::Things {
        let things = json.as_array().ok_or_else(|| format!("“{key}” needs a list of things’ numbers, not {json}."))?;
        Reading::Things(
            things.iter().filter_map(|thing| value(thing).map(Value::as_thing).transpose()).collect::<Read<_>>()?,
        )
    } else {
        Reading::Value(value(json)?)
    };
    Ok((id, if arguments.is_empty() { Vec::new() } else { key_arguments(key, arguments, sensor, program)? }, reading))
}

/// They are written as in an expression, or as JSON. Those left out take their defaults.
fn key_arguments(key: &str, bracketed: &str, sensor: &Sensor, program: &Program) -> Read<Vec<Value>> {
    fn literal(expr: &Expr) -> Json {
        match &expr.kind {
            ExprKind::YesNo(yes) => (*yes).into(),
            ExprKind::Whole(whole) => (*whole).into(),
            ExprKind::Number(number) => (*number).into(),
            ExprKind::Name(text) | ExprKind::Text(text) => text.as_str().into(),
            ExprKind::Call(_, axes) => axes.iter().map(literal).collect(),
            ExprKind::Nothing => Json::Null,
            _ => Json::Object(Map::new()),
        }
    }
    let unreadable = || format!("The values in “{key}” cannot be read. Write them like sees(Monster).");
    let inside = bracketed[1..].strip_suffix(')').ok_or_else(unreadable)?;
    let given: Vec<Json> = match (serde_json::from_str(&format!("[{inside}]")), parse(&format!("f({inside})"))) {
        (Ok(given), _) => given,
        (_, Ok(Expr { kind: ExprKind::Call(_, given), .. })) => given.iter().map(literal).collect(),
        _ => inside.split(',').map(|word| word.trim().into()).collect(),
    };
    if given.len() > sensor.parameters.len() {
        return Err(format!("“{key}” has {} values, and the sensor takes {}.", given.len(), sensor.parameters.len()));
    }
    let values = sensor.parameters.iter().enumerate().map(|(place, parameter)| match given.get(place) {
        None => Ok(parameter.default),
        Some(json) => from_json(program.definition(), parameter.ty, json)
            .map(|value| value.conform(parameter.ty, parameter.range))
            .map_err(|wanted| format!("In “{key}”, {} needs {wanted}.", parameter.name)),
    });
    values.collect()
}

/// `None` for one that nothing listens for.
fn event(json: &Json, program: &Program) -> Read<Option<Event>> {
    let misshapen = || format!("{json} is not an event. Write its name, or an object with “name” and “fields”.");
    let name = event_name(json).ok_or_else(misshapen)?;
    let keys = ["name", "fields", "sender"];
    if let Some(key) = json.as_object().into_iter().flat_map(Map::keys).find(|key| !keys.contains(&key.as_str())) {
        return Err(unknown("key of an event", key, keys.into_iter()));
    }
    let (Some(id), definition) = (program.event(name), program.definition()) else { return Ok(None) };
    let declared = &definition.events[id.index()];
    let mut fields: Vec<Value> = declared.fields.iter().map(|field| field.default).collect();
    for (key, value) in json.get("fields").map(|fields| object(fields, "“fields”")).transpose()?.into_iter().flatten()
    {
        match declared.fields.iter().position(|field| field.name == *key) {
            Some(place) => {
                let read = from_json(definition, declared.fields[place].ty, value);
                fields[place] = read.map_err(|wanted| format!("The field “{key}” needs {wanted}, not {value}."))?;
            }
            // An event that is only taken for another can have fields of its own.
            None if declared.name != name => {}
            None => {
                return Err(unknown(
                    &format!("field of “{name}”"),
                    key,
                    declared.fields.iter().map(|field| &*field.name),
                ));
            }
        }
    }
    let sender = from_json(definition, Type::Thing, json.get("sender").unwrap_or(&Json::Null));
    let sender = sender.map_err(|wanted| format!("“sender” needs {wanted}."))?.as_thing();
    let event = Event::new(id, &fields);
    Ok(Some(sender.map_or(event, |sender| event.sent_by(sender))))
}
