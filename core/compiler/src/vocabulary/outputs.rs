//! What an action or a called behaviour gives back, and which variables can take it.

use ethogram_model::project::{Invoked, Type};

use super::{Stored, Vocabulary};

/// An output of an action, or a variable that a behaviour has marked as one.
#[derive(Clone, Copy, Debug)]
pub struct DeclaredOutput<'a> {
    pub name: &'a str,
    pub formerly: &'a [String],
    pub ty: &'a Type,
    /// Its place among the action's outputs, or among the compiled behaviour's variables.
    pub slot: u32,
}

impl DeclaredOutput<'_> {
    /// Whether a variable of this type can take it.
    pub fn fits(&self, ty: &Type) -> bool {
        self.ty == ty || (*self.ty == Type::Whole && *ty == Type::Number)
    }

    /// Finds by present name, or failing that by a former one.
    pub fn find(all: &[Self], name: &str) -> Option<Self> {
        let by_former_name = || all.iter().find(|output| output.formerly.iter().any(|former| former == name));
        all.iter().find(|output| output.name == name).or_else(by_former_name).copied()
    }
}

impl<'a> Vocabulary<'a> {
    /// In their declared order. An unknown action or behaviour has none.
    pub fn outputs(&self, invoked: Invoked<'_>) -> Vec<DeclaredOutput<'_>> {
        match invoked {
            Invoked::Action(invocation) => {
                let outputs = self.action(&invocation.name).into_iter().flat_map(|action| &action.outputs);
                let numbered = outputs.zip(0..);
                numbered.map(|(it, slot)| DeclaredOutput { name: &it.name, formerly: &[], ty: &it.ty, slot }).collect()
            }
            Invoked::Call(invocation) => {
                let Some(called) = self.called(&invocation.name) else { return Vec::new() };
                let numbered = called.variables.iter().zip(called.parameters.len() as u32..);
                numbered
                    .filter(|(variable, _)| variable.output)
                    .map(|(it, slot)| DeclaredOutput { name: &it.name, formerly: &it.formerly, ty: &it.ty, slot })
                    .collect()
            }
        }
    }

    /// The variables that an output can be put into.
    pub fn takers_of(&self, output: &DeclaredOutput<'_>) -> Vec<Stored<'a>> {
        let mut stored = self.stored();
        stored.retain(|variable| {
            output.fits(variable.ty)
                && !self.is_read_only(variable.meaning)
                && self.per_thing(variable.meaning).is_none()
        });
        stored
    }
}
