//! A test passes only if its runs are evidence.

use ethogram_core::finding::Lack;
use ethogram_core::project::stage::{ActionBinding, Effect, Occasion, Placement, Rule, Tile};
use ethogram_core::testing;
use ethogram_core::testing::{Examiner, Flaw, Report, Tally};

use super::*;

fn report(project: &Project, test: &Test) -> Report {
    testing::run(&Arc::new(project.clone()), test)
}

fn test_of(venue: Venue, claim: Assertion) -> Test {
    let expect = vec![claim.into()];
    Test { id: id("test"), name: "Test".into(), venue, seconds: 2.0, seeds: (1, 2), script: Vec::new(), expect }
}

fn always(condition: &str) -> Assertion {
    Assertion::Always(Fact::Holds(condition.into()))
}

/// The first behaviour, for one placed character.
fn in_arena(mut project: Project) -> (Project, Venue) {
    let behaviour = Some(project.behaviours[0].name.clone());
    project.characters.push(Character { behaviour, ..Character::new(id("hero"), "Hero") });
    let things = vec![Placement::new(id("first"), "Hero", Tile(1, 1))];
    project.scenarios.push(Scenario { things, ..Scenario::new(id("yard"), "Yard") });
    (project, Venue::Scenario(id("yard")))
}

/// It does nothing that needs a binding.
fn idler() -> (Project, Venue) {
    in_arena(game(vec![tree("Idler", wait("99", "", ""))]))
}

#[test]
fn a_fault_fails_a_test_whatever_share_of_runs_it_asks_for() {
    let states = [("Tick", "Tock"), ("Tock", "Tick")].map(|(from, to)| state(from, vec![]).to(to, Trigger::None, ""));
    let (project, arena) = in_arena(game(vec![machine("Clock", states.into())]));
    for venue in [arena, Venue::Bench(project.behaviours[0].id)] {
        let mut test = test_of(venue, always("yes"));
        test.expect[0].percent = 0.0;
        let report = report(&project, &test);
        let first = &report.flaws[&Flaw::Fault];
        assert!(!report.passed() && report.verdicts[0].passed);
        assert_eq!((first.seed, first.tick), (1, 1));
    }
}

#[test]
fn what_is_unbound_must_be_set_or_finished_by_the_test() {
    let rows = vec![("danger", action("Flee")), ("", action("Rest"))];
    let (mut project, venue) = in_arena(game(vec![tree("Timid", priority(rows))]));
    let unbound = |project: &Project, script: &[(u32, u64, &Given)]| {
        let input = |&(after, thing, give): &(u32, u64, &Given)| Intervention { after, thing, give: give.clone() };
        let test = Test { script: script.iter().map(input).collect(), ..test_of(venue, always("yes")) };
        let report = report(project, &test);
        assert_eq!(report.passed(), report.flaws.is_empty(), "{report:?}");
        Vec::from_iter(report.flaws.into_keys())
    };
    let danger = || Flaw::Unbound(Lack::SensorBinding { sensor: "danger".into() });
    let rest = || Flaw::Unbound(Lack::ActionBinding { action: "Rest".into() });
    let calm = Given::Sensor("danger".into(), false.into());
    let finish = Given::Finish { action: "Rest".into(), success: true, handle: None };
    assert_eq!(unbound(&project, &[]), [danger(), rest()]);
    assert_eq!(unbound(&project, &[(10, 1, &calm)]), [rest()]);
    assert_eq!(unbound(&project, &[(10, 1, &calm), (20, 1, &finish)]), []);
    assert_eq!(
        unbound(&project, &[(100, 1, &calm), (20, 7, &finish)]),
        [danger(), rest(), Flaw::Undelivered],
        "too late, or for nobody"
    );
    project.characters.push(Character::new(id("rock"), "Rock"));
    project.scenarios[0].things.push(Placement::new(id("second"), "Rock", Tile(3, 3)));
    assert_eq!(unbound(&project, &[(10, 2, &calm), (20, 2, &finish)]), [danger(), rest()], "for one that uses neither");
    assert_eq!(unbound(&project, &[(10, 1, &calm), (20, 1, &finish), (101, 1, &calm)]), [Flaw::Undelivered]);

    project.bindings.sensors.insert("danger".into(), "no".into());
    project.bindings.actions.insert("Rest".into(), ActionBinding::Takes("1".into()));
    assert_eq!(unbound(&project, &[]), [], "what no run comes to need not be bound");
}

