//! The cases that were found, each with its picture, its score and the reasons for that.

use std::sync::Arc;

use egui::{Label, RichText, ScrollArea, Ui, vec2};
use ethogram_core::layout::Diagram;
use ethogram_core::library::{Case, EXACT_NODES, Hit};
use ethogram_core::vocabulary::Vocabulary;
use ethogram_core::words::{Words, spaced};

use super::{LibraryPanel, MOST_RESULTS};
use crate::editor::context::{ArenaRequest, FileRequest, Panel, Workspace};
use crate::editor::widgets::theme::{self, ROW_HEIGHT, icon, tokens};
use crate::editor::widgets::{self, diagram};

fn percent(score: f64) -> String {
    format!("{:.0}%", score * 100.0)
}

impl LibraryPanel {
    pub(super) fn results(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        widgets::padded(ui, |ui| {
            ui.horizontal(|ui| {
                ui.set_min_height(ROW_HEIGHT);
                self.status(ui);
            });
            let Some(hits) = self.hits.take() else { return };
            if hits.is_empty() {
                widgets::empty(ui, icon::BOOKS, "Nothing stored matches. Try other words, or ask for less.");
            }
            // Each list of results starts at its top.
            let list = ScrollArea::vertical().id_salt(hits.first().map(|hit| hit.case.name())).auto_shrink(false);
            list.show(ui, |ui| {
                let shown = MOST_RESULTS + self.more_shown;
                for (place, hit) in hits.iter().take(shown).enumerate() {
                    ui.push_id(place, |ui| widgets::card(ui, |ui| self.result(ui, workspace, hit)));
                }
                if hits.len() > shown && widgets::button(ui, icon::CARET_DOWN, "Show more").clicked() {
                    self.more_shown += MOST_RESULTS;
                }
            });
            self.hits = Some(hits);
        });
    }

    fn status(&mut self, ui: &mut Ui) {
        let (stored, by_shape) = (self.library.as_ref().map(|it| it.cases.len()), self.by_shape.is_some());
        if self.searching.is_busy() && by_shape {
            self.searching.ui_counting(ui, "Cancel the search", "behaviours");
            self.hits.take_if(|_| !self.searching.is_busy());
            return;
        }
        let text = match (stored, &self.hits) {
            (Some(_), None) if !self.searching.is_busy() => {
                if widgets::button(ui, icon::ARROW_CLOCKWISE, "Search again").clicked() {
                    self.asked = None;
                    ui.request_repaint();
                }
                "The search was cancelled.".into()
            }
            (Some(stored), Some(hits)) if hits.first().is_some_and(|hit| hit.score.is_none()) => {
                format!("All {stored} stored behaviours. Type a few words to find one.")
            }
            (Some(stored), Some(hits)) => format!("The best {} found among {stored}.", hits.len()),
            _ => "Reading the library…".into(),
        };
        widgets::faint(ui, &text);
    }

    fn result(&mut self, ui: &mut Ui, workspace: &mut Workspace, hit: &Hit) {
        let (case, tokens) = (&hit.case, tokens(ui));
        ui.horizontal_top(|ui| {
            let draw = || Diagram::of(case.behaviour(), None, Words::new(&Vocabulary::new(&case.project)));
            let known = self.diagrams.entry(Arc::as_ptr(case).addr());
            let diagram = || &*known.or_insert_with(draw);
            let size = vec2((ui.available_width() * 0.34).min(200.0), 112.0);
            ui.vertical(|ui| {
                ui.set_width(size.x);
                diagram::thumbnail(ui, &format!("Picture of {}", case.name()), size, diagram);
                widgets::faint(ui, &format!("{}  ·  {}", case.shelf, case.game));
            });
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                let name = |ui: &mut Ui| {
                    ui.label(RichText::new(widgets::icon_of(case.behaviour())).color(tokens.text_faint));
                    ui.add_space(4.0);
                    ui.add(Label::new(RichText::new(case.name()).font(theme::strong(14.0))).truncate());
                };
                widgets::line_with(ui, name, |ui| score(ui, hit));
                ui.add(Label::new(RichText::new(case.description()).color(tokens.text_weak)).wrap());
                for reason in &hit.reasons {
                    widgets::faint(ui, &format!("{}  {}", percent(reason.score), reason.text));
                }
                if hit.reasons.is_empty() && !case.behaviour().descriptors.is_empty() {
                    let values =
                        case.behaviour().descriptors.iter().map(|(name, value)| format!("{} {value}", spaced(name)));
                    widgets::faint(ui, &values.collect::<Vec<_>>().join(", "));
                }
                widgets::line_with(ui, |_| (), |ui| self.buttons(ui, workspace, case));
            });
        });
    }

    fn buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace, case: &Arc<Case>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let clicked = |button, label: &str| widgets::labelled(button, &format!("{label} {}", case.name())).clicked();
        if clicked(widgets::button(ui, icon::DOWNLOAD_SIMPLE, "Insert…"), "Insert") {
            self.ask_to_insert(case.clone(), workspace);
        }
        if clicked(widgets::button(ui, icon::PLAY, "Preview"), "Preview") {
            workspace.request(ArenaRequest::Preview(case.clone()));
            workspace.arena_is_large = false;
            workspace.raise(Panel::Arena);
        }
        if clicked(widgets::icon_button(ui, icon::FOLDER_OPEN, "Open it as a project"), "Open as a project:") {
            workspace.request(match &case.path {
                Some(path) => FileRequest::Open(path.clone()),
                None => FileRequest::OpenCase(case.clone()),
            });
        }
    }
}

fn score(ui: &mut Ui, hit: &Hit) {
    let Some(score) = hit.score else { return };
    ui.label(RichText::new(percent(score)).font(theme::strong(14.0)).color(tokens(ui).accent));
    if !hit.exact {
        let why =
            format!("With more than {EXACT_NODES} nodes the search is cut short, so the true score may be higher.");
        ui.label(RichText::new("approximate  ").size(12.0).color(tokens(ui).text_faint)).on_hover_text(why);
    }
}
