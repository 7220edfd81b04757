use ethogram_bevy::*;
use serde_json::json;

use crate::yard::*;

#[test]
fn a_despawned_entity_is_nothing_in_a_variable_and_from_a_sensor() {
    let keep = json!({ "entry": [{ "set": { "variable": "friend", "value": "target" } }] });
    for condition in ["friend = nothing", "target = nothing"] {
        let mut yard = Yard::new(&machine(keep.clone(), json!({ "when": condition })));
        let [hero, other] = [(); 2].map(|()| yard.world().spawn_empty().id());
        let mourner = yard.spawn(Target(Some(hero)));
        yard.spawn(Target(Some(other)));
        assert_eq!(yard.play(5), [""; 0]);
        yard.world().despawn(hero);
        assert_eq!(yard.speakers(1), [mourner]);
        assert_eq!(yard.agents(|agents| agents.turns_taken()), 1);
    }
}

#[test]
fn an_action_that_restarts_turns_from_a_despawned_target_to_the_next() {
    let mut chase = follow("target", "Run");
    chase["action"]["restarts"] = true.into();
    let mut yard = Yard::new(&in_order(&[chase, wait_long()]));
    let [first, next] = [(); 2].map(|()| yard.world().spawn_empty().id());
    let agent = yard.spawn(Target(Some(first)));
    yard.play(5);
    yard.world().despawn(first);
    yard.world().entity_mut(agent).insert(Target(Some(next)));
    yard.play(1);
    assert_eq!(yard.get(agent), Some(&Follow(Some(next), Gait::Run)));
}

#[test]
fn a_number_is_refused_while_it_is_taken_and_is_a_new_thing_afterwards() {
    let mut yard = Yard::new(&when("night"));
    let first = yard.world().spawn(ThingNumber(7)).id();
    let agent = yard.spawn(());
    yard.world().spawn(ThingNumber(7));
    assert_eq!(yard.problems(), [format!("It cannot be thing 7. Entity {first} has that number.")]);
    yard.agents(|agents| agents.set_variable(agent, "friend", Some(first))).unwrap();
    yard.world().despawn(first);
    yard.world().spawn(ThingNumber(7));
    yard.play(1);
    assert_eq!(yard.agents(|agents| agents.variable(agent, "friend")), Ok(None));
}
