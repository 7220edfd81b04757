//! How the settings of a node or a state read on its card: "runs only once", "cannot be interrupted".

use ethogram_model::project::{Invoked, Manner, Node, NodeKind, Row, Side, State, Step};

use super::{Words, list_in_full};

pub const FINISHES: &str = "finishes once begun";
const UNINTERRUPTIBLE: &str = "cannot be interrupted";
const MOST_STEPS_LISTED: usize = 4;

/// A card is worded without its side. That matters only to a group with no pace, whose other settings then tell.
pub(super) fn manner_of(kind: &NodeKind) -> Option<Manner> {
    kind.manner(matches!(kind, NodeKind::Group { ends_with_first: true, .. }).then_some(Side::Action))
}

fn said_if(is_set: bool, text: &str) -> Option<String> {
    is_set.then(|| text.to_owned())
}

pub(super) fn restarting(invoked: Invoked<'_>) -> Option<String> {
    let (Invoked::Action(invocation) | Invoked::Call(invocation)) = invoked;
    said_if(invocation.restarts, "begins again on new values")
}

impl Words<'_, '_> {
    /// Those settings of its kind that are not at their defaults, and that `does` leaves out.
    pub fn kind_settings(self, kind: &NodeKind) -> Vec<String> {
        use NodeKind::*;
        let lines = match kind {
            Goal { only_while, needs_action, .. } => vec![
                (!only_while.is_blank()).then(|| format!("only while {}", self.formula(only_while))),
                said_if(*needs_action, "needs its action"),
            ],
            Group { pace, stop_early, resumes, .. } => {
                let manner = manner_of(kind);
                let how = match manner {
                    Some(Manner::InOrder) => said_if(pace.is_some(), "in order"),
                    Some(Manner::Together) => said_if(pace.is_some(), "together"),
                    Some(Manner::Shuffled) => said_if(true, "in shuffled order"),
                    Some(Manner::TakingTurns | Manner::EndingWithFirst) | None => None,
                };
                let stops_early = *stop_early && manner != Some(Manner::TakingTurns);
                vec![how, said_if(stops_early, "stops early"), said_if(*resumes, "resumes if stopped")]
            }
            Priority { rows, falls_through } => {
                let falling = said_if(*falls_through, "if a row fails, tries the next");
                let staying = rows.iter().zip(1..).map(|(row, number)| self.staying(row, number));
                [falling].into_iter().chain(staying).chain([finishing(rows)]).collect()
            }
            WeightedChoice { draws_again, .. } => vec![said_if(*draws_again, "if one fails, draws again")],
            Cooldown { after_success, .. } => vec![said_if(*after_success, "only after a success")],
            ForEach { filter, at_most, .. } => vec![
                (!filter.is_blank()).then(|| format!("where {}", self.formula(filter))),
                Some(format!("at most {at_most}")),
            ],
            Action(_) | Call(_) => vec![kind.invoked().and_then(restarting)],
            Not(_) | Repeat { .. } | TimeLimit { .. } => Vec::new(),
            Condition(_) | Set { .. } | Send(_) | Wait { .. } => Vec::new(),
        };
        lines.into_iter().flatten().collect()
    }

    fn staying(self, row: &Row, number: usize) -> Option<String> {
        (!row.stays_while.is_blank()).then(|| format!("row {number} stays while {}", self.formula(&row.stays_while)))
    }

    /// The settings that a node of any kind can have, as far as it has them.
    pub fn node_settings(self, node: &Node) -> Vec<String> {
        let limit = |limit: u32| match limit {
            0 => "never runs".to_owned(),
            1 => "runs only once".to_owned(),
            _ => format!("runs at most {limit} times"),
        };
        let lines = [
            node.continuous.as_ref().map(|continuous| self.until(continuous)),
            said_if(node.uninterruptible, UNINTERRUPTIBLE),
            node.run_limit.map(limit),
            node.forced.map(|result| format!("always ends {result}")),
            self.steps("clean-up", &node.clean_up),
        ];
        lines.into_iter().flatten().collect()
    }

    pub fn state_settings(self, state: &State) -> Vec<String> {
        let restarts = state.body.as_ref().and_then(|body| restarting((&body.work).into()));
        restarts.into_iter().chain(said_if(state.uninterruptible, UNINTERRUPTIBLE)).collect()
    }

    /// "on entry: Shout; Set alert to yes", if there are any steps.
    pub fn steps(self, when: &str, steps: &[Step]) -> Option<String> {
        let listed = Vec::from_iter(steps.iter().take(MOST_STEPS_LISTED).map(|step| self.step(step)));
        (!steps.is_empty()).then(|| format!("{when}: {}", listed.join("; ")))
    }
}

fn finishing(rows: &[Row]) -> Option<String> {
    let finishing = rows.iter().zip(1_usize..).filter(|(row, _)| row.finishes);
    let numbers = Vec::from_iter(finishing.map(|(_, number)| number.to_string()));
    match &numbers[..] {
        [] => None,
        [only] => Some(format!("row {only} {FINISHES}")),
        _ => Some(format!("rows {} finish once begun", list_in_full(&numbers))),
    }
}
