//! Notices where Ethogram's 32-bit numbers would not give what ECMAScript's 64-bit ones do.

use ethogram_model::expression::{Arithmetic, Comparison};
use ethogram_runtime::internal::maths;

use super::script::Read;

/// From here on, 32 bits cannot hold every whole number.
const EXACT_LIMIT: f64 = 16_777_216.0;

/// What can be told of a value before the machine runs. True counts as 1.
#[derive(Clone, Copy)]
pub(super) struct Known {
    fixed: Option<Fixed>,
    /// How far from zero the chart's own values can take it.
    size: f64,
}

/// A value that never changes, as each side calculates it.
#[derive(Clone, Copy)]
struct Fixed {
    ours: f32,
    theirs: f64,
}

impl Fixed {
    /// Whether both would be written with the same digits.
    fn agrees(self) -> bool {
        f64::from(self.ours) == self.theirs || self.ours.to_string().parse() == Ok(self.theirs)
    }
}

impl Known {
    pub const ZERO: Self = Self::fixed(Fixed { ours: 0.0, theirs: 0.0 });
    pub const NOTHING: Self = Self { fixed: None, size: 0.0 };

    const fn fixed(fixed: Fixed) -> Self {
        Self { fixed: Some(fixed), size: fixed.theirs.abs() }
    }

    /// Fails with what is wrong with the number, to follow its digits.
    pub fn written(theirs: f64) -> Result<Self, &'static str> {
        let fixed = Fixed { ours: theirs as f32, theirs };
        if !fixed.ours.is_finite() {
            Err("is too large a number")
        } else if fixed.ours == 0.0 && theirs != 0.0 {
            Err("is too small a number")
        } else if theirs.abs() > EXACT_LIMIT && !fixed.agrees() {
            Err("has more digits than the seven that Ethogram's numbers hold")
        } else {
            Ok(Self::fixed(fixed))
        }
    }

    pub fn truth(holds: Option<bool>) -> Self {
        Self { fixed: holds.map(|holds| Fixed { ours: holds.into(), theirs: holds.into() }), size: 1.0 }
    }

    pub fn value(self) -> Option<f32> {
        self.fixed.map(|fixed| fixed.ours)
    }

    pub fn holds(self) -> Option<bool> {
        self.value().map(|value| value != 0.0)
    }

    /// For a variable that can be given the other value.
    pub fn or(self, other: Self) -> Self {
        Self { fixed: None, size: self.size.max(other.size) }
    }

    pub fn negated(self) -> Self {
        Self { fixed: self.fixed.map(|fixed| Fixed { ours: -fixed.ours, theirs: -fixed.theirs }), ..self }
    }

    pub fn compare(self, op: Comparison, other: Self) -> Read<Self> {
        let Some((a, b)) = self.fixed.zip(other.fixed) else { return Ok(Self::truth(None)) };
        let holds = op.holds(a.theirs, b.theirs);
        if holds != op.holds(a.ours, b.ours) {
            return Err("Ethogram's numbers, which hold about seven digits, would give it another answer".into());
        }
        Ok(Self::truth(Some(holds)))
    }

    pub fn calculate(self, op: Arithmetic, other: Self) -> Read<Self> {
        if matches!(op, Arithmetic::Divide | Arithmetic::Remainder) && other.holds() == Some(false) {
            return Err("it divides by zero".into());
        }
        let (a, b) = (self.size, other.size);
        match op {
            Arithmetic::Add => self.combine(other, maths::add, |a, b| a + b, a + b),
            Arithmetic::Subtract => self.combine(other, maths::subtract, |a, b| a - b, a.max(b)),
            Arithmetic::Multiply => self.combine(other, maths::multiply, |a, b| a * b, a * b),
            Arithmetic::Divide => self.combine(other, maths::divide, |a, b| a / b, other.fixed.map_or(a, |_| a / b)),
            Arithmetic::Remainder => self.combine(other, maths::remainder, |a, b| a % b, a.min(b)),
        }
    }

    pub fn pow(self, exponent: Self) -> Read<Self> {
        let size = libm::pow(self.size.max(1.0), exponent.fixed.map_or(exponent.size, |fixed| fixed.theirs));
        self.combine(exponent, maths::pow, libm::pow, size)
    }

    /// `size` is that of the result, if it is not fixed.
    fn combine(self, other: Self, ours: fn(f32, f32) -> f32, theirs: fn(f64, f64) -> f64, size: f64) -> Read<Self> {
        let result = match self.fixed.zip(other.fixed) {
            Some((a, b)) => Self::fixed(Fixed { ours: ours(a.ours, b.ours), theirs: theirs(a.theirs, b.theirs) }),
            None => Self { fixed: None, size },
        };
        if result.fixed.is_some_and(|fixed| !fixed.theirs.is_finite()) {
            Err("it has no finite value".into())
        } else if result.size >= EXACT_LIMIT && !result.fixed.is_some_and(Fixed::agrees) {
            Err("it can reach 16,777,216, past which Ethogram's numbers are not exact. Use smaller units".into())
        } else {
            Ok(result)
        }
    }
}
