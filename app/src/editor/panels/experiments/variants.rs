//! Choosing the variants that an experiment compares, and who is given them.

use egui::Ui;
use ethogram_core::experiment::Variants;
use ethogram_core::project::{Behaviour, Id, Project, Venue};

use crate::editor::widgets;

#[derive(Default)]
pub(super) struct VariantsForm {
    /// None stands for the defaults.
    left_out: Vec<Option<Id>>,
    given_to: Option<Id>,
}

impl VariantsForm {
    pub fn ui(&mut self, ui: &mut Ui, project: &Project, behaviour: &Behaviour, venue: Venue) -> Variants {
        let variants = behaviour.variants.iter().map(|variant| (Some(variant.id), variant.name.as_str()));
        let mut tried = Vec::new();
        widgets::property(ui, "Variants", |ui| {
            for (variant, name) in [(None, "Default")].into_iter().chain(variants) {
                let mut is_in = !self.left_out.contains(&variant);
                widgets::labelled(widgets::checkbox(ui, name, &mut is_in), &format!("Compare {name}"));
                self.left_out.retain(|&other| other != variant);
                if is_in { tried.push(variant) } else { self.left_out.push(variant) }
            }
        });
        self.given_to.take_if(|id| project.character(*id).is_none());
        if let Venue::Scenario(_) = venue {
            let characters = project.characters.iter().map(|character| (Some(character.id), character.name.as_str()));
            let options = Vec::from_iter([(None, "All who run it")].into_iter().chain(characters));
            widgets::property(ui, "Given to", |ui| {
                widgets::choose(ui, "Who is given the variants", &mut self.given_to, &options)
            });
        }
        let given_to = self.given_to.filter(|_| matches!(venue, Venue::Scenario(_)));
        Variants { venue, behaviour: behaviour.id, tried, given_to }
    }
}
