//! The ruler, a lane for each agent, and the playhead.

use std::ops::RangeInclusive;

use egui::emath::remap;
use egui::{
    Align2, Color32, Key, Painter, Rangef, Rect, Response, ScrollArea, Sense, Shape, Ui, WidgetInfo, pos2, vec2,
};
use ethogram_core::arena::TICK_MS;
use ethogram_core::project::stage::Colour;
use ethogram_core::recording::drives::goal_above;
use ethogram_core::recording::{Journal, Piece, Recording, Turn};
use ethogram_runtime::Thing;
use ethogram_runtime::internal::key_of;

use super::TimelinePanel;
use crate::editor::context::run::VenueKind;
use crate::editor::context::run::values::trouble;
use crate::editor::context::{Panel, Workspace};
use crate::editor::widgets::theme::{self, ROW_HEIGHT, SMALL_SIZE, Tokens, icon, tokens};

const NAME_WIDTH: f32 = 112.0;
const RULER_HEIGHT: f32 = 18.0;
const GHOST_HEIGHT: f32 = 4.0;
/// Lanes narrow to this, so that more of them fit before the list scrolls.
const NARROWEST_LANE: f32 = 18.0;
/// The timeline shows this many ticks, and half as many again whenever the run outgrows it.
const SHORTEST: f32 = 500.0;

/// Where ticks lie on the screen.
struct Scale {
    ticks: RangeInclusive<f32>,
    x: Rangef,
}

impl Scale {
    fn x(&self, tick: u32) -> f32 {
        remap(tick as f32, self.ticks.clone(), self.x)
    }

    fn tick(&self, x: f32) -> f32 {
        remap(x, self.x, self.ticks.clone())
    }

    fn ticks_a_point(&self) -> f32 {
        (self.ticks.end() - self.ticks.start()) / self.x.span()
    }
}

fn whole(recording: &Recording) -> RangeInclusive<f32> {
    let start = recording.journal().start();
    let end = recording.journal().end().max(recording.ghost().map_or(0, |ghost| ghost.journal.end()));
    let length = SHORTEST * 1.5_f32.powf(((end - start) as f32 / SHORTEST).log(1.5).ceil().max(0.0));
    start as f32..=start as f32 + length
}

impl TimelinePanel {
    pub(super) fn lanes(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(recording) = workspace.run.recording() else { return };
        let area = ui.available_rect_before_wrap();
        let x = Rangef::new(area.left() + NAME_WIDTH + 8.0, (area.right() - 14.0).max(area.left() + NAME_WIDTH + 9.0));
        let scale = Scale { ticks: self.zoomed.clone().unwrap_or_else(|| whole(recording)), x };
        let track = Rect::from_x_y_ranges(x.expand(6.0), area.y_range());
        ruler(&ui.painter_at(track), &scale, recording, tokens(ui));
        ui.add_space(RULER_HEIGHT);

        let agents: Vec<(Thing, &str)> = recording.journal().agents().collect();
        let height = (ui.available_height() / agents.len().max(1) as f32).floor().clamp(NARROWEST_LANE, ROW_HEIGHT);
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        let scrolled = ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, agents.len(), |ui, shown| {
            let lane = |&(thing, name): &(Thing, &str)| {
                let row = ui.allocate_space(vec2(ui.available_width(), height)).1;
                if name_row(ui, row, name, workspace.run.agent() == Some(thing), trouble(recording, thing)) {
                    clicked = Some(thing);
                }
                lane(&ui.painter_at(track), &scale, row.y_range().shrink(1.0), recording, thing, tokens(ui));
                (thing, row)
            };
            agents[shown].iter().map(lane).collect::<Vec<_>>()
        });
        playhead(&ui.painter_at(track), &scale, recording, tokens(ui));

        let surface = ui.interact(track, Panel::Timeline.focus_id(), Sense::click_and_drag());
        surface.widget_info(|| WidgetInfo::slider(true, recording.tick().into(), "Timeline"));
        let under = |y: f32| scrolled.inner.iter().find(|lane| lane.1.y_range().contains(y)).map(|lane| lane.0);
        if let Some(at) = surface.hover_pos().filter(|_| !surface.dragged()) {
            let tick = scale.tick(at.x).ceil() as u32;
            let doing =
                under(at.y).and_then(|thing| recording.journal().look(thing, tick)).map(|look| running(look.turn));
            doing
                .into_iter()
                .for_each(|doing| _ = surface.clone().on_hover_text_at_pointer(format!("Tick {tick}: {doing}")));
        }
        self.zoom(ui, &surface, &scale, whole(recording));
        let pressed = surface.interact_pointer_pos().filter(|_| surface.clicked()).and_then(|at| under(at.y));
        if let Some(agent) = clicked.or(pressed).filter(|_| workspace.run.venue() == VenueKind::Arena) {
            workspace.watch(agent);
        }
        scrub(ui, &surface, &scale, workspace);
    }

    fn zoom(&mut self, ui: &Ui, surface: &Response, scale: &Scale, whole: RangeInclusive<f32>) {
        let (zoom, pan) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
        if let Some(at) = surface.hover_pos().filter(|_| zoom != 1.0 || pan != 0.0) {
            let (pivot, span) = (scale.tick(at.x), scale.ticks.end() - scale.ticks.start());
            let length = (span / zoom).max(20.0);
            let start = pivot - (pivot - scale.ticks.start()) * length / span - pan * scale.ticks_a_point();
            let start = start.min(whole.end() - length).max(*whole.start());
            self.zoomed = (length < whole.end() - whole.start()).then_some(start..=start + length);
        }
    }
}

