//! Applies what the characters decided. A thing's place in the list gives it no advantage here.

use std::sync::Arc;

use ethogram_runtime::internal::maths;
use ethogram_runtime::{Audience, Event, Thing, Value};

use super::{Body, Noise, Note, World, mixed};
use crate::arena::TICK_SECONDS;
use crate::arena::geometry::{Point, wrapped};
use crate::arena::mind::Deed;
use crate::arena::stage::Stage;
use crate::project::offer::{HIT, NOISE, Verb};
use crate::project::stage::Tile;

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

impl Body {
    /// Does not keep it within its range.
    fn add_to(&mut self, slot: usize, amount: f32) {
        let value = &mut Arc::make_mut(&mut self.figure.properties)[slot];
        *value = maths::add(*value, amount);
    }

    pub(super) fn set_property(&mut self, stage: &Stage, slot: usize, value: f32) {
        let range = stage.character(self.figure.kind).properties[slot].range;
        let value = maths::within(value, range.0 as f32, range.1 as f32);
        if self.figure.properties[slot] != value {
            Arc::make_mut(&mut self.figure.properties)[slot] = value;
        }
    }
}

impl World {
    pub(super) fn apply_deeds(&mut self) {
        let mut deeds = std::mem::take(&mut self.scratch.deeds);
        self.scratch.successes.clear();
        for (_, deed) in &deeds {
            if let Deed::Kick { target, .. } = deed
                && let Some(target) = self.place_of(*target)
            {
                self.bodies[target].velocity = Point::default();
            }
        }
        let mut claims = Vec::new();
        for (actor, deed) in deeds.drain(..) {
            if let Some(actor) = self.place_of(actor) {
                self.apply(actor, deed, &mut claims);
            }
        }
        self.scratch.deeds = deeds;
        self.bodies.iter_mut().for_each(|body| body.was_at = body.figure.at);
        self.settle(claims);
        self.move_all();
    }

    fn apply(&mut self, actor: usize, deed: Deed, claims: &mut Vec<Claim>) {
        let (thing, at) = (self.bodies[actor].figure.id, self.bodies[actor].figure.at);
        match deed {
            Deed::Claim { serial, verb, target } => match self.place_of(target) {
                Some(target) => {
                    // Coarse, so that rounding errors do not favour one side of the map.
                    let distance = (at.distance(self.bodies[target].figure.at) * 64.0).round() as u32;
                    let luck = mixed(self.mind_for(actor).doing.random.0, self.ticks.into());
                    claims.push(Claim { target, rank: (distance, luck), actor, serial, verb });
                }
                None => self.answer(actor, serial, false),
            },
            Deed::Hit { target, damage } => {
                let Some(target) = self.place_of(target) else { return };
                let properties = &self.stage.character(self.bodies[target].figure.kind).properties;
                for (slot, _) in properties.iter().enumerate().filter(|(_, property)| property.vital) {
                    self.bodies[target].add_to(slot, -damage);
                }
                self.post(target, HIT, &[damage.into()], Some(thing));
            }
            Deed::Kick { target, velocity } => {
                let Some(target) = self.place_of(target) else { return };
                self.bodies[target].velocity = self.bodies[target].velocity + velocity;
            }
            Deed::Drop(carried) => self.place_of(carried).into_iter().for_each(|place| self.put_down(place)),
            Deed::Noise { loudness } => self.sound(actor, loudness),
            Deed::Send { event, fields, to } => self.send(Some(actor), &event, &fields, to),
            Deed::Mark(tile, mark) => self.mind_for(actor).knowledge.mark(tile, mark),
            Deed::Unmark(tile, mark) => {
                let marks = Arc::make_mut(&mut self.mind_for(actor).knowledge.marks);
                marks.retain(|each| each.1 != mark || tile.is_some_and(|tile| tile != each.0));
            }
            Deed::Forget(kind) => {
                let (me, now) = (self.bodies[actor].figure.clone(), self.ticks);
                self.mind_for(actor).knowledge.sightings.retain(|seen| seen.tick == now || !seen.figure.is(kind, &me));
            }
            Deed::Change { slot, by } => self.bodies[actor].add_to(slot, by),
            Deed::Succeeded(verb, target) => self.scratch.successes.push((thing, verb, target)),
            Deed::Note(kind, text) => self.notes.push(Note { thing, kind, text }),
        }
    }

