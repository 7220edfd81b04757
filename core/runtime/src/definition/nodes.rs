//! The nodes of a tree, and the calls, sends and variables that steps share with them.

use serde::{Deserialize, Serialize};

use super::{ActionId, EventId, ExprIx, ForEach, NodeIx, Order, Output, Row, Settings, Task, is_default};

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
