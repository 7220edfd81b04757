//! A state machine's tick: settling, delays and events, together with the machines that its states call.

use super::{Frame, Run};
use crate::definition::{StateIx, StateKind, Trigger};
use crate::plan::{Inside, TIME};
use crate::portable::fault::LoopWatch;
use crate::portable::mail::{Due, Queue};
use crate::portable::scene::{Address, Raised};
use crate::{Event, Happening, Host, Observer, Status};

/// Why a machine's tick is over early.
pub(super) enum Halt {
    Ended(bool),
    Looping,
}

/// A delayed transition whose time has come.
#[derive(Clone, Copy)]
struct Timer<'a> {
    due: Due,
    frame: Frame<'a>,
    transition: u32,
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline(never)]
    pub(super) fn tick_machine(&mut self, frame: &Frame<'a>, begin: bool) -> Status {
        if !self.program.features.scene {
            self.scene.open_plain();
            return self.sit(frame, begin);
        }
        let outer = self.scene.open_sitting();
        let status = self.sit(frame, begin);
        self.scene.close_sitting(outer);
        status
    }

    #[inline(always)]
    fn sit(&mut self, frame: &Frame<'a>, begin: bool) -> Status {
        if begin || O::EXPLAINING || !self.is_at_rest(frame) {
            return self.tick_eventful(frame, begin);
        }
        self.listen_in(frame);
        let mut state = &frame.plan.states[0];
        while state.inside == Inside::OneChild {
            state = &frame.plan.states[self.memory[frame.base + state.child] as usize];
            if let Some(body) = &state.runs
                && let Some(status) = self.tick_body(frame, body)
            {
                return self.carry_on_after(frame, body.state, status);
            }
        }
        Status::Running
    }

    /// Whether it has one innermost state, and nothing moves it before its bodies run. That is so in most ticks.
    #[inline(always)]
    fn is_at_rest(&mut self, frame: &Frame<'a>) -> bool {
        let plan = frame.plan;
        let is_reloaded = self.memory[frame.base + plan.is_whole] == 0;
        if is_reloaded || !plan.is_simple_machine || !self.from_game.is_empty() || self.has_mail() {
            return false;
        }
        let mut state = &plan.states[0];
        while state.inside == Inside::OneChild {
            let child @ 1.. = self.memory[frame.base + state.child] else { return false };
            state = &plan.states[child as usize];
        }
        let moves = state.is_final
            || self.decide(frame, state.eventless).is_some()
            || plan.has_timers && self.earliest_timer(frame).is_some();
        !moves
    }

    #[inline(always)]
    fn has_mail(&self) -> bool {
        self.post.as_ref().is_some_and(|post| post.inbox.letters.count() + post.raised.count() > 0)
    }

    #[inline(never)]
    fn carry_on_after(&mut self, frame: &Frame<'a>, state: StateIx, status: Status) -> Status {
        let mut watch = LoopWatch::default();
        let outcome = self.follow_body(frame, state, status, &mut watch);
        let outcome = outcome.and_then(|()| self.settle(frame, &mut watch));
        let outcome = outcome.and_then(|()| self.run_bodies(frame, &mut watch));
        self.conclude(frame, outcome, &watch)
    }

    #[inline(never)]
    fn tick_eventful(&mut self, frame: &Frame<'a>, begin: bool) -> Status {
        let mut watch = LoopWatch::default();
        self.taken = (frame.path == 0).then_some(0);
        let delivered = self.deliver(frame, begin, &mut watch);
        self.taken = None;
        let outcome = delivered.and_then(|()| self.run_bodies(frame, &mut watch));
        self.conclude(frame, outcome, &watch)
    }

    fn conclude(&mut self, frame: &Frame<'a>, outcome: Result<(), Halt>, watch: &LoopWatch<'a>) -> Status {
        match outcome {
            Ok(()) => Status::Running,
            Err(Halt::Ended(result)) => {
                self.clear_raised();
                self.stop_machine(frame, Happening::Ended(result));
                result.into()
            }
            Err(Halt::Looping) => {
                self.host.fault(watch.fault());
                self.clear_raised();
                if let Some(post) = &mut self.post {
                    post.waiting.discard(|letter| letter.owner == frame.path && letter.due.is_none());
                }
                Status::Running
            }
        }
    }

    /// Leaves a machine at the head of its family, where nothing is left to take what it raises.
    pub(super) fn stop_machine(&mut self, frame: &Frame<'a>, how: Happening) {
        let was_stopping = std::mem::replace(&mut self.stopping, true);
        self.leave_machine(frame, how);
        self.stopping = was_stopping;
    }

    /// What a called machine sent with no delay still arrives, so that it can tell its caller how it ended.
    pub(super) fn leave_machine(&mut self, frame: &Frame<'a>, how: Happening) {
        let keeps_history = frame.path != 0 && how == Happening::Stopped;
        if keeps_history {
            self.record_histories(frame, 0);
        }
        self.leave_inside(frame, 0, how);
        if !keeps_history {
            self.forget_history(frame);
        }
        if let Some(post) = &mut self.post {
            post.waiting.discard(|letter| frame.path == 0 || (letter.owner == frame.path && letter.due.is_some()));
        }
    }

    fn clear_raised(&mut self) {
        if let Some(post) = &mut self.post {
            post.raised.discard(|_| true);
        }
    }

    fn deliver(&mut self, frame: &Frame<'a>, begin: bool, watch: &mut LoopWatch<'a>) -> Result<(), Halt> {
        let mut place = self.scene.flow.first_event;
        if begin {
            if frame.path == 0 {
                self.forget_history(frame);
            }
            self.enter_machine(frame);
        } else {
            self.resume_family(frame);
        }
        self.settle(frame, watch)?;
        while self.begin_members(frame) {
            self.settle(frame, watch)?;
        }
        loop {
            let delayed = self.post.as_ref().and_then(|post| post.inbox.delayed(place));
            match (self.earliest_timer(frame), delayed) {
                (Some(timer), _) if delayed.is_none_or(|(other, _)| timer.due < other) => self.fire(timer, watch)?,
                (_, Some((due, letter))) => {
                    place += 1;
                    if !(begin && letter.owner == frame.path) {
                        self.scene.flow.came_due(due.at);
                        self.scene.flow.first_event = place;
                        self.give_turn(frame, letter.event, Address::DelayedBy(letter.owner), watch)?;
                    }
                }
                _ => break,
            }
            self.settle(frame, watch)?;
        }
        self.listen_in(frame);
        while let Some(event) = self.next_event(&mut place) {
            self.taken = self.taken.and(Some(place));
            self.scene.flow.since = 0;
            self.scene.flow.first_event = place;
            self.give_turn(frame, event, Address::Family, watch)?;
            self.settle(frame, watch)?;
        }
        Ok(())
    }

    /// Only the timers of active states count, so leaving a state cancels its own.
    #[inline]
    fn earliest_timer(&mut self, frame: &Frame<'a>) -> Option<Timer<'a>> {
        let mut earliest: Option<Timer<'a>> = None;
        let mut keep_earlier = |timer: Timer<'a>| {
            if earliest.is_none_or(|other| timer.due < other.due) {
                earliest = Some(timer);
            }
        };
        if frame.plan.has_timers || frame.plan.has_members {
            self.find_active(frame, 0, &mut |run, state| {
                for &transition in &frame.plan.chart.transitions[state as usize] {
                    if let Trigger::After(_) = frame.behaviour.transitions[transition as usize].trigger {
                        let slot = frame.base + frame.plan.timers[transition as usize];
                        let due = Due { at: run.memory.long(slot), order: run.memory.long(slot + TIME) };
                        if due.order != 0 && run.has_come(due.at) {
                            keep_earlier(Timer { due, frame: *frame, transition });
                        }
                    }
                }
                if let Some(timer) = run.running_member(frame, state).and_then(|member| run.earliest_timer(&member)) {
                    keep_earlier(timer);
                }
                None::<()>
            });
        }
        earliest
    }

    fn fire(&mut self, timer: Timer<'a>, watch: &mut LoopWatch<'a>) -> Result<(), Halt> {
        let Timer { due, frame, transition } = timer;
        self.memory.set_long(frame.base + frame.plan.timers[transition as usize] + TIME, 0);
        self.scene.turn_to_delay(due.at);
        if self.applies(&frame, frame.behaviour.transitions[transition as usize].when) {
            self.take_one(&frame, Some(transition), watch)?;
        }
        Ok(())
    }

    /// Takes transitions with no trigger, and raised events, until none is left in the family.
    pub(super) fn settle(&mut self, frame: &Frame<'a>, watch: &mut LoopWatch<'a>) -> Result<(), Halt> {
        loop {
            if let Some(result) = self.result_of_machine(frame) {
                return Err(Halt::Ended(result));
            }
            self.scene.sitting.is_held_up = false;
            if self.advance(frame, watch)? {
                continue;
            }
            match self.post.as_mut().and_then(|post| post.raised.take(0)) {
                Some(Raised { event, address }) => self.give_turn(frame, event, address, watch)?,
                None => break,
            }
        }
        if !self.is_blocking {
            self.arm(frame);
        }
        Ok(())
    }

    /// Its result, if it has reached a final state.
    #[inline]
    pub(super) fn result_of_machine(&self, frame: &Frame<'a>) -> Option<bool> {
        let kind = frame.kind(self.memory[frame.child_slot(0)]);
        kind.is_final().then_some(kind == StateKind::Final)
    }

    /// Takes one step that needs no event, in a machine or else in one that it calls. False if there is none.
    pub(super) fn advance(&mut self, frame: &Frame<'a>, watch: &mut LoopWatch<'a>) -> Result<bool, Halt> {
        Ok(self.take_pending(frame, false, watch)?
            || self.take_enabled(frame, None, watch)?
            || self.take_pending(frame, true, watch)?
            || self.advance_members(frame, watch)?)
    }

    fn give_turn(
        &mut self,
        frame: &Frame<'a>,
        event: Event,
        address: Address,
        watch: &mut LoopWatch<'a>,
    ) -> Result<(), Halt> {
        self.scene.turn_to_event(event);
        self.offer(frame, &event, address, watch)
    }

    /// Offers an event to a machine, and then to those that it calls.
    pub(super) fn offer(
        &mut self,
        frame: &Frame<'a>,
        event: &Event,
        address: Address,
        watch: &mut LoopWatch<'a>,
    ) -> Result<(), Halt> {
        if address.reaches(frame.path) {
            if O::EXPLAINING {
                self.observer.offered(frame.path, event.id());
            }
            self.take_enabled(frame, Some(event.id()), watch)?;
        }
        self.offer_to_members(frame, event, address, watch)
    }
}
