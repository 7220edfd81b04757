//! Carries an agent over to a changed program: what still exists goes on, and the rest is stopped.

use std::collections::HashMap;
use std::mem::discriminant;

use super::bodies::{BODY_ENDED, BODY_RUNNING};
use super::groups::{CHILD_TO_BEGIN, DECIDED};
use super::machine::TIMER_TO_START;
use super::tree::{ACTING, ACTION_TO_BEGIN};
use super::{Frame, Memory, Run, accrual_slot};
use crate::definition::keys::Aspect;
use crate::definition::words::{value_of, words_of};
use crate::definition::{BehaviourKind, NodeIx, NodeKind, StateIx, StateKind, Trigger};
use crate::plan::TIME;
use crate::program::Linked;
use crate::{Agent, Happening, Host, Observer, Program, Type, Value};

impl Agent {
    /// Switches to a changed program. Variables keep their values, and nodes and states that still exist where
    /// they were go on running. The rest is stopped first, so the host is called with the old program's ids.
    pub fn reload(&mut self, program: &Program, host: &mut (impl Host + ?Sized)) {
        self.reload_observed(program, host, &mut ());
    }

    #[doc(hidden)]
    pub fn reload_observed(
        &mut self,
        program: &Program,
        host: &mut (impl Host + ?Sized),
        observer: &mut impl Observer,
    ) {
        let (mut next, was_running) = (
            Self { now: self.now, spare_time: self.spare_time, random: self.random, ..Self::new(program, 0) },
            self.running,
        );
        let mut reload = Reload {
            run: Run::new(self, &[], host, observer),
            program: &program.0,
            memory: &mut next.memory,
            pending: Vec::new(),
        };
        let (old, new) = (Frame::main(reload.run.program), Frame::main(&program.0));
        next.running = was_running && reload.keep_behaviour(&old, &new);
        reload.copy_variables(&Frame::agent(reload.run.program), &Frame::agent(&program.0));
        reload.copy_entries();
        reload.copy_lasting_state(&old, &new);
        reload.copy_carry();
        if let Some(post) = &mut next.post {
            reload.copy_post(post, program);
        }
        next.take_tuning_from(self);
        *self = next;
    }
}

pub(super) struct Reload<'a, H: ?Sized, O> {
    /// Runs the old program.
    pub run: Run<'a, H, O>,
    pub program: &'a Linked,
    pub memory: &'a mut Memory,
    /// The holders of the blocked transitions that still wait.
    pub pending: Vec<u64>,
}

fn places<'a>(ids: impl Iterator<Item = &'a String>) -> HashMap<&'a str, u32> {
    ids.map(String::as_str).zip(0..).collect()
}

fn is_same_behaviour(old: &Frame<'_>, new: &Frame<'_>) -> bool {
    old.behaviour.id == new.behaviour.id && old.behaviour.is_machine() == new.behaviour.is_machine()
}

/// The place among some new nodes of the one that an old node has become.
pub(super) fn place_of(old: &Frame<'_>, node: NodeIx, new: &Frame<'_>, among: &[NodeIx]) -> Option<usize> {
    among.iter().position(|&other| new.plan.nodes[other as usize].key == old.plan.nodes[node as usize].key)
}

impl<'a, H: Host + ?Sized, O: Observer> Reload<'a, H, O> {
    /// Each `keep_` function is given something that is running. It carries it over, or stops it and answers false.
    fn keep_behaviour(&mut self, old: &Frame<'a>, new: &Frame<'a>) -> bool {
        if !is_same_behaviour(old, new) {
            self.run.stop_behaviour(old);
            return false;
        }
        match old.behaviour.kind() {
            BehaviourKind::Machine => {
                let timers = places(old.behaviour.transitions.iter().map(|transition| &transition.id));
                let was_stopping = std::mem::replace(&mut self.run.stopping, true);
                self.keep_inside(old, 0, new, 0, &timers);
                self.run.stopping = was_stopping;
                true
            }
            BehaviourKind::Tree | BehaviourKind::Table | BehaviourKind::Drives => {
                self.keep_child(old, 0, new, &[0]).is_some()
            }
        }
    }

