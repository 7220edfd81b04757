//! Expressions. Every operation is defined for every value, so an edited file cannot make one fail.

use super::{Frame, Run};
use crate::definition::Parameter;
use crate::definition::keys::Aspect;
use crate::definition::{Arithmetic, Comparison, Drawer, ExprIx, Math, Op, VariableRef};
use crate::load::limits::MAX_PARAMETERS;
use crate::plan::decision::{Jump, Probe};
use crate::portable::{maths, random};
use crate::{Host, Observer, Type, Value};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline]
    pub(super) fn test(&mut self, frame: &Frame<'a>, expr: ExprIx) -> bool {
        if O::EXPLAINING {
            self.holds(frame, expr)
        } else {
            self.decide(frame, frame.plan.conditions[expr as usize]).is_some()
        }
    }

    /// Unlike [`Self::test`], it can be given part of a larger condition.
    #[inline(never)]
    fn holds(&mut self, frame: &Frame<'a>, expr: ExprIx) -> bool {
        self.evaluate(frame, expr).as_yes_no()
    }

    /// Follows a jump table to its outcome. An observer that explains needs each value, so it never comes here.
    #[inline(always)]
    pub(super) fn decide(&mut self, frame: &Frame<'a>, mut jump: Jump) -> Option<u32> {
        let checks = &frame.plan.checks[..];
        while let Some(check) = checks.get(jump.0 as usize) {
            let passes = if check.probe == Probe::Expression {
                self.holds(frame, check.expr)
            } else {
                check.passes(self.host.sense(check.sensor, &[]))
            };
            jump = if passes {
                check.on_pass
            } else {
                // It is not rare. The hint keeps this a branch, past which the processor can work ahead.
                std::hint::cold_path();
                check.on_fail
            };
        }
        jump.outcome()
    }

    /// A missing expression holds.
    #[inline]
    pub(super) fn applies(&mut self, frame: &Frame<'a>, expr: Option<ExprIx>) -> bool {
        expr.is_none_or(|expr| self.test(frame, expr))
    }

    pub(super) fn milliseconds(&mut self, frame: &Frame<'a>, seconds: ExprIx) -> u64 {
        maths::milliseconds(self.evaluate(frame, seconds).as_number())
    }

    #[inline]
    pub(super) fn with_arguments<T>(
        &mut self,
        frame: &Frame<'a>,
        arguments: &[ExprIx],
        parameters: &[Parameter],
        then: impl FnOnce(&mut Self, &[Value]) -> T,
    ) -> T {
        if arguments.is_empty() {
            return then(self, &[]);
        }
        let mut values = [Value::Nothing; MAX_PARAMETERS];
        for ((value, &argument), parameter) in values.iter_mut().zip(arguments).zip(parameters) {
            *value = self.evaluate(frame, argument).conform(parameter.ty, parameter.range);
        }
        then(self, &values[..arguments.len()])
    }

    pub fn read(&self, frame: &Frame<'a>, variable: VariableRef) -> Value {
        let (slot, variable) = frame.locate(self.program, variable);
        self.memory.value(slot, variable.ty)
    }

    pub(super) fn assign(&mut self, frame: &Frame<'a>, variable: VariableRef, value: Value) {
        self.note_set(frame, variable);
        match variable {
            VariableRef::Entry { variable, thing } => self.assign_entry(frame, variable, thing, value),
            VariableRef::Agent(_) | VariableRef::Local(_) => self.memory.assign(self.program, frame, variable, value),
        }
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, frame: &Frame<'a>, expr: ExprIx) -> Value {
        let value = self.compute(frame, expr);
        // Constants, the agent's own rates and the inside of a survey explain nothing.
        if O::EXPLAINING
            && self.it.is_none()
            && !self.is_supposing
            && std::ptr::eq(frame.scope, &frame.behaviour.scope)
            && !matches!(frame.scope.expressions[expr as usize].op, Op::Constant(_))
        {
            self.observer.evaluated(frame.path, expr, value);
        }
        value
    }

    fn compute(&mut self, frame: &Frame<'a>, expr: ExprIx) -> Value {
        let definition = &self.program.definition;
        match &frame.scope.expressions[expr as usize].op {
            Op::Constant(value) => *value,
            Op::Variable(_) | Op::Entry { .. } | Op::TimeInState(_) | Op::TimeInNode(_)
                if let Some(value) = self.follow(frame, expr) =>
            {
                value
            }
            Op::Variable(variable) => self.read(frame, *variable),
            Op::Entry { variable, thing } => self.read_entry(frame, *variable, *thing),
            Op::Sensor(id, arguments) => {
                let sensor = &definition.sensors[id.index()];
                let value = self
                    .with_arguments(frame, arguments, &sensor.parameters, |run, values| run.host.sense(*id, values));
                value.conform(sensor.ty, sensor.range)
            }
            Op::Heard(events) => self.hears(events).into(),
            Op::Field(id, index) => {
                let field = &definition.events[id.index()].fields[*index as usize];
                let given = self.event(*id).and_then(|event| event.fields().get(*index as usize).copied());
                given.unwrap_or(field.default).conform(field.ty, field.range)
            }
            Op::Sender(id) => self.event(*id).and_then(|event| event.sender()).into(),
            Op::Plan => self.plan(frame).into(),
            Op::Pursues(goal) => self.pursues(frame, *goal).into(),
            Op::InState(state) => self.is_active(frame, *state).into(),
            Op::TimeInState(state) => self.time_since(frame, frame.plan.states[*state as usize].began),
            Op::TimeInNode(node) => self.time_since(frame, frame.plan.nodes[*node as usize].began),
            Op::It => self.it.into(),
            Op::Outer(surveys_between) => self.outer_thing(*surveys_between).into(),
            Op::Draw { by, number, thing } => {
                let thing = thing.and_then(|thing| self.evaluate(frame, thing).as_thing()).map_or(0, |thing| thing.0);
                random::drawn(self.seed_of(frame, *by), *number, thing).into()
            }
            Op::Not(operand) => (!self.holds(frame, *operand)).into(),
            Op::All(parts) => parts.iter().all(|&part| self.holds(frame, part)).into(),
            Op::Any(parts) => parts.iter().any(|&part| self.holds(frame, part)).into(),
            Op::Compare(op, left, right) if let Some([left, right]) = self.await_threshold(frame, [*left, *right]) => {
                op.holds(left, right).into()
            }
            Op::Compare(op, left, right) => {
                compare(*op, self.evaluate(frame, *left), self.evaluate(frame, *right)).into()
            }
            Op::Arithmetic(op, left, right) => {
                arithmetic(*op, self.evaluate(frame, *left), self.evaluate(frame, *right))
            }
            Op::If(test, then, otherwise) => {
                let branch = if self.test(frame, *test) { then } else { otherwise };
                self.evaluate(frame, *branch)
            }
            Op::Math(function, operands) => {
                let values =
                    [0, 1, 2].map(|n| operands.get(n).map_or(Value::Nothing, |&expr| self.evaluate(frame, expr)));
                math(*function, values)
            }
            Op::Survey { list, filter, score } => self.survey(frame, *list, *filter, *score),
            Op::Rank { list, filter, rows } => self.rank(frame, *list, *filter, rows),
        }
    }

    fn seed_of(&self, frame: &Frame<'a>, drawer: Drawer) -> u64 {
        let slot = match drawer {
            Drawer::Node(node) => frame.node_extra(node, Aspect::Seed),
            Drawer::Round(node) => frame.node_extra(node, Aspect::RoundSeed),
            Drawer::State(state) => frame.state_extra(state, Aspect::Seed),
            Drawer::Step => return self.step_seed,
        };
        slot.map_or(0, |slot| self.memory.long(slot))
    }

    pub(super) fn note_beginning(&mut self, frame: &Frame<'a>, began: Option<usize>) {
        if let Some(slot) = began {
            self.memory.set_long(frame.base + slot, self.now.saturating_add(1));
        }
    }

    pub(super) fn time_since(&self, frame: &Frame<'a>, began: Option<usize>) -> Value {
        let began = began.and_then(|slot| self.memory.long(frame.base + slot).checked_sub(1));
        maths::seconds(began.map_or(0, |began| self.now.saturating_sub(began))).into()
    }
}

