//! Changes to an intention table.

use std::collections::HashMap;

use ethogram_model::project::{Behaviour, Cell, Desire, Heading, Id, Ids, Project, Table, Team, Work};

use super::Refusal;

pub fn table_of(behaviour: &mut Behaviour) -> Result<&mut Table, Refusal> {
    behaviour.table_mut().ok_or_else(|| Refusal::new("This belongs in an intention table. Open one."))
}

/// The goal that does this work. It is added if there is none.
pub fn goal_doing(table: &mut Table, ids: &mut Ids, work: Work) -> Id {
    table.goals.iter().find(|goal| goal.work == work).map(|goal| goal.id).unwrap_or_else(|| {
        table.goals.push_mut(Desire { id: ids.fresh(), name: String::new(), work, note: String::new() }).id
    })
}

/// Puts a goal in a cell. In a new cell, priority falls from left to right.
pub fn fill_cell(table: &mut Table, ids: &mut Ids, (intention, level): (Id, Id), goal: Id) -> Id {
    if let Some(cell) = table.cells.iter_mut().find(|cell| (cell.intention, cell.level) == (intention, level)) {
        cell.goal = goal;
        return cell.id;
    }
    sort_cells(table);
    let row = Vec::from_iter(table.cells.iter().filter(|cell| cell.intention == intention));
    let falls = row.is_sorted_by(|left, right| left.priority > right.priority);
    let id = table.cells.push_mut(Cell { id: ids.fresh(), intention, level, goal, priority: 0 }).id;
    // Columns may have been added since the others were numbered. An order that the designer has set stays.
    for cell in table.cells.iter_mut().filter(|cell| cell.id == id || (falls && cell.intention == intention)) {
        cell.priority = table.levels.iter().skip_while(|column| column.id != cell.level).count() as i32;
    }
    sort_cells(table);
    id
}

/// Row by row, so that additions to different rows lie apart in the file.
fn sort_cells(table: &mut Table) {
    let places: HashMap<Id, usize> = table.intentions.iter().chain(&table.levels).map(|it| it.id).zip(0..).collect();
    table.cells.sort_by_key(|cell| (places.get(&cell.intention).copied(), places.get(&cell.level).copied()));
}

/// Adds a row or a column, before a last one that always applies. Gives its id.
pub fn add_heading(headings: &mut Vec<Heading>, heading: Heading) -> Id {
    let place = headings.len() - usize::from(headings.last().is_some_and(|last| last.when.is_blank()));
    headings.insert_mut(place, heading).id
}

/// Moves a row, column, goal, strategy or role within its list.
pub fn move_in_table(table: &mut Table, id: Id, to: usize) {
    fn among<T>(items: &mut Vec<T>, to: usize, is_it: impl Fn(&T) -> bool) {
        items.iter().position(is_it).into_iter().for_each(|from| super::move_item(items, from, to));
    }
    among(&mut table.intentions, to, |it| it.id == id);
    among(&mut table.levels, to, |it| it.id == id);
    among(&mut table.goals, to, |it| it.id == id);
    if let Some(team) = &mut table.team {
        among(&mut team.strategies, to, |it| it.id == id);
        among(&mut team.roles, to, |it| it.id == id);
    }
    sort_cells(table);
}

/// Makes one team of two tables and all that they team up with. A table that has no team is given one.
pub fn team_up(project: &mut Project, ids: &mut Ids, tables: [Id; 2]) -> Result<(), Refusal> {
    let mut alliances = Vec::new();
    for id in tables {
        let table = table_of(project.behaviour_mut(id).ok_or_else(Refusal::gone)?)?;
        let team = table.team.get_or_insert_with(|| Team::new(ids.fresh()));
        alliances.push(*team.alliance.get_or_insert_with(|| ids.fresh()));
    }
    for team in project.behaviours.iter_mut().filter_map(|behaviour| behaviour.table_mut()?.team.as_mut()) {
        if team.alliance == Some(alliances[1]) {
            team.alliance = Some(alliances[0]);
        }
    }
    Ok(())
}

