//! Carries over a reload what settings keep, and the events that outlast a tick.

use super::groups::{CHILD_TO_BEGIN, DECIDED};
use super::reload::{Reload, place_of};
use super::{Frame, Post};
use crate::definition::keys::Aspect;
use crate::definition::{NodeIx, StateIx};
use crate::plan::extras::ExtraSlots;
use crate::portable::mail::{Letter, Queue};
use crate::portable::marks::{HAS_DECIDED, HAS_RUN};
use crate::portable::reaction::Held;
use crate::portable::visits::Visits;
use crate::{Event, Host, Observer, Program, Value};

impl<'a, H: Host + ?Sized, O: Observer> Reload<'a, H, O> {
    pub(super) fn copy_carry(&mut self) {
        if let Some((from, to)) = self.run.program.carry.zip(self.program.carry) {
            self.memory.set_long(to, self.run.memory.long(from));
        }
    }

    /// Protection is left out, since only what goes on running has it.
    pub(super) fn copy_extras(&mut self, old: &Frame<'a>, from: &ExtraSlots, new: &Frame<'a>, to: &ExtraSlots) {
        for &(aspect, slot) in to.0.iter().filter(|extra| extra.0 != Aspect::Protected) {
            let Some(source) = from.slot(aspect) else { continue };
            for word in 0..=usize::from(aspect.is_long()) {
                self.memory[new.base + slot + word] = self.run.memory[old.base + source + word];
            }
        }
    }

    pub(super) fn copy_marks(&mut self, old: &Frame<'a>, from: NodeIx, new: &Frame<'a>, to: NodeIx) {
        let children = &new.plan.nodes[to as usize].children;
        for (&child, source) in old.plan.nodes[from as usize].children.iter().zip(old.marks(from)) {
            if let Some(mark) = place_of(old, child, new, children).and_then(|place| new.marks(to).nth(place)) {
                self.memory[mark] = self.run.memory[source];
            }
        }
    }

    /// Follows `keep_in_order` for a group that now has marks, which say what is next when no child runs.
    pub(super) fn fit_marks(&mut self, old: &Frame<'a>, from: NodeIx, new: &Frame<'a>, to: NodeIx) {
        let place = &new.plan.nodes[to as usize];
        if !place.traits.has_marks {
            return;
        }
        let word = self.memory[new.base + place.slot];
        let cursor = word & !(DECIDED | CHILD_TO_BEGIN);
        if old.marks(from).is_empty() {
            let mark = if word & DECIDED == 0 { HAS_RUN } else { HAS_DECIDED };
            new.marks(to).take(cursor as usize).for_each(|slot| self.memory[slot] = mark);
        }
        let none = place.children.len() as u32;
        self.memory[new.base + place.slot] = if word & CHILD_TO_BEGIN == 0 { cursor } else { none };
    }

    /// If the new list is shorter, the last things are dropped.
    pub(super) fn copy_visits(&mut self, old: &Frame<'a>, from: NodeIx, new: &Frame<'a>, to: NodeIx) {
        let mut left = Visits(self.run.memory.words()[old.visits(from)].to_vec());
        let mut visits = Visits(&mut self.memory.words_mut()[new.visits(to)]);
        while left.visit_next().is_some_and(|thing| visits.enlist_thing(thing)) {}
    }

    /// Of a state that stays active: its own protection, and its transitions that were blocked.
    pub(super) fn keep_protection(&mut self, old: &Frame<'a>, from: StateIx, new: &Frame<'a>, to: StateIx) {
        if let Some(slot) = new.state_extra(to, Aspect::Protected) {
            self.memory[slot] = old.state_extra(from, Aspect::Protected).map_or(1, |source| self.run.memory[source]);
        }
        let is_pending = |&&transition: &&u32| {
            old.transition_extra(transition, Aspect::Pending).is_some_and(|slot| self.run.memory[slot] != 0)
        };
        let pending = old.plan.chart.transitions[from as usize].iter().filter(is_pending);
        let holders: Vec<u64> = pending.map(|&transition| old.holder_of(transition)).collect();
        for &transition in &new.plan.chart.transitions[to as usize] {
            if let Some(slot) = new.transition_extra(transition, Aspect::Pending)
                && holders.contains(&new.holder_of(transition))
            {
                self.memory[slot] = 1;
                self.pending.push(new.holder_of(transition));
            }
        }
    }

    pub(super) fn copy_post(&self, post: &mut Post, program: &Program) {
        let Some(old) = &self.run.post else { return };
        post.order = old.order;
        for letter in old.waiting.items() {
            if let Some(event) = self.convert_event(&letter.event, program) {
                post.waiting.add(Letter { event, ..*letter });
            }
        }
        for held in old.reactions.held.items() {
            if (!held.is_for_transition || self.pending.contains(&held.holder))
                && let Some(event) = self.convert_event(&held.event, program)
            {
                post.reactions.held.add(Held::at_rest(event, held.holder, held.is_for_transition));
            }
        }
    }

    fn convert_event(&self, event: &Event, program: &Program) -> Option<Event> {
        let was = self.run.program.definition.events.get(event.id().index())?;
        let id = program.event(&was.name)?;
        let fields = self.program.definition.events[id.index()].fields.iter().map(|field| {
            let given = was.fields.iter().zip(event.fields()).find(|(before, _)| before.name == field.name);
            given.and_then(|(before, &value)| self.convert(value, before.ty, field.ty)).unwrap_or(field.default)
        });
        let converted = Event::new(id, &fields.collect::<Vec<Value>>());
        Some(event.sender().map_or(converted, |sender| converted.sent_by(sender)))
    }
}
