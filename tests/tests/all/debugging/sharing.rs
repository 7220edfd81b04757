use std::io::{Read, Write};

use ethogram_core::arena::World;
use ethogram_core::bench::{BenchHost, Reading};
use ethogram_core::why;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::*;

fn rewritten(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let (mut text, mut packer) = (String::new(), GzEncoder::new(Vec::new(), Compression::fast()));
    GzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    assert!(text.contains(old), "{old} is not in the file");
    packer.write_all(text.replace(old, new).as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// With a drag and an edit on the way.
fn xman_run() -> Recording {
    let project = sample("xman");
    let mut recording = Recording::new(arena_edition(&project), 2, Vec::new());
    run(&mut recording, 60);
    recording.give(World::placed(0), Given::Drag(9.5, 3.5)).unwrap();
    run(&mut recording, 90);
    recording.edit(arena_edition(&edited(&project, "power < 60", "power < 90")));
    run(&mut recording, 180);
    recording
}

#[test]
fn a_saved_run_is_viewed_without_simulating_and_then_carries_on() {
    let (mut original, (behaviour, eat)) = (xman_run(), part(&sample("xman"), "Eat food"));
    let mut opened = Recording::from_bytes(&original.to_bytes().unwrap()).unwrap();
    for tick in [330, 0, 60, 61, 100, 199, 200, 1] {
        [&mut original, &mut opened].into_iter().for_each(|recording| recording.seek(tick));
        let [before, after] = [&original, &opened].map(|recording| {
            (
                recording.now().world().unwrap().poses(),
                why::ask(recording.journal(), World::placed(0), tick, behaviour, eat),
            )
        });
        assert_eq!(before, after);
        assert_eq!(opened.now().agents(), [], "nothing is simulated");
    }
    let again = opened.rerun().unwrap();
    original.seek(330);
    assert!(again.ghost().is_none());
    assert_eq!(again.now().hash(), original.now().hash());
}

#[test]
fn a_run_that_would_now_go_differently_names_the_tick() {
    // Another drag stands for a release whose arena has changed.
    let bytes = rewritten(&xman_run().to_bytes().unwrap(), "[9.5,3.5]", "[9.5,4.5]");
    let again = Recording::from_bytes(&bytes).unwrap().rerun().unwrap();
    assert_eq!(again.ghost().unwrap().first_difference, Some(61));
}

#[test]
fn a_run_whose_project_no_longer_compiles_can_still_be_viewed() {
    let mut original = xman_run();
    let mut opened = Recording::from_bytes(&rewritten(&original.to_bytes().unwrap(), "power < ", "vigour < ")).unwrap();
    [&mut original, &mut opened].into_iter().for_each(|recording| recording.seek(222));
    assert_eq!(opened.now().world().unwrap().poses(), original.now().world().unwrap().poses());
    assert!(opened.rerun().is_none());
}

#[test]
fn a_bench_run_is_saved_too_and_bad_files_are_refused() {
    let mut recording = Recording::new(bench_edition(&hunter()), 0, Vec::new());
    run(&mut recording, 3);
    sense(&mut recording, "power", 80);
    run(&mut recording, 3);
    let bytes = recording.to_bytes().unwrap();
    assert_eq!(ethogram_core::file::Kind::of(&bytes), Some(ethogram_core::file::Kind::Run));
    assert_eq!(Recording::from_bytes(&bytes).unwrap().rerun().unwrap().now().hash(), recording.now().hash());

    let refusal = |bytes: &[u8]| Recording::from_bytes(bytes).err().unwrap().cause;
    assert!(refusal(b"").contains("not an Ethogram recording"));
    assert!(refusal(&bytes[..bytes.len() / 2]).contains("cut off"));
    assert!(refusal(&rewritten(&bytes, "recording\",\"version\":2", "recording\",\"version\":3")).contains("newer"));
    for (old, new) in [
        ("\"stretches\":[[1,1,0]", "\"stretches\":[[1,900,0]"),
        ("\"words\":[0,", "\"words\":["),
        ("\"nodes\":[{\"drawn\"", "\"nodes\":[\"implied\",{\"drawn\""),
        ("\"start\":0", "\"start\":7"),
    ] {
        assert!(refusal(&rewritten(&bytes, old, new)).contains("damaged"));
    }
}

#[test]
fn what_a_game_recorded_opens_as_a_bench_run_that_can_be_asked_why() {
    let project = Arc::new(hunter());
    let program = ethogram_core::compile(&project, None).unwrap();
    let (mut agent, mut host, mut bytes) = (Agent::new(&program, 5), BenchHost::new(&program), Vec::new());
    agent.tick(16, &[], &mut host);
    agent.start_recording(&mut |more| bytes.extend_from_slice(more));
    for tick in 1..=30 {
        host.set(program.sensor("power").unwrap(), &[], Reading::Value((100.0 - 2.0 * tick as f32).into()));
        if tick == 20 {
            host.finish(program.action("Rest").unwrap(), None, false);
        }
        agent.tick_recorded(16, &[], &mut host, &mut |more| bytes.extend_from_slice(more));
        host.end_tick();
    }
    let recording = Recording::from_game(&bytes, &project).unwrap();
    assert_eq!(recording.now().agent(ON_BENCH).unwrap().digest(), agent.digest());
    let ask = |name, tick| {
        let (behaviour, part) = part(&project, name);
        why::ask(recording.journal(), ON_BENCH, tick, behaviour, part).unwrap().text()
    };
    assert!(ask("Chase", 29).ends_with("and power was 42. The condition has been false since tick 15."));
    assert_eq!(ask("Rest", 20), "“Rest” failed.");
    let shared = Recording::from_bytes(&recording.to_bytes().unwrap()).unwrap().rerun().unwrap();
    assert_eq!(shared.now().hash(), recording.now().hash());
}
