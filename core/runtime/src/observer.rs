//! Watching the interpreter from outside. Generated Rust has its own trait, with the documented items of this one.

use crate::definition::{ExprIx, NodeIx};
use crate::portable::intend::Thought;
use crate::portable::society::Remark;
use crate::{EventId, Happening, Place, Value, Vigil};

/// Is told each step that an agent takes. `()` is the observer that costs nothing.
pub trait Observer {
    /// When it is false, nothing is reported.
    const WATCHING: bool = true;

    /// Internal: whether the hidden methods are called too, and the states that stay active are reported.
    #[doc(hidden)]
    const EXPLAINING: bool = false;

    /// Is called in the order in which things happen.
    fn observe(&mut self, happening: Happening, place: Place<'_>);

    /// Internal: what is told all that the tick depends on.
    #[doc(hidden)]
    #[inline(always)]
    fn vigil(&self) -> Option<&Vigil<'_>> {
        None
    }

    /// Internal: an expression of the behaviour at this call path has given a value.
    #[doc(hidden)]
    fn evaluated(&mut self, _path: u64, _expression: ExprIx, _value: Value) {}

    /// Internal: the machine at this call path is offered an event.
    #[doc(hidden)]
    fn offered(&mut self, _path: u64, _event: EventId) {}

    /// Internal: the arbiter at this call path says something of a goal or a step.
    #[doc(hidden)]
    fn remarked(&mut self, _path: u64, _node: NodeIx, _remark: Remark) {}

    /// Internal: a rule has held something back, or kept it going, in the behaviour at this call path.
    #[doc(hidden)]
    fn hindered(&mut self, _path: u64, _hindrance: Hindrance) {}

    /// Internal: the intention table at this call path has chosen its goal.
    #[doc(hidden)]
    fn planned(&mut self, _path: u64, _thought: Thought) {}
}

/// Why something did not happen, where no expression's value tells. Saved runs hold these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hindrance {
    /// This Cooldown is counting.
    Cooling(NodeIx),
    /// This node has reached its run limit.
    Spent(NodeIx),
    /// The row of this node is passed over, since it has failed.
    PassedOver(NodeIx),
    /// The row of this node goes on, whatever its condition.
    Kept(NodeIx),
    /// This node would stop what runs inside it, which cannot be interrupted.
    Blocked(NodeIx),
    /// The transition with this number would leave something that cannot be interrupted.
    BlockedTransition(u32),
}

impl Observer for () {
    const WATCHING: bool = false;

    fn observe(&mut self, _: Happening, _: Place<'_>) {}
}
