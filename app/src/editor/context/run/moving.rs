//! Moving through a run: playing, stepping either way, and going from one breakpoint to another.

use std::time::{Duration, Instant};

use egui::Context;
use ethogram_core::arena::{TICK_MS, World, ticks_in};
use ethogram_core::recording::{Hit, Located, Recording};
use ethogram_runtime::Thing;

use super::{Run, VenueKind};
use crate::editor::context::Workspace;

/// How long the ticks of one frame may take. Past it the run slows down, so that the window does not.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// How far a step over or out of a call looks for the call's end, in seconds.
const LONGEST_STEP: f64 = 60.0;
/// How far the search for the next hit goes beyond what has been recorded, in seconds.
const LONGEST_SEARCH: f64 = 600.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Playback {
    #[default]
    Paused,
    Playing,
    /// As fast as it can, up to this tick.
    ToNextHit(u32),
    /// Looking before this tick.
    ToPreviousHit(u32),
}

/// Which calls a step by node enters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    Into,
    Over,
    Out,
}

fn call_depth(part: Located<'_>) -> usize {
    part.upwards().zip(part.upwards().skip(1)).filter(|(inner, outer)| inner.path != outer.path).count()
}

/// The places in an agent's tick at which a step can pause, with how many calls deep each lies.
fn stops(recording: &Recording, agent: Thing, tick: u32) -> Vec<(usize, usize)> {
    let stops = recording.journal().look(agent, tick).map(|look| look.turn.stops()).unwrap_or_default();
    stops.into_iter().map(|(place, part, _)| (place, call_depth(part))).collect()
}

impl Run {
    /// Goes to a tick that has been recorded, and pauses.
    pub fn seek(&mut self, tick: u32) {
        self.playback = Playback::Paused;
        let runner = self.runner_mut();
        runner.step = None;
        runner.recording.iter_mut().for_each(|recording| recording.seek(tick));
    }

    pub fn step_tick_back(&mut self) {
        self.seek((self.tick() as u32).saturating_sub(1));
    }

    fn step_node(&mut self, kind: StepKind) {
        let (agent, runner) = (self.agent(), self.runner_mut());
        let (Some(agent), Some(recording)) = (agent, &mut runner.recording) else { return };
        let here = stops(recording, agent, recording.tick());
        let depth = here.iter().rfind(|stop| runner.step.is_none_or(|step| stop.0 <= step)).map_or(0, |stop| stop.1);
        let fits = |stop: &&(usize, usize)| match kind {
            StepKind::Into => true,
            StepKind::Over => stop.1 <= depth,
            StepKind::Out => stop.1 < depth.max(1),
        };
        runner.step =
            runner.step.and_then(|step| here.iter().filter(fits).find(|stop| stop.0 > step)).map(|stop| stop.0);
        let most = if kind == StepKind::Into { 1 } else { ticks_in(LONGEST_STEP) };
        for _ in 0..most {
            if runner.step.is_some() || recording.now().world().is_some_and(World::is_over) || !recording.advance() {
                break;
            }
            runner.step = stops(recording, agent, recording.tick()).iter().find(fits).map(|stop| stop.0);
        }
    }

    fn step_node_back(&mut self) {
        let (agent, runner) = (self.agent(), self.runner_mut());
        let (Some(agent), Some(recording)) = (agent, &mut runner.recording) else { return };
        let before = |stop: &&(usize, usize)| runner.step.is_none_or(|step| stop.0 < step);
        runner.step = stops(recording, agent, recording.tick()).iter().rfind(before).map(|stop| stop.0).or_else(|| {
            recording.seek(recording.tick().saturating_sub(1));
            stops(recording, agent, recording.tick()).last().map(|stop| stop.0)
        });
    }

    /// Runs up to this many ticks, as far as one frame allows.
    fn play(&mut self, ticks: u32) -> Option<Hit> {
        let (began, runner) = (Instant::now(), &mut self.runners[self.venue as usize]);
        let recording = runner.recording.as_mut()?;
        runner.step = None;
        let go_on = |it: &Recording| began.elapsed() < FRAME_BUDGET && !it.now().world().is_some_and(World::is_over);
        self.breakpoints.armed(recording.edition()).advance(recording, ticks, go_on)
    }

    /// Otherwise the tick to look before in the next frame, if there is one.
    fn look_back(&mut self, mut before: u32) -> Result<Hit, Option<u32>> {
        let (began, recording) = (Instant::now(), self.runners[self.venue as usize].recording.as_ref().ok_or(None)?);
        loop {
            match self.breakpoints.armed(recording.edition()).look_back(recording, before) {
                Err(Some(further)) if began.elapsed() < FRAME_BUDGET => before = further,
                outcome => return outcome,
            }
        }
    }
}

