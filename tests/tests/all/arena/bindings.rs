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
    assert_eq!(errors[0].message, "In the binding of “Health”: “sees(F)” is yes or no, but a number is needed here.");
}

#[test]
fn a_choice_stands_for_any_of_the_arenas_that_has_its_options() {
    let distance = |gait: &str| {
        let mut project = studio();
        let ModelSource::Own(model) = &mut project.model else { unreachable!() };
        model.choices.push(Choice {
            name: "Gait".into(),
            options: vec!["Creep".into(), "Run".into()],
            ..Choice::default()
        });
        model.actions[1].parameters.push(Parameter::new("gait", Type::Choice("Gait".into())));
        let bound = Invocation::new("move_to", &[("target", "nearest(G)"), ("speed", "gait")]);
        project.bindings.actions.insert("walk".into(), ActionBinding::Do(bound));
        behave(&mut project, "A", action_with("walk", &[("to", "nothing"), ("gait", gait)]));
        let world = after(&project, 20);
        world.body(the(&world, "A")).unwrap().figure.at.x - 0.5
    };
    assert!((distance("Run") / distance("Creep") - 3.0).abs() < 0.1, "{} and {}", distance("Run"), distance("Creep"));
}

#[test]
fn a_failure_names_the_teams_action() {
    let mut project = studio();
    behave(&mut project, "A", action_with("walk", &[("to", "nothing")]));
    let world = after(&project, 2);
    assert_eq!(world.failure(the(&world, "A")).unwrap(), "“Walk” failed, because it has no target.");
}

#[test]
fn a_place_is_named_by_its_tile() {
    let mut project = staged(&["A...."]);
    project.variables.push(variable("spot", Type::Thing));
    behave(&mut project, "A", set("spot", "place(position(3.5, 0.5))"));
    let world = after(&project, 1);
    let place = world.agent(the(&world, "A")).unwrap().variable("spot").unwrap().as_thing().unwrap();
    assert_eq!(world.label(place), "The place at column 4, row 1");
}
