//! Advice on a goal tree.

use super::channels::Needs;
use super::conditions::{MOST_EARLIER, Verdict, applies_first};
use super::logic::Claim;
use super::{Adviser, Summary};
use crate::check::Fix;
use crate::project::{Continuous, Formula, GroupOp, Id, Node, NodeKind, Pace, Row, Side, Slot, Tree};
use crate::words::{self, Words};

/// What surrounds a node.
#[derive(Clone, Copy, Default)]
struct Setting {
    side: Option<Side>,
    /// Something above it may stop it.
    interruptible: bool,
    /// The node that does one thing or another according to this one's result.
    relied_on_by: Option<Id>,
}

impl<'p> Adviser<'_, 'p> {
    /// The tree has no cycles, and is within the limit on depth.
    pub fn tree(&mut self, tree: &'p Tree, is_called: bool) -> Summary {
        let Some(root) = tree.root.and_then(|root| enabled(tree, root)) else { return Summary::unknown() };
        let mut order = Vec::with_capacity(tree.nodes.len());
        let mut pending = vec![(root, Slot::Only, Setting { interruptible: is_called, ..Setting::default() })];
        while let Some((node, slot, setting)) = pending.pop() {
            let children = children(tree, node);
            order.push((node, slot, setting, children.len()));
            let last = children.last().map(|(_, child)| child.id);
            for (slot, child) in children {
                pending.push((child, slot, setting_below(node, setting, slot, Some(child.id) == last)));
            }
        }
        if order.len() < tree.nodes.len() {
            self.unattached(tree);
        }
        self.logic.reserve(order.len() / 2);
        // Backwards, each node comes after its children, whose summaries are then the last ones.
        let mut summaries = Vec::new();
        for (node, slot, setting, children) in order.into_iter().rev() {
            let below = summaries.split_off(summaries.len() - children);
            summaries.push((slot, self.node(tree, node, setting, below)));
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
        !matches!(self.judge(condition, node, node, effect), Verdict::Possible(claim) if self.logic.always(&claim))
    }

    fn node(&mut self, tree: &'p Tree, node: &'p Node, setting: Setting, below: Vec<(Slot, Summary)>) -> Summary {
        let fails_on = |side| below.iter().any(|(slot, summary)| *slot == Slot::Side(side) && summary.can_fail);
        let any_fails = below.iter().any(|(_, summary)| summary.can_fail);
        let can_fail = match &node.kind {
            NodeKind::Condition(test) => test.is_blank() || self.can_be_false(test, node.id, ""),
            NodeKind::Action(action) => self.vocabulary.action(&action.name).is_none_or(|action| action.can_fail),
            NodeKind::Call(call) => self.summary_of(call).is_none_or(|summary| summary.can_fail),
            NodeKind::Goal { only_while, needs_action, .. } => {
                if fails_on(Side::Action) && !needs_action {
                    self.ignored_failure(tree, node, setting);
                }
                self.can_be_false(only_while, node.id, ", so this goal never runs")
                    || fails_on(Side::Condition)
                    || (*needs_action && fails_on(Side::Action))
            }
            NodeKind::Group { op: GroupOp::Or, .. } => below.iter().all(|(_, summary)| summary.can_fail),
            NodeKind::Group { .. } | NodeKind::Repeat { .. } => any_fails,
            NodeKind::Priority(rows) => !self.rows(tree, node.id, rows) || any_fails,
            NodeKind::Set { .. } | NodeKind::Send(_) | NodeKind::Wait { .. } => false,
            NodeKind::Not(_) | NodeKind::TimeLimit { .. } | NodeKind::Cooldown { .. } | NodeKind::WeightedChoice(_) => {
                true
            }
        };
        let can_fail = can_fail && !node.continuous.as_ref().is_some_and(|continuous| continuous.keep_trying);
        if let Some(continuous) = &node.continuous {
            self.continuous(node, continuous, can_fail, setting);
        }
        Summary {
            can_fail,
            needs: self.needs(node, setting, below.into_iter().map(|(_, summary)| summary.needs).collect()),
        }
    }

    fn needs(&mut self, node: &Node, setting: Setting, below: Vec<Needs>) -> Needs {
        match &node.kind {
            NodeKind::Action(action) => self.needs_of_action(action, node.id),
            NodeKind::Call(call) => self.needs_of_call(call, node.id),
            kind if is_together(kind, setting) => {
                let fix = Fix::RunInOrder { behaviour: self.behaviour, group: node.id };
                let (needs, clash) = self.run_together(node.id, below, "Run them in order, or remove one.");
                clash.into_iter().for_each(|finding| finding.fix = Some(fix.clone()));
                needs
            }
            _ => Needs::of_any(below),
        }
    }

    fn continuous(&mut self, node: &Node, continuous: &'p Continuous, can_fail: bool, setting: Setting) {
        let until = &continuous.until;
        let never_met =
            !until.is_blank() && self.logic.claim(until, node.id).is_some_and(|claim| self.logic.never(&claim));
        let why = match (can_fail, until.is_blank()) {
            (false, true) if !setting.interruptible => "it has no “until”, and nothing above it stops it".to_owned(),
            (false, false) if never_met => format!("“{}” is never true", words::formula(until)),
            _ => return drop(self.judge(until, node.id, node.id, ", so this ends only by failing")),
        };
        let message = format!("“{}” can never end: {why}.", self.name(node));
        self.warn("never-ends", node.id, message, "Give it an “until” that can come true, or a time limit.");
    }

    fn ignored_failure(&mut self, tree: &Tree, goal: &Node, setting: Setting) {
        let Some(above) = setting.relied_on_by.filter(|_| goal.continuous.is_none()) else { return };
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

    /// Whether some row always applies.
    fn rows(&mut self, tree: &'p Tree, priority: Id, rows: &'p [Row]) -> bool {
        let (mut children, mut claims): (Vec<&Node>, Vec<Claim>) = Default::default();
        for (row, child) in rows.iter().filter_map(|row| Some((row, enabled(tree, row.child)?))) {
            let effect = format!(", so “{}” never runs", self.name(child));
            let Verdict::Possible(claim) = self.judge(&row.when, priority, priority, &effect) else { continue };
            if let Some(places) = self.logic.cover(&claim, &claims) {
                let (name, first) = (self.name(child), places[0]);
                let covering = applies_first(places.iter().map(|&place| self.name(children[place])).collect());
                let can_move = !self.logic.never(&claims[first].and(&claim.not()));
                let remedy = if can_move {
                    format!("Move “{name}” up.")
                } else {
                    "Change its condition, or delete it.".into()
                };
                let fix = Fix::MoveBefore { behaviour: self.behaviour, part: child.id, before: children[first].id };
                let finding = self.warn("covered", child.id, format!("“{name}” can never run: {covering}."), &remedy);
                finding.related = places.iter().map(|&place| children[place].id).collect();
                finding.fix = can_move.then_some(fix);
            } else if claims.len() < MOST_EARLIER || row.when.is_blank() {
                children.push(child);
                claims.push(claim);
            }
        }
        self.logic.always(&Claim::any(claims))
    }
}

fn enabled(tree: &Tree, id: Id) -> Option<&Node> {
    tree.nodes.get(&id).filter(|node| !node.disabled)
}

fn children<'t>(tree: &'t Tree, node: &Node) -> Vec<(Slot, &'t Node)> {
    node.kind.children().into_iter().filter_map(|(slot, child)| Some((slot, enabled(tree, child)?))).collect()
}

