//! Runs a scenario's rules, in order. Each is judged for all its subjects before any of its effects apply.

use std::sync::Arc;

use ethogram_runtime::{Audience, Thing, Value};

use super::vacancies::{Numbering, Vacancies};
use super::{Body, Census, Group, Message, Note, World, mixed};
use crate::arena::TICK_MS;
use crate::arena::body::Figure;
use crate::arena::geometry::{Area, Point};
use crate::arena::kd_tree::Rectangle;
use crate::arena::limits::MAX_THINGS;
use crate::arena::mind::{Knowledge, View, Whole};
use crate::arena::path::Pathfinder;
use crate::arena::script::Script;
use crate::arena::stage::{Act, Hearers, Law, Stage, Trigger};

/// A rule's subject and its other. With no subject, it is about the scenario.
pub(super) type Pair = (Option<Thing>, Option<Thing>);

impl World {
    pub(super) fn apply_rules(&mut self) {
        let (stage, mut paths) = (Arc::clone(&self.stage), std::mem::take(&mut self.scratch.paths));
        let mut is_indexed = false;
        let mut census = Census::default();
        for (number, law) in stage.laws.iter().enumerate() {
            if self.ticks == 0 && !matches!(law.on, Trigger::At(0)) {
                continue;
            }
            if matches!(law.on, Trigger::Touches(_)) && !std::mem::replace(&mut is_indexed, true) {
                self.scratch.neighbours.index(&stage.grid, &self.bodies);
            }
            let mut pairs = self.candidates(law, &census);
            if let Some(when) = &law.when {
                pairs.retain(|&pair| self.evaluate(when, number, pair, &census, &mut paths).as_yes_no());
            }
            if matches!(law.on, Trigger::Touches(_) | Trigger::Enters(_) | Trigger::IsTold(_) | Trigger::Holds) {
                pairs.sort_unstable();
                let before = std::mem::replace(&mut self.holding[number], pairs.clone());
                pairs.retain(|pair| before.binary_search(pair).is_err());
            }
            // An effect sees what the ones before it did, but not what it did itself to another subject.
            for act in law.then.iter().filter(|_| !pairs.is_empty()) {
                let values = |&pair: &Pair| {
                    act.scripts()
                        .into_iter()
                        .map(|script| self.evaluate(script, number, pair, &census, &mut paths))
                        .collect()
                };
                let values: Vec<Vec<Value>> = pairs.iter().map(values).collect();
                let mut vacancies = None;
                for (pair, values) in pairs.iter().zip(values) {
                    self.act(act, pair.0, &values, &census, &stage, &mut vacancies);
                }
                match act {
                    Act::Spawn { .. } | Act::Move { .. } => {
                        census = Census::default();
                        is_indexed = false;
                    }
                    Act::Remove(_) => census = Census::default(),
                    Act::Property { property, .. } => census.forget_totals(*property as u32),
                    Act::Send { .. } | Act::Add(..) | Act::End => {}
                }
            }
        }
        self.scratch.paths = paths;
    }

