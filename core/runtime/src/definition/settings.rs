//! The settings of nodes, and what a node's expressions draw from.

use serde::{Deserialize, Serialize};

use super::{
    ActionCall, Behaviour, ExprIx, NodeIx, NodeKind, Recipient, Sending, StateIx, Step, Trigger, VariableRef,
    is_default,
};

/// What can be set on a node besides its kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Whatever would stop it waits for it to end.
    #[serde(skip_serializing_if = "is_default")]
    pub uninterruptible: bool,
    /// Run when it ends or is stopped, unless it was false before it had done anything.
    #[serde(skip_serializing_if = "is_default")]
    pub clean_up: Vec<Step>,
    /// The result that it ends with.
    #[serde(skip_serializing_if = "is_default")]
    pub forced: Option<bool>,
    /// How many times it may run in the agent's life.
    #[serde(skip_serializing_if = "is_default")]
    pub run_limit: Option<u32>,
    /// Of a Priority or a Weighted choice: it tries another child when one fails.
    #[serde(skip_serializing_if = "is_default")]
    pub falls_through: bool,
    /// Of an action or a call: it begins again when its arguments change.
    #[serde(skip_serializing_if = "is_default")]
    pub restarts: bool,
}

impl Settings {
    /// Whether anything happens around the node's own work.
    pub fn wraps_node(&self) -> bool {
        self.uninterruptible || !self.clean_up.is_empty() || self.forced.is_some() || self.run_limit.is_some()
    }
}

/// One row of a Priority. A list of its first two values reads as one too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Row {
    /// With none, it always applies.
    pub when: Option<ExprIx>,
    pub child: NodeIx,
    /// While the row runs, this keeps it too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stays_while: Option<ExprIx>,
    /// While the row runs, it needs no condition.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finishes: bool,
}

impl Row {
    pub fn new(when: Option<ExprIx>, child: NodeIx) -> Self {
        Self { when, child, stays_while: None, finishes: false }
    }
}

/// The order of the children of a group that runs them one at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    Drawn,
    Shuffled,
    /// One child each time that the group runs.
    TakingTurns,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ForEach {
    /// A sensor of things.
    pub things: ExprIx,
    pub filter: Option<ExprIx>,
    pub variable: VariableRef,
    pub at_most: u32,
    pub child: NodeIx,
}

/// Whose seed a draw follows from. A seed is drawn once, so the value holds however often it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Drawer {
    /// As this node begins.
    Node(NodeIx),
    /// As this node begins, and again for each round if it is continuous.
    Round(NodeIx),
    /// As this state is entered.
    State(StateIx),
    /// At the last step that draws.
    Step,
}

impl NodeKind {
    /// The behaviour that it calls, if it is a call.
    pub fn called(&self) -> Option<u32> {
        if let Self::Call { behaviour, .. } = self { Some(*behaviour) } else { None }
    }

    /// Those of an action or a call.
    pub fn arguments(&self) -> &[ExprIx] {
        use NodeKind::*;
        match self {
            Action(ActionCall { arguments, .. }) | Call { arguments, .. } => arguments,
            Condition(_) | Set(..) | Send(_) | Wait { .. } | Task(_) => &[],
            Goal { .. } | Group { .. } | Priority(_) | WeightedChoice(_) => &[],
            Not(_) | Repeat { .. } | ForEach(_) | TimeLimit { .. } | Cooldown { .. } => &[],
        }
    }
}

impl Trigger {
    pub fn is_event(&self) -> bool {
        matches!(self, Self::AnyEvent | Self::Events(_))
    }
}

impl Sending {
    pub fn is_delayed(&self) -> bool {
        matches!(self.to, Recipient::MyselfAfter(_))
    }
}

impl Behaviour {
    /// Every step that it has, on any branch.
    pub fn steps(&self) -> Vec<&Step> {
        let of_nodes = self.nodes.iter().map(|node| &node.settings.clean_up);
        let of_states = self.states.iter().flat_map(|state| [&state.initial_steps, &state.entry, &state.exit]);
        let of_transitions = self.transitions.iter().map(|transition| &transition.steps);
        let mut steps: Vec<&Step> = of_nodes.chain(of_states).chain(of_transitions).flatten().collect();
        let mut place = 0;
        while let Some(&step) = steps.get(place) {
            if let Step::If(branches) = step {
                steps.extend(branches.iter().flat_map(|(_, steps)| steps));
            }
            place += 1;
        }
        steps
    }

    /// Whether a step sends an event with a delay.
    pub fn delays_events(&self) -> bool {
        self.steps().into_iter().any(|step| matches!(step, Step::Send(sending) if sending.is_delayed()))
    }
}
