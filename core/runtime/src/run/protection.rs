//! What cannot be interrupted, and how whatever would stop it waits.
//!
//! While something waits, `is_blocking` is set below it. A parent then begins no further child after a protected one,
//! so that the one that waits gets its turn first.

use super::bodies::{BODY_ENDED, BODY_RUNNING};
use super::{Frame, Run};
use crate::definition::keys::Aspect;
use crate::definition::{NodeIx, StateIx, Trigger};
use crate::observer::Hindrance;
use crate::portable::reaction::{Held, Reacting};
use crate::portable::save::key_of;
use crate::{Host, Observer, Status};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Whether something that cannot be interrupted is running at a node or inside it.
    pub(super) fn is_protected(&self, frame: &Frame<'a>, index: NodeIx) -> bool {
        frame.plan.nodes[index as usize].traits.protects
            && (self.is_set(frame.node_extra(index, Aspect::Protected)) || self.is_protected_inside(frame, index))
    }

    #[inline]
    pub(super) fn is_protected_inside(&self, frame: &Frame<'a>, index: NodeIx) -> bool {
        let place = &frame.plan.nodes[index as usize];
        place.traits.protects_inside
            && (place.children.iter().any(|&child| self.is_protected(frame, child))
                || frame.called_by(self.program, index).is_some_and(|called| self.is_behaviour_protected(&called)))
    }

    pub(super) fn is_behaviour_protected(&self, frame: &Frame<'a>) -> bool {
        if frame.behaviour.is_machine() { self.shields(frame, 0, 0) } else { self.is_protected(frame, 0) }
    }

    fn is_set(&self, slot: Option<usize>) -> bool {
        slot.is_some_and(|slot| self.memory[slot] != 0)
    }

    /// Whether the parent of a child that has just ended begins nothing more for now.
    #[inline]
    pub(super) fn pauses_after(&self, frame: &Frame<'a>, child: NodeIx) -> bool {
        self.is_blocking && frame.plan.nodes[child as usize].traits.protects
    }

    #[inline]
    pub(super) fn blocking<T>(&mut self, is_blocking: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        let was_blocking = self.is_blocking;
        self.is_blocking |= is_blocking;
        let result = run(self);
        self.is_blocking = was_blocking;
        result
    }

    /// Ticks a node's inside unless that must stop, in which case the caller stops it.
    #[inline]
    pub(super) fn tick_unless(
        &mut self,
        frame: &Frame<'a>,
        index: NodeIx,
        mut must_stop: impl FnMut(&mut Self) -> bool,
        tick: impl FnOnce(&mut Self) -> Status,
    ) -> Option<Status> {
        let is_overdue = must_stop(self);
        if is_overdue {
            if !self.is_protected_inside(frame, index) {
                return None;
            }
            self.report_hindrance(frame, Hindrance::Blocked(index));
        }
        let status = self.blocking(is_overdue, tick);
        let is_free = is_overdue && status == Status::Running && !self.is_protected_inside(frame, index);
        (!(is_free && must_stop(self))).then_some(status)
    }

    /// Whether something inside `domain` cannot be left by a transition of `source`.
    fn shields(&self, frame: &Frame<'a>, domain: StateIx, source: StateIx) -> bool {
        let chart = &frame.plan.chart;
        let mut inside = frame.plan.protectors.iter().filter(|&&state| state != domain && chart.holds(domain, state));
        inside.any(|&state| {
            frame.behaviour.states[state as usize].body.is_some_and(|body| self.is_protected(frame, body))
                || (!chart.holds(state, source) && self.holds_out(frame, state))
        })
    }

    /// A state that nothing of its own leaves holds out only until its work is over.
    fn holds_out(&self, frame: &Frame<'a>, index: StateIx) -> bool {
        let place = &frame.plan.states[index as usize];
        let is_working = || {
            let stands = place.runs.map(|body| (self.memory[frame.base + body.slot], body.repeats));
            let body_works = stands.is_some_and(|(stands, repeats)| match repeats {
                true => stands == BODY_RUNNING,
                false => stands != BODY_ENDED,
            });
            body_works || !(frame.children(index).is_empty() || self.has_finished(frame, index))
        };
        self.is_set(frame.state_extra(index, Aspect::Protected)) && (place.leaves_itself || is_working())
    }

    /// Once a family has settled, the states that it has come to rest in are protected.
    pub(super) fn arm(&mut self, frame: &Frame<'a>) {
        for &state in &frame.plan.protectors {
            if self.is_active(frame, state) {
                self.set_extra(frame.state_extra(state, Aspect::Protected), 1);
                if let Some(member) = self.running_member(frame, state) {
                    self.arm(&member);
                }
            }
        }
    }

    /// Whether a transition that applies can be taken now. If not, it is kept for later.
    #[inline]
    pub(super) fn lets_through(&mut self, frame: &Frame<'a>, transition: u32) -> bool {
        let is_blocked = !frame.plan.protectors.is_empty() && self.is_blocked(frame, transition);
        if is_blocked {
            self.put_off(frame, transition);
        }
        !is_blocked
    }

    fn is_blocked(&mut self, frame: &Frame<'a>, transition: u32) -> bool {
        let source = frame.behaviour.transitions[transition as usize].source;
        let domain = frame.plan.chart.domains[transition as usize];
        let is_blocked = domain.is_some_and(|domain| self.shields(frame, domain, source));
        if is_blocked {
            self.scene.sitting.is_held_up = true;
            self.report_hindrance(frame, Hindrance::BlockedTransition(transition));
        }
        is_blocked
    }

    pub(super) fn put_off(&mut self, frame: &Frame<'a>, transition: u32) {
        self.set_extra(frame.transition_extra(transition, Aspect::Pending), 1);
        let is_on_event = frame.behaviour.transitions[transition as usize].trigger.is_event();
        if let Some(event) = self.scene.current.filter(|_| is_on_event) {
            let holder = frame.holder_of(transition);
            self.let_go(holder);
            self.keep_event(Held::at_rest(event, holder, true));
        }
    }

    /// The first transition that was put off and can now be taken, among those on a body's end or among the others.
    /// Its event becomes the current one.
    pub(super) fn release_pending(&mut self, frame: &Frame<'a>, on_body_end: bool) -> Option<u32> {
        let free = (0..frame.behaviour.transitions.len() as u32).find(|&index| {
            matches!(frame.behaviour.transitions[index as usize].trigger, Trigger::BodyEnded(_)) == on_body_end
                && self.is_set(frame.transition_extra(index, Aspect::Pending))
                && !self.is_blocked(frame, index)
        })?;
        if let Some(event) = self.kept_by(frame.holder_of(free)) {
            self.scene.turn_to_event(event);
        }
        self.forget_pending(frame, free);
        Some(free)
    }

    fn forget_pending(&mut self, frame: &Frame<'a>, transition: u32) {
        let pending = frame.transition_extra(transition, Aspect::Pending);
        if self.is_set(pending) {
            self.set_extra(pending, 0);
            self.let_go(frame.holder_of(transition));
        }
    }

    /// A state that is left protects nothing, and its transitions wait no longer.
    pub(super) fn disarm(&mut self, frame: &Frame<'a>, state: StateIx) {
        self.set_extra(frame.state_extra(state, Aspect::Protected), 0);
        for &transition in &frame.plan.chart.transitions[state as usize] {
            self.forget_pending(frame, transition);
        }
    }
}

impl Frame<'_> {
    /// What a transition's event is kept under.
    pub(crate) fn holder_of(&self, transition: u32) -> u64 {
        self.path ^ key_of(&self.behaviour.transitions[transition as usize].id)
    }
}
