//! Watching a tick, to learn what the agent waits for.
//!
//! A tick is *quiet* if it called nothing but reported sensors, and left the agent as the mere passing of time would
//! have. The next would be the same, until a sensor that it read changes, an action ends, an event that it listened
//! for arrives, or a time that it compared with comes. So the agent can sleep until then, whatever its behaviour is.

mod known;

use std::cell::{Cell, RefCell};
use std::time::Duration;

pub(crate) use self::known::Known;

/// A time that never comes.
pub(crate) const NEVER: u64 = u64::MAX;

/// The bit that stands for a sensor or an event. Those that share one wake an agent needlessly, and no more.
#[inline]
pub(crate) fn bit_of(number: usize) -> u64 {
    1 << (number % 64)
}

/// Why an agent needs another tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Wakefulness {
    /// It did something in its last tick, or the game has done something to it.
    Busy,
    /// It uses a number that changes with time, other than by comparing it with one that does not.
    Following,
    /// It depends on a sensor or an action that the game does not report.
    Polling,
}

/// A number that changes with time.
#[derive(Clone, Copy, Debug)]
pub struct Drift {
    /// As it is now.
    pub value: f32,
    /// Its rate.
    pub per_second: f32,
    /// Its least and greatest values.
    pub bounds: [f32; 2],
}

impl Drift {
    /// The seconds since something began. It stays at 0 if that never has.
    pub fn of_time(seconds: f32, has_begun: bool) -> Self {
        Self { value: seconds, per_second: f32::from(has_begun), bounds: [0.0, f32::MAX] }
    }

    /// The same number, turned so that it rises, with the threshold turned too. There is none if it stands still.
    fn rising(self, threshold: f32) -> Option<(Self, f32)> {
        let [least, most] = self.bounds;
        let turned = Self { value: -self.value, per_second: -self.per_second, bounds: [-most, -least] };
        let (drift, threshold) = if self.per_second < 0.0 { (turned, -threshold) } else { (self, threshold) };
        (drift.per_second > 0.0 && drift.value < drift.bounds[1]).then_some((drift, threshold))
    }
}

/// An end that the game has reported, and that the agent has yet to be told of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionEnd {
    pub handle: u64,
    pub succeeded: bool,
}

/// What one tick depends on. A [`Crowd`](crate::Crowd) makes it, and an export's code fills it in.
pub struct Vigil<'a> {
    sensors: Cell<u64>,
    events: Cell<u64>,
    /// This and the next are on the agent's clock, in milliseconds.
    due: Cell<u64>,
    last_tick: Cell<u64>,
    due_in: Cell<Option<Duration>>,
    wakefulness: Cell<Option<Wakefulness>>,
    ends: [&'a [Cell<Option<ActionEnd>>]; 2],
    known: Option<&'a RefCell<Known>>,
    may_be_quiet: bool,
    was_quiet: Cell<bool>,
}

/// For a tick outside a crowd.
impl Default for Vigil<'_> {
    fn default() -> Self {
        Self::new([&[], &[]], None, true)
    }
}

impl<'a> Vigil<'a> {
    #[inline]
    pub(crate) fn new(
        ends: [&'a [Cell<Option<ActionEnd>>]; 2],
        known: Option<&'a RefCell<Known>>,
        may_be_quiet: bool,
    ) -> Self {
        Self {
            sensors: Cell::new(0),
            events: Cell::new(0),
            due: Cell::new(NEVER),
            last_tick: Cell::new(0),
            due_in: Cell::new(None),
            wakefulness: Cell::new(None),
            ends,
            known,
            may_be_quiet,
            was_quiet: Cell::new(false),
        }
    }

    /// Begins a tick, at the agent's time before it. False if it is not worth finding out whether it is quiet.
    #[inline]
    pub fn begin(&self, last_tick_ms: u64) -> bool {
        self.last_tick.set(last_tick_ms);
        self.may_be_quiet
    }

    /// Whether the tick may yet turn out to be quiet.
    #[inline]
    pub fn may_be_quiet(&self) -> bool {
        self.may_be_quiet && self.wakefulness.get().is_none()
    }

    /// Ends a tick that left the agent as the passing of time would have. Its clock is given if it has one.
    #[inline]
    pub fn end_unchanged(&self, clock: Option<(u64, u32)>) {
        // In a tick that takes no time, a timer that is started again looks unchanged.
        self.was_quiet.set(clock.is_none_or(|(now_ms, _)| now_ms > self.last_tick.get()));
        if let Some((now_ms, spare_ns)) = clock.filter(|_| self.due.get() != NEVER) {
            let whole = Duration::from_millis(self.due.get().saturating_sub(now_ms));
            self.due_in.set(Some(whole.saturating_sub(Duration::from_nanos(spare_ns.into()))));
        }
    }

    /// Notes a reason for another tick.
    #[inline]
    pub fn stay_awake(&self, reason: Wakefulness) {
        self.wakefulness.set(self.wakefulness.get().max(Some(reason)));
    }

    /// Notes that an action is started or stopped, or has ended. An instant one has no handle.
    #[inline]
    pub fn note_action(&self, handle: Option<u64>) {
        self.stay_awake(Wakefulness::Busy);
        if let Some(known) = self.known {
            known.borrow_mut().forget_all();
        }
        // An end that was reported is of an earlier run.
        while handle.and_then(|handle| self.take_end(handle)).is_some() {}
    }

    /// Whether a running action has succeeded or failed, if the game has reported its end.
    #[inline]
    pub fn reported_end(&self, handle: u64) -> Option<bool> {
        let succeeded = self.take_end(handle)?;
        self.note_action(Some(handle));
        Some(succeeded)
    }

    /// The ends that the agent has yet to be told of, each with whether it is a success.
    #[doc(hidden)]
    pub fn pending_ends(&self) -> impl Iterator<Item = (u64, bool)> {
        self.ends.into_iter().flatten().filter_map(Cell::get).map(|end| (end.handle, end.succeeded))
    }

    #[inline]
    fn take_end(&self, handle: u64) -> Option<bool> {
        let find = |ends: &'a [Cell<Option<ActionEnd>>]| {
            ends.iter().find(|end| end.get().is_some_and(|end| end.handle == handle))
        };
        Some(find(self.ends[0]).or_else(|| find(self.ends[1]))?.take()?.succeeded)
    }

