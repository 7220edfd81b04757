//! The game's command line.

use std::error::Error;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use ethogram_dungeon::dungeon::{Dungeon, FRAME};
use ethogram_dungeon::export::{JSON, load_json};

/// A hero walks through a dungeon whose monsters run behaviours from Ethogram.
#[derive(Parser)]
struct Options {
    /// Run the JSON export instead of the compiled Rust
    #[arg(long)]
    json: bool,
    /// Run this JSON export of all behaviours in real time, and reload it whenever it changes
    #[arg(long, value_name = "EXPORT")]
    watch: Option<PathBuf>,
    /// How many ticks to play
    #[arg(long, default_value_t = 2400)]
    ticks: u64,
    /// Carry on from a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Save the game at the end
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Record the first goblin, for the editor to replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn about<T>(path: &Path, result: Result<T, impl Display>) -> Result<T, String> {
    result.map_err(|error| format!("{}: {error}", path.display()))
}

fn play(options: &Options) -> Result<(), Box<dyn Error>> {
    let mut text = options.watch.as_ref().map_or(Ok(JSON.to_owned()), |path| about(path, fs::read_to_string(path)))?;
    let json = (options.json || options.watch.is_some()).then(|| load_json(&text));
    let json = about(options.watch.as_deref().unwrap_or("monsters.json".as_ref()), json.transpose())?;
    let mut dungeon = match &options.load {
        Some(path) => {
            let saved = about(path, serde_json::from_slice(&about(path, fs::read(path))?))?;
            let (dungeon, report) = about(path, Dungeon::restore(json.as_ref(), saved))?;
            report.iter().for_each(|line| eprintln!("{line}"));
            dungeon
        }
        None => Dungeon::new(json.as_ref())?,
    };
    if options.record.is_some() {
        dungeon.record();
    }
    let mut elapsed = FRAME;
    for _ in 0..options.ticks {
        let began = Instant::now();
        for shout in dungeon.tick(elapsed) {
            println!("{:6.1} s  {shout}", dungeon.state().0.time.as_secs_f64());
        }
        if let Some(path) = &options.watch {
            reload_if_changed(path, &mut text, &mut dungeon);
            std::thread::sleep(FRAME);
            elapsed = began.elapsed();
        }
    }
    let (hero, monsters) = dungeon.state();
    let healths: Vec<f32> = monsters.iter().map(|monster| monster.health).collect();
    let frames = options.ticks.saturating_mul(monsters.len() as u64);
    println!("The monsters were ticked {} times, and slept through the rest of {frames}.", dungeon.turns_taken());
    println!(
        "The hero took {} wounds and dealt {} blows. The monsters' health is {healths:?}.",
        hero.wounds, hero.blows
    );
    if let Some(path) = &options.save {
        about(path, fs::write(path, serde_json::to_vec(&dungeon.save())?))?;
    }
    if let Some(path) = &options.record {
        about(path, fs::write(path, dungeon.record()))?;
    }
    Ok(())
}

/// The monsters keep their last good behaviours while the file is wrong.
fn reload_if_changed(path: &Path, text: &mut String, dungeon: &mut Dungeon) {
    let Some(changed) = fs::read_to_string(path).ok().filter(|read| read != text) else { return };
    *text = changed;
    match about(path, load_json(text)) {
        Ok(cast) => {
            dungeon.reload(&cast);
            println!("Reloaded {}.", path.display());
        }
        Err(error) => eprintln!("{error}"),
    }
}

fn main() -> ExitCode {
    play(&Options::parse()).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
