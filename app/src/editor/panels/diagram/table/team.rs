//! A table's Team page: its settings, strategies and roles.

use egui::Ui;
use ethogram_core::project::{Formula, Id, Role, Share, Strategy, TablePart, Team, Variable};
use ethogram_core::references::Subject as Name;
use ethogram_core::{Refusal, edit};
use ethogram_runtime::internal::table::numbered;

use super::{TableView, Trainer};
use crate::editor::context::formulas::unchosen;
use crate::editor::forms::Form;
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

impl TableView<'_, '_> {
    pub(super) fn team(&mut self, ui: &mut Ui, trainer: &mut Trainer) {
        let Some(team) = &self.table.team else {
            widgets::faint(
                ui,
                "Characters of one side who run this table can form a team. A coordinator then revises their goals by experience and by strategies, and they can share variables and take roles.",
            );
            if widgets::primary_button(ui, icon::USERS_THREE, "Form a team").clicked() {
                self.change("form a team", |table, ids| Some(table.team.insert(Team::new(ids.fresh())).id));
            }
            return;
        };
        self.live_teams(ui, team);
        widgets::section(ui, "Learning and shared variables", |_| ());
        self.tiles(ui, [(team.id, TablePart::Team(team))].into_iter(), 420.0, None);
        if widgets::section_adding(
            ui,
            "Strategies, of which the first that applies has the last word",
            "Add a strategy",
        )
        .clicked()
        {
            self.change("add a strategy", |table, ids| {
                let (name, when, test) = (String::new(), Formula::default(), unchosen());
                let strategy =
                    Strategy { id: ids.fresh(), name, when, share: Share::MoreThanHalf, test, goal: None, role: None };
                Some(table.team.as_mut()?.strategies.push_mut(strategy).id)
            });
        }
        let followed = self.live.as_ref().and_then(|live| {
            let strategies = &live.behaviour().table.as_ref()?.team.as_ref()?.strategies;
            Id::parse(&numbered(strategies, live.mindset.thought.followed.strategy)?.id)
        });
        self.tiles(ui, team.strategies.iter().map(|it| (it.id, TablePart::Strategy(it))), 420.0, followed);
        if widgets::section_adding(ui, "Roles", "Add a role").clicked() {
            self.add_role();
        }
        self.tiles(ui, team.roles.iter().map(|role| (role.id, TablePart::Role(role))), 208.0, None);
        self.shipped(ui, team);
        if team.transfer.is_some() {
            trainer.ui(ui, self.workspace, self.behaviour);
        }
    }

    fn add_role(&mut self) {
        let (own, name) = (
            self.behaviour.id,
            Form { workspace: self.workspace, vocabulary: self.vocabulary }.unused_value_name("role"),
        );
        let added = self.workspace.document.try_edit("add a role", |project, ids| {
            project.variables.push(Variable { name: name.clone(), ..Variable::default() });
            let team = edit::table_of(project.behaviour_mut(own).ok_or_else(Refusal::gone)?)?.team.as_mut();
            let (variable, claim, give_up) = (name.clone(), Formula::default(), Formula::default());
            Ok::<_, Refusal>(
                team.ok_or_else(Refusal::gone)?
                    .roles
                    .push_mut(Role { id: ids.fresh(), variable, places: 1, claim, give_up })
                    .id,
            )
        });
        if let Ok(role) = added {
            self.select(role);
            self.workspace.ask_to_name(Name::Variable { behaviour: None, name: name.clone() }, &name);
        }
    }
}
