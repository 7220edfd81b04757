//! Reading an opponent: the settings, and the pattern that the watched agent has found.

use egui::Ui;
use ethogram_core::project::{PatternReading, TablePart};
use ethogram_core::words::spaced;
use ethogram_runtime::Type;
use ethogram_runtime::internal::table::{Counter, Reading, frequency};

use super::TableView;
use super::mind::{Live, chips, goal_name};
use super::tile::Outcome;
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

impl TableView<'_, '_> {
    pub(super) fn opponent(&mut self, ui: &mut Ui) {
        let Some(reading) = &self.table.reading else {
            widgets::faint(
                ui,
                "An agent can find the sequence of actions that its opponent repeats most. When it sees the first of them, it schedules your counters to the rest.",
            );
            if widgets::primary_button(ui, icon::SWORD, "Read the opponent").clicked() {
                self.change("read the opponent", |table, ids| {
                    Some(table.reading.insert(PatternReading::new(ids.fresh())).id)
                });
            }
            return;
        };
        self.tiles(ui, [(reading.id, TablePart::Reading(reading))].into_iter(), 640.0, None);
        if self.live.as_ref().and_then(|live| live.pattern(ui)).is_none() {
            widgets::faint(
                ui,
                "Play, to see the pattern that the watched agent finds and how often it predicts rightly.",
            );
        }
    }
}

impl Live {
    fn counter<'a>(&self, reading: &'a Reading, action: u32) -> Option<&'a Counter> {
        reading.counters.iter().find(|counter| counter.answers(self.behaviour()) as u32 == action)
    }

    fn action_name(&self, reading: &Reading, action: u32) -> String {
        let option = match self.behaviour().scope.expressions[reading.action as usize].ty {
            Type::Choice(choice) => self.program.definition().choices[choice as usize].options.get(action as usize),
            _ => self.counter(reading, action).map(|counter| &counter.name).filter(|name| !name.trim().is_empty()),
        };
        option.map_or_else(|| (action as i32).to_string(), |name| spaced(name))
    }

    fn pattern(&self, ui: &mut Ui) -> Option<()> {
        let (reading, dossier) = (self.behaviour().table.as_ref()?.reading.as_ref()?, self.mindset.dossier?);
        let (habit, lit) = (dossier.habit(), |is_lit| if is_lit { Outcome::Chosen } else { Outcome::Untouched });
        widgets::section(ui, &format!("What {} has read", self.who), |_| ());
        widgets::card(ui, |ui| {
            if habit.is_empty() {
                chips(ui, "Pattern", [("None yet".to_owned(), Outcome::Untouched)], "");
            } else {
                let steps = habit
                    .iter()
                    .zip(1..)
                    .map(|(&action, step)| (self.action_name(reading, action), lit(step == dossier.reached)));
                chips(ui, "Pattern", steps, icon::CARET_RIGHT);
                let counters = habit.iter().enumerate().map(|(step, &action)| {
                    let goal = self.counter(reading, action).filter(|_| step > 0).map(|counter| counter.goal + 1);
                    let name = goal.map_or("As planned", |goal| goal_name(self.behaviour(), goal));
                    (name.to_owned(), lit(goal == Some(self.mindset.thought.counter)))
                });
                chips(ui, "Counters", counters, icon::CARET_RIGHT);
                let (hits, all) = (dossier.hits, dossier.hits.saturating_add(dossier.misses));
                let rate = match all {
                    0 => "No prediction yet".to_owned(),
                    _ => format!("{:.0}%: {hits} of {all} predictions", 100.0 * f64::from(hits) / f64::from(all)),
                };
                chips(ui, "Hit rate", [(rate, Outcome::Untouched)], "");
                let (support, seen) =
                    (frequency(dossier.recent_actions(), habit, reading.gaps).0, dossier.recent_actions().len());
                chips(ui, "Support", [(format!("{support} times in the last {seen} actions"), Outcome::Untouched)], "");
            }
            let recent =
                dossier.recent_actions().iter().map(|&action| (self.action_name(reading, action), Outcome::Untouched));
            chips(ui, "Seen lately", recent, "");
        });
        Some(())
    }
}
