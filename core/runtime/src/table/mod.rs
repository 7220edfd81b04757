//! Intention tables, teams and reading an opponent, as the portable algorithms need them.

#[deny(missing_docs)]
mod coordinator;
pub mod definition;
mod state;
mod validate;

pub use coordinator::Coordinator;
pub use state::{Mindset, pack, unpack};
pub(crate) use state::{carry_over, shape, transfer};
pub(crate) use validate::validate;

use self::definition::{Share, Table};
use crate::definition::{Behaviour, Definition, Variable, VariableRef};
use crate::portable::intend::{Grid, Heading, Queued};
use crate::portable::pattern::{Riposte, Study};
use crate::portable::save::key_of;
use crate::portable::team::{Charter, Learning, Office, Quorum, Stratagem};

/// A table in the form that both engines run.
#[derive(Debug, Default)]
pub struct Arrangement {
    pub intentions: Vec<Heading>,
    pub levels: Vec<Heading>,
    pub queues: Vec<Queued>,
    pub study: Option<Study>,
    pub ripostes: Vec<Riposte>,
    pub intention_keys: Vec<u64>,
    pub goal_keys: Vec<u64>,
    pub shared_keys: Vec<u64>,
    pub learning: Option<Learning>,
    pub stratagems: Vec<Stratagem>,
    pub offices: Vec<Office>,
    /// Each shipped record's intention, reward and goals.
    pub inheritance: Vec<(usize, f32, Vec<u8>)>,
}

/// The variable that a behaviour means.
pub fn variable_of<'a>(definition: &'a Definition, behaviour: &'a Behaviour, variable: VariableRef) -> &'a Variable {
    match variable {
        VariableRef::Agent(index) => &definition.agent.variables[index as usize],
        VariableRef::Local(index) => &behaviour.scope.variables[index as usize],
    }
}

impl Arrangement {
    /// The table must be valid.
    pub fn of(definition: &Definition, behaviour: &Behaviour, table: &Table) -> Self {
        let headings =
            |all: &[definition::Heading]| all.iter().map(|it| Heading { when: it.when, stay: it.stay }).collect();
        let queued = |cell: &definition::Cell| Queued {
            intention: cell.intention + 1,
            level: cell.level + 1,
            goal: cell.goal + 1,
        };
        let counters = table.reading.iter().flat_map(|reading| &reading.counters);
        let mut arrangement = Self {
            intentions: headings(&table.intentions),
            levels: headings(&table.levels),
            queues: table.cells.iter().map(queued).collect(),
            study: table.reading.as_ref().map(|it| Study {
                action: it.action,
                when: it.when,
                only_while: it.only_while,
                length: it.length,
                gaps: it.gaps,
                window: it.window,
                support: it.support,
                forget_after: it.forget_after,
                anticipate_ms: it.anticipate_ms,
                patience_ms: it.patience_ms,
            }),
            ripostes: counters
                .map(|counter| Riposte { action: counter.answers(behaviour), goal: counter.goal + 1 })
                .collect(),
            intention_keys: table.intentions.iter().map(|intention| key_of(&intention.id)).collect(),
            goal_keys: behaviour.goals().map(|goal| key_of(&goal.id)).collect(),
            ..Self::default()
        };
        if let Some(team) = &table.team {
            let key = |&shared| key_of(&variable_of(definition, behaviour, shared).name);
            arrangement.shared_keys = team.shared.iter().map(key).collect();
            arrangement.add_team(team);
        }
        arrangement
    }

    fn add_team(&mut self, team: &definition::Team) {
        let from_one = |place: Option<u32>| place.map_or(0, |place| place + 1);
        self.learning = team.transfer.as_ref().map(|it| Learning {
            reward: it.reward,
            only_while: it.only_while,
            by_rise: it.by_rise,
            round_ms: it.round_ms,
            accumulation: it.accumulation,
        });
        self.stratagems.extend(team.strategies.iter().map(|it| {
            let quorum = match it.share {
                Share::MoreThanHalf => Quorum::MoreThanHalf,
                Share::All => Quorum::Everybody,
                Share::None => Quorum::Nobody,
                Share::AtLeast(least) => Quorum::AtLeast(least),
            };
            Stratagem { when: it.when, quorum, test: it.test, goal: it.goal + 1, role: from_one(it.role) }
        }));
        let office = |it: &definition::Role| Office {
            key: key_of(&it.id),
            places: it.places,
            claim: it.claim,
            give_up: it.give_up,
        };
        self.offices.extend(team.roles.iter().map(office));
        self.inheritance.extend(team.experience.iter().map(|record| {
            (record.intention as usize, record.reward, record.goals.iter().map(|&goal| from_one(goal) as u8).collect())
        }));
    }

    pub(crate) fn grid(&self) -> Grid<'_> {
        Grid { intentions: &self.intentions, levels: &self.levels, queues: &self.queues }
    }

    pub(crate) fn charter(&self) -> Charter<'_> {
        Charter {
            intention_keys: &self.intention_keys,
            goal_keys: &self.goal_keys,
            shared_keys: &self.shared_keys,
            learning: self.learning,
            stratagems: &self.stratagems,
            offices: &self.offices,
        }
    }
}
