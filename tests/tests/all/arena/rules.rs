use ethogram_core::names::stage::{Part, rename};
use ethogram_core::project::stage::{Effect, Measure, Occasion, Route, Rule, Zone};
use ethogram_core::project::{Audience, Event, Invocation, Parameter};
use ethogram_tests::draw::{action_with, sequence, wait};

use super::*;

fn add(amount: &str) -> Vec<Effect> {
    vec![Effect::Add { measure: "score".into(), amount: amount.into() }]
}

/// A walks to the end of a corridor and back in about 200 ticks, through a zone and past F.
fn corridor(rules: Vec<Rule>) -> Project {
    let mut project = staged(&["A..F..."]);
    let scenario = &mut project.scenarios[0];
    scenario.routes.push(Route { name: "Round".into(), points: vec![Tile(0, 0), Tile(6, 0)], ..Route::default() });
    scenario.zones.push(Zone { name: "End".into(), from: Tile(5, 0), to: Tile(6, 0), ..Zone::default() });
    (scenario.rules, scenario.measures) = (rules, vec![Measure::new("score")]);
    behave(&mut project, "A", action_with("patrol", &[("route", "Round")]));
    project
}

#[test]
fn each_occasion_fires_as_often_as_it_should() {
    for (who, on, when, wanted) in [
        ("", Occasion::Start, "", 1.0),
        ("Anything", Occasion::Start, "", 2.0),
        ("A", Occasion::Touches("F".into()), "", 2.0),
        ("A", Occasion::Touches("F".into()), "time > 2 and power_of(other) = 50", 1.0),
        ("A", Occasion::Enters("End".into()), "", 1.0),
        ("", Occasion::Every(0.5), "", 8.0),
        ("", Occasion::Every(0.5), "score < 3", 3.0),
        ("", Occasion::After(1.0), "", 1.0),
        ("F", Occasion::Holds, "distance_to(nearest(A)) > 2", 3.0),
    ] {
        let project = corridor(vec![Rule { when: when.into(), ..Rule::new(who, on.clone(), add("1")) }]);
        assert_eq!(after(&project, 200).measures(), [("score", wanted)], "{who} {on:?} {when}");
    }
}

#[test]
fn effects_change_remove_and_end() {
    let effects = vec![
        Effect::Change { whom: "".into(), property: "power".into(), by: "power_of(other) * 2".into() },
        Effect::Remove { whom: "other".into() },
        Effect::End,
    ];
    let mut project = corridor(vec![Rule::new("A", Occasion::Touches("F".into()), effects)]);
    project.scenarios[0].measures[0].value = "total(power, Anything) + number_of(F) + 0.1".into();
    let world = after(&project, 500);
    assert_eq!((world.ticks(), world.is_over(), world.measures()), (38, true, vec![("score", 100.1)]));
}

#[test]
fn spawning_follows_the_seed_and_keeps_to_free_tiles() {
    let mut project = staged(&["A.#...", "F....."]);
    let spawn = |count: &str| Effect::Spawn { character: "F".into(), count: count.into(), zone: "Anywhere".into() };
    let tiles = |project: &Project, seed| {
        let world = World::new(&Stage::new(project, &project.scenarios[0]).unwrap(), seed);
        world.bodies().iter().map(|body| body.figure.at.tile()).collect::<Vec<_>>()
    };
    project.scenarios[0].rules = vec![Rule::new("", Occasion::Start, vec![spawn("3")])];
    assert_eq!(tiles(&project, 1), tiles(&project, 1));
    assert_ne!(tiles(&project, 1), tiles(&project, 2));
    project.scenarios[0].rules[0].then = vec![spawn("2000000000")];
    let full = std::collections::BTreeSet::from_iter(tiles(&project, 1));
    assert!(full.len() == 11 && !full.contains(&Tile(2, 0)));
}

