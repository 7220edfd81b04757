//! A command replaces only an empty file or its own output.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::cli::Shell;

/// Each command that writes a file, and where it wrote its own.
const WRITERS: [(&str, &str); 5] = [
    ("export eat.gobt --format rust -o", "own.rs"),
    ("export eat.gobt --format json -o", "own.json"),
    ("export eat.gobt --format svg -o", "own.svg"),
    ("test eat.gobt --junit", "own.xml"),
    ("import eat.gobt -o", "own.ethogram.json"),
];

const FOREIGN: [(&str, &str); 8] = [
    ("eat.gobt", "(hungry, Eat, chew)"),
    ("main.rs", "fn main() {}\n"),
    ("package.json", r#"{"name": "left-pad", "note": "ethogram-project"}"#),
    ("game.model.json", r#"{"format": "ethogram-game-model", "version": 1, "name": "Game"}"#),
    ("merging.json", "<<<<<<< HEAD\n{\"format\": \"ethogram-project\", \"version\": 1}"),
    ("logo.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\">\n<title>Logo</title>\n</svg>\n"),
    ("other.xml", "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"nextest-run\">\n</testsuites>\n"),
    ("sound.wav", "RIFF\0\0\0\0WAVE"),
];

#[test]
fn every_command_replaces_its_own_output_and_refuses_all_else_by_name() {
    let shell = Shell::new();
    for (name, text) in FOREIGN {
        shell.write(name, text);
    }
    for (command, own) in WRITERS {
        shell.write(own, "");
        shell.run(&format!("{command} {own}"), 0);
        shell.run(&format!("{command} {own}"), 0);
        assert!(!shell.read(own).is_empty(), "{command}");
    }
    let files = FOREIGN.map(|(name, _)| name).into_iter().chain(WRITERS.map(|(_, own)| own));
    for (command, own) in WRITERS.into_iter().chain([("sample xman -o", "")]) {
        for name in files.clone().filter(|name| *name != own) {
            let before = shell.read(name);
            let (_, said) = shell.run(&format!("{command} {name}"), 2);
            assert!(said.starts_with(name), "{command} {name}: {said}");
            assert_eq!(shell.read(name), before, "{command} {name}");
        }
    }
}

#[test]
fn a_report_of_the_first_release_is_replaced() {
    let shell = Shell::new();
    let report = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="old.ethogram.json" tests="0" failures="0" errors="0">
  </testsuite>
</testsuites>
"#;
    shell.write("results.xml", report);
    shell.run("test eat.gobt --junit results.xml", 0);
    assert!(!shell.read("results.xml").contains("old.ethogram.json"));
}

#[test]
fn a_watcher_spares_a_file_that_takes_its_outputs_place_and_resumes_once_it_is_gone() {
    let shell = Shell::new();
    let mut watcher =
        shell.command("export eat.gobt --format rust -o eat.rs --watch").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stderr.take().unwrap()).lines().map(Result::unwrap);
    lines.next().unwrap();
    shell.write("eat.rs", "fn main() {}");
    ethogram_core::file::write_atomically(&shell.folder().join("eat.gobt"), b"(tired, Nap, doze)").unwrap();
    let refusal = lines.next().unwrap();
    let spared = shell.read("eat.rs");
    fs::remove_file(shell.folder().join("eat.rs")).unwrap();
    lines.next().unwrap();
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(refusal.starts_with("eat.rs") && refusal.contains("left as it is"), "{refusal}");
    assert_eq!(spared, "fn main() {}");
    assert!(shell.read("eat.rs").contains("doze"));
}

#[cfg(unix)]
#[test]
fn a_stream_is_written_to_and_never_replaced() {
    let shell = Shell::new();
    let log = shell.folder().join("log.txt");
    for (command, own) in WRITERS.into_iter().chain([("sample xman -o", "own.sample")]) {
        shell.run(&format!("{command} {own}"), 0);
        shell.run(&format!("{command} /dev/null"), 0);
        let first_line = shell.read(own).lines().next().unwrap().to_owned();
        assert!(shell.run(&format!("{command} /dev/stdout"), 0).0.starts_with(&first_line), "{command}");

        shell.write("log.txt", "earlier\n");
        let appended = fs::File::options().append(true).open(&log).unwrap();
        assert!(shell.command(&format!("{command} /dev/stdout")).stdout(appended).output().unwrap().status.success());
        assert!(shell.read("log.txt").starts_with(&format!("earlier\n{first_line}")), "{command}");

        shell.write("log.txt", "only read\n");
        let read = fs::File::open(&log).unwrap();
        assert!(!shell.command(&format!("{command} /dev/stdin")).stdin(read).output().unwrap().status.success());
        assert_eq!(shell.read("log.txt"), "only read\n");
    }
}

#[test]
fn a_failed_write_keeps_the_systems_own_message() {
    let shell = Shell::new();
    for name in ["nowhere/eat.rs".to_owned(), "long".repeat(100)] {
        let cause = fs::write(shell.folder().join(&name), "").unwrap_err();
        let (_, said) = shell.run(&format!("export eat.gobt --format rust -o {name}"), 2);
        assert!(said.starts_with(&name) && said.contains(&cause.to_string()), "{said}");
    }
}
