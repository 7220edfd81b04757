//! The parts of an intention table in words.

use ethogram_model::project::{Body, Desire, Formula, Heading, Id, Share, Strategy, Table, TablePart, Team};

use super::{BLANK, Words, capitalised, counted, formula, spaced, titled};

/// A row or a column with no name is called by its condition.
pub fn heading(heading: &Heading) -> String {
    match heading {
        Heading { name, .. } if !name.trim().is_empty() => name.clone(),
        Heading { when, .. } if when.is_blank() => "Otherwise".into(),
        Heading { when, .. } => capitalised(&formula(when)),
    }
}

fn lead(lead: &str, condition: &Formula) -> Option<String> {
    (!condition.is_blank()).then(|| format!("{lead} {}", formula(condition)))
}

pub fn table_part_kind(part: TablePart<'_>) -> &'static str {
    match part {
        TablePart::Intention(_) => "Intention",
        TablePart::Level(_) => "Column",
        TablePart::Goal(_) => "Goal",
        TablePart::Cell(_) => "Cell",
        TablePart::Reading(_) => "Opponent",
        TablePart::Team(_) => "Team",
        TablePart::Strategy(_) => "Strategy",
        TablePart::Role(_) => "Role",
    }
}

impl Words<'_, '_> {
    fn work(self, goal: &Desire) -> String {
        self.body(&Body { work: goal.work.clone(), repeat: false })
    }

    pub fn desire(self, goal: &Desire) -> String {
        if goal.name.trim().is_empty() { self.work(goal) } else { goal.name.clone() }
    }

    pub fn goal_of(self, table: &Table, goal: Option<Id>) -> String {
        goal.and_then(|goal| table.goal(goal)).map_or(BLANK.into(), |goal| self.desire(goal))
    }

    pub fn strategy(self, table: &Table, strategy: &Strategy) -> String {
        if strategy.name.trim().is_empty() { self.rule(table, strategy) } else { strategy.name.clone() }
    }

    /// "If power below 30 for more than half, everyone: Escape".
    fn rule(self, table: &Table, strategy: &Strategy) -> String {
        let share = match strategy.share {
            Share::MoreThanHalf => "more than half".into(),
            Share::All => "all".into(),
            Share::None => "none".into(),
            Share::AtLeast(least) => format!("at least {least}"),
        };
        let condition = match (lead("if", &strategy.test), strategy.share) {
            (Some(test), _) => format!("{test} for {share}, "),
            (None, Share::AtLeast(_) | Share::None) => format!("if there are {share}, "),
            (None, _) => String::new(),
        };
        let role = table.team.iter().flat_map(|team| &team.roles).find(|role| Some(role.id) == strategy.role);
        let whom = role.map_or("everyone".into(), |role| format!("each {}", spaced(&role.variable)));
        capitalised(&format!("{condition}{whom}: {}", self.goal_of(table, strategy.goal)))
    }

    pub fn table_part(self, table: &Table, part: TablePart<'_>) -> String {
        match part {
            TablePart::Intention(it) | TablePart::Level(it) => heading(it),
            TablePart::Goal(goal) => self.desire(goal),
            TablePart::Cell(cell) => self.goal_of(table, Some(cell.goal)),
            TablePart::Reading(_) => "Reading the opponent".into(),
            TablePart::Team(_) => "Team".into(),
            TablePart::Strategy(strategy) => self.strategy(table, strategy),
            TablePart::Role(role) => titled(&role.variable),
        }
    }

    /// The lines under a part's name.
    pub fn table_details(self, table: &Table, part: TablePart<'_>) -> Vec<String> {
        let is_named = |name: &str| !name.trim().is_empty();
        let lines = match part {
            TablePart::Intention(it) | TablePart::Level(it) => {
                let protected = it.protected.then(|| "protected".into());
                vec![lead("when", &it.when).filter(|_| is_named(&it.name)), lead("stays while", &it.stay), protected]
            }
            TablePart::Goal(goal) => {
                let invoked = (&goal.work).into();
                vec![
                    is_named(&goal.name).then(|| self.work(goal)),
                    super::outputs(invoked),
                    super::settings::restarting(invoked),
                ]
            }
            TablePart::Cell(cell) => vec![Some(format!("priority {}", cell.priority))],
            TablePart::Reading(reading) => {
                let counters = reading.counters.iter().map(|counter| {
                    let action = if is_named(&counter.name) { counter.name.clone() } else { formula(&counter.action) };
                    Some(format!("{action} → {}", self.goal_of(table, counter.goal)))
                });
                let settings =
                    format!("{} steps, {} times in the last {}", reading.length, reading.support, reading.window);
                [lead("watches", &reading.action), Some(settings)].into_iter().chain(counters).collect()
            }
            TablePart::Team(team) => self.team_details(team),
            TablePart::Strategy(it) => {
                vec![is_named(&it.name).then(|| self.rule(table, it)), lead("only when", &it.when)]
            }
            TablePart::Role(role) => {
                let places = Some(counted(role.places as usize, "place"));
                vec![places, lead("claimed when", &role.claim), lead("given up when", &role.give_up)]
            }
        };
        lines.into_iter().flatten().collect()
    }

    fn team_details(self, team: &Team) -> Vec<Option<String>> {
        let shared: Vec<String> = team.shared.iter().map(|name| spaced(name)).collect();
        let allies = self.0.and_then(|it| Some(it.project.allies_of(it.behaviour?))).into_iter().flatten();
        let allies: Vec<&str> = allies.map(|(ally, _)| ally.name.as_str()).collect();
        let (method, saved, kept) = match team.by_means() {
            Some(_) => ("learns each cell’s best goal", team.means.len(), "mean"),
            None => ("recalls joint choices", team.experience.len(), "record"),
        };
        let learning = team.transfer.as_ref().map(|it| format!("{method}, rewarded by {}", formula(&it.reward)));
        vec![
            Some(learning.unwrap_or("does not learn".into())),
            (!allies.is_empty()).then(|| format!("teams up with {}", allies.join(", "))),
            (!shared.is_empty()).then(|| format!("shares {}", shared.join(", "))),
            (saved > 0).then(|| format!("starts with {}", counted(saved, kept))),
        ]
    }
}
