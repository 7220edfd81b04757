//! What a team makes of the sets and additions of one tick, in both engines.

use std::time::Duration;

use ethogram_codegen::compiled::Build;
use ethogram_core::bench::{BenchHost, Reading};
use ethogram_core::project::{Invocation, Range, Type, Variable, Work};
use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Coordinator, Thing};
use ethogram_tests::draw::{priority, sequence, set, tree, variable};
use ethogram_tests::random;

use super::*;

const TICK: Duration = Duration::from_millis(500);

/// What a member can be told to do in a tick.
const DEEDS: [&[&str]; 8] =
    [&["v + 1"], &["v - 3"], &["2 + v + 2"], &["50"], &["10"], &["v + 1", "0"], &["20", "v + 1"], &["v + 0"]];

/// A team whose members do the deed that the sensor `speed` picks, if any, to the shared `v`.
fn team_sharing(shared: Variable) -> Program {
    let picks: Vec<String> = (1..=DEEDS.len()).map(|number| format!("speed = {number}")).collect();
    let deed = |values: &[&str]| sequence(values.iter().map(|value| set("v", value)).collect());
    let rows = picks.iter().zip(DEEDS).map(|(pick, values)| (pick.as_str(), deed(values))).collect();
    let mut project = changed(SQUADS, |table| {
        table.intentions.iter_mut().chain(&mut table.levels).for_each(|it| (it.when, it.stay) = (blank(), blank()));
        table.goals.iter_mut().for_each(|goal| goal.work = Work::Call(Invocation::new("Deed", &[])));
        let team = table.team.as_mut().unwrap();
        team.transfer = None;
        team.strategies.clear();
        team.roles.clear();
        team.shared = vec!["v".into()];
    });
    let table = project.main_behaviour().unwrap().clone();
    project = ethogram_tests::draw::project(random::model(), vec![table, tree("Deed", priority(rows))]);
    project.behaviours[0].variables.clear();
    project.variables = vec![shared];
    program(&project)
}

/// The value that is handed out after each member has done one deed. They are consulted from the last seat to the
/// first, and the one in the first seat then leaves.
fn outcome(program: &Program, build: &Build, deeds: &[&[&str]]) -> Value {
    let mut team = Coordinator::new(program).unwrap();
    let mut compiled = build.agent(0, 0).unwrap();
    let mut agents = vec![Agent::new(program, 0); deeds.len()];
    let mut states = vec![agents[0].save(); deeds.len()];
    let mut host = BenchHost::new(program);
    let seats = 0..deeds.len();
    let thing = |seat: usize| Thing(seat as u64);
    for seat in seats.clone() {
        team.consult(thing(seat), &mut agents[seat], &[], &mut host);
        compiled.consult(thing(seat), &[], &mut host).unwrap();
    }
    team.revise(TICK);
    compiled.revise(TICK).unwrap();
    for seat in seats.clone() {
        let pick = DEEDS.iter().position(|deed| *deed == deeds[seat]).map_or(0, |place| place + 1);
        host.set(program.sensor("speed").unwrap(), &[], Reading::Value((pick as f32).into()));
        team.instruct(thing(seat), &mut agents[seat]);
        agents[seat].tick(TICK, &[], &mut host);
        agents[seat] = Agent::restore(program, &agents[seat].save()).unwrap();
        agents[seat].reload(program, &mut host);
        assert!(compiled.restore(&states[seat]).unwrap() && compiled.instruct(thing(seat)).unwrap());
        compiled.run_tick(TICK, &[], &mut host, &mut ()).unwrap();
        states[seat] = compiled.save().unwrap();
    }
    for seat in seats.skip(1).rev() {
        team.consult(thing(seat), &mut agents[seat], &[], &mut host);
        assert!(compiled.restore(&states[seat]).unwrap() && compiled.consult(thing(seat), &[], &mut host).unwrap());
    }
    team.see_off(thing(0), &agents[0]);
    assert!(compiled.restore(&states[0]).unwrap() && compiled.see_off(thing(0)).unwrap());
    team.revise(TICK);
    compiled.revise(TICK).unwrap();
    assert!(team.save() == compiled.save_team().unwrap(), "the engines differ on {deeds:?}");
    team.instruct(thing(1), &mut agents[1]);
    agents[1].variable("v").unwrap()
}

#[test]
fn additions_all_count_and_apply_after_the_last_seats_set() {
    let cases: [(&[&[&str]], i32); 9] = [
        (&[&["v + 1"], &["v + 1"], &["v + 1"]], 13),
        (&[&["v - 3"], &["2 + v + 2"], &[]], 11),
        (&[&["v + 1"], &["50"], &["v + 1"]], 52),
        // The last seat wins even with the value that it was handed.
        (&[&[], &["50"], &["10"]], 10),
        (&[&["50"], &["v + 0"]], 50),
        (&[&["v + 1"], &["v + 1", "0"]], 1),
        (&[&["20", "v + 1"], &["v + 1"]], 22),
        (&[&["v - 3"] as &[&str]; 5], 0),
        (&[&["v - 3"], &["v - 3"], &["v - 3"], &["v - 3"], &["2 + v + 2"]], 2),
    ];
    for (ty, value) in [(Type::Whole, Value::Whole as fn(i32) -> Value), (Type::Number, |it| (it as f32).into())] {
        let shared = Variable { initial: "10".into(), range: Some(Range(0.0, 99.0)), ..variable("v", ty) };
        let program = team_sharing(shared);
        let build = Build::new(std::slice::from_ref(&program)).unwrap();
        assert_eq!(build.warnings, "");
        for (deeds, wanted) in cases {
            assert_eq!(outcome(&program, &build, deeds), value(wanted), "{deeds:?}");
        }
    }
}

#[test]
fn a_shared_rate_counts_once_and_hides_no_set() {
    let program = team_sharing(Variable { initial: "10".into(), rate: "1".into(), ..variable("v", Type::Number) });
    let build = Build::new(std::slice::from_ref(&program)).unwrap();
    assert_eq!(outcome(&program, &build, &[&["v + 1"], &["v + 1"], &[]]), 12.5.into());
    assert_eq!(outcome(&program, &build, &[&["50"], &[], &[]]), 50.0.into());
}
