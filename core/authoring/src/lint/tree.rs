//! Lints for a goal tree.

use ethogram_compiler::finding::Fix;
use ethogram_compiler::words;
use ethogram_compiler::words::Words;
use ethogram_model::project::{Continuous, Formula, GroupOp, Id, Manner, Node, NodeKind, Row, Side, Slot, Tree};

use super::channels::Channels;
use super::conditions::{MOST_EARLIER, Verdict, applies_first};
use super::logic::Proposition;
use super::{Linter, Summary};

/// What surrounds a node.
#[derive(Clone, Copy, Default)]
struct Context {
    side: Option<Side>,
    /// Something above it may stop it.
    interruptible: bool,
    /// The node that does one thing or another according to this one's result.
    relied_on_by: Option<Id>,
}

/// Where a node hangs among its enabled siblings.
#[derive(Clone, Copy)]
struct Position {
    slot: Slot,
    is_first: bool,
    is_last: bool,
}

impl<'p> Linter<'_, 'p> {
    /// The tree has no cycles, and is within the limit on depth.
    pub fn tree(&mut self, tree: &'p Tree, is_called: bool) -> Summary {
        let Some(root) = tree.root.and_then(|root| enabled(tree, root)) else { return Summary::unknown() };
        let mut order = Vec::with_capacity(tree.nodes.len());
        let mut pending = vec![(root, Slot::Only, Context { interruptible: is_called, ..Context::default() })];
        while let Some((node, slot, context)) = pending.pop() {
            let children = children(tree, node);
            order.push((node, slot, context, children.len()));
            let count = children.len();
            for (place, (slot, child)) in children.into_iter().enumerate() {
                let position = Position { slot, is_first: place == 0, is_last: place + 1 == count };
                pending.push((child, slot, context_below(node, context, position)));
            }
        }
        if order.len() < tree.nodes.len() {
            self.unattached(tree);
        }
        self.logic.reserve(order.len() / 2);
        // Backwards, each node comes after its children, whose summaries are then the last ones.
        let mut summaries = Vec::new();
        for (node, slot, context, children) in order.into_iter().rev() {
            let below = summaries.split_off(summaries.len() - children);
            summaries.push((slot, self.node(tree, node, context, below)));
        }
        summaries.pop().map_or_else(Summary::unknown, |root| root.1)
    }

    fn name(&self, node: &Node) -> String {
        Words::new(&self.vocabulary).node(node)
    }

    fn unattached(&mut self, tree: &Tree) {
        let children = tree.nodes.values().flat_map(|node| node.kind.children()).map(|(_, child)| child);
        let attached: rustc_hash::FxHashSet<Id> = children.chain(tree.root).collect();
        let is_loose = |node: &&Node| !node.disabled && !attached.contains(&node.id);
        for node in tree.nodes.values().filter(is_loose) {
            let message = format!("“{}” is not attached to the tree, so it never runs.", self.name(node));
            let fix = Fix::Delete { behaviour: self.behaviour, part: node.id };
            self.warn("unattached", node.id, message, "Attach it, or delete it.").fix = Some(fix);
        }
    }

    /// Whether the condition can be false.
    fn can_be_false(&mut self, condition: &'p Formula, node: Id, effect: &str) -> bool {
        !matches!(self.judge(condition, node, node, effect), Verdict::Possible(proposition) if self.logic.always(&proposition))
    }

    fn node(&mut self, tree: &'p Tree, node: &'p Node, context: Context, below: Vec<(Slot, Summary)>) -> Summary {
        let fails_on = |side| below.iter().any(|(slot, summary)| *slot == Slot::Side(side) && summary.can_fail);
        let any_fails = below.iter().any(|(_, summary)| summary.can_fail);
        let manner = node.kind.manner(context.side);
        self.judge_steps(&node.clean_up, node.id, node.id);
        let can_fail = match &node.kind {
            NodeKind::Condition(test) => test.is_blank() || self.can_be_false(test, node.id, ""),
            NodeKind::Action(action) => self.vocabulary.action(&action.name).is_none_or(|action| action.can_fail),
            NodeKind::Call(call) => self.summary_of(call).is_none_or(|summary| summary.can_fail),
            NodeKind::Goal { only_while, needs_action, .. } => {
                if fails_on(Side::Action) && !needs_action {
                    self.ignored_failure(tree, node, context);
                }
                self.can_be_false(only_while, node.id, ", so this goal never runs")
                    || fails_on(Side::Condition)
                    || (*needs_action && fails_on(Side::Action))
            }
            NodeKind::Group { .. } if manner == Some(Manner::TakingTurns) => any_fails || below.is_empty(),
            NodeKind::Group { stop_early, .. } if manner == Some(Manner::EndingWithFirst) => {
                below.first().is_none_or(|(_, first)| first.can_fail) || (*stop_early && any_fails)
            }
            NodeKind::Group { op: GroupOp::Or, .. } => below.iter().all(|(_, summary)| summary.can_fail),
            NodeKind::Group { .. } | NodeKind::Repeat { retry: false, .. } => any_fails,
            // It can be given no tries, and a list can be too long.
            NodeKind::Repeat { retry: true, .. } | NodeKind::ForEach { .. } => true,
            NodeKind::Priority { rows, falls_through } => {
                let is_always_served = self.rows(tree, node.id, rows, *falls_through, &below);
                !is_always_served || (any_fails && !falls_through)
            }
            NodeKind::Set { .. } | NodeKind::Send(_) | NodeKind::Wait { .. } => false,
            NodeKind::Not(_)
            | NodeKind::TimeLimit { .. }
            | NodeKind::Cooldown { .. }
            | NodeKind::WeightedChoice { .. } => true,
        };
        let can_fail = can_fail && !node.continuous.as_ref().is_some_and(|continuous| continuous.keep_trying);
        if let Some(continuous) = &node.continuous {
            self.continuous(node, continuous, can_fail, context);
        }
        Summary {
            can_fail: node.forced.map_or(can_fail || node.run_limit.is_some(), |result| !result),
            channels: self.channels(node, context, below.into_iter().map(|(_, summary)| summary.channels).collect()),
        }
    }

    fn channels(&mut self, node: &Node, context: Context, below: Vec<Channels>) -> Channels {
        if let Some(invoked) = node.kind.invoked() {
            return self.channels_of(invoked, node.id);
        } else if !node.kind.runs_together(context.side) {
            return Channels::of_any(below);
        }
        let fix = Fix::RunInOrder { behaviour: self.behaviour, group: node.id };
        let (channels, clash) = self.run_together(node.id, below, "Run them in order, or remove one.");
        if let Some(finding) = clash {
            finding.fix = Some(fix);
        }
        channels
    }

    fn continuous(&mut self, node: &Node, continuous: &'p Continuous, can_fail: bool, context: Context) {
        let until = &continuous.until;
        let never_met = !until.is_blank()
            && self.logic.proposition(until, node.id).is_some_and(|proposition| self.logic.never(&proposition));
        let why = match (can_fail, until.is_blank()) {
            (false, true) if node.uninterruptible => "it has no “until”, and cannot be interrupted".to_owned(),
            (false, true) if !context.interruptible => "it has no “until”, and nothing above it stops it".to_owned(),
            (false, false) if never_met => format!("“{}” is never true", words::formula(until)),
            _ => return drop(self.judge(until, node.id, node.id, ", so this ends only by failing")),
        };
        let message = format!("“{}” can never end: {why}.", self.name(node));
        self.warn("never-ends", node.id, message, "Give it an “until” that can come true, or a time limit.");
    }

    fn ignored_failure(&mut self, tree: &Tree, goal: &Node, context: Context) {
        let Some(above) = context.relied_on_by.filter(|_| goal.continuous.is_none() && goal.forced.is_none()) else {
            return;
        };
        let relying = match &tree.nodes[&above] {
            Node { name, .. } if name.is_empty() => "what is above it".to_owned(),
            named => format!("“{}”", named.name),
        };
        let name = self.name(goal);
        let message =
            format!("“{name}” counts as reached even when its action fails, so {relying} goes on as if it had worked.");
        let fix = Fix::NeedAction { behaviour: self.behaviour, goal: goal.id };
        let finding = self.warn("ignored-failure", goal.id, message, "Turn on “Needs its action”.");
        (finding.related, finding.fix) = (vec![above], Some(fix));
    }

    /// Whether some row always applies, and is not passed over. `below` sums up the enabled rows' children.
    fn rows(
        &mut self,
        tree: &'p Tree,
        priority: Id,
        rows: &'p [Row],
        falls_through: bool,
        below: &[(Slot, Summary)],
    ) -> bool {
        let (mut children, mut propositions): (Vec<&Node>, Vec<Proposition>) = Default::default();
        let rows = rows.iter().filter_map(|row| Some((row, enabled(tree, row.child)?)));
        for ((row, child), (_, summary)) in rows.zip(below) {
            let effect = format!(", so “{}” never runs", self.name(child));
            let Verdict::Possible(proposition) = self.judge(&row.when, priority, priority, &effect) else { continue };
            self.judge(&row.stays_while, priority, priority, ", so it keeps no row going");
            let can_give_way = child.can_be_left_out() || (falls_through && summary.can_fail);
            if let Some(places) = self.logic.cover(&proposition, &propositions) {
                let (name, first) = (self.name(child), places[0]);
                let covering = applies_first(places.iter().map(|&place| self.name(children[place])).collect(), true);
                let can_move = !self.logic.never(&propositions[first].and(&proposition.not()));
                let remedy = if can_move {
                    format!("Move “{name}” up.")
                } else {
                    "Change its condition, or delete it.".into()
                };
                let fix = Fix::MoveBefore { behaviour: self.behaviour, part: child.id, before: children[first].id };
                let finding = self.warn("covered", child.id, format!("“{name}” can never run: {covering}."), &remedy);
                finding.related = places.iter().map(|&place| children[place].id).collect();
                finding.fix = can_move.then_some(fix);
            } else if !can_give_way && (propositions.len() < MOST_EARLIER || row.when.is_blank()) {
                children.push(child);
                propositions.push(proposition);
            }
        }
        self.logic.always(&Proposition::any(propositions))
    }
}

