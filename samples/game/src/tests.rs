use bevy_app::App;
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use ethogram_bevy::{Agent, Agents, EthogramPlugin, Export};

use crate::compiled;
use crate::dungeon::{Dungeon, FRAME};
use crate::export::JSON;
use crate::monster::{self, GoTo, Health, Lair, Place, Shouts};

fn rust() -> Export {
    compiled::monsters().unwrap()
}

fn json() -> Export {
    Export::from_json(JSON).unwrap()
}

/// The export after these replacements in the project.
fn patched(edits: &[(&str, &str)]) -> Export {
    let mut project = ethogram_samples::named("dungeon").unwrap().text.to_owned();
    for (old, new) in edits {
        assert!(project.contains(old), "{old}");
        project = project.replace(old, new);
    }
    let project = ethogram_model::file::from_text(&project).unwrap();
    Export::from_json(&ethogram_codegen::target::JSON.make_all(&project, false).unwrap()).unwrap()
}

/// Answers the shouts, and how many turns were taken.
fn play_counting(dungeon: &mut Dungeon, ticks: usize) -> (Vec<String>, usize) {
    let frames = Vec::from_iter((0..ticks).map(|_| dungeon.tick(FRAME).unwrap()));
    frames.iter().for_each(|frame| assert_eq!(frame.problems, []));
    let turns_taken = frames.iter().map(|frame| frame.turns_taken).sum();
    (frames.into_iter().flat_map(|frame| frame.shouts).collect(), turns_taken)
}

fn play(dungeon: &mut Dungeon, ticks: usize) -> Vec<String> {
    play_counting(dungeon, ticks).0
}

fn saved_and_loaded(dungeon: &mut Dungeon, export: Export) -> (Dungeon, Vec<String>) {
    let saved = serde_json::to_string(&dungeon.save().unwrap()).unwrap();
    Dungeon::restore(export, serde_json::from_str(&saved).unwrap()).unwrap()
}

#[test]
fn both_exports_play_the_same_game() {
    let mut games = [rust(), json()].map(Dungeon::new);
    let [by_rust, by_json] = games.each_mut().map(|game| (play_counting(game, 2400), game.state()));
    assert_eq!(by_rust, by_json);
    let ((shouts, turns_taken), state) = by_rust;
    assert!(turns_taken < 4 * 2400 / 2, "they hardly slept");
    assert!(["Elite goblin: ", "Ogre: "].iter().all(|name| shouts.iter().any(|shout| shout.starts_with(name))));
    assert!(["Intruder!", "Ouch!"].iter().all(|word| shouts.iter().any(|shout| shout.ends_with(word))));
    assert!(state.hero.wounds > 0);
}

#[test]
fn both_exports_make_a_recording_of_every_frame() {
    for export in [rust(), json()] {
        let mut dungeon = Dungeon::new(export);
        dungeon.start_recording().unwrap();
        let (shouts, turns_taken) = play_counting(&mut dungeon, 300);
        assert_eq!(shouts, play(&mut Dungeon::new(json()), 300));
        assert!(turns_taken > 300 && dungeon.stop_recording().unwrap().len() > 300 * 16);
    }
}

#[test]
fn a_saved_game_carries_on_the_same_by_either_export() {
    let mut original = Dungeon::new(rust());
    let mut copy = Dungeon::new(rust());
    for export in [json(), rust()].into_iter().cycle().take(40) {
        assert_eq!(play(&mut copy, 37), play(&mut original, 37));
        copy = saved_and_loaded(&mut copy, export).0;
        assert_eq!(copy.state(), original.state());
        assert_eq!(copy.errands(), original.errands());
    }
}

