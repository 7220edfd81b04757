//! Neither the designer's work nor a file is lost.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use ethogram_core::file;

use super::driver::Driver;
use super::sentry::{at_the_condition, sentry};

/// The sentry as saved in a file, and then edited.
fn with_unsaved_edit() -> (Driver, PathBuf) {
    let mut driver = at_the_condition();
    driver.ctrl(Key::S);
    let path = driver.give_path("sentry.ethogram.json");
    driver.choose("True if", "sees Foe");
    (driver, path)
}

fn is_dirty(driver: &Driver) -> bool {
    driver.editor().workspace.document.is_dirty()
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_on(driver: &mut Driver, path: &Path) {
    driver.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
    driver.settle();
}

#[test]
fn a_file_that_cannot_be_opened_is_named_and_left_alone() {
    let (mut driver, own) = with_unsaved_edit();
    let whole = file::to_text(&sentry());
    for (name, text) in [("empty.json", ""), ("cut.json", &whole[..200]), ("foreign.json", "{\"name\": \"left-pad\"}")]
    {
        let path = driver.path(name);
        fs::write(&path, text).unwrap();
        drop_on(&mut driver, &path);
        assert!(driver.has("The file could not be opened") && driver.shows(name));
        driver.click("Close");
        driver.ctrl(Key::S);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    assert_eq!(file::load(&own).unwrap(), *driver.project());
    driver.ctrl(Key::O);
    driver.give_path("missing.json");
    assert!(driver.shows("There is no file") && driver.has("File path"));
}

#[test]
fn an_import_is_saved_as_a_new_project() {
    let scxml = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml"><state id="Idle"/></scxml>"#;
    for (name, text, card) in [("eat.gobt", "(hungry, Eat, chew)", "Goal: Eat"), ("door.scxml", scxml, "State: Idle")] {
        let mut driver = Driver::new();
        fs::write(driver.path(name), text).unwrap();
        driver.click("File");
        driver.click("Import .gobt or SCXML…");
        let source = driver.give_path(name);
        assert!(driver.has(card) && is_dirty(&driver));
        driver.ctrl(Key::S);
        driver.key(Key::Enter);
        assert_eq!(file::load(&source.with_extension("ethogram.json")).unwrap(), *driver.project());
        assert_eq!(fs::read_to_string(source).unwrap(), text);
    }
}

#[test]
fn a_file_is_replaced_only_when_that_is_agreed_and_never_by_an_export_of_its_project() {
    let (mut driver, own) = with_unsaved_edit();
    let other = driver.path("other.ethogram.json");
    fs::write(&other, "precious").unwrap();
    for (answer, replaced) in [("Cancel", false), ("Replace", true)] {
        driver.ctrl(Key::E);
        driver.give_path("other.ethogram.json");
        assert!(driver.shows("will be lost: 1 line of text") && driver.shows("precious"));
        driver.click(answer);
        assert_eq!(fs::read_to_string(&other).unwrap() != "precious", replaced);
    }
    driver.ctrl(Key::E);
    driver.give_path("sentry.ethogram.json");
    assert!(driver.has("Nothing was exported"));
    assert_eq!(file::load(&own).unwrap(), sentry());
}

#[test]
fn save_as_says_what_another_project_holds_and_never_replaces_a_game_model() {
    let (mut driver, _) = with_unsaved_edit();
    let other = file::to_text(&ethogram_core::import::from_gobt("(hungry, Graze, chew)").unwrap());
    let model = file::model_to_text(&Default::default());
    for (text, said, way_out) in [
        (other, "will be lost: 1 behaviour, 0 scenarios and 0 tests", "Cancel"),
        (model, "is an Ethogram game model, not an Ethogram project", "Close"),
    ] {
        fs::write(driver.path("other.json"), &text).unwrap();
        driver.command("Save as…");
        let path = driver.give_path("other.json");
        assert!(driver.shows(said), "{said}");
        driver.click(way_out);
        assert_eq!(fs::read_to_string(path).unwrap(), text);
    }
}

#[test]
fn unsaved_work_is_asked_about_before_it_is_dropped() {
    let (mut driver, path) = with_unsaved_edit();
    let edited = driver.project();
    for key in [Key::N, Key::W, Key::Q] {
        driver.ctrl(key);
        driver.click("Cancel");
        assert_eq!(driver.project(), edited);
    }
    driver.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    driver.harness.step();
    assert!(
        driver.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
    );
    driver.settle();
    driver.click("Save");
    assert_eq!(file::load(&path).unwrap(), *edited);
    assert!(driver.has("New project for my game"), "the project is closed");
}

#[test]
fn a_failed_save_says_so_and_keeps_both_sides() {
    let (mut driver, path) = with_unsaved_edit();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    driver.ctrl(Key::N);
    driver.click("Save");
    assert!(driver.has("The project was not saved") && driver.shows("sentry.ethogram.json"));
    driver.click("Close");
    assert_eq!(file::load(&path).unwrap(), sentry());
    assert!(is_dirty(&driver) && driver.test_formula() == "sees(Foe)");

    driver.keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    assert_eq!(file::load(&driver.give_path("elsewhere.ethogram.json")).unwrap(), *driver.project());
}

#[test]
fn a_file_changed_on_disk_is_asked_about_in_both_directions() {
    let (mut driver, path) = with_unsaved_edit();
    let (mine, mut theirs) = (driver.project(), sentry());
    for (capacity, answer) in [(7, "Keep mine"), (800, "Load the file")] {
        theirs.queue_capacity = capacity;
        file::save(&theirs, &path).unwrap();
        driver.wait_until("the question", |driver| driver.has("The file has changed"));
        driver.click(answer);
        if answer == "Keep mine" {
            driver.ctrl(Key::S);
            assert!(driver.has("Overwrite"));
            driver.click("Cancel");
            assert_eq!((driver.project(), file::load(&path).unwrap()), (mine.clone(), theirs.clone()));
        }
    }
    assert!(*driver.project() == theirs && !is_dirty(&driver));
    driver.ctrl(Key::Z);
    assert_eq!(driver.project(), mine);
}

fn recovery_copies(home: &Path) -> usize {
    let files = fs::read_dir(home.join("recovery")).into_iter().flatten().flatten();
    files.filter(|file| file.path().extension().is_some_and(|extension| extension == "json")).count()
}

/// It starts itself again as the editor that is killed.
#[test]
fn unsaved_work_comes_back_after_the_process_is_killed() {
    const VICTIM: &str = "ETHOGRAM_TEST_VICTIM";
    if let Some(home) = std::env::var_os(VICTIM).map(PathBuf::from) {
        let mut driver = Driver::with_data_folder(Some(&home));
        drop_on(&mut driver, &home.join("sentry.ethogram.json"));
        driver.go_to("Test");
        driver.choose("True if", "sees Foe");
        driver.wait_until("being killed", |_| false);
    }
    let folder = tempfile::tempdir().unwrap();
    let (home, path) = (folder.path(), folder.path().join("sentry.ethogram.json"));
    file::save(&sentry(), &path).unwrap();
    let mut victim = Command::new(std::env::current_exe().unwrap());
    victim.arg("unsaved_work_comes_back_after_the_process_is_killed").env(VICTIM, home).stdout(Stdio::null());
    let mut victim = victim.spawn().unwrap();
    Driver::new().wait_until("a recovery copy", |_| recovery_copies(home) == 1);
    let offered_while_alive = Driver::with_data_folder(Some(home)).has("Recover");
    victim.kill().unwrap();
    victim.wait().unwrap();
    assert!(!offered_while_alive, "a running editor's copy is its own");

    Driver::with_data_folder(Some(home)).click("Decide later");
    let mut driver = Driver::with_data_folder(Some(home));
    driver.click("Recover");
    assert!(driver.test_formula() == "sees(Foe)" && is_dirty(&driver));
    assert_eq!(file::load(&path).unwrap(), sentry());
    driver.ctrl(Key::S);
    assert_eq!((file::load(&path).unwrap(), recovery_copies(home)), ((*driver.project()).clone(), 0));
}
