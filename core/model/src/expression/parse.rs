//! Reads an expression from its text.

use std::ops::Range;

use super::lex::{Token, tokens};
use super::{Arithmetic, Comparison, Expr, ExprKind};

/// How deeply an expression may nest. A chain of `and` or of `or` is one level.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    /// It is empty where the message says it all.
    pub remedy: &'static str,
    /// The bytes at fault. It is empty where something is missing.
    pub span: Range<usize>,
}

impl SyntaxError {
    pub(super) fn new(message: impl Into<String>, remedy: &'static str, span: Range<usize>) -> Self {
        Self { message: message.into(), remedy, span }
    }
}

pub fn parse(text: &str) -> Result<Expr, SyntaxError> {
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, depth: 0 };
    let expr = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(expr),
        Token::Mark(")") => Err(parser.error("This bracket was never opened.", "Remove it.")),
        _ => Err(parser.error(
            format!("“{}” does not follow from what is before it.", &text[parser.span()]),
            "Join the two with a word such as “and”, or remove it.",
        )),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    depth: usize,
}

type Parsed = Result<Expr, SyntaxError>;

impl<'a> Parser<'a> {
    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.next].0
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    fn error(&self, message: impl Into<String>, remedy: &'static str) -> SyntaxError {
        SyntaxError::new(message, remedy, self.span())
    }

    fn accept(&mut self, mark: &'static str) -> bool {
        let found = *self.peek() == Token::Mark(mark);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, mark: &'static str) -> Result<(), SyntaxError> {
        if self.accept(mark) { Ok(()) } else { Err(self.error(format!("“{mark}” is missing here."), "Add it.")) }
    }

    fn finish(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: start..self.tokens[self.next - 1].1.end }
    }

    fn descend(&mut self) -> Result<(), SyntaxError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.error(format!("This nests deeper than the limit of {MAX_DEPTH} levels."), "Split it up."));
        }
        Ok(())
    }

    fn nested(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        let depth = self.depth;
        self.descend()?;
        let expr = read(self)?;
        self.depth = depth;
        Ok(expr)
    }

    fn expression(&mut self) -> Parsed {
        self.nested(|parser| parser.chain("or", ExprKind::Any, |p| p.chain("and", ExprKind::All, Self::negation)))
    }

    fn chain(&mut self, mark: &'static str, join: fn(Vec<Expr>) -> ExprKind, read: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.span().start;
        let mut parts = vec![read(self)?];
        while self.accept(mark) {
            parts.push(read(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.finish(start, join(parts)) })
    }

    fn negation(&mut self) -> Parsed {
        let start = self.span().start;
        if self.accept("not") {
            let inner = self.nested(Self::negation)?;
            return Ok(self.finish(start, ExprKind::Not(Box::new(inner))));
        }
        let left = self.sum()?;
        let Some(comparison) = self.comparison() else { return Ok(left) };
        let right = self.sum()?;
        let (expr, after) = (self.finish(start, ExprKind::Compare(comparison, left.into(), right.into())), self.span());
        match self.comparison() {
            Some(_) => Err(SyntaxError::new("Comparisons cannot be chained.", "Join two of them with “and”.", after)),
            None => Ok(expr),
        }
    }

    fn comparison(&mut self) -> Option<Comparison> {
        Comparison::ALL.into_iter().find(|comparison| self.accept(comparison.symbol()))
    }

    fn sum(&mut self) -> Parsed {
        use Arithmetic::*;
        self.operations(&[Add, Subtract], |parser| parser.operations(&[Multiply, Divide, Remainder], Self::signed))
    }

    fn operations(&mut self, operators: &[Arithmetic], read: fn(&mut Self) -> Parsed) -> Parsed {
        let (start, depth) = (self.span().start, self.depth);
        let mut left = read(self)?;
        while let Some(&operator) = operators.iter().find(|operator| self.accept(operator.symbol())) {
            self.descend()?;
            let right = read(self)?;
            left = self.finish(start, ExprKind::Arithmetic(operator, left.into(), right.into()));
        }
        self.depth = depth;
        self.within_depth(left)
    }

    /// Chains grow above their first operand, which the count on the way down does not see.
    fn within_depth(&self, expr: Expr) -> Parsed {
        fn depth(expr: &Expr) -> usize {
            1 + expr.parts().into_iter().map(depth).max().unwrap_or(0)
        }
        if depth(&expr) > MAX_DEPTH {
            let message = format!("This nests deeper than the limit of {MAX_DEPTH} levels.");
            return Err(SyntaxError::new(message, "Split it up.", expr.span));
        }
        Ok(expr)
    }

    fn signed(&mut self) -> Parsed {
        let (start, depth) = (self.span().start, self.depth);
        if self.accept("-") {
            let kind = match *self.peek() {
                Token::Digits(digits) => self.number(&format!("-{digits}"))?,
                _ => ExprKind::Negate(self.nested(Self::signed)?.into()),
            };
            return Ok(self.finish(start, kind));
        }
        let mut expr = self.atom()?;
        while self.accept(".") {
            self.descend()?;
            let Token::Name(field) = self.peek().clone() else {
                return Err(self.error("The name of a field is missing after the dot.", "Add one."));
            };
            self.next += 1;
            expr = self.finish(start, ExprKind::Field(expr.into(), field));
        }
        self.depth = depth;
        Ok(expr)
    }

    fn number(&mut self, digits: &str) -> Result<ExprKind, SyntaxError> {
        let kind = match (digits.parse::<i32>(), digits.parse::<f32>()) {
            (Ok(whole), _) => ExprKind::Whole(whole),
            (_, Ok(number)) if number.is_finite() => ExprKind::Number(number),
            _ => return Err(self.error("This number is too large.", "Use a smaller one.")),
        };
        self.next += 1;
        Ok(kind)
    }

    fn atom(&mut self) -> Parsed {
        let (token, span) = self.tokens[self.next].clone();
        if let Token::Digits(digits) = token {
            let kind = self.number(digits)?;
            return Ok(self.finish(span.start, kind));
        }
        if token == Token::End {
            return Err(self.error("A value is missing at the end.", "Add one."));
        }
        self.next += 1;
        let kind = match token {
            Token::Mark("yes" | "true") => ExprKind::YesNo(true),
            Token::Mark("no" | "false") => ExprKind::YesNo(false),
            Token::Mark("nothing") => ExprKind::Nothing,
            Token::Mark("it") => ExprKind::It,
            Token::Text(text) => ExprKind::Text(text),
            Token::Name(name) if self.accept("(") => ExprKind::Call(name, self.arguments()?),
            Token::Name(name) => ExprKind::Name(name),
            Token::Mark("(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                return Ok(inner);
            }
            Token::Mark("if") => {
                let test = self.expression()?;
                self.expect("then")?;
                let then = self.expression()?;
                self.expect("else")?;
                ExprKind::If(test.into(), then.into(), self.expression()?.into())
            }
            _ => {
                let message = format!("A value is missing before “{}”.", &self.text[span.clone()]);
                return Err(SyntaxError::new(message, "Add one.", span));
            }
        };
        Ok(self.finish(span.start, kind))
    }

    fn arguments(&mut self) -> Result<Vec<Expr>, SyntaxError> {
        let mut arguments = Vec::new();
        if self.accept(")") {
            return Ok(arguments);
        }
        loop {
            arguments.push(self.expression()?);
            if !self.accept(",") {
                self.expect(")")?;
                return Ok(arguments);
            }
        }
    }
}
