//! The watched agent's sensors and variables, as they are now.

use egui::{RichText, Ui};
use ethogram_core::project::Id;
use ethogram_core::recording::Simulation;
use ethogram_core::words::spaced;
use ethogram_runtime::internal::definition::{Behaviour, Definition, ExprIx, NodeKind, Op, Scope, VariableRef};
use ethogram_runtime::{Agent, Thing, Type, Value};

use super::Run;
use crate::editor::theme::{icon, tokens};
use crate::editor::{Workspace, widgets};

const MOST_SHOWN: usize = 60;

pub(in crate::editor) fn value_words(definition: &Definition, ty: Type, value: Value) -> String {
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

struct Probe<'a> {
    simulation: &'a Simulation,
    thing: Thing,
    agent: &'a Agent,
}

impl<'a> Probe<'a> {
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
        let variable = |scope: &Scope, place: u32| {
            let variable = &scope.variables[place as usize];
            Some((spaced(variable.shown_name()), self.agent.variable(&variable.name)?))
        };
        match &expr.op {
            Op::Constant(value) => Some((value_words(definition, expr.ty, *value), *value)),
            Op::Variable(VariableRef::Agent(place)) => variable(&definition.agent, *place),
            Op::Variable(VariableRef::Local(place)) if std::ptr::eq(scope, &definition.behaviours[0].scope) => {
                variable(scope, *place)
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

    fn words(&self, ty: Type, value: Value) -> String {
        match (self.simulation.world(), value) {
            (Some(world), Value::Thing(thing)) => world.label(thing),
            _ => value_words(self.definition(), ty, value),
        }
    }
}

/// The outermost sensors and variables in some expressions: each one's own name, and "power: 42".
pub(in crate::editor) fn beliefs(run: &Run, behaviour: &Behaviour, mut pending: Vec<ExprIx>) -> Vec<(String, String)> {
    let Some(probe) = Probe::of(run) else { return Vec::new() };
    let mut lines = Vec::new();
    pending.reverse();
    while let Some(at) = pending.pop().filter(|_| lines.len() < MOST_SHOWN) {
        let expr = &behaviour.scope.expressions[at as usize];
        let sensor = if let Op::Sensor(id, _) = expr.op { &probe.definition().sensors[id.index()].name } else { "" };
        match probe.read(&behaviour.scope, at).filter(|_| !matches!(expr.op, Op::Constant(_))) {
            Some((name, value)) => lines.push((sensor.to_owned(), format!("{name}: {}", probe.words(expr.ty, value)))),
            None => pending.extend(expr.op.operands().into_iter().rev()),
        }
    }
    lines
}

/// The values behind one node, state or transition, at the foot of the inspector.
pub(in crate::editor) fn live_values(ui: &mut Ui, workspace: &Workspace, behaviour: Id, part: Id) {
    let Some(probe) = Probe::of(&workspace.run).filter(|probe| probe.simulation.ticks() > 0) else { return };
    let Some(own) = probe.definition().behaviours.iter().find(|it| it.id == behaviour.as_str()) else { return };
    let mut used: Vec<ExprIx> = Vec::new();
    for node in own.nodes.iter().filter(|node| node.id.trim_end_matches("/body") == part.as_str()) {
        used.extend(node.continuous.as_ref().and_then(|continuous| continuous.until));
        match &node.kind {
            NodeKind::Condition(at) | NodeKind::Set(_, at) => used.push(*at),
            NodeKind::Goal { only_while, .. } => used.extend(only_while),
            NodeKind::Priority(rows) => used.extend(rows.iter().filter_map(|row| row.0)),
            NodeKind::Action(call) => used.extend(&call.arguments),
            NodeKind::Call { arguments, .. } => used.extend(arguments),
            _ => {}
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
    probe.list(&own.scope, used, &mut lines);
    if !lines.is_empty() {
        ui.separator();
        widgets::property(ui, &probe.who(), |ui| lines.iter().for_each(|line| reading(ui, line)));
    }
}

fn reading(ui: &mut Ui, (name, value): &(String, String)) {
    ui.add(egui::Label::new(RichText::new(format!("{name}: {value}  ")).color(tokens(ui).text_weak)).extend());
}

/// Everything that the watched agent keeps or asks about.
pub(in crate::editor) fn ui(ui: &mut Ui, workspace: &Workspace) {
    let Some(probe) = Probe::of(&workspace.run) else {
        return widgets::empty(ui, icon::EYE, "Click a character in the arena to watch what it senses.");
    };
    let (definition, mut lines) = (probe.definition(), Vec::new());
    for variable in definition.behaviours[0].plain_variables().map(|own| own.1).chain(&definition.agent.variables) {
        lines.extend(
            probe.agent.variable(&variable.name).map(|it| (spaced(&variable.name), probe.words(variable.ty, it))),
        );
    }
    for scope in definition.behaviours.iter().map(|behaviour| &behaviour.scope).chain([&definition.agent]) {
        probe.list(scope, (0..scope.expressions.len().min(2000)).map(|at| at as ExprIx), &mut lines);
    }
    widgets::section(ui, &format!("{}: sensors and variables", probe.who()), |_| ());
    let count = ((ui.available_width() / 240.0) as usize).max(1);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.columns(count, |columns| {
        for (place, (text, detail)) in lines.iter().enumerate() {
            let detail_colour = Some(tokens(&columns[0]).text);
            widgets::ListRow { text, detail, detail_colour, ..Default::default() }.show(&mut columns[place % count]);
        }
    });
}
