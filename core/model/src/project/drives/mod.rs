//! Drives as they are designed: goals that compete for resources, and the programs that serve them.

mod amount;
mod parts;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::amount::Amount;
use super::{Behaviour, Formula, Graph, Id, Invocation, Invoked, NodeKind, Sending, is_default};

/// A drive, resource or program with the id of an inherited one overrides it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Drives {
    /// The name of the set of drives that it inherits from.
    #[serde(skip_serializing_if = "is_default")]
    pub extends: String,
    /// Inherited drives that start excluded.
    #[serde(skip_serializing_if = "is_default")]
    pub excluded: Vec<Id>,
    /// When it ends, as true. Blank means never.
    #[serde(skip_serializing_if = "Formula::is_blank")]
    pub until: Formula,
    #[serde(skip_serializing_if = "is_default")]
    pub resources: Vec<Resource>,
    /// Of two with equal urgency, the earlier is served first.
    pub drives: Vec<Drive>,
    #[serde(skip_serializing_if = "is_default")]
    pub programs: Vec<RuleProgram>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resource {
    pub id: Id,
    pub name: String,
    /// A sensor's list, of which each thing is one. Blank makes it part of the agent, such as its legs.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub among: Formula,
    /// How much there is to divide. Blank is 1.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub quantity: Formula,
    /// Whether any number of goals can use it at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// It watches, and is activated while its urgency is above its threshold.
    #[default]
    Animate,
    /// It acts whatever its urgency.
    Activated,
    /// It runs only when a plan delegates to it.
    Inanimate,
    Excluded,
}

macro_rules! usual {
    ($($value:ident $test:ident: $ty:ty = $usual:expr;)*) => {$(
        fn $value() -> $ty {
            $usual
        }

        fn $test(value: &$ty) -> bool {
            *value == $usual
        }
    )*};
}
usual! {
    half is_half: Amount = Amount::Fixed(0.5);
    one is_one: Amount = Amount::Fixed(1.0);
    usual_capacity is_usual_capacity: u32 = 8;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drive {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub standing: Standing,
    /// Whether its standing cannot be switched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub permanent: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub for_each: Option<ForEach>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub views: Vec<View>,
    /// The number that goes into the curve.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub urgency: Formula,
    #[serde(default, skip_serializing_if = "is_default")]
    pub curve: Response,
    #[serde(default = "half", skip_serializing_if = "is_half")]
    pub threshold: Amount,
    /// Once activated, it stays so while its urgency is above this. With none, the threshold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stays_above: Option<Amount>,
    /// What it wants to be true. Each program with this success condition is one of its plans.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub goal: Formula,
    /// Whether the goal is to be kept true. Otherwise it ends when it is achieved, and begins again if that lapses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub maintain: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Need>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub plans: Vec<Plan>,
    /// Whether its plans compete in every tick. Otherwise they are tried best first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub compete: bool,
    /// Once a plan has begun, it runs to its end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finishes: bool,
    /// Seconds of rest after its plans have failed.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub retry: Amount,
    /// Seconds of rest after a plan has succeeded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rest: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// Codes of the warnings that the designer has silenced here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silenced: Vec<String>,
}

/// A goal generator: one goal for each thing of a list that passes a filter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ForEach {
    pub id: Id,
    /// What the drive's expressions call the thing.
    pub name: String,
    pub among: Formula,
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub filter: Formula,
    #[serde(default = "usual_capacity", skip_serializing_if = "is_usual_capacity")]
    pub capacity: u32,
}

/// How a number becomes an urgency: 0 at `from`, and 1 at `to`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Response {
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Bend,
    pub from: Amount,
    pub to: Amount,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bend {
    #[default]
    Straight,
    SlowStart,
    FastStart,
    SCurve,
}

/// One drive's own view of a number or a position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct View {
    pub id: Id,
    pub name: String,
    pub reading: Formula,
    /// When it can be read. Blank means always.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub available: Formula,
    /// What the drive makes of a reading, for which the view's name stands here.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub filter: Formula,
    /// Seconds over which it follows a change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub smoothing: Amount,
    /// Seconds for which it carries on its last trend while it cannot be read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub extrapolate: Amount,
    /// The least change that has the urgency computed again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub significant: Amount,
}

