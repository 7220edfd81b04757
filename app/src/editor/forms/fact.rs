//! Drop-downs for a fact, which a test expects and a breakpoint waits for.

use egui::Ui;
use ethogram_core::project::{Does, Fact, Id, PartFact, Project};
use ethogram_core::testing::{coverable, wording};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::part_name;

use super::builder::{self, Wanted};
use crate::editor::context::formulas::unchosen;
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item, Shown};

/// Every node, state and transition, under its behaviour.
pub fn parts(project: &Project) -> Vec<Item<(Id, Id)>> {
    let mut named: Vec<_> = coverable(project)
        .into_iter()
        .filter_map(|ids| {
            let behaviour = project.behaviour(ids.0)?;
            Some((&behaviour.name, part_name(project, behaviour, ids.1)?, ids))
        })
        .collect();
    named.sort();
    named.into_iter().map(|(behaviour, name, ids)| Item::new(ids, name).group(behaviour)).collect()
}

/// `label` tells its controls from those of other facts.
pub fn ui(ui: &mut Ui, label: &str, fact: &mut Fact, project: &Project, vocabulary: &Vocabulary<'_>) {
    let (mut part, mut formula) = (fact.part(), fact.formula().cloned());
    ui.horizontal_wrapped(|ui| {
        let name = part.map_or(Some("A condition".into()), |part| wording::part_name(project, part));
        let items = || {
            let parts = parts(project).into_iter().map(|item| item.map(Some));
            [Item::new(None, "A condition").help("On sensors, variables and measures.")]
                .into_iter()
                .chain(parts)
                .collect()
        };
        let shown = Shown::checked(name.as_deref().unwrap_or("Something deleted"), name.is_some());
        if let Some(chosen) = widgets::pick_shown(ui, &format!("{label}, subject"), shown, items) {
            formula = formula.take().filter(|_| part.is_some() || chosen.is_none());
            let does = part.map_or(Does::Begins, |part| part.does);
            part = chosen.map(|(behaviour, part)| PartFact { behaviour, part, does });
        }
        if let Some(part) = &mut part {
            let mut options =
                Vec::from(Does::ALL.map(|does| (does, wording::does(project, PartFact { does, ..*part }))));
            // A transition is only ever taken.
            options.truncate(if options[0].1 == options[1].1 { 1 } else { options.len() });
            widgets::choose(ui, &format!("{label}, what it does"), &mut part.does, &options);
            let toggle =
                widgets::toggle(ui, icon::FUNNEL, &format!("{label}, only while a condition holds"), formula.is_some());
            if toggle.clicked() {
                formula = formula.is_none().then(unchosen);
            }
        }
    });
    if let Some(formula) = &mut formula {
        ui.horizontal_wrapped(|ui| {
            widgets::faint(ui, if part.is_some() { "while" } else { "" });
            builder::formula(ui, &format!("{label}, condition"), formula, &Wanted::condition(), vocabulary);
        });
    }
    *fact = match (part, formula) {
        (Some(part), Some(formula)) => Fact::While(part, formula),
        (Some(part), None) => Fact::Part(part),
        (None, formula) => Fact::Holds(formula.unwrap_or_else(unchosen)),
    };
}
