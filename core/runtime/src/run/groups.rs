//! Groups, and Weighted choice. A slot that is past the last child means that none runs.

use super::{Frame, Run};
use crate::definition::keys::Aspect;
use crate::definition::{ExprIx, NodeIx, NodeKind, Order};
use crate::plan::NodePlan;
use crate::portable::aspect::CHILD_TO_BEGIN;
use crate::portable::flow::Fork;
use crate::portable::marks::{self, HAS_DECIDED, HAS_RUN, UNMARKED};
use crate::portable::random::{total_weight, weight_at};
use crate::{Host, Observer, Status};

/// Set in a group's slot once a child has given the result that decides it.
pub(crate) const DECIDED: u32 = 1 << 31;

#[derive(Clone, Copy)]
struct Group<'a> {
    slot: usize,
    /// The result of a child that settles the group's own: false for AND, true for OR.
    deciding: Status,
    stop_early: bool,
    order: Order,
    resumes: bool,
    ends_with_first: bool,
    children: &'a [NodeIx],
}

impl<'a> Group<'a> {
    #[inline]
    fn at(frame: &Frame<'a>, index: NodeIx) -> Option<Self> {
        let NodeKind::Group { any, stop_early, order, resumes, ends_with_first, ref children, .. } =
            frame.behaviour.nodes[index as usize].kind
        else {
            return None;
        };
        let slot = frame.base + frame.plan.nodes[index as usize].slot;
        Some(Self { slot, deciding: any.into(), stop_early, order, resumes, ends_with_first, children })
    }

    fn mark_for(&self, status: Status) -> u32 {
        if status == self.deciding { HAS_DECIDED } else { HAS_RUN }
    }

