//! What an agent does to itself is seen by its next node, and what time does to it is not rounded away.

use ethogram_core::project::Range;
use ethogram_core::project::stage::{Effect, Measure, Occasion, Rule};
use ethogram_tests::draw::{action, action_with, sequence, wait};

use super::*;

/// A does these once, and has the variables `answer` and `reading`.
fn doing(rows: &[&str], mut steps: Vec<Branch>) -> Project {
    let mut project = staged(rows);
    project.variables = vec![variable("answer", Type::YesNo), variable("reading", Type::Number)];
    steps.push(wait("999", "", ""));
    behave(&mut project, "A", sequence(steps));
    project
}

fn value_of(world: &World, who: &str, name: &str) -> ethogram_runtime::Value {
    world.agent(the(world, who)).unwrap().variable(name).unwrap()
}

fn change(by: &str) -> Branch {
    action_with("change", &[("property", "power"), ("by", by)])
}

fn counting(project: &mut Project, who: &str, on: Occasion) {
    let add = Effect::Add { measure: "score".into(), amount: "1".into() };
    project.scenarios[0].rules = vec![Rule::new(who, on, vec![add])];
    project.scenarios[0].measures = vec![Measure::new("score")];
}

#[test]
fn an_unmarked_tile_is_unmarked_at_once() {
    let mark = action_with("mark", &[("place", "nearest(B)"), ("mark", "Danger")]);
    let unmark = action_with("unmark", &[("mark", "Danger")]);
    let steps = vec![mark, wait("0.1", "", ""), unmark, set("answer", "marked(Danger) = nothing")];
    assert_eq!(value_of(&after(&doing(&["A.B"], steps), 10), "A", "answer"), true.into());
}

#[test]
fn what_is_forgotten_leaves_a_list_that_was_read_in_the_same_tick() {
    let steps = vec![
        action_with("turn", &[("heading", "180")]),
        set("reading", "count(known(B))"),
        action_with("forget", &[("kind", "B")]),
        set("answer", "count(known(B)) = 0"),
    ];
    let world = after(&doing(&["A...B"], steps), 40);
    assert_eq!([value_of(&world, "A", "reading"), value_of(&world, "A", "answer")], [1.0.into(), true.into()]);
}

#[test]
fn a_change_is_read_at_once_by_its_maker_and_by_others_from_the_next_tick() {
    let mut project = doing(&["B.A"], vec![change("1000"), change("-10"), set("reading", "power")]);
    behave(&mut project, "B", set("reading", "power_of(nearest(A))"));
    for _ in 0..2 {
        let mut world = after(&project, 1);
        assert_eq!([value_of(&world, "A", "reading"), value_of(&world, "B", "reading")], [90.0.into(), 50.0.into()]);
        world.tick();
        assert_eq!(value_of(&world, "B", "reading"), 90.0.into());
        project.scenarios[0].things.reverse();
    }
}

#[test]
fn a_thing_is_dropped_once_and_is_then_at_its_feet() {
    let on_box = |verb| action_with(verb, &[("target", "nearest(F)")]);
    let look = set("answer", "not carrying(F) and touching(F)");
    let mut project = doing(&["A.F"], vec![on_box("move_to"), on_box("pick_up"), action("drop"), look, action("drop")]);
    counting(&mut project, "A", Occasion::Does("drop".into()));
    let mut world = start(&project);
    while world.measures()[0].1 == 0.0 && world.ticks() < 100 {
        world.tick();
    }
    assert_eq!(value_of(&world, "A", "answer"), true.into());
    run(&mut world, 50);
    assert_eq!(world.measures(), [("score", 1.0)]);
}

#[test]
fn a_slow_property_reads_as_the_exact_sum_also_after_a_reload() {
    let mut project = doing(&["A"], Vec::new());
    let property = &mut character(&mut project, "A").properties[0];
    property.range = Range(0.0, 1e6);
    property.initial = 100_000.0;
    property.rate = 0.125;
    let mut world = after(&project, 201);
    let mut rewound = world.clone();
    rewound.reload(&Stage::new(&project, &project.scenarios[0]).unwrap());
    for world in [&mut world, &mut rewound] {
        run(world, 199);
        assert_eq!(power(world, the(world, "A")), 100_001.0);
    }
}

#[test]
fn a_rule_for_every_so_often_keeps_its_rate() {
    for (seconds, wanted) in [(0.25, 120.0), (0.03, 1000.0), (0.02, 1500.0), (1.01, 29.0)] {
        let mut project = staged(&["A"]);
        counting(&mut project, "", Occasion::Every(seconds));
        assert_eq!(after(&project, 1500).measures(), [("score", wanted)], "every {seconds} s");
    }
}
