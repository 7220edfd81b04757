//! What a scenario lacks, as the checker foresees it and as a run meets it.

use ethogram_core::check::check;
use ethogram_core::finding::Lack;
use ethogram_core::lint::silence;
use ethogram_core::project::stage::{ActionBinding, Effect, Occasion, Route, Rule, Zone};
use ethogram_core::project::{GameModel, Graph, Invocation, Parameter};
use ethogram_tests::draw::{action, action_with, call, id, offered, priority, sensor};

use super::*;

fn foreseen(project: &Project) -> Vec<Lack> {
    let findings = check(project);
    assert!(!findings.iter().any(|finding| finding.is_error()), "{findings:?}");
    findings.into_iter().filter_map(|finding| Some(*finding.lack?)).collect()
}

fn met(project: &Project, ticks: u32) -> Vec<Lack> {
    after(project, ticks).misses().iter().map(|miss| miss.lack.clone()).collect()
}

fn no_route(route: Option<&str>) -> Lack {
    Lack::Route { character: "A".into(), route: route.map(String::from) }
}

fn draw_route(scenario: &mut Scenario, points: Vec<Tile>) {
    scenario.routes = vec![Route { name: "Wall".into(), points, ..Route::default() }];
}

fn add_empty_scenario(project: &mut Project) -> &mut Scenario {
    project.scenarios.push_mut(Scenario::new(id("other"), "other"))
}

fn spawn(on: Occasion, character: &str, count: &str, zone: &str) -> Rule {
    Rule::new("", on, vec![Effect::Spawn { character: character.into(), count: count.into(), zone: zone.into() }])
}

#[test]
fn a_patrol_needs_a_route_with_points() {
    let mut project = staged(&["A.A."]);
    behave(&mut project, "A", action("patrol"));
    assert_eq!(foreseen(&project), [no_route(None)]);
    assert_eq!(met(&project, 3), [no_route(None)]);

    draw_route(&mut project.scenarios[0], Vec::new());
    project.scenarios[0].things.iter_mut().for_each(|thing| thing.route = Some("Wall".into()));
    assert_eq!(foreseen(&project), [no_route(Some("Wall"))]);

    draw_route(&mut project.scenarios[0], vec![Tile(1, 0), Tile(3, 0)]);
    assert_eq!((foreseen(&project), met(&project, 3)), (vec![], vec![]));

    project.scenarios[0].rules.push(spawn(Occasion::Start, "A", "1", "Anywhere"));
    assert_eq!(foreseen(&project), [no_route(None)], "one that is spawned has no route of its own");
}

#[test]
fn a_route_is_followed_through_calls_and_parameters() {
    let mut project = staged(&["A..."]);
    draw_route(add_empty_scenario(&mut project), vec![Tile(1, 1)]);
    let way = Parameter { default: "Own".into(), ..Parameter::new("way", Type::Choice("Route".into())) };
    behave(&mut project, "A", call("Rounds", &[("way", "way")]));
    project.behaviours.push(tree("Rounds", action_with("patrol", &[("route", "way")])));
    project.behaviours.iter_mut().for_each(|behaviour| behaviour.parameters.push(way.clone()));
    assert_eq!(foreseen(&project), [no_route(None)]);

    project.scenarios[0].things[0].arguments.insert("way".into(), "Wall".into());
    assert_eq!(foreseen(&project), [no_route(Some("Wall"))]);

    draw_route(&mut project.scenarios[0], vec![Tile(1, 0)]);
    assert_eq!(foreseen(&project), []);
}

#[test]
fn bindings_are_looked_through() {
    let mut project = staged(&["A..F"]);
    project.scenarios[0].things.pop();
    let sensors = vec![sensor("lunch", Type::Thing)];
    let actions = vec![offered("guard", true, Vec::new())];
    project.model = ModelSource::Own(GameModel { name: "Studio".into(), sensors, actions, ..GameModel::default() });
    project.bindings.sensors = [("lunch".into(), "nearest(F)".into())].into();
    project.bindings.actions = [("guard".into(), ActionBinding::Do(Invocation::new("patrol", &[])))].into();
    behave(&mut project, "A", priority(vec![("lunch = nothing", action("guard"))]));
    assert_eq!(foreseen(&project), [no_route(None), Lack::Target { character: "A".into(), target: "F".into() }]);
}

