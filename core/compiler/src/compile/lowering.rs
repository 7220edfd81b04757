//! What trees and machines share as they are lowered: expressions, arguments, and reporting where they are wrong.
//!
//! After a mistake the lowering goes on with a stand-in, so that one pass finds them all. Its result is used
//! only when there was no error.

use std::collections::HashMap;

use ethogram_model::project::{Audience, Formula, Id, Invocation, Invoked, Parameter, Sending, Topic, Type, Work};
use ethogram_runtime::internal::definition::{self as program, ActionCall, ExprIx, NodeKind, Recipient, VariableRef};
use ethogram_runtime::{ActionId, EventId, Value};

use super::tables::Tables;
use super::typing::{Typer, Typing, Whereabouts};
use crate::finding::{Finding, Severity, Site};
use crate::vocabulary::{Meaning, Stored, Vocabulary, suggest};
use crate::words::{spaced, titled};

pub(super) struct Lowering<'a, 'p> {
    pub vocabulary: Vocabulary<'p>,
    pub tables: &'a mut Tables,
    pub findings: &'a mut Vec<Finding>,
    pub expressions: Vec<program::Expr>,
    /// The numbers of the nodes or states that run.
    pub numbers: HashMap<Id, u32>,
    pub site: Site,
    /// The node or state that `time_here` means.
    pub here: Option<Id>,
    /// Mistakes in what never runs are only warnings.
    pub severity: Severity,
    /// Each behaviour that is called, by its place in the project, with the part that calls it.
    pub calls: Vec<(usize, Option<Id>)>,
    /// Each draw in what runs, with where it is written.
    pub draws: Vec<(ExprIx, Site)>,
}

impl<'a, 'p> Lowering<'a, 'p> {
    pub fn new(vocabulary: Vocabulary<'p>, tables: &'a mut Tables, findings: &'a mut Vec<Finding>) -> Self {
        let site = Site { behaviour: vocabulary.behaviour.map(|behaviour| behaviour.id), ..Site::default() };
        Self {
            vocabulary,
            tables,
            findings,
            expressions: Vec::new(),
            numbers: HashMap::new(),
            site,
            here: None,
            severity: Severity::Error,
            calls: Vec::new(),
            draws: Vec::new(),
        }
    }

    pub fn focus(&mut self, part: Option<Id>) {
        (self.site.part, self.site.variable, self.here) = (part, None, part);
    }

    pub fn error(&mut self, code: &'static str, message: impl Into<String>, remedy: impl Into<String>) {
        let finding = Finding::error(code, self.site.clone(), message, remedy);
        self.findings.push(Finding { severity: self.severity, ..finding });
    }

    pub fn warn(&mut self, code: &'static str, message: impl Into<String>, remedy: impl Into<String>) {
        self.findings.push(Finding::warning(code, self.site.clone(), message, remedy));
    }

    /// For a warning whose site may keep no silenced codes of its own, such as a behaviour or an inherited drive.
    pub fn warn_about(&mut self, code: &'static str, about: Vec<Topic>, message: String, remedy: &str) {
        self.findings.push(Finding::warning(code, self.site.clone(), message, remedy).about(about));
    }

    pub fn note_name(&mut self, written: &str, present: &str) {
        if written != present {
            self.findings.push(Finding::former_name(self.site.clone(), written, present));
        }
    }

    /// Runs the typer, and reports what it finds in the formula.
    pub fn typed<T>(&mut self, formula: &Formula, run: impl FnOnce(&mut Typer<'_, 'p>) -> Typing<T>) -> Option<T> {
        let first = self.expressions.len();
        let whereabouts =
            (self.severity == Severity::Error).then_some(Whereabouts { numbers: &self.numbers, here: self.here });
        let mut typer = Typer::new(&self.vocabulary, self.tables, &mut self.expressions, whereabouts);
        let result = run(&mut typer);
        for mention in typer.mentions {
            if self.vocabulary.name_of(mention.meaning) != mention.written {
                self.site.formula = Some((formula.clone(), mention.span));
                let present = self.vocabulary.name_of(mention.meaning).to_owned();
                self.note_name(&mention.written, &present);
            }
        }
        let result = result.map_err(|mistake| {
            self.site.formula = Some((formula.clone(), mistake.span));
            self.error(mistake.code, mistake.message, mistake.remedy);
        });
        if result.is_ok() && self.severity == Severity::Error {
            self.note_draws(formula, first);
        }
        self.site.formula = None;
        result.ok()
    }

