//! Which character another is a kind of, and what it overrides.

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::project::{Character, find_named};
use ethogram_core::words::{capitalised, titled};

use crate::editor::context::{Edit, Subject, Workspace};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

/// `stored` is the character without what it inherits.
pub(super) fn parent(ui: &mut Ui, workspace: &mut Workspace, project: &Project, stored: &Character) {
    if project.characters.len() == 1 && stored.kind_of.is_none() {
        return;
    }
    let id = stored.id;
    let parent = stored.kind_of.as_ref().and_then(|name| find_named(&project.characters, name));
    widgets::property(ui, "Kind of", |ui| {
        let shown =
            stored.kind_of.as_deref().map_or(Shown::Unset("Nothing"), |name| Shown::checked(name, parent.is_some()));
        let items = || {
            let others = project.characters.iter().filter(|other| !project.counts_as(other, id));
            [Item::new(None, "Nothing")].into_iter().chain(others.map(|it| Item::new(Some(it.id), &it.name))).collect()
        };
        if let Some(chosen) = widgets::pick_shown(ui, "Kind of", shown, items) {
            workspace.request(Edit::new("change a character", move |project| project.make_kind_of(id, chosen)));
        }
        if let Some(parent) = parent
            && widgets::icon_button(ui, icon::ARROW_SQUARE_IN, &format!("Edit {}", parent.name)).clicked()
        {
            workspace.inspect(Subject::Character(parent.id));
        }
    });
}

/// A button for each thing that it has of its own, which gives that up.
pub(super) fn overrides(ui: &mut Ui, workspace: &mut Workspace, project: &Project, stored: &Character) {
    let Some(parent) = project.lineage(stored).nth(1).map(|parent| project.completed(parent)) else { return };
    let id = stored.id;
    let traits = stored.overridden();
    let properties = Vec::from_iter(stored.properties.iter().filter(|own| parent.property(&own.name).is_some()));
    let is_given_up = |ui: &mut Ui, text: &str| {
        let button =
            widgets::labelled(widgets::button(ui, icon::ARROW_COUNTER_CLOCKWISE, text), &format!("Inherit {text}"));
        button.on_hover_text(format!("Click to have it as {} does", parent.name)).clicked()
    };
    widgets::property(ui, "Overrides", |ui| {
        if traits.is_empty() && properties.is_empty() {
            widgets::faint(ui, "Nothing. Whatever you change here becomes its own.");
        }
        for what in traits.into_iter().filter(|what| is_given_up(ui, &capitalised(what.words()))) {
            workspace.request(Edit::new("change a character", move |project| {
                project.character_mut(id).into_iter().for_each(|character| character.inherit(what))
            }));
        }
        for name in properties.iter().map(|own| own.name.clone()).filter(|name| is_given_up(ui, &titled(name))) {
            workspace.request(Edit::new("change a character", move |project| {
                project.character_mut(id).into_iter().for_each(|it| it.properties.retain(|own| own.name != name))
            }));
        }
    });
}
