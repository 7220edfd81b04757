//! One team of interpreted agents.

use std::sync::Arc;

use crate::definition::table::variable_of;
use crate::definition::words::{value_of, words_of};
use crate::load::limits::MAX_SHARED_VARIABLES;
use crate::plan::table::Mindset;
use crate::plan::team::{TeamLayout, TeamTable};
use crate::portable::coordination::{COUNCIL_SHAPE, Coordination};
use crate::portable::lessons::{JointRound, Lesson};
use crate::portable::means::GoalMean;
use crate::portable::random::Random;
use crate::portable::restoring::map_things_in_team;
use crate::portable::save::Transfer;
use crate::portable::sharing::{Contribution, MembersCopy};
use crate::portable::team::Council;
use crate::run::{Frame, Run};
use crate::{Agent, Cast, Elapsed, Event, Host, Program, RestoreError, Thing};

type TeamState = Coordination<Vec<JointRound>, Vec<Option<Lesson>>, Vec<GoalMean>>;

/// The state of one team, whose members run one intention table or [several](Self::mixed).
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
    /// In the order of the layout's tables.
    programs: Arc<[Program]>,
    layout: Arc<TeamLayout>,
    state: Box<TeamState>,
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
        TeamTable::of(self.definition()).is_some()
    }

    /// Whether both have teams, and are versions of one table or of two that team up.
    #[doc(hidden)]
    pub fn teams_up_with(&self, other: &Self) -> bool {
        let tables = TeamTable::of(self.definition()).zip(TeamTable::of(other.definition()));
        tables.is_some_and(|(own, other)| own.teams_up_with(other))
    }
}

impl Cast {
    /// A team for a table and all those that it teams up with. There is none if the behaviour has no team.
    pub fn team(&self, behaviour: &str) -> Option<Coordinator> {
        let named = self.program(behaviour)?;
        Coordinator::mixed(self.programs().iter().filter(|program| program.teams_up_with(named)))
    }

    /// The same team, carrying on as the saved one would have. If its tables have changed, what still exists is kept.
    pub fn restore_team(&self, behaviour: &str, bytes: &[u8]) -> Result<Coordinator, RestoreError> {
        self.team(behaviour).ok_or(RestoreError::Changed)?.carry_on_from(bytes)
    }
}

impl Coordinator {
    /// A team with no members, and the experience that was exported. There is none if the program has no team.
    pub fn new(program: &Program) -> Option<Self> {
        Self::mixed([program])
    }

