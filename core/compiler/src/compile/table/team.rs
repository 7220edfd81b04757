//! Checks and lowers a table's team.

use ethogram_model::project::{Behaviour, ByMeans, Heading, Mean, Share, Table, Team, Transfer, Type};
use ethogram_runtime::internal::definition::VariableRef;
use ethogram_runtime::internal::limits::*;
use ethogram_runtime::internal::maths::finite;
use ethogram_runtime::internal::table as lowered;

use super::{Lowering, place_of};
use crate::vocabulary::Meaning;
use crate::words::Words;

impl Lowering<'_, '_> {
    /// A variable that the team sets. A role's must be yes or no.
    fn team_variable(&mut self, name: &str, ty: Option<&Type>) -> VariableRef {
        let stored = self.vocabulary.meaning(name, None).and_then(|meaning| self.vocabulary.stored_as(meaning));
        let stored = stored.filter(|stored| !matches!(stored.meaning, Meaning::Parameter(_)));
        match stored {
            None => self.error(
                "unknown-name",
                format!("There is no variable called “{name}”."),
                "Choose another, or add it.",
            ),
            Some(stored) if ty.is_some_and(|ty| ty != stored.ty) => {
                let message = format!("“{name}” is {}, and a role’s variable must be yes or no.", stored.ty);
                self.error("wrong-type", message, "Change its type, or choose another.");
            }
            Some(stored) => self.note_name(name, stored.name),
        }
        self.refuse_per_thing(name);
        stored.and_then(|stored| self.vocabulary.variable_ref(stored.meaning)).unwrap_or(VariableRef::Agent(0))
    }

    fn transfer(&mut self, transfer: &Transfer) -> lowered::Transfer {
        lowered::Transfer {
            reward: self.required(&transfer.reward, &Type::Number, "The reward"),
            only_while: self.test(&transfer.only_while),
            by_rise: !transfer.by_value,
            round_ms: self.milliseconds("The length of a round", transfer.round),
            accumulation: transfer.accumulation,
            means: transfer.means.map(|settings| self.by_means(settings)),
        }
    }

    fn by_means(&mut self, settings: ByMeans) -> lowered::ByMeans {
        self.in_range("The percentage of rounds that explore", settings.exploration, 0.0..=100.0);
        lowered::ByMeans {
            exploration: (settings.exploration / 100.0) as f32,
            evidence: self.setting("The number of rounds before a mean counts", settings.evidence, MEANS_EVIDENCE),
            any_row: settings.any_row,
        }
    }

    pub(super) fn team(&mut self, behaviour: &Behaviour, table: &Table, team: &Team) -> lowered::Team {
        self.focus(Some(team.id));
        self.team_limits(behaviour, table, team);
        let mut lowered = lowered::Team {
            transfer: team.transfer.as_ref().map(|transfer| self.transfer(transfer)),
            shared: team.shared.iter().map(|name| self.team_variable(name, None)).collect(),
            ..lowered::Team::default()
        };
        match team.by_means() {
            Some(_) => lowered.means = means(table, team),
            None => lowered.experience = experience(table, team),
        }
        self.alliance(behaviour, team, &mut lowered);
        for role in &team.roles {
            self.focus(Some(role.id));
            let variable = self.team_variable(&role.variable, Some(&Type::YesNo));
            let is_taken = lowered.shared.contains(&variable) || lowered.roles.iter().any(|it| it.variable == variable);
            if is_taken && self.vocabulary.meaning(&role.variable, None).is_some() {
                let message = format!("“{}” is already shared, or stands for another role.", role.variable);
                self.error("duplicate-name", message, "Give this role a variable of its own.");
            }
            let (id, claim, give_up) = (role.id.as_str().to_owned(), self.test(&role.claim), self.test(&role.give_up));
            lowered.roles.push(lowered::Role { id, variable, places: role.places, claim, give_up });
        }
        for strategy in &team.strategies {
            self.focus(Some(strategy.id));
            let role = place_of(&team.roles, |role| Some(role.id) == strategy.role);
            if role.is_none() && strategy.role.is_some() {
                self.error(
                    "broken-link",
                    "This strategy is for a role that no longer exists.",
                    "Choose whom it is for.",
                );
            }
            lowered.strategies.push(lowered::Strategy {
                id: strategy.id.as_str().to_owned(),
                name: Words::new(&self.vocabulary).strategy(table, strategy),
                when: self.test(&strategy.when),
                share: match strategy.share {
                    Share::MoreThanHalf => lowered::Share::MoreThanHalf,
                    Share::All => lowered::Share::All,
                    Share::None => lowered::Share::None,
                    Share::AtLeast(least) => lowered::Share::AtLeast(least),
                },
                test: self.test(&strategy.test),
                goal: self.goal(table, strategy.goal),
                role,
            });
        }
        lowered
    }
}

/// A seat whose goal is gone is left to plan for itself.
fn experience(table: &Table, team: &Team) -> Vec<lowered::Record> {
    let record = |(row, intention): (&Heading, u32)| {
        let record = team.experience.iter().find(|record| record.intention == row.id)?;
        let goals =
            record.goals.iter().take(MAX_TEAM_MEMBERS).map(|&goal| place_of(&table.goals, |it| Some(it.id) == goal));
        let reward = finite(record.reward as f32);
        Some(lowered::Record { intention, reward, goals: goals.collect() })
    };
    table.intentions.iter().zip(0..).filter_map(record).collect()
}

/// Those whose row, column or goal is gone are left out, and of two for one place, the first counts.
fn means(table: &Table, team: &Team) -> Vec<lowered::Mean> {
    let lower = |mean: &Mean| {
        Some(lowered::Mean {
            intention: place_of(&table.intentions, |row| row.id == mean.intention)?,
            level: place_of(&table.levels, |column| column.id == mean.level)?,
            goal: place_of(&table.goals, |goal| goal.id == mean.goal)?,
            reward: finite(mean.reward as f32),
            tried_ms: (mean.seconds * 1000.0).round() as u32,
        })
    };
    let mut means: Vec<lowered::Mean> = team.means.iter().filter_map(lower).collect();
    means.sort_by_key(|mean| (mean.intention, mean.level, mean.goal));
    means.dedup_by_key(|mean| (mean.intention, mean.level, mean.goal));
    means
}

/// How many means a team keeps for this table.
pub(super) fn mean_count(table: &Table) -> usize {
    let keeps_means = table.team.as_ref().and_then(Team::by_means).is_some();
    if keeps_means { table.intentions.len() * table.levels.len() * table.goals.len() } else { 0 }
}
