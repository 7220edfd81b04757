//! The breakpoints, as a list to edit.

use egui::Ui;
use ethogram_core::project::Fact;
use ethogram_core::recording::{Breakpoint, ProbeScope};

use crate::editor::context::formulas::unchosen;
use crate::editor::context::{PanelState, Workspace, commands};
use crate::editor::forms::fact;
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item};

#[derive(Default)]
pub struct BreakpointsPanel;

impl PanelState for BreakpointsPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (project, Some(recording)) = (workspace.project(), workspace.run.recording()) else {
            return widgets::empty(ui, icon::RECORD, "Breakpoints can be set once the project can run.");
        };
        let agents: Vec<_> = recording.journal().agents().map(|(thing, name)| (Some(thing), name.to_owned())).collect();
        let (edition, in_arena) = (recording.edition().clone(), recording.now().world().is_some());
        let problems = workspace.run.breakpoints.armed(&edition).problems.clone();
        let (list, scope) = (&mut workspace.run.breakpoints.list, ProbeScope::new(&project, edition.venue));
        widgets::scrolled(ui, |ui| {
            if widgets::section_adding(ui, "Pause when", "Add a breakpoint").clicked() {
                list.push(Breakpoint { on: Fact::Holds(unchosen()), agent: None, enabled: true });
            }
            if list.is_empty() {
                let key = commands::BREAKPOINT.shortcut_text(ui);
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
                        let shown =
                            all().find(|agent| agent.0 == breakpoint.agent).map_or("Gone".into(), |agent| agent.1);
                        let items = || all().map(|(thing, name)| Item::new(thing, name)).collect();
                        breakpoint.agent =
                            widgets::pick(ui, &format!("{label}, for"), &shown, items).unwrap_or(breakpoint.agent);
                    }
                    ui.vertical(|ui| fact::ui(ui, &label, &mut breakpoint.on, &project, &scope.vocabulary()));
                    kept
                };
                let kept = ui.push_id(place, |ui| ui.horizontal_top(row).inner).inner;
                if let Some((_, problem)) = problems.iter().find(|problem| problem.0 + 1 == place) {
                    widgets::notice(
                        ui,
                        icon::WARNING,
                        tokens(ui).warning,
                        &problem.replace(" in the inspector", " above"),
                    );
                }
                kept
            });
        });
    }
}
