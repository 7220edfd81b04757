//! Keeps a copy of unsaved work, and offers it back after a crash.
//!
//! Each running editor holds a lock beside its copy. The system lets go of it when the process dies, so a copy whose
//! lock is free has no owner.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use egui::Context;
use ethogram_core::file::{self, FileError};
use ethogram_core::project::{GameModel, ModelSource, Project};
use serde::{Deserialize, Serialize};

use super::{Digest, Next, Origin, StorageStep};
use crate::editor::context::Dialog;
use crate::editor::context::background::Background;
use crate::editor::shell::{Editor, random_seed};
use crate::editor::widgets::typing::Draft;

/// How long an edit waits to be copied, so that a burst of them is written once.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
struct Copy {
    name: String,
    path: Option<PathBuf>,
    digest: Option<Digest>,
    /// The text of a project file.
    project: String,
    /// A game model in a file of its own, if it has unsaved edits.
    linked_model: Option<GameModel>,
    /// Text that was being typed, and could not be put in the project as it stood.
    #[serde(default)]
    typed: Option<String>,
}

/// The place of one copy, which no other editor uses while this lives.
struct Slot {
    path: PathBuf,
    _lock: File,
}

impl Slot {
    fn claim(path: PathBuf) -> std::io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    fn discard(self) {
        _ = fs::remove_file(&self.path);
        _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

/// A copy that a dead editor left. Its slot stays claimed until one answer takes it, or the question is closed.
#[derive(Clone)]
pub struct AbandonedCopy {
    copy: Arc<Copy>,
    slot: Arc<Mutex<Option<Slot>>>,
}

impl AbandonedCopy {
    pub fn discard(&self) {
        self.take_slot().into_iter().for_each(Slot::discard);
    }

    fn take_slot(&self) -> Option<Slot> {
        self.slot.lock().ok()?.take()
    }
}

#[derive(Default)]
pub struct Recovery {
    folder: Option<PathBuf>,
    slot: Option<Slot>,
    copied: Option<(Arc<Project>, Option<Draft>)>,
    due: Option<Instant>,
    job: Background<Result<(), FileError>>,
    has_warned: bool,
}

impl Recovery {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    /// For work that has been saved, or that the designer has chosen to drop.
    pub fn discard(&mut self) {
        self.job.finish();
        (self.copied, self.due) = (None, None);
        if let Some(slot) = self.slot.take() {
            slot.discard();
        }
    }

    fn write(
        &mut self,
        ctx: &Context,
        folder: &Path,
        (mut project, draft): (Arc<Project>, Option<Draft>),
        origin: &Origin,
        with_model: bool,
    ) -> std::io::Result<()> {
        (self.copied, self.due) = (Some((project.clone(), draft.clone())), None);
        let slot = match self.slot.take() {
            Some(slot) => slot,
            None => fs::create_dir_all(folder)
                .and_then(|()| Slot::claim(folder.join(format!("{:016x}.json", random_seed()))))?,
        };
        let (target, name, digest) = (self.slot.insert(slot).path.clone(), origin.name.clone(), origin.digest);
        // JSON cannot hold a path that is not Unicode. The work matters more than where it came from.
        let path = origin.path.clone().filter(|path| path.to_str().is_some());
        self.job.start(ctx, move || {
            let typed = draft.filter(|draft| draft.apply(Arc::make_mut(&mut project)).is_err()).map(|draft| draft.text);
            let linked_model = with_model.then(|| project.game_model().into_owned());
            let copy = Copy { name, path, digest, project: file::to_text(&project), linked_model, typed };
            let bytes = serde_json::to_vec(&copy).map_err(|error| FileError::new(error.to_string()))?;
            file::write_atomically(&target, &bytes)
        });
        Ok(())
    }
}

impl Editor {
    /// Runs in every frame.
    pub(in crate::editor::shell) fn keep_recovery_copy(&mut self, ctx: &Context) {
        if !self.has_unsaved_work() && self.draft.is_none() {
            return self.recovery.discard();
        }
        let is_due = self.recovery.due.is_some_and(|due| due <= Instant::now());
        let with_model = is_due && (self.has_model_edits() || self.draft.as_ref().is_some_and(Draft::is_for_model));
        let (recovery, project) = (&mut self.recovery, self.workspace.project());
        let mut failure = recovery.job.poll().and_then(Result::err).map(|error| error.to_string());
        let is_copied = recovery
            .copied
            .as_ref()
            .is_some_and(|(copied, draft)| Arc::ptr_eq(copied, &project) && *draft == self.draft);
        if let Some(folder) = recovery.folder.clone().filter(|_| !is_copied && !recovery.job.is_busy()) {
            if is_due {
                let written = recovery.write(ctx, &folder, (project, self.draft.clone()), &self.origin, with_model);
                failure = failure.or(written.err().map(|error| format!("{}: {error}.", folder.display())));
            } else {
                let due = recovery.due.get_or_insert_with(|| Instant::now() + DELAY);
                ctx.request_repaint_after(due.saturating_duration_since(Instant::now()));
            }
        }
        if let Some(failure) = failure.filter(|_| !std::mem::replace(&mut recovery.has_warned, true)) {
            self.workspace.notify(format!("No recovery copy can be kept, so save often. {failure}"));
        }
    }

    /// Brings the copy up to date at once, for when the system ends the program and no question can be asked.
    pub fn finish_recovery_copy(&mut self, ctx: &Context) {
        self.recovery.job.finish();
        self.recovery.due = Some(Instant::now());
        self.keep_recovery_copy(ctx);
        self.recovery.job.finish();
    }

    /// Asks about each copy that has no owner, the newest first.
    pub(in crate::editor::shell) fn offer_recovery(&mut self) {
        let entries = self.recovery.folder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
        for slot in paths.into_iter().flat_map(Slot::claim) {
            let Some(copy) = fs::read(&slot.path).ok().and_then(|bytes| serde_json::from_slice::<Copy>(&bytes).ok())
            else {
                continue;
            };
            let text = format!("Ethogram closed before the changes to “{}” were saved.", copy.name);
            let abandoned = AbandonedCopy { copy: Arc::new(copy), slot: Arc::new(Mutex::new(Some(slot))) };
            let next = Next::Recovery(abandoned.clone());
            self.ask(
                Dialog::question("Recover unsaved work?", text)
                    .way_out("Decide later")
                    .answer("Recover", StorageStep::AskToGoOn(next))
                    .answer("Discard", StorageStep::Discard(abandoned)),
            );
        }
    }

    pub(super) fn recover(&mut self, abandoned: &AbandonedCopy) {
        let copy = &abandoned.copy;
        let mut project = match file::from_text(&copy.project) {
            Ok(project) => project,
            Err(error) => return self.ask(Dialog::message("The work could not be recovered", error)),
        };
        // If the model's file cannot be read, the game model panel says so.
        _ = file::reload_model(&mut project, copy.path.as_deref().unwrap_or(Path::new("")));
        if let (ModelSource::File { model, .. }, Some(kept)) = (&mut project.model, &copy.linked_model) {
            model.clone_from(kept);
        }
        self.begin(project, copy.path.as_ref().map_or(Origin::named(&copy.name), |path| Origin::at(path, copy.digest)));
        self.workspace.document.mark_unsaved();
        self.recovery.slot = abandoned.take_slot();
        if let Some(typed) = copy.typed.as_ref().filter(|typed| !typed.is_empty()) {
            let text = format!("You were still typing “{typed}”. Type it again where it belongs.");
            self.ask(Dialog::message("One name was not finished", text));
        }
    }
}
