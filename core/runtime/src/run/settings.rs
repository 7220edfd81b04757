//! What a node's settings do around its work, and the record of whether anything has been done.

use super::{Frame, Run};
use crate::definition::keys::Aspect;
use crate::definition::words::words_of;
use crate::definition::{NodeIx, NodeKind, Parameter};
use crate::observer::Hindrance;
use crate::portable::save::fingerprint;
use crate::{Host, Observer, Status};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Comes just before an action is started, a variable set, an event sent or a number drawn.
    #[inline]
    pub(super) fn note_deed(&mut self) {
        self.deeds = self.deeds.wrapping_add(1);
        if self.giving_way.is_some() {
            self.give_way();
        }
    }

    /// Whether a node that began at this count of deeds was false before it had done anything.
    pub(super) fn failed_idle(&self, status: Status, deeds: u32) -> bool {
        status == Status::Failure && self.deeds == deeds
    }

    #[inline]
    pub(super) fn draw_seed(&mut self, slot: Option<usize>) {
        if let Some(slot) = slot {
            self.note_deed();
            self.memory.set_long(slot, self.random.bits());
        }
    }

    /// Whether a node has run as often as it may.
    pub(super) fn is_spent(&mut self, frame: &Frame<'a>, index: NodeIx) -> bool {
        let Some(limit) = frame.behaviour.nodes[index as usize].settings.run_limit else { return false };
        let is_spent = frame.node_extra(index, Aspect::Runs).is_some_and(|slot| self.memory[slot] >= limit);
        if is_spent {
            self.report_hindrance(frame, Hindrance::Spent(index));
        }
        is_spent
    }

    /// Whether a Priority or a Weighted choice leaves out a child, which would be false at once.
    pub(super) fn is_unavailable(&mut self, frame: &Frame<'a>, child: NodeIx) -> bool {
        self.is_cooling(frame, child) || self.is_spent(frame, child)
    }

    pub(super) fn tick_wrapped(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let settings = &frame.behaviour.nodes[index as usize].settings;
        if begin && self.is_spent(frame, index) {
            return settings.forced.unwrap_or(false).into();
        }
        let deeds = self.deeds;
        let was_blocking = self.is_blocking;
        self.is_blocking &= !settings.uninterruptible;
        let status = self.tick_bare(frame, index, begin);
        self.is_blocking = was_blocking;
        if status == Status::Running {
            self.set_extra(frame.node_extra(index, Aspect::Protected), 1);
            return status;
        }
        if !(begin && self.failed_idle(status, deeds)) {
            self.wrap_up(frame, index);
        }
        settings.forced.map_or(status, Status::from)
    }

    /// Follows a run of a node, however it ended.
    pub(super) fn wrap_up(&mut self, frame: &Frame<'a>, index: NodeIx) {
        self.set_extra(frame.node_extra(index, Aspect::Protected), 0);
        if let Some(slot) = frame.node_extra(index, Aspect::Runs) {
            self.memory[slot] = self.memory[slot].saturating_add(1);
        }
        self.run_steps(frame, &frame.behaviour.nodes[index as usize].settings.clean_up);
    }

    #[inline]
    pub(super) fn set_extra(&mut self, slot: Option<usize>, word: u32) {
        if let Some(slot) = slot {
            self.memory[slot] = word;
        }
    }

    pub(super) fn tick_restarting(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        if !begin {
            let have_changed = |run: &mut Self| run.have_arguments_changed(frame, index);
            if let Some(status) = self.tick_unless(frame, index, have_changed, |run| run.invoke(frame, index, false)) {
                return status;
            }
            self.stop_kind(frame, index);
        }
        if matches!(frame.behaviour.nodes[index as usize].kind, NodeKind::Action(_)) {
            // Whatever gives way to it can change its arguments.
            self.note_deed();
        }
        self.note_arguments(frame, index);
        self.invoke(frame, index, true)
    }

    pub(super) fn note_arguments(&mut self, frame: &Frame<'a>, index: NodeIx) {
        if let Some(slot) = frame.node_extra(index, Aspect::Arguments) {
            let fingerprint = self.fingerprint_of_arguments(frame, index);
            self.memory.set_long(slot, fingerprint);
        }
    }

    /// Where the setting came while the node was running, the arguments are taken as they now stand.
    pub(super) fn have_arguments_changed(&mut self, frame: &Frame<'a>, index: NodeIx) -> bool {
        let Some(slot) = frame.node_extra(index, Aspect::Arguments) else { return false };
        let fingerprint = self.fingerprint_of_arguments(frame, index);
        if self.memory.long(slot) == 0 {
            self.memory.set_long(slot, fingerprint);
        }
        self.memory.long(slot) != fingerprint
    }

    fn fingerprint_of_arguments(&mut self, frame: &Frame<'a>, index: NodeIx) -> u64 {
        let definition = &self.program.definition;
        let kind = &frame.behaviour.nodes[index as usize].kind;
        let declared = |place: usize| {
            if let NodeKind::Action(call) = kind {
                let Parameter { ty, range, .. } = definition.actions[call.action.index()].parameters[place];
                return Some((ty, range));
            }
            let parameter = &definition.behaviours[kind.called()? as usize].scope.variables[place];
            Some((parameter.ty, parameter.range))
        };
        fingerprint(kind.arguments().iter().enumerate().filter_map(|(place, &argument)| {
            let (ty, range) = declared(place)?;
            Some(words_of(definition, ty, self.evaluate(frame, argument).conform(ty, range)))
        }))
    }
}
