//! `ethogram run`, and importing maps.

use std::path::Path;
use std::process::Command;

use ethogram_core::project::stage::Measure;
use ethogram_core::project::{Ids, ModelSource, Parameter, Project, Type, Variant};
use ethogram_tests::draw::{action_with, id, tree};

/// The exit status, standard output and standard error.
fn ethogram(folder: &Path, call: &str) -> (Option<i32>, String, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_ethogram")).current_dir(folder).args(call.split(' ')).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn with_file(name: &str, text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    folder
}

#[test]
fn any_number_of_threads_gives_the_same_lines() {
    let folder = with_file("xman.json", ethogram_samples::named("xman").unwrap().text);
    let run = |threads: u32| {
        ethogram(
            folder.path(),
            &format!("run xman.json --scenario eat --seeds 3..7 --ticks 400 --json --threads {threads}"),
        )
    };
    let (status, lines, messages) = run(1);
    assert_eq!((status, &*messages), (Some(0), ""));
    assert_eq!(run(3).1, lines);
    assert_eq!(lines.lines().count(), 5);
    for (line, seed) in lines.lines().zip(3..) {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!((line["seed"].as_u64(), line["ticks"].as_u64()), (Some(seed), Some(400)));
        assert!(line["measures"]["meals"].as_u64().unwrap() > 0 && line["hash"].as_str().unwrap().len() == 16);
    }
}

#[test]
fn a_wrong_call_and_a_broken_scenario_have_their_own_status() {
    let text = ethogram_samples::named("xman").unwrap().text.replace("\"at\": [1, 9]", "\"at\": [0, 9]");
    let folder = with_file("xman.json", &text);
    for (options, wanted, message) in [
        ("--scenario eat", 1, "“Xman” is in a wall"),
        ("--scenario feast", 2, "xman.json: There is no scenario called “feast”. The project has “eat”, “monster”."),
        ("--scenario eat --seeds 9..1", 2, "put the lower seed first"),
    ] {
        let (status, lines, messages) = ethogram(folder.path(), &format!("run xman.json {options}"));
        assert!(status == Some(wanted) && lines.is_empty() && messages.contains(message), "{messages}");
    }
}

#[test]
fn a_tiled_map_is_imported_once_its_walls_are_named() {
    let layer = r#"{"type": "tilelayer", "name": "Walls", "width": 2, "height": 1, "data": [5, 0]}"#;
    let folder = with_file(
        "cave.tmj",
        &format!(r#"{{"orientation": "orthogonal", "width": 2, "height": 1, "layers": [{layer}]}}"#),
    );
    let (status, _, messages) = ethogram(folder.path(), "import cave.tmj -o cave.json");
    assert!(status == Some(2) && messages.contains("cave.tmj") && messages.contains("“Walls”"), "{messages}");
    assert_eq!(ethogram(folder.path(), "import cave.tmj -o cave.json --blocking Walls").0, Some(0));
    assert_eq!(&*ethogram_core::file::load(&folder.path().join("cave.json")).unwrap().scenarios[0].map.0[0], "#.");
    assert_eq!(ethogram(folder.path(), "run cave.json --scenario cave --ticks 1").0, Some(0));
}

#[test]
fn a_missing_target_is_reported_once() {
    use ethogram_tests::draw::{action_with, tree};
    let mut project = ethogram_core::Project::new(ethogram_core::project::ModelSource::Arena);
    project.behaviours.push(tree("Eat", action_with("move_to", &[("target", "nearest(Food)")])));
    project.furnish(&mut ethogram_core::project::Ids::seeded(2));
    project.scenarios[0].things.retain(|thing| thing.character != "Food");
    let folder = with_file("yard.json", &ethogram_core::file::to_text(&project));
    let (status, lines, messages) = ethogram(folder.path(), "run yard.json --seeds 4..6 --ticks 5 --json");
    assert_eq!((status, lines.lines().count(), messages.lines().count()), (Some(0), 3, 2), "{messages}");
    assert!(messages.contains("warning[never-placed]: “Hero” looks for “Food”"), "{messages}");
    assert!(messages.contains("\nSeed 4: Hero 1, at tick 1: “Move to” failed, because it has no target."));
}

#[test]
fn a_trace_names_an_event_that_is_declared_nowhere_once() {
    let folder = with_file("xman.json", ethogram_samples::named("xman").unwrap().text);
    let ticks = "{\"events\": [\"hit\"]}\n{\"events\": [\"hti\", {\"name\": \"hti\"}]}\n{\"events\": [\"hti\"]}\n";
    std::fs::write(folder.path().join("ticks.jsonl"), ticks).unwrap();
    let (status, lines, messages) = ethogram(folder.path(), "trace xman.json --inputs ticks.jsonl");
    assert_eq!((status, lines.lines().count()), (Some(0), 3));
    assert_eq!(
        messages,
        "ticks.jsonl, line 2: The event “hti” is declared nowhere. Correct its name, or declare it.\n"
    );
}

#[test]
fn variants_are_compared_and_traced() {
    let mut project = Project::new(ModelSource::Arena);
    let mut eat = tree("Eat", action_with("change", &[("property", "power"), ("by", "bite")]));
    eat.parameters.push(Parameter { default: "1".into(), ..Parameter::new("bite", Type::Number) });
    eat.variants.push(Variant { values: [("bite".into(), "3".into())].into(), ..Variant::new(id("greedy"), "Greedy") });
    project.behaviours.push(eat);
    project.furnish(&mut Ids::seeded(1));
    project.characters[0].properties[0].rate = 0.0;
    project.scenarios[0].rules.clear();
    project.scenarios[0].measures = vec![Measure { value: "total(power, Hero)".into(), ..Measure::new("fed") }];
    let folder = with_file("eat.json", &ethogram_core::file::to_text(&project));
    let compare =
        |more: &str| ethogram(folder.path(), &format!("run eat.json --ticks 5 --compare-variants Eat {more}"));

    assert_eq!(compare("--seeds 1..3").1, "Default: fed 55.000 ± 0.000\nGreedy: fed 65.000 ± 0.000\n");
    assert!(
        compare("--json").1.ends_with(
            "{\"variant\":\"Greedy\",\"measures\":{\"fed\":{\"runs\":1,\"mean\":65.0,\"margin_95\":null}}}\n"
        )
    );
    assert!(compare("--csv --given-to Hero").1.ends_with("\"Greedy\",\"fed\",1,65,,\r\n"));
    let (status, _, message) = compare("--variant Shy");
    assert_eq!(status, Some(2));
    assert!(
        message.contains("eat.json: There is no variant of “Eat” called “Shy”. Choose among “Greedy”."),
        "{message}"
    );

    std::fs::write(folder.path().join("ticks.jsonl"), "{}").unwrap();
    for via in ["interpreter", "json", "rust"] {
        let (_, trace, message) =
            ethogram(folder.path(), &format!("trace eat.json --inputs ticks.jsonl --variant Greedy --via {via}"));
        assert!(trace.contains(",3.0)"), "{via}: {trace}{message}");
    }
}
