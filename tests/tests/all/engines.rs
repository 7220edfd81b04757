//! The interpreter, the reloaded JSON and the compiled Rust do the same, on random behaviours.

mod deep_calls;
mod teams;

use std::collections::HashSet;
use std::fmt::{self, Debug};
use std::process::Command;

use ethogram_codegen::compiled::{Build, CompiledAgent};
use ethogram_codegen::{to_json, to_rust};
use ethogram_core::bench::{BenchHost, GameRecording, RecordedTick, TickInput, read_game_recording};
use ethogram_core::compile;
use ethogram_core::project::{Continuous, Deed, Graph, Id, Invocation, Machine, NodeKind, Spot};
use ethogram_runtime::internal::Engine;
use ethogram_runtime::*;
use ethogram_tests::random;

/// `ETHOGRAM_SEEDS=100..400` tries others.
pub fn seeds() -> std::ops::Range<u64> {
    let given = std::env::var("ETHOGRAM_SEEDS").unwrap_or("0..16".into());
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

fn program(seed: u64) -> Program {
    compile(&random::mixed(seed), None).unwrap_or_else(|errors| panic!("seed {seed}: {errors:#?}"))
}

/// Writes down all that a game could notice, but which sensors are read.
pub struct Witness {
    bench: BenchHost,
    pub record: Vec<String>,
    pub running: HashSet<Handle>,
}

impl Witness {
    pub fn new(program: &Program) -> Self {
        Self { bench: BenchHost::new(program), record: Vec::new(), running: HashSet::new() }
    }

    /// One for a changed program, which knows of the same running actions.
    pub fn after_patch(&self, program: &Program) -> Self {
        Self { running: self.running.clone(), ..Self::new(program) }
    }

    pub fn tick(&mut self, engine: &mut impl Engine<Error: Debug>, input: &TickInput) -> Vec<String> {
        let mut steps = Steps(Vec::new());
        input.prepare(&mut self.bench);
        let status = engine.run_tick(input.elapsed, &input.events, self, &mut steps).unwrap();
        self.bench.end_tick();
        assert!(status == Status::Running || self.running.is_empty(), "an action outlived its behaviour");
        [std::mem::take(&mut self.record), steps.0, vec![format!("{status:?}")]].concat()
    }
}

impl Host for Witness {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        self.bench.sense(sensor, arguments)
    }

    fn list(&mut self, sensor: SensorId, arguments: &[Value], index: usize) -> Option<Thing> {
        self.bench.list(sensor, arguments, index)
    }

    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        let lasting = self.bench.program().definition().actions[action.index()].lasting;
        self.record.push(format!("start {action:?} {:?} {arguments:?}", lasting.then_some(handle)));
        let status = self.bench.start(action, handle, arguments);
        assert!(status != Status::Running || self.running.insert(handle), "a handle was in use");
        status
    }

    fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        self.record.push(format!("update {action:?} {handle:?}"));
        assert!(self.running.contains(&handle), "an action that was not running was updated");
        let status = self.bench.update(action, handle);
        self.running.retain(|&other| other != handle || status == Status::Running);
        status
    }

    fn stop(&mut self, action: ActionId, handle: Handle) {
        self.record.push(format!("stop {action:?} {handle:?}"));
        assert!(self.running.remove(&handle), "an action that was not running was stopped");
    }

    fn output(&mut self, action: ActionId, handle: Handle, index: usize) -> Value {
        let lasting = self.bench.program().definition().actions[action.index()].lasting;
        self.record.push(format!("output {action:?} {:?} {index}", lasting.then_some(handle)));
        self.bench.output(action, handle, index)
    }

    fn send(&mut self, event: &Event, audience: Audience) {
        self.record.push(format!("send {:?} {:?} {audience:?}", event.id(), event.fields()));
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        self.record.push(format!("log {message}"));
    }

    fn fault(&mut self, fault: Fault<'_>) {
        self.record.push(format!("fault {fault}"));
    }
}

struct Unobserved<'a>(&'a mut Agent);

impl Engine for Unobserved<'_> {
    type Error = std::convert::Infallible;

    fn run_tick(
        &mut self,
        elapsed: std::time::Duration,
        events: &[Event],
        host: &mut impl Host,
        _: &mut impl Observer,
    ) -> Result<Status, Self::Error> {
        Ok(self.0.tick(elapsed, events, host))
    }
}

struct Steps(Vec<String>);