#[test]
fn a_reload_changes_what_running_goblins_say_and_nothing_else() {
    for export in [rust(), json()] {
        let mut games = [export.clone(), export].map(Dungeon::new);
        assert!(games.iter_mut().all(|game| play(game, 50).is_empty()));
        games[0].reload(patched(&[("Intruder!", "Supper!")])).unwrap();
        let [reloaded, original] = games.each_mut().map(|game| play(game, 1000).join("\n"));
        assert!(reloaded.contains("Supper!"), "{reloaded}");
        assert_eq!(reloaded, original.replace("Intruder!", "Supper!"));
        assert_eq!(games[0].state(), games[1].state());
    }
}

#[test]
fn all_that_the_game_lacks_is_reported_together() {
    let export = Export::from_json(&JSON.replace("\"health\"", "\"mana\"").replace("\"rest\"", "\"nap\"")).unwrap();
    let frame = Dungeon::new(export).tick(FRAME).unwrap();
    let [problem] = &frame.problems[..] else { panic!("{:?}", frame.problems) };
    assert_eq!(problem.text.lines().count(), 3, "{problem}");
    assert!(problem.text.contains("sensor “mana”") && problem.text.contains("action “nap”"), "{problem}");
    assert_eq!(frame.turns_taken, 0);
}

#[test]
fn a_saved_game_goes_on_as_it_was_after_a_patch_to_a_text() {
    let mut original = Dungeon::new(rust());
    play(&mut original, 300);
    let (mut loaded, report) = saved_and_loaded(&mut original, patched(&[("Ouch!", "Ow!")]));
    assert_eq!(report, [""; 0]);
    assert_eq!(play(&mut loaded, 1500).join("\n"), play(&mut original, 1500).join("\n").replace("Ouch!", "Ow!"));
    assert_eq!(loaded.state(), original.state());
}

#[test]
fn a_patch_that_replaces_running_nodes_stops_their_errands_in_either_export() {
    // With other ids, these are other nodes: the two ways in which a goblin prowls. The first now leads north.
    let other = patched(&[
        ("f0y3m7ce5q", "f0y3m7ce5z"),
        ("j8v2b6tw1h", "j8v2b6tw1z"),
        ("lair + position(3, 0)", "lair + position(0, 3)"),
    ]);
    for [before, after] in [[rust(), other.clone()], [other, rust()]] {
        let mut original = Dungeon::new(before);
        play(&mut original, 10);
        let old = Vec::from_iter(original.errands().into_iter().filter_map(|(go_to, _)| go_to));
        let (mut loaded, report) = saved_and_loaded(&mut original, after);
        assert!(!old.is_empty() && !report.is_empty());
        assert_eq!(loaded.errands(), original.errands());
        play(&mut loaded, 1);
        assert!(loaded.errands().iter().all(|(go_to, _)| go_to.is_none_or(|go_to| !old.contains(&go_to))));
        assert!(play(&mut loaded, 1000).iter().any(|shout| shout.ends_with("Intruder!")));
    }
}

#[test]
fn a_goblin_of_either_export_is_tuned_and_stopped_as_it_runs() {
    for export in [rust(), json()] {
        let mut app = App::new();
        app.add_plugins((EthogramPlugin::default(), monster::plugin));
        let export = app.world_mut().resource_mut::<Assets<Export>>().add(export);
        let agent = Agent::new(export, "Goblin").with_variant("Elite");
        let body = (Name::new("Grub"), Lair([9.0; 3]), Place::default(), Health(20.0));
        let goblin = app.world_mut().spawn((agent, body)).id();
        app.update();
        assert_eq!(app.world().resource::<Shouts>().0, [""; 0]);

        let mut agents = SystemState::<Agents>::new(app.world_mut());
        let mut agents = agents.get_mut(app.world_mut()).unwrap();
        assert_eq!(agents.variable(goblin, "flees at"), Ok(10.0));
        agents.set_variable(goblin, "flees at", 30.0).unwrap();
        app.update();
        assert_eq!(app.world().resource::<Shouts>().0, ["Grub: Ouch!"]);
        assert!(app.world().entity(goblin).contains::<GoTo>());
        assert!(!app.world_mut().entity_mut(goblin).remove::<Agent>().contains::<GoTo>());
    }
}
