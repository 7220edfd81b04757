use ethogram_core::experiment::{Compared, Experiment, Factor, Plan};
use ethogram_core::references::Subject;
use ethogram_core::testing::{Report, test_from_run};
use ethogram_core::{names, testing};

use super::*;

fn report(project: &Project, test: &Test) -> Report {
    testing::run(&Arc::new(project.clone()), test)
}

/// Power rises to 80 after half a second, and danger comes after a whole one.
fn bench_test(project: &Project, claim: Assertion) -> Test {
    let set = |after, sensor: &str, to: Json| Intervention { after, thing: 0, give: Given::Sensor(sensor.into(), to) };
    let (venue, script) =
        (Venue::Bench(project.behaviours[0].id), vec![set(25, "power", 80.into()), set(50, "danger", true.into())]);
    Test { id: id("test"), name: "Test".into(), venue, seconds: 2.0, seeds: (1, 2), script, expect: vec![claim.into()] }
}

#[test]
fn each_kind_of_expectation_passes_or_fails_at_the_right_tick() {
    let project = hunter();
    let [flees, chases] = ["Flee", "Chase"].map(|name| fact(&project, name, Does::Begins));
    let chases_while = |test: &str| Fact::While(fact(&project, "Chase", Does::Runs).part().unwrap(), test.into());
    let cases = [
        (Assertion::Always(Fact::Holds("power < 90".into())), None),
        (Assertion::Always(fact(&project, "Rest", Does::Runs)), Some(26)),
        (Assertion::Never(chases_while("power < 70")), None),
        (Assertion::Never(chases_while("power > 70")), Some(26)),
        (Assertion::Within { seconds: 0.52, fact: chases.clone() }, None),
        (Assertion::Within { seconds: 0.5, fact: chases.clone() }, Some(26)),
        (Assertion::Within { seconds: 9.0, fact: fact(&project, "Flee", Does::EndsTrue) }, Some(100)),
        (Assertion::Before(chases.clone(), flees.clone()), None),
        (Assertion::Before(flees, chases), Some(26)),
    ];
    for (claim, fails_at) in cases {
        let report = report(&project, &bench_test(&project, claim.clone()));
        assert_eq!(
            report.verdicts[0].failure.as_ref().map(|it| (it.seed, it.tick)),
            fails_at.map(|tick| (1, tick)),
            "{claim:?}"
        );
        assert_eq!(report.passed(), fails_at.is_none());
    }
}

#[test]
fn a_test_that_cannot_run_fails_and_says_why() {
    let project = hunter();
    let good = bench_test(&project, Assertion::Never(Fact::Holds("power > 99".into())));
    let gone = Fact::Part(PartFact { behaviour: project.behaviours[0].id, part: id("gone"), does: Does::Begins });
    let cases = [
        (Test { expect: Vec::new(), ..good.clone() }, "expects nothing"),
        (Test { seeds: (0, u64::MAX), ..good.clone() }, "limit"),
        (Test { seconds: -1.0, ..good.clone() }, "Give it from"),
        (Test { venue: Venue::Scenario(id("gone")), ..good }, "no longer exists"),
        (bench_test(&project, Assertion::Never(gone)), "no longer exists"),
        (bench_test(&project, Assertion::Never(Fact::Holds("powr > 1".into()))), "Did you mean “power”"),
        (bench_test(&project, Assertion::AtMost { measure: "score".into(), bound: 1.0 }), "no measure"),
    ];
    for (test, problem) in cases {
        let report = report(&project, &test);
        assert!(!report.passed() && report.complaints()[0].contains(problem), "{report:?}");
    }
}

