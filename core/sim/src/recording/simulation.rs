//! The arena and the bench behind one face, so that all that debugs a run works in both.

use std::sync::Arc;
use std::time::Duration;

use ethogram_compiler::compile::{Compiled, compile_with_map};
use ethogram_compiler::finding::{Finding, Site};
use ethogram_compiler::source_map::SourceMap;
use ethogram_model::project::{Project, Venue};
use ethogram_runtime::{Agent, Program, SensorId, Thing, Value};

use super::mark::mix;
use crate::arena::{Message, Note, Stage, TICK_MS, Watcher, World};
use crate::bench::{Bench, CallKind, Reading, USUAL_TICK, allies_on_bench};

/// The bench's one agent.
pub const ON_BENCH: Thing = Thing(1);

/// One version of a project, made ready to run in one venue.
#[derive(Clone)]
pub struct Edition {
    pub project: Arc<Project>,
    pub venue: Venue,
    ready: Ready,
    /// On the bench, the tables that its behaviour teams up with.
    allies: Vec<Program>,
}

#[derive(Clone)]
enum Ready {
    Stage(Arc<Stage>),
    Bench(Compiled),
}

impl Edition {
    pub fn new(project: &Arc<Project>, venue: Venue) -> Result<Self, Vec<Finding>> {
        let gone = |what: &str| {
            vec![Finding::error(
                "unknown-name",
                Site::default(),
                format!("The {what} no longer exists."),
                "Choose another.",
            )]
        };
        let ready = match venue {
            Venue::Scenario(id) => {
                let scenario = project.scenarios.iter().find(|it| it.id == id).ok_or_else(|| gone("scenario"))?;
                Ready::Stage(Stage::new(project, scenario)?)
            }
            Venue::Bench(id) => {
                let behaviour = project.behaviour(id).ok_or_else(|| gone("behaviour"))?;
                Ready::Bench(compile_with_map(project, Some(&behaviour.name))?)
            }
        };
        Ok(Self { project: Arc::clone(project), venue, ready, allies: allies_on_bench(project, venue) })
    }

    /// One that can show a recording even if its project no longer compiles.
    pub(super) fn for_viewing(project: Arc<Project>, venue: Venue, recorded: Option<&Compiled>) -> Option<Self> {
        let ready = Self::new(&project, venue).ok().map(|edition| edition.ready).or_else(|| {
            let Venue::Scenario(_) = venue else { return recorded.cloned().map(Ready::Bench) };
            let mut bare = Project { bindings: Default::default(), ..Project::clone(&project) };
            bare.characters.iter_mut().for_each(|character| (character.behaviour, character.keys) = Default::default());
            for scenario in &mut bare.scenarios {
                (scenario.things, scenario.rules, scenario.measures) = Default::default();
            }
            Self::new(&Arc::new(bare), venue).ok().map(|edition| edition.ready)
        })?;
        Some(Self { allies: allies_on_bench(&project, venue), project, venue, ready })
    }

    pub fn begin(&self, seed: u64) -> Simulation {
        match &self.ready {
            Ready::Stage(stage) => Simulation::Arena(Box::new(World::new(stage, seed))),
            Ready::Bench(compiled) => {
                let mut simulation = Simulation::on_bench(Agent::new(&compiled.program, seed), compiled);
                if let Simulation::Bench(run) = &mut simulation {
                    run.bench.form_team(&self.allies, seed);
                }
                simulation
            }
        }
    }

    /// The bench with an agent of its program that is already under way. There is none in the arena.
    pub(super) fn begin_with(&self, agent: Agent) -> Option<Simulation> {
        match &self.ready {
            Ready::Stage(_) => None,
            Ready::Bench(compiled) => Some(Simulation::on_bench(agent, compiled)),
        }
    }

    pub fn programs(&self) -> Vec<&Program> {
        match &self.ready {
            Ready::Stage(stage) => stage.programs().collect(),
            Ready::Bench(compiled) => vec![&compiled.program],
        }
    }

    /// Whether they differ only in what no run depends on, such as the layout.
    pub fn runs_like(&self, other: &Self) -> bool {
        let same_setting = match (&self.ready, &other.ready) {
            (Ready::Stage(a), Ready::Stage(b)) => {
                let (ours, theirs) = (&self.project, &other.project);
                a.scenario() == b.scenario() && ours.characters == theirs.characters && ours.bindings == theirs.bindings
            }
            _ => self.allies == other.allies,
        };
        self.venue == other.venue && same_setting && self.programs() == other.programs()
    }

