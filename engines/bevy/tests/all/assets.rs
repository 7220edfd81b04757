use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer};
use ethogram_bevy::*;
use tempfile::TempDir;

use crate::yard::*;

const FILE: &str = "yard.json";

fn saying(words: &str) -> String {
    in_order(&[follow("nothing", "Run"), say(words)])
}

fn loading(json: &str) -> (Yard, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(FILE), json).unwrap();
    let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..AssetPlugin::default() };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), assets, EthogramPlugin::default(), offer));
    let export = app.world().resource::<AssetServer>().load(FILE);
    (Yard { app, export }, folder)
}

fn rewrite(yard: &mut Yard, folder: &TempDir, json: &str) {
    std::fs::write(folder.path().join(FILE), json).unwrap();
    yard.world().resource::<AssetServer>().reload(FILE);
}

/// Files are read in the background.
fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(answer) = attempt() {
            return answer;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn an_agent_waits_for_its_file_and_follows_all_good_changes_to_it() {
    let (mut yard, folder) = loading(&saying("One"));
    let agent = yard.spawn(());
    let next_words = |yard: &mut Yard| {
        eventually(|| {
            yard.command(agent, |agent| _ = agent.succeed::<Follow>());
            yard.play(2).pop()
        })
    };
    assert_eq!(next_words(&mut yard), "One");

    rewrite(&mut yard, &folder, "{ not an export");
    assert!(eventually(|| yard.problems().pop()).contains(FILE));
    assert_eq!(next_words(&mut yard), "One");

    rewrite(&mut yard, &folder, &saying("Two").replace("\"say\"", "\"sing\"").replace("\"follow\"", "\"trail\""));
    let problem = eventually(|| yard.problems().pop());
    assert!(problem.starts_with("yard.json does not fit the game, so its agents run on as before."), "{problem}");
    assert!(problem.contains("“sing”") && problem.contains("“trail”"), "{problem}");
    assert_eq!(next_words(&mut yard), "One");

    rewrite(&mut yard, &folder, &saying("Three"));
    eventually(|| (next_words(&mut yard) == "Three").then_some(()));
}

#[test]
fn a_reload_keeps_the_actions_that_still_exist_and_stops_the_rest() {
    let mut yard = Yard::new(&saying("One"));
    let agent = yard.spawn(());
    yard.play(3);
    let altered = Follow(Some(agent), Gait::Creep);
    yard.world().entity_mut(agent).insert(altered);
    yard.reload(&saying("Two"));
    yard.play(3);
    assert_eq!(yard.get(agent), Some(&altered));
    yard.reload(&in_order(&[wait_long(), say("Three")]));
    yard.play(1);
    assert_eq!(yard.get::<Follow>(agent), None);
}

#[test]
fn an_unknown_behaviour_is_reported_once_and_starts_when_the_export_has_it() {
    let mut yard = Yard::new(&when("not night").replace("\"Main\"", "\"Other\""));
    yard.spawn(());
    assert!(yard.problems()[0].contains("no behaviour called “Main”"));
    assert_eq!(yard.play(3), [""; 0]);
    yard.reload(&when("not night"));
    assert_eq!(yard.play(2), ["Now"]);
}
