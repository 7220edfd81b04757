//! Running the project, in the arena or on the bench.
//!
//! An edit that changes what runs restarts the run: at once if it is playing, and otherwise at the next play or step,
//! so that a paused run can still be looked at. While the project has errors, the last good version goes on.

pub(super) mod bench;
mod lights;
pub(super) mod log;
mod track;
pub(super) mod transport;
pub(super) mod values;

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;
use ethogram_core::arena::{TICK_MS, World};
use ethogram_core::check::Finding;
use ethogram_core::project::{Id, Project};
use ethogram_runtime::Thing;
pub use lights::{Light, Moment};
use track::{BENCH_AGENT, Engine, Setup, Track};
pub(super) use values::live_values;

use super::background::Background;
use super::{Location, Panel, Workspace};

/// How long the ticks of one frame may take. Past it the run slows down, so that the window does not.
const FRAME_BUDGET: Duration = Duration::from_millis(12);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Venue {
    #[default]
    Arena,
    Bench,
}

/// A revision of the document, and the scenario or behaviour to run from it.
type Version = (u64, Id);

struct Prepared {
    what: Id,
    project: Arc<Project>,
    setup: Result<Setup, Vec<Finding>>,
}

/// The run in one venue, and the compiling that keeps it in step with the project.
#[derive(Default)]
struct Lane {
    track: Option<Track>,
    /// The scenario or behaviour that it runs.
    what: Option<Id>,
    /// An edited version, which waits for the run to restart.
    edited: Option<(Setup, Arc<Project>)>,
    /// Why the present version cannot run.
    errors: Vec<Finding>,
    asked: Option<Version>,
    job: Background<Prepared>,
}

impl Lane {
    fn has_begun(&self) -> bool {
        self.track.as_ref().is_some_and(|track| track.tick > 0)
    }

    fn follow(&mut self, ctx: &Context, venue: Venue, project: &Arc<Project>, wanted: Option<Version>) {
        if let Some(prepared) = self.job.poll() {
            self.take_in(prepared);
        }
        let Some((_, what)) = wanted else { return *self = Self::default() };
        if !self.job.is_busy() && std::mem::replace(&mut self.asked, wanted) != wanted {
            let project = project.clone();
            self.job.start(ctx, move || Prepared { what, setup: Setup::new(&project, venue, what), project });
        }
    }

    fn take_in(&mut self, Prepared { what, project, setup }: Prepared) {
        if self.what.replace(what) != Some(what) {
            self.track = None;
        }
        (self.edited, self.errors) = (None, Vec::new());
        match setup {
            Ok(setup) if self.track.as_ref().is_some_and(|track| track.runs_like(&setup, &project)) => {}
            Ok(setup) => self.edited = Some((setup, project)),
            Err(errors) => self.errors = errors,
        }
        if !self.has_begun() && (self.edited.is_some() || !self.errors.is_empty()) {
            self.restart();
        }
    }

    fn restart(&mut self) {
        let old = self.track.take();
        let same = old.as_ref().map(|track| (track.setup.clone(), track.project.clone()));
        // With errors there is no run to go back to, but the bench keeps what the designer has set on it.
        let keeps_old = |start: &(Setup, _)| self.errors.is_empty() || matches!(start.0, Setup::Bench(_));
        self.track = self.edited.take().or(same.filter(keeps_old)).map(|(setup, project)| Track::new(setup, project));
        if let (Some(Engine::Bench(old)), Some(Engine::Bench(new))) =
            (old.map(|track| track.engine), self.track.as_mut().map(|track| &mut track.engine))
        {
            bench::carry_over(&old, new);
        }
    }
}

pub struct Run {
    /// The agent in the arena whose nodes are lit. With none, the run chooses one.
    pub watched: Option<Thing>,
    /// Simulated seconds for each real one.
    pub speed: f32,
    venue: Venue,
    lanes: [Lane; 2],
    playing: bool,
    /// Simulated time that has passed but is less than a tick.
    owed_ms: f32,
    /// The behaviour for which the watched agent was last chosen.
    chosen_for: Option<Id>,
    bench_panel: bench::Drafts,
}

