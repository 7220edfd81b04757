//! A draw that is made again in every tick, so that its odds mean little: one in ten comes up within a moment.

use ethogram_compiler::finding::{Finding, Fix, Site};
use ethogram_compiler::vocabulary::Vocabulary;
use ethogram_compiler::words::part_name;
use ethogram_model::expression::Function;
use ethogram_model::project::{Formula, Id, Manner, Node, NodeKind, Side, Tree, Work};

use super::TrapFinder;
use super::at_once::Way;

/// A node that draws as it begins.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Draw {
    behaviour: Id,
    node: Id,
}

fn draws(vocabulary: &Vocabulary<'_>, formula: &Formula) -> bool {
    // Going by the text first spares reading every formula again.
    let is_written = Function::all().any(|function| function.draws() && formula.0.contains(function.name()));
    (is_written || !vocabulary.project.expressions.is_empty()) && vocabulary.resolve(formula, None).draws()
}

impl<'p> TrapFinder<'_, '_, 'p> {
    /// The way through a node's beginning. A time that is drawn is left out, since it is then waited for.
    pub(super) fn own_draw(&mut self, node: &'p Node, side: Option<Side>) -> Way {
        use NodeKind::*;
        let vocabulary = self.linter.vocabulary.clone();
        let draws = |formula: &Formula| draws(&vocabulary, formula);
        let is_drawing = match &node.kind {
            // A draw that matters only when there is news is made once for each piece of it.
            Condition(test) | Goal { only_while: test, .. } => draws(test) && self.needs_no_news(test, node.id),
            Set { value, .. } => draws(value),
            Action(invocation) | Call(invocation) => invocation.arguments.values().any(draws),
            Send(sending) => sending.event.arguments.values().any(draws),
            WeightedChoice { options, .. } => options.len() > 1,
            Group { children, .. } => node.kind.manner(side) == Some(Manner::Shuffled) && children.len() > 1,
            Priority { .. } | Not(_) | Wait { .. } => false,
            Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => false,
        };
        if is_drawing { Way::Drawing(Draw { behaviour: self.linter.behaviour, node: node.id }) } else { Way::Plain }
    }

    /// The opposite trap: a Cooldown is meant to space out a row's draws, and the first that fails is the last.
    pub(super) fn single_draws(&mut self, tree: &'p Tree, priority: &Node) {
        for row in priority.rows_that_are_tried() {
            let leading = Vec::from_iter(tree.leading_nodes(row));
            let is_spaced =
                leading.iter().any(|node| matches!(node.kind, NodeKind::Cooldown { after_success: false, .. }));
            let Some(&test) = leading.last().filter(|last| is_spaced && matches!(last.kind, NodeKind::Condition(_)))
            else {
                continue;
            };
            if let Way::Drawing(_) = self.own_draw(test, None) {
                let message = format!(
                    "Once “{}” has failed, this row is passed over until another has ended, even when it has cooled.",
                    self.name(test)
                );
                let fix = Fix::DrawEachTime { behaviour: self.linter.behaviour, row };
                let remedy = "Make the row a Cooldown, over a branch that always ends true.";
                self.warn("single-draw", row, message, remedy).fix = Some(fix);
            }
        }
    }

    /// For what a state or a table runs again as soon as it has ended.
    pub(super) fn repeated_work(&mut self, part: Id, work: &Work) {
        if let Work::Call(call) = work {
            self.repeated_draw(self.work_at_once(work.into(), part).to_either(), &format!("“{}”", call.name));
        }
    }

    /// `round` is a way through something that then begins again, and `repeater` is what that is called.
    pub(super) fn repeated_draw(&mut self, round: Way, repeater: &str) {
        let Way::Drawing(Draw { behaviour, node }) = round else { return };
        let project = self.linter.vocabulary.project;
        let name = project.behaviour(behaviour).and_then(|owner| part_name(project, owner, node)).unwrap_or_default();
        if self.known.repeated_draws.insert((behaviour, node)) {
            let message = format!(
                "“{name}” can draw again in every tick, because {repeater} can end at once and begin again. \
                 Then even long odds come up within a moment."
            );
            let remedy = "Put it under a Cooldown, or let each outcome take time.";
            let finding = Finding::warning("repeated-draw", Site::at(behaviour, Some(node)), message, remedy);
            self.linter.findings.push(Finding { fix: Some(Fix::DrawLessOften { behaviour, node }), ..finding });
        }
    }
}
