//! What each agent was doing through the run. Dragging it moves the world and the diagram together.

mod lanes;

use std::ops::RangeInclusive;

use egui::{Align, Layout, RichText, Ui};
use ethogram_core::recording::{MEMORY_CAP_BYTES, Recording};

use crate::editor::context::{Command, Overlay, PanelState, Workspace, commands};
use crate::editor::widgets;
use crate::editor::widgets::theme::{icon, tokens};

#[derive(Default)]
pub struct TimelinePanel {
    /// The ticks on show, once the designer has zoomed in.
    zoomed: Option<RangeInclusive<f32>>,
}

impl PanelState for TimelinePanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if workspace.run.recording().is_none_or(|it| it.journal().end() == 0 && it.ghost().is_none()) {
            self.zoomed = None;
            return widgets::empty(
                ui,
                icon::FILM_STRIP,
                "Press Play. Every run is recorded here, and can be dragged back.",
            );
        }
        widgets::padded(ui, |ui| {
            ui.horizontal(|ui| controls(ui, workspace));
            notices(ui, workspace);
            self.lanes(ui, workspace);
        });
    }
}

fn command_button(ui: &mut Ui, workspace: &mut Workspace, command: &'static Command, enabled: bool) {
    let button = ui.add_enabled_ui(enabled, |ui| widgets::icon_button(ui, command.icon, command.label)).inner;
    if button.on_hover_text(command.shortcut_text(ui)).clicked() {
        workspace.request_command(command);
    }
}

fn controls(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(recording) = workspace.run.recording() else { return };
    let (mut tick, mut seed, journal) = (recording.tick(), recording.seed(), recording.journal());
    let (ticks, seconds) = (journal.start()..=journal.end(), recording.now().elapsed_ms() as f64 / 1000.0);
    let difference = recording.ghost().map(|ghost| ghost.first_difference);
    let has_breakpoints = workspace.run.breakpoints.list.iter().any(|breakpoint| breakpoint.enabled);
    ui.spacing_mut().item_spacing.x = 4.0;
    command_button(ui, workspace, &commands::PREVIOUS_HIT, has_breakpoints && tick > 0);
    command_button(ui, workspace, &commands::BACK_A_NODE, tick > 0);
    command_button(ui, workspace, &commands::NEXT_HIT, has_breakpoints);
    if widgets::number_field(ui, "Go to tick", &mut tick, ticks, "").on_hover_text("Go to tick").changed() {
        workspace.run.seek(tick);
    }
    widgets::faint(ui, &format!("{seconds:.2} s"));
    ui.add_space(8.0);
    if let Some(tick) = workspace.run.rerun_differs_at() {
        rerun_controls(ui, workspace, tick);
    } else if let Some(difference) = difference {
        ghost_controls(ui, workspace, difference);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        command_button(ui, workspace, &commands::SAVE_RECORDING, workspace.run.has_begun());
        command_button(ui, workspace, &commands::MAKE_TEST, tick > 0);
        if widgets::toggle(ui, commands::HEAT.icon, commands::HEAT.label, workspace.highlights.shows(Overlay::Heat))
            .clicked()
        {
            workspace.request_command(&commands::HEAT);
        }
        let field = widgets::number_field(ui, "Seed of the run", &mut seed, 0..=u32::MAX.into(), "");
        if field.on_hover_text("Another seed gives other luck, and starts a new run").changed() {
            workspace.run.reset_with(Some(seed));
        }
        widgets::faint(ui, "Seed");
    });
}

fn ghost_controls(ui: &mut Ui, workspace: &mut Workspace, difference: Option<u32>) {
    match difference {
        Some(tick) => {
            if widgets::flat_button(ui, icon::GIT_FORK, &format!("First difference at tick {tick}")).clicked() {
                workspace.run.seek(tick);
            }
        }
        None => _ = ui.label(RichText::new("The same as the old run so far").color(tokens(ui).text_faint)),
    }
    if widgets::icon_button(ui, icon::X, "Forget the old run").clicked() {
        workspace.run.forget_ghost();
    }
}

/// It stays on the line of the controls, so that it takes no room from the lanes.
fn rerun_controls(ui: &mut Ui, workspace: &mut Workspace, tick: u32) {
    let text = RichText::new(format!("{}  A new run differs from tick {tick}", icon::WARNING));
    let why = match workspace.run.recording().is_some_and(Recording::predates_rules) {
        true => {
            "Release 0.1.0 recorded this, and some of its rules have since been corrected. It shows what happened then."
        }
        false => "This recording can be viewed, but carrying on would not give the same run.",
    };
    ui.label(text.color(tokens(ui).warning)).on_hover_text(why);
    let button = widgets::flat_button(ui, icon::GIT_FORK, "Simulate again");
    if button.on_hover_text("The recording stays as the new run’s ghost").clicked() {
        workspace.run.take_rerun();
    }
}

fn notices(ui: &mut Ui, workspace: &Workspace) {
    let Some(recording) = workspace.run.recording() else { return };
    if let Some(cutoff) = recording.cutoff() {
        let text = RichText::new(format!("{}  {}", icon::WARNING, cutoff.why)).color(tokens(ui).text_weak);
        ui.add(egui::Label::new(text).wrap());
    }
    if let start @ 1.. = recording.journal().start() {
        let cap = MEMORY_CAP_BYTES >> 20;
        widgets::faint(ui, &format!("The ticks before {start} were dropped, to keep the recording under {cap} MB."));
    }
}