#[test]
fn a_share_of_runs_is_enough_and_coverage_names_what_was_not_reached() {
    let coin = |ids: Vec<Id>| NodeKind::WeightedChoice {
        options: ids.into_iter().map(|child| Weighted { weight: "1".into(), child }).collect(),
        draws_again: false,
    };
    let toss = ethogram_tests::draw::Branch::new("Toss", vec![action("Chase"), action("Rest")], coin);
    let project = game(vec![tree("Gambler", sequence(vec![toss, action("Flee")]))]);
    let mut test =
        Test { seeds: (1, 40), ..bench_test(&project, Assertion::Never(fact(&project, "Chase", Does::Begins))) };
    let first = report(&project, &test);
    let held = first.verdicts[0].held;
    assert!((10..=30).contains(&held));
    for (more, passes) in [(0.0, true), (0.1, false)] {
        test.expect[0].percent = held as f64 * 2.5 + more;
        assert_eq!(report(&project, &test).passed(), passes);
    }
    assert_eq!(Vec::from_iter(&testing::coverable(&project) - &first.reached), [part(&project, "Flee")]);
}

#[test]
fn a_test_made_from_a_run_passes_follows_renames_and_catches_a_change() {
    let mut project = hunter();
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    run(&mut recording, 10);
    sense(&mut recording, "power", 80);
    run(&mut recording, 10);
    let mut test = test_from_run(&recording, Some(ON_BENCH), id("test"), "Chases");
    test.expect.push(Assertion::Always(Fact::Holds("power < 90".into())).into());
    assert!(!report(&edited(&project, "power > 70", "power > 85"), &test).passed());
    project.tests.push(test);
    names::rename(&mut project, &Subject::Sensor("power".into()), "might").unwrap();
    assert_eq!(project.tests[0].expect[1].that.facts()[0].formula().unwrap().0, "might < 90");
    assert_eq!(report(&project, &project.tests[0]).complaints(), [""; 0]);
}

