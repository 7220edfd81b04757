//! Needs and resource variables, built from drop-downs.

use egui::{Response, Ui};
use ethogram_core::edit::drives;
use ethogram_core::project::{End, Formula, Need, Span, Type};
use ethogram_core::vocabulary::Family;

use super::fold;
use crate::editor::forms::Form;
use crate::editor::forms::builder::{self, Wanted};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

fn resources(family: &Family<'_>) -> Vec<Item<usize>> {
    let items = family.resources.iter().zip(0..).map(|(member, place)| {
        let group = if member.item.among.is_blank() { "Part of the character" } else { "Things" };
        Item::new(place, &member.item.name).group(group).help(&member.item.note)
    });
    widgets::grouped(items.collect())
}

impl<'p> Form<'_, 'p> {
    /// `adding` is the button that offers the resources.
    pub(super) fn needs(
        &mut self,
        ui: &mut Ui,
        family: &Family<'p>,
        (original, needs): (&'p [Need], &mut Vec<Need>),
        adding: &Response,
    ) {
        let mut removed = None;
        for (place, (was, need)) in original.iter().zip(needs.iter_mut()).enumerate() {
            let words = family.need_words(was);
            let is_new = *was == Need::new(was.id, was.resource, &was.name);
            let delete = |ui: &mut Ui| {
                removed = removed.or(widgets::icon_button(ui, icon::TRASH, &format!("Do without {words}"))
                    .clicked()
                    .then_some(place));
            };
            if fold(ui, was.id, &words, is_new, delete) {
                let scope = self.vocabulary.with_needs(&original[..place]);
                ui.push_id(was.id, |ui| self.in_scope(&scope, |form| form.need(ui, family, need)));
                ui.separator();
            }
        }
        removed.into_iter().for_each(|place| _ = needs.remove(place));
        if let Some(resource) =
            widgets::pick_from(adding, "", || resources(family)).map(|place| &family.resources[place].item)
        {
            let name = drives::variable_name(resource, &self.vocabulary.with_needs(original));
            needs.push(Need::new(self.fresh_id(), resource.id, &name));
        }
    }

    fn need(&mut self, ui: &mut Ui, family: &Family<'p>, need: &mut Need) {
        let resource = family.resource(need.resource).map(|member| &member.item);
        let shown = resource.map_or(Shown::Broken("deleted"), |resource| Shown::Chosen(&resource.name));
        if let Some(place) =
            widgets::property(ui, "Resource", |ui| widgets::pick_shown(ui, "Resource", shown, || resources(family)))
        {
            let chosen = &family.resources[place].item;
            if chosen.among.is_blank() || need.name.is_empty() {
                let name = drives::variable_name(chosen, self.vocabulary);
                *need = Need { amount: need.amount.clone(), ..Need::new(need.id, chosen.id, &name) };
            }
            need.resource = chosen.id;
        }
        self.formula(ui, "Amount", &mut need.amount, Wanted::seconds().unit("").or_blank("all of it"));
        if resource.is_some_and(|resource| !resource.among.is_blank()) {
            self.name_of_part(ui, need.id, &need.name);
            self.in_scope(&self.vocabulary.considering(), |form| {
                form.properties(ui, "Required", &mut need.required);
                form.properties(ui, "Preferred", &mut need.preferred);
                form.ranges(ui, &mut need.ranges);
            });
        }
    }

    fn properties(&self, ui: &mut Ui, kind: &str, properties: &mut Vec<Formula>) {
        let lower = kind.to_lowercase();
        let (added, mut removed) =
            (widgets::section_adding(ui, kind, &format!("Add a {lower} property")).clicked(), None);
        for (place, property) in properties.iter_mut().enumerate() {
            let label = format!("{kind} property {}", place + 1);
            ui.horizontal_top(|ui| {
                removed =
                    removed.or(widgets::icon_button(ui, icon::X, &format!("Remove {lower} property {}", place + 1))
                        .clicked()
                        .then_some(place));
                builder::formula(ui, &label, property, &Wanted::condition(), self.vocabulary);
            });
        }
        removed.into_iter().for_each(|place| _ = properties.remove(place));
        properties.extend(added.then(Formula::default));
    }

    fn ranges(&self, ui: &mut Ui, ranges: &mut Vec<Span>) {
        let (added, mut removed) = (widgets::section_adding(ui, "Number ranges", "Add a range").clicked(), None);
        for (place, span) in ranges.iter_mut().enumerate() {
            ui.push_id(place, |ui| {
                self.formula(ui, "Number", &mut span.value, Wanted::of(Type::Number));
                self.bound(ui, "At least", &mut span.least, &mut span.soft_least);
                self.bound(ui, "At most", &mut span.most, &mut span.soft_most);
                let ends = [
                    (None, "Any will do"),
                    (Some(End::Lowest), "As low as possible"),
                    (Some(End::Highest), "As high as possible"),
                ];
                widgets::property(ui, "Best", |ui| {
                    widgets::choose(ui, "Ordering", &mut span.best, &ends);
                    removed = removed.or(widgets::icon_button(ui, icon::X, &format!("Remove range {}", place + 1))
                        .clicked()
                        .then_some(place));
                });
            });
        }
        removed.into_iter().for_each(|place| _ = ranges.remove(place));
        ranges.extend(added.then(Span::default));
    }

    fn bound(&self, ui: &mut Ui, label: &str, bound: &mut Formula, soft: &mut bool) {
        self.formula(ui, label, bound, Wanted::of(Type::Number).or_blank("no limit"));
        if !bound.is_blank() {
            let kinds = [(false, "Firm: required"), (true, "Soft: preferred")];
            widgets::property(ui, "", |ui| widgets::choose(ui, &format!("{label}, firm or soft"), soft, &kinds));
        }
    }
}
