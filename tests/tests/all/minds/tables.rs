use ethogram_core::project::{Given, Venue};
use ethogram_core::recording::{Edition, ON_BENCH, Recording};
use ethogram_core::why;

use super::*;

/// The chosen intention's queue from the cell that was taken on, as the thesis prints its heap.
fn heap(actor: &Actor) -> Vec<String> {
    let (table, thought) =
        (actor.game.program.definition().behaviours[0].table.as_ref().unwrap(), actor.mindset().thought);
    let queue = table.cells.iter().filter(|cell| cell.intention + 1 == thought.intention);
    let left = queue.skip_while(|cell| cell.level + 1 != thought.level);
    left.map(|cell| format!("{}({})", cell.priority, actor.name(cell.goal + 1))).collect()
}

#[test]
fn the_four_steps_of_the_worked_heap() {
    let mut xman = Actor::new(&program(&open(XMAN)), &[]);
    assert_eq!(xman.clone().set("sees", true).set("power", 100.0).tick(20), "Chase");
    // The monster comes into sight. Chase is popped, and Fight matches.
    assert_eq!(xman.set("sees", true).set("power", 50.0).tick(20), "Fight");
    assert_eq!(heap(&xman), ["2(Fight)", "1(Evade)"]);
    assert_eq!(xman.game.calls, ["start move_to"]);
    // Nothing changes, and the goal carries on.
    assert_eq!(xman.set("power", 45.0).tick(20), "Fight");
    assert_eq!((heap(&xman).len(), &xman.game.calls), (2, &vec!["update move_to".to_owned()]));
    // The monster is gone. Rest is popped from the other queue, and the old goal is stopped first.
    assert_eq!(xman.set("sees", false).tick(20), "Eat");
    assert_eq!(heap(&xman), ["2(Eat)", "1(Idle)"]);
    assert_eq!(xman.game.calls, ["stop move_to", "start explore"]);
}

#[test]
fn the_queue_is_refilled_in_every_tick() {
    let mut xman = Actor::new(&program(&open(XMAN)), &[]);
    xman.set("sees", true);
    assert_eq!([10.0, 50.0, 90.0].map(|power| xman.set("power", power).tick(20)), ["Evade", "Fight", "Chase"]);
}

#[test]
fn with_no_match_it_falls_back_to_the_last_goal() {
    let project = changed(XMAN, |table| table.levels[1].when = "power >= 40 and power < 60".into());
    let mut xman = Actor::new(&program(&project), &[]);
    assert_eq!(xman.set("sees", true).set("power", 30.0).tick(20), "Evade");
    assert_eq!(xman.mindset().thought.level, 0);
}

#[test]
fn a_condition_for_staying_stops_flicker() {
    let wavering = |project: &Project| {
        let mut xman = Actor::new(&program(project), &[]);
        xman.set("sees", true);
        let by_column = [24.0, 26.0, 24.0, 34.0, 35.0].map(|power| xman.set("power", power).tick(20));
        let by_row = [1.0, 3.0].map(|seconds| xman.set("sees", false).set("time_since_seen", seconds).tick(20));
        [&by_column[..], &by_row].concat()
    };
    assert_eq!(wavering(&open(XMAN)), ["Evade", "Evade", "Evade", "Evade", "Fight", "Fight", "Eat"]);
    let without =
        changed(XMAN, |table| table.levels.iter_mut().chain(&mut table.intentions).for_each(|it| it.stay = blank()));
    assert_eq!(wavering(&without), ["Evade", "Fight", "Evade", "Fight", "Fight", "Eat", "Eat"]);
}

fn row_of(actor: &Actor) -> [String; 3] {
    [90.0, 50.0, 10.0].map(|power| actor.clone().set("power", power).tick(20))
}

#[test]
fn every_cell_of_table_1() {
    let mut member = Actor::new(&program(&open(SQUADS)), &[]);
    let rows = [0.0, 1.0, 2.0].map(|stance| row_of(member.set("sees", true).set("stance_of", stance)));
    let (intense, moderate) = ("Intense fight", "Moderate fight");
    assert_eq!(rows, [[intense, intense, moderate], [moderate, "Escape", "Escape"], [intense, intense, moderate]]);
    let priorities: Vec<i32> = table_in(&mut open(SQUADS)).cells.iter().take(9).map(|cell| cell.priority).collect();
    assert_eq!(priorities, [2, 2, 1, 2, 1, 1, 2, 2, 1]);
}

