//! The tinted band above the panels. It takes its own room, so that it covers no control.

use egui::text::LayoutJob;
use egui::{Align, Frame, Label, Layout, Margin, RichText, TextFormat, Ui};

use crate::editor::widgets::theme::{self, TEXT_SIZE, tokens};

/// The buttons are laid out from the right, and the text has the rest.
pub(super) fn show<R>(ui: &mut Ui, icon: &str, text: impl FnOnce(&mut Ui), buttons: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(tokens(ui).selected).inner_margin(Margin::symmetric(12, 6));
    let line = |ui: &mut Ui| {
        let result = buttons(ui);
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            ui.label(RichText::new(icon).size(20.0).color(tokens(ui).accent));
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.add_space(3.0);
                text(ui);
            });
        });
        result
    };
    let inner = frame.show(ui, |ui| ui.with_layout(Layout::right_to_left(Align::Min), line).inner).inner;
    ui.add_space(-ui.spacing().item_spacing.y);
    inner
}

/// A heading that runs into its text. A screen reader announces each change.
pub(super) fn sentence(ui: &mut Ui, heading: &str, text: &str) {
    let mut job = LayoutJob::default();
    job.append(&format!("{heading}: "), 0.0, TextFormat::simple(theme::strong(TEXT_SIZE), tokens(ui).text));
    job.append(text, 0.0, TextFormat::simple(theme::regular(TEXT_SIZE), tokens(ui).text));
    let label = ui.add(Label::new(job).wrap());
    ui.accesskit_node_builder(label.id, |node| node.set_live(egui::accesskit::Live::Polite));
}
