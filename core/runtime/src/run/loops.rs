//! The nodes that go round: continuous ones, Repeat and For each.

use super::{Frame, Run};
use crate::definition::keys::Aspect;
use crate::definition::{Continuous, ExprIx, ForEach, NodeIx};
use crate::portable::visits::Visits;
use crate::{Fault, Host, Observer, Status};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// A round that follows one of the last tick counts from the time that this left over.
    fn take_carry(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) {
        if let Some(slot) = frame.node_extra(index, Aspect::Carry) {
            if !begin && self.memory.long(slot) != 0 {
                self.scene.flow.since = self.memory.long(slot);
            }
            self.memory.set_long(slot, 0);
        }
    }

    fn keep_carry(&mut self, frame: &Frame<'a>, index: NodeIx) {
        if let Some(slot) = frame.node_extra(index, Aspect::Carry) {
            self.memory.set_long(slot, self.scene.flow.carry());
        }
    }

    /// Runs a loop, which goes round only for the further events of its own Waits.
    #[inline]
    fn looping(
        &mut self,
        frame: &Frame<'a>,
        index: NodeIx,
        begin: bool,
        run: impl FnOnce(&mut Self) -> Status,
    ) -> Status {
        self.take_carry(frame, index, begin);
        let outer = self.scene.flow.further.take();
        let status = run(self);
        self.scene.flow.recall_further(outer);
        status
    }

    pub(super) fn tick_continuous(
        &mut self,
        frame: &Frame<'a>,
        index: NodeIx,
        continuous: Continuous,
        begin: bool,
    ) -> Status {
        let inside = frame.base + frame.plan.nodes[index as usize].inside;
        let is_over = |run: &mut Self| continuous.until.is_some_and(|until| run.test(frame, until));
        let round = |run: &mut Self| {
            let status = run.tick_kind(frame, index, run.memory[inside] == 0);
            run.memory[inside] = u32::from(status == Status::Running);
            if status == Status::Failure && !continuous.keep_trying { Status::Failure } else { Status::Running }
        };
        self.looping(frame, index, begin, |run| {
            loop {
                let Some(status) = run.tick_unless(frame, index, is_over, round) else {
                    run.stop_inside(frame, index);
                    return Status::Success;
                };
                if status != Status::Running || run.memory[inside] != 0 {
                    return status;
                }
                let pauses = run.is_blocking && frame.plan.nodes[index as usize].traits.protects_inside;
                if pauses || !run.scene.flow.goes_again() {
                    run.keep_carry(frame, index);
                    return status;
                }
            }
        })
    }

    /// Its words are whether a round is under way, and the rounds left.
    pub(super) fn tick_repeat(
        &mut self,
        frame: &Frame<'a>,
        index: NodeIx,
        times: ExprIx,
        retry: bool,
        begin: bool,
    ) -> Status {
        let place = &frame.plan.nodes[index as usize];
        let under_way = frame.base + place.slot;
        let left = under_way + 1;
        let goes_on = Status::from(!retry);
        if begin {
            self.memory[left] = self.evaluate(frame, times).as_whole().max(0) as u32;
        }
        self.looping(frame, index, begin, |run| {
            while run.memory[left] > 0 {
                let begin_round = run.memory[under_way] == 0;
                let status = run.tick_node(frame, place.children[0], begin_round);
                run.memory[under_way] = u32::from(status == Status::Running);
                if status != goes_on {
                    return status;
                }
                run.memory[left] -= 1;
                let pauses = run.pauses_after(frame, place.children[0]);
                if run.memory[left] > 0 && (pauses || (!run.scene.flow.goes_again() && begin_round)) {
                    run.keep_carry(frame, index);
                    return Status::Running;
                }
            }
            goes_on
        })
    }

    /// Its words are whether a round is under way, and its visits.
    pub(super) fn tick_for_each(&mut self, frame: &Frame<'a>, index: NodeIx, each: ForEach, begin: bool) -> Status {
        let under_way = frame.base + frame.plan.nodes[index as usize].slot;
        if begin {
            self.list_visits(frame, index, each);
        }
        loop {
            let begin_round = self.memory[under_way] == 0;
            if begin_round {
                let Some(thing) = self.visits(frame, index).visit_next() else { return Status::Success };
                self.note_deed();
                self.assign(frame, each.variable, thing.into());
            }
            let status = self.tick_node(frame, each.child, begin_round);
            self.memory[under_way] = u32::from(status == Status::Running);
            if status != Status::Success {
                return status;
            }
            if self.pauses_after(frame, each.child) && !self.visits(frame, index).is_through() {
                return Status::Running;
            }
        }
    }

    fn visits(&mut self, frame: &Frame<'a>, index: NodeIx) -> Visits<&mut [u32]> {
        Visits(&mut self.memory.words_mut()[frame.visits(index)])
    }

    fn list_visits(&mut self, frame: &Frame<'a>, index: NodeIx, each: ForEach) {
        self.visits(frame, index).forget_all();
        let mut fits = true;
        self.each_passing(frame, each.things, each.filter, |run, thing| {
            fits &= run.visits(frame, index).enlist_thing(thing);
        });
        if !fits {
            let node = &frame.behaviour.nodes[index as usize].name;
            self.host.fault(Fault::TooManyThings { node, capacity: each.at_most as usize });
        }
    }
}

impl Frame<'_> {
    /// The words of a For each's list.
    pub(crate) fn visits(&self, node: NodeIx) -> std::ops::Range<usize> {
        let place = &self.plan.nodes[node as usize];
        self.base + place.slot + 1..self.base + place.inside
    }
}
