//! Running the project, in the arena or on the bench.
//!
//! Every run is a recording. An edit applies at the tick on show, and what lay after that becomes the ghost. While
//! the project has errors, the last good version goes on.

pub mod breakpoints;
mod lights;
mod moving;
mod runner;
pub mod values;

use egui::Context;
use ethogram_core::arena::{Input, World};
use ethogram_core::finding::Finding;
use ethogram_core::project::{self, Given, Id};
use ethogram_core::recording::{ON_BENCH, Recording, given};
use ethogram_runtime::Thing;

use self::breakpoints::BreakpointList;
use self::lights::Lights;
use self::moving::Playback;
use self::runner::Runner;
use super::{Location, Panel, Workspace};
pub use moving::{SPEEDS, StepKind, step_speed};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VenueKind {
    #[default]
    Arena,
    Bench,
}

pub struct Run {
    /// The agent in the arena whose nodes are lit. With none, the run chooses one.
    pub watched: Option<Thing>,

    /// Simulated seconds for each real one.
    pub speed: f32,
    pub breakpoints: BreakpointList,
    venue: VenueKind,
    runners: [Runner; 2],
    playback: Playback,
    /// Simulated time that has passed but is less than a tick.
    owed_ms: f32,
    /// The behaviour for which the watched agent was last chosen.
    chosen_for: Option<Id>,
    lights: Lights,
}

impl Default for Run {
    fn default() -> Self {
        Self {
            watched: None,
            speed: 1.0,
            breakpoints: BreakpointList::default(),
            venue: VenueKind::default(),
            runners: Default::default(),
            playback: Playback::default(),
            owed_ms: 0.0,
            chosen_for: None,
            lights: Lights::default(),
        }
    }
}

impl Run {
    fn runner(&self) -> &Runner {
        &self.runners[self.venue as usize]
    }

    fn runner_mut(&mut self) -> &mut Runner {
        &mut self.runners[self.venue as usize]
    }

    pub fn recording(&self) -> Option<&Recording> {
        self.runner().recording.as_ref()
    }

    /// Whether there is anything to rewind.
    pub fn has_begun(&self) -> bool {
        self.runner().has_begun()
    }

    /// Turns to an agent that runs the open behaviour, if the watched one does not.
    pub fn reconsider_agent(&mut self) {
        self.chosen_for = None;
    }

    /// The agent whose nodes are lit.
    pub fn agent(&self) -> Option<Thing> {
        if self.venue == VenueKind::Bench { Some(ON_BENCH) } else { self.watched }
    }

    /// It differs whenever what has been recorded does, other than by growing.
    pub fn generation(&self) -> (VenueKind, usize) {
        (self.venue, self.runner().generation())
    }

    /// The earliest tick that has changed since a generation.
    pub fn changed_since(&self, (venue, generation): (VenueKind, usize)) -> Option<u32> {
        if venue == self.venue { self.runner().changed_since(generation) } else { Some(0) }
    }

    pub fn is_playing(&self) -> bool {
        self.playback != Playback::Paused
    }

    /// How many ticks have run up to the one on show.
    pub fn tick(&self) -> u64 {
        self.recording().map_or(0, |recording| recording.tick().into())
    }

    pub fn venue(&self) -> VenueKind {
        self.venue
    }

    /// The arena and the bench each keep their run, and only one of them plays.
    pub fn set_venue(&mut self, venue: VenueKind) {
        if std::mem::replace(&mut self.venue, venue) != venue {
            self.playback = Playback::Paused;
        }
    }

    /// There is none while the scenario has errors, or there is no scenario.
    pub fn world(&self) -> Option<&World> {
        self.runners[VenueKind::Arena as usize].recording.as_ref()?.now().world()
    }

    /// Why the present version of the project cannot run.
    pub fn errors(&self) -> &[Finding] {
        &self.runner().errors
    }

    pub fn is_over(&self) -> bool {
        let has_ended = |it: &Recording| {
            it.tick() == it.journal().end() && (it.is_film() || it.now().world().is_some_and(World::is_over))
        };
        self.recording().is_some_and(has_ended)
    }

    pub fn pause(&mut self) {
        self.playback = Playback::Paused;
    }

    pub fn reset(&mut self) {
        self.reset_with(None);
    }

    pub fn reset_with(&mut self, seed: Option<u64>) {
        self.playback = Playback::Paused;
        self.runner_mut().restart(seed);
    }

    pub fn forget_ghost(&mut self) {
        self.runner_mut().recording.iter_mut().for_each(Recording::forget_ghost);
    }

