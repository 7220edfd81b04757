//! The nodes that count time: Wait, Time limit and Cooldown.

use super::{Frame, Run};
use crate::definition::{ExprIx, NodeIx, NodeKind};
use crate::observer::Hindrance;
use crate::{Host, Observer, Status};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// The time at which a timer that begins here is due.
    pub(super) fn time_after(&mut self, frame: &Frame<'a>, seconds: ExprIx) -> u64 {
        let length_ms = self.milliseconds(frame, seconds);
        self.scene.flow.time_after(self.now, length_ms)
    }

    pub(super) fn start_timer(&mut self, frame: &Frame<'a>, slot: usize, seconds: ExprIx) {
        let due = self.time_after(frame, seconds);
        self.memory.set_long(slot, due);
    }

    /// Whether a Wait's time is over.
    pub(super) fn waits_out(
        &mut self,
        frame: &Frame<'a>,
        slot: usize,
        seconds: ExprIx,
        up_to: Option<ExprIx>,
        begin: bool,
    ) -> bool {
        match up_to {
            Some(most) if begin => {
                self.note_deed();
                let least = self.milliseconds(frame, seconds);
                let most = self.milliseconds(frame, most);
                let length_ms = self.random.between(least, most);
                self.memory.set_long(slot, self.scene.flow.time_after(self.now, length_ms));
            }
            None if begin => self.start_timer(frame, slot, seconds),
            _ => {}
        }
        let due = self.memory.long(slot);
        let has_come = self.has_come(due);
        if has_come && !begin {
            self.scene.flow.came_due(due);
        }
        has_come
    }

    pub(super) fn tick_time_limit(&mut self, frame: &Frame<'a>, index: NodeIx, seconds: ExprIx, begin: bool) -> Status {
        let place = &frame.plan.nodes[index as usize];
        if begin {
            self.start_timer(frame, frame.base + place.slot, seconds);
        }
        let due = self.memory.long(frame.base + place.slot);
        let tick = |run: &mut Self| run.tick_node(frame, place.children[0], begin);
        self.tick_unless(frame, index, |run| run.has_come(due), tick).unwrap_or_else(|| {
            if !begin {
                self.scene.flow.came_due(due);
            }
            self.give_up(frame, index, begin)
        })
    }

    pub(super) fn tick_cooldown(
        &mut self,
        frame: &Frame<'a>,
        index: NodeIx,
        seconds: ExprIx,
        after_success: bool,
        begin: bool,
    ) -> Status {
        let place = &frame.plan.nodes[index as usize];
        let slot = frame.base + place.slot;
        let since = self.scene.flow.since;
        let deeds = self.deeds;
        if begin {
            if self.is_cooling(frame, index) {
                return Status::Failure;
            }
            self.scene.flow.cooled(self.memory.long(slot));
        }
        let status = self.tick_node(frame, place.children[0], begin);
        if begin && self.failed_idle(status, deeds) {
            self.scene.flow.since = since;
        } else if status == Status::Success || (status == Status::Failure && !after_success) {
            self.start_timer(frame, slot, seconds);
        }
        status
    }

    /// Whether the node is a Cooldown that is counting.
    pub(super) fn is_cooling(&mut self, frame: &Frame<'a>, index: NodeIx) -> bool {
        if !matches!(frame.behaviour.nodes[index as usize].kind, NodeKind::Cooldown { .. }) {
            return false;
        }
        let is_cooling = !self.has_come(self.memory.long(frame.base + frame.plan.nodes[index as usize].slot));
        if is_cooling {
            self.report_hindrance(frame, Hindrance::Cooling(index));
        }
        is_cooling
    }
}
