use ethogram_core::arena::World;
use ethogram_core::project::stage::Command;
use ethogram_core::recording::{Breakpoint, Breakpoints, script_of, watch};
use ethogram_runtime::{Happening, Thing};
use ethogram_tests::random;

use super::*;

fn doing(recording: &Recording, tick: u32) -> String {
    recording.journal().look(ON_BENCH, tick).unwrap().turn.doing_name().unwrap()
}

/// Visits every tick out of order.
fn assert_seeks_to(recording: &mut Recording, hashes: &[u64], stride: usize) {
    for tick in (0..hashes.len()).step_by(stride).map(|n| n * 7919 % hashes.len()).chain([0, 99, 100, 101, 200]) {
        recording.seek(tick as u32);
        assert_eq!((recording.tick(), recording.now().hash()), (tick as u32, hashes[tick]));
    }
}

#[test]
fn seeking_to_any_tick_gives_the_hash_of_running_to_it() {
    for name in ethogram_samples::ALL.iter().map(|sample| sample.name) {
        let Some(edition) = Some(sample(name)).filter(|it| !it.scenarios.is_empty()).map(|it| arena_edition(&it))
        else {
            continue;
        };
        let (mut plain, mut recording) = (edition.begin(3), Recording::new(edition, 3, Vec::new()));
        let mut hashes = Vec::new();
        for tick in 0..=230 {
            let input = [(40, Command::Steer(1, 0)), (100, Command::Release)].into_iter().find(|it| it.0 == tick);
            for give in input.map(|input| Given::Command(input.1)).into_iter() {
                plain.give(World::placed(0), &give).unwrap();
                recording.give(World::placed(0), give).unwrap();
            }
            hashes.push(plain.hash());
            plain.tick(&mut ());
            recording.advance();
        }
        assert_seeks_to(&mut recording, &hashes, if name == "xman" { 1 } else { 23 });
    }
}

#[test]
fn a_random_bench_run_replays_as_its_script_ran() {
    for seed in 0..20 {
        let edition = bench_edition(&random::project_with_tables(seed));
        let program = edition.programs()[0].clone();
        let (script, mut plain) = (random::script(seed, &program, 210), ethogram_core::bench::Bench::new(&program));
        plain.form_team(&[], 0);
        if loops(&program, &script) {
            continue;
        }
        let mut recording = Recording::new(edition, 0, script_of(&program, &script));
        let mut hashes = vec![recording.now().hash()];
        for input in &script {
            input.prepare(&mut plain.host);
            plain.events.clone_from(&input.events);
            plain.tick(input.elapsed, &mut ());
            run(&mut recording, 1);
            assert_eq!(recording.now().agent(ON_BENCH).unwrap().digest(), plain.agent.digest(), "seed {seed}");
            hashes.push(recording.now().hash());
        }
        assert_seeks_to(&mut recording, &hashes, 13);
    }
}

#[test]
fn an_edit_in_the_past_leaves_a_ghost_and_marks_the_first_difference() {
    let project = hunter();
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    run(&mut recording, 150);
    sense(&mut recording, "power", 42);
    run(&mut recording, 100);
    recording.seek(120);
    assert!(recording.edit(bench_edition(&edited(&project, "power > 70", "power > 40"))));
    assert_eq!((recording.tick(), recording.journal().end()), (120, 120));
    assert_eq!(recording.now().bench().unwrap().host.running.len(), 1, "Rest goes on");
    run(&mut recording, 100);

    let ghost = recording.ghost().unwrap();
    assert_eq!((ghost.parted, ghost.first_difference, ghost.journal.end()), (120, Some(151), 250));
    assert_eq!(ghost.journal.look(ON_BENCH, 200).unwrap().turn.doing_name().unwrap(), "Rest");
    assert_eq!([doing(&recording, 150), doing(&recording, 151)], ["Rest", "Chase"]);
    let hash = recording.now().hash();
    recording.seek(3);
    recording.seek(220);
    assert_eq!(recording.now().hash(), hash);
}

#[test]
fn an_edit_stops_what_no_longer_exists_and_undoing_it_brings_that_back() {
    let (project, running) = (hunter(), |it: &Recording| it.now().bench().unwrap().host.running.len());
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    run(&mut recording, 5);
    let (hash, rest) = (recording.now().hash(), part(&project, "Rest").1);
    recording.edit(bench_edition(&edited(&project, rest.as_str(), "another")));
    assert_eq!(running(&recording), 0);
    recording.edit(bench_edition(&project));
    assert_eq!((running(&recording), recording.now().hash()), (1, hash));
}

