//! How a node can end in the tick in which it begins, and do so again in the next.

use ethogram_compiler::vocabulary::Meaning;
use ethogram_model::expression::ExprKind;
use ethogram_model::project::{Formula, GroupOp, Id, Invoked, Manner, Node, NodeKind, Row, Side, Slot, Tree};

use super::draws::Draw;
use super::{TrapFinder, children, enabled, side_below};
use crate::lint::logic::Form;

/// The most refusals that are followed through one branch, and the most conditions in one.
const MOST_REFUSALS: usize = 8;

/// Whether there is a way to some result that takes no time.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Way {
    #[default]
    None,
    Plain,
    Drawing(Draw),
}

impl Way {
    fn when(exists: bool) -> Self {
        if exists { Self::Plain } else { Self::None }
    }

    /// This way, followed by another.
    pub fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::None, _) | (_, Self::None) => Self::None,
            (Self::Plain, _) => next,
            (Self::Drawing(_), _) => self,
        }
    }

    /// Either of two, and one with a draw if there is one.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Drawing(_), _) | (_, Self::None) => self,
            _ => other,
        }
    }

    fn without_draw(self) -> Self {
        Self::when(self != Self::None)
    }
}

/// A reason for being false at once that the designer has drawn, unlike an action that happens to fail.
#[derive(Clone)]
pub(super) struct Refusal<'p> {
    /// The node that refuses, or that calls what does.
    pub part: Id,
    /// It refuses when all of these are false. With none, there is no telling when.
    pub unmet: Vec<&'p Formula>,
}

#[derive(Clone, Default)]
pub(super) struct AtOnce<'p> {
    pub to_true: Way,
    pub to_false: Way,
    pub refusals: Vec<Refusal<'p>>,
}

impl<'p> AtOnce<'p> {
    fn succeeding() -> Self {
        Self { to_true: Way::Plain, ..Self::default() }
    }

    fn failing() -> Self {
        Self { to_false: Way::Plain, ..Self::default() }
    }

    pub fn to_either(&self) -> Way {
        self.to_true.or(self.to_false)
    }

    fn refusing(mut self, part: Id, unmet: Vec<&'p Formula>) -> Self {
        self.to_false = self.to_false.or(Way::Plain);
        self.refusals.extend((self.refusals.len() < MOST_REFUSALS).then_some(Refusal { part, unmet }));
        self
    }

    fn after(self, way: Way) -> Self {
        let refusals = if way == Way::None { Vec::new() } else { self.refusals };
        Self { to_true: way.then(self.to_true), to_false: way.then(self.to_false), refusals }
    }

    fn or(mut self, other: Self) -> Self {
        self.refusals.extend(other.refusals);
        self.refusals.truncate(MOST_REFUSALS);
        Self { to_true: self.to_true.or(other.to_true), to_false: self.to_false.or(other.to_false), ..self }
    }

    /// This, and then the other if this was true.
    fn and_then(self, next: Self) -> Self {
        let next = next.after(self.to_true);
        Self { to_true: Way::None, ..self }.or(next)
    }

    /// This, and then the other if this was false.
    fn or_else(self, next: Self) -> Self {
        let mut both = next.after(self.to_false);
        both.to_true = self.to_true.or(both.to_true);
        if let Some(first) = self.refusals.first() {
            both.refusals.iter_mut().for_each(|it| it.unmet.extend(first.unmet.iter().take(MOST_REFUSALS)));
            both.refusals.iter_mut().for_each(|it| it.unmet.truncate(MOST_REFUSALS));
        }
        both
    }

    fn ending_as(self, result: bool) -> Self {
        if result { Self::succeeding() } else { Self::failing() }.after(self.to_either())
    }
}

fn is_zero(seconds: &Formula) -> bool {
    seconds.parse().is_ok_and(|expr| matches!(expr.kind, ExprKind::Whole(0) | ExprKind::Number(0.0)))
}

