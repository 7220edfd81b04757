//! Says whose seed each `random` and `chance` follows from, and refuses those that nothing begins.
//!
//! The typer writes every draw as a step's. Once a behaviour is lowered, this gives each to its node or state.

use std::collections::{HashMap, HashSet};

use ethogram_runtime::internal::definition::{
    Behaviour, Drawer, Expr, ExprIx, NodeKind, Op, Recipient, Sending, Step, Trigger, VariableRef,
};

use super::lowering::Lowering;
use crate::finding::Finding;

struct Assignment<'e> {
    expressions: &'e mut [Expr],
    assigned: HashSet<ExprIx>,
    /// Each drawer's draws, by the typer's numbers. Renumbered from 0, they do not change with edits elsewhere.
    numbers: HashMap<Drawer, Vec<u32>>,
}

impl Lowering<'_, '_> {
    pub(super) fn assign_draws(&mut self, behaviour: &mut Behaviour) {
        if self.draws.is_empty() {
            return;
        }
        let mut assignment =
            Assignment { expressions: &mut self.expressions, assigned: HashSet::new(), numbers: HashMap::new() };
        assignment.behaviour(behaviour);
        let assigned = assignment.assigned;
        self.draws.retain(|(draw, _)| !assigned.contains(draw));
        self.refuse_draws();
    }

    /// Reports the draws that have been given to nobody.
    pub(super) fn refuse_draws(&mut self) {
        self.draws.dedup_by(|(_, site), (_, earlier)| site == earlier);
        for (_, site) in std::mem::take(&mut self.draws) {
            let message = "This is tested in every tick and never begins, so it cannot draw a random number.";
            let remedy = "Draw in a node or a step, put the result in a variable, and use that here.";
            self.findings.push(Finding::error("misplaced", site, message, remedy));
        }
    }
}

impl Assignment<'_> {
    /// Whether there was a draw among them.
    fn give(&mut self, roots: impl IntoIterator<Item = ExprIx>, drawer: Drawer) -> bool {
        let before = self.assigned.len();
        let mut pending = Vec::from_iter(roots);
        let mut seen = HashSet::new();
        while let Some(place) = pending.pop() {
            // After a mistake, a stand-in can lead anywhere.
            let Some(expr) = self.expressions.get_mut(place as usize).filter(|_| seen.insert(place)) else { continue };
            if let Op::Draw { by, number, .. } = &mut expr.op {
                let known = self.numbers.entry(drawer).or_default();
                if !known.contains(number) {
                    known.push(*number);
                }
                *number = known.iter().position(|known| known == number).unwrap_or(0) as u32;
                *by = drawer;
                self.assigned.insert(place);
            }
            pending.extend(expr.op.operands());
        }
        self.assigned.len() > before
    }

    fn behaviour(&mut self, behaviour: &mut Behaviour) {
        for (node, index) in behaviour.nodes.iter_mut().zip(0..) {
            self.give(node.continuous.and_then(|continuous| continuous.until), Drawer::Node(index));
            self.give(read_by_node(&node.kind), Drawer::Round(index));
            self.steps(&mut node.settings.clean_up);
        }
        for state in &mut behaviour.states {
            [&mut state.initial_steps, &mut state.entry, &mut state.exit].into_iter().for_each(|it| self.steps(it));
        }
        for transition in &mut behaviour.transitions {
            let delay = if let Trigger::After(seconds) = transition.trigger { Some(seconds) } else { None };
            self.give(delay.into_iter().chain(transition.when), Drawer::State(transition.source));
            self.steps(&mut transition.steps);
        }
    }

    /// A step draws afresh each time that it runs.
    fn steps(&mut self, steps: &mut Vec<Step>) {
        for mut step in std::mem::take(steps) {
            self.numbers.remove(&Drawer::Step);
            if self.give(read_by_step(&step), Drawer::Step) {
                steps.push(Step::Draw);
            }
            if let Step::If(branches) = &mut step {
                branches.iter_mut().for_each(|(_, inner)| self.steps(inner));
            }
            steps.push(step);
        }
    }
}

/// Its expressions that may draw.
fn read_by_node(kind: &NodeKind) -> Vec<ExprIx> {
    match kind {
        NodeKind::Condition(expr)
        | NodeKind::Repeat { times: expr, .. }
        | NodeKind::TimeLimit { seconds: expr, .. }
        | NodeKind::Cooldown { seconds: expr, .. } => vec![*expr],
        NodeKind::Action(_) | NodeKind::Call { .. } => kind.arguments().to_vec(),
        NodeKind::Goal { only_while, .. } => Vec::from_iter(*only_while),
        NodeKind::Set(variable, value) => read_by_set(*variable, *value),
        NodeKind::Send(sending) => read_by_sending(sending),
        NodeKind::Wait { seconds, up_to, .. } => seconds.iter().chain(up_to).copied().collect(),
        NodeKind::ForEach(each) => each.filter.into_iter().chain([each.things]).collect(),
        NodeKind::WeightedChoice(options) => options.iter().map(|option| option.0).collect(),
        NodeKind::Priority(_) | NodeKind::Task(_) | NodeKind::Group { .. } | NodeKind::Not(_) => Vec::new(),
    }
}

fn read_by_step(step: &Step) -> Vec<ExprIx> {
    match step {
        Step::Do(call) => call.arguments.clone(),
        Step::Set(variable, value) => read_by_set(*variable, *value),
        Step::Send(sending) => read_by_sending(sending),
        Step::Log(_, value) => Vec::from_iter(*value),
        Step::If(branches) => branches.iter().filter_map(|branch| branch.0).collect(),
        Step::Draw => Vec::new(),
    }
}

fn read_by_set(variable: VariableRef, value: ExprIx) -> Vec<ExprIx> {
    if let VariableRef::Entry { thing, .. } = variable { vec![thing, value] } else { vec![value] }
}

fn read_by_sending(sending: &Sending) -> Vec<ExprIx> {
    let reach = match sending.to {
        Recipient::MyselfAfter(expr) | Recipient::Thing(expr) | Recipient::Within(expr) => Some(expr),
        Recipient::Machine | Recipient::Myself | Recipient::Everyone | Recipient::Team => None,
    };
    sending.fields.iter().copied().chain(reach).collect()
}
