//! Goal trees as they are drawn.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Formula, Id, Invocation, Invoked, Sending, Step, is_default, list_or_settings};

/// Nodes by id. Some may be unattached, and a merged file can hold cycles or links to nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub root: Option<Id>,
    pub nodes: BTreeMap<Id, Node>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Node {
    pub id: Id,
    /// When it is blank, the node is called by what it does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(rename = "is")]
    pub kind: NodeKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub continuous: Option<Continuous>,
    /// Once it has begun, whatever would stop it waits for it to end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uninterruptible: bool,
    /// Run however it ends, and when it is stopped.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clean_up: Vec<Step>,
    /// The result that it ends with, whatever came of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forced: Option<bool>,
    /// How many times it may run in the agent's life. After that it is false at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub run_limit: Option<u32>,
    /// A disabled node and its branch run as if they were not attached.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// Codes of the warnings that the designer has silenced here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silenced: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Continuous {
    /// Blank means never.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub until: Formula,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep_trying: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum NodeKind {
    Condition(Formula),
    Action(Invocation),
    Goal {
        #[serde(default, rename = "when", skip_serializing_if = "is_default")]
        condition: Option<Id>,
        #[serde(default, rename = "do", skip_serializing_if = "is_default")]
        action: Option<Id>,
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        only_while: Formula,
        #[serde(default, skip_serializing_if = "is_default")]
        needs_action: bool,
    },
    Group {
        op: GroupOp,
        /// With none, it follows from the group's side.
        #[serde(default, skip_serializing_if = "is_default")]
        pace: Option<Pace>,
        #[serde(default, skip_serializing_if = "is_default")]
        stop_early: bool,
        /// It counts only while the children run in order.
        #[serde(default, skip_serializing_if = "is_default")]
        order: GroupOrder,
        /// After an interruption, it carries on where it was stopped.
        #[serde(default, skip_serializing_if = "is_default")]
        resumes: bool,
        /// It ends with its leftmost child, and has that one's result. It counts only while the children run together.
        #[serde(default, skip_serializing_if = "is_default")]
        ends_with_first: bool,
        #[serde(default)]
        children: Vec<Id>,
    },
    #[serde(with = "list_or_settings::priority")]
    #[schemars(with = "list_or_settings::priority::Stored")]
    Priority {
        rows: Vec<Row>,
        /// When a row fails, it tries the next.
        falls_through: bool,
    },
    Call(Invocation),
    Not(Option<Id>),
    Set {
        variable: String,
        /// The thing whose value it is, if the variable has one for each.
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        of: Formula,
        value: Formula,
    },
    Send(Sending),
    /// Waits for a time, for an event, or for whichever comes first.
    Wait {
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        seconds: Formula,
        /// With this, the time is drawn between `seconds` and it.
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        up_to: Formula,
        #[serde(default, skip_serializing_if = "is_default")]
        event: String,
    },
    Repeat {
        times: Formula,
        /// It goes on until a round is true, and not until one is false.
        #[serde(default, skip_serializing_if = "is_default")]
        retry: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        child: Option<Id>,
    },
    TimeLimit {
        seconds: Formula,
        #[serde(default, skip_serializing_if = "is_default")]
        child: Option<Id>,
    },
    Cooldown {
        seconds: Formula,
        /// It counts only after its child has ended true.
        #[serde(default, skip_serializing_if = "is_default")]
        after_success: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        child: Option<Id>,
    },
    #[serde(with = "list_or_settings::weighted_choice")]
    #[schemars(with = "list_or_settings::weighted_choice::Stored")]
    WeightedChoice {
        options: Vec<Weighted>,
        /// After a failure, it draws among those that it has not yet tried.
        draws_again: bool,
    },
    /// Runs its child for each thing of a list, as that stood when it began. It is false if a round is.
    ForEach {
        things: Formula,
        /// What `it` must pass. Blank lets all pass.
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        filter: Formula,
        /// A variable of type thing, which holds each in turn.
        variable: String,
        /// More things than this are a fault.
        at_most: u32,
        #[serde(default, skip_serializing_if = "is_default")]
        child: Option<Id>,
    },
}

/// The order in which a group takes its children, when it runs one at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupOrder {
    /// From left to right.
    #[default]
    Drawn,
    Shuffled,
    /// One child each time that the group runs.
    TakingTurns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupOp {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    InOrder,
    Together,
}

impl Pace {
    /// The pace of a group that does not set one.
    pub fn usual(op: GroupOp, side: Option<Side>) -> Self {
        if op == GroupOp::And && side == Some(Side::Action) { Self::Together } else { Self::InOrder }
    }
}

