//! A scenario made ready to run: names resolved, expressions and behaviours compiled.

mod tuning;

use std::sync::Arc;

use ethogram_compiler::compile::Compiled;
use ethogram_compiler::source_map::SourceMap;
use ethogram_model::project::offer::{Sense, Verb};
use ethogram_model::project::stage::{Character, Cue, Field, Route, Scenario};
use ethogram_runtime::{Program, Value};

pub(super) use self::tuning::Tuning;
use super::geometry::{Area, Point};
use super::grid::Grid;
use super::script::Script;

/// What all runs of one scenario share.
pub struct Stage {
    pub(super) scenario: Scenario,
    pub(super) grid: Grid,
    /// One for each character, and a last for the scenario itself, as the subject of a rule.
    pub(super) breeds: Vec<Breed>,
    /// These three are by the numbers of the game model's options. A zone or route may be another scenario's.
    pub(super) kinds: Vec<Kind>,
    pub(super) zones: Vec<Option<Area>>,
    pub(super) routes: Vec<Option<Route>>,
    pub(super) cast: Vec<Role>,
    /// Every placed thing's script, in order of time, with its place in the cast.
    pub(super) cues: Vec<(Cue, usize)>,
    pub(super) laws: Vec<Law>,
    pub(super) measures: Vec<Option<Script>>,
    /// These two are by the numbers of the project's own game model.
    pub(super) sensors: Vec<SensorWire>,
    pub(super) actions: Vec<(String, ActionWire)>,
    /// For each of a team's actions, what gives each output. One that has nothing gives its default.
    pub(super) outputs: Vec<Vec<Option<Script>>>,
    /// Each program once, in no order.
    pub(super) compiled: Vec<Compiled>,
}

impl Stage {
    /// As it was when the stage was made.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Once this many ticks have run.
    pub fn is_night(&self, ticks: u32) -> bool {
        self.scenario.night.is_some_and(|night| {
            let [day, night] = [night.after, night.lasts].map(|seconds| u64::from(super::ticks_in(seconds).max(1)));
            u64::from(ticks) % (day + night) >= day
        })
    }

    /// The program of each thing that is placed or spawned.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        let placed = self.cast.iter().map(|role| &role.program);
        placed.chain(self.breeds.iter().map(|breed| &breed.program)).flatten()
    }

    /// For one of its programs.
    pub fn source_map(&self, program: &Program) -> Option<&Arc<SourceMap>> {
        self.compiled.iter().find(|compiled| compiled.program == *program).map(|compiled| &compiled.source_map)
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The character of a figure's `kind`.
    pub fn character(&self, kind: u16) -> &Character {
        &self.breed(kind).character
    }

    pub(super) fn breed(&self, kind: u16) -> &Breed {
        &self.breeds[usize::from(kind)]
    }

    pub(super) fn keenest_hearing(&self) -> f32 {
        self.breeds.iter().map(|breed| breed.character.senses.hearing as f32).fold(0.0, f32::max)
    }

    pub(super) fn kind(&self, option: Value) -> Kind {
        self.kinds.get(option.as_choice() as usize).copied().unwrap_or(Kind::Anything)
    }

    pub(super) fn zone(&self, option: Value) -> Option<Area> {
        *self.zones.get(option.as_choice() as usize)?
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Character(Family),
    Anything,
    Enemy,
    Friend,
}

/// A character and all its kinds, whose ranks follow its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Family {
    /// The character's place in the project.
    pub kind: u16,
    /// Its own rank.
    pub first: u16,
    pub last: u16,
}

impl Family {
    pub fn has(self, rank: u16) -> bool {
        (self.first..=self.last).contains(&rank)
    }
}

pub(super) struct Breed {
    /// With all that it inherits.
    pub character: Character,
    pub family: Family,
    pub program: Option<Program>,
    /// For those that are spawned.
    pub tuning: Tuning,
    /// 0 is none.
    pub team: u16,
    pub radius: f32,
    /// Where each of the project's properties is among its own.
    pub slots: Vec<Option<usize>>,
    pub properties: Arc<[f32]>,
    pub has_rates: bool,
    pub cones: Vec<Cone>,
    /// Within this distance it may perceive in any direction.
    pub all_round: f32,
    /// Beyond that, it perceives only where the cosine of the angle from its heading is at least this.
    pub widest_cosine: f32,
    /// A range and the cosine of an angle from straight ahead, well within which a field of view covers everything.
    pub plain_view: (f32, f32),
    /// A direction from straight ahead, and a range.
    pub rays: Vec<(Point, f32)>,
    /// It perceives nothing further away.
    pub range: f32,
    pub fields: Vec<(Kind, Field)>,
    pub keys: Vec<(String, Order)>,
}

/// A field of view, relative to straight ahead.
pub(super) struct Cone {
    pub direction: Point,
    pub cosine_of_half: f32,
    pub range: f32,
}

/// How a placed thing begins.
pub(super) struct Role {
    pub kind: u16,
    pub team: u16,
    pub program: Option<Program>,
    pub tuning: Tuning,
    pub properties: Arc<[f32]>,
    pub route: Option<u32>,
}

/// One of the arena's actions, with a script for each argument.
pub(super) struct Order {
    pub verb: Verb,
    pub arguments: Vec<Script>,
}

pub(super) enum SensorWire {
    Arena(Sense),
    Bound(Script),
    ByHand,
}

pub(super) enum ActionWire {
    Arena(Verb),
    Bound { order: Order, lasting: bool },
    Takes { seconds: Script, lasting: bool },
    ByHand { lasting: bool },
}

/// A rule, or what a zone tells.
pub(super) struct Law {
    /// With none, it is about the scenario.
    pub who: Option<Kind>,
    pub on: Trigger,
    pub when: Option<Script>,
    pub then: Vec<Act>,
}

#[derive(Clone, Copy)]
pub(super) enum Trigger {
    /// At this tick. 0 is before the first.
    At(u32),
    /// In the first tick at or after each multiple of so many milliseconds.
    Every(u64),
    Touches(Kind),
    Enters(Area),
    /// It enters, and listens to zones.
    IsTold(Area),
    Does(Verb),
    Holds,
}

pub(super) enum Act {
    Property { whom: Script, property: usize, value: Script, adds: bool },
    Spawn { kind: u16, count: Script, zone: Area },
    Move { whom: Script, zone: Area },
    Remove(Script),
    Send { event: Arc<str>, fields: Vec<Script>, to: Hearers },
    Add(usize, Script),
    End,
}

pub(super) enum Hearers {
    Everyone,
    Team,
    Thing(Script),
    Within(Script),
}
