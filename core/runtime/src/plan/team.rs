//! The tables of a team, put together as the portable algorithms need them.

use crate::Type;
use crate::definition::table::{Role, Share, Table, Team, variable_of};
use crate::definition::{Behaviour, Definition, Variable};
use crate::portable::charter::{
    Charter, Learning, MOST_MEANS, MOST_SHARED, MOST_TABLES, MOST_TEAM_RULES, MeansRule, Questionnaire, Quorum,
    RoleQuestion, RoleRule, SharedRule, StrategyQuestion, StrategyRule, TableRule, TableSpan,
};
use crate::portable::means::GoalMean;
use crate::portable::save::key_of;
use crate::portable::sharing::SumBounds;

/// A team in the form that both engines run. Each list holds one table's items after another's.
#[derive(Debug, Default, PartialEq)]
pub struct TeamLayout {
    pub tables: Vec<TableRule>,
    pub intentions: NamedKeys,
    pub levels: NamedKeys,
    pub goals: NamedKeys,
    pub candidates: Vec<u64>,
    pub shared_rules: Vec<SharedRule>,
    pub former_shared: Vec<(usize, u64)>,
    pub strategy_rules: Vec<StrategyRule>,
    pub role_rules: Vec<RoleRule>,
    /// One for each table.
    pub questions: Vec<Questions>,
    pub mean_count: usize,
    /// Each shipped record's intention, reward and goals.
    pub shipped_records: Vec<(usize, f32, Vec<u8>)>,
    /// Each shipped mean, with its place.
    pub shipped_means: Vec<(usize, GoalMean)>,
}

/// Rows, columns or goals.
#[derive(Debug, Default, PartialEq)]
pub struct NamedKeys {
    pub keys: Vec<u64>,
    pub names: Vec<String>,
}

/// What a `Questionnaire` borrows.
#[derive(Debug, Default, PartialEq)]
pub struct Questions {
    pub reward: Option<u32>,
    pub only_while: Option<u32>,
    pub strategies: Vec<StrategyQuestion>,
    pub roles: Vec<RoleQuestion>,
    pub shared_places: Vec<usize>,
}

/// A program whose main behaviour is a table with a team.
#[derive(Clone, Copy)]
pub struct TeamTable<'a> {
    pub definition: &'a Definition,
    pub behaviour: &'a Behaviour,
    pub table: &'a Table,
    pub team: &'a Team,
}

impl<'a> TeamTable<'a> {
    pub fn of(definition: &'a Definition) -> Option<Self> {
        let behaviour = definition.behaviours.first()?;
        let table = behaviour.table.as_deref()?;
        Some(Self { definition, behaviour, table, team: table.team.as_ref()? })
    }

    /// Whether those who run the two tables form one team.
    pub fn teams_up_with(self, other: Self) -> bool {
        self.behaviour.id == other.behaviour.id
            || (self.team.alliance.is_some() && self.team.alliance == other.team.alliance)
    }

    fn role_name(self, role: &Role) -> &'a str {
        &variable_of(self.definition, self.behaviour, role.variable).name
    }

    fn learning(self) -> Option<Learning> {
        let transfer = self.team.transfer.as_ref()?;
        Some(Learning {
            by_rise: transfer.by_rise,
            round_ms: transfer.round_ms,
            accumulation: transfer.accumulation,
            means: transfer.means.map(|it| MeansRule { exploration: it.exploration, evidence: it.evidence }),
        })
    }

    /// A bit for each goal that may be tried in a row.
    fn candidates(self, intention: u32) -> u64 {
        let any_row = self.team.transfer.as_ref().and_then(|it| it.means).is_some_and(|means| means.any_row);
        let cells = self.table.cells.iter().filter(|cell| any_row || cell.intention == intention);
        cells.fold(0, |bits, cell| bits | 1 << cell.goal)
    }
}

impl NamedKeys {
    fn add<'a>(&mut self, ids_and_names: impl Iterator<Item = (&'a String, &'a String)>) -> TableSpan {
        let first = self.keys.len();
        for (id, name) in ids_and_names {
            self.keys.push(key_of(id));
            self.names.push(name.clone());
        }
        TableSpan { first, count: self.keys.len() - first }
    }
}

fn shared_rule(variable: &Variable) -> SharedRule {
    let is_whole = variable.ty == Type::Whole;
    let [least, most] = match variable.range {
        Some(range) if is_whole => range.map(|end| f64::from(end as i32)),
        _ => variable.bounds().map(f64::from),
    };
    let type_name = match variable.ty {
        Type::YesNo => "yes or no",
        Type::Whole => "whole",
        Type::Number => "number",
        Type::Choice(_) => "choice",
        Type::Text => "text",
        Type::Thing | Type::Things => "thing",
        Type::Position => "position",
    };
    SharedRule { key: key_of(&variable.name), type_key: key_of(type_name), bounds: SumBounds { is_whole, least, most } }
}

