//! The walk over a behaviour's variants, and the places that name one.

use ethogram_model::project::{Arguments, Behaviour, Variant};

use super::walk::Walker;
use super::{Owner, Subject, Usage};

impl<'p> Walker<'_, 'p, '_> {
    pub fn variants(&mut self, variants: &mut [Variant]) {
        let Some(behaviour) = self.vocabulary.behaviour else { return };
        for variant in variants {
            self.site.part = Some(variant.id);
            variant.extends.iter_mut().for_each(|name| self.variant_name(behaviour, name));
            self.tuned_values(behaviour, &mut variant.values);
        }
        self.site.part = None;
    }

    pub fn variant_name(&mut self, behaviour: &Behaviour, name: &mut String) {
        if let Some(variant) = behaviour.variant_named(name) {
            let subject = Subject::Variant { behaviour: behaviour.id, id: variant.id };
            self.name(name, Some(subject), &variant.name, Usage::Plain);
        }
    }

    /// Values for the parameters that an agent of a behaviour has, the inherited ones too.
    pub fn tuned_values(&mut self, behaviour: &'p Behaviour, values: &mut Arguments) {
        if values.is_empty() {
            return;
        }
        let mut undeclared = std::mem::take(values);
        for tunable in self.vocabulary.parameters_of(behaviour) {
            let mut given = Arguments::from_iter(undeclared.remove_entry(&tunable.parameter.name));
            let owner = Owner::Behaviour(tunable.declared_by);
            self.arguments(&mut given, Some(owner), std::slice::from_ref(tunable.parameter));
            values.append(&mut given);
        }
        self.arguments(&mut undeclared, None, &[]);
        undeclared.into_iter().for_each(|(name, value)| _ = values.entry(name).or_insert(value));
    }
}