    pub fn is_preparing(&self) -> bool {
        self.runners.iter().any(|runner| runner.job.is_busy())
    }

    /// The tick from which a recording that was opened would go differently if it were simulated now.
    pub fn rerun_differs_at(&self) -> Option<u32> {
        self.runner().rerun.as_ref()?.ghost()?.first_difference
    }

    /// Takes the simulation of the film on show: at once if it went the same way, and otherwise when asked to.
    pub fn offer_rerun(&mut self, generation: (VenueKind, usize), rerun: Recording) {
        if generation == self.generation() {
            self.runner_mut().rerun = Some(rerun);
            if self.rerun_differs_at().is_none() {
                self.take_rerun();
            }
        }
    }

    pub fn take_rerun(&mut self) {
        let tick = self.tick() as u32;
        if let Some(mut rerun) = self.runner_mut().rerun.take() {
            rerun.seek(tick);
            self.runner_mut().adopt(rerun);
        }
    }

    /// Keeps the watched agent, unless it is gone or does not run a behaviour that has just been opened.
    fn choose_agent(&mut self, open: Option<Id>) {
        let Some(recording) = &self.runners[VenueKind::Arena as usize].recording else { return };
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
    pub fn prepare_run(&mut self, ctx: &Context) {
        let (project, revision) = (self.project(), self.document.revision());
        match self.active_panel {
            _ if self.scenario.is_none() && self.run.venue == VenueKind::Arena => {
                self.run.set_venue(VenueKind::Bench);
                self.raise(Panel::Bench);
            }
            Panel::Arena if self.scenario.is_some() => self.run.set_venue(VenueKind::Arena),
            Panel::Bench => self.run.set_venue(VenueKind::Bench),
            _ => {}
        }
        let outermost = self.trail.first().or(self.location.as_ref()).map(|it| project::Venue::Bench(it.behaviour));
        let on_bench = self.run.venue == VenueKind::Bench;
        let [arena, bench] = &mut self.run.runners;
        let exists =
            |venue: &project::Venue| matches!(*venue, project::Venue::Bench(id) if project.behaviour(id).is_some());
        let pinned = bench.venue().filter(|venue| bench.has_begun() && exists(venue));
        arena.follow(ctx, &project, self.scenario.map(|id| (revision, project::Venue::Scenario(id))));
        if on_bench {
            bench.follow(ctx, &project, pinned.or(outermost).map(|venue| (revision, venue)));
        } else if let Some(prepared) = bench.job.poll() {
            bench.take_in(prepared);
        }
        if std::mem::take(&mut self.run.runner_mut().has_restarted) {
            self.notify("The run cannot carry on from here with that edit, so it has gone back to its start.");
        }

        self.run.choose_agent(self.location.map(|location| location.behaviour));
        if self.run.relight() {
            ctx.request_repaint();
        }
    }

    /// Shows a run that was made elsewhere: by a test, a game or a colleague.
    pub fn adopt_run(&mut self, recording: Recording, agent: Option<Thing>) {
        let (venue, panel) = match recording.edition().venue {
            project::Venue::Scenario(id) => {
                self.scenario = Some(id);
                (VenueKind::Arena, Panel::Arena)
            }
            project::Venue::Bench(_) => (VenueKind::Bench, Panel::Bench),
        };
        let program = agent.and_then(|agent| recording.now().agent(agent)).map(|agent| agent.program().definition());
        if let Some(main) = program.and_then(|definition| Id::parse(&definition.behaviours[0].id)) {
            self.open(Location::top_of(main));
        }
        self.run.set_venue(venue);
        self.run.playback = Playback::Paused;
        self.run.runner_mut().adopt(recording);
        if let Some(agent) = agent.filter(|_| venue == VenueKind::Arena) {
            self.watch(agent);
        }
        self.raise(Panel::Timeline);
        self.show(panel);
    }

    /// Does something to the arena's run at the tick on show.
    pub fn give_in_arena(&mut self, input: &Input) {
        if let Some(given) = self.run.world().and_then(|world| given::in_arena(world, input)) {
            self.give(VenueKind::Arena, input.thing, given);
        }
    }

    pub fn give(&mut self, venue: VenueKind, thing: Thing, given: Given) {
        let runner = &mut self.run.runners[venue as usize];
        match runner.recording.as_mut().map(|recording| recording.give(thing, given).map(|()| recording.tick())) {
            Some(Ok(tick)) => runner.note_change(tick),
            Some(Err(why)) => self.notify(why),
            None => {}
        }
    }
}