/// For each test of each sample, a change to a behaviour that it must catch.
const BREAKAGES: &[(&str, &str, &str)] = &[
    ("Eats within 20 s", "power < 60", "power < 5"),
    ("Eats only when hungry", "power < 60", "power < 101"),
    ("Investigates before it chases", "suspicion > 30 and sees(Thief)", "suspicion > 300"),
    (
        "Catches the thief",
        "\"speed\": \"Run\", \"target\": \"nearest(Thief)\"",
        "\"speed\": \"Creep\", \"target\": \"starting_place\"",
    ),
    ("Answers an alarm", "[\"noise\", \"alarm\"]", "[\"noise\"]"),
    ("Goals get scored", "can_kick and faces_spot(x, y)", "can_kick and x > 99"),
    ("Players keep their roles", "\"x\": \"-10.6\"", "\"x\": \"ball_x\""),
    ("Gathers pellets", "can_reach(safest(Pellet))", "charge > 100"),
    ("Flees from a ghost", "threat > 2 and charge <= 1", "threat > 2000"),
    ("Attacks a hero in sight", "hero != nothing", "hero != nothing and health < 50"),
    ("Runs home when hurt", "health < `flees at`", "health < 5"),
    ("Chases only at full power, and fights below it", "power >= 60", "power >= 6"),
    ("Alone, nobody fights intensely at low power", "power >= 35 and", "power >= 5 and"),
    ("Strategies keep every member alive", r#""goal": "3ty9v7g3sp""#, r#""goal": "8jhdb0d551""#),
    ("Crouches only when a high kick comes", "Player)) = 5", "Player)) = 0"),
    ("Crouches before the high kick", "\"anticipate\": 0.4", "\"anticipate\": 9.0"),
    ("Fetches tiles, and fills holes with them", r#""when": "is_touching(hole)""#, r#""when": "no""#),
    ("Everyone eats, sleeps, works and chats", r#""excluded": ["hide"]"#, r#""excluded": ["eat"]"#),
    ("At the alarm, villagers hide and guards do not", r#""excluded": ["hide"]"#, r#""excluded": ["eat"]"#),
];

#[test]
fn every_sample_has_tests_that_pass_and_each_fails_when_its_behaviour_is_broken() {
    for name in ethogram_samples::ALL.iter().map(|sample| sample.name) {
        let project = sample(name);
        assert!(!project.tests.is_empty(), "{name} has no tests");
        for test in &project.tests {
            assert_eq!(report(&project, test).complaints(), [""; 0], "{}", test.name);
            let (_, old, new) = BREAKAGES.iter().find(|it| it.0 == test.name).expect("each test has a breakage");
            let broken = report(&edited(&project, old, new), test);
            assert!(broken.problem.is_none() && !broken.passed(), "{}: {:?}", test.name, broken.problem);
        }
    }
}

#[test]
fn an_experiment_compares_values_as_separate_runs_would() {
    let project = Arc::new(sample("xman"));
    let (venue, power) =
        (Venue::Scenario(project.scenarios[0].id), Factor::Property(project.characters[0].id, "power".into()));
    let usual = project.characters[0].properties[0].initial;
    let plan = Plan {
        compared: Compared::Values(venue, power, vec![usual, 100.0]),
        seeds: (1, 3),
        seconds: 8.0,
        script: Vec::new(),
    };
    let experiment = Experiment::new(&project, plan).unwrap();
    assert_eq!(experiment.run((0, 1), || false), None, "it can be cancelled");
    let table = experiment.table(|runs| runs.iter().map(|&run| experiment.run(run, || true)).collect()).unwrap();

    let trial = ethogram_core::Trial::new(&project, "eat").unwrap();
    let mean = (1..=3).map(|seed| trial.run(seed, Some(400)).measures[0].1).sum::<f64>() / 3.0;
    assert!(mean > 0.0);
    assert_eq!(Vec::from_iter(table.rows.iter().map(|row| row.1[0].unwrap().mean)), [mean, 0.0]);
    assert_eq!(table.rows[1].0, "Xman’s power 100");
}

#[test]
fn a_test_made_from_one_of_several_agents_expects_it_of_at_least_one() {
    let project = sample("guard");
    let mut recording = Recording::new(arena_edition(&project), 1, Vec::new());
    let agents = Vec::from_iter(recording.journal().agents().map(|agent| agent.0));
    let doing = |recording: &Recording, agent| recording.journal().look(agent, recording.tick())?.turn.doing_name();
    run(&mut recording, 1);
    let usual = doing(&recording, agents[0]);
    // The thief is put in front of the first guard.
    recording.give(agents[3], Given::Drag(13.5, 1.5)).unwrap();
    let is_guard = |&&agent: &&_| recording.journal().label(agent).unwrap().starts_with("Guard");
    let guards = Vec::from_iter(agents.iter().filter(is_guard).copied());
    let alerted = loop {
        run(&mut recording, 1);
        if let Some(&guard) = guards.iter().find(|&&guard| doing(&recording, guard) != usual) {
            break guard;
        }
    };
    let mut test = test_from_run(&recording, Some(alerted), id("test"), "Notices");
    let passed = report(&project, &test);
    assert!(
        passed.passed() && passed.verdicts[0].expectation.starts_with("For at least one Guard, within"),
        "{passed:?}"
    );

    let Assertion::Within { fact, .. } = test.expect[0].that.clone() else { panic!() };
    for (that, any, passes) in [
        (test.expect[0].that.clone(), false, false),
        (Assertion::Within { seconds: 0.02, fact: fact.clone() }, true, false),
        (Assertion::Never(fact.clone()), true, true),
        (Assertion::Never(fact.clone()), false, false),
        (Assertion::Always(fact), true, false),
    ] {
        test.expect = vec![Expectation { that, any, ..test.expect[0].clone() }];
        assert_eq!(report(&project, &test).passed(), passes, "{:?}", test.expect);
    }
}

#[test]
fn a_test_made_from_an_edited_run_expects_only_what_a_new_run_does() {
    let mut recording = Recording::new(bench_edition(&hunter()), 0, Vec::new());
    sense(&mut recording, "power", 80);
    run(&mut recording, 10);
    assert_eq!(test_from_run(&recording, Some(ON_BENCH), id("test"), "Chases").expect.len(), 1);
    recording.edit(bench_edition(&edited(&recording.edition().project, "power > 70", "power > 85")));
    assert_eq!(test_from_run(&recording, Some(ON_BENCH), id("test"), "Chases").expect, []);
}