#[test]
fn the_arena_carries_on_with_an_edited_behaviour_but_not_with_another_cast() {
    let project = sample("xman");
    let mut recording = Recording::new(arena_edition(&project), 1, Vec::new());
    run(&mut recording, 400);
    recording.seek(30);
    let bodies = recording.now().world().unwrap().bodies().to_vec();
    assert!(recording.edit(arena_edition(&edited(&project, "power < 60", "power < 1"))));
    assert_eq!(recording.now().world().unwrap().bodies(), bodies);
    run(&mut recording, 370);
    let parted = recording.ghost().unwrap().first_difference.unwrap();
    assert!(parted > 31, "the meal that was under way goes on, but they part at {parted}");

    let mut fewer = project.clone();
    fewer.scenarios[0].things.pop();
    assert!(!recording.edit(arena_edition(&fewer)));
    assert_eq!((recording.tick(), recording.ghost().unwrap().journal.end()), (0, 400));
}

#[test]
fn past_its_cap_a_recording_drops_its_oldest_part() {
    let mut recording = Recording::new(bench_edition(&hunter()), 0, Vec::new()).with_cap(30_000);
    run(&mut recording, 2050);
    let (start, hash) = (recording.journal().start(), recording.now().hash());
    assert!(start > 1000 && recording.bytes() <= 30_000, "it starts at {start}");
    recording.seek(0);
    assert_eq!(recording.tick(), start);
    recording.seek(2050);
    assert_eq!(recording.now().hash(), hash);
}

#[test]
fn breakpoints_are_hit_forwards_and_backwards() {
    let project = hunter();
    let power = |after, power: i32| Intervention { after, thing: 0, give: Given::Sensor("power".into(), power.into()) };
    let script = vec![power(10, 80), power(50, 0), power(200, 60), power(220, 90)];
    for (on, ticks) in
        [(fact(&project, "Chase", Does::Begins), [11, 221]), (Fact::Holds("power > 50".into()), [10, 200])]
    {
        let mut recording = Recording::new(bench_edition(&project), 0, script.clone());
        let list = [Breakpoint { on: on.clone(), agent: None, enabled: true }];
        let breakpoints = Breakpoints::new(&list, recording.edition());
        let mut next = || breakpoints.advance(&mut recording, 300, |_| true).map(|hit| hit.tick);
        assert_eq!([next(), next(), next()], [Some(ticks[0]), Some(ticks[1]), None]);
        let previous = |mut before| loop {
            match breakpoints.look_back(&recording, before) {
                Ok(hit) => break Some(hit.tick),
                Err(further) => before = further?,
            }
        };
        assert_eq!([previous(500), previous(ticks[1]), previous(ticks[0])], [Some(ticks[1]), Some(ticks[0]), None]);

        recording.seek(0);
        let of_another = [Breakpoint { on, agent: Some(Thing(2)), enabled: true }];
        assert_eq!(Breakpoints::new(&of_another, recording.edition()).advance(&mut recording, 300, |_| true), None);
    }
}

#[test]
fn a_journal_shows_last_results_heat_and_flipping() {
    let project = hunter();
    let mut recording = Recording::new(bench_edition(&project), 0, Vec::new());
    run(&mut recording, 30);
    for round in 0..7 {
        let trouble = watch::trouble(recording.journal(), ON_BENCH, recording.tick(), false);
        assert_eq!(trouble.is_some(), round == 6);
        sense(&mut recording, "danger", round % 2 == 0);
        run(&mut recording, 10);
    }
    let (journal, flee) = (recording.journal(), part(&project, "Flee"));
    let trouble = watch::trouble(journal, ON_BENCH, 100, false);
    assert_eq!(trouble.unwrap(), "Hunter keeps flipping between “Flee” and “Rest”.");
    assert_eq!(watch::heat(journal, ON_BENCH, 40)[&flee], 0.25);
    let last = |tick| watch::latest(journal, ON_BENCH, tick, None).get(&flee).map(|it| (it.happening, it.tick));
    assert_eq!([last(30), last(35), last(45)], [None, Some((Happening::Resumed, 35)), Some((Happening::Stopped, 41))]);
}

#[test]
fn an_agent_whose_action_keeps_failing_is_stuck() {
    let fail = |after| Intervention {
        after,
        thing: 0,
        give: Given::Finish { action: "Rest".into(), success: false, handle: None },
    };
    let mut recording = Recording::new(bench_edition(&hunter()), 0, (20..200).map(fail).collect());
    run(&mut recording, 150);
    let trouble = |tick| watch::trouble(recording.journal(), ON_BENCH, tick, false);
    assert_eq!([trouble(110), trouble(130)], [None, Some("Hunter is stuck: “Rest” fails in every tick.".into())]);
}
