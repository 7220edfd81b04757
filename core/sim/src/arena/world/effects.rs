//! Applies what the characters decided. A thing's place in the list gives it no advantage here.

use ethogram_model::project::offer::{HIT, NOISE, Verb};
use ethogram_model::project::stage::Tile;
use ethogram_runtime::{Audience, Event, Thing, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Body, Census, Group, Noise, Note, World, mixed};
use crate::arena::TICK_SECONDS;
use crate::arena::geometry::{Point, wrapped};
use crate::arena::kd_tree::Rectangle;
use crate::arena::mind::Intent;
use crate::arena::stage::Stage;

const TURN_DEGREES_A_TICK: f32 = 720.0 * TICK_SECONDS;
/// How much speed a rolling thing loses in a second on plain ground.
const FRICTION: f32 = 4.0;
/// Less than a tile a tick, so that nothing rolls through a wall.
const FASTEST_ROLL: f32 = 40.0;
/// What is left of its speed after it strikes a wall.
const BOUNCE: f32 = 0.6;
const MOST_NOISES_SHOWN: usize = 64;

struct Claim {
    target: usize,
    /// The nearest wins, and between equals, the luckiest.
    rank: (u32, u64),
    actor: usize,
    serial: u32,
    verb: Verb,
}

/// How many solid things stand on a tile.
type SolidTiles = FxHashMap<Tile, u32>;

impl Body {
    fn tile_that_it_blocks(&self, stage: &Stage) -> Option<Tile> {
        (stage.character(self.figure.kind).solid && self.is_present()).then(|| self.figure.at.tile())
    }
}

impl World {
    pub(super) fn apply_deeds(&mut self, elapsed_ms: u64) {
        let mut intents = std::mem::take(&mut self.scratch.intents);
        self.scratch.successes.clear();
        for (_, intent) in &intents {
            if let Intent::Kick { target, .. } = intent
                && let Some(target) = self.place_of(*target)
            {
                self.bodies[target].velocity = Point::default();
            }
        }
        let mut claims = Vec::new();
        // Nothing comes, goes or moves until the claims are settled.
        let census = Census::default();
        for (actor, intent) in intents.drain(..) {
            if let Some(actor) = self.place_of(actor) {
                self.apply(actor, intent, &census, &mut claims);
            }
        }
        self.scratch.intents = intents;
        self.bodies.iter_mut().for_each(|body| body.was_at = body.figure.at);
        let mut solid = self.solid_tiles();
        self.settle(claims, &mut solid);
        self.move_all(&solid);
        self.bodies.iter_mut().for_each(|body| body.apply_rates(&self.stage, elapsed_ms));
    }

    fn apply(&mut self, actor: usize, intent: Intent, census: &Census, claims: &mut Vec<Claim>) {
        let (thing, at) = (self.bodies[actor].figure.id, self.bodies[actor].figure.at);
        match intent {
            Intent::Claim { serial, verb, target } => match self.place_of(target) {
                Some(target) => {
                    // Coarse, so that rounding errors do not favour one side of the map.
                    let distance = (at.distance(self.bodies[target].figure.at) * 64.0).round() as u32;
                    let luck = mixed(self.mind_for(actor).doing.random.0, self.ticks.into());
                    claims.push(Claim { target, rank: (distance, luck), actor, serial, verb });
                }
                None => self.answer(actor, serial, false),
            },
            Intent::Hit { target, damage } => {
                let Some(target) = self.place_of(target) else { return };
                let properties = &self.stage.character(self.bodies[target].figure.kind).properties;
                for (slot, _) in properties.iter().enumerate().filter(|(_, property)| property.vital) {
                    self.bodies[target].add_to(slot, -damage);
                }
                self.post(target, HIT, &[damage.into()], Some(thing));
            }
            Intent::Kick { target, velocity } => {
                let Some(target) = self.place_of(target) else { return };
                self.bodies[target].velocity = self.bodies[target].velocity + velocity;
            }
            Intent::Drop(carried) => self.place_of(carried).into_iter().for_each(|place| self.put_down(place)),
            Intent::Noise { loudness } => self.sound(actor, loudness, census),
            Intent::Send { event, fields, to } => self.send(Some(actor), &event, &fields, to, census),
            Intent::Change { slot, by } => self.bodies[actor].add_to(slot, by),
            Intent::Succeeded(verb, target) => self.scratch.successes.push((thing, verb, target)),
            Intent::Missed(missed) => self.miss(actor, missed),
            Intent::Note(message) => self.notes.push(Note { thing, message }),
        }
    }

