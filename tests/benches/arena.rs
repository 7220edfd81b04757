//! The maze's rates, and how many agents the arena runs in real time:
//! `cargo bench -p ethogram-tests --bench arena`.

use std::time::Instant;

use ethogram_core::arena::{Stage, TICK_MS, World};
use ethogram_core::{Trial, file};
use ethogram_tests::crowd::crowd;

const TICKS: u32 = 1500;
const REPEATS: usize = 3;
/// Each stretch of this many ticks counts at its least, since every run is the same.
const STRETCH: u32 = 100;
const CROWDS: [usize; 4] = [1000, 2500, 5000, 10_000];

/// The milliseconds that a tick takes, and the share of its ticks in which an agent moved.
fn measure(agents: usize) -> (f64, f64) {
    let project = crowd(agents);
    let stage = Stage::new(&project, &project.scenarios[0]).expect("the crowd has no errors");
    let mut least = [f64::MAX; (TICKS / STRETCH) as usize];
    let mut moves = 0;
    for _ in 0..REPEATS {
        let mut world = World::new(&stage, 1);
        for least in &mut least {
            let began = Instant::now();
            for _ in 0..STRETCH {
                world.tick();
                moves += world.bodies().iter().filter(|body| body.figure.at != body.was_at).count();
            }
            *least = least.min(began.elapsed().as_secs_f64());
        }
        assert_eq!(world.agents().count(), agents);
    }
    let ticks = f64::from(TICKS);
    (least.iter().sum::<f64>() * 1000.0 / ticks, moves as f64 / (agents * REPEATS) as f64 / ticks)
}

/// How often the maze's runner is caught, and how much it eats.
fn maze_rates() {
    const SEEDS: u64 = 200;
    let sample = ethogram_samples::named("maze").expect("the maze is a sample");
    let project = file::from_text(sample.text).expect("a sample opens");
    for scenario in ["one-ghost", "three-ghosts"] {
        let trial = Trial::new(&project, scenario).expect("a sample has no errors");
        let outcomes: Vec<_> = (1..=SEEDS).map(|seed| trial.run(seed, None)).collect();
        let [caught, pellets] = [0, 1].map(|place| outcomes.iter().map(|it| it.measures[place].1).sum::<f64>());
        let longest = outcomes.iter().map(|outcome| outcome.ticks).max().unwrap_or(0);
        let mean = pellets / SEEDS as f64;
        println!("{scenario}: caught in {caught} of {SEEDS} runs, {mean:.1} pellets a run, longest {longest} ticks");
    }
}

fn main() {
    maze_rates();
    let mut in_real_time = 0;
    for agents in CROWDS {
        let (milliseconds, moving) = measure(agents);
        let speed = TICK_MS as f64 / milliseconds;
        let moving = moving * 100.0;
        println!("{agents:>6} agents: {milliseconds:.3} ms a tick, {speed:.1} times real time, {moving:.0}% moving");
        if speed >= 1.0 {
            in_real_time = agents;
        }
    }
    println!("The largest of these crowds that runs in real time on one core has {in_real_time} agents");
}