impl Observer for Steps {
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        self.0.push(format!("{happening:?} {place:?}"));
    }
}

pub fn assert_same(seed: u64, tick: usize, engine: &str, got: &[String], wanted: &[String]) {
    let differs = (0..got.len().max(wanted.len())).find(|&place| got.get(place) != wanted.get(place));
    if let Some(place) = differs {
        panic!(
            "seed {seed}, tick {tick}: {engine} gave {:?} where the interpreter gave {:?}",
            got.get(place),
            wanted.get(place)
        );
    }
}

/// Records some more ticks from both engines, and expects each recording to replay to the same calls.
fn assert_recordings_replay(
    seed: u64,
    interpreted: &mut Agent,
    compiled: &mut CompiledAgent,
    hosts: &mut [Witness; 3],
) {
    let (program, mut bytes, mut wanted) = (interpreted.program().clone(), Vec::new(), Vec::new());
    let earlier = hosts[0].running.clone();
    interpreted.start_recording(&mut |part| bytes.extend(part));
    compiled.record().unwrap();
    for input in random::script(!seed, &program, 10) {
        input.prepare(&mut hosts[0].bench);
        interpreted.tick_recorded(input.elapsed, &input.events, &mut hosts[0], &mut |part| bytes.extend(part));
        hosts[0].bench.end_tick();
        wanted.append(&mut hosts[0].record);
        hosts[2].tick(compiled, &input);
    }
    for (engine, bytes) in [("JSON's recording", bytes), ("Rust's recording", compiled.record().unwrap())] {
        let GameRecording { mut agent, ticks, .. } = read_game_recording(&bytes, &random::mixed(seed))
            .unwrap_or_else(|error| panic!("seed {seed}, {engine}: {error}"));
        let mut host = Witness { running: earlier.clone(), ..Witness::new(&program) };
        for RecordedTick { input, .. } in ticks {
            input.prepare(&mut host.bench);
            agent.tick(input.elapsed, &input.events, &mut host);
            host.bench.end_tick();
        }
        assert_same(seed, 0, engine, &host.record, &wanted);
    }
}

#[test]
fn all_three_engines_do_the_same() {
    let programs: Vec<Program> = seeds().map(program).collect();
    let build = Build::new(&programs).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(build.warnings, "");
    for (number, (seed, program)) in seeds().zip(&programs).enumerate() {
        let reloaded = Program::from_json(&to_json(program)).unwrap();
        assert_eq!(&reloaded, program);
        let variant = random::variant(seed, program);
        let mut interpreted = Agent::with_variant(program, variant, seed).unwrap();
        let mut loaded = Agent::with_variant(&reloaded, variant, seed).unwrap();
        let mut compiled = build.agent(number, seed).unwrap();
        assert!(compiled.switch_variant(variant).unwrap());
        let mut hosts = [(); 3].map(|()| Witness::new(program));
        for (tick, input) in random::script(seed, program, 40).iter().enumerate() {
            // The original is never restored. The other two swap their saved states, which tries both directions.
            if tick == seed as usize % 20 || tick == 31 {
                let (from_json, from_rust) = (loaded.save(), compiled.save().unwrap());
                let (for_json, for_rust) = if tick == 31 { (from_rust, from_json) } else { (from_json, from_rust) };
                loaded = Agent::restore(&reloaded, &for_json).unwrap();
                compiled = build.agent(number, !seed).unwrap();
                assert!(compiled.restore(&for_rust).unwrap(), "seed {seed}");
            }
            let wanted = hosts[0].tick(&mut interpreted, input);
            // Every other tick is unobserved, when the interpreter takes shortcuts.
            let got = if tick % 2 == 0 {
                hosts[1].tick(&mut loaded, input)
            } else {
                hosts[1].tick(&mut Unobserved(&mut loaded), input)
            };
            let kept = |line: &&String| tick % 2 == 0 || !line.contains("Place {");
            assert_same(seed, tick, "JSON", &got, &wanted.iter().filter(kept).cloned().collect::<Vec<_>>());
            assert_same(seed, tick, "Rust", &hosts[2].tick(&mut compiled, input), &wanted);
        }
        assert_recordings_replay(seed, &mut interpreted, &mut compiled, &mut hosts);
        interpreted.stop(&mut hosts[0]);
        compiled.stop(&mut hosts[2], &mut ()).unwrap();
        assert_same(seed, usize::MAX, "Rust", &hosts[2].record, &hosts[0].record);
    }
}

