//! Nothing is lost, broken or changed out of sight without the designer being told.

use egui::{ViewportCommand, ViewportEvent, ViewportId};

use super::*;

fn names(driver: &Driver) -> Vec<String> {
    driver.open_behaviour().machine().unwrap().states.values().map(|state| state.name.clone()).collect()
}

fn start_note(driver: &mut Driver) {
    driver.click_at(driver.empty_space());
    driver.key(Key::N);
    driver.editor_mut().workspace.document.mark_saved();
}

fn start_name(driver: &mut Driver) {
    driver.click("State: Rest");
    driver.click("Name");
    driver.ctrl(Key::A);
}

fn holds_typed_text(driver: &Driver) -> bool {
    ethogram_core::file::to_text(&driver.project()).contains("\"Half a thought\"")
}

#[test]
fn closing_the_window_asks_about_text_that_is_being_typed() {
    for start in [start_note, start_name] {
        let mut driver = Driver::with_project(guard());
        start(&mut driver);
        driver.type_text("Half a thought");
        driver.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        driver.harness.step();
        let commands = &driver.harness.output().viewport_output[&ViewportId::ROOT].commands;
        assert!(commands.contains(&ViewportCommand::CancelClose));
        driver.settle();
        assert!(driver.has("Don’t save") && holds_typed_text(&driver));
        driver.click("Cancel");
        assert!(!driver.has("Don’t save"), "it asks once");
    }
}

#[test]
fn text_that_is_being_typed_is_in_the_recovery_copy() {
    for start in [start_note, start_name] {
        let home = tempfile::tempdir().unwrap();
        let mut driver = Driver::with_data_folder(Some(home.path()));
        driver.editor_mut().start(guard());
        driver.settle();
        start(&mut driver);
        driver.type_text("Half a thought");
        driver.wait_until("a copy", |_| {
            let files = home.path().join("recovery").read_dir().into_iter().flatten().flatten();
            let copies = files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|it| it == "json"));
            copies.flat_map(std::fs::read_to_string).any(|text| text.contains("Half a thought"))
        });
        drop(driver);
        let mut driver = Driver::with_data_folder(Some(home.path()));
        driver.click("Recover");
        assert!(holds_typed_text(&driver));
    }
}

#[test]
fn deleting_lists_the_uses_that_are_out_of_sight_and_otherwise_says_what_went() {
    let mut project = guard();
    let machine = project.behaviours[0].machine_mut().unwrap();
    let look = machine.states.values_mut().find(|state| state.name == "Look").unwrap();
    look.transitions[0].when = "time_in(Rest) > 3".into();
    let mut driver = Driver::with_project(project.clone());
    driver.with_selected("State: Rest", Key::Delete, "");
    assert!(driver.has("Delete “Rest”?") && driver.has("Mind › Look → Chase"));
    driver.key(Key::Enter);
    assert_eq!(*driver.project(), project);

    driver.with_selected("State: Rest", Key::L, "chase");
    driver.with_selected("State: Alert", Key::Enter, "");
    driver.with_selected("State: Chase", Key::Delete, "");
    assert!(driver.has("Rest → Chase, at once"));
    driver.undoably(|driver| driver.click("Delete"));
    driver.click("Go to Mind");
    driver.with_selected("State: Alert", Key::Delete, "");
    assert!(driver.shows("Deleted “Alert”, with 1 inner state and 2 transitions."));
}

#[test]
fn undo_and_redo_go_to_the_level_that_they_change() {
    let mut driver = Driver::with_project(guard());
    driver.with_selected("State: Alert", Key::Enter, "");
    driver.with_selected("State: Look", Key::F2, "Peer");
    let tree = ethogram::editor::Location::top_of(driver.project().behaviours[1].id);
    driver.editor_mut().workspace.open(tree);
    driver.ctrl(Key::Z);
    assert!(driver.has("State: Look") && driver.shows("Undone: rename, in “Mind”."));
    driver.click("Go to Mind");
    driver.ctrl(Key::Y);
    assert!(driver.has("State: Peer"));
}

#[test]
fn cancelling_a_new_name_makes_nothing() {
    let mut driver = Driver::with_project(guard());
    for command in ["New goal tree", "New state machine", "New character", "New scenario", "New sensor"] {
        if command == "New sensor" {
            driver.command("Go to the game model");
            driver.click(command);
            driver.click("Cancel");
        } else {
            driver.command(command);
            assert!(driver.shows("Name the new"));
            driver.key(Key::Escape);
        }
        let document = &driver.editor().workspace.document;
        assert!(!document.is_dirty() && document.redo_label().is_none(), "{command}");
        assert_eq!(driver.open_behaviour().name, "Mind");
    }
}

#[test]
fn a_new_state_has_no_former_name() {
    let mut driver = Driver::with_project(guard());
    driver.click_at(driver.empty_space());
    driver.key(Key::Space);
    driver.enter("state");
    driver.enter("Hide");
    assert!(names(&driver).contains(&"Hide".to_owned()));
    assert!(!ethogram_core::file::to_text(&driver.project()).contains("formerly"));
}

#[test]
fn a_large_interface_keeps_its_controls_apart_and_in_the_window() {
    let mut driver = Driver::new();
    driver.ctrl(Key::N);
    driver.harness.set_size(vec2(1280.0, 720.0) / 1.75);
    driver.settle();
    let tick = egui_kittest::kittest::Queryable::get_by_label(&driver.harness, "Tick 0").rect();
    assert!(tick.right() + 28.0 < driver.rect("Export…").left());
    assert!(driver.rect("Erase characters").right() < 1280.0 / 1.75);
    driver.click("Menu");
    assert!(driver.shows("File"));
}