fn is_together(kind: &NodeKind, setting: Setting) -> bool {
    matches!(kind, NodeKind::Group { op, pace, .. } if pace.unwrap_or(Pace::usual(*op, setting.side)) == Pace::Together)
}

fn setting_below(node: &Node, setting: Setting, slot: Slot, is_last: bool) -> Setting {
    let interrupts = match &node.kind {
        NodeKind::Priority(_) | NodeKind::TimeLimit { .. } => true,
        NodeKind::Goal { only_while, .. } => !only_while.is_blank(),
        NodeKind::Group { stop_early, .. } => *stop_early && is_together(&node.kind, setting),
        _ => false,
    };
    // A continuous node does not take a result as final, but goes round again.
    let from_above = setting.relied_on_by.filter(|_| node.continuous.is_none());
    let relied_on_by = match (&node.kind, slot) {
        (NodeKind::Goal { .. }, Slot::Side(Side::Condition)) if !is_last => Some(node.id),
        (NodeKind::Goal { needs_action: false, .. }, Slot::Side(Side::Action)) => None,
        (NodeKind::Group { stop_early: true, .. }, _) if !is_last && !is_together(&node.kind, setting) => Some(node.id),
        _ => from_above,
    };
    let has_until = node.continuous.as_ref().is_some_and(|continuous| !continuous.until.is_blank());
    let side = if let Slot::Side(side) = slot { Some(side) } else { setting.side };
    Setting { side, interruptible: setting.interruptible || interrupts || has_until, relied_on_by }
}
