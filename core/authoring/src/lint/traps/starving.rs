//! A row that is chosen in every tick and is false at once, while a row below it could have run.

use ethogram_compiler::finding::Fix;
use ethogram_model::project::{Id, NodeKind, Row, Tree};

use super::TrapFinder;
use super::at_once::{AtOnce, Refusal};
use crate::lint::conditions::MOST_EARLIER;
use crate::lint::logic::Proposition;

impl<'p> TrapFinder<'_, '_, 'p> {
    /// For a Priority that does not fall through. One warning is enough, since its fix cures every row.
    pub(super) fn starved_rows(&mut self, tree: &Tree, priority: Id, rows: &[&'p Row], below: &[AtOnce<'p>]) {
        let rows = &rows[..rows.len().min(MOST_EARLIER)];
        let conditions = rows.iter().map(|row| self.linter.logic.proposition(&row.when, priority));
        let Some(conditions) = conditions.collect::<Option<Vec<_>>>() else { return };
        for (place, (row, at_once)) in rows.iter().zip(below).enumerate() {
            let child = &tree.nodes[&row.child];
            // The Priority itself passes over a Cooldown that is counting, and a node at its run limit.
            let is_passed_over = |refusal: &&Refusal<'_>| {
                refusal.part == child.id
                    && (matches!(child.kind, NodeKind::Cooldown { .. }) || child.run_limit.is_some())
            };
            let chosen = conditions[place].and(&Proposition::any(conditions[..place].iter().cloned()).not());
            for refusal in at_once.refusals.iter().filter(|refusal| !is_passed_over(refusal)) {
                let stuck = chosen.and(&self.condition_of(refusal));
                let logic = &self.linter.logic;
                let could_run =
                    |&lower: &usize| logic.is_possible(&logic.in_a_quiet_tick(&stuck.and(&conditions[lower])));
                let Some(starved) = (place + 1..rows.len()).find(could_run) else { continue };
                let starved = &tree.nodes[&rows[starved].child];
                let cause = match tree.nodes.get(&refusal.part).filter(|node| node.id != child.id) {
                    Some(node) => format!(" because of “{}”", self.name(node)),
                    None => String::new(),
                };
                let message = format!(
                    "“{}” can be false at once{cause}, and is still chosen in every tick, so “{}” gets no turn.",
                    self.name(child),
                    self.name(starved)
                );
                let fix = Fix::FallThrough { behaviour: self.linter.behaviour, priority };
                let finding =
                    self.warn("starved-rows", child.id, message, "Let the Priority try the next row when one fails.");
                finding.related = vec![starved.id];
                finding.fix = Some(fix);
                return;
            }
        }
    }

    /// A called behaviour's condition that has no meaning in its caller can go either way.
    fn condition_of(&mut self, refusal: &Refusal<'p>) -> Proposition {
        let unmet = refusal.unmet.iter().filter_map(|test| self.linter.logic.proposition(test, refusal.part));
        Proposition::any(Vec::from_iter(unmet)).not()
    }
}
