//! The world: a hero on a round of the rooms, three goblins, and the systems that move them.

use std::error::Error;
use std::time::Duration;

use bevy_ecs::prelude::*;
use ethogram_runtime::Program;
use serde::{Deserialize, Serialize};

use crate::goblin::{Body, Brain, Deeds, Event, Message, Position, REACH, Thing, Turn, advance, distance};

const ROUND: [Position; 4] = [[20.0, 2.0, 0.0], [20.0, 14.0, 0.0], [2.0, 14.0, 0.0], [2.0, 2.0, 0.0]];
/// The time between the hero's blows.
const SWING_MS: u128 = 500;
const LAIRS: [Position; 3] = [[12.0, 6.0, 0.0], [17.0, 10.0, 0.0], [6.0, 10.0, 0.0]];

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hero {
    /// How long the game has gone on.
    #[serde(default)]
    pub time: Duration,
    pub position: Position,
    pub corner: usize,
    pub wounds: u32,
    pub blows: u32,
}

/// How long the present frame lasts.
#[derive(Resource, Default)]
struct Elapsed(Duration);

#[derive(Component, Default)]
struct Inbox(Vec<Message>);

#[derive(Resource, Default)]
struct Done(Deeds);

/// What the first goblin has been told, if it is being recorded.
#[derive(Resource, Default)]
struct Recording(Option<Vec<u8>>);

#[derive(Serialize, Deserialize)]
pub struct SavedGame {
    hero: Hero,
    goblins: Vec<SavedGoblin>,
}

#[derive(Serialize, Deserialize)]
struct SavedGoblin {
    body: Body,
    brain: Vec<u8>,
    /// Each event that it has yet to hear, packed, after its sender.
    #[serde(default)]
    inbox: Vec<(Option<u64>, [[u64; 3]; 9])>,
}

pub struct Dungeon {
    world: World,
    schedule: Schedule,
}

fn places(hero: &Hero, bodies: &[&Body]) -> Vec<Position> {
    let mut places = vec![hero.position; bodies.len() + 1];
    bodies.iter().for_each(|body| places[body.number as usize] = body.position);
    places
}

fn think(
    hero: Res<Hero>,
    elapsed: Res<Elapsed>,
    mut goblins: Query<(&mut Body, &mut Brain, &mut Inbox)>,
    mut done: ResMut<Done>,
    mut recording: ResMut<Recording>,
) {
    let places = places(&hero, &goblins.iter().map(|goblin| goblin.0).collect::<Vec<_>>());
    for (mut body, mut brain, mut inbox) in &mut goblins {
        let recording = recording.0.as_mut().filter(|_| body.number == 1);
        let mut turn =
            Turn { health: body.health, body: &mut body, elapsed: elapsed.0, places: &places, deeds: &mut done.0 };
        brain.tick(&inbox.0, &mut turn, recording);
        inbox.0.clear();
    }
}

fn deliver(mut done: ResMut<Done>, mut goblins: Query<(&Body, &mut Inbox)>) {
    for (message, from, reach) in done.0.sent.drain(..) {
        let hears = |body: &Body| message.sender != Some(Thing(body.number)) && distance(body.position, from) <= reach;
        goblins.iter_mut().filter(|(body, _)| hears(body)).for_each(|(_, mut inbox)| inbox.0.push(message));
    }
}

fn adventure(elapsed: Res<Elapsed>, mut hero: ResMut<Hero>, mut done: ResMut<Done>, mut bodies: Query<&mut Body>) {
    let swings_by = |time: Duration| time.as_millis() / SWING_MS;
    let swings = swings_by(hero.time + elapsed.0) > swings_by(hero.time);
    hero.time += elapsed.0;
    hero.wounds += std::mem::take(&mut done.0.strikes);
    let corner = ROUND[hero.corner % ROUND.len()];
    match bodies.iter_mut().find(|body| distance(body.position, hero.position) <= REACH) {
        Some(mut foe) if swings => {
            foe.health = (foe.health - 25.0).max(1.0);
            hero.blows += 1;
        }
        Some(_) => {}
        None => hero.corner += usize::from(advance(&mut hero.position, corner, 2.0 * elapsed.0.as_secs_f32())),
    }
}

