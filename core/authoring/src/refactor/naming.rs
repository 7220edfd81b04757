//! Moves an expression into a named condition or value.

use ethogram_compiler::vocabulary::{Meaning, Vocabulary};
use ethogram_compiler::words::free_name;
use ethogram_model::expression::{Expr, ExprKind, Function};
use ethogram_model::project::{Formula, Ids, Means, NamedExpression, Parameter, Type};
use ethogram_runtime::internal::limits::MAX_PARAMETERS;

/// A named expression that means the same, with a stand-in id, and the use of it to put in the expression's place.
///
/// What only this place knows becomes a parameter: its own variables, `it`, and questions about nodes and states.
/// There is none if the expression has a mistake, or would need too many parameters.
pub fn named_from(vocabulary: &Vocabulary<'_>, expr: &Expr, ty: &Type, name: &str) -> Option<(NamedExpression, Expr)> {
    // Read afresh, so that each part's bytes are those of the text that is resolved.
    let text = Formula::from(expr);
    let resolved = vocabulary.considering().resolve(&text, Some(ty));
    resolved.ty.ok()?;
    let is_local = |meaning| matches!(meaning, Meaning::Parameter(_) | Meaning::Variable(_) | Meaning::Bound(_));
    let locals = resolved.mentions.iter().filter(|mention| is_local(mention.meaning));
    let locals = locals.map(|mention| (mention.span.start, mention.meaning)).collect();
    let mut lifter = Lifter { vocabulary, locals, parameters: Vec::new(), arguments: Vec::new() };
    let mut body = text.parse().ok()?;
    lifter.lift(&mut body, false);

    let formula = Formula::from(&body);
    let means = if *ty == Type::YesNo { Means::Condition(formula) } else { Means::Value { ty: ty.clone(), formula } };
    let Lifter { parameters, arguments, .. } = lifter;
    let usage = if arguments.is_empty() { Expr::name(name) } else { ExprKind::Call(name.into(), arguments).into() };
    let named = NamedExpression { parameters, ..NamedExpression::new(Ids::seeded(0).fresh(), name, means) };
    (named.parameters.len() <= MAX_PARAMETERS).then_some((named, usage))
}

struct Lifter<'a, 'p> {
    vocabulary: &'a Vocabulary<'p>,
    /// Where each name that only this place knows begins, and what it stands for.
    locals: Vec<(usize, Meaning)>,
    parameters: Vec<Parameter>,
    arguments: Vec<Expr>,
}

impl Lifter<'_, '_> {
    /// `binds_it` says that `it` is the thing of a count or best within the expression.
    fn lift(&mut self, expr: &mut Expr, binds_it: bool) {
        if let Some(parameter) = self.parameter_for(expr, binds_it) {
            let place = self.arguments.iter().position(|argument| argument == expr).unwrap_or_else(|| {
                self.parameters.push(parameter);
                self.arguments.push(expr.clone());
                self.arguments.len() - 1
            });
            *expr = Expr::name(&self.parameters[place].name);
            return;
        }
        let is_survey = matches!(self.function_in(expr), Some(Function::Count | Function::Best));
        for (place, part) in expr.parts_mut().into_iter().enumerate() {
            self.lift(part, binds_it || (is_survey && place > 0));
        }
    }

    fn parameter_for(&self, expr: &Expr, binds_it: bool) -> Option<Parameter> {
        let (name, ty) = match (&expr.kind, self.function_in(expr)) {
            (ExprKind::It, _) if !binds_it => ("thing", Type::Thing),
            (_, Some(Function::InState)) => ("is in state", Type::YesNo),
            (_, Some(Function::TimeIn | Function::TimeHere)) => ("seconds", Type::Number),
            (ExprKind::Name(_), _) => {
                let &(_, meaning) = self.locals.iter().find(|local| local.0 == expr.span.start)?;
                return Some(Parameter::new(self.vocabulary.name_of(meaning), self.vocabulary.type_of_name(meaning)?));
            }
            _ => return None,
        };
        let is_taken = |name: &str| {
            self.vocabulary.meaning(name, None).is_some() || self.parameters.iter().any(|other| other.name == name)
        };
        Some(Parameter::new(&free_name(name, ' ', is_taken), ty))
    }

    fn function_in(&self, expr: &Expr) -> Option<Function> {
        let ExprKind::Call(name, _) = &expr.kind else { return None };
        let is_sensor = self.vocabulary.sensor(name).is_some_and(|sensor| !sensor.parameters.is_empty());
        Function::named(name).filter(|_| !is_sensor && self.vocabulary.applied(name).is_none())
    }
}