/// Gives a table a team of its own again. The others stay together.
pub fn leave_alliance(project: &mut Project, table: Id) -> Result<(), Refusal> {
    let behaviour = project.behaviour(table).ok_or_else(Refusal::gone)?;
    let allies: Vec<Id> = project.allies_of(behaviour).map(|(ally, _)| ally.id).collect();
    let left_alone = allies.first().copied().filter(|_| allies.len() == 1);
    for id in left_alone.into_iter().chain([table]) {
        let team = table_of(project.behaviour_mut(id).ok_or_else(Refusal::gone)?)?.team.as_mut();
        team.ok_or_else(Refusal::gone)?.alliance = None;
    }
    Ok(())
}

/// A row, column or goal takes its cells with it.
pub(super) fn delete_parts(table: &mut Table, parts: &[Id]) {
    let stays = |id: &Id| !parts.contains(id);
    table.intentions.retain(|it| stays(&it.id));
    table.levels.retain(|it| stays(&it.id));
    table.goals.retain(|it| stays(&it.id));
    table.cells.retain(|cell| [cell.id, cell.intention, cell.level, cell.goal].iter().all(stays));
    table.reading.take_if(|reading| !stays(&reading.id));
    table.team.take_if(|team| !stays(&team.id));
    table.reading.iter_mut().flat_map(|it| &mut it.counters).for_each(|it| it.goal = it.goal.filter(stays));
    if let Some(team) = &mut table.team {
        team.roles.retain(|role| stays(&role.id));
        team.strategies.retain(|it| stays(&it.id) && it.role.iter().all(stays));
        team.strategies.iter_mut().for_each(|it| it.goal = it.goal.filter(stays));
        team.experience.retain(|record| stays(&record.intention));
        team.means.retain(|mean| [mean.intention, mean.level, mean.goal].iter().all(stays));
        team.experience.iter_mut().flat_map(|record| &mut record.goals).for_each(|goal| *goal = goal.filter(stays));
    }
    let left: Vec<Id> = table.parts().map(|part| part.0).collect();
    table.silenced.retain(|id, _| left.contains(id));
}

/// Cuts a table down to some parts and what they need, and gives those that are left of the parts.
///
/// A row or a column brings its cells. The rest stays only as context: its silenced list marks what was chosen.
pub(super) fn keep_parts(table: &mut Table, parts: &[Id]) -> Vec<Id> {
    let chosen: Vec<Id> = parts.iter().copied().filter(|&id| table.part(id).is_some()).collect();
    let mut kept = chosen.clone();
    for cell in table.cells.iter().filter(|it| [it.id, it.intention, it.level].iter().any(|id| chosen.contains(id))) {
        kept.extend([cell.id, cell.intention, cell.level, cell.goal]);
    }
    let counters = table.reading.iter().filter(|it| chosen.contains(&it.id)).flat_map(|it| &it.counters);
    kept.extend(counters.filter_map(|counter| counter.goal));
    if let Some(team) = &mut table.team {
        let is_whole = chosen.contains(&team.id);
        for strategy in team.strategies.iter().filter(|it| is_whole || chosen.contains(&it.id)) {
            kept.extend([team.id, strategy.id].into_iter().chain(strategy.goal).chain(strategy.role));
        }
        kept.extend(team.roles.iter().filter(|it| is_whole || chosen.contains(&it.id)).flat_map(|it| [team.id, it.id]));
        team.experience.clear();
        team.means.clear();
        if !is_whole {
            (team.transfer, team.shared) = Default::default();
        }
    }
    let others: Vec<Id> = table.parts().map(|part| part.0).filter(|id| !kept.contains(id)).collect();
    delete_parts(table, &others);
    (table.external, table.internal) = Default::default();
    table.silenced = chosen.iter().map(|&id| (id, Vec::new())).collect();
    chosen
}

