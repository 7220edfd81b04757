//! Running the project, in the arena or on the bench.
//!
//! Every run is a recording. An edit applies at the tick on show, and what lay after that becomes the ghost. While
//! the project has errors, the last good version goes on.

pub(super) mod bench;
mod commands;
mod lane;
mod lights;
pub(super) mod log;
mod moving;
pub(super) mod transport;
pub(super) mod values;

pub use commands::*;
use egui::Context;
use ethogram_core::arena::{Input, World};
use ethogram_core::project::{self, Given, Id};
use ethogram_core::recording::{ON_BENCH, Recording};
use ethogram_runtime::Thing;
use lane::Lane;
use lights::Lights;
pub use lights::{Light, Moment};
use moving::Pace;
pub(super) use values::live_values;

use super::background::Background;
use super::watch::breakpoints::BreakpointList;
use super::{Editor, Panel, Workspace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Venue {
    #[default]
    Arena,
    Bench,
}

/// What an errand does with its result, once the editor is at hand again.
pub(super) type Delivery = Box<dyn FnOnce(&mut Editor, &Context) + Send>;

pub struct Run {
    /// The agent in the arena whose nodes are lit. With none, the run chooses one.
    pub watched: Option<Thing>,
    /// It has just been chosen outside the arena, which takes this and selects it.
    pub(super) newly_watched: Option<Thing>,
    /// Simulated seconds for each real one.
    pub speed: f32,
    pub(super) breakpoints: BreakpointList,
    venue: Venue,
    lanes: [Lane; 2],
    pace: Pace,
    /// Simulated time that has passed but is less than a tick.
    owed_ms: f32,
    /// The behaviour for which the watched agent was last chosen.
    chosen_for: Option<Id>,
    lights: Lights,
    /// Saving, opening or simulating a run, with what the status bar says meanwhile.
    errand: (Background<Delivery>, &'static str),
    bench_panel: bench::Drafts,
    log_panel: log::Filter,
}

impl Default for Run {
    fn default() -> Self {
        let (breakpoints, venue, lanes, pace, lights, errand, bench_panel, log_panel) = Default::default();
        let (watched, speed, owed_ms, chosen_for) = (None, 1.0, 0.0, None);
        Self {
            watched,
            newly_watched: None,
            speed,
            breakpoints,
            venue,
            lanes,
            pace,
            owed_ms,
            chosen_for,
            lights,
            errand,
            bench_panel,
            log_panel,
        }
    }
}

impl Run {
    fn lane(&self) -> &Lane {
        &self.lanes[self.venue as usize]
    }

    fn lane_mut(&mut self) -> &mut Lane {
        &mut self.lanes[self.venue as usize]
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.lane().recording.as_ref()
    }

    /// Whether there is anything to rewind.
    pub fn has_begun(&self) -> bool {
        self.lane().has_begun()
    }

    pub(super) fn watch(&mut self, agent: Thing) {
        (self.watched, self.newly_watched) = (Some(agent), Some(agent));
    }

    /// Turns to an agent that runs the open behaviour, if the watched one does not.
    pub(super) fn reconsider_agent(&mut self) {
        self.chosen_for = None;
    }

    /// The agent whose nodes are lit.
    pub fn agent(&self) -> Option<Thing> {
        if self.venue == Venue::Bench { Some(ON_BENCH) } else { self.watched }
    }

    /// It differs whenever what has been recorded does, other than by growing.
    pub(super) fn generation(&self) -> (Venue, usize) {
        (self.venue, self.lane().generation())
    }

    /// The earliest tick that has changed since a generation.
    pub(super) fn changed_since(&self, (venue, generation): (Venue, usize)) -> Option<u32> {
        if venue == self.venue { self.lane().changed_since(generation) } else { Some(0) }
    }

    pub fn is_playing(&self) -> bool {
        self.pace != Pace::Paused
    }

    /// How many ticks have run up to the one on show.
    pub fn tick(&self) -> u64 {
        self.recording().map_or(0, |recording| recording.tick().into())
    }

    pub fn venue(&self) -> Venue {
        self.venue
    }

    /// The arena and the bench each keep their run, and only one of them plays.
    pub fn set_venue(&mut self, venue: Venue) {
        if std::mem::replace(&mut self.venue, venue) != venue {
            self.pace = Pace::Paused;
        }
    }

    /// There is none while the scenario has errors, or there is no scenario.
    pub fn world(&self) -> Option<&World> {
        self.lanes[Venue::Arena as usize].recording.as_ref()?.now().world()
    }

    fn is_over(&self) -> bool {
        let has_ended = |it: &Recording| {
            it.tick() == it.journal().end() && (it.is_film() || it.now().world().is_some_and(World::is_over))
        };
        self.recording().is_some_and(has_ended)
    }

    pub(super) fn pause(&mut self) {
        self.pace = Pace::Paused;
    }

    pub fn reset(&mut self) {
        self.reset_with(None);
    }

    pub(super) fn reset_with(&mut self, seed: Option<u64>) {
        self.pace = Pace::Paused;
        self.lane_mut().restart(seed);
    }

    pub(super) fn forget_ghost(&mut self) {
        self.lane_mut().recording.iter_mut().for_each(Recording::forget_ghost);
    }

    pub(super) fn is_preparing(&self) -> bool {
        self.lanes.iter().any(|lane| lane.job.is_busy()) || self.errand.0.is_busy()
    }

    /// Does slow work on another thread, and then what that answers.
    pub(super) fn run_errand(
        &mut self,
        ctx: &Context,
        doing: &'static str,
        work: impl FnOnce() -> Delivery + Send + 'static,
    ) {
        self.errand.0.start(ctx, work);
        self.errand.1 = doing;
    }

    /// The tick from which a recording that was opened would go differently if it were simulated now.
    pub(super) fn rerun_differs_at(&self) -> Option<u32> {
        self.lane().rerun.as_ref()?.ghost()?.first_difference
    }

    /// Takes the simulation of the film on show: at once if it went the same way, and otherwise when asked to.
    pub(super) fn offer_rerun(&mut self, generation: (Venue, usize), rerun: Recording) {
        if generation == self.generation() {
            self.lane_mut().rerun = Some(rerun);
            if self.rerun_differs_at().is_none() {
                self.take_rerun();
            }
        }
    }

    pub(super) fn take_rerun(&mut self) {
        let tick = self.tick() as u32;
        if let Some(mut rerun) = self.lane_mut().rerun.take() {
            rerun.seek(tick);
            self.lane_mut().adopt(rerun);
        }
    }

    /// Keeps the watched agent, unless it is gone or does not run a behaviour that has just been opened.
    fn choose_agent(&mut self, open: Option<Id>) {
        let Some(recording) = &self.lanes[Venue::Arena as usize].recording else { return };
        let journal = recording.journal();
        let known = self.watched.filter(|&thing| journal.agents().any(|agent| agent.0 == thing));
        if known.is_some() && self.chosen_for == open {
            return;
        }
        let runs_it = |thing: &Thing| {
            let recorded = || Some(journal.latest(*thing, journal.end(), |_| true)?.outline().program());
            let program = recording.now().agent(*thing).map(|agent| agent.program()).or_else(recorded);
            program
                .is_some_and(|it| it.definition().behaviours.iter().any(|behaviour| Id::parse(&behaviour.id) == open))
        };
        let agents = || journal.agents().map(|agent| agent.0);
        let fitting = known.filter(runs_it).or_else(|| agents().find(runs_it));
        (self.watched, self.chosen_for) = (fitting.or(known).or(agents().next()), open);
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
        let outermost = self.trail.first().or(self.location.as_ref()).map(|it| project::Venue::Bench(it.behaviour));
        let on_bench = self.run.venue == Venue::Bench;
        let [arena, bench] = &mut self.run.lanes;
        let exists =
            |venue: &project::Venue| matches!(*venue, project::Venue::Bench(id) if project.behaviour(id).is_some());
        let pinned = bench.venue().filter(|venue| bench.has_begun() && exists(venue));
        arena.follow(ctx, &project, self.scenario.map(|id| (revision, project::Venue::Scenario(id))));
        if on_bench {
            bench.follow(ctx, &project, pinned.or(outermost).map(|venue| (revision, venue)));
        } else if let Some(prepared) = bench.job.poll() {
            bench.take_in(prepared);
        }
        if std::mem::take(&mut self.run.lane_mut().has_restarted) {
            self.notify("The run cannot carry on from here with that edit, so it has gone back to its start.");
        }
        if let Some(deliver) = self.run.errand.0.poll() {
            self.later(deliver);
            ctx.request_repaint();
        }
        self.run.choose_agent(self.location.map(|location| location.behaviour));
        if self.run.relight() {
            ctx.request_repaint();
        }
    }

    /// Shows a run that was made elsewhere: by a test, a game or a colleague.
    pub(super) fn adopt_run(&mut self, recording: Recording, agent: Option<Thing>) {
        let (venue, panel) = match recording.edition().venue {
            project::Venue::Scenario(id) => {
                self.scenario = Some(id);
                (Venue::Arena, Panel::Arena)
            }
            project::Venue::Bench(_) => (Venue::Bench, Panel::Bench),
        };
        let program = agent.and_then(|agent| recording.now().agent(agent)).map(|agent| agent.program().definition());
        if let Some(main) = program.and_then(|definition| Id::parse(&definition.behaviours[0].id)) {
            self.open(super::Location::top_of(main));
        }
        self.run.set_venue(venue);
        self.run.pace = Pace::Paused;
        agent.filter(|_| venue == Venue::Arena).into_iter().for_each(|agent| self.run.watch(agent));
        self.run.lane_mut().adopt(recording);
        self.panels_to_show.push(Panel::Timeline);
        self.show(panel);
    }

    /// Does something to the arena's run at the tick on show.
    pub fn give_in_arena(&mut self, input: &Input) {
        if let Some(given) = self.run.world().and_then(|world| Given::in_arena(world, input)) {
            self.give(Venue::Arena, input.thing, given);
        }
    }

    fn give(&mut self, venue: Venue, thing: Thing, given: Given) {
        let lane = &mut self.run.lanes[venue as usize];
        match lane.recording.as_mut().map(|recording| recording.give(thing, given).map(|()| recording.tick())) {
            Some(Ok(tick)) => lane.note_change(tick),
            Some(Err(why)) => self.notify(why),
            None => {}
        }
    }
}
