//! Random state machines.

use ethogram_core::project::*;

use super::{AWKWARD, Dice};

impl Dice {
    pub(super) fn machine(&mut self) -> Machine {
        let mut machine = Machine::default();
        self.fill(&mut machine, None, 3);
        self.in_machine = true;
        let order = machine.document_order();
        self.states = order.iter().map(|id| machine.states[id].name.clone()).collect();
        let parents = machine.parents();
        for id in &order {
            let mut state = machine.states[id].clone();
            let outer = if state.kind.is_history() { parents.get(id).copied() } else { Some(*id) };
            let is_sibling_history = |to: &Id| state.kind.is_history() && machine.states[to].kind.is_history();
            let starts: Vec<Id> = inside(&machine, outer).into_iter().filter(|to| !is_sibling_history(to)).collect();
            if !starts.is_empty() && state.kind != StateKind::Parallel && self.one_in(2) {
                (state.initial, state.initial_steps) = (vec![self.pick(&starts)], self.steps(1));
            }
            if !state.kind.is_history() {
                self.furnish(&machine, &order, &mut state);
            }
            machine.states.insert(*id, state);
        }
        self.in_machine = false;
        let history = machine.top.iter().copied().find(|id| machine.states[id].kind.is_history());
        machine.initial.extend(history);
        machine
    }

    fn fill(&mut self, machine: &mut Machine, parent: Option<Id>, depth: usize) {
        let in_parallel = parent.is_some_and(|parent| machine.states[&parent].kind == StateKind::Parallel);
        for place in 0..2 + self.below(2) {
            let holds_others = depth > 1 && self.one_in(2);
            let kind = match self.below(8) {
                0..3 if holds_others => StateKind::Parallel,
                0..2 if !holds_others && !in_parallel && place > 0 => {
                    self.pick(&[StateKind::Final, StateKind::Failure])
                }
                _ => StateKind::Plain,
            };
            let id = self.add(machine, parent, kind);
            if holds_others {
                self.fill(machine, Some(id), depth - 1);
            }
        }
        if self.one_in(2) {
            let kind = self.pick(&[StateKind::ShallowHistory, StateKind::DeepHistory]);
            self.add(machine, parent, kind);
        }
    }

    fn add(&mut self, machine: &mut Machine, parent: Option<Id>, kind: StateKind) -> Id {
        let name = format!("{}{}", self.pick(&AWKWARD), "?".repeat(machine.states.len()));
        machine.insert(parent, State { kind, ..State::new(self.ids.fresh(), &name) })
    }

    fn furnish(&mut self, machine: &Machine, order: &[Id], state: &mut State) {
        (state.entry, state.exit) = (self.steps(2), self.steps(2));
        if state.kind.is_final() {
            return;
        }
        state.uninterruptible = self.one_in(9);
        if self.one_in(2) {
            let work =
                self.call().filter(|_| self.one_in(2)).map_or_else(|| Work::Action(self.action(true)), Work::Call);
            state.body = Some(Body { work, repeat: self.one_in(3) });
        }
        state.transitions = self.up_to(3, |dice| dice.transition(machine, order));
    }

    fn transition(&mut self, machine: &Machine, order: &[Id]) -> Transition {
        let names = ["alarm", "alarm", "noise", "noise.loud", "ping", "pong", "done.state", "*"];
        let trigger = match self.below(12) {
            0 => Trigger::None,
            1 | 2 => Trigger::After(self.seconds()),
            3 | 4 => self.pick(&[Trigger::BodyTrue, Trigger::BodyFalse, Trigger::BodyEnded]),
            5 => Trigger::Finished,
            _ => Trigger::Events((0..1 + self.below(2)).map(|_| self.pick(&names).into()).collect()),
        };
        let target = self.pick(order);
        let targets = match (self.below(8), &machine.states[&target]) {
            (0, _) if trigger != Trigger::None => Vec::new(),
            (1..5, parallel) if parallel.kind == StateKind::Parallel => {
                let regions = parallel.children.iter().filter(|region| !machine.states[region].kind.is_history());
                regions.map(|&region| self.pick(&[vec![region], inside(machine, Some(region))].concat())).collect()
            }
            _ => vec![target],
        };
        let when = match trigger {
            Trigger::None => "a and b and type".into(),
            _ if self.one_in(3) => self.drawing(&Type::YesNo),
            _ => Formula::default(),
        };
        Transition {
            when,
            internal: self.one_in(4),
            steps: self.steps(2),
            ..Transition::new(self.ids.fresh(), trigger, targets)
        }
    }

    pub(super) fn steps(&mut self, depth: usize) -> Vec<Step> {
        if self.one_in(2) { Vec::new() } else { self.up_to(2, |dice| dice.step(depth)) }
    }

    fn step(&mut self, depth: usize) -> Step {
        match self.below(10) {
            0 | 1 => {
                let (variable, of, value) = self.any_assignment();
                Step::Set { variable, of, value }
            }
            2 if self.in_machine => Step::Raise(self.event()),
            3 => Step::Send(self.sending()),
            4 => {
                let ty = self.pick(&[
                    Type::YesNo,
                    Type::Whole,
                    Type::Number,
                    Type::Text,
                    Type::Thing,
                    Type::Position,
                    super::mood(),
                ]);
                Step::Log { text: self.pick(&AWKWARD).into(), value: self.sometimes(2, &ty) }
            }
            5 if depth > 0 => Step::If(self.up_to(3, |dice| Branch {
                when: dice.sometimes(1 + depth % 2, &Type::YesNo),
                steps: dice.steps(depth - 1),
            })),
            _ => Step::Do(self.action(false)),
        }
    }
}

/// Every state inside one, at any depth.
fn inside(machine: &Machine, outer: Option<Id>) -> Vec<Id> {
    machine.children(outer).iter().flat_map(|&child| [vec![child], inside(machine, Some(child))].concat()).collect()
}