    /// Whether a run of this one can carry on as a run of the other.
    pub fn can_become(&self, other: &Self) -> bool {
        match (&self.ready, &other.ready) {
            (Ready::Stage(ours), Ready::Stage(theirs)) => self.venue == other.venue && ours.can_become(theirs),
            _ => self.venue == other.venue,
        }
    }
}

#[derive(Clone)]
pub struct BenchRun {
    pub bench: Bench,
    source_map: Arc<SourceMap>,
    pub(super) ticks: u32,
    pub(super) tick_length: Duration,
    pub(super) elapsed: Duration,
    /// After this tick only the inputs are known, and the agent is not run.
    pub(super) known_until: u32,
}

impl BenchRun {
    fn knows_agent(&self) -> bool {
        self.ticks <= self.known_until
    }
}

/// Plain data: a clone carries on exactly as the original does.
#[derive(Clone)]
pub enum Simulation {
    Arena(Box<World>),
    Bench(Box<BenchRun>),
}

impl Simulation {
    fn on_bench(agent: Agent, compiled: &Compiled) -> Self {
        let bench = Bench { agent: agent.clone(), ..Bench::new(agent.program()) };
        let source_map = Arc::clone(&compiled.source_map);
        Self::Bench(Box::new(BenchRun {
            bench,
            source_map,
            ticks: 0,
            tick_length: USUAL_TICK,
            elapsed: Duration::ZERO,
            known_until: u32::MAX,
        }))
    }

    pub fn world(&self) -> Option<&World> {
        if let Self::Arena(world) = self { Some(world) } else { None }
    }

    pub fn bench(&self) -> Option<&Bench> {
        if let Self::Bench(run) = self { Some(&run.bench) } else { None }
    }

    pub fn ticks(&self) -> u32 {
        match self {
            Self::Arena(world) => world.ticks(),
            Self::Bench(run) => run.ticks,
        }
    }

    pub fn elapsed_ms(&self) -> u64 {
        match self {
            Self::Arena(world) => u64::from(world.ticks()) * TICK_MS,
            Self::Bench(run) => run.elapsed.as_millis().try_into().unwrap_or(u64::MAX),
        }
    }

    /// Whether a run of this length has more to go. Ticks that take no time count as a millisecond.
    pub fn has_time_left(&self, seconds: f64) -> bool {
        (self.elapsed_ms().max(self.ticks().into()) as f64) < (seconds * 1000.0).round()
    }

    /// Whether a rule has ended it, so that it can take no more ticks.
    pub fn was_ended(&self) -> bool {
        self.world().is_some_and(World::was_ended)
    }

    pub fn tick(&mut self, watcher: &mut impl Watcher) {
        match self {
            Self::Arena(world) => world.tick_watched(watcher),
            Self::Bench(run) => {
                run.ticks += 1;
                if run.knows_agent() {
                    watcher.watches(ON_BENCH);
                    run.bench.tick(run.tick_length, watcher);
                } else {
                    run.bench.skip_tick();
                }
                run.elapsed = run.elapsed.saturating_add(run.tick_length);
            }
        }
    }

    /// Agents keep their variables and the running nodes that still exist.
    pub(super) fn reload(&mut self, edition: &Edition) {
        match (self, &edition.ready) {
            (Self::Arena(world), Ready::Stage(stage)) => world.reload(stage),
            (Self::Bench(run), Ready::Bench(compiled)) => {
                run.bench.reload(&compiled.program);
                run.bench.reform_team(&edition.allies);
                run.source_map = Arc::clone(&compiled.source_map);
            }
            _ => {}
        }
    }

    pub fn agents(&self) -> Vec<Thing> {
        self.world().map_or_else(|| vec![ON_BENCH], |world| world.agents().collect())
    }

    pub(super) fn things_after(&self, last: Thing) -> Vec<Thing> {
        let Some(bodies) = self.world().map(World::bodies) else {
            return Vec::from_iter((last < ON_BENCH).then_some(ON_BENCH));
        };
        bodies[bodies.partition_point(|body| body.figure.id <= last)..].iter().map(|body| body.figure.id).collect()
    }

    pub fn agent(&self, thing: Thing) -> Option<&Agent> {
        match self {
            Self::Arena(world) => world.agent(thing),
            Self::Bench(run) => run.knows_agent().then_some(&run.bench.agent),
        }
    }