#[test]
fn a_target_may_be_absent_only_if_it_is_asked_for_and_appears_elsewhere() {
    let mut project = staged(&["A..F"]);
    let go = || action_with("move_to", &[("target", "nearest(F)")]);
    let absent = [Lack::Target { character: "A".into(), target: "F".into() }];
    behave(&mut project, "A", priority(vec![("knows_of(F)", go())]));
    assert_eq!(foreseen(&project), []);

    let food = project.scenarios[0].things.pop().unwrap();
    assert_eq!(foreseen(&project), absent);

    add_empty_scenario(&mut project).things.push(Placement { at: Tile(1, 1), ..food });
    assert_eq!(foreseen(&project), []);

    behave(&mut project, "A", go());
    assert_eq!(foreseen(&project), absent);

    project.scenarios[0].rules.push(spawn(Occasion::Every(3.0), "F", "1", "Anywhere"));
    assert_eq!(foreseen(&project), []);
}

#[test]
fn a_zone_of_another_scenario_cannot_be_wandered() {
    let mut project = staged(&["A..."]);
    let den = Zone { name: "Den".into(), from: Tile(1, 1), to: Tile(2, 2), ..Zone::default() };
    add_empty_scenario(&mut project).zones.push(den);
    behave(&mut project, "A", action_with("wander", &[("zone", "Den")]));
    assert_eq!(foreseen(&project), [Lack::Zone { character: "A".into(), zone: Some("Den".into()) }]);
    assert_eq!(met(&project, 2), [Lack::Zone { character: "A".into(), zone: None }]);
}

#[test]
fn a_spawn_that_does_not_fit_is_named_with_its_numbers() {
    let mut project = staged(&["A.#...."]);
    project.scenarios[0].zones.push(Zone { name: "Gate".into(), from: Tile(0, 0), to: Tile(4, 0), ..Zone::default() });
    let short = |wanted, free| vec![Lack::Room { character: "A".into(), zone: "Gate".into(), wanted, free }];
    let at_start = |count| spawn(Occasion::Start, "A", count, "Gate");
    let later = |count| spawn(Occasion::After(0.1), "A", count, "Gate");
    for (rules, in_check, in_run) in [
        (vec![at_start("3")], vec![], vec![]),
        (vec![at_start("4")], short(4, 3), short(4, 3)),
        (vec![at_start("2"), at_start("2")], short(2, 1), short(2, 1)),
        (vec![at_start("2 + number_of(A) * 2")], vec![], short(4, 3)),
        (vec![later("4")], vec![], short(4, 3)),
        (vec![later("5")], short(5, 4), short(5, 3)),
    ] {
        project.scenarios[0].rules = rules;
        assert_eq!(foreseen(&project), in_check);
        assert_eq!(met(&project, 10), in_run);
    }
}

#[test]
fn a_team_has_64_seats() {
    let mut project: Project = ethogram_core::file::from_text(ethogram_samples::named("squads").unwrap().text).unwrap();
    let has_team = |name: &String| matches!(&project.behaviour_named(name).unwrap().graph, Graph::Table(table) if table.team.is_some());
    let member = project.characters.iter().find(|it| it.behaviour.as_ref().is_some_and(has_team)).unwrap().name.clone();
    project.tests.clear();
    project.scenarios = vec![Scenario::new(id("crowd"), "crowd")];
    for (count, over) in [("64", None), ("65", Some(65))] {
        project.scenarios[0].rules = vec![spawn(Occasion::Start, &member, count, "Anywhere")];
        let members = |lack| if let Lack::Seats { members, .. } = lack { Some(members) } else { None };
        assert_eq!(foreseen(&project).into_iter().find_map(members), over);
    }
}

#[test]
fn silencing_one_lack_leaves_the_others() {
    let mut project = staged(&["A.B."]);
    ["A", "B"].into_iter().for_each(|name| behave(&mut project, name, action("patrol")));
    let second = check(&project).remove(1);
    silence(&mut project, &second);
    assert_eq!(foreseen(&project), [no_route(None)]);
}

#[test]
fn room_is_less_what_was_spawned_in_a_zone_inside() {
    let text = ethogram_samples::named("maze").unwrap().text.replace(r#""count": "125""#, r#""count": "126""#);
    let findings = ethogram_core::check(&ethogram_core::file::from_text(&text).unwrap());
    assert_eq!(findings.len(), 1);
    assert!(findings[0].message.ends_with("which has free tiles for 125."), "{findings:?}");
}