impl<'p> TrapFinder<'_, '_, 'p> {
    pub(super) fn tree_at_once(&mut self, tree: &'p Tree, root: &'p Node) -> AtOnce<'p> {
        let at_once = self.at_once(tree, root, None);
        if self.linter.is_outermost {
            self.repeated_draw(at_once.to_either(), "the behaviour");
        }
        at_once
    }

    pub(super) fn work_at_once(&self, invoked: Invoked<'_>, part: Id) -> AtOnce<'p> {
        match invoked {
            Invoked::Action(action) => match self.linter.vocabulary.action(&action.name) {
                // One that looks for something is expected to come back without it at times.
                Some(it) if !it.lasting && it.can_fail && !it.outputs.is_empty() => {
                    AtOnce::succeeding().refusing(part, Vec::new())
                }
                Some(it) if !it.lasting => AtOnce::succeeding(),
                _ => AtOnce::default(),
            },
            Invoked::Call(call) => {
                let known = self.called(call).and_then(|called| self.known.at_once.get(&called));
                let mut at_once = known.cloned().unwrap_or_default();
                at_once.refusals.iter_mut().for_each(|refusal| refusal.part = part);
                at_once
            }
        }
    }

    fn at_once(&mut self, tree: &'p Tree, node: &'p Node, side: Option<Side>) -> AtOnce<'p> {
        let mut below = Vec::new();
        for (slot, child) in children(tree, node) {
            below.push((slot, self.at_once(tree, child, side_below(side, slot))));
        }
        let mut at_once = self.kind_at_once(tree, node, side, below);
        if let Some(continuous) = &node.continuous {
            let again = if continuous.keep_trying { at_once.to_either() } else { at_once.to_true };
            self.repeated_draw(again, &format!("“{}”", self.name(node)));
            at_once = if continuous.keep_trying { AtOnce::default() } else { at_once };
            at_once.to_true = Way::when(!continuous.until.is_blank());
        }
        at_once = at_once.after(self.own_draw(node, side));
        if node.run_limit.is_some() {
            at_once = AtOnce::default().refusing(node.id, Vec::new());
        }
        if let Some(result) = node.forced {
            at_once = at_once.ending_as(result);
            if at_once.to_false != Way::None {
                at_once = at_once.refusing(node.id, Vec::new());
            }
        }
        at_once
    }

    fn kind_at_once(
        &mut self,
        tree: &'p Tree,
        node: &'p Node,
        side: Option<Side>,
        below: Vec<(Slot, AtOnce<'p>)>,
    ) -> AtOnce<'p> {
        use NodeKind::*;
        let on_side =
            |side| below.iter().find(|it| it.0 == Slot::Side(side)).map_or_else(AtOnce::succeeding, |it| it.1.clone());
        let only = || below.first().map_or_else(AtOnce::default, |it| it.1.clone());
        match &node.kind {
            Condition(test) => self.test_at_once(test, node.id),
            Action(action) => self.work_at_once(Invoked::Action(action), node.id),
            Call(call) => self.work_at_once(Invoked::Call(call), node.id),
            Set { .. } | Send(_) => AtOnce::succeeding(),
            Wait { seconds, up_to, .. } => AtOnce::succeeding().after(Way::when(up_to.is_blank() && is_zero(seconds))),
            Goal { only_while, needs_action, .. } => {
                let action = if *needs_action { on_side(Side::Action) } else { on_side(Side::Action).ending_as(true) };
                self.test_at_once(only_while, node.id).and_then(on_side(Side::Condition)).and_then(action)
            }
            Not(_) => {
                let inner = only();
                let turned = AtOnce { to_true: inner.to_false, to_false: inner.to_true, refusals: Vec::new() };
                if inner.to_true == Way::None { turned } else { turned.refusing(node.id, Vec::new()) }
            }
            Repeat { .. } | TimeLimit { .. } | ForEach { .. } => only(),
            Cooldown { seconds, .. } if is_zero(seconds) => only(),
            // A draw starts it counting, unless only a success does.
            Cooldown { after_success, .. } => {
                let inner = only();
                let to_false = if *after_success { inner.to_false } else { inner.to_false.without_draw() };
                AtOnce { to_true: Way::None, to_false, ..inner }.refusing(node.id, Vec::new())
            }
            Priority { rows, falls_through } => {
                let rows = Vec::from_iter(rows.iter().filter(|row| enabled(tree, row.child).is_some()));
                let below = Vec::from_iter(below.into_iter().map(|it| it.1));
                if *falls_through {
                    self.single_draws(tree, node);
                } else {
                    self.starved_rows(tree, node.id, &rows, &below);
                }
                self.rows_at_once(node.id, &rows, *falls_through, below)
            }
            WeightedChoice { draws_again, .. } => {
                let always_fails = below.iter().all(|it| it.1.to_false != Way::None);
                let any = below.into_iter().map(|it| it.1).fold(AtOnce::default(), AtOnce::or);
                // An option that is false only leads to another draw, until one is found that runs.
                let to_false = if always_fails { any.to_false } else { any.to_false.then(Way::when(!draws_again)) };
                AtOnce { to_false, refusals: if always_fails { any.refusals } else { Vec::new() }, ..any }
            }
            &Group { op, stop_early, .. } => {
                group_at_once(op, stop_early, node.kind.manner(side), below.into_iter().map(|it| it.1).collect())
            }
        }
    }

    /// A blank one is true.
    fn test_at_once(&mut self, test: &'p Formula, node: Id) -> AtOnce<'p> {
        if test.is_blank() {
            return AtOnce::succeeding();
        }
        AtOnce { to_true: Way::when(self.can_keep_holding(test, node)), ..AtOnce::default() }.refusing(node, vec![test])
    }

    /// One that needs news cannot. Nor, most likely, can one that reads what its own behaviour sets.
    fn can_keep_holding(&mut self, test: &'p Formula, here: Id) -> bool {
        let linter = &mut *self.linter;
        let Some(proposition) = linter.logic.proposition(test, here) else { return false };
        let is_set_here =
            |meaning: Meaning| linter.references.sets(linter.behaviour, linter.vocabulary.name_of(meaning));
        !linter.logic.reads(&proposition, |form| matches!(form, &Form::Stored(it) if is_set_here(it)))
            && self.needs_no_news(test, here)
    }

    pub(super) fn needs_no_news(&mut self, test: &'p Formula, here: Id) -> bool {
        let logic = &mut self.linter.logic;
        logic.proposition(test, here).is_some_and(|it| !logic.never(&logic.in_a_quiet_tick(&it)))
    }

    fn rows_at_once(
        &mut self,
        priority: Id,
        rows: &[&'p Row],
        falls_through: bool,
        below: Vec<AtOnce<'p>>,
    ) -> AtOnce<'p> {
        let mut rest = AtOnce::default().refusing(priority, Vec::new());
        for (row, child) in rows.iter().zip(below).rev() {
            let taken = if falls_through { child.or_else(rest.clone()) } else { child };
            if row.when.is_blank() {
                rest = taken;
                continue;
            }
            for refusal in rest.refusals.iter_mut().filter(|it| it.unmet.len() < MOST_REFUSALS) {
                refusal.unmet.push(&row.when);
            }
            // Without falling through, a row that refuses is this Priority's own trap, and is warned of there.
            let taken = AtOnce { refusals: Vec::new(), ..taken };
            rest = rest.or(taken.after(Way::when(self.can_keep_holding(&row.when, priority))));
        }
        rest
    }
}

