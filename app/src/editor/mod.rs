//! The editor. Panels share one [`Workspace`], and know nothing of each other.

pub mod actions;
pub mod arena;
mod background;
pub mod builder;
pub mod canvas;
pub mod commands;
mod dock;
mod findings;
mod fonts;
pub mod menus;
pub mod orders;
pub mod run;
pub mod theme;
pub mod widgets;
mod workspace;

use std::path::PathBuf;

use dock::Dock;
pub use dock::Panel;
use egui::{Context, Frame, Ui};
use ethogram_core::edit::Document;
use ethogram_core::project::{ModelSource, Project};
pub use workspace::{Location, Subject, Workspace};

/// Opens the window, and returns when it is closed.
pub fn launch(file: Option<PathBuf>) -> Result<(), String> {
    let viewport = egui::ViewportBuilder::default().with_inner_size([1440.0, 880.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create = |context: &eframe::CreationContext<'_>| {
        let mut editor = Editor::new(&context.egui_ctx);
        if let Some(Ok(project)) = file.map(|file| ethogram_core::file::load(&file)) {
            editor.start(project);
        }
        Ok(Box::new(editor) as _)
    };
    eframe::run_native("Ethogram", options, Box::new(create)).map_err(|error| error.to_string())
}

pub struct Editor {
    pub workspace: Workspace,
    pub canvas: canvas::Canvas,
    pub orders: orders::OrdersPanel,
    pub arena: arena::ArenaPanel,
    has_project: bool,
    dock: Dock,
}

impl Editor {
    pub fn new(ctx: &Context) -> Self {
        fonts::install(ctx);
        theme::install(ctx);
        let (canvas, orders, arena, dock) = Default::default();
        let dock = Some(dock).filter(Dock::is_complete).unwrap_or_default();
        let workspace = Workspace::new(Document::new(Project::new(ModelSource::Arena), 0));
        Self { workspace, canvas, orders, arena, has_project: true, dock }
    }

    /// Replaces whatever is open.
    pub fn start(&mut self, project: Project) {
        self.workspace = Workspace::new(Document::new(project, 1));
        (self.canvas, self.orders, self.arena) = Default::default();
    }

    /// Whether work is under way that will change what is shown.
    pub fn is_busy(&self) -> bool {
        !self.workspace.findings.is_current(&self.workspace.document)
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let pressed = commands::pressed(self, ctx);
        self.workspace.requests.extend(pressed);
        self.catch_up(ctx);
        egui::Panel::top("menus").show(ui, |ui| egui::MenuBar::new().ui(ui, |ui| menus::ui(ui, self)));
        let hint = std::mem::take(&mut self.workspace.hint);
        egui::Panel::bottom("status").show(ui, |ui| ui.label(self.workspace.notice.clone().unwrap_or(hint)));
        egui::CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::tokens(ctx).panel))
            .show(ui, |ui| dock::ui(ui, self));
        self.catch_up(ctx);
    }

    fn catch_up(&mut self, ctx: &Context) {
        for command in std::mem::take(&mut self.workspace.requests) {
            (command.run)(self, ctx);
            ctx.request_repaint();
        }
        self.workspace.forget_what_is_gone();
        self.workspace.findings.refresh(ctx, &self.workspace.document);
    }

    fn panel(&mut self, ui: &mut Ui, panel: Panel) {
        let workspace = &mut self.workspace;
        match panel {
            Panel::Diagram => canvas::show(ui, self),
            Panel::Orders => self.orders.ui(ui, workspace),
            Panel::Arena => self.arena.ui(ui, workspace),
            Panel::Inspector => widgets::scrolled(ui, |ui| self.arena.inspector(ui, workspace)),
            _ => {}
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        Editor::ui(self, ui);
    }
}
