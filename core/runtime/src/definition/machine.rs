//! A machine's states, transitions and steps.

use serde::{Deserialize, Serialize};

use super::{ActionCall, EventId, ExprIx, NodeIx, Sending, StateIx, VariableRef, is_default};
use crate::TextId;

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
