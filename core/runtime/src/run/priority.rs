//! Priority. Its slot has the row that runs, or a number past the last row.

use super::{Frame, Run};
use crate::definition::table::GOALS_NODE;
use crate::definition::{NodeIx, NodeKind, Row};
use crate::observer::Hindrance;
use crate::portable::marks::{self, UNMARKED};
use crate::portable::reaction::Reacting;
use crate::{Host, Observer, Status};

/// One Priority, in one tick.
struct Rows<'r, 'a> {
    frame: &'r Frame<'a>,
    index: NodeIx,
    rows: &'a [Row],
    slot: usize,
    falls_through: bool,
}

impl<'r, 'a> Rows<'r, 'a> {
    fn of(frame: &'r Frame<'a>, index: NodeIx) -> Self {
        let node = &frame.behaviour.nodes[index as usize];
        let rows = if let NodeKind::Priority(rows) = &node.kind { &rows[..] } else { &[] };
        let slot = frame.base + frame.plan.nodes[index as usize].slot;
        Self { frame, index, rows, slot, falls_through: node.settings.falls_through }
    }

    fn holder(&self, row: usize) -> u64 {
        self.frame.path ^ self.frame.plan.nodes[self.rows[row].child as usize].key
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    pub(super) fn tick_priority(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        if index == GOALS_NODE && frame.plan.table.is_some() {
            self.under_intention(frame, |run| run.tick_any_priority(frame, index, begin))
        } else {
            self.tick_any_priority(frame, index, begin)
        }
    }

    /// One whose rows are no more than conditions, so that a jump table chooses among them.
    #[inline(never)]
    pub(super) fn tick_plain_priority(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let place = &frame.plan.nodes[index as usize];
        let Some(row) = self.decide(frame, place.rows) else {
            let status = self.give_up(frame, index, begin);
            self.memory[frame.base + place.slot] = place.children.len() as u32;
            return status;
        };
        let changed = !begin && self.memory[frame.base + place.slot] != row;
        if changed {
            self.stop_kind(frame, index);
        }
        self.memory[frame.base + place.slot] = row;
        self.tick_node(frame, place.children[row as usize], begin || changed)
    }

    fn tick_any_priority(&mut self, frame: &Frame<'a>, index: NodeIx, begin: bool) -> Status {
        let rows = Rows::of(frame, index);
        if begin {
            self.memory[rows.slot] = rows.rows.len() as u32;
            self.marks(frame, index).fill(UNMARKED);
        }
        let mut has_failures = false;
        let status = self.try_rows(&rows, &mut has_failures);
        if has_failures {
            marks::age_failures(self.marks(frame, index));
        }
        status
    }

    fn running_row(&self, rows: &Rows<'_, 'a>) -> Option<usize> {
        Some(self.memory[rows.slot] as usize).filter(|&row| row < rows.rows.len())
    }

    fn try_rows(&mut self, rows: &Rows<'_, 'a>, has_failures: &mut bool) -> Status {
        let frame = rows.frame;
        // The row that has had its tick already, while the others waited for it.
        let mut served = None;
        if let Some(row) = self.running_row(rows).filter(|&row| self.is_protected(frame, rows.rows[row].child))
            && self.first_row(rows, 0) != Some(row)
        {
            self.report_hindrance(frame, Hindrance::Blocked(rows.index));
            match self.blocking(true, |run| run.tick_row(rows, row, false)) {
                Status::Running if self.is_blocking || self.is_protected(frame, rows.rows[row].child) => {
                    return Status::Running;
                }
                Status::Running => served = Some(row),
                Status::Failure if rows.falls_through => {
                    self.pass_over(rows, row, has_failures);
                    if self.is_blocking {
                        return Status::Running;
                    }
                }
                status => return status,
            }
        }
        let mut from = 0;
        loop {
            let Some(row) = self.first_row(rows, from) else {
                self.stop_row(frame, rows.index);
                return Status::Failure;
            };
            let child = rows.rows[row].child;
            let traits = frame.plan.nodes[child as usize].traits;
            let begin = self.running_row(rows) != Some(row);
            if !begin && served == Some(row) && !traits.protects_alone {
                return Status::Running;
            }
            let may_fail_first = rows.falls_through && !traits.acts_first;
            let is_trial = may_fail_first && self.running_row(rows).is_some_and(|running| row < running);
            if is_trial {
                self.giving_way = Some((*frame, rows.index));
            } else if begin {
                self.stop_row(frame, rows.index);
            }
            let since = self.scene.flow.since;
            let deeds = self.deeds;
            let status = self.tick_row(rows, row, begin);
            if rows.falls_through && begin && self.failed_idle(status, deeds) {
                self.giving_way.take_if(|_| is_trial);
                self.scene.flow.since = since;
                from = row + 1;
                continue;
            }
            if is_trial {
                self.give_way();
            }
            self.memory[rows.slot] = row as u32;
            if status != Status::Failure || !rows.falls_through {
                return status;
            }
            self.pass_over(rows, row, has_failures);
            if self.pauses_after(frame, child) {
                return Status::Running;
            }
            from = 0;
        }
    }

    fn pass_over(&mut self, rows: &Rows<'_, 'a>, row: usize, has_failures: &mut bool) {
        self.memory[rows.slot] = rows.rows.len() as u32;
        marks::pass_over(self.marks(rows.frame, rows.index), row);
        *has_failures = true;
    }

    fn first_row(&mut self, rows: &Rows<'_, 'a>, from: usize) -> Option<usize> {
        (from..rows.rows.len()).find(|&row| self.row_applies(rows, row))
    }

    fn row_applies(&mut self, rows: &Rows<'_, 'a>, place: usize) -> bool {
        let frame = rows.frame;
        let row = rows.rows[place];
        let is_running = self.running_row(rows) == Some(place);
        if is_running && row.finishes {
            self.report_hindrance(frame, Hindrance::Kept(row.child));
            return true;
        }
        let holds = row.when.is_none_or(|when| self.judge(frame, when, rows.holder(place), 0.0) > 0.0);
        if is_running {
            return holds || self.stays(rows, place);
        }
        if self.marks(frame, rows.index).get_mut(place).is_some_and(|mark| marks::is_passed_over(mark, holds)) {
            self.report_hindrance(frame, Hindrance::PassedOver(row.child));
            return false;
        }
        holds && !self.is_unavailable(frame, row.child)
    }

    fn stays(&mut self, rows: &Rows<'_, 'a>, row: usize) -> bool {
        let Some(test) = rows.rows[row].stays_while else { return false };
        let stays = self.under_row(rows, row, true, |run| run.test(rows.frame, test));
        if stays {
            self.report_hindrance(rows.frame, Hindrance::Kept(rows.rows[row].child));
        }
        stays
    }

    /// Runs something that reads the fields of the event which began a row.
    fn under_row<T>(&mut self, rows: &Rows<'_, 'a>, row: usize, goes_on: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        if rows.rows[row].when.is_none_or(|when| rows.frame.plan.kinds_heard(when).is_empty()) {
            return run(self);
        }
        self.go_under(rows.holder(row));
        let result = run(self);
        self.come_out(rows.holder(row), goes_on);
        result
    }

    fn tick_row(&mut self, rows: &Rows<'_, 'a>, row: usize, begin: bool) -> Status {
        let Row { when, child, .. } = rows.rows[row];
        let reacts = when.is_some_and(|when| self.attend(rows.frame, when, rows.holder(row), 0.0));
        let status = self.tick_node(rows.frame, child, begin);
        if reacts {
            self.come_out(rows.holder(row), status == Status::Running);
        }
        status
    }

    /// Stops the row that runs, if one does.
    pub(super) fn stop_row(&mut self, frame: &Frame<'a>, index: NodeIx) {
        let rows = Rows::of(frame, index);
        if let Some(row) = self.running_row(&rows) {
            self.memory[rows.slot] = rows.rows.len() as u32;
            self.under_row(&rows, row, false, |run| run.stop_node(frame, rows.rows[row].child));
        }
    }

    /// Stops the lower row that has been left running while a higher one is tried.
    #[cold]
    pub(super) fn give_way(&mut self) {
        if let Some((frame, index)) = self.giving_way.take() {
            self.stop_row(&frame, index);
        }
    }
}