/// Which part of the nearest goal above it a node belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Condition,
    Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Row {
    /// Blank means otherwise.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    /// While the row runs, it goes on if this holds, even once `when` does not.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub stays_while: Formula,
    /// Once begun, it goes on whatever its condition. A higher row still takes over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub finishes: bool,
    pub child: Id,
}

impl Row {
    pub fn new(when: &str, child: Id) -> Self {
        Self { when: when.into(), stays_while: Formula::default(), finishes: false, child }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Weighted {
    pub weight: Formula,
    pub child: Id,
}

/// What a parent asks before it chooses one of its children.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard<'a> {
    Row(&'a Row),
    Weight(&'a Formula),
}

/// Where in its parent a child hangs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Side(Side),
    /// The one child of a Not, Repeat, Time limit, Cooldown or For each.
    Only,
    Nth(usize),
}

impl Node {
    pub fn new(id: Id, name: &str, kind: NodeKind) -> Self {
        Self {
            id,
            name: name.to_owned(),
            kind,
            continuous: None,
            uninterruptible: false,
            clean_up: Vec::new(),
            forced: None,
            run_limit: None,
            disabled: false,
            note: String::new(),
            silenced: Vec::new(),
        }
    }

    /// Whether a Priority or a Weighted choice directly above it leaves it out at times.
    pub fn can_be_left_out(&self) -> bool {
        matches!(self.kind, NodeKind::Cooldown { .. }) || self.run_limit.is_some()
    }

    /// Whether it runs just as its kind says, with none of the settings that a node of any kind can have.
    pub fn is_plain(&self) -> bool {
        self.continuous.is_none()
            && !self.uninterruptible
            && self.clean_up.is_empty()
            && self.forced.is_none()
            && self.run_limit.is_none()
    }
}

impl NodeKind {
    pub fn goal(condition: Option<Id>, action: Option<Id>) -> Self {
        Self::Goal { condition, action, only_while: Formula::default(), needs_action: false }
    }

    /// A group that takes its children as they are drawn, and begins afresh after an interruption.
    pub fn group(op: GroupOp, pace: Option<Pace>, stop_early: bool, children: Vec<Id>) -> Self {
        Self::Group { op, pace, stop_early, order: GroupOrder::Drawn, resumes: false, ends_with_first: false, children }
    }

    /// The children from left to right.
    pub fn children(&self) -> Vec<(Slot, Id)> {
        let numbered = |ids: &mut dyn Iterator<Item = Id>| ids.enumerate().map(|(n, id)| (Slot::Nth(n), id)).collect();
        match self {
            Self::Goal { condition, action, .. } => [(Side::Condition, condition), (Side::Action, action)]
                .into_iter()
                .filter_map(|(side, id)| Some((Slot::Side(side), (*id)?)))
                .collect(),
            Self::Group { children, .. } => numbered(&mut children.iter().copied()),
            Self::Priority { rows, .. } => numbered(&mut rows.iter().map(|row| row.child)),
            Self::WeightedChoice { options, .. } => numbered(&mut options.iter().map(|option| option.child)),
            Self::Not(child)
            | Self::Repeat { child, .. }
            | Self::TimeLimit { child, .. }
            | Self::Cooldown { child, .. }
            | Self::ForEach { child, .. } => child.iter().map(|&id| (Slot::Only, id)).collect(),
            Self::Condition(_)
            | Self::Action(_)
            | Self::Call(_)
            | Self::Set { .. }
            | Self::Send(_)
            | Self::Wait { .. } => Vec::new(),
        }
    }

    /// Whether it ends as it begins, so that nothing can interrupt it.
    pub fn is_instant(&self) -> bool {
        use NodeKind::*;
        match self {
            Condition(_) | Set { .. } | Send(_) => true,
            Action(_) | Call(_) | Wait { .. } | Goal { .. } | Group { .. } | Priority { .. } => false,
            WeightedChoice { .. } | Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => {
                false
            }
        }
    }

    pub fn can_be_continuous(&self) -> bool {
        use NodeKind::*;
        match self {
            Action(_) | Goal { .. } | Group { .. } | Call(_) => true,
            Condition(_) | Set { .. } | Send(_) | Wait { .. } | Priority { .. } | WeightedChoice { .. } => false,
            Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => false,
        }
    }

    /// Whether it chooses one of its children by their guards, even while it has none.
    pub fn has_guards(&self) -> bool {
        use NodeKind::*;
        match self {
            Priority { .. } | WeightedChoice { .. } => true,
            Goal { .. }
            | Group { .. }
            | Not(_)
            | Repeat { .. }
            | TimeLimit { .. }
            | Cooldown { .. }
            | ForEach { .. } => false,
            Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => false,
        }
    }

    /// The guard of the child in this place, if it chooses between its children.
    pub fn guard(&self, place: usize) -> Option<Guard<'_>> {
        use NodeKind::*;
        match self {
            Priority { rows, .. } => Some(Guard::Row(rows.get(place)?)),
            WeightedChoice { options, .. } => Some(Guard::Weight(&options.get(place)?.weight)),
            Goal { .. }
            | Group { .. }
            | Not(_)
            | Repeat { .. }
            | TimeLimit { .. }
            | Cooldown { .. }
            | ForEach { .. } => None,
            Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => None,
        }
    }

    pub fn guard_of(&self, child: Id) -> Option<Guard<'_>> {
        self.guard(self.children().iter().position(|&(_, id)| id == child)?)
    }