#[test]
fn a_zone_tells_whoever_enters_unless_they_ignore_zones() {
    let mut project = corridor(Vec::new());
    project.events.push(Event {
        name: "sign".into(),
        fields: vec![Parameter::new("to", Type::Thing)],
        ..Event::default()
    });
    project.scenarios[0].zones[0].tells = Some(Invocation::new("sign", &[("to", "nearest(F)")]));
    let patrol = action_with("patrol", &[("route", "Round")]).until("heard(sign)");
    behave(
        &mut project,
        "A",
        sequence(vec![patrol, action_with("move_to", &[("target", "sign.to")]), wait("99", "", "")]),
    );
    assert_eq!(tile(&after(&project, 200), "A"), Tile(4, 0));
    character(&mut project, "A").senses.ignores_zones = true;
    assert_eq!(tile(&after(&project, 200), "A"), Tile(0, 0));

    let event = Invocation::new("sign", &[("to", "nearest(F)")]);
    project.scenarios[0].rules.push(Rule::new(
        "",
        Occasion::After(0.2),
        vec![Effect::Send { event, to: Audience::Everyone }],
    ));
    assert_eq!(tile(&after(&project, 200), "A"), Tile(2, 0));
}

#[test]
fn a_placed_character_overrides_parameters_and_properties() {
    let mut project = staged(&["AA"]);
    behave(&mut project, "A", action_with("change", &[("property", "power"), ("by", "appetite")]));
    project.behaviours[0]
        .parameters
        .push(Parameter { default: "1".into(), ..Parameter::new("appetite", Type::Number) });
    let second = &mut project.scenarios[0].things[1];
    (second.arguments, second.properties) = ([("appetite".into(), "5".into())].into(), [("power".into(), 10.0)].into());
    let world = after(&project, 2);
    assert_eq!(all(&world, "A").iter().map(|&thing| power(&world, thing)).collect::<Vec<_>>(), [52.0, 20.0]);
}

#[test]
fn renaming_a_part_leaves_the_run_as_it_was() {
    let change = Effect::Change { whom: "".into(), property: "power".into(), by: "score - power / 10".into() };
    let rule = Rule::new("A", Occasion::Enters("End".into()), [add("1"), vec![change]].concat());
    let mut project = corridor(vec![Rule { when: "inside(End)".into(), ..rule }]);
    character(&mut project, "F").properties.clear();
    let (before, scenario, owner) = (after(&project, 200).hash(), project.scenarios[0].id, project.characters[0].id);
    for (owner, part, name) in [
        (scenario, Part::Zone(0), "Far end"),
        (scenario, Part::Route(0), "Beat"),
        (scenario, Part::Measure(0), "points"),
        (owner, Part::Property(0), "vigour"),
    ] {
        rename(&mut project, owner, part, name).unwrap();
        assert_eq!(ethogram_core::check(&project), []);
        assert_eq!(after(&project, 200).hash(), before);
    }
    assert_eq!(project.scenarios[0].rules[0].when.0, "inside(`Far end`)");
    assert!(rename(&mut project, owner, Part::Property(0), "sees").is_err());
}

#[test]
fn former_names_in_a_scenario_are_warned_of_and_mended() {
    let change = Effect::Change { whom: "".into(), property: "power".into(), by: "1".into() };
    let mut project = corridor(vec![Rule::new("A", Occasion::Enters("End".into()), vec![change])]);
    let (merged_in, before) = (project.scenarios[0].rules.clone(), after(&project, 200).hash());
    let (scenario, owner) = (project.scenarios[0].id, project.characters[0].id);
    ethogram_core::names::stage::rename_everywhere(&mut project, owner, Part::Property(0), "vigour").unwrap();
    rename(&mut project, scenario, Part::Zone(0), "Far end").unwrap();
    let renamed = project.clone();

    project.scenarios[0].rules = merged_in;
    assert_eq!(Vec::from_iter(ethogram_core::check(&project).iter().map(|it| it.code)), ["former-name"]);
    assert_eq!(after(&project, 200).hash(), before);
    ethogram_core::references::use_present_names(&mut project);
    assert_eq!(project, renamed);
}

#[test]
fn a_test_reads_the_variables_of_a_behaviour_that_a_character_calls_by_a_former_name() {
    let mut project = ethogram_core::file::from_text(ethogram_samples::named("guard").unwrap().text).unwrap();
    let (characters, main) = (project.characters.clone(), project.main_behaviour().unwrap().id);
    ethogram_core::names::rename(&mut project, &ethogram_core::references::Subject::Behaviour(main), "Watchman")
        .unwrap();
    assert_ne!(project.characters, characters);
    project.characters = characters;
    let project = std::sync::Arc::new(project);
    for test in &project.tests {
        assert_eq!(ethogram_core::testing::run(&project, test).complaints(), [""; 0]);
    }
}
