//! Checks and lowers an intention table. Its goals become the rows of a Priority, below a root that plans.

mod alliance;
mod team;

use std::collections::HashSet;
use std::ops::RangeInclusive;

use ethogram_model::project::{Behaviour, Formula, Heading, Id, PatternReading, Table, Topic, Type};
use ethogram_runtime::internal::definition::{self as program, NodeKind, Op};
use ethogram_runtime::internal::limits::*;
use ethogram_runtime::internal::table::{self as lowered, GOALS_NODE};

use super::lowering::Lowering;
use crate::source_map::{BehaviourMap, NodeSource};
use crate::vocabulary::Meaning;
use crate::words::Words;

/// The seconds that a round, or a wait for an opponent, can last.
pub const TABLE_SECONDS: RangeInclusive<f64> = 0.0..=3600.0;

fn place_of<T>(items: &[T], is_it: impl Fn(&T) -> bool) -> Option<u32> {
    items.iter().position(is_it).map(|place| place as u32)
}

impl Lowering<'_, '_> {
    pub(super) fn table(
        &mut self,
        behaviour: &Behaviour,
        table: &Table,
        into: &mut program::Behaviour,
        map: &mut BehaviourMap,
    ) {
        if !self.is_sound(table) {
            return;
        }
        self.numbers = table.parts().map(|(id, _)| (id, 0)).collect();
        self.numbers.extend(table.goals.iter().map(|goal| goal.id).zip(GOALS_NODE + 1..));
        for name in table.external.iter().chain(&table.internal) {
            if self.vocabulary.sensor(name).is_none() {
                let message = format!("“{name}” is marked as a belief, and there is no such sensor.");
                self.warn_about("unknown-name", vec![Topic::Text(name.clone())], message, "Remove the mark.");
            }
        }
        into.nodes = self.goal_nodes(behaviour, table);
        map.nodes = vec![NodeSource::Implied; GOALS_NODE as usize + 1];
        map.nodes.extend(table.goals.iter().map(|goal| NodeSource::Drawn(goal.id)));
        into.table = Some(Box::new(lowered::Table {
            intentions: table.intentions.iter().map(|heading| self.heading(heading)).collect(),
            levels: table.levels.iter().map(|heading| self.heading(heading)).collect(),
            cells: self.cells(table),
            reading: table.reading.as_ref().map(|reading| self.reading(table, reading)),
            team: table.team.as_ref().map(|team| self.team(behaviour, table, team)),
        }));
    }

    fn is_sound(&mut self, table: &Table) -> bool {
        let (reported, mut ids) = (self.findings.len(), HashSet::new());
        self.at_most("intentions", table.intentions.len(), MAX_TABLE_SIDE);
        self.at_most("columns", table.levels.len(), MAX_TABLE_SIDE);
        self.at_most("goals", table.goals.len(), MAX_TABLE_SIDE);
        self.at_most("cells", table.cells.len(), MAX_TABLE_SIDE * MAX_TABLE_SIDE);
        if let Some((id, _)) = table.parts().find(|part| !ids.insert(part.0)) {
            self.focus(Some(id));
            self.error("two-parents", "This part is in the table twice.", "Delete it, and add it again.");
        }
        let is_sound = self.findings.len() == reported;
        if table.goals.is_empty() {
            self.error("missing-part", "This intention table has no goal.", "Click a cell, and choose one.");
        }
        is_sound
    }

    fn at_most(&mut self, what: &str, count: usize, most: usize) {
        if count > most {
            self.error("over-limit", format!("There are more than the limit of {most} {what}."), "Remove some.");
        }
    }

    fn setting(&mut self, what: &str, value: u32, range: RangeInclusive<usize>) -> u32 {
        self.in_range(what, value.into(), *range.start() as f64..=*range.end() as f64);
        value
    }

    fn in_range(&mut self, what: &str, value: f64, range: RangeInclusive<f64>) {
        if !range.contains(&value) {
            let remedy = format!("Give it a value from {} to {}.", range.start(), range.end());
            self.error("bad-range", format!("{what} is {value}."), remedy);
        }
    }

    fn milliseconds(&mut self, what: &str, seconds: f64) -> u32 {
        self.in_range(what, seconds, TABLE_SECONDS);
        (seconds * 1000.0).round() as u32
    }

    fn test(&mut self, condition: &Formula) -> Option<program::ExprIx> {
        self.optional(condition, &Type::YesNo)
    }

