//! The world: a hero on a round of the rooms, the monsters, and the systems that move them.

use std::error::Error;
use std::time::Duration;

use bevy_ecs::prelude::*;
use ethogram_runtime::Cast;
use serde::{Deserialize, Serialize};

use crate::brains::{Brains, Scene};
use crate::export::{Position, sensors};
use crate::monster::{Body, Deeds, Errand, FULL_HEALTH, REACH, distance};

/// How long a frame lasts when the game does not run in real time.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 24);

const ROUND: [Position; 4] = [[20.0, 2.0, 0.0], [20.0, 14.0, 0.0], [2.0, 14.0, 0.0], [2.0, 2.0, 0.0]];
/// The time between the hero's blows.
const SWING_MS: u128 = 500;
const SIGHT: f32 = 6.0;
/// Each one's name, behaviour, variant and lair.
const MONSTERS: [(&str, &str, &str, Position); 4] = [
    ("Goblin 1", "Goblin", "", [12.0, 6.0, 0.0]),
    ("Goblin 2", "Goblin", "", [17.0, 10.0, 0.0]),
    ("Elite goblin", "Goblin", "Elite", [6.0, 10.0, 0.0]),
    ("Ogre", "Ogre", "", [11.0, 18.0, 0.0]),
];

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hero {
    /// How long the game has gone on.
    pub time: Duration,
    pub position: Position,
    pub corner: usize,
    pub wounds: u32,
    pub blows: u32,
}

/// How long the present frame lasts.
#[derive(Resource, Default)]
struct Elapsed(Duration);

#[derive(Resource, Default)]
struct Done(Deeds);

/// How many turns the monsters have had. They sleep through the rest.
#[derive(Resource, Default)]
struct TurnsTaken(usize);

/// What the first goblin has been told, if it is being recorded.
#[derive(Resource, Default)]
struct Recording(Option<Vec<u8>>);

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    hero: Hero,
    bodies: Vec<Body>,
    brains: Vec<u8>,
}

pub struct Dungeon {
    world: World,
    schedule: Schedule,
}

