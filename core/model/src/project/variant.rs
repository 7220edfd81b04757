//! A named set of values for a behaviour's parameters.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Arguments, Behaviour, Formula, Id, find_named, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// The name of another variant of the same behaviour, whose values it has where it gives none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extends: Option<String>,
    /// By the name of a parameter, a constant.
    #[serde(default, rename = "with", skip_serializing_if = "is_default")]
    pub values: Arguments,
}

impl Variant {
    pub fn new(id: Id, name: &str) -> Self {
        Self { id, name: name.to_owned(), formerly: Vec::new(), extends: None, values: Arguments::new() }
    }

    /// The value that it gives a parameter itself.
    pub fn own_value(&self, parameter: &str) -> Option<&Formula> {
        self.values.get(parameter).filter(|value| !value.is_blank())
    }
}

impl Behaviour {
    pub fn variant(&self, id: Id) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.id == id)
    }

    pub fn variant_mut(&mut self, id: Id) -> Option<&mut Variant> {
        self.variants.iter_mut().find(|variant| variant.id == id)
    }

    pub fn variant_named(&self, name: &str) -> Option<&Variant> {
        find_named(&self.variants, name)
    }

    /// A variant, and then those that it extends, the nearest first. A circle is followed once.
    pub fn lineage<'a>(&'a self, variant: &'a Variant) -> Vec<&'a Variant> {
        let mut lineage = vec![variant];
        let mut last = variant;
        while let Some(parent) = last.extends.as_deref().and_then(|name| self.variant_named(name))
            && lineage.iter().all(|known| known.id != parent.id)
        {
            lineage.push(parent);
            last = parent;
        }
        lineage
    }

    /// A parameter's value in a variant, with the variant that gives it. With none, the parameter has its default.
    pub fn value_in<'a>(&'a self, variant: &'a Variant, parameter: &str) -> Option<(&'a Formula, &'a Variant)> {
        self.lineage(variant).into_iter().find_map(|giver| Some((giver.own_value(parameter)?, giver)))
    }
}
