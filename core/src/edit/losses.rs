//! What a deletion takes with it, and what it leaves broken.

use std::collections::{BTreeSet, HashSet};

use crate::names::{Subject, each_reference};
use crate::project::{Behaviour, Id, Machine, Project};
use crate::words::Words;

#[derive(Debug, Default, PartialEq)]
pub struct Losses {
    /// Nodes or states.
    pub parts: BTreeSet<Id>,
    pub transitions: BTreeSet<Id>,
    /// A line for each use that the level does not show: the place, a tab, and what becomes of it.
    pub unseen: Vec<String>,
}

fn parts(behaviour: &Behaviour) -> BTreeSet<Id> {
    let nodes = behaviour.tree().into_iter().flat_map(|tree| tree.nodes.keys());
    nodes.chain(behaviour.machine().into_iter().flat_map(|machine| machine.states.keys())).copied().collect()
}

fn transitions(behaviour: &Behaviour) -> BTreeSet<Id> {
    let states = behaviour.machine().into_iter().flat_map(|machine| machine.states.values());
    states.flat_map(|state| &state.transitions).map(|transition| transition.id).collect()
}

impl Losses {
    /// `before` is one of the project's behaviours, and `level` the one that the designer is looking at.
    pub fn between(project: &Project, before: &Behaviour, after: &Behaviour, level: Option<Id>) -> Self {
        let (parts, transitions) = (&parts(before) - &parts(after), &transitions(before) - &transitions(after));
        let mut losses = Self { parts, transitions, unseen: Vec::new() };
        if let Some(machine) = before.machine() {
            losses.find_on_other_levels(before, machine, level);
        }
        losses.find_by_name(project, before.id);
        for test in &project.tests {
            let mut facts = test.expect.iter().flat_map(|it| it.that.facts()).filter_map(|fact| fact.part());
            if facts.any(|fact| fact.behaviour == before.id && losses.includes(fact.part)) {
                losses.unseen.push(format!("{}\ta test", test.name));
            }
        }
        losses
    }

    fn includes(&self, id: Id) -> bool {
        self.parts.contains(&id) || self.transitions.contains(&id)
    }

    fn find_on_other_levels(&mut self, behaviour: &Behaviour, machine: &Machine, level: Option<Id>) {
        let here: HashSet<&Id> = machine.children(level).iter().collect();
        let reaches = |targets: &[Id]| targets.iter().any(|id| self.parts.contains(id));
        for state in
            machine.states.values().filter(|state| !here.contains(&state.id) && !self.parts.contains(&state.id))
        {
            for transition in state.transitions.iter().filter(|transition| reaches(&transition.targets)) {
                let fate = if self.transitions.contains(&transition.id) { "is deleted too" } else { "loses a target" };
                let ends = Words::plain().part(behaviour, transition.id).unwrap_or_default();
                self.unseen.push(format!("{ends}, {}\t{fate}", Words::plain().transition(transition)));
            }
            if Some(state.id) != level && reaches(&state.initial) {
                self.unseen.push(format!("{}\tstarts there", state.name));
            }
        }
        if level.is_some() && reaches(&machine.initial) {
            self.unseen.push(format!("{}\tstarts there", behaviour.name));
        }
    }

    fn find_by_name(&mut self, project: &Project, own: Id) {
        let mut sites = Vec::new();
        each_reference(project, |reference| {
            let is_lost = |behaviour: Option<Id>, id: Id| behaviour == Some(own) && self.includes(id);
            let site = reference.site;
            if matches!(reference.subject, Some(Subject::Part { behaviour, id }) if is_lost(Some(behaviour), id))
                && !site.part.is_some_and(|user| is_lost(site.behaviour, user))
            {
                sites.push(site.clone());
            }
        });
        sites.dedup();
        self.unseen.extend(sites.iter().map(|site| format!("{}\tasks about it", site.place(project))));
    }
}
