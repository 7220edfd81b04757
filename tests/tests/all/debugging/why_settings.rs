//! "Why?" for what a setting or a rule of the language does.

use ethogram_core::why;
use ethogram_tests::draw::Branch;

use super::*;

fn ask(recording: &Recording, name: &str) -> String {
    let (behaviour, part) = part(&recording.edition().project, name);
    why::ask(recording.journal(), ON_BENCH, recording.tick(), behaviour, part).unwrap().text()
}

fn record(behaviours: Vec<Behaviour>) -> Recording {
    let mut recording = Recording::new(bench_edition(&game(behaviours)), 0, Vec::new());
    run(&mut recording, 2);
    recording
}

fn named(name: &str, node: Branch) -> Branch {
    node.with(|node| node.name = name.into())
}

fn over_rest(when: &str, first: Branch, change: impl FnOnce(&mut Vec<Row>, &mut bool)) -> Recording {
    let root = priority(vec![(when, first), ("", action("Rest"))]).with(|node| {
        if let NodeKind::Priority { rows, falls_through } = &mut node.kind {
            change(rows, falls_through);
        }
    });
    record(vec![tree("Main", root)])
}

fn brief(name: &str) -> Branch {
    named(name, sequence(vec![wait("0.01", "", ""), condition("danger")]))
}

#[test]
fn a_row_that_is_left_out_says_what_keeps_it_out() {
    let strike =
        above(brief("Strike"), |child| NodeKind::Cooldown { seconds: "9".into(), after_success: false, child });
    let mut cooling = over_rest("", named("Recharge", strike), |_, _| {});
    run(&mut cooling, 1);
    assert_eq!(ask(&cooling, "Recharge"), "“Recharge” was still counting: “Strike” last ran at tick 2.");
    assert!(
        ask(&cooling, "Rest")
            .starts_with("“Rest” was chosen, because no row before it could run. “Recharge” was still")
    );

    let mut spent = over_rest("", brief("Greet").with(|node| node.run_limit = Some(1)), |_, _| {});
    run(&mut spent, 1);
    assert_eq!(ask(&spent, "Greet"), "“Greet” may run only once, and has done so.");

    let mut failed = over_rest("", brief("Search"), |_, falls_through| *falls_through = true);
    run(&mut failed, 3);
    let answer = ask(&failed, "Search");
    assert!(answer.starts_with("“Search” failed at tick 2. It is passed over until"), "{answer}");
    assert!(answer.contains("“danger” was false at tick 2"), "{answer}");
}

#[test]
fn a_row_that_outlasts_its_condition_says_what_keeps_it() {
    let mut recording = over_rest("power > 70", action("Chase"), |rows, _| rows[0].stays_while = "power > 20".into());
    for power in [80, 40] {
        sense(&mut recording, "power", power);
        run(&mut recording, 1);
    }
    let kept = "“Chase” goes on, as it stays while power above 20, and power was 40.";
    assert!(ask(&recording, "Chase").ends_with(kept), "{}", ask(&recording, "Chase"));
    assert!(ask(&recording, "Rest").ends_with(kept), "{}", ask(&recording, "Rest"));
}

#[test]
fn what_waits_names_the_node_that_cannot_be_interrupted() {
    let chase = || action("Chase").with(|node| node.uninterruptible = true);
    let mut row = record(vec![tree("Main", priority(vec![("danger", action("Flee")), ("", chase())]))]);
    sense(&mut row, "danger", true);
    run(&mut row, 1);
    assert_eq!(ask(&row, "Flee"), "“Flee” waits for “Chase”, which began at tick 1. That cannot be interrupted.");

    let brief = named("Lunge", wait("0.1", "", "")).with(|node| node.uninterruptible = true);
    let states = vec![state("Attack", vec![]).running("Swing").to("Hurt", on("alarm"), ""), state("Hurt", vec![])];
    let mut machine = record(vec![machine("Main", states), tree("Swing", brief)]);
    machine.give(ON_BENCH, Given::Event("alarm".into())).unwrap();
    run(&mut machine, 2);
    let waits = "“Attack → Hurt” applies, and waits for “Lunge”, which began at tick 1. That cannot be interrupted.";
    assert_eq!(ask(&machine, "Hurt"), waits);
    run(&mut machine, 2);
    let taken = "“Attack → Hurt” applied at tick 3, and was taken once what cannot be interrupted had ended.";
    assert_eq!(ask(&machine, "Hurt"), taken);
}

#[test]
fn a_groups_order_and_a_forced_result_are_named() {
    let turns = named("Rota", sequence(vec![action("Chase"), action("Rest")])).with(|node| {
        if let NodeKind::Group { order, .. } = &mut node.kind {
            *order = GroupOrder::TakingTurns;
        }
    });
    assert_eq!(ask(&record(vec![tree("Main", turns)]), "Rest"), "“Rota” takes turns, and it is the turn of “Chase”.");
    let forced = record(vec![tree("Main", brief("Try").with(|node| node.forced = Some(true)))]);
    assert_eq!(ask(&forced, "Try"), "“Try” is set to end true, whatever comes of it.");
}

#[test]
fn a_chance_is_explained_by_its_draw() {
    let answer = ask(&record(vec![tree("Main", named("Luck", condition("chance(0)")))]), "Luck");
    assert!(answer.contains("the draw was 0."), "{answer}");
}
