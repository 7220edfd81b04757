//! The breakpoints. They last as long as the project is open.

use std::sync::Arc;

use ethogram_core::project::{Does, Fact, Id, PartFact, Project};
use ethogram_core::recording::{Breakpoint, Breakpoints, Edition};

use crate::editor::context::Workspace;

#[derive(Default)]
pub struct BreakpointList {
    pub list: Vec<Breakpoint>,
    armed: Breakpoints,
    armed_for: Option<(Vec<Breakpoint>, Arc<Project>, ethogram_core::project::Venue)>,
}

impl BreakpointList {
    pub fn armed(&mut self, edition: &Edition) -> &Breakpoints {
        let is_current = |(list, project, venue): &(Vec<_>, _, _)| {
            *list == self.list && Arc::ptr_eq(project, &edition.project) && *venue == edition.venue
        };
        if !self.armed_for.as_ref().is_some_and(is_current) {
            self.armed = Breakpoints::new(&self.list, edition);
            self.armed_for = Some((self.list.clone(), Arc::clone(&edition.project), edition.venue));
        }
        &self.armed
    }

    /// Whether a part's breakpoint is enabled, if it has one.
    pub fn on(&self, part: (Id, Id)) -> Option<bool> {
        self.list.iter().filter(|breakpoint| is_on(breakpoint, part)).map(|breakpoint| breakpoint.enabled).max()
    }
}

fn is_on(breakpoint: &Breakpoint, ids: (Id, Id)) -> bool {
    breakpoint.on.part().is_some_and(|fact| (fact.behaviour, fact.part) == ids)
}

pub fn toggle(workspace: &mut Workspace) {
    let Some(ids @ (behaviour, part)) = workspace.selected_part() else { return };
    let breakpoints = &mut workspace.run.breakpoints;
    if breakpoints.on(ids).is_some() {
        breakpoints.list.retain(|breakpoint| !is_on(breakpoint, ids));
    } else {
        let on = Fact::Part(PartFact { behaviour, part, does: Does::Begins });
        breakpoints.list.push(Breakpoint { on, agent: None, enabled: true });
    }
}
