//! Conditions as jump tables, derived at load.
//!
//! `and`, `or` and `not` become jumps, a list of rows becomes one table, and a sensor that is compared with a
//! constant becomes a test of one interval, with the sensor's range already taken into account.

use crate::definition::{Comparison, Definition, Expr, ExprIx, Op};
use crate::{SensorId, Type, Value};

/// The number of a check, or an outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Jump(pub u32);

impl Jump {
    /// No alternative applies.
    pub const NONE: Self = Self(u32::MAX);
    const OUTCOME: u32 = 1 << 31;

    fn to_outcome(outcome: u32) -> Self {
        Self(outcome | Self::OUTCOME)
    }

    #[inline]
    pub fn outcome(self) -> Option<u32> {
        (self != Self::NONE).then_some(self.0 & !Self::OUTCOME)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Probe {
    YesNo,
    Whole,
    Number,
    Choice,
    /// Anything else, which is evaluated.
    Expression,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    pub probe: Probe,
    pub sensor: SensorId,
    /// The sensor's answers that pass, both ends included.
    pub interval: [f64; 2],
    pub expr: ExprIx,
    pub on_pass: Jump,
    pub on_fail: Jump,
}

impl Check {
    /// A sensor's answer as a point on the interval's line. It reads a wrong type or NaN as `Value::conform` does.
    #[inline]
    pub fn measure(&self, value: Value) -> f64 {
        match (value, self.probe) {
            (Value::YesNo(yes), Probe::YesNo) => f64::from(u8::from(yes)),
            (Value::Number(number), Probe::Number) if !number.is_nan() => f64::from(number),
            (Value::Whole(whole), Probe::Whole) => f64::from(whole),
            (Value::Choice(option), Probe::Choice) => f64::from(option),
            _ => self.measure_odd(value),
        }
    }

    #[cold]
    fn measure_odd(&self, value: Value) -> f64 {
        match self.probe {
            Probe::Whole => f64::from(value.as_whole()),
            Probe::Number => f64::from(value.conform(Type::Number, None).as_number()),
            _ => 0.0,
        }
    }
}

pub(crate) struct Tables<'a> {
    pub definition: &'a Definition,
    pub expressions: &'a [Expr],
    pub checks: Vec<Check>,
}

impl Tables<'_> {
    /// Leads to the outcome of the first alternative that applies, or on to `otherwise`.
    pub fn first_of(
        &mut self,
        alternatives: impl DoubleEndedIterator<Item = (Option<ExprIx>, u32)>,
        otherwise: Jump,
    ) -> Jump {
        alternatives.rfold(otherwise, |next, (test, outcome)| match test {
            Some(test) => self.test(test, Jump::to_outcome(outcome), next),
            None => Jump::to_outcome(outcome),
        })
    }

    /// For each expression that is not part of a larger condition: an outcome if it holds.
    pub fn whole_conditions(&mut self) -> Vec<Jump> {
        let mut inner = vec![false; self.expressions.len()];
        for expr in self.expressions.iter().filter(|expr| matches!(expr.op, Op::Not(_) | Op::All(_) | Op::Any(_))) {
            expr.op.operands().into_iter().for_each(|operand| inner[operand as usize] = true);
        }
        let table = |(inner, expr)| if inner { Jump::NONE } else { self.test(expr, Jump::to_outcome(0), Jump::NONE) };
        inner.into_iter().zip(0..).map(table).collect()
    }

    fn test(&mut self, expr: ExprIx, yes: Jump, no: Jump) -> Jump {
        let general = Check {
            probe: Probe::Expression,
            sensor: SensorId(0),
            interval: [1.0; 2],
            expr,
            on_pass: yes,
            on_fail: no,
        };
        let check = match &self.expressions[expr as usize].op {
            Op::Constant(value) => return if value.as_yes_no() { yes } else { no },
            Op::Not(inner) => return self.test(*inner, no, yes),
            Op::All(parts) => return parts.iter().rfold(yes, |next, &part| self.test(part, next, no)),
            Op::Any(parts) => return parts.iter().rfold(no, |next, &part| self.test(part, yes, next)),
            Op::Sensor(sensor, arguments)
                if arguments.is_empty() && self.definition.sensors[sensor.index()].ty == Type::YesNo =>
            {
                Check { probe: Probe::YesNo, sensor: *sensor, ..general }
            }
            Op::Compare(op, left, right) => self.interval_check(*op, *left, *right, general).unwrap_or(general),
            _ => general,
        };
        self.checks.push(check);
        Jump(self.checks.len() as u32 - 1)
    }

    fn interval_check(&self, op: Comparison, left: ExprIx, right: ExprIx, general: Check) -> Option<Check> {
        let (Op::Sensor(id, arguments), &Op::Constant(constant)) =
            (&self.expressions[left as usize].op, &self.expressions[right as usize].op)
        else {
            return None;
        };
        let sensor = Some(&self.definition.sensors[id.index()]).filter(|_| arguments.is_empty())?;
        let end = |value: Value| value.conform(sensor.ty, sensor.range);
        let (probe, [below, at, above], [least, most]) = match (sensor.ty, constant) {
            (Type::Number, Value::Number(at)) => {
                let ends = [f32::MIN, f32::MAX].map(|far| f64::from(end(far.into()).as_number()));
                (Probe::Number, [at.next_down(), at, at.next_up()].map(f64::from), ends)
            }
            (Type::Whole, Value::Whole(at)) => {
                let ends = [i32::MIN, i32::MAX].map(|far| f64::from(end(far.into()).as_whole()));
                (Probe::Whole, [-1.0, 0.0, 1.0].map(|step| f64::from(at) + step), ends)
            }
            (Type::Choice(_), Value::Choice(at)) if matches!(op, Comparison::Equal | Comparison::NotEqual) => {
                (Probe::Choice, [f64::from(at); 3], [0.0, f64::MAX])
            }
            _ => return None,
        };
        let [low, high] = match op {
            Comparison::Equal | Comparison::NotEqual => [at, at],
            Comparison::Less => [least, below],
            Comparison::AtMost => [least, at],
            Comparison::Greater => [above, most],
            Comparison::AtLeast => [at, most],
        };
        // An answer beyond the range counts as the end that it is beyond.
        let interval = match (low <= least, high >= most) {
            _ if low > most || high < least => [1.0, 0.0],
            (from_least, to_most) => {
                [if from_least { f64::NEG_INFINITY } else { low }, if to_most { f64::INFINITY } else { high }]
            }
        };
        let (on_pass, on_fail) = if op == Comparison::NotEqual {
            (general.on_fail, general.on_pass)
        } else {
            (general.on_pass, general.on_fail)
        };
        Some(Check { probe, sensor: *id, interval, on_pass, on_fail, ..general })
    }
}
