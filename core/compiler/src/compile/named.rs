//! Checks named expressions where they are declared, and lowers the lists that can be queries.

use ethogram_model::expression::Function;
use ethogram_model::project::{Formula, Means, NamedExpression, ThingQuery, Topic, Type};
use ethogram_runtime::internal::definition::ExprIx;

use super::lowering::Lowering;
use super::query::refuse_many_scores;
use super::tables::Tables;
use crate::finding::Finding;
use crate::vocabulary::Vocabulary;

/// What is wrong with each, used or not. One that a behaviour uses also keeps that from running.
pub(super) fn findings(vocabulary: &Vocabulary<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut tables = Tables::new(vocabulary);
    for named in &vocabulary.project.expressions {
        let mut lowering = Lowering::new(vocabulary.within_expression(named), &mut tables, &mut findings);
        lowering.focus(Some(named.id));
        lowering.check_name(named);
        lowering.check_meaning(named);
    }
    findings
}

impl Lowering<'_, '_> {
    fn check_name(&mut self, named: &NamedExpression) {
        let name = &named.name;
        let vocabulary = &self.vocabulary;
        let rival =
            if vocabulary.shared.variables.get(name).is_some_and(|it| vocabulary.project.variables[it].name == *name) {
                "a variable"
            } else if vocabulary.sensor(name).is_some_and(|sensor| sensor.name == *name) {
                "a sensor"
            } else if Function::named(name).is_some() {
                "a function"
            } else {
                return;
            };
        self.error("duplicate-name", format!("“{name}” is also the name of {rival}."), "Rename one.");
    }

    fn check_meaning(&mut self, named: &NamedExpression) {
        let owner = format!("“{}”", named.name);
        self.parameters(&owner, Topic::Text(named.name.clone()), &named.parameters, &[Type::Things]);
        match &named.means {
            Means::Condition(formula) => _ = self.required(formula, &Type::YesNo, "The condition"),
            Means::Value { ty, formula } => {
                self.declared(&owner, ty, None, &[Type::Things]);
                self.required(formula, ty, "The value");
            }
            Means::Query(query) => self.check_query(query),
        }
    }

    /// Row by row, so that each mistake has its own place.
    fn check_query(&mut self, query: &ThingQuery) {
        self.typed(&Formula::default(), |_| refuse_many_scores(query));
        self.filtered_list(&query.among, &Formula::default(), "Where to look");
        for filter in query.filters.iter().filter(|filter| !filter.is_blank()) {
            self.typed(filter, |typer| typer.about_each(|typer| typer.formula(filter, Some(&Type::YesNo))));
        }
        for score in &query.scores {
            self.typed(&score.value, |typer| typer.about_each(|typer| typer.score(score)));
            self.optional(&score.weight, &Type::Number);
        }
    }

    /// A sensor's list or a query, with a filter about `it` that may be blank. A query's own filters come first.
    pub(super) fn filtered_list(&mut self, list: &Formula, filter: &Formula, what: &str) -> (ExprIx, Option<ExprIx>) {
        let candidates = self.typed(list, |typer| {
            let list = typer.read(list, what)?;
            typer.candidates(&list)
        });
        let own = (!filter.is_blank())
            .then(|| self.typed(filter, |typer| typer.about_each(|typer| typer.formula(filter, Some(&Type::YesNo)))));
        let own = own.flatten().map(|typed| typed.at);
        let Some(candidates) = candidates else { return (0, None) };
        let filter = self.typed(filter, |typer| Ok(typer.passing_all(&candidates.filters, own)));
        (candidates.list, filter.flatten())
    }
}
