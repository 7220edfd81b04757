//! Runs a script through an engine, and says what happened in each tick.

use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Event, Happening, Observer, Part, Place, Program, Status};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::values::to_json;
use super::{BenchHost, TickInput};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TickTrace {
    pub tick: u64,
    pub status: &'static str,
    pub entered: Vec<String>,
    pub exited: Vec<String>,
    pub active: Vec<String>,
    pub calls: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<Json>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Tracer {
    pub host: BenchHost,
    states: StateLog,
}

#[derive(Clone, Debug, Default)]
struct StateLog {
    trace: TickTrace,
    /// The innermost active states, as call path, id and name.
    active: Vec<(u64, String, String)>,
}

impl Observer for StateLog {
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        let name = || place.name.to_owned();
        match (happening, place.part) {
            (_, Part::Node | Part::Transition) => {}
            (Happening::Began, _) => self.trace.entered.push(name()),
            (Happening::Left, _) => self.trace.exited.push(name()),
            (Happening::Ended(_), Part::InnermostState) => self.trace.active.push(name()),
            _ => {}
        }
        match (happening, place.part) {
            (Happening::Began, Part::InnermostState) => self.active.push((place.path, place.id.to_owned(), name())),
            (_, Part::InnermostState) => {
                self.active.retain(|(path, id, _)| (*path, id.as_str()) != (place.path, place.id))
            }
            _ => {}
        }
    }
}

impl Tracer {
    pub fn new(program: &Program) -> Self {
        Self { host: BenchHost::new(program), states: StateLog::default() }
    }

    pub fn tick<E: Engine>(&mut self, engine: &mut E, input: &TickInput) -> Result<TickTrace, E::Error> {
        let tick = self.states.trace.tick + 1;
        input.prepare(&mut self.host);
        self.host.begin_tick();
        let status = engine.run_tick(input.elapsed, &input.events, &mut self.host, &mut self.states)?;
        self.host.end_tick();
        let mut trace = std::mem::replace(&mut self.states.trace, TickTrace { tick, ..TickTrace::default() });
        trace.active.extend(self.states.active.iter().map(|(_, _, name)| name.clone()));
        Ok(TickTrace {
            tick,
            status: match status {
                Status::Running => "running",
                Status::Success => "true",
                Status::Failure => "false",
            },
            calls: self.host.traced_calls(),
            outputs: self.host.outputs.given.iter().map(|it| it.traced(self.host.program().definition())).collect(),
            sent: self.host.sent.iter().map(|(event, _)| event_json(self.host.program(), event)).collect(),
            fault: self.host.faults.last().cloned(),
            ..trace
        })
    }
}

/// In the form that a script gives it.
pub(crate) fn event_json(program: &Program, event: &Event) -> Json {
    let definition = program.definition();
    let declared = &definition.events[event.id().index()];
    let fields = declared.fields.iter().zip(event.fields());
    let fields: Map<_, _> =
        fields.map(|(field, &value)| (field.name.clone(), to_json(definition, field.ty, value))).collect();
    if fields.is_empty() { json!(declared.name) } else { json!({ "name": declared.name, "fields": fields }) }
}
