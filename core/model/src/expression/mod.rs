//! The expression language as text: its syntax tree, parser and printer. Names and types are the compiler's job.

mod function;
mod lex;
mod parse;
mod print;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use function::Function;
pub use lex::name_spans;
pub use parse::{MAX_DEPTH, SyntaxError, parse};
pub use print::quote_name;

/// Two expressions are equal when they mean the same, wherever they stood in their text.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Bytes of the text that it was read from.
    pub span: Range<usize>,
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    YesNo(bool),
    Whole(i32),
    Number(f32),
    Text(String),
    Nothing,
    /// The thing under consideration in `count` and `best`.
    It,
    /// A parameter, variable, sensor or option; or the event, state or node that a function asks about.
    Name(String),
    /// A sensor with arguments, or a [`Function`].
    Call(String, Vec<Expr>),
    /// An event's field or `sender`, or a position's `x`, `y` or `z`.
    Field(Box<Expr>, String),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Two or more parts joined by `and`.
    All(Vec<Expr>),
    /// Two or more parts joined by `or`.
    Any(Vec<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
}

pub use ethogram_runtime::internal::definition::{Arithmetic, Comparison};

impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Self {
        Self { kind, span: 0..0 }
    }
}

impl Expr {
    pub fn name(name: &str) -> Self {
        ExprKind::Name(name.to_owned()).into()
    }

    /// The expressions directly inside this one, from left to right.
    pub fn parts(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            YesNo(_) | Whole(_) | Number(_) | Text(_) | Nothing | It | Name(_) => Vec::new(),
            Call(_, parts) | All(parts) | Any(parts) => parts.iter().collect(),
            Field(part, _) | Not(part) | Negate(part) => vec![part],
            Compare(_, left, right) | Arithmetic(_, left, right) => vec![left, right],
            If(test, then, otherwise) => vec![test, then, otherwise],
        }
    }

    /// This expression and all within it, each before its parts.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.parts().into_iter().rev());
            Some(next)
        })
    }

    /// The bare names in it, from left to right.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.descendants().filter_map(|expr| if let ExprKind::Name(name) = &expr.kind { Some(name) } else { None })
    }

    pub fn calls(&self, function: Function) -> bool {
        self.descendants().any(|expr| matches!(&expr.kind, ExprKind::Call(name, _) if name == function.name()))
    }

    pub fn parts_mut(&mut self) -> Vec<&mut Expr> {
        use ExprKind::*;
        match &mut self.kind {
            YesNo(_) | Whole(_) | Number(_) | Text(_) | Nothing | It | Name(_) => Vec::new(),
            Call(_, parts) | All(parts) | Any(parts) => parts.iter_mut().collect(),
            Field(part, _) | Not(part) | Negate(part) => vec![part],
            Compare(_, left, right) | Arithmetic(_, left, right) => vec![left, right],
            If(test, then, otherwise) => vec![test, then, otherwise],
        }
    }
}
