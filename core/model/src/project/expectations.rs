//! Tests that a designer builds from drop-downs, and the inputs that they and recordings replay.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::stage::Command;
use super::{Formula, Id, Project, Type, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub id: Id,
    pub name: String,
    #[serde(rename = "in")]
    pub venue: Venue,
    /// How long each run lasts, unless a rule of the scenario ends it sooner.
    pub seconds: f64,
    /// The first seed and the last.
    pub seeds: (u64, u64),
    /// What a person did, which every run repeats.
    #[serde(default, skip_serializing_if = "is_default")]
    pub script: Vec<Intervention>,
    #[serde(default)]
    pub expect: Vec<Expectation>,
}

/// Where a run takes place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Venue {
    Scenario(Id),
    /// The bench, with this behaviour.
    Bench(Id),
}

#[doc(hidden)]
impl Project {
    /// The numbers by which a run is judged: a scenario's measures, or on the bench, the number variables.
    pub fn outcome_names(&self, venue: Venue) -> Vec<String> {
        match venue {
            Venue::Scenario(id) => {
                let measures = self.scenarios.iter().filter(|it| it.id == id).flat_map(|it| &it.measures);
                measures.map(|measure| measure.name.clone()).collect()
            }
            Venue::Bench(id) => {
                let variables = self.behaviour(id).into_iter().flat_map(|it| &it.variables).chain(&self.variables);
                variables.filter(|it| matches!(it.ty, Type::Number | Type::Whole)).map(|it| it.name.clone()).collect()
            }
        }
    }

    pub fn venue_name(&self, venue: Venue) -> String {
        let name = match venue {
            Venue::Scenario(id) => self.scenarios.iter().find(|it| it.id == id).map(|it| it.name.clone()),
            Venue::Bench(id) => self.behaviour(id).map(|it| format!("{} on the bench", it.name)),
        };
        name.unwrap_or_else(|| "Something deleted".into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    /// It is about the agents of this character. With none, about all agents.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of: Option<Id>,
    /// It must hold of at least one of them, and not of every one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any: bool,
    pub that: Assertion,
    /// The least share of runs in which it must hold.
    #[serde(default = "every_run", skip_serializing_if = "is_every_run")]
    pub percent: f64,
}

fn every_run() -> f64 {
    100.0
}

fn is_every_run(percent: &f64) -> bool {
    *percent == every_run()
}

impl From<Assertion> for Expectation {
    fn from(that: Assertion) -> Self {
        Self { of: None, any: false, that, percent: every_run() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Assertion {
    Always(Fact),
    Never(Fact),
    Within {
        seconds: f64,
        fact: Fact,
    },
    /// The first happens, and the second does not until it has.
    Before(Fact, Fact),
    /// At the end of the run.
    AtLeast {
        measure: String,
        bound: f64,
    },
    AtMost {
        measure: String,
        bound: f64,
    },
}

impl Assertion {
    pub fn facts(&self) -> Vec<&Fact> {
        match self {
            Self::Always(fact) | Self::Never(fact) | Self::Within { fact, .. } => vec![fact],
            Self::Before(first, second) => vec![first, second],
            Self::AtLeast { .. } | Self::AtMost { .. } => Vec::new(),
        }
    }

    pub fn measure_mut(&mut self) -> Option<&mut String> {
        if let Self::AtLeast { measure, .. } | Self::AtMost { measure, .. } = self { Some(measure) } else { None }
    }

    pub fn facts_mut(&mut self) -> Vec<&mut Fact> {
        match self {
            Self::Always(fact) | Self::Never(fact) | Self::Within { fact, .. } => vec![fact],
            Self::Before(first, second) => vec![first, second],
            Self::AtLeast { .. } | Self::AtMost { .. } => Vec::new(),
        }
    }
}

/// Something that is so of one agent in one tick, or is not. Tests expect it, and breakpoints wait for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Fact {
    /// A condition on its sensors, its agent's variables and the scenario's measures, as the tick ends.
    Holds(Formula),
    Part(PartFact),
    /// Both at once.
    While(PartFact, Formula),
}

impl Fact {
    pub fn part(&self) -> Option<PartFact> {
        if let Self::Part(part) | Self::While(part, _) = self { Some(*part) } else { None }
    }

    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Holds(formula) | Self::While(_, formula) = self { Some(formula) } else { None }
    }

    pub fn formula_mut(&mut self) -> Option<&mut Formula> {
        if let Self::Holds(formula) | Self::While(_, formula) = self { Some(formula) } else { None }
    }
}

/// What a node, state or transition does, at any of its behaviour's call sites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PartFact {
    pub behaviour: Id,
    pub part: Id,
    pub does: Does,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Does {
    Begins,
    /// It begins and ends in the tick, or is running as the tick ends.
    Runs,
    /// Of a state: its body does.
    EndsTrue,
    EndsFalse,
}

impl Does {
    pub const ALL: [Self; 4] = [Self::Begins, Self::Runs, Self::EndsTrue, Self::EndsFalse];

    pub fn words(self) -> &'static str {
        ["begins", "runs", "ends true", "ends false"][self as usize]
    }
}

/// Something that a person did to a run. It goes by names, so it outlasts edits to the game model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Intervention {
    /// How many ticks had run.
    pub after: u32,
    /// The number of the thing in the arena. The bench has only one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub thing: u64,
    pub give: Given,
}

/// Sensors, values and events are written as in a bench script.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Given {
    Sensor(String, Json),
    Variable(String, Json),
    /// Has a parameter that was set by hand follow the project again.
    ResetParameter(String),
    /// The bench's agent has this variant from now on. A blank name is none.
    Variant(String),
    Event(Json),
    Finish {
        action: String,
        success: bool,
        /// With none, every run of the action.
        #[serde(default, skip_serializing_if = "is_default")]
        handle: Option<u64>,
    },
    /// What an action's next call answers, as a game recorded it. With none, it goes on.
    Answer(String, Option<bool>),
    /// A sensor's new value in the course of the next tick, as a game recorded it.
    SensorChange {
        sensor: String,
        value: Json,
        /// How many times an action has been started, updated or stopped in that tick by then.
        after_calls: u32,
    },
    /// What an action gives as one of its outputs, from now on.
    Output {
        action: String,
        name: String,
        value: Json,
        /// It is given only the next time that it is asked for, as a game recorded it.
        #[serde(default, skip_serializing_if = "is_default")]
        once: bool,
    },
    /// The agent as a game left it between two ticks: its saved state, in hexadecimal. With none, the game went on
    /// with another version of the behaviour, and the agent is not known.
    State(Option<String>),
    /// The bench's ticks last this many milliseconds from now on.
    TickMs(f64),
    Command(Command),
    Drag(f32, f32),
    Property(String, f32),
    /// Empties the experience table of the thing's team.
    ClearExperience,
    /// Adds a teammate on the bench, who runs this table.
    AddTeammate(Id),
    /// These two go by the teammate's number.
    DismissTeammate(u64),
    ToTeammate(u64, Box<Given>),
}

impl Given {
    pub fn state(saved: &[u8]) -> Self {
        Self::State(Some(saved.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// The name of the event that it sends, if it sends one.
    pub fn event_name(&self) -> Option<&str> {
        let Self::Event(event) = self else { return None };
        event.get("name").unwrap_or(event).as_str()
    }
}