    fn goal_nodes(&mut self, behaviour: &Behaviour, table: &Table) -> Vec<program::Node> {
        let node = |id: &str, name: String, kind| program::Node::new(id.to_owned(), name, kind, String::new());
        let mut ask = |op| {
            self.expressions.push(program::Expr { ty: ethogram_runtime::Type::YesNo, op });
            Some(self.expressions.len() as u32 - 1)
        };
        let root =
            NodeKind::Goal { condition: None, action: Some(GOALS_NODE), only_while: ask(Op::Plan), needs_action: true };
        let rows = (0..table.goals.len() as u32)
            .map(|goal| program::Row::new(ask(Op::Pursues(goal)), GOALS_NODE + 1 + goal))
            .collect();
        let mut nodes = vec![
            node("table/plan", behaviour.name.clone(), root),
            node("table/goals", "Goals".into(), NodeKind::Priority(rows)),
        ];
        for goal in &table.goals {
            self.focus(Some(goal.id));
            let name = Words::new(&self.vocabulary).desire(goal);
            nodes.push(self.work_node(&goal.work, goal.id.as_str().to_owned(), name, goal.note.clone()));
        }
        nodes
    }

    fn heading(&mut self, heading: &Heading) -> lowered::Heading {
        self.focus(Some(heading.id));
        lowered::Heading {
            id: heading.id.as_str().to_owned(),
            name: crate::words::heading(heading),
            when: self.test(&heading.when),
            stay: self.test(&heading.stay),
            protected: heading.protected,
        }
    }

    fn goal(&mut self, table: &Table, goal: Option<Id>) -> u32 {
        place_of(&table.goals, |it| Some(it.id) == goal).unwrap_or_else(|| {
            self.error("missing-part", "No goal is chosen.", "Choose one in the inspector.");
            0
        })
    }

    fn cells(&mut self, table: &Table) -> Vec<lowered::Cell> {
        let (mut cells, mut placed) = (Vec::new(), HashSet::new());
        for (row, intention) in table.intentions.iter().zip(0..) {
            for (cell, column) in table.queue(row.id) {
                self.focus(Some(cell.id));
                placed.insert(cell.id);
                let (id, level) =
                    (cell.id.as_str().to_owned(), table.levels.element_offset(column).unwrap_or(0) as u32);
                cells.push(lowered::Cell {
                    id,
                    intention,
                    level,
                    goal: self.goal(table, Some(cell.goal)),
                    priority: cell.priority,
                });
            }
        }
        for cell in table.cells.iter().filter(|cell| !placed.contains(&cell.id)) {
            let message = "A cell has lost its row or its column, or shares its place with another, so it is ignored.";
            let fix = self.site.behaviour.map(|behaviour| crate::finding::Fix::Delete { behaviour, part: cell.id });
            self.focus(None);
            self.warn("unattached", message, "Delete it.");
            self.findings.last_mut().into_iter().for_each(|finding| finding.fix = fix.clone());
        }
        cells
    }

    fn reading(&mut self, table: &Table, reading: &PatternReading) -> lowered::Reading {
        self.focus(Some(reading.id));
        let ty = self.vocabulary.type_of_action(reading);
        let action = self.required(&reading.action, &ty, "The opponent’s action");
        self.at_most("counters", reading.counters.len(), MAX_TABLE_SIDE);
        let counters = reading.counters.iter().map(|counter| {
            if counter.action.is_blank() {
                self.error("missing-part", "A counter has no action to answer.", "Choose one in the inspector.");
            }
            let op = Op::Constant(self.constant(&counter.action, &ty));
            self.expressions.push(program::Expr { ty: self.vocabulary.lower_type(&ty), op });
            let (action, name) = (self.expressions.len() as u32 - 1, counter.name.clone());
            lowered::Counter { action, name, goal: self.goal(table, counter.goal) }
        });
        let counters = counters.collect();
        if reading.length.saturating_mul(reading.support) > reading.window {
            let message =
                "The window is too short to hold the pattern as often as it must occur, so none is ever found.";
            self.warn("never-true", message, "Lengthen the window, or lower the length or the support.");
        }
        lowered::Reading {
            action,
            when: self.test(&reading.when),
            only_while: self.test(&reading.only_while),
            length: self.setting("The pattern’s length", reading.length, PATTERN_LENGTH),
            gaps: self.setting("The allowed gap", reading.gaps, PATTERN_GAPS),
            window: self.setting("The window", reading.window, PATTERN_WINDOW),
            support: self.setting("The needed support", reading.support, PATTERN_SUPPORT),
            forget_after: self.setting("The number of misses before it forgets", reading.forget_after, PATTERN_MISSES),
            anticipate_ms: reading.anticipate.map(|seconds| self.milliseconds("The time before a counter", seconds)),
            patience_ms: self.milliseconds("The wait for the next step", reading.patience),
            counters,
        }
    }
}

impl super::Vocabulary<'_> {
    /// A choice, or else a whole number.
    pub fn type_of_action(&self, reading: &PatternReading) -> Type {
        self.type_of(&reading.action, None).ok().filter(|ty| matches!(ty, Type::Choice(_))).unwrap_or(Type::Whole)
    }

    /// The sensors that a condition reads, by their present names.
    pub fn sensors_in(&self, formula: &Formula) -> Vec<&str> {
        let mentions = self.resolve(formula, None).mentions.into_iter();
        mentions.filter(|it| matches!(it.meaning, Meaning::Sensor(_))).map(|it| self.name_of(it.meaning)).collect()
    }
}
