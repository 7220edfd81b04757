//! Expressions outside behaviours. Each is compiled to a one-node program, so the runtime gives it its meaning.

use std::sync::Arc;

use ethogram_compiler::compile::{ArenaScope, ScopeInput};
use ethogram_model::project::offer::Sense;
use ethogram_runtime::{ActionId, Agent, Handle, Host, Program, SensorId, Status, Thing, Value};

use super::mind::View;
use super::path::Pathfinder;

#[derive(Clone)]
pub(super) enum Script {
    Constant(Value),
    Text(Arc<str>),
    Compiled { program: Program, senses: Arc<[Sense]>, inputs: Arc<[ScopeInput]> },
}

impl Script {
    pub fn value(&self, view: View<'_>, paths: &mut Pathfinder, arguments: &[Value]) -> Value {
        self.run(view, paths, arguments).0
    }

    /// A script of things counts them, and this is the list that it counted.
    pub fn list(&self, view: View<'_>, paths: &mut Pathfinder, arguments: &[Value]) -> Vec<Thing> {
        self.run(view, paths, arguments).1
    }

    fn run(&self, view: View<'_>, paths: &mut Pathfinder, arguments: &[Value]) -> (Value, Vec<Thing>) {
        let (program, senses, inputs) = match self {
            Self::Constant(value) => return (*value, Vec::new()),
            Self::Text(_) => return (Value::Nothing, Vec::new()),
            Self::Compiled { program, senses, inputs } => (program, senses, inputs),
        };
        let mut agent = Agent::new(program, 0);
        for (input, &value) in inputs.iter().zip(arguments) {
            let option = input.options.as_ref().and_then(|options| options.get(value.as_choice() as usize));
            let _ = agent.set_variable(&input.name, option.map_or(value, |&option| Value::Choice(option)));
        }
        let mut reader = Reader { view, paths, senses, last_list: Vec::new() };
        agent.tick(0, &[], &mut reader);
        (agent.variable(ArenaScope::RESULT).unwrap_or_default(), reader.last_list)
    }
}

struct Reader<'a> {
    view: View<'a>,
    paths: &'a mut Pathfinder,
    senses: &'a [Sense],
    last_list: Vec<Thing>,
}

impl Host for Reader<'_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.view.sense(self.senses[sensor.index()], arguments, self.paths)
    }

    fn list_all(&mut self, sensor: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        self.last_list = self.view.list(self.senses[sensor.index()], arguments);
        self.last_list.iter().copied().for_each(each);
    }

    fn start(&mut self, _: ActionId, _: Handle, _: &[Value]) -> Status {
        Status::Failure
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        Status::Failure
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}
}
