//! Giving a behaviour or a state its values for the game model's descriptors.

use egui::Ui;
use ethogram_core::library::Suggestion;
use ethogram_core::project::{Descriptor, Range, Rating, Ratings, Scale};
use ethogram_core::words::titled;

use super::Form;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

pub fn value_field(ui: &mut Ui, label: &str, scale: &Scale, value: &mut Rating) {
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
pub fn ratings_form(ui: &mut Ui, descriptors: &[Descriptor], ratings: &mut Ratings, suggestions: &[Suggestion]) {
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
    pub fn ratings(&self, ui: &mut Ui, ratings: &mut Ratings) {
        let descriptors = &self.vocabulary.model().descriptors;
        let opened = ui.make_persistent_id("descriptors");
        if !ratings.is_empty() || ui.data(|data| data.get_temp(opened)).unwrap_or(false) {
            ratings_form(ui, descriptors, ratings, &[]);
        } else if !descriptors.is_empty() && widgets::section_adding(ui, "Descriptors", "Give it descriptors").clicked()
        {
            ui.data_mut(|data| data.insert_temp(opened, true));
        }
    }
}
