//! Watching a run: breakpoints, plots, and what is drawn over the diagram.

pub(super) mod breakpoints;
pub(super) mod fact;
mod plots;

use std::collections::HashMap;

use egui::{Align2, Painter, Rect, StrokeKind, Ui, vec2};
use ethogram_core::project::Id;
use ethogram_core::recording::watch::heat;
use ethogram_core::words::part_name;

use super::theme::{self, SMALL_SIZE, tokens};
use super::{Workspace, run, widgets};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlay {
    /// The share of the watched agent's time that each part took.
    Heat,
    /// The parts that no test reached.
    Coverage,
}

#[derive(Default)]
pub(super) struct Watching {
    overlay: Option<Overlay>,
    heat: HashMap<(Id, Id), f32>,
    plots: Vec<plots::Plot>,
}

impl Watching {
    pub fn shows(&self, overlay: Overlay) -> bool {
        self.overlay == Some(overlay)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        self.overlay = (!self.shows(overlay)).then_some(overlay);
    }
}

impl Workspace {
    /// The one node, state or transition that is selected, after its behaviour.
    pub(super) fn selected_part(&self) -> Option<(Id, Id)> {
        let (behaviour, part) = (self.behaviour()?, *self.selection.first().filter(|_| self.selection.len() == 1)?);
        part_name(self.document.project(), behaviour, part).map(|_| (behaviour.id, part))
    }

    /// Runs before the diagram is painted.
    pub(super) fn measure_heat(&mut self) {
        let watched = self.run.recording().zip(self.run.agent()).filter(|_| self.watching.shows(Overlay::Heat));
        self.watching.heat = watched.map(|(it, agent)| heat(it.journal(), agent, it.tick())).unwrap_or_default();
    }
}

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace) {
    widgets::scrolled(ui, |ui| {
        plots::ui(ui, workspace);
        run::values::ui(ui, workspace);
    });
}

/// Draws over a card or a transition's label: its heat or lack of tests, its breakpoint, and its last values.
pub(super) fn paint_over(painter: &Painter, workspace: &Workspace, part: Id, rect: Rect, radius: f32) {
    let (Some(location), tokens) = (workspace.location, tokens(painter.ctx())) else { return };
    let key = (location.behaviour, part);
    let caption = if let Some(&share) = workspace.watching.heat.get(&key) {
        painter.rect_filled(rect, radius, tokens.failure.gamma_multiply(0.05 + 0.45 * share));
        // A transition takes no time. A card's share sits on its edge, clear of the labels around it.
        let machine = workspace.behaviour().and_then(|behaviour| behaviour.machine());
        if machine.is_none_or(|machine| machine.states.contains_key(&part)) {
            let text = if share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) };
            let text = painter.layout_no_wrap(text, theme::strong(SMALL_SIZE - 1.0), tokens.text);
            let place = Align2::RIGHT_CENTER.anchor_size(rect.right_bottom() - vec2(10.0, 0.0), text.size());
            painter.rect(place.expand2(vec2(4.0, 1.0)), 7, tokens.canvas, (1.0, tokens.failure), StrokeKind::Inside);
            painter.galley(place.min, text, tokens.text);
        }
        None
    } else if workspace.watching.shows(Overlay::Coverage) && workspace.tests.leaves_unreached(key) {
        painter.rect(rect, radius, tokens.warning.gamma_multiply(0.18), (1.5, tokens.warning), StrokeKind::Outside);
        Some(("no test reaches this".to_owned(), tokens.warning))
    } else {
        workspace.run.values_behind(key.0, part).filter(|_| workspace.walk.is_none()).map(|it| (it, tokens.text_weak))
    };
    if let Some((text, colour)) = caption {
        let text = painter.layout_no_wrap(text, theme::regular(SMALL_SIZE - 1.0), colour);
        let place = Align2::CENTER_TOP.anchor_size(rect.center_bottom() + vec2(0.0, 7.0), text.size());
        painter.rect_filled(place.expand2(vec2(4.0, 1.0)), 4, tokens.canvas.gamma_multiply(0.9));
        painter.galley(place.min, text, colour);
    }
    if let Some(enabled) = workspace.run.breakpoints.on(key) {
        let fill = if enabled { tokens.failure } else { tokens.canvas };
        painter.circle(rect.left_center(), 5.0, fill, (1.5, tokens.failure));
    }
}
