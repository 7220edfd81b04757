//! The types of the built-in functions.

use ethogram_model::expression::{Expr, ExprKind, Function};
use ethogram_model::project::{Behaviour, Id, Type};
use ethogram_runtime::EventId;
use ethogram_runtime::internal::definition::{Comparison, Drawer, ExprIx, Math, Op};
use ethogram_runtime::internal::limits::MAX_SURVEY_DEPTH;

use super::query::Candidates;
use super::typing::{Typer, Typing, mistake, not_chosen};
use crate::vocabulary::{Meaning, suggest};

impl Typer<'_, '_> {
    pub(super) fn function(&mut self, expr: &Expr, function: Function, arguments: &[Expr]) -> Typing {
        let (name, parameters) = (function.name(), function.parameters());
        if let Some(extra) = arguments.get(parameters.len()) {
            let message = format!("“{name}” is given more values than it takes.");
            return Err(mistake("extra-argument", extra, message, format!("Remove “{extra}”.")));
        }
        if arguments.len() < function.required() {
            let message = format!("“{name}” needs a value for {}.", parameters[arguments.len()]);
            return Err(mistake("missing-part", expr, message, "Choose one."));
        }
        match function {
            Function::Min => self.keeping_type(Math::Min, arguments),
            Function::Max => self.keeping_type(Math::Max, arguments),
            Function::Clamp => self.keeping_type(Math::Clamp, arguments),
            Function::Abs => self.keeping_type(Math::Abs, arguments),
            Function::Sqrt => self.fixed(Math::Sqrt, arguments, &Type::Number, Type::Number),
            Function::Pow => self.fixed(Math::Pow, arguments, &Type::Number, Type::Number),
            Function::Round => self.fixed(Math::Round, arguments, &Type::Number, Type::Whole),
            Function::Distance => self.fixed(Math::Distance, arguments, &Type::Position, Type::Number),
            Function::Position => {
                let ground = Expr::from(ExprKind::Number(0.0));
                let axes = arguments.iter().chain([&ground]).take(3).map(|axis| self.expect(axis, &Type::Number));
                let axes = axes.collect::<Typing<_>>()?;
                Ok(self.position(axes))
            }
            Function::Heard => {
                let place = self.event(&arguments[0], plain_name(&arguments[0], "an event")?)?;
                Ok(self.heard(place))
            }
            Function::InState | Function::TimeIn | Function::TimeHere => self.about_part(expr, function, arguments),
            Function::Count | Function::Best => self.survey(expr, arguments),
            Function::Random => {
                let low = self.expect(&arguments[0], &Type::Number)?;
                let high = self.expect(&arguments[1], &Type::Number)?;
                let fraction = self.draw();
                Ok(self.push(Type::Number, Op::Math(Math::Along, vec![low, high, fraction])))
            }
            Function::Chance => {
                let percent = match arguments[0].kind {
                    ExprKind::Whole(whole) => whole as f32,
                    ExprKind::Number(number) => number,
                    _ => 0.0,
                };
                if percent > 1.0 {
                    let message = format!("A chance is from 0 to 1, and this is {percent}.");
                    let remedy = format!("For {percent}%, give {}.", percent / 100.0);
                    return Err(mistake("bad-range", &arguments[0], message, remedy));
                }
                let fraction = self.draw();
                let probability = self.expect(&arguments[0], &Type::Number)?;
                Ok(self.push(Type::YesNo, Op::Compare(Comparison::Less, fraction, probability)))
            }
        }
    }

    /// A number from 0 up to 1. In a list's filter or score, each thing gets its own.
    fn draw(&mut self) -> ExprIx {
        let thing = self.setting.draws_for.map(|survey| self.thing_of(survey).at);
        let draw = Op::Draw { by: Drawer::Step, number: self.setting.next_key() as u32, thing };
        self.push(Type::Number, draw).at
    }

    pub(super) fn heard(&mut self, event: usize) -> super::typing::Typed {
        let family = self.vocabulary.family(&self.vocabulary.event_at(event).name);
        let events = [EventId(event as u32)].iter().chain(family).copied().collect();
        self.push(Type::YesNo, Op::Heard(events))
    }

    fn fixed(&mut self, math: Math, arguments: &[Expr], takes: &Type, gives: Type) -> Typing {
        let operands = arguments.iter().map(|argument| self.expect(argument, takes)).collect::<Typing<_>>()?;
        Ok(self.push(gives, Op::Math(math, operands)))
    }

