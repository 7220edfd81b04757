use ethogram_core::arena::{Stage, World};
use ethogram_core::edit::{leave_alliance, team_up};
use ethogram_core::project::{Ids, Parameter};
use ethogram_core::{check, compile};

use super::*;

#[test]
fn a_strategy_counts_the_whole_team_and_orders_those_of_its_own_table() {
    let goals = |tank, healer| Party::new(&party(), &[("Tank", tank), ("Healer", healer)]).tick();
    assert_eq!(goals(80.0, 80.0)[1], "follow");
    assert_eq!(goals(30.0, 80.0), ["guard", "heal"]);
    assert_eq!(goals(10.0, 30.0), ["guard", "heal"]);
    assert_eq!(goals(10.0, 10.0), ["flee", "heal"]);
}

#[test]
fn a_role_of_one_name_has_its_places_once() {
    let mut party = Party::new(&party(), &[("Tank", 80.0), ("Healer", 95.0), ("Tank", 95.0)]);
    party.tick();
    assert_eq!(party.variables("captain"), [false, true, false].map(Value::from));
    party.members[1].health = 60.0;
    party.tick();
    assert_eq!(party.variables("captain"), [false, false, true].map(Value::from));
}

#[test]
fn what_one_table_shares_all_share() {
    let mut party = Party::new(&party(), &[("Tank", 80.0), ("Healer", 80.0)]);
    party.tick();
    for (member, alarm) in [(1, 7), (0, 3)] {
        assert!(party.members[member].bench.agent.set_variable("alarm", alarm.into()));
        party.tick();
        assert_eq!(party.variables("alarm"), [Value::Whole(alarm); 2]);
    }
}

#[test]
fn a_member_that_cannot_answer_a_test_is_not_counted_and_the_checker_says_so() {
    let mut project = party();
    project.behaviours[0].parameters.push(Parameter { default: "20".into(), ..Parameter::new("nerve", Type::Number) });
    team_in(&mut project, "Tank").strategies[0].test = "health < nerve".into();
    assert_eq!(Party::new(&project, &[("Tank", 10.0), ("Healer", 80.0)]).tick()[0], "flee");
    let warnings = Vec::from_iter(check(&project).into_iter().filter(|finding| finding.code == "not-counted"));
    assert!(warnings.len() == 1 && warnings[0].message.starts_with("The strategy “Rout” of “Tank”"), "{warnings:?}");
}

#[test]
fn tables_that_disagree_are_refused() {
    let error = |change: fn(&mut Project)| {
        let mut project = party();
        change(&mut project);
        compile(&project, Some("Healer")).unwrap_err().remove(0).message
    };
    assert!(error(|it| team_in(it, "Tank").roles[0].places = 2).contains("another number of places in “Tank”"));
    assert!(error(|it| it.variables[1].ty = Type::Text).contains("cannot share a text"));
    let with_own_moods = error(|it| {
        it.behaviours[0].variables.push(variable("mood", Type::Whole));
        it.behaviours[1].variables.push(variable("mood", Type::YesNo));
        team_in(it, "Tank").shared.push("mood".into());
    });
    assert!(with_own_moods.contains("another type or range"));
}

#[test]
fn an_older_export_of_one_table_still_joins() {
    let old = programs(&party());
    let mut project = party();
    team_in(&mut project, "Healer").strategies[0].id = ethogram_core::project::Id::parse("new").unwrap();
    let mut party = Party::new(&project, &[("Tank", 30.0), ("Healer", 80.0)]);
    party.team = Coordinator::mixed([&old[0], party.members[1].bench.agent.program()]).unwrap();
    party.members[0].bench = Bench::new(&old[0]);
    assert_eq!(party.tick(), ["guard", "follow"]);
}

#[test]
fn in_the_arena_tables_of_one_side_mix_only_if_they_team_up_and_an_edit_joins_or_parts_them() {
    let mut project = squads();
    project.scenarios[0].things[1].behaviour = Some("Learning member".into());
    let tables = [project.behaviours[0].id, project.behaviours[1].id];
    let stage = |project: &Project| Stage::new(project, &project.scenarios[0]).unwrap();
    let mut world = World::new(&stage(&project), 1);
    let sizes = |world: &mut World| {
        world.tick();
        Vec::from_iter(world.squads().iter().map(|squad| squad.coordinator.council().seats.iter().flatten().count()))
    };
    assert_eq!(sizes(&mut world), [1, 2, 3]);

    team_up(&mut project, &mut Ids::seeded(1), tables).unwrap();
    world.reload(&stage(&project));
    assert_eq!(sizes(&mut world), [3, 3]);
    let flankers =
        (1..=3).filter(|&ninja| world.agent(World::placed(ninja)).unwrap().variable("flanker") == Some(true.into()));
    assert_eq!(flankers.count(), 2);

    leave_alliance(&mut project, tables[1]).unwrap();
    assert_eq!(project.behaviours, squads().behaviours);
    world.reload(&stage(&project));
    let mut parted = sizes(&mut world);
    parted.retain(|&size| size > 0);
    parted.sort();
    assert_eq!(parted, [1, 2, 3]);
}
