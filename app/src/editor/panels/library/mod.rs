//! The library: finding a stored behaviour, previewing and inserting it, and storing one's own.

mod adding;
mod form;
mod inserting;
mod results;
mod shelves;
mod sketch;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Context, Frame, Key, Modal, RichText, Ui};
use ethogram_core::layout::Diagram;
use ethogram_core::library::{Criteria, Hit, Library, Query, Shelf};

use crate::editor::context::background::Background;
use crate::editor::context::progress::Batch;
use crate::editor::context::{LibraryRequest, Panel, PanelState, Workspace};
use crate::editor::widgets::{self, theme};

const MOST_RESULTS: usize = 30;

#[derive(Default)]
pub struct LibraryPanel {
    /// Those that `library` was read from, or is being read from.
    shelves: Vec<Shelf>,
    library: Option<Arc<Library>>,
    loading: Background<Library>,
    must_load: bool,
    /// The last frame in which the panel was seen.
    seen_in: Option<u64>,
    criteria: Criteria,
    by_shape: Option<sketch::ShapeQuery>,
    /// What `hits` answer, or will.
    asked: Option<Query>,
    searching: Batch<Option<Vec<Hit>>>,
    /// There are none after a search is cancelled.
    hits: Option<Vec<Hit>>,
    /// How many of them are on show, beyond the first page.
    more_shown: usize,
    /// By the address of their case, which lasts as long as `hits` or `library` holds it.
    diagrams: HashMap<usize, Diagram>,
    wants_keys: bool,
    adding: Option<adding::Adding>,
    inserting: Option<inserting::Inserting>,
}

impl PanelState for LibraryPanel {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        // Files may have changed while the panel was out of sight.
        let now = ui.ctx().cumulative_frame_nr();
        self.must_load |= self.seen_in.replace(now).is_none_or(|before| before + 1 < now);
        let library = self.library.clone().unwrap_or_default();
        let width = (ui.available_width() * 0.38).min(320.0);
        egui::Panel::left("query").frame(Frame::NONE).resizable(false).exact_size(width).show(ui, |ui| {
            widgets::scrolled(ui, |ui| {
                let field = widgets::search_field(ui, "What should it do?", &mut self.criteria.text);
                if std::mem::take(&mut self.wants_keys) {
                    widgets::focus_and_select(&field, &self.criteria.text);
                }
                form::ui(ui, &mut self.criteria, &library, "");
                self.shape_form(ui, workspace, &library);
                form::scoring(
                    ui,
                    &mut self.criteria,
                    self.by_shape.as_mut().map(|by_shape| &mut by_shape.sketch.weight),
                    "",
                );
                self.shelf_list(ui, workspace, &library);
            });
        });
        self.search(ui.ctx());
        self.results(ui, workspace);
    }

    /// Takes in what has been done in the background.
    fn catch_up(&mut self, ctx: &Context, workspace: &mut Workspace) {
        if self.seen_in.is_none() && self.adding.is_none() && !self.is_busy() {
            return;
        }
        let shelves = shelves::of(workspace);
        if std::mem::take(&mut self.must_load) || shelves != self.shelves {
            self.shelves.clone_from(&shelves);
            self.loading.start(ctx, move || Library::open(&shelves));
        }
        if let Some(library) = self.loading.poll() {
            self.library = Some(Arc::new(library));
            self.asked = None;
            self.search(ctx);
            ctx.request_repaint();
        }
        if let Some(hits) = self.searching.poll() {
            self.hits = hits;
            self.diagrams.clear();
            ctx.request_repaint();
        }
    }

    fn modal(&mut self, ctx: &Context, workspace: &mut Workspace) {
        adding::ui(ctx, self, workspace);
        inserting::ui(ctx, self, workspace);
    }

    fn is_busy(&self) -> bool {
        self.loading.is_busy() || self.searching.is_busy() || self.adding.as_ref().is_some_and(|it| it.is_busy())
    }
}

impl LibraryPanel {
    pub fn receive(&mut self, request: LibraryRequest, workspace: &mut Workspace) {
        match request {
            LibraryRequest::Search => {
                workspace.show(Panel::Library);
                self.wants_keys = true;
            }
            LibraryRequest::FindSimilar => self.find_similar(workspace),
            LibraryRequest::AddOpenBehaviour => self.adding = adding::Adding::new(workspace),
            LibraryRequest::Insert(case) => self.ask_to_insert(case, workspace),
        }
    }

    /// Starts again whenever the query has changed.
    fn search(&mut self, ctx: &Context) {
        let sketch =
            self.by_shape.as_ref().map(|by_shape| &by_shape.sketch).filter(|sketch| !sketch.shape.parts.is_empty());
        let is_current =
            self.asked.as_ref().is_some_and(|it| it.criteria == self.criteria && it.sketch.as_ref() == sketch);
        let Some(library) = self.library.clone().filter(|_| !is_current) else { return };
        let query = Query { criteria: self.criteria.clone(), sketch: sketch.cloned() };
        (self.asked, self.more_shown) = (Some(query.clone()), 0);
        self.searching.start(ctx, library.cases.len(), move |progress| {
            library.search(&query, MOST_RESULTS, || {
                progress.count_one();
                progress.goes_on()
            })
        });
    }
}

/// A form in front of all else, with a button that accepts it and one that does not. It gives their answer, if any.
fn modal(ctx: &Context, title: &str, form: impl FnOnce(&mut Ui) -> &'static str) -> Option<bool> {
    let frame = Frame::window(&ctx.global_style()).inner_margin(20);
    let had_popup = egui::Popup::is_any_open(ctx);
    let shown = Modal::new(egui::Id::new("library form")).frame(frame).show(ctx, |ui| {
        ui.set_width(520.0_f32.min(ui.content_rect().width() - 64.0));
        ui.label(RichText::new(title).font(theme::strong(16.0)));
        ui.add_space(6.0);
        let height = ui.content_rect().height() - 200.0;
        let verb = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, form).inner;
        ui.add_space(8.0);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            let accept = widgets::primary_button(ui, "", verb);
            if ui.memory(|memory| memory.focused().is_none()) && !had_popup {
                accept.request_focus();
            }
            let cancelled = widgets::button(ui, "", "Cancel").clicked();
            (accept.clicked() || cancelled).then_some(!cancelled)
        };
        widgets::line_with(ui, |_| (), buttons)
    });
    shown.inner.or((!had_popup && ctx.input(|input| input.key_pressed(Key::Escape))).then_some(false))
}
