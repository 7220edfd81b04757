//! Where each part of a program keeps its state in an agent's memory, which is an array of 32-bit words.
//!
//! The agent's variables come first, and then the main behaviour's frame. A called behaviour's frame lies
//! inside its caller's, so each call site has its own.

use crate::Type;
use crate::chart::Chart;
use crate::definition::{Behaviour, Definition, NodeKind, Op, Scope, StateKind, Trigger};
use crate::portable::save::key_of;

/// Words for a time in milliseconds.
pub(crate) const TIME: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub size: usize,
    pub variables: Vec<usize>,
    pub nodes: Vec<NodePlan>,
    pub states: Vec<StatePlan>,
    /// For each transition with a delay: when it is due, and its order, which is 0 while it is not counting.
    pub timers: Vec<usize>,
    /// Counts a machine's ticks, so that a body can tell whether it has run in this one. It is 0 after a reload.
    pub round: usize,
    pub chart: Chart,
    /// Whether it, or anything that it calls, has a variable with a rate.
    pub has_rates: bool,
    /// The call nodes that lead to variables with rates.
    pub calls_with_rates: Vec<u32>,
    pub has_timers: bool,
}

#[derive(Debug)]
pub(crate) struct NodePlan {
    pub key: u64,
    pub slot: usize,
    /// Whether a continuous node's inside is running.
    pub inside: usize,
    /// When it began, plus 1, if an expression asks.
    pub began: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct StatePlan {
    /// The active child of a plain state. For a parallel one, how far its regions have been entered.
    pub child: usize,
    /// How its body stands, and then the round in which the body last ran.
    pub body: usize,
    /// A history's record: the parent's `child`, and for a deep one that of every state inside the parent.
    pub record: usize,
    pub began: Option<usize>,
}

pub(crate) fn words_for(ty: Type) -> usize {
    if matches!(ty, Type::Thing | Type::Things | Type::Position) { 3 } else { 1 }
}

impl Plan {
    pub fn of_scope(scope: &Scope) -> Self {
        let mut plan = Self::default();
        plan.variables = scope.variables.iter().map(|variable| plan.reserve(words_for(variable.ty))).collect();
        plan.has_rates = scope.variables.iter().any(|variable| variable.rate.is_some());
        plan
    }

    /// A plan for each behaviour. Sizes saturate, so that the loader can refuse a huge one.
    pub fn of_behaviours(definition: &Definition) -> Vec<Self> {
        let mut plans: Vec<Self> = definition.behaviours.iter().map(|_| Self::default()).collect();
        for (index, behaviour) in definition.behaviours.iter().enumerate().rev() {
            let mut plan = Self::of_scope(&behaviour.scope);
            plan.place_nodes(behaviour, &plans);
            if behaviour.is_machine() {
                plan.place_states(behaviour);
            }
            plan.place_clocks(behaviour);
            plans[index] = plan;
        }
        plans
    }

    fn reserve(&mut self, words: usize) -> usize {
        let slot = self.size;
        self.size = slot.saturating_add(words);
        slot
    }

    fn place_nodes(&mut self, behaviour: &Behaviour, plans: &[Self]) {
        for (index, node) in behaviour.nodes.iter().enumerate() {
            let words = match &node.kind {
                NodeKind::Group { together: true, children, .. } => 1 + children.len(),
                NodeKind::Goal { .. } | NodeKind::Priority(_) | NodeKind::WeightedChoice(_) => 1,
                NodeKind::Group { .. } => 1,
                NodeKind::Repeat { .. } => 2,
                NodeKind::Wait { .. } | NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } => TIME,
                NodeKind::Call { behaviour, .. } => {
                    let called = &plans[*behaviour as usize];
                    if called.has_rates {
                        self.has_rates = true;
                        self.calls_with_rates.push(index as u32);
                    }
                    called.size
                }
                _ => 0,
            };
            let (slot, inside) = (self.reserve(words), self.reserve(node.continuous.iter().count()));
            self.nodes.push(NodePlan { key: key_of(&node.id), slot, inside, began: None });
        }
    }

    fn place_states(&mut self, machine: &Behaviour) {
        self.chart = Chart::of(machine);
        self.round = self.reserve(1);
        for (index, state) in machine.states.iter().enumerate() {
            let record = match state.kind {
                StateKind::ShallowHistory => 1,
                StateKind::DeepHistory => 1 + (self.chart.last[state.parent as usize] - state.parent) as usize,
                _ => 0,
            };
            let child = self.reserve(usize::from(!self.chart.children[index].is_empty()));
            let (body, record) = (self.reserve(2 * state.body.iter().count()), self.reserve(record));
            self.states.push(StatePlan { child, body, record, began: None });
        }
        for transition in &machine.transitions {
            let timed = matches!(transition.trigger, Trigger::After(_));
            let slot = self.reserve(if timed { 2 * TIME } else { 0 });
            self.timers.push(slot);
            self.has_timers |= timed;
        }
    }

    fn place_clocks(&mut self, behaviour: &Behaviour) {
        for expr in &behaviour.scope.expressions {
            let began = match expr.op {
                Op::TimeInNode(node) => &mut self.nodes[node as usize].began,
                Op::TimeInState(state) => &mut self.states[state as usize].began,
                _ => continue,
            };
            if began.is_none() {
                *began = Some(self.size);
                self.size = self.size.saturating_add(TIME);
            }
        }
    }
}
