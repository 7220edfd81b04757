use ethogram_core::check;
use ethogram_core::project::{ByMeans, Cell, Heading, Id, Transfer};

use super::*;

fn with_settings(change: impl FnOnce(&mut ByMeans)) -> Project {
    let mut project = party();
    change(team_in(&mut project, "Tank").transfer.as_mut().unwrap().means.as_mut().unwrap());
    project
}

#[test]
fn it_is_the_default_and_an_old_project_keeps_its_method() {
    assert!(Transfer::default().means.is_some());
    let mut old = file::load(&crate::formats::fixture("version-1/castle.ethogram.json")).unwrap();
    assert_eq!(team_in(&mut old, "Squad").transfer.as_ref().unwrap().means, None);
}

#[test]
fn it_finds_the_goal_that_pays_most_and_goes_on_exploring_at_its_rate() {
    let mut party = Party::new(&party(), &[("Tank", 80.0)]);
    party.count("guard", 100);
    assert_eq!(means_of(&party.team), ["Battle, Fit, charge: 1", "Battle, Fit, guard: 4"]);
    let explored = party.count("charge", 2000);
    assert!((500..700).contains(&explored), "{explored}");
}

#[test]
fn it_follows_an_opponent_who_changes() {
    let mut party = Party::new(&party(), &[("Tank", 80.0)]);
    party.count("guard", 4000);
    party.pay = vec![("charge", 4.0), ("guard", 1.0)];
    party.count("guard", 800);
    assert!(party.count("charge", 200) > 120);
}

#[test]
fn the_planned_goal_stands_until_a_better_one_has_enough_evidence() {
    let mut party = Party::new(&with_settings(|it| it.evidence = 100), &[("Tank", 80.0)]);
    assert!(party.count("guard", 300) < 120);
    party.count("guard", 600);
    assert!(party.count("guard", 300) > 180);
    let mut incurious = Party::new(&with_settings(|it| it.exploration = 0.0), &[("Tank", 80.0)]);
    assert_eq!(incurious.count("charge", 200), 200);
}

#[test]
fn a_protected_column_or_row_is_never_overruled() {
    let mut project = with_settings(|it| it.exploration = 100.0);
    let mut party = Party::new(&project, &[("Tank", 30.0)]);
    assert_eq!(party.count("guard", 100), 100);
    assert_eq!(means_of(&party.team), [""; 0]);
    table_in(&mut project, "Tank").intentions[0].protected = true;
    assert_eq!(Party::new(&project, &[("Tank", 80.0)]).count("charge", 100), 100);
}

#[test]
fn a_member_that_enters_a_protected_column_after_it_was_consulted_keeps_its_own_goal() {
    let mut project = with_settings(|it| it.exploration = 100.0);
    let tank = table_in(&mut project, "Tank");
    tank.cells[0].goal = tank.goals[1].id;
    tank.cells[1].goal = tank.goals[2].id;
    tank.cells.push(Cell {
        id: Id::parse("c3").unwrap(),
        level: Id::parse("never").unwrap(),
        goal: tank.goals[0].id,
        priority: 0,
        ..tank.cells[0]
    });
    tank.levels.push(Heading::new(Id::parse("never").unwrap(), "Never", "no"));
    let mut party = Party::new(&project, &[("Tank", 80.0)]);
    while party.tick() != ["charge"] {}
    let bench = &mut party.members[0].bench;
    party.team.instruct(Thing(1), &mut bench.agent);
    bench.host.set(bench.agent.program().sensor("health").unwrap(), &[], Reading::Value(10.0.into()));
    bench.tick(TICK_MS, &mut ());
    assert_eq!(bench.host.traced_calls(), ["start flee"]);
}

#[test]
fn it_tries_the_goals_of_other_rows_only_if_it_is_allowed_to() {
    let flees = |any_row| {
        let mut project = with_settings(|it| it.any_row = any_row);
        let tank = table_in(&mut project, "Tank");
        let row = tank.intentions.push_mut(Heading::new(Id::parse("peace").unwrap(), "Peace", "")).id;
        let cell = Cell { id: Id::parse("c3").unwrap(), intention: row, goal: tank.goals[2].id, ..tank.cells[0] };
        tank.cells.push(cell);
        Party::new(&project, &[("Tank", 80.0)]).count("flee", 200) > 0
    };
    assert_eq!([flees(false), flees(true)], [false, true]);
}

#[test]
fn a_strategy_has_the_last_word_and_its_rounds_teach_nothing() {
    let mut project = party();
    table_in(&mut project, "Tank").levels[1].protected = false;
    let mut party = Party::new(&project, &[("Tank", 10.0)]);
    assert_eq!((party.count("flee", 50), party.team.means().count()), (50, 0));
}

#[test]
fn exploring_follows_from_the_seed() {
    let goals = |seed| {
        let mut party = Party::new(&party(), &[("Tank", 80.0)]);
        party.team = party.team.with_seed(seed);
        Vec::from_iter((0..60).map(|_| party.tick()))
    };
    assert!(goals(1) == goals(1) && goals(1) != goals(2));
}

#[test]
fn its_settings_are_checked() {
    let codes = |project: &Project| {
        let ours = ["bad-range", "over-limit", "nothing-to-learn"];
        Vec::from_iter(check(project).into_iter().map(|finding| finding.code).filter(|code| ours.contains(code)))
    };
    assert_eq!(codes(&party()), [""; 0]);
    assert_eq!(codes(&with_settings(|it| it.exploration = 101.0)), ["bad-range"]);
    assert_eq!(codes(&with_settings(|it| it.evidence = 0)), ["bad-range"]);
    assert_eq!(codes(&with_settings(|it| it.exploration = 0.0)), ["nothing-to-learn"]);
    let mut project = party();
    table_in(&mut project, "Tank").levels[0].protected = true;
    assert_eq!(codes(&project), ["nothing-to-learn"]);

    let mut large = party();
    let heading = |prefix, number| Heading::new(Id::parse(&format!("{prefix}{number}")).unwrap(), "", "no");
    table_in(&mut large, "Tank").intentions.extend((0..60).map(|number| heading("r", number)));
    table_in(&mut large, "Tank").levels.extend((0..60).map(|number| heading("l", number)));
    let errors = compile_all(&large).unwrap_err();
    assert!(errors[0].message.contains("11346 means"), "{errors:?}");
}
