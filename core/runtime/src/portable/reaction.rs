//! Events that outlast their tick: those that began a reaction, and those of transitions that are blocked.
//!
//! A holder is the row, drive or transition that an event is kept for, by its call path and key.

use super::mail::Queue;

/// An event, of whichever engine.
pub trait Kinded: Copy {
    /// Its place among the program's events.
    fn kind(&self) -> u32;
}

/// An event that is kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held<E> {
    /// What is kept.
    pub event: E,
    /// Whom it is kept for.
    pub holder: u64,
    /// A transition keeps it until it lets go. Any other holder must claim it in each tick.
    pub is_for_transition: bool,
    is_claimed: bool,
    /// Whether its holder lies above the part that runs.
    is_above: bool,
}

impl<E> Held<E> {
    /// As it stands between ticks.
    pub const fn at_rest(event: E, holder: u64, is_for_transition: bool) -> Self {
        Self { event, holder, is_for_transition, is_claimed: false, is_above: false }
    }
}

/// What a condition hears while it is tested.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hearing {
    /// The tick's events.
    Tick,
    /// Those, and then what this holder keeps.
    TickFirst(u64),
    /// What this holder keeps, and then the tick's events.
    HeldFirst(u64),
    Nothing,
}

/// All that an agent keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reactions<Q> {
    /// In the order in which they came.
    pub held: Q,
    hearing: Hearing,
}

impl<E: Kinded, Q: Queue<Item = Held<E>>> Reactions<Q> {
    /// The queue must be empty.
    pub const fn new(held: Q) -> Self {
        Self { held, hearing: Hearing::Tick }
    }

    fn last_held(&self, wanted: impl Fn(&Held<E>) -> bool) -> Option<E> {
        let newest_first = (0..self.held.count()).rev().filter_map(|place| self.held.at(place));
        newest_first.copied().find(wanted).map(|held| held.event)
    }

    fn change_held(&mut self, change: impl Fn(&mut Held<E>)) {
        for place in 0..self.held.count() {
            if let Some(held) = self.held.at_mut(place) {
                change(held);
            }
        }
    }

    /// Whether `heard` is true of some events, given whether one is among the tick's.
    pub fn hears(&self, wanted: impl Fn(&E) -> bool, is_in_tick: bool) -> bool {
        match self.hearing {
            Hearing::Tick => is_in_tick,
            Hearing::TickFirst(holder) | Hearing::HeldFirst(holder) => {
                is_in_tick || self.last_held(|held| held.holder == holder && wanted(&held.event)).is_some()
            }
            Hearing::Nothing => false,
        }
    }

    /// The event whose fields are read, given the one that led here and the last of the tick's.
    pub fn event_read(&self, wanted: impl Fn(&E) -> bool, led_here: Option<E>, latest: Option<E>) -> Option<E> {
        let own = |holder| self.last_held(|held| held.holder == holder && wanted(&held.event));
        let first = match self.hearing {
            Hearing::Tick | Hearing::Nothing => led_here,
            Hearing::TickFirst(holder) => led_here.or(latest).or_else(|| own(holder)),
            Hearing::HeldFirst(holder) => own(holder).or(led_here).or(latest),
        };
        first.or_else(|| self.last_held(|held| held.is_above && wanted(&held.event))).or(latest)
    }

    /// Drops the events of reactions that did not run in this tick.
    #[inline]
    pub fn sweep(&mut self) {
        self.held.discard(|held| !held.is_claimed && !held.is_for_transition);
        self.change_held(|held| *held = Held::at_rest(held.event, held.holder, held.is_for_transition));
    }
}

/// An engine in mid-tick, as far as kept events go.
pub trait Reacting {
    /// Its events.
    type Event: Kinded;
    /// Its room for those that are kept.
    type Room: Queue<Item = Held<Self::Event>>;

    /// What is kept, unless the program never keeps anything.
    fn reactions(&mut self) -> Option<&mut Reactions<Self::Room>>;

