use std::collections::BTreeSet;

use ethogram_core::project::stage::ActionBinding;
use ethogram_core::project::{Action, GameModel, Invocation, NodeKind, Parameter};
use ethogram_tests::draw::{action_with, offered, sequence, wait};

use super::*;

const YARD: [&str; 4] = ["A......E", "..#.....", "..#.....", "........"];

/// A finds a place with an action, goes there, and stays.
fn going_to_what_is_found(rows: &[&str], find: Invocation) -> Project {
    let mut project = staged(rows);
    project.variables.push(variable("goal", Type::Thing));
    character(&mut project, "A").senses.knows_layout = true;
    let go = action_with("move_to", &[("target", "goal")]);
    behave(&mut project, "A", sequence(vec![Branch::leaf("", NodeKind::Action(find)), go, wait("99", "", "")]));
    project
}

fn cover(distance: &str) -> Invocation {
    Invocation::new("find_cover_from", &[("threat", "nearest(E)"), ("distance", distance)]).putting("cover", "goal")
}

#[test]
fn it_finds_the_nearest_cover_and_goes_there() {
    let project = going_to_what_is_found(&YARD, cover("8"));
    assert_eq!(track(&project, "A", 100), [Tile(0, 0), Tile(0, 1)]);
}

#[test]
fn with_no_cover_near_it_fails_and_says_why() {
    let world = after(&going_to_what_is_found(&["A......E", "........"], cover("8")), 1);
    assert_eq!(world.notes()[0].text(), "“Find cover from” failed, because it knows of no cover that near.");
}

#[test]
fn a_place_that_is_picked_is_near_and_can_be_reached() {
    let pick = Invocation::new("pick_place_in", &[("distance", "3")]).putting("spot", "goal");
    let project = going_to_what_is_found(&["A.#.", "..#.", "..#.", "..#.", "..#."], pick);
    let stage = Stage::new(&project, &project.scenarios[0]).unwrap();
    let arrival = |seed| {
        let mut world = World::new(&stage, seed);
        run(&mut world, 150);
        tile(&world, "A")
    };
    let reached: BTreeSet<Tile> = (0..40).map(arrival).collect();
    assert_eq!(reached, [Tile(0, 1), Tile(0, 2), Tile(0, 3), Tile(1, 0), Tile(1, 1), Tile(1, 2)].into());
}

#[test]
fn a_teams_outputs_are_worked_out_by_their_bindings_or_are_their_defaults() {
    let mut project = staged(&YARD);
    character(&mut project, "A").senses.knows_layout = true;
    let quality = Parameter { default: "4".into(), ..Parameter::new("quality", Type::Whole) };
    let seek = Action { outputs: vec![Parameter::new("at", Type::Position), quality], ..offered("seek", true, vec![]) };
    project.model = ModelSource::Own(GameModel { name: "Studio".into(), actions: vec![seek], ..GameModel::default() });
    let bound = Invocation::new("find_cover_from", &[("threat", "nearest(E)")]);
    project.bindings.actions.insert("seek".into(), ActionBinding::Do(bound));
    project.bindings.outputs.insert("seek".into(), [("at".into(), "position_of(cover)".into())].into());
    project.variables = vec![variable("there", Type::Position), variable("worth", Type::Whole)];
    let seek = Invocation::new("seek", &[]).putting("at", "there").putting("quality", "worth");
    behave(&mut project, "A", Branch::leaf("", NodeKind::Action(seek)));
    let world = after(&project, 1);
    let agent = world.agent(the(&world, "A")).unwrap();
    assert_eq!(["there", "worth"].map(|name| agent.variable(name).unwrap()), [[0.5, 1.5, 0.0].into(), 4.into()]);
}