    fn settle(&mut self, mut claims: Vec<Claim>) {
        claims.sort_unstable_by_key(|claim| (claim.rank, claim.target));
        let mut taken = Vec::new();
        for Claim { target, actor, serial, verb, .. } in claims {
            let won = !taken.contains(&target)
                && match verb {
                    Verb::Consume => self.consume(actor, target),
                    Verb::PickUp => self.pick_up(actor, target),
                    _ => self.push(actor, target),
                };
            if won {
                taken.push(target);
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

    fn push(&mut self, actor: usize, target: usize) -> bool {
        let (from, at) = (self.bodies[actor].figure.at, self.bodies[target].figure.at);
        let away = if from == at { Point::towards(self.bodies[actor].figure.heading) } else { at - from };
        let Tile(x, y) = at.tile();
        let sign = |length: f32| if length < 0.0 { -1 } else { 1 };
        let to = if away.x.abs() >= away.y.abs() { Tile(x + sign(away.x), y) } else { Tile(x, y + sign(away.y)) };
        let is_free = !self.stage.grid.is_wall(to) && !self.solid_tiles().contains(&to);
        if is_free {
            self.bodies[target].figure.at = Point::centre_of(to);
            self.minds[target].iter_mut().for_each(|mind| mind.doing.step = None);
        }
        is_free
    }

    /// In order.
    fn solid_tiles(&self) -> Vec<Tile> {
        if self.stage.breeds.iter().all(|breed| !breed.character.solid) {
            return Vec::new();
        }
        let solid = self.bodies.iter().filter(|body| body.is_present() && self.stage.character(body.figure.kind).solid);
        let mut tiles: Vec<Tile> = solid.map(|body| body.figure.at.tile()).collect();
        tiles.sort_unstable();
        tiles
    }

    fn move_all(&mut self) {
        let (stage, solid) = (&*self.stage, self.solid_tiles());
        for (body, mind) in self.bodies.iter_mut().zip(&mut self.minds) {
            let here = body.figure.at.tile();
            let blocks = |to: Point| {
                to.tile() != here && (stage.grid.is_wall(to.tile()) || solid.binary_search(&to.tile()).is_ok())
            };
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
            let breed = stage.breed(body.figure.kind);
            if breed.has_rates || !Arc::ptr_eq(&body.figure.properties, &breed.properties) {
                for (slot, property) in breed.character.properties.iter().enumerate() {
                    body.set_property(stage, slot, body.figure.properties[slot] + property.rate as f32 * TICK_SECONDS);
                }
            }
        }
        for place in 0..self.bodies.len() {
            if let Some(carrier) = self.bodies[place].carrier.and_then(|carrier| self.place_of(carrier)) {
                self.bodies[place].figure.at = self.bodies[carrier].figure.at;
            }
        }
    }

    fn sound(&mut self, maker: usize, loudness: f32) {
        let (at, now) = (self.bodies[maker].figure.at, self.ticks);
        // One that shouts in every tick is shown with a few rings, and a whole crowd with a bounded number.
        let has_ring = |other: &Noise| now - other.tick < Noise::SHOWN_TICKS / 4 && other.at.distance(at) < 1.0;
        if self.noises.len() < MOST_NOISES_SHOWN && !self.noises.iter().any(has_ring) {
            self.noises.push(Noise { at, loudness, tick: now });
        }
        for place in (0..self.bodies.len()).filter(|&place| place != maker) {
            let figure = &self.bodies[place].figure;
            let (distance, hearing) = (figure.at.distance(at), self.stage.character(figure.kind).senses.hearing as f32);
            let Some(mind) = self.minds[place].as_mut().filter(|_| hearing > 0.0 && distance <= hearing.min(loudness))
            else {
                continue;
            };
            // Of two noises in one tick, it remembers the nearer.
            if mind.knowledge.noise.is_none_or(|(other, tick)| tick != now || other.distance(figure.at) > distance) {
                mind.knowledge.noise = Some((at, now));
            }
            // A noise does not say who made it.
            self.post(place, NOISE, &[at.as_place().into()], None);
        }
    }

    /// With no sender, it comes from the scenario.
    pub(super) fn send(&mut self, sender: Option<usize>, event: &str, fields: &[Value], to: Audience) {
        let from = sender.map(|place| self.bodies[place].figure.clone());
        let id = from.as_ref().map(|from| from.id);
        if let Audience::Thing(thing) = to {
            return thing
                .and_then(|thing| self.place_of(thing))
                .into_iter()
                .for_each(|place| self.post(place, event, fields, id));
        }
        for place in (0..self.bodies.len()).filter(|&place| Some(place) != sender) {
            let figure = &self.bodies[place].figure;
            let is_reached = match (to, &from) {
                (Audience::Everyone, _) => true,
                // With no team, those of its own character stand in for one.
                (Audience::Team, Some(from)) => {
                    figure.team == from.team && (from.team != 0 || figure.kind == from.kind)
                }
                (Audience::Within(distance), Some(from)) => figure.at.distance(from.at) <= distance,
                _ => false,
            };
            if is_reached {
                self.post(place, event, fields, id);
            }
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
