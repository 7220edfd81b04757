//! The bars above and below the panels, and passing notices.

use egui::{Align, Align2, Area, Context, Frame, Label, Layout, Margin, Order, RichText, Ui, UiBuilder};

use super::{Editor, command_table, menus, transport};
use crate::editor::context::{Panel, commands, findings};
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, icon, tokens};

/// A notice stays for this long, and longer if it has more to read.
const NOTICE_SECONDS: f64 = 2.5;
/// In a narrower window the menus fold into one, to leave room for the run.
const LEAST_FOR_MENUS: f32 = 820.0;

pub fn top(ui: &mut Ui, editor: &mut Editor) {
    let frame = Frame::new().fill(tokens(ui).panel).inner_margin(Margin::symmetric(8, 8));
    egui::Panel::top("top bar").frame(frame).show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            let (whole, narrow) = (ui.max_rect(), ui.max_rect().width() < 1180.0);
            ui.spacing_mut().button_padding.x = if narrow { 3.0 } else { 6.0 };
            if whole.width() < LEAST_FOR_MENUS {
                ui.menu_button("Menu", |ui| menus::ui(ui, editor));
            } else {
                menus::ui(ui, editor);
            }
            if !editor.has_project {
                return;
            }
            ui.reset_style();
            let transport_width = if narrow && whole.width() >= LEAST_FOR_MENUS { 420.0 } else { 580.0 };
            let start = (whole.center().x - transport_width / 2.0 + 40.0).max(ui.cursor().left());
            let mark = if editor.has_unsaved_work() { "•  " } else { "" };
            let room = egui::Rect::from_x_y_ranges(ui.cursor().left() + 12.0..=start - 8.0, whole.y_range());
            if room.width() > 40.0 {
                let name = RichText::new(format!("{mark}{}", editor.origin.name)).color(tokens(ui).text_faint);
                ui.new_child(UiBuilder::new().max_rect(room)).add(Label::new(name).truncate());
            }
            ui.add_space(start - ui.cursor().left());
            transport::ui(ui, &mut editor.workspace, narrow);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| right_end(ui, editor, narrow));
        });
    });
}

fn right_end(ui: &mut Ui, editor: &mut Editor, narrow: bool) {
    let export = if narrow {
        widgets::icon_button(ui, icon::EXPORT, "Export…")
    } else {
        widgets::button(ui, icon::EXPORT, "Export…")
    };
    egui::Popup::menu(&export).show(|ui| {
        for command in commands::EXPORTS.iter() {
            if command.menu_line(ui, editor.can_run(command)) {
                editor.workspace.request_command(command);
            }
        }
    });
    let findings = editor.workspace.findings.all();
    let (mark, colour) =
        findings.first().map_or((icon::CHECK, tokens(ui).success), |worst| widgets::finding_mark(ui, worst));
    let summary = findings::summary(findings);
    let text = if ui.available_width() < 150.0 { mark.to_owned() } else { format!("{mark}  {summary}") };
    let button = ui.add(egui::Button::new(RichText::new(text).color(colour)).frame_when_inactive(false).truncate());
    if widgets::labelled(button, &summary).on_hover_text(&summary).clicked() {
        editor.workspace.show(Panel::Problems);
    }
}

/// The panels that set the hint are drawn later, so this shows that of the frame before.
pub fn bottom(ui: &mut Ui, editor: &Editor) {
    let tokens = tokens(ui);
    let frame = Frame::new().fill(tokens.panel).inner_margin(Margin::symmetric(12, 0));
    egui::Panel::bottom("status bar").frame(frame).exact_size(28.0).resizable(false).show(ui, |ui| {
        let small = |text: &str, colour| Label::new(RichText::new(text).size(12.0).color(colour)).truncate();
        let hint = if editor.hint.is_empty() {
            format!("{} to search or run a command", commands::PALETTE.shortcut_text(ui))
        } else {
            command_table::with_local_keys(ui, &editor.hint)
        };
        widgets::line_with(
            ui,
            |ui| _ = ui.add(small(&hint.replace('\t', "        "), tokens.text_faint)),
            |ui| {
                if let Some((status, urgent)) = transport::status(&editor.workspace) {
                    ui.add(small(&status, if urgent { tokens.warning } else { tokens.text_weak }));
                    ui.add_space(24.0);
                }
            },
        );
    });
}

pub fn notice(ctx: &Context, editor: &mut Editor) {
    let now = ctx.input(|input| input.time);
    if let Some(text) = editor.workspace.outbox.take_notice() {
        editor.notice = Some((now + NOTICE_SECONDS + text.len() as f64 / 30.0, text));
    }
    editor.notice.take_if(|notice| notice.0 <= now);
    let dropping = ctx.input(|input| !input.raw.hovered_files.is_empty()).then_some("Drop the file to open it");
    if let Some((until, _)) = &editor.notice {
        ctx.request_repaint_after_secs((until - now) as f32);
    }
    let Some(text) = dropping.or(editor.notice.as_ref().map(|notice| notice.1.as_str())) else { return };
    let area = Area::new(egui::Id::new(("notice", text))).order(Order::Tooltip).interactable(false);
    // At the top it covers only tabs. At the bottom it would cover the timeline that it often speaks of.
    area.anchor(Align2::CENTER_TOP, [0.0, 44.0]).show(ctx, |ui| {
        Frame::popup(ui.style()).fill(tokens(ui).raised).inner_margin(Margin::symmetric(14, 10)).show(ui, |ui| {
            ui.set_max_width(560.0);
            let label = ui.label(RichText::new(text).font(theme::regular(theme::TEXT_SIZE)));
            ui.accesskit_node_builder(label.id, |node| node.set_live(egui::accesskit::Live::Polite));
        });
    });
}
