//! The warnings of traps. Each is run to show that the trap is real, and again to show that its fix cures it.

mod relations;

use ethogram_core::bench::{Tracer, parse_script};
use ethogram_core::edit::{apply_fix, broken_invariant};
use ethogram_core::lint::silence;
use ethogram_core::project::*;
use ethogram_core::{Project, check, compile};
use ethogram_runtime::{Agent, Value};
use ethogram_tests::draw::{Branch, *};
use ethogram_tests::random;

const TRAPS: [&str; 7] = [
    "endless-reaction",
    "endless-group",
    "endless-protection",
    "repeated-draw",
    "single-draw",
    "starved-rows",
    "number-too-large",
];

fn in_arena(behaviours: Vec<Behaviour>) -> Project {
    let mut project = Project::new(ModelSource::Arena);
    project.characters.push(Character::new(id("player"), "Player"));
    project.behaviours = behaviours;
    project
}

fn with_tree(root: Branch) -> Project {
    in_arena(vec![tree("Main", root)])
}

fn codes(project: &Project) -> Vec<&'static str> {
    check(project).iter().map(|finding| finding.code).collect()
}

/// The project's one finding has this code and text, and can be silenced. Gives the project after its fix.
#[track_caller]
fn fixed(project: &Project, code: &str, text: &str) -> Project {
    let [finding] = &check(project)[..] else { panic!("{:#?}", check(project)) };
    assert_eq!(finding.code, code, "{finding}");
    assert!(finding.to_string().contains(text), "{finding}");
    let mut silenced = project.clone();
    silence(&mut silenced, finding);
    assert_eq!(codes(&silenced), [""; 0]);
    let mut fixed = project.clone();
    apply_fix(&mut fixed, &mut Ids::seeded(1), finding.fix.as_ref().unwrap()).unwrap();
    assert_eq!(check(&fixed), []);
    fixed
}

/// Runs the script, and then quiet ticks of 100 ms up to 8 s. Gives the agent and the actions that it started.
fn run(project: &Project, script: &str) -> (Agent, Vec<String>) {
    let program = compile(project, None).unwrap();
    let script = format!("{script}\n{}", "{\"dt\": 100}\n".repeat(80));
    let mut tracer = Tracer::new(&program);
    let mut agent = Agent::new(&program, 0);
    let inputs = parse_script(&script, &program).unwrap();
    let calls = inputs.iter().flat_map(|input| tracer.tick(&mut agent, input).unwrap().calls);
    let started = calls.filter_map(|call| Some(call.strip_prefix("start ")?.split('(').next()?.to_owned())).collect();
    (agent, started)
}

fn started(project: &Project, script: &str) -> Vec<String> {
    run(project, script).1
}

fn together(children: Vec<Branch>) -> Branch {
    group(GroupOp::And, Pace::Together, false, children)
}

const NOISE: &str = r#"{"events": ["noise"]}"#;

#[test]
fn an_event_row_over_what_never_ends_is_given_a_time_limit() {
    let reacting = |when, child| with_tree(priority(vec![(when, child), ("", action("patrol"))]));
    let stubborn = action("wander").with(|node| node.uninterruptible = true);
    for child in [action("wander"), sequence(vec![condition("yes"), action("wander")]), stubborn] {
        let project = reacting("heard(noise)", child);
        assert_eq!(started(&project, NOISE), ["wander"]);
        let fixed = fixed(&project, "endless-reaction", "Once “heard noise” has begun this row");
        assert_eq!(started(&fixed, NOISE), ["wander", "patrol"]);
    }
    fixed(
        &reacting("sees(Player) or heard(hit) and hit.damage > 3", action("stand").until("")),
        "endless-reaction",
        "“stand” never",
    );
    for (when, child) in [
        ("heard(noise)", action("stand")),
        ("heard(noise)", action("wander").until("sees(Player)")),
        ("heard(noise) and not sees(Player)", action("wander")),
        ("hears_noise", action("wander")),
    ] {
        assert_eq!(codes(&reacting(when, child)), [""; 0], "{when}");
    }
}

#[test]
fn the_same_trap_is_found_in_a_table_and_in_a_drive() {
    let ids = &mut Ids::seeded(2);
    let wander = Invocation::new("wander", &[("speed", "Run")]);
    let mut table = Table { levels: vec![Heading::new(id("any"), "Any", "")], ..Table::default() };
    for (row, when, work) in [("alarmed", "heard(noise)", wander.clone()), ("calm", "", Invocation::new("patrol", &[]))]
    {
        table.intentions.push(Heading::new(id(row), row, when));
        let goal = ethogram_core::edit::goal_doing(&mut table, ids, Work::Action(work));
        ethogram_core::edit::fill_cell(&mut table, ids, (id(row), id("any")), goal);
    }
    let mut alarmed = Drive::new(id("alarmed"), "Alarmed", "if heard(noise) then 1 else 0");
    alarmed.plans = vec![Plan::new(ids, Deed::Action(wander))];
    let mut calm = Drive::new(id("calm"), "Calm", "0.6");
    calm.plans = vec![Plan::new(ids, Deed::Action(Invocation::new("patrol", &[])))];
    let drives = Drives { drives: vec![alarmed, calm], ..Drives::default() };
    for graph in [Graph::Table(table.into()), Graph::Drives(drives.into())] {
        let project = in_arena(vec![Behaviour::new(id("main"), "Main", graph)]);
        assert_eq!(started(&project, NOISE), ["wander"]);
        let fixed = fixed(&project, "endless-reaction", "“Wander” never finishes");
        assert_eq!(started(&fixed, NOISE), ["wander", "patrol"]);
    }
}

