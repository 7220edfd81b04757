//! One team of interpreted agents.

use crate::definition::table::{Team, variable_of};
use crate::definition::words::{value_of, words_of};
use crate::load::limits::MAX_SHARED_VARIABLES;
use crate::plan::table::{Mindset, TableLayout};
use crate::portable::save::Transfer;
use crate::portable::sharing::{Contribution, MembersCopy};
use crate::portable::team::{COUNCIL_SHAPE, Council};
use crate::run::{Frame, Run};
use crate::{Agent, Elapsed, Event, Host, Program, RestoreError, Thing};

/// The state of one team, whose members all run the same intention table.
///
/// In each tick, [`consult`](Self::consult) every member, [`revise`](Self::revise), and then
/// [`instruct`](Self::instruct) and tick each. A clone carries on exactly as the original does.
///
/// ```
/// use ethogram_runtime::{Agent, Coordinator, Host, Thing};
///
/// fn tick_team(team: &mut Coordinator, members: &mut [(Thing, Agent, impl Host)], elapsed: std::time::Duration) {
///     for (thing, agent, host) in members.iter_mut() {
///         team.consult(*thing, agent, &[], host);
///     }
///     team.revise(elapsed);
///     for (thing, agent, host) in members {
///         team.instruct(*thing, agent);
///         agent.tick(elapsed, &[], host);
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Coordinator {
    program: Program,
    council: Box<Council>,
}

fn team_of(program: &Program) -> Option<(&TableLayout, &Team)> {
    Some((program.0.plans[0].table.as_ref()?, program.definition().behaviours[0].table.as_ref()?.team.as_ref()?))
}

fn shared_copies(agent: &Agent) -> impl Iterator<Item = MembersCopy> + use<> {
    let program = &*agent.program.0;
    let shared = program.definition.shared_variables();
    let mut copies = [([0; 2], Contribution::UNTOUCHED); MAX_SHARED_VARIABLES];
    for (place, (copy, &variable)) in copies.iter_mut().zip(shared).enumerate() {
        let (slot, declared) = Frame::main(program).locate(program, variable);
        let words = words_of(&program.definition, declared.ty, agent.memory.value(slot, declared.ty));
        *copy = (words, agent.memory.contribution(program.contribution_slot(place)));
    }
    copies.into_iter().take(shared.len())
}

impl Program {
    /// Whether its main behaviour is an intention table with a team.
    #[doc(hidden)]
    pub fn has_team(&self) -> bool {
        team_of(self).is_some()
    }
}

impl Coordinator {
    /// A team with no members, and the experience that was exported. There is none if the program has no team.
    pub fn new(program: &Program) -> Option<Self> {
        let ((table, _), mut council) = (team_of(program)?, Box::new(Council::BLANK));
        for (intention, reward, goals) in &table.inheritance {
            council.inherit(&table.charter(), *intention, *reward, goals);
        }
        Some(Self { program: program.clone(), council })
    }

    /// The program that its members run.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Has a member plan, with the events of its coming tick. It reads sensors, and starts no action.
    ///
    /// A new member joins. False if the team is full or the agent runs another program.
    pub fn consult(
        &mut self,
        member: Thing,
        agent: &mut Agent,
        events: &[Event],
        host: &mut (impl Host + ?Sized),
    ) -> bool {
        let Some((table, _)) = team_of(&self.program).filter(|_| agent.program == self.program) else {
            return false;
        };
        let frame = Frame::main(&self.program.0);
        let shared = shared_copies(agent);
        let events = &*self.program.0.received(events);
        let observer = &mut ();
        let mut run = Run::new(agent, events, host, observer);
        let Some(mindset) = run.deliberate(&frame) else { return false };
        self.council.hear(&table.charter(), member.0, &mindset.thought, shared, &mut |expr| run.belief(&frame, expr))
    }

    /// Takes what a member did to the shared variables in its last tick, when it will not be consulted again.
    pub fn see_off(&mut self, member: Thing, agent: &Agent) {
        if agent.program == self.program {
            self.council.hear_changes(member.0, shared_copies(agent));
        }
    }

    /// Revises the plans of those who were consulted since the last time. Any other member has left the team.
    pub fn revise(&mut self, elapsed: impl Elapsed) {
        if let Some((table, _)) = team_of(&self.program) {
            self.council.confer(&table.charter(), elapsed);
        }
    }

    /// Gives a member its goal for its next tick, its role and the shared variables. One who has left loses its role.
    pub fn instruct(&self, member: Thing, agent: &mut Agent) {
        let Some((_, team)) = team_of(&self.program).filter(|_| agent.program == self.program) else { return };
        let (program, seat) = (&*self.program.0, self.council.seat_of(member.0).map(|(_, seat)| seat));
        let frame = Frame::main(program);
        if let Some(mut mindset) = Mindset::load(&frame, &agent.memory) {
            mindset.thought.pending = seat.unwrap_or_default().directive;
            mindset.store(&frame, &mut agent.memory);
        }
        for (role, number) in team.roles.iter().zip(1..) {
            agent.memory.assign(program, &frame, role.variable, seat.is_some_and(|seat| seat.role == number).into());
        }
        for place in 0..team.shared.len() {
            agent.memory.store(program.contribution_slot(place), Contribution::UNTOUCHED);
        }
        for (&variable, words) in team.shared.iter().zip(self.council.shared).filter(|_| seat.is_some()) {
            let ty = variable_of(&program.definition, frame.behaviour, variable).ty;
            if let Some(value) = words.and_then(|words| value_of(&program.definition, ty, words)) {
                agent.memory.assign(program, &frame, variable, value);
            }
        }
    }

    /// For each intention that has a record: its name, the best reward, and the goal of each seat.
    pub fn experience(&self) -> impl Iterator<Item = (&str, f32, impl Iterator<Item = Option<&str>>)> {
        let main = &self.program.definition().behaviours[0];
        let intentions = main.table.iter().flat_map(|table| &table.intentions);
        intentions.zip(&self.council.lessons).filter_map(move |(intention, lesson)| {
            let lesson = lesson.as_ref()?;
            let goals = lesson.seated_goals().iter().map(move |&goal| Some(&*main.goal(goal.into())?.name));
            Some((&*intention.name, lesson.reward, goals))
        })
    }

    /// Empties the experience table, and begins the accumulation stage again.
    pub fn clear_experience(&mut self) {
        self.council.unlearn();
    }

    /// Its members, roles, shared variables and experience as bytes, between two ticks. The Rust export reads them too.
    pub fn save(&self) -> Vec<u8> {
        let (mut bytes, mut copy) = (Vec::new(), *self.council);
        if let Some((table, _)) = team_of(&self.program) {
            Transfer::save(COUNCIL_SHAPE, &mut |part| bytes.extend(part), |to| copy.transfer(&table.charter(), to));
        }
        bytes
    }

    /// A team that carries on as the saved one would have. If the table has changed, what still exists is kept.
    pub fn restore(program: &Program, bytes: &[u8]) -> Result<Self, RestoreError> {
        let ((table, _), mut council) = (team_of(program).ok_or(RestoreError::Changed)?, Box::new(Council::BLANK));
        Transfer::restore(COUNCIL_SHAPE, bytes, |from| council.transfer(&table.charter(), from))?;
        Ok(Self { program: program.clone(), council })
    }

    #[doc(hidden)]
    pub fn council(&self) -> &Council {
        &self.council
    }
}