/// `Witness` asserts the rest as it goes.
#[test]
fn every_start_is_matched_by_one_end_or_stop() {
    for seed in 1000..1300 {
        let program = program(seed);
        let (mut agent, mut host) = (Agent::new(&program, seed), Witness::new(&program));
        for input in random::script(seed, &program, 30) {
            input.prepare(&mut host.bench);
            let status = agent.tick(input.elapsed, &input.events, &mut host);
            host.bench.end_tick();
            assert!(status == Status::Running || host.running.is_empty(), "seed {seed}");
        }
        agent.stop(&mut host);
        assert_eq!(host.running, HashSet::new(), "seed {seed}");
    }
}

/// Takes out a node or state, disables one, or leaves the project as it is.
fn edited(seed: u64, round: u64) -> Program {
    let mut project = random::mixed(seed);
    let pick = |count: usize| (seed + round * 7) as usize % count;
    let place = pick(project.behaviours.len());
    match &mut project.behaviours[place].graph {
        Graph::Drives(heir) if heir.drives.is_empty() => heir.excluded.clear(),
        Graph::Drives(drives) => {
            let place = pick(drives.drives.len());
            let drive = &mut drives.drives[place];
            match round % 3 {
                0 => drive.needs.clear(),
                1 => drive.plans[0].steps[0].deed = Deed::Action(Invocation::new("look", &[])),
                _ => _ = drive.plans.pop(),
            }
        }
        Graph::Tree(tree) => {
            let place = pick(tree.nodes.len());
            let node = tree.nodes.values_mut().nth(place).unwrap();
            match round % 3 {
                0 => node.disabled = true,
                1 => node.kind = NodeKind::Action(Invocation::new("look", &[])),
                _ => node.continuous = node.continuous.is_none().then(Continuous::default),
            }
        }
        Graph::Table(table) => {
            let parts: Vec<Id> = table.parts().map(|part| part.0).collect();
            ethogram_core::edit::delete(&mut project.behaviours[place], &[parts[pick(parts.len())]]).unwrap();
        }
        Graph::Machine(machine) => {
            let gone = machine.document_order()[pick(machine.states.len())];
            machine.top.retain(|&id| id != gone);
            machine.states.values_mut().for_each(|state| state.children.retain(|&id| id != gone));
            let left: Vec<Id> = machine.top.iter().flat_map(|&top| below(machine, top)).collect();
            for state in machine.states.values_mut() {
                state.initial.retain(|id| left.contains(id));
                state.transitions.retain(|transition| transition.targets.iter().all(|id| left.contains(id)));
            }
        }
    }
    compile(&project, None).unwrap_or_else(|_| program(seed))
}

fn below(machine: &Machine, state: Id) -> Vec<Id> {
    machine.children(Some(state)).iter().flat_map(|&child| below(machine, child)).chain([state]).collect()
}

/// `Witness` asserts that nothing is updated or stopped unless it is running.
#[test]
fn a_reload_loses_no_running_action() {
    for seed in 3000..3200 {
        let (mut agent, mut host) = (Agent::new(&program(seed), seed), Witness::new(&program(seed)));
        for round in 0..6 {
            for input in random::script(seed + round, agent.program(), round as usize % 4) {
                let before = host.running.clone();
                let record = host.tick(&mut agent, &input).join("\n");
                let heard_of = |handle: &Handle| record.contains(&format!("{handle:?}")) || record.contains("fault");
                assert!(before.iter().all(heard_of), "seed {seed}: a running action was forgotten");
            }
            agent.reload(&edited(seed, round), &mut host);
            host = Witness { running: host.running, ..Witness::new(agent.program()) };
        }
        agent.stop(&mut host);
        assert_eq!(host.running, HashSet::new(), "seed {seed}");
    }
}

#[test]
fn reloading_the_same_program_changes_nothing() {
    for seed in 4000..4150 {
        let program = program(seed);
        let mut agents = [(); 2].map(|()| (Agent::new(&program, seed), Witness::new(&program)));
        for (tick, input) in random::script(seed, &program, 15).iter().enumerate() {
            let [wanted, got] = agents.each_mut().map(|(agent, host)| host.tick(agent, input));
            assert_same(seed, tick, "a reloaded agent", &got, &wanted);
            let (agent, host) = &mut agents[1];
            agent.reload(&program, host);
        }
    }
}

/// The active states of each machine, by call path and behaviour.
#[derive(Default)]
struct Active(HashSet<(u64, String, String)>);

