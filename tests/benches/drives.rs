//! What a steady tick of the arbiter costs as drives and resources grow, and the Tileworld sample's scores.
//!
//! `--bench drives` times the arbiter. `--bench drives -- tileworld [FILE]` runs the sample, or a changed copy of it.

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use ethogram_core::{Trial, file};
use ethogram_runtime::{ActionId, Agent, Handle, Host, SensorId, Status, Thing, Value};
use ethogram_tests::armoury::{compiled, drive, drives, needing};
use serde_json::json;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const SIZES: [(usize, u64); 7] = [(10, 100), (30, 100), (100, 100), (10, 300), (10, 1000), (100, 300), (100, 1000)];
const ROUNDS: usize = 25;
const TICKS: usize = 20;
const SEEDS: u64 = 50;

/// Each thing's number is its range.
struct Shelf {
    things: u64,
    updates: usize,
}

impl Host for Shelf {
    fn sense(&mut self, _: SensorId, arguments: &[Value]) -> Value {
        arguments.first().and_then(|it| it.as_thing()).map_or(0.9, |thing| thing.0 as f32).into()
    }

    fn list(&mut self, _: SensorId, _: &[Value], index: usize) -> Option<Thing> {
        (index < self.things as usize).then_some(Thing(index as u64))
    }

    fn start(&mut self, _: ActionId, _: Handle, _: &[Value]) -> Status {
        Status::Running
    }

    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        self.updates += 1;
        Status::Running
    }

    fn stop(&mut self, _: ActionId, _: Handle) {}
}

/// Half of the drives hold a thing, spread evenly over the list. The rest search all of it in vain, in every tick.
fn steady(count: usize, things: u64) -> (Agent, Shelf) {
    let one = |number: usize| {
        let least = if number.is_multiple_of(2) { number as u64 * things / count as u64 } else { things };
        let range = json!({ "value": "range_of(it)", "least": least.to_string(), "best": "lowest" });
        let needs = json!([{ "resource": "Things", "name": "thing", "ranges": [range] }, { "resource": "Attention", "amount": "0.01" }]);
        let mut drive = drive(
            &format!("Drive{number}"),
            &format!("a - {} / 1000", number * 7 % count),
            &[needing(json!([]), "use", "thing")],
        );
        drive["needs"] = needs;
        drive
    };
    let resources = json!([{ "name": "Things", "among": "weapons" }, { "name": "Attention" }]);
    let set = drives("Main", json!({ "resources": resources, "drives": Vec::from_iter((0..count).map(one)) }));
    let (mut agent, mut shelf) = (Agent::new(&compiled(vec![set]), 0), Shelf { things, updates: 0 });
    (0..2).for_each(|_| _ = agent.tick(20, &[], &mut shelf));
    assert_eq!(shelf.updates, count / 2);
    (agent, shelf)
}

fn time_the_arbiter() {
    let mut cases = SIZES.map(|(count, things)| (steady(count, things), f64::MAX, 0));
    for _ in 0..ROUNDS {
        for ((agent, shelf), least, allocations) in &mut cases {
            let (heap, start) = (Region::new(ALLOCATOR), Instant::now());
            (0..TICKS).for_each(|_| _ = black_box(agent.tick(20, &[], shelf)));
            *least = least.min(start.elapsed().as_secs_f64() * 1e6 / TICKS as f64);
            *allocations += heap.change().allocations + heap.change().reallocations;
        }
    }
    println!("| Drives | Resources | µs a tick | Against 10 and 100 | Allocations |\n|---|---|---|---|---|");
    for ((count, things), (_, least, allocations)) in SIZES.iter().zip(&cases) {
        println!("| {count} | {things} | {least:.1} | {:.1} | {allocations} |", least / cases[0].1);
    }
}

/// The mean, and half the width of its 95% interval by Student's t for 49 degrees of freedom.
fn interval(values: &[f64]) -> (f64, f64) {
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, 2.0096 * (variance / count).sqrt())
}

fn score_tileworld(path: Option<&String>) {
    let sample = || ethogram_samples::named("tileworld").unwrap().text.to_owned();
    let project = file::from_text(&path.map_or_else(sample, |path| std::fs::read_to_string(path).unwrap())).unwrap();
    println!("| Scenario | Mean score | Standard’s lead | Standard ÷ this |\n|---|---|---|---|");
    for world in ["easy", "hard"] {
        let mut standard = Vec::new();
        for agent in ["standard", "no-preferred", "all-required", "no-numbers", "static-goals"] {
            let trial = Trial::new(&project, &format!("{world}-{agent}")).unwrap();
            let scores: Vec<f64> = (1..=SEEDS).map(|seed| trial.run(seed, None).measures[0].1).collect();
            if standard.is_empty() {
                standard.clone_from(&scores);
            }
            let leads: Vec<f64> = standard.iter().zip(&scores).map(|(ours, theirs)| ours - theirs).collect();
            let ((mean, spread), (lead, lead_spread)) = (interval(&scores), interval(&leads));
            println!(
                "| `{world}-{agent}` | {mean:.1} ± {spread:.1} | {lead:.1} ± {lead_spread:.1} | {:.2} |",
                (mean + lead) / mean
            );
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    match arguments.first().map(String::as_str) {
        Some("tileworld") => score_tileworld(arguments.get(1)),
        _ => time_the_arbiter(),
    }
}
