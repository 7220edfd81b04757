//! Shows what the selected agent sees, remembers, fears and plans.

use egui::{Color32, Mesh, Pos2, Shape, Stroke, vec2};
use ethogram_core::arena::{Knowledge, Noise, Point, World};
use ethogram_runtime::Thing;

use super::playing::Trails;
use crate::editor::widgets::map::{Scene, Sprite};
use crate::editor::widgets::theme;

/// In tiles. No map is as wide.
const FARTHEST_RING: f32 = 3000.0;

pub(super) struct Overlays {
    pub sight: bool,
    pub memory: bool,
    pub threat: bool,
    pub paths: bool,
    pub trails: bool,
    pub follow: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { sight: true, memory: true, threat: true, paths: true, trails: true, follow: false }
    }
}

impl Overlays {
    /// What it believes of things and has marked, and where it means to go.
    pub fn plans(&self, scene: &Scene<'_>, world: &World, thing: Thing, at: Point) {
        let (camera, tokens) = (scene.camera, scene.tokens);
        if let Some(knowledge) = world.knowledge(thing).filter(|_| self.memory) {
            // A ring shows where it believes a thing to be.
            for seen in
                knowledge.sightings().iter().filter(|seen| !seen.missing && !knowledge.perceives(seen.figure.id))
            {
                let character = world.stage().character(seen.figure.kind);
                let colour = theme::character_colour(scene.painter.ctx(), character.colour).gamma_multiply(0.6);
                let radius = character.size as f32 / 2.0 * camera.scale + 2.0;
                scene.painter.circle_stroke(camera.to_screen(seen.figure.at), radius, (1.0, colour));
            }
            for centre in knowledge.marked_tiles().map(|tile| camera.to_screen(Point::centre_of(tile))) {
                for arm in [vec2(1.0, 1.0), vec2(1.0, -1.0)].map(|arm| arm * camera.scale * 0.18) {
                    scene.painter.line_segment([centre - arm, centre + arm], (1.5, tokens.text_weak));
                }
            }
        }
        if self.paths {
            let points = [at].into_iter().chain(world.planned_path(thing).iter().copied().map(Point::centre_of));
            scene.dashes(
                &points.map(|point| camera.to_screen(point)).collect::<Vec<_>>(),
                Stroke::new(1.5, tokens.running),
            );
        }
    }
}

impl Scene<'_> {
    pub(super) fn threat(&self, world: &World, thing: Thing) {
        let field = world.field_of(thing);
        self.fill(|tile| {
            let felt = field(Point::centre_of(tile));
            let colour = if felt > 0.0 { self.tokens.failure } else { self.tokens.success };
            colour.gamma_multiply(0.5 * felt.abs() / (felt.abs() + 10.0))
        });
    }

    /// Dims the tiles that it has not seen.
    pub(super) fn fog(&self, knowledge: &Knowledge) {
        let dark = self.painter.ctx().theme() == egui::Theme::Dark;
        let fog = if dark { Color32::from_black_alpha(120) } else { self.tokens.text.gamma_multiply(0.2) };
        self.fill(|tile| if knowledge.has_seen(tile) { Color32::TRANSPARENT } else { fog });
    }

    pub(super) fn sight(&self, sprite: &Sprite<'_>, is_selected: bool) {
        const DEGREES_A_SLICE: f64 = 1.5;
        let (senses, eye) = (&sprite.character.senses, self.camera.to_screen(sprite.at));
        let colour = theme::character_colour(self.painter.ctx(), sprite.character.colour);
        let fill = colour.gamma_multiply(if is_selected { 0.22 } else { 0.13 });
        let end = |direction: f64, range: f64| {
            let far = sprite.at + Point::towards(sprite.heading + direction as f32) * range.clamp(0.0, 100.0) as f32;
            self.camera.to_screen(self.grid.reach(sprite.at, far))
        };
        let mut fans = Mesh::default();
        for view in &senses.views {
            let (first, slices) = (fans.vertices.len() as u32, (view.angle.clamp(1.0, 360.0) / DEGREES_A_SLICE).ceil());
            fans.colored_vertex(eye, fill);
            for slice in 0..=slices as u32 {
                fans.colored_vertex(
                    end(view.direction + view.angle * (f64::from(slice) / slices - 0.5), view.range),
                    fill,
                );
            }
            (1..=slices as u32).for_each(|slice| fans.add_triangle(first, first + slice, first + slice + 1));
        }
        self.painter.add(fans);
        let line = Stroke::new(1.0, colour.gamma_multiply(0.5));
        senses.rays.iter().for_each(|ray| _ = self.painter.line_segment([eye, end(ray.direction, ray.range)], line));
        // A sense that takes in the whole map would only tint it.
        if senses.radius > 0.0 && senses.radius < self.grid.width().max(self.grid.height()) as f64 {
            self.painter.circle(eye, senses.radius as f32 * self.camera.scale, fill.gamma_multiply(0.5), line);
        }
    }

    /// A ring spreads from each as far as it carries, and then fades.
    pub(super) fn noises(&self, world: &World) {
        for noise in world.noises() {
            let age = (world.ticks() - noise.tick + 1) as f32 / Noise::SHOWN_TICKS as f32;
            let radius = noise.loudness.min(FARTHEST_RING) * (3.0 * age).min(1.0) * self.camera.scale;
            let colour = self.tokens.text.gamma_multiply(0.7 * (1.0 - age));
            self.painter.circle_stroke(self.camera.to_screen(noise.at), radius, (1.5, colour));
        }
    }

    pub(super) fn trails(&self, trails: &Trails, sprites: &[Sprite<'_>]) {
        for (sprite, trail) in sprites.iter().filter_map(|sprite| Some((sprite, trails.get(&sprite.thing?)?))) {
            let colour = theme::character_colour(self.painter.ctx(), sprite.character.colour);
            let points: Vec<Point> = trail.iter().map(|step| step.1).chain([sprite.at]).collect();
            let strokes = points.windows(2).enumerate().filter(|(_, pair)| pair[0].distance(pair[1]) < 3.0);
            self.painter.extend(strokes.map(|(place, pair)| {
                let ends: [Pos2; 2] = [pair[0], pair[1]].map(|point| self.camera.to_screen(point));
                Shape::line_segment(ends, (1.5, colour.gamma_multiply(0.55 * (place + 1) as f32 / points.len() as f32)))
            }));
        }
    }
}
