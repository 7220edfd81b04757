//! Compiled expressions and their values, in the words that the canvas uses.

use ethogram_compiler::source_map::BehaviourMap;
use ethogram_compiler::words;
use ethogram_compiler::words::spaced;
use ethogram_model::expression::{Expr, ExprKind, Function};
use ethogram_runtime::internal::definition::{
    Behaviour, Definition, ExprIx, Math, Op, Transition, Trigger, VariableRef,
};
use ethogram_runtime::{EventId, Type, Value};

use super::Journal;
use crate::arena::Point;

#[derive(Clone, Copy)]
pub(crate) struct Phrases<'a> {
    pub definition: &'a Definition,
    pub behaviour: &'a Behaviour,
    pub source_map: Option<&'a BehaviourMap>,
    /// It names the things.
    pub journal: Option<&'a Journal>,
}

impl<'a> Phrases<'a> {
    pub fn op(self, expr: ExprIx) -> &'a Op {
        &self.behaviour.scope.expressions[expr as usize].op
    }

    pub fn expression(self, expr: ExprIx) -> String {
        words::expression(&self.syntax(expr))
    }

    /// The same, with what a named expression means in place of its name.
    pub fn opened(self, expr: ExprIx) -> String {
        words::expression(&self.written_out(expr))
    }

    /// Whether it is a named condition, value or query.
    pub fn is_named(self, expr: ExprIx) -> bool {
        self.source_map.is_some_and(|map| map.names_of(expr).next().is_some())
    }

    pub fn event(self, event: EventId) -> &'a str {
        &self.definition.events[event.index()].name
    }

    /// A number is rounded, but never so far that it would compare differently with `rival`.
    pub fn value(self, expr: ExprIx, value: Value, rival: Option<Value>) -> String {
        match (value, self.behaviour.scope.expressions[expr as usize].ty) {
            (Value::YesNo(yes), _) => yes.to_string(),
            (Value::Whole(whole), _) => whole.to_string(),
            (Value::Number(number), _) => rounded(number, rival.map(Value::as_number)),
            (Value::Choice(option), Type::Choice(choice)) => self.definition.choices[choice as usize]
                .options
                .get(option as usize)
                .map_or("?".into(), |it| spaced(it)),
            (Value::Text(text), _) => format!("“{}”", self.definition.texts.get(text.0 as usize).map_or("", |it| it)),
            (Value::Position([x, y, z]), _) => format!("({})", [x, y, z].map(|axis| rounded(axis, None)).join(", ")),
            (Value::Thing(thing), _) => {
                match (
                    self.journal.and_then(|it| it.label(thing)).filter(|_| self.definition.arena),
                    Point::of_place(thing),
                ) {
                    (Some(label), _) => label.to_owned(),
                    (_, Some(place)) => format!("the place {:.1}, {:.1}", place.x, place.y),
                    _ => format!("thing {}", thing.0),
                }
            }
            _ => "nothing".into(),
        }
    }

    /// As on its arrow: "on alarm, if power above 70".
    pub fn transition(self, transition: &Transition) -> String {
        let when = transition.when.map(|test| self.expression(test));
        let trigger = match &transition.trigger {
            Trigger::None => return when.unwrap_or("at once".into()),
            Trigger::AnyEvent => "on any event".into(),
            Trigger::Events(events) => {
                format!(
                    "on {}",
                    Vec::from_iter(events.iter().map(|&it| words::event_name(self.event(it)))).join(" or ")
                )
            }
            Trigger::After(seconds) => format!("after {} s", self.expression(*seconds)),
            Trigger::BodyEnded(Some(true)) => "when it succeeds".into(),
            Trigger::BodyEnded(Some(false)) => "when it fails".into(),
            Trigger::BodyEnded(None) => "when it ends".into(),
        };
        when.map_or(trigger.clone(), |when| format!("{trigger}, if {when}"))
    }

    fn syntax(self, expr: ExprIx) -> Expr {
        let Some(named) = self.source_map.and_then(|map| map.names_of(expr).next()) else {
            return self.written_out(expr);
        };
        // Only its own parts count, each once, whatever a saved run's map says.
        let mut arguments = vec![Expr::name(""); named.arguments.len()];
        let mut pending = vec![expr];
        while let Some(part) = pending.pop() {
            match named.arguments.iter().position(|&copy| copy == Some(part)) {
                // One that only hands its argument on has become the same expression as that.
                Some(place) if part == expr => arguments[place] = self.written_out(part),
                Some(place) => arguments[place] = self.syntax(part),
                None => pending.extend(self.op(part).operands()),
            }
        }
        ExprKind::Call(named.name.clone(), arguments).into()
    }

    fn written_out(self, expr: ExprIx) -> Expr {
        let boxed = |expr: &ExprIx| Box::new(self.syntax(*expr));
        let all = |parts: &[ExprIx]| parts.iter().map(|&part| self.syntax(part)).collect::<Vec<_>>();
        let about = |function: &str, name: &str| ExprKind::Call(function.into(), vec![Expr::name(name)]);
        let field = |event, name: &str| ExprKind::Field(Box::new(Expr::name(self.event(event))), name.into());
        let (states, variables) = (&self.behaviour.states, &self.behaviour.scope.variables);
        Expr::from(match self.op(expr) {
            Op::Constant(Value::Number(number)) => ExprKind::Number(*number),
            Op::Constant(value) => ExprKind::Name(self.value(expr, *value, None)),
            Op::Variable(VariableRef::Local(index)) => {
                let written = self.source_map.and_then(|map| map.written_names.get(index));
                ExprKind::Name(written.unwrap_or(&variables[*index as usize].name).clone())
            }
            Op::Entry { variable, thing } => ExprKind::Call(
                format!("{} for", self.definition.agent.variables[*variable as usize].name),
                all(&[*thing]),
            ),
            Op::Variable(VariableRef::Agent(index) | VariableRef::Entry { variable: index, .. }) => {
                ExprKind::Name(self.definition.agent.variables[*index as usize].name.clone())
            }
            Op::Sensor(id, arguments) => {
                ExprKind::Call(self.definition.sensors[id.index()].name.clone(), all(arguments))
            }
            Op::Heard(events) => about("heard", events.first().map_or("", |&event| self.event(event))),
            Op::Field(event, index) => {
                field(*event, &self.definition.events[event.index()].fields[*index as usize].name)
            }
            Op::Sender(event) => field(*event, "sender"),
            Op::InState(state) => about("in_state", &states[*state as usize].name),
            Op::TimeInState(state) => about("time_in", &states[*state as usize].name),
            Op::TimeInNode(node) => about("time_in", &self.behaviour.nodes[*node as usize].name),
            Op::It | Op::Outer(_) => ExprKind::It,
            Op::Rank { list, .. } => ExprKind::Call(Function::Best.name().into(), all(&[*list])),
            Op::Plan => ExprKind::Name("a goal is chosen".into()),
            Op::Pursues(goal) => {
                about("chosen", self.behaviour.goal(goal.saturating_add(1)).map_or("", |goal| &goal.name))
            }
            Op::Not(operand) => ExprKind::Not(boxed(operand)),
            Op::All(parts) => ExprKind::All(all(parts)),
            Op::Any(parts) => ExprKind::Any(all(parts)),
            Op::Draw { .. } => ExprKind::Name("the draw".into()),
            Op::Compare(_, draw, probability) if matches!(self.op(*draw), Op::Draw { .. }) => {
                ExprKind::Call(Function::Chance.name().into(), all(&[*probability]))
            }
            Op::Compare(op, left, right) => ExprKind::Compare(*op, boxed(left), boxed(right)),
            Op::Arithmetic(op, left, right) => ExprKind::Arithmetic(*op, boxed(left), boxed(right)),
            Op::If(test, then, otherwise) => ExprKind::If(boxed(test), boxed(then), boxed(otherwise)),
            Op::Math(function, operands) => {
                let call = |function: Function| ExprKind::Call(function.name().into(), all(operands));
                let axis = |name: &str| ExprKind::Field(boxed(&operands[0]), name.into());
                match function {
                    Math::ToNumber => return self.syntax(operands[0]),
                    Math::Negate => ExprKind::Negate(boxed(&operands[0])),
                    Math::X => axis("x"),
                    Math::Y => axis("y"),
                    Math::Z => axis("z"),
                    Math::Round => call(Function::Round),
                    Math::Abs => call(Function::Abs),
                    Math::Sqrt => call(Function::Sqrt),
                    Math::Min => call(Function::Min),
                    Math::Max => call(Function::Max),
                    Math::Pow => call(Function::Pow),
                    Math::Distance => call(Function::Distance),
                    Math::Clamp => call(Function::Clamp),
                    Math::Along => ExprKind::Call(Function::Random.name().into(), all(&operands[..2])),
                    Math::Position => call(Function::Position),
                }
            }
            survey @ Op::Survey { score, .. } => {
                ExprKind::Call(if score.is_some() { "best" } else { "count" }.into(), all(&survey.operands()))
            }
        })
    }
}

fn rounded(number: f32, rival: Option<f32>) -> String {
    let is_fair = |shown: &f32| rival.is_none_or(|rival| shown.partial_cmp(&rival) == number.partial_cmp(&rival));
    let decimals = if number.abs() < 10.0 { 2..7 } else { 1..7 };
    let shown = decimals.filter_map(|decimals| format!("{number:.decimals$}").parse().ok()).find(is_fair);
    (shown.unwrap_or(number) + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::rounded;

    #[test]
    fn rounding_never_contradicts_the_comparison() {
        assert_eq!(rounded(42.04, Some(70.0)), "42");
        assert_eq!(rounded(69.996, Some(70.0)), "69.996");
        assert_eq!(rounded(0.5004, Some(0.5)), "0.5004");
        assert_eq!(rounded(-0.001, None), "0");
    }
}
