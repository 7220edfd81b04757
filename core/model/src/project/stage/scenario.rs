//! A map and what happens on it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Character, Effect, Map, Measure, Occasion, Rule, Tile};
use crate::project::{Arguments, Id, Invocation, Project, find_named, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// When a run ends, unless a rule ends it sooner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Option<f64>,
    /// With none, it is always day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub night: Option<Night>,
    #[serde(default)]
    pub map: Map,
    #[serde(default, skip_serializing_if = "is_default")]
    pub things: Vec<Placement>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub routes: Vec<Route>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub zones: Vec<Zone>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<Rule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub measures: Vec<Measure>,
}

impl Scenario {
    /// An empty yard with a wall around it.
    pub fn new(id: Id, name: &str) -> Self {
        let (note, things, routes, zones, rules, measures) = Default::default();
        let (name, map) = (name.to_owned(), Map::walled(20, 12));
        Self { id, name, note, seconds: None, night: None, map, things, routes, zones, rules, measures }
    }

    /// The name of each character that is placed here, with its placement, and then of each that a rule spawns.
    pub fn cast(&self) -> impl Iterator<Item = (&String, Option<&Placement>)> {
        let placed = self.things.iter().map(|thing| (&thing.character, Some(thing)));
        let spawned = self.rules.iter().flat_map(|rule| &rule.then).filter_map(|effect| match effect {
            Effect::Spawn { character, .. } => Some((character, None)),
            _ => None,
        });
        placed.chain(spawned)
    }

    /// Whether one of this character or of its kinds is placed here, or a rule spawns one.
    pub fn can_hold(&self, project: &Project, character: &Character) -> bool {
        let mut cast = self.cast().filter_map(|(name, _)| find_named(&project.characters, name));
        cast.any(|member| project.counts_as(member, character.id))
    }

    /// Adds a measure, and the rule that adds 1 to it whenever anyone succeeds in an action.
    pub fn count_action(&mut self, measure: &str, action: &str) {
        self.measures.push(Measure::new(measure));
        let add = Effect::Add { measure: measure.to_owned(), amount: "1".into() };
        self.rules.push(Rule::new(crate::project::offer::ANYTHING, Occasion::Does(action.to_owned()), vec![add]));
    }
}

/// A run begins with a day, and then nights and days follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Night {
    /// The seconds of each day.
    pub after: f64,
    /// The seconds of each night.
    pub lasts: f64,
}

impl Default for Night {
    fn default() -> Self {
        Self { after: 20.0, lasts: 10.0 }
    }
}

/// One thing on the map, and how it differs from others of its character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    pub id: Id,
    pub character: String,
    pub at: Tile,
    /// 0 is to the right.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Option<String>,
    /// The name of a variant, in place of its character's. A blank one stands for the defaults.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variant: Option<String>,
    /// Values for its behaviour's parameters, in place of its variant's.
    #[serde(default, rename = "with", skip_serializing_if = "is_default")]
    pub arguments: Arguments,
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<String>,
    /// The name of its own patrol route.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Option<String>,
    /// Whether the keyboard drives it from the start.
    #[serde(default, skip_serializing_if = "is_default")]
    pub player: bool,
    /// A player's recorded commands, which take it over from its behaviour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Vec<Cue>,
}

impl Placement {
    pub fn new(id: Id, character: &str, at: Tile) -> Self {
        Self {
            id,
            character: character.to_owned(),
            at,
            facing: 0,
            behaviour: None,
            variant: None,
            arguments: Arguments::new(),
            properties: BTreeMap::new(),
            team: None,
            route: None,
            player: false,
            script: Vec::new(),
        }
    }
}

/// A command, after this many ticks have run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cue(pub u32, pub Command);

/// What a player tells a character. Any but `release` takes it over from its behaviour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    /// Keep walking this way: -1, 0 or 1 to the right, and the same downwards.
    Steer(i8, i8),
    GoTo(Tile),
    Press(String),
    Release,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    pub points: Vec<Tile>,
    /// Whether it is walked back from its last point. Otherwise it is a loop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub back_and_forth: bool,
}

/// A rectangle of tiles between two corners, both included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    pub from: Tile,
    pub to: Tile,
    /// An event for whoever enters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tells: Option<Invocation>,
}

impl Zone {
    /// The top left tile and the bottom right one.
    pub fn corners(&self) -> [Tile; 2] {
        let (Tile(a, b), Tile(x, y)) = (self.from, self.to);
        [Tile(a.min(x), b.min(y)), Tile(a.max(x), b.max(y))]
    }
}
