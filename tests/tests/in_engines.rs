//! Random behaviours must do inside each game engine what they do in the interpreter.
//!
//! `engines/test` builds the engines' puppets, and then runs these.

#[path = "all/saves/edits.rs"]
mod edits;

use std::convert::Infallible;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ethogram_core::bench::{BENCH_SEED, FIRST_MEMBER, TickTrace, Tracer};
use ethogram_core::{Project, compile};
use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Agent, Coordinator, Event, Host, Observer, Program, Status};
use ethogram_tests::random;
use ethogram_tracer::{Puppet, puppet_script};

const TICKS: usize = 40;
const TICKS_BETWEEN_SAVES: usize = 7;

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("ETHOGRAM_SEEDS") else { return 0..6 };
    let (first, end) = range.split_once("..").unwrap_or(("0", &range));
    first.parse().unwrap()..end.parse().unwrap()
}

/// It is never saved, so a save in the engine must change nothing.
struct Interpreted {
    agent: Agent,
    team: Option<Coordinator>,
}

impl Interpreted {
    fn new(program: &Program) -> Self {
        Self { agent: Agent::new(program, BENCH_SEED), team: Coordinator::new(program) }
    }

    fn reload(&mut self, program: &Program, host: &mut impl Host) {
        self.agent.reload(program, host);
        self.team = self.team.as_ref().map(|team| Coordinator::restore(program, &team.save()).unwrap());
    }
}

impl Engine for Interpreted {
    type Error = Infallible;

    fn run_tick(
        &mut self,
        elapsed: Duration,
        events: &[Event],
        host: &mut impl Host,
        _: &mut impl Observer,
    ) -> Result<Status, Infallible> {
        if let Some(team) = &mut self.team {
            team.consult(FIRST_MEMBER, &mut self.agent, events, host);
            team.revise(elapsed);
            team.instruct(FIRST_MEMBER, &mut self.agent);
        }
        Ok(self.agent.tick(elapsed, events, host))
    }
}

fn exported(project: &Project, path: PathBuf) -> (PathBuf, Program) {
    let json = ethogram_codegen::to_json(&compile(project, None).unwrap());
    std::fs::write(&path, &json).unwrap();
    (path, Program::from_json(&json).unwrap())
}

/// A running game cannot change what it offers, and a puppet keeps its behaviour and its team.
fn patched_for_the_same_game(project: &Project, seed: u64) -> Project {
    let mut patches = (seed..).step_by(1000).map(|seed| edits::patched(project, seed));
    let essence = |project: &Project| {
        let program = compile(project, None).unwrap();
        (project.model.clone(), program.definition().behaviours[0].id.clone(), program.has_team())
    };
    patches.find(|patched| essence(patched) == essence(project)).unwrap()
}

fn compare(script: &Path, project: &Project, seed: u64, context: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let (export, program) = exported(project, folder.path().join("first.json"));
    let (patch, patched) = exported(&patched_for_the_same_game(project, seed), folder.path().join("patch.json"));
    let mut interpreted = Interpreted::new(&program);
    let mut puppet = Puppet::start(script, &export, &program).unwrap();
    let mut calls = 0;
    for (release, is_last) in [(&program, false), (&patched, true)] {
        let [mut ours, mut theirs] = [(); 2].map(|()| Tracer::new(release));
        for (input, tick) in random::script(seed, release, TICKS).iter().zip(1..) {
            let Ok(expected) = ours.tick(&mut interpreted, input);
            let traced = theirs.tick(&mut puppet, input).unwrap_or_else(|error| panic!("{context}: {error}"));
            calls += expected.calls.len();
            assert_eq!(traced, TickTrace { fault: None, ..expected }, "{context}, after the reload: {is_last}");
            if tick % TICKS_BETWEEN_SAVES == 0 {
                theirs.host.begin_tick();
                puppet.save_and_restore(&mut theirs.host).unwrap();
                assert_eq!(theirs.host.traced_calls(), [""; 0], "{context}, in a save");
            }
        }
        if !is_last {
            ours.host.begin_tick();
            theirs.host.begin_tick();
            interpreted.reload(&patched, &mut ours.host);
            puppet.reload(&patch, &patched, &mut theirs.host).unwrap();
            assert_eq!(theirs.host.traced_calls(), ours.host.traced_calls(), "{context}, in the reload");
        }
    }
    calls
}

fn gives_the_interpreters_trace(engine: &str) {
    let script = puppet_script(Path::new("../engines"), engine);
    let agents = seeds().map(|seed| compare(&script, &random::mixed(seed), seed, &format!("seed {seed}")));
    let teams =
        seeds().step_by(3).map(|seed| compare(&script, &random::team_project(seed), seed, &format!("team {seed}")));
    assert!(agents.chain(teams).sum::<usize>() > 0, "nothing was done");
}

macro_rules! engines {
    ($($engine:ident),*) => {$(
        #[test]
        #[ignore = "it needs the engine, so engines/test runs it"]
        fn $engine() {
            gives_the_interpreters_trace(stringify!($engine));
        }
    )*};
}

engines!(c, cpp, bevy, godot, csharp, web);
