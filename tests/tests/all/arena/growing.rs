//! Adding to the arena's game model, copying it, and going back to it.

use ethogram_core::arena::{Stage, World};
use ethogram_core::edit::growing::{bind_by_name, bindings_by_name, copy_game_model, use_arenas_model};
use ethogram_core::project::stage::ActionBinding;
use ethogram_core::project::{Event, GameModel, ModelSource, Parameter, Type};
use ethogram_core::references::Subject;
use ethogram_core::{Project, file, names};
use ethogram_runtime::Value;
use ethogram_tests::draw::{action, action_with, condition, goal, offered, sensor, sequence, set, variable};

use super::{after, behave, staged, the};

/// A walks up to B once it is `alert`, which is an addition, as is its `salute`.
fn grown() -> Project {
    let mut project = staged(&["A....B"]);
    project.additions.sensors.push(sensor("alert", Type::YesNo));
    project.additions.actions.push(offered("salute", true, Vec::new()));
    project.additions.events.push(Event { name: "bell".into(), ..Event::default() });
    project.bindings.sensors.insert("alert".into(), "sees(B)".into());
    project.bindings.actions.insert("salute".into(), ActionBinding::Takes("0.1".into()));
    project.variables.push(variable("saluted", Type::YesNo));
    let steps = vec![action_with("move_to", &[("target", "nearest(B)")]), action("salute"), set("saluted", "yes")];
    behave(&mut project, "A", goal("Greet", condition("alert"), sequence(steps)));
    project
}

fn has_saluted(project: &Project) -> bool {
    let world = after(project, 300);
    world.agent(the(&world, "A")).unwrap().variable("saluted") == Some(Value::YesNo(true))
}

#[test]
fn additions_run_beside_the_arenas_own_and_it_still_follows_the_characters() {
    let mut project = file::from_text(&file::to_text(&grown())).unwrap();
    assert!(has_saluted(&project));

    let character = Subject::Character(project.characters[1].id);
    names::rename(&mut project, &character, "Captain").unwrap();
    names::rename(&mut project, &Subject::Sensor("alert".into()), "wary").unwrap();
    assert_eq!(project.bindings.sensors["wary"].0, "sees(Captain)");
    assert!(has_saluted(&project));

    assert!(names::rename(&mut project, &Subject::Sensor("wary".into()), "sees").is_err());
    assert!(names::rename(&mut project, &Subject::Action("move_to".into()), "go").is_err());
}

#[test]
fn a_copy_keeps_the_additions_and_going_back_undoes_it() {
    let original = grown();
    let mut project = original.clone();
    copy_game_model(&mut project);
    assert!(matches!(project.model, ModelSource::Own(_)) && has_saluted(&project));
    use_arenas_model(&mut project);
    assert_eq!(project, original);
}

#[test]
fn a_copy_is_fully_bound_and_every_sample_runs_on_it_as_before() {
    let positions = |project: &Project, place: usize| {
        let mut world = World::new(&Stage::new(project, &project.scenarios[place]).unwrap(), 3);
        (0..100).for_each(|_| world.tick());
        format!("{:?}", (world.poses(), world.measures()))
    };
    for sample in ethogram_samples::ALL {
        let original = file::from_text(sample.text).unwrap();
        if original.model != ModelSource::Arena || original.scenarios.is_empty() {
            continue;
        }
        let mut copy = original.clone();
        copy_game_model(&mut copy);
        let GameModel { sensors, actions, .. } = copy.own_model();
        let unbound = sensors.iter().map(|it| &it.name).filter(|name| !copy.bindings.sensors.contains_key(*name));
        let unbound =
            unbound.chain(actions.iter().map(|it| &it.name).filter(|it| !copy.bindings.actions.contains_key(*it)));
        assert_eq!(Vec::from_iter(unbound), [""; 0], "{}", sample.name);
        assert_eq!(positions(&copy, 0), positions(&original, 0), "{}", sample.name);
    }
}

#[test]
fn only_what_fits_its_namesake_is_bound_by_name() {
    let mut project = staged(&["A"]);
    project.model = ModelSource::Own(GameModel {
        sensors: vec![sensor("Is night", Type::YesNo), sensor("power", Type::Position), sensor("ammo", Type::Whole)],
        actions: vec![
            offered("Move to", true, vec![Parameter::new("where", Type::Thing)]),
            offered("attack", true, vec![]),
        ],
        ..GameModel::default()
    });
    bind_by_name(&mut project);
    assert_eq!(Vec::from_iter(project.bindings.sensors.iter()), [(&"Is night".into(), &"is_night".into())]);
    assert_eq!(Vec::from_iter(project.bindings.actions.keys()), ["Move to"]);
    let ActionBinding::Do(bound) = &project.bindings.actions["Move to"] else { panic!() };
    assert_eq!(bound.arguments["target"].0, "where");
    assert_eq!(bindings_by_name(&project), Default::default());
}
