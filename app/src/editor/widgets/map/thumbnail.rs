//! A whole map in a small space, with what stands on it.

use egui::{Rect, Ui};
use ethogram_core::arena::World;

use super::{Camera, Scene, sprite};
use crate::editor::widgets::theme::tokens;

/// At their true size, those that act would be specks.
const ACTORS_ENLARGED: f32 = 1.5;

pub fn paint_thumbnail(ui: &Ui, area: Rect, world: &World) {
    let stage = world.stage();
    let camera = &Camera::showing(area, stage.grid());
    let scene = Scene { painter: ui.painter_at(area), camera, grid: stage.grid(), tokens: tokens(ui) };
    scene.ground();
    scene.walls();
    scene.markings(stage.scenario(), None, true);
    for sprite in sprite::in_run(stage, Some(world), 1.0) {
        let scale = camera.scale * if sprite.acts { ACTORS_ENLARGED } else { 1.0 };
        sprite.paint(&scene.painter, camera.to_screen(sprite.at), scale);
    }
}
