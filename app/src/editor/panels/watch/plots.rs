//! Any number of the watched agent's, drawn over time. Its past is worked out by replaying, a little in each frame.

use std::time::{Duration, Instant};

use egui::emath::remap;
use egui::{Align2, Pos2, Sense, Shape, Ui, WidgetInfo, WidgetType, pos2, vec2};
use ethogram_core::project::{Formula, Type};
use ethogram_core::recording::{Probe, ProbeScope, Recording, Replay};
use ethogram_core::words;
use ethogram_runtime::Thing;

use crate::editor::context::Workspace;
use crate::editor::context::formulas::unchosen;
use crate::editor::context::run::{Run, VenueKind};
use crate::editor::forms::builder::{self, Wanted};
use crate::editor::widgets;
use crate::editor::widgets::theme::{self, SMALL_SIZE, icon, tokens};

const HEIGHT: f32 = 64.0;
const FRAME_BUDGET: Duration = Duration::from_millis(5);

pub(super) struct Plot {
    formula: Formula,
    series: Option<Series>,
}

struct Series {
    of: (Formula, Thing),
    generation: (VenueKind, usize),
    probe: Result<Probe, String>,
    /// In order of their ticks.
    points: Vec<(u32, f32)>,
    /// At the last tick that has been read.
    replay: Replay,
}

impl Plot {
    /// Reads as much of the recording as the time allows. True if there is more.
    fn catch_up(&mut self, run: &Run, recording: &Recording, agent: Thing, scope: &ProbeScope, until: Instant) -> bool {
        let of = (self.formula.clone(), agent);
        let changed =
            self.series.as_ref().filter(|it| it.of == of).map_or(Some(0), |it| run.changed_since(it.generation));
        if let Some(tick) = changed {
            let old = self.series.take().filter(|_| tick > 0);
            let from = old.as_ref().map_or(0, |old| old.replay.simulation.ticks().min(tick.saturating_sub(1)));
            let mut points = old.map(|old| old.points).unwrap_or_default();
            points.retain(|point| point.0 <= from);
            let (probe, generation) = (scope.probe(&self.formula, Type::Number), run.generation());
            self.series = Some(Series { of, generation, probe, points, replay: recording.replay(from) });
        }
        let Some(Series { probe: Ok(probe), points, replay, .. }) = &mut self.series else { return false };
        points.drain(..points.partition_point(|point| point.0 < recording.journal().start()));
        while replay.advance(recording) {
            let simulation = &replay.simulation;
            points.extend(probe.read(simulation, agent).map(|value| (simulation.ticks(), value.as_number())));
            if Instant::now() > until {
                return true;
            }
        }
        false
    }
}

pub(super) fn ui(ui: &mut Ui, workspace: &mut Workspace, plots: &mut Vec<Plot>) {
    let project = workspace.project();
    let run = &workspace.run;
    let Some((recording, agent)) = run.recording().zip(run.agent()) else { return };
    if widgets::section_adding(ui, "Plots", "Plot a number").clicked() {
        plots.push(Plot { formula: unchosen(), series: None });
    }
    let scope = std::cell::LazyCell::new(|| ProbeScope::new(&project, recording.edition().venue));
    let (until, mut place, mut sought) = (Instant::now() + FRAME_BUDGET, 0, None);
    plots.retain_mut(|plot| {
        place += 1;
        let controls = |ui: &mut Ui| {
            let removed = widgets::icon_button(ui, icon::TRASH, &format!("Remove plot {place}")).clicked();
            builder::formula(
                ui,
                &format!("Plot {place}"),
                &mut plot.formula,
                &Wanted::of(Type::Number),
                &scope.vocabulary(),
            );
            !removed
        };
        let kept = ui.push_id(place, |ui| ui.horizontal_wrapped(controls).inner).inner;
        if plot.catch_up(run, recording, agent, &scope, until) {
            ui.request_repaint();
        }
        if let Some(series) = plot.series.as_ref().filter(|series| series.probe.is_ok()) {
            sought = curve(ui, series, recording).or(sought);
        }
        kept
    });
    sought.into_iter().for_each(|tick| workspace.run.seek(tick));
}

/// Answers the tick that it is being dragged to.
fn curve(ui: &mut Ui, series: &Series, recording: &Recording) -> Option<u32> {
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let (tokens, rect, journal) = (tokens(ui), response.rect.shrink(6.0), recording.journal());
    painter.rect_filled(response.rect, 4, tokens.canvas);
    let extent =
        |points: &[(u32, f32)]| points.iter().fold((f32::MAX, f32::MIN), |it, at| (it.0.min(at.1), it.1.max(at.1)));
    let (ticks, (least, most)) =
        (journal.start() as f32..=journal.end().max(journal.start() + 1) as f32, extent(&series.points));
    let y = |value: f32| {
        if most > least {
            remap(value / 2.0, least / 2.0..=most / 2.0, rect.bottom()..=rect.top())
        } else {
            rect.center().y
        }
    };
    let x = |tick: u32| remap(tick as f32, ticks.clone(), rect.x_range());
    // Each column keeps its least and its greatest value, so that no spike is lost.
    let columns = series.points.chunks((series.points.len() / rect.width().max(1.0) as usize).max(1));
    let ends = |column: &[(u32, f32)]| <[f32; 2]>::from(extent(column)).map(|value| pos2(x(column[0].0), y(value)));
    let mut line: Vec<Pos2> = columns.flat_map(ends).collect();
    line.dedup();
    painter.extend(line.array_windows().map(|&ends| Shape::line_segment(ends, (1.5, tokens.success))));
    painter.vline(x(recording.tick()), response.rect.y_range(), (1.5, tokens.accent));

    let shown = |value: f32| ((f64::from(value) * 100.0).round() / 100.0).to_string();
    let now = series.points.binary_search_by_key(&recording.tick(), |point| point.0).ok();
    let now = now.map_or("–".into(), |place| shown(series.points[place].1));
    let caption = format!("{}: {now}", words::formula(&series.of.0));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("Plot of {caption}")));
    let text = |at, anchor, text: &str, colour| painter.text(at, anchor, text, theme::regular(SMALL_SIZE), colour);
    text(rect.center_top(), Align2::CENTER_TOP, &caption, tokens.text);
    if most >= least {
        text(rect.left_top(), Align2::LEFT_TOP, &shown(most), tokens.text_faint);
        text(rect.left_bottom(), Align2::LEFT_BOTTOM, &shown(least), tokens.text_faint);
    }
    response.interact_pointer_pos().map(|at| remap(at.x, rect.x_range(), ticks).round() as u32)
}