    /// Whole numbers give a whole number, and any other mix a number.
    fn keeping_type(&mut self, math: Math, arguments: &[Expr]) -> Typing {
        let typed = arguments.iter().map(|argument| self.numeric(argument)).collect::<Typing<Vec<_>>>()?;
        let ty = if typed.iter().all(|typed| typed.ty == Type::Whole) { Type::Whole } else { Type::Number };
        let operands = arguments.iter().zip(typed).map(|(argument, typed)| self.convert(argument, typed, &ty));
        let operands = operands.collect::<Typing<_>>()?;
        Ok(self.push(ty, Op::Math(math, operands)))
    }

    fn about_part(&mut self, expr: &Expr, function: Function, arguments: &[Expr]) -> Typing {
        let in_machine = self.vocabulary.behaviour.is_some_and(|behaviour| behaviour.graph.has_states());
        if function == Function::InState && !in_machine {
            let message = "Only a state machine can ask which of its states is active.".into();
            return Err(mistake("misplaced", expr, message, "Have the state set a variable, and test that."));
        }
        let part = match arguments.first() {
            Some(argument) => Some(self.part(argument, if in_machine { "state" } else { "node" })?),
            None => self.whereabouts.and_then(|whereabouts| whereabouts.here),
        };
        let number = match (self.whereabouts, part) {
            (None, _) => 0,
            (Some(whereabouts), Some(part)) => *whereabouts.numbers.get(&part).ok_or_else(|| {
                let message = format!("“{expr}” asks about something that is unattached or disabled.");
                mistake("misplaced", expr, message, "Attach or enable it, or choose another.")
            })?,
            (Some(_), None) => {
                let message = "A variable belongs to no node or state, so it has no time here.".into();
                return Err(mistake("misplaced", expr, message, "Choose the time in a named node or state."));
            }
        };
        Ok(match function {
            Function::InState => self.push(Type::YesNo, Op::InState(number)),
            _ => self.push(Type::Number, if in_machine { Op::TimeInState(number) } else { Op::TimeInNode(number) }),
        })
    }

    fn part(&mut self, expr: &Expr, kind: &str) -> Typing<Id> {
        let name = plain_name(expr, &format!("a {kind}"))?;
        match *self.vocabulary.parts_named(name) {
            [part] => {
                self.mention(Meaning::Part(part), name, expr);
                Ok(part)
            }
            [] => {
                let machine = self.vocabulary.behaviour.and_then(Behaviour::machine);
                let states = machine.into_iter().flat_map(|machine| machine.states.values().map(|state| &*state.name));
                let remedy = suggest(name, states, "Choose another.");
                Err(mistake("unknown-name", expr, format!("There is no {kind} called “{name}” here."), remedy))
            }
            _ => {
                Err(mistake("duplicate-name", expr, format!("More than one {kind} is called “{name}”."), "Rename one."))
            }
        }
    }

    fn survey(&mut self, expr: &Expr, arguments: &[Expr]) -> Typing {
        let nested = |expr: &Expr| matches!(&expr.kind, ExprKind::Call(name, _) if name == "count" || name == "best");
        fn depth(expr: &Expr, nested: &impl Fn(&Expr) -> bool) -> usize {
            usize::from(nested(expr)) + expr.parts().into_iter().map(|part| depth(part, nested)).max().unwrap_or(0)
        }
        if depth(expr, &nested) > MAX_SURVEY_DEPTH {
            let message = format!("Counts and bests nest deeper than the limit of {MAX_SURVEY_DEPTH} levels.");
            return Err(mistake("over-limit", expr, message, "Keep an inner result in a variable."));
        }
        let Candidates { list, filters } = self.candidates(&arguments[0])?;
        let mut about_it = |place: usize, ty: &Type| {
            arguments.get(place).map(|argument| self.about_each(|typer| typer.expect(argument, ty))).transpose()
        };
        let own_filter = about_it(1, &Type::YesNo)?;
        let score = about_it(2, &Type::Number)?;
        let filter = self.passing_all(&filters, own_filter);
        let ty = if score.is_some() { Type::Thing } else { Type::Whole };
        self.push_survey(expr, ty, Op::Survey { list, filter, score })
    }
}

fn plain_name<'a>(expr: &'a Expr, what: &str) -> Typing<&'a str> {
    match &expr.kind {
        ExprKind::Name(name) if name.is_empty() => Err(not_chosen(expr)),
        ExprKind::Name(name) => Ok(name),
        _ => Err(mistake("wrong-type", expr, format!("“{expr}” is not the name of {what}."), "Choose one.")),
    }
}
