//! What a team has learnt, as a list: in a run, and as the project keeps it.

use egui::{Grid, RichText, Ui};
use ethogram_core::project::{Cell, Id, Mean, Record, Team};
use ethogram_core::words;

use super::TableView;
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

pub(super) fn columns(ui: &mut Ui, key: &str, names: &[&str], rows: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::horizontal().id_salt((key, "scroll")).show(ui, |ui| {
        Grid::new(key).min_col_width(72.0).min_row_height(20.0).spacing([16.0, 2.0]).show(ui, |ui| {
            for name in names {
                ui.label(RichText::new(*name).size(theme::SMALL_SIZE).color(tokens(ui).text_faint));
            }
            ui.end_row();
            rows(ui);
        })
    });
}

impl TableView<'_, '_> {
    pub(super) fn shipped(&mut self, ui: &mut Ui, team: &Team) {
        let is_empty = if team.by_means().is_some() { team.means.is_empty() } else { team.experience.is_empty() };
        let remove = widgets::section(ui, "Experience that new teams and exports start with", |ui| {
            !is_empty && widgets::icon_button(ui, icon::TRASH, "Remove the saved experience").clicked()
        });
        if is_empty {
            widgets::faint(ui, "None. Train the team ahead, or play a scenario and save what a team has learnt.");
        } else {
            self.experience(ui, team, &team.experience, &team.means);
        }
        if remove {
            self.change("remove the saved experience", |table, _| {
                let team = table.team.as_mut()?;
                if team.by_means().is_some() {
                    team.means.clear()
                } else {
                    team.experience.clear()
                }
                None
            });
        }
    }

    /// Whichever of the two the team's method uses.
    pub(super) fn experience(&self, ui: &mut Ui, team: &Team, records: &[Record], means: &[Mean]) {
        let Some((transfer, settings)) = team.transfer.as_ref().zip(team.by_means()) else {
            return self.records(ui, records);
        };
        let needed_seconds = f64::from(settings.evidence) * transfer.round;
        columns(ui, "means", &["Intention", "Column", "Planned, and its mean", "Others tried"], |ui| {
            for row in &self.table.intentions {
                for (cell, column) in self.table.queue(row.id) {
                    let is_here = |mean: &&Mean| mean.intention == row.id && mean.level == column.id;
                    let tried: Vec<&Mean> = means.iter().filter(is_here).collect();
                    if !tried.is_empty() && !row.protected && !column.protected {
                        ui.label(words::heading(row));
                        ui.label(words::heading(column));
                        self.means_of_cell(ui, cell, tried, needed_seconds);
                        ui.end_row();
                    }
                }
            }
        });
    }

    /// The goal that replaces the planned one is marked, and a mean that does not count yet is faint.
    fn means_of_cell(&self, ui: &mut Ui, cell: &Cell, mut tried: Vec<&Mean>, needed_seconds: f64) {
        tried.sort_by(|a, b| b.reward.total_cmp(&a.reward));
        let counts = |mean: &Mean| mean.seconds >= needed_seconds;
        let planned = tried.iter().find(|mean| mean.goal == cell.goal);
        let beats_plan = |mean: &Mean| planned.is_some_and(|plan| counts(plan) && mean.reward > plan.reward);
        let better = tried.iter().find(|mean| counts(mean) && beats_plan(mean)).map(|mean| mean.goal);
        let name = |goal| self.words().goal_of(self.table, Some(goal));
        let show = |ui: &mut Ui, mean: &Mean| {
            let text = format!("{} {:.1}", name(mean.goal), mean.reward);
            let text = match (better == Some(mean.goal), counts(mean)) {
                (true, _) => RichText::new(format!("{} {text}", icon::ARROW_RIGHT)).color(tokens(ui).running),
                (false, true) => RichText::new(text),
                (false, false) => RichText::new(format!("{text}?")).color(tokens(ui).text_faint),
            };
            let remark = if counts(mean) { "" } else { ", which is too little to count" };
            ui.label(text).on_hover_text(format!("It has run here for {:.1} s{remark}.", mean.seconds));
        };
        match planned {
            Some(mean) => show(ui, mean),
            None => _ = ui.label(name(cell.goal)),
        }
        ui.horizontal(|ui| tried.iter().filter(|mean| mean.goal != cell.goal).for_each(|mean| show(ui, mean)));
    }

    fn records(&self, ui: &mut Ui, records: &[Record]) {
        let goal = |goal: &Option<Id>| goal.map_or("its own".into(), |_| self.words().goal_of(self.table, *goal));
        columns(ui, "records", &["Situation", "Reward", "Best joint choice"], |ui| {
            for record in records {
                let row = self.table.intentions.iter().find(|row| row.id == record.intention);
                ui.label(row.map(words::heading).unwrap_or_default());
                ui.label(format!("{:.2}", record.reward));
                ui.label(Vec::from_iter(record.goals.iter().map(goal)).join(", "));
                ui.end_row();
            }
        });
    }
}
