//! Writes a named expression out where it is used, and each argument where its parameter stands.

use std::cell::RefCell;

use ethogram_model::expression::{Expr, MAX_DEPTH};
use ethogram_model::project::{Formula, Means, NamedExpression, Parameter, Range, Type};
use ethogram_runtime::Value;
use ethogram_runtime::internal::Random;
use ethogram_runtime::internal::definition::{ExprIx, Math, Op};
use ethogram_runtime::internal::limits::MAX_EXPANDED_PARTS;

use super::typing::{Mistake, Typed, Typer, Typing, mistake};
use crate::source_map::{NamedUse, QueryRows};
use crate::vocabulary::Vocabulary;
use crate::words::spaced;

/// The most parts that named expressions add to one expression. Nested uses can double it with each level.
const MAX_INLINED_PARTS: usize = 2_000;

/// The code of a mistake that lies in a named expression, where that is used.
const BROKEN: &str = "broken-expression";

/// What a text takes from where it is written. An argument keeps this wherever it is copied to.
///
/// Surveys are counted from the outermost, as 1.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// The survey whose thing `it` means.
    pub it: Option<usize>,
    /// The survey for each of whose things a draw differs.
    pub draws_for: Option<usize>,
    /// They tell its draws from all others in its behaviour.
    keys: Random,
}

impl Setting {
    /// For an expression whose parts begin at this place.
    pub fn new(vocabulary: &Vocabulary<'_>, first_part: usize) -> Self {
        let survey = vocabulary.is_considering.then_some(1);
        Self { it: survey, draws_for: survey, keys: Random::seeded(first_part as u64) }
    }

    /// Every copy of a text gives the same ones in turn, so an argument that draws is one draw however often it is read.
    pub fn next_key(&mut self) -> u64 {
        self.keys.bits()
    }

    /// For a text within this one.
    fn branch(&mut self) -> Self {
        Self { keys: Random::seeded(self.next_key()), ..*self }
    }
}

/// One use of a named expression that is being written out.
pub(super) struct Application<'a, 'p> {
    named: &'p NamedExpression,
    arguments: &'a [Expr],
    /// The names that the arguments see.
    vocabulary: &'a Vocabulary<'p>,
    /// That of each argument.
    settings: Vec<Setting>,
    /// The use in whose named expression this one is written.
    within: Option<&'a Application<'a, 'p>>,
    /// Where each argument was first written out.
    first_copies: RefCell<Vec<Option<ExprIx>>>,
}

