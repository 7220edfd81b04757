//! State machines as they are drawn.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Formula, Id, Invocation, Sending, is_default};

/// Begins the name of the event that is raised when the inside of a state finishes.
pub const DONE_PREFIX: &str = "done.state.";

/// States by id. A merged file can hold cycles or links to nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    /// The outermost states, in document order.
    pub top: Vec<Id>,
    /// Where the machine starts. With none, in its first state.
    pub initial: Vec<Id>,
    pub states: BTreeMap<Id, State>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub id: Id,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(default, rename = "is", skip_serializing_if = "is_default")]
    pub kind: StateKind,
    /// The states inside, in document order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub children: Vec<Id>,
    /// Where the inside starts, or where a history state leads before it has a record. With none, the first state.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initial: Vec<Id>,
    /// Run when `initial` is followed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initial_steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<Body>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exit: Vec<Step>,
    /// While it is active, transitions of the states around it wait, as does whatever would stop its machine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uninterruptible: bool,
    /// The first that applies is taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub transitions: Vec<Transition>,
    /// What a library knows it by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub descriptors: super::Ratings,
    /// The machine runs as if it, its inside and the transitions to it were not there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// Codes of the warnings that the designer has silenced here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silenced: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StateKind {
    /// One child is active at a time, if it has any.
    #[default]
    Plain,
    /// All children are active at once, each a region.
    Parallel,
    Final,
    /// A final state that ends its machine as false.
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

