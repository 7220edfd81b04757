//! The rows at the top of the table: each column's name, what a variant extends, and who runs it.

use egui::{Label, RichText, Ui};
use ethogram_core::project::{Behaviour, Character, Project, Variant, is_name_of};
use ethogram_core::references::Subject as Name;
use ethogram_core::tuning::{self, Column};

use super::{NAME_WIDTH, cell, width_of};
use crate::editor::context::{Edit, Naming, Workspace};
use crate::editor::widgets::theme::{self, icon, tokens};
use crate::editor::widgets::{self, Item, Shown};

pub(super) fn rows(
    ui: &mut Ui,
    workspace: &mut Workspace,
    project: &Project,
    behaviour: &Behaviour,
    columns: &[Column],
) {
    let variant_in = |column| if let Column::Variant(id) = column { behaviour.variant(id) } else { None };
    cell(ui, "corner", NAME_WIDTH, |ui| heading(ui, "Parameter"));
    for &column in columns {
        cell(ui, ("heading", column), width_of(column), |ui| match variant_in(column) {
            Some(variant) => {
                widgets::line_with(ui, |ui| heading(ui, &variant.name), |ui| menu(ui, workspace, behaviour, variant))
            }
            None => heading(ui, column.heading(behaviour)),
        });
    }
    ui.end_row();

    let mut row = |ui: &mut Ui, title: &str, control: fn(&mut Ui, &mut Workspace, &Project, &Behaviour, &Variant)| {
        cell(ui, title, NAME_WIDTH, |ui| _ = widgets::faint(ui, title));
        for &column in columns {
            cell(ui, (title, column), width_of(column), |ui| {
                variant_in(column).into_iter().for_each(|variant| control(ui, workspace, project, behaviour, variant))
            });
        }
        ui.end_row();
    };
    if !behaviour.variants.is_empty() {
        row(ui, "Extends", |ui, workspace, _, behaviour, variant| extends(ui, workspace, behaviour, variant));
        if !project.characters.is_empty() {
            row(ui, "Run by", run_by);
        }
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).font(theme::strong(12.5)).color(tokens(ui).text)).truncate());
}

fn menu(ui: &mut Ui, workspace: &mut Workspace, behaviour: &Behaviour, variant: &Variant) {
    let name = Name::Variant { behaviour: behaviour.id, id: variant.id };
    widgets::menu_button(ui, icon::DOTS_THREE, &format!("More for {}", variant.name), |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if widgets::menu_line(ui, icon::PENCIL_SIMPLE, "Rename…", "", true) {
            workspace.ask_to_rename(Naming::Existing(name.clone()), &variant.name);
        }
        if widgets::menu_line(ui, icon::COPY, "Duplicate", "", true) {
            workspace.add_variant_like(behaviour.id, variant);
        }
        if widgets::menu_line(ui, icon::TREE_STRUCTURE, "New variant that extends it", "", true) {
            workspace.add_variant(behaviour.id, Some(variant));
        }
        if widgets::menu_line(ui, icon::LIST_MAGNIFYING_GLASS, "Where is it used?", "", true) {
            workspace.find_uses(name.clone(), &variant.name);
        }
        if widgets::menu_line(ui, icon::TRASH, "Delete…", "", true) {
            workspace.ask_to_delete_variant(behaviour, variant);
        }
    });
}

fn extends(ui: &mut Ui, workspace: &mut Workspace, behaviour: &Behaviour, variant: &Variant) {
    let shown = match &variant.extends {
        Some(name) => Shown::checked(name, behaviour.variant_named(name).is_some()),
        None => Shown::Unset("Default"),
    };
    let items = || {
        let others = behaviour.variants.iter().filter(|other| tuning::can_extend(behaviour, variant.id, other));
        let others = others.map(|other| Item::new(Some(other.name.clone()), &other.name));
        [Item::new(None, "Default")].into_iter().chain(others).collect()
    };
    if let Some(parent) = widgets::pick_shown(ui, &format!("{} extends", variant.name), shown, items) {
        let id = variant.id;
        workspace.request(Edit::of_behaviour("change a variant", behaviour.id, move |behaviour, _| {
            behaviour.variant_mut(id).into_iter().for_each(|variant| variant.extends.clone_from(&parent));
            Ok(())
        }));
    }
}

/// The characters that have the variant, and a way to give it to another.
fn run_by(ui: &mut Ui, workspace: &mut Workspace, project: &Project, behaviour: &Behaviour, variant: &Variant) {
    let runs_it = |it: &Character| it.behaviour.iter().any(|name| is_name_of(&project.behaviours, name, behaviour));
    let has_it =
        |it: &Character| runs_it(it) && it.variant.iter().any(|name| is_name_of(&behaviour.variants, name, variant));
    let all = project.characters.iter().map(|character| project.completed(character));
    let (own, others): (Vec<_>, Vec<_>) = all.partition(|character| has_it(character));
    let names = Vec::from_iter(own.iter().map(|character| character.name.as_str())).join(", ");
    let shown = if names.is_empty() { Shown::Unset("No character") } else { Shown::Chosen(&names) };
    let item = |it: &Character| {
        let present = if runs_it(it) { &it.variant } else { &it.behaviour };
        let detail = present.as_ref().map(|present| format!("in place of {present}"));
        Item::new(it.clone(), &it.name).group("Give it to").detail(detail.unwrap_or_default())
    };
    let items = || others.iter().map(|character| item(character)).collect();
    if let Some(mut chosen) = widgets::pick_shown(ui, &format!("{} is run by", variant.name), shown, items) {
        chosen.behaviour = Some(behaviour.name.clone());
        chosen.variant = Some(variant.name.clone());
        workspace.request(Edit::new("change a character", |project| project.store_completed(chosen)));
    }
}