    /// Answers the place among the new nodes at which it goes on.
    pub(super) fn keep_child(
        &mut self,
        old: &Frame<'a>,
        node: NodeIx,
        new: &Frame<'a>,
        among: &[NodeIx],
    ) -> Option<usize> {
        let Some(place) = place_of(old, node, new, among) else {
            self.run.stop_node(old, node);
            return None;
        };
        let inside = |frame: &Frame<'_>, node: NodeIx| {
            frame.behaviour.nodes[node as usize].continuous.map(|_| frame.base + frame.plan.nodes[node as usize].inside)
        };
        let goes_on = inside(old, node).is_none_or(|slot| self.run.memory[slot] != 0)
            && self.keep_kind(old, node, new, among[place]);
        match inside(new, among[place]) {
            Some(slot) => self.memory[slot] = u32::from(goes_on),
            None if goes_on => {}
            None => {
                self.run.conclude_stop(old, node);
                return None;
            }
        }
        if let Some(slot) = new.node_extra(among[place], Aspect::Protected) {
            self.memory[slot] = 1;
        }
        Some(place)
    }

    fn keep_kind(&mut self, old: &Frame<'a>, from: NodeIx, new: &Frame<'a>, to: NodeIx) -> bool {
        use NodeKind::*;
        let (source, slot) =
            (old.base + old.plan.nodes[from as usize].slot, new.base + new.plan.nodes[to as usize].slot);
        let (before, after) = (&old.behaviour.nodes[from as usize].kind, &new.behaviour.nodes[to as usize].kind);
        let (word, children) = (|reload: &Self| reload.run.memory[source], after.children());
        let keep_current =
            |reload: &mut Self| reload.keep_child(old, *before.children().get(word(reload) as usize)?, new, &children);
        match (before, after) {
            (Action(a), Action(b)) if self.is_same_action(a.action.index(), b.action.index()) => true,
            (Goal { condition, .. }, Goal { condition: now, .. }) if word(self) == 0 => {
                condition.and_then(|child| self.keep_child(old, child, new, now.as_slice())).is_some()
            }
            (Goal { action, .. }, Goal { action: now, .. }) => {
                let kept = action
                    .filter(|_| word(self) == ACTING)
                    .and_then(|child| self.keep_child(old, child, new, now.as_slice()));
                self.memory[slot] = if kept.is_some() { ACTING } else { ACTION_TO_BEGIN };
                true
            }
            (Group { any, together, children: were, .. }, Group { any: now_any, together: now_together, .. })
                if (any, together) == (now_any, now_together) =>
            {
                self.memory[slot] = word(self) & DECIDED;
                if *together {
                    self.keep_together(old, source, were, new, slot, &children);
                } else {
                    self.keep_in_order(old, word(self), were, new, slot, &children);
                    self.fit_marks(old, from, new, to);
                }
                true
            }
            (Priority(_), Priority(_)) => {
                self.memory[slot] = keep_current(self).unwrap_or(children.len()) as u32;
                true
            }
            (WeightedChoice(_), WeightedChoice(_)) => {
                let is_between_draws = word(self) as usize >= before.children().len();
                let kept = if is_between_draws { Some(children.len()) } else { keep_current(self) };
                kept.map(|place| self.memory[slot] = place as u32).is_some()
            }
            (Task(_), Task(_)) => self.keep_drives(old, new),
            (Call { .. }, Call { .. }) => {
                let frames = old.called_by(self.run.program, from).zip(new.called_by(self.program, to));
                frames.is_some_and(|(old, new)| self.keep_behaviour(&old, &new))
            }
            (Not(child), Not(_)) | (Cooldown { child, .. }, Cooldown { .. }) => {
                self.keep_child(old, *child, new, &children).is_some()
            }
            (Repeat { child, .. }, Repeat { .. }) => {
                let under_way = word(self) != 0 && self.keep_child(old, *child, new, &children).is_some();
                self.memory[slot] = u32::from(under_way);
                self.memory[slot + 1] = self.run.memory[source + 1];
                true
            }
            (ForEach(each), ForEach(_)) => {
                let under_way = word(self) != 0 && self.keep_child(old, each.child, new, &children).is_some();
                self.memory[slot] = u32::from(under_way);
                self.copy_visits(old, from, new, to);
                true
            }
            (Wait { seconds, .. }, Wait { seconds: now, .. }) if seconds.is_some() == now.is_some() => {
                self.memory.set_long(slot, self.run.memory.long(source));
                true
            }
            (TimeLimit { child, .. }, TimeLimit { .. }) => {
                self.memory.set_long(slot, self.run.memory.long(source));
                self.keep_child(old, *child, new, &children).is_some()
            }
            // It has become something else.
            (
                Condition(_)
                | Action(_)
                | Goal { .. }
                | Group { .. }
                | Priority(_)
                | Call { .. }
                | Not(_)
                | Set(..)
                | Send(_)
                | Wait { .. }
                | Repeat { .. }
                | ForEach(_)
                | TimeLimit { .. }
                | Cooldown { .. }
                | WeightedChoice(_)
                | Task(_),
                _,
            ) => {
                self.run.stop_kind(old, from);
                false
            }
        }
    }

    fn is_same_action(&self, old: usize, new: usize) -> bool {
        let new = &self.program.definition.actions[new];
        new.lasting && new.name == self.run.program.definition.actions[old].name
    }

    fn keep_together(
        &mut self,
        old: &Frame<'a>,
        source: usize,
        were: &[NodeIx],
        new: &Frame<'a>,
        slot: usize,
        children: &[NodeIx],
    ) {
        for (place, &child) in were.iter().enumerate().rev() {
            if self.run.memory[source + 1 + place] != 0
                && let Some(place) = self.keep_child(old, child, new, children)
            {
                self.memory[slot + 1 + place] = 1;
            }
        }
    }

    /// If the running child is lost, the group goes on after the last earlier child that is still there.
    fn keep_in_order(
        &mut self,
        old: &Frame<'a>,
        word: u32,
        were: &[NodeIx],
        new: &Frame<'a>,
        slot: usize,
        children: &[NodeIx],
    ) {
        let (done, rest) = were.split_at(were.len().min((word & !(DECIDED | CHILD_TO_BEGIN)) as usize));
        let kept = rest
            .first()
            .filter(|_| word & CHILD_TO_BEGIN == 0)
            .and_then(|&child| self.keep_child(old, child, new, children));
        let after_done =
            || done.iter().rev().find_map(|&child| place_of(old, child, new, children)).map_or(0, |place| place + 1);
        self.memory[slot] |= kept.map_or_else(|| after_done() as u32 | CHILD_TO_BEGIN, |place| place as u32);
    }

    /// A state whose active child is lost is left with none, and starts its inside again on the next tick.
    fn keep_inside(
        &mut self,
        old: &Frame<'a>,
        from: StateIx,
        new: &Frame<'a>,
        to: StateIx,
        timers: &HashMap<&str, u32>,
    ) {
        let (were, children) = (old.children(from), new.children(to));
        let active = match were {
            [] => return,
            _ if old.kind(from) == StateKind::Parallel => were,
            _ => &[self.run.memory[old.child_slot(from)]][..],
        };
        let counterpart = |&child: &StateIx| {
            let (id, kind) = (&old.behaviour.states[child as usize].id, old.kind(child));
            children
                .iter()
                .copied()
                .find(|&other| new.behaviour.states[other as usize].id == *id && new.kind(other) == kind)
        };
        let kept: Vec<StateIx> = active.iter().filter_map(counterpart).collect();
        if kept.len() < active.len() || (new.kind(to) == StateKind::Parallel && kept.len() < children.len()) {
            return self.run.leave_inside(old, from, Happening::Stopped);
        }
        for (&child, &other) in active.iter().zip(&kept).rev() {
            self.keep_inside(old, child, new, other, timers);
            self.keep_state(old, child, new, other, timers);
        }
        self.memory[new.child_slot(to)] = kept.into_iter().max().unwrap_or(0);
    }

    fn keep_state(
        &mut self,
        old: &Frame<'a>,
        from: StateIx,
        new: &Frame<'a>,
        to: StateIx,
        timers: &HashMap<&str, u32>,
    ) {
        if let Some(body) = old.behaviour.states[from as usize].body
            && self.run.memory[old.base + old.plan.states[from as usize].body] == BODY_RUNNING
            && self.keep_child(old, body, new, new.behaviour.states[to as usize].body.as_slice()).is_some()
        {
            self.memory[new.base + new.plan.states[to as usize].body] = BODY_RUNNING;
        } else if self.has_same_ended_body(old, from, new, to) {
            self.memory[new.base + new.plan.states[to as usize].body] = BODY_ENDED;
        }
        self.keep_protection(old, from, new, to);
        for &index in &new.plan.chart.transitions[to as usize] {
            let (transition, slot) =
                (&new.behaviour.transitions[index as usize], new.base + new.plan.timers[index as usize]);
            let was_timed = |&&earlier: &&u32| {
                let earlier = &old.behaviour.transitions[earlier as usize];
                earlier.source == from && matches!(earlier.trigger, Trigger::After(_))
            };
            match (&transition.trigger, timers.get(transition.id.as_str()).filter(was_timed)) {
                (Trigger::After(_), Some(&earlier)) => {
                    let source = old.base + old.plan.timers[earlier as usize];
                    (0..2 * TIME).for_each(|word| self.memory[slot + word] = self.run.memory[source + word]);
                }
                (Trigger::After(_), None) => self.memory.set_long(slot + TIME, TIMER_TO_START),
                _ => {}
            }
        }
    }

    fn has_same_ended_body(&self, old: &Frame<'a>, from: StateIx, new: &Frame<'a>, to: StateIx) -> bool {
        let name = |frame: &Frame<'a>, state: StateIx| {
            Some(&frame.behaviour.nodes[frame.behaviour.states[state as usize].body? as usize].name)
        };
        name(old, from).is_some_and(|was| name(new, to) == Some(was))
            && !new.behaviour.states[to as usize].repeat_body
            && self.run.memory[old.base + old.plan.states[from as usize].body] == BODY_ENDED
    }

    /// `None` if the type has changed, or an option or text is gone.
    pub(super) fn convert(&self, value: Value, from: Type, to: Type) -> Option<Value> {
        match (from, to) {
            (Type::Whole | Type::Number, Type::Whole | Type::Number) => Some(value),
            _ if discriminant(&from) != discriminant(&to) => None,
            _ => value_of(&self.program.definition, to, words_of(&self.run.program.definition, from, value)),
        }
    }

    fn copy_variables(&mut self, old: &Frame<'a>, new: &Frame<'a>) {
        let were = places(old.scope.variables.iter().map(|variable| &variable.name));
        for (variable, slot) in new.scope.variables.iter().zip(&new.plan.variables) {
            let Some(&place) =
                [&variable.name].into_iter().chain(&variable.formerly).find_map(|name| were.get(name.as_str()))
            else {
                continue;
            };
            let former = &old.scope.variables[place as usize];
            let source = old.base + old.plan.variables[place as usize];
            let slot = new.base + slot;
            if let Some(value) = self.convert(self.run.memory.value(source, former.ty), former.ty, variable.ty) {
                self.memory.set_value(slot, value.conform(variable.ty, variable.range));
            }
            if let Some((from, to)) = accrual_slot(source, former).zip(accrual_slot(slot, variable)) {
                self.memory.store(to, self.run.memory.accrual(from));
            }
            let contributions = self.run.program.contribution_for(source).zip(self.program.contribution_for(slot));
            if let Some((from, to)) = contributions.filter(|_| former.ty == variable.ty) {
                self.memory.store(to, self.run.memory.contribution(from));
            }
        }
    }

    fn copy_time(&mut self, old: &Frame<'a>, source: Option<usize>, new: &Frame<'a>, slot: Option<usize>) {
        if let Some(slot) = slot {
            // A clock that nothing asked about until now counts from now.
            let time = source.map_or(self.run.now.saturating_add(1), |source| self.run.memory.long(old.base + source));
            self.memory.set_long(new.base + slot, time);
        }
    }

    /// What outlives a run: variables, cooldowns, clocks and histories.
    fn copy_lasting_state(&mut self, old: &Frame<'a>, new: &Frame<'a>) {
        if !is_same_behaviour(old, new) {
            return;
        }
        self.copy_variables(old, new);
        super::mindset::carry_over((old, self.run.memory), (new, self.memory));
        self.take_new_standings(old, new);
        let nodes = places(old.behaviour.nodes.iter().map(|node| &node.id));
        for (node, to) in new.behaviour.nodes.iter().zip(0..) {
            let Some(&from) = nodes.get(node.id.as_str()) else { continue };
            let (before, after) = (&old.plan.nodes[from as usize], &new.plan.nodes[to as usize]);
            self.copy_time(old, before.began, new, after.began);
            self.copy_extras(old, &before.extras, new, &after.extras);
            if discriminant(&old.behaviour.nodes[from as usize].kind) != discriminant(&node.kind) {
                continue;
            }
            self.copy_marks(old, from, new, to);
            match node.kind {
                NodeKind::Cooldown { .. } => self.copy_time(old, Some(before.slot), new, Some(after.slot)),
                NodeKind::Call { .. } => {
                    if let Some((old, new)) = old.called_by(self.run.program, from).zip(new.called_by(self.program, to))
                    {
                        self.copy_lasting_state(&old, &new);
                    }
                }
                NodeKind::Condition(_)
                | NodeKind::Action(_)
                | NodeKind::Goal { .. }
                | NodeKind::Group { .. }
                | NodeKind::Priority(_)
                | NodeKind::Not(_)
                | NodeKind::Set(..)
                | NodeKind::Send(_)
                | NodeKind::Wait { .. }
                | NodeKind::Repeat { .. }
                | NodeKind::ForEach(_)
                | NodeKind::TimeLimit { .. }
                | NodeKind::WeightedChoice(_)
                | NodeKind::Task(_) => {}
            }
        }
        let states = places(new.behaviour.states.iter().map(|state| &state.id));
        for (state, from) in old.behaviour.states.iter().zip(0..) {
            let Some(&to) = states.get(state.id.as_str()) else { continue };
            self.copy_time(old, old.plan.states[from as usize].began, new, new.plan.states[to as usize].began);
            self.copy_extras(old, &old.plan.states[from as usize].extras, new, &new.plan.states[to as usize].extras);
            if state.kind.is_history() && state.kind == new.kind(to) {
                self.copy_record(old, from, new, to, &states);
            }
        }
    }

    fn copy_record(
        &mut self,
        old: &Frame<'a>,
        from: StateIx,
        new: &Frame<'a>,
        to: StateIx,
        states: &HashMap<&str, u32>,
    ) {
        let (was_in, parent) = (old.behaviour.states[from as usize].parent, new.behaviour.states[to as usize].parent);
        let deep = old.kind(from) == StateKind::DeepHistory;
        let counterpart = |state: StateIx| states.get(old.behaviour.states[state as usize].id.as_str()).copied();
        for outer in was_in..=if deep { old.plan.chart.last[was_in as usize] } else { was_in } {
            if let Some((now, child)) =
                counterpart(outer).zip(counterpart(self.run.memory[old.record_slot(from, outer)]))
                && (now == parent || (deep && new.plan.chart.holds(parent, now)))
                && new.children(now).contains(&child)
            {
                self.memory[new.record_slot(to, now)] = child;
            }
        }
    }
}
