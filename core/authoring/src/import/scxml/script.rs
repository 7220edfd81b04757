//! Translates ECMAScript over numbers and booleans into Ethogram's expressions.

use std::collections::HashMap;

use ethogram_model::expression::{Arithmetic, Comparison, Expr, ExprKind, Function, MAX_DEPTH};
use ethogram_model::file::quoted;
use ethogram_model::project::{Formula, Id};

use super::number::Known;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sort {
    Boolean,
    Number,
    /// `&&` or `||` over numbers. Only its truth is kept, so it cannot serve as a value.
    Truth,
}

/// What an expression can name.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub states: HashMap<&'a str, Id>,
    pub data: HashMap<&'a str, Datum>,
}

#[derive(Clone, Copy)]
pub(super) struct Datum {
    pub sort: Sort,
    pub known: Known,
}

pub(super) struct Term {
    expr: Expr,
    pub sort: Sort,
    pub known: Known,
    /// The data whose values it uses, leaving out those of which it asks only whether they hold.
    pub uses: Vec<String>,
    depth: usize,
}

/// Fails with the reason, as the end of a sentence.
pub(super) type Read<T = Term> = Result<T, String>;

impl Term {
    fn leaf(kind: ExprKind, sort: Sort, known: Known) -> Self {
        Self { expr: kind.into(), sort, known, uses: Vec::new(), depth: 1 }
    }

    /// A value that is not fixed is written as zero or no.
    pub fn constant(sort: Sort, known: Known) -> Self {
        let value = known.value().unwrap_or(0.0);
        let kind = match sort {
            Sort::Number if f64::from(value as i32) == f64::from(value) => ExprKind::Whole(value as i32),
            Sort::Number => ExprKind::Number(value),
            _ => ExprKind::YesNo(value != 0.0),
        };
        Self::leaf(kind, sort, known)
    }

    fn over<const N: usize>(
        mut parts: [Self; N],
        sort: Sort,
        known: Known,
        join: impl FnOnce([Expr; N]) -> ExprKind,
    ) -> Read {
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let uses = parts.iter_mut().flat_map(|part| std::mem::take(&mut part.uses)).collect();
        Ok(Self { expr: join(parts.map(|part| part.expr)).into(), sort, known, uses, depth })
    }

    pub fn truth(mut self) -> Read {
        if matches!(self.expr.kind, ExprKind::Name(_)) {
            self.uses.clear();
        }
        match self.sort {
            Sort::Number => compare(Comparison::NotEqual, self, Self::constant(Sort::Number, Known::ZERO)),
            _ => Ok(Self { sort: Sort::Boolean, ..self }),
        }
    }

    pub fn value(self) -> Read {
        match self.sort {
            Sort::Truth => Err("it uses && or || on numbers to give a value, not a condition".into()),
            _ => Ok(self),
        }
    }

    fn number(self) -> Read {
        let term = self.value()?;
        let (known, number) = (term.known, |value| Box::new(ExprKind::Number(value).into()));
        match term.sort {
            Sort::Number => Ok(term),
            _ => Self::over([term], Sort::Number, known, |[test]| ExprKind::If(test.into(), number(1.0), number(0.0))),
        }
    }

    pub fn formula(&self) -> Read<Formula> {
        let formula = Formula::from(&self.expr);
        formula.parse().map(|_| formula).map_err(|_| too_deep())
    }
}

fn too_deep() -> String {
    format!("it nests deeper than the limit of {MAX_DEPTH} levels")
}

pub(super) fn read(text: &str, names: &Names<'_>) -> Read {
    let mut reader = Reader { rest: text.trim().trim_end_matches(';').trim_end(), names, depth: 0 };
    let term = reader.operations(0)?;
    if reader.rest.is_empty() { Ok(term) } else { Err(reader.unread()) }
}

/// What stands between a pair of quotes at the start of `text`, and what follows.
pub(super) fn string(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|letter| matches!(letter, '\'' | '"'))?;
    text[1..].split_once(quote).filter(|(content, _)| !content.contains('\\'))
}

