//! The team of a table on the bench: its agent, and any teammates that the designer has added.

use ethogram_compiler::compile::compile;
use ethogram_model::project::{Id, Project, Venue};
use ethogram_runtime::internal::Engine;
use ethogram_runtime::internal::limits::MAX_TEAM_MEMBERS;
use ethogram_runtime::{Agent, Coordinator, Elapsed, Event, Host, Observer, Program, Status, Thing};

use super::Bench;

/// The bench's own agent, as its team knows it.
pub const FIRST_MEMBER: Thing = Thing(1);

#[derive(Clone, Debug)]
pub struct BenchTeam {
    pub coordinator: Coordinator,
    /// Each has sensors and actions of its own, and is numbered from 2. No number is used twice.
    pub teammates: Vec<(Thing, Bench)>,
    last_number: u64,
    seed: u64,
}

fn table_of(program: &Program) -> &str {
    &program.definition().behaviours[0].id
}

/// The tables that the bench's behaviour teams up with, but for those that have errors.
pub(crate) fn allies_on_bench(project: &Project, venue: Venue) -> Vec<Program> {
    let Venue::Bench(id) = venue else { return Vec::new() };
    let allies = project.behaviour(id).into_iter().flat_map(|own| project.allies_of(own));
    allies.filter_map(|(ally, _)| compile(project, Some(&ally.name)).ok()).collect()
}

impl BenchTeam {
    /// A team of one. There is none if the program has no team.
    pub fn new(program: &Program, allies: &[Program], seed: u64) -> Option<Box<Self>> {
        let coordinator = Coordinator::mixed([program].into_iter().chain(allies))?.with_seed(seed);
        Some(Box::new(Self { coordinator, teammates: Vec::new(), last_number: FIRST_MEMBER.0, seed }))
    }

    /// Adds a teammate who runs one of the team's tables. Otherwise says why not.
    pub fn add(&mut self, table: Id) -> Result<(), String> {
        let program = self.coordinator.programs().iter().find(|program| table_of(program) == table.as_str());
        let program = program.ok_or("That table is not of this team, or has errors.")?;
        if self.teammates.len() + 1 >= MAX_TEAM_MEMBERS {
            return Err(format!("A team has at most {MAX_TEAM_MEMBERS} members."));
        }
        self.last_number += 1;
        let agent = Agent::new(program, self.seed.wrapping_add(self.last_number));
        self.teammates.push((Thing(self.last_number), Bench { agent, ..Bench::new(program) }));
        Ok(())
    }

    fn place_of(&self, member: Thing) -> Result<usize, String> {
        let place = self.teammates.iter().position(|teammate| teammate.0 == member);
        place.ok_or_else(|| "The teammate that it is for is not there.".into())
    }

    pub fn teammate_mut(&mut self, member: Thing) -> Result<&mut Bench, String> {
        let place = self.place_of(member)?;
        Ok(&mut self.teammates[place].1)
    }

    /// What it did to the shared variables in its last tick still counts.
    pub fn dismiss(&mut self, member: Thing) -> Result<(), String> {
        let (_, teammate) = self.teammates.remove(self.place_of(member)?);
        self.coordinator.see_off(member, &teammate.agent);
        Ok(())
    }

    /// Has all plan, and the teammates act. The first member is then ready for its own tick.
    pub(super) fn lead_in(&mut self, elapsed: impl Elapsed, agent: &mut Agent, events: &[Event], host: &mut impl Host) {
        self.coordinator.consult(FIRST_MEMBER, agent, events, host);
        for (member, Bench { agent, host, events, .. }) in &mut self.teammates {
            self.coordinator.consult(*member, agent, events, host);
        }
        self.coordinator.revise(elapsed);
        self.coordinator.instruct(FIRST_MEMBER, agent);
        for (member, teammate) in &mut self.teammates {
            self.coordinator.instruct(*member, &mut teammate.agent);
            teammate.tick(elapsed, &mut ());
        }
    }
}

impl Bench {
    /// What it is called in its team.
    pub fn member_name(&self, member: Thing) -> String {
        format!("{} {}", self.agent.program().name(), member.0)
    }

    /// Otherwise says that it has none.
    pub fn team_mut(&mut self) -> Result<&mut BenchTeam, String> {
        self.team.as_deref_mut().ok_or_else(|| "The behaviour on the bench has no team.".into())
    }

    /// Has it be of a team whenever its behaviour has one.
    pub fn form_team(&mut self, allies: &[Program], seed: u64) {
        self.team_seed = Some(seed);
        self.team = BenchTeam::new(self.agent.program(), allies, seed);
    }

    /// After a reload. Its team keeps what still exists.
    pub fn reform_team(&mut self, allies: &[Program]) {
        let Some(seed) = self.team_seed else { return };
        let old = std::mem::replace(&mut self.team, BenchTeam::new(self.agent.program(), allies, seed));
        let Some((old, team)) = old.zip(self.team.as_mut()) else { return };
        if let Ok(restored) = Coordinator::restore_mixed(team.coordinator.programs(), &old.coordinator.save()) {
            team.coordinator = restored;
        }
        team.last_number = old.last_number;
        for (member, mut teammate) in old.teammates {
            let mut programs = team.coordinator.programs().iter();
            if let Some(program) = programs.find(|it| table_of(it) == table_of(teammate.agent.program())) {
                teammate.reload(program);
                team.teammates.push((member, teammate));
            }
        }
    }
}

/// An agent that a script drives, in a team of one if its behaviour has a team.
pub struct TracedAgent {
    agent: Agent,
    team: Option<Box<BenchTeam>>,
}

impl From<Agent> for TracedAgent {
    fn from(agent: Agent) -> Self {
        Self { team: BenchTeam::new(agent.program(), &[], super::BENCH_SEED), agent }
    }
}

impl Engine for TracedAgent {
    type Error = std::convert::Infallible;

    fn run_tick(
        &mut self,
        elapsed: std::time::Duration,
        events: &[Event],
        host: &mut impl Host,
        observer: &mut impl Observer,
    ) -> Result<Status, Self::Error> {
        if let Some(team) = &mut self.team {
            team.lead_in(elapsed, &mut self.agent, events, host);
        }
        self.agent.run_tick(elapsed, events, host, observer)
    }
}
