//! An intention table as it is stored. Columns, goals, roles and intentions are referred to by place, from 0.

use serde::{Deserialize, Serialize};

use super::{Behaviour, Definition, ExprIx, Node, NodeKind, Op, Variable, VariableRef, is_default};
use crate::Value;

/// The place of the Priority whose rows are a table's goals. Above it is the root, which plans.
pub const GOALS_NODE: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// The rows.
    pub intentions: Vec<Heading>,
    /// The columns.
    pub levels: Vec<Heading>,
    /// Row by row, and the highest priority first.
    pub cells: Vec<Cell>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reading: Option<Reading>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<Team>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Heading {
    pub id: String,
    pub name: String,
    pub when: Option<ExprIx>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stay: Option<ExprIx>,
    /// Whether a team's learning leaves its goals alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub protected: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Cell {
    pub id: String,
    pub intention: u32,
    pub level: u32,
    pub goal: u32,
    pub priority: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Reading {
    pub action: ExprIx,
    pub when: Option<ExprIx>,
    pub only_while: Option<ExprIx>,
    pub length: u32,
    pub gaps: u32,
    pub window: u32,
    pub support: u32,
    pub forget_after: u32,
    pub anticipate_ms: Option<u32>,
    pub patience_ms: u32,
    pub counters: Vec<Counter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Counter {
    /// A constant: a whole number or an option.
    pub action: ExprIx,
    /// What to call a number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub goal: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Team {
    pub transfer: Option<Transfer>,
    pub strategies: Vec<Strategy>,
    pub roles: Vec<Role>,
    pub shared: Vec<VariableRef>,
    /// What a new team knows.
    pub experience: Vec<Record>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub means: Vec<Mean>,
    /// Tables that have the same one form one team.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alliance: Option<String>,
    /// To the strategies of those other tables.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answers: Vec<Answer>,
}

/// How a member is counted by a strategy of another table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Answer {
    /// These two are ids.
    pub table: String,
    pub strategy: String,
    pub when: Option<ExprIx>,
    pub test: Option<ExprIx>,
    pub is_counted: bool,
}

/// What a goal has earned in one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Mean {
    pub intention: u32,
    pub level: u32,
    pub goal: u32,
    pub reward: f32,
    pub tried_ms: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Transfer {
    pub reward: ExprIx,
    pub only_while: Option<ExprIx>,
    pub by_rise: bool,
    pub round_ms: u32,
    pub accumulation: u32,
    /// With none, it keeps the best joint choice for each situation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub means: Option<ByMeans>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ByMeans {
    /// From 0 to 1.
    pub exploration: f32,
    /// In rounds.
    pub evidence: u32,
    /// Whether the goal of any cell may be tried, and not only those of the member's row.
    pub any_row: bool,
}

/// For how many of a team's members something must hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Share {
    #[default]
    MoreThanHalf,
    All,
    None,
    AtLeast(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Strategy {
    pub id: String,
    pub name: String,
    pub when: Option<ExprIx>,
    pub share: Share,
    pub test: Option<ExprIx>,
    pub goal: u32,
    /// With none, it is for everyone.
    pub role: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub id: String,
    /// It is yes while the member holds the role.
    pub variable: VariableRef,
    pub places: u32,
    pub claim: Option<ExprIx>,
    pub give_up: Option<ExprIx>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub intention: u32,
    pub reward: f32,
    /// One for each seat.
    pub goals: Vec<Option<u32>>,
}

impl Counter {
    /// Its action as a pattern holds it.
    pub fn answers(&self, behaviour: &Behaviour) -> i32 {
        match behaviour.scope.expressions[self.action as usize].op {
            Op::Constant(Value::Choice(option)) => option as i32,
            Op::Constant(value) => value.as_whole(),
            _ => 0,
        }
    }
}

impl Table {
    /// How many means its team keeps for it, if it has so many goals.
    pub fn mean_count(&self, goals: usize) -> usize {
        let keeps_means = self.team.iter().flat_map(|team| &team.transfer).any(|transfer| transfer.means.is_some());
        if keeps_means { self.intentions.len() * self.levels.len() * goals } else { 0 }
    }

    /// Every expression that its planning, reading and team can ask for.
    pub fn expressions(&self) -> Vec<ExprIx> {
        let headings = self.intentions.iter().chain(&self.levels).flat_map(|heading| [heading.when, heading.stay]);
        let reading = self.reading.iter().flat_map(|reading| [Some(reading.action), reading.when, reading.only_while]);
        let team = self.team.iter().flat_map(|team| {
            let transfer = team.transfer.iter().flat_map(|transfer| [Some(transfer.reward), transfer.only_while]);
            let strategies = team.strategies.iter().flat_map(|strategy| [strategy.when, strategy.test]);
            let answers = team.answers.iter().flat_map(|answer| [answer.when, answer.test]);
            transfer
                .chain(strategies)
                .chain(answers)
                .chain(team.roles.iter().flat_map(|role| [role.claim, role.give_up]))
        });
        headings.chain(reading).chain(team).flatten().collect()
    }
}

impl Behaviour {
    /// The nodes that are a table's goals, in order.
    pub fn goals(&self) -> impl Iterator<Item = &Node> {
        let holder = self.nodes.get(GOALS_NODE as usize).filter(|_| self.table.is_some());
        let rows = if let Some(Node { kind: NodeKind::Priority(rows), .. }) = holder { &rows[..] } else { &[] };
        rows.iter().filter_map(|row| self.nodes.get(row.child as usize))
    }

    /// A table's goal by its number, which is counted from 1.
    pub fn goal(&self, number: u32) -> Option<&Node> {
        self.goals().nth((number as usize).checked_sub(1)?)
    }
}

/// The variable that a behaviour means.
pub fn variable_of<'a>(definition: &'a Definition, behaviour: &'a Behaviour, variable: VariableRef) -> &'a Variable {
    match variable {
        VariableRef::Agent(index) | VariableRef::Entry { variable: index, .. } => {
            &definition.agent.variables[index as usize]
        }
        VariableRef::Local(index) => &behaviour.scope.variables[index as usize],
    }
}
