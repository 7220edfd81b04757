//! Shows the questions that must be answered before anything else, one at a time.

use std::path::PathBuf;

use egui::{Context, Frame, Key, Modal, RichText, Ui};
use ethogram_core::Refusal;

use super::file_dialogs::{FileDialog, PathOutcome};
use super::storage::{PathPurpose, StorageStep};
use super::{Editor, PathRequest};
use crate::editor::context::{Dialog, NameDialog, Workspace};
use crate::editor::widgets::dialog::{buttons, entry, listing};
use crate::editor::widgets::theme::{self, tokens};

pub(super) struct OpenDialog {
    body: Body,
    /// It has yet to be seen, and to take the focus.
    opening: bool,
}

enum Body {
    Question(Dialog),
    Storage(Dialog<StorageStep>),
    Name { dialog: NameDialog, refusal: String },
    File { dialog: FileDialog, purpose: PathPurpose },
}

/// How a dialog was closed.
enum Reply {
    /// The place of the button.
    Answered(usize),
    Chosen {
        path: PathBuf,
        system_has_asked: bool,
    },
    Cancelled,
}

impl OpenDialog {
    fn new(body: Body) -> Self {
        Self { body, opening: true }
    }

    pub fn question(dialog: Dialog) -> Self {
        Self::new(Body::Question(dialog))
    }

    pub fn name(dialog: NameDialog) -> Self {
        Self::new(Body::Name { dialog, refusal: String::new() })
    }

    fn title_and_text(&self) -> (&str, &str) {
        match &self.body {
            Body::Question(dialog) => (&dialog.title, &dialog.text),
            Body::Storage(dialog) => (&dialog.title, &dialog.text),
            Body::Name { dialog, .. } => (&dialog.title, ""),
            Body::File { dialog, .. } => (dialog.title(), dialog.text()),
        }
    }

    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Option<Reply> {
        let (title, text) = self.title_and_text();
        ui.set_width(460.0_f32.min(ui.content_rect().width() - 64.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(title).font(theme::strong(16.0)));
        if !text.is_empty() {
            ui.label(RichText::new(text).color(tokens(ui).text_weak));
        }
        let opening = self.opening && !ui.is_sizing_pass();
        self.opening &= !opening;
        match &mut self.body {
            Body::Question(dialog) => question(ui, dialog, opening),
            Body::Storage(dialog) => question(ui, dialog, opening),
            Body::Name { dialog, refusal } => name(ui, workspace, dialog, refusal, opening),
            Body::File { dialog, .. } => match dialog.ui(ui, opening)? {
                PathOutcome::Chosen { path, system_has_asked } => Some(Reply::Chosen { path, system_has_asked }),
                PathOutcome::Cancelled => Some(Reply::Cancelled),
                PathOutcome::Vanished(notice) => {
                    workspace.notify(notice);
                    Some(Reply::Cancelled)
                }
                PathOutcome::FellBack => {
                    self.opening = true;
                    ui.request_repaint();
                    None
                }
            },
        }
    }
}

fn question<A>(ui: &mut Ui, dialog: &Dialog<A>, opening: bool) -> Option<Reply> {
    listing(ui, &dialog.details);
    let way_out = dialog.answers.len();
    let labels: Vec<_> = dialog.answers.iter().map(|answer| answer.0).chain([dialog.way_out]).collect();
    let clicked = buttons(ui, &labels, opening.then_some(if dialog.cautious { way_out } else { 0 }))?;
    Some(if clicked == way_out { Reply::Cancelled } else { Reply::Answered(clicked) })
}

fn name(
    ui: &mut Ui,
    workspace: &mut Workspace,
    dialog: &mut NameDialog,
    refusal: &mut String,
    opening: bool,
) -> Option<Reply> {
    let entered = entry(ui, "New name", &mut dialog.name, refusal, opening);
    if buttons(ui, &["OK", "Cancel"], None).or(entered.then_some(0))? != 0 {
        return Some(Reply::Cancelled);
    }
    match workspace.give_name(&dialog.of, dialog.name.trim()) {
        Ok(()) => Some(Reply::Answered(0)),
        Err(Refusal(why)) => {
            *refusal = why;
            None
        }
    }
}

impl Reply {
    /// What it asks for, as the reply to a question.
    fn request_of<A>(self, mut dialog: Dialog<A>) -> Option<A> {
        match self {
            Self::Answered(place) => dialog.answers.swap_remove(place).1,
            Self::Chosen { .. } | Self::Cancelled => dialog.cancel,
        }
    }
}

impl Editor {
    /// For storage's own questions. Any other goes through the workspace.
    pub(super) fn ask(&mut self, dialog: Dialog<StorageStep>) {
        self.dialogs.push(OpenDialog::new(Body::Storage(dialog)));
    }

    /// The purpose is carried out only once a file is chosen and, if that replaces one, the designer has agreed.
    pub(super) fn ask_path(&mut self, ctx: &Context, request: PathRequest, purpose: PathPurpose) {
        let dialog = FileDialog::open(self.surroundings.system_dialogs.as_deref(), request);
        self.dialogs.push(OpenDialog::new(Body::File { dialog, purpose }));
        ctx.request_repaint();
    }

    /// Shows the newest question.
    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        let Some(mut dialog) = self.dialogs.pop() else { return };
        let frame = Frame::window(&ctx.global_style()).inner_margin(20);
        let modal = Modal::new(egui::Id::new(("dialog", dialog.title_and_text().0))).frame(frame);
        let reply = modal.show(ctx, |ui| dialog.ui(ui, &mut self.workspace)).inner;
        match reply.or_else(|| ctx.input(|input| input.key_pressed(Key::Escape)).then_some(Reply::Cancelled)) {
            Some(reply) => {
                self.take_reply(ctx, dialog.body, reply);
                ctx.request_repaint();
            }
            None => self.dialogs.push(dialog),
        }
    }

    fn take_reply(&mut self, ctx: &Context, body: Body, reply: Reply) {
        match body {
            Body::Question(dialog) => {
                reply.request_of(dialog).into_iter().for_each(|request| self.carry_out(ctx, request))
            }
            Body::Storage(dialog) => reply.request_of(dialog).into_iter().for_each(|step| self.take_step(ctx, step)),
            Body::Name { dialog, .. } => {
                if let (Reply::Cancelled, Some(retraction)) = (reply, dialog.cancel) {
                    self.workspace.retract(retraction);
                }
            }
            Body::File { purpose, .. } => {
                if let Reply::Chosen { path, system_has_asked } = reply {
                    self.take_step(ctx, StorageStep::TakePath { purpose, path, system_has_asked });
                }
            }
        }
    }
}
