//! One run of a stage.

mod effects;
mod hash;
mod input;
mod inspect;
mod misses;
mod neighbours;
mod reload;
mod rules;
mod sight;
mod teams;
mod vacancies;

use std::sync::Arc;

use ethogram_model::project::offer::Verb;
use ethogram_runtime::internal::{Random, key_of};
use ethogram_runtime::{Agent, Observer, Program, Thing};
pub use input::{Change, Input};
pub use misses::Miss;
pub use reload::{Pose, renumbered};
use rustc_hash::FxHashMap;
pub use teams::{Squad, experience_of};

use self::neighbours::Neighbours;
use self::vacancies::Numbering;
use super::body::{Body, Figure};
use super::census::{Census, Group};
use super::geometry::{Area, Point};
use super::mind::{Doing, Intent, Knowledge, Mind};
use super::note::{Message, Note};
use super::path::Pathfinder;
use super::stage::{Stage, Tuning};
use super::{TICK_MS, ticks_in};

/// A noise that was made a moment ago. It is kept only to be shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Noise {
    pub at: Point,
    /// How many tiles it carries.
    pub loudness: f32,
    pub tick: u32,
}

impl Noise {
    pub const SHOWN_TICKS: u32 = 40;
}

/// An observer of several agents.
pub trait Watcher: Observer {
    /// Is asked before each agent's turn. What it observes next belongs to the last that it said yes to.
    fn watches(&mut self, thing: Thing) -> bool;
}

impl Watcher for () {
    fn watches(&mut self, _: Thing) -> bool {
        false
    }
}

/// Plain data: a clone carries on exactly as the original does, and shares what does not change.
#[derive(Clone)]
pub struct World {
    stage: Arc<Stage>,
    seed: u64,
    ticks: u32,
    /// Draws where things spawn.
    random: Random,
    /// In order of their ids. Placed things come first, numbered from 1.
    bodies: Vec<Body>,
    /// One for each body.
    minds: Vec<Option<Box<Mind>>>,
    squads: Vec<Squad>,
    last_id: u64,
    /// How many of each character there have been.
    born: Vec<u32>,
    tallies: Vec<f64>,
    /// For each rule, the subjects and others for which it held in the last tick, in order.
    holding: Vec<Vec<rules::Pair>>,
    ended: bool,
    inputs: Arc<Vec<(u32, Input)>>,
    notes: Vec<Note>,
    noises: Vec<Noise>,
    misses: misses::Misses,
    scratch: Scratch,
}

/// Memory that saves work. No result depends on what it keeps from one tick to the next.
#[derive(Default)]
struct Scratch {
    paths: Pathfinder,
    neighbours: Neighbours,
    /// For each zone that things have been put in.
    numberings: FxHashMap<Area, Arc<Numbering>>,
    intents: Vec<(Thing, Intent)>,
    /// Who succeeded in what, and on which target.
    successes: Vec<(Thing, Verb, Option<Thing>)>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

fn mixed(a: u64, b: u64) -> u64 {
    Random::seeded(Random::seeded(a).bits() ^ b).bits()
}

impl World {
    pub fn new(stage: &Arc<Stage>, seed: u64) -> Self {
        let mut world = Self {
            stage: Arc::clone(stage),
            seed,
            ticks: 0,
            random: Random::seeded(mixed(seed, 0)),
            bodies: Vec::new(),
            minds: Vec::new(),
            squads: Vec::new(),
            last_id: 0,
            born: vec![0; stage.breeds.len()],
            tallies: vec![0.0; stage.measures.len()],
            holding: vec![Vec::new(); stage.laws.len()],
            ended: false,
            inputs: Arc::default(),
            notes: Vec::new(),
            noises: Vec::new(),
            misses: Default::default(),
            scratch: Scratch::default(),
        };
        for (role, placement) in stage.cast.iter().zip(&stage.scenario.things) {
            // A thing's luck follows from its id, and not from its place in the list.
            let luck = key_of(placement.id.as_str());
            let place = world.add(role.kind, Point::centre_of(placement.at), role.program.as_ref(), luck);
            let body = &mut world.bodies[place];
            (body.route, body.figure.team) = (role.route, role.team);
            body.figure.heading = super::geometry::wrapped(placement.facing as f32);
            body.figure.properties = Arc::clone(&role.properties);
            if placement.player {
                world.mind_for(place).driven = true;
            }
        }
        world.apply_rules();
        world.sweep();
        world
    }

