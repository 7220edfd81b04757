//! Copying the table to a spreadsheet, and pasting from one.

use egui::{Event, Ui, ViewportCommand};
use ethogram_core::Refusal;
use ethogram_core::project::{Behaviour, Id, Project};
use ethogram_core::tuning::{self, DecimalMark, Pasted};
use ethogram_core::words::{counted, list};

use super::TuningPanel;
use crate::editor::context::{Panel, Workspace};
use crate::editor::widgets;
use crate::editor::widgets::theme::{GRID, icon, tokens};

const MOST_TOLD: usize = 8;

pub(super) fn buttons(ui: &mut Ui, workspace: &mut Workspace, project: &Project, behaviour: &Behaviour) {
    if widgets::flat_button(ui, icon::COPY, "Copy the table").clicked() {
        copy(ui, workspace, project, behaviour, DecimalMark::Point);
    }
    widgets::menu_button(ui, icon::CARET_DOWN, "Other ways to copy", |ui| {
        if widgets::menu_line(ui, icon::COPY, "Copy with decimal commas", "", true) {
            copy(ui, workspace, project, behaviour, DecimalMark::Comma);
        }
    });
    let paste = widgets::flat_button(ui, icon::CLIPBOARD_TEXT, "Paste cells");
    if paste.on_hover_text("From a spreadsheet, with their headings and the parameters’ names").clicked() {
        workspace.active_panel = Panel::Tuning;
        ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste);
    }
}

fn copy(ui: &Ui, workspace: &mut Workspace, project: &Project, behaviour: &Behaviour, mark: DecimalMark) {
    ui.ctx().copy_text(tuning::copy(project, behaviour, mark));
    workspace.notify("Copied the table. Paste it into a spreadsheet.");
}

impl TuningPanel {
    /// It runs before the cells are drawn, since a field would take a block of cells as one line of text.
    pub(super) fn follow_clipboard(&mut self, ui: &Ui, workspace: &mut Workspace, behaviour: Id) {
        let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some()) || egui::Popup::is_any_open(ui.ctx());
        let is_typing = ui.text_edit_focused();
        let is_ours = self.focused.is_some() || (workspace.active_panel == Panel::Tuning && !is_typing);
        if is_covered || !is_ours {
            return;
        }
        let project = workspace.project();
        if !is_typing && ui.input(|input| input.events.contains(&Event::Copy)) {
            project
                .behaviour(behaviour)
                .into_iter()
                .for_each(|it| copy(ui, workspace, &project, it, DecimalMark::Point));
        }
        let is_cells =
            |event: &Event| matches!(event, Event::Paste(text) if !is_typing || text.contains(['\t', '\n', '\r']));
        let taken =
            ui.input_mut(|input| input.events.iter().position(is_cells).map(|place| input.events.remove(place)));
        let Some(Event::Paste(text)) = taken else { return };
        let paste = |project: &mut _, ids: &mut _| tuning::paste(project, ids, behaviour, &text, self.focused);
        match workspace.document.try_edit("paste cells", paste) {
            Ok(pasted) => self.pasted = Some((behaviour, pasted)),
            Err(Refusal(why)) => workspace.notify(why),
        }
    }

    pub(super) fn paste_report(&mut self, ui: &mut Ui, behaviour: Id) {
        self.pasted.take_if(|(into, _)| *into != behaviour);
        let Some((_, pasted)) = &self.pasted else { return };
        let (mark, colour) = match pasted.left_out.is_empty() {
            true => (icon::CHECK_CIRCLE, tokens(ui).success),
            false => (icon::WARNING, tokens(ui).warning),
        };
        let text = report(pasted);
        let notice = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = GRID;
            ui.vertical(|ui| widgets::notice(ui, mark, colour, &text));
        };
        if widgets::line_with(ui, notice, |ui| widgets::icon_button(ui, icon::X, "Close this report").clicked()) {
            self.pasted = None;
        }
    }
}

fn report(Pasted { changed_cells, new_variants, left_out }: &Pasted) -> String {
    let mut text = format!("The paste changed {}.", counted(*changed_cells, "cell"));
    if !new_variants.is_empty() {
        text += &format!(" It added {}.", list(new_variants.iter().map(|name| format!("“{name}”"))));
    }
    if !left_out.is_empty() {
        text += " Left out:";
        left_out.iter().take(MOST_TOLD).for_each(|line| text += &format!("\n{line}"));
    }
    if left_out.len() > MOST_TOLD {
        text += &format!("\nAnd {} more.", left_out.len() - MOST_TOLD);
    }
    text
}
