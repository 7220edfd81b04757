use bevy_ecs::prelude::*;
use ethogram_bevy::*;
use serde_json::json;

use crate::yard::*;

#[test]
fn a_lasting_action_is_a_component_until_the_game_finishes_it() {
    let mut yard = Yard::new(&in_order(&[follow("target", "Run"), say("Done"), wait_long()]));
    let hero = yard.world().spawn_empty().id();
    let agent = yard.spawn(Target(Some(hero)));
    assert_eq!(yard.play(5), [""; 0]);
    assert_eq!(yard.get(agent), Some(&Follow(Some(hero), Gait::Run)));
    yard.command(agent, |agent| _ = agent.succeed::<Follow>());
    assert_eq!(yard.get::<Follow>(agent), None);
    assert_eq!(yard.play(1), ["Done"]);
}

#[test]
fn an_action_fails_if_the_game_says_so_or_removes_its_component() {
    let ends: [fn(&mut EntityCommands); 2] = [|it| _ = it.fail::<Follow>(), |it| _ = it.remove::<Follow>()];
    for end in ends {
        let mut yard = Yard::new(&in_order(&[follow("nothing", "Run"), say("Done")]));
        let agent = yard.spawn(());
        yard.play(5);
        yard.command(agent, end);
        assert_eq!(yard.play(1), [""; 0]);
        assert_eq!(yard.agents(|agents| agents.status(agent)), Ok(Status::Failure));
    }
}

#[test]
fn an_observer_can_finish_an_action_in_the_tick_that_starts_it() {
    let mut yard = Yard::new(&in_order(&[follow("nothing", "Run"), say("Done"), wait_long()]));
    yard.app.add_observer(|added: On<Add<Follow>>, mut commands: Commands| {
        commands.entity(added.entity).succeed::<Follow>();
    });
    yard.spawn(());
    assert_eq!(yard.play(2), ["Done"]);
}

#[test]
fn an_output_is_read_from_the_component_as_it_succeeds() {
    let search = json!({ "action": { "name": "search", "outputs": { "found": "friend" } } });
    let mut yard = Yard::new(&in_order(&[search, follow("friend", "Creep")]));
    let found = Some(yard.world().spawn_empty().id());
    let agent = yard.spawn(());
    yard.play(2);
    yard.command(agent, |agent| _ = agent.insert(Search { found }).succeed::<Search>());
    yard.play(1);
    assert_eq!(yard.get(agent), Some(&Follow(found, Gait::Creep)));
}

#[test]
fn a_second_run_takes_the_component_and_the_first_fails() {
    let mut yard = Yard::new(&group("together", &[follow("nothing", "Creep"), follow("nothing", "Run")]));
    let agent = yard.spawn(());
    yard.play(3);
    assert_eq!(yard.get(agent), Some(&Follow(None, Gait::Run)));
    yard.command(agent, |agent| _ = agent.succeed::<Follow>());
    yard.play(1);
    assert_eq!(yard.agents(|agents| agents.status(agent)), Ok(Status::Failure));
}

fn following_until_night() -> Yard {
    let first = json!({ "body": { "is": follow("nothing", "Run") }, "exit": [{ "do": say("Bye")["action"] }] });
    Yard::new(&machine(first, json!({ "when": "night" })))
}

#[test]
fn a_stop_removes_the_component() {
    let mut yard = following_until_night();
    let agent = yard.spawn(());
    yard.play(5);
    assert!(yard.get::<Follow>(agent).is_some());
    yard.world().insert_resource(Night(true));
    assert_eq!(yard.play(1), ["Bye", "Now"]);
    assert_eq!(yard.get::<Follow>(agent), None);
}

#[test]
fn removing_an_agent_stops_it_at_once_and_despawning_calls_nothing() {
    let mut yard = following_until_night();
    let [removed, retired, despawned] = [(); 3].map(|()| yard.spawn(()));
    yard.play(5);
    yard.command(removed, |agent| _ = agent.remove::<Agent>());
    yard.command(retired, |agent| agent.remove::<Agent>().despawn());
    yard.command(despawned, |agent| agent.despawn());
    assert_eq!(yard.speakers(0), [removed, retired]);
    assert_eq!(yard.get::<Follow>(removed), None);
    assert_eq!(yard.agents(|agents| agents.status(despawned)), Err(AgentError::NotStarted(despawned)));
    assert_eq!(yard.count_turns(2), 0);
}

#[test]
fn an_agent_that_despawns_itself_makes_no_more_calls() {
    let mut yard = Yard::new(&in_order(&[say("Hello"), json!({ "action": { "name": "vanish" } }), say("Boo")]));
    yard.spawn(());
    assert_eq!(yard.play(3), ["Hello"]);
}

#[test]
fn a_sensor_that_cannot_run_is_a_problem_and_no_panic() {
    let mut yard = Yard::new(&when("night"));
    yard.world().remove_resource::<Night>();
    yard.spawn(());
    assert!(yard.problems()[0].starts_with("The sensor “night” has no answer."));
    yard.world().insert_resource(Night(true));
    assert_eq!(yard.play(1), ["Now"]);
}

#[test]
fn mistakes_in_the_offer_are_reported_together() {
    let mut yard = Yard::new(&when("night"));
    yard.app
        .add_lasting_action("search", &[], Search::default)
        .add_lasting_action("chase", &["whom"], Follow)
        .add_output("dig", "found", |search: &Search| search.found);
    let problems = yard.problems();
    let expected = [
        "The export does not fit the game, so its agents wait.",
        "The game adds the action “search” twice.",
        "The game must name each value of “chase”. It names 1 and takes 2.",
        "The game must add the action “dig” before its output “found”.",
    ];
    assert_eq!(problems, [expected.join("\n")]);
}
