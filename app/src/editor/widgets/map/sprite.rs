//! How a thing looks, whether it is being staged or is in a run.

use std::borrow::Cow;

use egui::{Align2, Color32, Painter, Pos2, Shape as Drawn, Stroke, Vec2, vec2};
use ethogram_core::arena::{Body, Point, Stage, World};
use ethogram_core::project::stage::Shape;
use ethogram_core::project::{Character, Project, Scenario};
use ethogram_runtime::Thing;

use super::Picked;
use crate::editor::widgets::theme::{self, icon};

/// The icons that a character can have, by the names that files store.
pub const ICONS: [(&str, &str); 24] = [
    ("person", icon::PERSON),
    ("shield", icon::SHIELD),
    ("sword", icon::SWORD),
    ("mask", icon::DETECTIVE),
    ("crown", icon::CROWN_SIMPLE),
    ("skull", icon::SKULL),
    ("ghost", icon::GHOST),
    ("robot", icon::ROBOT),
    ("paw", icon::PAW_PRINT),
    ("bug", icon::BUG),
    ("eye", icon::EYE),
    ("heart", icon::HEART),
    ("star", icon::STAR),
    ("lightning", icon::LIGHTNING),
    ("fire", icon::FIRE),
    ("coins", icon::COINS),
    ("key", icon::KEY),
    ("box", icon::PACKAGE),
    ("bread", icon::BREAD),
    ("tree", icon::TREE),
    ("house", icon::HOUSE),
    ("bed", icon::BED),
    ("bell", icon::BELL),
    ("ball", icon::SOCCER_BALL),
];

pub struct Sprite<'a> {
    pub picked: Picked,
    /// There is none while it is staged.
    pub thing: Option<Thing>,
    /// With all that it inherits.
    pub character: Cow<'a, Character>,
    pub at: Point,
    pub heading: f32,
    /// Whether it has a behaviour or a player, and so a front.
    pub acts: bool,
    /// A rule will spawn it as the run starts, so it cannot be edited.
    pub foreseen: bool,
    pub carried: bool,
}

fn of_body<'a>(world: &World, body: &Body, character: Cow<'a, Character>, progress: f32) -> Sprite<'a> {
    let (figure, placement) = (&body.figure, world.placement(body.figure.id));
    Sprite {
        picked: placement.map_or(Picked::Spawned(figure.id), |placement| Picked::Placement(placement.id)),
        thing: Some(figure.id),
        character,
        at: body.was_at + (figure.at - body.was_at) * progress,
        heading: figure.heading,
        acts: figure.animate,
        foreseen: false,
        carried: body.carrier.is_some(),
    }
}

/// Items, then those that act, then what they carry. `progress` is how far through the last tick to show them.
pub fn in_run<'a>(stage: &'a Stage, world: Option<&World>, progress: f32) -> Vec<Sprite<'a>> {
    let Some(world) = world else { return Vec::new() };
    let sprite = |body: &Body| of_body(world, body, Cow::Borrowed(stage.character(body.figure.kind)), progress);
    let mut sprites: Vec<Sprite<'a>> = world.bodies().iter().map(sprite).collect();
    sprites.sort_by_key(|sprite| (sprite.carried, sprite.acts));
    sprites
}

/// `opening` is the world before its first tick, if the scenario can run.
pub fn in_scenario<'a>(project: &'a Project, scenario: &Scenario, opening: Option<&World>) -> Vec<Sprite<'a>> {
    let mut sprites = Vec::new();
    if let Some(world) = opening.filter(|world| world.stage().scenario().id == scenario.id) {
        for body in world.bodies().iter().filter(|body| world.placement(body.figure.id).is_none()) {
            let character = project.completed_named(&world.stage().character(body.figure.kind).name);
            sprites
                .extend(character.map(|character| Sprite { foreseen: true, ..of_body(world, body, character, 1.0) }));
        }
    }
    sprites.extend(scenario.things.iter().filter_map(|thing| {
        let character = project.completed_named(&thing.character)?;
        Some(Sprite {
            picked: Picked::Placement(thing.id),
            thing: None,
            at: Point::centre_of(thing.at),
            heading: thing.facing as f32,
            acts: character.behaviour.is_some() || thing.behaviour.is_some() || thing.player,
            character,
            foreseen: false,
            carried: false,
        })
    }));
    sprites.sort_by_key(|sprite| sprite.acts);
    sprites
}

/// The topmost that is under a point. A small one can be picked from anywhere near it.
pub fn under<'s, 'a>(sprites: &'s [Sprite<'a>], point: Point) -> Option<&'s Sprite<'a>> {
    let is_hit = |sprite: &&Sprite<'_>| sprite.at.distance(point) <= (sprite.character.size as f32 / 2.0).max(0.5);
    sprites.iter().filter(|sprite| !sprite.foreseen && !sprite.carried).rfind(is_hit)
}

/// The same for a drag, which takes hold of an item only where it is drawn, so that a strewn map can be panned.
pub fn grabbed<'s, 'a>(sprites: &'s [Sprite<'a>], point: Point, scale: f32) -> Option<&'s Sprite<'a>> {
    const MARGIN: f32 = 1.5;
    under(sprites, point).filter(|it| it.acts || it.at.distance(point) * scale <= it.radius(scale) + MARGIN)
}

impl Sprite<'_> {
    pub fn radius(&self, scale: f32) -> f32 {
        (self.character.size as f32 / 2.0 * scale * if self.carried { 0.6 } else { 1.0 }).max(1.5)
    }

    pub fn forward(&self) -> Vec2 {
        Vec2::angled(self.heading.to_radians())
    }

    pub fn paint(&self, painter: &Painter, centre: Pos2, scale: f32) {
        let (radius, tokens) = (self.radius(scale), theme::tokens(painter.ctx()));
        let centre = if self.carried { centre + vec2(0.3, -0.3) * scale } else { centre };
        let fill = theme::character_colour(painter.ctx(), self.character.colour);
        let fill = if self.foreseen { fill.gamma_multiply(0.55) } else { fill };
        let (forward, side) = (self.forward(), self.forward().rot90());
        let polygon = |corners: &[Vec2], fill: Color32| {
            Drawn::convex_polygon(corners.iter().map(|&corner| centre + corner * radius).collect(), fill, Stroke::NONE)
        };
        if self.acts && self.character.shape != Shape::Triangle && radius > 3.0 {
            painter.add(polygon(&[forward * 1.45, forward * 0.7 - side * 0.55, forward * 0.7 + side * 0.55], fill));
        }
        painter.add(match self.character.shape {
            Shape::Circle => Drawn::circle_filled(centre, radius, fill),
            Shape::Square => {
                Drawn::rect_filled(egui::Rect::from_center_size(centre, Vec2::splat(radius * 1.9)), radius * 0.25, fill)
            }
            Shape::Diamond => {
                polygon(&[Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|corner| corner * 1.15), fill)
            }
            Shape::Triangle => {
                polygon(&[forward * 1.2, -forward * 0.8 - side * 0.95, -forward * 0.8 + side * 0.95], fill)
            }
        });
        if let Some((_, glyph)) = ICONS.iter().find(|icon| icon.0 == self.character.icon).filter(|_| radius >= 5.0) {
            painter.text(
                centre,
                Align2::CENTER_CENTER,
                glyph,
                theme::regular((radius * 1.35).round()),
                tokens.on_accent,
            );
        }
    }
}
