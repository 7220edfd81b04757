//! Taking part in a run: selecting, dragging, and driving a character.

use std::collections::{BTreeMap, VecDeque};

use egui::{Context, Event, EventFilter, Key, PointerButton, Response, Ui};
use ethogram_core::arena::{Change, Input, Point, World};
use ethogram_core::project::stage::Command;
use ethogram_runtime::Thing;

use super::ArenaPanel;
use super::editing::{Drag, Tool};
use crate::editor::context::scenario::{WALKING, player};
use crate::editor::context::{Panel, Workspace};
use crate::editor::widgets::map::Sprite;
use crate::editor::widgets::map::sprite::{grabbed, under};

const TRAIL_TICKS: u32 = 250;
const TICKS_BETWEEN_TRAIL_POINTS: u32 = 3;
const MOST_TRAILS: usize = 100;

/// Where each agent has been, and at which tick.
pub(super) type Trails = BTreeMap<Thing, VecDeque<(u32, Point)>>;

#[derive(Default)]
pub(super) struct Play {
    pub trails: Trails,
    /// The tick that is shown, when it was first, and how long the one before it was.
    tick: Option<u32>,
    shown_at: f64,
    interval: f64,
    steering: (i8, i8),
}

impl Play {
    /// How far through the last tick to draw, so that a slow run moves smoothly too.
    pub fn progress(&self, ui: &Ui, workspace: &Workspace) -> f32 {
        if !workspace.run.is_playing() {
            return 1.0;
        }
        ui.request_repaint();
        ((ui.input(|input| input.time) - self.shown_at) / self.interval.clamp(0.001, 0.5)).min(1.0) as f32
    }

    fn note(&mut self, world: &World, time: f64) {
        let now = world.ticks();
        if let Some(before) = self.tick.replace(now).filter(|&before| before != now) {
            (self.interval, self.shown_at) = ((time - self.shown_at) / f64::from(before.abs_diff(now)), time);
        }
        self.trails.retain(|&thing, _| world.body(thing).is_some());
        for figure in world.bodies().iter().map(|body| &body.figure).filter(|figure| figure.animate).take(MOST_TRAILS) {
            let trail = self.trails.entry(figure.id).or_default();
            trail.retain(|&(tick, _)| tick <= now && now - tick < TRAIL_TICKS);
            if trail.back().is_none_or(|&(tick, _)| now - tick >= TICKS_BETWEEN_TRAIL_POINTS) {
                trail.push_back((now, figure.at));
            }
        }
    }
}

impl ArenaPanel {
    /// Keeps trails, and puts any tool down as a run begins.
    pub(super) fn follow_run(&mut self, ctx: &Context, workspace: &Workspace) {
        let Some(world) = workspace.running_world() else { return self.play = Play::default() };

        let begins = self.play.tick.is_none();
        self.play.note(world, ctx.input(|input| input.time));
        if begins {
            (self.tool, self.drag) = (Tool::Select, None);
        }
    }

    pub(super) fn play_with(&mut self, ui: &Ui, surface: &Response, workspace: &mut Workspace, sprites: &[Sprite<'_>]) {
        let point = surface.interact_pointer_pos().map(|pointer| self.camera.to_map(pointer));
        if surface.clicked() || surface.drag_started_by(PointerButton::Primary) {
            let start = ui.input(|input| input.pointer.press_origin()).map(|origin| self.camera.to_map(origin));
            let hit = start.or(point).and_then(|start| {
                if surface.clicked() { under(sprites, start) } else { grabbed(sprites, start, self.camera.scale) }
            });
            self.drag = Some(hit.map_or(Drag::Pan, |sprite| Drag::Thing(sprite.picked)));
            if let Some(sprite) = hit {
                let acts = |&thing: &Thing| workspace.running_world().is_some_and(|world| world.agent(thing).is_some());
                workspace.run.watched = sprite.thing.filter(acts).or(workspace.run.watched);
                workspace.pick(Some(sprite.picked));
            }
        }
        self.drag = self.drag.filter(|_| surface.dragged());
        match (self.drag, point) {
            (Some(Drag::Thing(picked)), Some(point)) => {
                let held = sprites.iter().find(|sprite| sprite.picked == picked && sprite.at != point);
                held.and_then(|sprite| sprite.thing)
                    .into_iter()
                    .for_each(|thing| workspace.give_in_arena(&Input { thing, change: Change::Drag(point) }));
            }
            (Some(_), _) => self.camera.pan(surface.drag_delta()),
            (None, _) => {}
        }
        self.drive(ui, surface, workspace, point);
    }

    fn drive(&mut self, ui: &Ui, surface: &Response, workspace: &mut Workspace, pointer: Option<Point>) {
        let Some(world) = workspace.running_world() else { return };
        let driven = workspace.selected_thing(world).filter(|&thing| world.is_driven(thing)).or_else(|| player(world));
        let Some((thing, body)) = driven.and_then(|thing| Some((thing, world.body(thing)?))) else {
            if surface.hovered() {
                workspace.hint("Click an agent to watch it\tDrag a thing to move it\tScroll to zoom");
            }
            return;
        };
        let (keys, has_keys) = (&world.stage().character(body.figure.kind).keys, workspace.has_keys(ui, Panel::Arena));
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(surface.id, arrows));

        let held = |keys: [Key; 2]| {
            i8::from(
                has_keys && ui.input(|input| !input.modifiers.command && keys.iter().any(|&key| input.key_down(key))),
            )
        };
        let [left, right, up, down] = WALKING.map(held);
        let steering = (right - left, down - up);
        let mut commands = Vec::new();
        if std::mem::replace(&mut self.play.steering, steering) != steering {
            commands.push(Command::Steer(steering.0, steering.1));
        }
        commands.extend(pointer.filter(|_| surface.secondary_clicked()).map(|point| Command::GoTo(point.tile())));
        for event in ui.input(|input| input.events.clone()).into_iter().filter(|_| has_keys) {
            if let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event
                && !modifiers.command
                && keys.iter().any(|binding| binding.key == key.name())
            {
                commands.push(Command::Press(key.name().into()));
            }
        }
        let words = keys
            .iter()
            .map(|binding| format!("\t{} to {}", binding.key, ethogram_core::words::spaced(&binding.action.name)));
        let hint = format!("Arrows or WASD to walk\tRight-click to go there{}", words.collect::<String>());
        if has_keys || surface.hovered() {
            workspace.hint(hint);
        }
        commands
            .into_iter()
            .for_each(|command| workspace.give_in_arena(&Input { thing, change: Change::Command(command) }));
    }
}

pub(super) fn toggle_driving(workspace: &mut Workspace) {
    let Some(world) = workspace.running_world() else { return };
    let Some(thing) = workspace.selected_thing(world) else { return };
    let command = if world.is_driven(thing) { Command::Release } else { Command::Steer(0, 0) };
    workspace.give_in_arena(&Input { thing, change: Change::Command(command) });
    workspace.give_keyboard_to_map();
}