fn scrub(ui: &Ui, surface: &Response, scale: &Scale, workspace: &mut Workspace) {
    let now = workspace.run.tick() as u32;
    if let Some(at) = surface.interact_pointer_pos() {
        workspace.run.seek(scale.tick(at.x).round() as u32);
    } else if workspace.has_keys(ui.ctx(), Panel::Timeline) {
        let keys =
            [(Key::ArrowLeft, now.saturating_sub(1)), (Key::ArrowRight, now + 1), (Key::Home, 0), (Key::End, u32::MAX)];
        if let Some((_, tick)) = keys.into_iter().find(|key| ui.input(|input| input.key_pressed(key.0))) {
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
            workspace.run.seek(tick);
        }
    }
    if surface.hovered() {
        workspace.hint("Drag to rewind\tCtrl and the wheel to zoom\tArrow keys move by one tick");
    }
}

/// True if it was clicked.
fn name_row(ui: &mut Ui, row: Rect, name: &str, selected: bool, trouble: Option<String>) -> bool {
    let (rect, tokens) = (row.with_max_x(row.left() + NAME_WIDTH), tokens(ui));
    let response = ui.interact(rect, ui.id().with(("lane", name)), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::WidgetType::Button, true, selected, format!("Watch {name}")));
    if selected || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 4, if selected { tokens.accent.gamma_multiply(0.2) } else { tokens.raised });
    }
    let (inside, font) = (rect.shrink2(vec2(6.0, 0.0)), theme::regular(SMALL_SIZE + 1.0));
    let flag = if trouble.is_some() { icon::WARNING } else { "" };
    let flag = ui.painter().text(inside.right_center(), Align2::RIGHT_CENTER, flag, font.clone(), tokens.warning);
    let colour = if selected { tokens.text } else { tokens.text_weak };
    ui.painter_at(inside.with_max_x(flag.left())).text(inside.left_center(), Align2::LEFT_CENTER, name, font, colour);
    trouble.map_or(response.clone(), |trouble| response.on_hover_text(trouble)).clicked()
}

/// "Patrol › Walk › Follow the route".
fn running(turn: &Turn) -> String {
    let parts = turn.active.iter().filter_map(|&site| turn.outline.locate(site));
    let mut text = String::new();
    for part in parts.filter(|part| part.is_telling()) {
        let is_another_drive = part.is_drive() && goal_above(part).site() == part.site();
        text.extend((!text.is_empty()).then_some(if is_another_drive { "\n" } else { " › " }));
        text.push_str(&part.name());
    }
    if text.is_empty() { turn.doing_name().unwrap_or("nothing runs".into()) } else { text }
}

/// What an agent was doing, looked up about once for each point of the width.
fn spans<'a>(journal: &'a Journal, thing: Thing, scale: &Scale, from: u32) -> Vec<(Rangef, &'a Turn)> {
    let step = scale.ticks_a_point().max(1.0) as u32;
    let first = (*scale.ticks.start() as u32).max(from) / step * step;
    let (last, mut spans) = (journal.end().min(*scale.ticks.end() as u32 + 1), Vec::<(Rangef, &Turn)>::new());
    for before in (first..last).step_by(step as usize) {
        let Some(look) = journal.look(thing, before + 1) else { continue };
        let span = Rangef::new(scale.x(before), scale.x(last.min(before + step)));
        match spans.last_mut() {
            Some((known, turn))
                if (turn.doing, &turn.also) == (look.turn.doing, &look.turn.also) && known.max == span.min =>
            {
                known.max = span.max
            }
            _ => spans.push((span, look.turn)),
        }
    }
    spans
}