    /// Gives a child the guard that it has in `other`, if that is of the same kind.
    pub fn copy_guard(&mut self, other: &Self, child: Id) {
        match other.guard_of(child) {
            Some(Guard::Row(row)) => {
                let Self::Priority { rows, .. } = self else { return };
                rows.iter_mut().filter(|own| own.child == child).for_each(|own| own.clone_from(row));
            }
            Some(Guard::Weight(weight)) => {
                let Self::WeightedChoice { options, .. } = self else { return };
                options.iter_mut().filter(|own| own.child == child).for_each(|own| own.weight.clone_from(weight));
            }
            None => {}
        }
    }

    /// Whether its children run at the same time, when it stands on this side of a goal.
    pub fn runs_together(&self, side: Option<Side>) -> bool {
        use NodeKind::*;
        match self {
            Group { op, pace, .. } => pace.unwrap_or(Pace::usual(*op, side)) == Pace::Together,
            Goal { .. } | Priority { .. } | WeightedChoice { .. } => false,
            Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => false,
            Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => false,
        }
    }

    /// The action or behaviour that it runs, to be changed.
    pub fn invocation_mut(&mut self) -> Option<&mut Invocation> {
        use NodeKind::*;
        match self {
            Action(invocation) | Call(invocation) => Some(invocation),
            Condition(_) | Set { .. } | Send(_) | Wait { .. } => None,
            Goal { .. } | Group { .. } | Priority { .. } | WeightedChoice { .. } => None,
            Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => None,
        }
    }

    /// The action that it performs, or the behaviour that it calls.
    pub fn invoked(&self) -> Option<Invoked<'_>> {
        use NodeKind::*;
        match self {
            Action(action) => Some(Invoked::Action(action)),
            Call(call) => Some(Invoked::Call(call)),
            Condition(_) | Set { .. } | Send(_) | Wait { .. } => None,
            Goal { .. } | Group { .. } | Priority { .. } | WeightedChoice { .. } => None,
            Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => None,
        }
    }
}

impl Tree {
    /// Those of `nodes` that are not below another of them, in document order.
    pub fn tops(&self, nodes: &[Id]) -> Vec<Id> {
        if let [only] = nodes {
            return self.nodes.get(only).map(|node| node.id).into_iter().collect();
        }
        let (chosen, mut covered) = (nodes.iter().collect::<HashSet<_>>(), HashSet::new());
        let mut tops = self.document_order();
        tops.retain(|id| {
            let is_top = chosen.contains(id) && !covered.contains(id);
            if is_top {
                covered.extend(self.branch(*id));
            }
            is_top
        });
        tops
    }

    pub fn insert(&mut self, node: Node) -> Id {
        let id = node.id;
        self.nodes.insert(id, node);
        id
    }

    /// The parent of each attached node, and where in it the node hangs.
    pub fn parents(&self) -> BTreeMap<Id, (Id, Slot)> {
        let links = |node: &Node| {
            let parent = node.id;
            node.kind.children().into_iter().map(move |(slot, child)| (child, (parent, slot)))
        };
        self.nodes.values().flat_map(links).collect()
    }

    /// A node and all below it, depth first. Each is listed once, even in a cycle.
    pub fn branch(&self, top: Id) -> Vec<Id> {
        let mut order = Vec::new();
        self.walk(top, &mut BTreeSet::new(), &mut order);
        order
    }

    /// Every node once: the root's branch, then the unattached branches, then what only a cycle reaches.
    pub fn document_order(&self) -> Vec<Id> {
        let parents = self.parents();
        let unattached = self.nodes.keys().filter(|id| !parents.contains_key(id));
        let (mut seen, mut order) = (BTreeSet::new(), Vec::new());
        for &top in self.root.iter().chain(unattached).chain(self.nodes.keys()) {
            self.walk(top, &mut seen, &mut order);
        }
        order
    }

    fn walk(&self, top: Id, seen: &mut BTreeSet<Id>, order: &mut Vec<Id>) {
        let mut pending = vec![top];
        while let Some(id) = pending.pop() {
            if let Some(node) = self.nodes.get(&id)
                && seen.insert(id)
            {
                order.push(id);
                pending.extend(node.kind.children().into_iter().rev().map(|(_, child)| child));
            }
        }
    }
}
