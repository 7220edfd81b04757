//! SCXML's data and executable content.

use roxmltree::Node;

use super::script::{self, Sort, Term};
use super::subset::{attribute_error, error, one_of, required, tag};
use super::{Reader, elements};
use crate::file::{FileError, quoted};
use crate::project::{Audience, Branch, Formula, Invocation, Sending, Step, Type, Variable};

const SCXML_PROCESSOR: &str = "http://www.w3.org/TR/scxml/#SCXMLEventProcessor";

/// The expression of a `<data>` or `<assign>`, from its attribute or from its content.
fn value_text(element: Node<'_, '_>) -> Result<Option<String>, FileError> {
    let content: String = element.children().filter(Node::is_text).filter_map(|node| node.text()).collect();
    match (element.attribute("expr"), content.trim()) {
        (expr, "") => Ok(expr.map(str::to_owned)),
        (None, _) => Ok(Some(content)),
        _ => Err(error(element, format!("This <{}> has both “expr” and content. Remove one.", tag(element)))),
    }
}

fn unreadable(element: Node<'_, '_>, attribute: &str, text: &str, why: &str) -> FileError {
    let cause = format!("Ethogram does not read the {attribute} {} of <{}>: {why}.", quoted(text), tag(element));
    attribute_error(element, attribute, cause)
}

impl<'a> Reader<'a> {
    /// Data with no value starts as zero or false, by what is first assigned to it.
    pub(super) fn variables(&mut self, root: Node<'a, '_>) -> Result<Vec<Variable>, FileError> {
        let (mut order, mut unset) = (Vec::new(), std::collections::HashSet::new());
        for data in root.descendants().filter(|node| tag(*node) == "data") {
            let id = required(data, "id")?;
            let value = value_text(data)?.map(|text| self.value(data, &text)).transpose()?;
            unset.extend(value.is_none().then_some(id));
            let value = value.map_or((Sort::Number, 0.0), |term| (term.sort, term.initial));
            if self.names.data.insert(id, value).is_some() {
                return Err(error(data, format!("The data {} is declared twice. Remove one.", quoted(id))));
            }
            order.push(id);
        }
        for assign in root.descendants().filter(|node| tag(*node) == "assign") {
            if let Some(id) = unset.take(required(assign, "location")?) {
                let sort = self.value(assign, &value_text(assign)?.unwrap_or_default())?.sort;
                self.names.data.insert(id, (sort, 0.0));
            }
        }
        let variable = |id: &str| {
            let (sort, value) = self.names.data[id];
            let ty = if sort == Sort::Number { Type::Number } else { Type::YesNo };
            let initial = Term::constant(sort, value).formula().unwrap_or_default();
            Variable { name: id.to_owned(), ty, initial, ..Variable::default() }
        };
        Ok(order.into_iter().map(variable).collect())
    }

    fn value(&self, element: Node<'_, '_>, text: &str) -> Result<Term, FileError> {
        script::read(text, &self.names).and_then(Term::value).map_err(|why| unreadable(element, "expr", text, &why))
    }

    pub(super) fn condition(&self, element: Node<'_, '_>, text: &str) -> Result<Formula, FileError> {
        let formula = script::read(text, &self.names).and_then(|term| term.truth()?.formula());
        formula.map_err(|why| unreadable(element, "cond", text, &why))
    }

    pub(super) fn steps(&mut self, block: Node<'a, '_>) -> Result<Vec<Step>, FileError> {
        elements(block).map(|element| self.step(element)).collect()
    }

    fn step(&mut self, element: Node<'a, '_>) -> Result<Step, FileError> {
        match tag(element) {
            "raise" => self.event(element).map(Step::Raise),
            "send" => self.send(element),
            "assign" => self.assign(element),
            "log" => Ok(self.log(element)),
            _ => self.branches(element).map(Step::If),
        }
    }

    fn event(&mut self, element: Node<'a, '_>) -> Result<Invocation, FileError> {
        let name = required(element, "event")?;
        if name.contains(|letter: char| letter.is_whitespace() || letter == '*') {
            return Err(unreadable(element, "event", name, "an event's name has no spaces or stars"));
        }
        self.declare(name);
        Ok(Invocation::new(name, &[]))
    }

    fn send(&mut self, element: Node<'a, '_>) -> Result<Step, FileError> {
        one_of(element, "type", &["scxml", SCXML_PROCESSOR])?;
        let (internal, event) = (one_of(element, "target", &["#_internal"])?.is_some(), self.event(element)?);
        let delay = element.attribute("delay").unwrap_or("0s");
        let refusal = |why| unreadable(element, "delay", delay, why);
        match seconds(delay).ok_or_else(|| refusal("a delay is a time such as 2s or 500ms"))? {
            0.0 if internal => Ok(Step::Raise(event)),
            _ if internal => Err(refusal("an internal event cannot be delayed")),
            seconds => {
                let after = if seconds > 0.0 { Formula(seconds.to_string()) } else { Formula::default() };
                Ok(Step::Send(Sending { event, to: Audience::Myself, after }))
            }
        }
    }

    fn assign(&self, element: Node<'a, '_>) -> Result<Step, FileError> {
        let variable = required(element, "location")?;
        let undeclared = || unreadable(element, "location", variable, "no <data> declares it");
        let (sort, _) = *self.names.data.get(variable).ok_or_else(undeclared)?;
        let text = value_text(element)?.map_or_else(|| required(element, "expr").map(str::to_owned), Ok)?;
        let term = self.value(element, &text)?;
        let value = match term.sort == sort {
            true => term.formula(),
            false => Err(format!("{} would hold both numbers and booleans", quoted(variable))),
        };
        let value = value.map_err(|why| unreadable(element, "expr", &text, &why))?;
        Ok(Step::Set { variable: variable.to_owned(), value })
    }

    fn log(&self, element: Node<'a, '_>) -> Step {
        let expr = element.attribute("expr").unwrap_or_default().trim();
        let (words, value) =
            match (script::read(expr, &self.names).and_then(|term| term.value()?.formula()), script::string(expr)) {
                (Ok(value), _) => ("", value),
                (_, Some((words, ""))) => (words, Formula::default()),
                _ => (expr, Formula::default()),
            };
        let parts: Vec<&str> =
            element.attribute("label").into_iter().chain([words]).filter(|p| !p.is_empty()).collect();
        Step::Log { text: parts.join(": "), value }
    }

    fn branches(&mut self, element: Node<'a, '_>) -> Result<Vec<Branch>, FileError> {
        let mut closed = Vec::new();
        let mut open = Branch { when: self.condition(element, required(element, "cond")?)?, steps: Vec::new() };
        for inner in elements(element) {
            let when = match tag(inner) {
                "elseif" | "else" if open.when.is_blank() => {
                    return Err(error(inner, format!("This <{}> follows an <else>. Move it before that.", tag(inner))));
                }
                "elseif" => self.condition(inner, required(inner, "cond")?)?,
                "else" => Formula::default(),
                _ => {
                    open.steps.push(self.step(inner)?);
                    continue;
                }
            };
            closed.push(std::mem::replace(&mut open, Branch { when, steps: Vec::new() }));
        }
        closed.push(open);
        Ok(closed)
    }
}

fn seconds(delay: &str) -> Option<f32> {
    let delay = delay.trim();
    let (digits, per_second) =
        delay.strip_suffix("ms").map(|ms| (ms, 1000.0)).or(delay.strip_suffix('s').map(|s| (s, 1.0)))?;
    let amount: f64 =
        digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))?;
    Some((amount / per_second) as f32).filter(|seconds| seconds.is_finite())
}