    /// Reads a reported sensor, by its place in the game's offer. An agent that is awake keeps the answer as words.
    #[inline]
    pub fn sense<T>(
        &self,
        sensor: usize,
        key_of_arguments: impl FnOnce() -> u64,
        read: impl FnOnce() -> T,
        to_words: impl FnOnce(&T) -> [u64; 2],
        from_words: impl FnOnce([u64; 2]) -> Option<T>,
    ) -> T {
        self.sensors.set(self.sensors.get() | bit_of(sensor));
        let Some(known) = self.known else { return read() };
        let key = key_of_arguments();
        let words = known.borrow_mut().words(sensor, key);
        words.and_then(from_words).unwrap_or_else(|| {
            let answer = read();
            known.borrow_mut().keep_words(sensor, key, to_words(&answer));
            answer
        })
    }

    /// The same for a reported list. There is none if it is not kept, and the caller then reads it.
    pub fn list<K: FnOnce() -> u64, R: FnOnce(&mut Vec<u64>)>(
        &self,
        sensor: usize,
        key_of_arguments: K,
        read: R,
    ) -> Option<KeptList<'a>> {
        self.sensors.set(self.sensors.get() | bit_of(sensor));
        let known = self.known?;
        let entry = known.borrow_mut().list(sensor, key_of_arguments(), read)?;
        Some(KeptList { known, entry, next: 0 })
    }

    /// Notes events that would have made a difference: a bit for each, by its number modulo 64.
    #[inline]
    pub fn listen(&self, events: u64) {
        self.events.set(self.events.get() | events);
    }

    /// Notes a time that has not come.
    #[inline]
    pub fn await_time(&self, due_ms: u64) {
        self.due.set(self.due.get().min(due_ms));
    }

    /// Notes that a drifting number is used.
    #[inline]
    pub fn follow(&self, drift: Drift) {
        if drift.rising(0.0).is_some() {
            self.stay_awake(Wakefulness::Following);
        }
    }

    /// Notes that a drifting number is only compared with a threshold.
    pub fn await_threshold(&self, drift: Drift, threshold: f32) {
        let Some((drift, threshold)) = drift.rising(threshold) else { return };
        if (drift.value..=drift.bounds[1]).contains(&threshold) {
            // To wake early is harmless, so this leaves room for rounding, and for a rate yet to be applied in this tick.
            let gap = f64::from(threshold.next_down().next_down()) - f64::from(drift.value.next_up().next_up());
            let milliseconds = (gap / f64::from(drift.per_second) * 1000.0) as u64;
            self.await_time(self.last_tick.get().saturating_add(milliseconds));
        }
    }

    /// Why the agent needs another tick. With none, it can sleep.
    #[inline]
    pub fn wakefulness(&self) -> Option<Wakefulness> {
        self.wakefulness.get().or((!self.was_quiet.get()).then_some(Wakefulness::Busy))
    }

    /// How long it can sleep if nothing is reported. With none, that is for ever.
    #[inline]
    pub fn due_in(&self) -> Option<Duration> {
        self.due_in.get()
    }

    /// The bits of the reported sensors that it read, and of the events that it listened for.
    #[doc(hidden)]
    #[inline]
    pub fn bits(&self) -> [u64; 2] {
        [self.sensors.get(), self.events.get()]
    }
}

/// The numbers of the things in a list that an agent has kept.
pub struct KeptList<'a> {
    known: &'a RefCell<Known>,
    entry: usize,
    next: usize,
}

impl Iterator for KeptList<'_> {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        self.next += 1;
        self.known.borrow().thing(self.entry, self.next - 1)
    }
}