/// Green, red and amber are left out, since they stand for results.
fn tint(painter: &Painter, turn: &Turn, tokens: &Tokens) -> Color32 {
    let hues = [Colour::Teal, Colour::Purple, Colour::Grey, Colour::Blue, Colour::Pink];
    let hues = hues.map(|hue| theme::character_colour(painter.ctx(), hue));
    let Some(part) = turn.doing.and_then(|site| turn.outline.locate(site)) else { return tokens.raised };
    let (Piece::Node(number) | Piece::State(number) | Piece::Transition(number)) = part.piece;
    let key = key_of(&part.behaviour().id) % 10 + u64::from(number);
    // Blends of neighbouring hues make ten, which a behaviour's parts take in turn.
    let hue = hues[(key % 5) as usize].lerp_to_gamma(hues[((key + 1) % 5) as usize], (key / 5 % 2) as f32 * 0.5);
    tokens.panel.lerp_to_gamma(hue, 0.38)
}

fn lane(painter: &Painter, scale: &Scale, mut y: Rangef, recording: &Recording, thing: Thing, tokens: &Tokens) {
    painter.rect_filled(Rect::from_x_y_ranges(scale.x, y), 4, tokens.canvas);
    if let Some(ghost) = recording.ghost() {
        for (x, turn) in spans(&ghost.journal, thing, scale, ghost.parted) {
            let strip = Rect::from_x_y_ranges(x, y.max - GHOST_HEIGHT..=y.max);
            painter.rect_filled(strip, 1, tint(painter, turn, tokens));
        }
        y.max -= GHOST_HEIGHT + 1.0;
    }
    for (x, turn) in spans(recording.journal(), thing, scale, 0) {
        let (name, gap) = (turn.doing_name(), if x.span() > 4.0 { 1.0 } else { 0.0 });
        let bar = Rect::from_x_y_ranges(x.min.max(scale.x.min)..=x.max - gap, y);
        painter.rect_filled(bar, 3.0 * gap, tint(painter, turn, tokens));
        if let Some(name) = name.filter(|_| bar.width() > 28.0) {
            let (at, font) = (bar.left_center() + vec2(6.0, 0.0), theme::regular(SMALL_SIZE));
            painter.with_clip_rect(bar.shrink2(vec2(3.0, 0.0))).text(at, Align2::LEFT_CENTER, name, font, tokens.text);
        }
    }
}

fn ruler(painter: &Painter, scale: &Scale, recording: &Recording, tokens: &Tokens) {
    let (top, font) = (painter.clip_rect().top(), theme::regular(SMALL_SIZE - 1.0));
    let steps = (0..9).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_u32.pow(power)));
    let step = steps.into_iter().find(|&step| step as f32 > scale.ticks_a_point() * 90.0).unwrap_or(u32::MAX);
    let first = (*scale.ticks.start() as u32).div_ceil(step).saturating_mul(step);
    for tick in (first..=*scale.ticks.end() as u32).step_by(step as usize) {
        painter.vline(scale.x(tick), top + 4.0..=top + RULER_HEIGHT - 2.0, (1.0, tokens.line));
        let seconds = recording.now().world().map(|_| format!(" · {} s", f64::from(tick) * TICK_MS as f64 / 1000.0));
        let text = format!("{tick}{}", seconds.unwrap_or_default());
        let (at, text) =
            (pos2(scale.x(tick) + 4.0, top + 2.0), painter.layout_no_wrap(text, font.clone(), tokens.text_faint));
        if at.x + text.size().x <= painter.clip_rect().right() {
            painter.galley(at, text, tokens.text_faint);
        }
    }
    let mut inputs: Vec<f32> = recording.script().iter().map(|input| scale.x(input.after).round()).collect();
    inputs.dedup();
    for x in inputs {
        painter.circle_filled(pos2(x, top + RULER_HEIGHT - 2.0), 1.5, tokens.text_weak);
    }
}

/// With the marks of edits, of the first difference and of where the lights stop.
fn playhead(painter: &Painter, scale: &Scale, recording: &Recording, tokens: &Tokens) {
    let y = painter.clip_rect().y_range();
    let edits = recording.edits().map(|tick| (tick, icon::PENCIL_SIMPLE, tokens.text_weak));
    let difference =
        recording.ghost().and_then(|it| it.first_difference).map(|tick| (tick, icon::GIT_FORK, tokens.warning));
    let cutoff = recording.cutoff().map(|cutoff| (cutoff.tick, icon::WARNING, tokens.warning));
    for (tick, mark, colour) in edits.chain(difference).chain(cutoff) {
        let (top, bottom) = (pos2(scale.x(tick), y.min + 8.0), pos2(scale.x(tick), y.max));
        painter.extend(Shape::dashed_line(&[top, bottom], (1.0, colour), 3.0, 3.0));
        painter.circle_filled(top, 8.0, tokens.panel);
        painter.text(top, Align2::CENTER_CENTER, mark, theme::regular(13.0), colour);
    }
    let x = scale.x(recording.tick());
    painter.vline(x, y.min + 6.0..=y.max, (2.0, tokens.accent));
    painter.circle_filled(pos2(x, y.min + 6.0), 5.0, tokens.accent);
}
