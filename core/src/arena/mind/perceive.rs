//! How the world gets into an agent's knowledge. Nothing else writes sightings or tiles there.

use super::review::REVIEW_TICKS;
use super::{Figure, Knowledge};
use crate::arena::geometry::{Area, NEIGHBOURS, Point, beside};
use crate::arena::stage::{Breed, Stage};
use crate::project::stage::Tile;

/// It looks over the ground again after turning this far, or on reaching another tile.
const SECTOR_DEGREES: f32 = 15.0;
/// A solid thing is felt from the next tile, as a wall is.
const SOLID_FELT_WITHIN: f32 = 1.5;

impl Stage {
    /// The distance between centres within which two things touch.
    pub(in crate::arena) fn touching_distance(&self, a: &Figure, b: &Figure) -> f32 {
        let (a, b) = (self.breed(a.kind), self.breed(b.kind));
        // Nothing can enter a solid thing's tile, so its corner has to count.
        let least = if a.character.solid || b.character.solid { 0.8 } else { 0.0 };
        (a.radius + b.radius + 0.05).max(least)
    }

    pub(in crate::arena) fn touch(&self, a: &Figure, b: &Figure) -> bool {
        a.at.distance(b.at) <= self.touching_distance(a, b) && self.grid.is_clear(a.at, b.at)
    }
}

pub(in crate::arena) struct Eyes<'a> {
    stage: &'a Stage,
    pub(super) me: &'a Figure,
    pub(super) breed: &'a Breed,
    forward: Point,
}

impl<'a> Eyes<'a> {
    pub fn new(stage: &'a Stage, me: &'a Figure) -> Self {
        Self { stage, me, breed: stage.breed(me.kind), forward: Point::towards(me.heading) }
    }

    pub fn area(&self) -> Area {
        Area::around(self.me.at, self.breed.range)
    }

    /// The part of [`Self::area`] that is near, or not behind.
    pub fn area_in_view(&self) -> Area {
        let (Breed { range, all_round, widest_cosine: cosine, .. }, Point { x, y }) = (self.breed, self.forward);
        let sine = (1.0 - cosine * cosine).max(0.0).sqrt();
        // How far the field of view goes along an axis, given the parts of the heading along and across it.
        let reach = |along: f32, across: f32| {
            let share = if along >= *cosine { 1.0 } else { along * cosine + across.abs() * sine };
            (range * share).max(*all_round) + 0.05
        };
        let (back, forth) = (Point::new(reach(-x, y), reach(-y, x)), Point::new(reach(x, y), reach(y, x)));
        Area((self.me.at - back).tile(), (self.me.at + forth).tile())
    }

    /// A quick test that every thing it perceives passes: it is near, or in range and not behind.
    #[inline]
    pub fn might_perceive(&self, point: Point) -> bool {
        let (offset, Breed { range, all_round, widest_cosine, .. }) = (point - self.me.at, self.breed);
        // Signed squares compare as their roots do.
        let (squared, ahead) = (offset.dot(offset), offset.dot(self.forward));
        let is_ahead = ahead * ahead.abs() >= widest_cosine * widest_cosine.abs() * squared;
        ((squared <= all_round * all_round) | is_ahead) & (squared <= range * range * 1.001)
    }

    /// Whether a point is so far inside its first field of view that rounding cannot matter.
    #[inline]
    fn is_plainly_in_view(&self, point: Point) -> bool {
        let (offset, (range, cosine)) = (point - self.me.at, self.breed.plain_view);
        let (squared, ahead, near) = (offset.dot(offset), offset.dot(self.forward), self.breed.all_round);
        (squared > near * near)
            & (squared < range * range)
            & (ahead > 0.0)
            & (ahead * ahead > cosine * cosine * squared)
    }

