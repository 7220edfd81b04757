//! The watched agent's sensors and variables, as they are now.

use ethogram_core::project::{Graph, Id};
use ethogram_core::recording::drives::Arbitration;
use ethogram_core::recording::{Recording, Simulation};
use ethogram_core::words::spaced;
use ethogram_runtime::internal::definition::{
    Behaviour, Definition, ExprIx, NodeKind, Op, Scope, Variable, VariableRef,
};
use ethogram_runtime::{Agent, Thing, Type, Value};

use super::Run;
use crate::editor::context::Workspace;

const MOST_SHOWN: usize = 60;
const MOST_THINGS_SHOWN: usize = 32;

pub fn value_words(definition: &Definition, ty: Type, value: Value) -> String {
    let number = |number: f32| ((number * 100.0).round() / 100.0).to_string();
    match (value.conform(ty, None), ty) {
        (Value::YesNo(yes), _) => if yes { "yes" } else { "no" }.into(),
        (Value::Whole(whole), _) => whole.to_string(),
        (Value::Number(value), _) => number(value),
        (Value::Choice(option), Type::Choice(choice)) => {
            definition.choices[choice as usize].options.get(option as usize).cloned().unwrap_or_default()
        }
        (Value::Text(text), _) => format!("“{}”", definition.texts.get(text.0 as usize).map_or("", String::as_str)),
        (Value::Thing(thing), _) => format!("thing {}", thing.0),
        (Value::Position(position), _) => position.map(number).join(", "),
        _ => "nothing".into(),
    }
}

struct AgentReader<'a> {
    simulation: &'a Simulation,
    thing: Thing,
    agent: &'a Agent,
}

impl<'a> AgentReader<'a> {
    fn of(run: &'a Run) -> Option<Self> {
        let (simulation, thing) = (run.recording()?.now(), run.agent()?);
        Some(Self { simulation, thing, agent: simulation.agent(thing)? })
    }

