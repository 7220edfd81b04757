//! SCXML's executable content.

use ethogram_model::file::{FileError, quoted};
use ethogram_model::project::{Audience, Branch, Formula, Invocation, Sending, Step};
use roxmltree::Node;

use super::data::{value, value_text};
use super::subset::{attribute, elements, is_written, one_of, required, tag, unreadable};
use super::{Reader, script};
use crate::import::xml::error;

const SCXML_PROCESSOR: &str = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";

impl<'a> Reader<'a> {
    pub(super) fn condition(&self, element: Node<'_, '_>, text: &str) -> Result<Formula, FileError> {
        let formula = script::read(text, &self.names).and_then(|term| term.truth()?.formula());
        formula.map_err(|why| unreadable(element, "cond", text, &why))
    }

    pub(super) fn steps(&mut self, block: Node<'a, '_>) -> Result<Vec<Step>, FileError> {
        elements(block).filter_map(|element| self.step(element).transpose()).collect()
    }

    /// There is none for a `<send>` or `<cancel>` whose work a state's delay does.
    fn step(&mut self, element: Node<'a, '_>) -> Result<Option<Step>, FileError> {
        Ok(match tag(element) {
            "raise" => Some(Step::Raise(self.event(element)?)),
            "send" => self.send(element)?,
            "cancel" => self.cancels.step(required(element, "sendid")?),
            "assign" => Some(self.assign(element)?),
            "log" => Some(self.log(element)?),
            _ => Some(Step::If(self.branches(element)?)),
        })
    }

    fn event(&mut self, element: Node<'a, '_>) -> Result<Invocation, FileError> {
        let name = required(element, "event")?;
        if name.contains(|letter: char| letter.is_whitespace() || letter == '*') {
            return Err(unreadable(element, "event", name, "an event's name has no spaces or stars"));
        }
        self.declare(name);
        Ok(Invocation::new(name, &[]))
    }

    fn send(&mut self, element: Node<'a, '_>) -> Result<Option<Step>, FileError> {
        one_of(element, "type", &["scxml", SCXML_PROCESSOR])?;
        let is_internal = one_of(element, "target", &["#_internal"])?.is_some();
        let seconds = delay(element)?;
        if is_internal && seconds > 0.0 {
            let written = required(element, "delay")?;
            return Err(unreadable(element, "delay", written, "an internal event cannot be delayed"));
        } else if self.cancels.is_replaced(element) {
            return Ok(None);
        }
        let mut event = self.event(element)?;
        if is_internal {
            return Ok(Some(Step::Raise(event)));
        }
        event.arguments.extend(self.cancels.ticket_argument(element));
        let after = if seconds > 0.0 { Formula(seconds.to_string()) } else { Formula::default() };
        Ok(Some(Step::Send(Sending { event, to: Audience::Myself, after })))
    }

    fn assign(&self, element: Node<'a, '_>) -> Result<Step, FileError> {
        let variable = required(element, "location")?;
        let undeclared = || unreadable(element, "location", variable, "no <data> declares it");
        let sort = self.names.data.get(variable).ok_or_else(undeclared)?.sort;
        let text = value_text(element)?.map_or_else(|| required(element, "expr").map(str::to_owned), Ok)?;
        let term = value(element, &text, &self.names)?;
        let value = match term.sort == sort {
            true => term.formula(),
            false => Err(format!("{} would hold both numbers and booleans", quoted(variable))),
        };
        let value = value.map_err(|why| unreadable(element, "expr", &text, &why))?;
        Ok(Step::Set { variable: variable.to_owned(), of: Default::default(), value })
    }

    /// An empty guard holds. It is not left blank, since that is how an `<else>` is kept.
    fn branch_condition(&self, element: Node<'a, '_>) -> Result<Formula, FileError> {
        match attribute(element, "cond") {
            None if is_written(element, "cond") => self.condition(element, "true"),
            _ => self.condition(element, required(element, "cond")?),
        }
    }

    fn branches(&mut self, element: Node<'a, '_>) -> Result<Vec<Branch>, FileError> {
        let mut closed = Vec::new();
        let mut open = Branch { when: self.branch_condition(element)?, steps: Vec::new() };
        for inner in elements(element) {
            let when = match tag(inner) {
                "elseif" | "else" if open.when.is_blank() => {
                    return Err(error(inner, format!("This <{}> follows an <else>. Move it before that.", tag(inner))));
                }
                "elseif" => self.branch_condition(inner)?,
                "else" => Formula::default(),
                _ => {
                    open.steps.extend(self.step(inner)?);
                    continue;
                }
            };
            closed.push(std::mem::replace(&mut open, Branch { when, steps: Vec::new() }));
        }
        closed.push(open);
        Ok(closed)
    }
}

/// The seconds that a `<send>` waits.
pub(super) fn delay(send: Node<'_, '_>) -> Result<f32, FileError> {
    let written = attribute(send, "delay").unwrap_or("0s");
    seconds(written).ok_or_else(|| unreadable(send, "delay", written, "a delay is a time such as 2s or 500ms"))
}

fn seconds(delay: &str) -> Option<f32> {
    let (digits, per_second) =
        delay.strip_suffix("ms").map(|ms| (ms, 1000.0)).or(delay.strip_suffix('s').map(|s| (s, 1.0)))?;
    let amount: f64 =
        digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))?;
    Some((amount / per_second) as f32).filter(|seconds| seconds.is_finite())
}