#[test]
fn an_expectation_cannot_rest_on_an_unbound_sensor_except_on_the_bench() {
    let (project, venue) = idler();
    let flaws = report(&project, &test_of(venue, always("power < 5"))).flaws;
    assert_eq!(Vec::from_iter(flaws.into_keys()), [Flaw::Unbound(Lack::SensorBinding { sensor: "power".into() })]);
    assert!(report(&project, &test_of(Venue::Bench(project.behaviours[0].id), always("power < 5"))).passed());
}

#[test]
fn an_agent_that_could_not_be_judged_fails_the_expectation() {
    let (mut project, venue) = idler();
    project.bindings.sensors.insert("danger".into(), "time < 1".into());
    let spawn = Effect::Spawn { character: "Hero".into(), count: "1".into(), zone: "Anywhere".into() };
    project.scenarios[0].rules = vec![Rule::new("", Occasion::After(1.5), vec![spawn])];
    let within =
        |condition: &str| test_of(venue, Assertion::Within { seconds: 1.0, fact: Fact::Holds(condition.into()) });
    assert!(report(&project, &within("yes")).passed());
    let complaints = report(&project, &within("danger")).complaints();
    assert!(complaints[0].contains("before this could be judged: Hero 2 had had 0.5 s of its 1 s"), "{complaints:?}");

    project.scenarios[0].rules =
        vec![Rule::new("Hero", Occasion::After(0.02), vec![Effect::Remove { whom: "".into() }])];
    let complaints = report(&project, &test_of(venue, always("no"))).complaints();
    assert!(complaints[0].contains("Hero 1 was removed before this could be judged"), "{complaints:?}");
}

#[test]
fn a_test_cannot_send_an_event_that_is_declared_nowhere() {
    let mut project = hunter();
    for (event, is_known) in [("alarm", true), ("alarm.loud", true), ("alram", false)] {
        let script = vec![Intervention { after: 1, thing: 0, give: Given::Event(event.into()) }];
        project.tests = vec![Test { script, ..test_of(Venue::Bench(project.behaviours[0].id), always("yes")) }];
        assert_eq!(report(&project, &project.tests[0]).passed(), is_known);
        let lack = ethogram_core::check(&project).into_iter().find_map(|finding| finding.lack);
        assert_eq!(lack.map(|lack| *lack), (!is_known).then(|| Lack::Event { event: event.into() }));
    }
}

#[test]
fn runs_add_up_to_the_same_report_in_any_order() {
    let project = Arc::new(game(vec![tree("Dawdler", sequence(vec![wait("0", "4", ""), action("Rest")]))]));
    let claim = Assertion::Never(fact(&project, "Rest", Does::Begins));
    let test = Test { seeds: (1, 12), ..test_of(Venue::Bench(project.behaviours[0].id), claim) };
    let forwards = testing::run(&project, &test);
    assert!((1..12).contains(&forwards.verdicts[0].held));
    let examiner = Examiner::new(&project, &test).unwrap();
    let runs = examiner.seeds().rev().filter_map(|seed| examiner.run(seed, || true));
    assert_eq!(examiner.report(runs.fold(Tally::default(), Tally::merged)), forwards);
    assert!(!examiner.report(Tally::default()).passed());
}

#[test]
fn a_run_that_decides_nothing_fails_whatever_share_is_asked_for() {
    let (mut project, venue) = idler();
    let mut test = test_of(venue, Assertion::Within { seconds: 5.0, fact: Fact::Holds("no".into()) });
    test.expect[0].percent = 0.0;
    let flaws = |project: &Project| Vec::from_iter(report(project, &test).flaws.into_keys());
    assert_eq!(flaws(&project), [Flaw::Unjudged(0)], "the test is shorter than what it waits for");
    project.scenarios[0].rules = vec![Rule::new("", Occasion::After(1.0), vec![Effect::End])];
    assert_eq!(flaws(&project), [], "it had its chance");
    project.scenarios[0].rules[0].on = Occasion::Start;
    assert_eq!(flaws(&project), [Flaw::Unjudged(0)], "there was no tick");
    project.scenarios[0].rules.clear();
    project.scenarios[0].things.clear();
    assert_eq!(flaws(&project), [Flaw::Unjudged(0)], "nobody took part");
}
