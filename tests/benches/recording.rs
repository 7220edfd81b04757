//! What recording ten minutes of a hundred agents costs in time and memory, and what seeking in it costs:
//! `cargo bench -p ethogram-tests --bench recording`.

use std::sync::Arc;
use std::time::Instant;

use ethogram_core::arena::ticks_in;
use ethogram_core::project::Venue;
use ethogram_core::recording::{CHAPTER_TICKS, Edition, Recording};
use ethogram_tests::crowd::crowd;

const AGENTS: usize = 100;
const SECONDS: f64 = 600.0;
const SEEKS: u32 = 30;

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// Only Linux says.
fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// A seek to the last tick of a chapter, which is the furthest from a snapshot, in ticks simulated from there.
fn seek_cost(recording: &mut Recording, chapter: u32) -> f64 {
    let start = chapter * CHAPTER_TICKS;
    let once = |_| {
        let mut plain = recording.replay(start).simulation;
        let each_tick = seconds(|| (0..120).for_each(|_| plain.tick(&mut ()))) / 120.0;
        recording.seek(u32::MAX);
        (seconds(|| recording.seek(start + CHAPTER_TICKS - 1)), each_tick)
    };
    let (seek, each_tick) = (0..3).map(once).fold((f64::MAX, f64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
    seek / each_tick
}

fn main() {
    let project = Arc::new(crowd(AGENTS));
    let edition = Edition::new(&project, Venue::Scenario(project.scenarios[0].id)).expect("the crowd has no errors");
    let (before, chapters) = (resident_megabytes(), ticks_in(SECONDS) / CHAPTER_TICKS);
    let (mut plain, mut recording) = (edition.begin(1), Recording::new(edition, 1, Vec::new()));

    // The two take turns, so that both meet the same load on the machine.
    let (mut plain_time, mut recorded_time) = (0.0, 0.0);
    for _ in 0..chapters {
        plain_time += seconds(|| (0..CHAPTER_TICKS).for_each(|_| plain.tick(&mut ())));
        recorded_time += seconds(|| (0..CHAPTER_TICKS).for_each(|_| _ = recording.advance()));
    }
    assert_eq!((recording.journal().start(), recording.now().hash()), (0, plain.hash()));
    let grown = resident_megabytes().zip(before).map_or("unknown".into(), |it| format!("{:.0} MB", it.0 - it.1));
    println!(
        "Memory: {grown} resident, and {:.0} MB by its own count (aim: under 200)",
        recording.bytes() as f64 / 1e6
    );
    println!("Recording takes {:.2} times as long as running (aim: at most 1.5)", recorded_time / plain_time);

    let costs: Vec<f64> = (0..SEEKS).map(|place| seek_cost(&mut recording, place * (chapters / SEEKS))).collect();
    let (mean, worst) = (costs.iter().sum::<f64>() / f64::from(SEEKS), costs.iter().copied().fold(0.0, f64::max));
    println!("The longest kind of seek costs {mean:.0} ticks on average, and {worst:.0} at worst (aim: at most 120)");
}