    fn definition(&self) -> &'a Definition {
        self.agent.program().definition()
    }

    fn who(&self) -> String {
        self.simulation.world().map_or("On the bench".into(), |world| world.label(self.thing))
    }

    /// The name and value of a constant, a variable, or a sensor that is given such values.
    fn read(&self, scope: &Scope, at: ExprIx) -> Option<(String, Value)> {
        let (definition, expr) = (self.definition(), &scope.expressions[at as usize]);
        let variable = |scope: &Scope, place: u32, written: Option<&String>| {
            let name = &scope.variables[place as usize].name;
            Some((spaced(written.unwrap_or(name)), self.agent.variable(name)?))
        };
        match &expr.op {
            Op::Constant(value) => Some((value_words(definition, expr.ty, *value), *value)),
            Op::Variable(VariableRef::Agent(place)) => variable(&definition.agent, *place, None),
            Op::Variable(VariableRef::Local(place)) if std::ptr::eq(scope, &definition.behaviours[0].scope) => {
                let main = self.simulation.source_map(self.thing)?.behaviours.first()?;
                variable(scope, *place, main.written_names.get(place))
            }
            Op::Entry { variable, thing } => {
                let variable = &definition.agent.variables[*variable as usize];
                let (whose, thing) = self.read(scope, *thing)?;
                let value = thing.as_thing().and_then(|thing| self.agent.variable_for(&variable.name, thing));
                Some((format!("{} for {whose}", spaced(&variable.name)), value.unwrap_or(variable.initial)))
            }
            Op::Sensor(sensor, arguments) if expr.ty != Type::Things => {
                let arguments: Option<(Vec<String>, Vec<Value>)> =
                    arguments.iter().map(|&at| self.read(scope, at)).collect();
                let (words, values) = arguments?;
                let name = format!("{} {}", spaced(&definition.sensors[sensor.index()].name), words.join(", "));
                Some((name.trim_end().to_owned(), self.simulation.sense(self.thing, *sensor, &values)))
            }
            _ => None,
        }
    }

    /// Adds each sensor and variable among these expressions that is not listed yet.
    fn list(&self, scope: &Scope, expressions: impl IntoIterator<Item = ExprIx>, lines: &mut Vec<(String, String)>) {
        for at in expressions {
            let expr = &scope.expressions[at as usize];
            if lines.len() < MOST_SHOWN
                && !matches!(expr.op, Op::Constant(_))
                && let Some((name, value)) =
                    self.read(scope, at).filter(|read| lines.iter().all(|line| line.0 != read.0))
            {
                lines.push((name, self.words(expr.ty, value)));
            }
        }
    }

    /// The name and value of a variable that an output is put into. Those inside a call cannot be read.
    fn taker(&self, behaviour: &Behaviour, variable: VariableRef) -> Option<(String, String)> {
        let definition = self.definition();
        let is_main = std::ptr::eq(behaviour, &definition.behaviours[0]);
        let variable = match variable {
            VariableRef::Entry { .. } => return None,
            VariableRef::Agent(place) => &definition.agent.variables[place as usize],
            VariableRef::Local(place) => is_main.then(|| &behaviour.scope.variables[place as usize])?,
        };
        Some((spaced(&variable.name), self.words(variable.ty, self.agent.variable(&variable.name)?)))
    }

    /// A line for each thing that a variable keeps a value for, the latest first, and one for all the rest.
    fn list_by_thing(&self, variable: &Variable, lines: &mut Vec<(String, String)>) {
        let name = spaced(&variable.name);
        let kept: Vec<(Thing, Value)> = self.agent.variable_by_thing(&variable.name).collect();
        for &(thing, value) in kept.iter().rev().take(MOST_THINGS_SHOWN) {
            lines.push((
                format!("{name} for {}", self.words(Type::Thing, thing.into())),
                self.words(variable.ty, value),
            ));
        }
        if kept.len() > MOST_THINGS_SHOWN {
            lines.push((format!("{name} for {} more", kept.len() - MOST_THINGS_SHOWN), "not shown".into()));
        }
        let rest = if kept.is_empty() { "anything" } else { "anything else" };
        lines.push((format!("{name} for {rest}"), self.words(variable.ty, variable.initial)));
    }

    fn words(&self, ty: Type, value: Value) -> String {
        match (self.simulation.world(), value) {
            (Some(world), Value::Thing(thing)) => world.label(thing),
            _ => value_words(self.definition(), ty, value),
        }
    }
}

/// The outermost sensors and variables in some expressions: each one's own name, and "power: 42".
pub fn beliefs(run: &Run, behaviour: &Behaviour, mut pending: Vec<ExprIx>) -> Vec<(String, String)> {
    let Some(reader) = AgentReader::of(run) else { return Vec::new() };
    let mut lines = Vec::new();
    pending.reverse();
    while let Some(at) = pending.pop().filter(|_| lines.len() < MOST_SHOWN) {
        let expr = &behaviour.scope.expressions[at as usize];
        let sensor = if let Op::Sensor(id, _) = expr.op { &reader.definition().sensors[id.index()].name } else { "" };
        match reader.read(&behaviour.scope, at).filter(|_| !matches!(expr.op, Op::Constant(_))) {
            Some((name, value)) => lines.push((sensor.to_owned(), format!("{name}: {}", reader.words(expr.ty, value)))),
            None => pending.extend(expr.op.operands().into_iter().rev()),
        }
    }
    lines
}

/// A sentence, if an agent is flipping or stuck at the tick on show.
pub fn trouble(recording: &Recording, agent: ethogram_runtime::Thing) -> Option<String> {
    let is_travelling = recording.now().world().is_some_and(|world| !world.planned_path(agent).is_empty());
    ethogram_core::recording::watch::trouble(recording.journal(), agent, recording.tick(), is_travelling)
}

