//! What a scenario makes happen, and what it counts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::project::{Audience, Formula, Invocation, is_default};

/// Its expressions are read as the thing that it is about, `myself`, which here knows the whole world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The kind of thing that it is about. Blank is the scenario itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub who: String,
    pub on: Occasion,
    /// Blank means always.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    pub then: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

impl Rule {
    pub fn new(who: &str, on: Occasion, then: Vec<Effect>) -> Self {
        Self { who: who.to_owned(), on, when: Formula::default(), then, note: String::new() }
    }
}

/// A contact, a stay in a zone or a condition fires its rule once, and again only after a break.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Start,
    /// It touches a thing of this kind, which is `other`.
    Touches(String),
    Enters(String),
    /// It succeeds in this action of the arena, whose target is `other`.
    Does(String),
    /// Seconds.
    Every(f64),
    /// Seconds.
    After(f64),
    /// The rule's condition comes to hold.
    Holds,
}

/// A blank `whom` is the thing that the rule is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Effect {
    Change {
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        whom: Formula,
        property: String,
        by: Formula,
    },
    Set {
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        whom: Formula,
        property: String,
        to: Formula,
    },
    /// Puts new things on free tiles of a zone, drawn from the run's seed.
    Spawn {
        character: String,
        count: Formula,
        zone: String,
    },
    /// Puts a thing on a free tile of a zone, drawn from the run's seed.
    Move {
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        whom: Formula,
        zone: String,
    },
    Remove {
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        whom: Formula,
    },
    Send {
        event: Invocation,
        #[serde(default, skip_serializing_if = "is_default")]
        to: Audience,
    },
    Add {
        measure: String,
        amount: Formula,
    },
    End,
}

/// A number that a run reports: what rules have added to it, plus its expression's present value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Measure {
    pub name: String,
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub value: Formula,
}

impl Measure {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), value: Formula::default() }
    }
}
