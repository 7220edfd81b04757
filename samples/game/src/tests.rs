use crate::dungeon::Dungeon;
use crate::goblin::{FRAME, JSON, load_json};

fn play(dungeon: &mut Dungeon, ticks: usize) -> Vec<String> {
    (0..ticks).flat_map(|_| dungeon.tick(FRAME)).collect()
}

#[test]
fn both_exports_play_the_same_game() {
    let mut games = [Dungeon::new(None), Dungeon::new(Some(&load_json(JSON).unwrap()))];
    let [rust, json] = games.each_mut().map(|game| (play(game, 2400), game.state()));
    assert_eq!(rust, json);
    let (shouts, (hero, _)) = rust;
    assert!(
        hero.wounds > 0 && ["Intruder!", "Ouch!"].iter().all(|word| shouts.iter().any(|shout| shout.ends_with(word)))
    );
}

#[test]
fn a_saved_game_carries_on_the_same_by_either_export() {
    let (program, mut original) = (load_json(JSON).unwrap(), Dungeon::new(None));
    let (mut copy, mut in_json) = (Dungeon::new(None), false);
    for _ in 0..40 {
        assert_eq!((play(&mut copy, 37), copy.state()), (play(&mut original, 37), original.state()));
        let saved = serde_json::to_string(&copy.save()).unwrap();
        in_json = !in_json;
        copy = Dungeon::restore(in_json.then_some(&program), serde_json::from_str(&saved).unwrap()).unwrap();
    }
}

#[test]
fn a_reload_changes_what_running_goblins_do() {
    let mut dungeon = Dungeon::new(Some(&load_json(JSON).unwrap()));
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
