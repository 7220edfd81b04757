//! What someone who has only the executable starts from: its help, its samples and its completions.

use crate::cli::Shell;

fn commands(shell: &Shell) -> Vec<String> {
    let help = shell.run("--help", 0).0;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    listed.filter(|name| *name != "help").map(str::to_owned).collect()
}

#[test]
fn every_command_has_examples_that_work_and_is_in_the_manual() {
    let shell = Shell::new();
    for sample in ["xman", "guard", "dungeon", "squads"] {
        shell.run(&format!("sample {sample}"), 0);
    }
    shell.write("door.scxml", include_str!("../../../tests/fixtures/door.scxml"));
    shell.write(
        "level.tmj",
        r#"{"orientation": "orthogonal", "width": 2, "height": 1,
            "layers": [{"type": "tilelayer", "name": "Walls", "width": 2, "height": 1, "data": [1, 0]}]}"#,
    );
    let commands = commands(&shell);
    assert!(commands.contains(&"export".into()), "{commands:?}");
    for command in commands.iter().map(String::as_str).chain([""]) {
        assert!(include_str!("../../../docs/command-line.md").contains(&format!("| `ethogram {command}")), "{command}");
        let help = shell.run(&format!("{command} --help"), 0).0;
        shell.write("ticks.jsonl", help.split_once("ticks.jsonl holds:").unwrap_or_default().1);
        let examples: Vec<&str> = help.lines().filter_map(|line| line.strip_prefix("  ethogram ")).collect();
        assert!(examples.len() > 1, "{command}");
        for example in examples {
            // The editor and `--watch` never end, so those are only parsed.
            let ends = commands.iter().any(|command| example.starts_with(command)) && !example.contains("--watch");
            let call = example.split(" >").next().unwrap();
            shell.run(&format!("{call} {}", if ends { "" } else { "--help" }), 0);
        }
    }
}

#[test]
fn each_listed_sample_is_written_whole_and_replaces_no_work() {
    let shell = Shell::new();
    let list = shell.run("sample", 0).0;
    assert_eq!(list.lines().count(), ethogram_samples::ALL.len());
    for (line, sample) in list.lines().zip(ethogram_samples::ALL) {
        shell.run(&format!("sample {}", line.split(' ').next().unwrap()), 0);
        assert_eq!(shell.read(&format!("{}.ethogram.json", sample.name)), sample.text);
    }
    let edited = shell.read("xman.ethogram.json").replace("Eat", "Dine");
    shell.write("xman.ethogram.json", &edited);
    assert!(shell.run("sample xman", 2).1.starts_with("xman.ethogram.json: Another file is here"));
    assert_eq!(shell.read("xman.ethogram.json"), edited);
    assert!(shell.run("sample gaurd", 2).1.contains("'guard'"));
}

#[test]
fn completions_name_every_command() {
    let shell = Shell::new();
    let commands = commands(&shell);
    for name in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = shell.run(&format!("completions {name}"), 0).0;
        assert!(commands.iter().all(|command| script.contains(command)), "{name}");
    }
}