/// Some of one agent's sensors and variables.
pub struct Readings {
    pub who: String,
    /// Each name, and its value.
    pub lines: Vec<(String, String)>,
}

/// Those that one node, state or transition uses.
pub fn of_part(run: &Run, behaviour: Id, part: Id) -> Option<Readings> {
    let reader = AgentReader::of(run).filter(|reader| reader.simulation.ticks() > 0)?;
    let own = reader.definition().behaviours.iter().find(|it| it.id == behaviour.as_str())?;
    let mut used: Vec<ExprIx> = Vec::new();
    for node in own.nodes.iter().filter(|node| node.id.trim_end_matches("/body") == part.as_str()) {
        used.extend(node.continuous.as_ref().and_then(|continuous| continuous.until));
        match &node.kind {
            NodeKind::Condition(at) | NodeKind::Set(_, at) => used.push(*at),
            NodeKind::Goal { only_while, .. } => used.extend(only_while),
            NodeKind::Priority(rows) => used.extend(rows.iter().flat_map(|row| [row.when, row.stays_while]).flatten()),
            NodeKind::ForEach(each) => used.extend(each.filter.into_iter().chain([each.things])),
            NodeKind::Action(call) => used.extend(&call.arguments),
            NodeKind::Call { arguments, .. } => used.extend(arguments),
            NodeKind::Group { .. } | NodeKind::WeightedChoice(_) | NodeKind::Not(_) | NodeKind::Task(_) => {}
            NodeKind::Send(_) | NodeKind::Wait { .. } => {}
            NodeKind::Repeat { .. } | NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } => {}
        }
    }
    let of_part = own
        .transitions
        .iter()
        .filter(|it| it.id == part.as_str() || own.states[it.source as usize].id == part.as_str());
    used.extend(of_part.filter_map(|transition| transition.when));
    let mut next = 0;
    while let Some(&at) = used.get(next) {
        used.extend(own.scope.expressions[at as usize].op.operands());
        next += 1;
    }
    let mut lines = Vec::new();
    reader.list(&own.scope, used, &mut lines);
    let nodes = own.nodes.iter().filter(|node| node.id.trim_end_matches("/body") == part.as_str());
    for output in nodes.flat_map(|node| node.kind.outputs()) {
        lines.extend(reader.taker(own, output.into).filter(|line| !lines.contains(line)));
    }
    Some(Readings { who: reader.who(), lines })
}

/// Everything that the watched agent keeps or asks about.
pub fn all(run: &Run) -> Option<Readings> {
    let reader = AgentReader::of(run)?;
    let (definition, mut lines) = (reader.definition(), Vec::new());
    for variable in definition.behaviours[0].plain_variables().map(|own| own.1).chain(&definition.agent.variables) {
        lines.extend(
            reader.agent.variable(&variable.name).map(|it| (spaced(&variable.name), reader.words(variable.ty, it))),
        );
    }
    for scope in definition.behaviours.iter().map(|behaviour| &behaviour.scope).chain([&definition.agent]) {
        reader.list(scope, (0..scope.expressions.len().min(2000)).map(|at| at as ExprIx), &mut lines);
    }
    let per_thing = definition.agent.variables.iter().filter(|variable| variable.per_thing.is_some());
    per_thing.for_each(|variable| reader.list_by_thing(variable, &mut lines));
    Some(Readings { who: reader.who(), lines })
}

impl Workspace {
    /// What the arbiter of the open set of drives decided for the watched agent.
    pub fn arbitration(&self) -> Option<Arbitration> {
        let open = self.behaviour()?;
        let recording = self.run.recording()?;
        match open.graph {
            Graph::Drives(_) => {
                Arbitration::find(recording.journal().look(self.run.agent()?, recording.tick())?, open.id)
            }
            Graph::Tree(_) | Graph::Machine(_) | Graph::Table(_) => None,
        }
    }
}
