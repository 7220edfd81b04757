//! Cut, copy, paste and duplicate, through the system's clipboard.

use std::rc::Rc;

use egui::{Context, Event, Pos2, ViewportCommand, vec2};
use ethogram_core::edit::{Clip, Lacking};
use ethogram_core::layout;
use ethogram_core::words::capitalised;

use super::{Canvas, laid_out};
use crate::editor::context::{Dialog, Edit, FollowUp, Location, Panel, Workspace};
use crate::editor::widgets::dialog::Line;

impl Canvas {
    fn clip(&self, workspace: &Workspace) -> Option<Clip> {
        Clip::of(workspace.document.project(), workspace.behaviour()?, &self.selected_here(workspace))
    }

    pub(super) fn copy(&self, ctx: &Context, workspace: &Workspace) {
        self.clip(workspace).into_iter().for_each(|clip| ctx.copy_text(clip.to_text()));
    }

    pub(super) fn duplicate(&mut self, workspace: &mut Workspace) {
        let around = layout::union(self.selected_cards(workspace).map(|card| card.rect));
        let top = self.selected_cards(workspace).map(|card| card.rect.center().y).fold(f32::INFINITY, f32::min);
        if let Some((clip, location)) = self.clip(workspace).zip(workspace.location) {
            let beside = egui::pos2(around.center().x, top) + vec2(around.width() + 24.0, 0.0);
            workspace.apply(paste("duplicate", Rc::new(clip), location, beside, false));
        }
    }

    /// From a menu, the window must first be asked for the clipboard's text. It comes as if the keys were pressed.
    pub(super) fn ask_for_paste(&mut self, ctx: &Context) {
        if pasted_text(ctx).is_none() {
            ctx.memory_mut(|memory| memory.request_focus(Panel::Diagram.focus_id()));
            ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
        } else {
            self.awaiting_paste = true;
        }
    }

    pub(super) fn take_paste(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let text = std::mem::take(&mut self.awaiting_paste).then(|| pasted_text(ctx)).flatten();
        let Some((text, location)) = text.zip(workspace.location) else { return };
        let clip = match Clip::from_text(&text) {
            Ok(clip) => clip,
            Err(refusal) => return workspace.notify(refusal.0),
        };
        let (at, lacking) = (self.free_spot(), clip.lacking(workspace.document.project(), location.behaviour));
        let fits = workspace.behaviour().is_some_and(|behaviour| clip.fits(behaviour));
        if lacking == Lacking::default() || !fits {
            workspace.apply(paste("paste", Rc::new(clip), location, at, false));
        } else {
            workspace.ask(offer(clip, location, at, &lacking));
        }
    }
}

/// Asks whether to bring along what a paste needs.
fn offer(clip: Clip, location: Location, at: Pos2, lacking: &Lacking) -> Dialog {
    let text = match (lacking.brought.is_empty(), lacking.left.is_empty()) {
        (false, true) => "They can be brought along.",
        (false, false) => "Some can be brought along. The game model cannot be added to, so the rest will be marked.",
        (true, _) => "This game model cannot be added to, so they will be marked as problems.",
    };
    let left =
        lacking.left.iter().map(|thing| Line { text: capitalised(thing), detail: Some("cannot be brought".into()) });
    let lines = lacking.brought.iter().map(|thing| capitalised(thing).into()).chain(left).collect();
    let (question, clip) =
        (Dialog::question("These use things that are not here", text).listing_lines(lines), Rc::new(clip));
    let pasting = |bringing: bool| paste("paste", clip.clone(), location, at, bringing);
    if lacking.brought.is_empty() {
        question.answer("Paste anyway", pasting(true))
    } else {
        question.answer("Paste and bring them", pasting(true)).answer("Paste without them", pasting(false))
    }
}

fn pasted_text(ctx: &Context) -> Option<String> {
    let text = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
    ctx.input(|input| input.events.iter().find_map(text))
}

fn paste(label: &'static str, clip: Rc<Clip>, location: Location, at: Pos2, bringing: bool) -> Edit {
    Edit::with_follow_ups(label, move |project, ids| {
        if bringing {
            clip.bring_along(project, location.behaviour, ids);
        }
        let parts = clip.paste(laid_out(project, location)?, ids, location.inside, at)?;
        let centring = parts.first().copied().map(FollowUp::CentreOn);
        Ok(centring.into_iter().chain([FollowUp::Select(parts)]).collect())
    })
}
