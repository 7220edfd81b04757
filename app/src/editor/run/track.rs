//! One run, in the arena or on the bench, with what it has lit and logged.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use ethogram_core::arena::{Note, NoteKind, Stage, World};
use ethogram_core::bench::{Bench, USUAL_TICK_MS};
use ethogram_core::check::Finding;
use ethogram_core::compile::compile;
use ethogram_core::project::{Id, Project};
use ethogram_runtime::{Agent, Happening, Program, Thing};

use super::Venue;
use super::lights::{Lights, Moment, Recorder};

const MOST_LOGGED: usize = 5000;
/// The seed of every run in the editor's arena, so that a restart shows the effect of an edit and nothing else.
const SEED: u64 = 1;
/// Stands for the bench's one agent.
pub(super) const BENCH_AGENT: Thing = Thing(0);

/// What a run starts from.
#[derive(Clone)]
pub(super) enum Setup {
    Arena(Arc<Stage>),
    Bench(Program),
}

impl Setup {
    /// `what` is a scenario for the arena, and a behaviour for the bench.
    pub fn new(project: &Project, venue: Venue, what: Id) -> Result<Self, Vec<Finding>> {
        let scenario = project.scenarios.iter().find(|scenario| scenario.id == what);
        match venue {
            Venue::Arena => Stage::new(project, scenario.ok_or_else(Vec::new)?).map(Self::Arena),
            Venue::Bench => {
                compile(project, Some(&project.behaviour(what).ok_or_else(Vec::new)?.name)).map(Self::Bench)
            }
        }
    }
}

pub(super) enum Engine {
    Arena(Box<World>),
    Bench(Box<Bench>),
}

pub(super) struct LogLine {
    pub tick: u64,
    pub who: String,
    pub text: String,
    pub is_fault: bool,
}

pub(super) struct Track {
    pub setup: Setup,
    /// The project as it was when the run began.
    pub project: Arc<Project>,
    pub engine: Engine,
    pub tick: u64,
    pub lights: HashMap<Thing, Lights>,
    pub log: VecDeque<LogLine>,
    /// What one agent did in the last tick that "Step node" has yet to show.
    unshown: VecDeque<(Thing, Moment)>,
    pub current: Option<Moment>,
}

impl Track {
    pub fn new(setup: Setup, project: Arc<Project>) -> Self {
        let engine = match &setup {
            Setup::Arena(stage) => Engine::Arena(Box::new(World::new(stage, SEED))),
            Setup::Bench(program) => Engine::Bench(Box::new(Bench::new(program))),
        };
        let (lights, log, unshown) = Default::default();
        Self { setup, project, engine, tick: 0, lights, log, unshown, current: None }
    }

    /// Whether it would go the same way from this other start. Moving a node, for one, changes nothing.
    pub fn runs_like(&self, setup: &Setup, project: &Project) -> bool {
        match (&self.setup, setup) {
            (Setup::Bench(own), Setup::Bench(other)) => own == other,
            (Setup::Arena(own), Setup::Arena(other)) => {
                let same_cast =
                    self.project.characters == project.characters && self.project.bindings == project.bindings;
                same_cast && own.scenario() == other.scenario() && own.programs().eq(other.programs())
            }
            _ => false,
        }
    }

    pub fn agent(&self, thing: Thing) -> Option<&Agent> {
        match &self.engine {
            Engine::Arena(world) => world.agent(thing),
            Engine::Bench(bench) => Some(&bench.agent),
        }
    }

    pub fn is_over(&self) -> bool {
        matches!(&self.engine, Engine::Arena(world) if world.is_over())
    }

    /// Shows the rest of a tick that is being stepped through, or else runs another.
    pub fn step_tick(&mut self) {
        if self.unshown.is_empty() {
            self.run_tick();
        }
        while self.show_next().is_some() {}
        self.current = None;
    }

    /// Goes on to the next thing that this agent does, running at most one tick.
    pub fn step_node(&mut self, agent: Thing) {
        let is_own = |entry: &(Thing, Moment)| entry.0 == agent;
        if !self.unshown.iter().any(is_own) {
            while self.show_next().is_some() {}
            self.run_tick();
        }
        self.current = None;
        while let Some((thing, moment)) = self.show_next() {
            let next = self.unshown.front().filter(|next| is_own(next)).map(|next| next.1);
            // A node that begins and ends at once is one step, and so is the way down to one that carries on.
            let goes_on = next.is_some_and(|next| match moment.happening {
                Happening::Began => next.part == moment.part,
                Happening::Resumed => next.part == moment.part || self.is_child(&moment, &next),
                _ => false,
            });
            if thing == agent && !goes_on {
                self.current = Some(moment);
                break;
            }
        }
        if !self.unshown.iter().any(is_own) {
            while self.show_next().is_some() {}
        }
    }

    fn is_child(&self, parent: &Moment, next: &Moment) -> bool {
        let node = self.project.behaviour(parent.behaviour).and_then(|it| it.tree()?.nodes.get(&parent.part));
        let has_it = node.is_some_and(|node| node.kind.children().iter().any(|child| child.1 == next.part));
        has_it || (next.path != parent.path && next.happening == Happening::Resumed)
    }

    fn show_next(&mut self) -> Option<(Thing, Moment)> {
        let (thing, moment) = self.unshown.pop_front()?;
        self.lights.entry(thing).or_default().show(&moment, &self.project);
        Some((thing, moment))
    }

    fn run_tick(&mut self) {
        if self.is_over() {
            return;
        }
        self.tick += 1;
        let tick = self.tick;
        match &mut self.engine {
            Engine::Arena(world) => {
                let unshown = &mut self.unshown;
                world.tick_telling(|thing, happening, place| {
                    unshown.extend(Moment::new(happening, place).map(|it| (thing, it)))
                });
                let line = |note: &Note| LogLine {
                    tick,
                    who: world.label(note.thing),
                    text: note.text.clone(),
                    is_fault: note.kind == NoteKind::Fault,
                };
                self.log.extend(world.notes().iter().map(line));
            }
            Engine::Bench(bench) => {
                let mut moments = Vec::new();
                bench.tick(USUAL_TICK_MS, &mut Recorder(&mut moments));
                self.unshown.extend(moments.into_iter().map(|moment| (BENCH_AGENT, moment)));
                let host = &bench.host;
                let calls = host.calls.iter().filter(|call| !call.starts_with("update ")).cloned();
                let sent = host.sent.iter().map(|(event, _)| format!("send {}", host.program().event_name(event.id())));
                let lines = calls.chain(sent).chain(host.logs.iter().cloned()).map(|text| (text, false));
                let lines = lines.chain(host.faults.iter().map(|text| (text.clone(), true)));
                self.log.extend(lines.map(|(text, is_fault)| LogLine { tick, who: String::new(), text, is_fault }));
            }
        }
        self.log.drain(..self.log.len().saturating_sub(MOST_LOGGED));
    }
}
