//! Variables that have a value for each other thing.

use std::process::Command;

use ethogram_core::bench::{Tracer, parse_script};
use ethogram_core::check::check;
use ethogram_core::project::*;
use ethogram_core::{Project, compile};
use ethogram_runtime::{Agent, Thing, Value};
use ethogram_tests::draw::{Branch, *};

/// In each tick it adds the sensor `harm` to its grudge against `foe`. A grudge starts at 1.
fn grudging(capacity: u32, rate: &str) -> Project {
    let sensors = vec![sensor("foe", Type::Thing), sensor("harm", Type::Number)];
    let add = NodeKind::Set { variable: "grudge".into(), of: "foe".into(), value: "grudge(foe) + harm".into() };
    let mut project = project(GameModel { sensors, ..GameModel::default() }, vec![tree("Main", Branch::leaf("", add))]);
    project.variables.push(Variable {
        per_thing: Some(capacity),
        initial: "1".into(),
        range: Some(Range(0.0, 100.0)),
        rate: rate.into(),
        ..variable("grudge", Type::Number)
    });
    project
}

fn agent(project: &Project) -> Agent {
    Agent::new(&compile(project, None).unwrap(), 0)
}

/// One tick, with the fault that it reports.
fn tick(agent: &mut Agent, input: &str) -> Option<String> {
    let program = agent.program().clone();
    Tracer::new(&program).tick(agent, &parse_script(input, &program).unwrap()[0]).unwrap().fault
}

fn harm(agent: &mut Agent, foe: u64, harm: f32) -> Option<String> {
    tick(agent, &format!(r#"{{"dt": 0, "set": {{"foe": {foe}, "harm": {harm}}}}}"#))
}

fn grudges(agent: &Agent) -> Vec<(u64, f32)> {
    agent.variable_by_thing("grudge").map(|(thing, value)| (thing.0, value.as_number())).collect()
}

#[test]
fn each_thing_has_its_own_value_within_the_range() {
    let mut agent = agent(&grudging(4, ""));
    for (foe, amount) in [(7, 10.0), (8, 500.0), (7, 5.0)] {
        assert_eq!(harm(&mut agent, foe, amount), None);
    }
    assert_eq!(tick(&mut agent, r#"{"set": {"harm": 9}}"#), None, "nothing keeps no value");
    assert_eq!(grudges(&agent), [(8, 100.0), (7, 16.0)]);
    assert_eq!(agent.variable_for("grudge", Thing(9)), Some(Value::Number(1.0)));
    assert_eq!(agent.variable("grudge"), None);
}

#[test]
fn a_full_one_forgets_the_value_that_matters_least_and_says_so() {
    let mut agent = agent(&grudging(2, ""));
    harm(&mut agent, 1, 50.0);
    harm(&mut agent, 2, 3.0);
    assert_eq!(harm(&mut agent, 3, 0.0), None, "the starting value needs no room");
    assert!(!agent.set_variable_for("grudge", Thing(3), Value::Number(9.0)));
    assert_eq!(grudges(&agent), [(1, 51.0), (2, 4.0)]);

    assert!(harm(&mut agent, 3, 1.0).unwrap().contains("“grudge” keeps a value for 2 things"));
    assert_eq!(grudges(&agent), [(1, 51.0), (3, 2.0)]);
    assert!(agent.set_variable_for("grudge", Thing(1), Value::Number(1.0)));
    assert_eq!(harm(&mut agent, 4, 6.0), None, "one that is back at the start loses nothing");
    assert_eq!(grudges(&agent), [(3, 2.0), (4, 7.0)]);
}

#[test]
fn a_rate_moves_each_value_the_same_at_any_tick_length() {
    for dt in [1, 20, 250] {
        let mut agent = agent(&grudging(4, "if it = foe then 0 else -0.003"));
        harm(&mut agent, 1, 89.0);
        harm(&mut agent, 2, 9.0);
        (0..1000 / dt).for_each(|_| _ = tick(&mut agent, &format!(r#"{{"dt": {dt}, "set": {{"foe": 2}}}}"#)));
        assert_eq!(grudges(&agent), [(1, 89.997), (2, 10.0)], "{dt} ms");
    }
}

#[test]
fn the_values_are_saved_and_follow_a_reload() {
    let project = grudging(3, "-1");
    let mut saved = agent(&project);
    for (foe, amount) in [(0, 30.0), (5, 2.0), (6, 20.0)] {
        harm(&mut saved, foe, amount);
    }
    tick(&mut saved, "{}");
    assert_eq!(Agent::restore(saved.program(), &saved.save()).as_ref(), Ok(&saved));
    let smaller = compile(&Project { variables: grudging(2, "").variables, ..project }, None).unwrap();
    assert_eq!(grudges(&Agent::restore(&smaller, &saved.save()).unwrap()), [(0, 30.98), (6, 20.98)]);

    let mut host = ethogram_core::bench::BenchHost::new(saved.program());
    saved.reload(&smaller, &mut host);
    assert_eq!(grudges(&saved), [(0, 30.98), (6, 20.98)]);
}

#[test]
fn the_checker_asks_for_the_thing_and_refuses_one_that_has_no_place() {
    let first_error = |change: fn(&mut Project)| {
        let mut project = grudging(2, "");
        change(&mut project);
        check(&project).into_iter().find(|finding| finding.is_error()).map(|error| error.message)
    };
    assert_eq!(first_error(|_| ()), None);
    let unset = first_error(|it| it.behaviours[0] = tree("Main", set("grudge", "1")));
    assert_eq!(unset.unwrap(), "The thing that it is set for is not filled in.");
    let unread = first_error(|it| it.behaviours[0] = tree("Main", condition("grudge > 1")));
    assert_eq!(unread.unwrap(), "“grudge” has a value for each thing.");
    assert!(first_error(|it| it.variables[0].per_thing = None).unwrap().contains("has one value"));
    assert!(first_error(|it| it.variables[0].per_thing = Some(0)).unwrap().contains("limit of 1024"));
    assert!(first_error(|it| it.behaviours[0].variables = it.variables.split_off(0)).is_some());
}

#[test]
fn a_game_reads_and_sets_them_in_generated_rust_whose_save_the_interpreter_restores() {
    let project = grudging(2, "");
    let folder = tempfile::tempdir().unwrap();
    let main = r#"fn main() {
        let mut agent = Agent::new(0);
        let taken = [(1, 500.0), (2, 4.0), (3, 9.0)].map(|(thing, value)| agent.set_grudge(Thing(thing), value));
        println!("{taken:?} {} {:?}", agent.grudge(Thing(3)), Vec::from_iter(agent.grudge_by_thing()));
        let mut saved: Vec<u8> = Vec::new();
        agent.save(&mut |part| saved.extend(part));
        std::fs::write("saved", saved).unwrap();
    }"#;
    let program = compile(&project, None).unwrap();
    std::fs::write(folder.path().join("game.rs"), ethogram_codegen::to_rust(&program) + main).unwrap();
    let built = Command::new("rustc").args(["--edition=2021", "game.rs"]).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let ran = Command::new(folder.path().join("game")).current_dir(&folder).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&ran.stdout).trim(),
        "[true, true, false] 1 [(Thing(1), 100.0), (Thing(2), 4.0)]"
    );
    let restored = Agent::restore(&program, &std::fs::read(folder.path().join("saved")).unwrap()).unwrap();
    assert_eq!(grudges(&restored), [(1, 100.0), (2, 4.0)]);
}