/// What was chosen is added as a copy. What came with it as context is matched with its like, if there is one.
pub(super) fn paste_parts(table: &mut Table, copy: Table, ids: &mut Ids) -> Vec<Id> {
    let (mut new, is_chosen) = (HashMap::new(), |id: Id| copy.silenced.contains_key(&id));
    for (own, copied) in [(&mut table.intentions, &copy.intentions), (&mut table.levels, &copy.levels)] {
        for heading in copied {
            let like = own.iter().find(|it| !is_chosen(heading.id) && (it.id == heading.id || it.when == heading.when));
            let id = like.map(|it| it.id);
            new.insert(
                heading.id,
                id.unwrap_or_else(|| add_heading(own, Heading { id: ids.fresh(), ..heading.clone() })),
            );
        }
    }
    for goal in &copy.goals {
        let like =
            table.goals.iter().find(|it| !is_chosen(goal.id) && (&it.name, &it.work) == (&goal.name, &goal.work));
        let id = like.map(|it| it.id);
        new.insert(goal.id, id.unwrap_or_else(|| table.goals.push_mut(Desire { id: ids.fresh(), ..goal.clone() }).id));
    }
    for cell in &copy.cells {
        let [Some(&row), Some(&column), Some(&goal)] = [cell.intention, cell.level, cell.goal].map(|id| new.get(&id))
        else {
            continue;
        };
        let replaced = table.cells.extract_if(.., |it| (it.intention, it.level) == (row, column)).last();
        let id = replaced.map_or_else(|| ids.fresh(), |it| it.id);
        table.cells.push(Cell { id, intention: row, level: column, goal, priority: cell.priority });
        new.insert(cell.id, id);
    }
    sort_cells(table);
    if let Some(mut reading) = copy.reading.clone() {
        reading.counters.iter_mut().for_each(|it| it.goal = it.goal.and_then(|goal| new.get(&goal).copied()));
        reading.id = *new.entry(reading.id).or_insert(ids.fresh());
        table.reading = Some(reading);
    }
    if let Some(copied) = copy.team.clone() {
        paste_team(table.team.get_or_insert_with(|| Team::new(ids.fresh())), copied, ids, &mut new);
    }
    copy.silenced.keys().filter_map(|id| new.get(id).copied()).collect()
}

fn paste_team(team: &mut Team, copied: Team, ids: &mut Ids, new: &mut HashMap<Id, Id>) {
    new.insert(copied.id, team.id);
    team.transfer = copied.transfer.or(team.transfer.take());
    let shared: Vec<String> = copied.shared.into_iter().filter(|name| !team.shared.contains(name)).collect();
    team.shared.extend(shared);
    for mut role in copied.roles {
        let like = team.roles.iter().find(|it| it.variable == role.variable).map(|it| it.id);
        role.id = *new.entry(role.id).or_insert(like.unwrap_or_else(|| ids.fresh()));
        team.roles.extend(like.is_none().then_some(role));
    }
    for mut strategy in copied.strategies {
        strategy.id = *new.entry(strategy.id).or_insert(ids.fresh());
        [strategy.goal, strategy.role] = [strategy.goal, strategy.role].map(|id| new.get(&id?).copied());
        team.strategies.push(strategy);
    }
}

pub(super) fn broken_invariant(table: &Table) -> Option<&'static str> {
    let is_there = |id: &Id| table.part(*id).is_some();
    let cells = table.cells.iter().flat_map(|cell| [cell.intention, cell.level, cell.goal]);
    let strategies = table.team.iter().flat_map(|team| &team.strategies).flat_map(|it| [it.goal, it.role]);
    let counters = table.reading.iter().flat_map(|reading| &reading.counters).map(|counter| counter.goal);
    let mut links = cells.chain(strategies.chain(counters).flatten()).chain(table.silenced.keys().copied());
    (!links.all(|id| is_there(&id))).then_some("nothing refers to a part that is gone")
}
