//! What a deletion takes with it, and what it leaves broken.

use std::collections::{BTreeSet, HashSet};

use ethogram_compiler::references::{Subject, sites_where};
use ethogram_compiler::words::Words;
use ethogram_model::project::{Behaviour, Graph, Id, Machine, Part, Project};

#[derive(Debug, Default, PartialEq)]
pub struct Losses {
    /// Nodes or states.
    pub parts: BTreeSet<Id>,
    pub transitions: BTreeSet<Id>,
    pub unseen: Vec<UnseenUse>,
}

/// A use that the level does not show, in words.
#[derive(Debug, PartialEq)]
pub struct UnseenUse {
    pub place: String,
    /// What it is, or what becomes of it.
    pub fate: &'static str,
}

impl Losses {
    /// `before` is one of the project's behaviours, and `level` the one that the designer is looking at.
    pub fn between(project: &Project, before: &Behaviour, after: &Behaviour, level: Option<Id>) -> Self {
        let mut losses = Self::default();
        let left: HashSet<Id> = after.parts().map(Part::id).collect();
        for part in before.parts().filter(|part| !left.contains(&part.id())) {
            match part {
                Part::Node(_) | Part::State(_) => _ = losses.parts.insert(part.id()),
                Part::Transition { .. } => _ = losses.transitions.insert(part.id()),
                // These are all in sight, and nothing is folded away in them.
                Part::InTable { .. } | Part::Drive(_) | Part::Program(_) | Part::Resource(_) => {}
            }
        }
        match &before.graph {
            Graph::Machine(machine) => losses.find_on_other_levels(before, machine, level),
            Graph::Tree(_) | Graph::Table(_) | Graph::Drives(_) => {}
        }
        losses.find_by_name(project, before.id);
        for test in &project.tests {
            let mut facts = test.expect.iter().flat_map(|it| it.that.facts()).filter_map(|fact| fact.part());
            if facts.any(|fact| fact.behaviour == before.id && losses.includes(fact.part)) {
                losses.unseen.push(UnseenUse { place: test.name.clone(), fate: "a test" });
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
                let place = format!("{ends}, {}", Words::plain().transition(transition));
                self.unseen.push(UnseenUse { place, fate });
            }
            if Some(state.id) != level && reaches(&state.initial) {
                self.unseen.push(UnseenUse { place: state.name.clone(), fate: "starts there" });
            }
        }
        if level.is_some() && reaches(&machine.initial) {
            self.unseen.push(UnseenUse { place: behaviour.name.clone(), fate: "starts there" });
        }
    }

    fn find_by_name(&mut self, project: &Project, own: Id) {
        let is_lost = |behaviour: Option<Id>, id: Id| behaviour == Some(own) && self.includes(id);
        let sites = sites_where(project, |reference| {
            let site = reference.site;
            matches!(reference.subject, Some(Subject::Part { behaviour, id }) if is_lost(Some(behaviour), id))
                && !site.part.is_some_and(|user| is_lost(site.behaviour, user))
        });
        self.unseen.extend(sites.iter().map(|site| UnseenUse { place: site.place(project), fate: "asks about it" }));
    }
}
