//! What a run and the tests add to the picture.

use egui::{Align2, Painter, Rect, StrokeKind, vec2};
use ethogram_core::project::Id;
use ethogram_core::recording::watch;

use super::Canvas;
use crate::editor::context::{Overlay, Workspace};
use crate::editor::widgets::theme::{self, SMALL_SIZE, tokens};

impl Canvas {
    pub(super) fn measure_heat(&mut self, workspace: &Workspace) {
        let run = &workspace.run;
        let watched = run.recording().zip(run.agent()).filter(|_| workspace.highlights.shows(Overlay::Heat));
        self.heat = watched.map(|(it, agent)| watch::heat(it.journal(), agent, it.tick())).unwrap_or_default();
    }

    /// Draws over a card or a transition's label: its heat or lack of tests, its breakpoint, and its last values.
    pub(super) fn paint_over(&self, painter: &Painter, workspace: &Workspace, part: Id, rect: Rect, radius: f32) {
        let (Some(location), tokens) = (workspace.location, tokens(painter.ctx())) else { return };
        let key = (location.behaviour, part);
        let caption = if let Some(&share) = self.heat.get(&key) {
            painter.rect_filled(rect, radius, tokens.failure.gamma_multiply(0.05 + 0.45 * share));
            // A transition takes no time. A card's share sits on its edge, clear of the labels around it.
            let machine = workspace.behaviour().and_then(|behaviour| behaviour.machine());
            if machine.is_none_or(|machine| machine.states.contains_key(&part)) {
                let text = if share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) };
                let text = painter.layout_no_wrap(text, theme::strong(SMALL_SIZE - 1.0), tokens.text);
                let place = Align2::RIGHT_CENTER.anchor_size(rect.right_bottom() - vec2(10.0, 0.0), text.size());
                painter.rect(
                    place.expand2(vec2(4.0, 1.0)),
                    7,
                    tokens.canvas,
                    (1.0, tokens.failure),
                    StrokeKind::Inside,
                );
                painter.galley(place.min, text, tokens.text);
            }
            None
        } else if workspace.highlights.shows(Overlay::Coverage) && workspace.test_results.leaves_unreached(key) {
            painter.rect(rect, radius, tokens.warning.gamma_multiply(0.18), (1.5, tokens.warning), StrokeKind::Outside);
            Some(("no test reaches this".to_owned(), tokens.warning))
        } else {
            workspace
                .run
                .values_behind(key.0, part)
                .filter(|_| workspace.highlights.order_step.is_none())
                .map(|it| (it, tokens.text_weak))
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
}
