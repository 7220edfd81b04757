//! Opening the window.

use std::path::PathBuf;

use super::{Editor, Surroundings};

const NO_WINDOW_ADVICE: &str =
    "The command line needs no window: see `ethogram --help` for check, run, trace and export.";

/// Opens the window, and returns when it is closed.
pub fn launch(file: Option<PathBuf>, behaviour: Option<String>) -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(format!("There is no display, so the editor cannot open. {NO_WINDOW_ADVICE}"));
    }
    let data_folder = crate::home::data_folder();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("ethogram")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default())
        .with_inner_size([1440.0, 880.0])
        .with_min_inner_size([900.0, 560.0]);
    let persistence_path = data_folder.as_ref().map(|folder| folder.join("window.ron"));
    let options = eframe::NativeOptions { viewport, persistence_path, ..Default::default() };
    let create = |context: &eframe::CreationContext<'_>| {
        let mut editor = Editor::new(&context.egui_ctx, Surroundings { data_folder, native_dialogs: true, seed: None });
        if let Some(file) = file {
            editor.open(&context.egui_ctx, file);
        }
        if let Some(name) = behaviour {
            match editor.workspace.project().behaviour_named(&name) {
                Some(behaviour) => editor.workspace.open(super::Location::top_of(behaviour.id)),
                None => {
                    editor.workspace.notify(format!("There is no behaviour called “{name}”. Choose one from the list."))
                }
            }
        }
        Ok(Box::new(editor) as _)
    };
    eframe::run_native("Ethogram", options, Box::new(create)).map_err(|error| {
        let cause = error.to_string();
        format!(
            "The editor could not open a window on this display ({}). {NO_WINDOW_ADVICE}",
            cause.rsplit(": ").next().unwrap_or(&cause)
        )
    })
}

impl eframe::App for Editor {
    /// It also runs while the window is hidden.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.guard_closing(ctx);
        self.keep_recovery_copy(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        Editor::ui(self, ui);
    }

    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        if self.type_ahead.pace(&mut input.events, ctx.text_edit_focused()) {
            ctx.request_repaint();
        }
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}
