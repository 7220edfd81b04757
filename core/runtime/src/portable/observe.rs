//! Watching a behaviour from outside.

/// Is told each step that an agent takes. `()` is the observer that costs nothing.
pub trait Observer {
    /// When it is false, nothing is reported.
    const WATCHING: bool = true;

    /// Internal: whether the interpreter also reports values, events and the states that stay active.
    #[doc(hidden)]
    const EXPLAINING: bool = false;

    /// Is called in the order in which things happen.
    fn observe(&mut self, happening: Happening, place: Place<'_>);

    /// Internal: an expression of the behaviour at this call path has given a value.
    #[doc(hidden)]
    fn evaluated(&mut self, _path: u64, _expression: u32, _value: &impl core::any::Any) {}

    /// Internal: the machine at this call path is offered an event.
    #[doc(hidden)]
    fn offered(&mut self, _path: u64, _event: u32) {}
}

impl Observer for () {
    const WATCHING: bool = false;

    fn observe(&mut self, _: Happening, _: Place<'_>) {}
}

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
