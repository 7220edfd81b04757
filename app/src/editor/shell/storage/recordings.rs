//! Saving and opening recordings, whether the editor or a game made them, and exporting an experiment.

use std::path::PathBuf;

use egui::Context;
use ethogram_core::file::{FileError, Kind, write_atomically, write_output};
use ethogram_core::recording::{ENDING, Recording};

use super::{PathPurpose, digest_of, file_name, has_changed};
use crate::editor::context::jobs::JobResult;
use crate::editor::shell::{Editor, PathRequest};

/// What running has produced, to be written to a file.
pub enum RunOutput {
    Run(Box<Recording>),
    Csv(String),
}

impl RunOutput {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Run(_) => Kind::Run,
            Self::Csv(_) => Kind::Results,
        }
    }

    fn into_bytes(self) -> Result<Vec<u8>, FileError> {
        match self {
            Self::Run(recording) => recording.to_bytes(),
            Self::Csv(text) => Ok(text.into_bytes()),
        }
    }
}

impl Editor {
    pub(in crate::editor::shell) fn ask_for_recording(&mut self, ctx: &Context) {
        let (title, folder) = ("Open a recording".into(), self.origin.folder());
        let request = PathRequest { title, verb: "Open", folder, new_name: None, endings: &[ENDING, ""] };
        self.ask_path(ctx, request, PathPurpose::OpenRecording);
    }

    pub(in crate::editor::shell) fn open_recording(&mut self, ctx: &Context, path: PathBuf) {
        let open = self.has_project.then(|| self.workspace.project());
        self.workspace.job.start(ctx, "Opening the recording…", move || {
            match Recording::open(&path, open.as_ref()) {
                Err(error) => JobResult::Failed { title: "The recording could not be opened", error },
                Ok(recording) if open.is_some_and(|open| open == recording.edition().project) => {
                    JobResult::RecordingRead(Box::new(recording))
                }
                Ok(recording) => {
                    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                    JobResult::OtherRecordingRead { name, recording: Box::new(recording) }
                }
            }
        });
    }

    pub(in crate::editor::shell) fn save_recording(&mut self, ctx: &Context) {
        let Some(recording) = self.workspace.run.recording().cloned() else { return };
        self.ask_to_write(ctx, "Save this run", &[ENDING], RunOutput::Run(Box::new(recording)));
    }

    pub(in crate::editor::shell) fn export_csv(&mut self, ctx: &Context, csv: String) {
        self.ask_to_write(ctx, "Export the results", &[".csv"], RunOutput::Csv(csv));
    }

    fn ask_to_write(&mut self, ctx: &Context, title: &str, endings: &'static [&'static str], results: RunOutput) {
        let new_name = Some(file_name(&self.origin.name, endings[0]));
        let request =
            PathRequest { title: title.into(), verb: "Save", folder: self.origin.folder(), new_name, endings };
        self.ask_path(ctx, request, PathPurpose::SaveResults(results));
    }

    pub(in crate::editor::shell) fn write_results(&mut self, ctx: &Context, results: RunOutput, path: PathBuf) {
        let kind = results.kind();
        let agreed_to_lose = path.is_file().then(|| digest_of(&path)).flatten();
        self.workspace.start_saving(ctx, move || {
            // Packing takes long enough for another file to have arrived.
            let write = |bytes: Vec<u8>| match has_changed(&path, agreed_to_lose) {
                true => write_output(&path, kind, &bytes),
                false => write_atomically(&path, &bytes),
            };
            match results.into_bytes().and_then(write) {
                Ok(()) => JobResult::Notice(format!("Saved {}", path.display())),
                Err(error) => JobResult::Failed { title: "Nothing was saved", error: error.in_file(&path) },
            }
        });
    }
}
