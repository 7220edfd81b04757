//! The box that stands for one part of a table.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Response, Sense, Stroke, StrokeKind, TextFormat, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use ethogram_core::project::{Id, TablePart};
use ethogram_core::refactor::call_at;

use super::TableView;
use crate::editor::context::Location;
use crate::editor::panels::diagram::commands::ON_TABLE_PARTS;
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

pub(super) const HEIGHT: f32 = 58.0;
const PADDING: Vec2 = vec2(9.0, 6.0);

/// What the watched agent made of a part in its last tick.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Outcome {
    #[default]
    Untouched,
    Chosen,
    Popped,
}

fn lines(ui: &Ui, text: String, format: TextFormat, width: f32, rows: usize) -> std::sync::Arc<egui::Galley> {
    let wrap = TextWrapping { max_width: width, max_rows: rows, break_anywhere: rows == 1, ..TextWrapping::default() };
    ui.painter().layout_job(LayoutJob { wrap, ..LayoutJob::single_section(text, format) })
}

fn format(font: FontId, colour: Color32, struck: bool) -> TextFormat {
    TextFormat {
        strikethrough: if struck { Stroke::new(1.0, colour) } else { Stroke::NONE },
        ..TextFormat::simple(font, colour)
    }
}

/// A place where something can be added.
pub(super) fn add_button(ui: &mut Ui, size: Vec2, label: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let (tokens, is_near) = (tokens(ui), response.hovered() || response.has_focus());
    let (fill, ink) = if is_near { (tokens.hovered, tokens.text) } else { (Color32::TRANSPARENT, tokens.text_faint) };
    ui.painter().rect(rect, theme::RADIUS, fill, (1.0, tokens.line), StrokeKind::Inside);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon::PLUS, theme::regular(theme::TEXT_SIZE), ink);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    response.on_hover_text(label)
}

impl TableView<'_, '_> {
    /// `place` tells a cell from others with the same goal.
    pub(super) fn tile(
        &mut self,
        ui: &mut Ui,
        (id, part): (Id, TablePart<'_>),
        width: f32,
        outcome: Outcome,
        place: &str,
    ) {
        let (rect, response) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::click());
        if !ui.is_rect_visible(rect) && !response.has_focus() {
            return;
        }
        let (name, details) = (self.words().table_part(self.table, part), self.words().table_details(self.table, part));
        let (tokens, is_selected) = (tokens(ui), self.workspace.selection.contains(&id));
        let fill = match part {
            _ if is_selected => tokens.selected,
            _ if response.hovered() => tokens.hovered,
            TablePart::Intention(_) | TablePart::Level(_) => tokens.panel,
            _ => tokens.raised,
        };
        let outline = match outcome {
            Outcome::Chosen => (2.0, tokens.running),
            _ if is_selected || response.has_focus() => (1.0, tokens.accent),
            _ => (1.0, tokens.line),
        };
        ui.painter().rect(rect, theme::RADIUS, fill, outline, StrokeKind::Inside);
        let finding = self.workspace.findings.of_part(self.behaviour.id, id).next();
        let mark = finding
            .map(|it| widgets::finding_mark(ui, it))
            .or((outcome == Outcome::Chosen).then_some((icon::PLAY, tokens.running)));
        if let Some((mark, colour)) = mark {
            ui.painter().text(
                rect.right_top() + vec2(-6.0, 6.0),
                Align2::RIGHT_TOP,
                mark,
                theme::regular(12.0),
                colour,
            );
        }
        let (room, ink) =
            (width - 2.0 * PADDING.x, if outcome == Outcome::Popped { tokens.text_faint } else { tokens.text });
        let title = format(theme::strong(theme::TEXT_SIZE), ink, outcome == Outcome::Popped);
        let title = lines(ui, name.clone(), title, room - 10.0, if details.is_empty() { 2 } else { 1 });
        let small = lines(
            ui,
            details.join(" · "),
            format(theme::regular(theme::SMALL_SIZE), tokens.text_faint, false),
            room,
            2,
        );
        ui.painter().galley(rect.min + PADDING + vec2(0.0, title.size().y + 1.0), small, ink);
        ui.painter().galley(rect.min + PADDING, title, ink);

        response.widget_info(|| {
            WidgetInfo::selected(
                WidgetType::Button,
                true,
                is_selected,
                format!("{}{place}: {name}", ethogram_core::words::table_part_kind(part)),
            )
        });
        let tip = [name].into_iter().chain(details).chain(finding.map(ToString::to_string));
        let response = response.on_hover_text(tip.collect::<Vec<_>>().join("\n"));
        self.respond(&response, id);
    }

    fn respond(&mut self, response: &Response, id: Id) {
        let called = call_at(self.behaviour, id).and_then(|call| self.vocabulary.called(&call.name));
        if let Some(called) = called.filter(|_| response.double_clicked()) {
            self.workspace.descend(Location::top_of(called.id));
        } else if response.clicked() && response.ctx.input(|input| input.modifiers.shift || input.modifiers.command) {
            let all = self.workspace.selection.symmetric_difference(&[id].into()).copied().collect::<Vec<_>>();
            self.workspace.select(all);
        } else if response.clicked() || (response.secondary_clicked() && !self.workspace.selection.contains(&id)) {
            self.select(id);
        }
        response.context_menu(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for &command in ON_TABLE_PARTS {
                if command.menu_line(ui, true) {
                    self.workspace.request_command(command);
                }
            }
        });
    }

    /// Tiles side by side, in as many lines as they need.
    pub(super) fn tiles<'t>(
        &mut self,
        ui: &mut Ui,
        parts: impl Iterator<Item = (Id, TablePart<'t>)>,
        width: f32,
        chosen: Option<Id>,
    ) {
        let width = width.min(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(4.0);
            for part in parts {
                self.tile(
                    ui,
                    part,
                    width,
                    if Some(part.0) == chosen { Outcome::Chosen } else { Outcome::Untouched },
                    "",
                );
            }
        });
    }
}
