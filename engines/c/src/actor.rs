//! An agent with its callbacks, whose tick is undone if one of those fails.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use ethogram_runtime::{
    Agent, Event, Handle, Observer, PackedEvent, RunningAction, Sleeper, Status, Vigil, Wakefulness,
};

use crate::bridge::{Attachment, Bridge, Calls};
use crate::cast::Source;
use crate::error::{Error, EthogramCode, Result};
use crate::event::EthogramEvent;
use crate::ledger::Ledger;

/// Whether an agent may call its game. Its handle shares this, so that it can be freed while its crowd ticks others.
#[derive(Default)]
pub(crate) struct Phase(AtomicU8);

struct Calling<'a>(&'a Phase);

impl Phase {
    const IDLE: u8 = 0;
    const CALLING: u8 = 1;
    const FREED: u8 = 2;

    fn leave_idle(&self, next: u8) -> Result {
        match self.0.compare_exchange(Self::IDLE, next, Ordering::Acquire, Ordering::Acquire) {
            Ok(_) => Ok(()),
            Err(Self::CALLING) => Err(Error::busy("agent")),
            Err(_) => Err(Error::new(EthogramCode::EthogramStaleHandle, "The agent has been freed.")),
        }
    }

    fn call(&self) -> Result<Calling<'_>> {
        self.leave_idle(Self::CALLING).map(|()| Calling(self))
    }

    pub fn free(&self) -> Result {
        self.leave_idle(Self::FREED)
    }
}

impl Drop for Calling<'_> {
    fn drop(&mut self) {
        self.0.0.store(Phase::IDLE, Ordering::Release);
    }
}

pub(crate) struct Actor {
    pub agent: Agent,
    pub source: Source,
    pub attachment: Option<Attachment>,
    pub phase: Arc<Phase>,
    /// Of its last tick.
    pub status: Status,
    /// What it has recorded and the game has yet to take.
    pub recording: Vec<u8>,
    pub is_recording: bool,
    pub ledger: Ledger,
    /// The agent as it was before this tick.
    before: Agent,
    /// Kept for its room.
    events: Vec<Event>,
}

impl Actor {
    pub fn new(agent: Agent, source: Source) -> Self {
        Self {
            before: agent.clone(),
            agent,
            source,
            attachment: None,
            phase: Arc::default(),
            status: Status::Running,
            recording: Vec::new(),
            is_recording: false,
            ledger: Ledger::default(),
            events: Vec::new(),
        }
    }

    /// Those that the game still has.
    pub fn running_actions(&self) -> impl Iterator<Item = RunningAction<'_>> {
        self.agent.running_actions().filter(|action| self.ledger.untold().iter().all(|end| end.0 != action.handle))
    }

    /// Lets it call its game. If it can be undone and a call fails, it is put back, and what it started is stopped.
    pub fn with_host<T>(
        &mut self,
        can_be_undone: bool,
        work: impl FnOnce(&mut Agent, &mut Bridge<'_>, &mut Vec<u8>) -> T,
    ) -> Result<T> {
        let _calling = self.phase.call()?;
        let attachment = self.attachment.ok_or_else(|| {
            let name = self.source.program().name();
            Error::wrong_argument(format!("An agent of “{name}” has no host. Attach one first."))
        })?;
        if can_be_undone {
            self.before.copy_from(&self.agent);
        }
        let recorded = self.recording.len();
        let calls = &Calls::new(attachment, &self.source);
        let bridge = &mut Bridge { calls, ledger: &mut self.ledger, can_be_undone };
        let result = work(&mut self.agent, bridge, &mut self.recording);
        let outcome = calls.outcome();
        if can_be_undone && outcome.is_err() {
            std::mem::swap(&mut self.agent, &mut self.before);
            self.recording.truncate(recorded);
            self.ledger.roll_back().into_iter().for_each(|(action, handle)| calls.stop(action, handle));
        } else {
            self.ledger.commit(|handle| self.agent.runs(handle.0));
        }
        outcome.map(|()| result)
    }

    /// Gives the work the events that its program knows.
    pub fn with_events<T>(&mut self, events: &[EthogramEvent], work: impl FnOnce(&mut Self, &[Event]) -> T) -> T {
        let mut known = std::mem::take(&mut self.events);
        known.clear();
        known.extend(events.iter().filter_map(|event| event.for_program(self.source.program())));
        let result = work(self, &known);
        self.events = known;
        result
    }

    /// The vigil is that of its turn, if it is in a crowd.
    pub fn tick(&mut self, elapsed: Duration, events: &[Event], vigil: Option<&Vigil<'_>>) -> Result<Status> {
        let tick = Tick { elapsed, events, vigil, is_recorded: self.is_recording };
        let outcome = self.with_host(true, |agent, bridge, recording| {
            // The crowd answers for these, so the bridge never hears of them.
            for (handle, succeeded) in vigil.into_iter().flat_map(Vigil::pending_ends) {
                bridge.ledger.note_end(Handle(handle), succeeded.into());
            }
            let mut calls = bridge.calls;
            // Each kind of observer has its own copies of the interpreter, which a browser would have to download.
            match cfg!(target_family = "wasm") || calls.is_observed() {
                true => tick.run(agent, bridge, &mut calls, recording),
                false => tick.run(agent, bridge, &mut (), recording),
            }
        });
        match outcome {
            Ok(status) => self.status = status,
            Err(_) => vigil.into_iter().for_each(|vigil| vigil.stay_awake(Wakefulness::Busy)),
        }
        outcome
    }
}

struct Tick<'a> {
    elapsed: Duration,
    events: &'a [Event],
    vigil: Option<&'a Vigil<'a>>,
    is_recorded: bool,
}

impl Tick<'_> {
    fn run(
        &self,
        agent: &mut Agent,
        host: &mut Bridge<'_>,
        observer: &mut impl Observer,
        tape: &mut Vec<u8>,
    ) -> Status {
        let Self { elapsed, events, vigil, is_recorded } = *self;
        let output = &mut |bytes: &[u8]| tape.extend(bytes);
        match (vigil, is_recorded) {
            (None, false) => agent.tick_observed(elapsed, events, host, observer),
            (None, true) => agent.tick_recorded_and_observed(elapsed, events, host, observer, output),
            (Some(vigil), false) => agent.tick_in_crowd(elapsed, events, host, observer, vigil),
            (Some(vigil), true) => agent.tick_recorded_in_crowd(elapsed, events, host, observer, vigil, output),
        }
    }
}

impl Sleeper for Actor {
    type Event = Event;

    fn pass_time(&mut self, elapsed: Duration) {
        self.agent.pass_time(elapsed);
    }

    fn prepare(&self) {
        self.agent.prepare();
        self.before.prepare();
    }

    fn number_of(&self, event: &Event) -> Option<usize> {
        self.agent.number_of(event)
    }

    fn runs(&self, handle: u64) -> bool {
        self.agent.runs(handle)
    }

    fn saved(&self) -> Vec<u8> {
        self.agent.save()
    }

    fn pack(&self, event: &Event) -> PackedEvent {
        self.agent.pack(event)
    }

    fn unpack(&self, packed: &PackedEvent) -> Option<Event> {
        self.agent.unpack(packed)
    }

    fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>) {
        self.agent.renumber(map);
    }

    fn renumber_event(event: Event, map: &mut dyn FnMut(u64) -> Option<u64>) -> Event {
        Agent::renumber_event(event, map)
    }
}