#[inline]
fn compare(op: Comparison, left: Value, right: Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => op.holds(left, right),
        (Value::Whole(left), Value::Whole(right)) => op.holds(left, right),
        _ => (left == right) == (op == Comparison::Equal),
    }
}

fn arithmetic(op: Arithmetic, left: Value, right: Value) -> Value {
    let on_numbers = match op {
        Arithmetic::Add => maths::add,
        Arithmetic::Subtract => maths::subtract,
        Arithmetic::Multiply => maths::multiply,
        Arithmetic::Divide => maths::divide,
        Arithmetic::Remainder => maths::remainder,
    };
    match (op, left, right) {
        (Arithmetic::Add, Value::Whole(a), Value::Whole(b)) => a.saturating_add(b).into(),
        (Arithmetic::Subtract, Value::Whole(a), Value::Whole(b)) => a.saturating_sub(b).into(),
        (Arithmetic::Multiply, Value::Whole(a), Value::Whole(b)) => a.saturating_mul(b).into(),
        (Arithmetic::Remainder, Value::Whole(a), Value::Whole(b)) => maths::whole_remainder(a, b).into(),
        (_, Value::Position(a), Value::Position(b)) => maths::each_axis(a, b, on_numbers).into(),
        (_, Value::Position(a), _) => maths::each_axis(a, [right.as_number(); 3], on_numbers).into(),
        _ => on_numbers(left.as_number(), right.as_number()).into(),
    }
}

fn math(function: Math, [a, b, c]: [Value; 3]) -> Value {
    let [x, y, z] = [a, b, c].map(Value::as_number);
    match (function, a) {
        (Math::Negate, Value::Whole(whole)) => whole.saturating_neg().into(),
        (Math::Negate, Value::Position(position)) => maths::opposite(position).into(),
        (Math::Negate, _) => (-x).into(),
        (Math::Abs, Value::Whole(whole)) => whole.saturating_abs().into(),
        (Math::Abs, _) => x.abs().into(),
        (Math::Min, Value::Whole(whole)) => maths::min(whole, b.as_whole()).into(),
        (Math::Min, _) => maths::min(x, y).into(),
        (Math::Max, Value::Whole(whole)) => maths::max(whole, b.as_whole()).into(),
        (Math::Max, _) => maths::max(x, y).into(),
        (Math::Clamp, Value::Whole(whole)) => maths::clamp(whole, b.as_whole(), c.as_whole()).into(),
        (Math::Clamp, _) => maths::clamp(x, y, z).into(),
        (Math::ToNumber, _) => a.conform(Type::Number, None),
        (Math::Round, _) => a.conform(Type::Whole, None),
        (Math::Sqrt, _) => maths::sqrt(x).into(),
        (Math::Pow, _) => maths::pow(x, y).into(),
        (Math::X, _) => a.as_position()[0].into(),
        (Math::Y, _) => a.as_position()[1].into(),
        (Math::Z, _) => a.as_position()[2].into(),
        (Math::Distance, _) => maths::distance(a.as_position(), b.as_position()).into(),
        (Math::Along, _) => random::along(x, y, z).into(),
        (Math::Position, _) => [x, y, z].into(),
    }
}
