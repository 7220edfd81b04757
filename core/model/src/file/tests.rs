use std::fs;

use super::*;
use crate::project::*;

fn id(text: &str) -> Id {
    Id::parse(text).unwrap()
}

fn example() -> Project {
    let mut tree = Tree { root: Some(id("eat")), ..Tree::default() };
    tree.insert(Node::new(id("eat"), "Éat", NodeKind::goal(Some(id("weak")), Some(id("bite")))));
    tree.insert(Node::new(id("weak"), "", NodeKind::Condition("power < 30".into())));
    tree.insert(Node::new(id("bite"), "", NodeKind::Action(Invocation::new("bite", &[("force", "2")]))));
    let mut behaviour = Behaviour::new(id("main"), "Eat", Graph::Tree(tree));
    behaviour.layout.extend([(id("eat"), Spot(0, 0)), (id("weak"), Spot(-90, 80)), (id("bite"), Spot(90, 80))]);
    let mut project = Project::new(ModelSource::Own(GameModel { name: "Game".into(), ..GameModel::default() }));
    project.behaviours.push(behaviour);
    project
}

fn message(text: &str) -> String {
    from_text(text).unwrap_err().to_string()
}

fn message_after(old: &str, new: &str) -> String {
    let text = to_text(&example());
    assert!(text.contains(old), "{old} is not in {text}");
    message(&text.replacen(old, new, 1))
}

#[test]
fn a_project_is_written_depth_first_with_positions_apart() {
    let expected = r#"{
  "format": "ethogram-project",
  "version": 2,
  "model": {"own": {"name": "Game"}},
  "behaviours": [
    {
      "id": "main",
      "name": "Eat",
      "is": {"tree": {
        "root": "eat",
        "nodes": [
          {
            "id": "weak",
            "is": {"condition": "power < 30"}
          },
          {
            "id": "bite",
            "is": {"action": {"name": "bite", "with": {"force": "2"}}}
          },
          {
            "id": "eat",
            "name": "Éat",
            "is": {"goal": {"when": "weak", "do": "bite"}}
          }
        ]
      }},
      "layout": {
        "weak": [
          -90, 80
        ],
        "bite": [
          90, 80
        ],
        "eat": [
          0, 0
        ]
      }
    }
  ]
}
"#;
    assert_eq!(to_text(&example()), expected);
    assert_eq!(from_text(expected), Ok(example()));
}

#[test]
fn moving_a_node_changes_one_line() {
    let mut moved = example();
    moved.behaviours[0].layout.insert(id("weak"), Spot(-12345, 67890));
    let (before, after) = (to_text(&example()), to_text(&moved));
    assert_eq!(before.lines().count(), after.lines().count());
    assert_eq!(before.lines().zip(after.lines()).filter(|(before, after)| before != after).count(), 1);
}

#[test]
fn a_broken_graph_is_saved_as_it_is() {
    let mut project = example();
    let tree = project.behaviours[0].tree_mut().unwrap();
    tree.insert(Node::new(id("loop"), "", NodeKind::Not(Some(id("loop")))));
    tree.insert(Node::new(id("dangling"), "", NodeKind::Not(Some(id("gone")))));
    project.behaviours[0].layout.insert(id("gone"), Spot(1, 2));
    assert_eq!(from_text(&to_text(&project)), Ok(project));
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn an_encoding_is_never_guessed() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let cause = decode(utf16(&to_text(&example()), unit)).unwrap_err().cause;
        assert!(cause.contains("UTF-16 with no byte-order mark") && cause.contains("save it as UTF-8"), "{cause}");
    }
    let latin_1 = decode(b"one\r\ncaf\xE9 noir".to_vec()).unwrap_err();
    assert!(latin_1.place == Some((2, 4)) && latin_1.cause.contains("save it as UTF-8"), "{latin_1}");
    assert_eq!(decode("a \u{FFFD} b".into()).as_deref(), Ok("a \u{FFFD} b"));
}

#[test]
fn encodings_line_ends_indentation_and_key_order_load_the_same() {
    let text = to_text(&example());
    let mut sorted: serde_json::Value = serde_json::from_str(&text).unwrap();
    sorted.sort_all_objects();
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    for bytes in [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into_bytes(),
        text.replace("  ", "\t").replace('\n', "\r").into_bytes(),
        sorted.to_string().into_bytes(),
    ] {
        assert_eq!(from_text(&decode(bytes).unwrap()), Ok(example()));
    }
}

