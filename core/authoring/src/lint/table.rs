//! Lints for an intention table: above all, the cases that no cell covers.

use ethogram_compiler::finding::Fix;
use ethogram_compiler::words;
use ethogram_compiler::words::{Words, list, spaced};
use ethogram_model::project::{Cell, Heading, Table};

use super::channels::Channels;
use super::conditions::{Verdict, applies_first};
use super::logic::Proposition;
use super::{Linter, Summary};

impl<'p> Linter<'_, 'p> {
    pub fn table(&mut self, table: &'p Table, is_called: bool) -> Summary {
        let columns: Vec<Option<Proposition>> = table.levels.iter().map(|level| self.heading(level)).collect();
        let (mut earlier, mut names, mut is_readable) = (Vec::<Proposition>::new(), Vec::<String>::new(), true);
        for row in &table.intentions {
            let Some(proposition) = self.heading(row) else {
                is_readable = false;
                continue;
            };
            if let Some(places) = self.logic.cover(&proposition, &earlier) {
                let covering = applies_first(places.iter().map(|&place| names[place].clone()).collect(), true);
                let message = format!("“{}” can never be chosen: {covering}.", words::heading(row));
                self.warn("covered", row.id, message, "Move it up, or change its condition.");
                continue;
            }
            self.queue(table, row, &proposition.and(&Proposition::any(earlier.clone()).not()), &columns);
            earlier.push(proposition);
            names.push(words::heading(row));
        }
        if let Some(last) = table.intentions.last().filter(|_| is_readable)
            && let Some(case) = self.case_of(&Proposition::any(earlier).not())
        {
            let message = format!("No intention applies{case}, and then the table does nothing.");
            self.warn("uncovered", last.id, message, "Add a row for that, or one with no condition.");
        }
        self.marks(table);
        self.unused_goals(table);
        if let Some(team) = table.team.as_ref().filter(|_| is_called) {
            let message = "This table is called by another behaviour, and there it has no team.".into();
            self.warn("misplaced", team.id, message, "Give the table itself to the team’s characters.");
        }
        self.learning(table);
        let channels = table.goals.iter().map(|goal| self.channels_of((&goal.work).into(), goal.id));
        Summary { can_fail: true, channels: Channels::of_any(channels) }
    }

    /// There is none if its condition is wrong.
    fn heading(&mut self, heading: &'p Heading) -> Option<Proposition> {
        self.judge(&heading.stay, heading.id, heading.id, ", so it keeps nothing");
        match self.judge(&heading.when, heading.id, heading.id, ", so it is never chosen") {
            Verdict::Unreadable => None,
            Verdict::Never => Some(Proposition::any([])),
            Verdict::Possible(proposition) => Some(proposition),
        }
    }

    /// " when power is 35", if the proposition can hold.
    fn case_of(&self, proposition: &Proposition) -> Option<String> {
        if !matches!(self.logic.search(proposition), super::logic::Outcome::Possible(..)) {
            return None;
        }
        let example = self.logic.example(proposition).map(|it| it.phrases).filter(|values| !values.is_empty());
        Some(example.map_or(" in some cases".into(), |values| format!(" when {}", list(values))))
    }

    fn queue(&mut self, table: &'p Table, row: &Heading, chosen: &Proposition, columns: &[Option<Proposition>]) {
        let (queue, name) = (table.queue(row.id), words::heading(row));
        let Some((last, _)) = queue.last() else {
            let message = format!("“{name}” has no goal, so the table does nothing while it is chosen.");
            self.warn("uncovered", row.id, message, "Click one of its cells, and choose a goal.");
            return;
        };
        let propositions = queue.iter().map(|(_, level)| columns[table.levels.element_offset(*level)?].clone());
        let Some(propositions) = propositions.collect::<Option<Vec<Proposition>>>() else { return };
        let goal = |goal| Words::new(&self.vocabulary).goal_of(table, Some(goal));
        let (fallback, goals): (_, Vec<String>) = (goal(last.goal), queue.iter().map(|it| goal(it.0.goal)).collect());
        let uncovered = self.case_of(&chosen.and(&Proposition::any(propositions.clone()).not()));
        if let Some(case) = &uncovered {
            let message =
                format!("No cell of “{name}” applies{case}, so it falls back to its last goal, “{fallback}”.");
            self.warn("uncovered", row.id, message, "Fill a cell for that case, or widen a column.");
        }
        for (place, (cell, _)) in
            queue.iter().enumerate().filter(|(place, _)| !self.logic.never(&propositions[*place])).collect::<Vec<_>>()
        {
            let is_fallback = uncovered.is_some() && cell.id == last.id;
            if !is_fallback && self.logic.cover(&propositions[place], &propositions[..place]).is_some() {
                let message = format!(
                    "In “{name}”, “{}” is never reached: a cell that is tried before it always matches.",
                    goals[place]
                );
                self.warn("covered", cell.id, message, "Raise its priority, or narrow the other column.");
            }
        }
    }

    fn marks(&mut self, table: &Table) {
        let read_by_rows =
            table.intentions.iter().flat_map(|row| self.vocabulary.sensors_in(&row.when)).map(str::to_owned);
        let external =
            Vec::from_iter(read_by_rows.filter(|it| !table.internal.contains(it)).chain(table.external.clone()));
        let sides = [
            (&table.intentions, &table.internal, "an internal", "Rows are chosen by external beliefs."),
            (&table.levels, &external, "an external", "Columns are chosen by internal beliefs."),
        ];
        for (headings, misplaced, kind, rule) in sides {
            for heading in headings {
                let read = [&heading.when, &heading.stay].into_iter().flat_map(|it| self.vocabulary.sensors_in(it));
                let Some(sensor) = read.map(str::to_owned).find(|sensor| misplaced.contains(sensor)) else { continue };
                let message =
                    format!("“{}” reads {}, which is {kind} belief. {rule}", words::heading(heading), spaced(&sensor));
                self.warn("wrong-belief", heading.id, message, "Change the condition, or the sensor’s mark.");
            }
        }
    }

    fn learning(&mut self, table: &Table) {
        let Some((team, settings)) = table.team.as_ref().and_then(|team| Some((team, team.by_means()?))) else {
            return;
        };
        let is_open = |headings: &[Heading], id| headings.iter().any(|it| it.id == id && !it.protected);
        let has_choice = |own: &Cell| {
            let is_other =
                |other: &Cell| other.goal != own.goal && (settings.any_row || other.intention == own.intention);
            is_open(&table.intentions, own.intention)
                && is_open(&table.levels, own.level)
                && table.cells.iter().any(is_other)
        };
        if !table.cells.iter().any(has_choice) {
            let message = "The team has nothing to learn: each cell is protected, or has no other goal to try.".into();
            self.warn(
                "nothing-to-learn",
                team.id,
                message,
                "Let it try the goals of any row, or protect fewer columns.",
            );
        } else if settings.exploration == 0.0 && team.means.is_empty() {
            let message = "The team never explores and has no saved means, so it never finds a better goal.".into();
            self.warn("nothing-to-learn", team.id, message, "Let it explore, at least while you train it.");
        }
    }

    fn unused_goals(&mut self, table: &Table) {
        let counters = table.reading.iter().flat_map(|it| &it.counters).map(|counter| counter.goal);
        let team = table.team.iter().flat_map(|team| {
            team.strategies
                .iter()
                .map(|it| it.goal)
                .chain(team.experience.iter().flat_map(|it| it.goals.iter().copied()))
        });
        let used: Vec<_> = table.cells.iter().map(|cell| cell.goal).chain(counters.chain(team).flatten()).collect();
        for goal in table.goals.iter().filter(|goal| !used.contains(&goal.id)) {
            let message = format!("Nothing chooses “{}”, so it never runs.", Words::new(&self.vocabulary).desire(goal));
            let fix = Fix::Delete { behaviour: self.behaviour, part: goal.id };
            self.warn("unattached", goal.id, message, "Put it in a cell, or delete it.").fix = Some(fix);
        }
    }
}
