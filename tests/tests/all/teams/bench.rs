use ethogram_core::bench::{TracedAgent, Tracer, parse_script};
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
    bench.form_team(&edited[..1], 0);
    assert_eq!(goal(&mut bench), "start heal");
    bench.team.as_mut().unwrap().dismiss(Thing(2)).unwrap();
    assert_eq!(goal(&mut bench), "start follow");
}
