//! Saying what would be lost where the designer has chosen to write.

use std::path::{Path, PathBuf};

use egui::Context;
use ethogram_core::file::{self, FileError, Kind, Occupant, is_same_file};
use ethogram_core::words::counted;

use super::{PathPurpose, StorageStep};
use crate::editor::context::Dialog;
use crate::editor::shell::Editor;

const MOST_LINES_SHOWN: usize = 4;
const MOST_LETTERS_SHOWN: usize = 60;

impl Editor {
    /// Carries out the purpose at once if that loses nothing, and otherwise once the designer has agreed.
    pub(in crate::editor::shell) fn take_path(
        &mut self,
        ctx: &Context,
        purpose: PathPurpose,
        path: PathBuf,
        system_has_asked: bool,
    ) {
        let Some(kind) = purpose.output() else { return self.use_path(ctx, purpose, path) };
        let occupant = Occupant::of(&path);
        if let Err(refusal) = self.refuse_work(&path, occupant.as_ref(), kind) {
            let title = if kind.is_export() { "Nothing was exported" } else { "Nothing was saved" };
            return self.ask(Dialog::message(title, refusal.in_file(&path)));
        }
        let Some(occupant) = occupant else { return self.use_path(ctx, purpose, path) };
        // About an earlier export there is no more to say than the system's dialog has said.
        if system_has_asked && kind.is_export() && occupant.kind == Some(kind) {
            return self.use_path(ctx, purpose, path);
        }
        let question = before_replacing(&path, occupant.kind);
        self.ask(question.answer("Replace", StorageStep::UsePath { purpose, path }));
    }

    /// What no answer could make right: a project or a game model gives way only to another of its kind.
    fn refuse_work(&self, path: &Path, occupant: Option<&Occupant>, kind: Kind) -> Result<(), FileError> {
        let project_file = self.origin.path.as_ref().filter(|_| kind != Kind::Project);
        let model_file = self.origin.model.as_ref().map(|model| &model.path);
        if project_file.into_iter().chain(model_file).any(|own| is_same_file(own, path)) {
            return Err(FileError::new("The open project is kept in this file. Choose another name."));
        }
        match occupant {
            Some(occupant) if occupant.kind.is_some_and(|found| found.is_source() && found != kind) => {
                Err(occupant.refusal(kind))
            }
            _ => Ok(()),
        }
    }
}

fn before_replacing(path: &Path, kind: Option<Kind>) -> Dialog<StorageStep> {
    let what = kind.map_or("not a file that Ethogram knows as its own", Kind::noun);
    let (amount, details) = match kind {
        Some(Kind::Project) => project_contents(path),
        Some(Kind::GameModel) => model_contents(path),
        Some(_) => None,
        None => text_contents(path),
    }
    .unwrap_or_else(|| (size_of_file(path), Vec::new()));
    let text = format!("{} is {what}. All that it holds will be lost: {amount}.", path.display());
    Dialog::question("Replace the file?", text).listing(details).cautious()
}

/// How much a file holds, and lines by which the designer would know it.
type Contents = (String, Vec<String>);

/// Its game model may be in a file of its own, which stays and need not be readable.
fn project_contents(path: &Path) -> Option<Contents> {
    let project = file::from_text(&file::read_text(path).ok()?).ok()?;
    let amount = format!(
        "{}, {} and {}",
        counted(project.behaviours.len(), "behaviour"),
        counted(project.scenarios.len(), "scenario"),
        counted(project.tests.len(), "test")
    );
    Some((amount, project.behaviours.iter().map(|behaviour| shortened(&behaviour.name)).collect()))
}

fn model_contents(path: &Path) -> Option<Contents> {
    let model = file::load_model(path).ok()?;
    let amount = format!(
        "{}, {} and {}",
        counted(model.sensors.len(), "sensor"),
        counted(model.actions.len(), "action"),
        counted(model.events.len(), "event")
    );
    Some((amount, vec![shortened(&model.name)]))
}

fn text_contents(path: &Path) -> Option<Contents> {
    let text = file::decode(file::read_bytes(path).ok()?).ok()?;
    let amount = format!("{} of text, beginning as below", counted(text.lines().count(), "line"));
    let written = text.lines().filter(|line| !line.trim().is_empty());
    Some((amount, written.take(MOST_LINES_SHOWN).map(shortened).collect()))
}

fn size_of_file(path: &Path) -> String {
    let bytes = path.metadata().map_or(0, |metadata| metadata.len());
    format!("{} KB", bytes.div_ceil(1024))
}

fn shortened(line: &str) -> String {
    let shown: String = line.chars().take(MOST_LETTERS_SHOWN).collect();
    let ellipsis = if shown.len() < line.len() { "…" } else { "" };
    shown.replace(char::is_control, " ") + ellipsis
}
