//! The settings of characters, scenarios and what stands in them. Each form edits a copy.

mod binding_list;
mod character;
mod kind;
mod live;
mod placed;
mod rules;
mod scenario;

use std::ops::RangeInclusive;

use egui::Ui;
use ethogram_core::Project;
use ethogram_core::names::stage::Part;
use ethogram_core::project::{Id, find_named};

use crate::editor::context::{Subject, Workspace, parts};
use crate::editor::forms::{behaviours, problem};
use crate::editor::widgets::map::Picked;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace, binding_to_show: &mut Option<String>) {
    let project = workspace.project();
    if let Subject::Character(id) = workspace.subject {
        return project
            .characters
            .iter()
            .filter(|it| it.id == id)
            .for_each(|it| character::show(ui, workspace, &project, it));
    }
    let Some(scenario) = workspace.scenario_in(&project) else { return };
    let picked = workspace.picked.filter(|_| workspace.subject == Subject::Arena);
    let live = workspace.running_world().and_then(|world| workspace.selected_thing(world)).filter(|_| picked.is_some());
    let is_picked = |id: Id| picked == Some(Picked::Placement(id));
    ui.push_id((picked, live.is_some()), |ui| {
        match (live, picked, scenario.things.iter().find(|it| is_picked(it.id))) {
            (Some(thing), ..) => live::show(ui, workspace, &project, thing),
            (_, _, Some(placement)) => placed::placement(ui, workspace, &project, scenario, placement),
            (_, Some(Picked::Route(place)), _) if place < scenario.routes.len() => {
                placed::route(ui, workspace, scenario, place)
            }
            (_, Some(Picked::Zone(place)), _) if place < scenario.zones.len() => {
                placed::zone(ui, workspace, &project, scenario, place)
            }
            _ => scenario::show(ui, workspace, &project, scenario, binding_to_show),
        }
    });
}

fn number(ui: &mut Ui, label: &str, value: &mut f64, range: RangeInclusive<f64>, unit: &str) {
    widgets::property(ui, label, |ui| field(ui, label, value, range, unit));
}

/// Dragging gives long fractions, which would make the file hard to read.
fn field(ui: &mut Ui, label: &str, value: &mut f64, range: RangeInclusive<f64>, unit: &str) {
    if widgets::number_field(ui, label, value, range.clone(), unit).dragged() {
        *value = ((*value * 10.0).round() / 10.0).clamp(*range.start(), *range.end());
    }
}

/// A number that can be switched off.
fn optional(ui: &mut Ui, [switch, label]: [&str; 2], value: &mut Option<f64>, usual: f64, range: RangeInclusive<f64>) {
    if widgets::checkbox(ui, switch, &mut value.is_some()).changed() {
        *value = value.xor(Some(usual));
    }
    value.iter_mut().for_each(|value| field(ui, label, value, range.clone(), "s"));
}

/// Chooses among names. One that is no longer among them is marked.
fn choose_name<'a>(ui: &mut Ui, label: &str, name: &mut String, names: impl Iterator<Item = &'a str> + Clone) {
    let shown = Shown::checked(name, names.clone().any(|other| other == name));
    if let Some(chosen) = widgets::pick_shown(ui, label, shown, || names.map(|name| Item::new(name, name)).collect()) {
        *name = chosen.to_owned();
    }
}

/// The same, where choosing none means something.
fn choose_optional<'a>(
    ui: &mut Ui,
    label: &str,
    name: &mut Option<String>,
    none: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) {
    let shown = name
        .as_deref()
        .map_or(Shown::Unset(none), |name| Shown::checked(name, names.clone().any(|other| other == name)));
    let items =
        || [Item::new(None, none)].into_iter().chain(names.clone().map(|name| Item::new(Some(name), name))).collect();
    if let Some(chosen) = widgets::pick_shown(ui, label, shown, items) {
        *name = chosen.map(str::to_owned);
    }
}

/// True if another was chosen.
fn choose_behaviour(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    name: &mut Option<String>,
    none: &str,
) -> bool {
    let before = name.clone();
    widgets::property(ui, "Behaviour", |ui| {
        let exists = |name: &str| find_named(&project.behaviours, name).is_some();
        let shown = name.as_deref().map_or(Shown::Unset(none), |name| Shown::checked(name, exists(name)));
        let all = || behaviours::items(project, |_| true).into_iter().map(|item| item.map(Some));
        let items = || [Item::new(None, none)].into_iter().chain(all()).collect();
        if let Some(chosen) = widgets::pick_shown(ui, "Behaviour", shown, items) {
            *name = chosen.map(|chosen| workspace.take_behaviour(chosen, false));
        }
        if let Some(behaviour) = name.as_ref().and_then(|name| find_named(&project.behaviours, name))
            && widgets::icon_button(ui, icon::ARROW_SQUARE_IN, &format!("Open {}", behaviour.name)).clicked()
        {
            workspace.reveal(behaviour.id, None);
        }
    });
    *name != before
}

/// A card for each item, with a button that removes it. A new one is scrolled to. `what` names one: "rule".
fn cards<T>(ui: &mut Ui, what: &str, items: &mut Vec<T>, contents: impl FnMut(&mut Ui, usize, &mut T)) {
    cards_asking(ui, what, items, 0, contents).map(|place| items.remove(place));
}

/// The same, but it only answers with the place of the item that is to be removed. The first `fixed` cannot be.
fn cards_asking<T>(
    ui: &mut Ui,
    what: &str,
    items: &mut [T],
    fixed: usize,
    mut contents: impl FnMut(&mut Ui, usize, &mut T),
) -> Option<usize> {
    let (mut removed, count, memory) = (None, items.len(), ui.make_persistent_id((what, "count")));
    let has_grown = ui.data(|data| data.get_temp(memory)).is_some_and(|before: usize| before + 1 == count);
    ui.data_mut(|data| data.insert_temp(memory, count));
    for (place, item) in items.iter_mut().enumerate() {
        let card = ui.push_id((what, place), |ui| {
            widgets::card(ui, |ui| {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                    if place >= fixed
                        && widgets::icon_button(ui, icon::X, &format!("Remove {what} {}", place + 1)).clicked()
                    {
                        removed = Some(place);
                    }
                    ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| contents(ui, place, item));
                });
            });
        });
        if has_grown && place + 1 == count {
            card.response.scroll_to_me(None);
        }
    }
    removed
}

fn part_name(ui: &mut Ui, workspace: &mut Workspace, label: &str, owner: Id, part: Part, present: &str) {
    if let Some(name) = widgets::property(ui, "Name", |ui| widgets::name_field(ui, label, present)) {
        parts::rename(workspace, owner, part, present, name);
    }
}

/// Those of a character or scenario, or with `about`, only those of one placed thing.
fn show_problems(ui: &mut Ui, workspace: &mut Workspace, owner: Id, about: Option<Id>) {
    let all =
        workspace.findings.at(None, Some(owner)).filter(|finding| about.is_none_or(|id| finding.related.contains(&id)));
    let findings: Vec<_> = all.take(8).cloned().collect();
    ui.push_id("problems", |ui| findings.iter().for_each(|finding| problem::card(ui, workspace, finding)));
}
