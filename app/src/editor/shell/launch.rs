//! Opening the window.

use std::path::PathBuf;
use std::rc::Rc;

use egui::{Context, Vec2, ViewportBuilder, vec2};

use super::file_dialogs::NativeDialogs;
use super::preferences::Preferences;
use super::{Editor, Surroundings, display};
use crate::editor::context::Location;

/// In the desktop's own units, whatever the scale of the interface.
const FIRST_SIZE: Vec2 = vec2(1440.0, 880.0);
const LEAST_SIZE: Vec2 = vec2(900.0, 560.0);

const NO_WINDOW_ADVICE: &str =
    "The command line needs no window: see `ethogram --help` for check, run, trace and export.";

/// Opens the window, and returns when it is closed.
pub fn launch(file: Option<PathBuf>, behaviour: Option<String>) -> Result<(), String> {
    if !display::exists() {
        return Err(format!("There is no display, so the editor cannot open. {NO_WINDOW_ADVICE}"));
    }
    let data_folder = crate::home::data_folder();
    // eframe stores the window's size in scaled points, so the scale must be back before the window is made.
    let scale = Preferences::load(data_folder.as_deref()).scale;
    let ctx = Context::default();
    ctx.options_mut(|options| options.zoom_factor = scale);
    let viewport = ViewportBuilder::default()
        .with_app_id("ethogram")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../../assets/icon.png")).unwrap_or_default())
        .with_inner_size(FIRST_SIZE / scale)
        .with_min_inner_size(LEAST_SIZE / scale);
    let persistence_path = data_folder.as_ref().map(|folder| folder.join("window.ron"));
    let options = eframe::NativeOptions {
        viewport,
        persistence_path,
        event_loop_builder: Some(Box::new(display::configure)),
        ..Default::default()
    };
    let create = |context: &eframe::CreationContext<'_>| {
        let system_dialogs = context.winit_window().map(|window| Rc::new(NativeDialogs(window.clone())) as _);
        let mut editor = Editor::new(&context.egui_ctx, Surroundings { data_folder, system_dialogs, seed: None });
        if let Some(file) = file {
            editor.open(&context.egui_ctx, file);
        }
        if let Some(name) = behaviour {
            match editor.workspace.project().behaviour_named(&name) {
                Some(behaviour) => editor.workspace.open(Location::top_of(behaviour.id)),
                None => {
                    editor.workspace.notify(format!("There is no behaviour called “{name}”. Choose one from the list."))
                }
            }
        }
        Ok(Box::new(Window { editor, ctx: context.egui_ctx.clone() }) as _)
    };
    eframe::run_native_ext("Ethogram", options, Some(ctx), Box::new(create)).map_err(|error| {
        let cause = error.to_string();
        format!(
            "The editor could not open a window on this display ({}). {NO_WINDOW_ADVICE}",
            cause.rsplit(": ").next().unwrap_or(&cause)
        )
    })
}

struct Window {
    editor: Editor,
    ctx: Context,
}

impl eframe::App for Window {
    /// It also runs while the window is hidden.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.editor.guard_closing(ctx);
        self.editor.keep_recovery_copy(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.editor.ui(ui);
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.editor.type_ahead.pace(&mut input.events, ctx.text_edit_focused()) {
            ctx.request_repaint();
        }
    }

    /// macOS comes straight here from the Dock's Quit and from logging out.
    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.editor.finish_recovery_copy(&self.ctx);
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}
