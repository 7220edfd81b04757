use bevy_app::{App, FixedPreUpdate};
use bevy_asset::Assets;
use bevy_ecs::change_detection::DetectChangesMut;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use ethogram_bevy::*;
use serde_json::json;

use crate::yard::*;

#[test]
fn an_agent_sleeps_until_a_component_that_it_reads_changes() {
    let mut yard = Yard::new(&when("hunger > limit"));
    let [hungry, _] = [(); 2].map(|()| yard.spawn(Hunger(0.0)));
    yard.play(5);
    yard.world().insert_resource(Night(true));
    assert_eq!(yard.count_turns(20), 0);
    yard.world().get_mut::<Hunger>(hungry).unwrap().0 = 60.0;
    assert_eq!(yard.speakers(1), [hungry]);
    assert_eq!(yard.agents(|agents| agents.turns_taken()), 1);
}

#[test]
fn removing_a_component_is_a_change() {
    let mut yard = Yard::new(&when("hunger < 1"));
    let agent = yard.spawn(Hunger(9.0));
    assert_eq!(yard.play(5), [""; 0]);
    yard.world().entity_mut(agent).remove::<Hunger>();
    assert_eq!(yard.play(1), ["Now"]);
}

#[test]
fn the_game_can_report_a_change_itself() {
    let mut yard = Yard::new(&when("night"));
    let [first, second] = [(); 2].map(|()| yard.spawn(()));
    yard.play(5);
    yard.world().resource_mut::<Night>().bypass_change_detection().0 = true;
    yard.agents(|agents| agents.report_change(second, "night"));
    assert_eq!(yard.speakers(3), [second]);
    yard.agents(|agents| agents.report_change_to_all("night"));
    assert_eq!(yard.speakers(3), [first]);
    yard.agents(|agents| agents.report_change(first, "nihgt"));
    assert_eq!(yard.problems(), ["The game reports “nihgt”, which is not its sensor."]);
}

#[test]
fn a_level_of_detail_and_a_limit_thin_out_the_turns() {
    let mut yard = Yard::new(&when("polled"));
    let distant = yard.spawn(PollEvery(4));
    yard.spawn(());
    yard.play(4);
    assert_eq!(yard.count_turns(20), 20 + 5);
    yard.world().entity_mut(distant).remove::<PollEvery>();
    assert_eq!(yard.count_turns(20), 40);
    yard.agents(|agents| agents.set_limit(Some(1))).unwrap();
    assert_eq!(yard.count_turns(20), 20);
}

#[test]
fn in_a_fixed_schedule_agents_count_its_time() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, EthogramPlugin::in_schedule(FixedPreUpdate), offer));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(8));
    let json = in_order(&[json!({ "wait": { "seconds": "1" } }), say("Now"), wait_long()]);
    let export = app.world_mut().resource_mut::<Assets<Export>>().add(Export::from_json(&json).unwrap());
    let mut yard = Yard { app, export };
    yard.spawn(());
    // The first frame has no length, and each other is an eighth of a second.
    assert_eq!(yard.play(9), [""; 0]);
    assert_eq!(yard.play(1), ["Now"]);
}
