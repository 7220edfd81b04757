//! The editor. Panels share one [`Workspace`], and know nothing of each other.

pub mod actions;
pub mod arena;
mod background;
mod bars;
mod bidi;
pub mod builder;
pub mod canvas;
pub mod commands;
mod dialogs;
mod dock;
mod experiments;
mod findings;
mod fonts;
mod inspector;
mod launch;
mod learning;
mod library;
pub mod menus;
mod model;
mod naming;
mod new_behaviour;
pub mod orders;
mod palette;
mod preferences;
pub mod problems;
mod progress;
pub mod run;
mod sidebar;
mod storage;
mod table;
mod tests;
pub mod theme;
mod timeline;
mod type_ahead;
mod typing;
mod undoing;
mod uses;
mod watch;
mod why;
pub mod widgets;
mod workspace;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use dialogs::Dialog;
pub use dock::Panel;
use egui::{Context, Frame, Margin, PointerButton, Ui};
use ethogram_core::edit::Document;
use ethogram_core::project::{ModelSource, Project};
pub use launch::launch;
use preferences::Preferences;
use storage::recovery::Recovery;
use storage::{Origin, Watcher};
pub use workspace::{Location, Subject, Workspace};

/// What the editor takes from the machine that it runs on.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// Where preferences and recovery copies are kept. With none, they are not.
    pub data_folder: Option<PathBuf>,
    /// Whether to try the system's file dialogs before the editor's own.
    pub native_dialogs: bool,
    /// New ids follow from it, and from them the luck of a run. With none, they are drawn at random.
    pub seed: Option<u64>,
}

pub struct Editor {
    pub workspace: Workspace,
    pub canvas: canvas::Canvas,
    pub orders: orders::OrdersPanel,
    pub arena: arena::ArenaPanel,
    library: library::LibraryPanel,
    inspector: inspector::Inspector,
    model: model::ModelPanel,
    timeline: timeline::Timeline,
    why: why::WhyPanel,
    experiments: experiments::Experiments,
    welcome: learning::welcome::Welcome,
    lesson: Option<learning::Lesson>,
    /// Without one, the welcome view is shown and the workspace is empty.
    has_project: bool,
    origin: Origin,
    watcher: Watcher,
    recovery: Recovery,
    surroundings: Surroundings,
    preferences: Preferences,
    /// As they were last stored.
    stored_preferences: Preferences,
    /// The last is on show.
    dialogs: Vec<Dialog>,
    palette: Option<palette::Palette>,
    hint: String,
    /// A passing sentence, and the time at which it goes.
    notice: Option<(f64, String)>,
    title: String,
    type_ahead: type_ahead::TypeAhead,
    /// What was being typed in the last frame.
    draft: Option<typing::Draft>,
    /// The window was asked to close while a field had the keyboard.
    closing: bool,
}

fn random_seed() -> u64 {
    RandomState::new().hash_one(0)
}

fn empty_workspace() -> Workspace {
    Workspace::new(Document::new(Project::new(ModelSource::Arena), 0))
}

impl Editor {
    /// Its fonts are there from the next frame on.
    pub fn new(ctx: &Context, surroundings: Surroundings) -> Self {
        fonts::install(ctx);
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let preferences = Preferences::load(surroundings.data_folder.as_deref());
        preferences.apply(ctx);
        let mut editor = Self {
            workspace: empty_workspace(),
            canvas: Default::default(),
            orders: Default::default(),
            arena: Default::default(),
            library: Default::default(),
            inspector: Default::default(),
            model: Default::default(),
            timeline: Default::default(),
            why: Default::default(),
            experiments: Default::default(),
            welcome: Default::default(),
            lesson: None,
            has_project: false,
            origin: Origin::default(),
            watcher: Watcher::new(ctx),
            recovery: Recovery::new(surroundings.data_folder.as_ref().map(|folder| folder.join("recovery"))),
            surroundings,
            stored_preferences: preferences.clone(),
            preferences,
            dialogs: Vec::new(),
            palette: None,
            hint: String::new(),
            notice: None,
            title: String::new(),
            type_ahead: Default::default(),
            draft: None,
            closing: false,
        };
        editor.offer_recovery();
        editor
    }

    /// Replaces whatever is open with a project that has no file.
    pub fn start(&mut self, project: Project) {
        self.begin(project, Origin::named("Untitled"));
    }

    fn begin(&mut self, project: Project, origin: Origin) {
        self.close_project();
        self.workspace = Workspace::new(Document::new(project, self.next_seed()));
        self.workspace.panels_to_show.extend([Panel::Diagram, Panel::Arena, Panel::Inspector]);
        (self.origin, self.has_project) = (origin, true);
    }

    fn next_seed(&mut self) -> u64 {
        self.surroundings.seed.as_mut().map_or_else(random_seed, |seed| std::mem::replace(seed, seed.wrapping_add(1)))
    }

    fn close_project(&mut self) {
        self.recovery.discard();
        self.library = Default::default();
        (self.draft, self.lesson) = (None, None);
        (self.workspace, self.has_project) = (empty_workspace(), false);
        (self.canvas, self.orders, self.arena, self.inspector, self.model, self.origin) = Default::default();
        (self.timeline, self.why, self.experiments) = Default::default();
    }

    /// Whether work is under way that will change what is shown.
    pub fn is_busy(&self) -> bool {
        self.library.is_busy()
            || !self.workspace.findings.is_current(&self.workspace.document)
            || self.workspace.run.is_preparing()
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let revision = self.workspace.document.revision();
        self.take_input(ctx);
        self.workspace.advance_run(ctx);
        self.workspace.measure_heat();
        self.workspace.tests.collect(self.workspace.document.project());
        self.window(ui);
        learning::tour::point(ctx, self);
        self.catch_up(ctx);
        library::keep_up(ctx, self);
        palette::ui(ctx, self);
        dialogs::ui(ctx, self);
        self.catch_up(ctx);
        self.tidy_up(ctx);
        if revision != self.workspace.document.revision() {
            ctx.request_repaint();
        }
    }

