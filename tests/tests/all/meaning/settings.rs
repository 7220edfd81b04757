//! What each setting of a node does.

use std::collections::BTreeSet;

use ethogram_core::compile;

use super::*;
use crate::semantics::{WALK_ENDS, say, with};

fn ordered(children: Vec<Branch>, wanted: GroupOrder, resuming: bool) -> Branch {
    sequence(children).with(|node| {
        if let NodeKind::Group { order, resumes, .. } = &mut node.kind {
            *order = wanted;
            *resumes = resuming;
        }
    })
}

fn three() -> Vec<Branch> {
    vec![show("1"), show("2"), show("3")]
}

#[test]
fn a_group_ends_with_its_first_child_and_has_its_result() {
    let root = together(vec![action("walk"), action("look"), condition("no")]).with(|node| {
        if let NodeKind::Group { ends_with_first, .. } = &mut node.kind {
            *ends_with_first = true;
        }
    });
    Run::tree(root).expect(&[("", "running, start walk, start look"), (WALK_ENDS, "true, update walk, stop look")]);
}

#[test]
fn a_retry_goes_on_until_a_round_is_true() {
    Run::tree(repeat("2", true, action("walk"))).expect(&[
        (WALK_FAILS, "running, start walk"),
        (WALK_FAILS, "false, start walk"),
        (WALK_FAILS, "running, start walk"),
        (WALK_ENDS, "true, start walk"),
    ]);
}

#[test]
fn a_run_limit_counts_only_runs_that_did_something_and_its_row_then_gives_way() {
    let greeting = sequence(vec![condition("a"), action("wave")]).with(|node| node.run_limit = Some(1));
    Run::tree(priority(vec![("", greeting), ("", action("look"))])).expect(&[
        ("", "false"),
        ("'set': {'a': true}", "true, start wave"),
        ("", "running, start look"),
    ]);
}

#[test]
fn a_forced_result_replaces_the_nodes_own() {
    Run::tree(action("walk").with(|node| node.forced = Some(true)))
        .expect(&[("", "running, start walk"), (WALK_FAILS, "true, update walk")]);
}

#[test]
fn a_cooldown_can_count_only_after_success() {
    let root = above(action("walk"), |child| NodeKind::Cooldown { seconds: "10".into(), after_success: true, child });
    Run::tree(root).expect(&[(WALK_FAILS, "false, start walk"), (WALK_ENDS, "true, start walk"), ("", "false")]);
}

#[test]
fn a_shuffled_group_runs_each_child_once_in_every_possible_order() {
    let mut run = Run::tree(ordered(three(), GroupOrder::Shuffled, false));
    let orders: BTreeSet<Vec<String>> = (0..60).map(|_| run.trace("").calls).collect();
    assert_eq!(orders.len(), 6);
    assert!(orders.iter().all(|order| order.len() == 3 && order.iter().collect::<BTreeSet<_>>().len() == 3));
}

#[test]
fn a_group_that_takes_turns_runs_one_child_each_time() {
    let shown = calls(&mut Run::tree(ordered(three(), GroupOrder::TakingTurns, false)), "", 4);
    assert_eq!(shown, [1, 2, 3, 1].map(|number| format!("start say(\"\",{number})")));
}

#[test]
fn a_weighted_choice_draws_again_among_those_not_yet_tried() {
    let option = |child| Weighted { weight: "1".into(), child };
    let children = vec![action("walk"), action("look")];
    let root = Branch::new("", children, |ids| NodeKind::WeightedChoice {
        options: ids.into_iter().map(option).collect(),
        draws_again: true,
    });
    let mut trace = Run::tree(root).trace("'finish': {'walk': 'failure', 'look': 'failure'}");
    trace.calls.sort();
    assert_eq!((trace.status, trace.calls), ("false", vec!["start look".into(), "start walk".into()]));
}

