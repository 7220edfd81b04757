//! The maze's rates, and how the arena's cost grows with its crowd:
//! `cargo bench -p ethogram-tests --bench arena`.

use std::time::Instant;

use ethogram_core::arena::{Stage, TICK_MS, World};
use ethogram_core::{Trial, file};
use ethogram_tests::crowd::crowd;

const TICKS: u32 = 3000;
const REPEATS: usize = 3;

/// The least time for a run, in seconds, and the share of its ticks in which an agent moved.
fn measure(agents: usize) -> (f64, f64) {
    let project = crowd(agents);
    let stage = Stage::new(&project, &project.scenarios[0]).expect("the crowd has no errors");
    let mut moves = 0;
    let mut run = || {
        let (mut world, began) = (World::new(&stage, 1), Instant::now());
        moves = 0;
        for _ in 0..TICKS {
            world.tick();
            moves += world.bodies().iter().filter(|body| body.figure.at != body.was_at).count();
        }
        began.elapsed().as_secs_f64()
    };
    let least = (0..REPEATS).map(|_| run()).fold(f64::MAX, f64::min);
    (least, moves as f64 / (agents as f64 * f64::from(TICKS)))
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
    let simulated = f64::from(TICKS) * TICK_MS as f64 / 1000.0;
    let [few, many] = [100, 1000].map(|agents| {
        let (seconds, moving) = measure(agents);
        let (each_tick, speed) = (seconds * 1000.0 / f64::from(TICKS), simulated / seconds);
        println!(
            "{agents:>5} agents: {each_tick:.3} ms a tick, {speed:.1} times real time, {:.0}% moving",
            moving * 100.0
        );
        seconds
    });
    println!("1,000 agents cost {:.1} times what 100 do (aim: at most 13)", many / few);
}
