//! Goal tree nodes: how each takes a tick, and how each is stopped.

use super::{Frame, Run};
use crate::definition::{Continuous, ExprIx, Node, NodeIx, NodeKind, VariableRef};
use crate::plan::{NodePlan, Shortcut};
use crate::portable::random::{total_weight, weight_at};
use crate::{Handle, Happening, Host, Observer, Part, Status};

/// A goal's slot while its action side runs. It is 0 on the condition side.
pub(super) const ACTING: u32 = 1;
/// A goal's slot when a reload has replaced its running action side.
pub(super) const ACTION_TO_BEGIN: u32 = 2;
/// Set in a group's slot when a reload has replaced its running child.
pub(super) const CHILD_TO_BEGIN: u32 = 1 << 30;
/// A Priority's slot when a reload has removed its running row.
pub(super) const NO_CHILD: u32 = u32::MAX;
/// Set in a group's slot once a child has given the result that decides it.
pub(crate) const DECIDED: u32 = 1 << 31;

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline(always)]
    pub(super) fn tick_node(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let place = &frame.plan.nodes[index as usize];
        match place.shortcut {
            _ if O::WATCHING || O::EXPLAINING => self.tick_any_node(frame, index, begin),
            Shortcut::LastingAction(action) if begin => self.host.start(action, Handle(frame.path ^ place.key), &[]),
            Shortcut::LastingAction(action) => self.host.update(action, Handle(frame.path ^ place.key)),
            Shortcut::Condition(table) => self.decide(frame, table).is_some().into(),
            Shortcut::InOrder { any, stop_early } => self.tick_in_order(frame, place, any.into(), stop_early, begin),
            Shortcut::Priority => self.tick_priority(frame, index, begin),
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
        let status = match node.continuous {
            None => self.tick_kind(frame, index, begin),
            Some(continuous) => self.tick_continuous(frame, index, continuous),
        };
        if status != Status::Running {
            self.report_node(frame, node, Happening::Ended(status == Status::Success));
        }
        status
    }

    /// The node must be running.
    pub(super) fn stop_node(&mut self, frame: &Frame<'a>, index: NodeIx) {
        let node = &frame.behaviour.nodes[index as usize];
        let inside = frame.base + frame.plan.nodes[index as usize].inside;
        if node.continuous.is_none() || std::mem::take(&mut self.memory[inside]) != 0 {
            self.stop_kind(frame, index);
        }
        self.report_node(frame, node, Happening::Stopped);
    }

    #[inline]
    pub(super) fn report_node(&mut self, frame: &Frame<'a>, node: &Node, happening: Happening) {
        if O::WATCHING {
            self.report(frame, happening, node.part(), &node.id, &node.name);
        }
    }

    fn tick_continuous(&mut self, frame: &Frame<'a>, index: NodeIx, continuous: Continuous) -> Status {
        let inside = frame.base + frame.plan.nodes[index as usize].inside;
        let was_running = std::mem::take(&mut self.memory[inside]) != 0;
        if continuous.until.is_some_and(|until| self.test(frame, until)) {
            if was_running {
                self.stop_kind(frame, index);
            }
            return Status::Success;
        }
        let status = self.tick_kind(frame, index, !was_running);
        self.memory[inside] = u32::from(status == Status::Running);
        if status == Status::Failure && !continuous.keep_trying { Status::Failure } else { Status::Running }
    }

    fn tick_kind(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let place = &frame.plan.nodes[index as usize];
        let slot = frame.base + place.slot;
        match frame.behaviour.nodes[index as usize].kind {
            NodeKind::Condition(expr) => self.test(frame, expr).into(),
            NodeKind::Action(ref call) if begin => self.start(frame, call, Handle(frame.path ^ place.key)),
            NodeKind::Action(ref call) => self.update(frame, call, Handle(frame.path ^ place.key)),
            NodeKind::Goal { only_while, .. } if !self.applies(frame, only_while) => self.give_up(frame, index, begin),
            NodeKind::Goal { condition, action, needs_action, .. } => {
                let begin_action = begin || self.memory[slot] != ACTING;
                if begin || self.memory[slot] == 0 {
                    self.memory[slot] = 0;
                    match condition.map_or(Status::Success, |child| self.tick_node(frame, child, begin)) {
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
            NodeKind::Group { together: true, .. } => self.tick_together(frame, index, begin),
            NodeKind::Group { any, stop_early, .. } => self.tick_in_order(frame, place, any.into(), stop_early, begin),
            NodeKind::Priority(_) => self.tick_priority(frame, index, begin),
            NodeKind::Call { ref arguments, ref outputs, .. } => {
                let Some(called) = frame.called_by(self.program, index) else { return Status::Failure };
                for (&argument, parameter) in arguments.iter().zip(0..).filter(|_| begin) {
                    let value = self.evaluate(frame, argument);
                    self.assign(&called, VariableRef::Local(parameter), value);
                }
                let status = self.tick_called(&called, begin);
                self.put_call_outputs(frame, &called, outputs, status)
            }
            NodeKind::Not(child) => !self.tick_node(frame, child, begin),
            NodeKind::Task(_) => {
                self.arbitrate(frame, |arbiter| arbiter.tick());
                Status::Running
            }
            NodeKind::Set(variable, expr) => {
                self.set(frame, variable, expr);
                Status::Success
            }
            NodeKind::Send(ref sending) => {
                self.send(frame, sending);
                Status::Success
            }
            NodeKind::Wait { seconds, up_to, heard } => {
                if begin && let Some(seconds) = seconds {
                    let (least, most) =
                        (self.milliseconds(frame, seconds), up_to.map(|most| self.milliseconds(frame, most)));
                    let time = most.map_or(least, |most| self.random.between(least, most));
                    self.memory.set_long(slot, self.now.saturating_add(time));
                }
                let due = seconds.is_some() && self.now >= self.memory.long(slot);
                if due || heard.is_some_and(|heard| self.test(frame, heard)) {
                    Status::Success
                } else {
                    Status::Running
                }
            }
            NodeKind::Repeat { times, child } => self.tick_repeat(frame, slot, times, child, begin),
            NodeKind::TimeLimit { seconds, child } => {
                if begin {
                    let due = self.time_after(frame, seconds);
                    self.memory.set_long(slot, due);
                }
                if self.now >= self.memory.long(slot) {
                    return self.give_up(frame, index, begin);
                }
                self.tick_node(frame, child, begin)
            }
            NodeKind::Cooldown { .. } if begin && self.is_cooling(frame, index) => Status::Failure,
            NodeKind::Cooldown { seconds, child } => {
                let status = self.tick_node(frame, child, begin);
                if status != Status::Running {
                    self.start_cooling(frame, slot, seconds);
                }
                status
            }
            NodeKind::WeightedChoice(ref options) => {
                if begin {
                    let Some(drawn) = self.draw(frame, options) else { return Status::Failure };
                    self.memory[slot] = drawn as u32;
                }
                options
                    .get(self.memory[slot] as usize)
                    .map_or(Status::Failure, |option| self.tick_node(frame, option.1, begin))
            }
        }
    }

    fn give_up(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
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
            NodeKind::Group { together: true, ref children, .. } => self.stop_together(frame, slot, children),
            NodeKind::Group { ref children, .. } => {
                self.stop_child(frame, children.get((self.memory[slot] & !DECIDED) as usize))
            }
            NodeKind::Priority(ref rows) => {
                self.stop_child(frame, rows.get(self.memory[slot] as usize).map(|row| &row.1))
            }
            NodeKind::WeightedChoice(ref options) => {
                self.stop_child(frame, options.get(self.memory[slot] as usize).map(|option| &option.1))
            }
            NodeKind::Call { .. } => {
                if let Some(called) = frame.called_by(self.program, index) {
                    self.stop_behaviour(&called);
                }
            }
            NodeKind::Not(child) | NodeKind::TimeLimit { child, .. } => self.stop_node(frame, child),
            NodeKind::Repeat { child, .. } => {
                if std::mem::take(&mut self.memory[slot + 1]) != 0 {
                    self.stop_node(frame, child);
                }
            }
            NodeKind::Cooldown { seconds, child } => {
                self.stop_node(frame, child);
                self.start_cooling(frame, slot, seconds);
            }
            NodeKind::Task(_) => _ = self.arbitrate(frame, |arbiter| arbiter.stop()),
            NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) | NodeKind::Wait { .. } => {}
        }
    }

    /// There is none after a reload has taken the running child away.
    fn stop_child(&mut self, frame: &Frame<'a>, child: Option<&NodeIx>) {
        if let Some(&child) = child {
            self.stop_node(frame, child);
        }
    }

    #[inline(never)]
    fn tick_priority(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let place = &frame.plan.nodes[index as usize];
        let row = if O::EXPLAINING
            && let NodeKind::Priority(rows) = &frame.behaviour.nodes[index as usize].kind
        {
            rows.iter().position(|row| self.applies(frame, row.0)).map(|row| row as u32)
        } else {
            self.decide(frame, place.rows)
        };
        let Some(row) = row else { return self.give_up(frame, index, begin) };
        let changed = !begin && self.memory[frame.base + place.slot] != row;
        if changed {
            self.stop_kind(frame, index);
        }
        self.memory[frame.base + place.slot] = row;
        self.tick_node(frame, place.children[row as usize], begin || changed)
    }

    #[inline(never)]
    fn tick_in_order(
        &mut self,
        frame: &Frame<'a>,
        place: &'a NodePlan,
        deciding: Status,
        stop_early: bool,
        mut begin: bool,
    ) -> Status {
        let group = Group { slot: frame.base + place.slot, deciding, stop_early, children: &place.children };
        let word = if begin { 0 } else { self.memory[group.slot] };
        let mut decided = word & DECIDED;
        begin |= word & CHILD_TO_BEGIN != 0;
        let mut cursor = word & !(DECIDED | CHILD_TO_BEGIN);
        while let Some(&child) = group.children.get(cursor as usize) {
            let status = self.tick_node(frame, child, begin);
            if status == Status::Running {
                self.memory[group.slot] = cursor | decided;
                return status;
            }
            if status == group.deciding {
                if group.stop_early {
                    return status;
                }
                decided = DECIDED;
            }
            (cursor, begin) = (cursor + 1, true);
        }
        if decided != 0 { group.deciding } else { !group.deciding }
    }

    /// After the group's own word comes one for each child, set while the child is running.
    fn tick_together(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let group = Group::at(frame, index);
        if begin {
            self.memory[group.slot] = 0;
        }
        let mut any_running = false;
        for (flag, &child) in (group.slot + 1..).zip(group.children) {
            if !begin && self.memory[flag] == 0 {
                continue;
            }
            let status = self.tick_node(frame, child, begin);
            self.memory[flag] = u32::from(status == Status::Running);
            any_running |= status == Status::Running;
            if status == group.deciding {
                if group.stop_early {
                    self.stop_together(frame, group.slot, group.children);
                    return status;
                }
                self.memory[group.slot] = DECIDED;
            }
        }
        match (any_running, self.memory[group.slot]) {
            (true, _) => Status::Running,
            (false, DECIDED) => group.deciding,
            (false, _) => !group.deciding,
        }
    }

    fn stop_together(&mut self, frame: &Frame<'a>, slot: usize, children: &[NodeIx]) {
        for (place, &child) in children.iter().enumerate().rev() {
            if std::mem::take(&mut self.memory[slot + 1 + place]) != 0 {
                self.stop_node(frame, child);
            }
        }
    }

    /// Its words are the rounds left, and whether one is under way.
    fn tick_repeat(&mut self, frame: &Frame<'a>, slot: usize, times: ExprIx, child: NodeIx, begin: bool) -> Status {
        if begin {
            self.memory[slot] = self.evaluate(frame, times).as_whole().max(0) as u32;
        }
        while self.memory[slot] > 0 {
            let begin_round = std::mem::take(&mut self.memory[slot + 1]) == 0;
            match self.tick_node(frame, child, begin_round) {
                Status::Success => self.memory[slot] -= 1,
                status => {
                    self.memory[slot + 1] = u32::from(status == Status::Running);
                    return status;
                }
            }
            if begin_round && self.memory[slot] > 0 {
                return Status::Running;
            }
        }
        Status::Success
    }

    fn is_cooling(&self, frame: &Frame<'a>, index: NodeIx) -> bool {
        matches!(frame.behaviour.nodes[index as usize].kind, NodeKind::Cooldown { .. })
            && self.now < self.memory.long(frame.base + frame.plan.nodes[index as usize].slot)
    }

    fn start_cooling(&mut self, frame: &Frame<'a>, slot: usize, seconds: ExprIx) {
        let ready = self.time_after(frame, seconds);
        self.memory.set_long(slot, ready);
    }

    fn draw(&mut self, frame: &Frame<'a>, options: &[(ExprIx, NodeIx)]) -> Option<usize> {
        let weigh = |run: &mut Self, &(weight, child): &(ExprIx, NodeIx)| {
            if run.is_cooling(frame, child) { 0.0 } else { run.evaluate(frame, weight).as_number() }
        };
        let total = total_weight(options.iter().map(|option| weigh(self, option)));
        weight_at(self.random.point_within(total)?, options.iter().map(|option| weigh(self, option)))
    }
}

#[derive(Clone, Copy)]
struct Group<'a> {
    slot: usize,
    /// The result of a child that settles the group's own: false for AND, true for OR.
    deciding: Status,
    stop_early: bool,
    children: &'a [NodeIx],
}

impl<'a> Group<'a> {
    #[inline]
    fn at(frame: &Frame<'a>, index: NodeIx) -> Self {
        let (place, kind) = (&frame.plan.nodes[index as usize], &frame.behaviour.nodes[index as usize].kind);
        let (any, stop_early) =
            if let NodeKind::Group { any, stop_early, .. } = *kind { (any, stop_early) } else { (false, false) };
        Self { slot: frame.base + place.slot, deciding: any.into(), stop_early, children: &place.children }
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
            | NodeKind::TimeLimit { .. }
            | NodeKind::Cooldown { .. }
            | NodeKind::WeightedChoice(_)
            | NodeKind::Task(_) => Part::Node,
        }
    }
}
