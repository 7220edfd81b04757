//! The rows, columns and cells, and the marks that say which sensors are external beliefs and which internal.

use egui::{RichText, ScrollArea, Ui, Vec2, vec2};
use ethogram_core::edit;
use ethogram_core::project::{Heading, Table, TablePart};
use ethogram_core::words::{self, titled};
use ethogram_runtime::internal::limits::MAX_TABLE_SIDE;

use super::TableView;
use super::tile::{self, Outcome, add_button};
use crate::editor::context::formulas::unchosen;
use crate::editor::forms::goals;
use crate::editor::widgets::theme::{self, icon, tokens};
use crate::editor::widgets::{self, Item};

const GAP: f32 = 4.0;
const ADDER: f32 = 26.0;

impl TableView<'_, '_> {
    pub(super) fn grid(&mut self, ui: &mut Ui) {
        let table = self.table;
        let width =
            ((ui.available_width() - ADDER) / (table.levels.len() + 1) as f32 - GAP).clamp(104.0, 200.0).floor();
        ScrollArea::horizontal().show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            ui.horizontal(|ui| {
                corner(ui, width);
                for level in &table.levels {
                    self.tile(ui, (level.id, TablePart::Level(level)), width, self.outcome(level.id), "");
                }
                if table.levels.len() < MAX_TABLE_SIDE
                    && add_button(ui, vec2(ADDER, tile::HEIGHT), "Add a column").clicked()
                {
                    self.add_heading("add a column", |table| &mut table.levels);
                }
            });
            table.intentions.iter().for_each(|row| _ = ui.horizontal(|ui| self.row(ui, row, width)));
            if table.intentions.len() < MAX_TABLE_SIDE
                && add_button(ui, vec2(width, ADDER), "Add an intention").clicked()
            {
                self.add_heading("add an intention", |table| &mut table.intentions);
            }
        });
    }

    fn outcome(&self, id: ethogram_core::project::Id) -> Outcome {
        self.live.as_ref().and_then(|live| live.outcomes.get(&id).copied()).unwrap_or_default()
    }

    fn add_heading(&mut self, label: &str, list: fn(&mut Table) -> &mut Vec<Heading>) {
        self.change(label, |table, ids| {
            Some(edit::add_heading(list(table), Heading { when: unchosen(), ..Heading::new(ids.fresh(), "", "") }))
        });
    }

    fn row(&mut self, ui: &mut Ui, row: &Heading, width: f32) {
        let (table, queue) = (self.table, self.table.queue(row.id));
        self.tile(ui, (row.id, TablePart::Intention(row)), width, self.outcome(row.id), "");
        for level in &table.levels {
            let place = format!(" for {}, {}", words::heading(row), words::heading(level));
            if let Some(&(cell, _)) = queue.iter().find(|(_, column)| column.id == level.id) {
                self.tile(ui, (cell.id, TablePart::Cell(cell)), width, self.outcome(cell.id), &place);
                continue;
            }
            let (button, at) =
                (add_button(ui, vec2(width, tile::HEIGHT), &format!("Choose a goal{place}")), (row.id, level.id));
            if let Some(choice) = widgets::pick_from(&button, "", || goals::items(self.vocabulary, table)) {
                goals::choose(self.workspace, choice, move |table, ids, goal| {
                    Some(edit::fill_cell(table, ids, at, goal))
                });
            }
        }
    }

    /// Each sensor that is marked or read, and whether it is external. An unmarked one goes by where it is first read.
    pub(super) fn marks(&self) -> Vec<(String, bool)> {
        let read = |headings: &[Heading], is_external| {
            let sensors =
                headings.iter().flat_map(|it| [&it.when, &it.stay]).flat_map(|it| self.vocabulary.sensors_in(it));
            Vec::from_iter(sensors.map(|sensor| (sensor.to_owned(), is_external)))
        };
        let marked =
            |names: &[String], is_external| Vec::from_iter(names.iter().map(|name| (name.clone(), is_external)));
        let Table { external, internal, intentions, levels, .. } = self.table;
        let mut marks =
            [marked(external, true), marked(internal, false), read(intentions, true), read(levels, false)].concat();
        marks.sort_by(|a, b| a.0.cmp(&b.0));
        marks.dedup_by(|later, earlier| later.0 == earlier.0);
        marks
    }

    pub(super) fn beliefs(&mut self, ui: &mut Ui) {
        let (marks, mut changed) = (self.marks(), None);
        let adder = widgets::section_adding(ui, "Sensors as beliefs", "Mark a sensor as a belief");
        let unmarked = || {
            let sensors =
                self.vocabulary.model().sensors.iter().filter(|it| marks.iter().all(|mark| mark.0 != it.name));
            sensors.map(|it| Item::new(it.name.clone(), titled(&it.name)).help(&it.help)).collect()
        };
        changed = changed.or(widgets::pick_from(&adder, "", unmarked).map(|name| (name, Some(true))));
        if marks.is_empty() {
            widgets::faint(
                ui,
                "External beliefs, about the world, choose a row. Internal ones, about itself, choose a column.",
            );
        }
        for (name, mut is_external) in marks {
            let shown = titled(&name);
            widgets::property(ui, &shown, |ui| {
                let kinds = [(true, "External: chooses the row"), (false, "Internal: chooses the column")];
                if widgets::choose(ui, &format!("{shown} as a belief"), &mut is_external, &kinds) {
                    changed = Some((name.clone(), Some(is_external)));
                }
                let is_marked = self.table.external.contains(&name) || self.table.internal.contains(&name);
                if is_marked && widgets::icon_button(ui, icon::X, &format!("Remove the mark of {shown}")).clicked() {
                    changed = Some((name.clone(), None));
                }
            });
        }
        let Some((name, mark)) = changed else { return };
        self.change("mark a belief", |table, _| {
            for (names, is_external) in [(&mut table.external, true), (&mut table.internal, false)] {
                names.retain(|other| *other != name);
                names.extend((mark == Some(is_external)).then(|| name.clone()));
            }
            None
        });
    }
}

fn corner(ui: &mut Ui, width: f32) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, tile::HEIGHT), egui::Sense::hover());
    let small = |text: String| RichText::new(text).size(theme::SMALL_SIZE).color(tokens(ui).text_faint);
    let labels = [
        (small(format!("Itself {}", icon::ARROW_RIGHT)), egui::Align2::RIGHT_TOP),
        (small(format!("The world {}", icon::ARROW_DOWN)), egui::Align2::LEFT_BOTTOM),
    ];
    for (text, align) in labels {
        let galley = egui::WidgetText::from(text).into_galley(
            ui,
            Some(egui::TextWrapMode::Extend),
            width,
            egui::TextStyle::Small,
        );
        ui.painter().galley(
            align.align_size_within_rect(galley.size(), rect.shrink(6.0)).min,
            galley,
            tokens(ui).text_faint,
        );
    }
}
