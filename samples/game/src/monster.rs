//! What a monster senses and does: the one implementation of the exported trait, which serves both exports.

use bevy_ecs::prelude::Component;
use ethogram_runtime::AgentId;
use serde::{Deserialize, Serialize};

use crate::export::{Audience, Event, Fault, Gait, Game, Handle, Message, Position, Status, Thing};

pub const HERO: Thing = Thing(0);
pub const REACH: f32 = 1.5;
pub const FULL_HEALTH: f32 = 100.0;

pub fn distance(a: Position, b: Position) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub name: String,
    /// The bits of its agent's id.
    pub brain: u64,
    pub position: Position,
    pub lair: Position,
    pub health: f32,
    pub sees_hero: bool,
    /// Its running actions, by their handles. The dungeon carries them out, and reports their ends.
    pub errands: Vec<(u64, Errand)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    GoTo { place: Position, speed: f32 },
    Rest,
}

impl Body {
    pub fn id(&self) -> AgentId {
        AgentId::from_bits(self.brain)
    }

    /// The monsters follow the hero.
    pub fn thing(&self) -> Thing {
        Thing(1 + self.id().index() as u64)
    }
}

/// What monsters have done in this tick. It takes effect once all have had their turn.
#[derive(Default)]
pub struct Deeds {
    pub strikes: u32,
    pub shouts: Vec<String>,
    /// Each with where it was sent from, and how far it carries.
    pub sent: Vec<(Message, Position, f32)>,
}

/// One monster's view of the dungeon.
pub struct View<'a> {
    pub body: &'a mut Body,
    /// Where each thing stands, by its number.
    pub places: &'a [Position],
    pub deeds: &'a mut Deeds,
}

impl View<'_> {
    fn begin(&mut self, handle: Handle, errand: Errand) -> Status {
        self.body.errands.push((handle.0, errand));
        Status::Running
    }

    fn abandon(&mut self, handle: Handle) {
        self.body.errands.retain(|errand| errand.0 != handle.0);
    }
}

impl Game for View<'_> {
    fn health(&self) -> f32 {
        self.body.health
    }

    fn lair(&self) -> Position {
        self.body.lair
    }

    fn hero(&self) -> Option<Thing> {
        self.body.sees_hero.then_some(HERO)
    }

    fn goblins(&self) -> impl Iterator<Item = Thing> {
        (1..self.places.len() as u64).map(Thing).filter(|&thing| thing != self.body.thing())
    }

    fn position_of(&self, thing: Option<Thing>) -> Position {
        thing.and_then(|thing| self.places.get(thing.0 as usize)).copied().unwrap_or(self.body.lair)
    }

    fn distance_to(&self, thing: Option<Thing>) -> f32 {
        thing.map_or(f32::INFINITY, |_| distance(self.body.position, self.position_of(thing)))
    }

    fn start_go_to(&mut self, handle: Handle, place: Position, gait: Gait) -> Status {
        self.begin(handle, Errand::GoTo { place, speed: if gait == Gait::Run { 4.0 } else { 1.2 } })
    }

    // The game model says that the ends of both lasting actions are reported, so the crowd never asks.
    fn update_go_to(&mut self, _: Handle) -> Status {
        Status::Running
    }

    fn stop_go_to(&mut self, handle: Handle) {
        self.abandon(handle);
    }

    fn start_rest(&mut self, handle: Handle) -> Status {
        self.begin(handle, Errand::Rest)
    }

    fn update_rest(&mut self, _: Handle) -> Status {
        Status::Running
    }

    fn stop_rest(&mut self, handle: Handle) {
        self.abandon(handle);
    }

    fn strike(&mut self, target: Option<Thing>) -> bool {
        let hits = target == Some(HERO) && self.distance_to(target) <= REACH;
        self.deeds.strikes += u32::from(hits);
        hits
    }

    fn shout(&mut self, words: &str) -> bool {
        self.deeds.shouts.push(format!("{}: {words}", self.body.name));
        true
    }

    fn send(&mut self, event: Event, audience: Audience) {
        let reach = if let Audience::Within(reach) = audience { reach } else { f32::INFINITY };
        self.deeds.sent.push((Message { event, sender: Some(self.body.thing()) }, self.body.position, reach));
    }

    fn fault(&mut self, fault: Fault<'_>) {
        eprintln!("{}: {fault}", self.body.name);
    }
}