    fn note_draws(&mut self, formula: &Formula, first: usize) {
        for (place, expr) in self.expressions.iter().enumerate().skip(first) {
            if let program::Op::Draw { .. } = expr.op {
                let site = Site { formula: Some((formula.clone(), 0..formula.0.len())), ..self.site.clone() };
                self.draws.push((place as ExprIx, site));
            }
        }
    }

    /// The settings of a node that is this action or call and no more.
    pub fn invocation_settings(&self, invoked: Invoked<'_>) -> program::Settings {
        let restarts = match invoked {
            Invoked::Action(action) => {
                action.restarts && self.vocabulary.action(&action.name).is_some_and(|it| it.lasting)
            }
            Invoked::Call(call) => call.restarts,
        };
        program::Settings { restarts, ..program::Settings::default() }
    }

    /// The node for what a state or a table's goal does.
    pub fn work_node(&mut self, work: &Work, id: String, name: String, note: String) -> program::Node {
        let (kind, invoked) = match work {
            Work::Action(action) => (NodeKind::Action(self.action(action)), Invoked::Action(action)),
            Work::Call(call) => (self.call(call), Invoked::Call(call)),
        };
        program::Node { settings: self.invocation_settings(invoked), ..program::Node::new(id, name, kind, note) }
    }

    pub fn optional(&mut self, formula: &Formula, ty: &Type) -> Option<ExprIx> {
        (!formula.is_blank())
            .then(|| self.typed(formula, |typer| typer.formula(formula, Some(ty))).map_or(0, |typed| typed.at))
    }

    /// `what` names the missing part in a sentence: "The condition".
    pub fn required(&mut self, formula: &Formula, ty: &Type, what: &str) -> ExprIx {
        self.optional(formula, ty).unwrap_or_else(|| {
            self.error("missing-part", format!("{what} is not filled in."), "Choose it in the inspector.");
            0
        })
    }

    pub fn constant(&mut self, formula: &Formula, ty: &Type) -> Value {
        self.typed(formula, |typer| typer.constant(formula, ty)).unwrap_or_default()
    }

    /// Reports a name that is blank or unknown. `known` gives those that there are.
    fn unknown(
        &mut self,
        kind: &str,
        name: &str,
        known: impl for<'v> FnOnce(&'v Vocabulary<'p>) -> Box<dyn Iterator<Item = &'v str> + 'v>,
    ) {
        if name.is_empty() {
            return self.error("missing-part", format!("No {kind} is chosen."), "Choose one in the inspector.");
        }
        let remedy = suggest(name, known(&self.vocabulary), "Choose another, or add it.");
        self.error("unknown-name", format!("There is no {kind} called “{name}”."), remedy);
    }

    fn arguments(&mut self, invocation: &Invocation, invoked: Topic, parameters: &[Parameter]) -> Vec<ExprIx> {
        let present = invoked.name(self.vocabulary.project).unwrap_or_default();
        self.note_name(&invocation.name, present);
        let present = || titled(present);
        for given in invocation.arguments.keys().filter(|given| parameters.iter().all(|p| p.name != **given)) {
            let message = format!("“{}” takes no “{}”, so that value is ignored.", present(), spaced(given));
            self.warn_about(
                "extra-argument",
                vec![invoked.clone(), Topic::Text(given.clone())],
                message,
                "Remove the value.",
            );
        }
        let value = |parameter: &Parameter| {
            let given = invocation.arguments.get(&parameter.name).and_then(|given| self.optional(given, &parameter.ty));
            let default = || self.typed(&parameter.default, |typer| Ok(typer.default_of(parameter))).flatten();
            given.or_else(default).unwrap_or_else(|| {
                let message = format!("“{}” needs a value for {}.", present(), spaced(&parameter.name));
                self.error("missing-part", message, "Choose one in the inspector.");
                0
            })
        };
        parameters.iter().map(value).collect()
    }

