//! Intention tables: external beliefs choose a row, and internal beliefs choose a cell in it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Formula, Id, Project, Work, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    /// Sensors that are marked as beliefs about the world.
    #[serde(skip_serializing_if = "is_default")]
    pub external: Vec<String>,
    /// Sensors that are marked as beliefs about the agent itself.
    #[serde(skip_serializing_if = "is_default")]
    pub internal: Vec<String>,
    /// The rows. The first whose condition holds is chosen.
    pub intentions: Vec<Heading>,
    /// The columns.
    pub levels: Vec<Heading>,
    pub goals: Vec<Desire>,
    pub cells: Vec<Cell>,
    #[serde(skip_serializing_if = "is_default")]
    pub reading: Option<PatternReading>,
    #[serde(skip_serializing_if = "is_default")]
    pub team: Option<Team>,
    /// Codes of the warnings that the designer has silenced on each part.
    #[serde(skip_serializing_if = "is_default")]
    pub silenced: BTreeMap<Id, Vec<String>>,
}

/// A row or a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Heading {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Blank means otherwise.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    /// Once it is chosen, it is kept while this holds.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub stay: Formula,
    /// Whether a team's learning leaves its goals alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub protected: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

/// A goal that cells, counters and strategies can choose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Desire {
    pub id: Id,
    /// When it is blank, the goal is called by what it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(rename = "is")]
    pub work: Work,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cell {
    pub id: Id,
    pub intention: Id,
    pub level: Id,
    pub goal: Id,
    /// The highest is tried first, and between equals, the leftmost.
    pub priority: i32,
}

/// How the agent finds and counters a pattern in an opponent's actions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PatternReading {
    pub id: Id,
    /// What the opponent is doing: a choice or a whole number.
    pub action: Formula,
    /// While the opponent is acting. Blank means always.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub only_while: Formula,
    pub length: u32,
    pub gaps: u32,
    pub window: u32,
    pub support: u32,
    /// How many broken occurrences in a row mean that the opponent has changed style.
    pub forget_after: u32,
    /// The seconds after one step at which the counter to the next begins. With none, it waits to see the step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub anticipate: Option<f64>,
    /// The seconds that it waits for the next step.
    pub patience: f64,
    #[serde(default)]
    pub counters: Vec<Counter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Counter {
    /// A constant.
    pub action: Formula,
    /// What to call an action that is a number.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub goal: Option<Id>,
}

/// What agents who run this table have in common, when they are of one team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Team {
    pub id: Id,
    /// Tables that have the same one team up: those who run any of them form one team.
    #[serde(default, skip_serializing_if = "is_default")]
    pub alliance: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub transfer: Option<Transfer>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub strategies: Vec<Strategy>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub roles: Vec<Role>,
    /// The names of the variables that have one value for the whole team.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared: Vec<String>,
    /// What a new team knows. It is exported.
    #[serde(default, skip_serializing_if = "is_default")]
    pub experience: Vec<Record>,
    /// The same, for a team that learns by means.
    #[serde(default, skip_serializing_if = "is_default")]
    pub means: Vec<Mean>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transfer {
    /// It is averaged over the members.
    pub reward: Formula,
    /// Whether a round earns the reward's last value. Otherwise it earns its rise per second.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_value: bool,
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub only_while: Formula,
    /// The seconds in a round.
    pub round: f64,
    /// How many rounds the team only watches, before it recalls a joint choice.
    pub accumulation: u32,
    /// With none, it keeps the best joint choice for each situation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub means: Option<ByMeans>,
}

/// Learning that keeps a mean reward for each row, column and goal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ByMeans {
    /// In what percentage of its rounds a member tries another goal.
    pub exploration: f64,
    /// For how many rounds a goal must have run in a cell before its mean counts.
    pub evidence: u32,
    /// Whether the goal of any cell may be tried, and not only those of the member's row.
    #[serde(default, skip_serializing_if = "is_default")]
    pub any_row: bool,
}

/// What a goal has earned in one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mean {
    pub intention: Id,
    pub level: Id,
    pub goal: Id,
    pub reward: f64,
    /// How much running it rests on.
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Strategy {
    pub id: Id,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// One member's belief in it is enough. Blank means always.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    pub share: Share,
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub test: Formula,
    pub goal: Option<Id>,
    /// With none, it is for everyone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub id: Id,
    /// The yes/no variable that is yes while a member holds the role. The role is called by it.
    pub variable: String,
    pub places: u32,
    /// Blank means always.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub claim: Formula,
    /// Blank means when the claim no longer holds.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub give_up: Formula,
}

/// For how many of a team's members a strategy's test must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Share {
    MoreThanHalf,
    All,
    None,
    AtLeast(u32),
}

/// The best joint choice in one situation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub intention: Id,
    pub reward: f64,
    /// One for each seat.
    pub goals: Vec<Option<Id>>,
}