impl<'p> Typer<'_, 'p> {
    /// A use of a named expression, where one value is wanted.
    pub(super) fn named(&mut self, expr: &Expr, named: &'p NamedExpression, arguments: &[Expr]) -> Typing {
        let ((at, rows), arguments) = self.apply(expr, named, arguments, |inner| inner.meaning_of(named))?;
        self.tables.note_use(NamedUse { at, id: named.id, name: named.name.clone(), arguments, rows });
        Ok(Typed { at, ty: named.means.ty().clone() })
    }

    fn meaning_of(&mut self, named: &NamedExpression) -> Typing<(ExprIx, Option<QueryRows>)> {
        match &named.means {
            Means::Condition(formula) | Means::Value { formula, .. } => {
                let body = self.read(formula, &format!("The {}", named.means.noun()))?;
                Ok((self.expect(&body, named.means.ty())?, None))
            }
            Means::Query(query) => self.query(query).map(|(at, rows)| (at, Some(rows))),
        }
    }

    /// Runs `write` where the parameters stand for these arguments. It also answers where each was first written out.
    pub(super) fn apply<T>(
        &mut self,
        expr: &Expr,
        named: &'p NamedExpression,
        arguments: &[Expr],
        write: impl FnOnce(&mut Typer<'_, 'p>) -> Typing<T>,
    ) -> Typing<(T, Vec<Option<ExprIx>>)> {
        self.refuse_cycle(expr, named)?;
        self.check_arguments(expr, named, arguments)?;
        let application = Application {
            named,
            arguments,
            vocabulary: self.vocabulary,
            settings: arguments.iter().map(|_| self.setting.branch()).collect(),
            within: self.application,
            first_copies: RefCell::new(vec![None; named.parameters.len()]),
        };
        let inside = self.vocabulary.within_expression(named);
        let setting = Setting { it: None, ..self.setting.branch() };
        let written = self.elsewhere(&inside, Some(&application), setting, write);
        let written = written.map_err(|inner| mistake_at_use(inner, expr, named))?;
        Ok((written, application.first_copies.take()))
    }

    fn refuse_cycle(&self, expr: &Expr, named: &NamedExpression) -> Typing<()> {
        let around = std::iter::successors(self.application, |application| application.within);
        let mut around = around.map(|application| application.named).chain(self.vocabulary.expression);
        let message = match around.clone().next() {
            Some(user) if user.id == named.id => format!("“{}” uses itself.", named.name),
            Some(user) if around.any(|other| other.id == named.id) => {
                format!("“{}” uses “{}”, which leads back to it.", user.name, named.name)
            }
            _ => return Ok(()),
        };
        Err(mistake("recursion", expr, message, "Remove one of the uses."))
    }

    fn check_arguments(&mut self, expr: &Expr, named: &NamedExpression, arguments: &[Expr]) -> Typing<()> {
        let name = spaced(&named.name);
        if let Some(extra) = arguments.get(named.parameters.len()) {
            let message = format!("“{name}” is given more values than it takes.");
            return Err(mistake("extra-argument", extra, message, format!("Remove “{extra}”.")));
        }
        if let Some(missing) = named.parameters[arguments.len()..].iter().find(|it| it.default.is_blank()) {
            let message = format!("“{name}” needs a value for {}.", spaced(&missing.name));
            return Err(mistake("missing-part", expr, message, "Choose one."));
        }
        // Only the text in hand has names to note and places to blame. The rest is checked where it is declared.
        if !self.is_copying {
            let start = self.emitted();
            for (argument, parameter) in arguments.iter().zip(&named.parameters) {
                self.expect(argument, &parameter.ty)?;
            }
            self.take_back(start);
        }
        Ok(())
    }

    /// What was given for the parameter in this place. There is none where a named expression is only being checked.
    pub(super) fn argument(&mut self, place: usize) -> Option<Typing> {
        let application = self.application?;
        let parameter = application.named.parameters.get(place)?;
        Some(self.copy_argument(application, place, parameter))
    }

    fn copy_argument(&mut self, application: &Application<'_, 'p>, place: usize, parameter: &Parameter) -> Typing {
        let at = match application.arguments.get(place) {
            Some(argument) => {
                self.spend(argument)?;
                let copy = |outer: &mut Typer<'_, 'p>| outer.expect(argument, &parameter.ty);
                self.elsewhere(application.vocabulary, application.within, application.settings[place], copy)?
            }
            None => {
                // With no arguments in reach, a default that names its own parameter cannot come back here.
                let outermost = self.vocabulary.outermost();
                let constant = |outer: &mut Typer<'_, 'p>| outer.constant(&parameter.default, &parameter.ty);
                let value = self.elsewhere(&outermost, self.application, self.setting, constant)?;
                self.push(parameter.ty.clone(), Op::Constant(value)).at
            }
        };
        application.first_copies.borrow_mut()[place].get_or_insert(at);
        Ok(self.kept_in_range(at, parameter))
    }

    fn kept_in_range(&mut self, at: ExprIx, parameter: &Parameter) -> Typed {
        let ty = parameter.ty.clone();
        let ends = match (parameter.range, &ty) {
            (Some(Range(least, most)), Type::Whole) => [least.ceil(), most.floor()].map(|end| Value::Whole(end as i32)),
            (Some(Range(least, most)), Type::Number) => {
                [least, most].map(|end| Value::Number((end as f32).clamp(f32::MIN, f32::MAX)))
            }
            _ => return Typed { at, ty },
        };
        let range = ends[0].as_number()..=ends[1].as_number();
        if matches!(self.op(at), Op::Constant(value) if range.contains(&value.as_number())) {
            return Typed { at, ty };
        }
        let [least, most] = ends.map(|end| self.push(ty.clone(), Op::Constant(end)).at);
        self.push(ty, Op::Math(Math::Clamp, vec![at, least, most]))
    }

    /// A formula of a named expression. `what` names it in a sentence: "The condition".
    pub(super) fn read(&mut self, formula: &Formula, what: &str) -> Typing<Expr> {
        if formula.is_blank() {
            let message = format!("{what} is not filled in.");
            return Err(mistake("missing-part", &Expr::name(""), message, "Choose it in the inspector."));
        }
        let expr = formula.parse()?;
        self.spend(&expr)?;
        Ok(expr)
    }

    fn spend(&mut self, expr: &Expr) -> Typing<()> {
        if !self.is_copying {
            return Ok(());
        }
        self.tables.inlined_parts += expr.descendants().take(MAX_INLINED_PARTS + 1).count();
        let message = if self.tables.inlined_parts - self.inlined_before > MAX_INLINED_PARTS {
            format!(
                "With its named conditions, values and queries written out, this has more than the limit of {MAX_INLINED_PARTS} parts."
            )
        } else if self.tables.inlined_parts as u64 > MAX_EXPANDED_PARTS {
            format!(
                "Written out wherever they are used, the named conditions, values and queries have more than the limit of {MAX_EXPANDED_PARTS} parts."
            )
        } else {
            return Ok(());
        };
        Err(mistake("over-limit", expr, message, "Use fewer inside each other, or keep a result in a variable."))
    }

    pub(super) fn refuse_depth(&self, expr: &Expr) -> Typing<()> {
        if !self.is_copying || self.depth <= MAX_DEPTH {
            return Ok(());
        }
        let message = format!(
            "With its named conditions, values and queries written out, this nests deeper than the limit of {MAX_DEPTH} levels."
        );
        Err(mistake("over-limit", expr, message, "Use fewer inside each other, or keep a result in a variable."))
    }
}

/// The bytes of a mistake in a named expression mean nothing in the text that uses it.
fn mistake_at_use(inner: Mistake, expr: &Expr, named: &NamedExpression) -> Mistake {
    if [BROKEN, "recursion", "over-limit"].contains(&inner.code) {
        return Mistake { span: expr.span.clone(), ..inner };
    }
    let message = format!("The {} “{}” has a mistake. {}", named.means.noun(), named.name, inner.message);
    mistake(BROKEN, expr, message, "Open it from the sidebar, and put that right.")
}