impl Default for Run {
    fn default() -> Self {
        let (venue, lanes, bench_panel) = Default::default();
        Self { watched: None, speed: 1.0, venue, lanes, playing: false, owed_ms: 0.0, chosen_for: None, bench_panel }
    }
}

impl Run {
    fn lane(&self) -> &Lane {
        &self.lanes[self.venue as usize]
    }

    fn lane_mut(&mut self) -> &mut Lane {
        &mut self.lanes[self.venue as usize]
    }

    fn track(&self) -> Option<&Track> {
        self.lane().track.as_ref()
    }

    fn agent(&self) -> Option<Thing> {
        if self.venue == Venue::Bench { Some(BENCH_AGENT) } else { self.watched }
    }

    pub fn light(&self, behaviour: Id, part: Id) -> Option<Light> {
        self.track()?.lights.get(&self.agent()?)?.get(behaviour, part)
    }

    /// What "Step node" has just come to.
    pub fn current(&self) -> Option<&Moment> {
        self.track()?.current.as_ref()
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// How many ticks have run. At 0, the run follows every edit.
    pub fn tick(&self) -> u64 {
        self.track().map_or(0, |track| track.tick)
    }

    pub fn venue(&self) -> Venue {
        self.venue
    }

    /// The arena and the bench each keep their run, and only one of them plays.
    pub fn set_venue(&mut self, venue: Venue) {
        self.playing &= std::mem::replace(&mut self.venue, venue) == venue;
    }

    /// There is none while the scenario has errors, or there is no scenario.
    pub fn world(&self) -> Option<&World> {
        match &self.lanes[Venue::Arena as usize].track.as_ref()?.engine {
            Engine::Arena(world) => Some(world),
            Engine::Bench(_) => None,
        }
    }

    pub fn world_mut(&mut self) -> Option<&mut World> {
        match &mut self.lanes[Venue::Arena as usize].track.as_mut()?.engine {
            Engine::Arena(world) => Some(world),
            Engine::Bench(_) => None,
        }
    }

    pub fn reset(&mut self) {
        self.playing = false;
        self.lane_mut().restart();
    }

    pub(super) fn is_preparing(&self) -> bool {
        self.lanes.iter().any(|lane| lane.job.is_busy())
    }

    fn play_for(&mut self, seconds: f32) {
        let began = Instant::now();
        self.owed_ms += seconds * 1000.0 * self.speed;
        let Some(track) = &mut self.lanes[self.venue as usize].track else { return self.playing = false };
        while self.owed_ms >= TICK_MS as f32 && began.elapsed() < FRAME_BUDGET {
            track.step_tick();
            self.owed_ms -= TICK_MS as f32;
        }
        self.owed_ms %= TICK_MS as f32;
        self.playing = !track.is_over();
    }

    /// Keeps the watched agent, unless it is gone or does not run a behaviour that has just been opened.
    fn choose_agent(&mut self, open: Option<Id>) {
        let Some(world) = self.world() else { return };
        let runs_it = |thing: &Thing| {
            let mut behaviours = world.agent(*thing).into_iter().flat_map(|it| &it.program().definition().behaviours);
            behaviours.any(|behaviour| Id::parse(&behaviour.id) == open)
        };
        let present = self.watched.filter(|&thing| world.agent(thing).is_some());
        if present.is_none() && self.watched.is_some() && self.tick() > 0 && self.chosen_for == open {
            return;
        }
        if present.is_none() || self.chosen_for != open {
            let fitting = present.filter(runs_it).or_else(|| world.agents().find(runs_it));
            (self.watched, self.chosen_for) = (fitting.or(present).or(world.agents().next()), open);
        }
    }
}

impl Workspace {
    /// Takes in edits. The bench follows the open behaviour until its run has begun.
    pub(super) fn prepare_run(&mut self, ctx: &Context) {
        let (project, revision) = (self.project(), self.document.revision());
        match self.active_panel {
            _ if self.scenario.is_none() && self.run.venue == Venue::Arena => {
                self.run.set_venue(Venue::Bench);
                self.panels_to_show.push(Panel::Bench);
            }
            Panel::Arena if self.scenario.is_some() => self.run.set_venue(Venue::Arena),
            Panel::Bench => self.run.set_venue(Venue::Bench),
            _ => {}
        }
        let outermost = self.trail.first().or(self.location.as_ref()).map(|location| location.behaviour);
        let on_bench = self.run.venue == Venue::Bench;
        let [arena, bench] = &mut self.run.lanes;
        let pinned = bench.what.filter(|&id| bench.has_begun() && project.behaviour(id).is_some());
        arena.follow(ctx, Venue::Arena, &project, self.scenario.map(|id| (revision, id)));
        if on_bench {
            bench.follow(ctx, Venue::Bench, &project, pinned.or(outermost).map(|id| (revision, id)));
        } else if let Some(prepared) = bench.job.poll() {
            bench.take_in(prepared);
        }
        self.run.choose_agent(self.location.map(|location| location.behaviour));
    }

