//! Checks and lowers a goal tree.

use std::collections::HashSet;

use ethogram_model::project::{Formula, GroupOp, GroupOrder, Id, Node, NodeKind, Pace, Side, Slot, Tree, Type};
use ethogram_runtime::internal::definition::{self as program, NodeIx};
use ethogram_runtime::internal::limits::{MAX_NESTING, MAX_VISITS};

use super::lowering::Lowering;
use crate::finding::Severity;
use crate::source_map::{BehaviourMap, NodeSource};
use crate::words::Words;

impl Lowering<'_, '_> {
    pub(super) fn tree(&mut self, tree: &Tree, map: &mut BehaviourMap) -> Vec<program::Node> {
        let root = tree.root.and_then(|root| tree.nodes.get(&root)).filter(|root| !root.disabled);
        if root.is_none() {
            let remedy =
                if tree.nodes.is_empty() { "Add a goal." } else { "Make one of its nodes the root, and enable it." };
            self.error("missing-part", "This goal tree has no root.", remedy);
        }
        let mut seen = HashSet::with_capacity(tree.nodes.len());
        let running = self.walk(tree, root, &mut seen);
        self.numbers.reserve(running.len());
        self.numbers.extend(running.iter().map(|(node, _)| node.id).zip(0..));
        let nodes = running.iter().map(|&(node, side)| self.node(tree, node, side)).collect();
        map.nodes = running.iter().map(|(node, _)| NodeSource::Drawn(node.id)).collect();

        let kept = self.expressions.len();
        self.severity = Severity::Warning;
        if seen.len() < tree.nodes.len() {
            for id in tree.document_order() {
                let top = tree.nodes.get(&id).filter(|_| !seen.contains(&id));
                for (node, side) in self.walk(tree, top, &mut seen) {
                    self.node(tree, node, side);
                }
            }
        }
        self.severity = Severity::Error;
        self.expressions.truncate(kept);
        nodes
    }

