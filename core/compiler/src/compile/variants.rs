//! Checks a behaviour's variants, and gives each the values of those that it extends.

use std::collections::HashMap;

use ethogram_model::project::{Behaviour, Id, Topic, Variant};
use ethogram_runtime::Value;
use ethogram_runtime::internal::definition as program;
use ethogram_runtime::internal::limits::MAX_VARIANTS;

use super::lowering::Lowering;
use crate::vocabulary::{Tunable, suggest};
use crate::words::spaced;

impl Lowering<'_, '_> {
    pub(super) fn variants(&mut self, lowered: &mut program::Behaviour) {
        let Some(behaviour) = self.vocabulary.behaviour else { return };
        let parameters = self.vocabulary.parameters_of(behaviour);
        lowered.inherited_parameters = parameters[behaviour.parameters.len()..].iter().map(|it| it.slot).collect();
        self.focus(None);
        if behaviour.variants.len() > MAX_VARIANTS {
            let message = format!("There are more than the limit of {MAX_VARIANTS} variants.");
            return self.error("over-limit", message, "Remove some.");
        }
        self.distinct("variant", behaviour.variants.iter().map(|variant| &variant.name));
        let mut own: HashMap<Id, HashMap<u32, Value>> = HashMap::new();
        for variant in &behaviour.variants {
            self.site.part = Some(variant.id);
            self.check_parent(behaviour, variant);
            own.insert(variant.id, self.own_values(variant, &parameters, &lowered.scope.variables));
        }
        self.focus(None);
        let lower = |variant: &Variant| {
            let lineage = behaviour.lineage(variant);
            let value = |slot: u32| lineage.iter().find_map(|giver| own[&giver.id].get(&slot).copied());
            program::Variant {
                id: variant.id.as_str().to_owned(),
                name: variant.name.clone(),
                formerly: variant.formerly.clone(),
                values: parameters.iter().filter_map(|it| Some((it.slot, value(it.slot)?))).collect(),
            }
        };
        lowered.variants = behaviour.variants.iter().map(lower).collect();
    }

    fn check_parent(&mut self, behaviour: &Behaviour, variant: &Variant) {
        let Some(written) = &variant.extends else { return };
        let name = &variant.name;
        let Some(parent) = behaviour.variant_named(written) else {
            let remedy = suggest(written, behaviour.variants.iter().map(|it| it.name.as_str()), "Choose another.");
            return self.error("unknown-name", format!("“{name}” extends “{written}”, which does not exist."), remedy);
        };
        self.note_name(written, &parent.name);
        if behaviour.lineage(parent).iter().any(|ancestor| ancestor.id == variant.id) {
            let message = format!("“{name}” extends “{}”, which leads back to it.", parent.name);
            self.error("recursion", message, "Have one of them extend nothing.");
        }
    }

    /// By the parameter's number among the variables.
    fn own_values(
        &mut self,
        variant: &Variant,
        parameters: &[Tunable<'_>],
        variables: &[program::Variable],
    ) -> HashMap<u32, Value> {
        let mut values = HashMap::new();
        for (name, formula) in variant.values.iter().filter(|(_, formula)| !formula.is_blank()) {
            let Some(tunable) = parameters.iter().find(|it| it.parameter.name == *name) else {
                let message = format!("There is no parameter “{name}”, so its value in “{}” is ignored.", variant.name);
                self.warn_about("extra-argument", vec![Topic::Text(name.clone())], message, "Remove the value.");
                continue;
            };
            let reported = self.findings.len();
            let value = self.constant(formula, &tunable.parameter.ty);
            for finding in &mut self.findings[reported..] {
                finding.message = format!("In the {} of “{}”: {}", spaced(name), variant.name, finding.message);
            }
            if let Some(declared) = variables.get(tunable.slot as usize) {
                values.insert(tunable.slot, value.conform(declared.ty, declared.range));
            }
        }
        values
    }
}