/// From the loosest to the tightest. Longer marks come first.
const LEVELS: [&[&str]; 6] =
    [&["||"], &["&&"], &["===", "!==", "==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];
/// These begin like operators that are read.
const UNREAD_MARKS: [&str; 12] = ["++", "--", "**", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "//", "/*"];

struct Reader<'a> {
    rest: &'a str,
    names: &'a Names<'a>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn unread_mark(&self) -> Option<&'static str> {
        UNREAD_MARKS.into_iter().find(|mark| self.rest.starts_with(mark))
    }

    fn accept(&mut self, mark: &str) -> bool {
        let rest = self.rest.strip_prefix(mark).filter(|_| self.unread_mark().is_none());
        rest.inspect(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, mark: &str) -> Read<()> {
        if self.accept(mark) { Ok(()) } else { Err(self.unread()) }
    }

    fn word(&self) -> &'a str {
        let ends = |letter: char| !(unicode_ident::is_xid_continue(letter) || matches!(letter, '$' | '.'));
        self.rest.split(ends).next().unwrap_or_default()
    }

    fn unread(&self) -> String {
        match (self.rest.chars().next(), self.unread_mark().unwrap_or(self.word())) {
            (None, _) => "it ends too soon".into(),
            (Some('\'' | '"'), _) => "it uses text, and only numbers and booleans are read".into(),
            (Some(letter), "") => format!("“{letter}” is not understood there"),
            (_, word) => format!("{} is not understood there", quoted(word)),
        }
    }

    fn operations(&mut self, level: usize) -> Read {
        let Some(marks) = LEVELS.get(level) else { return self.nested() };
        let mut left = self.operations(level + 1)?;
        while let Some(mark) = marks.iter().find(|mark| self.accept(mark)) {
            left = operate(mark, left, self.operations(level + 1)?)?;
        }
        Ok(left)
    }

    fn nested(&mut self) -> Read {
        self.depth += 1;
        let term = if self.depth > MAX_DEPTH { Err(too_deep()) } else { self.operand() };
        self.depth -= 1;
        term
    }

    fn operand(&mut self) -> Read {
        if self.accept("!") {
            let inner = self.nested()?.truth()?;
            let known = Known::truth(inner.known.holds().map(|holds| !holds));
            Term::over([inner], Sort::Boolean, known, |[inner]| ExprKind::Not(inner.into()))
        } else if self.accept("-") {
            let inner = self.nested()?.number()?;
            let known = inner.known.negated();
            match inner.expr.kind {
                ExprKind::Whole(_) | ExprKind::Number(_) => Ok(Term::constant(Sort::Number, known)),
                _ => Term::over([inner], Sort::Number, known, |[inner]| ExprKind::Negate(inner.into())),
            }
        } else if self.accept("+") {
            self.nested()?.number()
        } else if self.accept("(") {
            let inner = self.operations(0)?;
            self.expect(")").map(|()| inner)
        } else if self.rest.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') {
            self.number()
        } else {
            self.named()
        }
    }

    fn number(&mut self) -> Read {
        let mut length = self.word().len();
        if self.word().ends_with(['e', 'E']) && self.rest[length..].starts_with(['+', '-']) {
            length += 1 + self.rest[length + 1..].bytes().take_while(u8::is_ascii_digit).count();
        }
        let (digits, rest) = self.rest.split_at(length);
        let is_octal = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let value: f64 = digits.parse().ok().filter(|_| !is_octal).ok_or_else(|| self.unread())?;
        let known = Known::written(value).map_err(|why| format!("{} {why}", quoted(digits)))?;
        self.rest = rest.trim_start();
        Ok(Term::constant(Sort::Number, known))
    }

    fn named(&mut self) -> Read {
        let word = self.word();
        if word.is_empty() {
            return Err(self.unread());
        }
        self.rest = self.rest[word.len()..].trim_start();
        match (word, self.names.data.get(word)) {
            ("true" | "false", _) => Ok(Term::constant(Sort::Boolean, Known::truth(Some(word == "true")))),
            ("In", _) if self.accept("(") => self.in_state(),
            ("Math.pow", _) if self.accept("(") => {
                let base = self.operations(0)?.number()?;
                self.expect(",")?;
                let exponent = self.operations(0)?.number()?;
                self.expect(")")?;
                let known = base.known.pow(exponent.known)?;
                Term::over([base, exponent], Sort::Number, known, |parts| call(Function::Pow, parts.into()))
            }
            (_, Some(datum)) => {
                let term = Term::leaf(ExprKind::Name(word.to_owned()), datum.sort, datum.known);
                Ok(Term { uses: vec![word.to_owned()], ..term })
            }
            _ if self.rest.starts_with('(') => Err(format!("{} is not In or Math.pow", quoted(word))),
            _ => Err(format!("no <data> declares {}", quoted(word))),
        }
    }

    fn in_state(&mut self) -> Read {
        let (id, rest) = string(self.rest).ok_or("In needs the id of a state in quotes")?;
        if !self.names.states.contains_key(id) {
            return Err(format!("there is no state {}", quoted(id)));
        }
        self.rest = rest.trim_start();
        self.expect(")")?;
        Ok(Term::leaf(call(Function::InState, vec![Expr::name(id)]), Sort::Boolean, Known::truth(None)))
    }
}

