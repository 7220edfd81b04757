//! What the pointer does: clicks, the wheel, and the start and end of each drag.

use std::collections::BTreeSet;

use egui::{CursorIcon, Event, InputState, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Vec2};
use ethogram_core::layout::{self, CardShape, Tie, to_spot};
use ethogram_core::project::Id;
use ethogram_core::{Refusal, edit};

use super::linking::{Held, Linking};
use super::moving::Moving;
use super::search::SearchFor;
use super::target::Target;
use super::{Canvas, change};
use crate::editor::context::Workspace;

/// Dragging this near the panel's edge scrolls it.
const EDGE: f32 = 12.0;

pub enum Drag {
    /// With the selection that it adds to.
    Box {
        span: [Pos2; 2],
        kept: BTreeSet<Id>,
    },
    Move(Moving),
    Link(Linking),
    Bend(usize),
    Resize(usize),
}

impl Canvas {
    /// Returns what the pointer rests on.
    pub(super) fn handle_pointer(&mut self, surface: &Response, workspace: &mut Workspace) -> Option<Target> {
        let ctx = &surface.ctx;
        let (modifiers, origin, latest) =
            ctx.input(|input| (input.modifiers, input.pointer.press_origin(), input.pointer.latest_pos()));
        if surface.contains_pointer() {
            ctx.input(|input| self.scroll(input));
        }
        if surface.dragged_by(PointerButton::Middle) || surface.dragged_by(PointerButton::Secondary) {
            self.camera.pan(surface.drag_delta());
            ctx.set_cursor_icon(CursorIcon::Grabbing);
        }
        if let Some(origin) = origin.filter(|_| surface.drag_started_by(PointerButton::Primary)) {
            self.begin_drag(self.camera.on_canvas(origin), modifiers, workspace);
        }
        if self.drag.is_some() {
            self.carry_on(surface, latest, modifiers, workspace);
            return None;
        }
        let point = latest.filter(|_| surface.contains_pointer()).map(|point| self.camera.on_canvas(point));
        if !egui::Popup::is_any_open(ctx) || surface.secondary_clicked() {
            self.pointer = point;
        }
        let target = point.and_then(|point| self.target_at(point, workspace));
        if surface.secondary_clicked() {
            self.select_for_menu(target, workspace);
        } else if surface.double_clicked()
            && !modifiers.any()
            && (self.was_clicked(target, workspace) || ctx.input(has_two_clicks))
        {
            self.click(target, false, workspace);
            self.double_click(target, workspace);
        } else if surface.clicked_by(PointerButton::Primary) {
            self.click(target, modifiers.shift || modifiers.command, workspace);
        } else {
            target.into_iter().for_each(|target| ctx.set_cursor_icon(cursor(target)));
            return target.filter(|_| !surface.dragged() && !egui::Popup::is_any_open(ctx));
        }
        ctx.request_repaint();
        None
    }

    /// A wheel zooms, as does a pinch. Two fingers pan.
    fn scroll(&mut self, input: &InputState) {
        let anchor = input.pointer.latest_pos().unwrap_or(self.camera.area.center());
        self.camera.zoom_by(input.zoom_delta(), anchor);
        for event in &input.events {
            match *event {
                Event::MouseWheel { modifiers, .. } if modifiers.command => {}
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => self.camera.pan(delta),
                Event::MouseWheel { delta, modifiers, .. } if modifiers.shift || delta.x != 0.0 => {
                    self.camera.pan(Vec2::X * 48.0 * (delta.x + delta.y));
                }
                Event::MouseWheel { delta, .. } => self.camera.zoom_by(1.15_f32.powf(delta.y), anchor),
                _ => {}
            }
        }
    }

    pub(super) fn click(&mut self, target: Option<Target>, adding: bool, workspace: &mut Workspace) {
        let id = |index: usize| self.diagram.cards[index].id;
        self.wire = None;
        match target {
            Some(Target::Socket(card, slot)) => {
                self.ask(SearchFor::Child { parent: id(card), slot: Some(slot), at: None })
            }
            Some(Target::Outlet(card)) => {
                workspace.select([id(card)]);
                self.ask(SearchFor::Transition { from: id(card), at: None });
            }
            Some(Target::Fold(card)) => {
                change(workspace, "expand a branch", |behaviour, _| edit::toggle_collapsed(behaviour, id(card)));
            }
            Some(Target::Link(link)) if !self.diagram.links[link].is_transition() => {
                let link = &self.diagram.links[link];
                workspace.select([id(link.from)]);
                self.wire = Some((id(link.from), id(link.to)));
            }
            Some(Target::Card(card) | Target::Plug(card) | Target::Corner(card)) => toggle(id(card), adding, workspace),
            Some(Target::Link(link) | Target::Head(link) | Target::Tail(link)) => {
                toggle(self.diagram.links[link].id, adding, workspace);
            }
            None if adding => {}
            None => workspace.select([]),
        }
    }

