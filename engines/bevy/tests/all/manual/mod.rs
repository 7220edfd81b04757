//! The code in the manual is that of these tests, or of the dungeon.

mod game;

use std::path::Path;
use std::process::Command;

use bevy_app::AppExit;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use ethogram_bevy::*;

use crate::yard::*;

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn all_the_manuals_rust_is_compiled() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: &str| std::fs::read_to_string(folder.join(path)).unwrap();
    let sources = ["tests/all/manual/game.rs", "tests/all/manual/mod.rs", "../../samples/game/src/compiled.rs"];
    // A module's `main` must be public.
    let sources = sources.map(|path| without_spaces(&read(path).replace("pub fn main", "fn main")));
    let page = read("../../docs/bevy.md");
    let blocks = Vec::from_iter(page.split("```rust").skip(1).filter_map(|rest| rest.split("```").next()));
    assert!(blocks.len() > 3);
    for block in blocks {
        assert!(sources.iter().any(|source| source.contains(&without_spaces(block))), "{block}");
    }
}

#[test]
#[ignore = "the next test runs it, with its assets"]
fn the_new_game() {
    assert_eq!(game::main(), AppExit::Success);
}

#[test]
fn the_manuals_goblin_runs_to_the_alarm() {
    let project = ethogram_model::file::from_text(ethogram_samples::named("dungeon").unwrap().text).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets");
    std::fs::create_dir(&assets).unwrap();
    let json = ethogram_codegen::target::JSON.make_all(&project, false).unwrap();
    std::fs::write(assets.join("monsters.json"), json).unwrap();
    let mut game = Command::new(std::env::current_exe().unwrap());
    game.args(["--ignored", "--nocapture", "manual::the_new_game"]).env("BEVY_ASSET_ROOT", folder.path());
    let output = game.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("Arrived at [4.0, 2.0, 0.0]\n"), "{output:?}");
}

fn starve(starving: Query<Entity, With<Hunger>>, mut agents: Agents) -> Result {
    for agent in &starving {
        let limit: f32 = agents.variable(agent, "limit")?;
        agents.set_variable(agent, "limit", limit / 2.0)?;
    }
    Ok(())
}

fn save(world: &mut World) -> Result<String> {
    Ok(serde_json::to_string(&world.save_agents()?)?)
}

// The game has spawned its entities again, and `new_entities` gives the new one for each that it saved.
fn load(world: &mut World, saved: &str, new_entities: &[(Entity, Entity)]) -> Result {
    let map = |saved| new_entities.iter().find(|(old, _)| *old == saved).map(|&(_, new)| new);
    for loss in world.restore_agents(&serde_json::from_str(saved)?, map)? {
        eprintln!("{loss}");
    }
    Ok(())
}

#[test]
fn the_manuals_systems_set_a_variable_and_carry_it_over_a_save() {
    let [mut yard, mut later] = [(); 2].map(|()| Yard::new(&when("hunger > limit")));
    let old = yard.spawn(Hunger(0.0));
    yard.play(1);
    yard.world().run_system_once::<_, (), _>(starve).unwrap();
    later.world().spawn_empty();
    let new = later.spawn(Hunger(30.0));
    load(later.world(), &save(yard.world()).unwrap(), &[(old, new)]).unwrap();
    assert_eq!(later.speakers(1), [new]);
}
