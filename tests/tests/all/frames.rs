//! Ticks of any length: the clock loses nothing, and neither do rates.

use std::time::Duration;

use ethogram_codegen::compiled::Build;
use ethogram_core::bench::{BenchHost, Reading, parse_script};
use ethogram_core::compile;
use ethogram_core::project::{Range, Type, Variable};
use ethogram_runtime::internal::{Engine, Random};
use ethogram_runtime::{Agent, Program, Status};
use ethogram_tests::draw::{action, call, tree, variable, wait};

use crate::semantics::with;

fn rated(name: &str, initial: &str, rate: &str) -> Variable {
    Variable { initial: initial.into(), rate: rate.into(), ..variable(name, Type::Number) }
}

/// Each rate is the sensor `speed`. “gold” is the main behaviour's, and the others are the agent's.
fn with_rates() -> Program {
    let mut project = with(vec![tree("Main", call("Walk", &[])), tree("Walk", action("walk"))]);
    let bounded = Variable { range: Some(Range(0.0, 100.0)), ..rated("hunger", "50", "speed") };
    project.variables = vec![rated("dust", "0", "speed"), bounded];
    project.behaviours[0].variables = vec![rated("gold", "100000", "speed")];
    compile(&project, None).unwrap()
}

fn host_with_rate(program: &Program, rate: f32) -> BenchHost {
    let mut host = BenchHost::new(program);
    host.set(program.sensor("speed").unwrap(), &[], Reading::Value(rate.into()));
    host
}

fn numbers(agent: &Agent) -> [f32; 3] {
    ["dust", "hunger", "gold"].map(|name| agent.variable(name).unwrap().as_number())
}

/// Uneven ticks that add up to `total`.
fn cut_up(mut total: Duration, longest: Duration, random: &mut Random) -> Vec<Duration> {
    let mut ticks = Vec::new();
    while !total.is_zero() {
        let tick = longest.mul_f64(random.fraction()).min(total);
        ticks.push(tick);
        total -= tick;
    }
    ticks
}

#[test]
fn what_a_tick_has_beyond_whole_milliseconds_is_carried_saved_and_reloaded() {
    let program = compile(&with(vec![tree("Main", wait("0.002", "", ""))]), None).unwrap();
    let mut host = BenchHost::new(&program);
    let mut agent = Agent::new(&program, 0);
    agent.tick(0, &[], &mut host);
    let mut ended = Vec::new();
    for _ in 0..5 {
        ended.push(agent.tick(Duration::from_micros(400), &[], &mut host) == Status::Success);
        agent = Agent::restore(&program, &agent.save()).unwrap();
        agent.reload(&program, &mut host);
    }
    assert_eq!(ended, [false, false, false, false, true]);
}

#[test]
fn the_longest_tick_saturates_the_clock() {
    let program = with_rates();
    let mut host = host_with_rate(&program, f32::MAX);
    let mut agent = Agent::new(&program, 0);
    agent.tick(Duration::MAX, &[], &mut host);
    agent.tick(u64::MAX, &[], &mut host);
    assert_eq!(numbers(&agent), [f32::MAX, 100.0, f32::MAX]);
}

#[test]
fn a_scripts_tick_is_taken_to_the_nearest_nanosecond() {
    let program = with_rates();
    let length = |dt: &str| parse_script(&format!("{{\"dt\": {dt}}}"), &program).map(|ticks| ticks[0].elapsed);
    assert_eq!(length("16.6666666667"), Ok(Duration::from_nanos(16_666_667)));
    assert_eq!(length("0.9999999"), Ok(Duration::from_millis(1)));
    assert!(length("1e300").is_ok());
    assert_eq!(length("-0.5").unwrap_err().message, "“dt” must be a number of milliseconds, 0 or more.");
}

#[test]
fn a_rate_gives_the_exact_sum_at_any_tick_lengths_in_both_engines() {
    let program = with_rates();
    let build = Build::new(std::slice::from_ref(&program)).unwrap();
    for seed in 0..24 {
        let mut random = Random::seeded(seed);
        let rate = ((random.fraction() - 0.5) * 10_f64.powi(seed as i32 % 6 - 3)) as f32;
        let milliseconds = 1000 + random.bits() % 3000;
        let sum = |initial: f64| (initial + f64::from(rate) * milliseconds as f64 / 1000.0) as f32;
        let wanted = [sum(0.0), sum(50.0).clamp(0.0, 100.0), sum(100_000.0)];
        for longest in [6, 35, 900].map(Duration::from_millis) {
            let mut host = host_with_rate(&program, rate);
            let mut interpreted = Agent::new(&program, 0);
            let mut compiled = build.agent(0, 0).unwrap();
            for (count, tick) in cut_up(Duration::from_millis(milliseconds), longest, &mut random).iter().enumerate() {
                interpreted.tick(*tick, &[], &mut host);
                compiled.run_tick(*tick, &[], &mut host, &mut ()).unwrap();
                if count % 50 == 3 {
                    let from_rust = compiled.save().unwrap();
                    assert!(compiled.restore(&interpreted.save()).unwrap());
                    interpreted = Agent::restore(&program, &from_rust).unwrap();
                    interpreted.reload(&program, &mut host);
                }
            }
            let compiled = Agent::restore(&program, &compiled.save().unwrap()).unwrap();
            assert_eq!([numbers(&interpreted), numbers(&compiled)], [wanted; 2], "seed {seed}, up to {longest:?}");
        }
    }
}

#[test]
fn a_rate_that_changes_loses_nothing_and_a_set_begins_the_sum_again() {
    let program = with_rates();
    let mut agent = Agent::new(&program, 0);
    for tick in 0..1000 {
        agent.tick(10, &[], &mut host_with_rate(&program, [0.125, 0.25][tick % 2]));
    }
    assert_eq!(numbers(&agent), [1.875, 51.875, 100_001.875]);
    assert!(agent.set_variable("gold", 3.0.into()));
    agent.tick(1000, &[], &mut host_with_rate(&program, 0.25));
    assert_eq!(numbers(&agent)[2], 3.25);
}
