//! Waits, reactions, and whose fields are read.

use super::*;
use crate::semantics::{WALK_ENDS, with};

#[test]
fn one_event_ends_one_of_two_waits_in_a_row_and_both_of_two_side_by_side() {
    let alarm = || wait("", "", "alarm");
    Run::tree(sequence(vec![alarm(), action("wave"), alarm()])).expect(&[
        (ALARM, "running, start wave"),
        ("", "running"),
        (ALARM, "true"),
        ("'events': ['alarm', 'alarm']", "true, start wave"),
    ]);
    Run::tree(together(vec![alarm(), alarm()])).expect(&[(ALARM, "true")]);
}

#[test]
fn every_kind_of_loop_takes_each_of_a_ticks_events() {
    let round = || sequence(vec![wait("", "", "noise"), show_level()]);
    let repeating =
        state("A", vec![]).running("Round").with(|it| it.body.iter_mut().for_each(|body| body.repeat = true));
    let two_states = vec![
        state("A", vec![]).running("Listen").to("B", Trigger::BodyEnded, ""),
        state("B", vec![]).running("Show").to("A", Trigger::BodyEnded, ""),
    ];
    let drawings = [
        vec![tree("Main", round())],
        vec![tree("Main", round().until(""))],
        vec![tree("Main", repeat("1000", false, round()))],
        vec![machine("Main", vec![repeating]), tree("Round", round())],
        vec![machine("Main", two_states), tree("Listen", wait("", "", "noise")), tree("Show", show_level())],
    ];
    // More than fit the window in which taken events are told apart.
    let levels: Vec<u32> = (0..100).map(|place| place % 50).collect();
    let wanted: Vec<String> = levels.iter().map(|level| format!("start say(\"\",{level})")).collect();
    for (number, behaviours) in drawings.into_iter().enumerate() {
        let mut run = Run::of(&with(behaviours));
        run.trace("");
        assert_eq!(run.trace(&noises(&levels)).calls, wanted, "drawing {number}");
        assert_eq!(calls(&mut run, "", 2), [""; 0], "drawing {number}");
    }
}

#[test]
fn a_loop_does_not_go_round_for_an_event_that_a_wait_before_it_wanted() {
    let root = sequence(vec![wait("", "", "alarm"), action("wave").until("")]);
    Run::tree(root).expect(&[("'events': ['alarm', 'alarm']", "running, start wave")]);
}

#[test]
fn a_body_reads_the_event_that_entered_its_state_even_if_it_was_raised() {
    let listening = |trigger| state("A", vec![]).to("B", trigger, "");
    let behaviours =
        |first| vec![machine("Main", vec![first, state("B", vec![]).running("Show")]), tree("Show", show_level())];
    Run::of(&with(behaviours(listening(on("noise"))))).expect(&[(&noises(&[5, 1]), "running, start say(\"\",5)")]);
    let raising = listening(on("noise"))
        .with(|it| it.entry = vec![Step::Raise(Invocation::new("noise", &[("level", "9"), ("at", "here")]))]);
    Run::of(&with(behaviours(raising))).expect(&[("", "running, start say(\"\",9)")]);
}

fn reacting(condition: &str) -> Run {
    let reaction = sequence(vec![action("walk"), show_level()]);
    Run::tree(priority(vec![("b", action("wave")), (condition, reaction), ("", action("look"))]))
}

#[test]
fn a_reaction_runs_to_its_end_and_reads_the_last_event_that_qualified() {
    reacting("heard(noise) and noise.level > 5").expect(&[
        ("", "running, start look"),
        (&noises(&[7]), "running, stop look, start walk"),
        ("", "running, update walk"),
        (&noises(&[9]), "running, update walk"),
        (&noises(&[2]), "running, update walk"),
        (WALK_ENDS, "true, update walk, start say(\"\",9)"),
        ("", "running, start look"),
    ]);
}

#[test]
fn a_reaction_is_over_once_it_is_interrupted_or_the_rest_of_its_condition_fails() {
    reacting("heard(noise)").expect(&[
        (&noises(&[7]), "running, start walk"),
        ("'set': {'b': true}", "true, stop walk, start wave"),
        ("'set': {'b': false}", "running, start look"),
    ]);
    reacting("heard(noise) and not heard(alarm)")
        .expect(&[(&noises(&[7]), "running, start walk"), (ALARM, "running, stop walk, start look")]);
}

#[test]
fn an_event_that_did_not_make_a_row_hold_is_not_kept() {
    reacting("heard(alarm) or a").expect(&[
        ("'set': {'a': true}, 'events': ['alarm']", "running, start walk"),
        ("'set': {'a': false}", "running, stop walk, start look"),
    ]);
}

#[test]
fn a_reaction_survives_a_save_and_a_reload() {
    let mut run = reacting("heard(noise)");
    run.trace(&noises(&[7]));
    let program = run.agent.program().clone();
    run.agent = ethogram_runtime::Agent::restore(&program, &run.agent.save()).unwrap();
    run.agent.reload(&program, &mut ethogram_core::bench::BenchHost::new(&program));
    run.expect(&[(WALK_ENDS, "true, update walk, start say(\"\",7)")]);
}

#[test]
fn a_tables_row_reacts_until_its_goal_ends() {
    let goal = |name: &str| Desire {
        id: id(name),
        name: String::new(),
        work: Work::Action(Invocation::new(name, &[])),
        note: String::new(),
    };
    let mut table = Table { goals: vec![goal("walk"), goal("look")], ..Table::default() };
    table.intentions = vec![Heading::new(id("react"), "React", "heard(alarm)"), Heading::new(id("idle"), "Idle", "")];
    table.levels = vec![Heading::new(id("any"), "Any", "")];
    let cell = |name: &str, row, goal| Cell {
        id: id(name),
        intention: id(row),
        level: id("any"),
        goal: id(goal),
        priority: 0,
    };
    table.cells = vec![cell("one", "react", "walk"), cell("two", "idle", "look")];
    Run::of(&with(vec![Behaviour::new(id("table"), "Main", Graph::Table(Box::new(table)))])).expect(&[
        (ALARM, "running, start walk"),
        ("", "running, update walk"),
        (WALK_ENDS, "true, update walk"),
        ("", "running, start look"),
    ]);
}
