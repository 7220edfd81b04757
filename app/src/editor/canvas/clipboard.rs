//! Cut, copy, paste and duplicate, through the system's clipboard.

use egui::{Context, Event, Modal, Pos2, Ui, ViewportCommand, vec2};
use ethogram_core::edit::{Clip, Lacking, Refusal};
use ethogram_core::layout;
use ethogram_core::words::capitalised;

use super::Canvas;
use crate::editor::{Location, Panel, Workspace, widgets};

/// A paste that waits for the designer to say whether to bring along what it needs.
pub struct Offer {
    clip: Clip,
    at: Pos2,
    lacking: Lacking,
}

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
            self.offer = Some(Offer { clip, at, lacking });
        }
    }

    pub(super) fn offer_dialog(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let Some(offer) = self.offer.take() else { return };
        let shown = Modal::new(ui.id().with("offer")).show(ui, |ui| question(ui, &offer.lacking));
        match shown.inner {
            Some(Answer::Paste { bringing }) => paste(&offer.clip, offer.at, bringing, "paste", workspace),
            None if !shown.should_close() => self.offer = Some(offer),
            _ => {}
        }
    }
}

enum Answer {
    Paste { bringing: bool },
    Cancel,
}

fn question(ui: &mut Ui, lacking: &Lacking) -> Option<Answer> {
    ui.set_width(420.0);
    ui.heading("These use things that are not here");
    let lists = [
        ("These can be brought along:", &lacking.brought),
        ("This game model cannot be added to, so these will be marked as problems:", &lacking.left),
    ];
    egui::ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
        for (heading, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            widgets::faint(ui, heading);
            list.iter().for_each(|thing| _ = ui.label(capitalised(thing)));
        }
    });
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        let can_bring = !lacking.brought.is_empty();
        let first = widgets::primary_button(ui, "", if can_bring { "Paste and bring them" } else { "Paste anyway" });
        if ui.memory(|memory| memory.focused().is_none()) {
            first.request_focus();
        }
        let without = can_bring && widgets::button(ui, "", "Paste without them").clicked();
        let cancelled = widgets::button(ui, "", "Cancel").clicked().then_some(Answer::Cancel);
        (first.clicked() || without).then_some(Answer::Paste { bringing: !without }).or(cancelled)
    };
    ui.horizontal(buttons).inner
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
