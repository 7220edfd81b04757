//! What a monster senses and does. It serves both exports.

use bevy_app::{App, PreUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use ethogram_bevy::{AgentEvent, AgentSystems, Choice, EthogramApp, FinishAction, Position, ThingNumber};
use serde::{Deserialize, Serialize};

use crate::hero::Hero;

pub const REACH: f32 = 1.5;
pub const FULL_HEALTH: f32 = 100.0;
const SIGHT: f32 = 6.0;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place(pub Position);

impl Place {
    pub fn distance_to(self, other: Self) -> f32 {
        ((self.0[0] - other.0[0]).powi(2) + (self.0[1] - other.0[1]).powi(2)).sqrt()
    }

    /// Moves by at most `step`, and says whether it has arrived.
    pub fn advance(&mut self, to: Position, step: f32) -> bool {
        let share = (step / self.distance_to(Self(to))).min(1.0);
        self.0 = [0, 1, 2].map(|axis| self.0[axis] + (to[axis] - self.0[axis]) * share);
        share == 1.0
    }
}

#[derive(Component, Clone, Copy)]
pub struct Health(pub f32);

#[derive(Component, Clone, Copy)]
#[require(Sighting)]
pub struct Lair(pub Position);

/// The hero, while in sight.
#[derive(Component, Default, PartialEq)]
pub struct Sighting(Option<Entity>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    Creep,
    Run,
}

impl Choice for Gait {
    const NAME: &str = "Gait";
    const OPTIONS: &[(Self, &str)] = &[(Self::Creep, "Creep"), (Self::Run, "Run")];
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct GoTo {
    place: Position,
    gait: Gait,
}

#[derive(Component)]
pub struct Rest;

/// Only goblins send it and hear it, but the game model lists it.
struct Alarm {
    place: Position,
}

impl AgentEvent for Alarm {
    const NAME: &str = "alarm";
    const FIELDS: &[&str] = &["place"];
    type Fields = (Position,);

    fn fields(&self) -> Self::Fields {
        (self.place,)
    }

    fn from_fields((place,): Self::Fields) -> Self {
        Self { place }
    }
}

/// What the monsters have shouted in this frame.
#[derive(Resource, Default)]
pub struct Shouts(pub Vec<String>);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MonsterSystems;

pub fn plugin(app: &mut App) {
    app.add_component_sensor("health", |health: &Health| health.0)
        .add_component_sensor("lair", |lair: &Lair| lair.0)
        .add_component_sensor("hero", |sighting: &Sighting| sighting.0)
        .add_sensor("goblins", &[], other_monsters)
        .add_sensor("position_of", &["thing"], position_of)
        .add_sensor("distance_to", &["thing"], distance_to)
        .add_lasting_action("go_to", &["place", "gait"], |place, gait| GoTo { place, gait })
        .add_lasting_action("rest", &[], || Rest)
        .add_instant_action("strike", &["target"], strike)
        .add_instant_action("shout", &["words"], shout)
        .add_agent_event::<Alarm>()
        .locate_agents(|place: &Place| place.0)
        .init_resource::<Shouts>()
        .add_systems(PreUpdate, look.before(AgentSystems))
        .add_systems(Update, (walk, rest).in_set(MonsterSystems));
}

fn look(hero: Single<(Entity, &Place), With<Hero>>, mut monsters: Query<(&Place, &mut Sighting)>) {
    let (hero, &heros_place) = *hero;
    for (place, mut sighting) in &mut monsters {
        // To write the same again would wake the monster.
        sighting.set_if_neq(Sighting((place.distance_to(heros_place) < SIGHT).then_some(hero)));
    }
}

fn other_monsters(In(me): In<Entity>, monsters: Query<(Entity, &ThingNumber), With<Lair>>) -> Vec<Entity> {
    monsters.iter().sort::<&ThingNumber>().map(|(monster, _)| monster).filter(|&monster| monster != me).collect()
}

fn position_of(
    In((me, thing)): In<(Entity, Option<Entity>)>,
    places: Query<&Place>,
    lairs: Query<&Lair>,
) -> Result<Position> {
    Ok(if let Some(thing) = thing { places.get(thing)?.0 } else { lairs.get(me)?.0 })
}

fn distance_to(In((me, thing)): In<(Entity, Option<Entity>)>, places: Query<&Place>) -> Result<f32> {
    let Some(thing) = thing else { return Ok(f32::INFINITY) };
    Ok(places.get(me)?.distance_to(*places.get(thing)?))
}

fn strike(
    In((me, target)): In<(Entity, Option<Entity>)>,
    places: Query<&Place>,
    mut heroes: Query<(&Place, &mut Hero)>,
) -> Result<bool> {
    let Some((place, mut hero)) = target.and_then(|target| heroes.get_mut(target).ok()) else { return Ok(false) };
    let hits = places.get(me)?.distance_to(*place) <= REACH;
    hero.wounds += u32::from(hits);
    Ok(hits)
}

fn shout(In((me, words)): In<(Entity, String)>, names: Query<&Name>, mut shouts: ResMut<Shouts>) -> Result {
    shouts.0.push(format!("{}: {words}", names.get(me)?));
    Ok(())
}

fn walk(time: Res<Time>, mut walkers: Query<(Entity, &GoTo, &mut Place)>, mut commands: Commands) {
    for (walker, go_to, mut place) in &mut walkers {
        let speed = if go_to.gait == Gait::Run { 4.0 } else { 1.2 };
        if place.advance(go_to.place, speed * time.delta_secs()) {
            commands.entity(walker).succeed::<GoTo>();
        }
    }
}

fn rest(time: Res<Time>, mut resters: Query<(Entity, &mut Health), With<Rest>>, mut commands: Commands) {
    for (rester, mut health) in &mut resters {
        health.0 = (health.0 + 20.0 * time.delta_secs()).min(FULL_HEALTH);
        if health.0 == FULL_HEALTH {
            commands.entity(rester).succeed::<Rest>();
        }
    }
}
