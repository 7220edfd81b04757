//! What both engines need to know of a variable that has a rate, or that a team shares.

use super::{Arithmetic, Definition, ExprIx, Op, PerThing, Scope, Variable, VariableRef};
use crate::{Type, Value};

impl PerThing {
    /// The words that its entries take.
    pub fn words(self) -> usize {
        crate::portable::by_thing::words_for_things(self.capacity as usize)
    }
}

impl Variable {
    pub fn has_rate(&self) -> bool {
        self.rate.is_some() || self.per_thing.is_some_and(|per_thing| per_thing.rate.is_some())
    }

    /// The least and the most that it can be as a number.
    pub fn bounds(&self) -> [f32; 2] {
        self.range.map_or([f32::MIN, f32::MAX], |range| range.map(|end| crate::portable::maths::finite(end as f32)))
    }
}

impl Definition {
    /// The variables that its agents' team shares. A local one is the main behaviour's.
    pub fn shared_variables(&self) -> &[VariableRef] {
        let table = self.behaviours.first().and_then(|main| main.table.as_ref());
        table.and_then(|table| table.team.as_ref()).map_or(&[], |team| &team.shared)
    }
}

impl Scope {
    /// Whether setting a number of this type to `value` adds to it, as `v + e`, `e + v` and `v - e + f` do.
    pub fn adds_to(&self, variable: VariableRef, ty: Type, value: ExprIx) -> bool {
        let is_sum = matches!(self.expressions[value as usize].op, Op::Arithmetic(..));
        is_sum && matches!(ty, Type::Whole | Type::Number) && self.has_term(value, variable)
    }

    fn has_term(&self, sum: ExprIx, variable: VariableRef) -> bool {
        match self.expressions[sum as usize].op {
            Op::Variable(term) => term == variable,
            Op::Arithmetic(Arithmetic::Add, left, right) => {
                self.has_term(left, variable) || self.has_term(right, variable)
            }
            Op::Arithmetic(Arithmetic::Subtract, left, _) => self.has_term(left, variable),
            _ => false,
        }
    }
}

impl Definition {
    /// Whether a game may put a value into a variable of this type.
    pub(crate) fn admits(&self, ty: Type, value: Value) -> bool {
        match (ty, value) {
            (Type::Whole | Type::Number, Value::Number(number)) => !number.is_nan(),
            (Type::Position, Value::Position(axes)) => !axes.iter().any(|axis| axis.is_nan()),
            (Type::Choice(choice), Value::Choice(option)) => {
                (option as usize) < self.choices[choice as usize].options.len()
            }
            (Type::Text, Value::Text(text)) => (text.0 as usize) < self.texts.len(),
            (Type::YesNo, Value::YesNo(_))
            | (Type::Whole | Type::Number, Value::Whole(_))
            | (Type::Thing, Value::Thing(_) | Value::Nothing) => true,
            _ => false,
        }
    }
}
