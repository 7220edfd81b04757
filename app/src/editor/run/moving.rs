//! Moving through a run: playing, stepping either way, and going from one breakpoint to another.

use std::time::{Duration, Instant};

use egui::Context;
use ethogram_core::arena::{TICK_MS, World, ticks_in};
use ethogram_core::project::Id;
use ethogram_core::recording::{Hit, Located, Recording};
use ethogram_runtime::Thing;

use super::Run;
use crate::editor::{Location, Workspace};

/// How long the ticks of one frame may take. Past it the run slows down, so that the window does not.
const FRAME_BUDGET: Duration = Duration::from_millis(12);
/// How far a step over or out of a call looks for the call's end, in seconds.
const LONGEST_STEP: f64 = 60.0;
/// How far the search for the next hit goes beyond what has been recorded, in seconds.
const LONGEST_SEARCH: f64 = 600.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pace {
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
pub(super) enum Stride {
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
        self.pace = Pace::Paused;
        let lane = self.lane_mut();
        lane.step = None;
        lane.recording.iter_mut().for_each(|recording| recording.seek(tick));
    }

    pub(super) fn step_tick_back(&mut self) {
        self.seek((self.tick() as u32).saturating_sub(1));
    }

    fn step_node(&mut self, stride: Stride) {
        let (agent, lane) = (self.agent(), self.lane_mut());
        let (Some(agent), Some(recording)) = (agent, &mut lane.recording) else { return };
        let here = stops(recording, agent, recording.tick());
        let depth = here.iter().rfind(|stop| lane.step.is_none_or(|step| stop.0 <= step)).map_or(0, |stop| stop.1);
        let fits = |stop: &&(usize, usize)| match stride {
            Stride::Into => true,
            Stride::Over => stop.1 <= depth,
            Stride::Out => stop.1 < depth.max(1),
        };
        lane.step = lane.step.and_then(|step| here.iter().filter(fits).find(|stop| stop.0 > step)).map(|stop| stop.0);
        let most = if stride == Stride::Into { 1 } else { ticks_in(LONGEST_STEP) };
        for _ in 0..most {
            if lane.step.is_some() || recording.now().world().is_some_and(World::is_over) || !recording.advance() {
                break;
            }
            lane.step = stops(recording, agent, recording.tick()).iter().find(fits).map(|stop| stop.0);
        }
    }

    fn step_node_back(&mut self) {
        let (agent, lane) = (self.agent(), self.lane_mut());
        let (Some(agent), Some(recording)) = (agent, &mut lane.recording) else { return };
        let before = |stop: &&(usize, usize)| lane.step.is_none_or(|step| stop.0 < step);
        lane.step = stops(recording, agent, recording.tick()).iter().rfind(before).map(|stop| stop.0).or_else(|| {
            recording.seek(recording.tick().saturating_sub(1));
            stops(recording, agent, recording.tick()).last().map(|stop| stop.0)
        });
    }

    /// Runs up to this many ticks, as far as one frame allows.
    fn play(&mut self, ticks: u32) -> Option<Hit> {
        let (began, lane) = (Instant::now(), &mut self.lanes[self.venue as usize]);
        let recording = lane.recording.as_mut()?;
        lane.step = None;
        let go_on = |it: &Recording| began.elapsed() < FRAME_BUDGET && !it.now().world().is_some_and(World::is_over);
        self.breakpoints.armed(recording.edition()).advance(recording, ticks, go_on)
    }

    /// Otherwise the tick to look before in the next frame, if there is one.
    fn look_back(&mut self, mut before: u32) -> Result<Hit, Option<u32>> {
        let (began, recording) = (Instant::now(), self.lanes[self.venue as usize].recording.as_ref().ok_or(None)?);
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
    pub(in crate::editor) fn advance_run(&mut self, ctx: &Context) {
        let dropped = |run: &Run| run.recording().is_some_and(|recording| recording.journal().start() > 0);
        let (had_dropped, tick) = (dropped(&self.run), self.run.tick() as u32);
        let hit = match self.run.pace {
            Pace::Paused => return,
            Pace::Playing => {
                self.run.owed_ms += ctx.input(|input| input.stable_dt).min(0.25) * 1000.0 * self.run.speed;
                let ticks = (self.run.owed_ms / TICK_MS as f32) as u32;
                self.run.owed_ms %= TICK_MS as f32;
                self.run.play(ticks)
            }
            Pace::ToNextHit(last) if tick >= last => return self.pause_saying("No breakpoint was hit in ten minutes."),
            Pace::ToNextHit(last) => self.run.play(last - tick),
            Pace::ToPreviousHit(before) => match self.run.look_back(before) {
                Ok(hit) => Some(hit),
                Err(None) => return self.pause_saying("No breakpoint was hit before this tick."),
                Err(Some(further)) => {
                    self.run.pace = Pace::ToPreviousHit(further);
                    return ctx.request_repaint();
                }
            },
        };
        if let Some(hit) = hit {
            self.stop_at(hit);
        } else if self.run.recording().is_none() {
            self.run.pace = Pace::Paused;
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
        self.run.pace = Pace::Paused;
        self.notify(why);
    }

    fn stop_at(&mut self, hit: Hit) {
        self.run.seek(hit.tick);
        if self.run.world().is_some() && self.run.venue == super::Venue::Arena {
            self.run.watch(hit.agent);
        }
        let Some(fact) = self.run.breakpoints.list.get(hit.breakpoint).map(|it| it.on.clone()) else { return };
        if let Some(part) = fact.part() {
            self.follow_to(part.behaviour, part.part);
        }
        let who = self.run.recording().and_then(|it| it.journal().label(hit.agent)).unwrap_or_default();
        let what = ethogram_core::testing::wording::fact(&self.project(), &fact);
        self.notify(format!("Paused at tick {}: for {who}, {what}.", hit.tick));
    }

    /// Makes sure that what is about to run is what is drawn. False, with the reason shown, if nothing can run.
    fn ready_to_run(&mut self, ctx: &Context) -> bool {
        self.run.pace = Pace::Paused;
        // The job under way may be for an earlier revision, and then a second one is needed.
        for _ in 0..2 {
            self.prepare_run(ctx);
            let lane = self.run.lane_mut();
            if let Some(prepared) = lane.job.finish() {
                lane.take_in(prepared);
            }
        }
        self.prepare_run(ctx);
        let lane = self.run.lane();
        if !lane.errors.is_empty() && !lane.has_begun() {
            let errors = lane.errors.clone();
            self.later(move |editor, _| editor.refuse_for_errors("This cannot run yet".into(), &errors));
            return false;
        }
        lane.recording.is_some()
    }

    pub(in crate::editor) fn play_or_pause(&mut self, ctx: &Context) {
        if self.run.is_over() {
            self.run.seek(0);
            self.notify("This is a replay. Reset the run to start a new one.");
        }
        let was_paused = self.run.pace == Pace::Paused;
        self.run.pace = if was_paused && self.ready_to_run(ctx) { Pace::Playing } else { Pace::Paused };
        if self.run.is_playing() {
            crate::editor::arena::hand_keyboard_to_player(self);
        }
    }

    /// Shows the rest of a tick that is being stepped through, or else goes on to another.
    pub(in crate::editor) fn step_tick(&mut self, ctx: &Context) {
        if self.ready_to_run(ctx) && !self.run.finish_tick() && !self.run.is_over() {
            self.run.lane_mut().recording.iter_mut().for_each(|recording| _ = recording.advance());
        }
    }

    pub(in crate::editor) fn step_node(&mut self, ctx: &Context) {
        self.step_by(ctx, Stride::Into);
    }

    pub(super) fn step_by(&mut self, ctx: &Context, stride: Stride) {
        if self.ready_to_run(ctx) {
            self.run.step_node(stride);
            self.follow_step();
        }
    }

    pub(super) fn step_node_back(&mut self) {
        self.run.pace = Pace::Paused;
        self.run.step_node_back();
        self.follow_step();
    }

    pub(super) fn run_to_next_hit(&mut self, ctx: &Context) {
        if self.ready_to_run(ctx) && !self.run.is_over() {
            let end = self.run.recording().map_or(0, |recording| recording.journal().end());
            self.run.pace = Pace::ToNextHit(end.saturating_add(ticks_in(LONGEST_SEARCH)));
        }
    }

    pub(super) fn run_to_previous_hit(&mut self) {
        self.run.pace = Pace::ToPreviousHit(self.run.tick() as u32);
    }

    fn follow_step(&mut self) {
        self.run.relight();
        if let Some(&moment) = self.run.current() {
            self.follow_to(moment.behaviour, moment.part);
        }
    }

    /// The diagram follows, into calls and nested states, and the keyboard stays where it is.
    pub(in crate::editor) fn follow_to(&mut self, behaviour: Id, part: Id) {
        if self.project().behaviour(behaviour).is_some() {
            let before = (self.active_panel, self.staging);
            self.descend(Location::top_of(behaviour));
            self.reveal(behaviour, Some(part));
            (self.active_panel, self.staging) = before;
        }
    }
}

impl Run {
    /// Ends stepping by node. True if there was more of the tick to show.
    fn finish_tick(&mut self) -> bool {
        let step = self.lane_mut().step.take();
        let here =
            self.recording().zip(self.agent()).map(|(recording, agent)| stops(recording, agent, recording.tick()));
        step.zip(here).is_some_and(|(step, here)| here.iter().any(|stop| stop.0 > step))
    }
}
