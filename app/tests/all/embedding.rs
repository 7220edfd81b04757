//! A programmer's first hour: a new Cargo project outside the checkout, made as the embedding guide says.

use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use crate::cli::Shell;

const GUIDE: &str = include_str!("../../../docs/embedding.md");
pub const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/version-1");

/// The games share a name, and so their executables.
static ONE_GAME_AT_A_TIME: Mutex<()> = Mutex::new(());

/// The guide's block of code whose first line names this file.
fn from_guide(file: &str) -> &'static str {
    let mut blocks = GUIDE.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
    blocks.find(|code| code.lines().next().is_some_and(|line| line.ends_with(file))).expect(file)
}

/// Builds and runs one of the game's programs, and answers what it printed.
fn play(game: &Shell, arguments: &str) -> String {
    // Beside the workspace's own output, so that the dependencies are built once.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--offline", "--quiet", "--config", "profile.dev.debug=false", "--bin"])
        .args(arguments.split(' '));
    let output = cargo.current_dir(game.folder()).env("CARGO_TARGET_DIR", target).output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.is_empty(), "{arguments}: {complaints}");
    String::from_utf8(output.stdout).unwrap()
}

fn new_game(manifest: &str) -> Shell {
    let game = Shell::new();
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let place = checkout.display().to_string().replace('\\', "/");
    game.write("Cargo.toml", &manifest.replace("../ethogram", &place));
    // It names the versions that are already on this computer.
    game.write("Cargo.lock", include_str!("../../../Cargo.lock"));
    game
}

#[test]
#[ignore = "it builds a game and its build dependencies, so .ci/run runs it on its own"]
fn the_guides_goblin_and_a_boss_of_three_phases_run_in_a_new_game_both_ways() {
    let _turn = ONE_GAME_AT_A_TIME.lock();
    let game = new_game(from_guide("Cargo.toml"));
    for file in ["build.rs", "src/main.rs", "src/bin/loaded.rs"] {
        game.write(file, from_guide(file));
    }
    for line in GUIDE.lines().filter_map(|line| line.strip_prefix("ethogram ")) {
        game.run(line.split("  #").next().unwrap(), 0);
    }
    assert_eq!(play(&game, "my-game"), "Going to [4.0, 2.0, 0.0]\n".repeat(2));
    assert_eq!(play(&game, "loaded"), "Going to [4.0, 2.0, 0.0]\n");

    game.write("build.rs", &from_guide("build.rs").replace("dungeon", "lich").replace("goblin", "lich"));
    game.write("lich.ethogram.json", include_str!("../boss/lich.ethogram.json"));
    game.write("crypt.model.json", include_str!("../boss/crypt.model.json"));
    game.write("src/main.rs", include_str!("../boss/generated.rs"));
    game.write("src/loaded.rs", include_str!("../boss/loaded.rs"));
    game.write("src/crypt.rs", include_str!("../boss/crypt.rs"));
    game.write("Cargo.toml", &(game.read("Cargo.toml") + "[[bin]]\nname = 'boss'\npath = 'src/loaded.rs'\n"));
    game.run("export lich.ethogram.json --format json -o lich.json", 0);

    let fight = play(&game, "my-game");
    assert_eq!(fight, include_str!("../boss/fight.txt"));
    assert_eq!(play(&game, "my-game -- --json"), fight);
    assert!(play(&game, "boss").lines().eq(fight.lines().filter(|line| !line.starts_with('['))));

    // The designer's edit reaches the game with no other step than a build.
    game.write("lich.ethogram.json", &game.read("lich.ethogram.json").replace("Kneel.", "Bow."));
    assert_eq!(play(&game, "my-game"), fight.replace("Kneel.", "Bow."));
}

#[test]
#[ignore = "it builds a game and its build dependencies, so .ci/run runs it on its own"]
fn the_programs_of_the_first_releases_guide_still_build_and_run() {
    let _turn = ONE_GAME_AT_A_TIME.lock();
    let kept = |name: &str| std::fs::read_to_string(Path::new(VERSION_1).join("game").join(name)).unwrap();
    let game = new_game(&kept("Cargo.toml"));
    for name in ["build.rs", "src/main.rs", "src/bin/loaded.rs", "dungeon.ethogram.json", "goblin.json", "goblin.rs"] {
        game.write(name, &kept(name));
    }
    // The same game, had it committed that release's exports in place of a build script.
    game.write("src/bin/committed.rs", &kept("src/main.rs").replace("OUT_DIR", "CARGO_MANIFEST_DIR"));

    let going = "Going to [4.0, 2.0, 0.0]\n";
    assert_eq!(play(&game, "my-game"), going.repeat(2));
    assert_eq!(play(&game, "committed"), going.repeat(2));
    assert_eq!(play(&game, "loaded"), going);
}
