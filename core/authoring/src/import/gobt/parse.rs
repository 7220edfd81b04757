//! The grammar of `.gobt`. Whether a bracket holds a goal shows only at its comma, so sides are settled afterwards.

use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::GroupOp;
use ethogram_runtime::internal::limits::MAX_NESTING;

pub(super) struct Name {
    pub text: String,
    pub offset: usize,
}

pub(super) struct Unit {
    pub kind: UnitKind,
    pub offset: usize,
    /// The sensor that ends a starred unit.
    pub until: Option<Name>,
}

pub(super) enum UnitKind {
    Leaf(Name),
    Goal { condition: Option<Box<Unit>>, name: Name, action: Option<Box<Unit>> },
    Group { op: GroupOp, stop_early: bool, children: Vec<Unit> },
}

type Parsed<T> = Result<T, FileError>;

pub(super) fn parse(text: &str) -> Parsed<Unit> {
    let mut parser = Parser { text, at: 0, depth: 0 };
    parser.skip_space();
    let start = parser.at;
    let not_a_goal =
        || FileError::at(text, start, "A .gobt file holds one goal, written as (condition, name, action).");
    if !parser.rest().starts_with('(') {
        return Err(not_a_goal());
    }
    let goal = parser.unit()?;
    if !matches!(goal.kind, UnitKind::Goal { .. }) {
        return Err(not_a_goal());
    }
    if !parser.rest().is_empty() {
        return Err(parser.error("More follows the end of the goal, and a file holds only one. Remove the rest."));
    }
    Ok(goal)
}

pub(super) fn too_deep(text: &str, offset: usize) -> FileError {
    FileError::at(text, offset, format!("This nests deeper than the limit of {MAX_NESTING} levels. Make it shallower."))
}

fn in_name(letter: char) -> bool {
    // The second test admits the combining marks that many scripts need.
    letter.is_alphanumeric() || unicode_ident::is_xid_continue(letter)
}

