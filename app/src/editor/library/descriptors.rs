//! Defining a game model's descriptors, and giving a behaviour or a state its values.

use egui::Ui;
use ethogram_core::library::Suggestion;
use ethogram_core::project::{Descriptor, Project, Range, Rating, Ratings, Scale};
use ethogram_core::words::titled;

use crate::editor::inspector::Form;
use crate::editor::model::own_model;
use crate::editor::naming;
use crate::editor::theme::icon;
use crate::editor::widgets::{self, Item};

pub(super) fn value_field(ui: &mut Ui, label: &str, scale: &Scale, value: &mut Rating) {
    match (scale, value) {
        (Scale::Number(Range(least, most)), Rating::Number(number)) => {
            widgets::number_field(ui, label, number, least.min(*most)..=most.max(*least), "");
        }
        (Scale::Choice(options), Rating::Choice(name)) => {
            let items = || options.iter().map(|option| Item::new(option.clone(), option)).collect();
            if let Some(chosen) = widgets::pick(ui, label, name, items) {
                *name = chosen;
            }
        }
        (_, value) => *value = scale.usual(),
    }
}

/// A row for each descriptor, which has a value only once it is given one.
pub(super) fn ratings_form(ui: &mut Ui, descriptors: &[Descriptor], ratings: &mut Ratings, suggestions: &[Suggestion]) {
    let is_new = |it: &&Suggestion| !ratings.contains_key(&it.descriptor);
    let offered: Vec<&Suggestion> = suggestions.iter().filter(is_new).collect();
    let heading =
        |ui: &mut Ui| !offered.is_empty() && widgets::flat_button(ui, icon::SPARKLE, "Take the suggestions").clicked();
    if widgets::section(ui, "Descriptors", heading) {
        ratings.extend(offered.iter().map(|it| (it.descriptor.clone(), it.value.clone())));
    }
    if descriptors.is_empty() {
        widgets::faint(ui, "The game model defines none. They can be added in its panel.");
    }
    for Descriptor { name, scale, help } in descriptors {
        let title = titled(name);
        widgets::property(ui, &title, |ui| {
            match ratings.get_mut(name).filter(|value| scale.place_of(value).is_some()) {
                Some(value) => {
                    value_field(ui, &format!("Value of {title}"), scale, value);
                    widgets::icon_button(ui, icon::X, &format!("Leave {title} out"))
                        .clicked()
                        .then(|| ratings.remove(name));
                }
                None => {
                    let button = widgets::flat_button(ui, icon::PLUS, "Not given")
                        .on_hover_text(format!("{help} It is {scale}."));
                    widgets::labelled(button, &format!("Give {title} a value"))
                        .clicked()
                        .then(|| ratings.insert(name.clone(), scale.usual()));
                }
            }
            if let Some(it) =
                suggestions.iter().find(|it| it.descriptor == *name && ratings.get(name) != Some(&it.value))
            {
                let button = widgets::flat_button(ui, icon::SPARKLE, &format!("{}, like {}", it.value, it.from[0]));
                let button = button.on_hover_text(format!("Suggested from {}. Click to take it.", it.from.join(", ")));
                if widgets::labelled(button, &format!("Take the suggested {title}")).clicked() {
                    ratings.insert(name.clone(), it.value.clone());
                }
            }
        });
    }
}

impl Form<'_, '_> {
    /// For the inspector. It stays one line until it is opened or holds a value.
    pub(in crate::editor) fn ratings(&self, ui: &mut Ui, ratings: &mut Ratings) {
        let descriptors = &self.vocabulary.model().descriptors;
        let opened = ui.make_persistent_id("descriptors");
        if !ratings.is_empty() || ui.data(|data| data.get_temp(opened)).unwrap_or(false) {
            ratings_form(ui, descriptors, ratings, &[]);
        } else if !descriptors.is_empty() && widgets::section_adding(ui, "Descriptors", "Give it descriptors").clicked()
        {
            ui.data_mut(|data| data.insert_temp(opened, true));
        }
    }

    /// For the game model's panel. Values follow a descriptor or an option that is renamed.
    pub(in crate::editor) fn descriptor(&mut self, ui: &mut Ui, place: usize, editable: bool) {
        let all = &self.vocabulary.model().descriptors;
        let (original, mut edited) = (&all[place], all[place].clone());
        widgets::title(ui, &original.name, "Descriptor");
        if !editable {
            ui.label(format!("{} It is {}.", original.help, original.scale));
            return;
        }
        match widgets::property(ui, "Name", |ui| widgets::name_field(ui, "Name of the descriptor", &original.name)) {
            Some(name) if name.is_empty() || all.iter().any(|other| other.name == name) => {
                self.workspace.notify("Give it a name that no other descriptor has.");
            }
            Some(name) => edited.name = name,
            None => {}
        }
        let renamed_option = scale_form(ui, &mut edited.scale);
        widgets::property(ui, "Help", |ui| widgets::note_field(ui, "Help", &mut edited.help));
        widgets::faint(ui, "Behaviours and states can be given a value for it, by which the library finds them.");
        let old_name = &original.name;
        if widgets::button(ui, icon::TRASH, "Delete this descriptor").clicked() {
            self.workspace.document.edit("delete a descriptor", |project, _| {
                own_model(project).map(|model| model.descriptors.remove(place));
                project.change_ratings(|ratings| _ = ratings.remove(old_name));
            });
        } else if edited != *original {
            self.commit("change a descriptor", |project: &mut Project| {
                project.change_ratings(|ratings| {
                    let value = ratings.remove(old_name).map(|value| match &renamed_option {
                        Some([old, new]) if value == Rating::Choice(old.clone()) => Rating::Choice(new.clone()),
                        _ => value,
                    });
                    ratings.extend(value.map(|value| (edited.name.clone(), value)));
                });
                own_model(project).into_iter().for_each(|model| model.descriptors[place] = edited.clone());
            });
        }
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
