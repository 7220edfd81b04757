//! The calls into an agent that call its scripts in turn.

use std::rc::Rc;
use std::time::Duration;

use ethogram_runtime::{Agent, Coordinator, Event, Happening, Observer, Part, Place, Program, Status, Thing, Vigil};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;

use super::host::ScriptHost;
use super::{Driver, Mind};
use crate::drivers::clock::Ticked;
use crate::{complain, later};

/// Turns changes of state into signals.
struct Herald<'a>(&'a Mind);

impl Observer for Herald<'_> {
    #[inline]
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        if matches!(place.part, Part::InnermostState | Part::OuterState) && happening != Happening::Resumed {
            self.0.announce(place.name, happening == Happening::Began);
        }
    }
}

impl Mind {
    fn announce(&self, state: &str, is_entered: bool) {
        let Some(wiring) = self.wiring.borrow().clone().filter(|_| self.enrolment.get().is_some()) else { return };
        let names = &wiring.binding.signal_names;
        let signal = if is_entered { &names.state_entered } else { &names.state_exited };
        if self.node.has_connections(signal) {
            self.emit(signal.clone(), vec![StringName::from(state).to_variant()]);
        }
    }

    /// It must be called inside a [hold](later::hold). There is no outcome if the agent cannot run.
    fn with_host<T>(
        self: &Rc<Self>,
        elapsed: Duration,
        work: impl FnOnce(&mut Agent, &mut ScriptHost<'_>) -> T,
    ) -> Option<T> {
        let wiring = self.wiring.borrow().clone()?;
        let mut agent = self.agent.try_borrow_mut().ok()?;
        let agent = agent.as_mut()?;
        match &mut *self.agent_before.borrow_mut() {
            Some(before) => before.copy_from(agent),
            none => *none = Some(agent.clone()),
        }
        Some(work(agent, &mut ScriptHost::new(self, &wiring, elapsed)))
    }

    pub fn tick(self: &Rc<Self>, elapsed: Duration) -> Option<Status> {
        self.wiring.borrow().as_ref()?;
        self.run_tick(elapsed, &self.inbox.take(), None)
    }

    /// Only an agent that nothing else drives.
    pub fn tick_alone(self: &Rc<Self>, elapsed: Duration) -> Option<Status> {
        if matches!(*self.driver.borrow(), Driver::Crowd(_) | Driver::Team(_)) {
            complain(self.id, "It is ticked by its crowd or its team. Call tick on that.");
            return None;
        }
        if self.enrolment.get().is_none() {
            complain(self.id, "It cannot be ticked until it is in the scene tree.");
        }
        self.tick(elapsed)
    }

    /// The crowd has its own copy of the events.
    pub fn take_turn(self: &Rc<Self>, elapsed: Duration, events: &[Event], vigil: &Vigil<'_>) -> Status {
        self.inbox.borrow_mut().clear();
        self.run_tick(elapsed, events, Some(vigil)).unwrap_or(Status::Failure)
    }

    fn run_tick(self: &Rc<Self>, elapsed: Duration, events: &[Event], vigil: Option<&Vigil<'_>>) -> Option<Status> {
        let is_recorded = self.recording.borrow().is_some();
        let mut tape = Vec::new();
        let output = &mut |bytes: &[u8]| tape.extend(bytes);
        let herald = &mut Herald(self);
        let status = self.with_host(elapsed, |agent, host| match (vigil, is_recorded) {
            (None, false) => agent.tick_observed(elapsed, events, host, herald),
            (None, true) => agent.tick_recorded_and_observed(elapsed, events, host, herald, output),
            (Some(vigil), false) => agent.tick_in_crowd(elapsed, events, host, herald, vigil),
            (Some(vigil), true) => agent.tick_recorded_in_crowd(elapsed, events, host, herald, vigil, output),
        })?;
        if is_recorded {
            self.record(&tape);
        }
        if status != Status::Running {
            self.emit("ended", vec![(status == Status::Success).to_variant()]);
        }
        Some(status)
    }

    pub fn report_to(self: &Rc<Self>, team: &mut Coordinator, thing: Thing) {
        let events = self.inbox.borrow().clone();
        if self.with_host(Duration::ZERO, |agent, host| team.consult(thing, agent, &events, host)) == Some(false) {
            self.complain_once("Its team is full, or is of another table, so it plans alone.".into());
        }
    }

    pub fn stop(self: &Rc<Self>) {
        self.change(Self::stop_now);
    }

    pub(super) fn stop_now(self: &Rc<Self>) {
        later::hold(|| {
            self.wake();
            self.with_host(Duration::ZERO, |agent, host| agent.stop_observed(host, &mut Herald(self)));
            self.stop_runs();
        });
    }

    pub(super) fn reload(self: &Rc<Self>, program: &Program) {
        if later::hold(|| self.with_host(Duration::ZERO, |agent, host| agent.reload(program, host))).is_none() {
            // With no wiring it is not running, so there is nothing to stop.
            self.with_agent(|agent| Agent::restore(program, &agent.save()).map(|reloaded| *agent = reloaded));
        }
    }

    pub fn start_recording(self: &Rc<Self>, path: &GString) -> Error {
        if self.require_program().is_none() {
            return Error::ERR_UNCONFIGURED;
        }
        let Some(file) = FileAccess::open(path, ModeFlags::WRITE) else { return FileAccess::get_open_error() };
        self.change(|mind| {
            let mut opening = Vec::new();
            mind.with_agent(|agent| agent.start_recording(&mut |bytes| opening.extend(bytes)));
            mind.recording.replace(Some(file));
            mind.record(&opening);
        });
        Error::OK
    }

    pub fn stop_recording(self: &Rc<Self>) {
        self.change(|mind| drop(mind.recording.take()));
    }

    /// It is flushed, since the recording that is most wanted is that of a game which crashed.
    fn record(&self, bytes: &[u8]) {
        let Some(mut file) = self.recording.take() else { return };
        if file.store_buffer(&PackedByteArray::from(bytes)) {
            file.flush();
            self.recording.replace(Some(file));
        } else {
            complain(self.id, &format!("The recording {} could not be written, and has ended.", file.get_path()));
        }
    }

    pub fn is_asleep(&self) -> bool {
        let sleeps = self.with_seat(|seat| seat.ask(|crowd, id| Some(crowd.waits(id)?.wakefulness().is_none())));
        sleeps.flatten().flatten().unwrap_or(false)
    }

    /// False if the game model has no such sensor.
    pub fn report_change(&self, sensor: &StringName) -> bool {
        let wiring = self.wiring.borrow();
        let Some(wiring) = &*wiring else { return true };
        let Some(&sensor) = wiring.binding.sensor_ids.get(sensor) else { return false };
        self.with_seat(|seat| seat.tell(move |crowd, id| crowd.report_change(id, sensor)));
        true
    }
}

impl Ticked for Mind {
    fn frame(self: Rc<Self>, elapsed: Duration) {
        if self.can_process() {
            self.tick(elapsed);
        }
    }
}
