//! Teams: agents of one side who run one table, or tables that team up.
//!
//! They plan, and their team revises, before any acts.

use ethogram_model::project::{Id, Mean, Record};
use ethogram_runtime::internal::key_of;
use ethogram_runtime::internal::table::TeamTable;
use ethogram_runtime::{Coordinator, Program, Thing};

use super::rules::decimal;
use super::{Body, Message, Note, Scratch, World, mixed};
use crate::arena::mind::Mind;
use crate::arena::{Experience, Stage, TICK_MS};

/// One team in a run. It outlives its members, so those who join later have its experience.
#[derive(Clone, Debug)]
pub struct Squad {
    /// A team's number. Without a team, those of one character stand in for one.
    side: Result<u16, u16>,
    pub coordinator: Coordinator,
}

/// What a team has learnt, as a project keeps it: one for each of its tables that learns.
pub fn experience_of(coordinator: &Coordinator) -> Vec<Experience> {
    let programs = coordinator.programs().iter().enumerate();
    programs
        .filter_map(|(place, program)| experience_of_table(coordinator, place, TeamTable::of(program.definition())?))
        .collect()
}

fn experience_of_table(coordinator: &Coordinator, place: usize, own: TeamTable<'_>) -> Option<Experience> {
    let by_means = own.team.transfer.as_ref()?.means.is_some();
    let charter = coordinator.layout().charter();
    let rule = charter.tables[place];
    let intention = |row: usize| Id::parse(&own.table.intentions.get(row.checked_sub(rule.intentions.first)?)?.id);
    let goal = |number: u32| Id::parse(&own.behaviour.goal(number)?.id);
    let records = coordinator.state().each_record(charter).filter(|_| !by_means).filter_map(|(_, row, lesson)| {
        let goals = lesson.seated_goals().iter().map(|&number| goal(number.into())).collect();
        Some(Record { intention: intention(row)?, reward: decimal(lesson.reward), goals })
    });
    let means = coordinator.state().each_mean(charter).filter_map(|([row, column, tried], mean)| {
        Some(Mean {
            intention: intention(row)?,
            level: Id::parse(&own.table.levels[column - rule.levels.first].id)?,
            goal: goal((tried - rule.goals.first) as u32 + 1)?,
            reward: decimal(mean.reward),
            seconds: f64::from(mean.tried_ms) / 1000.0,
        })
    });
    Some(Experience { table: Id::parse(&own.behaviour.id)?, records: records.collect(), means: means.collect() })
}

fn side_of(body: &Body) -> Result<u16, u16> {
    if body.figure.team == 0 { Err(body.figure.kind) } else { Ok(body.figure.team) }
}

fn squad_of(squads: &[Squad], body: &Body, program: &Program) -> Option<usize> {
    squads.iter().position(|squad| squad.side == side_of(body) && squad.coordinator.programs().contains(program))
}

impl Stage {
    /// The tables on this stage that form one team with a program's.
    fn allies_of<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a Program> {
        self.programs().filter(|other| other.teams_up_with(program))
    }
}

impl Squad {
    /// What it explores follows from the run's seed, its side and its tables.
    fn new(stage: &Stage, seed: u64, body: &Body, program: &Program) -> Option<Self> {
        let side = side_of(body);
        let coordinator = Coordinator::mixed(stage.allies_of(program))?;
        let table = key_of(&coordinator.program().definition().behaviours[0].id);
        let number = side.map_or_else(|kind| !u64::from(kind), u64::from);
        Some(Self { side, coordinator: coordinator.with_seed(mixed(mixed(seed, table), number)) })
    }
}

impl Mind {
    fn is_in_team(&self) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.program().has_team())
    }
}