impl Dungeon {
    /// The goblins run this JSON program, or with none, the compiled Rust.
    pub fn new(json: Option<&Program>) -> Self {
        let goblins = LAIRS.into_iter().zip(1..).map(|(lair, number)| {
            (
                Body { number, position: lair, lair, health: 100.0, errands: Vec::new() },
                Brain::new(json, number),
                Inbox::default(),
            )
        });
        Self::with(Hero::default(), goblins.collect())
    }

    fn with(hero: Hero, goblins: Vec<(Body, Brain, Inbox)>) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.insert_resource(hero);
        world.init_resource::<Elapsed>();
        world.init_resource::<Done>();
        world.init_resource::<Recording>();
        world.spawn_batch(goblins);
        schedule.add_systems((think, deliver, adventure).chain());
        Self { world, schedule }
    }

    /// Plays one frame of this length, and answers what the goblins shouted.
    pub fn tick(&mut self, elapsed: Duration) -> Vec<String> {
        self.world.insert_resource(Elapsed(elapsed));
        self.schedule.run(&mut self.world);
        std::mem::take(&mut self.world.resource_mut::<Done>().0.shouts)
    }

    pub fn state(&mut self) -> (Hero, Vec<Body>) {
        (self.world.resource::<Hero>().clone(), self.world.query::<&Body>().iter(&self.world).cloned().collect())
    }

    pub fn save(&mut self) -> SavedGame {
        let pack = |message: &Message| (message.sender.map(|sender| sender.0), message.event.pack());
        let mut goblins = self.world.query::<(&Body, &Brain, &Inbox)>();
        let goblins = goblins.iter(&self.world).map(|(body, brain, inbox)| SavedGoblin {
            body: body.clone(),
            brain: brain.save(),
            inbox: inbox.0.iter().map(pack).collect(),
        });
        SavedGame { hero: self.world.resource::<Hero>().clone(), goblins: goblins.collect() }
    }

    pub fn restore(json: Option<&Program>, saved: SavedGame) -> Result<Self, Box<dyn Error>> {
        let unpack = |(sender, packed): (Option<u64>, _)| {
            Some(Message { event: Event::unpack(&packed)?, sender: sender.map(Thing) })
        };
        let goblins = saved.goblins.into_iter().zip(1..).map(|(goblin, number)| {
            let inbox = Inbox(goblin.inbox.into_iter().filter_map(unpack).collect());
            Ok((Body { number, ..goblin.body }, Brain::restore(json, &goblin.brain)?, inbox))
        });
        Ok(Self::with(saved.hero, goblins.collect::<Result<_, Box<dyn Error>>>()?))
    }

    /// Gives a changed behaviour to the goblins that run JSON, in the middle of whatever they are doing.
    pub fn reload(&mut self, program: &Program) {
        let (hero, bodies) = self.state();
        let places = places(&hero, &bodies.iter().collect::<Vec<_>>());
        self.world.resource_scope(|world, mut done: Mut<Done>| {
            for (mut body, mut brain) in world.query::<(&mut Body, &mut Brain)>().iter_mut(world) {
                if let Brain::Json(agent) = &mut *brain {
                    agent.reload(
                        program,
                        &mut Turn {
                            health: body.health,
                            body: &mut body,
                            elapsed: Duration::ZERO,
                            places: &places,
                            deeds: &mut done.0,
                        },
                    );
                }
            }
        });
    }

    /// Answers the first goblin's recording so far, and starts another.
    pub fn record(&mut self) -> Vec<u8> {
        self.world.resource_mut::<Recording>().0.replace(Vec::new()).unwrap_or_default()
    }
}