/// What a state does while it is active.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    #[serde(rename = "is")]
    pub work: Work,
    /// Begin again on the tick after it ends.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Action(Invocation),
    Call(Invocation),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transition {
    pub id: Id,
    #[serde(default, rename = "on", skip_serializing_if = "is_default")]
    pub trigger: Trigger,
    /// Blank means always.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    /// With none, it runs its steps and leaves no state.
    #[serde(default, rename = "to", skip_serializing_if = "is_default")]
    pub targets: Vec<Id>,
    /// When all targets are inside its own state, do not leave that state.
    #[serde(default, skip_serializing_if = "is_default")]
    pub internal: bool,
    /// The machine runs as if it were not there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// Codes of the warnings that the designer has silenced here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub silenced: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// As soon as its condition holds.
    #[default]
    None,
    /// Any of these. `*` is every event, and `noise` also matches `noise.loud`.
    /// `done.state.NAME` is raised when the inside of that state finishes.
    Events(Vec<String>),
    /// This many seconds after its state was entered.
    After(Formula),
    BodyTrue,
    BodyFalse,
    BodyEnded,
    /// The inside of its own state has reached a final state, in every region.
    Finished,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// An instant action.
    Do(Invocation),
    Set {
        variable: String,
        /// The thing whose value it is, if the variable has one for each.
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        of: Formula,
        value: Formula,
    },
    /// An event for this machine alone, taken before any other.
    Raise(Invocation),
    Send(Sending),
    Log {
        #[serde(default, skip_serializing_if = "is_default")]
        text: String,
        #[serde(default, skip_serializing_if = "Formula::is_blank")]
        value: Formula,
    },
    /// Runs the first branch that applies.
    If(Vec<Branch>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Branch {
    /// Blank means otherwise.
    #[serde(default, skip_serializing_if = "Formula::is_blank")]
    pub when: Formula,
    #[serde(default)]
    pub steps: Vec<Step>,
}

impl State {
    pub fn new(id: Id, name: &str) -> Self {
        Self {
            id,
            name: name.to_owned(),
            formerly: Vec::new(),
            kind: StateKind::Plain,
            children: Vec::new(),
            initial: Vec::new(),
            initial_steps: Vec::new(),
            entry: Vec::new(),
            body: None,
            exit: Vec::new(),
            uninterruptible: false,
            transitions: Vec::new(),
            descriptors: Default::default(),
            disabled: false,
            note: String::new(),
            silenced: Vec::new(),
        }
    }
}

impl Transition {
    pub fn new(id: Id, trigger: Trigger, targets: Vec<Id>) -> Self {
        let (when, steps, note, silenced) = Default::default();
        Self { id, trigger, when, targets, internal: false, disabled: false, steps, note, silenced }
    }
}

impl Machine {
    /// The states that hold this one, from the outermost in.
    pub fn ancestors(&self, mut id: Id) -> Vec<Id> {
        let (mut parents, mut chain, own) = (self.parents(), Vec::new(), id);
        while let Some(parent) = parents.remove(&id).filter(|&parent| parent != own && !chain.contains(&parent)) {
            chain.push(parent);
            id = parent;
        }
        chain.reverse();
        chain
    }

    /// These states and all inside them.
    pub fn with_insides(&self, states: &[Id]) -> HashSet<Id> {
        let (mut all, mut pending) = (HashSet::new(), states.to_vec());
        while let Some(id) = pending.pop() {
            if self.states.contains_key(&id) && all.insert(id) {
                pending.extend(self.children(Some(id)));
            }
        }
        all
    }

    /// The states directly inside one, or the outermost ones.
    pub fn children(&self, parent: Option<Id>) -> &[Id] {
        match parent {
            None => &self.top,
            Some(id) => self.states.get(&id).map_or(&[], |state| &state.children),
        }
    }

    /// Adds a state as the last inside `parent`, or as the last outermost one.
    pub fn insert(&mut self, parent: Option<Id>, state: State) -> Id {
        let id = state.id;
        match parent.and_then(|parent| self.states.get_mut(&parent)) {
            Some(parent) => parent.children.push(id),
            None => self.top.push(id),
        }
        self.states.insert(id, state);
        id
    }

    /// Removes transitions, and states with all inside them and the transitions that led only there.
    /// It returns all that went.
    pub fn remove(&mut self, parts: &[Id]) -> HashSet<Id> {
        let mut gone = self.with_insides(parts);
        gone.extend(parts);
        let mut lost = Vec::new();
        for state in self.states.values_mut() {
            let is_gone = gone.contains(&state.id);
            state.transitions.retain_mut(|transition| {
                let had_targets = !transition.targets.is_empty();
                transition.targets.retain(|id| !gone.contains(id));
                let goes = is_gone || gone.contains(&transition.id) || had_targets && transition.targets.is_empty();
                lost.extend(goes.then_some(transition.id));
                !goes
            });
            [&mut state.children, &mut state.initial].into_iter().for_each(|list| list.retain(|id| !gone.contains(id)));
        }
        [&mut self.top, &mut self.initial].into_iter().for_each(|list| list.retain(|id| !gone.contains(id)));
        self.states.retain(|id, _| !gone.contains(id));
        gone.extend(lost);
        gone
    }

    /// The states and transitions that are marked as disabled.
    pub fn disabled(&self) -> Vec<Id> {
        let transitions = self.states.values().flat_map(|state| &state.transitions).map(|it| (it.id, it.disabled));
        let parts = self.states.values().map(|state| (state.id, state.disabled)).chain(transitions);
        parts.filter(|part| part.1).map(|part| part.0).collect()
    }

    /// The machine as it runs, without what is disabled.
    pub fn enabled(&self) -> Cow<'_, Self> {
        let (mut machine, disabled) = (Cow::Borrowed(self), self.disabled());
        if !disabled.is_empty() {
            machine.to_mut().remove(&disabled);
        }
        machine
    }

    /// The state that holds each nested state.
    pub fn parents(&self) -> BTreeMap<Id, Id> {
        self.states.values().flat_map(|state| state.children.iter().map(|&child| (child, state.id))).collect()
    }

    /// A transition, with the state that it leaves from.
    pub fn transition(&self, id: Id) -> Option<(&State, &Transition)> {
        self.states.values().find_map(|state| Some((state, state.transitions.iter().find(|t| t.id == id)?)))
    }

    pub fn transition_mut(&mut self, id: Id) -> Option<&mut Transition> {
        self.states.values_mut().flat_map(|state| &mut state.transitions).find(|t| t.id == id)
    }

    /// Every state once, depth first, and then any that the outermost ones do not reach.
    pub fn document_order(&self) -> Vec<Id> {
        let mut pending: Vec<Id> = self.top.iter().chain(self.states.keys()).rev().copied().collect();
        let (mut seen, mut order) = (BTreeSet::new(), Vec::new());
        while let Some(id) = pending.pop() {
            if let Some(state) = self.states.get(&id)
                && seen.insert(id)
            {
                order.push(id);
                pending.extend(state.children.iter().rev());
            }
        }
        order
    }
}

impl Body {
    /// A behaviour begins again, since one whose condition is false on entry would leave its state idle for good.
    pub fn usual(work: Work) -> Self {
        Self { repeat: matches!(work, Work::Call(_)), work }
    }
}
