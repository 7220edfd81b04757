//! What a file is being asked for.

use std::path::PathBuf;

use egui::Context;
use ethogram_core::file::Kind;

use super::Next;
use super::export::Exported;
use super::recordings::RunOutput;
use crate::editor::shell::Editor;

/// It waits beside a file dialog, and is carried out once a path is chosen.
pub enum PathPurpose {
    Open,
    OpenRecording,
    ImportMap,
    UseModel,
    AddLibrary,
    SaveProject(Option<Next>),
    MoveModelOut,
    Export(Exported),
    SaveResults(RunOutput),
}

impl PathPurpose {
    /// What it writes, if it writes.
    pub fn output(&self) -> Option<Kind> {
        match self {
            Self::Open | Self::OpenRecording | Self::ImportMap | Self::UseModel | Self::AddLibrary => None,
            Self::SaveProject(_) => Some(Kind::Project),
            Self::MoveModelOut => Some(Kind::GameModel),
            Self::Export(exported) => Some(exported.kind()),
            Self::SaveResults(results) => Some(results.kind()),
        }
    }
}

impl Editor {
    pub(in crate::editor::shell) fn use_path(&mut self, ctx: &Context, purpose: PathPurpose, path: PathBuf) {
        match purpose {
            PathPurpose::Open => self.open(ctx, path),
            PathPurpose::OpenRecording => self.open_recording(ctx, path),
            PathPurpose::ImportMap => self.import_map(&path),
            PathPurpose::UseModel => self.use_model(&path),
            PathPurpose::AddLibrary => self.add_library(&path),
            PathPurpose::SaveProject(next) => self.write(ctx, path, next),
            PathPurpose::MoveModelOut => self.move_model_out(&path),
            PathPurpose::Export(exported) => self.write_export(exported, &path),
            PathPurpose::SaveResults(results) => self.write_results(ctx, results, path),
        }
    }
}