    /// Runs once in every frame.
    pub(super) fn advance_run(&mut self, ctx: &Context) {
        if self.run.playing {
            self.restart_if_edited();
            self.run.play_for(ctx.input(|input| input.stable_dt).min(0.25));
            if self.run.track().is_some_and(Track::is_over) {
                self.notify("The scenario has ended.");
            }
            ctx.request_repaint();
        }
    }

    fn restart_if_edited(&mut self) {
        if self.run.lane().edited.is_some() {
            self.run.lane_mut().restart();
            self.notify("The run has restarted with your edit.");
        }
    }

    /// Makes sure that what is about to run is what is drawn. False, with the reason shown, if nothing can run.
    fn ready_to_run(&mut self, ctx: &Context) -> bool {
        // The job under way may be for an earlier revision, and then a second one is needed.
        for _ in 0..2 {
            self.prepare_run(ctx);
            let lane = self.run.lane_mut();
            if let Some(prepared) = lane.job.finish() {
                lane.take_in(prepared);
            }
        }
        self.restart_if_edited();
        let lane = self.run.lane();
        if !lane.errors.is_empty() && !lane.has_begun() {
            let errors = lane.errors.clone();
            self.later(move |editor, _| editor.refuse_for_errors("This cannot run yet".into(), &errors));
            return false;
        }
        lane.track.is_some()
    }

    pub(super) fn play_or_pause(&mut self, ctx: &Context) {
        if self.run.track().is_some_and(Track::is_over) {
            self.run.reset();
        }
        self.run.playing = !self.run.playing && self.ready_to_run(ctx);
    }

    pub(super) fn step_tick(&mut self, ctx: &Context) {
        self.run.playing = false;
        if self.ready_to_run(ctx) {
            self.run.lane_mut().track.iter_mut().for_each(Track::step_tick);
        }
    }

    /// The diagram follows, into calls and nested states.
    pub(super) fn step_node(&mut self, ctx: &Context) {
        self.run.playing = false;
        if !self.ready_to_run(ctx) {
            return;
        }
        let agent = self.run.agent().unwrap_or(BENCH_AGENT);
        self.run.lane_mut().track.iter_mut().for_each(|track| track.step_node(agent));
        if let Some(&moment) = self.run.current().filter(|moment| self.project().behaviour(moment.behaviour).is_some())
        {
            let before = (self.active_panel, self.staging);
            self.descend(Location::top_of(moment.behaviour));
            self.reveal(moment.behaviour, Some(moment.part));
            (self.active_panel, self.staging) = before;
        }
    }
}
