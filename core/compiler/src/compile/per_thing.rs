//! Variables that have a value for each other thing: how they are declared, read and set.

use ethogram_model::expression::Expr;
use ethogram_model::project::{Formula, Type, Variable};
use ethogram_runtime::internal::definition::{ExprIx, Op, PerThing, VariableRef};
use ethogram_runtime::internal::limits::MAX_THINGS_KEPT;

use super::lowering::Lowering;
use super::typing::{Typer, Typing, mistake};
use crate::words::spaced;

impl Lowering<'_, '_> {
    pub(super) fn per_thing(&mut self, variable: &Variable) -> Option<PerThing> {
        let capacity = variable.per_thing?;
        let name = &variable.name;
        if self.vocabulary.behaviour.is_some() {
            let message = format!("“{name}” belongs to one behaviour, so it cannot have a value for each thing.");
            self.error("misplaced", message, "Add it to the variables that all behaviours share.");
            return None;
        }
        if !(1..=MAX_THINGS_KEPT).contains(&capacity) {
            let message =
                format!("The number of things for “{name}” is not between 1 and the limit of {MAX_THINGS_KEPT}.");
            self.error("over-limit", message, "Change it.");
        }
        let considering = self.vocabulary.considering();
        let outside = std::mem::replace(&mut self.vocabulary, considering);
        let rate = self.optional(&variable.rate, &Type::Number);
        self.vocabulary = outside;
        Some(PerThing { capacity, rate })
    }

    /// What a Set changes. `of` is the thing whose value that is, if the variable has one for each.
    pub(super) fn assignment_for(&mut self, name: &str, of: &Formula, value: &Formula) -> (VariableRef, ExprIx) {
        let meaning = self.vocabulary.meaning(name, None);
        let per_thing = meaning.and_then(|meaning| self.vocabulary.per_thing(meaning));
        let place = meaning.and_then(|meaning| self.vocabulary.variable_ref(meaning));
        let (Some(variable), Some(VariableRef::Agent(place))) = (per_thing, place) else {
            if place.is_some() && !of.is_blank() {
                let message = format!("“{name}” has one value, and this sets it for one thing.");
                self.error("misplaced", message, "Give the variable a value for each thing, or take the thing away.");
            }
            return self.assignment(name, value);
        };
        self.note_name(name, &variable.name);
        let thing = self.required(of, &Type::Thing, "The thing that it is set for");
        (VariableRef::Entry { variable: place, thing }, self.required(value, &variable.ty, "The new value"))
    }

    /// For where a variable is named, and no thing can be.
    pub(super) fn refuse_per_thing(&mut self, name: &str) {
        if self.vocabulary.meaning(name, None).is_some_and(|meaning| self.vocabulary.per_thing(meaning).is_some()) {
            let message =
                format!("“{name}” has a value for each thing, and only a variable with one value can stand here.");
            self.error("misplaced", message, "Choose another variable.");
        }
    }
}

impl Typer<'_, '_> {
    /// The value of the agent's variable in this place, for a thing.
    pub(super) fn entry(&mut self, expr: &Expr, place: usize, arguments: &[Expr]) -> Typing {
        let variable = &self.vocabulary.project.variables[place];
        let name = spaced(&variable.name);
        match arguments {
            [thing] => {
                let thing = self.expect(thing, &Type::Thing)?;
                Ok(self.push(variable.ty.clone(), Op::Entry { variable: place as u32, thing }))
            }
            [] => {
                Err(mistake("missing-part", expr, format!("“{name}” has a value for each thing."), "Choose the thing."))
            }
            [_, extra, ..] => {
                let message = format!("“{name}” is given more values than it takes.");
                Err(mistake("extra-argument", extra, message, format!("Remove “{extra}”.")))
            }
        }
    }
}
