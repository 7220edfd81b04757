//! Where the outputs of an action or a call go.

use serde::{Deserialize, Serialize};

use super::{ActionCall, Behaviour, NodeKind, Step, VariableRef};

/// One value that is put into a variable when an action or a call succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Output {
    /// Its place among the action's outputs, or among the variables of the called behaviour.
    pub from: u32,
    pub into: VariableRef,
}

impl NodeKind {
    pub fn outputs(&self) -> &[Output] {
        use NodeKind::*;
        match self {
            Action(ActionCall { outputs, .. }) | Call { outputs, .. } => outputs,
            Condition(_) | Set(..) | Send(_) | Wait { .. } | Task(_) => &[],
            Goal { .. } | Group { .. } | Priority(_) | WeightedChoice(_) => &[],
            Not(_) | Repeat { .. } | ForEach(_) | TimeLimit { .. } | Cooldown { .. } => &[],
        }
    }
}

impl Behaviour {
    /// Every place where it performs an action, as a node or as a step.
    pub fn action_calls(&self) -> Vec<&ActionCall> {
        let mut found = Vec::new();
        for node in &self.nodes {
            if let NodeKind::Action(call) = &node.kind {
                found.push(call);
            }
        }
        for step in self.steps() {
            if let Step::Do(call) = step {
                found.push(call);
            }
        }
        found
    }
}
