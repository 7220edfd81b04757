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
        let mut reader = Reader { view, paths, senses, lists: Lists::default() };
        agent.tick(0, &[], &mut reader);
        (
            agent.variable(ArenaScope::RESULT).unwrap_or_default(),
            reader.lists.0.pop().map(|list| list.2).unwrap_or_default(),
        )
    }
}

/// The lists that have been read since an answer could last change, because the runtime asks for one thing at a time.
#[derive(Default)]
pub(super) struct Lists(Vec<(SensorId, Vec<Value>, Vec<Thing>)>);

impl Lists {
    pub fn get(
        &mut self,
        (sensor, arguments): (SensorId, &[Value]),
        index: usize,
        read: impl FnOnce() -> Vec<Thing>,
    ) -> Option<Thing> {
        let found = self.0.iter().rposition(|list| list.0 == sensor && list.1 == arguments);
        let list = match found {
            Some(place) => self.0.remove(place),
            None => (sensor, arguments.to_vec(), read()),
        };
        let thing = list.2.get(index).copied();
        self.0.push(list);
        thing
    }
}

struct Reader<'a> {
    view: View<'a>,
    paths: &'a mut Pathfinder,
    senses: &'a [Sense],
    lists: Lists,
}

impl Host for Reader<'_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.view.sense(self.senses[sensor.index()], arguments, self.paths)
    }

    fn list(&mut self, sensor: SensorId, arguments: &[Value], index: usize) -> Option<Thing> {
        self.lists.get((sensor, arguments), index, || self.view.list(self.senses[sensor.index()], arguments))
    }

    fn start(&mut self, _: ActionId, _: Handle, _: &[Value]) -> Status {
        Status::Failure
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        Status::Failure
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}
}
