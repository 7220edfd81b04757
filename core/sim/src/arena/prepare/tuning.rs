//! Checks the variant that a character or a placed thing is given, and a placed one's own values.

use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_model::project::stage::Placement;
use ethogram_model::project::{Behaviour, Character, Id, Topic, Type, Variant};
use ethogram_runtime::Value;

use super::Preparer;
use crate::arena::stage::Tuning;

impl<'a> Preparer<'a> {
    pub(super) fn usual_tuning(&mut self, character: &Character) -> Tuning {
        let behaviour = character.behaviour.as_ref().and_then(|name| self.project.behaviour_named(name));
        let variant = behaviour.zip(character.variant.as_ref()).and_then(|(run, name)| self.variant(run, name));
        Tuning { variant: name_of(variant), values: Vec::new() }
    }

    pub(super) fn placed_tuning(&mut self, character: Id, placement: &Placement, behaviour: &'a Behaviour) -> Tuning {
        let variant = match &placement.variant {
            Some(name) => self.variant(behaviour, name),
            None if behaviour.variants.is_empty() => None,
            None => self.project.usual_variant_of(placement),
        };
        Tuning { variant: name_of(variant), values: self.own_values(character, placement, behaviour) }
    }

    fn variant(&mut self, behaviour: &'a Behaviour, name: &str) -> Option<&'a Variant> {
        if name.is_empty() {
            return None;
        }
        let known = behaviour.variants.iter().map(|variant| variant.name.as_str());
        self.found(behaviour.variant_named(name), &format!("variant of “{}”", behaviour.name), name, known)
    }

    fn own_values(&mut self, character: Id, placement: &Placement, behaviour: &'a Behaviour) -> Vec<(String, Value)> {
        let mut values = Vec::new();
        for (name, formula) in placement.arguments.iter().filter(|(_, formula)| !formula.is_blank()) {
            let vocabulary = self.vocabulary.get_or_insert_with(|| Vocabulary::new(self.project)).clone();
            let mut parameters = vocabulary.parameters_of(behaviour).into_iter().map(|it| it.parameter);
            let Some(parameter) = parameters.find(|parameter| parameter.name == *name) else {
                let message = format!("“{}” takes no “{name}”, so that value is ignored.", behaviour.name);
                let about =
                    vec![Topic::Character(character), Topic::Behaviour(behaviour.id), Topic::Text(name.clone())];
                self.warn("extra-argument", about, message, "Remove the value.");
                continue;
            };
            match self.typed(&vocabulary, formula, &parameter.ty) {
                Some(Some(_)) if parameter.ty == Type::Text => {
                    let message = format!("“{name}” is text, which a placed character cannot override.");
                    self.error("wrong-type", message, "Remove the value, and give it a variant that has the text.");
                }
                Some(Some(value)) => {
                    let range = parameter.range.map(|range| [range.0, range.1]);
                    values.push((name.clone(), value.conform(vocabulary.lower_type(&parameter.ty), range)));
                }
                Some(None) => {
                    let message =
                        format!("“{}” has to be worked out, and only a plain value can stand for “{name}”.", formula.0);
                    self.error("not-constant", message, "Give the value itself.");
                }
                None => {}
            }
        }
        values
    }
}

fn name_of(variant: Option<&Variant>) -> String {
    variant.map(|variant| variant.name.clone()).unwrap_or_default()
}
