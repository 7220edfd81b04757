//! The answer to "where is this used?".

use egui::Ui;
use ethogram_core::check::Site;
use ethogram_core::names::Subject as Name;
use ethogram_core::project::{Behaviour, NodeKind, Work};

use super::naming::places_using;
use super::theme::{ROW_HEIGHT, icon};
use super::{Subject, Workspace, widgets};

#[derive(Default)]
pub(super) struct Uses {
    asked: Option<(Name, String)>,
    /// The places, and the revision in which they were found.
    found: Option<(u64, Vec<(Site, String)>)>,
}

impl Uses {
    pub fn look_for(&mut self, name: Name, present: &str) {
        *self = Self { asked: Some((name, present.to_owned())), found: None };
    }
}

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (project, revision) = (workspace.project(), workspace.document.revision());
    let Uses { asked: Some((name, present)), found } = &mut workspace.uses else {
        let advice = "Select something and choose “Where is this used?” in the Edit menu.";
        return widgets::empty(ui, icon::LIST_MAGNIFYING_GLASS, advice);
    };
    found.take_if(|found| found.0 != revision && !ui.input(|input| input.pointer.any_down()));
    let (_, places) = found.get_or_insert_with(|| (revision, places_using(&project, name)));
    if places.is_empty() {
        return widgets::empty(ui, icon::LIST_MAGNIFYING_GLASS, &format!("Nothing uses “{present}”."));
    }
    let mut chosen = None;
    widgets::padded(ui, |ui| {
        widgets::title(ui, &format!("Uses of “{present}”"), &places.len().to_string());
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, places.len(), |ui, shown| {
            for (site, place) in &places[shown] {
                if widgets::list_row(ui, icon::ARROW_BEND_DOWN_RIGHT, place, false).clicked() {
                    chosen = Some(site.clone());
                }
            }
        });
    });
    if let Some(site) = chosen {
        workspace.visit(&site);
    }
}

/// Asks about what the inspector shows: a character, what the selected node uses, or else the open behaviour.
pub(super) fn of_selection(workspace: &mut Workspace) {
    let project = workspace.project();
    let character = project.characters.iter().find(|character| workspace.subject == Subject::Character(character.id));
    let of_behaviour = |behaviour: &Behaviour| (Name::Behaviour(behaviour.id), behaviour.name.clone());
    let in_diagram = |behaviour: &Behaviour| {
        let id = *workspace.selection.first()?;
        let work = match (behaviour.tree(), behaviour.machine()) {
            (Some(tree), _) => match &tree.nodes.get(&id)?.kind {
                NodeKind::Action(action) => Some(Work::Action(action.clone())),
                NodeKind::Call(call) => Some(Work::Call(call.clone())),
                NodeKind::Send(sent) => return Some((Name::Event(sent.event.name.clone()), sent.event.name.clone())),
                _ => None,
            },
            _ => None,
        };
        match work {
            Some(Work::Action(action)) => Some((Name::Action(action.name.clone()), action.name)),
            Some(Work::Call(call)) => project.behaviour_named(&call.name).map(of_behaviour),
            None => Some((
                Name::Part { behaviour: behaviour.id, id },
                ethogram_core::words::Words::plain().part(behaviour, id)?,
            )),
        }
    };
    let asked = character.map(|character| (Name::Character(character.id), character.name.clone())).or_else(|| {
        workspace.behaviour().map(|behaviour| in_diagram(behaviour).unwrap_or_else(|| of_behaviour(behaviour)))
    });
    if let Some((name, present)) = asked {
        workspace.find_uses(name, &present);
    }
}
