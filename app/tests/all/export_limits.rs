//! An export that a game could not use is refused before anything is written.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use ethogram_core::Project;
use ethogram_core::file::to_text;
use ethogram_core::project::{ExportFormat, KeptExport};
use ethogram_tests::draw::*;

use super::cli::Shell;

pub const REFUSAL: &str = "of a game's stack, and the limit is 1900 KB. Export it as JSON";

/// Each of its 64,000 waits keeps a time.
pub fn large_agent() -> Project {
    let calls = |name| sequence((0..40).map(|_| call(name, &[])).collect());
    let waits = sequence((0..40).map(|_| wait("1", "", "")).collect());
    project(Default::default(), vec![tree("Army", calls("Squad")), tree("Squad", calls("Rest")), tree("Rest", waits)])
}

#[test]
fn the_command_line_refuses_a_large_agent_as_rust_and_its_remedy_works() {
    let shell = Shell::new();
    shell.write("army.ethogram.json", &to_text(&large_agent()));
    shell.write("tick.jsonl", "{}\n");
    shell.run("export eat.gobt --format rust -o game.rs", 0);
    let earlier = shell.read("game.rs");
    for line in [
        "export army.ethogram.json --format rust -o game.rs",
        "export army.ethogram.json --format rust --adapter -o game.rs",
        "trace army.ethogram.json --inputs tick.jsonl --via rust",
    ] {
        let (_, said) = shell.run(line, 2);
        assert!(said.contains("army.ethogram.json") && said.contains(REFUSAL), "{said}");
    }

    let mut watch = shell.command("export army.ethogram.json --format rust -o game.rs --watch");
    let mut watcher = watch.stderr(Stdio::piped()).spawn().unwrap();
    let said = BufReader::new(watcher.stderr.take().unwrap()).lines().next();
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(said.unwrap().unwrap().contains(REFUSAL));
    assert_eq!(shell.read("game.rs"), earlier);

    let traced = |via| shell.run(&format!("trace army.ethogram.json --inputs tick.jsonl --via {via}"), 0).0;
    assert_eq!(traced("json"), traced("interpreter"));
}

#[test]
fn a_save_refreshes_the_exports_that_fit_and_names_the_limit_for_the_rest() {
    let shell = Shell::new();
    let mut project = large_agent();
    let behaviour = project.behaviours[0].id;
    project.exports = vec![
        KeptExport { behaviour: Some(behaviour), format: ExportFormat::Rust, path: "army.rs".into() },
        KeptExport { behaviour: Some(behaviour), format: ExportFormat::Json, path: "army.json".into() },
    ];
    let failures = ethogram_codegen::kept::refresh(&project, &shell.folder().join("army.ethogram.json"));
    assert!(failures.len() == 1 && failures[0].cause.contains(REFUSAL), "{failures:?}");
    assert!(!shell.folder().join("army.rs").exists());
    assert!(ethogram_runtime::Program::from_json(&shell.read("army.json")).is_ok());
}
