//! Intention tables and reading an opponent, as the portable algorithms need them.

use crate::definition::Behaviour;
use crate::definition::table::{self as definition, Table};
use crate::portable::intend::{Grid, Heading, Queued, Thought};
use crate::portable::pattern::{Dossier, Riposte, Study};

/// A table in the form that both engines run.
#[derive(Debug)]
pub struct TableLayout {
    pub intentions: Vec<Heading>,
    pub levels: Vec<Heading>,
    pub queues: Vec<Queued>,
    pub study: Option<Study>,
    pub ripostes: Vec<Riposte>,
}

impl TableLayout {
    /// The table must be valid.
    pub fn of(behaviour: &Behaviour, table: &Table) -> Self {
        let heading = |it: &definition::Heading| Heading { when: it.when, stay: it.stay, is_protected: it.protected };
        let headings = |all: &[definition::Heading]| all.iter().map(heading).collect();
        let queued = |cell: &definition::Cell| Queued {
            intention: cell.intention + 1,
            level: cell.level + 1,
            goal: cell.goal + 1,
        };
        let counters = table.reading.iter().flat_map(|reading| &reading.counters);
        Self {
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
        }
    }

    pub(crate) fn grid(&self) -> Grid<'_> {
        Grid { intentions: &self.intentions, levels: &self.levels, queues: &self.queues }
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
