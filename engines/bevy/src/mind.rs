//! An agent of either export, as the crowd holds it.
//!
//! Both exports save the same bytes. So a compiled agent only has to tick: the little else that is done to it is
//! done to an interpreted copy that is then compiled again.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::Duration;

use ethogram_runtime::{Agent, Event, PackedEvent, Program, RunsIn, Sleeper, Status, Thing, Vigil};

use crate::compiled::{Body, CompiledAgent, Restorer};
use crate::session::Session;

pub(crate) enum Mind {
    Interpreted(Agent),
    Compiled { agent: Box<dyn CompiledAgent>, program: Program, restorer: Restorer },
}

impl Mind {
    /// A table with a team is always interpreted, since its coordinator reaches into it in every tick.
    pub fn new(agent: Agent, restorer: Option<&Restorer>) -> Self {
        let compiled = restorer.filter(|_| !agent.program().has_team()).and_then(|restorer| {
            let program = agent.program().clone();
            Some(Self::Compiled { agent: restorer(&agent.save())?, program, restorer: restorer.clone() })
        });
        compiled.unwrap_or(Self::Interpreted(agent))
    }

    pub fn program(&self) -> &Program {
        match self {
            Self::Interpreted(agent) => agent.program(),
            Self::Compiled { program, .. } => program,
        }
    }

    pub fn interpreted(&self) -> Cow<'_, Agent> {
        match self {
            Self::Interpreted(agent) => Cow::Borrowed(agent),
            // Binding has checked that the two read each other's saves.
            Self::Compiled { agent, program, .. } => {
                Cow::Owned(Agent::restore(program, &agent.saved()).unwrap_or_else(|_| Agent::new(program, 0)))
            }
        }
    }

    /// Worth asking before an edit, after which a compiled agent has to be built again.
    pub fn holds_any(&self, things: &BTreeSet<u64>) -> bool {
        let mut holds_any = false;
        self.interpreted().into_owned().map_things(|thing| {
            holds_any |= things.contains(&thing.0);
            Some(thing)
        });
        holds_any
    }

    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Agent) -> T) -> T {
        match self {
            Self::Interpreted(agent) => change(agent),
            Self::Compiled { restorer, .. } => {
                let restorer = restorer.clone();
                let mut agent = self.interpreted().into_owned();
                let answer = change(&mut agent);
                *self = Self::new(agent, Some(&restorer));
                answer
            }
        }
    }

    pub fn tick(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        mut session: Session<'_>,
        vigil: &Vigil<'_>,
        recording: Option<&mut Vec<u8>>,
    ) -> Status {
        match (self, recording) {
            (Self::Interpreted(agent), None) => agent.tick_vigilant(elapsed, events, &mut session, vigil),
            (Self::Interpreted(agent), Some(recording)) => {
                agent.tick_on_tape(elapsed, events, &mut session, vigil, &mut |bytes| recording.extend(bytes))
            }
            (Self::Compiled { agent, program, .. }, recording) => {
                let events = Vec::from_iter(events.iter().map(|event| pack(program, event)));
                agent.tick(elapsed, &events, &mut Body::new(session), vigil, recording)
            }
        }
    }
}

pub(crate) fn pack(program: &Program, event: &Event) -> PackedEvent {
    (event.sender().map(|sender| sender.0), program.pack_event(event))
}

pub(crate) fn unpack(program: &Program, (sender, packed): &PackedEvent) -> Option<Event> {
    let event = program.unpack_event(packed)?;
    Some(sender.map_or(event, |sender| event.sent_by(Thing(sender))))
}

impl Sleeper for Mind {
    type Event = Event;

    fn pass_time(&mut self, elapsed: Duration) {
        match self {
            Self::Interpreted(agent) => Sleeper::pass_time(agent, elapsed),
            Self::Compiled { agent, .. } => agent.pass_time(elapsed),
        }
    }

    fn number_of(&self, event: &Event) -> Option<usize> {
        match self {
            Self::Interpreted(agent) => Sleeper::number_of(agent, event),
            Self::Compiled { agent, program, .. } => agent.number_of(&pack(program, event)),
        }
    }

    fn runs(&self, handle: u64) -> bool {
        match self {
            Self::Interpreted(agent) => Sleeper::runs(agent, handle),
            Self::Compiled { agent, .. } => agent.runs(handle),
        }
    }

    fn saved(&self) -> Vec<u8> {
        match self {
            Self::Interpreted(agent) => agent.save(),
            Self::Compiled { agent, .. } => agent.saved(),
        }
    }

    fn pack(&self, event: &Event) -> PackedEvent {
        pack(self.program(), event)
    }

    fn unpack(&self, packed: &PackedEvent) -> Option<Event> {
        unpack(self.program(), packed)
    }

    fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>) {
        match self {
            Self::Interpreted(agent) => Sleeper::renumber(agent, map),
            Self::Compiled { agent, .. } => agent.renumber(map),
        }
    }

    fn renumber_event(event: Event, map: &mut dyn FnMut(u64) -> Option<u64>) -> Event {
        Agent::renumber_event(event, map)
    }
}
