//! Ethogram's engines against hand-written code and three libraries, on two workloads.
//!
//! An argument of `soldier` or `town` runs only that one.

mod soldier;
mod town;

use std::alloc::System;

use ethogram_tests::draw;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Of Ethogram's contenders in one workload.
pub struct Summary {
    /// As multiples of hand-written code.
    ratios: Vec<(&'static str, f64)>,
    /// In steady ticks.
    allocations: usize,
}

type Workload = (&'static str, fn() -> Summary);

const WORKLOADS: [Workload; 2] = [("soldier", soldier::measure), ("town", town::measure)];

fn main() {
    let only = std::env::args().find(|argument| WORKLOADS.iter().any(|(name, _)| name == argument));
    let mut line = serde_json::Map::new();
    let mut allocations = 0;
    for (_, measure) in WORKLOADS.into_iter().filter(|(name, _)| only.as_ref().is_none_or(|only| only == name)) {
        let summary = measure();
        line.extend(summary.ratios.into_iter().map(|(name, ratio)| (name.into(), ratio.into())));
        allocations += summary.allocations;
        println!();
    }
    line.insert("allocations".into(), allocations.into());
    println!("{}", serde_json::Value::Object(line));
}
