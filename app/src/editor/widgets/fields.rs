//! Fields for text, numbers and yes or no.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{DragValue, Key, Margin, Response, RichText, TextEdit, Ui};

use super::labelled;
use super::theme::{icon, tokens};
use super::typing::Draft;

pub const FIELD_MARGIN: Margin = Margin::symmetric(8, 5);
const NAME_OFFER: &str = "name offer";

/// It fills the rest of its line. The hint shows while it is empty.
pub fn text_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    let field = TextEdit::singleline(text).id_salt(label).hint_text(hint.to_owned()).margin(FIELD_MARGIN);
    labelled(ui.add(field.desired_width(ui.available_size_before_wrap().x)), label)
}

/// Text of several lines, which grows with them.
pub fn note_field(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    let field = TextEdit::multiline(text).id_salt(label).desired_rows(1).margin(FIELD_MARGIN);
    labelled(ui.add(field.desired_width(ui.available_size_before_wrap().x)), label)
}

pub fn search_field(ui: &mut Ui, label: &str, text: &mut String) -> Response {
    let glass = RichText::new(icon::MAGNIFYING_GLASS).color(tokens(ui).text_faint);
    let field =
        TextEdit::singleline(text).id_salt(label).prefix(glass).hint_text(label.to_owned()).margin(FIELD_MARGIN);
    labelled(ui.add(field.desired_width(ui.available_width())), label)
}

/// Gives the keyboard to the name field that is about to show this stand-in, so that typing names the new thing.
pub fn offer_to_name(ctx: &egui::Context, stand_in: &str) {
    let offer = (stand_in.to_owned(), ctx.cumulative_frame_nr());
    ctx.data_mut(|data| data.insert_temp(egui::Id::new(NAME_OFFER), offer));
    ctx.request_repaint();
}

/// It waits a frame, in which the button that added the thing may still take the focus, and lapses soon after.
fn take_offer(ui: &Ui, name: &str) -> bool {
    let (id, now) = (egui::Id::new(NAME_OFFER), ui.ctx().cumulative_frame_nr());
    let offer = ui.data(|data| data.get_temp::<(String, u64)>(id));
    let is_due = offer.is_some_and(|(stand_in, made)| stand_in == name && (made + 1..made + 5).contains(&now));
    if is_due {
        ui.data_mut(|data| data.remove::<(String, u64)>(id));
    }
    is_due
}

/// Gives the new text once, when the designer has finished typing it. Escape keeps the old one.
pub fn name_field(ui: &mut Ui, label: &str, name: &str) -> Option<String> {
    let draft = ui.make_persistent_id((label, name, "draft"));
    let mut text = ui.data(|data| data.get_temp(draft)).unwrap_or_else(|| name.to_owned());
    let response = text_field(ui, label, &mut text, "");
    if take_offer(ui, name) {
        focus_and_select(&response, name);
    }
    // The response has no focus while another window is in front, and the text must outlast that.
    if ui.memory(|memory| memory.has_focus(response.id)) {
        if text.trim() != name {
            Draft::report(ui, &text, None);
        }
        ui.data_mut(|data| data.insert_temp(draft, text));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(draft));
    let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    (response.lost_focus() && !cancelled && text.trim() != name).then(|| text.trim().to_owned())
}

/// A number that can be typed or dragged. One that is already outside the range is left as it is.
pub fn number_field<N: Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut N,
    range: RangeInclusive<N>,
    unit: &str,
) -> Response {
    let span = range.end().to_f64() - range.start().to_f64();
    let speed = if span <= 1000.0 { span / 200.0 } else { 0.1 };
    let suffix = if unit.is_empty() { String::new() } else { format!(" {unit}") };
    let before = *value;
    let field = DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(if N::INTEGRAL { speed.max(0.1) } else { speed })
        .custom_formatter(|number, _| if N::INTEGRAL { number.to_string() } else { (number as f32).to_string() })
        .custom_parser(|text| text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()))
        .suffix(suffix);
    let narrowest = std::mem::replace(&mut ui.spacing_mut().interact_size.x, 48.0);
    let mut response = ui.add(field);
    ui.spacing_mut().interact_size.x = narrowest;
    if was_just_cancelled(ui, &response) {
        *value = before;
        response.flags.remove(egui::response::Flags::CHANGED);
    }
    labelled(response, label)
}

/// egui passes over what was typed in the frame of an Escape, but takes it in the next.
fn was_just_cancelled(ui: &Ui, field: &Response) -> bool {
    let memory = field.id.with("cancelled");
    let was_cancelled = ui.data_mut(|data| data.remove_temp::<bool>(memory)).is_some();
    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
        ui.data_mut(|data| data.insert_temp(memory, true));
    }
    was_cancelled
}

pub fn checkbox(ui: &mut Ui, label: &str, value: &mut bool) -> Response {
    let tokens = tokens(ui);
    let (mark, colour) = if *value { (icon::CHECK_SQUARE, tokens.accent) } else { (icon::SQUARE, tokens.text_faint) };
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, egui::vec2(3.0, 2.0));
    let button = egui::Button::new((RichText::new(mark).size(17.0).color(colour), label));
    let mut response = ui.add(button.frame_when_inactive(false).gap(6.0).truncate());
    ui.spacing_mut().button_padding = padding;
    if response.clicked() {
        *value = !*value;
        response.mark_changed();
    }
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Checkbox, ui.is_enabled(), *value, label));
    response
}

/// Gives a text field the keyboard, so that typing replaces what it holds.
pub fn focus_and_select(field: &Response, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&field.ctx, field.id);
    field.request_focus();
}

/// Yes or no, for a row that has its label elsewhere.
pub fn switch(ui: &mut Ui, label: &str, on: &mut bool) -> Response {
    let (rect, mut response) = ui.allocate_exact_size(egui::vec2(36.0, 20.0), egui::Sense::click());
    if response.clicked() {
        *on = !*on;
        response.mark_changed();
    }
    response.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Checkbox, ui.is_enabled(), *on, label));
    let tokens = tokens(ui);
    let (track, thumb, x) = match *on {
        true => (tokens.accent, tokens.on_accent, rect.right() - 10.0),
        false => (tokens.hovered, tokens.text_faint, rect.left() + 10.0),
    };
    let outline = if response.has_focus() { egui::Stroke::new(1.5, tokens.text) } else { egui::Stroke::NONE };
    ui.painter().rect(rect, 10, track, outline, egui::StrokeKind::Outside);
    ui.painter().circle_filled(egui::pos2(x, rect.center().y), 7.0, thumb);
    response
}
