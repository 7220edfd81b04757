//! What an observer is told.

/// What happened to a node, state or transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Happening {
    /// A node began, a state was entered or a transition was taken.
    Began,
    /// A node that was running took another tick.
    Resumed,
    /// A node ended with this result, or a final state ended its machine.
    Ended(bool),
    /// A node was interrupted, or a state was left because its machine was.
    Stopped,
    /// A transition left a state.
    Left,
}

/// The kind of a [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A goal.
    Goal,
    /// A condition.
    Condition,
    /// An action, in a tree or as a state's body.
    Action,
    /// Any other node.
    Node,
    /// A state with none inside it.
    InnermostState,
    /// A state that holds others.
    OuterState,
    /// A transition.
    Transition,
}

/// Where something happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place<'a> {
    /// The id of the behaviour.
    pub behaviour: &'a str,
    /// Tells apart the call sites of one behaviour. It is 0 in the main one.
    pub path: u64,
    /// What kind of part it is.
    pub part: Part,
    /// Its id in the project. A state's body has the state's id followed by `/body`.
    pub id: &'a str,
    /// What the designer calls it.
    pub name: &'a str,
}
