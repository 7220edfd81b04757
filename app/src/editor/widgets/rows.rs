//! How a panel is laid out: headings, list rows and aligned properties.

use egui::{
    Align, Align2, Color32, Frame, Label, Layout, Margin, Response, RichText, ScrollArea, Sense, StrokeKind,
    TextWrapMode, Ui, WidgetInfo, WidgetText, WidgetType, pos2, vec2,
};

use super::theme::{self, GRID, RADIUS, ROW_HEIGHT, SMALL_SIZE, TEXT_SIZE, icon, tokens};
use super::{bidi, icon_button};

const LABEL_WIDTH: f32 = 88.0;

/// The margins of a panel.
pub fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    Frame::new().inner_margin(Margin::symmetric(12, 8)).show(ui, contents).inner
}

/// A padded panel that scrolls.
pub fn scrolled<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| padded(ui, contents)).inner
}

/// An outlined group of controls.
pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().stroke((1.0, tokens(ui).line)).corner_radius(RADIUS).inner_margin(6);
    let filled = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    };
    frame.show(ui, |ui| ui.vertical(filled).inner).inner
}

/// The name of what a panel shows, with its kind at the right.
pub fn title(ui: &mut Ui, name: &str, kind: &str) {
    let name = Label::new(RichText::new(bidi::as_seen(name)).font(theme::strong(14.0))).truncate();
    line_with(
        ui,
        |ui| _ = ui.add(name),
        |ui| ui.label(RichText::new(format!("  {kind}")).color(tokens(ui).text_faint)),
    );
}

/// One line, whose controls are laid out from the right and leave the rest to its text.
pub fn line_with<R>(ui: &mut Ui, text: impl FnOnce(&mut Ui), controls: impl FnOnce(&mut Ui) -> R) -> R {
    let line = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let result = controls(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), text);
        result
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), line).inner).inner
}

/// A heading, with controls at its right.
pub fn section<R>(ui: &mut Ui, heading: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(4.0);
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(heading).font(theme::strong(12.0)).color(tokens(ui).text_faint));
        ui.with_layout(Layout::right_to_left(Align::Center), controls).inner
    });
    row.inner
}

/// A heading with a button that adds to what is under it.
pub fn section_adding(ui: &mut Ui, heading: &str, add_label: &str) -> Response {
    section(ui, heading, |ui| icon_button(ui, icon::PLUS, add_label))
}

/// A label in the left column, and controls that wrap in the right one.
pub fn property<R>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal_top(|ui| {
        let width = LABEL_WIDTH.min(ui.available_width() * 0.3);
        ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(vec2(width, ROW_HEIGHT));
            ui.add(Label::new(RichText::new(label).color(tokens(ui).text_faint)).truncate());
        });
        ui.push_id(label, |ui| ui.vertical(|ui| ui.horizontal_wrapped(controls).inner).inner).inner
    });
    row.inner
}

/// Small print that explains.
pub fn faint(ui: &mut Ui, text: &str) -> Response {
    ui.add(Label::new(RichText::new(text).size(12.0).color(tokens(ui).text_faint)).wrap())
}

/// A tinted sentence that needs attention.
pub fn notice(ui: &mut Ui, icon: &str, colour: Color32, text: &str) {
    Frame::new().fill(colour.gamma_multiply(0.12)).corner_radius(RADIUS).inner_margin(GRID).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(icon).color(colour));
            ui.add(Label::new(text).wrap());
        });
    });
}

/// What an empty panel says, so that the designer knows what to do next.
pub fn empty(ui: &mut Ui, icon: &str, advice: &str) {
    let faint = tokens(ui).text_faint;
    ui.add_space((ui.available_height() / 2.0 - 52.0).clamp(GRID, 240.0));
    Frame::new().inner_margin(Margin::symmetric(24, 0)).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.label(RichText::new(icon).size(26.0).color(faint));
            ui.label(RichText::new(advice).color(faint));
        });
    });
}

/// One line of any list.
#[derive(Clone, Copy, Default)]
pub struct ListRow<'a> {
    pub icon: &'a str,
    pub icon_colour: Option<Color32>,
    pub text: &'a str,
    /// Faint, at the right.
    pub detail: &'a str,
    pub detail_colour: Option<Color32>,
    pub selected: bool,
}

pub fn list_row(ui: &mut Ui, icon: &str, text: &str, selected: bool) -> Response {
    ListRow { icon, text, selected, ..ListRow::default() }.show(ui)
}

impl ListRow<'_> {
    pub fn show(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), self.selected, self.text));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let (tokens, painter) = (tokens(ui), ui.painter());
        if self.selected || response.hovered() {
            painter.rect_filled(rect, RADIUS, if self.selected { tokens.selected } else { tokens.raised });
        }
        if response.has_focus() {
            painter.rect_stroke(rect, RADIUS, (1.0, tokens.accent), StrokeKind::Inside);
        }
        let mut room = rect.shrink2(vec2(GRID, 0.0));
        if !self.icon.is_empty() {
            let colour = self.icon_colour.unwrap_or(if self.selected { tokens.accent } else { tokens.text_faint });
            painter.text(room.left_center(), Align2::LEFT_CENTER, self.icon, theme::regular(15.0), colour);
            room.min.x += 23.0;
        }
        let fit = |text: &str, size, width: f32| {
            let line = WidgetText::from(bidi::as_seen(&text.replace('\n', " ")).into_owned());
            line.into_galley(ui, Some(TextWrapMode::Truncate), width.max(0.0), theme::regular(size))
        };
        // In a narrow list the name matters more than a word about it. A mark or a value is always kept.
        let is_crowded = room.width() < 120.0 && self.detail_colour.is_none();
        if !self.detail.is_empty() && !is_crowded {
            let detail = fit(self.detail, SMALL_SIZE, room.width() * 0.45);
            room.max.x -= detail.size().x + GRID;
            let corner = pos2(room.max.x + GRID, room.center().y - detail.size().y / 2.0);
            painter.galley(corner, detail, self.detail_colour.unwrap_or(tokens.text_faint));
        }
        let text = fit(self.text, TEXT_SIZE, room.width());
        let (elided, corner) = (text.elided, pos2(room.min.x, room.center().y - text.size().y / 2.0));
        painter.galley(corner, text, if self.selected { tokens.text } else { tokens.text_weak });
        if elided { response.on_hover_text(self.text) } else { response }
    }
}