#[test]
fn a_group_resumes_where_it_was_stopped_and_starts_over_once_it_has_ended() {
    let route = ordered(vec![action("wave"), action("walk")], GroupOrder::Drawn, true);
    Run::tree(priority(vec![("a", action("look")), ("", route)])).expect(&[
        ("", "running, start wave, start walk"),
        ("'set': {'a': true}", "running, stop walk, start look"),
        ("'set': {'a': false}", "running, stop look, start walk"),
        (WALK_ENDS, "true, update walk"),
        ("", "running, start wave, start walk"),
    ]);
}

#[test]
fn clean_up_runs_however_a_node_ends_once_it_has_done_anything() {
    let lit = sequence(vec![condition("not b"), action("walk")]).with(|node| node.clean_up = vec![say("off")]);
    Run::tree(priority(vec![("a", action("look")), ("", lit)])).expect(&[
        (WALK_ENDS, "true, start walk, start say(\"off\",1)"),
        (WALK_FAILS, "false, start walk, start say(\"off\",1)"),
        ("", "running, start walk"),
        ("'set': {'a': true}", "running, stop walk, start say(\"off\",1), start look"),
        ("'set': {'a': false, 'b': true}", "false, stop look"),
    ]);
}

#[test]
fn an_action_can_begin_again_when_its_arguments_change() {
    let follow = Invocation { restarts: true, ..Invocation::new("follow", &[("handle", "target"), ("mood", "Calm")]) };
    Run::tree(Branch::leaf("", NodeKind::Action(follow))).expect(&[
        ("'set': {'target': 1}", "running, start follow(1,\"Calm\")"),
        ("", "running, update follow"),
        ("'set': {'target': 2}", "running, stop follow, start follow(2,\"Calm\")"),
    ]);
}

#[test]
fn for_each_visits_the_list_as_it_stood_and_more_things_are_a_fault() {
    let follow = action_with("follow", &[("handle", "each"), ("mood", "Calm")]);
    let root = above(follow, |child| NodeKind::ForEach {
        things: "others".into(),
        filter: "it != target".into(),
        variable: "each".into(),
        at_most: 2,
        child,
    });
    let mut project = with(vec![tree("Main", root.with(|node| node.name = "Visit".into()))]);
    project.variables.push(variable("each", Type::Thing));
    let mut run = Run::of(&project);
    run.expect(&[
        ("'set': {'others(Calm)': [1, 2, 3], 'target': 2}", "running, start follow(1,\"Calm\")"),
        (
            "'set': {'others(Calm)': [4, 5, 6]}, 'finish': {'follow': 'success'}",
            "true, update follow, start follow(3,\"Calm\")",
        ),
    ]);
    let fault = run.trace("").fault.unwrap();
    assert_eq!(fault, "“Visit” visits up to 2 things, and found more. Narrow its filter, or let it visit more.");
}

#[test]
fn a_draw_holds_for_as_long_as_its_node_runs() {
    let mut run = Run::tree(action("walk").until("time_here() > random(0, 1)"));
    let lengths: Vec<usize> =
        (0..200).map(|_| (0..).take_while(|_| run.trace("").status == "running").count()).collect();
    // Drawn anew in each tick, the mean would be about 9 ticks.
    let mean = lengths.iter().sum::<usize>() / lengths.len();
    assert!((21..=29).contains(&mean), "{mean}");
}

#[test]
fn chance_is_yes_as_often_as_it_says() {
    let mut run = Run::tree(condition("chance(0.25)"));
    let yeses = (0..2000).filter(|_| run.trace("").status == "true").count();
    assert!((430..=570).contains(&yeses), "{yeses}");
}

#[test]
fn what_never_begins_cannot_draw() {
    let row = with(vec![tree("Main", priority(vec![("chance(0.5)", action("walk"))]))]);
    let mut rate = with(vec![tree("Main", action("walk"))]);
    rate.variables.push(Variable { rate: "random(0, 1)".into(), ..variable("heat", Type::Number) });
    for project in [row, rate] {
        let errors = compile(&project, None).unwrap_err();
        assert!(matches!(&errors[..], [only] if only.message.contains("cannot draw")), "{errors:?}");
    }
}
