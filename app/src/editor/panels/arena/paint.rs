//! Draws the scenario or its run, layer by layer.

use egui::{Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType};
use ethogram_core::arena::{Point, World};
use ethogram_core::project::Scenario;
use ethogram_core::project::stage::{Colour, Tile};
use ethogram_runtime::Thing;

use super::{ArenaPanel, ghost};
use crate::editor::context::Workspace;
use crate::editor::widgets::map::scene::{MOST_CAPTIONS, MOST_LABELLED};
use crate::editor::widgets::map::{Camera, Scene, Sprite};
use crate::editor::widgets::theme::{self, icon};

impl ArenaPanel {
    pub(super) fn paint(
        &self,
        ui: &Ui,
        workspace: &Workspace,
        scenario: &Scenario,
        sprites: &[Sprite<'_>],
        focus: Option<&Sprite<'_>>,
    ) {
        let Some((_, grid)) = &self.grid else { return };
        let (camera, world) = (&self.camera, workspace.running_world());
        let scene = Scene { painter: ui.painter_at(camera.rect), camera, grid, tokens: theme::tokens(ui) };
        scene.ground();
        // An item knows nothing, so while one is selected the overlays stay those of the watched agent.
        let has_mind = |thing: &Thing| world.is_some_and(|world| world.knowledge(*thing).is_some());
        let knower = focus.and_then(|sprite| sprite.thing).filter(has_mind).or(workspace.run.watched.filter(has_mind));
        let viewpoint = sprites.iter().find(|sprite| knower.is_some() && sprite.thing == knower).or(focus);
        let observer = world.zip(knower);
        if let Some((world, thing)) = observer.filter(|_| self.overlays.threat) {
            scene.threat(world, thing);
        }
        scene.walls();
        if let Some(knowledge) =
            observer.and_then(|(world, thing)| world.knowledge(thing)).filter(|_| self.overlays.memory)
        {
            scene.fog(knowledge);
        }
        if world.is_some_and(|world| world.stage().is_night(world.ticks())) {
            let dusk = theme::character_colour(ui.ctx(), Colour::Blue).lerp_to_gamma(Color32::BLACK, 0.8);
            scene.fill(|_| dusk.gamma_multiply(0.45));
        }
        if self.overlays.sight {
            let seers = sprites.iter().filter(|sprite| sprite.acts && !sprite.foreseen && !sprite.carried);
            let few = seers.clone().count() <= MOST_CAPTIONS;
            let is_focus = |sprite: &Sprite<'_>| viewpoint.is_some_and(|it| it.picked == sprite.picked);
            seers.filter(|sprite| few || is_focus(sprite)).for_each(|sprite| scene.sight(sprite, is_focus(sprite)));
        }
        scene.markings(scenario, workspace.picked, world.is_some());
        if let Some((world, thing)) = observer {
            self.overlays.plans(&scene, world, thing, viewpoint.map_or_else(Point::default, |sprite| sprite.at));
        }
        if self.overlays.trails && world.is_some() {
            scene.trails(&self.play.trails, sprites);
        }
        if let Some(world) = world {
            scene.noises(world);
            ghost::paint_ghost(&scene.painter, workspace, camera.scale, |at| camera.to_screen(at));
        }
        let in_view =
            |sprite: &&Sprite<'_>| camera.rect.expand(2.0 * camera.scale).contains(camera.to_screen(sprite.at));
        let shown: Vec<&Sprite<'_>> = sprites.iter().filter(in_view).collect();
        shown.iter().for_each(|sprite| sprite.paint(&scene.painter, camera.to_screen(sprite.at), camera.scale));
        if let Some(sprite) = focus {
            let ring = Stroke::new(1.5, scene.tokens.text);
            scene.painter.circle_stroke(camera.to_screen(sprite.at), sprite.radius(camera.scale) * 1.15 + 2.0, ring);
        }
        match world {
            Some(world) => scene.annotations(world, &shown, focus),
            None => {
                scene.names(scenario, &shown);
                scene.misplaced(scenario, workspace);
            }
        }
        announce(ui, camera, world, &shown);
    }
}

/// Lets a screen reader find what stands on the map.
fn announce(ui: &Ui, camera: &Camera, world: Option<&World>, sprites: &[&Sprite<'_>]) {
    for sprite in sprites.iter().rev().filter(|sprite| !sprite.foreseen).take(MOST_LABELLED) {
        let rect =
            Rect::from_center_size(camera.to_screen(sprite.at), egui::Vec2::splat(2.0 * sprite.radius(camera.scale)));
        ui.interact(rect, ui.id().with(sprite.picked), Sense::hover()).widget_info(|| {
            let Tile(x, y) = sprite.at.tile();
            let name = world
                .zip(sprite.thing)
                .map_or_else(|| sprite.character.name.clone(), |(world, thing)| world.label(thing));
            WidgetInfo::labeled(WidgetType::Image, true, format!("{name} at column {}, row {}", x + 1, y + 1))
        });
    }
}

impl Scene<'_> {
    fn misplaced(&self, scenario: &Scenario, workspace: &Workspace) {
        let errors = workspace.findings.at(None, Some(scenario.id)).filter(|finding| finding.is_error());
        let at_fault: Vec<_> = errors.flat_map(|finding| &finding.related).take(MOST_LABELLED).collect();
        for thing in scenario.things.iter().filter(|thing| at_fault.contains(&&thing.id)) {
            let rect = self.camera.cover([thing.at; 2]);
            self.painter.rect_stroke(rect, 3, (2.0, self.tokens.failure), StrokeKind::Outside);
            self.painter.text(
                rect.right_top(),
                Align2::LEFT_BOTTOM,
                icon::WARNING,
                theme::regular(14.0),
                self.tokens.failure,
            );
        }
    }
}
