//! Where the agents went in the run before an edit, drawn over the arena.

use egui::{Painter, Pos2, Shape};
use ethogram_core::arena::Point;

use crate::editor::context::Workspace;
use crate::editor::widgets::theme::tokens;

/// A trail reaches this many ticks either side of the one on show.
const REACH: u32 = 400;
const MOST_TRAILS: usize = 12;
/// A longer step between two points, in tiles, was a jump.
const LONGEST_STEP: f32 = 3.0;

/// `scale` is the size of a tile on the screen.
pub(super) fn paint_ghost(painter: &Painter, workspace: &Workspace, scale: f32, place: impl Fn(Point) -> Pos2) {
    let Some((ghost, now)) = workspace.run.recording().and_then(|it| Some((it.ghost()?, it.tick()))) else { return };
    let (colour, watched) = (tokens(painter.ctx()).text_weak, workspace.run.watched);
    let others = ghost.journal.agents().map(|agent| agent.0).filter(|&thing| Some(thing) != watched);
    for thing in watched.into_iter().chain(others).take(MOST_TRAILS) {
        let colour = colour.gamma_multiply(if Some(thing) == watched { 0.8 } else { 0.35 });
        let ticks = now.saturating_sub(REACH).max(ghost.parted)..=now.saturating_add(REACH);
        let trail: Vec<(u32, Point)> = ghost.journal.trail(thing, ticks).collect();
        for walk in trail.chunk_by(|a, b| a.1.distance(b.1) < LONGEST_STEP) {
            let points: Vec<Pos2> = walk.iter().map(|point| place(point.1)).collect();
            painter.extend(Shape::dashed_line(&points, (1.2, colour), 3.0, 4.0));
        }
        if let Some([from, to]) = trail.array_windows().find(|[from, to]| (from.0..=to.0).contains(&now)) {
            let at = place(from.1).lerp(place(to.1), (now - from.0) as f32 / (to.0 - from.0).max(1) as f32);
            painter.circle(at, scale * 0.35, colour.gamma_multiply(0.2), (1.2, colour));
        }
    }
}
