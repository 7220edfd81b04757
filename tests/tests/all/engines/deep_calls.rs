//! Calls as deep as the limit allows compile, and do what the interpreter does.

use ethogram_codegen::compiled::Build;
use ethogram_core::bench::TickInput;
use ethogram_core::compile;
use ethogram_core::project::{Behaviour, GroupOp, Pace, Parameter, Type, Variable};
use ethogram_runtime::Agent;
use ethogram_tests::draw::*;
use ethogram_tests::random;

use super::{Witness, assert_same};

const DEPTH: usize = 190;

/// It passes its number on, and near the top and the bottom does so twice at once.
fn link(number: usize) -> Behaviour {
    let next = |value| call(&format!("B{}", number + 1), &[("passed", value)]);
    let root = match number {
        3 | 170 => group(GroupOp::And, Pace::Together, false, vec![next("passed + 1"), next("passed * 0.5")]),
        DEPTH => sequence(vec![
            set("heat", "heat + passed"),
            action_with("go to", &[("where", "here"), ("speed", "heat")]),
            wait("0.05", "", ""),
        ]),
        _ => next("passed + 0.125"),
    };
    let passed = Parameter { default: "1".into(), ..Parameter::new("passed", Type::Number) };
    let heat = Variable { rate: "passed".into(), ..variable("heat", Type::Number) };
    let variables = if number == DEPTH { vec![heat] } else { Vec::new() };
    Behaviour { parameters: vec![passed], variables, ..tree(&format!("B{number}"), root) }
}

#[test]
fn a_long_chain_of_calls_runs_and_is_saved_the_same_in_both_engines() {
    let program = compile(&project(random::model(), (0..=DEPTH).map(link).collect()), None).unwrap();
    let build = Build::new(std::slice::from_ref(&program)).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(build.warnings, "");
    let mut interpreted = Agent::new(&program, 0);
    let mut compiled = build.agent(0, 0).unwrap();
    let [mut ours, mut theirs] = [(); 2].map(|()| Witness::new(&program));
    let go_to = program.action("go to").unwrap();
    for tick in 0..16 {
        let finish = if tick % 4 == 2 { vec![(go_to, true)] } else { Vec::new() };
        let input = TickInput { finish, ..TickInput::default() };
        assert_same(0, tick, "Rust", &theirs.tick(&mut compiled, &input), &ours.tick(&mut interpreted, &input));
        assert!(tick > 0 || ours.running.len() == 4);
        let from_rust = compiled.save().unwrap();
        assert!(compiled.restore(&interpreted.save()).unwrap());
        interpreted = Agent::restore(&program, &from_rust).unwrap();
    }
    interpreted.stop(&mut ours);
    compiled.stop(&mut theirs, &mut ()).unwrap();
    assert_same(0, usize::MAX, "Rust", &theirs.record, &ours.record);
}
