//! The values that conditions compare, and the bounds that each lies within.
//!
//! Bounds are worked out with the runtime's own arithmetic. Its rounding never reverses an order, so the result
//! at the corners of the operands' bounds encloses every result between them.

use ethogram_compiler::vocabulary::Meaning;
use ethogram_model::project::Id;
use ethogram_runtime::internal::definition::{Arithmetic, Math};
use ethogram_runtime::internal::maths;

/// A place in [`Terms`]. Two parts of expressions that always have the same value share one.
pub type Term = usize;

/// The least and the greatest value, both included. Yes is 1, and an option is its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds(pub f64, pub f64);

impl Bounds {
    pub const YES_NO: Self = Self(0.0, 1.0);
    pub const WHOLE: Self = Self(i32::MIN as f64, i32::MAX as f64);
    pub const NUMBER: Self = Self(f32::MIN as f64, f32::MAX as f64);

    pub fn meet(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.min(other.1))
    }

    pub fn is_empty(self) -> bool {
        self.0 > self.1
    }

    fn corners(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        let corners = [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)];
        let results = corners.into_iter().map(|(a, b)| combine(a, b));
        results.fold(Self(f64::MAX, f64::MIN), |all, one| Self(all.0.min(one), all.1.max(one)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// The bits of its value.
    Constant([u64; 3]),
    Sensor(usize),
    Stored(Meaning),
    /// Whether an event was heard, or one of its fields. It can change between two tests in one tick.
    Event(Vec<u32>, Option<u32>),
    InState(Id),
    TimeIn(Id),
    Arithmetic(Arithmetic),
    Math(Math),
    If,
    /// -1, 0 or 1, as the first operand is below, equal to or above the second.
    Order,
    /// An operation that is known by this name and its operands alone.
    Other(&'static str),
    /// A value that is the same as no other.
    Unique(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub form: Form,
    pub operands: Vec<Term>,
    /// What its type and its declared range allow.
    pub declared: Bounds,
    /// Whether its values are whole. Otherwise they are those of an `f32`.
    pub whole: bool,
}

impl Entry {
    pub fn next_above(&self, value: f64) -> f64 {
        if self.whole { value + 1.0 } else { (value as f32).next_up().into() }
    }

    /// The greatest value that it can have below `value`, or at it if that is allowed.
    pub fn last_before(&self, value: f64, or_equal: bool) -> f64 {
        match (self.whole, or_equal) {
            (true, true) => value.floor(),
            (true, false) => value.ceil() - 1.0,
            (false, true) => value,
            (false, false) => (value as f32).next_down().into(),
        }
    }

    /// What its operands' bounds allow.
    pub fn bounds_from(&self, operands: &[Bounds]) -> Bounds {
        let anything = Bounds(f64::MIN, f64::MAX);
        let derived = match (&self.form, operands) {
            (Form::Arithmetic(op), &[a, b]) => self.arithmetic(*op, a, b).unwrap_or(anything),
            (Form::Math(Math::Negate), &[a]) => Bounds(-a.1, -a.0),
            (Form::Math(Math::Abs), &[a]) => Bounds(a.0.max(-a.1).max(0.0), a.1.max(-a.0)),
            (Form::Math(Math::Min), &[a, b]) => a.corners(b, f64::min),
            (Form::Math(Math::Max), &[a, b]) => a.corners(b, f64::max),
            (Form::Math(Math::Clamp), &[a, least, most]) => a.corners(least, f64::max).corners(most, f64::min),
            (Form::Math(Math::ToNumber), &[a]) => a.corners(a, |a, _| f64::from(a as f32)),
            (Form::Math(Math::Round), &[a]) => a.corners(a, |a, _| maths::round(a as f32).into()),
            (Form::Math(Math::Sqrt | Math::Distance) | Form::TimeIn(_), _) => Bounds(0.0, f64::MAX),
            (Form::If, &[_, a, b]) => Bounds(a.0.min(b.0), a.1.max(b.1)),
            (Form::Order, &[a, b]) => a.corners(b, |a, b| f64::from(a > b) - f64::from(a < b)),
            _ => anything,
        };
        // Arithmetic saturates, so a result beyond the type's range is that range's end.
        Bounds(derived.0.clamp(self.declared.0, self.declared.1), derived.1.clamp(self.declared.0, self.declared.1))
    }

    fn arithmetic(&self, op: Arithmetic, a: Bounds, b: Bounds) -> Option<Bounds> {
        let on_numbers = |combine: fn(f32, f32) -> f32| a.corners(b, |a, b| combine(a as f32, b as f32).into());
        Some(match (op, self.whole) {
            (Arithmetic::Add, true) => a.corners(b, |a, b| a + b),
            (Arithmetic::Subtract, true) => a.corners(b, |a, b| a - b),
            (Arithmetic::Multiply, true) => a.corners(b, |a, b| a * b),
            (Arithmetic::Add, _) => on_numbers(maths::add),
            (Arithmetic::Subtract, _) => on_numbers(maths::subtract),
            (Arithmetic::Multiply, _) => on_numbers(maths::multiply),
            (Arithmetic::Divide, _) if b.0 > 0.0 || b.1 < 0.0 => on_numbers(maths::divide),
            (Arithmetic::Divide, _) => return None,
            (Arithmetic::Remainder, _) => {
                let size = (b.1.max(-b.0) - f64::from(self.whole)).max(0.0);
                Bounds(a.0.clamp(-size, 0.0), a.1.clamp(0.0, size))
            }
        })
    }
}

#[derive(Default)]
pub(crate) struct Terms {
    entries: Vec<Entry>,
    known: std::collections::HashMap<(Form, Vec<Term>, bool), Term>,
}

impl Terms {
    pub fn reserve(&mut self, count: usize) {
        self.entries.reserve(count);
        self.known.reserve(count);
    }

    pub fn add(&mut self, entry: Entry) -> Term {
        *self.known.entry((entry.form.clone(), entry.operands.clone(), entry.whole)).or_insert_with(|| {
            self.entries.push(entry);
            self.entries.len() - 1
        })
    }

    pub fn unique(&self) -> Form {
        Form::Unique(self.entries.len())
    }

    /// Shows the form of a term, and of everything that it is made from.
    pub fn each_form(&self, term: Term, visit: &mut impl FnMut(Term, &Form)) {
        visit(term, &self[term].form);
        self[term].operands.iter().for_each(|&operand| self.each_form(operand, visit));
    }
}

impl std::ops::Index<Term> for Terms {
    type Output = Entry;

    fn index(&self, term: Term) -> &Entry {
        &self.entries[term]
    }
}
