//! What states do while they are active.

use super::machine::Halt;
use super::{Frame, Run};
use crate::definition::keys::Aspect;
use crate::definition::{StateIx, Trigger};
use crate::plan::BodyPlan;
pub(super) use crate::portable::aspect::{BODY_ENDED, BODY_RUNNING, BODY_WAITING};
use crate::portable::fault::LoopWatch;
use crate::portable::mail::Queue;
use crate::portable::scene::{Scene, Stamp};
use crate::{Event, Happening, Host, Observer, Status};

impl BodyPlan {
    pub(super) fn stands_after_end(&self) -> u32 {
        if self.repeats { BODY_WAITING } else { BODY_ENDED }
    }
}

impl Frame<'_> {
    #[inline]
    pub(super) fn stamp_slot(&self, body: &BodyPlan) -> usize {
        self.base + body.slot + 1
    }

    fn key_of_body(&self, body: &BodyPlan) -> u64 {
        self.path ^ self.plan.nodes[body.node as usize].key
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Asks the scene about a body's stamp, which it may change.
    #[inline(always)]
    pub(super) fn with_stamp<T>(
        &mut self,
        frame: &Frame<'a>,
        body: &BodyPlan,
        ask: impl FnOnce(&mut Scene<Event, super::post::Arrivals>, &mut Stamp) -> T,
    ) -> T {
        let slot = frame.stamp_slot(body);
        let mut stamp = Stamp(self.memory[slot]);
        let answer = ask(&mut self.scene, &mut stamp);
        self.memory[slot] = stamp.0;
        answer
    }

    /// Keeps the time to count from, in case the body does not begin until the next tick.
    pub(super) fn keep_body_carry(&mut self, frame: &Frame<'a>, body: &BodyPlan) {
        if let Some(slot) = frame.state_extra(body.state, Aspect::Carry) {
            self.memory.set_long(slot, self.scene.flow.carry());
        }
    }

    pub(super) fn body_carry(&self, frame: &Frame<'a>, body: &BodyPlan) -> u64 {
        let is_waiting = self.memory[frame.base + body.slot] == BODY_WAITING;
        frame.state_extra(body.state, Aspect::Carry).filter(|_| is_waiting).map_or(0, |slot| self.memory.long(slot))
    }

    /// Follows the entry steps of a body's state.
    pub(super) fn ready_body(&mut self, frame: &Frame<'a>, body: &BodyPlan) {
        self.keep_body_carry(frame, body);
        if body.member.is_none() {
            self.scene.arrive(frame.key_of_body(body));
        } else if self.with_stamp(frame, body, |scene, stamp| scene.begins_now(stamp)) {
            self.begin_member(frame, body);
        }
    }

    /// Comes before the exit steps of a body's state.
    pub(super) fn leave_body(&mut self, frame: &Frame<'a>, body: &BodyPlan) {
        if let Some(member) = self.running_member(frame, body.state) {
            self.leave_machine(&member, Happening::Stopped);
            self.conclude_stop(frame, body.node);
        } else if self.memory[frame.base + body.slot] == BODY_RUNNING {
            self.stop_node(frame, body.node);
        }
        self.scene.depart(frame.key_of_body(body));
    }

    /// A transition changes which states are active, so the walk starts again after a body ends.
    pub(super) fn run_bodies(&mut self, frame: &Frame<'a>, watch: &mut LoopWatch<'a>) -> Result<(), Halt> {
        let protects = !frame.plan.protectors.is_empty();
        // What waits for this machine goes first, once nothing in it is protected.
        while !(protects && self.is_blocking && !self.is_behaviour_protected(frame))
            && self.run_until_unsettled(frame, watch)?
        {
            self.settle(frame, watch)?;
        }
        Ok(())
    }

    /// Gives the family's bodies their ticks, until one may have moved it. False once none is left.
    fn run_until_unsettled(&mut self, frame: &Frame<'a>, watch: &mut LoopWatch<'a>) -> Result<bool, Halt> {
        let found = self.find_active(frame, 0, &mut |run, state| {
            let body = frame.plan.states[state as usize].runs.as_ref()?;
            if body.member.is_some() {
                let outcome = run.run_until_unsettled(&run.running_member(frame, state)?, watch);
                return outcome.map(|is_unsettled| is_unsettled.then_some(())).transpose();
            }
            let status = run.tick_body(frame, body)?;
            Some(run.follow_body(frame, state, status, watch))
        });
        found.transpose().map(|found| found.is_some())
    }

    /// Gives a body its tick if it is owed one. It answers how that stands if the machine must settle again.
    #[inline(always)]
    pub(super) fn tick_body(&mut self, frame: &Frame<'a>, body: &BodyPlan) -> Option<Status> {
        let slot = frame.base + body.slot;
        let stands = self.memory[slot];
        if stands == BODY_ENDED {
            return None;
        }
        if self.program.features.scene {
            return self.tick_body_in_scene(frame, body);
        }
        if !self.with_stamp(frame, body, |scene, stamp| scene.admit_plain(stamp)) {
            return None;
        }
        let status = self.tick_node(frame, body.node, stands == BODY_WAITING);
        self.memory[slot] = if status == Status::Running { BODY_RUNNING } else { body.stands_after_end() };
        let has_raised = || self.post.as_ref().is_some_and(|post| post.raised.count() > 0);
        (status != Status::Running && (body.unsettles || has_raised())).then_some(status)
    }

    #[inline(never)]
    fn tick_body_in_scene(&mut self, frame: &Frame<'a>, body: &BodyPlan) -> Option<Status> {
        let slot = frame.base + body.slot;
        let key = frame.key_of_body(body);
        let carry = self.body_carry(frame, body);
        if !self.with_stamp(frame, body, |scene, stamp| scene.admit(key, stamp, carry)) {
            return None;
        }
        let start = self.scene.flow;
        let is_awaited = self.scene.sitting.is_held_up && self.is_protected(frame, body.node);
        let begin = self.memory[slot] == BODY_WAITING;
        let status = self.blocking(is_awaited, |run| run.tick_node(frame, body.node, begin));
        if status == Status::Running {
            self.memory[slot] = BODY_RUNNING;
            let is_free = (is_awaited || self.is_blocking) && !self.is_protected(frame, body.node);
            return (is_free && frame.plan.nodes[body.node as usize].traits.protects).then_some(status);
        }
        self.memory[slot] = body.stands_after_end();
        if body.repeats {
            self.keep_body_carry(frame, body);
            self.scene.come_round(key, &start);
        }
        Some(status)
    }

    /// Takes the transition that a body's end sets off. Those that were waiting for the body go first.
    pub(super) fn follow_body(
        &mut self,
        frame: &Frame<'a>,
        state: StateIx,
        status: Status,
        watch: &mut LoopWatch<'a>,
    ) -> Result<(), Halt> {
        let awaits = |trigger: &Trigger| {
            let Trigger::BodyEnded(result) = trigger else { return false };
            status != Status::Running && result.is_none_or(|result| status == result.into())
        };
        match self.own_transition(frame, state, awaits) {
            Some(transition) if self.scene.sitting.is_held_up && !frame.plan.protectors.is_empty() => {
                self.put_off(frame, transition);
            }
            chosen => _ = self.take_one(frame, chosen, watch)?,
        }
        Ok(())
    }
}
