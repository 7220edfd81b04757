//! How the behaviour that was last inserted differs from what was asked for, as changes to accept one by one.

use std::collections::{BTreeMap, HashSet};

use egui::{ScrollArea, Ui};
use ethogram_core::Refusal;
use ethogram_core::library::{Adaptation, Change, Difference};
use ethogram_core::project::Id;

use crate::editor::context::highlights::Differences;
use crate::editor::context::{PanelState, Workspace, naming};
use crate::editor::widgets::theme::{ROW_HEIGHT, icon, tokens};
use crate::editor::widgets::{self, ListRow};

struct Adapting {
    adaptation: Adaptation,
    /// The sketch, if it was drawn only to be searched with.
    temporary_sketch: Option<Id>,
    differences: Vec<Difference>,
    /// The revision of the document that those are of.
    revision: Option<u64>,
    /// The texts of those that the designer has turned down.
    skipped: HashSet<String>,
}

impl Adapting {
    fn refresh(&mut self, workspace: &mut Workspace) {
        let revision = workspace.document.revision();
        if self.revision.replace(revision) == Some(revision) {
            return;
        }
        let project = workspace.project();
        let behaviour = self.adaptation.behaviour;
        self.differences = self.adaptation.differences(&project);
        self.differences.retain(|difference| !self.skipped.contains(&difference.text));
        let mut by_part: BTreeMap<Id, Vec<String>> = BTreeMap::new();
        let machine = project.behaviour(behaviour).and_then(|behaviour| behaviour.machine());
        for (part, text) in self.differences.iter().filter_map(|it| Some((it.part?, &it.text))) {
            let holders = machine.map(|machine| machine.ancestors(part)).unwrap_or_default();
            holders.into_iter().chain([part]).for_each(|id| by_part.entry(id).or_default().push(text.clone()));
        }
        workspace.highlights.differences = Some(Differences { behaviour, by_part });
    }
}

#[derive(Default)]
pub struct ChangesPanel {
    adapting: Option<Adapting>,
}

impl ChangesPanel {
    pub fn compare(&mut self, adaptation: Adaptation, temporary_sketch: Option<Id>) {
        let skipped = HashSet::new();
        self.adapting =
            Some(Adapting { adaptation, temporary_sketch, differences: Vec::new(), revision: None, skipped });
    }
}

fn icon_of(change: Option<Change>) -> &'static str {
    match change {
        Some(Change::Add(_)) => icon::PLUS,
        Some(Change::Remove(_) | Change::Unlink(..)) => icon::MINUS,
        Some(Change::Relabel(_)) => icon::PENCIL_SIMPLE,
        Some(Change::Link(..) | Change::Move(_)) => icon::ARROW_RIGHT,
        None => icon::NOT_EQUALS,
    }
}

impl PanelState for ChangesPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let project = workspace.project();
        let inserted = self.adapting.as_ref().and_then(|it| project.behaviour(it.adaptation.behaviour));
        let Some((behaviour, mut adapting)) = inserted.and_then(|it| Some((it, self.adapting.take()?))) else {
            let advice = "Insert a behaviour from the library, and this lists how it differs from what you asked for.";
            return widgets::empty(ui, icon::BOOKS, advice);
        };
        let is_done = widgets::padded(ui, |ui| {
            let summary = match adapting.differences.len() {
                0 => format!("“{}” has nothing left to change.", behaviour.name),
                _ => format!(
                    "“{}” differs from what you asked for. Take only the changes that you want.",
                    behaviour.name
                ),
            };
            let buttons = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                let is_done =
                    widgets::button(ui, icon::CHECK, "Done").on_hover_text("Clear this list, and the marks").clicked();
                if let Some(temporary_sketch) = adapting.temporary_sketch.and_then(|id| project.behaviour(id))
                    && naming::places_using(
                        &project,
                        &ethogram_core::references::Subject::Behaviour(temporary_sketch.id),
                    )
                    .is_empty()
                    && widgets::button(ui, icon::TRASH, "Delete the sketch").clicked()
                {
                    workspace.document.edit("delete the sketch", |project, _| {
                        project.behaviours.retain(|it| it.id != temporary_sketch.id)
                    });
                }
                is_done
            };
            let is_done = widgets::line_with(ui, |ui| _ = widgets::faint(ui, &summary), buttons);
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                adapting.differences.len(),
                |ui, shown| {
                    for place in shown {
                        let difference = adapting.differences[place].clone();
                        row(ui, workspace, &mut adapting, difference);
                    }
                },
            );
            is_done
        });
        self.adapting = (!is_done).then_some(adapting);
    }

    fn catch_up(&mut self, _: &egui::Context, workspace: &mut Workspace) {
        match &mut self.adapting {
            Some(adapting) => adapting.refresh(workspace),
            None => workspace.highlights.differences = None,
        }
    }
}

fn row(ui: &mut Ui, workspace: &mut Workspace, adapting: &mut Adapting, Difference { text, part, change }: Difference) {
    let (icon, icon_colour, mut is_opened) = (icon_of(change), Some(tokens(ui).warning), false);
    let sentence =
        |ui: &mut Ui| is_opened = ListRow { icon, icon_colour, text: &text, ..ListRow::default() }.show(ui).clicked();
    let (is_skipped, is_accepted) = widgets::line_with(ui, sentence, |ui| {
        let clicked = |button, verb: &str| widgets::labelled(button, &format!("{verb}: {text}")).clicked();
        let is_skipped = clicked(widgets::flat_button(ui, "", "Skip"), "Skip");
        (is_skipped, change.is_some() && clicked(widgets::flat_button(ui, icon::CHECK, "Accept"), "Accept"))
    });
    let adaptation = &adapting.adaptation;
    if let Some(change) = change.filter(|_| is_accepted) {
        let result =
            workspace.document.try_edit("accept a change", |project, ids| adaptation.accept(change, project, ids));
        result.unwrap_or_else(|Refusal(why)| workspace.notify(why));
    } else if is_opened {
        workspace.reveal(adaptation.behaviour, part);
    } else if is_skipped {
        adapting.skipped.insert(text);
        adapting.revision = None;
    }
}
