//! Where each part of a program keeps its state in an agent's memory, which is an array of 32-bit words.
//!
//! The agent's variables come first, and then the main behaviour's frame. A called behaviour's frame lies
//! inside its caller's, so each call site has its own.

pub(crate) mod arbiter;
pub(crate) mod chart;
pub(crate) mod decision;
pub(crate) mod extras;
pub(crate) mod table;
pub(crate) mod team;
pub(crate) mod traits;

use self::arbiter::ArbiterLayout;
use self::chart::Chart;
use self::decision::{Check, Jump, Tables};
use self::extras::{ExtraSlots, Extras};
use self::table::{Mindset, TableLayout};
use self::traits::{BehaviourTraits, NodeTraits, Traits, heard_in};
use crate::definition::keys::Aspect;
use crate::definition::{
    Behaviour, BehaviourKind, Definition, ExprIx, NodeKind, Op, Scope, StateIx, StateKind, Trigger,
};
use crate::portable::save::key_of;
use crate::portable::visits::words_for_visits;
use crate::{ActionId, Type};

/// Words for a time in milliseconds.
pub(crate) const TIME: usize = 2;
/// Words for anything that is saved as one entry, such as the sum of a rate.
pub(crate) const PAIR: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub size: usize,
    pub variables: Vec<usize>,
    pub nodes: Vec<NodePlan>,
    pub states: Vec<StatePlan>,
    /// For each transition with a delay: when it is due, and its order, which is 0 while it is not counting.
    pub timers: Vec<usize>,
    pub transition_extras: Vec<ExtraSlots>,
    /// A machine's word that is 0 after a reload, until it has started what that added.
    pub is_whole: usize,
    pub chart: Chart,
    pub arbiter: Option<ArbiterLayout>,
    /// Whether it, or anything that it calls, has a variable with a rate.
    pub has_rates: bool,
    /// The call nodes that lead to variables with rates.
    pub calls_with_rates: Vec<u32>,
    pub has_timers: bool,
    /// Whether a state calls a machine.
    pub has_members: bool,
    /// Whether it is a machine with no regions, members or protectors.
    pub is_simple_machine: bool,
    pub protectors: Vec<StateIx>,
    /// For each expression that keeps the events which make it hold, their kinds. Empty if none does.
    heard: Vec<Box<[u32]>>,
    pub checks: Vec<Check>,
    /// The table of each expression that is a whole condition.
    pub conditions: Vec<Jump>,
    pub table: Option<Box<TableLayout>>,
    /// Where an intention table keeps its state.
    pub mindset: usize,
}

#[derive(Debug)]
pub(crate) struct NodePlan {
    pub shortcut: Shortcut,
    pub key: u64,
    pub slot: usize,
    /// Chooses a Priority's row.
    pub rows: Jump,
    pub children: Box<[u32]>,
    /// Whether a continuous node's inside is running.
    pub inside: usize,
    /// When it began, plus 1, if an expression asks.
    pub began: Option<usize>,
    /// The first of its marks, if it keeps any.
    pub marks: usize,
    pub extras: ExtraSlots,
    pub traits: NodeTraits,
}

/// The commonest nodes, which an unobserved tick reaches without a look at the definition.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shortcut {
    None,
    Condition(Jump),
    /// It has no arguments.
    LastingAction(ActionId),
    InOrder {
        any: bool,
        stop_early: bool,
    },
    Priority,
    /// It has no arguments.
    Call(u32),
}