    fn take_input(&mut self, ctx: &Context) {
        let mut pressed = commands::pressed(self, ctx);
        for (button, command) in [(PointerButton::Extra1, &actions::BACK), (PointerButton::Extra2, &actions::FORWARD)] {
            pressed.extend(ctx.input(|input| input.pointer.button_clicked(button)).then_some(command));
        }
        pressed.extend(std::mem::take(&mut self.closing).then_some(&actions::QUIT));
        if !pressed.is_empty() && ctx.text_edit_focused() {
            // The field hands over what was typed in this frame, and the commands run after it.
            ctx.memory_mut(|memory| memory.stop_text_input());
            self.workspace.requests.extend(pressed);
        } else {
            self.workspace.requests.extend(pressed);
            self.catch_up(ctx);
        }
        let dropped = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped.filter(|_| self.dialogs.is_empty()) {
            // It waits for any field to hand over what was typed, and for the rename that follows.
            ctx.memory_mut(|memory| memory.stop_text_input());
            self.workspace.later(|editor, _| editor.workspace.later(|editor, ctx| editor.open(ctx, path)));
        }
    }

    fn window(&mut self, ui: &mut Ui) {
        let tokens = theme::tokens(ui);
        let central = |fill| egui::CentralPanel::no_frame().frame(Frame::new().fill(fill));
        bars::top(ui, self);
        if !self.has_project {
            central(tokens.canvas).show(ui, |ui| learning::welcome::ui(ui, self));
            return;
        }
        bars::bottom(ui, self);
        let frame = Frame::new().fill(tokens.panel).inner_margin(Margin::same(8));
        let sidebar = egui::Panel::left("sidebar").frame(frame).default_size(208.0).size_range(140.0..=360.0);
        sidebar.show(ui, |ui| sidebar::ui(ui, &mut self.workspace));
        central(tokens.panel).show(ui, |ui| {
            learning::ui(ui, self);
            dock::ui(ui, self);
        });
    }

    fn panel(&mut self, ui: &mut Ui, panel: Panel) {
        let workspace = &mut self.workspace;
        match panel {
            Panel::Diagram => canvas::show(ui, self),
            Panel::GameModel => self.model.ui(ui, workspace, self.origin.model.as_ref()),
            Panel::Arena => self.arena.ui(ui, workspace),
            Panel::Library => self.library.ui(ui, workspace),
            Panel::Changes => library::changes::ui(ui, workspace),
            Panel::Bench => run::bench::ui(ui, workspace),
            Panel::Inspector => self.inspector.ui(ui, workspace, &mut self.arena),
            Panel::Problems => problems::ui(ui, workspace),
            Panel::Orders => self.orders.ui(ui, workspace),
            Panel::Timeline => self.timeline.ui(ui, workspace),
            Panel::Why => self.why.ui(ui, workspace),
            Panel::Tests => tests::ui(ui, workspace),
            Panel::Experiments => self.experiments.ui(ui, workspace),
            Panel::Breakpoints => watch::breakpoints::ui(ui, workspace),
            Panel::Watch => watch::ui(ui, workspace),
            Panel::Log => run::log::ui(ui, workspace),
            Panel::Uses => uses::ui(ui, workspace),
        }
    }

    /// Does what the panels have asked for, and brings all that follows from the project up to date.
    fn catch_up(&mut self, ctx: &Context) {
        for then in std::mem::take(&mut self.workspace.deferred) {
            then(self, ctx);
            ctx.request_repaint();
        }
        for command in std::mem::take(&mut self.workspace.requests) {
            if command.is_enabled(self) {
                (command.run)(self, ctx);
                ctx.request_repaint();
            }
        }
        self.follow_files();
        self.workspace.forget_what_is_gone();
        self.workspace.refresh_differences();
        self.workspace.findings.refresh(ctx, &self.workspace.document);
        self.workspace.prepare_run(ctx);
    }

    fn tidy_up(&mut self, ctx: &Context) {
        let dragging = ctx.input(|input| input.pointer.any_down());
        let pressed = ctx.input(|input| input.pointer.any_pressed() || input.key_pressed(egui::Key::Tab));
        if pressed || !(dragging || ctx.text_edit_focused()) {
            self.workspace.document.end_merge();
        }
        if let Some(scenario) = self.workspace.scenario.filter(|_| self.origin.path.is_some()) {
            self.preferences.note_scenario(scenario);
        }
        if !dragging && self.preferences != self.stored_preferences {
            self.stored_preferences = self.preferences.clone();
            self.preferences.apply(ctx);
            self.surroundings.data_folder.iter().for_each(|folder| self.preferences.store(folder));
            ctx.request_repaint();
        }
        let hint = std::mem::take(&mut self.workspace.hint);
        if std::mem::replace(&mut self.hint, hint) != self.hint {
            ctx.request_repaint();
        }
        let mark = if self.has_unsaved_work() { "• " } else { "" };
        let title =
            if self.has_project { format!("{mark}{} – Ethogram", self.origin.name) } else { "Ethogram".into() };
        if std::mem::replace(&mut self.title, title) != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(self.title.clone()));
        }
        self.draft = typing::Draft::take(ctx);
        fonts::advice(ctx).into_iter().for_each(|advice| self.workspace.notify(advice));
        self.keep_recovery_copy(ctx);
        self.guard_closing(ctx);
        bars::notice(ctx, self);
    }
}