/// Something in a table that can be selected.
#[derive(Clone, Copy, Debug)]
pub enum TablePart<'a> {
    Intention(&'a Heading),
    Level(&'a Heading),
    Goal(&'a Desire),
    Cell(&'a Cell),
    Reading(&'a PatternReading),
    Team(&'a Team),
    Strategy(&'a Strategy),
    Role(&'a Role),
}

impl<'a> TablePart<'a> {
    pub fn id(self) -> Id {
        match self {
            Self::Intention(heading) | Self::Level(heading) => heading.id,
            Self::Goal(goal) => goal.id,
            Self::Cell(cell) => cell.id,
            Self::Reading(reading) => reading.id,
            Self::Team(team) => team.id,
            Self::Strategy(strategy) => strategy.id,
            Self::Role(role) => role.id,
        }
    }

    pub(super) fn name(self) -> Option<&'a str> {
        match self {
            Self::Intention(heading) | Self::Level(heading) => Some(&heading.name),
            Self::Goal(goal) => Some(&goal.name),
            Self::Strategy(strategy) => Some(&strategy.name),
            Self::Cell(_) | Self::Reading(_) | Self::Team(_) | Self::Role(_) => None,
        }
    }
}

impl Heading {
    pub fn new(id: Id, name: &str, when: &str) -> Self {
        Self {
            id,
            name: name.to_owned(),
            when: when.into(),
            stay: Formula::default(),
            protected: false,
            note: String::new(),
        }
    }
}

impl PatternReading {
    pub fn new(id: Id) -> Self {
        let (action, when, only_while, counters) = Default::default();
        let (length, gaps, window, support, forget_after) = (3, 0, 24, 2, 3);
        let (anticipate, patience) = (None, 2.0);
        Self {
            id,
            action,
            when,
            only_while,
            length,
            gaps,
            window,
            support,
            forget_after,
            anticipate,
            patience,
            counters,
        }
    }
}

impl Team {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            alliance: None,
            transfer: None,
            strategies: Vec::new(),
            roles: Vec::new(),
            shared: Vec::new(),
            experience: Vec::new(),
            means: Vec::new(),
        }
    }

    /// Its settings for learning by means, if that is how it learns.
    pub fn by_means(&self) -> Option<ByMeans> {
        self.transfer.as_ref()?.means
    }
}

impl Project {
    /// The other tables that this one teams up with.
    pub fn allies_of(&self, behaviour: &Behaviour) -> impl Iterator<Item = (&Behaviour, &Team)> + use<'_> {
        let own = behaviour.id;
        let alliance = behaviour.table().and_then(|table| table.team.as_ref()?.alliance);
        let teams = self.behaviours.iter().filter_map(|other| Some((other, other.table()?.team.as_ref()?)));
        teams.filter(move |(other, team)| other.id != own && alliance.is_some() && team.alliance == alliance)
    }
}

impl Default for ByMeans {
    fn default() -> Self {
        Self { exploration: 15.0, evidence: 3, any_row: false }
    }
}

impl Default for Transfer {
    fn default() -> Self {
        Self {
            reward: Formula::default(),
            by_value: false,
            only_while: Formula::default(),
            round: 1.0,
            accumulation: 10,
            means: Some(ByMeans::default()),
        }
    }
}

impl Table {
    /// One row and one column, which always apply.
    pub fn starter(ids: [Id; 2]) -> Self {
        let [intentions, levels] = ids.map(|id| vec![Heading::new(id, "", "")]);
        Self { intentions, levels, ..Self::default() }
    }

    pub fn parts(&self) -> impl Iterator<Item = (Id, TablePart<'_>)> {
        let team = self.team.iter().flat_map(|team| {
            let strategies = team.strategies.iter().map(|it| (it.id, TablePart::Strategy(it)));
            let roles = team.roles.iter().map(|it| (it.id, TablePart::Role(it)));
            [(team.id, TablePart::Team(team))].into_iter().chain(strategies).chain(roles)
        });
        (self.intentions.iter().map(|it| (it.id, TablePart::Intention(it))))
            .chain(self.levels.iter().map(|it| (it.id, TablePart::Level(it))))
            .chain(self.goals.iter().map(|it| (it.id, TablePart::Goal(it))))
            .chain(self.cells.iter().map(|it| (it.id, TablePart::Cell(it))))
            .chain(self.reading.iter().map(|it| (it.id, TablePart::Reading(it))))
            .chain(team)
    }

    pub fn part(&self, id: Id) -> Option<TablePart<'_>> {
        self.parts().find(|part| part.0 == id).map(|part| part.1)
    }

    pub fn goal(&self, id: Id) -> Option<&Desire> {
        self.goals.iter().find(|goal| goal.id == id)
    }

    /// The goal that a part is, or that a cell or a strategy chooses.
    pub(super) fn goal_of<'a>(&'a self, part: TablePart<'a>) -> Option<&'a Desire> {
        match part {
            TablePart::Goal(goal) => Some(goal),
            TablePart::Cell(cell) => self.goal(cell.goal),
            TablePart::Strategy(strategy) => self.goal(strategy.goal?),
            _ => None,
        }
    }

    pub fn cell(&self, intention: Id, level: Id) -> Option<&Cell> {
        self.cells.iter().find(|cell| (cell.intention, cell.level) == (intention, level))
    }

    /// An intention's cells in the order in which they are tried, each with its column.
    pub fn queue(&self, intention: Id) -> Vec<(&Cell, &Heading)> {
        let row: Vec<&Cell> = self.cells.iter().filter(|cell| cell.intention == intention).collect();
        let filled = self.levels.iter().filter_map(|level| Some((*row.iter().find(|it| it.level == level.id)?, level)));
        let mut queue: Vec<_> = filled.collect();
        queue.sort_by_key(|(cell, _)| std::cmp::Reverse(cell.priority));
        queue
    }
}