    /// Two quick clicks on different things are not a double-click.
    fn was_clicked(&self, target: Option<Target>, workspace: &Workspace) -> bool {
        match target {
            None => workspace.selection.is_empty(),
            Some(Target::Link(link)) if self.wire.is_some_and(|wire| wire.1 == self.diagram.links[link].id) => true,
            Some(target) => self.part(target).is_some_and(|id| workspace.selection.iter().eq([&id])),
        }
    }

    fn double_click(&mut self, target: Option<Target>, workspace: &mut Workspace) {
        match target {
            Some(Target::Card(card)) => {
                let id = self.diagram.cards[card].id;
                if !self.open_part(id, false, workspace) {
                    self.begin_rename(id, workspace);
                }
            }
            Some(Target::Link(_)) if self.wire.is_none() => self.straighten(workspace),
            None | Some(Target::Link(_)) => self.ask_to_add(workspace),
            Some(_) => {}
        }
    }

    fn select_for_menu(&mut self, target: Option<Target>, workspace: &mut Workspace) {
        let target = target.map(|target| match target {
            Target::Socket(card, _) | Target::Outlet(card) | Target::Fold(card) => Target::Card(card),
            other => other,
        });
        let is_selected =
            target.and_then(|target| self.part(target)).is_some_and(|id| workspace.selection.contains(&id));
        if !is_selected || self.wire.is_some() {
            self.click(target, false, workspace);
        }
    }

    fn begin_drag(&mut self, origin: Pos2, modifiers: Modifiers, workspace: &mut Workspace) {
        let adding = modifiers.shift || modifiers.command;
        let link = |held| Drag::Link(Linking::new(held, origin));
        self.wire = None;
        self.drag = Some(match self.target_at(origin, workspace) {
            Some(Target::Card(card) | Target::Fold(card)) if self.diagram.cards[card].shape != CardShape::Portal => {
                let id = self.diagram.cards[card].id;
                if !workspace.selection.contains(&id) {
                    toggle(id, false, workspace);
                }
                Drag::Move(Moving::new(&self.diagram, card, origin, workspace))
            }
            Some(Target::Socket(card, slot)) => link(Held::Socket(card, slot)),
            Some(Target::Plug(card)) => link(Held::Plug(card)),
            Some(Target::Outlet(card)) => link(Held::Outlet(card)),
            Some(Target::Head(index)) => link(Held::Head(index)),
            Some(Target::Tail(index)) => link(Held::Tail(index)),
            Some(Target::Corner(card)) => Drag::Resize(card),
            Some(Target::Link(index)) => match self.diagram.links[index].tie {
                Tie::Wire { .. } => link(Held::Wire(index)),
                Tie::Default | Tie::Asks(_) => link(Held::Outlet(self.diagram.links[index].from)),
                Tie::Transition { .. } => {
                    workspace.select([self.diagram.links[index].id]);
                    if !self.diagram.links[index].can_bend {
                        return workspace.notify(
                            "A transition to or from another level finds its own way here. Bend it on the outer level.",
                        );
                    }
                    Drag::Bend(index)
                }
            },
            _ => Drag::Box {
                span: [origin; 2],
                kept: if adding { workspace.selection.clone() } else { BTreeSet::new() },
            },
        });
    }

