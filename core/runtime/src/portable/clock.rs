//! How long a tick lasts. A clock counts whole milliseconds, and carries the rest to the next tick.

const NANOS_IN_MS: u32 = 1_000_000;

/// The time since the last tick: a [`Duration`](core::time::Duration), or whole milliseconds as a `u64`.
///
/// A bare `f32` or `f64` is not accepted, since nothing would say whether it is seconds or milliseconds. Pass
/// `Duration::from_secs_f32(seconds)`.
#[diagnostic::on_unimplemented(
    message = "a tick's length is a `Duration`, or whole milliseconds as a `u64`",
    note = "for a frame's time in seconds, pass `Duration::from_secs_f32(seconds)` or `Duration::from_secs_f64(seconds)`"
)]
pub trait Elapsed: Copy {
    /// Its whole milliseconds, and the nanoseconds beyond them.
    #[doc(hidden)]
    fn split(self) -> (u64, u32);
}

// With a second integer type here, a literal such as `16` would no longer have a type.
impl Elapsed for u64 {
    #[inline]
    fn split(self) -> (u64, u32) {
        (self, 0)
    }
}

impl Elapsed for core::time::Duration {
    #[inline]
    fn split(self) -> (u64, u32) {
        let milliseconds = self.as_secs().saturating_mul(1000).saturating_add(self.subsec_millis().into());
        (milliseconds, self.subsec_nanos() % NANOS_IN_MS)
    }
}

/// The length of a tick as a `Duration`.
pub fn duration_of(elapsed: impl Elapsed) -> core::time::Duration {
    let (milliseconds, nanoseconds) = elapsed.split();
    core::time::Duration::from_millis(milliseconds) + core::time::Duration::from_nanos(nanoseconds.into())
}

/// The nanoseconds that have passed and that a clock has yet to count. They are less than a millisecond.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpareTime(u32);

impl SpareTime {
    /// As a clock begins.
    pub const ZERO: Self = Self(0);

    /// The whole milliseconds by which a tick advances the clock.
    #[inline]
    pub fn count_in(&mut self, elapsed: impl Elapsed) -> u64 {
        let (milliseconds, nanoseconds) = elapsed.split();
        if nanoseconds == 0 {
            return milliseconds;
        }
        let spare = self.0.saturating_add(nanoseconds);
        self.0 = spare % NANOS_IN_MS;
        milliseconds.saturating_add((spare / NANOS_IN_MS).into())
    }
}

impl super::save::Words for SpareTime {
    fn to_words(&self) -> [u64; 2] {
        [self.0.into(), 0]
    }

    fn from_words([nanoseconds, _]: [u64; 2]) -> Option<Self> {
        (nanoseconds < NANOS_IN_MS.into()).then_some(Self(nanoseconds as u32))
    }
}
