//! The two lines above the map.

use egui::{Button, RichText, Ui, WidgetInfo, WidgetType};
use ethogram_core::Project;
use ethogram_core::arena::World;
use ethogram_core::project::Scenario;
use ethogram_core::words::titled;

use super::editing::Tool;
use super::{ArenaPanel, playing};
use crate::editor::context::{Subject, Workspace, commands};
use crate::editor::widgets::theme::{self, icon, tokens};
use crate::editor::widgets::{self, Item};

pub(super) fn no_scenario(ui: &mut Ui, workspace: &mut Workspace) {
    widgets::empty(ui, icon::SQUARES_FOUR, "A scenario is a map with characters on it. Add one to watch them act.");
    ui.vertical_centered(|ui| {
        if widgets::button(ui, icon::PLUS, "Start with an empty map").clicked() {
            workspace.request_command(&commands::NEW_SCENARIO);
        }
        if widgets::flat_button(ui, icon::MAP_TRIFOLD, "Import a map…").clicked() {
            workspace.request_command(&commands::IMPORT_MAP);
        }
    });
}

/// A word that is brighter while it is on.
fn switch(ui: &mut Ui, label: &str, help: &str, on: &mut bool) {
    let text = RichText::new(label).size(12.0).color(if *on { tokens(ui).accent } else { tokens(ui).text_faint });
    ui.spacing_mut().button_padding.x = 5.0;
    let response = ui.add(Button::new(text).frame_when_inactive(false)).on_hover_text(help);
    *on ^= response.clicked();
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, *on, label));
}

impl ArenaPanel {
    pub(super) fn controls(&mut self, ui: &mut Ui, workspace: &mut Workspace, project: &Project, scenario: &Scenario) {
        let mut edit = false;
        let name = |ui: &mut Ui| {
            let button = widgets::flat_button(ui, icon::SLIDERS_HORIZONTAL, "Scenario settings");
            edit = button.on_hover_text("Its map, rules and measures").clicked();
        };
        widgets::line_with(ui, name, |ui| self.view_controls(ui));
        if edit {
            workspace.inspect(Subject::Scenario(scenario.id));
        }
        match workspace.running_world() {
            Some(world) => {
                let subject = workspace.selected_thing(world);
                let driven = subject.is_some_and(|thing| world.is_driven(thing));
                let label = subject.map(|thing| {
                    format!("{} {}", if driven { "Release" } else { "Take control of" }, world.label(thing))
                });
                let buttons = |ui: &mut Ui| {
                    let stages =
                        widgets::icon_button(ui, icon::PENCIL_SIMPLE, "Reset the run, to edit the map").clicked();
                    (
                        stages,
                        label.is_some_and(|label| widgets::toggle(ui, icon::GAME_CONTROLLER, &label, driven).clicked()),
                    )
                };
                match widgets::line_with(ui, |ui| status(ui, world), buttons) {
                    (true, _) => workspace.run.reset(),
                    (_, true) => playing::toggle_driving(workspace),
                    _ => {}
                }
            }
            None => _ = ui.horizontal_wrapped(|ui| self.tools(ui, project)),
        }
    }

    /// From right to left.
    fn view_controls(&mut self, ui: &mut Ui) {
        let overlays = &mut self.overlays;
        let mut switches = [
            ("Paths", "The way that the watched agent means to go", &mut overlays.paths),
            ("Threat", "Where the watched agent's fields repel and attract", &mut overlays.threat),
            ("Memory", "What the watched agent has seen, and where it believes things are", &mut overlays.memory),
            ("Sight", "Fields of view and rays", &mut overlays.sight),
        ];
        let has_room = ui.available_width() > 400.0;
        widgets::menu_button(ui, icon::DOTS_THREE, "More ways to view the arena", |ui| {
            switches
                .iter_mut()
                .rev()
                .filter(|_| !has_room)
                .for_each(|(label, _, on)| _ = widgets::checkbox(ui, label, on));
            widgets::checkbox(ui, "Trails", &mut overlays.trails);
            let unfollowed =
                widgets::checkbox(ui, "Follow the watched agent", &mut overlays.follow).changed() && !overlays.follow;
            if widgets::flat_button(ui, icon::ARROWS_OUT, "Fit the map").clicked() || unfollowed {
                overlays.follow = false;
                self.camera.fit();
            }
        });
        switches.into_iter().filter(|_| has_room).for_each(|(label, help, on)| switch(ui, label, help, on));
    }

    fn tools(&mut self, ui: &mut Ui, project: &Project) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let first = project.characters.first().map(|character| character.id);
        for (tool, icon, label) in [
            (Tool::Select, icon::CURSOR, "Select and move"),
            (Tool::Wall, icon::WALL, "Paint walls"),
            (Tool::Ground, icon::SQUARE, "Paint open ground"),
            (Tool::Slow(3), icon::WAVES, "Paint slow ground"),
            (Tool::Place(first), icon::USER_PLUS, "Place characters"),
            (Tool::Route(None), icon::PATH, "Draw a route"),
            (Tool::Zone, icon::SELECTION, "Draw a zone"),
            (Tool::Erase, icon::ERASER, "Erase characters"),
        ] {
            let is_on = std::mem::discriminant(&tool) == std::mem::discriminant(&self.tool);
            if widgets::toggle(ui, icon, label, is_on).clicked() {
                self.tool = tool;
            }
        }
        ui.add_space(theme::GRID);
        match &mut self.tool {
            Tool::Slow(cost) => _ = widgets::number_field(ui, "Times slower", cost, 2..=9, "× slower"),
            Tool::Place(chosen) => {
                let shown = project.characters.iter().find(|character| Some(character.id) == *chosen);
                let items = || project.characters.iter().map(|each| Item::new(each.id, &each.name)).collect();
                *chosen = widgets::pick(ui, "Character to place", shown.map_or("", |it| &it.name), items).or(*chosen);
            }
            _ => {}
        }
    }
}

fn status(ui: &mut Ui, world: &World) {
    let measure = |(name, value): (&str, f64)| format!("{} {}", titled(name), (value * 100.0).round() / 100.0);
    let seconds = f64::from(world.ticks()) * ethogram_core::arena::TICK_MS as f64 / 1000.0;
    let time = if world.is_over() { format!("Ended at {seconds:.1} s") } else { format!("{seconds:.1} s") };
    let hour = if world.stage().is_night(world.ticks()) { "Night" } else { "Day" };
    let hour = world.stage().scenario().night.map(|_| hour.to_owned());
    let parts: Vec<String> = world.measures().into_iter().map(measure).chain(hour).chain([time]).collect();
    ui.add(egui::Label::new(RichText::new(parts.join("   ·   ")).color(tokens(ui).text_weak)).truncate());
}
