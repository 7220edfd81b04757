//! Training teams ahead, and what they have learnt as a project keeps it.

use std::collections::BTreeMap;

use ethogram_compiler::finding::{Finding, Site};
use ethogram_model::project::{Behaviour, Id, Mean, Project, Record, Scenario, Team};
use ethogram_runtime::internal::table::{REMEMBERED_ROUNDS, TeamTable};

use super::{Stage, TICK_MS, World, experience_of, ticks_in};

/// How long a run lasts when its scenario does not say.
const USUAL_SECONDS: f64 = 60.0;

/// What those who run one table have learnt.
#[derive(Clone, Debug, PartialEq)]
pub struct Experience {
    pub table: Id,
    pub records: Vec<Record>,
    pub means: Vec<Mean>,
}

fn team_in(project: &mut Project, table: Id) -> Option<&mut Team> {
    project.behaviour_mut(table)?.table_mut()?.team.as_mut()
}

impl Experience {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.means.is_empty()
    }

    /// Makes it what new teams and exports start with. What the table has lost meanwhile is left out.
    pub fn save_in(&self, project: &mut Project) {
        let Some(table) = project.behaviour(self.table).and_then(Behaviour::table) else { return };
        let exists = |id: &Id| table.part(*id).is_some();
        let means = self.means.iter().filter(|mean| [mean.intention, mean.level, mean.goal].iter().all(exists));
        let means = means.cloned().collect();
        let records = self.records.iter().filter(|record| exists(&record.intention));
        let records =
            records.map(|it| Record { goals: it.goals.iter().map(|goal| goal.filter(exists)).collect(), ..*it });
        let records = records.collect();
        match team_in(project, self.table) {
            Some(team) if team.by_means().is_some() => team.means = means,
            Some(team) => team.experience = records,
            None => {}
        }
    }

    /// Takes in what another team has learnt of the same table. Both began with what `start` has saved.
    fn pool(&mut self, other: Self, start: &Team) {
        for record in other.records {
            match self.records.iter_mut().find(|own| own.intention == record.intention) {
                Some(own) if own.reward >= record.reward => {}
                Some(own) => *own = record,
                None => self.records.push(record),
            }
        }
        let place = |mean: &Mean| [mean.intention, mean.level, mean.goal];
        let round = start.transfer.as_ref().map_or(0.0, |transfer| transfer.round).max(TICK_MS as f64 / 1000.0);
        for mean in other.means {
            let Some(own) = self.means.iter_mut().find(|own| place(own) == place(&mean)) else {
                self.means.push(mean);
                continue;
            };
            let common = start.means.iter().find(|it| place(it) == place(&mean)).map_or(0.0, |it| it.seconds);
            let total = own.seconds + mean.seconds;
            let reward = ((own.reward * own.seconds + mean.reward * mean.seconds) / total) as f32;
            // Through its shortest text, so that the project is not filled with digits that no engine keeps.
            own.reward = reward.to_string().parse().unwrap_or_default();
            let seconds = (total - common).max(own.seconds).min(round * f64::from(REMEMBERED_ROUNDS));
            own.seconds = (seconds * 1000.0).round() / 1000.0;
        }
    }
}

/// Runs of one scenario, one after another. In each, the teams start with all that was learnt before.
pub struct Training {
    project: Project,
    scenario: Scenario,
    ticks: u32,
    learnt: BTreeMap<Id, Experience>,
}

impl Training {
    /// `ticks` replaces the scenario's own time. With `afresh`, the project's saved experience is not built on.
    pub fn new(project: &Project, scenario: &Scenario, ticks: Option<u32>, afresh: bool) -> Result<Self, Vec<Finding>> {
        let stage = Stage::new(project, scenario)?;
        let mut tables = stage.programs().filter_map(|program| TeamTable::of(program.definition()));
        if !tables.any(|table| table.team.transfer.is_some()) {
            let message = format!("Nobody in “{}” is of a team that learns.", scenario.name);
            let remedy = "Choose another scenario, or place characters whose table learns from experience.";
            return Err(vec![Finding::error("missing-part", Site::default(), message, remedy)]);
        }
        let mut project = project.clone();
        for team in project.behaviours.iter_mut().filter_map(|it| it.table_mut()?.team.as_mut()).filter(|_| afresh) {
            team.experience.clear();
            team.means.clear();
        }
        let ticks = ticks.unwrap_or_else(|| ticks_in(scenario.seconds.unwrap_or(USUAL_SECONDS)));
        Ok(Self { project, scenario: scenario.clone(), ticks, learnt: BTreeMap::new() })
    }

    /// One more run, which is cut short once `goes_on` is false. Gives its measures.
    pub fn run(&mut self, seed: u64, goes_on: impl Fn() -> bool) -> Result<Vec<(String, f64)>, Vec<Finding>> {
        let mut world = World::new(&Stage::new(&self.project, &self.scenario)?, seed);
        let mut starts: Vec<Vec<Experience>> = Vec::new();
        while world.ticks() < self.ticks && !world.was_ended() && goes_on() {
            world.tick();
            // No round is over in a team's first tick.
            starts.extend(world.squads()[starts.len()..].iter().map(|squad| experience_of(&squad.coordinator)));
        }
        let mut pooled: BTreeMap<Id, Experience> = BTreeMap::new();
        let ends = world.squads().iter().flat_map(|squad| experience_of(&squad.coordinator));
        for (experience, _) in ends.zip(starts.concat()).filter(|(end, start)| end != start) {
            match pooled.get_mut(&experience.table).zip(team_in(&mut self.project, experience.table)) {
                Some((others, start)) => others.pool(experience, start),
                None => _ = pooled.insert(experience.table, experience),
            }
        }
        pooled.values().for_each(|experience| experience.save_in(&mut self.project));
        self.learnt.extend(pooled);
        Ok(world.measures().into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    /// Of each table that has learnt anything. Otherwise says, in a sentence, why none may have.
    pub fn finish(self) -> Result<Vec<Experience>, String> {
        if self.learnt.is_empty() {
            return Err(format!(
                "No team learnt anything new in “{}”. Check that its “Only while” holds there, and that a run outlasts a round.",
                self.scenario.name
            ));
        }
        Ok(self.learnt.into_values().collect())
    }
}
