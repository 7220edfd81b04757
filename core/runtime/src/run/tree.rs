//! Goal tree nodes: how each takes a tick, and how each is stopped.

use super::{Frame, Run};
use crate::definition::keys::Aspect;
use crate::definition::{ExprIx, Node, NodeIx, NodeKind, VariableRef};
use crate::observer::Hindrance;
use crate::plan::Shortcut;
use crate::portable::aspect::{ACTING, ACTION_TO_BEGIN};
use crate::{Handle, Happening, Host, Observer, Part, Status};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline(always)]
    pub(super) fn tick_node(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let place = &frame.plan.nodes[index as usize];
        match place.shortcut {
            _ if O::WATCHING || O::EXPLAINING => self.tick_any_node(frame, index, begin),
            Shortcut::LastingAction(action) if begin => {
                self.note_deed();
                self.host.start(action, Handle(frame.path ^ place.key), &[])
            }
            Shortcut::LastingAction(action) => self.host.update(action, Handle(frame.path ^ place.key)),
            Shortcut::Condition(table) => self.decide(frame, table).is_some().into(),
            Shortcut::InOrder { any, stop_early } => self.tick_in_order(frame, place, any.into(), stop_early, begin),
            Shortcut::Priority => self.tick_plain_priority(frame, index, begin),
            Shortcut::Call(behaviour) => self.tick_called(&frame.called(self.program, behaviour, place), begin),
            Shortcut::None => self.tick_any_node(frame, index, begin),
        }
    }

    #[inline(never)]
    fn tick_called(&mut self, called: &Frame<'a>, begin: bool) -> Status {
        self.tick_behaviour(called, begin)
    }

    #[inline(never)]
    fn tick_any_node(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let node = &frame.behaviour.nodes[index as usize];
        if begin {
            self.note_beginning(frame, frame.plan.nodes[index as usize].began);
        }
        self.report_node(frame, node, if begin { Happening::Began } else { Happening::Resumed });
        let status = if node.settings.wraps_node() {
            self.tick_wrapped(frame, index, begin)
        } else {
            self.tick_bare(frame, index, begin)
        };
        if status != Status::Running {
            self.report_node(frame, node, Happening::Ended(status == Status::Success));
        }
        status
    }

    /// A node's tick, but for the settings that wrap it.
    #[inline]
    pub(super) fn tick_bare(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        if begin {
            self.draw_seed(frame.node_extra(index, Aspect::Seed));
        }
        match frame.behaviour.nodes[index as usize].continuous {
            None => self.tick_kind(frame, index, begin),
            Some(continuous) => self.tick_continuous(frame, index, continuous, begin),
        }
    }

    /// The node must be running.
    pub(super) fn stop_node(&mut self, frame: &Frame<'a>, index: NodeIx) {
        self.stop_inside(frame, index);
        self.conclude_stop(frame, index);
    }

    /// What is left to do once nothing runs inside a node that is stopped.
    pub(super) fn conclude_stop(&mut self, frame: &Frame<'a>, index: NodeIx) {
        let node = &frame.behaviour.nodes[index as usize];
        if node.settings.wraps_node() {
            self.wrap_up(frame, index);
        }
        self.report_node(frame, node, Happening::Stopped);
    }

    /// Stops a running node's work, if it is not a continuous one that is between rounds.
    pub(super) fn stop_inside(&mut self, frame: &Frame<'a>, index: NodeIx) {
        let inside = frame.base + frame.plan.nodes[index as usize].inside;
        if frame.behaviour.nodes[index as usize].continuous.is_none() || std::mem::take(&mut self.memory[inside]) != 0 {
            self.stop_kind(frame, index);
        }
    }

    #[inline]
    pub(super) fn report_node(&mut self, frame: &Frame<'a>, node: &Node, happening: Happening) {
        if O::WATCHING {
            self.report(frame, happening, node.part(), &node.id, &node.name);
        }
    }

    /// One round of a node.
    pub(super) fn tick_kind(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let place = &frame.plan.nodes[index as usize];
        let node = &frame.behaviour.nodes[index as usize];
        if begin {
            self.draw_seed(frame.node_extra(index, Aspect::RoundSeed));
        }
        match node.kind {
            NodeKind::Condition(expr) => self.test(frame, expr).into(),
            NodeKind::Action(_) | NodeKind::Call { .. } if node.settings.restarts => {
                self.tick_restarting(frame, index, begin)
            }
            NodeKind::Action(_) | NodeKind::Call { .. } => self.invoke(frame, index, begin),
            NodeKind::Goal { only_while: None, .. } => self.tick_goal(frame, index, begin),
            NodeKind::Goal { only_while, .. } => {
                let has_failed = |run: &mut Self| !run.applies(frame, only_while);
                let tick = |run: &mut Self| run.tick_goal(frame, index, begin);
                self.tick_unless(frame, index, has_failed, tick).unwrap_or_else(|| self.give_up(frame, index, begin))
            }
            NodeKind::Group { together: true, .. } => self.tick_together(frame, index, begin),
            NodeKind::Group { .. } if place.traits.has_marks => self.tick_marked(frame, index, begin),
            NodeKind::Group { any, stop_early, .. } => self.tick_in_order(frame, place, any.into(), stop_early, begin),
            NodeKind::Priority(_) => self.tick_priority(frame, index, begin),
            NodeKind::WeightedChoice(ref options) => self.tick_weighted_choice(frame, index, options, begin),
            NodeKind::Not(child) => !self.tick_node(frame, child, begin),
            NodeKind::Task(_) => {
                self.arbitrate(frame, |arbiter| arbiter.tick());
                Status::Running
            }
            NodeKind::Set(variable, expr) => {
                self.note_deed();
                self.set(frame, variable, expr);
                Status::Success
            }
            NodeKind::Send(ref sending) => {
                self.send(frame, sending);
                Status::Success
            }
            NodeKind::Wait { seconds, up_to, heard } => {
                let slot = frame.base + place.slot;
                let is_due = seconds.is_some_and(|seconds| self.waits_out(frame, slot, seconds, up_to, begin));
                let is_over = is_due || heard.is_some_and(|heard| self.take_event(frame, heard));
                if is_over { Status::Success } else { Status::Running }
            }
            NodeKind::Repeat { times, retry, .. } => self.tick_repeat(frame, index, times, retry, begin),
            NodeKind::ForEach(each) => self.tick_for_each(frame, index, each, begin),
            NodeKind::TimeLimit { seconds, .. } => self.tick_time_limit(frame, index, seconds, begin),
            NodeKind::Cooldown { seconds, after_success, .. } => {
                self.tick_cooldown(frame, index, seconds, after_success, begin)
            }
        }
    }

    /// An action's or a call's tick.
    pub(super) fn invoke(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let kind = &frame.behaviour.nodes[index as usize].kind;
        if let NodeKind::Action(call) = kind {
            let handle = Handle(frame.path ^ frame.plan.nodes[index as usize].key);
            return if begin { self.start(frame, call, handle) } else { self.update(frame, call, handle) };
        }
        let Some(called) = frame.called_by(self.program, index) else { return Status::Failure };
        if begin {
            self.pass_arguments(frame, &called, kind.arguments());
        }
        let status = self.tick_called(&called, begin);
        self.put_call_outputs(frame, &called, kind.outputs(), status)
    }

    pub(super) fn pass_arguments(&mut self, frame: &Frame<'a>, called: &Frame<'a>, arguments: &[ExprIx]) {
        for (&argument, parameter) in arguments.iter().zip(0..) {
            let value = self.evaluate(frame, argument);
            self.assign(called, VariableRef::Local(parameter), value);
        }
    }

    fn tick_goal(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let NodeKind::Goal { condition, action, needs_action, .. } = frame.behaviour.nodes[index as usize].kind else {
            return Status::Failure;
        };
        let slot = frame.base + frame.plan.nodes[index as usize].slot;
        let begin_action = begin || self.memory[slot] != ACTING;
        if let Some(condition) = condition.filter(|_| begin || self.memory[slot] == 0) {
            self.memory[slot] = 0;
            match self.tick_node(frame, condition, begin) {
                Status::Success if action.is_some() && self.pauses_after(frame, condition) => {
                    self.memory[slot] = ACTION_TO_BEGIN;
                    return Status::Running;
                }
                Status::Success => {}
                other => return other,
            }
        }
        self.memory[slot] = ACTING;
        match action.map_or(Status::Success, |child| self.tick_node(frame, child, begin_action)) {
            Status::Failure if !needs_action => Status::Success,
            status => status,
        }
    }

    pub(super) fn give_up(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        if !begin {
            self.stop_kind(frame, index);
        }
        Status::Failure
    }

    /// Stops what runs inside a node.
    pub(super) fn stop_kind(&mut self, frame: &Frame<'a>, index: NodeIx) {
        let place = &frame.plan.nodes[index as usize];
        let slot = frame.base + place.slot;
        match frame.behaviour.nodes[index as usize].kind {
            NodeKind::Action(ref call) => self.host.stop(call.action, Handle(frame.path ^ place.key)),
            NodeKind::Goal { condition, action, .. } => {
                self.stop_child(frame, [condition, action].get(self.memory[slot] as usize).and_then(Option::as_ref))
            }
            NodeKind::Group { together: true, .. } => self.stop_together(frame, index, |_, _| true),
            NodeKind::Group { .. } => self.stop_in_order(frame, index),
            NodeKind::Priority(_) => self.stop_row(frame, index),
            NodeKind::WeightedChoice(_) => self.stop_child(frame, place.children.get(self.memory[slot] as usize)),
            NodeKind::Call { .. } => {
                if let Some(called) = frame.called_by(self.program, index) {
                    self.stop_behaviour(&called);
                }
            }
            NodeKind::Not(child) | NodeKind::TimeLimit { child, .. } => self.stop_node(frame, child),
            NodeKind::Repeat { .. } | NodeKind::ForEach(_) => {
                if std::mem::take(&mut self.memory[slot]) != 0 {
                    self.stop_node(frame, place.children[0]);
                }
            }
            NodeKind::Cooldown { seconds, child, after_success } => {
                self.stop_node(frame, child);
                if !after_success {
                    self.start_timer(frame, slot, seconds);
                }
            }
            NodeKind::Task(_) => _ = self.arbitrate(frame, |arbiter| arbiter.stop()),
            NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) | NodeKind::Wait { .. } => {}
        }
    }

    /// There is none while a parent is between two children.
    pub(super) fn stop_child(&mut self, frame: &Frame<'a>, child: Option<&NodeIx>) {
        if let Some(&child) = child {
            self.stop_node(frame, child);
        }
    }

    #[inline]
    pub(super) fn report_hindrance(&mut self, frame: &Frame<'a>, hindrance: Hindrance) {
        if O::EXPLAINING {
            self.observer.hindered(frame.path, hindrance);
        }
    }
}

impl Node {
    /// How an observer knows it.
    pub fn part(&self) -> Part {
        match self.kind {
            NodeKind::Goal { .. } => Part::Goal,
            NodeKind::Task(ref task) if task.aim().is_some() => Part::Goal,
            NodeKind::Condition(_) => Part::Condition,
            NodeKind::Action(_) => Part::Action,
            NodeKind::Group { .. }
            | NodeKind::Priority(_)
            | NodeKind::Call { .. }
            | NodeKind::Not(_)
            | NodeKind::Set(..)
            | NodeKind::Send(_)
            | NodeKind::Wait { .. }
            | NodeKind::Repeat { .. }
            | NodeKind::ForEach(_)
            | NodeKind::TimeLimit { .. }
            | NodeKind::Cooldown { .. }
            | NodeKind::WeightedChoice(_)
            | NodeKind::Task(_) => Part::Node,
        }
    }
}
