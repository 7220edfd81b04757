//! The flags in the first word of a cell. A restore reads them too, so they stand apart from the arbiter.

/// It, or something inside it, has progress or holds something.
pub const LIVE: u32 = 1;
/// An observer has been told that it is running.
pub const SHOWN: u32 = 1 << 1;
/// Work inside it has run in this tick.
pub const TICKED: u32 = 1 << 2;
/// A step whose work is running.
pub const WORKING: u32 = 1 << 3;
/// A plan that has had its turn in this tick.
pub const SERVED: u32 = 1 << 4;
/// A plan that has failed, or a parallel step that has succeeded.
pub const OVER: u32 = 1 << 5;
/// A goal to maintain whose condition holds in this tick.
pub const MET: u32 = 1 << 6;
/// Flags from here on belong to the appraisal of goals, and outlast their plans.
pub const LASTING: u32 = 1 << 8;

/// A generator's goal that has a thing.
pub const OCCUPIED: u32 = LASTING;
/// It has passed its threshold, and not yet fallen back.
pub const ACTIVE: u32 = LASTING << 1;
/// A goal whose condition has been met.
pub const ACHIEVED: u32 = LASTING << 2;
/// Its urgency has been computed.
pub const RATED: u32 = LASTING << 3;
/// A generator that has reported its overflow.
pub const FULL: u32 = LASTING << 4;
