//! Compiles expressions outside behaviours to scripts.

use std::sync::Arc;

use ethogram_compiler::compile::ArenaScope;
use ethogram_compiler::finding::{Finding, Site};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::expression::ExprKind;
use ethogram_model::project::offer::Verb;
use ethogram_model::project::*;
use ethogram_runtime::Value;
use ethogram_runtime::internal::definition::Op;

use super::Preparer;
use crate::arena::script::Script;
use crate::arena::stage::Order;

/// A scope with its vocabulary, which is worth building only once.
pub(super) struct Names<'a> {
    scope: &'a ArenaScope,
    pub vocabulary: Vocabulary<'a>,
}

impl<'a> Names<'a> {
    pub fn of(scope: &'a ArenaScope) -> Self {
        Self { scope, vocabulary: scope.vocabulary() }
    }
}

impl Preparer<'_> {
    /// Reports a mistake. The value is there if the formula is a constant.
    pub(super) fn typed(&mut self, vocabulary: &Vocabulary<'_>, formula: &Formula, ty: &Type) -> Option<Option<Value>> {
        let resolved = vocabulary.resolve(formula, Some(ty));
        if let Err(mistake) = resolved.ty {
            let site = Site { formula: Some((formula.clone(), mistake.span)), ..self.site() };
            let message = format!("{}{}", self.context, mistake.message);
            self.findings.push(Finding::error(mistake.code, site, message, mistake.remedy));
            return None;
        }
        Some(resolved.parts.last().and_then(|part| if let Op::Constant(value) = part.op { Some(value) } else { None }))
    }

    /// The parameter gives the type, the range, the value of a blank formula, and the name to report.
    pub(super) fn script(&mut self, names: &Names<'_>, formula: &Formula, wanted: &Parameter) -> Script {
        let stand_in = Script::Constant(Value::Nothing);
        let formula = if formula.is_blank() { &wanted.default } else { formula };
        if formula.is_blank() {
            self.error("missing-part", format!("No {} is given.", wanted.name), "Choose it in the inspector.");
            return stand_in;
        }
        match (self.typed(&names.vocabulary, formula, &wanted.ty), formula.parse().map(|expr| expr.kind)) {
            (Some(_), Ok(ExprKind::Text(text))) => Script::Text(text.into()),
            (Some(Some(value)), _) => {
                let range = wanted.range.map(|range| [range.0, range.1]);
                Script::Constant(value.conform(names.vocabulary.lower_type(&wanted.ty), range))
            }
            (Some(None), _) if self.compiles => {
                let compiled = names.scope.compile(formula, &wanted.ty, wanted.range);
                let script = |program| Script::Compiled {
                    program,
                    senses: Arc::clone(&names.scope.senses),
                    inputs: Arc::clone(&names.scope.inputs),
                };
                compiled.map(script).unwrap_or_else(|errors| {
                    errors.into_iter().take(1).for_each(|error| self.error(error.code, error.message, error.remedy));
                    stand_in
                })
            }
            _ => stand_in,
        }
    }

    pub(super) fn arguments(&mut self, names: &Names<'_>, given: &Invocation, parameters: &[Parameter]) -> Vec<Script> {
        let blank = Formula::default();
        parameters
            .iter()
            .map(|each| self.script(names, given.arguments.get(&each.name).unwrap_or(&blank), each))
            .collect()
    }

    pub(super) fn verb(&mut self, name: &str) -> Option<Verb> {
        self.found(Verb::named(name), "action of the arena", name, Verb::all().map(|verb| verb.name()))
    }

    pub(super) fn order(&mut self, names: &Names<'_>, action: &Invocation) -> Option<Order> {
        let verb = self.verb(&action.name)?;
        Some(Order { verb, arguments: self.arguments(names, action, &verb.action().parameters) })
    }
}
