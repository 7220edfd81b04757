//! The buttons that drive the run.

use egui::{RichText, Ui};
use ethogram_core::arena::NoteKind;
use ethogram_core::words::part_name;

use crate::editor::context::commands::{BACK_A_TICK, PLAY, RESET, STEP_NODE, STEP_TICK};
use crate::editor::context::run::{SPEEDS, VenueKind, values};
use crate::editor::context::{Command, Panel, Workspace};
use crate::editor::widgets::theme::{icon, tokens};
use crate::editor::widgets::{self, Item};

/// A narrow window gets icons alone.
pub fn ui(ui: &mut Ui, workspace: &mut Workspace, narrow: bool) {
    venue(ui, workspace);
    let (mark, word) = if workspace.run.is_playing() { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
    let button = |ui: &mut Ui, command: &Command| match narrow {
        true => widgets::icon_button(ui, command.icon, command.label),
        false => widgets::button(ui, command.icon, command.label),
    };
    let buttons = [
        (widgets::icon_button(ui, RESET.icon, RESET.label), &RESET),
        (widgets::icon_button(ui, BACK_A_TICK.icon, BACK_A_TICK.label), &BACK_A_TICK),
        (widgets::primary_button(ui, mark, word), &PLAY),
        (button(ui, &STEP_NODE), &STEP_NODE),
        (button(ui, &STEP_TICK), &STEP_TICK),
    ];
    for (response, command) in buttons {
        if response.on_hover_text(command.shortcut_text(ui)).clicked() {
            workspace.request_command(command);
        }
    }
    widgets::choose(ui, "Speed of the run", &mut workspace.run.speed, &SPEEDS);
    let tick = egui::Label::new(RichText::new(format!("Tick {}", workspace.run.tick())).color(tokens(ui).text_faint));
    // The problems and Export come after it.
    let room = egui::vec2(ui.available_width() - 72.0, ui.available_height());
    if room.x > 24.0 {
        ui.allocate_ui(room, |ui| ui.add(tick.truncate()));
    }
}

fn venue(ui: &mut Ui, workspace: &mut Workspace) {
    let project = workspace.project();
    let running = |id| workspace.run.venue() == VenueKind::Arena && workspace.scenario == Some(id);
    let shown =
        project.scenarios.iter().find(|scenario| running(scenario.id)).map_or("Bench", |scenario| &scenario.name);
    let items = || {
        let scenarios = project.scenarios.iter().map(|it| Item::new(Some(it.id), &it.name).icon(icon::MAP_TRIFOLD));
        let bench =
            Item::new(None, "Bench").icon(icon::SLIDERS_HORIZONTAL).help("Set the sensors and finish actions by hand.");
        scenarios.chain([bench]).collect()
    };
    let picker = |ui: &mut Ui| widgets::pick(ui, "Where to run", shown, items);
    if let Some(scenario) = ui.allocate_ui(egui::vec2(130.0, ui.available_height()), picker).inner {
        workspace.scenario = scenario.or(workspace.scenario);
        workspace.show(if scenario.is_some() { Panel::Arena } else { Panel::Bench });
    }
}

/// How the run stands, for the status bar, and whether that needs attention.
pub fn status(workspace: &Workspace) -> Option<(String, bool)> {
    let run = &workspace.run;
    if let Some(status) = workspace.job.status() {
        return Some((status.into(), false));
    }
    let recording = run.recording().filter(|_| run.has_begun())?;
    let mut notes = recording.journal().notes(0..=recording.tick()).rev().take(100);
    Some(if !run.errors().is_empty() {
        ("Your edit has errors, so the last good version keeps running".into(), true)
    } else if let Some(moment) = run.current() {
        let project = &recording.edition().project;
        let name = part_name(project, project.behaviour(moment.behaviour)?, moment.part)?;
        (format!("“{name}” {}", moment.verb()), false)
    } else if let Some((tick, _)) = notes.find(|note| note.1.kind() == NoteKind::Fault) {
        (format!("A fault in tick {tick}: see the Log"), true)
    } else if let Some(trouble) = run.agent().and_then(|agent| values::trouble(recording, agent)) {
        (trouble, true)
    } else if recording.has_only_inputs() {
        ("Here this recording has only inputs and results: see the Timeline".into(), true)
    } else if recording.is_film() {
        ("Viewing a recording".into(), false)
    } else if run.is_over() {
        ("The scenario has ended".into(), false)
    } else {
        ("An edit applies from this tick on".into(), false)
    })
}
