//! A compiled behaviour as it is stored: typed trees in flat arrays.
//!
//! Nodes and states come before their children, expressions after their operands, and behaviours before
//! those that they call. A number that refers to one of them is its place in its own behaviour's array.

mod cast;
mod declared;
mod drives;
pub(crate) mod keys;
mod outputs;
mod settings;
pub(crate) mod shape;
mod signature;
pub(crate) mod table;
mod variables;
mod variants;
pub(crate) mod words;

use serde::{Deserialize, Serialize};

pub use self::cast::*;
pub use self::declared::*;
pub use self::drives::*;
pub use self::outputs::Output;
pub use self::settings::*;
pub use self::signature::*;
pub use self::variants::Variant;
use crate::{TextId, Type, Value};

pub const FORMAT: &str = "ethogram-behaviour";
/// Version 1 lacks some settings, and reads as this one does.
pub const VERSION: u32 = 2;

pub type NodeIx = u32;
pub type StateIx = u32;
pub type ExprIx = u32;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Definition {
    pub format: String,
    pub version: u32,
    /// The name of the game model.
    pub game: String,
    /// Whether that is the arena's, of which a game need offer only what is used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arena: bool,
    pub queue_capacity: u32,
    pub choices: Vec<Choice>,
    pub sensors: Vec<Sensor>,
    pub actions: Vec<Action>,
    pub events: Vec<EventKind>,
    pub texts: Vec<String>,
    /// A former name and the present one, of an option, a lasting action or an event. A restore follows them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub renamed: Vec<(String, String)>,
    /// The agent's own variables.
    pub agent: Scope,
    /// The first is the main one.
    pub behaviours: Vec<Behaviour>,
}

/// Variables, and the expressions that can see them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub expressions: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    /// A restore carries a value over from one of these names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(rename = "type")]
    pub ty: Type,
    pub initial: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: Option<ExprIx>,
    /// With this, one of the agent's variables has a value for each thing, and `initial` is that of all others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per_thing: Option<PerThing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PerThing {
    /// The most things that it keeps a value for.
    pub capacity: u32,
    /// The change per second of each value that it keeps, whose thing is `it`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rate: Option<ExprIx>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Behaviour {
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// How many of the first variables are its parameters.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: u32,
    /// The numbers of the later variables that are parameters of a set of drives which it extends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inherited_parameters: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub variants: Vec<Variant>,
    pub scope: Scope,
    /// A tree's nodes, the first being its root, or a machine's bodies.
    pub nodes: Vec<Node>,
    /// Empty for a tree. The first stands for the whole machine, and the rest follow in document order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub states: Vec<State>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub transitions: Vec<Transition>,
    /// With one, it is an intention table: its root plans, and the Priority below that runs the chosen goal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub table: Option<Box<table::Table>>,
}

/// What a behaviour was drawn as. All but a machine run from their first node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BehaviourKind {
    Tree,
    Machine,
    Table,
    Drives,
}

impl Behaviour {
    #[inline]
    pub fn kind(&self) -> BehaviourKind {
        if self.is_machine() {
            BehaviourKind::Machine
        } else if self.table.is_some() {
            BehaviourKind::Table
        } else if self.resources().is_some() {
            BehaviourKind::Drives
        } else {
            BehaviourKind::Tree
        }
    }

