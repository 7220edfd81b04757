//! Checks every number in a table that planning relies on.

use std::ops::RangeInclusive;

use super::limits::*;
use crate::definition::table::{GOALS_NODE, Reading, Table, Team};
use crate::definition::{Behaviour, NodeKind, Op};

type Checked = Result<(), String>;

fn within(what: &str, number: usize, range: RangeInclusive<usize>) -> Checked {
    let (least, most) = (range.start(), range.end());
    if range.contains(&number) { Ok(()) } else { Err(format!("{what} is {number}, and not from {least} to {most}")) }
}

fn exists(what: &str, place: u32, count: usize) -> Checked {
    if (place as usize) < count { Ok(()) } else { Err(format!("there is no {what} number {place}")) }
}

/// Its expressions and variables are checked with the behaviour's others.
pub(super) fn validate(behaviour: &Behaviour) -> Checked {
    let expressions = behaviour.scope.expressions.iter().zip(0..);
    let planning: Vec<u32> = expressions.filter(|(expr, _)| expr.op == Op::Plan).map(|(_, place)| place).collect();
    let Some(table) = &behaviour.table else {
        let pursues = behaviour.scope.expressions.iter().any(|expr| matches!(expr.op, Op::Pursues(_)));
        return if planning.is_empty() && !pursues { Ok(()) } else { Err("it plans, and has no table".into()) };
    };
    let plans_at_root = matches!(
        behaviour.nodes.first().map(|root| &root.kind),
        Some(&NodeKind::Goal { only_while: Some(plan), action: Some(GOALS_NODE), .. }) if planning == [plan]
    );
    if !plans_at_root || behaviour.is_machine() {
        return Err("its table is not planned once, at its root".into());
    }
    let goals = behaviour.goals().count();
    within("the number of goals", goals, 1..=MAX_TABLE_SIDE)?;
    within("the number of intentions", table.intentions.len(), 0..=MAX_TABLE_SIDE)?;
    within("the number of columns", table.levels.len(), 0..=MAX_TABLE_SIDE)?;
    within("the number of cells", table.cells.len(), 0..=table.intentions.len() * table.levels.len())?;
    for cell in &table.cells {
        exists("intention", cell.intention, table.intentions.len())?;
        exists("column", cell.level, table.levels.len())?;
        exists("goal", cell.goal, goals)?;
    }
    table.reading.iter().try_for_each(|reading| validate_reading(reading, goals))?;
    table.team.iter().try_for_each(|team| validate_team(team, table.intentions.len(), goals))?;
    table.team.iter().try_for_each(|team| validate_means(table, team, goals))
}

fn validate_means(table: &Table, team: &Team, goals: usize) -> Checked {
    within("the number of means to keep", table.mean_count(goals), 0..=MAX_MEANS)?;
    within("the number of means", team.means.len(), 0..=table.mean_count(goals))?;
    if let Some(settings) = team.transfer.as_ref().and_then(|transfer| transfer.means) {
        within("the evidence that a mean needs", settings.evidence as usize, MEANS_EVIDENCE)?;
        if !(0.0..=1.0).contains(&settings.exploration) {
            return Err(format!("the share of exploring is {}, and not from 0 to 1", settings.exploration));
        }
    }
    team.means.iter().try_for_each(|mean| {
        exists("intention", mean.intention, table.intentions.len())?;
        exists("column", mean.level, table.levels.len())?;
        exists("goal", mean.goal, goals)?;
        if mean.reward.is_finite() { Ok(()) } else { Err("a mean is too large".into()) }
    })
}

fn validate_reading(reading: &Reading, goals: usize) -> Checked {
    within("a pattern's length", reading.length as usize, PATTERN_LENGTH)?;
    within("a pattern's gap", reading.gaps as usize, PATTERN_GAPS)?;
    within("a pattern's window", reading.window as usize, PATTERN_WINDOW)?;
    within("a pattern's support", reading.support as usize, PATTERN_SUPPORT)?;
    within("the number of misses that end a pattern", reading.forget_after as usize, PATTERN_MISSES)?;
    within("the number of counters", reading.counters.len(), 0..=MAX_TABLE_SIDE)?;
    reading.counters.iter().try_for_each(|counter| exists("goal", counter.goal, goals))
}

fn validate_team(team: &Team, intentions: usize, goals: usize) -> Checked {
    within("the number of strategies", team.strategies.len(), 0..=MAX_TEAM_RULES)?;
    within("the number of answers", team.answers.len(), 0..=MAX_TEAM_RULES)?;
    within("the number of roles", team.roles.len(), 0..=MAX_TEAM_RULES)?;
    within("the number of shared variables", team.shared.len(), 0..=MAX_SHARED_VARIABLES)?;
    for strategy in &team.strategies {
        exists("goal", strategy.goal, goals)?;
        strategy.role.map_or(Ok(()), |role| exists("role", role, team.roles.len()))?;
    }
    within("the number of records", team.experience.len(), 0..=intentions)?;
    team.experience.iter().try_for_each(|record| {
        exists("intention", record.intention, intentions)?;
        within("the number of members in a record", record.goals.len(), 0..=MAX_TEAM_MEMBERS)?;
        if !record.reward.is_finite() {
            return Err("a record's reward is too large".into());
        }
        record.goals.iter().flatten().try_for_each(|&goal| exists("goal", goal, goals))
    })
}
