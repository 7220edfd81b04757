//! Running a behaviour with no arena: sensors are set, and actions finished, by hand or by a script.

mod call;
mod former;
mod game_recording;
mod host;
mod outputs;
mod script;
mod team;
mod trace;
mod values;

use std::time::Duration;

pub use call::{Call, CallKind};
use ethogram_runtime::{Agent, Elapsed, Event, Observer, Program, Status};
pub use game_recording::{Cutoff, GameRecording, RecordedTick, is_game_recording, read_game_recording};
pub use host::{BenchHost, Reading, RunningAction, SensorChange};
pub(crate) use outputs::read_output;
pub use outputs::{OutputValue, Outputs};
pub(crate) use script::tick as read_tick;
pub use script::{Script, ScriptError, TickInput, parse_script, parse_script_of};
pub(crate) use team::allies_on_bench;
pub use team::{BenchTeam, FIRST_MEMBER, TracedAgent};
pub(crate) use trace::event_json;
pub use trace::{TickTrace, Tracer};
pub(crate) use values::{arguments_text, from_json, milliseconds_in, tick_length, to_json};

/// The length of a tick that does not say.
pub const USUAL_TICK: Duration = Duration::from_millis(20);
/// The seed of a bench's agent, so that every trace of one script is the same.
pub const BENCH_SEED: u64 = 0;

/// An agent with a host that is set by hand. It is plain data, so a clone is a snapshot.
#[derive(Clone, Debug)]
pub struct Bench {
    pub agent: Agent,
    pub host: BenchHost,
    /// The events for the next tick.
    pub events: Vec<Event>,
    pub team: Option<Box<BenchTeam>>,
    /// With none it is never of a team, as in a game's recording, which holds what the game's team did.
    pub team_seed: Option<u64>,
}

impl Bench {
    pub fn new(program: &Program) -> Self {
        Self {
            agent: Agent::new(program, BENCH_SEED),
            host: BenchHost::new(program),
            events: Vec::new(),
            team: None,
            team_seed: None,
        }
    }

    /// Carries on with another version of the behaviour. What has been set stays, wherever it still means the same.
    pub fn reload(&mut self, program: &Program) {
        let old = self.agent.program().clone();
        self.agent.reload(program, &mut self.host);
        self.events = self.events.iter().filter_map(|event| crate::arena::renumbered(event, &old, program)).collect();
        self.host = self.host.carried_to(program);
    }

    /// Carries on with another agent of the same program.
    pub(crate) fn take_over(&mut self, agent: Agent) {
        self.host.running.retain(|_| agent.is_running());
        self.agent = agent;
    }

    /// Lets a tick's inputs go by without running the agent.
    pub(crate) fn skip_tick(&mut self) {
        self.host.begin_tick();
        self.events.clear();
        self.host.running.clear();
        self.host.end_tick();
    }

    pub fn tick(&mut self, elapsed: impl Elapsed, observer: &mut impl Observer) -> Status {
        self.host.begin_tick();
        if let Some(team) = &mut self.team {
            team.lead_in(elapsed, &mut self.agent, &self.events, &mut self.host);
        }
        let status = self.agent.tick_observed(elapsed, &std::mem::take(&mut self.events), &mut self.host, observer);
        self.host.end_tick();
        status
    }
}