impl World {
    /// One that a player drives has left its team.
    pub(super) fn coordinate(&mut self) {
        if !self.stage.programs().any(Program::has_team) && self.squads.is_empty() {
            return;
        }
        let Scratch { paths, intents, .. } = &mut self.scratch;
        for (body, mind) in self.bodies.iter().zip(&mut self.minds) {
            let Some(mind) = mind.as_deref_mut().filter(|mind| mind.is_in_team() && body.is_present()) else {
                continue;
            };
            let Some(program) = mind.agent.as_ref().map(|agent| agent.program()).filter(|_| !mind.driven) else {
                continue;
            };
            let place = squad_of(&self.squads, body, program).or_else(|| {
                self.squads.push(Squad::new(&self.stage, self.seed, body, program)?);
                Some(self.squads.len() - 1)
            });
            let Some(place) = place else { continue };
            let joined =
                mind.report(&mut self.squads[place].coordinator, (&self.stage, self.ticks, body), paths, intents);
            if !joined && !std::mem::replace(&mut mind.was_turned_away, true) {
                let text = "Its team is full, so it plans alone until a seat is free.".into();
                self.notes.push(Note { thing: body.figure.id, message: Message::Fault(text) });
            }
        }
        self.squads.iter_mut().for_each(|squad| squad.coordinator.revise(TICK_MS));
        for (body, mind) in self.bodies.iter().zip(&mut self.minds) {
            if let Some(agent) = mind.as_mut().and_then(|mind| mind.agent.as_mut()).filter(|it| it.program().has_team())
                && let Some(place) = squad_of(&self.squads, body, agent.program())
            {
                self.squads[place].coordinator.instruct(body.figure.id, agent);
            }
        }
    }

    /// What a member did to the shared variables in the tick of its removal still counts.
    pub(super) fn see_off_members(&mut self) {
        for (body, mind) in self.bodies.iter().zip(&self.minds).filter(|(body, _)| body.gone) {
            if let Some(agent) = mind.as_ref().and_then(|mind| mind.agent.as_ref())
                && let Some(place) = squad_of(&self.squads, body, agent.program())
            {
                self.squads[place].coordinator.see_off(body.figure.id, agent);
            }
        }
    }

    /// Each team takes up the new versions of its tables, and keeps what still exists.
    ///
    /// Where tables have been parted, each part keeps its own. Where they have been joined, the older team carries on.
    pub(super) fn reload_squads(&mut self) {
        let id = |program: &Program| program.definition().behaviours[0].id.clone();
        for Squad { side, coordinator: old } in std::mem::take(&mut self.squads) {
            for table in old.programs().iter().map(id) {
                let Some(program) = self.stage.programs().find(|program| id(program) == table) else { continue };
                if self.squads.iter().any(|squad| squad.side == side && squad.coordinator.programs().contains(program))
                {
                    continue;
                }
                let restored = Coordinator::restore_mixed(self.stage.allies_of(program), &old.save());
                self.squads.extend(restored.map(|coordinator| Squad { side, coordinator }));
            }
        }
    }

    /// Empties the experience table of the team that a thing belongs to.
    pub(super) fn clear_experience(&mut self, thing: Thing) {
        let place =
            self.body(thing).zip(self.agent(thing)).and_then(|(body, it)| squad_of(&self.squads, body, it.program()));
        place.into_iter().for_each(|place| self.squads[place].coordinator.clear_experience());
    }

    pub fn squads(&self) -> &[Squad] {
        &self.squads
    }

    /// Its team's name, or else its character's.
    pub fn squad_name(&self, squad: &Squad) -> &str {
        let team = match squad.side {
            Ok(team) => team,
            Err(kind) => return &self.stage.character(kind).name,
        };
        let placed = self.stage.cast.iter().zip(&self.stage.scenario.things).filter(|(role, _)| role.team == team);
        let bred = self.stage.breeds.iter().filter(|breed| breed.team == team).map(|breed| &breed.character.team);
        placed.filter_map(|(_, placement)| placement.team.as_ref()).chain(bred).next().map_or("", String::as_str)
    }
}
