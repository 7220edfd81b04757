//! Questions that must be answered before anything else, one at a time.

mod native;
mod path;

use egui::{Align, Context, Frame, Key, Layout, Modal, RichText, ScrollArea, Ui};
pub(super) use path::PathRequest;

use super::theme::{self, icon, tokens};
use super::{Editor, widgets};

/// What happens once a question has been answered.
pub(super) type Then = Box<dyn FnOnce(&mut Editor, &Context)>;
/// Takes a text, or says in a sentence why not.
type Accept = Box<dyn FnMut(&mut Editor, &str) -> Result<(), String>>;

pub(super) struct Dialog {
    title: String,
    text: String,
    body: Body,
    opening: bool,
    /// Enter takes the way out, since the first answer loses something.
    cautious: bool,
    /// What happens if it is closed with no answer.
    cancel: Option<Then>,
}

enum Body {
    /// The first answer is the one that Enter gives. Escape closes it with none.
    Question {
        details: Vec<String>,
        answers: Vec<(&'static str, Then)>,
        way_out: &'static str,
    },
    Name {
        name: String,
        refusal: String,
        accept: Accept,
    },
    Path(path::PathBox),
}

enum Outcome {
    Open,
    Closed,
    Answered(Then),
}

impl Dialog {
    fn new(title: impl Into<String>, text: impl Into<String>, body: Body) -> Self {
        Self { title: title.into(), text: text.into(), body, opening: true, cautious: false, cancel: None }
    }

    pub fn question(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self::new(title, text, Body::Question { details: Vec::new(), answers: Vec::new(), way_out: "Cancel" })
    }

    pub fn message(title: impl Into<String>, text: impl ToString) -> Self {
        Self::question(title, text.to_string()).way_out("Close")
    }

    pub fn name(
        title: String,
        name: &str,
        accept: impl FnMut(&mut Editor, &str) -> Result<(), String> + 'static,
    ) -> Self {
        Self::new(title, "", Body::Name { name: name.to_owned(), refusal: String::new(), accept: Box::new(accept) })
    }

    pub fn answer(mut self, label: &'static str, then: impl FnOnce(&mut Editor, &Context) + 'static) -> Self {
        if let Body::Question { answers, .. } = &mut self.body {
            answers.push((label, Box::new(then)));
        }
        self
    }

    /// Names the button that does nothing.
    pub fn way_out(mut self, label: &'static str) -> Self {
        if let Body::Question { way_out, .. } = &mut self.body {
            *way_out = label;
        }
        self
    }

    pub fn on_cancel(self, then: impl FnOnce(&mut Editor, &Context) + 'static) -> Self {
        Self { cancel: Some(Box::new(then)), ..self }
    }

    pub fn cautious(self) -> Self {
        Self { cautious: true, ..self }
    }

    pub fn listing(mut self, lines: Vec<String>) -> Self {
        if let Body::Question { details, .. } = &mut self.body {
            *details = lines;
        }
        self
    }

    fn ui(&mut self, ui: &mut Ui, editor: &mut Editor) -> Outcome {
        ui.set_width(460.0_f32.min(ui.content_rect().width() - 64.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(&self.title).font(theme::strong(16.0)));
        if !self.text.is_empty() {
            ui.label(RichText::new(&self.text).color(tokens(ui).text_weak));
        }
        let opening = self.opening && !ui.is_sizing_pass();
        self.opening &= !opening;
        match &mut self.body {
            Body::Question { details, answers, way_out } => {
                listing(ui, details);
                let labels: Vec<_> = answers.iter().map(|answer| answer.0).chain([*way_out]).collect();
                match buttons(ui, &labels, opening.then_some(if self.cautious { answers.len() } else { 0 })) {
                    Some(place) if place < answers.len() => Outcome::Answered(answers.swap_remove(place).1),
                    Some(_) => Outcome::Closed,
                    None => Outcome::Open,
                }
            }
            Body::Name { name, refusal, accept } => {
                let entered = entry(ui, "New name", name, refusal, opening);
                match buttons(ui, &["OK", "Cancel"], None).or(entered.then_some(0)) {
                    Some(0) => accept(editor, name.trim())
                        .map_err(|why| *refusal = why)
                        .map_or(Outcome::Open, |()| Outcome::Answered(Box::new(|_, _| {}))),
                    Some(_) => Outcome::Closed,
                    None => Outcome::Open,
                }
            }
            Body::Path(path_box) => path_box.ui(ui, opening),
        }
    }
}

/// Shows the newest question.
pub(super) fn ui(ctx: &Context, editor: &mut Editor) {
    let Some(mut dialog) = editor.dialogs.pop() else { return };
    let depth = editor.dialogs.len();
    let frame = Frame::window(&ctx.global_style()).inner_margin(20);
    let modal = Modal::new(egui::Id::new(("dialog", &dialog.title))).frame(frame).show(ctx, |ui| dialog.ui(ui, editor));
    match modal.inner {
        Outcome::Open if !ctx.input(|input| input.key_pressed(Key::Escape)) => {
            return editor.dialogs.insert(depth, dialog);
        }
        Outcome::Answered(then) => then(editor, ctx),
        _ => dialog.cancel.into_iter().for_each(|cancel| cancel(editor, ctx)),
    }
    ctx.request_repaint();
}

fn listing(ui: &mut Ui, lines: &[String]) {
    if !lines.is_empty() {
        widgets::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ScrollArea::vertical().max_height(200.0).auto_shrink([false, true]).show(ui, |ui| {
                for line in lines {
                    match line.split_once('\t') {
                        Some((text, detail)) => _ = widgets::ListRow { text, detail, ..Default::default() }.show(ui),
                        None => _ = ui.label(line),
                    }
                }
            });
        });
    }
}

/// A field that starts with its text selected, and why that text was refused. True when Enter is pressed in it.
fn entry(ui: &mut Ui, label: &str, text: &mut String, refusal: &mut String, opening: bool) -> bool {
    let field = widgets::text_field(ui, label, text, "");
    if opening {
        widgets::focus_and_select(&field, text);
    }
    if ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        field.request_focus();
    }
    if field.changed() {
        refusal.clear();
    }
    if !refusal.is_empty() {
        widgets::notice(ui, icon::WARNING, tokens(ui).failure, refusal);
    }
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if entered {
        field.request_focus();
    }
    entered
}

/// The place of the one that was clicked.
fn buttons(ui: &mut Ui, labels: &[&str], focused: Option<usize>) -> Option<usize> {
    let mut clicked = None;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 12.0;
            for (place, label) in labels.iter().enumerate() {
                let button =
                    if place == 0 { widgets::primary_button(ui, "", label) } else { widgets::button(ui, "", label) };
                if Some(place) == focused {
                    button.request_focus();
                }
                clicked = clicked.or(button.clicked().then_some(place));
            }
        });
    });
    clicked
}
