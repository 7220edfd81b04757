//! Teams: agents of one side who run the same intention table. They plan, and their team revises, before any acts.

use ethogram_model::project::{Id, Record};
use ethogram_runtime::{Coordinator, Program, Thing};

use super::{Body, Message, Note, Scratch, World};
use crate::arena::TICK_MS;
use crate::arena::mind::Mind;

/// One team in a run. It outlives its members, so those who join later have its experience.
#[derive(Clone, Debug)]
pub struct Squad {
    /// A team's number. Without a team, those of one character stand in for one.
    side: Result<u16, u16>,
    pub coordinator: Coordinator,
}

/// What a team has learnt, as a project keeps it.
pub fn experience_of(coordinator: &Coordinator) -> Vec<Record> {
    let main = &coordinator.program().definition().behaviours[0];
    let intentions = main.table.iter().flat_map(|table| &table.intentions);
    let records = intentions.zip(coordinator.council().lessons).filter_map(|(intention, lesson)| {
        let lesson = lesson?;
        let goals = lesson.seated_goals().iter().map(|&goal| Id::parse(&main.goal(goal.into())?.id)).collect();
        Some(Record { intention: Id::parse(&intention.id)?, reward: super::rules::decimal(lesson.reward), goals })
    });
    records.collect()
}

fn side_of(body: &Body) -> Result<u16, u16> {
    if body.figure.team == 0 { Err(body.figure.kind) } else { Ok(body.figure.team) }
}

fn squad_of(squads: &[Squad], body: &Body, program: &Program) -> Option<usize> {
    squads.iter().position(|squad| squad.side == side_of(body) && squad.coordinator.program() == program)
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
            let place = squad_of(&self.squads, body, program).unwrap_or_else(|| {
                self.squads
                    .extend(Coordinator::new(program).map(|coordinator| Squad { side: side_of(body), coordinator }));
                self.squads.len() - 1
            });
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

    /// Each team takes up the new version of its table, and keeps what still exists.
    pub(super) fn reload_squads(&mut self) {
        let id = |program: &Program| program.definition().behaviours[0].id.clone();
        self.squads.retain_mut(|Squad { coordinator, .. }| {
            let new = self.stage.programs().find(|program| id(program) == id(coordinator.program()));
            if new == Some(coordinator.program()) {
                return true;
            }
            let restored = new.and_then(|program| Coordinator::restore(program, &coordinator.save()).ok());
            restored.map(|restored| *coordinator = restored).is_some()
        });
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
