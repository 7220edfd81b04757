//! 10,000 soldiers that are always awake, for 200 ticks: Ethogram's engines against hand-written code and three libraries.

mod host;
mod libraries;
mod ours;
mod workload;

use std::time::Instant;

use ethogram_core::Project;
use ethogram_runtime::Agent;
use ethogram_runtime::internal::Random;
use stats_alloc::Region;

use self::host::{Senses, Soldier};
use crate::{ALLOCATOR, Summary};

const AGENTS: usize = 10_000;
const TICKS: usize = 200;
const NEW_INPUTS_A_TICK: usize = AGENTS / 20;
/// The contenders take turns, and each keeps its best time, so that a busy moment spoils none of them.
const ROUNDS: usize = 9;

pub trait Brain {
    fn tick(&mut self, soldier: &mut Soldier);
}

struct Inputs {
    soldiers: Vec<Soldier>,
    changes: Vec<Vec<(usize, Senses)>>,
}

impl Inputs {
    fn new() -> Self {
        let random = &mut Random::seeded(1);
        let mut soldiers = vec![Soldier::default(); AGENTS];
        soldiers.iter_mut().for_each(|soldier| soldier.senses = Senses::random(random));
        let mut change = || (random.between(0, AGENTS as u64 - 1) as usize, Senses::random(random));
        Self { soldiers, changes: (0..TICKS).map(|_| (0..NEW_INPUTS_A_TICK).map(|_| change()).collect()).collect() }
    }
}

#[derive(Clone, Copy)]
struct Measured {
    nanoseconds: f64,
    bytes: usize,
    allocations: usize,
    checksum: u64,
}

#[inline(never)]
fn run<B: Brain>(inputs: &Inputs, new: impl Fn() -> B) -> Measured {
    // A thread's first tick makes the room that all its later ones share.
    new().tick(&mut Soldier::default());
    let mut soldiers = inputs.soldiers.clone();
    let mut heap = Region::new(ALLOCATOR);
    let mut brains: Vec<B> = (0..AGENTS).map(|_| new()).collect();
    let built = heap.change_and_reset();
    let start = Instant::now();
    for changes in &inputs.changes {
        changes.iter().for_each(|&(agent, senses)| soldiers[agent].senses = senses);
        brains.iter_mut().zip(&mut soldiers).for_each(|(brain, soldier)| brain.tick(soldier));
    }
    let elapsed = start.elapsed();
    let ticking = heap.change();
    Measured {
        nanoseconds: elapsed.as_secs_f64() * 1e9 / (AGENTS * TICKS) as f64,
        bytes: (built.bytes_allocated - built.bytes_deallocated) / AGENTS,
        allocations: ticking.allocations + ticking.reallocations,
        checksum: soldiers.iter().fold(0, |sum, soldier| Random::seeded(sum ^ u64::from(soldier.checksum)).bits()),
    }
}

fn interpret(inputs: &Inputs, project: Project) -> Measured {
    let program = ethogram_core::compile(&project, None).expect("the workload has no errors");
    run(inputs, || Agent::new(&program, 0))
}

type Contender = (&'static str, fn(&Inputs) -> Measured);

const CONTENDERS: [Contender; 15] = [
    ("hand-written", |inputs| run(inputs, ours::HandWritten::default)),
    ("generated tree", |inputs| run(inputs, || ours::tree::Agent::new(0))),
    ("generated machine", |inputs| run(inputs, || ours::machine::Agent::new(0))),
    ("interpreter tree", |inputs| interpret(inputs, workload::tree(0))),
    ("interpreter machine", |inputs| interpret(inputs, workload::machine(0))),
    ("generated tree + 1 node", |inputs| run(inputs, || ours::small::Agent::new(0))),
    ("generated tree + 2,000", |inputs| run(inputs, || ours::large::Agent::new(0))),
    ("interpreter tree + 1 node", |inputs| interpret(inputs, workload::tree(1))),
    ("interpreter tree + 2,000", |inputs| interpret(inputs, workload::tree(workload::LARGE))),
    ("interpreter machine + 1 state", |inputs| interpret(inputs, workload::machine(1))),
    ("interpreter machine + 2,000", |inputs| interpret(inputs, workload::machine(workload::LARGE))),
    ("statig", |inputs| run(inputs, libraries::StatigSoldier::default)),
    ("bhv", |inputs| run(inputs, libraries::BhvSoldier::default)),
    ("bonsai-bt", |inputs| run(inputs, libraries::BonsaiSoldier::default)),
    ("the host alone", |inputs| run(inputs, || ours::HostAlone)),
];

/// How many of the first contenders are hand-written or Ethogram's.
const OURS: usize = 11;

pub fn measure() -> Summary {
    let inputs = Inputs::new();
    let mut best = CONTENDERS.map(|(_, measure)| measure(&inputs));
    for _ in 1..ROUNDS {
        for (best, (_, measure)) in best.iter_mut().zip(CONTENDERS) {
            best.nanoseconds = best.nanoseconds.min(measure(&inputs).nanoseconds);
        }
    }
    let ratio = |place: usize| (best[place].nanoseconds / best[0].nanoseconds * 100.0).round() / 100.0;
    println!("{:30} {:>9} {:>8} {:>7} {:>12}", "Soldier", "ns a tick", "ratio", "bytes", "allocations");
    for (place, ((name, _), measured)) in CONTENDERS.iter().zip(best).enumerate() {
        println!(
            "{name:30} {:9.1} {:8.2} {:7} {:12}",
            measured.nanoseconds,
            ratio(place),
            measured.bytes,
            measured.allocations
        );
        assert!(place == best.len() - 1 || measured.checksum == best[0].checksum, "{name} acts differently");
    }
    let names = ["generated_tree", "generated_machine", "interpreter_tree", "interpreter_machine"];
    Summary {
        ratios: names.into_iter().zip(1..).map(|(name, place)| (name, ratio(place))).collect(),
        allocations: best[..OURS].iter().map(|measured| measured.allocations).sum(),
    }
}