    /// The event of a kind whose fields would be read here, if the tick has one.
    fn newly_heard(&self, kind: u32) -> Option<Self::Event>;

    /// Reports that an event could not be kept.
    fn report_dropped(&mut self, event: Self::Event);

    /// Keeps an event, in place of any of its kind that the holder has.
    fn keep_event(&mut self, new: Held<Self::Event>) {
        let Some(Reactions { held, .. }) = self.reactions() else { return };
        held.discard(|old| old.holder == new.holder && old.event.kind() == new.event.kind());
        if !held.add(new) {
            self.report_dropped(new.event);
        }
    }

    /// An event that a holder keeps.
    fn kept_by(&mut self, holder: u64) -> Option<Self::Event> {
        self.reactions()?.last_held(|held| held.holder == holder)
    }

    /// Lets what runs from now on read a holder's events.
    fn go_under(&mut self, holder: u64) {
        if let Some(reactions) = self.reactions() {
            reactions.change_held(|held| held.is_above |= held.holder == holder);
        }
    }

    /// Ends that. The events are kept only if what they began goes on.
    fn come_out(&mut self, holder: u64, goes_on: bool) {
        match self.reactions() {
            Some(reactions) if goes_on => reactions.change_held(|held| {
                if held.holder == holder {
                    held.is_above = false;
                    held.is_claimed = true;
                }
            }),
            _ => self.let_go(holder),
        }
    }

    /// Drops a holder's events.
    fn let_go(&mut self, holder: u64) {
        if let Some(reactions) = self.reactions() {
            reactions.held.discard(|held| held.holder == holder);
        }
    }
}

/// A row's condition or a drive's urgency, with the kinds of event that it asks about.
#[derive(Clone, Copy)]
pub struct Listener<'a> {
    /// The row or drive.
    pub holder: u64,
    /// Those that it has under `heard`.
    pub kinds: &'a [u32],
    /// It holds while its value is above this.
    pub floor: f32,
}

impl Listener<'_> {
    fn value_hearing<C: Reacting>(cx: &mut C, hearing: Hearing, value: &mut impl FnMut(&mut C) -> f32) -> f32 {
        let listen = |cx: &mut C, hearing| cx.reactions().map(|reactions| reactions.hearing = hearing);
        listen(cx, hearing);
        let value = value(cx);
        listen(cx, Hearing::Tick);
        value
    }

    fn has_news(self, cx: &impl Reacting) -> bool {
        self.kinds.iter().any(|&kind| cx.newly_heard(kind).is_some())
    }

    /// Its value, hearing what it keeps. A second event that does not qualify is passed over.
    pub fn judge<C: Reacting>(self, cx: &mut C, mut value: impl FnMut(&mut C) -> f32) -> f32 {
        let found = Self::value_hearing(cx, Hearing::TickFirst(self.holder), &mut value);
        if found > self.floor || cx.kept_by(self.holder).is_none() || !self.has_news(cx) {
            return found;
        }
        Self::value_hearing(cx, Hearing::HeldFirst(self.holder), &mut value)
    }

    /// Keeps this tick's events if they are what makes it hold, and lets what runs from now on read all that it keeps.
    pub fn attend<C: Reacting>(self, cx: &mut C, mut value: impl FnMut(&mut C) -> f32) {
        if self.has_news(cx) {
            let with = Self::value_hearing(cx, Hearing::TickFirst(self.holder), &mut value);
            if with > self.floor && with > Self::value_hearing(cx, Hearing::Nothing, &mut value) {
                self.keep_news(cx);
            }
        }
        cx.go_under(self.holder);
    }

    fn keep_news(self, cx: &mut impl Reacting) {
        for &kind in self.kinds {
            if let Some(event) = cx.newly_heard(kind) {
                cx.keep_event(Held::at_rest(event, self.holder, false));
            }
        }
    }
}
