//! Saving and opening recordings, whether the editor or a game made them, and exporting an experiment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use ethogram_core::Project;
use ethogram_core::bench::is_game_recording;
use ethogram_core::file::{FileError, read_bytes, write_atomically};
use ethogram_core::recording::{ENDING, Recording};

use super::{Origin, file_name};
use crate::editor::Editor;
use crate::editor::dialogs::{Dialog, PathRequest};

/// A game's recording holds no project, so it needs the open one.
fn read(path: &Path, open: Option<&Arc<Project>>) -> Result<Recording, FileError> {
    let bytes = read_bytes(path)?;
    match open {
        _ if !is_game_recording(&bytes) => Recording::from_bytes(&bytes),
        Some(project) => Recording::from_game(&bytes, project),
        None => Err(FileError::new("A game made this recording. Open the project that it was exported from first.")),
    }
}

impl Editor {
    pub(in crate::editor) fn ask_for_recording(&mut self, ctx: &Context) {
        let (title, folder) = ("Open a recording".into(), self.origin.folder());
        let request = PathRequest { title, verb: "Open", folder, new_name: None, endings: &[ENDING, ""] };
        self.ask_path(ctx, request, Self::open_recording);
    }

    pub(super) fn open_recording(&mut self, ctx: &Context, path: PathBuf) {
        let open = self.has_project.then(|| self.workspace.project());
        self.workspace.run.run_errand(ctx, "Opening the recording…", move || {
            let opened = read(&path, open.as_ref()).map_err(|error| error.in_file(&path));
            Box::new(move |editor, ctx| match opened {
                Err(error) => editor.dialogs.push(Dialog::message("The recording could not be opened", error)),
                Ok(recording) if open.is_some_and(|open| open == recording.edition().project) => {
                    editor.view(ctx, recording)
                }
                Ok(recording) => editor.before_dropping_work(ctx, move |editor, ctx| {
                    let name = path.file_stem().unwrap_or_default().to_string_lossy();
                    editor.begin(Project::clone(&recording.edition().project), Origin::named(&name));
                    editor.view(ctx, recording.clone());
                }),
            })
        });
    }

    /// A film is shown at once, and meanwhile simulated again, so that it can be carried on.
    fn view(&mut self, ctx: &Context, recording: Recording) {
        let (film, first) = (recording.is_film().then(|| recording.clone()), recording.journal().agents().next());
        let agent = first.map(|agent| agent.0);
        self.workspace.adopt_run(recording, agent);
        let (Some(film), generation) = (film, self.workspace.run.generation()) else { return };
        self.workspace.run.run_errand(ctx, "Checking that this recording can be carried on…", move || {
            let rerun = film.rerun();
            Box::new(move |editor, _| match rerun {
                Some(rerun) => editor.workspace.run.offer_rerun(generation, rerun),
                None => editor
                    .workspace
                    .notify("Its project cannot run in this release, so the recording can only be viewed."),
            })
        });
    }

    pub(in crate::editor) fn save_recording(&mut self, ctx: &Context) {
        let Some(recording) = self.workspace.run.recording().cloned() else { return };
        self.ask_to_write(ctx, "Save this run", &[ENDING], move || recording.to_bytes());
    }

    pub(in crate::editor) fn export_csv(&mut self, ctx: &Context, csv: String) {
        self.ask_to_write(ctx, "Export the results", &[".csv"], move || Ok(csv.into_bytes()));
    }

    fn ask_to_write(
        &mut self,
        ctx: &Context,
        title: &str,
        endings: &'static [&'static str],
        bytes: impl FnOnce() -> Result<Vec<u8>, FileError> + Send + 'static,
    ) {
        let new_name = Some(file_name(&self.origin.name, endings[0]));
        let request =
            PathRequest { title: title.into(), verb: "Save", folder: self.origin.folder(), new_name, endings };
        self.ask_path(ctx, request, move |editor, ctx, path| {
            let allowed = editor.refuse_work(&path);
            editor.workspace.run.run_errand(ctx, "Saving…", move || {
                let written = allowed.and_then(|()| write_atomically(&path, &bytes()?));
                Box::new(move |editor, _| match written {
                    Ok(()) => editor.workspace.notify(format!("Saved {}", path.display())),
                    Err(error) => editor.dialogs.push(Dialog::message("Nothing was saved", error.in_file(&path))),
                })
            });
        });
    }
}
