//! Questions that must be answered before anything else. Each answer is a value, and the shell shows them.

use ethogram_core::project::Id;
use ethogram_core::references::Subject as Name;

use super::{Request, Retraction};
use crate::editor::widgets::dialog::Line;

pub struct Dialog<A = Request> {
    pub title: String,
    pub text: String,
    pub details: Vec<Line>,
    /// Each button, and what it asks for. The first is the one that Enter gives.
    pub answers: Vec<(&'static str, Option<A>)>,
    /// The label of the button that gives no answer, as Escape does.
    pub way_out: &'static str,
    /// Enter takes the way out, since the first answer loses something.
    pub cautious: bool,
    /// What the way out asks for.
    pub cancel: Option<A>,
}

impl<A> Dialog<A> {
    pub fn question(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            text: text.into(),
            details: Vec::new(),
            answers: Vec::new(),
            way_out: "Cancel",
            cautious: false,
            cancel: None,
        }
    }

    pub fn message(title: impl Into<String>, text: impl ToString) -> Self {
        Self::question(title, text.to_string()).way_out("Close")
    }

    pub fn answer(mut self, label: &'static str, request: impl Into<A>) -> Self {
        self.answers.push((label, Some(request.into())));
        self
    }

    /// An answer that leaves things as they are.
    pub fn confirmation(mut self, label: &'static str) -> Self {
        self.answers.push((label, None));
        self
    }

    pub fn way_out(self, way_out: &'static str) -> Self {
        Self { way_out, ..self }
    }

    pub fn on_cancel(self, request: A) -> Self {
        Self { cancel: Some(request), ..self }
    }

    pub fn cautious(self) -> Self {
        Self { cautious: true, ..self }
    }

    pub fn listing(self, lines: Vec<String>) -> Self {
        self.listing_lines(lines.into_iter().map(Line::from).collect())
    }

    pub fn listing_lines(self, details: Vec<Line>) -> Self {
        Self { details, ..self }
    }
}

/// It stays open, and says why, until it is given a name that will do.
pub struct NameDialog {
    pub title: String,
    pub name: String,
    pub of: Naming,
    pub cancel: Option<Retraction>,
}

/// What a name is asked for.
pub enum Naming {
    Existing(Name),
    /// Nobody has relied on its stand-in name, which is therefore not remembered.
    New(Name),
    Scenario(Id),
}