    fn candidates(&self, law: &Law, census: &Census) -> Vec<Pair> {
        let is_due = match law.on {
            Trigger::At(tick) => self.ticks == tick,
            Trigger::Every(period_ms) => u64::from(self.ticks) * TICK_MS % period_ms < TICK_MS,
            _ => true,
        };
        let Some(who) = law.who.filter(|_| is_due) else { return Vec::from_iter(is_due.then_some((None, None))) };
        let is_subject = |body: &Body| body.figure.is(who, &body.figure);
        let members = census.members(&self.bodies, Group::of(who, 0));
        let subjects = members.places.iter().map(|&place| &self.bodies[place]);
        let alone = |body: &Body| (Some(body.figure.id), None);
        let inside = |zone: Area| {
            let is_inside = |body: &Body| zone.contains(body.figure.at.tile());
            let places = members.near(&self.bodies, Rectangle::over(zone), 0.0, is_inside);
            places.into_iter().map(|place| &self.bodies[place])
        };
        match law.on {
            Trigger::At(_) | Trigger::Every(_) | Trigger::Holds => subjects.map(alone).collect(),
            Trigger::Enters(zone) => inside(zone).map(alone).collect(),
            Trigger::IsTold(zone) => {
                let listens =
                    |body: &&Body| body.figure.animate && !self.stage.character(body.figure.kind).senses.ignores_zones;
                inside(zone).filter(listens).map(alone).collect()
            }
            Trigger::Does(verb) => {
                let done = self.scratch.successes.iter().filter(|success| success.1 == verb);
                let done = done.filter(|success| self.body(success.0).is_some_and(is_subject));
                done.map(|&(actor, _, target)| (Some(actor), target)).collect()
            }
            Trigger::Touches(kind) => {
                let widest = self.stage.breeds.iter().map(|breed| breed.radius).fold(0.5, f32::max);
                let touched = |body: &Body| {
                    let me = body.figure.clone();
                    let near =
                        self.scratch.neighbours.near(me.at, 2.0 * widest + 0.05).map(|place| &self.bodies[place]);
                    let others = near.filter(|other| other.is_present()).map(|other| &other.figure);
                    let id = me.id;
                    let others = others
                        .filter(move |other| other.id != id && other.is(kind, &me) && self.stage.touch(&me, other));
                    others.map(move |other| (Some(id), Some(other.id)))
                };
                subjects.filter(|body| body.is_present()).flat_map(touched).collect()
            }
        }
    }

    pub(super) fn evaluate(
        &self,
        script: &Script,
        rule: usize,
        (subject, other): Pair,
        census: &Census,
        paths: &mut Pathfinder,
    ) -> Value {
        if let Script::Constant(value) = script {
            return *value;
        }
        let (place, nobody, nothing);
        place = subject.and_then(|subject| self.place_of(subject));
        let body = match place {
            Some(place) => &self.bodies[place],
            None => {
                let (kind, at) = (self.stage.breeds.len() as u16 - 1, self.stage.grid.area().centre());
                let (id, properties) = (Thing(0), Arc::default());
                nobody =
                    Body::new(Figure { id, kind, rank: kind, team: 0, at, heading: 0.0, animate: false, properties });
                &nobody
            }
        };
        let knowledge = match place.and_then(|place| self.minds[place].as_ref()) {
            Some(mind) => &mind.knowledge,
            None => {
                nothing = Knowledge::default();
                &nothing
            }
        };
        let parts = [self.ticks.into(), rule as u64, body.figure.id.0, other.map_or(0, |other| other.0)];
        let whole = Whole {
            bodies: &self.bodies,
            census,
            other,
            tallies: &self.tallies,
            luck: parts.into_iter().fold(self.seed, mixed),
        };
        script.value(View { stage: &self.stage, now: self.ticks, body, knowledge, whole: Some(&whole) }, paths, &[])
    }