    fn result(&self, is_decided: bool) -> Status {
        if is_decided { self.deciding } else { !self.deciding }
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// There are none for a node that keeps none.
    pub(super) fn marks(&mut self, frame: &Frame<'a>, index: NodeIx) -> &mut [u32] {
        &mut self.memory.words_mut()[frame.marks(index)]
    }

    #[inline(never)]
    pub(super) fn tick_in_order(
        &mut self,
        frame: &Frame<'a>,
        place: &'a NodePlan,
        deciding: Status,
        stop_early: bool,
        mut begin: bool,
    ) -> Status {
        let slot = frame.base + place.slot;
        let word = if begin { 0 } else { self.memory[slot] };
        let mut decided = word & DECIDED;
        begin |= word & CHILD_TO_BEGIN != 0;
        let mut cursor = word & !(DECIDED | CHILD_TO_BEGIN);
        while let Some(&child) = place.children.get(cursor as usize) {
            let status = self.tick_node(frame, child, begin);
            if status == Status::Running {
                self.memory[slot] = cursor | decided;
                return status;
            }
            if status == deciding {
                if stop_early {
                    return status;
                }
                decided = DECIDED;
            }
            cursor += 1;
            begin = true;
        }
        if decided != 0 { deciding } else { !deciding }
    }

    /// A group in order whose marks say which children have had their turn.
    pub(super) fn tick_marked(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let Some(group) = Group::at(frame, index) else { return Status::Failure };
        let takes_turns = group.order == Order::TakingTurns;
        let starts_over = if takes_turns { !marks::any_left(self.marks(frame, index)) } else { !group.resumes };
        if begin && starts_over {
            self.marks(frame, index).fill(UNMARKED);
        }
        let mut begin = begin || self.memory[group.slot] as usize >= group.children.len();
        loop {
            if begin {
                let draws = group.order == Order::Shuffled && marks::needs_draw(self.marks(frame, index));
                if draws {
                    self.note_deed();
                }
                let own = &mut self.memory.words_mut()[frame.marks(index)];
                let Some(next) = marks::begin_next(own, draws.then_some(&mut *self.random)) else {
                    return group.result(marks::wind_up(own));
                };
                self.memory[group.slot] = next as u32;
            }
            let current = self.memory[group.slot] as usize;
            let status = self.tick_node(frame, group.children[current], begin);
            if status == Status::Running {
                return status;
            }
            self.marks(frame, index)[current] = group.mark_for(status);
            if takes_turns {
                return status;
            }
            if status == group.deciding && group.stop_early {
                self.marks(frame, index).fill(UNMARKED);
                return status;
            }
            if self.pauses_after(frame, group.children[current]) && marks::any_left(self.marks(frame, index)) {
                self.memory[group.slot] = group.children.len() as u32;
                return Status::Running;
            }
            begin = true;
        }
    }

    pub(super) fn stop_in_order(&mut self, frame: &Frame<'a>, index: NodeIx) {
        let Some(group) = Group::at(frame, index) else { return };
        let current = (self.memory[group.slot] & !DECIDED) as usize;
        self.stop_child(frame, group.children.get(current));
        if let Some(mark) = self.marks(frame, index).get_mut(current).filter(|_| !group.resumes) {
            *mark = HAS_RUN;
        }
    }

    /// After the group's own word comes one for each child, set while the child is running.
    ///
    /// A group that is decided while a child cannot be interrupted is closing: it keeps its result until that ends.
    pub(super) fn tick_together(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let Some(group) = Group::at(frame, index) else { return Status::Failure };
        let kept = frame.node_extra(index, Aspect::Closing);
        if begin {
            self.memory[group.slot] = if self.marks(frame, index).contains(&HAS_DECIDED) { DECIDED } else { 0 };
            self.set_extra(kept, 0);
        }
        let mut closing = kept.and_then(|slot| self.memory[slot].checked_sub(1)).map(|word| Status::from(word != 0));
        let mut fork = Fork::at(self.scene.flow);
        let mut decided_since = None;
        for (place, &child) in group.children.iter().enumerate() {
            let flag = group.slot + 1 + place;
            let has_run = begin && self.marks(frame, index).get(place).is_some_and(|&mark| mark != UNMARKED);
            if if begin { has_run || closing.is_some() } else { self.memory[flag] == 0 } {
                continue;
            }
            self.scene.flow = fork.start;
            let status = self.blocking(closing.is_some(), |run| run.tick_node(frame, child, begin));
            self.memory[flag] = u32::from(status == Status::Running);
            fork.gather(&self.scene.flow, status != Status::Running);
            if status == Status::Running || closing.is_some() {
                continue;
            }
            if let Some(mark) = self.marks(frame, index).get_mut(place) {
                *mark = group.mark_for(status);
            }
            if (place == 0 && group.ends_with_first) || (status == group.deciding && group.stop_early) {
                closing = Some(status);
                decided_since = Some(self.scene.flow.since);
                self.set_extra(kept, 1 + u32::from(status == Status::Success));
                self.marks(frame, index).fill(UNMARKED);
                self.stop_together(frame, index, |run, child| !run.is_protected(frame, child));
            } else if status == group.deciding {
                self.memory[group.slot] = DECIDED;
            }
        }
        self.scene.flow = decided_since.map_or_else(|| fork.joined(), |since| fork.decided_at(since));
        if closing.is_some() && kept.is_some() {
            self.stop_together(frame, index, |run, child| !run.is_protected(frame, child));
        }
        if self.memory.words()[group.slot + 1..][..group.children.len()].contains(&1) {
            return Status::Running;
        }
        self.marks(frame, index).fill(UNMARKED);
        closing.unwrap_or(group.result(self.memory[group.slot] == DECIDED))
    }

    /// Stops those of the running children that pass a test, from right to left.
    pub(super) fn stop_together(&mut self, frame: &Frame<'a>, index: NodeIx, test: impl Fn(&Self, NodeIx) -> bool) {
        let group = &frame.plan.nodes[index as usize];
        for (place, &child) in group.children.iter().enumerate().rev() {
            let flag = frame.base + group.slot + 1 + place;
            if self.memory[flag] != 0 && test(self, child) {
                self.memory[flag] = 0;
                self.stop_node(frame, child);
            }
        }
    }

    pub(super) fn tick_weighted_choice(
        &mut self,
        frame: &Frame<'a>,
        index: NodeIx,
        options: &[(ExprIx, NodeIx)],
        begin: bool,
    ) -> Status {
        let slot = frame.base + frame.plan.nodes[index as usize].slot;
        if begin {
            self.marks(frame, index).fill(UNMARKED);
        }
        let mut begin = begin || self.memory[slot] as usize >= options.len();
        loop {
            if begin {
                let Some(drawn) = self.draw_option(frame, index, options) else { return Status::Failure };
                self.memory[slot] = drawn as u32;
            }
            let current = self.memory[slot] as usize;
            let status = self.tick_node(frame, options[current].1, begin);
            match self.marks(frame, index).get_mut(current) {
                Some(mark) if status == Status::Failure => *mark = HAS_RUN,
                _ => return status,
            }
            if self.pauses_after(frame, options[current].1) {
                self.memory[slot] = options.len() as u32;
                return Status::Running;
            }
            begin = true;
        }
    }

    fn draw_option(&mut self, frame: &Frame<'a>, index: NodeIx, options: &[(ExprIx, NodeIx)]) -> Option<usize> {
        let weigh = |run: &mut Self, place: usize| {
            let (weight, child) = options[place];
            let is_tried = run.marks(frame, index).get(place) == Some(&HAS_RUN);
            if is_tried || run.is_unavailable(frame, child) { 0.0 } else { run.evaluate(frame, weight).as_number() }
        };
        let total = total_weight((0..options.len()).map(|place| weigh(self, place)));
        let drawn = weight_at(self.random.point_within(total)?, (0..options.len()).map(|place| weigh(self, place)));
        // The weights are read first, since nothing gives way to a choice that has no option.
        self.note_deed();
        drawn
    }
}

impl Frame<'_> {
    /// The words of a node's marks.
    #[inline]
    pub(crate) fn marks(&self, node: NodeIx) -> std::ops::Range<usize> {
        let place = &self.plan.nodes[node as usize];
        let count = if place.traits.has_marks { place.children.len() } else { 0 };
        self.base + place.marks..self.base + place.marks + count
    }
}
