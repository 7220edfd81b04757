use ethogram_runtime::Cast;

use crate::dungeon::{Dungeon, FRAME};
use crate::export::{JSON, load_json};

fn play(dungeon: &mut Dungeon, ticks: usize) -> Vec<String> {
    (0..ticks).flat_map(|_| dungeon.tick(FRAME)).collect()
}

#[test]
fn both_exports_play_the_same_game() {
    let mut games = [Dungeon::new(None).unwrap(), Dungeon::new(Some(&load_json(JSON).unwrap())).unwrap()];
    let [rust, json] = games.each_mut().map(|game| (play(game, 2400), game.state()));
    assert_eq!(rust, json);
    assert!(games.iter().all(|game| game.turns_taken() < 4 * 2400 / 2), "they hardly slept");
    let (shouts, (hero, _)) = rust;
    assert!(["Elite goblin: ", "Ogre: "].iter().all(|name| shouts.iter().any(|shout| shout.starts_with(name))));
    assert!(
        hero.wounds > 0 && ["Intruder!", "Ouch!"].iter().all(|word| shouts.iter().any(|shout| shout.ends_with(word)))
    );
}

#[test]
fn a_saved_game_carries_on_the_same_by_either_export() {
    let (program, mut original) = (load_json(JSON).unwrap(), Dungeon::new(None).unwrap());
    let (mut copy, mut in_json) = (Dungeon::new(None).unwrap(), false);
    for _ in 0..40 {
        assert_eq!((play(&mut copy, 37), copy.state()), (play(&mut original, 37), original.state()));
        let saved = serde_json::to_string(&copy.save()).unwrap();
        in_json = !in_json;
        copy = Dungeon::restore(in_json.then_some(&program), serde_json::from_str(&saved).unwrap()).unwrap().0;
    }
}

#[test]
fn a_reload_changes_what_running_goblins_do() {
    let mut dungeon = Dungeon::new(Some(&load_json(JSON).unwrap())).unwrap();
    play(&mut dungeon, 50);
    let before = dungeon.state();
    dungeon.reload(&load_json(&JSON.replace("Intruder!", "Supper!")).unwrap());
    assert_eq!(dungeon.state(), before, "an errand was stopped although its node still exists");
    let shouts = play(&mut dungeon, 1000).join("\n");
    assert!(shouts.contains("Supper!") && !shouts.contains("Intruder!"), "{shouts}");
}

#[test]
fn all_that_the_game_lacks_is_reported_at_load() {
    let error =
        load_json(&JSON.replace("\"health\"", "\"mana\"").replace("\"rest\"", "\"nap\"")).unwrap_err().to_string();
    assert_eq!(error.lines().count(), 2, "{error}");
    assert!(error.contains("sensor “mana”") && error.contains("action “nap”"), "{error}");
}

/// The export after these replacements in the project.
fn patched(edits: &[(&str, &str)]) -> Cast {
    let mut project = ethogram_samples::named("dungeon").unwrap().text.to_owned();
    for (old, new) in edits {
        assert!(project.contains(old), "{old}");
        project = project.replace(old, new);
    }
    let project = ethogram_model::file::from_text(&project).unwrap();
    load_json(&ethogram_codegen::target::JSON.make_all(&project, false).unwrap()).unwrap()
}

fn reloaded(dungeon: &mut Dungeon, json: Option<&Cast>) -> (Dungeon, Vec<String>) {
    let saved = serde_json::to_string(&dungeon.save()).unwrap();
    Dungeon::restore(json, serde_json::from_str(&saved).unwrap()).unwrap()
}

#[test]
fn a_saved_game_goes_on_as_it_was_after_a_patch_to_a_text() {
    let mut original = Dungeon::new(None).unwrap();
    play(&mut original, 300);
    let (mut loaded, report) = reloaded(&mut original, Some(&patched(&[("Ouch!", "Ow!")])));
    assert_eq!(report, [""; 0]);
    assert_eq!(play(&mut loaded, 1500).join("\n"), play(&mut original, 1500).join("\n").replace("Ouch!", "Ow!"));
    assert_eq!(loaded.state(), original.state());
}

#[test]
fn a_patch_that_replaces_running_nodes_stops_their_errands_in_either_export() {
    // With other ids, these are other nodes: the two ways in which a goblin prowls.
    let other = patched(&[("f0y3m7ce5q", "f0y3m7ce5z"), ("j8v2b6tw1h", "j8v2b6tw1z")]);
    for [before, after] in [[None, Some(&other)], [Some(&other), None]] {
        let mut original = Dungeon::new(before).unwrap();
        play(&mut original, 10);
        let errands = |dungeon: &mut Dungeon| Vec::from_iter(dungeon.state().1.into_iter().flat_map(|it| it.errands));
        let old = errands(&mut original);
        let (mut loaded, report) = reloaded(&mut original, after);
        play(&mut loaded, 1);
        assert!(!old.is_empty() && !report.is_empty());
        assert!(errands(&mut loaded).iter().all(|new| old.iter().all(|old| old.0 != new.0)));
        assert!(play(&mut loaded, 1000).iter().any(|shout| shout.ends_with("Intruder!")));
    }
}
