//! One descriptor of the game model.

use egui::Ui;
use ethogram_core::project::{Project, Range, Rating, Scale};

use crate::editor::context::naming;
use crate::editor::forms::Form;
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

/// Values follow a descriptor or an option that is renamed.
pub(super) fn ui(ui: &mut Ui, form: &mut Form<'_, '_>, place: usize, editable: bool) {
    let all = &form.vocabulary.model().descriptors;
    let (original, mut edited) = (&all[place], all[place].clone());
    widgets::title(ui, &original.name, "Descriptor");
    if !editable {
        ui.label(format!("{} It is {}.", original.help, original.scale));
        return;
    }
    match widgets::property(ui, "Name", |ui| widgets::name_field(ui, "Name of the descriptor", &original.name)) {
        Some(name) if name.is_empty() || all.iter().any(|other| other.name == name) => {
            form.workspace.notify("Give it a name that no other descriptor has.");
        }
        Some(name) => edited.name = name,
        None => {}
    }
    let renamed_option = scale_form(ui, &mut edited.scale);
    widgets::property(ui, "Help", |ui| widgets::note_field(ui, "Help", &mut edited.help));
    widgets::faint(ui, "Behaviours and states can be given a value for it, by which the library finds them.");
    let old_name = &original.name;
    if widgets::button(ui, icon::TRASH, "Delete this descriptor").clicked() {
        form.workspace.document.edit("delete a descriptor", |project, _| {
            project.own_model_mut().descriptors.remove(place);
            project.change_ratings(|ratings| _ = ratings.remove(old_name));
        });
    } else if edited != *original {
        form.commit("change a descriptor", |project: &mut Project| {
            project.change_ratings(|ratings| {
                let value = ratings.remove(old_name).map(|value| match &renamed_option {
                    Some([old, new]) if value == Rating::Choice(old.clone()) => Rating::Choice(new.clone()),
                    _ => value,
                });
                ratings.extend(value.map(|value| (edited.name.clone(), value)));
            });
            project.own_model_mut().descriptors[place] = edited.clone();
        });
    }
}

/// Gives the old and the new name of an option that is renamed.
fn scale_form(ui: &mut Ui, scale: &mut Scale) -> Option<[String; 2]> {
    let kinds = [(Scale::Number(Range(0.0, 1.0)), "A number"), (Scale::Choice(vec!["Option".into()]), "A choice")];
    widgets::property(ui, "It is", |ui| widgets::choose_kind(ui, "Kind of descriptor", scale, &kinds));
    let options = match scale {
        Scale::Choice(options) => options,
        Scale::Number(Range(least, most)) => {
            widgets::property(ui, "Range", |ui| {
                widgets::number_field(ui, "Least value", least, -1e9..=*most, "");
                widgets::number_field(ui, "Greatest value", most, *least..=1e9, "");
            });
            return None;
        }
    };
    if widgets::section_adding(ui, "Options", "Add an option").clicked() {
        options.push(naming::unused("Option", options.iter()));
    }
    let mut renamed = None;
    for (place, option) in options.clone().into_iter().enumerate() {
        let (label, mut typed) = (format!("Option {}", place + 1), None);
        let field = |ui: &mut Ui| typed = widgets::name_field(ui, &label, &option);
        if widgets::line_with(ui, field, |ui| widgets::icon_button(ui, icon::X, &format!("Remove {option}")).clicked())
        {
            options.retain(|other| *other != option);
        } else if let Some(name) = typed.filter(|name| !name.is_empty() && !options.contains(name)) {
            options.iter_mut().filter(|other| **other == option).for_each(|other| other.clone_from(&name));
            renamed = Some([option, name]);
        }
    }
    renamed
}
