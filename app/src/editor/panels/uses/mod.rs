//! The answer to "where is this used?".

use egui::Ui;
use ethogram_core::finding::Site;
use ethogram_core::project::Project;
use ethogram_core::references::Subject as Name;

use crate::editor::context::naming::places_using;
use crate::editor::context::uses::Sought;
use crate::editor::context::{ModelKind, PanelState, Workspace, named};
use crate::editor::widgets::theme::{ROW_HEIGHT, icon};
use crate::editor::widgets::{self, Item};

#[derive(Default)]
pub struct UsesPanel {
    sought: Option<Sought>,
    /// The places, and the revision in which they were found.
    found: Option<(u64, Vec<(Site, String)>)>,
}

impl UsesPanel {
    pub fn look_for(&mut self, name: Name, present: &str) {
        *self = Self { sought: Some((name, present.to_owned())), found: None };
    }
}

impl PanelState for UsesPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (project, revision) = (workspace.project(), workspace.document.revision());
        let chosen = widgets::padded(ui, |ui| {
            let shown = self.sought.as_ref().map_or("", |sought| &sought.1);
            let picker = |ui: &mut Ui| widgets::pick(ui, "What to look for", shown, || everything_named(&project));
            if let Some((name, present)) = widgets::property(ui, "Uses of", picker) {
                self.look_for(name, &present);
            }
            let Self { sought, found } = self;
            let (name, present) = sought.as_ref()?;
            found.take_if(|found| found.0 != revision && !ui.input(|input| input.pointer.any_down()));
            let (_, places) = found.get_or_insert_with(|| (revision, places_using(&project, name)));
            if places.is_empty() {
                widgets::faint(ui, &format!("Nothing uses “{present}”."));
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            let list =
                egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, places.len(), |ui, shown| {
                    let mut chosen = None;
                    for (site, place) in &places[shown] {
                        if widgets::list_row(ui, icon::ARROW_BEND_DOWN_RIGHT, place, false).clicked() {
                            chosen = Some(site.clone());
                        }
                    }
                    chosen
                });
            list.inner
        });
        if let Some(site) = chosen {
            workspace.visit(&site);
        }
    }
}

fn everything_named(project: &Project) -> Vec<Item<Sought>> {
    let item = |name: Name, present: &String, icon| Item::new((name, present.clone()), present).icon(icon);
    let variable = |behaviour, name: &String| item(Name::Variable { behaviour, name: name.clone() }, name, icon::HASH);
    let mut items = Vec::new();
    for behaviour in &project.behaviours {
        items.push(item(Name::Behaviour(behaviour.id), &behaviour.name, widgets::icon_of(behaviour)));
        items.extend(
            behaviour.variables.iter().map(|it| variable(Some(behaviour.id), &it.name).detail(&behaviour.name)),
        );
    }
    items.extend(project.variables.iter().map(|it| variable(None, &it.name)));
    items.extend(
        project.expressions.iter().map(|it| item(Name::Expression(it.id), &it.name, named::icon_of(&it.means))),
    );
    items.extend(project.characters.iter().map(|it| item(Name::Character(it.id), &it.name, icon::PERSON)));
    items.extend(project.events.iter().map(|it| item(Name::Event(it.name.clone()), &it.name, icon::BROADCAST)));
    let model = project.game_model();
    for kind in ModelKind::ALL {
        items.extend(kind.listed(&model).into_iter().map(|(name, _)| item(kind.name(name), name, kind.icon())));
    }
    items
}
