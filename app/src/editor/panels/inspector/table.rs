//! The settings of an intention table's rows, columns, cells and goals, and of how it reads an opponent.

use std::ops::RangeInclusive;

use egui::Ui;
use ethogram_core::compile::TABLE_SECONDS;
use ethogram_core::edit;
use ethogram_core::project::*;
use ethogram_core::references::Subject as Name;
use ethogram_core::words::Words;
use ethogram_runtime::internal::limits::*;

use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, goals, name, order_buttons};
use crate::editor::widgets;
use crate::editor::widgets::theme::icon;

pub(super) fn count_row(
    ui: &mut Ui,
    label: &str,
    value: &mut u32,
    range: RangeInclusive<usize>,
    unit: &str,
    help: &str,
) {
    let range = *range.start() as u32..=*range.end() as u32;
    widgets::property(ui, label, |ui| widgets::number_field(ui, label, value, range, unit).on_hover_text(help));
}

pub(super) fn seconds_field(ui: &mut Ui, label: &str, seconds: &mut f64, help: &str) {
    widgets::number_field(ui, label, seconds, TABLE_SECONDS, "s").on_hover_text(help);
}

pub(super) fn name_row(ui: &mut Ui, name: &mut String) {
    if let Some(typed) = widgets::property(ui, "Name", |ui| widgets::name_field(ui, "Name", name)) {
        *name = typed;
    }
}

/// Gives its new place in a list.
pub(super) fn order_row<T>(ui: &mut Ui, what: &str, items: &[T], item: &T) -> Option<usize> {
    let place = items.element_offset(item).filter(|_| items.len() > 1)?;
    widgets::property(ui, "Order", |ui| {
        ui.label(format!("{} of {}", place + 1, items.len()));
        order_buttons(ui, what, place, items.len())
    })
}

impl Form<'_, '_> {
    pub(super) fn table_part(&mut self, ui: &mut Ui, behaviour: &Behaviour, original: &Table, id: Id) -> Option<()> {
        let (part, mut table) = (original.part(id)?, original.clone());
        widgets::title(
            ui,
            &Words::new(self.vocabulary).table_part(original, part),
            ethogram_core::words::table_part_kind(part),
        );
        let moved = match part {
            TablePart::Intention(row) => {
                self.heading(
                    ui,
                    table.intentions.iter_mut().find(|it| it.id == id)?,
                    original,
                    "The first row that applies is chosen.",
                );
                order_row(ui, "the intention", &original.intentions, row)
            }
            TablePart::Level(column) => {
                self.heading(
                    ui,
                    table.levels.iter_mut().find(|it| it.id == id)?,
                    original,
                    "A goal in this column is popped unless this holds.",
                );
                order_row(ui, "the column", &original.levels, column)
            }
            TablePart::Goal(goal) => {
                self.desire(ui, behaviour, table.goals.iter_mut().find(|it| it.id == id)?);
                order_row(ui, "the goal", &original.goals, goal)
            }
            TablePart::Cell(_) => self.cell(ui, behaviour, original, &mut table, id).and(None),
            TablePart::Reading(_) => {
                table.reading.as_mut().and_then(|reading| self.reading(ui, original, reading)).and(None)
            }
            TablePart::Team(_) | TablePart::Strategy(_) | TablePart::Role(_) => {
                self.team_part(ui, original, table.team.as_mut()?, part)
            }
        };
        table.silenced.get_mut(&id).into_iter().for_each(|codes| self.silenced(ui, codes));
        table.silenced.retain(|_, codes| !codes.is_empty());
        if widgets::property(ui, "", |ui| widgets::button(ui, icon::TRASH, "Remove from the table").clicked()) {
            self.edit_graph("delete", move |behaviour, _| edit::delete(behaviour, &[id]));
        }
        self.problems(ui, Some(behaviour.id), Some(id));
        moved.into_iter().for_each(|to| edit::move_in_table(&mut table, id, to));
        if table != *original {
            self.commit_in("change the table", |behaviour| edit::table_of(behaviour).map(|stored| *stored = table));
        }
        Some(())
    }

    fn heading(&mut self, ui: &mut Ui, heading: &mut Heading, table: &Table, help: &str) {
        name_row(ui, &mut heading.name);
        self.formula(ui, "When", &mut heading.when, Wanted::condition().or_blank("otherwise"));
        self.formula(ui, "Stays while", &mut heading.stay, Wanted::condition().or_blank("no other is chosen"));
        widgets::faint(ui, &format!("{help} Once chosen, it is kept while its condition for staying holds."));
        if heading.protected || table.team.as_ref().is_some_and(|team| team.transfer.is_some()) {
            widgets::property(ui, "Learning", |ui| {
                widgets::checkbox(ui, "Protected", &mut heading.protected)
                    .on_hover_text("The team’s learning never changes its goals. A strategy still can.")
            });
        }
        self.note(ui, &mut heading.note);
    }