#[test]
fn a_group_that_waits_for_what_never_ends_is_made_to_end() {
    let arrives = "{}\n{\"finish\": {\"stand\": \"success\"}}";
    let looking = || action("look_around").until("");
    let project = with_tree(sequence(vec![together(vec![looking(), action("stand")]), action("patrol")]));
    assert_eq!(started(&project, arrives), ["look_around", "stand"]);
    let cured = fixed(&project, "endless-group", "“look_around” never finishes. Let the group end with “stand”.");
    assert_eq!(started(&cured, arrives), ["stand", "look_around", "patrol"]);
    fixed(&with_tree(together(vec![looking(), action("stand")])), "endless-group", "waits for all its children");

    let roam = machine("Roam", vec![state("Out", vec![]).doing("wander")]);
    let project = in_arena(vec![tree("Main", sequence(vec![call("Roam", &[]), action("patrol")])), roam]);
    assert_eq!(started(&project, ""), ["wander"]);
    let cured = fixed(&project, "endless-group", "“Roam” never finishes, so this group never comes to “patrol”.");
    assert_eq!(started(&cured, ""), ["wander", "patrol"]);

    let follow = || action_with("follow", &[("target", "nearest(Player)")]);
    for meant in [
        priority(vec![("sees(Player)", together(vec![action("say"), action("wander")]))]),
        sequence(vec![action("stand"), action("wander")]),
        group(GroupOp::Or, Pace::Together, true, vec![action("wander"), action("look_around")]),
        group(GroupOp::Or, Pace::InOrder, true, vec![follow(), action("wander")]),
        sequence(vec![follow().with(|node| node.forced = Some(true)), action("stand")]),
    ] {
        assert_eq!(codes(&with_tree(meant)), [""; 0]);
    }
}

#[test]
fn a_draw_that_repeats_in_every_tick_is_slowed() {
    let taunt = || sequence(vec![condition("chance(0.5)"), action("say")]);
    let repeating =
        state("Idle", vec![]).with(|it| it.body = Some(Body::usual(Work::Call(Invocation::new("Taunt", &[])))));
    let keeps_trying =
        taunt().with(|it| it.continuous = Some(Continuous { until: "sees(Player)".into(), keep_trying: true }));
    for project in [
        with_tree(taunt()),
        with_tree(sequence(vec![keeps_trying, action("stand")])),
        in_arena(vec![machine("Main", vec![repeating]), tree("Taunt", taunt())]),
    ] {
        assert!(started(&project, "").len() > 25);
        let times = started(&fixed(&project, "repeated-draw", "“chance(0.5)” can draw again in every tick"), "").len();
        assert!((1..=8).contains(&times), "{times}");
    }
    let weighted = |children: Vec<Branch>| {
        let option = |child| Weighted { weight: "1".into(), child };
        Branch::new("Pick", children, |ids| NodeKind::WeightedChoice {
            options: ids.into_iter().map(option).collect(),
            draws_again: false,
        })
    };
    fixed(&with_tree(weighted(vec![action("say"), action("stand")])), "repeated-draw", "“Pick” can draw");
    for meant in [
        weighted(vec![action("look_around"), action("stand")]),
        group(GroupOp::Or, Pace::InOrder, false, vec![taunt(), action("stand")]),
        priority(vec![("heard(hit)", taunt()), ("", action("patrol"))]),
        sequence(vec![condition("heard(hit) and chance(0.5)"), action("say")]),
        sequence(vec![wait("1", "", ""), taunt()]),
    ] {
        assert_eq!(codes(&with_tree(meant)), [""; 0]);
    }
}

#[test]
fn a_row_that_draws_now_and_then_goes_on_drawing() {
    let taunt = |test| sequence(vec![test, action("say")]);
    let cooling = |child| {
        Branch::new("", vec![child], |ids| NodeKind::Cooldown {
            seconds: "1".into(),
            after_success: false,
            child: Some(ids[0]),
        })
    };
    let above_a_patrol = |row| {
        with_tree(priority(vec![("", row), ("", action("patrol"))]).with(|node| {
            if let NodeKind::Priority { falls_through, .. } = &mut node.kind {
                *falls_through = true;
            }
        }))
    };
    let chance = || condition("chance(0.01)");
    let patrols = |project: &Project| started(project, "").iter().filter(|name| *name == "patrol").count();
    for (row, code) in [
        (taunt(chance()), "repeated-draw"),
        (taunt(cooling(chance())), "single-draw"),
        (cooling(taunt(chance())), "single-draw"),
    ] {
        let project = above_a_patrol(row);
        // Each draw begins the patrol again.
        assert_eq!([patrols(&project), patrols(&fixed(&project, code, "chance(0.01)"))], [1, 8]);
    }
    assert_eq!(codes(&with_tree(condition("chance(30)"))), ["bad-range"]);
}

