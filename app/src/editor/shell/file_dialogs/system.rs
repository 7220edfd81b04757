//! Waiting for the system's file dialog, while the window goes on drawing and answering.

use std::fmt::Debug;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll, Wake, Waker};

use egui::{Context, Event, Ui};

use super::PathRequest;
use crate::editor::widgets::dialog::buttons;

/// The file dialogs of a desktop.
pub trait SystemDialogs: Debug {
    /// Returns at once. The answer is dropped if the designer stops waiting for it.
    fn ask(&self, request: &PathRequest) -> PendingAnswer;
}

pub type PendingAnswer = Pin<Box<dyn Future<Output = Answer>>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    Failed,
    /// The system does not say whether the dialog was closed or has failed.
    Ended,
}

struct Repaint(Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        self.0.request_repaint();
    }
}

pub(super) struct Waiting {
    answer: PendingAnswer,

    /// The window has lost the keyboard, as it does when a dialog comes up.
    pub lost_focus: bool,
}

impl Waiting {
    pub fn new(answer: PendingAnswer) -> Self {
        Self { answer, lost_focus: false }
    }

    pub fn ui(&mut self, ui: &mut Ui) -> Option<Answer> {
        self.lost_focus |= ui.input(|input| input.events.contains(&Event::WindowFocused(false)));
        let waker = Waker::from(Arc::new(Repaint(ui.ctx().clone())));
        let polled = self.answer.as_mut().poll(&mut task::Context::from_waker(&waker));
        match (polled, buttons(ui, &["Choose here instead", "Cancel"], None)) {
            (Poll::Ready(answer), _) => Some(answer),
            (Poll::Pending, Some(0)) => Some(Answer::Failed),
            (Poll::Pending, Some(_)) => Some(Answer::Cancelled),
            (Poll::Pending, None) => None,
        }
    }
}