/// A need for a resource. For one of things it is a resource variable, whose expressions ask about `it`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Need {
    pub id: Id,
    pub resource: Id,
    /// What later expressions call the thing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Blank is the whole of it.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub amount: Formula,
    #[serde(default, skip_serializing_if = "is_default")]
    pub required: Vec<Formula>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub preferred: Vec<Formula>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ranges: Vec<Span>,
}

/// A range for one of a thing's numbers. A blank bound is open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Span {
    pub value: Formula,
    #[serde(skip_serializing_if = "Formula::is_blank")]
    pub least: Formula,
    #[serde(skip_serializing_if = "is_default")]
    pub soft_least: bool,
    #[serde(skip_serializing_if = "Formula::is_blank")]
    pub most: Formula,
    #[serde(skip_serializing_if = "is_default")]
    pub soft_most: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub best: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Lowest,
    Highest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Blank is 1. A plan whose score is not above 0 is left out.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub score: Formula,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parallel: bool,
    pub steps: Vec<PlanStep>,
}

/// A plan's step, or a program's rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlanStep {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<Need>,
    /// Blank means always.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    #[serde(rename = "do")]
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    Action(Invocation),
    Call(Invocation),
    Delegate(Option<Id>),
    Switch {
        drive: Option<Id>,
        to: Standing,
    },
    Set {
        variable: String,
        /// The thing whose value it is, if the variable has one for each.
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        of: Formula,
        value: Formula,
    },
    Send(Sending),
    Wait(Formula),
}

/// A teleo-reactive program. Its first rule is its success condition, which does nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleProgram {
    pub id: Id,
    pub name: String,
    /// It stands for the thing of a goal that was made for one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: Option<About>,
    pub success: Formula,
    pub rules: Vec<PlanStep>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// Codes of the warnings that the designer has silenced here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silenced: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct About {
    pub id: Id,
    pub name: String,
}

impl Behaviour {
    pub fn drives(&self) -> Option<&Drives> {
        if let Graph::Drives(drives) = &self.graph { Some(drives) } else { None }
    }

    pub fn drives_mut(&mut self) -> Option<&mut Drives> {
        if let Graph::Drives(drives) = &mut self.graph { Some(drives) } else { None }
    }
}

impl Default for Response {
    fn default() -> Self {
        Self { shape: Bend::Straight, from: 0.0.into(), to: 1.0.into() }
    }
}

impl Bend {
    /// The S-curve is `1 / (1 + STEEPNESS ^ (0.5 - t))`, stretched to run from 0 to 1.
    pub const STEEPNESS: f32 = 10_000.0;
    /// What that gives at 0 before it is stretched.
    pub const FOOT: f32 = 1.0 / 101.0;

    /// The urgency at a point between the curve's ends.
    pub fn at(self, t: f32) -> f32 {
        match self {
            Self::Straight => t,
            Self::SlowStart => t * t,
            Self::FastStart => 1.0 - (1.0 - t) * (1.0 - t),
            Self::SCurve => (1.0 / (1.0 + Self::STEEPNESS.powf(0.5 - t)) - Self::FOOT) / (1.0 - 2.0 * Self::FOOT),
        }
    }
}

impl Deed {
    pub fn invoked(&self) -> Option<Invoked<'_>> {
        match self {
            Self::Action(action) => Some(Invoked::Action(action)),
            Self::Call(call) => Some(Invoked::Call(call)),
            Self::Delegate(_) | Self::Switch { .. } | Self::Set { .. } | Self::Send(_) | Self::Wait(_) => None,
        }
    }

    /// The tree node that does the same.
    pub fn as_node(&self) -> Option<NodeKind> {
        Some(match self.clone() {
            Self::Action(action) => NodeKind::Action(action),
            Self::Call(call) => NodeKind::Call(call),
            Self::Set { variable, of, value } => NodeKind::Set { variable, of, value },
            Self::Send(sending) => NodeKind::Send(sending),
            Self::Wait(seconds) => NodeKind::Wait { seconds, up_to: Formula::default(), event: String::new() },
            Self::Delegate(_) | Self::Switch { .. } => return None,
        })
    }
}