/// Always rests on a token or at the end.
struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_space(&mut self) {
        let mut rest = self.rest().trim_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, next_line)| next_line).trim_start();
        }
        self.at = self.text.len() - rest.len();
    }

    fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        self.skip_space();
    }

    fn accept(&mut self, marks: &[&str]) -> bool {
        let found = marks.iter().find(|mark| self.rest().starts_with(**mark));
        found.inspect(|mark| self.advance(mark.len())).is_some()
    }

    fn error(&self, cause: &str) -> FileError {
        FileError::at(self.text, self.at, cause)
    }

    fn missing(&self, wanted: &str) -> FileError {
        let word = self.word();
        match self.rest().chars().next() {
            None => {
                let cause = format!("The file is cut off: it ends where {wanted} belongs. Complete it.");
                FileError::at(self.text, self.text.trim_end().len(), cause)
            }
            Some(letter) if word.is_empty() => self.error(&format!("Here {wanted} belongs, not “{letter}”.")),
            Some(_) => self.error(&format!("Here {wanted} belongs, not {}.", quoted(word))),
        }
    }

    fn expect(&mut self, mark: &str, wanted: &str) -> Parsed<()> {
        if self.accept(&[mark]) { Ok(()) } else { Err(self.missing(wanted)) }
    }

    fn word(&self) -> &'a str {
        self.rest().split(|letter| !in_name(letter)).next().unwrap_or_default()
    }

    fn name(&mut self, wanted: &str) -> Parsed<Name> {
        let offset = self.at;
        let (text, length) = match self.word() {
            "" if self.rest().starts_with('"') => self.json_string()?,
            "" => return Err(self.missing(wanted)),
            "_" => return Err(self.error("“_” stands only for a whole part of a goal that is left out. Give a name.")),
            word => (word.to_owned(), word.len()),
        };
        if text.trim().is_empty() {
            return Err(self.error("This name is blank. Give it some letters."));
        }
        self.advance(length);
        Ok(Name { text, offset })
    }

    fn json_string(&self) -> Parsed<(String, usize)> {
        let mut strings = serde_json::Deserializer::from_str(self.rest()).into_iter::<String>();
        match strings.next() {
            Some(Ok(text)) => Ok((text, strings.byte_offset())),
            _ => Err(self.error("This quoted name is not a JSON string. Close it on its line, and check each \\.")),
        }
    }

    fn part(&mut self) -> Parsed<Option<(Unit, bool)>> {
        if self.word() == "_" {
            self.advance(1);
            return Ok(None);
        }
        self.chain(GroupOp::Or).map(Some)
    }

    /// Operands joined by one operator, or a single one. The flag says that an operator made the unit.
    fn chain(&mut self, op: GroupOp) -> Parsed<(Unit, bool)> {
        let (early, usual) = if op == GroupOp::Or { ("||", ["|", "∨"]) } else { ("&&", ["&", "∧"]) };
        let operand = |parser: &mut Self| match op {
            GroupOp::Or => parser.chain(GroupOp::And),
            GroupOp::And => parser.unit().map(|unit| (unit, false)),
        };
        let (offset, first) = (self.at, operand(self)?);
        let stop_early = self.rest().starts_with(early);
        let mut children = Vec::new();
        loop {
            let (at, doubled) = (self.at, self.accept(&[early]));
            if !doubled && !self.accept(&usual) {
                break;
            }
            if doubled != stop_early {
                let cause = format!("Mixing “{}” with “{early}” needs parentheses. Add them.", usual[0]);
                return Err(FileError::at(self.text, at, cause));
            }
            children.push(operand(self)?.0);
        }
        if children.is_empty() {
            return Ok(first);
        }
        children.insert(0, first.0);
        Ok((Unit { kind: UnitKind::Group { op, stop_early, children }, offset, until: None }, true))
    }

    fn unit(&mut self) -> Parsed<Unit> {
        let offset = self.at;
        if !self.accept(&["("]) {
            let name = self.name("a name or “(”")?;
            return Ok(Unit { until: self.star(Some(&name))?, kind: UnitKind::Leaf(name), offset });
        }
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(too_deep(self.text, offset));
        }
        let unit = match self.part()? {
            Some((inner, joined)) if self.accept(&[")"]) => self.bracketed(inner, joined, offset),
            condition => self.goal(condition.map(|(unit, _)| unit), offset),
        };
        self.depth -= 1;
        unit
    }

    fn bracketed(&mut self, inner: Unit, joined: bool, offset: usize) -> Parsed<Unit> {
        Ok(match self.star(None)? {
            None => inner,
            until if joined => Unit { until, ..inner },
            until => Unit {
                kind: UnitKind::Group { op: GroupOp::And, stop_early: false, children: vec![inner] },
                offset,
                until,
            },
        })
    }

    fn goal(&mut self, condition: Option<Unit>, offset: usize) -> Parsed<Unit> {
        self.expect(",", if condition.is_some() { "an operator, “,” or “)”" } else { "“,”" })?;
        let name = self.name("the goal's name")?;
        self.expect(",", "“,” and the goal's action")?;
        let action = self.part()?.map(|(unit, _)| Box::new(unit));
        self.expect(")", "the goal's closing “)”")?;
        let until = self.star(Some(&name))?;
        Ok(Unit { kind: UnitKind::Goal { condition: condition.map(Box::new), name, action }, offset, until })
    }

    fn star(&mut self, owner: Option<&Name>) -> Parsed<Option<Name>> {
        let offset = self.at;
        if !self.accept(&["*", "⋆"]) {
            return Ok(None);
        }
        if self.accept(&["["]) {
            let until = self.name("the name of a sensor")?;
            return self.expect("]", "“]”").map(|()| Some(until));
        }
        let unnamed = || FileError::at(self.text, offset, "A starred group must say what ends it. Write *[sensor].");
        owner.map(|owner| Some(Name { text: format!("{}_done", owner.text), offset })).ok_or_else(unnamed)
    }
}
