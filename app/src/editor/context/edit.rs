//! Edits as values, for those that wait: for the forms to be drawn, or for an answer.

use std::sync::Arc;

use ethogram_core::Refusal;
use ethogram_core::project::{Behaviour, Id, Ids, Project};
use ethogram_core::references::Subject as Name;

use super::navigation::Bookmark;
use super::{Location, Subject, Workspace};

type Transaction = Box<dyn FnOnce(&mut Project, &mut Ids) -> Result<Vec<FollowUp>, Refusal>>;

/// One undo step. It can reach the project and nothing else, and a refusal is shown to the designer.
pub struct Edit {
    label: &'static str,
    transaction: Transaction,
    follow_ups: Vec<FollowUp>,
}

/// What is shown once an edit has been made.
pub enum FollowUp {
    Select(Vec<Id>),
    CentreOn(Id),
    Open(Location),
    Descend(Location),
    Inspect(Subject),
    Notify(String),
    AskToName { name: Name, stand_in: String },
}

impl Edit {
    pub fn new(label: &'static str, change: impl FnOnce(&mut Project) + 'static) -> Self {
        Self::refusable(label, |project, _| {
            change(project);
            Ok(())
        })
    }

    pub fn refusable(
        label: &'static str,
        change: impl FnOnce(&mut Project, &mut Ids) -> Result<(), Refusal> + 'static,
    ) -> Self {
        Self::with_follow_ups(label, |project, ids| change(project, ids).map(|()| Vec::new()))
    }

    pub fn of_behaviour(
        label: &'static str,
        behaviour: Id,
        change: impl FnOnce(&mut Behaviour, &mut Ids) -> Result<(), Refusal> + 'static,
    ) -> Self {
        Self::refusable(label, move |project, ids| {
            change(project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?, ids)
        })
    }

    /// For an edit that shows what it has made.
    pub fn with_follow_ups(
        label: &'static str,
        change: impl FnOnce(&mut Project, &mut Ids) -> Result<Vec<FollowUp>, Refusal> + 'static,
    ) -> Self {
        Self { label, transaction: Box::new(change), follow_ups: Vec::new() }
    }

    pub fn then(mut self, follow_up: FollowUp) -> Self {
        self.follow_ups.push(follow_up);
        self
    }
}

/// Takes back what a cancelled dialog was about, and leaves nothing to redo.
#[derive(Default)]
pub struct Retraction {
    bookmark: Option<Bookmark>,
    /// The project before a form took a step of its own, which goes too.
    before_form: Option<Arc<Project>>,
}

impl Retraction {
    pub fn with_form_step(self, before: Arc<Project>) -> Self {
        Self { before_form: Some(before), ..self }
    }
}

impl Workspace {
    pub fn apply(&mut self, edit: Edit) {
        match self.document.try_edit(edit.label, edit.transaction) {
            Ok(follow_ups) => follow_ups.into_iter().chain(edit.follow_ups).for_each(|it| self.follow_up(it)),
            Err(Refusal(why)) => self.notify(why),
        }
    }

    fn follow_up(&mut self, follow_up: FollowUp) {
        match follow_up {
            FollowUp::Select(parts) => self.select(parts),
            FollowUp::CentreOn(part) => self.centre_on(Some(part)),
            FollowUp::Open(location) => self.open(location),
            FollowUp::Descend(location) => self.descend(location),
            FollowUp::Inspect(subject) => self.inspect(subject),
            FollowUp::Notify(message) => self.notify(message),
            FollowUp::AskToName { name, stand_in } => self.ask_to_name(name, &stand_in),
        }
    }

    /// Gives a way to take back the next step, and to return to what is on show now.
    pub(super) fn way_back(&self) -> Retraction {
        Retraction { bookmark: Some(self.bookmark()), before_form: None }
    }

    pub fn retract(&mut self, retraction: Retraction) {
        self.document.retract();
        if let Some(bookmark) = retraction.bookmark {
            self.return_to(bookmark);
        }
        if retraction.before_form.is_some_and(|before| before != self.project()) {
            self.document.retract();
        }
    }
}