    /// The same for members who run any of several tables. [`Cast::team`] picks those that team up in the project.
    ///
    /// There is none if one has no team, or if together they pass a team's limits.
    pub fn mixed<'a>(programs: impl IntoIterator<Item = &'a Program>) -> Option<Self> {
        let id = |program: &'a Program| &program.definition().behaviours[0].id;
        let mut programs = Vec::from_iter(programs);
        programs.sort_by_key(|program| id(program));
        programs.dedup_by_key(|program| id(program));
        let tables: Option<Vec<_>> = programs.iter().map(|program| TeamTable::of(program.definition())).collect();
        let layout = TeamLayout::of(&tables?)?;
        let mut state = Box::new(TeamState::with_lists(
            vec![JointRound::UNBEGUN; layout.tables.len()],
            vec![None; layout.intentions.keys.len()],
            vec![GoalMean::UNTRIED; layout.mean_count],
        ));
        for (intention, reward, goals) in &layout.shipped_records {
            state.inherit(&layout.charter(), *intention, *reward, goals);
        }
        for &(place, mean) in &layout.shipped_means {
            state.means[place] = mean;
        }
        Some(Self { programs: programs.into_iter().cloned().collect(), layout: Arc::new(layout), state })
    }

    /// Has the goals that it explores follow from this seed, and not from 0.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.random = Random::seeded(seed);
        self
    }

    /// The program that its members run. Of a mixed team, it is the first of [`programs`](Self::programs).
    pub fn program(&self) -> &Program {
        &self.programs[0]
    }

    /// The programs that its members can run.
    pub fn programs(&self) -> &[Program] {
        &self.programs
    }

    fn table_of(&self, agent: &Agent) -> Option<usize> {
        let id = &agent.program.definition().behaviours[0].id;
        self.programs.iter().position(|it| it.definition().behaviours[0].id == *id && *it == agent.program)
    }

    /// Has a member plan, with the events of its coming tick. It reads sensors, and starts no action.
    ///
    /// A new member joins. False if the team is full or the agent runs none of its programs.
    pub fn consult(
        &mut self,
        member: Thing,
        agent: &mut Agent,
        events: &[Event],
        host: &mut (impl Host + ?Sized),
    ) -> bool {
        let Some(table) = self.table_of(agent) else { return false };
        let program = &*self.programs[table].0;
        let frame = Frame::main(program);
        let shared = shared_copies(agent);
        let events = &*program.received(events);
        let observer = &mut ();
        let mut run = Run::new(agent, events, host, observer);
        let Some((layout, mindset)) = frame.plan.table.as_ref().zip(run.deliberate(&frame)) else { return false };
        let asked = self.layout.questionnaire(table);
        let plan = (layout.grid(), &mindset.thought);
        self.state.council.hear(&asked, member.0, plan, shared, &mut |expr| run.belief(&frame, expr))
    }

    /// Takes what a member did to the shared variables in its last tick, when it will not be consulted again.
    pub fn see_off(&mut self, member: Thing, agent: &Agent) {
        if let Some(table) = self.table_of(agent) {
            self.state.council.hear_changes(&self.layout.questionnaire(table), member.0, shared_copies(agent));
        }
    }

    /// Revises the plans of those who were consulted since the last time. Any other member has left the team.
    pub fn revise(&mut self, elapsed: impl Elapsed) {
        self.state.confer(&self.layout.charter(), elapsed);
    }

    /// Gives a member its goal for its next tick, its role and the shared variables. One who has left loses its role.
    pub fn instruct(&self, member: Thing, agent: &mut Agent) {
        let Some(table) = self.table_of(agent) else { return };
        let program = &*self.programs[table].0;
        let Some(TeamTable { team, .. }) = TeamTable::of(&program.definition) else { return };
        let asked = self.layout.questionnaire(table);
        let seat = self.council().seat_of(member.0).map(|(_, seat)| seat);
        let frame = Frame::main(program);
        if let Some(mut mindset) = Mindset::load(&frame, &agent.memory) {
            mindset.thought.pending = seat.unwrap_or_default().directive;
            mindset.store(&frame, &mut agent.memory);
        }
        for (role, question) in team.roles.iter().zip(asked.role_questions) {
            let holds = seat.is_some_and(|seat| seat.role == question.role);
            agent.memory.assign(program, &frame, role.variable, holds.into());
        }
        for place in 0..team.shared.len() {
            agent.memory.store(program.contribution_slot(place), Contribution::UNTOUCHED);
        }
        for (&variable, &place) in team.shared.iter().zip(asked.shared_places).filter(|_| seat.is_some()) {
            let ty = variable_of(&program.definition, frame.behaviour, variable).ty;
            if let Some(value) = self.council().shared[place].and_then(|words| value_of(&program.definition, ty, words))
            {
                agent.memory.assign(program, &frame, variable, value);
            }
        }
    }

    /// For each intention that has a record: its name, the best reward, and the goal of each seat.
    pub fn experience(&self) -> impl Iterator<Item = (&str, f32, impl Iterator<Item = Option<&str>>)> {
        let TeamLayout { intentions, goals, .. } = &*self.layout;
        self.state.each_record(self.layout.charter()).map(|(table, row, lesson)| {
            let name = |&goal: &u8| Some(&*goals.names[table.goals.place_of_number(goal.into())?]);
            (&*intentions.names[row], lesson.reward, lesson.seated_goals().iter().map(name))
        })
    }

    /// For each goal that has been tried in a cell: the names of the intention, column and goal, and its mean reward.
    pub fn means(&self) -> impl Iterator<Item = (&str, &str, &str, f32)> {
        let TeamLayout { intentions, levels, goals, .. } = &*self.layout;
        self.state.each_mean(self.layout.charter()).map(|([row, column, goal], mean)| {
            (&*intentions.names[row], &*levels.names[column], &*goals.names[goal], mean.reward)
        })
    }

    /// Forgets its records and means, and begins the accumulation stage again.
    pub fn clear_experience(&mut self) {
        self.state.unlearn();
    }

    /// Its members, roles, shared variables and experience as bytes, between two ticks. The Rust export reads them too.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let list = |to: &mut Transfer<'_>| self.state.clone().transfer_team(&self.layout.charter(), to);
        Transfer::save(COUNCIL_SHAPE, &mut |part| bytes.extend(part), list);
        bytes
    }

    /// A team that carries on as the saved one would have. If the table has changed, what still exists is kept.
    pub fn restore(program: &Program, bytes: &[u8]) -> Result<Self, RestoreError> {
        Self::restore_mixed([program], bytes)
    }

    /// The same for a [`mixed`](Self::mixed) team, which may have gained or lost tables.
    pub fn restore_mixed<'a>(
        programs: impl IntoIterator<Item = &'a Program>,
        bytes: &[u8],
    ) -> Result<Self, RestoreError> {
        Self::mixed(programs).ok_or(RestoreError::Changed)?.carry_on_from(bytes)
    }

    /// Gives its members, and the things that they share, their present numbers. A member with none leaves.
    pub fn map_things(&mut self, mut map: impl FnMut(Thing) -> Option<Thing>) {
        map_things_in_team(&mut self.state.council, &self.layout.charter(), &mut map);
    }

    fn carry_on_from(mut self, bytes: &[u8]) -> Result<Self, RestoreError> {
        Transfer::restore(COUNCIL_SHAPE, bytes, |from| self.state.transfer_team(&self.layout.charter(), from))?;
        Ok(self)
    }

    #[doc(hidden)]
    pub fn council(&self) -> &Council {
        &self.state.council
    }

    #[doc(hidden)]
    pub fn state(&self) -> &TeamState {
        &self.state
    }

    #[doc(hidden)]
    pub fn layout(&self) -> &TeamLayout {
        &self.layout
    }
}
