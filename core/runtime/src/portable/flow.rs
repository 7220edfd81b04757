//! What one part of a tick hands to the part that follows it: the time to count from, and the events taken so far.

/// Gives the event at a place in the tick's order, and moves the place past it.
pub type Events<'a, E> = &'a dyn Fn(&mut usize) -> Option<E>;

/// The places of the events that Waits have taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Taken {
    /// All before this place count as taken.
    floor: usize,
    /// A bit for each of the places that follow.
    bits: u64,
}

impl Taken {
    fn has(self, place: usize) -> bool {
        place < self.floor || (place - self.floor < 64 && self.bits >> (place - self.floor) & 1 != 0)
    }

    fn raise_floor(&mut self, floor: usize) {
        let rise = floor.saturating_sub(self.floor);
        self.bits = if rise < 64 { self.bits >> rise } else { 0 };
        self.floor += rise;
    }

    fn add(&mut self, place: usize) {
        self.raise_floor(place.saturating_sub(63));
        self.bits |= 1 << (place - self.floor);
    }

    #[inline]
    fn unite(&mut self, mut other: Self) {
        self.raise_floor(other.floor);
        other.raise_floor(self.floor);
        self.bits |= other.bits;
    }
}

/// One line of cause and effect through a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// The time of the previous tick.
    before: u64,
    /// When the timer that led here was due, or 0 if none did.
    pub since: u64,
    /// The place of the first event that is offered to a machine that is reached from here.
    pub first_event: usize,
    taken: Taken,
    /// The place of a further event that a Wait would have taken, had it not ended.
    pub further: Option<usize>,
    /// Whether a Wait has taken an event like the one that entered the state, whose fields then give way.
    pub is_superseded: bool,
    /// Whether a machine's bodies are going round again for a further event.
    pub is_extra_lap: bool,
}

impl Flow {
    /// The flow at the start of a tick.
    #[inline]
    pub fn after(before: u64) -> Self {
        Self { before, ..Self::default() }
    }

    /// When a timer that begins here is due.
    #[inline]
    pub fn time_after(&self, now: u64, length_ms: u64) -> u64 {
        let carried = self.since.saturating_add(length_ms);
        if self.since != 0 && carried > now { carried } else { now.saturating_add(length_ms) }
    }

    /// Notes that what follows is caused by a timer. One that was due in an earlier tick carries nothing.
    #[inline]
    pub fn came_due(&mut self, due: u64) {
        self.since = if due > self.before { due } else { 0 };
    }

    /// Notes that a Cooldown lets its child begin, which it may have been waiting to do.
    #[inline]
    pub fn cooled(&mut self, ready: u64) {
        if ready > self.before {
            self.since = self.since.max(ready);
        }
    }

    /// What a loop keeps for its next round: `since`, unless that was itself carried into this tick.
    #[inline]
    pub fn carry(&self) -> u64 {
        if self.since > self.before { self.since } else { 0 }
    }

    /// Takes the first event of those wanted that no Wait before this one has.
    pub fn take_event<E>(&mut self, events: Events<'_, E>, wanted: impl Fn(&E) -> bool) -> Option<E> {
        let taken = self.taken;
        let mut place = taken.floor;
        let mut untaken = core::iter::from_fn(|| events(&mut place).map(|event| (place - 1, event)))
            .filter(|(place, event)| wanted(event) && !taken.has(*place));
        let (place, event) = untaken.next()?;
        self.taken.add(place);
        self.since = 0;
        if self.further.is_none_or(|further| self.taken.has(further)) {
            self.further = untaken.next().map(|(further, _)| further);
        }
        Some(event)
    }

    /// The last event of those wanted that a Wait before here has taken.
    pub fn last_taken<E>(&self, events: Events<'_, E>, wanted: impl Fn(&E) -> bool) -> Option<E> {
        let used = 64 - self.taken.bits.leading_zeros() as usize;
        let places = (self.taken.floor..self.taken.floor + used).rev().filter(|&place| self.taken.has(place));
        places.filter_map(|mut place| events(&mut place)).find(wanted)
    }

    /// Whether a round that has just ended begins again at once, for a further event.
    #[inline]
    pub fn goes_again(&mut self) -> bool {
        self.further.take().is_some_and(|further| !self.taken.has(further))
    }

    /// Gives back the further event that was set aside while an inner loop ran.
    #[inline]
    pub fn recall_further(&mut self, outer: Option<usize>) {
        self.further = self.further.or(outer);
    }

    /// Whether a Wait has taken an event since the flow stood as `earlier`.
    pub fn has_taken_since(&self, earlier: &Self) -> bool {
        self.taken != earlier.taken
    }
}

/// Branches that run side by side. Each starts from the same flow, and what follows them knows all that they took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fork {
    /// What each branch starts from.
    pub start: Flow,
    taken: Taken,
    further: Option<usize>,
    /// The latest `since` of those that have ended, which is 0 if no timer ended one of them.
    since: Option<u64>,
}

impl Fork {
    /// Branches from here.
    #[inline]
    pub fn at(start: Flow) -> Self {
        Self { start, taken: start.taken, further: None, since: None }
    }

    /// Notes how a branch stands after its turn.
    #[inline]
    pub fn gather(&mut self, branch: &Flow, has_ended: bool) {
        self.taken.unite(branch.taken);
        self.further = self.further.or(branch.further);
        if has_ended {
            let latest = |other: u64| if other == 0 || branch.since == 0 { 0 } else { other.max(branch.since) };
            self.since = Some(self.since.map_or(branch.since, latest));
        }
    }

    /// The flow after them all.
    #[inline]
    pub fn joined(&self) -> Flow {
        self.decided_at(self.since.unwrap_or(self.start.since))
    }

    /// The flow after one branch, with this `since`, has ended the others.
    #[inline]
    pub fn decided_at(&self, since: u64) -> Flow {
        Flow { since, taken: self.taken, further: self.further.or(self.start.further), ..self.start }
    }
}