    /// Whether one of an agent's parameters has been set in the run, and so does not follow the project.
    pub fn is_set_by_hand(&self, thing: Thing, parameter: &str) -> bool {
        let placed = self.world().and_then(|world| world.placed_value(thing, parameter));
        let is_set =
            |agent: &Agent| agent.is_parameter_set(parameter) == Some(true) && agent.variable(parameter) != placed;
        self.agent(thing).is_some_and(is_set)
    }

    /// For the program that an agent runs.
    pub fn source_map(&self, thing: Thing) -> Option<&Arc<SourceMap>> {
        match self {
            Self::Arena(world) => world.stage().source_map(world.agent(thing)?.program()),
            Self::Bench(run) => Some(&run.source_map),
        }
    }

    pub fn label(&self, thing: Thing) -> String {
        match self {
            Self::Arena(world) => world.label(thing),
            Self::Bench(run) => run.bench.agent.program().name().to_owned(),
        }
    }

    /// What a sensor answers to an agent now. It has no effects.
    pub fn sense(&self, thing: Thing, sensor: SensorId, arguments: &[Value]) -> Value {
        match self {
            Self::Arena(world) => world.read(thing, sensor, arguments).unwrap_or_default(),
            Self::Bench(run) => match run.bench.host.reading(sensor, arguments) {
                Some(Reading::Value(value)) => *value,
                _ => Value::Nothing,
            },
        }
    }

    pub fn list(&self, thing: Thing, sensor: SensorId, arguments: &[Value]) -> Vec<Thing> {
        match self {
            Self::Arena(world) => world.list(thing, sensor, arguments),
            Self::Bench(run) => match run.bench.host.reading(sensor, arguments) {
                Some(Reading::Things(things)) => things.clone(),
                _ => Vec::new(),
            },
        }
    }

    pub fn measures(&self) -> Vec<(&str, f64)> {
        self.world().map_or_else(Vec::new, World::measures)
    }

    /// The numbers by which a run is judged: the scenario's measures, or on the bench, the number variables.
    pub fn outcomes(&self) -> Vec<(String, f64)> {
        let Some(Bench { agent, .. }) = self.bench() else {
            return self.measures().into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        };
        let (definition, main) = (agent.program().definition(), &agent.program().definition().behaviours[0]);
        let variables = main.scope.variables.iter().skip(main.parameters as usize).chain(&definition.agent.variables);
        let number = |name: &String| match agent.variable(name)? {
            Value::Whole(whole) => Some((name.clone(), whole.into())),
            // Through its shortest text, so that 0.1 is not widened to 0.10000000149.
            Value::Number(number) => Some((name.clone(), number.to_string().parse().ok()?)),
            _ => None,
        };
        variables.filter_map(|variable| number(&variable.name)).collect()
    }

    /// The logs, failures and faults of the last tick. On the bench, also what was started, stopped and sent.
    pub fn notes(&self) -> Vec<Note> {
        let host = match self {
            Self::Arena(world) => return world.notes().to_vec(),
            Self::Bench(run) => &run.bench.host,
        };
        let sent = host.sent.iter().map(|sent| format!("send {}", host.program().event_name(sent.0.id())));
        let calls = host.calls.iter().filter(|call| call.kind != CallKind::Update);
        let calls = calls.map(|call| call.as_traced(host.program().definition()));
        let logs = calls.chain(sent).chain(host.logs.iter().cloned()).map(Message::Log);
        let faults = host.faults.iter().cloned().map(Message::Fault);
        logs.chain(faults).map(|message| Note { thing: ON_BENCH, message }).collect()
    }

    /// A hash of its whole state.
    pub fn hash(&self) -> u64 {
        match self {
            Self::Arena(world) => world.hash(),
            Self::Bench(run) => {
                let running = run.bench.host.running.iter().map(|action| action.handle.0);
                running.fold(mix(run.bench.agent.digest(), run.ticks.into()), mix)
            }
        }
    }

    /// About how much memory a clone takes.
    pub(super) fn bytes(&self) -> usize {
        const BODY: usize = 160;
        const MIND: usize = 1200;
        let Self::Arena(world) = self else { return 4 * MIND };
        let mind = |thing| {
            let sightings = world.knowledge(thing).map_or(0, |knowledge| size_of_val(knowledge.sightings()));
            MIND + sightings + size_of_val(world.planned_path(thing))
        };
        size_of::<ethogram_runtime::internal::table::Council>() * world.squads().len()
            + world.bodies().len() * BODY
            + world.agents().map(mind).sum::<usize>()
    }
}
