//! The maze's rates, and how the arena's cost grows with its crowd:
//! `cargo bench -p ethogram-tests --bench arena`.

use std::time::Instant;

use ethogram_core::arena::{Stage, TICK_MS, World};
use ethogram_core::{Trial, file};
use ethogram_tests::crowd::crowd;

const TICKS: u32 = 3000;
const REPEATS: usize = 9;
/// The crowds take turns of this many ticks, so that both meet the same noise from the rest of the machine.
const TURN: u32 = 100;
const CROWDS: [usize; 2] = [100, 1000];

/// For each crowd, the seconds that a run takes, and the share of its ticks in which an agent moved. Every run is the
/// same, so its time is the sum of each turn's least.
fn measure() -> [(f64, f64); 2] {
    let stages = CROWDS.map(crowd).map(|it| Stage::new(&it, &it.scenarios[0]).expect("the crowd has no errors"));
    let (mut least, mut moves) = ([[f64::MAX; 2]; (TICKS / TURN) as usize], [0; 2]);
    for _ in 0..REPEATS {
        let mut worlds = stages.each_ref().map(|stage| World::new(stage, 1));
        for turn in &mut least {
            for ((world, least), moves) in worlds.iter_mut().zip(turn).zip(&mut moves) {
                let began = Instant::now();
                for _ in 0..TURN {
                    world.tick();
                    *moves += world.bodies().iter().filter(|body| body.figure.at != body.was_at).count();
                }
                *least = least.min(began.elapsed().as_secs_f64());
            }
        }
    }
    let turns = |size: usize| (CROWDS[size] * REPEATS) as f64 * f64::from(TICKS);
    [0, 1].map(|size| (least.iter().map(|turn| turn[size]).sum(), moves[size] as f64 / turns(size)))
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
    let measured = measure();
    let [few, many] = [0, 1].map(|size| {
        let (agents, (seconds, moving)) = (CROWDS[size], measured[size]);
        let (each_tick, speed) = (seconds * 1000.0 / f64::from(TICKS), simulated / seconds);
        println!(
            "{agents:>5} agents: {each_tick:.3} ms a tick, {speed:.1} times real time, {:.0}% moving",
            moving * 100.0
        );
        seconds
    });
    println!("1,000 agents cost {:.1} times what 100 do", many / few);
}
