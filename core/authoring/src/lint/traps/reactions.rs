//! A reaction lasts until what it began has ended, so one that begins something endless lasts for good.

use ethogram_compiler::finding::Fix;
use ethogram_compiler::words;
use ethogram_model::project::{Drive, Formula, Id, Node, NodeKind, Row, Table, Tree};
use ethogram_runtime::internal::definition::Op;

use super::TrapFinder;
use super::endless::{Course, Endless};

const REMEDY: &str = "Give it a time limit, or add a condition that can become false.";

impl<'p> TrapFinder<'_, '_, 'p> {
    /// Whether an event begins the row, and only the end of its child ends it.
    pub(super) fn is_reaction(&mut self, row: &'p Row, priority: Id) -> bool {
        self.is_kept_by_an_event(&row.when, priority)
    }

    fn is_kept_by_an_event(&mut self, condition: &'p Formula, here: Id) -> bool {
        let logic = &mut self.linter.logic;
        logic.proposition(condition, here).is_some_and(|proposition| logic.is_kept_by_an_event(&proposition))
    }

    /// `below` holds the course of each of `children`, which are those of the enabled rows.
    pub(super) fn row_reactions(
        &mut self,
        tree: &Tree,
        priority: &Node,
        rows: &'p [Row],
        children: &[&Node],
        below: &[Course],
    ) {
        let rows = rows.iter().filter(|row| super::enabled(tree, row.child).is_some());
        for ((row, child), course) in rows.zip(children).zip(below) {
            let Some(endless) = course.endless.as_ref().filter(|endless| !endless.is_reported) else { continue };
            if self.is_reaction(row, priority.id) {
                // The Priority has to go on seeing a Cooldown that is its row.
                let inner = if let NodeKind::Cooldown { child, .. } = child.kind { child } else { None };
                let node = inner.unwrap_or(child.id);
                let fix = Fix::LimitTime { behaviour: self.linter.behaviour, node, endless: endless.part };
                self.report_reaction(child.id, "row", &row.when, endless, fix);
            }
        }
    }

    pub(super) fn table_reactions(&mut self, table: &'p Table) {
        for row in &table.intentions {
            let goals = table.queue(row.id).into_iter().filter_map(|(cell, _)| table.goal(cell.goal));
            let mut endless = goals.filter_map(|goal| self.course_of_work((&goal.work).into(), goal.id).endless);
            if let Some(endless) = endless.find(|endless| !endless.is_reported)
                && self.is_kept_by_an_event(&row.when, row.id)
            {
                let fix = Fix::LimitGoal { behaviour: self.linter.behaviour, intention: row.id, goal: endless.part };
                self.report_reaction(row.id, "row", &row.when, &endless, fix);
            }
        }
    }

    /// One that has a goal ends when that is reached.
    pub(super) fn drive_reaction(&mut self, drive: &Drive) {
        let steps = drive.plans.iter().flat_map(|plan| &plan.steps);
        let mut endless = steps.filter_map(|step| self.course_of_work(step.deed.invoked()?, step.id).endless);
        let Some(endless) = endless.find(|endless| !endless.is_reported && drive.goal.is_blank()) else { return };
        let urgency = self.linter.vocabulary.resolve(&drive.urgency, None);
        let reads = |test: fn(&Op) -> bool| urgency.parts.iter().any(|part| test(&part.op));
        let can_fall =
            reads(|op| matches!(op, Op::Sensor(..) | Op::Variable(_) | Op::Entry { .. } | Op::TimeInNode(_)));
        if urgency.ty.is_ok() && reads(|op| matches!(op, Op::Heard(_))) && !can_fall {
            let fix = Fix::LimitStep { behaviour: self.linter.behaviour, step: endless.part };
            self.report_reaction(drive.id, "drive", &drive.urgency, &endless.at(drive.id), fix);
        }
    }

    fn report_reaction(&mut self, part: Id, what: &str, condition: &Formula, endless: &Endless, fix: Fix) {
        let message = format!(
            "Once “{}” has begun this {what}, it lasts until what it runs has ended, and “{}” never finishes.",
            words::formula(condition),
            endless.name
        );
        let finding = self.warn("endless-reaction", part, message, REMEDY);
        finding.related.extend(Some(endless.part).filter(|&other| other != part));
        finding.fix = Some(fix);
    }
}
