use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use ethogram_bevy::*;
use serde_json::json;

use crate::yard::*;

pub fn through_json(yard: &mut Yard) -> SavedAgents {
    serde_json::from_str(&serde_json::to_string(&yard.world().save_agents().unwrap()).unwrap()).unwrap()
}

fn befriending() -> String {
    let search = json!({ "action": { "name": "search", "outputs": { "found": "friend" } } });
    in_order(&[follow("target", "Run"), search, follow("friend", "Creep")])
}

#[test]
fn a_save_brings_back_components_ends_and_outputs_with_the_new_entities() {
    let mut yard = Yard::new(&befriending());
    let hero = yard.world().spawn_empty().id();
    let unmet = yard.world().spawn_empty().id();
    let follower = yard.spawn((ThingNumber(1), Target(Some(hero))));
    let finder = yard.spawn(ThingNumber(2));
    yard.play(2);
    yard.command(finder, |agent| _ = agent.succeed::<Follow>());
    yard.play(2);
    yard.command(finder, |agent| _ = agent.insert(Search { found: Some(unmet) }).succeed::<Search>());
    assert_eq!(yard.get(follower), Some(&Follow(Some(hero), Gait::Run)));
    let saved = through_json(&mut yard);

    let mut yard = Yard::new(&befriending());
    let [finder, follower] = [2, 1].map(|number| yard.spawn(ThingNumber(number)));
    let [new_hero, new_unmet] = [(); 2].map(|()| yard.world().spawn_empty().id());
    let map = |old| Some(if old == hero { new_hero } else { new_unmet });
    assert_eq!(yard.world().restore_agents(&saved, map), Ok(vec![]));
    assert_eq!(yard.get(follower), Some(&Follow(Some(new_hero), Gait::Run)));
    yard.play(1);
    assert_eq!(yard.get(finder), Some(&Follow(Some(new_unmet), Gait::Creep)));
    yard.world().despawn(new_unmet);
    yard.command(follower, |agent| _ = agent.succeed::<Follow>());
    yard.play(1);
    assert!(yard.get::<Search>(follower).is_some());
    assert_eq!(yard.agents(|agents| agents.variable(finder, "friend")), Ok(None));
}

#[test]
fn a_restore_in_the_same_world_goes_back_and_a_newcomer_begins_afresh() {
    let mut yard = Yard::new(&befriending());
    let agent = yard.spawn(());
    yard.play(2);
    let saved = through_json(&mut yard);
    let newcomer = yard.spawn(());
    yard.play(1);
    [agent, newcomer].into_iter().for_each(|it| yard.command(it, |it| _ = it.succeed::<Follow>()));
    yard.play(1);
    assert!(yard.get::<Search>(agent).is_some());
    yard.world().restore_agents(&saved, Some).unwrap();
    yard.play(1);
    for entity in [agent, newcomer] {
        assert!(yard.get::<Search>(entity).is_none() && yard.get::<Follow>(entity).is_some());
    }
}

#[test]
fn what_is_gone_is_forgotten_and_a_waiting_event_arrives() {
    let json = machine(json!({}), json!({ "on": { "events": ["alarm"] } }));
    let mut yard = Yard::new(&json);
    let [gone, kept] = [1, 2].map(|number| yard.spawn(ThingNumber(number)));
    yard.play(3);
    yard.agents(|agents| agents.set_variable(kept, "friend", Some(gone))).unwrap();
    yard.world().trigger(Tell::new(kept, Alarm(None)));
    let saved = through_json(&mut yard);

    let mut yard = Yard::new(&json);
    let kept = yard.spawn(ThingNumber(2));
    assert!(yard.world().restore_agents(&saved, |_| None).unwrap()[0].starts_with("1 of the saved agents"));
    yard.world().spawn(ThingNumber(1));
    assert_eq!(yard.speakers(1), [kept]);
    assert_eq!(yard.agents(|agents| agents.variable::<Option<Entity>>(kept, "friend")), Ok(None));
}

#[test]
fn an_agent_whose_saved_behaviour_is_gone_begins_afresh() {
    let mut yard = Yard::new(&befriending());
    yard.spawn(ThingNumber(1));
    yard.play(2);
    let saved = through_json(&mut yard);

    let mut yard = Yard::new(&in_order(&[say("Hello"), wait_long()]).replace("4q8m2vk7ta", "4q8m2vk7tb"));
    let agent = yard.spawn(ThingNumber(1));
    let report = yard.world().restore_agents(&saved, |_| None).unwrap();
    assert!(report.len() == 1 && report[0].ends_with("is gone, so it begins afresh."), "{report:?}");
    assert_eq!(yard.speakers(2), [agent]);
}

#[test]
fn a_refused_save_changes_nothing() {
    let mut yard = Yard::new(&befriending());
    let agent = yard.spawn(());
    yard.play(2);
    let saved = through_json(&mut yard);
    for (key, value) in [("crowd", json!([1, 2, 3])), ("version", json!(99))] {
        let mut altered = json!(saved);
        altered[key] = value;
        let refusal = yard.world().restore_agents(&serde_json::from_value(altered).unwrap(), Some);
        assert!(matches!(refusal, Err(RestoreError::Refused(_))), "{key}");
    }
    let unloaded = yard.world().spawn(Agent::new(Handle::default(), "Main")).id();
    assert_eq!(yard.world().restore_agents(&saved, |_| Some(unloaded)), Err(RestoreError::NotReady(unloaded)));
    assert_eq!(through_json(&mut yard), saved);
    assert!(yard.get::<Follow>(agent).is_some());
}