    fn carry_on(&mut self, surface: &Response, latest: Option<Pos2>, modifiers: Modifiers, workspace: &mut Workspace) {
        let Some(mut drag) = self.drag.take() else { return };
        let cancelled = surface.ctx.input(|input| input.key_pressed(Key::Escape));
        let Some(latest) = latest.filter(|_| !cancelled && (surface.dragged() || surface.drag_stopped())) else {
            return self.forget_preview();
        };
        let overshoot =
            self.camera.area.shrink(EDGE.min(self.camera.area.size().min_elem() / 2.0)).clamp(latest) - latest;
        if surface.dragged() && overshoot != Vec2::ZERO {
            let seconds = surface.ctx.input(|input| input.stable_dt).min(0.03);
            self.camera.pan(overshoot.clamp(Vec2::splat(-48.0), Vec2::splat(48.0)) * 16.0 * seconds);
            surface.ctx.request_repaint();
        }
        self.update_drag(&mut drag, self.camera.on_canvas(latest), modifiers, workspace);
        if surface.dragged() {
            self.drag = Some(drag);
        } else {
            let changes_picture = !matches!(drag, Drag::Box { .. } | Drag::Link(_));
            self.finish_drag(drag, workspace);
            if changes_picture {
                self.forget_preview();
            }
            surface.ctx.request_repaint();
        }
    }

    /// Has the diagram made anew, even if the project has not changed.
    fn forget_preview(&mut self) {
        self.shown = self.shown.map(|(location, _)| (location, u64::MAX));
    }

    fn update_drag(&mut self, drag: &mut Drag, point: Pos2, modifiers: Modifiers, workspace: &mut Workspace) {
        match drag {
            Drag::Box { span, kept } => {
                span[1] = point;
                let area = Rect::from_points(span);
                let caught = self.diagram.cards_in(area).map(|index| &self.diagram.cards[index]).filter(|card| {
                    let whole_only = card.shape == CardShape::Frame;
                    card.shape != CardShape::Portal
                        && if whole_only { area.contains_rect(card.rect) } else { area.intersects(card.rect) }
                });
                workspace.select(caught.map(|card| card.id).chain(kept.iter().copied()));
            }
            Drag::Move(moving) => {
                moving.update(&mut self.diagram, &self.camera, point, modifiers, workspace);
                self.far = Default::default();
            }
            Drag::Link(linking) => linking.update(&self.diagram, point, modifiers, workspace),
            &mut Drag::Bend(index) => {
                let bend = self.diagram.links[index].bend_through(&self.diagram.cards, point);
                self.diagram.links[index].bend = Some(bend);
                self.diagram.reroute(&[index]);
            }
            &mut Drag::Resize(index) => {
                let corner = self.diagram.cards[index].rect.min;
                let size = (layout::snapped(point) - corner).max(Vec2::new(96.0, 64.0));
                self.diagram.set_rect(index, Rect::from_min_size(corner, (size / 2.0).round() * 2.0));
            }
        }
    }

    fn finish_drag(&mut self, drag: Drag, workspace: &mut Workspace) {
        match drag {
            Drag::Box { .. } => {}
            Drag::Move(moving) => moving.finish(&self.diagram, workspace),
            Drag::Link(linking) => self.finish_linking(linking, workspace),
            Drag::Bend(index) => {
                let link = &self.diagram.links[index];
                let bend = to_spot(link.bend.unwrap_or_default().to_pos2());
                change(workspace, "bend a transition", |behaviour, _| Ok(behaviour.markup.bends.insert(link.id, bend)));
            }
            Drag::Resize(index) => {
                let card = &self.diagram.cards[index];
                change(workspace, "resize a frame", |behaviour, _| {
                    let frame = behaviour.markup.remarks.get_mut(&card.id).ok_or_else(Refusal::gone)?;
                    (frame.at, frame.frame) = (to_spot(card.rect.center()), Some(to_spot(card.rect.size().to_pos2())));
                    Ok(())
                });
            }
        }
    }
}

/// A slow frame can hold both halves of a double-click.
fn has_two_clicks(input: &InputState) -> bool {
    input.events.iter().filter(|event| matches!(event, Event::PointerButton { pressed: false, .. })).count() > 1
}

fn toggle(id: Id, adding: bool, workspace: &mut Workspace) {
    let mut selection = if adding { std::mem::take(&mut workspace.selection) } else { BTreeSet::new() };
    if !selection.remove(&id) {
        selection.insert(id);
    }
    workspace.select(selection);
}

fn cursor(target: Target) -> CursorIcon {
    match target {
        Target::Card(_) => CursorIcon::Default,
        Target::Link(_) | Target::Fold(_) => CursorIcon::PointingHand,
        Target::Corner(_) => CursorIcon::ResizeNwSe,
        _ => CursorIcon::Crosshair,
    }
}
