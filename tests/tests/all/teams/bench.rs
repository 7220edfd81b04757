use ethogram_core::bench::{TracedAgent, Tracer, parse_script};
use ethogram_core::project::{Given, Venue};
use ethogram_core::recording::{Edition, ON_BENCH, Recording};
use ethogram_runtime::Agent;

use super::*;

#[test]
fn a_trace_has_a_team_of_one_in_both_engines() {
    let tank = &programs(&party())[0];
    let lines =
        Vec::from_iter((0..60).map(|tick| format!(r#"{{"dt": 500, "set": {{"health": {}}}}}"#, 130 - 2 * tick)));
    let script = parse_script(&lines.join("\n"), tank).unwrap();
    let build = ethogram_codegen::compiled::Build::new(std::slice::from_ref(tank)).unwrap();
    let mut compiled = build.agent(0, 0).unwrap().in_team_as(ethogram_core::bench::FIRST_MEMBER);
    let mut interpreted = TracedAgent::from(Agent::new(tank, 0));
    let [mut ours, mut theirs] = [Tracer::new(tank), Tracer::new(tank)];
    let mut calls = Vec::new();
    for input in &script {
        let trace = ours.tick(&mut interpreted, input).unwrap();
        assert_eq!(theirs.tick(&mut compiled, input).unwrap(), trace);
        calls.extend(trace.calls);
    }
    assert!(calls[..40].contains(&"start guard".into()), "it explores while it is fit");
    assert_eq!(calls[59], "start flee");
}

#[test]
fn teammates_have_sensors_of_their_own_and_outlast_an_edit() {
    let mut project = party();
    let [tank, healer] = <[Program; 2]>::try_from(programs(&project)).unwrap();
    let health = |bench: &mut Bench, value: f32| {
        bench.host.set(tank.sensor("health").unwrap(), &[], Reading::Value(value.into()))
    };
    let goal = |bench: &mut Bench| {
        bench.tick(TICK_MS, &mut ());
        bench.host.traced_calls().concat()
    };
    let mut bench = Bench::new(&healer);
    bench.form_team(std::slice::from_ref(&tank), 0);
    health(&mut bench, 80.0);
    assert_eq!(goal(&mut bench), "start follow");
    let team = bench.team.as_mut().unwrap();
    team.add(project.behaviours[0].id).unwrap();
    health(&mut team.teammates[0].1, 45.0);
    assert_eq!(goal(&mut bench), "start heal");

    team_in(&mut project, "Healer").strategies[0].test = "health < 46".into();
    let edited = programs(&project);
    bench.reload(&edited[1]);
    bench.reform_team(&edited[..1]);
    assert_eq!(goal(&mut bench), "start heal");
    bench.team.as_mut().unwrap().dismiss(Thing(2)).unwrap();
    assert_eq!(goal(&mut bench), "start follow");
}

#[test]
fn a_run_on_the_bench_records_its_teammates_and_is_rewound_and_saved_with_them() {
    let project = party();
    let [tank, healer] = [0, 1].map(|place| project.behaviours[place].id);
    let mut recording = Recording::new(Edition::new(&project.into(), Venue::Bench(healer)).unwrap(), 0, Vec::new());
    let health = |value: u32| Given::Sensor("health".into(), value.into());
    let to_tank = |given| Given::ToTeammate(2, Box::new(given));
    assert!(recording.give(ON_BENCH, to_tank(health(1))).is_err());
    let steps = [
        vec![health(80)],
        vec![Given::AddTeammate(tank), to_tank(health(80))],
        vec![to_tank(health(30))],
        vec![Given::DismissTeammate(2)],
    ];
    for inputs in steps {
        inputs.into_iter().for_each(|given| recording.give(ON_BENCH, given).unwrap());
        recording.advance();
    }
    let mut reopened = Recording::from_bytes(&recording.to_bytes().unwrap()).unwrap().resumed().unwrap();
    for recording in [&mut recording, &mut reopened] {
        let goals = [4, 3, 2, 1].map(|tick| {
            recording.seek(tick);
            recording.now().bench().unwrap().host.traced_calls().concat()
        });
        assert_eq!(goals, ["start follow", "start heal", "start follow", "start follow"]);
    }
}
