//! The breakpoints, and their panel. They last as long as the project is open.

use std::sync::Arc;

use egui::Ui;
use ethogram_core::project::{Does, Fact, Id, PartFact, Project};
use ethogram_core::recording::{Breakpoint, Breakpoints, Edition, ProbeScope};

use super::fact;
use crate::editor::theme::{icon, tokens};
use crate::editor::widgets::{self, Item};
use crate::editor::{Workspace, builder, run};

#[derive(Default)]
pub(in crate::editor) struct BreakpointList {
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

pub(in crate::editor) fn toggle(workspace: &mut Workspace) {
    let Some(ids @ (behaviour, part)) = workspace.selected_part() else { return };
    let breakpoints = &mut workspace.run.breakpoints;
    if breakpoints.on(ids).is_some() {
        breakpoints.list.retain(|breakpoint| !is_on(breakpoint, ids));
    } else {
        let on = Fact::Part(PartFact { behaviour, part, does: Does::Begins });
        breakpoints.list.push(Breakpoint { on, agent: None, enabled: true });
    }
}

pub(in crate::editor) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (project, Some(recording)) = (workspace.project(), workspace.run.recording()) else {
        return widgets::empty(ui, icon::RECORD, "Breakpoints can be set once the project can run.");
    };
    let agents: Vec<_> = recording.journal().agents().map(|(thing, name)| (Some(thing), name.to_owned())).collect();
    let (edition, in_arena) = (recording.edition().clone(), recording.now().world().is_some());
    let problems = workspace.run.breakpoints.armed(&edition).problems.clone();
    let (list, scope) = (&mut workspace.run.breakpoints.list, ProbeScope::new(&project, edition.venue));
    widgets::scrolled(ui, |ui| {
        if widgets::section_adding(ui, "Pause when", "Add a breakpoint").clicked() {
            list.push(Breakpoint { on: Fact::Holds(builder::unchosen()), agent: None, enabled: true });
        }
        if list.is_empty() {
            let key = run::BREAKPOINT.shortcut_text(ui);
            widgets::faint(
                ui,
                &format!("Select a node, state or transition and press {key}, or add a condition here."),
            );
        }
        let mut place = 0;
        list.retain_mut(|breakpoint| {
            place += 1;
            let label = format!("Breakpoint {place}");
            let row = |ui: &mut Ui| {
                let kept = !widgets::icon_button(ui, icon::TRASH, &format!("Remove breakpoint {place}")).clicked();
                widgets::switch(ui, &format!("{label}, enabled"), &mut breakpoint.enabled);
                if in_arena {
                    let all = || [(None, "Any agent".to_owned())].into_iter().chain(agents.iter().cloned());
                    let shown = all().find(|agent| agent.0 == breakpoint.agent).map_or("Gone".into(), |agent| agent.1);
                    let items = || all().map(|(thing, name)| Item::new(thing, name)).collect();
                    breakpoint.agent =
                        widgets::pick(ui, &format!("{label}, for"), &shown, items).unwrap_or(breakpoint.agent);
                }
                ui.vertical(|ui| fact::ui(ui, &label, &mut breakpoint.on, &project, &scope.vocabulary()));
                kept
            };
            let kept = ui.push_id(place, |ui| ui.horizontal_top(row).inner).inner;
            if let Some((_, problem)) = problems.iter().find(|problem| problem.0 + 1 == place) {
                widgets::notice(ui, icon::WARNING, tokens(ui).warning, &problem.replace(" in the inspector", " above"));
            }
            kept
        });
    });
}