impl Workspace {
    /// Runs once in every frame.
    pub fn advance_run(&mut self, ctx: &Context) {
        let dropped = |run: &Run| run.recording().is_some_and(|recording| recording.journal().start() > 0);
        let (had_dropped, tick) = (dropped(&self.run), self.run.tick() as u32);
        let hit = match self.run.playback {
            Playback::Paused => return,
            Playback::Playing => {
                self.run.owed_ms += ctx.input(|input| input.stable_dt).min(0.25) * 1000.0 * self.run.speed;
                let ticks = (self.run.owed_ms / TICK_MS as f32) as u32;
                self.run.owed_ms %= TICK_MS as f32;
                self.run.play(ticks)
            }
            Playback::ToNextHit(last) if tick >= last => {
                return self.pause_saying("No breakpoint was hit in ten minutes.");
            }
            Playback::ToNextHit(last) => self.run.play(last - tick),
            Playback::ToPreviousHit(before) => match self.run.look_back(before) {
                Ok(hit) => Some(hit),
                Err(None) => return self.pause_saying("No breakpoint was hit before this tick."),
                Err(Some(further)) => {
                    self.run.playback = Playback::ToPreviousHit(further);
                    return ctx.request_repaint();
                }
            },
        };
        if let Some(hit) = hit {
            self.stop_at(hit);
        } else if self.run.recording().is_none() {
            self.run.playback = Playback::Paused;
        } else if self.run.is_over() {
            let is_film = self.run.recording().is_some_and(Recording::is_film);
            self.pause_saying(if is_film { "The recording has ended." } else { "The scenario has ended." });
        } else if dropped(&self.run) && !had_dropped {
            self.notify("The recording has reached its memory cap, so its oldest part is being dropped.");
        }
        self.run.relight();
        ctx.request_repaint();
    }

    fn pause_saying(&mut self, why: &str) {
        self.run.playback = Playback::Paused;
        self.notify(why);
    }

    fn stop_at(&mut self, hit: Hit) {
        self.run.seek(hit.tick);
        if self.run.world().is_some() && self.run.venue == VenueKind::Arena {
            self.watch(hit.agent);
        }
        let Some(fact) = self.run.breakpoints.list.get(hit.breakpoint).map(|it| it.on.clone()) else { return };
        if let Some(part) = fact.part() {
            self.follow_to(part.behaviour, Some(part.part));
        }
        let who = self.run.recording().and_then(|it| it.journal().label(hit.agent)).unwrap_or_default();
        let what = ethogram_core::testing::wording::fact(&self.project(), &fact);
        self.notify(format!("Paused at tick {}: for {who}, {what}.", hit.tick));
    }

    /// Makes sure that what is about to run is what is drawn. False, with the reason shown, if nothing can run.
    fn ready_to_run(&mut self, ctx: &Context) -> bool {
        self.run.playback = Playback::Paused;
        // The job under way may be for an earlier revision, and then a second one is needed.
        for _ in 0..2 {
            self.prepare_run(ctx);
            let runner = self.run.runner_mut();
            if let Some(prepared) = runner.job.finish() {
                runner.take_in(prepared);
            }
        }
        self.prepare_run(ctx);
        let runner = self.run.runner();
        if !runner.errors.is_empty() && !runner.has_begun() {
            let errors = runner.errors.clone();
            self.refuse_for_errors("This cannot run yet".into(), &errors);
            return false;
        }
        runner.recording.is_some()
    }

    pub fn play_or_pause(&mut self, ctx: &Context) {
        if self.run.is_over() {
            self.run.seek(0);
            self.notify("This is a replay. Reset the run to start a new one.");
        }
        let was_paused = self.run.playback == Playback::Paused;
        self.run.playback = if was_paused && self.ready_to_run(ctx) { Playback::Playing } else { Playback::Paused };
        if self.run.is_playing() {
            self.hand_keyboard_to_player();
        }
    }

    /// Shows the rest of a tick that is being stepped through, or else goes on to another.
    pub fn step_tick(&mut self, ctx: &Context) {
        if self.ready_to_run(ctx) && !self.run.finish_tick() && !self.run.is_over() {
            self.run.runner_mut().recording.iter_mut().for_each(|recording| _ = recording.advance());
        }
    }

    pub fn step_node(&mut self, ctx: &Context) {
        self.step_by(ctx, StepKind::Into);
    }

    pub fn step_by(&mut self, ctx: &Context, kind: StepKind) {
        if self.ready_to_run(ctx) {
            self.run.step_node(kind);
            self.follow_step();
        }
    }

    pub fn step_node_back(&mut self) {
        self.run.playback = Playback::Paused;
        self.run.step_node_back();
        self.follow_step();
    }

    pub fn run_to_next_hit(&mut self, ctx: &Context) {
        if self.ready_to_run(ctx) && !self.run.is_over() {
            let end = self.run.recording().map_or(0, |recording| recording.journal().end());
            self.run.playback = Playback::ToNextHit(end.saturating_add(ticks_in(LONGEST_SEARCH)));
        }
    }

    pub fn run_to_previous_hit(&mut self) {
        self.run.playback = Playback::ToPreviousHit(self.run.tick() as u32);
    }

    fn follow_step(&mut self) {
        self.run.relight();
        if let Some(&moment) = self.run.current() {
            self.follow_to(moment.behaviour, Some(moment.part));
        }
    }
}

impl Run {
    /// Ends stepping by node. True if there was more of the tick to show.
    fn finish_tick(&mut self) -> bool {
        let step = self.runner_mut().step.take();
        let here =
            self.recording().zip(self.agent()).map(|(recording, agent)| stops(recording, agent, recording.tick()));
        step.zip(here).is_some_and(|(step, here)| here.iter().any(|stop| stop.0 > step))
    }
}

pub const SPEEDS: [(f32, &str); 7] =
    [(0.1, "0.1×"), (0.25, "0.25×"), (0.5, "0.5×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (16.0, "16×")];

pub fn step_speed(workspace: &mut Workspace, steps: isize) {
    let place = SPEEDS.iter().position(|speed| speed.0 >= workspace.run.speed).unwrap_or(0);
    workspace.run.speed = SPEEDS[place.saturating_add_signed(steps).min(SPEEDS.len() - 1)].0;
}
