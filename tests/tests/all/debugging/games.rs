//! A game's recordings: those from before the rules were corrected, and sensors that change within a tick.

use ethogram_codegen::compiled::Build;
use ethogram_core::bench::{BenchHost, Reading, SensorChange, TickInput};
use ethogram_core::compile;
use ethogram_core::recording::ON_BENCH;
use ethogram_runtime::internal::Engine;
use ethogram_runtime::{Agent, Value};
use ethogram_tests::draw::{action, condition, goal, priority, sequence, tree};
use ethogram_tests::miser::{self, CHANGED_FROM, TICKS};

use super::*;

fn log_from(recording: &Recording, first: u32) -> Vec<String> {
    recording.journal().notes(first..=TICKS).map(|(tick, note)| format!("{tick}: {}", note.text())).collect()
}

fn hour_at(recording: &mut Recording, tick: u32) -> Value {
    recording.seek(tick);
    let hour = recording.edition().programs()[0].sensor("hour").unwrap();
    recording.now().sense(ON_BENCH, hour, &[])
}

#[test]
fn an_old_recording_is_lit_up_to_the_first_changed_tick_and_keeps_all_its_inputs_and_results() {
    let project = Arc::new(miser::project());
    let opened = Recording::from_game(&miser::recording(&project, 1), &project).unwrap();
    assert_eq!(opened.tick(), CHANGED_FROM - 1);
    let shared = Recording::from_bytes(&opened.to_bytes().unwrap()).unwrap();
    for mut recording in [opened, shared] {
        let cutoff = recording.cutoff().unwrap();
        assert_eq!((cutoff.tick, recording.journal().end()), (CHANGED_FROM, TICKS));
        assert!(cutoff.why.contains("In that tick it ran “work”, and would now run “spend”."), "{}", cutoff.why);
        assert!(cutoff.why.contains("a rate is summed exactly") && !cutoff.why.contains("timers"), "{}", cutoff.why);
        let lit = (1..=TICKS).filter(|&tick| recording.journal().look(ON_BENCH, tick).is_some());
        assert!(lit.eq(1..CHANGED_FROM));
        let rest = [
            "120: Set hour to 10",
            "120: The game sent “bell”",
            "150: The game answered that “work” failed",
            "150: “Miser” ended false",
        ];
        assert_eq!(log_from(&recording, CHANGED_FROM), rest);
        assert_eq!([hour_at(&mut recording, 130), hour_at(&mut recording, 110)], [10.into(), 9.into()]);
        assert_eq!(recording.now().elapsed_ms(), 2200);
        assert!(recording.now().agent(ON_BENCH).is_none(), "what its variables were then is not known");
        recording.seek(TICKS);
        assert!(!recording.advance());
    }
}

#[test]
fn a_recording_of_this_release_that_goes_differently_is_refused() {
    let project = Arc::new(miser::project());
    let refusal = Recording::from_game(&miser::recording(&project, 2), &project).err().unwrap().cause;
    assert!(refusal.starts_with("“Miser” has been edited, and acts differently from tick 20."), "{refusal}");
}

#[test]
fn a_sensor_that_changes_as_an_action_starts_or_stops_is_replayed_with_both_answers() {
    let unless_b = || goal("Check", condition("not b"), action("wave"));
    let rows = vec![("a and not b", unless_b()), ("", sequence(vec![unless_b(), unless_b(), action("walk")]))];
    let project = Arc::new(crate::semantics::with(vec![tree("Main", priority(rows))]));
    let program = compile(&project, None).unwrap();
    let set = |name, to: bool| (program.sensor(name).unwrap(), Vec::new(), Reading::Value(to.into()));
    // In such a tick, `b` comes to hold with the first call.
    let tick = |a| {
        let (sensor, arguments, reading) = set("b", true);
        let sensor_changes = vec![SensorChange { after_calls: 1, sensor, arguments, reading }];
        TickInput { set: vec![set("a", a), set("b", false)], sensor_changes, ..TickInput::default() }
    };
    let mut walking = tick(false);
    walking.sensor_changes.clear();
    let inputs = [tick(false), walking, tick(true)];

    let build = Build::new(std::slice::from_ref(&program)).unwrap();
    let mut compiled = build.agent(0, 0).unwrap();
    let mut interpreted = Agent::new(&program, 0);
    let mut from_json = Vec::new();
    interpreted.start_recording(&mut |part| from_json.extend(part));
    compiled.record().unwrap();
    let mut hosts = [(); 2].map(|()| BenchHost::new(&program));
    for input in &inputs {
        for host in &mut hosts {
            input.prepare(host);
            host.begin_tick();
        }
        interpreted.tick_recorded(input.elapsed, &[], &mut hosts[0], &mut |part| from_json.extend(part));
        compiled.run_tick(input.elapsed, &[], &mut hosts[1], &mut ()).unwrap();
        hosts.iter_mut().for_each(BenchHost::end_tick);
    }
    for bytes in [from_json, compiled.record().unwrap()] {
        let recording = Recording::from_game(&bytes, &project).unwrap();
        let wanted = ["1: start wave", "2: start wave", "2: start wave", "2: start walk", "3: stop walk"];
        assert_eq!(log_from(&recording, 1), wanted);
    }
}