    /// The enabled nodes of a branch in document order, each with its side. It reports the links that are wrong.
    fn walk<'t>(
        &mut self,
        tree: &'t Tree,
        top: Option<&'t Node>,
        seen: &mut HashSet<Id>,
    ) -> Vec<(&'t Node, Option<Side>)> {
        let mut order = Vec::new();
        let mut pending: Vec<_> = top.map(|top| (top, None, 1, true)).into_iter().collect();
        let mut above: Vec<Id> = Vec::new();
        seen.extend(top.map(|top| top.id));
        while let Some((node, side, depth, enabled)) = pending.pop() {
            self.focus(Some(node.id));
            let enabled = enabled && !node.disabled;
            if enabled {
                order.push((node, side));
            }
            if enabled && depth == MAX_NESTING + 1 {
                let message = format!("This node lies deeper than the limit of {MAX_NESTING} levels.");
                self.error("over-limit", message, "Make the tree shallower.");
            }
            above.truncate(depth - 1);
            above.push(node.id);
            for (slot, id) in node.kind.children().into_iter().rev() {
                let side = if let Slot::Side(side) = slot { Some(side) } else { side };
                match tree.nodes.get(&id) {
                    Some(child) if seen.insert(id) => pending.push((child, side, depth + 1, enabled)),
                    _ if !enabled => {}
                    None => self.error(
                        "broken-link",
                        "This node is joined to one that no longer exists.",
                        "Remove the wire.",
                    ),
                    Some(child) => {
                        let name = Words::plain().node(child);
                        if above.iter().rev().take(MAX_NESTING).any(|&id| id == child.id) {
                            self.error("cycle", format!("This node leads back up to “{name}”."), "Remove that wire.");
                        } else {
                            self.error(
                                "two-parents",
                                format!("“{name}” hangs in more than one place."),
                                "Remove one wire.",
                            );
                        }
                    }
                }
            }
        }
        order
    }

    fn node(&mut self, tree: &Tree, node: &Node, side: Option<Side>) -> program::Node {
        self.focus(Some(node.id));
        if node.continuous.is_some() && !node.kind.can_be_continuous() {
            let message = "Only an action, goal, group or call can be continuous.";
            self.error("misplaced", message, "Put this node in a group, and make that continuous.");
        }
        let continuous = node.continuous.as_ref().map(|continuous| program::Continuous {
            until: self.optional(&continuous.until, &Type::YesNo),
            keep_trying: continuous.keep_trying,
        });
        let (id, name) = (node.id.as_str().to_owned(), Words::new(&self.vocabulary).node(node));
        let kind = self.kind(tree, &node.kind, side);
        program::Node { id, name, kind, continuous, settings: self.settings(node), note: node.note.clone() }
    }

    fn settings(&mut self, node: &Node) -> program::Settings {
        let falls_through = match node.kind {
            NodeKind::Priority { falls_through, .. } => falls_through,
            NodeKind::WeightedChoice { draws_again, .. } => draws_again,
            NodeKind::Condition(_)
            | NodeKind::Action(_)
            | NodeKind::Goal { .. }
            | NodeKind::Group { .. }
            | NodeKind::Call(_)
            | NodeKind::Not(_)
            | NodeKind::Set { .. }
            | NodeKind::Send(_)
            | NodeKind::Wait { .. }
            | NodeKind::Repeat { .. }
            | NodeKind::ForEach { .. }
            | NodeKind::TimeLimit { .. }
            | NodeKind::Cooldown { .. } => false,
        };
        program::Settings {
            uninterruptible: node.uninterruptible,
            clean_up: self.steps(&node.clean_up, 0),
            forced: node.forced,
            run_limit: node.run_limit,
            falls_through,
            restarts: node.kind.invoked().is_some_and(|invoked| self.invocation_settings(invoked).restarts),
        }
    }

    fn for_each(
        &mut self,
        things: &Formula,
        filter: &Formula,
        variable: &str,
        at_most: u32,
        child: NodeIx,
    ) -> program::ForEach {
        let (things, filter) = self.filtered_list(things, filter, "The list of things");
        let stored = self.settable(variable);
        if stored.as_ref().is_some_and(|(_, stored)| *stored.ty != Type::Thing) {
            let message = format!("“{variable}” cannot hold each thing in turn, since its type is not thing.");
            self.error("wrong-type", message, "Choose another variable, or change this one's type.");
        }
        if !(1..=MAX_VISITS).contains(&at_most) {
            let message = format!("A For each visits from 1 up to the limit of {MAX_VISITS} things.");
            self.error("over-limit", message, "Choose a number in that range.");
        }
        let variable = stored.map_or(program::VariableRef::Agent(0), |(variable, _)| variable);
        program::ForEach { things, filter, variable, at_most, child }
    }

    /// A disabled child is as good as none.
    fn child(&self, tree: &Tree, child: Option<Id>) -> Option<NodeIx> {
        let child = child?;
        self.numbers
            .get(&child)
            .copied()
            .or_else(|| tree.nodes.get(&child).is_none_or(|node| !node.disabled).then_some(0))
    }

    fn only_child(&mut self, tree: &Tree, child: Option<Id>) -> NodeIx {
        self.child(tree, child).unwrap_or_else(|| {
            self.error(
                "missing-part",
                "This node has nothing below it to run.",
                "Attach a node, or enable the one there.",
            );
            0
        })
    }

    fn warn_if_empty<T>(&mut self, children: Vec<T>) -> Vec<T> {
        if children.is_empty() {
            self.warn(
                "empty-node",
                "This node has nothing below it, so it ends at once.",
                "Attach a node, or delete it.",
            );
        }
        children
    }

    fn seconds(&mut self, seconds: &Formula) -> program::ExprIx {
        self.required(seconds, &Type::Number, "The time")
    }

    pub(super) fn kind(&mut self, tree: &Tree, kind: &NodeKind, side: Option<Side>) -> program::NodeKind {
        use program::NodeKind as Lowered;
        match kind {
            NodeKind::Condition(test) => Lowered::Condition(self.required(test, &Type::YesNo, "The condition")),
            NodeKind::Action(invocation) => Lowered::Action(self.action(invocation)),
            NodeKind::Goal { condition, action, only_while, needs_action } => {
                let (condition, action) = (self.child(tree, *condition), self.child(tree, *action));
                self.warn_if_empty(condition.into_iter().chain(action).collect());
                let only_while = self.optional(only_while, &Type::YesNo);
                Lowered::Goal { condition, action, only_while, needs_action: *needs_action }
            }
            NodeKind::Group { op, pace, stop_early, order, resumes, ends_with_first, children } => {
                let children = children.iter().filter_map(|&child| self.child(tree, Some(child))).collect();
                let together = pace.unwrap_or(Pace::usual(*op, side)) == Pace::Together;
                Lowered::Group {
                    any: *op == GroupOp::Or,
                    together,
                    order: match order {
                        GroupOrder::Shuffled if !together => program::Order::Shuffled,
                        GroupOrder::TakingTurns if !together => program::Order::TakingTurns,
                        GroupOrder::Drawn | GroupOrder::Shuffled | GroupOrder::TakingTurns => program::Order::Drawn,
                    },
                    resumes: *resumes,
                    ends_with_first: *ends_with_first && together,
                    stop_early: *stop_early,
                    children: self.warn_if_empty(children),
                }
            }
            NodeKind::Priority { rows, .. } => {
                let rows = rows.iter().filter_map(|row| {
                    let child = self.child(tree, Some(row.child))?;
                    let when = self.optional(&row.when, &Type::YesNo);
                    let stays_while = self.optional(&row.stays_while, &Type::YesNo);
                    Some(program::Row { when, child, stays_while, finishes: row.finishes })
                });
                let rows = rows.collect();
                Lowered::Priority(self.warn_if_empty(rows))
            }
            NodeKind::WeightedChoice { options, .. } => {
                let options = options.iter().filter_map(|option| {
                    let child = self.child(tree, Some(option.child))?;
                    Some((self.required(&option.weight, &Type::Number, "A weight"), child))
                });
                let options = options.collect();
                Lowered::WeightedChoice(self.warn_if_empty(options))
            }
            NodeKind::Call(invocation) => self.call(invocation),
            NodeKind::Not(child) => Lowered::Not(self.only_child(tree, *child)),
            NodeKind::Set { variable, of, value } => {
                let (variable, value) = self.assignment_for(variable, of, value);
                Lowered::Set(variable, value)
            }
            NodeKind::Send(sending) => Lowered::Send(self.sending(sending)),
            NodeKind::Wait { seconds, up_to, event } => Lowered::Wait {
                seconds: (event.is_empty() || !seconds.is_blank() || !up_to.is_blank()).then(|| self.seconds(seconds)),
                up_to: self.optional(up_to, &Type::Number),
                heard: (!event.is_empty()).then(|| self.heard(event)).flatten(),
            },
            NodeKind::Repeat { times, retry, child } => Lowered::Repeat {
                retry: *retry,
                times: self.required(times, &Type::Whole, "The number of times"),
                child: self.only_child(tree, *child),
            },
            NodeKind::ForEach { things, filter, variable, at_most, child } => {
                let child = self.only_child(tree, *child);
                Lowered::ForEach(self.for_each(things, filter, variable, *at_most, child))
            }
            NodeKind::TimeLimit { seconds, child } => {
                Lowered::TimeLimit { seconds: self.seconds(seconds), child: self.only_child(tree, *child) }
            }
            NodeKind::Cooldown { seconds, after_success, child } => Lowered::Cooldown {
                after_success: *after_success,
                seconds: self.seconds(seconds),
                child: self.only_child(tree, *child),
            },
        }
    }

    fn heard(&mut self, name: &str) -> Option<program::ExprIx> {
        let place = self.event(name)?;
        let present = self.vocabulary.event_at(place).name.clone();
        self.note_name(name, &present);
        self.typed(&Formula::default(), |typer| Ok(typer.heard(place).at))
    }
}
