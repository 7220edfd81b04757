//! The machines that a machine's states call. They take their turns with it, as its own nested states would.

use super::bodies::{BODY_RUNNING, BODY_WAITING};
use super::machine::Halt;
use super::{Frame, Run};
use crate::definition::StateIx;
use crate::definition::keys::Aspect;
use crate::plan::BodyPlan;
use crate::portable::fault::LoopWatch;
use crate::portable::scene::Address;
use crate::{Event, Happening, Host, Observer};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// The machine that an active state calls, if that is running.
    #[inline]
    pub(super) fn running_member(&self, frame: &Frame<'a>, state: StateIx) -> Option<Frame<'a>> {
        let body = frame.plan.states[state as usize].runs.as_ref()?;
        let member = body.member.filter(|_| self.memory[frame.base + body.slot] == BODY_RUNNING)?;
        Some(frame.called(self.program, member, &frame.plan.nodes[body.node as usize]))
    }

    /// Visits the running members in document order, until the visitor finds something.
    fn find_member<T>(
        &mut self,
        frame: &Frame<'a>,
        mut visit: impl FnMut(&mut Self, &'a BodyPlan, &Frame<'a>) -> Option<T>,
    ) -> Option<T> {
        if !frame.plan.has_members {
            return None;
        }
        self.find_active(frame, 0, &mut |run, state| {
            let member = run.running_member(frame, state)?;
            visit(run, frame.plan.states[state as usize].runs.as_ref()?, &member)
        })
    }

    pub(super) fn begin_member(&mut self, frame: &Frame<'a>, body: &BodyPlan) {
        self.note_beginning(frame, frame.plan.nodes[body.node as usize].began);
        self.report_node(frame, &frame.behaviour.nodes[body.node as usize], Happening::Began);
        self.memory[frame.base + body.slot] = BODY_RUNNING;
        self.draw_seed(frame.node_extra(body.node, Aspect::RoundSeed));
        self.enter_member(frame, body);
    }

    fn enter_member(&mut self, frame: &Frame<'a>, body: &BodyPlan) {
        let Some(member) = self.running_member(frame, body.state) else { return };
        self.note_arguments(frame, body.node);
        self.pass_arguments(frame, &member, frame.behaviour.nodes[body.node as usize].kind.arguments());
        self.enter_machine(&member);
    }

    /// Opens the tick of a family that was running.
    pub(super) fn resume_family(&mut self, frame: &Frame<'a>) {
        if O::EXPLAINING {
            self.find_active(frame, 0, &mut |run, state| {
                if state != 0 {
                    run.report_state(frame, state, Happening::Resumed);
                }
                None::<()>
            });
        }
        self.find_member(frame, |run, body, member| {
            run.report_node(frame, &frame.behaviour.nodes[body.node as usize], Happening::Resumed);
            run.resume_family(member);
            None::<()>
        });
        if self.memory[frame.base + frame.plan.is_whole] == 0 {
            self.complete(frame);
        }
    }

    /// Begins the first member that has waited since an earlier tick, or whose arguments have changed.
    pub(super) fn begin_members(&mut self, frame: &Frame<'a>) -> bool {
        let begin = |run: &mut Self, state: StateIx| {
            let body = frame.plan.states[state as usize].runs.as_ref().filter(|body| body.member.is_some())?;
            if let Some(member) = run.running_member(frame, state) {
                return (run.restart_member(frame, body, &member) || run.begin_members(&member)).then_some(());
            }
            let is_waiting = run.memory[frame.base + body.slot] == BODY_WAITING;
            (is_waiting && run.with_stamp(frame, body, |scene, stamp| scene.begins_late(stamp))).then(|| {
                run.scene.start_over(run.body_carry(frame, body));
                run.begin_member(frame, body);
            })
        };
        frame.plan.has_members && self.find_active(frame, 0, &mut { begin }).is_some()
    }

    fn restart_member(&mut self, frame: &Frame<'a>, body: &BodyPlan, member: &Frame<'a>) -> bool {
        let restarts = self.have_arguments_changed(frame, body.node)
            && !self.is_protected_inside(frame, body.node)
            && self.with_stamp(frame, body, |scene, stamp| scene.begins_late(stamp));
        if restarts {
            self.scene.start_over(0);
            self.leave_machine(member, Happening::Stopped);
            self.enter_member(frame, body);
        }
        restarts
    }

    /// Takes one step that needs no event in the first member that has one. A member's end is such a step.
    pub(super) fn advance_members(&mut self, frame: &Frame<'a>, watch: &mut LoopWatch<'a>) -> Result<bool, Halt> {
        let found = self.find_member(frame, |run, body, member| match run.result_of_machine(member) {
            Some(result) => Some(run.end_member(frame, body, member, result, watch)),
            None => run.advance(member, watch).map(|has_moved| has_moved.then_some(())).transpose(),
        });
        found.transpose().map(|found| found.is_some())
    }

    fn end_member(
        &mut self,
        frame: &Frame<'a>,
        body: &BodyPlan,
        member: &Frame<'a>,
        result: bool,
        watch: &mut LoopWatch<'a>,
    ) -> Result<(), Halt> {
        let node = &frame.behaviour.nodes[body.node as usize];
        self.leave_machine(member, Happening::Ended(result));
        let status = self.put_call_outputs(frame, member, node.kind.outputs(), result.into());
        self.report_node(frame, node, Happening::Ended(result));
        self.memory[frame.base + body.slot] = body.stands_after_end();
        self.with_stamp(frame, body, |scene, stamp| scene.note_ending(stamp));
        self.keep_body_carry(frame, body);
        self.follow_body(frame, body.state, status, watch)
    }

    pub(super) fn offer_to_members(
        &mut self,
        frame: &Frame<'a>,
        event: &Event,
        address: Address,
        watch: &mut LoopWatch<'a>,
    ) -> Result<(), Halt> {
        let halt = self.find_member(frame, |run, body, member| {
            let is_offered = run.with_stamp(frame, body, |scene, stamp| scene.is_offered(*stamp, member.path, address));
            is_offered.then(|| run.offer(member, event, address, watch).err()).flatten()
        });
        halt.map_or(Ok(()), Err)
    }
}
