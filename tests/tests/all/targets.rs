//! The table of export targets, and the limit on a Rust export's stack.

use std::process::Command;

use ethogram_codegen::target::{RUST, Refusal, Source, TARGETS, Target};
use ethogram_codegen::{MAX_STACK_BYTES, footprint};
use ethogram_core::file::Kind;
use ethogram_core::project::ExportFormat;
use ethogram_core::{Project, compile, import};
use ethogram_tests::draw::*;

#[test]
fn each_target_is_found_by_its_names_and_writes_its_own_kind_of_file() {
    let project = import::from_gobt("(hungry, Eat, chew)").unwrap();
    for &target in TARGETS {
        let text = target.make(&Source::new(&project, &project.behaviours[0])).unwrap();
        assert_eq!(Kind::of(text.as_bytes()), Some(target.kind));
        assert!(std::ptr::eq(Target::named(target.name).unwrap(), target));
    }
    let kept = [ExportFormat::Rust, ExportFormat::Json].map(|format| Target::kept(format).unwrap().ending);
    assert_eq!(kept, [".rs", ".json"]);
}

/// What the embedding guide does with an agent, on the stack that Rust gives a thread.
const GAME: &str = r#"
    mod export { include!("export.rs"); }
    use export::{Agent, Game, RestoreError};

    struct Body;
    impl Game for Body {}

    fn play() -> Result<(), RestoreError> {
        let mut agent = Agent::new(7);
        agent.tick(16, &[], &mut Body);
        let mut saved = Vec::new();
        agent.save(&mut |bytes| saved.extend(bytes));
        let mut agent = Agent::restore(&saved)?;
        agent.stop(&mut Body);
        Ok(())
    }

    fn main() {
        std::thread::Builder::new().stack_size(2 << 20).spawn(play).unwrap().join().unwrap().unwrap();
    }
"#;

fn waits(calls: u32) -> Project {
    let rests = |name, count| sequence((0..count).map(|_| call(name, &[])).collect());
    let rest = tree("Rest", sequence((0..20).map(|_| wait("1", "", "")).collect()));
    project(Default::default(), vec![tree("Army", rests("Squad", calls)), tree("Squad", rests("Rest", 10)), rest])
}

fn queues(capacity: u32) -> Project {
    let chart = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
        <state id="calling">
            <onentry><raise event="called"/><send event="echo" delay="1s"/></onentry>
            <transition event="called" target="listening"/>
        </state>
        <state id="listening"><transition event="echo" target="calling"/></state>
    </scxml>"#;
    Project { queue_capacity: capacity, ..import::from_scxml(chart).unwrap() }
}

fn export(project: &Project) -> Result<String, Refusal> {
    RUST.make(&Source::new(project, &project.behaviours[0]))
}

/// Plays its export in a debug build.
fn assert_it_runs(project: &Project) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("export.rs"), export(project).unwrap()).unwrap();
    std::fs::write(folder.path().join("game.rs"), GAME).unwrap();
    let built = Command::new("rustc").args(["--edition", "2021", "game.rs"]).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let played = Command::new(folder.path().join("game")).output().unwrap();
    assert!(played.status.success(), "{}", String::from_utf8_lossy(&played.stderr));
}

#[test]
fn the_largest_agent_that_is_exported_runs_on_a_threads_stack() {
    let stack = |calls| footprint(&compile(&waits(calls), None).unwrap()).stack;
    let largest = Vec::from_iter(1..=256).partition_point(|&calls| stack(calls) <= MAX_STACK_BYTES) as u32;
    assert!(matches!(export(&waits(largest + 1)), Err(Refusal::Unusable(_))));
    assert_it_runs(&waits(largest));
}

#[test]
fn the_longest_queues_that_a_project_can_have_run_on_a_threads_stack() {
    assert_it_runs(&queues(4096));
}
