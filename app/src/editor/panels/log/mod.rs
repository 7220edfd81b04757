//! What the run has logged up to the tick on show, with its failures and faults.

use egui::{ScrollArea, Ui};
use ethogram_core::arena::{Note, NoteKind};

use crate::editor::context::run::VenueKind;
use crate::editor::context::{PanelState, Workspace};
use crate::editor::widgets::theme::{ROW_HEIGHT, icon, tokens};
use crate::editor::widgets::{self, ListRow};

const MOST_SHOWN: usize = 5000;

#[derive(Default)]
pub struct LogPanel {
    text: String,
    kind: Option<NoteKind>,
    only_watched: bool,
}

impl LogPanel {
    fn filters(&mut self, ui: &mut Ui, in_arena: bool) {
        let kinds = [
            (None, "Everything"),
            (Some(NoteKind::Log), "Log steps"),
            (Some(NoteKind::Failure), "Failed actions"),
            (Some(NoteKind::Fault), "Faults"),
        ];
        ui.horizontal(|ui| {
            widgets::choose(ui, "Kind of entry", &mut self.kind, &kinds);
            if in_arena {
                widgets::choose(
                    ui,
                    "Whose entries",
                    &mut self.only_watched,
                    &[(false, "All agents"), (true, "Watched agent")],
                );
            }
            widgets::search_field(ui, "Filter the log", &mut self.text);
        });
    }
}

impl PanelState for LogPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let run = &mut workspace.run;
        if run.recording().is_none_or(|it| it.journal().notes(0..=it.tick()).next().is_none()) {
            return widgets::empty(
                ui,
                icon::SCROLL,
                "Log steps, failed actions and faults appear here while a run plays.",
            );
        }
        let chosen = widgets::padded(ui, |ui| {
            self.filters(ui, run.venue() == VenueKind::Arena);
            let recording = run.recording()?;
            let (wanted, who) =
                (self.text.to_lowercase(), |note: &Note| recording.journal().label(note.thing).unwrap_or(""));
            let passes = |(_, note): &&(u32, Note)| {
                self.kind.is_none_or(|kind| kind == note.kind())
                    && (!self.only_watched || run.agent() == Some(note.thing))
                    && (wanted.is_empty() || format!("{} {}", who(note), note.text()).to_lowercase().contains(&wanted))
            };
            let mut notes: Vec<_> =
                recording.journal().notes(0..=recording.tick()).rev().filter(passes).take(MOST_SHOWN).collect();
            notes.reverse();
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
            let rows = area.show_rows(ui, ROW_HEIGHT, notes.len(), |ui, shown| {
                let is_clicked = |(tick, note): &&&(u32, Note)| {
                    let (icon, icon_colour) = match note.kind() {
                        NoteKind::Fault => (icon::WARNING, Some(tokens(ui).failure)),
                        NoteKind::Failure => (icon::X, Some(tokens(ui).warning)),
                        NoteKind::Log => (icon::DOT_OUTLINE, None),
                    };
                    let detail = &format!("{}   Tick {tick}", who(note));
                    ListRow { icon, icon_colour, text: &note.text(), detail, ..ListRow::default() }.show(ui).clicked()
                };
                notes[shown].iter().filter(is_clicked).fold(None, |_, (tick, note)| Some((*tick, note.thing)))
            });
            rows.inner
        });
        if let Some((tick, thing)) = chosen {
            run.seek(tick);
            run.watched = Some(thing).filter(|_| run.venue() == VenueKind::Arena).or(run.watched);
        }
    }
}
