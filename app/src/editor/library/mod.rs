//! The library: finding a stored behaviour, previewing and inserting it, and storing one's own.

mod adding;
pub(super) mod changes;
pub(super) mod descriptors;
mod form;
mod inserting;
mod results;
mod shelves;
mod sketch;

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Context, Frame, Key, Modal, RichText, Ui};
use ethogram_core::layout::Diagram;
use ethogram_core::library::{Hit, Library, Query, Shelf, Wish};

use super::background::Background;
use super::commands::{CTRL, CTRL_SHIFT, Command, Menu};
use super::progress::Batch;
use super::theme::{self, icon};
use super::{Editor, Panel, Workspace, widgets};

const MOST_RESULTS: usize = 30;

fn has_behaviour(editor: &Editor) -> bool {
    editor.workspace.location.is_some()
}

pub const SEARCH: Command = Command::new("Find in the library…", icon::BOOKS, |editor, _| {
    editor.workspace.show(Panel::Library);
    editor.library.wants_keys = true;
})
.menu(Menu::Edit, 9)
.key(CTRL, Key::L);
pub const FIND_SIMILAR: Command = Command::new("Find similar", icon::APPROXIMATE_EQUALS, |editor, _| {
    editor.library.find_similar(&mut editor.workspace)
})
.menu(Menu::Edit, 9)
.key(CTRL_SHIFT, Key::L)
.when(has_behaviour);
pub const ADD: Command = Command::new("Add to library…", icon::BOOKMARK_SIMPLE, |editor, _| {
    editor.library.adding = adding::Adding::new(&editor.workspace);
})
.menu(Menu::Edit, 9)
.when(has_behaviour);

pub const COMMANDS: &[Command] = &[SEARCH, FIND_SIMILAR, ADD];

#[derive(Default)]
pub struct LibraryPanel {
    /// Those that `library` was read from, or is being read from.
    shelves: Vec<Shelf>,
    library: Option<Arc<Library>>,
    loading: Background<Library>,
    must_load: bool,
    /// The last frame in which the panel was seen.
    seen_in: Option<u64>,
    wish: Wish,
    like: Option<sketch::Like>,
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

impl LibraryPanel {
    pub(super) fn is_busy(&self) -> bool {
        self.loading.is_busy() || self.searching.is_busy() || self.adding.as_ref().is_some_and(|it| it.is_busy())
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        // Files may have changed while the panel was out of sight.
        let now = ui.ctx().cumulative_frame_nr();
        self.must_load |= self.seen_in.replace(now).is_none_or(|before| before + 1 < now);
        let library = self.library.clone().unwrap_or_default();
        let width = (ui.available_width() * 0.38).min(320.0);
        egui::Panel::left("query").frame(Frame::NONE).resizable(false).exact_size(width).show(ui, |ui| {
            widgets::scrolled(ui, |ui| {
                let field = widgets::search_field(ui, "What should it do?", &mut self.wish.text);
                if std::mem::take(&mut self.wants_keys) {
                    widgets::focus_and_select(&field, &self.wish.text);
                }
                form::ui(ui, &mut self.wish, &library, "");
                self.shape_form(ui, workspace, &library);
                form::scoring(ui, &mut self.wish, self.like.as_mut().map(|like| &mut like.sketch.weight), "");
                self.shelf_list(ui, workspace, &library);
            });
        });
        self.search(ui.ctx());
        self.results(ui, workspace);
    }

    /// Starts again whenever the query has changed.
    fn search(&mut self, ctx: &Context) {
        let sketch = self.like.as_ref().map(|like| &like.sketch).filter(|sketch| !sketch.shape.parts.is_empty());
        let is_current = self.asked.as_ref().is_some_and(|it| it.wish == self.wish && it.sketch.as_ref() == sketch);
        let Some(library) = self.library.clone().filter(|_| !is_current) else { return };
        let query = Query { wish: self.wish.clone(), sketch: sketch.cloned() };
        (self.asked, self.more_shown) = (Some(query.clone()), 0);
        self.searching.start(ctx, library.cases.len(), move |progress| {
            library.search(&query, MOST_RESULTS, || {
                progress.count_one();
                progress.goes_on()
            })
        });
    }
}

/// Runs in every frame: takes in what has been done in the background, and shows any question.
pub(super) fn keep_up(ctx: &Context, editor: &mut Editor) {
    let (shelves, panel) = (shelves::of(editor), &mut editor.library);
    let is_wanted = panel.seen_in.is_some() || panel.adding.is_some();
    if is_wanted && (std::mem::take(&mut panel.must_load) || shelves != panel.shelves) {
        panel.shelves.clone_from(&shelves);
        panel.loading.start(ctx, move || Library::open(&shelves));
    }
    if let Some(library) = panel.loading.poll() {
        (panel.library, panel.asked) = (Some(Arc::new(library)), None);
        panel.search(ctx);
        ctx.request_repaint();
    }
    if let Some(hits) = panel.searching.poll() {
        (panel.hits, panel.diagrams) = (hits, HashMap::new());
        ctx.request_repaint();
    }
    if editor.dialogs.is_empty() {
        adding::ui(ctx, editor);
        inserting::ui(ctx, editor);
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
