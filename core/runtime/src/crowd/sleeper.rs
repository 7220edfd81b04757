//! What a crowd needs of an agent. The runtime's `Agent` has it, and so do those of a Rust export with the adapter.

use std::time::Duration;

use crate::{Status, Vigil};

/// An event's sender, and the event as [`Program::pack_event`](crate::Program::pack_event) gives it.
pub type PackedEvent = (Option<u64>, [[u64; 3]; 9]);

/// An agent that a [`Crowd`](crate::Crowd) can hold. A game need not call or implement this.
pub trait Sleeper {
    /// What it is given as an event.
    type Event: Copy;

    /// Advances its clock, and the variables that have rates, as quiet ticks would.
    fn pass_time(&mut self, elapsed: Duration);

    /// Is called a few turns before its own, so that it can have what it keeps on the heap fetched.
    #[inline]
    fn prepare(&self) {}

    /// The number by which it [listens](Vigil::listen) for an event. There is none if it does not know the event.
    fn number_of(&self, event: &Self::Event) -> Option<usize>;

    /// Whether the action with this handle is running.
    fn runs(&self, handle: u64) -> bool;

    /// Its saved state.
    fn saved(&self) -> Vec<u8>;

    /// An event as a save holds it.
    fn pack(&self, event: &Self::Event) -> PackedEvent;

    /// The event that was packed, unless it would be ignored.
    fn unpack(&self, packed: &PackedEvent) -> Option<Self::Event>;

    /// Gives the things that it remembers their present numbers.
    fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>);

    /// The same for an event.
    fn renumber_event(event: Self::Event, map: &mut dyn FnMut(u64) -> Option<u64>) -> Self::Event;
}

/// A [`Sleeper`] whose sensors and actions are those of `G`: a `Host`, or an export's `Game`.
pub trait RunsIn<G: ?Sized>: Sleeper {
    /// Takes a tick, and notes what that depended on.
    fn tick_vigilant(&mut self, elapsed: Duration, events: &[Self::Event], game: &mut G, vigil: &Vigil<'_>) -> Status;

    /// Takes a tick with the ends that were reported, and adds it to a recording.
    fn tick_on_tape(
        &mut self,
        elapsed: Duration,
        events: &[Self::Event],
        game: &mut G,
        vigil: &Vigil<'_>,
        output: &mut dyn FnMut(&[u8]),
    ) -> Status;
}
