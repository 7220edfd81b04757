//! Draws the map, its markings, and what is written over it.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use ethogram_core::arena::{Grid, Point, World};
use ethogram_core::project::Scenario;
use ethogram_core::project::stage::{Colour, Tile};

use super::{Camera, Picked, Sprite};
use crate::editor::widgets::theme::{self, Tokens};

/// Below this side of a tile, walls run together and small print is left out.
const DETAILED: f32 = 12.0;

/// In a larger crowd, only the selected one has a caption.
pub const MOST_CAPTIONS: usize = 12;

pub const MOST_LABELLED: usize = 200;

pub struct Scene<'a> {
    pub painter: Painter,
    pub camera: &'a Camera,
    pub grid: &'a Grid,
    pub tokens: &'static Tokens,
}

impl Scene<'_> {
    /// Fills each tile in view. Runs of one colour are joined, and tiles too small to see are sampled.
    pub fn fill(&self, colour_of: impl Fn(Tile) -> Color32) {
        let [first, last] = self.camera.visible(self.grid.width(), self.grid.height());
        let (step, mut mesh) = ((2.0 / self.camera.scale).ceil().max(1.0) as i32, Mesh::default());
        for y in (first.1..=last.1).step_by(step as usize) {
            let (mut start, mut present) = (first.0, Color32::TRANSPARENT);
            for x in (first.0..=last.0).step_by(step as usize).chain([last.0 + 1]) {
                let colour = if x > last.0 { Color32::TRANSPARENT } else { colour_of(Tile(x, y)) };
                if colour != present {
                    if present != Color32::TRANSPARENT {
                        mesh.add_colored_rect(
                            self.camera.cover([Tile(start, y), Tile(x - 1, (y + step - 1).min(last.1))]),
                            present,
                        );
                    }
                    (start, present) = (x, colour);
                }
            }
        }
        self.painter.add(mesh);
    }

    pub fn ground(&self) {
        let (tokens, [first, last]) = (self.tokens, self.camera.visible(self.grid.width(), self.grid.height()));
        let area = self.camera.cover([first, last]);
        self.painter.rect_filled(area, 0, tokens.raised.lerp_to_gamma(tokens.canvas, 0.4));
        let water = theme::character_colour(self.painter.ctx(), Colour::Teal);
        self.fill(|tile| match self.grid.cost(tile) {
            0 | 1 => Color32::TRANSPARENT,
            cost => water.gamma_multiply(0.05 + 0.03 * f32::from(cost)),
        });
        if self.camera.scale >= DETAILED {
            let line = Stroke::new(1.0, tokens.outline.gamma_multiply(0.16));
            (first.0..=last.0)
                .for_each(|x| _ = self.painter.vline(self.camera.cover([Tile(x, 0); 2]).left(), area.y_range(), line));
            (first.1..=last.1)
                .for_each(|y| _ = self.painter.hline(area.x_range(), self.camera.cover([Tile(0, y); 2]).top(), line));
        }
    }

    pub fn walls(&self) {
        let colour = self.tokens.outline.lerp_to_gamma(self.tokens.panel, 0.2);
        if self.camera.scale < DETAILED {
            return self.fill(|tile| if self.grid.is_wall(tile) { colour } else { Color32::TRANSPARENT });
        }
        let [first, last] = self.camera.visible(self.grid.width(), self.grid.height());
        let tiles = (first.1..=last.1).flat_map(|y| (first.0..=last.0).map(move |x| Tile(x, y)));
        let block =
            |tile| Shape::rect_filled(self.camera.cover([tile; 2]).shrink(0.5), self.camera.scale * 0.12, colour);
        self.painter.extend(tiles.filter(|&tile| self.grid.is_wall(tile)).map(block));
    }

    /// Zones and routes, which fade into the background during a run.
    pub fn markings(&self, scenario: &Scenario, picked: Option<Picked>, faded: bool) {
        let colour = |is_picked: bool| match (faded, is_picked) {
            (true, _) => self.tokens.text_faint.gamma_multiply(0.45),
            (false, true) => self.tokens.accent,
            (false, false) => self.tokens.text_faint,
        };
        let name = |at: Pos2, name: &str, colour| {
            if self.camera.scale >= DETAILED {
                self.painter.text(at, Align2::LEFT_TOP, name, theme::regular(10.5), colour);
            }
        };
        for (place, zone) in scenario.zones.iter().enumerate() {
            let (rect, colour) =
                (self.camera.cover(zone.corners()).shrink(1.0), colour(picked == Some(Picked::Zone(place))));
            self.painter.rect(rect, 3, colour.gamma_multiply(0.1), (1.0, colour), StrokeKind::Inside);
            name(rect.min + vec2(3.0, 2.0), &zone.name, colour);
        }
        for (place, route) in scenario.routes.iter().enumerate() {
            let colour = colour(picked == Some(Picked::Route(place)));
            let closing = route.points.first().filter(|_| !route.back_and_forth && route.points.len() > 2);
            let points: Vec<Pos2> =
                route.points.iter().chain(closing).map(|&tile| self.camera.to_screen(Point::centre_of(tile))).collect();
            self.dashes(&points, Stroke::new(1.0, colour));
            if !faded {
                points.iter().for_each(|&point| _ = self.painter.circle_filled(point, 3.0, colour));
                // A route that is named after the zone where it starts needs no second label.
                let is_named = scenario.zones.iter().any(|zone| {
                    zone.name == route.name
                        && points.first().is_some_and(|&it| self.camera.cover(zone.corners()).contains(it))
                });
                points
                    .first()
                    .filter(|_| !is_named)
                    .into_iter()
                    .for_each(|&point| name(point + vec2(5.0, 6.0), &route.name, colour));
            }
        }
    }

    /// A line far longer than the view is drawn whole, since its dashes would be countless.
    pub fn dashes(&self, points: &[Pos2], stroke: Stroke) {
        for pair in points
            .windows(2)
            .filter(|pair| Rect::from_two_pos(pair[0], pair[1]).expand(1.0).intersects(self.camera.rect))
        {
            if pair[0].distance(pair[1]) > 4000.0 {
                self.painter.line_segment([pair[0], pair[1]], stroke);
            } else {
                self.painter.extend(Shape::dashed_line(pair, stroke, 4.0, 3.0));
            }
        }
    }

    fn small_print(&self, text: &str) -> std::sync::Arc<egui::Galley> {
        self.painter.layout_no_wrap(text.to_owned(), theme::regular(10.5), self.tokens.text_weak)
    }

    /// One of each character is named, while there are few enough characters to read.
    pub fn names(&self, scenario: &Scenario, sprites: &[&Sprite<'_>]) {
        let mut named = std::collections::HashSet::new();
        let firsts: Vec<_> = sprites.iter().filter(|sprite| named.insert(sprite.character.id)).collect();
        if firsts.len() <= MOST_CAPTIONS && self.camera.scale >= DETAILED {
            for sprite in firsts {
                let at = self.camera.to_screen(sprite.at);
                let gap = vec2(0.0, sprite.radius(self.camera.scale) * 1.15 + 4.0);
                let name = self.small_print(&sprite.character.name);
                let above = Align2::CENTER_BOTTOM.anchor_size(at - gap, name.size());
                let is_taken = scenario.zones.iter().take(MOST_LABELLED).any(|zone| {
                    let corner = self.camera.cover(zone.corners()).min + vec2(4.0, 3.0);
                    Rect::from_min_size(corner, self.small_print(&zone.name).size()).intersects(above)
                });
                let rect = if is_taken { Align2::CENTER_TOP.anchor_size(at + gap, name.size()) } else { above };
                self.painter.galley(rect.min, name, self.tokens.text_weak);
            }
        }
    }

    /// Property bars under those that act, and what each does or says over its head.
    pub fn annotations(&self, world: &World, sprites: &[&Sprite<'_>], focus: Option<&Sprite<'_>>) {
        let is_in_view = |sprite: &Sprite<'_>| self.camera.rect.contains(self.camera.to_screen(sprite.at));
        let actors = sprites.iter().filter(|sprite| sprite.acts && !sprite.carried && is_in_view(sprite));
        let (few, taken) = (actors.clone().count() <= MOST_CAPTIONS, &mut Vec::new());
        for (sprite, thing) in actors.filter_map(|sprite| Some((sprite, sprite.thing?))) {
            let (centre, radius) = (self.camera.to_screen(sprite.at), sprite.radius(self.camera.scale));
            let values = world.body(thing).map_or(&[][..], |body| &body.figure.properties);
            let shown = sprite.character.properties.iter().zip(values).take(if radius > 3.0 { 3 } else { 0 });
            for ((property, &value), row) in shown.zip(0_u8..) {
                let size = vec2((2.0 * radius).max(16.0), 3.0);
                let track =
                    Rect::from_center_size(centre + vec2(0.0, radius * 1.15 + 7.0 + 4.0 * f32::from(row)), size);
                let share =
                    ((f64::from(value) - property.range.0) / (property.range.1 - property.range.0).max(1e-9)) as f32;
                let colour = [self.tokens.success, self.tokens.accent, self.tokens.running][usize::from(row)];
                self.painter.rect_filled(track, 1, self.tokens.outline);
                self.painter.rect_filled(track.with_max_x(track.left() + size.x * share.clamp(0.0, 1.0)), 1, colour);
            }
            let is_focus = focus.is_some_and(|focus| focus.thing == Some(thing)) || world.is_driven(thing);
            let (tokens, above) = (self.tokens, centre - vec2(0.0, radius * 1.15 + 5.0));
            match (world.speech(thing), (few || is_focus).then(|| world.activity(thing)).flatten()) {
                (Some(speech), _) => self.caption(taken, above, speech, tokens.canvas, tokens.text),
                (None, Some(activity)) => {
                    self.caption(
                        taken,
                        above,
                        &activity,
                        if is_focus { tokens.text } else { tokens.text_faint },
                        tokens.canvas.gamma_multiply(0.85),
                    );
                }
                (None, None) => {
                    let failure = is_focus.then(|| world.failure(thing)).flatten();
                    failure.into_iter().for_each(|why| self.caption(taken, above, &why, tokens.warning, tokens.canvas));
                }
            }
        }
    }

    /// It rises above those that are there already.
    fn caption(&self, taken: &mut Vec<Rect>, bottom: Pos2, text: &str, colour: Color32, fill: Color32) {
        let galley = self.painter.layout(text.to_owned(), theme::regular(theme::SMALL_SIZE), colour, 180.0);
        let mut rect = Align2::CENTER_BOTTOM.anchor_size(bottom, galley.size() + vec2(12.0, 4.0));
        while let Some(other) = taken.iter().find(|other| other.intersects(rect)) {
            rect = rect.translate(vec2(0.0, other.top() - rect.bottom() - 1.0));
        }
        let inside = rect.min.min(self.camera.rect.max - rect.size()).max(self.camera.rect.min);
        rect = Rect::from_min_size(inside, rect.size());
        if taken.len() < MOST_CAPTIONS {
            taken.push(rect);
        }
        self.painter.rect_filled(rect, 8, fill);
        self.painter.galley(rect.min + vec2(6.0, 2.0), galley, colour);
    }
}