#[derive(Debug)]
pub(crate) struct StatePlan {
    pub inside: Inside,
    /// Chooses among its transitions with no trigger, and then those of the states around it.
    pub eventless: Jump,
    pub runs: Option<BodyPlan>,
    pub is_final: bool,
    /// The active child of a plain state. For a parallel one, how far its regions have been entered.
    pub child: usize,
    /// How its body stands, and then the body's stamp.
    pub body: usize,
    /// A history's record: the parent's `child`, and for a deep one that of every state inside the parent.
    pub record: usize,
    pub began: Option<usize>,
    pub extras: ExtraSlots,
    /// Of one that cannot be interrupted: see [`Chart::leaves_itself`].
    pub leaves_itself: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyPlan {
    pub state: u32,
    pub node: u32,
    pub slot: usize,
    pub repeats: bool,
    /// The machine that it calls.
    pub member: Option<u32>,
    /// Whether a transition can apply once it has ended that did not before.
    pub unsettles: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Inside {
    Nothing,
    OneChild,
    Regions,
}

pub(crate) fn words_for(ty: Type) -> usize {
    if matches!(ty, Type::Thing | Type::Things | Type::Position) { 3 } else { 1 }
}

impl Plan {
    pub fn of_scope(definition: &Definition, scope: &Scope) -> Self {
        let mut tables = Tables { definition, expressions: &scope.expressions, checks: Vec::new() };
        let mut plan = Self { conditions: tables.whole_conditions(), checks: tables.checks, ..Self::default() };
        let words = scope.variables.iter().map(|variable| {
            words_for(variable.ty) + variable.rate.map_or(0, |_| PAIR) + variable.per_thing.map_or(0, |it| it.words())
        });
        plan.variables = words.map(|words| plan.reserve(words)).collect();
        plan.has_rates = scope.variables.iter().any(|variable| variable.has_rate());
        plan
    }

    /// A plan for each behaviour. Sizes saturate, so that the loader can refuse a huge one.
    pub fn of_behaviours(definition: &Definition, traits: &Traits) -> Vec<Self> {
        let mut plans: Vec<Self> = definition.behaviours.iter().map(|_| Self::default()).collect();
        for (index, behaviour) in definition.behaviours.iter().enumerate().rev() {
            let mut plan = Self::of_scope(definition, &behaviour.scope);
            plan.arbiter = ArbiterLayout::of(behaviour);
            let own = &traits.behaviours[index];
            let extras = Extras::of(behaviour, own, &traits.features);
            plan.place_nodes(behaviour, own, &extras, &plans);
            match behaviour.kind() {
                BehaviourKind::Machine => plan.place_states(behaviour, own, &extras),
                BehaviourKind::Table => plan.place_table(behaviour),
                // Their nodes hold all their state.
                BehaviourKind::Tree | BehaviourKind::Drives => {}
            }
            plan.place_clocks(behaviour);
            plan.find_listeners(behaviour);
            plan.derive_tables(definition, behaviour);
            plans[index] = plan;
        }
        plans
    }

    pub fn reserve(&mut self, words: usize) -> usize {
        let slot = self.size;
        self.size = slot.saturating_add(words);
        slot
    }

    fn place_extras(&mut self, aspects: &[Aspect]) -> ExtraSlots {
        ExtraSlots(aspects.iter().map(|&aspect| (aspect, self.reserve(1 + usize::from(aspect.is_long())))).collect())
    }

    fn find_listeners(&mut self, behaviour: &Behaviour) {
        for listener in behaviour.listeners() {
            let kinds = heard_in(&behaviour.scope, Some(listener));
            if !kinds.is_empty() {
                self.heard.resize(behaviour.scope.expressions.len(), Box::default());
                self.heard[listener as usize] = kinds.into();
            }
        }
    }

    /// The kinds of event that an expression keeps.
    #[inline]
    pub fn kinds_heard(&self, expr: ExprIx) -> &[u32] {
        self.heard.get(expr as usize).map_or(&[], |kinds| kinds)
    }

    fn place_nodes(&mut self, behaviour: &Behaviour, traits: &BehaviourTraits, extras: &Extras, plans: &[Self]) {
        for (index, node) in behaviour.nodes.iter().enumerate() {
            let words = match &node.kind {
                NodeKind::Group { together: true, children, .. } => 1 + children.len(),
                NodeKind::Goal { .. } | NodeKind::Priority(_) | NodeKind::WeightedChoice(_) => 1,
                NodeKind::Group { .. } => 1,
                NodeKind::Repeat { .. } => 2,
                NodeKind::ForEach(each) => 1 + words_for_visits(each.at_most as usize),
                NodeKind::Task(_) if index == 0 => self.arbiter.as_ref().map_or(0, ArbiterLayout::size),
                NodeKind::Wait { .. } | NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } => TIME,
                NodeKind::Call { behaviour, .. } => {
                    let called = &plans[*behaviour as usize];
                    if called.has_rates {
                        self.has_rates = true;
                        self.calls_with_rates.push(index as u32);
                    }
                    called.size
                }
                NodeKind::Condition(_)
                | NodeKind::Action(_)
                | NodeKind::Not(_)
                | NodeKind::Set(..)
                | NodeKind::Send(_)
                | NodeKind::Task(_) => 0,
            };
            let traits = traits.nodes[index];
            let children = node.kind.children();
            let slot = self.reserve(words);
            let inside = self.reserve(node.continuous.iter().count());
            let marks = self.reserve(if traits.has_marks { children.len() } else { 0 });
            let extras = self.place_extras(&extras.nodes[index]);
            self.nodes.push(NodePlan {
                shortcut: Shortcut::None,
                key: key_of(&node.id),
                slot,
                rows: Jump::NONE,
                children: children.into(),
                inside,
                began: None,
                marks,
                extras,
                traits,
            });
        }
    }

    fn place_table(&mut self, behaviour: &Behaviour) {
        let Some(table) = &behaviour.table else { return };
        let layout = TableLayout::of(behaviour, table);
        self.mindset = self.reserve(Mindset::words_for(&layout));
        self.table = Some(Box::new(layout));
    }

    fn place_states(&mut self, machine: &Behaviour, traits: &BehaviourTraits, extras: &Extras) {
        self.chart = Chart::of(machine);
        self.is_whole = self.reserve(1);
        self.protectors = traits.protectors(machine);
        self.has_members = traits.members.iter().any(Option::is_some);
        self.is_simple_machine = !self.has_members && self.protectors.is_empty();
        for (index, state) in machine.states.iter().enumerate() {
            let record = match state.kind {
                StateKind::ShallowHistory => 1,
                StateKind::DeepHistory => 1 + (self.chart.last[state.parent as usize] - state.parent) as usize,
                _ => 0,
            };
            let child = self.reserve(usize::from(!self.chart.children[index].is_empty()));
            let (body, record) = (self.reserve(2 * state.body.iter().count()), self.reserve(record));
            let inside = match state.kind {
                _ if self.chart.children[index].is_empty() => Inside::Nothing,
                StateKind::Parallel => Inside::Regions,
                _ => Inside::OneChild,
            };
            self.is_simple_machine &= inside != Inside::Regions;
            let unsettles = self.chart.unsettles(machine, index as u32);
            let runs = state.body.map(|node| BodyPlan {
                state: index as u32,
                node,
                slot: body,
                repeats: state.repeat_body,
                member: traits.members[index],
                unsettles,
            });
            let extras = self.place_extras(&extras.states[index]);
            self.states.push(StatePlan {
                inside,
                eventless: Jump::NONE,
                runs,
                is_final: state.kind.is_final(),
                child,
                body,
                record,
                began: None,
                extras,
                leaves_itself: state.uninterruptible && self.chart.leaves_itself(index as u32),
            });
        }
        for (transition, extras) in machine.transitions.iter().zip(&extras.transitions) {
            let extras = self.place_extras(extras);
            self.transition_extras.push(extras);
            let timed = matches!(transition.trigger, Trigger::After(_));
            let slot = self.reserve(if timed { 2 * TIME } else { 0 });
            self.timers.push(slot);
            self.has_timers |= timed;
        }
    }

    fn derive_tables(&mut self, definition: &Definition, behaviour: &Behaviour) {
        let mut tables =
            Tables { definition, expressions: &behaviour.scope.expressions, checks: std::mem::take(&mut self.checks) };
        for ((node, place), index) in behaviour.nodes.iter().zip(&mut self.nodes).zip(0..) {
            if let NodeKind::Priority(rows) = &node.kind {
                place.rows =
                    tables.first_of(rows.iter().enumerate().map(|(number, row)| (row.when, number as u32)), Jump::NONE);
            }
            place.shortcut = match &node.kind {
                _ if node.continuous.is_some() || place.began.is_some() => Shortcut::None,
                _ if node.settings != Default::default() || !place.extras.0.is_empty() || place.traits.has_marks => {
                    Shortcut::None
                }
                kind if !kind.outputs().is_empty() => Shortcut::None,
                NodeKind::Condition(expr) => Shortcut::Condition(self.conditions[*expr as usize]),
                NodeKind::Action(call)
                    if call.arguments.is_empty() && definition.actions[call.action.index()].lasting =>
                {
                    Shortcut::LastingAction(call.action)
                }
                &NodeKind::Group { together: false, any, stop_early, .. } => Shortcut::InOrder { any, stop_early },
                NodeKind::Priority(_) if behaviour.has_plain_rows(index, &place.traits) => Shortcut::Priority,
                NodeKind::Call { behaviour, arguments, .. } if arguments.is_empty() => Shortcut::Call(*behaviour),
                NodeKind::Action(_)
                | NodeKind::Goal { .. }
                | NodeKind::Group { .. }
                | NodeKind::Priority(_)
                | NodeKind::ForEach(_)
                | NodeKind::Call { .. }
                | NodeKind::Not(_)
                | NodeKind::Set(..)
                | NodeKind::Send(_)
                | NodeKind::Wait { .. }
                | NodeKind::Repeat { .. }
                | NodeKind::TimeLimit { .. }
                | NodeKind::Cooldown { .. }
                | NodeKind::WeightedChoice(_)
                | NodeKind::Task(_) => Shortcut::None,
            };
        }
        for (index, state) in behaviour.states.iter().enumerate().skip(1) {
            let own =
                self.chart.transitions[index].iter().map(|&number| (&behaviour.transitions[number as usize], number));
            let eventless = own
                .filter(|(transition, _)| transition.trigger == Trigger::None)
                .map(|(transition, number)| (transition.when, number));
            self.states[index].eventless = tables.first_of(eventless, self.states[state.parent as usize].eventless);
        }
        self.checks = tables.checks;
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