pub(super) fn enabled(tree: &Tree, id: Id) -> Option<&Node> {
    tree.nodes.get(&id).filter(|node| !node.disabled)
}

pub(super) fn children<'t>(tree: &'t Tree, node: &Node) -> Vec<(Slot, &'t Node)> {
    node.kind.children().into_iter().filter_map(|(slot, child)| Some((slot, enabled(tree, child)?))).collect()
}

fn context_below(node: &Node, context: Context, position: Position) -> Context {
    use NodeKind::*;
    let Position { slot, is_first, is_last } = position;
    let manner = node.kind.manner(context.side);
    let is_together = node.kind.runs_together(context.side);
    let interrupts = match &node.kind {
        Priority { rows, .. } => !matches!(slot, Slot::Nth(place) if is_first && rows[place].finishes),
        TimeLimit { .. } => true,
        Group { stop_early: false, .. } if manner == Some(Manner::EndingWithFirst) => !is_first,
        Goal { only_while, .. } => !only_while.is_blank(),
        Group { stop_early, .. } => *stop_early && is_together,
        WeightedChoice { .. } | Not(_) | Repeat { .. } | Cooldown { .. } | ForEach { .. } => false,
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => false,
    };
    // A continuous node does not take a result as final, but goes round again.
    let from_above = context.relied_on_by.filter(|_| node.continuous.is_none() && node.forced.is_none());
    let relied_on_by = match &node.kind {
        Goal { .. } if slot == Slot::Side(Side::Condition) && !is_last => Some(node.id),
        Goal { needs_action: false, .. } if slot == Slot::Side(Side::Action) => None,
        Group { .. } if manner == Some(Manner::TakingTurns) => from_above,
        Group { .. } if manner == Some(Manner::EndingWithFirst) => from_above.filter(|_| is_first),
        Group { stop_early: true, .. } if manner == Some(Manner::Shuffled) && !(is_first && is_last) => Some(node.id),
        Priority { falls_through: true, .. } if !is_last => Some(node.id),
        WeightedChoice { draws_again: true, .. } | Repeat { retry: true, .. } => Some(node.id),
        Cooldown { after_success: true, .. } => Some(node.id),
        Group { stop_early: true, .. } if !is_last && !is_together => Some(node.id),
        Goal { .. } | Group { .. } | Priority { .. } | WeightedChoice { .. } => from_above,
        Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => from_above,
        Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => from_above,
    };
    let has_until = node.continuous.as_ref().is_some_and(|continuous| !continuous.until.is_blank());
    let side = if let Slot::Side(side) = slot { Some(side) } else { context.side };
    let is_exposed = context.interruptible && !node.uninterruptible;
    Context { side, interruptible: is_exposed || interrupts || has_until, relied_on_by }
}