fn call(function: Function, arguments: Vec<Expr>) -> ExprKind {
    ExprKind::Call(function.name().to_owned(), arguments)
}

fn operate(mark: &str, left: Term, right: Term) -> Read {
    use Arithmetic::*;
    use Comparison::*;
    match mark {
        "&&" | "||" => logic(mark == "||", left, right),
        "===" | "!==" | "==" | "!=" => {
            let (left, right, op) =
                (left.value()?, right.value()?, if mark.starts_with('=') { Equal } else { NotEqual });
            match (left.sort == right.sort, mark) {
                (true, _) => compare(op, left, right),
                (false, "==" | "!=") => compare(op, left.number()?, right.number()?),
                (false, _) => Ok(Term::constant(Sort::Boolean, Known::truth(Some(op == NotEqual)))),
            }
        }
        _ => {
            let (left, right) = (left.number()?, right.number()?);
            match Comparison::ALL.into_iter().find(|op| op.symbol() == mark) {
                Some(op) => compare(op, left, right),
                None => {
                    let op = [Add, Subtract, Multiply, Divide].into_iter().find(|op| op.symbol() == mark);
                    calculate(op.unwrap_or(Remainder), left, right)
                }
            }
        }
    }
}

fn compare(op: Comparison, left: Term, right: Term) -> Read {
    let known = left.known.compare(op, right.known)?;
    Term::over([left, right], Sort::Boolean, known, |[left, right]| ExprKind::Compare(op, left.into(), right.into()))
}

fn calculate(op: Arithmetic, mut left: Term, right: Term) -> Read {
    // Two whole numbers would stop at the ends of their range, which ECMAScript's do not.
    if let (ExprKind::Whole(whole), ExprKind::Whole(_)) = (&left.expr.kind, &right.expr.kind) {
        left.expr = ExprKind::Number(*whole as f32).into();
    }
    let known = left.known.calculate(op, right.known)?;
    Term::over([left, right], Sort::Number, known, |[a, b]| ExprKind::Arithmetic(op, a.into(), b.into()))
}

fn logic(any: bool, left: Term, right: Term) -> Read {
    let sort = if left.sort == Sort::Boolean && right.sort == Sort::Boolean { Sort::Boolean } else { Sort::Truth };
    let (mut left, right) = (left.truth()?, right.truth()?);
    let both = left.known.holds().zip(right.known.holds());
    let known = Known::truth(both.map(|(left, right)| if any { left || right } else { left && right }));
    if let (ExprKind::Any(parts), true) | (ExprKind::All(parts), false) = (&mut left.expr.kind, any) {
        parts.push(right.expr);
        left.uses.extend(right.uses);
        return Ok(Term { sort, known, depth: left.depth.max(right.depth + 1), ..left });
    }
    let join = if any { ExprKind::Any } else { ExprKind::All };
    Term::over([left, right], sort, known, |parts| join(parts.into()))
}
