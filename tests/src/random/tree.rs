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
            let until = if self.one_in(6) { Formula::default() } else { self.formula(&Type::YesNo) };
            node.continuous = Some(Continuous { until, keep_trying: self.one_in(3) });
        }
        node.note = if self.one_in(5) { self.pick(&AWKWARD).into() } else { String::new() };
        tree.insert(node)
    }

    fn leaf_kind(&mut self) -> NodeKind {
        match self.below(12) {
            0..3 => NodeKind::Condition(self.formula(&Type::YesNo)),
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
        match self.below(13) {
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
                order: GroupOrder::Drawn,
                resumes: false,
                ends_with_first: false,
                children: self.up_to(4, child),
            },
            7 => NodeKind::Priority {
                rows: self.up_to(3, |dice| Row {
                    when: if dice.one_in(4) { Formula::default() } else { dice.formula(&Type::YesNo) },
                    stays_while: Formula::default(),
                    finishes: false,
                    child: child(dice),
                }),
                falls_through: false,
            },
            8 => NodeKind::WeightedChoice {
                options: self.up_to(3, |dice| Weighted {
                    weight: dice.pick(&["1", "2.5", "ammo", "0"]).into(),
                    child: child(dice),
                }),
                draws_again: false,
            },
            9 => NodeKind::Not(Some(child(self))),
            10 => NodeKind::Repeat {
                times: self.pick(&["2", "3", "ammo"]).into(),
                retry: false,
                child: Some(child(self)),
            },
            11 => NodeKind::TimeLimit { seconds: self.seconds(), child: Some(child(self)) },
            _ => NodeKind::Cooldown { seconds: self.seconds(), after_success: false, child: Some(child(self)) },
        }
    }
}
