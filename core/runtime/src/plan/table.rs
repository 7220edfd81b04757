//! Intention tables, teams and reading an opponent, as the portable algorithms need them.

use crate::Type;
use crate::definition::table::{self as definition, Share, Table, variable_of};
use crate::definition::{Behaviour, Definition, Variable};
use crate::portable::intend::{Grid, Heading, Queued, Thought};
use crate::portable::pattern::{Dossier, Riposte, Study};
use crate::portable::save::key_of;
use crate::portable::sharing::SumBounds;
use crate::portable::team::{Charter, Learning, Quorum, RoleRule, StrategyRule};

/// A table in the form that both engines run.
#[derive(Debug, Default)]
pub struct TableLayout {
    pub intentions: Vec<Heading>,
    pub levels: Vec<Heading>,
    pub queues: Vec<Queued>,
    pub study: Option<Study>,
    pub ripostes: Vec<Riposte>,
    pub intention_keys: Vec<u64>,
    pub goal_keys: Vec<u64>,
    pub shared_keys: Vec<u64>,
    pub shared_bounds: Vec<SumBounds>,
    pub learning: Option<Learning>,
    pub strategy_rules: Vec<StrategyRule>,
    pub role_rules: Vec<RoleRule>,
    /// Each shipped record's intention, reward and goals.
    pub inheritance: Vec<(usize, f32, Vec<u8>)>,
}

fn sum_bounds(variable: &Variable) -> SumBounds {
    let is_whole = variable.ty == Type::Whole;
    let [least, most] = match variable.range {
        Some(range) if is_whole => range.map(|end| f64::from(end as i32)),
        _ => variable.bounds().map(f64::from),
    };
    SumBounds { is_whole, least, most }
}

impl TableLayout {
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
        let mut layout = Self {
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
            let shared = team.shared.iter().map(|&shared| variable_of(definition, behaviour, shared));
            layout.shared_keys = shared.clone().map(|variable| key_of(&variable.name)).collect();
            layout.shared_bounds = shared.map(sum_bounds).collect();
            layout.add_team(team);
        }
        layout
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
        self.strategy_rules.extend(team.strategies.iter().map(|it| {
            let quorum = match it.share {
                Share::MoreThanHalf => Quorum::MoreThanHalf,
                Share::All => Quorum::Everybody,
                Share::None => Quorum::Nobody,
                Share::AtLeast(least) => Quorum::AtLeast(least),
            };
            StrategyRule { when: it.when, quorum, test: it.test, goal: it.goal + 1, role: from_one(it.role) }
        }));
        let role_rule = |it: &definition::Role| RoleRule {
            key: key_of(&it.id),
            places: it.places,
            claim: it.claim,
            give_up: it.give_up,
        };
        self.role_rules.extend(team.roles.iter().map(role_rule));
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
            shared_bounds: &self.shared_bounds,
            learning: self.learning,
            strategy_rules: &self.strategy_rules,
            role_rules: &self.role_rules,
        }
    }
}

/// One table's state at one call site.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mindset {
    pub thought: Thought,
    /// There is one if the table reads an opponent.
    pub dossier: Option<Dossier>,
}

impl Mindset {
    pub(crate) fn blank(table: &TableLayout) -> Self {
        Self { thought: Thought::BLANK, dossier: table.study.map(|_| Dossier::BLANK) }
    }

    pub(crate) fn each_word(&mut self) -> impl Iterator<Item = &mut u32> {
        self.thought.each_word().chain(self.dossier.iter_mut().flat_map(Dossier::each_word))
    }

    pub(crate) fn words_for(table: &TableLayout) -> usize {
        Self::blank(table).each_word().count()
    }
}