    /// `radius` is how far a ray may pass from the point and still strike.
    pub fn see(&self, point: Point, radius: f32) -> bool {
        let offset = (point - self.me.at).relative_to(self.forward);
        let distance = offset.length();
        if distance <= self.breed.character.senses.radius as f32 {
            return true;
        }
        let mut cones = self.breed.cones.iter().filter(|cone| distance <= cone.range);
        let struck = |&(direction, range): &(Point, f32)| {
            let along = offset.relative_to(direction);
            (0.0..=range).contains(&along.x) && along.y.abs() <= radius
        };
        let in_view = cones.any(|cone| offset.dot(cone.direction) >= cone.cosine_of_half * distance - 1e-4);
        (in_view || self.breed.rays.iter().any(struck)) && self.stage.grid.is_clear(self.me.at, point)
    }

    /// The same as [`Self::perceive`], but most often without reading the thing, which may not be in the cache yet.
    #[inline]
    fn perceive_at(&self, point: Point, other: &Figure) -> bool {
        if !self.is_plainly_in_view(point) {
            return self.perceive(other);
        }
        let is_seen = self.stage.grid.is_clear(self.me.at, point);
        debug_assert_eq!(is_seen, self.perceive(other));
        is_seen
    }

    pub(super) fn perceive(&self, other: &Figure) -> bool {
        let breed = self.stage.breed(other.kind);
        let is_felt = |distance: f32| {
            let may_touch = distance <= self.breed.radius + breed.radius + 1.0;
            (may_touch && self.stage.touch(self.me, other)) || (breed.character.solid && distance <= SOLID_FELT_WITHIN)
        };
        let (offset, near) = (other.at - self.me.at, self.breed.all_round);
        self.see(other.at, breed.radius) || (offset.dot(offset) <= near * near && is_felt(offset.length()))
    }
}

impl Knowledge {
    /// `nearby` holds at least all the others that it can perceive, each after where it is, in any order.
    pub(in crate::arena) fn perceive<'a>(
        &mut self,
        eyes: &Eyes<'_>,
        now: u32,
        nearby: impl Iterator<Item = (Point, &'a Figure)>,
    ) {
        let (me, before, mut kept) = (eyes.me, self.in_sight.len(), 0);
        let outlook = Some((me.at.tile(), (me.heading / SECTOR_DEGREES).round() as i32));
        let has_moved = std::mem::replace(&mut self.looked_from, outlook) != outlook;
        if has_moved {
            self.seen.warm_up(eyes.area().within(eyes.stage.grid.area()));
        }
        for (_, other) in nearby.filter(|&(point, other)| eyes.perceive_at(point, other)) {
            // Only after a gap, such as being carried, does it take a search to know what was in sight.
            let was_just_seen = self.note(other, now) == Some(now.wrapping_sub(1));
            if was_just_seen || self.in_sight[..before].binary_search(&other.id).is_ok() {
                kept += 1;
            } else {
                self.in_sight.push(other.id);
            }
        }
        let (lost_one, found_one) = (kept < before, self.in_sight.len() > before);
        if lost_one {
            self.lose_sight(now);
        }
        if found_one {
            self.in_sight.sort_unstable();
        }
        if has_moved && !self.seen.is_everything() {
            self.survey(eyes);
        }
        if has_moved || lost_one || now.is_multiple_of(REVIEW_TICKS) {
            self.review(eyes, now);
        }
    }

    fn survey(&mut self, eyes: &Eyes<'_>) {
        let (grid, here) = (&eyes.stage.grid, eyes.me.at.tile());
        let learn = |knowledge: &mut Self, tile: Tile| {
            knowledge.seen.insert(tile);
            // A wall shows its face to whoever sees the ground before it, however slight the angle.
            let walls = beside(tile).filter(|&next| !grid.is_wall(tile) && grid.is_wall(next));
            walls.for_each(|wall| knowledge.seen.insert(wall));
        };
        learn(self, here);
        for (right, down) in NEIGHBOURS {
            if !grid.is_wall(Tile(here.0 + right, here.1)) || !grid.is_wall(Tile(here.0, here.1 + down)) {
                learn(self, Tile(here.0 + right, here.1 + down));
            }
        }
        for tile in eyes.area().within(grid.area()).tiles() {
            if !self.seen.contains(tile) && eyes.see(Point::centre_of(tile), 0.5) {
                learn(self, tile);
            }
        }
    }
}
