//! Taking over a part of one intention table into another.

use std::collections::BTreeMap;

use ethogram_model::project::{Id, Table, TablePart, Team};

use super::put;

/// A part that has no new id keeps its own.
pub(super) fn renumber(table: &mut Table, new_ids: &BTreeMap<Id, Id>) {
    let mut all: Vec<&mut Id> = table.intentions.iter_mut().chain(&mut table.levels).map(|it| &mut it.id).collect();
    all.extend(table.goals.iter_mut().map(|goal| &mut goal.id));
    all.extend(table.cells.iter_mut().flat_map(|it| [&mut it.id, &mut it.intention, &mut it.level, &mut it.goal]));
    if let Some(reading) = &mut table.reading {
        all.extend(reading.counters.iter_mut().flat_map(|counter| &mut counter.goal).chain([&mut reading.id]));
    }
    if let Some(Team { id, strategies, roles, .. }) = &mut table.team {
        all.extend(roles.iter_mut().map(|role| &mut role.id).chain([id]));
        all.extend(strategies.iter_mut().flat_map(|it| it.goal.iter_mut().chain(&mut it.role).chain([&mut it.id])));
    }
    all.into_iter().for_each(|id| *id = *new_ids.get(id).unwrap_or(id));
}

/// Makes one part what it is in the sketch, and brings those that it cannot do without.
pub(super) fn adopt(goal: &Table, id: Id, own: &mut Table) {
    let Some(part) = goal.part(id) else { return };
    let team = goal.team.iter().map(|team| team.id);
    let needed: Vec<Id> = match part {
        TablePart::Cell(cell) => vec![cell.intention, cell.level, cell.goal],
        TablePart::Reading(reading) => reading.counters.iter().filter_map(|counter| counter.goal).collect(),
        TablePart::Strategy(strategy) => team.chain(strategy.goal).chain(strategy.role).collect(),
        TablePart::Role(_) => team.collect(),
        _ => Vec::new(),
    };
    for other in needed {
        if own.part(other).is_none() {
            adopt(goal, other, own);
        }
    }
    match (part, &mut own.team) {
        (TablePart::Intention(_), _) => put(&goal.intentions, &mut own.intentions, id, |it| it.id),
        (TablePart::Level(_), _) => put(&goal.levels, &mut own.levels, id, |it| it.id),
        (TablePart::Goal(_), _) => put(&goal.goals, &mut own.goals, id, |it| it.id),
        (TablePart::Cell(cell), _) => {
            own.cells.retain(|it| it.id == id || (it.intention, it.level) != (cell.intention, cell.level));
            put(&goal.cells, &mut own.cells, id, |it| it.id);
        }
        (TablePart::Reading(reading), _) => own.reading = Some(reading.clone()),
        (TablePart::Team(asked), team) => {
            let team = team.get_or_insert_with(|| Team::new(id));
            (team.id, team.transfer, team.shared) = (id, asked.transfer.clone(), asked.shared.clone());
        }
        (TablePart::Strategy(it), Some(team)) => put(std::slice::from_ref(it), &mut team.strategies, id, |it| it.id),
        (TablePart::Role(it), Some(team)) => put(std::slice::from_ref(it), &mut team.roles, id, |it| it.id),
        (_, None) => {}
    }
    // A heading may read only sensors that are marked as its kind of belief.
    let (marked, wanted) = match part {
        TablePart::Intention(_) => (&mut own.external, &goal.external),
        TablePart::Level(_) => (&mut own.internal, &goal.internal),
        _ => return,
    };
    marked.extend(Vec::from_iter(wanted.iter().filter(|name| !marked.contains(name)).cloned()));
}
