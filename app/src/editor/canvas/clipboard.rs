//! Cut, copy, paste and duplicate, through the system's clipboard.

use std::rc::Rc;

use egui::{Context, Event, Pos2, ViewportCommand, vec2};
use ethogram_core::edit::{Clip, Lacking, Refusal};
use ethogram_core::layout;
use ethogram_core::words::capitalised;

use super::Canvas;
use crate::editor::dialogs::Dialog;
use crate::editor::{Editor, Location, Panel, Workspace};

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
        if let Some(clip) = self.clip(workspace) {
            let beside = egui::pos2(around.center().x, top) + vec2(around.width() + 24.0, 0.0);
            paste(&clip, beside, false, "duplicate", workspace);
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
            paste(&clip, at, false, "paste", workspace);
        } else {
            workspace.ask(offer(clip, at, &lacking));
        }
    }
}

/// Asks whether to bring along what a paste needs.
fn offer(clip: Clip, at: Pos2, lacking: &Lacking) -> Dialog {
    let text = match (lacking.brought.is_empty(), lacking.left.is_empty()) {
        (false, true) => "They can be brought along.",
        (false, false) => "Some can be brought along. The game model cannot be added to, so the rest will be marked.",
        (true, _) => "This game model cannot be added to, so they will be marked as problems.",
    };
    let left = lacking.left.iter().map(|thing| format!("{}\tcannot be brought", capitalised(thing)));
    let lines = lacking.brought.iter().map(|thing| capitalised(thing)).chain(left).collect();
    let (question, clip) = (Dialog::question("These use things that are not here", text).listing(lines), Rc::new(clip));
    let pasting = |bringing: bool| {
        let clip = clip.clone();
        move |editor: &mut Editor, _: &Context| paste(&clip, at, bringing, "paste", &mut editor.workspace)
    };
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

fn paste(clip: &Clip, at: Pos2, bringing: bool, label: &str, workspace: &mut Workspace) {
    let Some(Location { behaviour, inside }) = workspace.location else { return };
    let pasted = workspace.document.try_edit(label, |project, ids| {
        if bringing {
            clip.bring_along(project, behaviour, ids);
        }
        let spots = layout::spots_of_drives(project, behaviour);
        let behaviour = project.behaviour_mut(behaviour).ok_or_else(Refusal::gone)?;
        spots.into_iter().for_each(|spots| behaviour.layout = spots);
        layout::fill_in_spots(behaviour, inside);
        clip.paste(behaviour, ids, inside, at)
    });
    match pasted {
        Ok(parts) => {
            workspace.centre_on = parts.first().copied();
            workspace.select(parts);
        }
        Err(refusal) => workspace.notify(refusal.0),
    }
}