    fn settle(&mut self, mut claims: Vec<Claim>, solid: &mut SolidTiles) {
        claims.sort_unstable_by_key(|claim| (claim.rank, claim.target));
        let mut taken = FxHashSet::default();
        for Claim { target, actor, serial, verb, .. } in claims {
            let blocked_before = self.bodies[target].tile_that_it_blocks(&self.stage);
            let won = !taken.contains(&target)
                && match verb {
                    Verb::Consume => self.consume(actor, target),
                    Verb::PickUp => self.pick_up(actor, target),
                    _ => self.push(actor, target, solid),
                };
            if won {
                taken.insert(target);
                if let Some(tile) = blocked_before {
                    solid.entry(tile).and_modify(|count| *count -= 1);
                }
                if let Some(tile) = self.bodies[target].tile_that_it_blocks(&self.stage) {
                    *solid.entry(tile).or_default() += 1;
                }
                let [actor, target] = [actor, target].map(|place| self.bodies[place].figure.id);
                self.scratch.successes.push((actor, verb, Some(target)));
            }
            self.answer(actor, serial, won);
        }
    }

    fn answer(&mut self, actor: usize, serial: u32, won: bool) {
        let tasks = self.mind_for(actor).doing.tasks.iter_mut();
        tasks.filter(|task| task.serial == serial).for_each(|task| task.answer = Some(won));
    }

    fn consume(&mut self, actor: usize, target: usize) -> bool {
        let food = self.bodies[target].figure.clone();
        let slots =
            self.stage.breed(self.bodies[actor].figure.kind).slots.iter().zip(&self.stage.breed(food.kind).slots);
        for (own, foods) in slots.filter_map(|(own, foods)| own.zip(*foods)) {
            self.bodies[actor].add_to(own, food.properties[foods]);
        }
        self.bodies[target].gone = true;
        self.mind_for(actor).knowledge.forget(food.id);
        true
    }

    fn pick_up(&mut self, actor: usize, target: usize) -> bool {
        let is_free = self.bodies[actor].carrier.is_none();
        if is_free {
            (self.bodies[target].carrier, self.bodies[target].velocity) =
                (Some(self.bodies[actor].figure.id), Point::default());
            let figure = self.bodies[target].figure.clone();
            let knowledge = &mut self.mind_for(actor).knowledge;
            knowledge.forget(figure.id);
            knowledge.carried.push(figure);
        }
        is_free
    }

    pub(super) fn put_down(&mut self, place: usize) {
        let thing = self.bodies[place].figure.id;
        if let Some(carrier) = self.bodies[place].carrier.take().and_then(|carrier| self.place_of(carrier)) {
            self.mind_for(carrier).knowledge.carried.retain(|figure| figure.id != thing);
        }
    }

    fn push(&mut self, actor: usize, target: usize, solid: &SolidTiles) -> bool {
        let (from, at) = (self.bodies[actor].figure.at, self.bodies[target].figure.at);
        let away = if from == at { Point::towards(self.bodies[actor].figure.heading) } else { at - from };
        let Tile(x, y) = at.tile();
        let sign = |length: f32| if length < 0.0 { -1 } else { 1 };
        let to = if away.x.abs() >= away.y.abs() { Tile(x + sign(away.x), y) } else { Tile(x, y + sign(away.y)) };
        let is_free = !is_shut(&self.stage, solid, to);
        if is_free {
            self.bodies[target].figure.at = Point::centre_of(to);
            self.minds[target].iter_mut().for_each(|mind| mind.doing.step = None);
        }
        is_free
    }

    fn solid_tiles(&self) -> SolidTiles {
        let mut solid = SolidTiles::default();
        if self.stage.breeds.iter().any(|breed| breed.character.solid) {
            for tile in self.bodies.iter().filter_map(|body| body.tile_that_it_blocks(&self.stage)) {
                *solid.entry(tile).or_default() += 1;
            }
        }
        solid
    }

    fn move_all(&mut self, solid: &SolidTiles) {
        let stage = &*self.stage;
        for (body, mind) in self.bodies.iter_mut().zip(&mut self.minds) {
            let here = body.figure.at.tile();
            let blocks = |to: Point| to.tile() != here && is_shut(stage, solid, to.tile());
            if let Some(mind) = mind {
                let step = mind.doing.step.take().filter(|&to| to != body.figure.at);
                if let Some(heading) = mind.doing.gaze.take().or(step.map(|to| (to - body.figure.at).heading())) {
                    let turn = wrapped(heading - body.figure.heading).clamp(-TURN_DEGREES_A_TICK, TURN_DEGREES_A_TICK);
                    body.figure.heading = wrapped(body.figure.heading + turn);
                }
                body.figure.at = step.filter(|&to| !blocks(to)).unwrap_or(body.figure.at);
            }
            if body.velocity != Point::default() {
                roll(body, f32::from(stage.grid.cost(here)), blocks);
            }
        }
        for place in 0..self.bodies.len() {
            if let Some(carrier) = self.bodies[place].carrier.and_then(|carrier| self.place_of(carrier)) {
                self.bodies[place].figure.at = self.bodies[carrier].figure.at;
            }
        }
    }

