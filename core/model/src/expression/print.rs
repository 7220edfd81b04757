//! Writes an expression as text that reads back the same.

use std::fmt::{self, Display, Formatter};

use super::lex::{KEYWORDS, continues_name, starts_name};
use super::{Arithmetic, Expr, ExprKind};

/// A name as it stands in an expression: in backticks unless it is one plain word.
pub fn quote_name(name: &str) -> String {
    let plain = name.starts_with(starts_name) && name.chars().all(continues_name) && !KEYWORDS.contains(&name);
    if plain { name.to_owned() } else { quote(name, '`') }
}

fn quote(text: &str, mark: char) -> String {
    let escaped = text.replace('\\', "\\\\").replace(mark, &format!("\\{mark}")).replace('\n', "\\n");
    format!("{mark}{escaped}{mark}")
}

impl Expr {
    /// How tightly it holds together. A part that binds less than its place asks for gets brackets.
    pub fn binding(&self) -> u8 {
        match &self.kind {
            ExprKind::If(..) => 0,
            ExprKind::Any(_) => 1,
            ExprKind::All(_) => 2,
            ExprKind::Not(_) => 3,
            ExprKind::Compare(..) => 4,
            ExprKind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, ..) => 5,
            ExprKind::Arithmetic(..) => 6,
            ExprKind::Negate(_) => 7,
            ExprKind::Whole(_) | ExprKind::Number(_) => 8,
            _ => 9,
        }
    }
}

struct Bound<'a>(&'a Expr, u8);

impl Display for Bound<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.binding() < self.1 { write!(f, "({})", self.0) } else { self.0.fmt(f) }
    }
}

fn join(parts: &[Expr], binding: u8, separator: &str) -> String {
    parts.iter().map(|part| Bound(part, binding).to_string()).collect::<Vec<_>>().join(separator)
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let own = self.binding();
        match &self.kind {
            ExprKind::YesNo(value) => f.write_str(if *value { "yes" } else { "no" }),
            ExprKind::Whole(value) => write!(f, "{value}"),
            ExprKind::Number(value) => write!(f, "{value:?}"),
            ExprKind::Text(text) => f.write_str(&quote(text, '"')),
            ExprKind::Nothing => f.write_str("nothing"),
            ExprKind::It => f.write_str("it"),
            ExprKind::Name(name) => f.write_str(&quote_name(name)),
            ExprKind::Call(name, arguments) => write!(f, "{}({})", quote_name(name), join(arguments, 0, ", ")),
            ExprKind::Field(owner, field) => write!(f, "{}.{}", Bound(owner, own), quote_name(field)),
            ExprKind::Not(inner) => write!(f, "not {}", Bound(inner, own)),
            ExprKind::Negate(inner) => write!(f, "-{}", Bound(inner, 9)),
            ExprKind::All(parts) => f.write_str(&join(parts, own + 1, " and ")),
            ExprKind::Any(parts) => f.write_str(&join(parts, own + 1, " or ")),
            ExprKind::Compare(op, left, right) => {
                write!(f, "{} {} {}", Bound(left, own + 1), op.symbol(), Bound(right, own + 1))
            }
            ExprKind::Arithmetic(op, left, right) => {
                write!(f, "{} {} {}", Bound(left, own), op.symbol(), Bound(right, own + 1))
            }
            ExprKind::If(test, then, otherwise) => write!(f, "if {test} then {then} else {otherwise}"),
        }
    }
}
