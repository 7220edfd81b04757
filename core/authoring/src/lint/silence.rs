//! Warnings that the designer has seen and accepted, each on its own part or variable, or else in the project.

use std::collections::HashSet;

use ethogram_compiler::finding::Finding;
use ethogram_model::project::{FindingKey, Id, Project, Variable};

/// Something that keeps the codes of the warnings that are silenced on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
    Part {
        behaviour: Id,
        id: Id,
    },
    /// With no behaviour, it is the agent's.
    Variable {
        behaviour: Option<Id>,
        name: &'a str,
    },
}

impl<'a> Holder<'a> {
    fn of(finding: &'a Finding) -> Option<Self> {
        let site = &finding.site;
        match &site.variable {
            Some(name) => Some(Self::Variable { behaviour: site.behaviour, name }),
            None => Some(Self::Part { behaviour: site.behaviour?, id: site.part? }),
        }
    }

    /// There are none on a parameter, a resource or anything inherited.
    fn codes_mut(self, project: &mut Project) -> Option<&mut Vec<String>> {
        let (variables, name) = match self {
            Self::Part { behaviour, id } => return project.behaviour_mut(behaviour)?.silenced_mut(id),
            Self::Variable { behaviour: Some(id), name } => (&mut project.behaviour_mut(id)?.variables, name),
            Self::Variable { behaviour: None, name } => (&mut project.variables, name),
        };
        Some(&mut variables.iter_mut().find(|variable| variable.name == name)?.silenced)
    }
}

/// Each silenced code with what holds it.
fn held_codes(project: &Project) -> HashSet<(Holder<'_>, &str)> {
    fn on_variables(behaviour: Option<Id>, all: &[Variable]) -> impl Iterator<Item = (Holder<'_>, &[String])> {
        all.iter().map(move |variable| (Holder::Variable { behaviour, name: &variable.name }, &variable.silenced[..]))
    }
    let in_behaviours = project.behaviours.iter().flat_map(|behaviour| {
        let holder = |id: Id| Holder::Part { behaviour: behaviour.id, id };
        let on_parts = behaviour.parts().map(move |part| (holder(part.id()), part.silenced()));
        on_variables(Some(behaviour.id), &behaviour.variables).chain(on_parts)
    });
    let holders = on_variables(None, &project.variables).chain(in_behaviours);
    holders.flat_map(|(holder, codes)| codes.iter().map(move |code| (holder, code.as_str()))).collect()
}

pub fn drop_silenced(project: &Project, findings: &mut Vec<Finding>) {
    let keys: HashSet<&FindingKey> = project.silenced.iter().collect();
    let held = held_codes(project);
    findings.retain(|finding| {
        let is_held = || Holder::of(finding).is_some_and(|holder| held.contains(&(holder, finding.code)));
        let is_listed = || !keys.is_empty() && keys.contains(&finding.key());
        finding.is_error() || !(is_held() || is_listed())
    });
}

/// Hides this kind of warning where this one stands. An error cannot be hidden.
pub fn silence(project: &mut Project, finding: &Finding) {
    fn add<T: PartialEq>(all: &mut Vec<T>, one: T) {
        all.extend((!all.contains(&one)).then_some(one));
    }
    if finding.is_error() {
        return;
    }
    match Holder::of(finding).and_then(|holder| holder.codes_mut(project)) {
        Some(codes) => add(codes, finding.code.to_owned()),
        None => add(&mut project.silenced, finding.key()),
    }
}