impl TeamLayout {
    /// The tables must be valid, and in the order of their ids. There is none if together they pass a limit.
    pub fn of(tables: &[TeamTable<'_>]) -> Option<Self> {
        if !(1..=MOST_TABLES).contains(&tables.len()) {
            return None;
        }
        let mut layout = Self::default();
        let role_names = layout.add_roles(tables);
        for &table in tables {
            layout.add_table(table);
            layout.add_questions(table, tables, &role_names);
        }
        let fits = layout.strategy_rules.len().max(layout.role_rules.len()) <= MOST_TEAM_RULES
            && layout.shared_rules.len() <= MOST_SHARED
            && layout.mean_count <= MOST_MEANS;
        fits.then_some(layout)
    }

    /// Roles of one name are one role, which is filled as late as any table has it. Gives their names.
    fn add_roles<'a>(&mut self, tables: &[TeamTable<'a>]) -> Vec<&'a str> {
        let mut roles: Vec<(usize, &str, RoleRule)> = Vec::new();
        for table in tables {
            for (place, role) in table.team.roles.iter().enumerate() {
                let name = table.role_name(role);
                match roles.iter_mut().find(|known| known.1 == name) {
                    Some((latest, ..)) => *latest = place.max(*latest),
                    None => roles.push((place, name, RoleRule { key: key_of(&role.id), places: role.places })),
                }
            }
        }
        roles.sort_by_key(|role| role.0);
        self.role_rules = roles.iter().map(|role| role.2).collect();
        roles.into_iter().map(|role| role.1).collect()
    }

    fn add_table(&mut self, own: TeamTable<'_>) {
        let TeamTable { behaviour, table, team, .. } = own;
        let rule = TableRule {
            key: key_of(&behaviour.id),
            intentions: self.intentions.add(table.intentions.iter().map(|it| (&it.id, &it.name))),
            levels: self.levels.add(table.levels.iter().map(|it| (&it.id, &it.name))),
            goals: self.goals.add(behaviour.goals().map(|it| (&it.id, &it.name))),
            means: TableSpan { first: self.mean_count, count: table.mean_count(behaviour.goals().count()) },
            learning: own.learning(),
        };
        self.mean_count += rule.means.count;
        self.candidates.extend((0..rule.intentions.count as u32).map(|intention| own.candidates(intention)));
        self.shipped_records.extend(team.experience.iter().map(|record| {
            let goals = record.goals.iter().map(|goal| goal.map_or(0, |place| place as u8 + 1));
            (rule.intentions.first + record.intention as usize, record.reward, goals.collect())
        }));
        self.shipped_means.extend(team.means.iter().filter(|mean| mean.tried_ms > 0).filter_map(|mean| {
            let place = rule.means_of_cell(mean.intention + 1, mean.level + 1)?.nth(mean.goal as usize)?;
            Some((place, GoalMean { reward: mean.reward, tried_ms: mean.tried_ms }))
        }));
        self.tables.push(rule);
    }

    fn add_questions(&mut self, own: TeamTable<'_>, tables: &[TeamTable<'_>], role_names: &[&str]) {
        let team = own.team;
        let role_question = |role: &Role| RoleQuestion {
            role: role_names.iter().take_while(|&&name| name != own.role_name(role)).count() as u32 + 1,
            claim: role.claim,
            give_up: role.give_up,
        };
        let roles: Vec<RoleQuestion> = team.roles.iter().map(role_question).collect();
        let table = self.questions.len();
        self.strategy_rules.extend(team.strategies.iter().zip(1..).map(|(strategy, number)| StrategyRule {
            table,
            number,
            quorum: match strategy.share {
                Share::MoreThanHalf => Quorum::MoreThanHalf,
                Share::All => Quorum::Everybody,
                Share::None => Quorum::Nobody,
                Share::AtLeast(least) => Quorum::AtLeast(least),
            },
            goal: strategy.goal + 1,
            role: strategy.role.map_or(0, |role| roles[role as usize].role),
        }));
        let shared = team.shared.iter().map(|&shared| variable_of(own.definition, own.behaviour, shared));
        let shared_places = shared.map(|variable| self.share(variable)).collect();
        self.questions.push(Questions {
            reward: team.transfer.as_ref().map(|transfer| transfer.reward),
            only_while: team.transfer.as_ref().and_then(|transfer| transfer.only_while),
            strategies: strategy_questions(own, tables),
            roles,
            shared_places,
        });
    }

    /// Variables of one name are one variable. Gives its place.
    fn share(&mut self, variable: &Variable) -> usize {
        let rule = shared_rule(variable);
        self.shared_rules.iter().position(|known| known.key == rule.key).unwrap_or_else(|| {
            let place = self.shared_rules.len();
            self.former_shared.extend(variable.formerly.iter().rev().map(|name| (place, key_of(name))));
            self.shared_rules.push(rule);
            place
        })
    }

    pub fn charter(&self) -> Charter<'_> {
        Charter {
            tables: &self.tables,
            intention_keys: &self.intentions.keys,
            candidates: &self.candidates,
            level_keys: &self.levels.keys,
            goal_keys: &self.goals.keys,
            shared_rules: &self.shared_rules,
            former_shared: &self.former_shared,
            strategy_rules: &self.strategy_rules,
            role_rules: &self.role_rules,
        }
    }

    pub fn questionnaire(&self, table: usize) -> Questionnaire<'_> {
        let Questions { reward, only_while, strategies, roles, shared_places } = &self.questions[table];
        Questionnaire {
            table,
            reward: *reward,
            only_while: *only_while,
            strategy_questions: strategies,
            role_questions: roles,
            shared_places,
        }
    }
}

/// A table that was exported before another gained a strategy has no answer to it, and is not asked.
fn strategy_questions(own: TeamTable<'_>, tables: &[TeamTable<'_>]) -> Vec<StrategyQuestion> {
    let all = tables.iter().flat_map(|table| table.team.strategies.iter().map(|it| (&table.behaviour.id, it)));
    let questions = all.zip(0..).filter_map(|((table, strategy), place)| {
        if *table == own.behaviour.id {
            return Some(StrategyQuestion { place, when: strategy.when, test: strategy.test, is_counted: true });
        }
        let answer = own.team.answers.iter().find(|it| it.table == *table && it.strategy == strategy.id)?;
        Some(StrategyQuestion { place, when: answer.when, test: answer.test, is_counted: answer.is_counted })
    });
    questions.collect()
}
