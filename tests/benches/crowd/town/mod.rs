//! 100,000 townsfolk at 60 frames a second, who spend most of their time waiting.

mod libraries;
mod polling;
mod sleeping;
mod workload;
mod world;

use std::time::Instant;

use ethogram_runtime::Agent;
use ethogram_runtime::internal::Random;
use stats_alloc::Region;

use self::libraries::{BhvErrands, BonsaiErrands, StatigTownsman};
use self::polling::{Machine, Polling, Tuned};
use self::sleeping::{Sleeping, generated, generated_alarm, interpreted_alarm};
use self::world::{Body, FRAME, News, Time};
use crate::{ALLOCATOR, Summary};

const AGENTS: usize = 100_000;
/// All begin in the same frame, and are left to drift apart before they are timed.
const FRAMES_TO_WARM: usize = 600;
const FRAMES: usize = 300;
/// The contenders take turns, and each keeps its best time, so that a busy moment spoils none of them.
const ROUNDS: usize = 5;
/// The libraries are slow, and are given fewer.
const LIBRARIES_ROUNDS: usize = 1;

/// All the agents, by one contender.
pub trait Town {
    fn play(&mut self, bodies: &mut [Body], time: Time, news: &News);
}

struct Inputs {
    bodies: Vec<Body>,
    news: Vec<News>,
}

#[derive(Clone, Copy)]
struct Measured {
    microseconds: f64,
    bytes: usize,
    allocations: usize,
    checksum: u64,
}

#[inline(never)]
fn run<T: Town>(inputs: &Inputs, new: impl FnOnce() -> T) -> Measured {
    let mut bodies = inputs.bodies.clone();
    let mut heap = Region::new(ALLOCATOR);
    let mut town = new();
    let mut frames = inputs.news.iter().zip((1..).map(Time::of_frame));
    frames.by_ref().take(FRAMES_TO_WARM).for_each(|(news, time)| town.play(&mut bodies, time, news));
    let built = heap.change_and_reset();
    let start = Instant::now();
    frames.for_each(|(news, time)| town.play(&mut bodies, time, news));
    let microseconds = start.elapsed().as_secs_f64() * 1e6 / FRAMES as f64;
    let ticking = heap.change();
    Measured {
        microseconds,
        bytes: (built.bytes_allocated - built.bytes_deallocated) / AGENTS,
        allocations: ticking.allocations + ticking.reallocations,
        checksum: bodies.iter().fold(0, |sum, body| Random::seeded(sum ^ u64::from(body.checksum)).bits()),
    }
}

fn compiled<const CALLED: bool>() -> Sleeping<generated::Agent, CALLED> {
    Sleeping::new(AGENTS, || generated::Agent::new(0), generated_alarm)
}

fn interpreted<const CALLED: bool>() -> Sleeping<Agent, CALLED> {
    let program = ethogram_core::compile(&workload::project(), None).expect("the workload has no errors");
    Sleeping::new(AGENTS, || Agent::new(&program, 0), interpreted_alarm)
}

type Contender = (&'static str, fn(&Inputs) -> Measured);

/// How many of the first contenders are hand-written or Ethogram's.
const OURS: usize = 3;

fn contenders<const CALLED: bool>() -> [Contender; 6] {
    [
        ("tuned hand-written polling", |inputs| run(inputs, || Polling::<Tuned, CALLED>::new(AGENTS))),
        ("generated, in a Crowd", |inputs| run(inputs, compiled::<CALLED>)),
        ("interpreter, in a Crowd", |inputs| run(inputs, interpreted::<CALLED>)),
        ("statig", |inputs| run(inputs, || Polling::<StatigTownsman, CALLED>::new(AGENTS))),
        ("bhv", |inputs| run(inputs, || Polling::<Machine<BhvErrands>, CALLED>::new(AGENTS))),
        ("bonsai-bt", |inputs| run(inputs, || Polling::<Machine<BonsaiErrands>, CALLED>::new(AGENTS))),
    ]
}

/// Prints a table, and answers the best of each contender.
fn compare<const CALLED: bool>(title: &str, inputs: &Inputs) -> [Measured; 6] {
    let contenders = contenders::<CALLED>();
    let mut best = contenders.map(|(_, measure)| measure(inputs));
    for round in 1..ROUNDS {
        let wanted = if round < LIBRARIES_ROUNDS { contenders.len() } else { OURS };
        for (best, (_, measure)) in best.iter_mut().zip(contenders).take(wanted) {
            best.microseconds = best.microseconds.min(measure(inputs).microseconds);
        }
    }
    println!("{title:30} {:>10} {:>8} {:>7} {:>12}", "µs a frame", "ratio", "bytes", "allocations");
    for ((name, _), Measured { microseconds, bytes, allocations, checksum }) in contenders.into_iter().zip(best) {
        let ratio = microseconds / best[0].microseconds;
        println!("{name:30} {microseconds:10.1} {ratio:8.2} {bytes:7} {allocations:12}");
        assert_eq!(checksum, best[0].checksum, "{name} acts differently");
    }
    best
}

/// The microseconds of a tick in which nobody is due: all have begun an action, and none of those ends.
fn idle(inputs: &Inputs) -> f64 {
    const TICKS: u32 = 10_000;
    let mut town = compiled::<true>();
    let mut bodies = inputs.bodies.clone();
    let no_news = News { changes: Vec::new(), alarms: Vec::new() };
    (1..=3).for_each(|frame| town.play(&mut bodies, Time::of_frame(frame), &no_news));
    let start = Instant::now();
    for _ in 0..TICKS {
        assert_eq!(std::hint::black_box(&mut town.crowd).tick(FRAME).len(), 0);
    }
    start.elapsed().as_secs_f64() * 1e6 / f64::from(TICKS)
}

pub fn measure() -> Summary {
    let random = &mut Random::seeded(2);
    let bodies = (0..AGENTS).map(|_| Body::new(random)).collect();
    let inputs = Inputs { bodies, news: (0..FRAMES_TO_WARM + FRAMES).map(|_| News::new(AGENTS, random)).collect() };
    let called = compare::<true>("Town, sensors as calls", &inputs);
    let idle = idle(&inputs);
    println!("{:30} {idle:10.3} {:8.5}\n", "a tick with nobody due", idle / called[0].microseconds);
    let plain = compare::<false>("Town, sensors as fields", &inputs);
    let ratio = |microseconds: f64, digits: f64| (microseconds / called[0].microseconds * digits).round() / digits;
    Summary {
        ratios: vec![
            ("town_generated", ratio(called[1].microseconds, 1e2)),
            ("town_interpreter", ratio(called[2].microseconds, 1e2)),
            ("town_idle", ratio(idle, 1e5)),
        ],
        allocations: called[..OURS].iter().chain(&plain[..OURS]).map(|measured| measured.allocations).sum(),
    }
}