fn group_at_once<'p>(op: GroupOp, stop_early: bool, manner: Option<Manner>, children: Vec<AtOnce<'p>>) -> AtOnce<'p> {
    let all_end = children.iter().map(AtOnce::to_either).fold(Way::Plain, Way::then);
    let is_in_order = matches!(manner, Some(Manner::InOrder | Manner::Shuffled));
    match (manner, op) {
        (Some(Manner::EndingWithFirst), _) => children.into_iter().next().unwrap_or_default(),
        (Some(Manner::TakingTurns), _) => children.into_iter().fold(AtOnce::default(), AtOnce::or).after(all_end),
        (_, GroupOp::And) if stop_early && is_in_order => {
            children.into_iter().fold(AtOnce::succeeding(), AtOnce::and_then)
        }
        (_, GroupOp::Or) if stop_early => children.into_iter().fold(AtOnce::failing(), AtOnce::or_else),
        (_, GroupOp::And) => {
            let to_true = children.iter().map(|child| child.to_true).fold(Way::Plain, Way::then);
            let any = children.into_iter().fold(AtOnce::default(), AtOnce::or);
            AtOnce { to_true, ..any.after(if stop_early { Way::Plain } else { all_end }) }
        }
        (_, GroupOp::Or) => children.into_iter().fold(AtOnce::failing(), AtOnce::or_else).after(all_end),
    }
}
