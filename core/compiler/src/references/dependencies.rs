//! What a behaviour needs of its project, also through the behaviours that it calls.

use std::collections::{HashMap, HashSet};

use ethogram_model::project::{Id, Project};

use super::{Subject, each_reference};

/// What each behaviour names.
pub struct Dependencies(HashMap<Id, Vec<Subject>>);

impl Dependencies {
    pub fn of(project: &Project) -> Self {
        let mut uses: HashMap<Id, Vec<Subject>> = HashMap::new();
        each_reference(project, |reference| {
            if let Some(behaviour) = reference.site.behaviour {
                uses.entry(behaviour).or_default().extend(reference.subject.clone());
            }
        });
        Self(uses)
    }

    /// These behaviours and all that they name, also through calls, in the order in which it is met.
    pub fn reached_from(&self, behaviours: impl IntoIterator<Item = Id>) -> Vec<Subject> {
        let mut reached: Vec<Subject> = behaviours.into_iter().map(Subject::Behaviour).collect();
        let mut seen: HashSet<Subject> = reached.iter().cloned().collect();
        let mut next = 0;
        while let Some(subject) = reached.get(next) {
            let named = if let Subject::Behaviour(id) = subject { self.0.get(id) } else { None };
            reached.extend(named.into_iter().flatten().filter(|&named| seen.insert(named.clone())).cloned());
            next += 1;
        }
        reached
    }
}
