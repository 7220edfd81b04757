//! The command line, run as a user runs it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

const FORAGER: &str = "((hungry | bored, Search, look*[found]), Eat, chew & swallow)";

pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.write("eat.gobt", FORAGER);
        shell
    }

    pub fn folder(&self) -> &std::path::Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env("ETHOGRAM_HOME", "home");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Standard output and standard error.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {err}");
        (out, err)
    }

    pub fn json(&self, line: &str, status: i32) -> Vec<Json> {
        self.run(line, status).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn orders_are_all_counted_and_listed_up_to_the_limit() {
    let wanted = json!({ "count": 2, "orders": [["hungry", "Search", "look", "Eat", "chew", "swallow"]] });
    assert_eq!(Shell::new().json("orders eat.gobt --json --limit 1", 0), [wanted]);
}

#[test]
fn a_trace_is_the_same_by_every_way() {
    let shell = Shell::new();
    shell.write("in.jsonl", "{\"set\": {\"bored\": true}}\n\n{\"set\": {\"found\": true}}\n");
    let entered = ["Eat", "Search", "hungry", "bored", "look"];
    let wanted = [
        json!({ "tick": 1, "status": "running", "entered": entered, "exited": [], "active": [], "calls": ["start look"] }),
        json!({ "tick": 2, "status": "true", "entered": ["chew", "swallow"], "exited": [], "active": [],
            "calls": ["stop look", "start chew", "start swallow"] }),
    ];
    for via in ["interpreter", "json", "rust"] {
        assert_eq!(shell.json(&format!("trace eat.gobt --inputs in.jsonl --via {via}"), 0), wanted);
    }
    shell.write("in.jsonl", "{}\n{\"set\": {\"hungy\": true}}");
    let (out, err) = shell.run("trace eat.gobt --inputs in.jsonl", 2);
    assert_eq!((&*out, &*err), ("", "in.jsonl, line 2: There is no sensor called “hungy”. Did you mean “hungry”?\n"));
}

#[test]
fn errors_give_status_one_and_no_export() {
    let shell = Shell::new();
    shell.run("import eat.gobt -o eat.ethogram.json", 0);
    assert_eq!(shell.json("check eat.ethogram.json --json", 0)[0]["errors"], 0);
    shell.write(
        "eat.ethogram.json",
        &shell.read("eat.ethogram.json").replace("\"until\": \"found\"", "\"until\": \"not fond\""),
    );
    let finding = &shell.json("check eat.ethogram.json --json", 1)[0]["findings"][0];
    assert_eq!((&finding["place"], &finding["expression"]["start"]), (&json!("Eat › look"), &json!(4)));
    assert!(shell.run("export eat.ethogram.json --format rust -o eat.rs", 1).1.contains("Eat › look"));
    assert!(!shell.0.path().join("eat.rs").exists());
}

#[test]
fn a_bad_file_is_named_and_nothing_is_overwritten() {
    let shell = Shell::new();
    let sample = ethogram_samples::ALL[0].text;
    shell.write("out.json", "precious");
    for (name, text) in [("empty.json", ""), ("cut.json", &sample[..300]), ("foreign.json", "{\"name\": \"left-pad\"}")]
    {
        shell.write(name, text);
    }
    for name in ["missing.json", "empty.json", "cut.json", "foreign.json"] {
        for command in [
            "check {}",
            "orders {}",
            "run {} --scenario eat",
            "import {} -o out.json",
            "export {} --format json -o out.json",
        ] {
            let (out, err) = shell.run(&command.replace("{}", name), 2);
            assert!(out.is_empty() && err.starts_with(name), "{command}: {err}");
        }
    }
    shell.write("xman.json", sample);
    shell.run("export eat.gobt --format json -o xman.json", 2);
    assert_eq!((shell.read("out.json"), shell.read("xman.json")), ("precious".into(), sample.into()));
}

#[test]
fn a_seed_always_gives_the_same_hash() {
    let shell = Shell::new();
    shell.write("xman.json", ethogram_samples::named("xman").unwrap().text);
    let both = shell.json("run xman.json --scenario eat --seeds 1..2 --json", 0);
    assert_eq!(shell.json("run xman.json --scenario eat --seeds 2..2 --json", 0), both[1..]);
    assert!(both[0]["hash"] != both[1]["hash"] && both[0]["measures"]["meals"].as_f64() > Some(0.0));
}

#[test]
fn watching_exports_again_after_each_change_and_outlives_a_mistake() {
    let shell = Shell::new();
    let mut watcher =
        shell.command("export eat.gobt --format json -o eat.json --watch").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut after = |text: &str, awaited: &str| {
        ethogram_core::file::write_atomically(&shell.0.path().join("eat.gobt"), text.as_bytes()).unwrap();
        lines.find(|line| line.contains(awaited)).unwrap();
        shell.read("eat.json")
    };
    let exports = [after(FORAGER, "Wrote"), after("(a, Broken", "line 1"), after("(a, Nap, doze)", "Wrote")];
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert_eq!(
        exports.map(|text| (text.contains("chew"), text.contains("doze"))),
        [(true, false), (true, false), (false, true)]
    );
}

#[cfg(all(feature = "gui", target_os = "linux"))]
#[test]
fn with_no_display_the_editor_names_the_command_line() {
    let (_, err) = Shell::new().run("", 2);
    assert!(err.contains("no display") && err.contains("ethogram --help"), "{err}");
}

#[test]
fn a_mistyped_command_is_answered_with_the_right_one() {
    for line in ["chek", "chek eat.gobt"] {
        assert!(Shell::new().run(line, 2).1.contains("'check'"), "{line}");
    }
}

#[test]
fn the_first_scenario_runs_when_none_is_named() {
    let shell = Shell::new();
    shell.run("sample xman", 0);
    let run = |flags: &str| shell.run(&format!("run xman.ethogram.json --ticks 50{flags}"), 0).0;
    assert_eq!(run(""), run(" --scenario eat"));
}

#[test]
fn check_says_what_a_recording_holds() {
    let shell = Shell::new();
    for name in ["table/arena.ethogram-run", "machine/rust.recording", "castle.ethogram.json", "castle.model.json"] {
        let kept = std::path::Path::new(crate::embedding::VERSION_1).join(name);
        std::fs::copy(&kept, shell.folder().join(kept.file_name().unwrap())).unwrap();
    }
    let expected = json!({"ticks": 120, "agents": 7, "seed": 3, "venue": "transfer"});
    assert_eq!(shell.json("check arena.ethogram-run --json", 0), [expected]);
    let summary = shell.run("check rust.recording --project castle.ethogram.json", 0).0;
    assert_eq!(summary, "rust.recording: 12 ticks of 1 agent, in “Sentry on the bench”.\n");

    assert!(shell.run("check rust.recording", 2).1.contains("--project FILE"));
    assert!(shell.run("check rust.recording --project eat.gobt", 2).1.contains("not in this project"));
    let run = std::fs::read(shell.folder().join("arena.ethogram-run")).unwrap();
    std::fs::write(shell.folder().join("cut.ethogram-run"), &run[..500]).unwrap();
    assert!(shell.run("check cut.ethogram-run", 2).1.starts_with("cut.ethogram-run: This recording is damaged"));
}

#[test]
fn check_says_where_an_old_recording_stops_being_lit_and_lists_what_it_holds() {
    let shell = Shell::new();
    let project = ethogram_tests::miser::project();
    shell.write("miser.ethogram.json", &ethogram_core::file::to_text(&project));
    std::fs::write(shell.folder().join("old.recording"), ethogram_tests::miser::recording(&project, 1)).unwrap();
    let command = "check old.recording --project miser.ethogram.json";
    let text = shell.run(command, 0).0;
    assert!(text.starts_with("old.recording: 150 ticks of 1 agent"), "{text}");
    assert!(text.contains("not lit from tick 20 on") && text.ends_with("Tick 150: “Miser” ended false\n"), "{text}");
    let summary = &shell.json(&format!("{command} --json"), 0)[0];
    assert_eq!([&summary["ticks"], &summary["cutoff"]["tick"]], [150, 20]);
}

#[test]
fn train_saves_what_was_learnt_and_both_exports_carry_it() {
    let shell = Shell::new();
    shell.run("sample squads", 0);
    let untrained = shell.read("squads.ethogram.json");
    let train = |scenario: &str, status| {
        shell.run(&format!("train squads.ethogram.json --scenario {scenario} --seeds 1..2 --ticks 200"), status)
    };
    assert!(train("planning", 1).1.contains("No team learnt anything new in “planning”"));
    assert!(train("nowhere", 2).1.contains("There is no scenario called “nowhere”"));
    assert_eq!(shell.read("squads.ethogram.json"), untrained);

    let said = train("learning", 0).0;
    assert!(said.contains("Seed 2: monster_power") && said.contains("“Learning member” now starts with"), "{said}");
    for (format, mark) in [("json", "\"tried_ms\""), ("rust", "shipped_means: &[\n")] {
        shell.run(&format!("export squads.ethogram.json --all --format {format} -o trained.{format}"), 0);
        assert!(shell.read(&format!("trained.{format}")).contains(mark), "{format}");
    }
}
