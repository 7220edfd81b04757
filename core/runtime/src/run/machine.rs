//! A state machine's tick: settling, delays, events and bodies.

use super::{Frame, Run};
use crate::definition::{StateIx, StateKind, Trigger};
use crate::plan::{BodyPlan, Inside, TIME};
use crate::portable::conflicts;
use crate::portable::fault::LoopWatch;
use crate::portable::mail::{Due, Queue};
use crate::{Event, EventId, Happening, Host, Observer, Part, Status};

pub(crate) const BODY_WAITING: u32 = 0;
pub(crate) const BODY_RUNNING: u32 = 1;
pub(crate) const BODY_ENDED: u32 = 2;
/// The order of a timer that a reload has added to an active state.
pub(super) const TIMER_TO_START: u64 = u64::MAX;

/// Why a machine's tick is over early.
enum Halt {
    Ended(bool),
    Looping,
}

type Flow = Result<(), Halt>;

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline(never)]
    pub(super) fn tick_machine(&mut self, frame: &Frame<'a>, begin: bool) -> Status {
        if begin || O::EXPLAINING || !self.is_at_rest(frame) {
            return self.tick_eventful(frame, begin);
        }
        let round = self.next_round(frame);
        let mut state = &frame.plan.states[0];
        while state.inside == Inside::OneChild {
            state = &frame.plan.states[self.memory[frame.base + state.child] as usize];
            if let Some(body) = &state.runs
                && let Some(status) = self.tick_body(frame, body, round)
            {
                return self.after_body(frame, body.state, status, round);
            }
        }
        self.current = None;
        Status::Running
    }

    /// Whether it has one innermost state, and nothing moves it before its bodies run. That is so in most ticks.
    #[inline(always)]
    fn is_at_rest(&mut self, frame: &Frame<'a>) -> bool {
        let plan = frame.plan;
        let reloaded = self.memory[frame.base + plan.round] == 0;
        if reloaded || plan.has_regions || !self.from_game.is_empty() || self.has_mail() {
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
    fn after_body(&mut self, frame: &Frame<'a>, state: StateIx, status: Status, round: u32) -> Status {
        let (mut watch, transition) = (LoopWatch::default(), self.awaiting(frame, state, status));
        let flow = self.microstep(frame, &[transition], &mut watch).and_then(|_| self.settle(frame, &mut watch));
        let flow = flow.and_then(|()| self.run_bodies(frame, round, &mut watch));
        self.conclude(frame, flow, &watch)
    }

    #[inline(never)]
    fn tick_eventful(&mut self, frame: &Frame<'a>, begin: bool) -> Status {
        if O::EXPLAINING && !begin {
            self.find_active(frame, 0, &mut |run, state| {
                if state != 0 {
                    run.report_state(frame, state, Happening::Resumed);
                }
                None::<()>
            });
        }
        let mut watch = LoopWatch::default();
        self.taken = (frame.path == 0).then_some(0);
        let delivered = self.deliver(frame, begin, &mut watch);
        self.taken = None;
        let flow = delivered.and_then(|()| {
            let round = self.next_round(frame);
            self.run_bodies(frame, round, &mut watch)
        });
        self.conclude(frame, flow, &watch)
    }

    fn conclude(&mut self, frame: &Frame<'a>, flow: Flow, watch: &LoopWatch<'a>) -> Status {
        let status = match flow {
            Ok(()) => Status::Running,
            Err(Halt::Ended(result)) => {
                self.clear_raised();
                self.stop_machine(frame, Happening::Ended(result));
                result.into()
            }
            Err(Halt::Looping) => {
                self.host.fault(watch.fault(&frame.behaviour.name));
                self.clear_raised();
                if let Some(post) = &mut self.post {
                    post.waiting.discard(|letter| letter.owner == frame.path && letter.due.is_none());
                }
                Status::Running
            }
        };
        self.current = None;
        status
    }

    /// What a called machine sent with no delay still arrives, so that it can tell its caller how it ended.
    pub(super) fn stop_machine(&mut self, frame: &Frame<'a>, how: Happening) {
        let was_stopping = std::mem::replace(&mut self.stopping, true);
        self.leave_inside(frame, 0, how);
        self.stopping = was_stopping;
        if let Some(post) = &mut self.post {
            post.waiting.discard(|letter| frame.path == 0 || (letter.owner == frame.path && letter.due.is_some()));
        }
    }

    fn clear_raised(&mut self) {
        if let Some(post) = &mut self.post {
            post.raised.discard(|_| true);
        }
    }

    fn deliver(&mut self, frame: &Frame<'a>, begin: bool, watch: &mut LoopWatch<'a>) -> Flow {
        if begin {
            self.forget_history(frame);
            self.enter_machine(frame);
        } else if self.memory[frame.base + frame.plan.round] == 0 {
            self.complete(frame);
        }
        self.settle(frame, watch)?;
        let mut place = 0;
        loop {
            let delayed = self.post.as_ref().and_then(|post| post.inbox.delayed(place));
            match (self.earliest_timer(frame), delayed) {
                (Some((due, transition)), _) if delayed.is_none_or(|(other, _)| due < other) => {
                    self.memory.set_long(frame.base + frame.plan.timers[transition as usize] + TIME, 0);
                    if self.applies(frame, frame.behaviour.transitions[transition as usize].when) {
                        self.microstep(frame, &[Some(transition)], watch)?;
                    }
                }
                (_, Some((_, letter))) => {
                    place += 1;
                    if !(begin && letter.owner == frame.path) {
                        self.offer(frame, letter.event, watch)?;
                    }
                }
                _ => break,
            }
            self.settle(frame, watch)?;
        }
        while let Some(event) = self.next_event(&mut place) {
            self.taken = self.taken.and(Some(place));
            self.offer(frame, event, watch)?;
            self.settle(frame, watch)?;
        }
        Ok(())
    }

    #[inline]
    fn next_event(&self, place: &mut usize) -> Option<Event> {
        if let Some(post) = &self.post {
            return post.inbox.next(place, self.from_game);
        }
        *place += 1;
        self.from_game.get(*place - 1).copied()
    }

    /// Only the timers of active states count, so leaving a state cancels its own.
    #[inline]
    fn earliest_timer(&mut self, frame: &Frame<'a>) -> Option<(Due, u32)> {
        let mut earliest: Option<(Due, u32)> = None;
        if frame.plan.has_timers {
            self.find_active(frame, 0, &mut |run, state| {
                for &transition in &frame.plan.chart.transitions[state as usize] {
                    if let Trigger::After(_) = frame.behaviour.transitions[transition as usize].trigger {
                        let slot = frame.base + frame.plan.timers[transition as usize];
                        let due = Due { at: run.memory.long(slot), order: run.memory.long(slot + TIME) };
                        if due.order != 0 && due.at <= run.now && earliest.is_none_or(|(other, _)| due < other) {
                            earliest = Some((due, transition));
                        }
                    }
                }
                None::<()>
            });
        }
        earliest
    }

    #[inline(always)]
    fn next_round(&mut self, frame: &Frame<'a>) -> u32 {
        let round = &mut self.memory[frame.base + frame.plan.round];
        *round = round.wrapping_add(1).max(1);
        *round
    }

    fn run_bodies(&mut self, frame: &Frame<'a>, round: u32, watch: &mut LoopWatch<'a>) -> Flow {
        // A transition changes which states are active, so the walk starts again after a body ends.
        while let Some(transition) = self.find_active(frame, 0, &mut |run, state| run.run_body(frame, state, round)) {
            self.microstep(frame, &[transition], watch)?;
            self.settle(frame, watch)?;
        }
        Ok(())
    }

    /// Gives a body its tick if it is owed one, and if it ends, answers the transition that this sets off, if any.
    #[inline(always)]
    fn run_body(&mut self, frame: &Frame<'a>, index: StateIx, round: u32) -> Option<Option<u32>> {
        let body = frame.plan.states[index as usize].runs.as_ref()?;
        let status = self.tick_body(frame, body, round)?;
        Some(self.awaiting(frame, index, status))
    }

    /// The body's result, if it ends now and the machine must look at its transitions again.
    #[inline(always)]
    fn tick_body(&mut self, frame: &Frame<'a>, body: &BodyPlan, round: u32) -> Option<Status> {
        let slot = frame.base + body.slot;
        let stands = self.memory[slot];
        if stands == BODY_ENDED || std::mem::replace(&mut self.memory[slot + 1], round) == round {
            return None;
        }
        self.current = None;
        let status = self.tick_node(frame, body.node, stands == BODY_WAITING);
        let after_end = if body.repeats { BODY_WAITING } else { BODY_ENDED };
        self.memory[slot] = if status == Status::Running { BODY_RUNNING } else { after_end };
        let has_raised = || self.post.as_ref().is_some_and(|post| post.raised.count() > 0);
        ((body.unsettles || has_raised()) && status != Status::Running).then_some(status)
    }

    /// The transition that a body's end sets off.
    fn awaiting(&mut self, frame: &Frame<'a>, state: StateIx, status: Status) -> Option<u32> {
        self.own_transition(frame, state, |trigger| {
            matches!(trigger, Trigger::BodyEnded(result) if result.is_none_or(|result| status == result.into()))
        })
    }

    fn settle(&mut self, frame: &Frame<'a>, watch: &mut LoopWatch<'a>) -> Flow {
        loop {
            match frame.kind(self.memory[frame.child_slot(0)]) {
                kind if kind.is_final() => return Err(Halt::Ended(kind == StateKind::Final)),
                _ if self.take_enabled(frame, None, watch)? => {}
                _ => match self.post.as_mut().and_then(|post| post.raised.take(0)) {
                    Some(letter) => self.offer(frame, letter.event, watch)?,
                    None => return Ok(()),
                },
            }
        }
    }

    fn offer(&mut self, frame: &Frame<'a>, event: Event, watch: &mut LoopWatch<'a>) -> Flow {
        self.current = Some(event);
        if O::EXPLAINING {
            self.observer.offered(frame.path, event.id());
        }
        self.take_enabled(frame, Some(event.id()), watch).map(drop)
    }

    /// Takes the transitions that an event, or the lack of one, enables. False if there are none.
    #[inline(always)]
    fn take_enabled(
        &mut self,
        frame: &Frame<'a>,
        event: Option<EventId>,
        watch: &mut LoopWatch<'a>,
    ) -> Result<bool, Halt> {
        let choose = |run: &mut Self, state: StateIx| {
            let place = &frame.plan.states[state as usize];
            (place.inside == Inside::Nothing).then(|| match event {
                None if !O::EXPLAINING => run.decide(frame, place.eventless),
                _ => run.choose(frame, state, event),
            })
        };
        let Some(post) = self.post.as_mut().filter(|_| frame.plan.chart.width > 1) else {
            let chosen = self.find_active(frame, 0, &mut { choose }).flatten();
            return if chosen.is_some() { self.microstep(frame, &[chosen], watch) } else { Ok(false) };
        };
        let mut chosen = std::mem::take(&mut post.chosen);
        self.find_active(frame, 0, &mut |run, state| {
            chosen.extend(choose(run, state).filter(Option::is_some));
            None::<()>
        });
        conflicts::resolve(&mut chosen, |transition| frame.plan.chart.reach(frame.behaviour, transition));
        let taken = self.microstep(frame, &chosen, watch);
        chosen.clear();
        if let Some(post) = &mut self.post {
            post.chosen = chosen;
        }
        taken
    }

    /// The first enabled transition of an innermost state, or of the nearest state around it that has one.
    fn choose(&mut self, frame: &Frame<'a>, mut state: StateIx, event: Option<EventId>) -> Option<u32> {
        let triggered = |trigger: &Trigger| match (trigger, event) {
            (Trigger::None, None) | (Trigger::AnyEvent, Some(_)) => true,
            (Trigger::Events(events), Some(event)) => events.contains(&event),
            _ => false,
        };
        while state != 0 {
            if let Some(transition) = self.own_transition(frame, state, triggered) {
                return Some(transition);
            }
            state = frame.behaviour.states[state as usize].parent;
        }
        None
    }

    #[inline]
    fn own_transition(
        &mut self,
        frame: &Frame<'a>,
        state: StateIx,
        triggered: impl Fn(&Trigger) -> bool,
    ) -> Option<u32> {
        frame.plan.chart.transitions[state as usize].iter().copied().find(|&index| {
            let transition = &frame.behaviour.transitions[index as usize];
            triggered(&transition.trigger) && self.applies(frame, transition.when)
        })
    }

    /// False if there was no transition to take.
    #[inline(never)]
    fn microstep(
        &mut self,
        frame: &Frame<'a>,
        chosen: &[Option<u32>],
        watch: &mut LoopWatch<'a>,
    ) -> Result<bool, Halt> {
        let (machine, domains) = (frame.behaviour, &frame.plan.chart.domains);
        let chosen =
            chosen.iter().flatten().map(|&index| (&machine.transitions[index as usize], domains[index as usize]));
        let Some((first, _)) = chosen.clone().next() else { return Ok(false) };
        if !watch.allows(&machine.states[first.source as usize].name) {
            return Err(Halt::Looping);
        }
        for domain in chosen.clone().rev().filter_map(|(_, domain)| domain) {
            self.leave_inside(frame, domain, Happening::Left);
        }
        for (transition, _) in chosen.clone() {
            if O::WATCHING {
                self.report(frame, Happening::Began, Part::Transition, &transition.id, "");
            }
            self.run_steps(frame, &transition.steps);
        }
        for (transition, domain) in chosen {
            if let Some(domain) = domain {
                self.enter_targets(frame, domain, &transition.targets);
            }
        }
        Ok(true)
    }
}
