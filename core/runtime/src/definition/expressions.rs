//! Typed expressions and their operators.

use serde::{Deserialize, Serialize};

use super::{Drawer, EventId, ExprIx, NodeIx, SensorId, StateIx, VariableRef};
use crate::{Type, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Expr {
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(rename = "is")]
    pub op: Op,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Op {
    Constant(Value),
    Variable(VariableRef),
    /// One thing's value, in a variable of the agent that has one for each.
    Entry {
        variable: u32,
        thing: ExprIx,
    },
    Sensor(SensorId, Vec<ExprIx>),
    Heard(Vec<EventId>),
    Field(EventId, u32),
    Sender(EventId),
    InState(StateIx),
    TimeInState(StateIx),
    TimeInNode(NodeIx),
    It,
    /// The `it` of a survey further out, with this many others between that and the innermost.
    Outer(u32),
    /// A number from 0 up to 1. `number` tells apart the draws of one seed. With a `thing`, each has its own.
    Draw {
        by: Drawer,
        number: u32,
        thing: Option<ExprIx>,
    },
    /// Runs an intention table's planning cycle, and says whether it has a goal. Only the table's root has it.
    Plan,
    /// Whether the table has chosen the goal at this place.
    Pursues(u32),
    Not(ExprIx),
    All(Vec<ExprIx>),
    Any(Vec<ExprIx>),
    /// Both sides have one type.
    Compare(Comparison, ExprIx, ExprIx),
    /// Both sides have the result's type, but that a position is multiplied or divided by a number on its right.
    Arithmetic(Arithmetic, ExprIx, ExprIx),
    If(ExprIx, ExprIx, ExprIx),
    Math(Math, Vec<ExprIx>),
    /// `list` is a sensor of things. With a score this is the best of them, and otherwise their count.
    Survey {
        list: ExprIx,
        filter: Option<ExprIx>,
        score: Option<ExprIx>,
    },
    /// The best of the things by several scores, each taken as a share of its spread among those that pass.
    Rank {
        list: ExprIx,
        filter: Option<ExprIx>,
        rows: Vec<ScoreRow>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ScoreRow {
    /// It is worked out once, before any thing is considered.
    pub weight: ExprIx,
    /// Higher is better.
    pub value: ExprIx,
}

impl Op {
    /// Those of its operands in which `it` is each thing of its own list.
    pub fn operands_about_it(&self) -> Vec<ExprIx> {
        match self {
            Self::Survey { filter, score, .. } => filter.iter().chain(score).copied().collect(),
            Self::Rank { filter, rows, .. } => filter.iter().copied().chain(rows.iter().map(|row| row.value)).collect(),
            _ => Vec::new(),
        }
    }

    pub fn operands(&self) -> Vec<ExprIx> {
        match self {
            Self::Sensor(_, operands) | Self::All(operands) | Self::Any(operands) | Self::Math(_, operands) => {
                operands.clone()
            }
            Self::Rank { list, filter, rows } => {
                let scores = rows.iter().flat_map(|row| [row.weight, row.value]);
                [list].into_iter().chain(filter).copied().chain(scores).collect()
            }
            Self::Draw { thing, .. } => Vec::from_iter(*thing),
            Self::Not(operand) | Self::Entry { thing: operand, .. } => vec![*operand],
            Self::Compare(_, left, right) | Self::Arithmetic(_, left, right) => vec![*left, *right],
            Self::If(test, then, otherwise) => vec![*test, *then, *otherwise],
            Self::Survey { list, filter, score } => [list].into_iter().chain(filter).chain(score).copied().collect(),
            Self::Constant(_)
            | Self::Variable(_)
            | Self::Heard(_)
            | Self::Field(..)
            | Self::Sender(_)
            | Self::InState(_)
            | Self::TimeInState(_)
            | Self::TimeInNode(_)
            | Self::It
            | Self::Outer(_)
            | Self::Plan
            | Self::Pursues(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub const ALL: [Self; 6] = [Self::Equal, Self::NotEqual, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub fn symbol(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }

    #[inline]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    pub const ALL: [Self; 5] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Remainder];

    pub fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "%"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Math {
    ToNumber,
    Round,
    Negate,
    Abs,
    Sqrt,
    X,
    Y,
    Z,
    Min,
    Max,
    Pow,
    Distance,
    Clamp,
    Position,
    /// The number that lies the third's fraction of the way from the first to the second.
    Along,
}

impl Math {
    pub fn operand_count(self) -> usize {
        match self {
            Self::Clamp | Self::Position | Self::Along => 3,
            Self::Min | Self::Max | Self::Pow | Self::Distance => 2,
            _ => 1,
        }
    }
}
