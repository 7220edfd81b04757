//! The names that are written in named conditions, values and queries.

use ethogram_model::project::{Means, NamedExpression, Type};

use super::walk::Walker;

impl Walker<'_, '_, '_> {
    pub(super) fn named_expression(&mut self, named: &mut NamedExpression) {
        self.site.part = Some(named.id);
        self.parameters(&mut named.parameters);
        match &mut named.means {
            Means::Condition(formula) => self.formula(formula, None),
            Means::Value { ty, formula } => {
                self.formula(formula, Some(ty));
                self.ty(ty);
            }
            Means::Query(query) => {
                self.formula(&mut query.among, Some(&Type::Things));
                let considering = self.vocabulary.considering();
                self.scoped(&considering).formulas(&mut query.filters);
                for score in &mut query.scores {
                    if score.prefer.is_by_distance() {
                        self.implied_locator();
                    }
                    self.scoped(&considering).formula(&mut score.value, None);
                    self.formula(&mut score.weight, None);
                }
            }
        }
    }
}
