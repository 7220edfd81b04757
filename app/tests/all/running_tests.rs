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
        xml.contains("tests=\"3\" failures=\"1\"") && xml.contains("name=\"&lt;&quot;Eats&quot;&gt; &amp; 20 s\""),
        "{xml}"
    );
    assert_eq!(run(&folder.path().join("missing.ethogram.json"), &[]).0, Some(2));
}
