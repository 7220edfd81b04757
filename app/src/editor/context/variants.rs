//! Adding and deleting a behaviour's variants, and making parameters of its numbers.

use std::sync::Arc;

use ethogram_core::project::{Behaviour, Id, Parameter, Project, Variant};
use ethogram_core::references::{Owner, Subject as Name};
use ethogram_core::{Refusal, tuning};

use super::{Naming, Workspace};

impl Workspace {
    /// Adds a blank one, and asks what to call it.
    pub fn add_variant(&mut self, behaviour: Id, extends: Option<&Variant>) {
        let blank = Variant::new(self.document.fresh_id(), "Variant");
        self.add_variant_like(behaviour, &Variant { extends: extends.map(|parent| parent.name.clone()), ..blank });
    }

    pub fn add_variant_like(&mut self, behaviour: Id, pattern: &Variant) {
        let id = self.document.fresh_id();
        let cancel = self.way_back();
        let added = self.document.try_edit("add a variant", |project, _| {
            tuning::add_variant(
                project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?,
                Variant { id, ..pattern.clone() },
            )
        });
        match added {
            Ok(name) => self.ask_to_name_or(Name::Variant { behaviour, id }, &name, cancel),
            Err(Refusal(why)) => self.notify(why),
        }
    }

    pub fn ask_to_delete_variant(&mut self, behaviour: &Behaviour, variant: &Variant) {
        let owner = behaviour.id;
        let id = variant.id;
        self.ask_to_delete(Name::Variant { behaviour: owner, id }, &variant.name, move |project| {
            project.behaviour_mut(owner).into_iter().for_each(|owner| owner.variants.retain(|other| other.id != id))
        });
    }

    /// Adds a parameter, and asks what to call it. If a form has used its stand-in name since `before`, the two are
    /// one undo step.
    pub fn declare_parameter(&mut self, before: &Arc<Project>, behaviour: Id, parameter: Parameter) {
        let mut project = Project::clone(&self.project());
        let stand_in = parameter.name.clone();
        let Some(owner) = project.behaviour_mut(behaviour) else { return };
        owner.parameters.push(parameter);
        if self.project() != *before {
            self.document.retract();
        }
        let cancel = self.way_back();
        self.document.replace("add a parameter", project);
        let name = Name::Parameter { of: Owner::Behaviour(behaviour), name: stand_in.clone() };
        self.ask_to_name_new("parameter", Naming::New(name), &stand_in, cancel);
    }
}