#[test]
fn every_cell_of_table_3() {
    let mut ninja = Actor::new(&program(&open(DUEL)), &[]);
    let wanted = [
        ["Attack", "Attack", "Attack"],
        ["High kick", "Attack", "Block"],
        ["Attack", "Block", "Stealth"],
        ["Kick", "Jump", "Escape"],
        ["High kick", "Stealth", "Escape"],
        ["Crouch", "Stealth", "Escape"],
    ];
    assert_eq!([1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|action| row_of(ninja.set("move_of", action))), wanted);
}

#[test]
fn a_goal_that_two_intentions_share_carries_on() {
    let mut member = Actor::new(&program(&open(SQUADS)), &[]);
    member.set("sees", true).set("power", 90.0).tick(20);
    assert_eq!(member.set("stance_of", 2.0).tick(20), "Intense fight");
    assert_eq!(member.game.calls, ["update move_to"]);
}

#[test]
fn what_it_stays_in_outlasts_a_save_and_a_reload() {
    let mut xman = Actor::new(&program(&open(XMAN)), &[]);
    xman.set("sees", true).set("power", 20.0).tick(20);
    xman.agent = Agent::restore(&xman.game.program, &xman.agent.save()).unwrap();
    assert_eq!(xman.set("power", 30.0).tick(20), "Evade");
    let reordered = program(&changed(XMAN, |table| {
        table.levels.reverse();
        table.goals.reverse();
    }));
    xman.agent.reload(&reordered, &mut xman.game);
    xman.game.program = reordered;
    assert_eq!((xman.tick(20), xman.game.calls), ("Evade".into(), vec!["update flee".to_owned()]));
}

#[test]
fn why_names_the_row_the_popped_goal_and_the_values() {
    let mut project = open(XMAN);
    let (behaviour, table) = (project.main_behaviour().unwrap().id, table_in(&mut project).clone());
    let mut recording = Recording::new(Edition::new(&project.into(), Venue::Bench(behaviour)).unwrap(), 0, Vec::new());
    recording.give(ON_BENCH, Given::Sensor("sees(Monster)".into(), true.into())).unwrap();
    recording.give(ON_BENCH, Given::Sensor("power".into(), 42.into())).unwrap();
    recording.give(ON_BENCH, Given::Sensor("distance_to(null)".into(), 5.into())).unwrap();
    recording.advance();
    let ask = |part| why::ask(recording.journal(), ON_BENCH, 1, behaviour, part).unwrap().text();
    let [chase, fight, rest] = [0, 1, 3].map(|goal| ask(table.goals[goal].id));
    assert!(chase.starts_with("“Fight” was chosen instead of “Chase”. The intention “Monster is visible”"), "{chase}");
    assert!(chase.contains("“Chase” was popped, because it needs power at least 60, and power was 42."), "{chase}");
    assert!(fight.contains("“Chase” was popped") && fight.contains("“Fight” matched"), "{fight}");
    assert!(rest.ends_with("“Rest” is not in the queue of “Monster is visible”."), "{rest}");
    assert_eq!(ask(table.cells[0].id), chase);
    assert!(
        ask(table.levels[0].id).contains("power was 42") && ask(table.intentions[1].id).contains("Monster is visible")
    );
    assert_eq!(recording.journal().look(ON_BENCH, 1).unwrap().turn.doing_name().unwrap(), "Fight");
}

#[test]
fn why_has_a_cause_for_every_part_of_a_random_table() {
    for seed in 0..20 {
        let mut project = ethogram_tests::random::team_project(seed);
        let (behaviour, table) = (project.behaviours[0].id, table_in(&mut project).clone());
        let edition = Edition::new(&project.into(), Venue::Bench(behaviour)).unwrap();
        let script = ethogram_tests::random::script(seed, edition.programs()[0], 8);
        let script = ethogram_core::recording::script_of(edition.programs()[0], &script);
        let mut recording = Recording::new(edition, 0, script);
        for tick in 1..=8 {
            recording.advance();
            let headings = table.intentions.iter().chain(&table.levels).map(|heading| heading.id);
            for part in headings.chain(table.goals.iter().map(|goal| goal.id)) {
                let answer = why::ask(recording.journal(), ON_BENCH, tick, behaviour, part).unwrap();
                assert!(!answer.causes.is_empty(), "seed {seed}, tick {tick}: {answer:?}");
                assert!(answer.quotes.iter().all(|quote| answer.text().contains(&quote.text)));
            }
        }
    }
}
