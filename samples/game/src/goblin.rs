//! What a goblin senses and does: the one implementation of the exported trait, which serves both exports.

use std::time::Duration;

use bevy_ecs::prelude::Component;
use ethogram_runtime::Program;
use serde::{Deserialize, Serialize};

use self::export::{Agent, Audience, Fault, Gait, Game, Handle, JsonAgent, Status};
pub use self::export::{Event, Message, Position, Thing, load_json};

mod export {
    include!(concat!(env!("OUT_DIR"), "/goblin.rs"));
}

/// The JSON export as it was when the game was built.
pub const JSON: &str = include_str!(concat!(env!("OUT_DIR"), "/goblin.json"));

/// How long a frame lasts when the game does not run in real time.
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 24);
pub const HERO: Thing = Thing(0);
pub const REACH: f32 = 1.5;
const SIGHT: f32 = 6.0;

pub fn distance(a: Position, b: Position) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// Moves by at most `step`, and says whether it has arrived.
pub fn advance(from: &mut Position, to: Position, step: f32) -> bool {
    let share = (step / distance(*from, to)).min(1.0);
    *from = [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
    share == 1.0
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Its number as a thing, from 1.
    pub number: u64,
    pub position: Position,
    pub lair: Position,
    pub health: f32,
    /// Each running `go_to`: its handle, its place and its speed.
    pub errands: Vec<(u64, Position, f32)>,
}

/// What goblins have done in this tick. It takes effect once all have had their turn.
#[derive(Default)]
pub struct Deeds {
    pub strikes: u32,
    pub shouts: Vec<String>,
    /// Each with where it was sent from, and how far it carries.
    pub sent: Vec<(Message, Position, f32)>,
}

/// One goblin's turn.
pub struct Turn<'a> {
    pub body: &'a mut Body,
    /// The frame's own duration.
    pub elapsed: Duration,
    /// As the tick began, since a sensor's answer must not change while an action goes on.
    pub health: f32,
    /// Where each thing stood as the tick began, by its number.
    pub places: &'a [Position],
    pub deeds: &'a mut Deeds,
}

impl Game for Turn<'_> {
    fn health(&self) -> f32 {
        self.health
    }

    fn lair(&self) -> Position {
        self.body.lair
    }

    fn hero(&self) -> Option<Thing> {
        Some(HERO).filter(|&hero| self.distance_to(Some(hero)) < SIGHT)
    }

    fn goblins(&self) -> impl Iterator<Item = Thing> {
        (1..self.places.len() as u64).filter(|&number| number != self.body.number).map(Thing)
    }

    fn position_of(&self, thing: Option<Thing>) -> Position {
        thing.and_then(|thing| self.places.get(thing.0 as usize)).copied().unwrap_or(self.body.lair)
    }

    fn distance_to(&self, thing: Option<Thing>) -> f32 {
        thing.map_or(f32::INFINITY, |_| distance(self.places[self.body.number as usize], self.position_of(thing)))
    }

    fn start_go_to(&mut self, handle: Handle, place: Position, gait: Gait) -> Status {
        self.body.errands.push((handle.0, place, if gait == Gait::Run { 4.0 } else { 1.2 }));
        self.update_go_to(handle)
    }

    fn update_go_to(&mut self, handle: Handle) -> Status {
        let Some(&(_, place, speed)) = self.body.errands.iter().find(|errand| errand.0 == handle.0) else {
            return Status::Failure;
        };
        if !advance(&mut self.body.position, place, speed * self.elapsed.as_secs_f32()) {
            return Status::Running;
        }
        self.stop_go_to(handle);
        Status::Success
    }

    fn stop_go_to(&mut self, handle: Handle) {
        self.body.errands.retain(|errand| errand.0 != handle.0);
    }

    fn start_rest(&mut self, _: Handle) -> Status {
        Status::Running
    }

    fn update_rest(&mut self, _: Handle) -> Status {
        self.body.health = (self.body.health + 20.0 * self.elapsed.as_secs_f32()).min(100.0);
        if self.body.health < 100.0 { Status::Running } else { Status::Success }
    }

    fn stop_rest(&mut self, _: Handle) {}

    fn strike(&mut self, target: Option<Thing>) -> bool {
        let hits = target == Some(HERO) && self.distance_to(target) <= REACH;
        self.deeds.strikes += u32::from(hits);
        hits
    }

    fn shout(&mut self, words: &str) -> bool {
        self.deeds.shouts.push(format!("Goblin {}: {words}", self.body.number));
        true
    }

    fn send(&mut self, event: Event, audience: Audience) {
        let reach = if let Audience::Within(reach) = audience { reach } else { f32::INFINITY };
        self.deeds.sent.push((Message { event, sender: Some(Thing(self.body.number)) }, self.body.position, reach));
    }

    fn fault(&mut self, fault: Fault<'_>) {
        eprintln!("Goblin {}: {fault}", self.body.number);
    }
}

/// A real game would pick one when it is built: JSON while developing, and Rust for release.
#[derive(Component)]
pub enum Brain {
    Rust(Agent),
    Json(JsonAgent),
}

impl Brain {
    pub fn new(json: Option<&Program>, seed: u64) -> Self {
        json.map_or_else(|| Self::Rust(Agent::new(seed)), |program| Self::Json(JsonAgent::new(program, seed)))
    }

    pub fn restore(json: Option<&Program>, bytes: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        Ok(match json {
            None => Self::Rust(Agent::restore(bytes)?),
            Some(program) => Self::Json(ethogram_runtime::Agent::restore(program, bytes)?.into()),
        })
    }

    pub fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        match self {
            Self::Rust(agent) => agent.save(&mut |part| bytes.extend(part)),
            Self::Json(json) => bytes = json.agent.save(),
        }
        bytes
    }

    pub fn tick(&mut self, events: &[Message], turn: &mut Turn<'_>, recording: Option<&mut Vec<u8>>) {
        let Some(recording) = recording else {
            match self {
                Self::Rust(agent) => agent.tick(turn.elapsed, events, turn),
                Self::Json(agent) => agent.tick(turn.elapsed, events, turn),
            };
            return;
        };
        let (is_new, output) = (recording.is_empty(), &mut |part: &[u8]| recording.extend(part));
        match self {
            Self::Rust(agent) if is_new => agent.start_recording(output),
            Self::Json(json) if is_new => json.agent.start_recording(output),
            _ => {}
        }
        match self {
            Self::Rust(agent) => agent.tick_recorded(turn.elapsed, events, turn, output),
            Self::Json(agent) => agent.tick_recorded(turn.elapsed, events, turn, output),
        };
    }
}
