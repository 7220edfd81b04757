//! A node's children in their order, each with its row's settings or its weight.

use egui::Ui;
use ethogram_core::edit;
use ethogram_core::project::{Formula, Id, NodeKind, Row, Tree};
use ethogram_core::words::Words;

use crate::editor::forms::builder::{self, Wanted};
use crate::editor::forms::{Form, order_buttons, settings};
use crate::editor::widgets;

const MOST_LISTED: usize = 50;

enum Entry<'a> {
    Member(Id),
    Row(&'a mut Row),
    Weighted(Id, &'a mut Formula),
}

impl Entry<'_> {
    fn child(&self) -> Id {
        match self {
            Self::Member(child) | Self::Weighted(child, _) => *child,
            Self::Row(row) => row.child,
        }
    }
}

impl Form<'_, '_> {
    pub(super) fn children(&mut self, ui: &mut Ui, tree: &Tree, kind: &mut NodeKind) {
        use NodeKind::*;
        let entries: Vec<Entry<'_>> = match kind {
            Group { children, .. } => children.iter().map(|&child| Entry::Member(child)).collect(),
            Priority { rows, .. } => rows.iter_mut().map(Entry::Row).collect(),
            WeightedChoice { options, .. } => {
                options.iter_mut().map(|option| Entry::Weighted(option.child, &mut option.weight)).collect()
            }
            Condition(_) | Action(_) | Call(_) | Set { .. } | Send(_) | Wait { .. } => return,
            // Their children have no order to change.
            Goal { .. } | Not(_) | Repeat { .. } | TimeLimit { .. } | Cooldown { .. } | ForEach { .. } => return,
        };
        widgets::section(ui, "Children", |_| ());
        let count = entries.len();
        if count == 0 {
            widgets::faint(ui, "Drag from its socket on the diagram to add one.");
        }
        for (place, entry) in entries.into_iter().enumerate().take(MOST_LISTED) {
            let child = entry.child();
            let name = tree.nodes.get(&child).map_or("Missing".into(), |node| Words::new(self.vocabulary).node(node));
            ui.push_id((child, place), |ui| {
                let text = |ui: &mut Ui| _ = ui.add(egui::Label::new(format!("{}.  {name}", place + 1)).truncate());
                if let Some(to) = widgets::line_with(ui, text, |ui| order_buttons(ui, &name, place, count)) {
                    self.edit_graph("reorder", move |behaviour, _| edit::reorder(behaviour, child, to));
                }
                match entry {
                    Entry::Member(_) => {}
                    Entry::Row(row) => self.row(ui, row, place),
                    Entry::Weighted(_, weight) => {
                        self.formula_of_row(ui, "Weight", place, weight, Wanted::seconds().unit("").drawing());
                    }
                }
            });
        }
        if count > MOST_LISTED {
            widgets::faint(ui, &format!("Only the first {MOST_LISTED} of {count} are listed."));
        }
    }

    fn row(&self, ui: &mut Ui, row: &mut Row, place: usize) {
        self.formula_of_row(ui, "When", place, &mut row.when, Wanted::condition().or_blank("otherwise"));
        // A row with no condition has none to loosen, and one that finishes is not tested while it runs.
        if !row.stays_while.is_blank() || !(row.when.is_blank() || row.finishes) {
            let wanted = Wanted::condition().or_blank("only its condition");
            self.formula_of_row(ui, "Stays while", place, &mut row.stays_while, wanted);
        }
        widgets::property(ui, "", |ui| {
            let checkbox = widgets::checkbox(ui, "Finishes once begun", &mut row.finishes);
            let label = format!("Row {} finishes once begun", place + 1);
            checkbox.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, row.finishes, &label));
            checkbox.on_hover_text(settings::FINISHES);
        });
    }

    fn formula_of_row(&self, ui: &mut Ui, label: &str, place: usize, formula: &mut Formula, wanted: Wanted) {
        widgets::property(ui, label, |ui| {
            builder::formula(ui, &format!("{label} for row {}", place + 1), formula, &wanted, self.vocabulary)
        });
    }
}
