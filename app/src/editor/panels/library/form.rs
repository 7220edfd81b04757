//! The form for what a behaviour should do. The query as a whole has one, and so can each part of a sketch.

use std::collections::BTreeSet;

use egui::Ui;
use ethogram_core::library::{Closeness, Combine, Costs, Criteria, DescriptorCriterion, Library};
use ethogram_core::project::Descriptor;
use ethogram_core::words::titled;

use crate::editor::forms::ratings::value_field;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

/// All but the words. `whose` ends each label, to tell one form from another: " for Patrol".
pub(super) fn ui(ui: &mut Ui, criteria: &mut Criteria, library: &Library, whose: &str) {
    let adder = widgets::section_adding(ui, "Descriptors", &format!("Ask for a descriptor{whose}"));
    let unasked = || {
        let is_free = |it: &Descriptor| criteria.descriptors.iter().all(|asked| asked.name != it.name);
        let item = |it: Descriptor| Item::new(DescriptorCriterion::new(&it.name, it.scale.usual()), titled(&it.name));
        library.descriptors().into_iter().filter(is_free).map(item).collect()
    };
    let added = widgets::pick_from(&adder, "", unasked);
    criteria.descriptors.extend(added);
    criteria.descriptors.retain_mut(|asked| {
        let name = titled(&asked.name);
        let row = |ui: &mut Ui| {
            widgets::choose(ui, &format!("How {name} is compared{whose}"), &mut asked.closeness, &Closeness::ALL);
            if let Some(descriptor) = library.descriptor(&asked.name) {
                value_field(ui, &format!("Wanted {name}{whose}"), &descriptor.scale, &mut asked.value);
            }
            !widgets::icon_button(ui, icon::X, &format!("Do not ask for {name}{whose}")).clicked()
        };
        widgets::property(ui, &name, row)
    });

    let adder = widgets::section_adding(ui, "Uses", &format!("Ask for a behaviour or action that it uses{whose}"));
    let unasked = || {
        let calls = library.cases.iter().flat_map(|case| &case.calls).map(|name| ("Behaviours", name));
        let actions = library.cases.iter().flat_map(|case| &case.actions).map(|name| ("Actions", name));
        let all: BTreeSet<_> = calls.chain(actions).filter(|(_, name)| !criteria.encloses.contains(name)).collect();
        all.into_iter().map(|(group, name)| Item::new(name.clone(), titled(name)).group(group)).collect()
    };
    let added = widgets::pick_from(&adder, "", unasked);
    criteria.encloses.extend(added);
    if !criteria.encloses.is_empty() {
        ui.horizontal_wrapped(|ui| {
            criteria.encloses.retain(|name| {
                let chip = widgets::button(ui, icon::X, &titled(name));
                !widgets::labelled(chip, &format!("Do not ask for {}{whose}", titled(name))).clicked()
            });
        });
    }
}

/// The weights and how they combine, once there are two things to weigh.
pub(super) fn scoring(ui: &mut Ui, criteria: &mut Criteria, shape: Option<&mut f64>, whose: &str) {
    let text = criteria.has_text().then_some(("Words".to_owned(), &mut criteria.text_weight));
    let descriptors = criteria.descriptors.iter_mut().map(|asked| (titled(&asked.name), &mut asked.weight));
    let uses = (!criteria.encloses.is_empty()).then_some(("Uses".to_owned(), &mut criteria.encloses_weight));
    let shape = shape.map(|weight| ("Shape".to_owned(), weight));
    let weights: Vec<(String, &mut f64)> = text.into_iter().chain(descriptors).chain(uses).chain(shape).collect();
    if weights.len() < 2 && weights.iter().all(|(_, weight)| **weight > 0.0) {
        return;
    }
    widgets::section(ui, "Weights", |_| ());
    ui.push_id("weights", |ui| {
        for (name, weight) in weights {
            let label = format!("Weight of {name}{whose}");
            widgets::property(ui, &name, |ui| widgets::number_field(ui, &label, weight, 0.0..=Costs::GREATEST, ""));
        }
    });
    let label = format!("How the parts are combined{whose}");
    widgets::property(ui, "Combine by", |ui| widgets::choose(ui, &label, &mut criteria.combine, &Combine::ALL));
}
