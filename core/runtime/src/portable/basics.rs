//! What a behaviour and its game pass to each other.

/// How a tick, a node or an action stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// It goes on in the next tick.
    Running,
    /// It ended true.
    Success,
    /// It ended false.
    Failure,
}

impl From<bool> for Status {
    #[inline]
    fn from(result: bool) -> Self {
        if result { Self::Success } else { Self::Failure }
    }
}

impl core::ops::Not for Status {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Running => Self::Running,
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
        }
    }
}

/// Tells apart the actions that one agent runs at once. It is the same after a save or a reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub u64);

/// Something in the game's world. The number means nothing to a behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thing(pub u64);

/// A point or an offset, as x, y and z.
pub type Position = [f32; 3];

/// Who should get an event that an agent sends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Audience {
    /// Every other agent.
    Everyone,
    /// The sender's team.
    Team,
    /// One thing, or nobody.
    Thing(Option<Thing>),
    /// Every other agent within this distance of the sender.
    Within(f32),
}

/// The path of a called behaviour, from its caller's path and the key of the calling node.
#[inline]
pub const fn call_path(caller: u64, key: u64) -> u64 {
    (caller ^ key).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
