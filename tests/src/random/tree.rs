//! Random goal trees.

use ethogram_core::project::*;

use super::{AWKWARD, Dice};

impl Dice {
    pub(super) fn tree(&mut self) -> Tree {
        let mut tree = Tree::default();
        tree.root = Some(self.node(&mut tree, 4));
        tree
    }

    fn node(&mut self, tree: &mut Tree, depth: usize) -> Id {
        let kind = if depth == 0 || (depth < 4 && self.one_in(4)) {
            self.leaf_kind()
        } else {
            self.parent_kind(tree, depth - 1)
        };
        let mut node = Node::new(self.ids.fresh(), if self.one_in(3) { self.pick(&AWKWARD) } else { "" }, kind);
        if node.kind.can_be_continuous() && self.one_in(4) {
            let until = if self.one_in(6) { Formula::default() } else { self.drawing(&Type::YesNo) };
            node.continuous = Some(Continuous { until, keep_trying: self.one_in(3) });
        }
        node.uninterruptible = self.one_in(7);
        node.forced = self.one_in(12).then(|| self.one_in(2));
        node.run_limit = self.one_in(14).then(|| 1 + self.below(4) as u32);
        if self.one_in(8) {
            node.clean_up = self.steps(1);
        }
        node.note = if self.one_in(5) { self.pick(&AWKWARD).into() } else { String::new() };
        tree.insert(node)
    }

    fn leaf_kind(&mut self) -> NodeKind {
        match self.below(12) {
            0..3 => NodeKind::Condition(self.drawing(&Type::YesNo)),
            3 => {
                let (variable, of, value) = self.any_assignment();
                NodeKind::Set { variable, of, value }
            }
            4 => NodeKind::Send(self.sending()),
            5 => {
                let event = self.pick(&["", "", "alarm", "noise", "pong"]).to_owned();
                let seconds = if event.is_empty() || self.one_in(2) { self.seconds() } else { Formula::default() };
                let up_to = if !seconds.is_blank() && self.one_in(2) { self.seconds() } else { Formula::default() };
                NodeKind::Wait { seconds, up_to, event }
            }
            6 | 7 if !self.callable.is_empty() => NodeKind::Call(self.call().unwrap_or_default()),
            _ => NodeKind::Action(self.action(true)),
        }
    }

    fn parent_kind(&mut self, tree: &mut Tree, depth: usize) -> NodeKind {
        let mut child = |dice: &mut Self| dice.node(tree, depth);
        match self.below(17) {
            0..3 => NodeKind::Goal {
                condition: (!self.one_in(4)).then(|| child(self)),
                action: (!self.one_in(6)).then(|| child(self)),
                only_while: self.sometimes(4, &Type::YesNo),
                needs_action: self.one_in(3),
            },
            3..7 => NodeKind::Group {
                op: self.pick(&[GroupOp::And, GroupOp::Or]),
                pace: self.pick(&[None, Some(Pace::InOrder), Some(Pace::Together)]),
                stop_early: self.one_in(2),
                order: self.pick(&[
                    GroupOrder::Drawn,
                    GroupOrder::Drawn,
                    GroupOrder::Shuffled,
                    GroupOrder::TakingTurns,
                ]),
                resumes: self.one_in(4),
                ends_with_first: self.one_in(4),
                children: self.up_to(4, child),
            },
            13 => NodeKind::ForEach {
                things: "others(mood)".into(),
                filter: self.pick(&["", "it != target", "chance(0.7)"]).into(),
                variable: "seen".into(),
                at_most: 2,
                child: Some(child(self)),
            },
            7 | 14.. => NodeKind::Priority {
                rows: self.up_to(4, |dice| Row {
                    when: if dice.one_in(3) { Formula::default() } else { dice.row_condition() },
                    stays_while: dice.sometimes(5, &Type::YesNo),
                    finishes: dice.one_in(6),
                    child: child(dice),
                }),
                falls_through: !self.one_in(3),
            },
            8 => NodeKind::WeightedChoice {
                options: self.up_to(3, |dice| Weighted {
                    weight: dice.pick(&["1", "2.5", "ammo", "0", "random(0, 2)"]).into(),
                    child: child(dice),
                }),
                draws_again: self.one_in(2),
            },
            9 => NodeKind::Not(Some(child(self))),
            10 => NodeKind::Repeat {
                times: self.pick(&["2", "3", "ammo"]).into(),
                retry: self.one_in(3),
                child: Some(child(self)),
            },
            11 => NodeKind::TimeLimit { seconds: self.seconds(), child: Some(child(self)) },
            12 => {
                NodeKind::Cooldown { seconds: self.seconds(), after_success: self.one_in(3), child: Some(child(self)) }
            }
        }
    }
}
