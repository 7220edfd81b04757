use bevy_ecs::prelude::*;
use ethogram_bevy::*;

use crate::yard::*;

#[test]
fn a_variant_gives_a_parameter_its_value_unless_the_game_has_set_it() {
    let mut yard = Yard::new(&when("hunger > limit"));
    let greedy = Agent::new(yard.export.clone(), "Main").with_variant("Greedy");
    let greedy = yard.world().spawn((greedy, Hunger(20.0))).id();
    let plain = yard.spawn(Hunger(20.0));
    assert_eq!(yard.speakers(5), [greedy]);
    yard.agents(|agents| agents.set_variable(plain, "limit", 30.0).and(agents.switch_variant(plain, "Greedy")))
        .unwrap();
    assert_eq!(yard.speakers(5), []);
    yard.agents(|agents| agents.reset_parameter(plain, "limit")).unwrap();
    assert_eq!(yard.speakers(1), [plain]);
}

#[test]
fn an_observer_sets_variables_before_the_first_tick() {
    let mut yard = Yard::new(&in_order(&[follow("nothing", "mood"), wait_long()]));
    yard.app.add_observer(|started: On<Started>, mut agents: Agents| {
        agents.set_variable(started.entity, "mood", Gait::Run).unwrap();
    });
    let agent = yard.spawn(());
    yard.play(1);
    assert_eq!(yard.get(agent), Some(&Follow(None, Gait::Run)));
    assert_eq!(yard.agents(|agents| agents.variable(agent, "mood")), Ok(Gait::Run));
}

#[test]
fn a_variable_has_a_value_for_each_thing() {
    let mut yard = Yard::new(&when("trust(target) > 1"));
    let [hero, other] = [(); 2].map(|()| yard.world().spawn_empty().id());
    let agent = yard.spawn(Target(Some(hero)));
    yard.play(5);
    yard.agents(|agents| agents.set_variable_for(agent, "trust", hero, 2.0)).unwrap();
    assert_eq!(yard.play(1), ["Now"]);
    assert_eq!(
        yard.agents(|agents| [hero, other].map(|it| agents.variable_for(agent, "trust", it))),
        [Ok(2.0), Ok(0.0)]
    );
}

#[test]
fn each_wrong_request_says_what_is_wrong() {
    let mut yard = Yard::new(&in_order(&[follow("nothing", "Run"), wait_long()]));
    yard.app.add_observer(|added: On<Add<Follow>>, agents: Agents| {
        assert_eq!(agents.status(added.entity), Err(AgentError::InTick));
    });
    let agent = yard.spawn(());
    assert_eq!(yard.agents(|agents| agents.status(agent)), Err(AgentError::NotStarted(agent)));
    yard.play(1);
    assert!(yard.get::<Follow>(agent).is_some());
    yard.agents(|agents| {
        assert_eq!(agents.variable::<f32>(agent, "speed"), Err(AgentError::NoVariable("speed".into())));
        assert_eq!(agents.variable::<bool>(agent, "limit"), Err(AgentError::WrongValue("limit".into())));
        assert_eq!(agents.set_variable(agent, "limit", true), Err(AgentError::WrongValue("limit".into())));
        assert!(agents.switch_variant(agent, "Shy").unwrap_err().to_string().contains("no variant called “Shy”"));
    });
}
