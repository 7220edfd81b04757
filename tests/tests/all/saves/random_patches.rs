//! Random behaviours are saved at random ticks, edited at random, and restored.

use std::collections::HashSet;

use ethogram_codegen::compiled::Build;
use ethogram_codegen::to_json;
use ethogram_core::project::Type;
use ethogram_core::{Project, compile};
use ethogram_runtime::internal::definition::Step;
use ethogram_runtime::{Agent, Handle, Loss, Program};
use ethogram_tests::draw::variable;
use ethogram_tests::random;

use super::edits::patched;
use crate::engines::{Witness, assert_same, seeds};

const TICKS_BEFORE: usize = 24;
const TICKS_AFTER: usize = 8;

fn program(project: &Project) -> Program {
    compile(project, None).unwrap()
}

/// A behaviour before and after some edits.
fn releases(seed: u64) -> [Program; 2] {
    let project = random::mixed(seed);
    [program(&project), program(&patched(&project, seed))]
}

/// A save does not hold the exit and clean-up steps of what is gone, which a live reload runs. So they are skipped.
fn without_parting_steps(program: &Program) -> Program {
    let mut definition = program.definition().clone();
    for behaviour in &mut definition.behaviours {
        let exits = behaviour.states.iter_mut().map(|state| &mut state.exit);
        let clean_ups = behaviour.nodes.iter_mut().map(|node| &mut node.settings.clean_up);
        for steps in exits.chain(clean_ups).filter(|steps| !steps.is_empty()) {
            *steps = vec![Step::If(vec![(None, Vec::new()), (None, std::mem::take(steps))])];
        }
    }
    Program::new(definition).unwrap()
}

/// What an agent does from a live reload on, tick by tick. The reload's stops open the first.
fn after_reload(agent: &Agent, host: &Witness, patched: &Program, seed: u64) -> Vec<Vec<String>> {
    let mut agent = agent.clone();
    let mut host = host.after_patch(patched);
    agent.reload(&without_parting_steps(agent.program()), &mut host);
    agent.reload(patched, &mut host);
    host.record.retain(|line| !line.starts_with("fault"));
    random::script(!seed, patched, TICKS_AFTER).iter().map(|input| host.tick(&mut agent, input)).collect()
}

fn running_in(agent: &Agent) -> HashSet<Handle> {
    agent.running_actions().map(|action| action.handle).collect()
}

#[test]
fn a_restore_in_each_export_gives_what_a_live_reload_gives() {
    let programs: Vec<Program> = seeds().flat_map(releases).collect();
    let build = Build::new(&programs).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(build.warnings, "");
    for (number, seed) in seeds().enumerate() {
        let (old, new) = (&programs[2 * number], &programs[2 * number + 1]);
        let loaded = Program::from_json(&to_json(new)).unwrap();
        let variant = random::variant(seed, old);
        let mut interpreted = Agent::with_variant(old, variant, seed).unwrap();
        let mut compiled = build.agent(2 * number, seed).unwrap();
        assert!(compiled.switch_variant(variant).unwrap());
        let mut in_rust = build.agent(2 * number + 1, 0).unwrap();
        let mut hosts = [(); 2].map(|()| Witness::new(old));
        for (tick, input) in random::script(seed, old, TICKS_BEFORE).iter().enumerate() {
            hosts[0].tick(&mut interpreted, input);
            hosts[1].tick(&mut compiled, input);
            if !(seed as usize + tick).is_multiple_of(3) {
                continue;
            }
            let wanted = after_reload(&interpreted, &hosts[0], new, seed);
            for (saver, saved) in [("JSON", interpreted.save()), ("Rust", compiled.save().unwrap())] {
                let mut in_json = Agent::restore(&loaded, &saved).unwrap();
                assert!(in_rust.restore(&saved).unwrap());
                if tick % 2 == 0 {
                    // A game may save again before the next tick, and in the other export.
                    let from_json = in_json.save();
                    in_json = Agent::restore(&loaded, &in_rust.save().unwrap()).unwrap();
                    assert!(in_rust.restore(&from_json).unwrap());
                }
                let mut later = [(); 2].map(|()| hosts[0].after_patch(new));
                for (input, wanted) in random::script(!seed, new, TICKS_AFTER).iter().zip(&wanted) {
                    assert_same(seed, tick, &format!("JSON from {saver}"), &later[0].tick(&mut in_json, input), wanted);
                    assert_same(seed, tick, &format!("Rust from {saver}"), &later[1].tick(&mut in_rust, input), wanted);
                }
            }
        }
    }
}

/// `Witness` asserts that nothing is updated or stopped unless it is running.
#[test]
fn every_running_action_goes_on_or_is_reported_and_stopped() {
    let mut stopped = 0;
    let mut kept = 0;
    for seed in 5000..5200 {
        let [old, new] = releases(seed);
        let mut agent = Agent::new(&old, seed);
        let mut host = Witness::new(&old);
        for input in random::script(seed, &old, 1 + seed as usize % TICKS_BEFORE) {
            host.tick(&mut agent, &input);
            assert_eq!(running_in(&agent), host.running, "seed {seed}");
        }
        let mut reported = HashSet::new();
        let mut restored = Agent::restore_reporting(&new, &agent.save(), &mut |loss| {
            if let Loss::Action { handle, .. } = loss {
                reported.insert(handle);
            }
        })
        .unwrap();
        let running = running_in(&restored);
        assert_eq!(&host.running - &running, reported, "seed {seed}");
        stopped += reported.len();
        kept += running.len();

        let wanted = after_reload(&agent, &host, &new, seed);
        let mut host = host.after_patch(&new);
        for (tick, input) in random::script(!seed, &new, TICKS_AFTER).iter().enumerate() {
            assert_same(seed, tick, "a restored agent", &host.tick(&mut restored, input), &wanted[tick]);
            assert_eq!(running_in(&restored), host.running, "seed {seed}");
        }
    }
    assert!(stopped > 20 && kept > 20, "{stopped} were stopped, and {kept} went on");
}

/// A new variable changes the structure, so each agent is put together again by ids.
#[test]
fn a_patch_that_touches_nothing_in_use_changes_nothing() {
    for seed in 6000..6200 {
        let mut project = random::mixed(seed);
        let old = program(&project);
        project.variables.push(variable("unused", Type::Whole));
        let releases = [program(&project), old.clone()];
        let mut agents = [(); 2].map(|()| (Agent::new(&old, seed), Witness::new(&old)));
        for (tick, input) in random::script(seed, &old, 16).iter().enumerate() {
            let [wanted, got] = agents.each_mut().map(|(agent, host)| host.tick(agent, input));
            assert_same(seed, tick, "a patched agent", &got, &wanted);
            let patched = &mut agents[1].0;
            let mut report = Vec::new();
            let tell = &mut |loss: Loss<'_>| report.push(loss.to_string());
            *patched = Agent::restore_reporting(&releases[tick % 2], &patched.save(), tell).unwrap();
            assert_eq!(report, ["A variable is gone."][..tick % 2], "seed {seed}");
        }
    }
}