#[test]
fn bad_content_is_reported_with_its_place_and_cause() {
    for (old, new, expected) in [
        (
            "\"name\": \"Éat\"",
            "\"nmae\": \"Éat\"",
            "Line 22, column 13: The key “nmae” is not known here. Did you mean “name”?",
        ),
        ("\"goal\"", "\"gaol\"", "Line 23, column 20: The word “gaol” is not known here. Did you mean “goal”?"),
        (
            "\"behaviours\"",
            "\"behaviors\"",
            "Line 5, column 3: The key “behaviors” is not known here. Did you mean “behaviours”?",
        ),
        ("\"version\"", "\"verison\"", "Line 3, column 3: The key “verison” is not known. Did you mean “version”?"),
        ("\"Éat\",", "\"Éat\" x", "Line 22, column 27: This is not valid JSON: a comma or } is missing"),
        ("\"Éat\"", "7", "Line 22, column 21: Here, after “name”, the file has “7” where it needs text in quotes."),
        ("\"id\": \"bite\"", "\"id\": \"weak\"", "Line 17, column 19: The id “weak” is already used on line 13."),
        ("\"id\": \"bite\",", "", "Line 19, column 11: The key “id” is missing"),
        ("      \"layout\"", "<<<<<<< HEAD\n\"layout\"", "Line 27, column 1: This is a merge-conflict marker"),
        ("      \"layout\"", "=======\n\"layout\"", "Line 27, column 1: This is a merge-conflict marker"),
        ("\"version\": 2", "\"version\": 3, \"new\": 1", "This file is from a newer Ethogram: its format is version 3"),
        ("\"version\": 2", "\"version\": 0", "Line 3, column 3: The version must be a whole number from 1"),
        ("{", "// mine\n{", "Line 1, column 1: This is not valid JSON: something stands before"),
        (
            "project\",\n  \"version\": 2",
            "game-model\",\n  \"version\": 1",
            "This is not an Ethogram project: it is an Ethogram game model.",
        ),
    ] {
        let message = message_after(old, new);
        assert!(message.starts_with(expected), "{message}");
    }
    assert!(message(" \n").starts_with("The file is empty"));
    assert!(message("{\"name\": \"left-pad\"}").starts_with("This is not an Ethogram project"));
    assert!(message("PK").starts_with("This is not an Ethogram project"));
}

#[test]
fn a_file_cut_off_anywhere_says_so() {
    let bytes = to_text(&example()).into_bytes();
    for length in 1..bytes.len() - 1 {
        let error = decode(bytes[..length].to_vec()).and_then(|text| from_text(&text)).unwrap_err();
        assert!(error.cause.contains("cut off") && error.place.is_some(), "{length}: {error}");
    }
}

#[test]
fn missing_oversized_and_binary_files_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ethogram.json");
    let expect = |cause: &str| {
        let message = load(&path).unwrap_err().to_string();
        assert!(message.contains("a.ethogram.json") && message.contains(cause), "{message}");
    };
    expect("no such file");
    fs::write(&path, b"\x89PNG\r\n").unwrap();
    expect("not text");
    fs::File::create(&path).unwrap().set_len(65 << 20).unwrap();
    expect("limit of 64 MB");
}

#[test]
fn a_save_leaves_alone_what_it_must_not_replace() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ethogram.json");
    let newer = to_text(&example()).replace("\"version\": 2", "\"version\": 3");
    fs::write(&path, &newer).unwrap();
    assert!(save(&example(), &path).unwrap_err().cause.contains("newer"));
    assert_eq!(fs::read_to_string(&path).unwrap(), newer);

    fs::write(&path, "notes").unwrap();
    assert!(save(&example(), &path).unwrap_err().cause.contains("not an Ethogram project"));
    let mut unreadable = example();
    unreadable.variables.push(Variable { range: Some(Range(0.0, f64::NAN)), ..Variable::default() });
    assert!(save_over(&unreadable, &path).unwrap_err().cause.contains("would not open again"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "notes");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_permissions_and_line_ends() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.json"), folder.path().join("link.json"));
    fs::write(&real, "{\r\n\"format\": \"ethogram-project\"}").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.json", &link).unwrap();
    save(&example(), &link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), to_text(&example()).replace('\n', "\r\n"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(save(&example(), &link).unwrap_err().cause.contains("read-only"));
}

#[test]
fn a_game_model_in_its_own_file_is_loaded_reloaded_and_relinked() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model_file) = (folder.path().join("a.ethogram.json"), folder.path().join("game.json"));
    let mut model = GameModel { name: "Game".into(), ..GameModel::default() };
    let mut project =
        Project { model: ModelSource::File { path: "game.json".into(), model: model.clone() }, ..example() };
    save(&project, &path).unwrap();
    assert_eq!(load(&path).unwrap_err().path, Some(model_file.clone()));
    save_model(&model, &model_file).unwrap();
    assert_eq!(load(&path).as_ref(), Ok(&project));
    assert_eq!(reload_model(&mut project, &path), Ok(false));

    model.sensors.push(Sensor { name: "power".into(), ..Sensor::default() });
    save_model(&model, &model_file).unwrap();
    assert_eq!(reload_model(&mut project, &path), Ok(true));

    let elsewhere = folder.path().join("levels/b.ethogram.json");
    fs::create_dir(folder.path().join("levels")).unwrap();
    relink_model(&mut project, &path, &elsewhere);
    save(&project, &elsewhere).unwrap();
    assert_eq!(load(&elsewhere).unwrap().model, ModelSource::File { path: "../game.json".into(), model });
}

#[test]
fn a_file_that_is_held_for_a_moment_is_tried_again_and_other_failures_are_not() {
    use std::io::{Error, ErrorKind};
    let attempts_until_done = |failure: ErrorKind| {
        let mut attempts = 0;
        let outcome = replace::retry_while(
            |error| error.kind() == ErrorKind::ResourceBusy,
            || {
                attempts += 1;
                if attempts < 3 { Err(Error::from(failure)) } else { Ok(()) }
            },
        );
        (attempts, outcome.is_ok())
    };
    assert_eq!(attempts_until_done(ErrorKind::ResourceBusy), (3, true));
    assert_eq!(attempts_until_done(ErrorKind::StorageFull), (1, false));
}
