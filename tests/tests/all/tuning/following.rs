//! A parameter that nobody has set follows its variant and its default, in a game.

use ethogram_core::bench::Bench;
use ethogram_core::names::rename;
use ethogram_core::references::{Owner, Subject};
use ethogram_core::{Project, compile};
use ethogram_runtime::{Agent, Program, Value};
use ethogram_tests::draw::{call, id, sequence, set, tree, wait};

use super::{barracks, number, of};

fn program(project: &Project) -> Program {
    compile(project, None).unwrap()
}

/// The agent as it is after a reload, and as it is after a save and a restore.
fn carried_to(agent: &Agent, project: &Project) -> [Agent; 2] {
    let new = program(project);
    let mut bench = Bench { agent: agent.clone(), ..Bench::new(agent.program()) };
    bench.reload(&new);
    [bench.agent, Agent::restore(&new, &agent.save()).unwrap()]
}

#[test]
fn a_variant_has_its_own_values_then_those_it_extends_and_then_the_defaults() {
    let program = program(&barracks());
    let values = |variant| ["pace", "nerve"].map(|name| of(&Agent::with_variant(&program, variant, 0).unwrap(), name));
    assert_eq!(["", "Elite", "Boss"].map(values), [[1.0, 10.0], [2.0, 10.0], [2.0, 99.0]]);
    assert!(Agent::with_variant(&program, "Elit", 0).is_err());
}

#[test]
fn only_what_was_set_outlasts_new_values() {
    let mut project = barracks();
    let unset = Agent::with_variant(&program(&project), "Elite", 0).unwrap();
    let mut set = unset.clone();
    // Even a value that equals the default stays, once it has been set.
    assert!(set.set_variable("nerve", Value::Number(10.0)));

    project.behaviours[0].parameters[1].default = "20".into();
    project.behaviours[0].variants[0].values.insert("pace".into(), "3".into());
    for agent in carried_to(&unset, &project) {
        assert_eq!((of(&agent, "pace"), of(&agent, "nerve")), (3.0, 20.0));
    }
    for mut agent in carried_to(&set, &project) {
        assert_eq!((of(&agent, "pace"), of(&agent, "nerve")), (3.0, 10.0));
        assert!(agent.reset_parameter("nerve"));
        assert_eq!(of(&agent, "nerve"), 20.0);
    }
}

#[test]
fn an_agent_keeps_a_variant_that_is_renamed_or_moved_and_loses_one_that_is_deleted() {
    let mut project = barracks();
    let agent = Agent::with_variant(&program(&project), "Boss", 0).unwrap();
    let boss = Subject::Variant { behaviour: project.behaviours[0].id, id: id("Boss") };
    rename(&mut project, &boss, "Warlord").unwrap();
    project.behaviours[0].variants.reverse();
    for agent in carried_to(&agent, &project) {
        assert_eq!((agent.variant_name(), of(&agent, "nerve")), ("Warlord", 99.0));
    }
    project.behaviours[0].variants.remove(0);
    for agent in carried_to(&agent, &project) {
        assert_eq!((agent.variant_name(), of(&agent, "nerve")), ("", 10.0));
    }
}

#[test]
fn a_set_parameter_stays_set_when_it_is_renamed() {
    let mut project = barracks();
    let mut agent = Agent::new(&program(&project), 0);
    assert!(agent.set_variable("pace", Value::Number(7.0)));
    let pace = Subject::Parameter { of: Owner::Behaviour(project.behaviours[0].id), name: "pace".into() };
    rename(&mut project, &pace, "stride").unwrap();
    let mut bench = Bench { agent: agent.clone(), ..Bench::new(agent.program()) };
    bench.reload(&program(&project));
    assert_eq!(of(&bench.agent, "stride"), 7.0);
}

#[test]
fn a_call_under_way_follows_a_new_default_however_many_parameters_there_are() {
    let mut project = barracks();
    let mut called = tree("Called", sequence(vec![wait("0.1", "", ""), set("total", "p39")]));
    called.parameters = (0..40).map(|place| number(&format!("p{place}"), "1")).collect();
    project.behaviours = vec![tree("Main", call("Called", &[])), called];
    let mut bench = Bench::new(&program(&project));
    bench.tick(20, &mut ());

    project.behaviours[1].parameters[39].default = "5".into();
    for agent in carried_to(&bench.agent, &project) {
        let mut bench = Bench { agent: agent.clone(), ..Bench::new(agent.program()) };
        bench.tick(100, &mut ());
        assert_eq!(of(&bench.agent, "total"), 5.0);
    }
}