    /// `values` are those of the effect's scripts. `vacancies` are kept up to date from one subject to the next.
    fn act<'s>(
        &mut self,
        act: &Act,
        subject: Option<Thing>,
        values: &[Value],
        census: &Census,
        stage: &'s Stage,
        vacancies: &mut Option<Vacancies<'s>>,
    ) {
        let first = values.first().copied().unwrap_or_default();
        let whom = first.as_thing().and_then(|thing| self.place_of(thing));
        match (act, whom) {
            (Act::Property { property, adds, .. }, Some(whom)) => {
                let body = &mut self.bodies[whom];
                if let Some(slot) = self.stage.breed(body.figure.kind).slots[*property] {
                    let base = if *adds { body.figure.properties[slot] } else { 0.0 };
                    body.set_property(&self.stage, slot, base + values[1].as_number());
                }
            }
            (Act::Spawn { kind, zone, .. }, _) => {
                let vacancies = vacancies.get_or_insert_with(|| self.vacancies(stage, *zone));
                self.spawn(*kind, vacancies, first.as_whole().max(0) as usize);
            }
            (Act::Move { zone, .. }, Some(whom)) => {
                let vacancies = vacancies.get_or_insert_with(|| self.vacancies(stage, *zone));
                self.relocate(whom, vacancies);
            }
            (Act::Remove(_), Some(whom)) => self.bodies[whom].gone = true,
            (Act::Send { event, fields, to }, _) => {
                let last = values.last().copied().unwrap_or_default();
                let to = match to {
                    Hearers::Everyone => Audience::Everyone,
                    Hearers::Team => Audience::Team,
                    Hearers::Thing(_) => Audience::Thing(last.as_thing()),
                    Hearers::Within(_) => Audience::Within(last.as_number()),
                };
                self.send(
                    subject.and_then(|subject| self.place_of(subject)),
                    event,
                    &values[..fields.len()],
                    to,
                    census,
                );
            }
            (Act::Add(measure, _), _) => self.tallies[*measure] += decimal(first.as_number()),
            (Act::End, _) => self.ended = true,
            (Act::Property { .. } | Act::Move { .. } | Act::Remove(_), None) => {}
        }
    }

    /// Puts a thing somewhere at once.
    pub(super) fn put(&mut self, place: usize, at: Point) {
        self.put_down(place);
        let body = &mut self.bodies[place];
        (body.figure.at, body.was_at, body.velocity) = (at, at, Point::default());
    }

    fn spawn(&mut self, kind: u16, vacancies: &mut Vacancies<'_>, count: usize) {
        let (stage, room) = (Arc::clone(&self.stage), MAX_THINGS.saturating_sub(self.bodies.len()));
        let tiles = vacancies.draw(count.min(room), &mut self.random);
        if count > room && tiles.len() == room {
            let name = &stage.character(kind).name;
            let text = format!("No more “{name}” can spawn, because the arena holds {MAX_THINGS} things. Spawn fewer.");
            self.notes.push(Note { thing: Thing(0), message: Message::Fault(text) });
        } else {
            self.note_room(kind, vacancies.zone(), count, tiles.len());
        }
        for tile in tiles {
            vacancies.enter(tile);
            let luck = self.random.bits();
            self.add(kind, Point::centre_of(tile), stage.breed(kind).program.as_ref(), luck);
        }
    }

    fn relocate(&mut self, place: usize, vacancies: &mut Vacancies<'_>) {
        let tiles = vacancies.draw(1, &mut self.random);
        self.note_room(self.bodies[place].figure.kind, vacancies.zone(), 1, tiles.len());
        let Some(&tile) = tiles.first() else { return };
        if !self.bodies[place].gone {
            vacancies.leave(self.bodies[place].figure.at.tile());
            vacancies.enter(tile);
        }
        self.put(place, Point::centre_of(tile));
    }

    fn vacancies<'s>(&mut self, stage: &'s Stage, zone: Area) -> Vacancies<'s> {
        let floor = stage.grid.floor();
        let numbering = self.scratch.numberings.entry(zone).or_insert_with(|| Arc::new(Numbering::new(floor, zone)));
        let things = self.bodies.iter().filter(|body| !body.gone).map(|body| body.figure.at.tile());
        Vacancies::new(floor, Arc::clone(numbering), things)
    }
}

impl Act {
    fn scripts(&self) -> Vec<&Script> {
        match self {
            Self::Property { whom, value, .. } => vec![whom, value],
            Self::Spawn { count: only, .. }
            | Self::Move { whom: only, .. }
            | Self::Remove(only)
            | Self::Add(_, only) => vec![only],
            Self::Send { fields, to: Hearers::Thing(last) | Hearers::Within(last), .. } => {
                fields.iter().chain([last]).collect()
            }
            Self::Send { fields, .. } => fields.iter().collect(),
            Self::End => Vec::new(),
        }
    }
}

/// The number that a designer would have written, so that 0.1 is not reported as 0.10000000149.
pub(super) fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(0.0)
}
