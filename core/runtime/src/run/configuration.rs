//! Which states of a machine are active, and entering and leaving them in the order of SCXML's Appendix D.
//!
//! The active states form a tree, so both orders fall out of a walk: no set is built or sorted.

use super::bodies::BODY_WAITING;
use super::{Frame, Run};
use crate::definition::keys::Aspect;
use crate::definition::{StateIx, StateKind, Trigger};
use crate::plan::{Inside, TIME};
use crate::portable::aspect::TIMER_TO_START;
use crate::portable::scene::Address;
use crate::{Event, Happening, Host, Observer, Part};

/// How the inside of a state is entered.
#[derive(Clone, Copy)]
enum Course<'a> {
    /// Towards any of these that lie inside it, and otherwise by its initial states.
    Towards(&'a [StateIx]),
    /// As this deep history recorded.
    Recorded(StateIx),
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn children(&self, state: StateIx) -> &'a [StateIx] {
        &self.plan.chart.children[state as usize]
    }

    #[inline]
    pub(crate) fn child_slot(&self, state: StateIx) -> usize {
        self.base + self.plan.states[state as usize].child
    }

    /// Where a history keeps the active child of `state`.
    pub(crate) fn record_slot(&self, history: StateIx, state: StateIx) -> usize {
        let parent = self.behaviour.states[history as usize].parent;
        self.base + self.plan.states[history as usize].record + (state - parent) as usize
    }

    #[inline]
    pub(crate) fn kind(&self, state: StateIx) -> StateKind {
        self.behaviour.states[state as usize].kind
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Regions are entered from first to last and left from last to first, so the active ones are a prefix.
    pub(super) fn is_active(&self, frame: &Frame<'a>, state: StateIx) -> bool {
        let parent = frame.behaviour.states[state as usize].parent;
        if state == 0 || frame.kind(state).is_history() {
            return false;
        }
        let child = self.memory[frame.child_slot(parent)];
        if frame.kind(parent) == StateKind::Parallel { state <= child } else { state == child }
    }

    /// Visits an active state and the active ones inside it in document order, until the visitor finds something.
    #[inline(always)]
    pub(super) fn find_active<T>(
        &mut self,
        frame: &Frame<'a>,
        mut state: StateIx,
        visit: &mut impl FnMut(&mut Self, StateIx) -> Option<T>,
    ) -> Option<T> {
        loop {
            if let Some(found) = visit(self, state) {
                return Some(found);
            }
            let place = &frame.plan.states[state as usize];
            match place.inside {
                Inside::Nothing => return None,
                Inside::Regions => return self.find_in_regions(frame, state, visit),
                Inside::OneChild => {}
            }
            state = Some(self.memory[frame.base + place.child]).filter(|&child| child != 0)?;
        }
    }

    #[inline(never)]
    fn find_in_regions<T>(
        &mut self,
        frame: &Frame<'a>,
        state: StateIx,
        visit: &mut impl FnMut(&mut Self, StateIx) -> Option<T>,
    ) -> Option<T> {
        frame.children(state).iter().find_map(|&region| self.find_active(frame, region, visit))
    }

    pub(super) fn report_state(&mut self, frame: &Frame<'a>, index: StateIx, happening: Happening) {
        if O::WATCHING {
            let state = &frame.behaviour.states[index as usize];
            let part = if frame.children(index).is_empty() { Part::InnermostState } else { Part::OuterState };
            self.report(frame, happening, part, &state.id, &state.name);
        }
    }

    pub(super) fn leave_inside(&mut self, frame: &Frame<'a>, state: StateIx, how: Happening) {
        let (children, slot) = (frame.children(state), frame.child_slot(state));
        if children.is_empty() || self.memory[slot] == 0 {
            return;
        }
        if frame.kind(state) == StateKind::Parallel {
            for (place, &region) in children.iter().enumerate().rev() {
                self.leave(frame, region, how);
                self.memory[slot] = place.checked_sub(1).map_or(0, |before| children[before]);
            }
        } else {
            self.leave(frame, self.memory[slot], how);
            self.memory[slot] = 0;
        }
    }

    fn leave(&mut self, frame: &Frame<'a>, index: StateIx, how: Happening) {
        let state = &frame.behaviour.states[index as usize];
        self.record_histories(frame, index);
        self.leave_inside(frame, index, how);
        if let Some(body) = &frame.plan.states[index as usize].runs {
            self.leave_body(frame, body);
        }
        if !frame.plan.protectors.is_empty() {
            self.disarm(frame, index);
        }
        self.run_steps(frame, &state.exit);
        self.report_state(frame, index, how);
    }

    pub(super) fn record_histories(&mut self, frame: &Frame<'a>, state: StateIx) {
        for &history in &frame.plan.chart.histories[state as usize] {
            self.record(frame, history, state);
        }
    }

    fn record(&mut self, frame: &Frame<'a>, history: StateIx, parent: StateIx) {
        if frame.kind(history) == StateKind::DeepHistory {
            // A patch can lead it into states that are not active now, and generated code remembers nothing of those.
            let last = frame.plan.chart.last[parent as usize];
            self.memory.words_mut()[frame.record_slot(history, parent)..=frame.record_slot(history, last)].fill(0);
        }
        self.find_active(frame, parent, &mut |run, state| {
            if !frame.children(state).is_empty() {
                run.memory[frame.record_slot(history, state)] = run.memory[frame.child_slot(state)];
            }
            (frame.kind(history) == StateKind::ShallowHistory).then_some(())
        });
    }

    pub(super) fn forget_history(&mut self, frame: &Frame<'a>) {
        for (parent, histories) in frame.plan.chart.histories.iter().enumerate() {
            for &history in histories {
                self.memory[frame.record_slot(history, parent as StateIx)] = 0;
            }
        }
    }

    pub(super) fn enter_machine(&mut self, frame: &Frame<'a>) {
        self.memory[frame.base + frame.plan.is_whole] = 1;
        self.enter_inside(frame, 0, Course::Towards(&[]), true);
    }

    pub(super) fn enter_targets(&mut self, frame: &Frame<'a>, domain: StateIx, targets: &'a [StateIx]) {
        self.enter_inside(frame, domain, Course::Towards(targets), false);
    }

    fn enter(&mut self, frame: &Frame<'a>, index: StateIx, course: Course<'a>) {
        let (state, place) = (&frame.behaviour.states[index as usize], &frame.plan.states[index as usize]);
        self.memory[frame.child_slot(state.parent)] = index;
        self.note_beginning(frame, place.began);
        if state.body.is_some() {
            self.memory[frame.base + place.body] = BODY_WAITING;
        }
        self.report_state(frame, index, Happening::Began);
        self.draw_seed(frame.state_extra(index, Aspect::Seed));
        self.run_steps(frame, &state.entry);
        if frame.plan.has_timers {
            self.start_timers(frame, index, true);
        }
        if let Some(body) = &place.runs {
            self.ready_body(frame, body);
        }
        if state.kind.is_final() && state.parent != 0 {
            self.announce_done(frame, state.parent);
        }
        self.enter_inside(frame, index, course, true);
    }

    /// Appendix D runs the steps of a history's default only when the history's parent is itself entered.
    fn enter_inside(&mut self, frame: &Frame<'a>, index: StateIx, mut course: Course<'a>, just_entered: bool) {
        let (children, states) = (frame.children(index), &frame.behaviour.states);
        let Some(&first) = children.first() else { return };
        let towards = |targets| frame.plan.chart.child_towards(frame.behaviour, index, targets);
        let mut next = match course {
            Course::Recorded(_) if frame.kind(index) == StateKind::Parallel => Some(first),
            Course::Recorded(history) => {
                Some(self.memory[frame.record_slot(history, index)]).filter(|&child| child != 0)
            }
            Course::Towards(targets) => towards(targets),
        };
        if next.is_none() {
            self.run_steps(frame, &states[index as usize].initial_steps);
            course = Course::Towards(&states[index as usize].initial);
            next = towards(&states[index as usize].initial);
        }
        if let Some(history) = next.filter(|&next| frame.kind(next).is_history()) {
            let (recorded, default) = (self.memory[frame.record_slot(history, index)], &states[history as usize]);
            (next, course) = match (recorded, default.kind) {
                (0, _) => (towards(&default.initial), Course::Towards(&default.initial)),
                (_, StateKind::DeepHistory) => (Some(recorded), Course::Recorded(history)),
                _ => (Some(recorded), Course::Towards(&[])),
            };
            if recorded == 0 && just_entered {
                self.run_steps(frame, &default.initial_steps);
            }
        }
        if frame.kind(index) == StateKind::Parallel {
            children.iter().for_each(|&region| self.enter(frame, region, course));
        } else {
            self.enter(frame, next.unwrap_or(first), course);
        }
    }

    /// Starts what a patch has added to the active states, or left empty in them.
    pub(super) fn complete(&mut self, frame: &Frame<'a>) {
        self.memory[frame.base + frame.plan.is_whole] = 1;
        self.find_active(frame, 0, &mut |run, state| {
            run.start_timers(frame, state, false);
            if !frame.children(state).is_empty() && run.memory[frame.child_slot(state)] == 0 {
                run.enter_inside(frame, state, Course::Towards(&[]), true);
            }
            None::<()>
        });
    }

    fn start_timers(&mut self, frame: &Frame<'a>, state: StateIx, all: bool) {
        for &transition in &frame.plan.chart.transitions[state as usize] {
            let slot = frame.base + frame.plan.timers[transition as usize];
            if let Trigger::After(seconds) = frame.behaviour.transitions[transition as usize].trigger
                && (all || self.memory.long(slot + TIME) == TIMER_TO_START)
            {
                let at = self.time_after(frame, seconds);
                self.memory.set_long(slot, at);
                self.memory.set_long(slot + TIME, self.post.as_mut().map_or(0, |post| post.due_at(at).order));
            }
        }
    }

    fn announce_done(&mut self, frame: &Frame<'a>, parent: StateIx) {
        let states = &frame.behaviour.states;
        let outer = states[parent as usize].parent;
        let all_regions = frame.kind(outer) == StateKind::Parallel && self.has_finished(frame, outer);
        for state in [Some(parent), all_regions.then_some(outer)].into_iter().flatten() {
            if let Some(done) = states[state as usize].done {
                self.raise(Event::new(done, &[]), Address::Only(frame.path));
            }
        }
    }

    pub(super) fn has_finished(&self, frame: &Frame<'a>, state: StateIx) -> bool {
        let children = frame.children(state);
        if frame.kind(state) == StateKind::Parallel {
            children.iter().all(|&region| self.has_finished(frame, region))
        } else {
            !children.is_empty() && frame.kind(self.memory[frame.child_slot(state)]).is_final()
        }
    }
}
