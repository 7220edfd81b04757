//! The watched agent's sensors, its variables, which can be set, and plots of them over time.

mod plots;

use egui::Ui;
use ethogram_core::words::spaced;
use ethogram_runtime::Agent;

use crate::editor::context::run::values::{self, Readings};
use crate::editor::context::{PanelState, Workspace};
use crate::editor::forms::agent;
use crate::editor::widgets;
use crate::editor::widgets::theme::{GRID, icon, tokens};

#[derive(Default)]
pub struct WatchPanel {
    plots: Vec<plots::Plot>,
}

impl PanelState for WatchPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::scrolled(ui, |ui| {
            plots::ui(ui, workspace, &mut self.plots);
            readings(ui, workspace);
        });
    }
}

fn readings(ui: &mut Ui, workspace: &mut Workspace) {
    let watched = workspace.run.recording().map(|recording| recording.now()).zip(workspace.run.agent());
    let Some((Readings { who, mut lines }, (simulation, thing))) = values::all(&workspace.run).zip(watched) else {
        return widgets::empty(ui, icon::EYE, "Click a character in the arena to watch what it senses.");
    };
    let variables = agent::settable(simulation, thing);
    lines.retain(|(name, _)| variables.iter().all(|variable| spaced(&variable.name) != *name));
    let count = ((ui.available_width() / 240.0) as usize).max(1);
    let mut given = Vec::new();
    if !variables.is_empty() {
        let variant = simulation.agent(thing).map(Agent::variant_name).filter(|name| !name.is_empty());
        let variant = variant.map(|name| format!(" ({name})")).unwrap_or_default();
        widgets::section(ui, &format!("{who}{variant}: parameters and variables"), |_| ());
        ui.spacing_mut().item_spacing = egui::vec2(3.0 * GRID, 3.0);
        ui.push_id(thing, |ui| {
            ui.columns(count, |columns| {
                for (place, variable) in variables.iter().enumerate() {
                    let label = format!("Set {}", spaced(&variable.name));
                    given.extend(agent::variable_row(&mut columns[place % count], simulation, thing, variable, &label));
                }
            })
        });
    }
    if !lines.is_empty() || variables.is_empty() {
        widgets::section(ui, &format!("{who}: what it senses"), |_| ());
    }
    ui.spacing_mut().item_spacing = egui::vec2(GRID, 0.0);
    ui.columns(count, |columns| {
        for (place, (text, detail)) in lines.iter().enumerate() {
            let detail_colour = Some(tokens(&columns[0]).text);
            widgets::ListRow { text, detail, detail_colour, ..Default::default() }.show(&mut columns[place % count]);
        }
    });
    // Nothing in the arena's own game model is reported.
    let project = workspace.project();
    let is_for_a_game = !(project.own_model().sensors.is_empty() && project.own_model().actions.is_empty());
    if let Some(rest) = is_for_a_game.then(|| simulation.rest_of(thing)).flatten() {
        widgets::section(ui, "In your game’s crowd", |_| ());
        ui.label(rest.sentence());
    }
    given.into_iter().for_each(|given| workspace.give(workspace.run.venue(), thing, given));
}