    fn sound(&mut self, maker: usize, loudness: f32, census: &Census) {
        let (at, now) = (self.bodies[maker].figure.at, self.ticks);
        // One that shouts in every tick is shown with a few rings, and a whole crowd with a bounded number.
        let has_ring = |other: &Noise| now - other.tick < Noise::SHOWN_TICKS / 4 && other.at.distance(at) < 1.0;
        if self.noises.len() < MOST_NOISES_SHOWN && !self.noises.iter().any(has_ring) {
            self.noises.push(Noise { at, loudness, tick: now });
        }
        let hears = |Body { figure, .. }: &Body| {
            let hearing = self.stage.character(figure.kind).senses.hearing as f32;
            hearing > 0.0 && figure.at.distance(at) <= hearing.min(loudness)
        };
        let carries = loudness.min(self.stage.keenest_hearing());
        let hearers =
            census.members(&self.bodies, Group::Animate).near(&self.bodies, Rectangle::at(at), carries, hears);
        for place in hearers.into_iter().filter(|&place| place != maker) {
            let figure = &self.bodies[place].figure;
            let distance = figure.at.distance(at);
            let Some(mind) = &mut self.minds[place] else { continue };
            // Of two noises in one tick, it remembers the nearer.
            if mind.knowledge.noise.is_none_or(|(other, tick)| tick != now || other.distance(figure.at) > distance) {
                mind.knowledge.noise = Some((at, now));
            }
            // A noise does not say who made it.
            self.post(place, NOISE, &[at.as_place().into()], None);
        }
    }

    /// With no sender, it comes from the scenario.
    pub(super) fn send(&mut self, sender: Option<usize>, event: &str, fields: &[Value], to: Audience, census: &Census) {
        let from = sender.map(|place| self.bodies[place].figure.clone());
        let id = from.as_ref().map(|from| from.id);
        let members = |group| census.members(&self.bodies, group);
        let hearers = match (to, &from) {
            (Audience::Thing(thing), _) => {
                let place = thing.and_then(|thing| self.place_of(thing));
                return place.into_iter().for_each(|place| self.post(place, event, fields, id));
            }
            (Audience::Everyone, _) => members(Group::Animate).places.clone(),
            // With no team, those of its own character stand in for one.
            (Audience::Team, Some(from)) if from.team == 0 => {
                let alike = members(Group::Character(from.kind));
                alike.places.iter().copied().filter(|&place| self.bodies[place].figure.team == 0).collect()
            }
            (Audience::Team, Some(from)) => members(Group::Team(from.team)).places.clone(),
            (Audience::Within(distance), Some(from)) => {
                let is_within = |body: &Body| body.figure.at.distance(from.at) <= distance;
                members(Group::Animate).near(&self.bodies, Rectangle::at(from.at), distance, is_within)
            }
            _ => Vec::new(),
        };
        for place in hearers.into_iter().filter(|&place| Some(place) != sender) {
            self.post(place, event, fields, id);
        }
    }

    fn post(&mut self, place: usize, event: &str, fields: &[Value], sender: Option<Thing>) {
        if self.bodies[place].carrier.is_none()
            && let Some(mind) = &mut self.minds[place]
            && let Some(id) = mind.agent.as_ref().and_then(|agent| agent.program().event(event))
        {
            let event = Event::new(id, fields);
            mind.inbox.push(sender.map_or(event, |sender| event.sent_by(sender)));
        }
    }
}

fn is_shut(stage: &Stage, solid: &SolidTiles, tile: Tile) -> bool {
    stage.grid.is_wall(tile) || solid.get(&tile).is_some_and(|&count| count > 0)
}

fn roll(body: &mut Body, ground: f32, blocks: impl Fn(Point) -> bool) {
    let speed = (body.velocity.length().min(FASTEST_ROLL) - FRICTION * ground * TICK_SECONDS).max(0.0);
    let (mut at, mut velocity) = (body.figure.at, body.velocity.unit() * speed);
    match at + Point::new(velocity.x * TICK_SECONDS, 0.0) {
        next if blocks(next) => velocity.x *= -BOUNCE,
        next => at = next,
    }
    match at + Point::new(0.0, velocity.y * TICK_SECONDS) {
        next if blocks(next) => velocity.y *= -BOUNCE,
        next => at = next,
    }
    (body.figure.at, body.velocity) = (at, velocity);
}
