//! Which row of a Priority runs.

use super::*;
use crate::semantics::{WALK_ENDS, with};

#[test]
fn a_row_whose_cooldown_counts_gives_way() {
    Run::tree(priority(vec![("", cooldown("0.05", action("walk"))), ("", action("look"))])).expect(&[
        (WALK_ENDS, "true, start walk"),
        ("", "running, start look"),
        ("", "running, update look"),
        ("", "running, stop look, start walk"),
    ]);
}

#[test]
fn a_failed_test_spends_no_cooldown() {
    Run::tree(cooldown("10", sequence(vec![condition("a"), action("wave")]))).expect(&[
        ("", "false"),
        ("'set': {'a': true}", "true, start wave"),
        ("", "false"),
    ]);
}

#[test]
fn a_higher_row_stops_the_lower_only_just_before_it_does_anything() {
    let attempt = || sequence(vec![condition("a"), action("walk")]);
    let of = |first| tree("Main", selector(vec![("", first), ("", action("look"))]));
    for behaviours in [vec![of(attempt())], vec![of(call("Attempt", &[])), tree("Attempt", attempt())]] {
        Run::of(&with(behaviours)).expect(&[
            ("", "running, start look"),
            ("", "running, update look"),
            ("'set': {'a': true}", "running, stop look, start walk"),
        ]);
    }
}

#[test]
fn a_row_that_fails_later_is_passed_over_until_its_condition_has_been_false() {
    Run::tree(selector(vec![("not b", action("walk")), ("", action("look"))])).expect(&[
        ("", "running, start walk"),
        (WALK_FAILS, "running, update walk, start look"),
        ("", "running, update look"),
        ("'set': {'b': true}", "running, update look"),
        ("'set': {'b': false}", "running, stop look, start walk"),
    ]);
}

#[test]
fn a_passed_over_row_is_tried_again_once_another_has_ended() {
    Run::tree(selector(vec![("", action("walk")), ("", action("look"))])).expect(&[
        (WALK_FAILS, "running, start walk, start look"),
        ("'finish': {'look': 'failure'}", "running, update look, start walk"),
        ("'finish': {'look': 'failure', 'walk': 'failure'}", "false, update walk, start look"),
        (WALK_FAILS, "running, start walk, start look"),
        (LOOK_ENDS, "true, update look"),
        ("", "running, start walk"),
    ]);
}

#[test]
fn a_row_stays_while_its_looser_condition_holds() {
    let rows = priority(vec![("power > 50", action("walk")), ("", action("look"))]);
    Run::tree(with_first_row(rows, |row| row.stays_while = "power > 20".into())).expect(&[
        ("'set': {'power': 30}", "running, start look"),
        ("'set': {'power': 60}", "running, stop look, start walk"),
        ("'set': {'power': 30}", "running, update walk"),
        ("'set': {'power': 10}", "running, stop walk, start look"),
    ]);
}

#[test]
fn a_row_that_finishes_once_begun_needs_its_condition_no_longer() {
    let rows = priority(vec![("a", action("walk")), ("", action("look"))]);
    Run::tree(with_first_row(rows, |row| row.finishes = true)).expect(&[
        ("'set': {'a': true}", "running, start walk"),
        ("'set': {'a': false}", "running, update walk"),
        (WALK_ENDS, "true, update walk"),
        ("", "running, start look"),
    ]);
}