    pub fn action(&mut self, invocation: &Invocation) -> ActionCall {
        let vocabulary = self.vocabulary.clone();
        let Some(place) = vocabulary.shared.actions.get(&invocation.name) else {
            self.unknown("action", &invocation.name, |all| Box::new(all.model().actions.iter().map(|a| &*a.name)));
            return ActionCall { action: ActionId(0), arguments: Vec::new(), outputs: Vec::new() };
        };
        let action = &vocabulary.model().actions[place];
        ActionCall {
            action: ActionId(place as u32),
            arguments: self.arguments(invocation, Topic::Action(action.name.clone()), &action.parameters),
            outputs: self.outputs(Invoked::Action(invocation)),
        }
    }

    /// The behaviour is numbered by its place in the project, until the program's order is known.
    pub fn call(&mut self, invocation: &Invocation) -> NodeKind {
        let Some(place) = self.vocabulary.shared.behaviours.get(&invocation.name) else {
            self.unknown("behaviour", &invocation.name, |all| {
                Box::new(all.project.behaviours.iter().map(|b| &*b.name))
            });
            return NodeKind::Condition(0);
        };
        if self.severity == Severity::Error {
            self.calls.push((place, self.site.part));
        }
        let called = &self.vocabulary.project.behaviours[place];
        NodeKind::Call {
            behaviour: place as u32,
            arguments: self.arguments(invocation, Topic::Behaviour(called.id), &called.parameters),
            outputs: self.outputs(Invoked::Call(invocation)),
        }
    }

    pub fn assignment(&mut self, name: &str, value: &Formula) -> (VariableRef, ExprIx) {
        let Some((variable, stored)) = self.settable(name) else { return (VariableRef::Agent(0), 0) };
        (variable, self.required(value, stored.ty, "The new value"))
    }

    /// The variable of this name. It reports one that is unknown, or that a behaviour cannot set.
    pub fn settable(&mut self, name: &str) -> Option<(VariableRef, Stored<'p>)> {
        let stored = self.vocabulary.meaning(name, None).and_then(|meaning| self.vocabulary.stored_as(meaning));
        let Some((stored, variable)) = stored.and_then(|s| Some((s, self.vocabulary.variable_ref(s.meaning)?))) else {
            self.unknown("variable", name, |all| Box::new(all.stored().into_iter().map(|stored| stored.name)));
            return None;
        };
        if let Meaning::Parameter(_) = stored.meaning {
            self.error("misplaced", format!("“{name}” is a parameter, which only a caller sets."), "Set a variable.");
        } else if self.vocabulary.is_read_only(stored.meaning) {
            self.error("misplaced", format!("“{name}” is not a variable that a step can set."), "Set a variable.");
        }
        self.refuse_per_thing(name);
        self.note_name(name, stored.name);
        Some((variable, stored))
    }

    pub fn event(&mut self, name: &str) -> Option<usize> {
        let place = self.vocabulary.shared.events.get(name);
        if place.is_none() {
            self.unknown("event", name, |all| Box::new(all.events().map(|event| &*event.name)));
        }
        place
    }

    pub fn event_to(&mut self, invocation: &Invocation, to: Recipient) -> program::Sending {
        let (place, vocabulary) = (self.event(&invocation.name), self.vocabulary.clone());
        let declared = place.map(|place| vocabulary.event_at(place));
        let fields = declared
            .map_or_else(Vec::new, |event| self.arguments(invocation, Topic::Event(event.name.clone()), &event.fields));
        program::Sending { event: EventId(place.unwrap_or(0) as u32), fields, to }
    }

    pub fn sending(&mut self, sending: &Sending) -> program::Sending {
        if sending.to != Audience::Myself && !sending.after.is_blank() {
            let message = "Only an event that the agent sends to itself can be delayed.";
            self.error("misplaced", message, "Remove the delay, and wait before sending.");
        }
        let to = match &sending.to {
            Audience::Myself => {
                self.optional(&sending.after, &Type::Number).map_or(Recipient::Myself, Recipient::MyselfAfter)
            }
            Audience::Everyone => Recipient::Everyone,
            Audience::Team => Recipient::Team,
            Audience::Thing(thing) => Recipient::Thing(self.required(thing, &Type::Thing, "Who gets the event")),
            Audience::Within(reach) => Recipient::Within(self.required(reach, &Type::Number, "How far the event goes")),
        };
        self.event_to(&sending.event, to)
    }
}
