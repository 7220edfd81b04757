//! The open project and its history.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use ethogram_model::project::{Behaviour, Id, Ids, Project};

use super::Refusal;

const MAX_STEPS: usize = 1000;
/// Each step keeps a whole project, so a very large one gets a shorter history.
const MAX_PARTS_KEPT: usize = 1_000_000;

struct Step {
    label: String,
    project: Arc<Project>,
}

/// A project that changes only by transactions, each of which can be undone.
pub struct Document {
    project: Arc<Project>,
    saved: Option<Arc<Project>>,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    /// The key of the last step, while more of the same gesture may join it.
    merging: Option<u64>,
    revision: u64,
    ids: Ids,
}

impl Document {
    /// A document with nothing to save yet. `seed` is for new ids.
    pub fn new(project: Project, seed: u64) -> Self {
        let project = Arc::new(project);
        let (undo, redo) = Default::default();
        Self { saved: Some(project.clone()), project, undo, redo, merging: None, revision: 0, ids: Ids::seeded(seed) }
    }

    pub fn project(&self) -> &Arc<Project> {
        &self.project
    }

    /// Grows with every change, undo and redo.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn fresh_id(&mut self) -> Id {
        self.ids.fresh()
    }

    /// One undo step, or none if nothing changed. The label follows "Undo": "add a node".
    pub fn edit<R>(&mut self, label: &str, change: impl FnOnce(&mut Project, &mut Ids) -> R) -> R {
        let Ok(result) = self.transact(label, None, |project, ids| Ok::<R, Infallible>(change(project, ids)));
        result
    }

    /// Like [`Self::edit`], but an error leaves the project as it was.
    pub fn try_edit<R, E>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Project, &mut Ids) -> Result<R, E>,
    ) -> Result<R, E> {
        self.transact(label, None, change)
    }

    /// Like [`Self::try_edit`], on one behaviour.
    pub fn edit_behaviour<R>(
        &mut self,
        label: &str,
        behaviour: Id,
        change: impl FnOnce(&mut Behaviour, &mut Ids) -> Result<R, Refusal>,
    ) -> Result<R, Refusal> {
        self.try_edit(label, |project, ids| change(project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?, ids))
    }

    /// Joins the last step if that had the same `key`, so that a drag or a run of typing is undone at once.
    pub fn edit_merging<R>(&mut self, label: &str, key: u64, change: impl FnOnce(&mut Project, &mut Ids) -> R) -> R {
        let Ok(result) = self.transact(label, Some(key), |project, ids| Ok::<R, Infallible>(change(project, ids)));
        result
    }

    /// Ends a drag or a run of typing: the next edit is a step of its own.
    pub fn end_merge(&mut self) {
        self.merging = None;
    }

    fn transact<R, E>(
        &mut self,
        label: &str,
        key: Option<u64>,
        change: impl FnOnce(&mut Project, &mut Ids) -> Result<R, E>,
    ) -> Result<R, E> {
        let mut draft = Project::clone(&self.project);
        let result = change(&mut draft, &mut self.ids)?;
        crate::layout::keep_apart(&self.project, &mut draft);
        self.adopt(label, key, draft);
        Ok(result)
    }

    /// One undo step to a project that is taken exactly as it is, such as one read from a file.
    pub fn replace(&mut self, label: &str, project: Project) {
        self.adopt(label, None, project);
    }

    fn adopt(&mut self, label: &str, key: Option<u64>, draft: Project) {
        if draft == *self.project {
            return;
        }
        let before = std::mem::replace(&mut self.project, Arc::new(draft));
        self.revision += 1;
        self.redo.clear();
        if key.is_none() || key != self.merging {
            self.merging = key;
            self.remember(Step { label: label.to_owned(), project: before });
        } else if let Some(step) = self.undo.pop_back_if(|step| step.project == self.project) {
            // The gesture has come back to where it began.
            self.project = step.project;
            self.merging = None;
        }
    }

    fn remember(&mut self, step: Step) {
        let parts: usize = self.project.behaviours.iter().map(|behaviour| behaviour.layout.len()).sum();
        let room = (MAX_PARTS_KEPT / parts.max(1)).clamp(20, MAX_STEPS);
        self.undo.push_back(step);
        self.undo.drain(..self.undo.len().saturating_sub(room));
    }

    /// Applies a change that is not the designer's, such as a reloaded game model, to every step of the history.
    pub fn amend(&mut self, change: impl Fn(&mut Project)) {
        let was_saved = !self.is_dirty();
        let history = self.undo.iter_mut().chain(&mut self.redo).map(|step| &mut step.project);
        for project in history.chain([&mut self.project]) {
            change(Arc::make_mut(project));
        }
        self.saved = was_saved.then(|| self.project.clone());
        self.revision += 1;
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.back().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
    }

    /// Whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.undo.pop_back() else { return false };
        let step = self.swap(step);
        self.redo.push(step);
        true
    }

    /// Takes back the last step for good, as when it is cancelled.
    pub fn retract(&mut self) {
        if let Some(step) = self.undo.pop_back() {
            self.swap(step);
        }
    }

    /// Whether there was a step to redo.
    pub fn redo(&mut self) -> bool {
        let Some(step) = self.redo.pop() else { return false };
        let step = self.swap(step);
        self.undo.push_back(step);
        true
    }

    fn swap(&mut self, mut step: Step) -> Step {
        std::mem::swap(&mut self.project, &mut step.project);
        self.revision += 1;
        self.merging = None;
        step
    }

    /// Undoing back to the saved project makes the document clean again.
    pub fn is_dirty(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !Arc::ptr_eq(saved, &self.project))
    }

    pub fn mark_saved(&mut self) {
        self.saved = Some(self.project.clone());
        self.merging = None;
    }

    /// For a project that no file holds, such as a recovered or imported one.
    pub fn mark_unsaved(&mut self) {
        self.saved = None;
    }
}
