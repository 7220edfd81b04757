//! Conditions as jump tables, derived at load.
//!
//! `and`, `or` and `not` become jumps, a list of rows becomes one table, and a sensor that is compared with a
//! constant becomes a test of one interval, with the sensor's range already taken into account.

use crate::definition::{Comparison, Definition, Expr, ExprIx, Op};
use crate::portable::maths;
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
    /// The answers that pass are those whose rank is at most `span` above `lowest`.
    lowest: u32,
    span: u32,
    pub expr: ExprIx,
    pub on_pass: Jump,
    pub on_fail: Jump,
}

/// Ranks are in the order of what they stand for, so one comparison tests an interval of any type.
#[inline]
fn rank_of_whole(whole: i32) -> u32 {
    whole as u32 ^ 1 << 31
}

#[inline]
fn rank_of_number(number: f32) -> u32 {
    // Adding zero makes one zero of the two.
    let bits = (number + 0.0).to_bits();
    bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
}

impl Check {
    /// It reads a wrong type or NaN as `Value::conform` does.
    #[inline(always)]
    pub fn passes(&self, answer: Value) -> bool {
        let rank = match (answer, self.probe) {
            (Value::YesNo(yes), Probe::YesNo) => u32::from(yes),
            (Value::Number(number), Probe::Number) if !number.is_nan() => rank_of_number(number),
            (Value::Whole(whole), Probe::Whole) => rank_of_whole(whole),
            (Value::Choice(option), Probe::Choice) => option,
            _ => self.odd_rank(answer.as_whole(), answer.as_number()),
        };
        rank.wrapping_sub(self.lowest) <= self.span
    }

    #[cold]
    fn odd_rank(&self, as_whole: i32, as_number: f32) -> u32 {
        match self.probe {
            Probe::Whole => rank_of_whole(as_whole),
            Probe::Number => rank_of_number(maths::finite(as_number)),
            _ => 0,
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
            lowest: 1,
            span: 0,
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
        let (probe, at, least, most) = match (sensor.ty, constant) {
            (Type::Number, Value::Number(at)) if !at.is_nan() => {
                let [least, most] = [f32::MIN, f32::MAX].map(|far| rank_of_number(end(far.into()).as_number()));
                (Probe::Number, rank_of_number(at), least, most)
            }
            (Type::Whole, Value::Whole(at)) => {
                let [least, most] = [i32::MIN, i32::MAX].map(|far| rank_of_whole(end(far.into()).as_whole()));
                (Probe::Whole, rank_of_whole(at), least, most)
            }
            (Type::Choice(_), Value::Choice(at)) if matches!(op, Comparison::Equal | Comparison::NotEqual) => {
                (Probe::Choice, at, 0, u32::MAX)
            }
            _ => return None,
        };
        let [at, least, most] = [at, least, most].map(i64::from);
        let [low, high] = match op {
            Comparison::Equal | Comparison::NotEqual => [at, at],
            Comparison::Less => [least, at - 1],
            Comparison::AtMost => [least, at],
            Comparison::Greater => [at + 1, most],
            Comparison::AtLeast => [at, most],
        };
        // An answer beyond the range counts as the end that it is beyond.
        let (lowest, highest) =
            (if low <= least { 0 } else { low as u32 }, if high >= most { u32::MAX } else { high as u32 });
        let (on_pass, on_fail) = if op == Comparison::NotEqual {
            (general.on_fail, general.on_pass)
        } else {
            (general.on_pass, general.on_fail)
        };
        let on_pass = if low > most || high < least { on_fail } else { on_pass };
        Some(Check { probe, sensor: *id, lowest, span: highest.wrapping_sub(lowest), on_pass, on_fail, ..general })
    }
}