    /// Returns its place in the list.
    fn add(&mut self, kind: u16, at: Point, program: Option<&Program>, luck: u64) -> usize {
        let (breed, place) = (self.stage.breed(kind), self.bodies.len());
        self.last_id += 1;
        self.born[usize::from(kind)] += 1;
        let (id, team, properties) = (Thing(self.last_id), breed.team, Arc::clone(&breed.properties));
        let figure = Figure { id, kind, rank: breed.family.first, team, at, heading: 0.0, animate: false, properties };
        self.bodies.push(Body { number: self.born[usize::from(kind)], ..Body::new(figure) });
        self.minds.push(None);
        if let Some(program) = program {
            let seed = mixed(self.seed, luck);
            let mut agent = Agent::new(program, seed);
            self.stage.tuning_of(&self.bodies[place].figure).apply(&mut agent, &Tuning::default());
            let mind = self.mind_for(place);
            mind.agent = Some(agent);
            mind.doing.random = Random::seeded(mixed(seed, 1));
        }
        place
    }

    /// Gives a thing a mind if it has none.
    fn mind_for(&mut self, place: usize) -> &mut Mind {
        let figure = &mut self.bodies[place].figure;
        figure.animate = true;
        self.minds[place].get_or_insert_with(|| {
            let knowledge = Knowledge::new(&self.stage.grid, self.stage.character(figure.kind).senses.knows_layout);
            let (inbox, commands, by_hand) = Default::default();
            let (doing, driven, was_turned_away) = (Doing::default(), false, false);
            Box::new(Mind { agent: None, knowledge, doing, inbox, driven, was_turned_away, commands, by_hand })
        })
    }

    fn place_of(&self, thing: Thing) -> Option<usize> {
        Body::find(&self.bodies, thing)
    }

    pub fn tick(&mut self) {
        self.tick_watched(&mut ());
    }

    /// All perceive the world as it is, all decide, and only then does it change. Does nothing once it was ended.
    pub fn tick_watched(&mut self, watcher: &mut impl Watcher) {
        self.notes.clear();
        if self.ended {
            return;
        }
        self.follow_scripts();
        self.ticks = self.ticks.saturating_add(1);
        self.noises.retain(|noise| self.ticks - noise.tick < Noise::SHOWN_TICKS);
        self.perceive();
        self.coordinate();
        let Scratch { paths, intents, .. } = &mut self.scratch;
        for (place, body) in self.bodies.iter().enumerate() {
            let Some(mind) = self.minds[place].as_deref_mut().filter(|_| body.is_present()) else { continue };
            let turn = (&*self.stage, self.ticks, body);
            if mind.agent.is_some() && watcher.watches(body.figure.id) {
                mind.decide(turn, paths, intents, watcher);
            } else {
                mind.decide(turn, paths, intents, &mut ());
            }
        }
        self.apply_deeds(TICK_MS);
        self.apply_rules();
        self.sweep();
    }

    /// Takes away what has been removed. What it carried is left where it was.
    fn sweep(&mut self) {
        if self.bodies.iter().all(|body| !body.gone) {
            return;
        }
        self.see_off_members();
        for place in 0..self.bodies.len() {
            let carrier = self.bodies[place].carrier.and_then(|carrier| self.place_of(carrier));
            if self.bodies[place].gone || carrier.is_some_and(|carrier| self.bodies[carrier].gone) {
                self.put_down(place);
            }
        }
        for body in self.bodies.iter().filter(|body| body.gone) {
            self.scratch.paths.enclosures.remove(&body.figure.id);
        }
        let mut bodies = self.bodies.iter();
        self.minds.retain(|_| bodies.next().is_some_and(|body| !body.gone));
        self.bodies.retain(|body| !body.gone);
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many have run.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Whether a rule has ended the run.
    pub fn was_ended(&self) -> bool {
        self.ended
    }

    /// Whether a rule has ended the run, or the scenario's time is up.
    pub fn is_over(&self) -> bool {
        self.ended || self.stage.scenario.seconds.is_some_and(|seconds| self.ticks >= ticks_in(seconds))
    }

    /// The logs, failures and faults of the last tick.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The oldest is first.
    pub fn noises(&self) -> &[Noise] {
        &self.noises
    }
}