impl Observer for Active {
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        if matches!(place.part, Part::InnermostState | Part::OuterState) {
            let key = (place.path, place.behaviour.to_owned(), place.id.to_owned());
            let changed = if happening == Happening::Began { self.0.insert(key) } else { self.0.remove(&key) };
            assert!(changed, "{place:?} was entered twice, or left while it was not active");
        }
    }
}

#[test]
fn the_active_states_are_always_a_legal_set() {
    use ethogram_runtime::internal::definition::StateKind;
    for seed in 2000..2300 {
        let program = program(seed);
        let (mut agent, mut host, mut active) =
            (Agent::new(&program, seed), BenchHost::new(&program), Active::default());
        for input in random::script(seed, &program, 30) {
            input.prepare(&mut host);
            agent.tick_observed(input.elapsed, &input.events, &mut host, &mut active);
            host.end_tick();
            for (path, id) in active.0.iter().map(|(path, behaviour, _)| (*path, behaviour)).collect::<HashSet<_>>() {
                let machine = program.definition().behaviours.iter().find(|behaviour| behaviour.id == *id).unwrap();
                let is_active = |state: usize| {
                    state == 0 || active.0.contains(&(path, id.clone(), machine.states[state].id.clone()))
                };
                for (index, state) in machine.states.iter().enumerate() {
                    let is_child = |&child: &usize| {
                        machine.states[child].parent as usize == index && !machine.states[child].kind.is_history()
                    };
                    let children: Vec<usize> = (1..machine.states.len()).filter(is_child).collect();
                    let wanted = match state.kind {
                        _ if !is_active(index) => 0,
                        StateKind::Parallel => children.len(),
                        _ => children.len().min(1),
                    };
                    assert_eq!(children.into_iter().filter(|&child| is_active(child)).count(), wanted, "seed {seed}");
                }
            }
        }
    }
}

#[test]
fn moving_a_node_changes_no_byte_of_an_export() {
    let mut project = random::mixed(7);
    let before = compile(&project, None).unwrap();
    let id = project.behaviours[0].id;
    project.behaviours[0].layout.insert(id, Spot(40, 50));
    let after = compile(&project, None).unwrap();
    assert_eq!((to_rust(&before), to_json(&before)), (to_rust(&after), to_json(&after)));
}

/// Turns Clippy back on, but for the lints that a designer's own logic and names set off.
fn strict(export: &str) -> String {
    let designers = "absurd_extreme_comparisons approx_constant bool_comparison collapsible_if collapsible_match \
        comparison_to_empty enum_variant_names eq_op if_same_then_else ifs_same_cond needless_bool needless_else \
        needless_ifs nonminimal_bool overly_complex_bool_expr self_assignment wrong_self_convention";
    let lints: Vec<String> = designers.split_whitespace().map(|lint| format!("clippy::{lint}")).collect();
    export.replace("clippy::all", &lints.join(", "))
}

#[test]
fn generated_rust_needs_no_std_and_draws_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    let mut root = "#![no_std]\n#![forbid(unsafe_code)]\n".to_owned();
    // Seed 23 has blocks that would end in a `let` that is only returned.
    for seed in std::collections::BTreeSet::from_iter(seeds().chain([23])) {
        std::fs::write(folder.path().join(format!("seed_{seed}.rs")), strict(&to_rust(&program(seed)))).unwrap();
        root += &format!("pub mod seed_{seed};\n");
    }
    std::fs::write(folder.path().join("lib.rs"), root).unwrap();
    // Clippy then reports whatever is newer than the release that the file names.
    assert!(to_rust(&program(0)).contains("\n// It needs Rust 1.88 or later, and edition 2021 or later.\n"));
    std::fs::write(folder.path().join("clippy.toml"), "msrv = '1.88'").unwrap();
    let run = |compiler: &str, edition: &str| {
        let flags = ["--edition", edition, "--crate-type", "lib", "--emit", "metadata", "-D", "warnings"];
        let paths = [folder.path().join("lib.rs"), "--out-dir".into(), folder.path().into()];
        Command::new(compiler).args(flags).args(paths).env("CLIPPY_CONF_DIR", folder.path()).output()
    };
    // Clippy is an optional part of a toolchain, and without it rustc's own lints still apply.
    let has_clippy =
        Command::new("clippy-driver").arg("--version").output().is_ok_and(|output| output.status.success());
    let output = run(if has_clippy { "clippy-driver" } else { "rustc" }, "2024").unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
