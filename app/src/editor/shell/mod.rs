//! The window around the panels: bars, menus, the dock, dialogs and files. It alone knows every panel.

mod bars;
mod command_table;
mod dialogs;
mod display;
mod dock;
mod file_dialogs;
mod launch;
mod menus;
mod palette;
mod panel_set;
mod preferences;
mod requests;
mod storage;
mod transport;
mod type_ahead;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::rc::Rc;

use egui::{Context, Frame, Margin, PointerButton, Ui};
use ethogram_core::edit::Document;
use ethogram_core::project::{ModelSource, Project};

use self::dialogs::OpenDialog;
use self::dock::DockRequests;
use self::palette::Palette;
use self::panel_set::PanelSet;
use self::preferences::Preferences;
use self::storage::{MapImport, Origin, Recovery, Watcher};
use crate::editor::context::{FileRequest, Panel, PanelState, Workspace, commands};
use crate::editor::panels::sidebar;
use crate::editor::panels::welcome::{self, Welcome};
use crate::editor::widgets::typing::Draft;
use crate::editor::widgets::{fonts, theme};
pub use file_dialogs::{Answer, PathRequest, PendingAnswer, SystemDialogs};
pub use launch::launch;

/// What the editor takes from the machine that it runs on.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// Where preferences and recovery copies are kept. With none, they are not.
    pub data_folder: Option<PathBuf>,
    /// With none, the editor shows file dialogs of its own.
    pub system_dialogs: Option<Rc<dyn SystemDialogs>>,
    /// New ids follow from it, and from them the luck of a run. With none, they are drawn at random.
    pub seed: Option<u64>,
}

pub struct Editor {
    pub workspace: Workspace,
    pub panels: PanelSet,
    /// It outlives each project, unlike the panels.
    welcome: Welcome,
    dock_requests: DockRequests,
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
    dialogs: Vec<OpenDialog>,
    map_import: Option<MapImport>,
    palette: Option<Palette>,
    hint: String,
    /// A passing sentence, and the time at which it goes.
    notice: Option<(f64, String)>,
    title: String,
    type_ahead: type_ahead::TypeAhead,
    /// What was being typed in the last frame.
    draft: Option<Draft>,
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
            panels: PanelSet::default(),
            welcome: Welcome::default(),
            dock_requests: DockRequests::default(),
            has_project: false,
            origin: Origin::default(),
            watcher: Watcher::new(ctx),
            recovery: Recovery::new(surroundings.data_folder.as_ref().map(|folder| folder.join("recovery"))),
            surroundings,
            stored_preferences: preferences.clone(),
            preferences,
            dialogs: Vec::new(),
            map_import: None,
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
        self.dock_requests.raise.extend([Panel::Diagram, Panel::Arena, Panel::Inspector]);
        (self.origin, self.has_project) = (origin, true);
    }

    fn next_seed(&mut self) -> u64 {
        self.surroundings.seed.as_mut().map_or_else(random_seed, |seed| std::mem::replace(seed, seed.wrapping_add(1)))
    }

    fn close_project(&mut self) {
        self.recovery.discard();
        self.workspace = empty_workspace();
        self.has_project = false;
        self.origin = Origin::default();
        self.panels = PanelSet::default();
        self.dock_requests = DockRequests::default();
        self.map_import = None;
        self.draft = None;
    }

    /// Whether work is under way that will change what is shown.
    pub fn is_busy(&self) -> bool {
        self.workspace.is_busy() || self.panels.all().iter().any(|panel| panel.is_busy())
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let revision = self.workspace.document.revision();
        self.take_input(ctx);
        self.workspace.begin_frame(ctx);
        self.window(ui);
        if self.dialogs.is_empty() && self.palette.is_none() {
            self.panels.lesson.point(ctx);
        }
        self.catch_up(ctx);
        if self.dialogs.is_empty() {
            self.panels.all_mut().into_iter().for_each(|panel| panel.modal(ctx, &mut self.workspace));
        }
        palette::ui(ctx, self);
        self.show_what_blocks(ctx);
        self.show_dialog(ctx);
        self.catch_up(ctx);
        self.tidy_up(ctx);
        if revision != self.workspace.document.revision() || self.workspace.outbox.has_requests() {
            ctx.request_repaint();
        }
    }

    fn take_input(&mut self, ctx: &Context) {
        let mut pressed = command_table::pressed(self, ctx);
        for (button, command) in [(PointerButton::Extra1, &commands::BACK), (PointerButton::Extra2, &commands::FORWARD)]
        {
            if ctx.input(|input| input.pointer.button_clicked(button)) {
                pressed.push(command);
            }
        }
        if std::mem::take(&mut self.closing) {
            pressed.push(&commands::QUIT);
        }
        let waits_for_field = !pressed.is_empty() && ctx.text_edit_focused();
        pressed.into_iter().for_each(|command| self.workspace.request_command(command));
        if waits_for_field {
            // The field hands over what was typed in this frame, and the commands run after it.
            ctx.memory_mut(|memory| memory.stop_text_input());
        } else {
            self.catch_up(ctx);
        }
        let dropped = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(path) = dropped.filter(|_| self.dialogs.is_empty()) {
            // It waits for any field to hand over what was typed, and for the rename that follows.
            ctx.memory_mut(|memory| memory.stop_text_input());
            self.workspace.request_last(FileRequest::Open(path));
        }
    }

    fn window(&mut self, ui: &mut Ui) {
        let tokens = theme::tokens(ui);
        let central = |fill| egui::CentralPanel::no_frame().frame(Frame::new().fill(fill));
        bars::top(ui, self);
        if !self.has_project {
            central(tokens.canvas)
                .show(ui, |ui| welcome::ui(ui, &mut self.welcome, &mut self.workspace, &self.preferences.recent));
            return;
        }
        bars::bottom(ui, self);
        let frame = Frame::new().fill(tokens.panel).inner_margin(Margin::same(8));
        let sidebar = egui::Panel::left("sidebar").frame(frame).default_size(208.0).size_range(140.0..=360.0);
        sidebar.show(ui, |ui| sidebar::ui(ui, &mut self.workspace));
        central(tokens.panel).show(ui, |ui| {
            self.panels.lesson.ui(ui, &mut self.workspace);
            dock::ui(ui, self);
        });
    }

    /// Does what has been asked for, and brings all that follows from the project up to date.
    fn catch_up(&mut self, ctx: &Context) {
        self.workspace.finish_job(ctx);
        while let Some(request) = self.workspace.outbox.take_request() {
            self.carry_out(ctx, request);
            ctx.request_repaint();
        }
        self.follow_files();
        self.workspace.catch_up(ctx);
        self.panels.all_mut().into_iter().for_each(|panel| panel.catch_up(ctx, &mut self.workspace));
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
        let hint = self.workspace.outbox.take_hint();
        if std::mem::replace(&mut self.hint, hint) != self.hint {
            ctx.request_repaint();
        }
        let mark = if self.has_unsaved_work() { "• " } else { "" };
        let title =
            if self.has_project { format!("{mark}{} – Ethogram", self.origin.name) } else { "Ethogram".into() };
        if std::mem::replace(&mut self.title, title) != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(self.title.clone()));
        }
        self.draft = Draft::take(ctx);
        fonts::advice(ctx).into_iter().for_each(|advice| self.workspace.notify(advice));
        self.keep_recovery_copy(ctx);
        self.guard_closing(ctx);
        bars::notice(ctx, self);
    }
}
