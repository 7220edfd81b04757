//! The parts of a dialog.

use egui::{Align, Key, Layout, ScrollArea, Ui};

use super::theme::{icon, tokens};

#[derive(Clone)]
pub struct Line {
    pub text: String,
    /// It stands at the right.
    pub detail: Option<String>,
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { text, detail: None }
    }
}

pub fn listing(ui: &mut Ui, lines: &[Line]) {
    if !lines.is_empty() {
        super::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ScrollArea::vertical().max_height(200.0).auto_shrink([false, true]).show(ui, |ui| {
                for Line { text, detail } in lines {
                    match detail {
                        Some(detail) => _ = super::ListRow { text, detail, ..Default::default() }.show(ui),
                        None => _ = ui.label(text),
                    }
                }
            });
        });
    }
}

/// A field that starts with its text selected, and why that text was refused. True when Enter is pressed in it.
pub fn entry(ui: &mut Ui, label: &str, text: &mut String, refusal: &mut String, opening: bool) -> bool {
    let field = super::text_field(ui, label, text, "");
    if opening {
        super::focus_and_select(&field, text);
    }
    if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        field.request_focus();
    }
    if field.changed() {
        refusal.clear();
    }
    if !refusal.is_empty() {
        super::notice(ui, icon::WARNING, tokens(ui).failure, refusal);
    }
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if entered {
        field.request_focus();
    }
    entered
}

/// The place of the one that was clicked.
pub fn buttons(ui: &mut Ui, labels: &[&str], focused: Option<usize>) -> Option<usize> {
    let mut clicked = None;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 12.0;
            for (place, label) in labels.iter().enumerate() {
                let button =
                    if place == 0 { super::primary_button(ui, "", label) } else { super::button(ui, "", label) };
                if Some(place) == focused {
                    button.request_focus();
                }
                clicked = clicked.or(button.clicked().then_some(place));
            }
        });
    });
    clicked
}