#[test]
fn what_never_finishes_and_cannot_be_interrupted_is_let_go() {
    let swing = action("look_around").with(|node| {
        node.continuous = Some(Continuous::default());
        node.uninterruptible = true;
    });
    let project = with_tree(priority(vec![("heard(noise)", action("say")), ("", swing)]));
    let [finding] = &check(&project)[..] else { panic!("{:#?}", check(&project)) };
    assert!(["endless-protection", "never-ends"].contains(&finding.code));
    let patrol = action("patrol").with(|node| node.uninterruptible = true);
    let project = with_tree(priority(vec![("heard(noise)", action("say")), ("", patrol)]));
    let says = |project: &Project| started(project, &format!("{{}}\n{NOISE}")).contains(&"say".into());
    assert!(!says(&project) && says(&fixed(&project, "endless-protection", "“Patrol” never finishes")));
}

#[test]
fn a_spent_node_that_always_ends_true_starves_nothing() {
    let once = action("say").with(|node| {
        node.run_limit = Some(1);
        node.forced = Some(true);
    });
    let rows = vec![("sees(Player)", sequence(vec![once, action("look_around")])), ("", action("patrol"))];
    assert_eq!(codes(&with_tree(priority(rows))), [""; 0]);
}

#[test]
fn a_row_that_fails_at_once_no_longer_starves_those_below() {
    let sees = r#"{"set": {"sees(Player)": true}}"#;
    let rows = |child| priority(vec![("sees(Player)", child), ("", action("patrol"))]);
    let when = |test| goal("Greet", condition(test), action("stand"));
    let through_a_call =
        in_arena(vec![tree("Main", rows(call("Greet", &[]))), tree("Greet", when("carrying(Player)"))]);
    for project in [with_tree(rows(when("carrying(Player)"))), through_a_call] {
        assert_eq!(started(&project, sees), [""; 0]);
        let fixed = fixed(&project, "starved-rows", "still chosen in every tick, so “patrol” gets no turn");
        assert_eq!(started(&fixed, sees), ["patrol"]);
    }
    let cooling =
        above(action("stand"), |child| NodeKind::Cooldown { seconds: "3".into(), after_success: false, child });
    fixed(&with_tree(rows(sequence(vec![cooling.clone()]))), "starved-rows", "because of “Cooldown 3 s”");
    // Whoever sees one knows of one.
    for meant in [when("knows_of(Player)"), cooling, action("stand"), action("stand").with(|it| it.run_limit = Some(1))]
    {
        assert_eq!(codes(&with_tree(rows(meant))), [""; 0]);
    }
}

#[test]
fn a_number_too_large_for_what_is_added_is_mended_in_the_way_that_fits() {
    let counting = |initial: &str, range, value| {
        let mut project = with_tree(set("gold", value));
        project.variables.push(Variable { initial: initial.into(), range, ..variable("gold", Type::Number) });
        project
    };
    let gold = |project: &Project| run(project, "").0.variable("gold").unwrap();
    let project = counting("100000000", None, "gold + 1");
    assert_eq!(gold(&project), Value::Number(1e8));
    let whole = fixed(
        &project,
        "number-too-large",
        "“gold” can be as large as 100000000, and a number that large is not changed by 1.",
    );
    assert_eq!(gold(&whole), Value::Whole(100_000_080));

    let project = counting("1000000", None, "gold - 0.01");
    assert_eq!(gold(&project), Value::Number(1e6));
    assert_eq!(gold(&fixed(&project, "number-too-large", "Add more at a time")), Value::Number(999_995.0));

    let narrowed = fixed(&counting("", Some(Range(0.0, 1e9)), "0.5 + gold"), "number-too-large", "Narrow its range");
    assert_eq!(narrowed.variables[0].range, Some(Range(0.0, 4_194_304.0)));
    assert_eq!(codes(&counting("1000000", None, "gold + 1")), [""; 0]);
}

#[test]
fn in_random_projects_each_fix_removes_its_warning_and_breaks_nothing() {
    let mut tried = std::collections::BTreeSet::new();
    for seed in 0..60 {
        let mut project = random::mixed(seed);
        project.behaviours.iter_mut().for_each(ethogram_core::layout::tidy);
        for finding in check(&project).iter().filter(|finding| TRAPS.contains(&finding.code)) {
            let mut fixed = project.clone();
            apply_fix(&mut fixed, &mut Ids::seeded(seed + 1000), finding.fix.as_ref().unwrap()).unwrap();
            assert!(fixed.behaviours.iter().all(|it| broken_invariant(it).is_none()), "seed {seed}: {finding}");
            let is_left =
                |it: &&ethogram_core::Finding| it.is_error() || (it.key() == finding.key() && it.fix == finding.fix);
            assert_eq!(check(&fixed).iter().find(is_left), None, "seed {seed}, after: {finding}");
            tried.insert(finding.code);
        }
    }
    assert!(tried.len() >= 3, "only {tried:?} were tried");
}