    #[inline]
    pub fn is_machine(&self) -> bool {
        !self.states.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub id: String,
    pub name: String,
    #[serde(rename = "is")]
    pub kind: NodeKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub continuous: Option<Continuous>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Settings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

impl Node {
    /// One with no settings.
    pub fn new(id: String, name: String, kind: NodeKind, note: String) -> Self {
        Self { id, name, kind, continuous: None, settings: Settings::default(), note }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Continuous {
    pub until: Option<ExprIx>,
    pub keep_trying: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum NodeKind {
    Condition(ExprIx),
    Action(ActionCall),
    Goal {
        condition: Option<NodeIx>,
        action: Option<NodeIx>,
        only_while: Option<ExprIx>,
        needs_action: bool,
    },
    /// `any` makes it OR. Otherwise it is AND.
    Group {
        any: bool,
        together: bool,
        stop_early: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        order: Order,
        /// After it has been stopped, it leaves out the children that had ended.
        #[serde(default, skip_serializing_if = "is_default")]
        resumes: bool,
        /// Of one that runs together: it ends with its first child, and has that one's result.
        #[serde(default, skip_serializing_if = "is_default")]
        ends_with_first: bool,
        children: Vec<NodeIx>,
    },
    Priority(Vec<Row>),
    Call {
        behaviour: u32,
        arguments: Vec<ExprIx>,
        #[serde(default, skip_serializing_if = "is_default")]
        outputs: Vec<Output>,
    },
    Not(NodeIx),
    Set(VariableRef, ExprIx),
    Send(Sending),
    Wait {
        seconds: Option<ExprIx>,
        up_to: Option<ExprIx>,
        heard: Option<ExprIx>,
    },
    Repeat {
        times: ExprIx,
        /// It goes on until a round is true, and not until one is false.
        #[serde(default, skip_serializing_if = "is_default")]
        retry: bool,
        child: NodeIx,
    },
    ForEach(ForEach),
    TimeLimit {
        seconds: ExprIx,
        child: NodeIx,
    },
    Cooldown {
        seconds: ExprIx,
        #[serde(default, skip_serializing_if = "is_default")]
        after_success: bool,
        child: NodeIx,
    },
    WeightedChoice(Vec<(ExprIx, NodeIx)>),
    /// Part of a set of drives.
    Task(Box<Task>),
}

impl NodeKind {
    pub fn children(&self) -> Vec<NodeIx> {
        match self {
            Self::Goal { condition, action, .. } => condition.iter().chain(action).copied().collect(),
            Self::Group { children, .. } => children.clone(),
            Self::Task(task) => task.children.clone(),
            Self::Priority(rows) => rows.iter().map(|row| row.child).collect(),
            Self::WeightedChoice(options) => options.iter().map(|option| option.1).collect(),
            Self::Not(child)
            | Self::Repeat { child, .. }
            | Self::ForEach(ForEach { child, .. })
            | Self::TimeLimit { child, .. }
            | Self::Cooldown { child, .. } => vec![*child],
            Self::Condition(_)
            | Self::Action(_)
            | Self::Call { .. }
            | Self::Set(..)
            | Self::Send(_)
            | Self::Wait { .. } => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ActionCall {
    pub action: ActionId,
    pub arguments: Vec<ExprIx>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: Vec<Output>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Sending {
    pub event: EventId,
    pub fields: Vec<ExprIx>,
    pub to: Recipient,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Recipient {
    /// The machine whose step it is: a raised event.
    Machine,
    Myself,
    /// The agent itself, after this many seconds.
    MyselfAfter(ExprIx),
    Everyone,
    Team,
    Thing(ExprIx),
    Within(ExprIx),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum VariableRef {
    Agent(u32),
    Local(u32),
    /// One thing's value, in a variable of the agent that has one for each. Only a Set names one.
    Entry {
        variable: u32,
        thing: ExprIx,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct State {
    pub id: String,
    pub name: String,
    #[serde(rename = "is", skip_serializing_if = "is_default")]
    pub kind: StateKind,
    /// It is 0 for the first state too.
    pub parent: StateIx,
    /// Where the inside starts, or where a history leads before it has a record. With none, the first state.
    #[serde(skip_serializing_if = "is_default")]
    pub initial: Vec<StateIx>,
    #[serde(skip_serializing_if = "is_default")]
    pub initial_steps: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub entry: Vec<Step>,
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<NodeIx>,
    #[serde(skip_serializing_if = "is_default")]
    pub repeat_body: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub exit: Vec<Step>,
    /// The transitions of the states around it wait, as does whatever would stop its machine.
    #[serde(skip_serializing_if = "is_default")]
    pub uninterruptible: bool,
    /// Raised when its inside finishes, if anything listens.
    #[serde(skip_serializing_if = "is_default")]
    pub done: Option<EventId>,
    #[serde(skip_serializing_if = "is_default")]
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum StateKind {
    #[default]
    Plain,
    Parallel,
    Final,
    Failure,
    ShallowHistory,
    DeepHistory,
}

impl StateKind {
    pub fn is_history(self) -> bool {
        matches!(self, Self::ShallowHistory | Self::DeepHistory)
    }

    pub fn is_final(self) -> bool {
        matches!(self, Self::Final | Self::Failure)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Transition {
    pub id: String,
    pub source: StateIx,
    pub trigger: Trigger,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<ExprIx>,
    pub targets: Vec<StateIx>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub internal: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    None,
    AnyEvent,
    Events(Vec<EventId>),
    After(ExprIx),
    /// With this result, or with either.
    BodyEnded(Option<bool>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Do(ActionCall),
    Set(VariableRef, ExprIx),
    Send(Sending),
    Log(TextId, Option<ExprIx>),
    /// Draws the seed for the step that follows.
    Draw,
    /// A branch with no expression always applies.
    If(Vec<(Option<ExprIx>, Vec<Step>)>),
}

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
