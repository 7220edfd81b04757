//! The game's command line.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use bevy_ecs::error::{BevyError, Result};
use clap::Parser;
use ethogram_bevy::Export;
use ethogram_dungeon::compiled;
use ethogram_dungeon::dungeon::{Dungeon, FRAME, State};
use ethogram_dungeon::export::JSON;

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

fn about<T>(path: &Path, result: Result<T, impl Display>) -> Result<T> {
    Ok(result.map_err(|error| format!("{}: {error}", path.display()))?)
}

/// `text` is the watched export's, if there is one.
fn begin(options: &Options, text: &str) -> Result<Dungeon> {
    let export = match &options.watch {
        Some(path) => about(path, Export::from_json(text))?,
        None if options.json => Export::from_json(JSON)?,
        None => compiled::monsters()?,
    };
    let Some(path) = &options.load else { return Ok(Dungeon::new(export)) };
    let saved = about(path, serde_json::from_slice(&about(path, fs::read(path))?))?;
    let (dungeon, report) = about(path, Dungeon::restore(export, saved))?;
    report.iter().for_each(|line| eprintln!("{line}"));
    Ok(dungeon)
}

fn play(options: &Options) -> Result {
    let mut text = options.watch.as_ref().map_or(Ok(String::new()), |path| about(path, fs::read_to_string(path)))?;
    let mut dungeon = begin(options, &text)?;
    if options.record.is_some() {
        dungeon.start_recording()?;
    }
    let mut elapsed = FRAME;
    let mut turns_taken = 0;
    for _ in 0..options.ticks {
        let began = Instant::now();
        let reloaded = options.watch.as_ref().filter(|path| reload_if_changed(path, &mut text, &mut dungeon));
        let frame = dungeon.tick(elapsed)?;
        turns_taken += frame.turns_taken;
        frame.problems.iter().for_each(|problem| eprintln!("{problem}"));
        if turns_taken == 0 {
            return Err("No monster can run this export.".into());
        }
        if let Some(path) = reloaded.filter(|_| frame.problems.is_empty()) {
            println!("Reloaded {}.", path.display());
        }
        for shout in frame.shouts {
            println!("{:6.1} s  {shout}", dungeon.state().hero.time.as_secs_f64());
        }
        if options.watch.is_some() {
            std::thread::sleep(FRAME);
            elapsed = began.elapsed();
        }
    }
    let State { hero, monsters, .. } = dungeon.state();
    let healths = monsters.map(|(_, health)| health);
    let frames = options.ticks.saturating_mul(monsters.len() as u64);
    println!("The monsters were ticked {turns_taken} times, and slept through the rest of {frames}.");
    println!(
        "The hero took {} wounds and dealt {} blows. The monsters' health is {healths:?}.",
        hero.wounds, hero.blows
    );
    if let Some(path) = &options.save {
        about(path, fs::write(path, serde_json::to_vec(&dungeon.save()?)?))?;
    }
    if let Some(path) = &options.record {
        about(path, fs::write(path, about(path, dungeon.stop_recording())?))?;
    }
    Ok(())
}

/// A game with Bevy's feature `file_watcher` needs no such code. The monsters run on while the file is wrong.
fn reload_if_changed(path: &Path, text: &mut String, dungeon: &mut Dungeon) -> bool {
    let Some(changed) = fs::read_to_string(path).ok().filter(|read| read != text) else { return false };
    *text = changed;
    about(path, Export::from_json(text)).and_then(|export| dungeon.reload(export)).inspect_err(complain).is_ok()
}

fn complain(error: &BevyError) {
    eprintln!("{}", error.to_string().trim_end());
}

fn main() -> ExitCode {
    play(&Options::parse()).map_or_else(
        |error| {
            complain(&error);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
