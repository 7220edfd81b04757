//! What a behaviour needs of its project, also through the behaviours, named expressions and rates that it uses.

use std::collections::{HashMap, HashSet};

use ethogram_model::project::{Id, Project};

use super::{Subject, each_reference};
use crate::finding::Site;

/// What each behaviour, named expression and variable of the agent names.
pub struct Dependencies(HashMap<Subject, Vec<Subject>>);

impl Site {
    /// The behaviour, named expression or variable of the agent that it lies in. The rest is no part of an agent.
    pub fn user(&self, project: &Project) -> Option<Subject> {
        let named = || Some(Subject::Expression(project.expression(self.part?)?.id));
        let variable = || Some(Subject::Variable { behaviour: None, name: self.variable.clone()? });
        self.behaviour.map(Subject::Behaviour).or_else(named).or_else(variable)
    }
}

impl Dependencies {
    pub fn of(project: &Project) -> Self {
        let mut uses: HashMap<Subject, Vec<Subject>> = HashMap::new();
        each_reference(project, |reference| {
            if let Some(user) = reference.site.user(project) {
                uses.entry(user).or_default().extend(reference.subject.clone());
            }
        });
        Self(uses)
    }

    /// These behaviours and all that they name, also through what they name, in the order in which it is met.
    pub fn reached_from(&self, behaviours: impl IntoIterator<Item = Id>) -> Vec<Subject> {
        self.reached_from_all(behaviours.into_iter().map(Subject::Behaviour).collect())
    }

    pub fn reached_from_all(&self, mut reached: Vec<Subject>) -> Vec<Subject> {
        let mut seen: HashSet<Subject> = reached.iter().cloned().collect();
        let mut next = 0;
        while let Some(subject) = reached.get(next) {
            let named = self.0.get(subject);
            reached.extend(named.into_iter().flatten().filter(|&named| seen.insert(named.clone())).cloned());
            next += 1;
        }
        reached
    }
}
