//! `ethogram import`.

use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit status and the messages.
fn import(folder: &Path, from: &str, to: &str) -> (Option<i32>, String) {
    import_with(folder, from, to, &[])
}

fn import_with(folder: &Path, from: &str, to: &str, flags: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
    let output = command.current_dir(folder).args(["import", from, "-o", to]).args(flags).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn an_import_replaces_only_a_project_that_it_could_read() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    fs::write(folder.join("eat.gobt"), "(hungry, Eat, chew)").unwrap();
    assert_eq!(import(folder, "eat.gobt", "eat.json"), (Some(0), String::new()));
    assert_eq!(import(folder, "eat.gobt", "eat.json").0, Some(0));
    assert_eq!(import(folder, "eat.json", "copy.json").0, Some(0));
    let project = read("eat.json");
    assert_eq!(read("copy.json"), project);

    fs::write(folder.join("newer.json"), project.replace("\"version\": 2", "\"version\": 3")).unwrap();
    fs::write(folder.join("notes.txt"), "Buy milk").unwrap();
    fs::write(folder.join("empty.scxml"), "").unwrap();
    fs::write(folder.join("cut.json"), &project[..project.len() / 2]).unwrap();
    for (from, to, named, cause) in [
        ("eat.gobt", "eat.gobt", "eat.gobt", "being imported"),
        ("eat.gobt", "newer.json", "newer.json", "newer Ethogram"),
        ("eat.gobt", "notes.txt", "notes.txt", "not an Ethogram project"),
        ("missing.gobt", "eat.json", "missing.gobt", "no such file"),
        ("empty.scxml", "eat.json", "empty.scxml", "empty"),
        ("cut.json", "eat.json", "cut.json", "cut off"),
        ("notes.txt", "eat.json", "notes.txt", "not an Ethogram project"),
    ] {
        let before = read(to);
        let (status, message) = import(folder, from, to);
        assert!(status == Some(2) && message.starts_with(named) && message.contains(cause), "{message}");
        assert_eq!(read(to), before);
    }
}

#[test]
fn a_project_that_an_import_replaces_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) = (folder.path(), || fs::read_to_string(folder.path().join("out.json")).unwrap());
    fs::write(folder.join("eat.gobt"), "(hungry, Eat, chew)").unwrap();
    fs::write(folder.join("nap.gobt"), "(tired, Nap, snore)").unwrap();
    import(folder, "eat.gobt", "out.json");
    let (status, message) = import(folder, "nap.gobt", "out.json");
    assert!(status == Some(0) && message.contains("out.json.1.bak") && read().contains("snore"), "{message}");
    import(folder, "eat.gobt", "out.json");
    let backups = [1, 2].map(|number| fs::read_to_string(folder.join(format!("out.json.{number}.bak"))).unwrap());
    assert!(backups[0].contains("chew") && backups[1].contains("snore"));
}

#[test]
fn a_choice_of_layers_that_leaves_no_ground_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let layer = "<layer name='Floor' width='2' height='1'><data encoding='csv'>1,2</data></layer>";
    fs::write(folder.path().join("a.tmx"), format!("<map orientation='orthogonal' width='2' height='1'>{layer}</map>"))
        .unwrap();
    let (status, message) = import_with(folder.path(), "a.tmx", "a.json", &["--blocking", "Floor"]);
    assert!(status == Some(2) && message.contains("all wall"), "{message}");
    assert_eq!(import_with(folder.path(), "a.tmx", "a.json", &["--blocking-tile", "2"]).0, Some(0));
}
