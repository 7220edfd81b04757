//! The hero, who walks a round of the rooms and strikes whatever is in reach.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use ethogram_bevy::{Position, ThingNumber};
use serde::{Deserialize, Serialize};

use crate::monster::{Health, Place, REACH};

const ROUND: [Position; 4] = [[20.0, 2.0, 0.0], [20.0, 14.0, 0.0], [2.0, 14.0, 0.0], [2.0, 2.0, 0.0]];
/// The time between the hero's blows.
const SWING_MS: u128 = 500;

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hero {
    /// How long the game has gone on.
    pub time: Duration,
    pub corner: usize,
    pub wounds: u32,
    pub blows: u32,
}

pub fn adventure(
    time: Res<Time>,
    hero: Single<(&mut Hero, &mut Place)>,
    mut monsters: Query<(&ThingNumber, &Place, &mut Health), Without<Hero>>,
) {
    let (mut hero, mut place) = hero.into_inner();
    let swings_by = |time: Duration| time.as_millis() / SWING_MS;
    let swings = swings_by(hero.time + time.delta()) > swings_by(hero.time);
    hero.time += time.delta();
    let corner = ROUND[hero.corner % ROUND.len()];
    let foes = monsters.iter_mut().filter(|(_, foe, _)| foe.distance_to(*place) <= REACH);
    // A query's order changes as actions come and go, and is another after a load.
    match foes.min_by_key(|&(&number, ..)| number) {
        Some((.., mut health)) if swings => {
            health.0 = (health.0 - 25.0).max(1.0);
            hero.blows += 1;
        }
        Some(_) => {}
        None => hero.corner += usize::from(place.advance(corner, 2.0 * time.delta_secs())),
    }
}
