//! The other members of the bench's team, each with sensors and actions of its own.

use egui::Ui;
use ethogram_core::bench::Bench;
use ethogram_core::project::{Given, Id};
use ethogram_core::recording::given;
use ethogram_core::words::titled;
use ethogram_runtime::Program;

use super::{Drafts, actions, events, sensors};
use crate::editor::forms::agent::{row, value_field};
use crate::editor::widgets::theme::icon;
use crate::editor::widgets::{self, Item};

pub(super) fn ui(ui: &mut Ui, bench: &Bench, given: &mut Vec<Given>, drafts: &mut Drafts) {
    let Some(team) = &bench.team else { return };
    let adder = widgets::section_adding(ui, "Teammates", "Add a teammate");
    let item = |table: &Program| Some(Item::new(Id::parse(&table.definition().behaviours[0].id)?, table.name()));
    let tables = || team.coordinator.programs().iter().filter_map(item).collect();
    given.extend(widgets::pick_from(&adder, "", tables).map(Given::AddTeammate));
    if team.teammates.is_empty() {
        widgets::faint(ui, "It is a team of one. Add others to try its strategies and roles, and watch the Team page.");
    }
    for (member, teammate) in &team.teammates {
        let name = teammate.member_name(*member);
        let mut own = Vec::new();
        let card = |ui: &mut Ui| {
            let dismiss = |ui: &mut Ui| widgets::icon_button(ui, icon::X, &format!("Dismiss {name}")).clicked();
            if widgets::line_with(ui, |ui| _ = ui.strong(&name), dismiss) {
                given.push(Given::DismissTeammate(member.0));
            }
            ui.push_id("sensors", |ui| sensors(ui, teammate, &mut own));
            ui.collapsing("Variables, actions and events", |ui| {
                ui.push_id("variables", |ui| variables(ui, teammate, &mut own));
                ui.push_id("actions", |ui| actions(ui, teammate, &mut own));
                ui.push_id("events", |ui| events(ui, teammate, &mut own, drafts));
            });
        };
        ui.push_id(member.0, |ui| widgets::card(ui, card));
        given.extend(own.into_iter().map(|input| Given::ToTeammate(member.0, Box::new(input))));
    }
}

fn variables(ui: &mut Ui, teammate: &Bench, inputs: &mut Vec<Given>) {
    let program = teammate.agent.program();
    let definition = program.definition();
    let all = definition.behaviours[0].scope.variables.iter().chain(&definition.agent.variables);
    for variable in all.filter(|variable| variable.per_thing.is_none()) {
        let label = titled(&variable.name);
        let value = teammate.agent.variable(&variable.name).unwrap_or_default();
        let changed = row(ui, &label, |ui| value_field(ui, &label, definition, variable.ty, variable.range, value));
        inputs.extend(changed.and_then(|value| given::variable(program, &variable.name, value)));
    }
}