/// Moves by at most `step`, and says whether it has arrived.
fn advance(from: &mut Position, to: Position, step: f32) -> bool {
    let share = (step / distance(*from, to)).min(1.0);
    *from = [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
    share == 1.0
}

fn scene<'a>(hero: &Hero, bodies: impl Iterator<Item = Mut<'a, Body>>, deeds: &'a mut Deeds) -> Scene<'a> {
    let mut bodies: Vec<&mut Body> = bodies.map(Mut::into_inner).collect();
    bodies.sort_by_key(|body| body.id());
    let places = [hero.position].into_iter().chain(bodies.iter().map(|body| body.position)).collect();
    Scene { bodies, places, deeds }
}

fn perceive(hero: Res<Hero>, mut bodies: Query<&mut Body>, mut brains: ResMut<Brains>) {
    for mut body in &mut bodies {
        let sees_hero = distance(body.position, hero.position) < SIGHT;
        if std::mem::replace(&mut body.sees_hero, sees_hero) != sees_hero {
            brains.report_change(body.id(), sensors::HERO);
        }
    }
}

fn think(
    hero: Res<Hero>,
    elapsed: Res<Elapsed>,
    mut bodies: Query<&mut Body>,
    mut brains: ResMut<Brains>,
    mut done: ResMut<Done>,
    mut turns: ResMut<TurnsTaken>,
    mut recording: ResMut<Recording>,
) {
    let scene = &mut scene(&hero, bodies.iter_mut(), &mut done.0);
    turns.0 += brains.tick(elapsed.0, scene, recording.0.as_mut());
}

fn deliver(mut done: ResMut<Done>, bodies: Query<&Body>, mut brains: ResMut<Brains>) {
    for (message, from, reach) in done.0.sent.drain(..) {
        let hears = |body: &&Body| message.sender != Some(body.thing()) && distance(body.position, from) <= reach;
        bodies.iter().filter(hears).for_each(|body| brains.send(body.id(), message));
    }
}

fn run_errands(elapsed: Res<Elapsed>, mut bodies: Query<&mut Body>, mut brains: ResMut<Brains>) {
    let seconds = elapsed.0.as_secs_f32();
    for mut body in &mut bodies {
        let id = body.id();
        let Body { position, health, errands, .. } = &mut *body;
        errands.retain(|&(handle, errand)| {
            let is_done = match errand {
                Errand::GoTo { place, speed } => advance(position, place, speed * seconds),
                Errand::Rest => {
                    *health = (*health + 20.0 * seconds).min(FULL_HEALTH);
                    brains.report_change(id, sensors::HEALTH);
                    *health == FULL_HEALTH
                }
            };
            if is_done {
                brains.report_success(id, handle);
            }
            !is_done
        });
    }
}

fn adventure(
    elapsed: Res<Elapsed>,
    mut hero: ResMut<Hero>,
    mut done: ResMut<Done>,
    mut bodies: Query<&mut Body>,
    mut brains: ResMut<Brains>,
) {
    let swings_by = |time: Duration| time.as_millis() / SWING_MS;
    let swings = swings_by(hero.time + elapsed.0) > swings_by(hero.time);
    hero.time += elapsed.0;
    hero.wounds += std::mem::take(&mut done.0.strikes);
    let corner = ROUND[hero.corner % ROUND.len()];
    match bodies.iter_mut().find(|body| distance(body.position, hero.position) <= REACH) {
        Some(mut foe) if swings => {
            foe.health = (foe.health - 25.0).max(1.0);
            brains.report_change(foe.id(), sensors::HEALTH);
            hero.blows += 1;
        }
        Some(_) => {}
        None => hero.corner += usize::from(advance(&mut hero.position, corner, 2.0 * elapsed.0.as_secs_f32())),
    }
}

impl Dungeon {
    /// The monsters run this JSON export, or with none, the compiled Rust.
    pub fn new(json: Option<&Cast>) -> Result<Self, Box<dyn Error>> {
        let mut brains = Brains::new(json);
        let mut bodies = Vec::new();
        for ((name, behaviour, variant, lair), seed) in MONSTERS.into_iter().zip(1..) {
            bodies.push(Body {
                name: name.into(),
                brain: brains.add(behaviour, variant, seed)?.to_bits(),
                position: lair,
                lair,
                health: FULL_HEALTH,
                sees_hero: false,
                errands: Vec::new(),
            });
        }
        Ok(Self::with(Hero::default(), bodies, brains))
    }

    fn with(hero: Hero, bodies: Vec<Body>, brains: Brains) -> Self {
        let mut world = World::new();
        world.insert_resource(hero);
        world.insert_resource(brains);
        world.init_resource::<Elapsed>();
        world.init_resource::<Done>();
        world.init_resource::<TurnsTaken>();
        world.init_resource::<Recording>();
        world.spawn_batch(bodies);
        let mut schedule = Schedule::default();
        schedule.add_systems((perceive, think, deliver, run_errands, adventure).chain());
        Self { world, schedule }
    }

    /// Plays one frame of this length, and answers what the monsters shouted.
    pub fn tick(&mut self, elapsed: Duration) -> Vec<String> {
        self.world.insert_resource(Elapsed(elapsed));
        self.schedule.run(&mut self.world);
        std::mem::take(&mut self.world.resource_mut::<Done>().0.shouts)
    }

    pub fn state(&mut self) -> (Hero, Vec<Body>) {
        (self.world.resource::<Hero>().clone(), self.world.query::<&Body>().iter(&self.world).cloned().collect())
    }

    /// How many turns the monsters have had since the game was begun or loaded.
    pub fn turns_taken(&self) -> usize {
        self.world.resource::<TurnsTaken>().0
    }

    pub fn save(&mut self) -> SavedGame {
        let (hero, bodies) = self.state();
        SavedGame { hero, bodies, brains: self.world.resource_mut::<Brains>().save() }
    }

    /// Also answers what a patch has taken away from the monsters.
    pub fn restore(json: Option<&Cast>, saved: SavedGame) -> Result<(Self, Vec<String>), Box<dyn Error>> {
        let mut report = Vec::new();
        let brains = Brains::restore(json, &saved.brains, &mut report)?;
        if !brains.are_those_of(&saved.bodies) {
            return Err("The saved game is damaged: its monsters do not match their brains.".into());
        }
        Ok((Self::with(saved.hero, saved.bodies, brains), report))
    }

    pub fn reload(&mut self, cast: &Cast) {
        let hero = self.world.resource::<Hero>().clone();
        self.world.resource_scope(|world, mut brains: Mut<Brains>| {
            world.resource_scope(|world, mut done: Mut<Done>| {
                let mut bodies = world.query::<&mut Body>();
                brains.reload(cast, &mut scene(&hero, bodies.iter_mut(world), &mut done.0));
            });
        });
    }

    /// Answers the first goblin's recording so far, and starts another.
    pub fn record(&mut self) -> Vec<u8> {
        let first = self.state().1.iter().map(Body::id).min();
        let next = first.map(|id| self.world.resource_mut::<Brains>().start_recording(id));
        std::mem::replace(&mut self.world.resource_mut::<Recording>().0, next).unwrap_or_default()
    }
}
