//! How an agent gives up what it remembers.

use super::{Eyes, Knowledge, Sighting};
use crate::arena::geometry::Point;
use crate::arena::ticks_in;

/// How often it goes through its memory, besides whenever it looks over the ground.
pub(super) const REVIEW_TICKS: u32 = 25;
/// It has been to look for a thing when it is this near to where it last saw it.
const LOOKED_WITHIN: f32 = 1.0;

/// Where and how long a review would change nothing, so that a long memory is seldom gone through.
#[derive(Clone, Debug, Default)]
pub(super) struct Lull {
    centre: Point,
    radius: f32,
    until: u32,
    /// The character's range, and for how many ticks it remembers. An edit can change either.
    senses: (f32, u32),
}

impl Lull {
    fn holds(&self, at: Point, now: u32) -> bool {
        now <= self.until && self.centre.distance(at) < self.radius
    }

    fn allow_for(&mut self, sighting: &Sighting) {
        let (range, span) = self.senses;
        self.until = self.until.min(sighting.tick.saturating_add(span));
        if !(sighting.figure.animate && sighting.missing) {
            let matters_within = if sighting.figure.animate { LOOKED_WITHIN } else { range };
            self.radius = self.radius.min(self.centre.distance(sighting.figure.at) - matters_within - 0.01);
        }
    }
}

/// Forgets what is too old, and an item whose place is seen to be empty. One that moves by itself may be
/// just out of sight, so it is given up only when the agent has been to look. False if it is forgotten.
fn review_one(sighting: &mut Sighting, eyes: &Eyes<'_>, now: u32, (range, span): (f32, u32)) -> bool {
    let (age, offset) = (now - sighting.tick, sighting.figure.at - eyes.me.at);
    let squared = offset.dot(offset);
    if sighting.figure.animate {
        sighting.missing |= squared < LOOKED_WITHIN * LOOKED_WITHIN && age >= REVIEW_TICKS / 2;
        age <= span
    } else {
        age == 0 || (age <= span && (squared > range * range || !eyes.perceive(&sighting.figure)))
    }
}

impl Knowledge {
    /// Takes what it has not noted in this tick out of its sight.
    pub(super) fn lose_sight(&mut self, now: u32) {
        let mut in_sight = std::mem::take(&mut self.in_sight);
        in_sight.retain(|&thing| {
            let Ok(place) = self.place_of(thing) else { return false };
            let is_lost = self.sightings[place].tick != now;
            if is_lost {
                self.shortcuts.lull.allow_for(&self.sightings[place]);
            }
            !is_lost
        });
        self.in_sight = in_sight;
    }

    pub(super) fn review(&mut self, eyes: &Eyes<'_>, now: u32) {
        let senses = (eyes.breed.range, eyes.breed.character.senses.forgets_after.map_or(u32::MAX, ticks_in));
        let lull = &mut self.shortcuts.lull;
        if lull.senses == senses && lull.holds(eyes.me.at, now) {
            return debug_assert!(self.sightings.iter().all(|sighting| {
                let mut copy = sighting.clone();
                review_one(&mut copy, eyes, now, senses) && copy.missing == sighting.missing
            }));
        }
        *lull = Lull { centre: eyes.me.at, radius: f32::INFINITY, until: u32::MAX, senses };
        self.sightings.retain_mut(|sighting| {
            let is_kept = review_one(sighting, eyes, now, senses);
            // What is in sight is allowed for when it leaves.
            if is_kept && sighting.tick != now {
                lull.allow_for(sighting);
            }
            is_kept
        });
    }
}
