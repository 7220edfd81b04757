use ethogram_core::arena::{Change, Input};
use ethogram_core::project::stage::ActionBinding;
use ethogram_core::project::{Choice, GameModel, Invocation, Parameter, Sensor};
use ethogram_runtime::{ActionId, SensorId};
use ethogram_tests::draw::{action, action_with, condition, offered, sensor, sequence, wait};

use super::*;

/// A studio's own words, with a choice whose name the arena uses too.
fn studio() -> Project {
    let mut project = staged(&["A..F.G"]);
    let kind = Parameter::new("kind", Type::Choice("Kind".into()));
    project.model = ModelSource::Own(GameModel {
        name: "Studio".into(),
        choices: vec![Choice { name: "Kind".into(), options: vec!["G".into(), "F".into()], ..Choice::default() }],
        sensors: vec![
            sensor("hungry", Type::YesNo),
            Sensor { parameters: vec![kind], ..sensor("spotted", Type::Things) },
            sensor("health", Type::Number),
        ],
        actions: vec![
            offered("wave", true, Vec::new()),
            offered("walk", true, vec![Parameter::new("to", Type::Thing)]),
            offered("chew", true, vec![Parameter::new("bites", Type::Whole)]),
            offered("swallow", false, Vec::new()),
        ],
        ..GameModel::default()
    });
    project.bindings.sensors =
        [("spotted".into(), "in_sight(kind)".into()), ("health".into(), "power / 100".into())].into();
    project.bindings.actions = [
        ("walk".into(), ActionBinding::Do(Invocation::new("move_to", &[("target", "to")]))),
        ("chew".into(), ActionBinding::Takes("bites * 0.5".into())),
        ("swallow".into(), ActionBinding::Do(Invocation::new("consume", &[("target", "nearest(F)")]))),
    ]
    .into();
    let steps = vec![
        condition("hungry and health = 0.5"),
        action("wave"),
        action_with("walk", &[("to", "best(spotted(F), health > 0, 1)")]),
        action_with("chew", &[("bites", "2")]),
        action("swallow"),
        wait("99", "", ""),
    ];
    behave(&mut project, "A", sequence(steps));
    project
}

#[test]
fn a_teams_game_model_runs_through_its_bindings_and_by_hand() {
    let mut world = after(&studio(), 10);
    let thing = the(&world, "A");
    assert_eq!(world.activity(thing), None);
    world.give(Input { thing, change: Change::Sensor(SensorId(0), Vec::new(), true.into()) });
    run(&mut world, 10);
    assert_eq!(world.waiting_actions(thing).collect::<Vec<_>>(), [(ActionId(0), "wave")]);
    world.give(Input { thing, change: Change::Finish(ActionId(0), true) });
    run(&mut world, 10);
    assert_eq!(world.activity(thing).unwrap(), "Walk F");
    run(&mut world, 70);
    assert_eq!((world.activity(thing).unwrap(), power(&world, thing)), ("Chew".into(), 50.0));
    run(&mut world, 20);
    assert_eq!((all(&world, "F").len(), power(&world, thing)), (0, 100.0));
}

#[test]
fn an_export_has_the_teams_names_and_none_of_the_arenas() {
    let program = ethogram_core::compile(&studio(), None).unwrap();
    for text in [ethogram_codegen::to_json(&program), ethogram_codegen::to_rust(&program)] {
        assert!(text.contains("swallow") && !text.contains("consume") && !text.contains("in_sight"));
    }
}

#[test]
fn a_wrong_binding_is_named() {
    let mut project = studio();
    project.bindings.sensors.insert("health".into(), "sees(F)".into());
    let errors = Stage::new(&project, &project.scenarios[0]).err().unwrap();
    assert_eq!(errors[0].message, "In the binding of “health”: “sees(F)” is yes or no, but a number is needed here.");
}
