//! `ethogram test`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

fn run(project: &Path, options: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_ethogram")).arg("test").arg(project).args(options).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_failure_gives_status_1_and_is_named_in_text_json_and_junit() {
    let folder = tempfile::tempdir().unwrap();
    let (project, junit) = (folder.path().join("xman.ethogram.json"), folder.path().join("results.xml"));
    let text = ethogram_samples::named("xman").unwrap().text;
    std::fs::write(&project, text).unwrap();
    let (status, printed) = run(&project, &[]);
    assert!(status == Some(0) && printed.contains("3 of 3 passed"), "{printed}");
    assert_eq!(run(&project, &["--junit", project.to_str().unwrap()]).0, Some(2));

    std::fs::write(&project, text.replace("power < 60", "power < 0").replace("Eats within", "<\\\"Eats\\\"> &"))
        .unwrap();
    let (status, printed) = run(&project, &["--json", "--junit", junit.to_str().unwrap()]);
    let json: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!((status, &json["passed"], &json["tests"][1]["passed"]), (Some(1), &false.into(), &true.into()));
    let failure = &json["tests"][0]["expectations"][0]["failure"];
    assert_eq!((&failure["seed"], &failure["tick"]), (&1.into(), &1000.into()));
    let xml = std::fs::read_to_string(junit).unwrap();
    assert!(
        xml.contains("tests=\"3\" skipped=\"0\" failures=\"1\"")
            && xml.contains("name=\"&lt;&quot;Eats&quot;&gt; &amp; 20 s\""),
        "{xml}"
    );
    assert_eq!(run(&folder.path().join("missing.ethogram.json"), &[]).0, Some(2));
}

/// A sample whose tests pass, with one more behaviour that has an error.
fn with_an_error(folder: &Path) -> std::path::PathBuf {
    use ethogram_tests::draw::{action, tree};
    let mut project: ethogram_core::Project =
        ethogram_core::file::from_text(ethogram_samples::named("xman").unwrap().text).unwrap();
    project.behaviours.push(tree("Broken", action("no_such_action")));
    project.tests.truncate(1);
    let path = folder.join("broken.ethogram.json");
    std::fs::write(&path, ethogram_core::file::to_text(&project)).unwrap();
    path
}

#[test]
fn an_error_beside_passing_tests_fails_the_command_and_both_reports() {
    let folder = tempfile::tempdir().unwrap();
    let (project, junit) = (with_an_error(folder.path()), folder.path().join("results.xml"));
    // The second report replaces the first.
    for _ in 0..2 {
        let (status, printed) = run(&project, &["--json", "--junit", junit.to_str().unwrap()]);
        let json: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!((status, &json["passed"], &json["tests"][0]["passed"]), (Some(1), &false.into(), &true.into()));
        assert_eq!(json["errors"][0]["code"], "unknown-name");
    }
    let xml = std::fs::read_to_string(junit).unwrap();
    assert!(xml.contains("errors=\"1\"") && xml.contains("classname=\"ethogram.broken\""), "{xml}");
}

#[test]
fn closed_pipes_keep_the_exit_status() {
    let folder = tempfile::tempdir().unwrap();
    with_an_error(folder.path());
    for (call, status) in [
        ("check broken.ethogram.json", 1),
        ("check broken.ethogram.json --json", 1),
        ("test broken.ethogram.json", 1),
        ("run broken.ethogram.json --ticks 1", 0),
        ("check missing.ethogram.json", 2),
        ("sample xman", 0),
        ("check xman.ethogram.json", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
        command.current_dir(folder.path()).args(call.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(status), "{call}");
    }
}

#[test]
fn a_report_is_never_stale_mixed_with_text_or_another_tools() {
    let folder = tempfile::tempdir().unwrap();
    let project = with_an_error(folder.path());
    let (_, printed) = run(&project, &["--junit", "-"]);
    assert!(printed.starts_with("<?xml") && printed.trim_end().ends_with("</testsuites>"), "{printed}");

    let junit = folder.path().join("results.xml");
    let options = ["--junit", junit.to_str().unwrap()];
    std::fs::write(&junit, printed).unwrap();
    std::fs::write(&project, "<<<<<<< ours").unwrap();
    assert_eq!(run(&project, &options).0, Some(2));
    let xml = std::fs::read_to_string(&junit).unwrap();
    assert!(xml.contains(r#"tests="1""#) && xml.contains(r#"errors="1""#), "{xml}");

    let foreign = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="other" tests="1" failures="0" errors="0">
    <testcase name="a"/>"#;
    std::fs::write(&junit, foreign).unwrap();
    assert_eq!(run(&with_an_error(folder.path()), &options).0, Some(2));
    assert_eq!(std::fs::read_to_string(&junit).unwrap(), foreign);
}
