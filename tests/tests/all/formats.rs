//! The published schemas, the kept files of each format, and saving and loading.

use std::fs;
use std::path::{Path, PathBuf};

use ethogram_core::file::Format;
use ethogram_core::project::GameModel;
use ethogram_core::{Project, check, compile, file, layout};
use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::{self, CastDefinition, Definition};
use ethogram_tests::random;
use schemars::JsonSchema;
use serde_json::{Map, Value, json};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

fn schema<T: JsonSchema>(title: &str, format: &str, version: u64) -> Value {
    let mut schema = schemars::schema_for!(T).to_value();
    let mut properties = Map::new();
    properties.insert("format".into(), json!({ "const": format }));
    properties.insert("version".into(), json!({ "const": version }));
    if ![definition::FORMAT, definition::CAST_FORMAT].contains(&format) {
        properties.insert("$schema".into(), json!({ "type": "string" }));
    }
    for (key, value) in schema["properties"].as_object().unwrap() {
        properties.entry(key).or_insert(value.clone());
    }
    let mut required = vec![json!("format"), json!("version")];
    required.extend(
        schema["required"].as_array().unwrap().iter().filter(|key| *key != "format" && *key != "version").cloned(),
    );
    (schema["title"], schema["properties"], schema["required"]) = (title.into(), properties.into(), required.into());
    schema
}

#[test]
fn the_published_schemas_are_up_to_date() {
    let (project, model) = (Format::PROJECT, Format::MODEL);
    for (name, schema) in [
        ("project", schema::<Project>("Ethogram project", project.name, project.version)),
        ("game-model", schema::<GameModel>("Ethogram game model", model.name, model.version)),
        ("export", schema::<Definition>("Exported Ethogram behaviour", definition::FORMAT, definition::VERSION.into())),
        (
            "cast",
            schema::<CastDefinition>(
                "Exported Ethogram behaviours",
                definition::CAST_FORMAT,
                definition::VERSION.into(),
            ),
        ),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../docs/schemas/{name}.schema.json"));
        let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if std::env::var_os("ETHOGRAM_UPDATE").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            file::read_text(&path).unwrap() == text,
            "{name}.schema.json is stale. Run this test with ETHOGRAM_UPDATE=1."
        );
    }
}

#[test]
fn the_kept_version_1_files_still_load() {
    let project = file::load(&fixture("version-1/sentry.ethogram.json")).unwrap();
    assert_eq!(check(&project), []);
    assert_eq!(*project.game_model(), file::load_model(&fixture("version-1/sentry.model.json")).unwrap());

    let exported = Program::from_json(&file::read_text(&fixture("version-1/sentry.export.json")).unwrap()).unwrap();
    let trace = |program: &Program| {
        let inputs = file::read_text(&fixture("sentry.jsonl")).unwrap();
        let (mut tracer, mut agent) =
            (ethogram_core::bench::Tracer::new(program), ethogram_runtime::Agent::new(program, 1));
        let inputs = ethogram_core::bench::parse_script(&inputs, program).ok().unwrap();
        Vec::from_iter(inputs.iter().map(|input| tracer.tick(&mut agent, input).unwrap().calls.join(", ")))
    };
    let expected = [
        "start walk(1.5)",
        "update walk",
        "stop walk, start shout(\"Alert\"), start walk(3.0)",
        "stop walk, start walk(1.5)",
    ];
    assert_eq!(trace(&exported), expected);
    assert_eq!(trace(&compile(&project, None).unwrap()), expected);
}

#[test]
fn saving_then_loading_changes_nothing() {
    for seed in 0..200 {
        let mut project = random::mixed(seed);
        project.behaviours.iter_mut().take(seed as usize % 3).for_each(layout::tidy);
        let text = file::to_text(&project);
        let loaded = file::from_text(&text).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(loaded == project && file::to_text(&loaded) == text, "seed {seed}");
    }
    assert_eq!(file::model_from_text(&file::model_to_text(&random::model())), Ok(random::model()));
}

#[test]
fn opening_and_saving_a_sample_changes_no_byte() {
    for sample in ethogram_samples::ALL {
        assert!(file::to_text(&file::from_text(sample.text).unwrap()) == sample.text, "{}", sample.name);
    }
}