    fn desire(&mut self, ui: &mut Ui, behaviour: &Behaviour, goal: &mut Desire) {
        name::row(ui, self.workspace, Name::Part { behaviour: behaviour.id, id: goal.id }, &goal.name);
        let kinds =
            [(Work::Call(Invocation::default()), "A behaviour"), (Work::Action(Invocation::default()), "One action")];
        widgets::property(ui, "It is", |ui| widgets::choose_kind(ui, "Kind of goal", &mut goal.work, &kinds));
        match &mut goal.work {
            Work::Action(action) => self.running_action(ui, "Do", action),
            Work::Call(call) => self.call(ui, call),
        }
        self.note(ui, &mut goal.note);
    }

    /// `place` puts the chosen goal where it belongs.
    pub(super) fn goal_row(
        &mut self,
        ui: &mut Ui,
        label: &str,
        table: &Table,
        goal: Option<Id>,
        place: impl FnOnce(&mut Table, Id) -> Option<()> + 'static,
    ) {
        let shown = goal.and_then(|goal| table.goal(goal)).map(|goal| Words::new(self.vocabulary).desire(goal));
        let items = || goals::items(self.vocabulary, table);
        if let Some(choice) =
            widgets::property(ui, label, |ui| widgets::pick(ui, label, &shown.unwrap_or_default(), items))
        {
            goals::choose(self.workspace, choice, |table, _, goal| place(table, goal).and(None));
        }
    }

    fn cell(&mut self, ui: &mut Ui, behaviour: &Behaviour, original: &Table, table: &mut Table, id: Id) -> Option<()> {
        let cell = table.cells.iter_mut().find(|cell| cell.id == id)?;
        self.goal_row(ui, "Goal", original, Some(cell.goal), move |table, goal| {
            table.cells.iter_mut().find(|cell| cell.id == id).map(|cell| cell.goal = goal)
        });
        widgets::property(ui, "Priority", |ui| {
            widgets::number_field(ui, "Priority", &mut cell.priority, 0..=99, "")
                .on_hover_text("The highest in the row is tried first. If none matches, the lowest is taken.")
        });
        widgets::section(ui, "This goal, wherever it is chosen", |_| ());
        table.goals.iter_mut().find(|goal| goal.id == cell.goal).map(|goal| self.desire(ui, behaviour, goal))
    }

    fn reading(&mut self, ui: &mut Ui, table: &Table, reading: &mut PatternReading) -> Option<()> {
        self.formula(ui, "Its action", &mut reading.action, Wanted::default());
        self.formula(ui, "It acts while", &mut reading.when, Wanted::condition().or_blank("always"));
        self.formula(ui, "Only while", &mut reading.only_while, Wanted::condition().or_blank("always"));
        count_row(ui, "Length", &mut reading.length, PATTERN_LENGTH, "steps", "How many actions make a pattern.");
        count_row(
            ui,
            "Gaps",
            &mut reading.gaps,
            PATTERN_GAPS,
            "actions",
            "How many other actions can come between two steps.",
        );
        count_row(
            ui,
            "Window",
            &mut reading.window,
            PATTERN_WINDOW,
            "actions",
            "How many of the last actions are remembered.",
        );
        count_row(
            ui,
            "Support",
            &mut reading.support,
            PATTERN_SUPPORT,
            "times",
            "How often a sequence must occur in the window.",
        );
        let help = "After the pattern has broken off this often in a row, the opponent has changed style.";
        count_row(ui, "Forgets after", &mut reading.forget_after, PATTERN_MISSES, "misses", help);
        let help = "If the next step takes longer than this, the prediction has missed.";
        widgets::property(ui, "Waits up to", |ui| seconds_field(ui, "Waits up to", &mut reading.patience, help));
        widgets::property(ui, "Counters", |ui| {
            let kinds = [(None, "When the step is seen"), (Some(0.3), "Early, after the step before")];
            widgets::choose_kind(ui, "When a counter begins", &mut reading.anticipate, &kinds);
            let help = "How long after one step the counter to the next begins.";
            reading.anticipate.iter_mut().for_each(|seconds| seconds_field(ui, "Time before a counter", seconds, help));
        });
        let wanted = Wanted::of(self.vocabulary.type_of_action(reading)).constant();
        if widgets::section_adding(ui, "Counters", "Add a counter").clicked() {
            reading.counters.push(Counter {
                action: builder::starting_value(&wanted),
                name: String::new(),
                goal: None,
            });
        }
        let mut removed = None;
        for (place, counter) in reading.counters.iter_mut().enumerate() {
            let card = |ui: &mut Ui| {
                self.formula(ui, "Against", &mut counter.action, wanted.clone());
                if wanted.ty == Some(Type::Whole) {
                    name_row(ui, &mut counter.name);
                }
                self.goal_row(ui, "Answer with", table, counter.goal, move |table, goal| {
                    table.reading.as_mut()?.counters.get_mut(place).map(|counter| counter.goal = Some(goal))
                });
                widgets::property(ui, "", |ui| widgets::flat_button(ui, icon::X, "Remove the counter").clicked())
            };
            removed = removed.or(ui.push_id(place, |ui| widgets::card(ui, card)).inner.then_some(place));
        }
        removed.map(|place| _ = reading.counters.remove(place))
    }
}
