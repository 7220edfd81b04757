use egui::Key;

use super::driver::Driver;

#[test]
fn a_save_refreshes_the_export_and_never_replaces_another_kind_of_file() {
    let mut driver = Driver::with_project(ethogram_core::import::from_gobt("(hungry, Eat, chew)").unwrap());
    driver.ctrl(Key::S);
    driver.give_path("eat.ethogram.json");
    driver.command("Export as JSON on every save…");
    let export = driver.give_path("game.json");
    let name =
        || ethogram_runtime::Program::from_json(&std::fs::read_to_string(&export).unwrap()).unwrap().name().to_owned();
    assert_eq!(name(), "Eat");

    driver
        .editor_mut()
        .workspace
        .document
        .edit("Rename", |project, _| (project.behaviours[0].name, project.main) = ("Dine".into(), None));
    driver.ctrl(Key::S);
    assert_eq!(name(), "Dine");

    std::fs::write(&export, "precious").unwrap();
    driver.ctrl(Key::S);
    assert!(driver.shows("left as it is"));
    assert_eq!(std::fs::read_to_string(&export).unwrap(), "precious");
}

#[test]
fn an_export_keeps_the_adapter_and_never_replaces_another_project() {
    let project = ethogram_core::import::from_gobt("(hungry, Eat, chew)").unwrap();
    let with_adapter = ethogram_codegen::to_rust_with_adapter(&ethogram_core::compile(&project, None).unwrap());
    let damaged = ethogram_core::file::to_text(&project)[..200].to_owned();
    let mut driver = Driver::with_project(project);
    for (command, name, before, after) in [
        ("Export as Rust…", "game.rs", with_adapter.replace("chew", "gnaw"), &with_adapter),
        ("Export as JSON…", "other.ethogram.json", damaged.clone(), &damaged),
    ] {
        std::fs::write(driver.path(name), &before).unwrap();
        driver.command(command);
        let path = driver.give_path(name);
        if before != *after {
            driver.click("Replace");
        }
        assert!(std::fs::read_to_string(path).unwrap() == *after, "{name}");
    }
    assert!(driver.shows("This file is an Ethogram project"));
}

#[test]
fn a_copy_leaves_the_export_to_the_original() {
    let mut driver = Driver::with_project(ethogram_core::import::from_gobt("(hungry, Eat, chew)").unwrap());
    driver.command("Export as JSON on every save…");
    let export = driver.give_path("game.json");
    driver.ctrl(Key::S);
    let original = driver.give_path("eat.ethogram.json");
    let exported = std::fs::read_to_string(&export).unwrap();

    let document = &mut driver.editor_mut().workspace.document;
    document.edit("Rename", |project, _| (project.behaviours[0].name, project.main) = ("Dine".into(), None));
    driver.command("Save as…");
    let copy = driver.give_path("trial.ethogram.json");
    driver.ctrl(Key::S);
    assert_eq!(std::fs::read_to_string(&export).unwrap(), exported);
    let exports = |path| ethogram_core::file::load(path).unwrap().exports.len();
    assert_eq!((exports(&original), exports(&copy)), (1, 0));

    driver.ctrl(Key::Z);
    assert_eq!(driver.project().behaviours[0].name, "Eat");
    assert_eq!(driver.project().exports, []);
}

#[test]
fn an_agent_too_large_for_a_games_stack_is_refused_before_a_file_is_asked_for() {
    let mut driver = Driver::with_project(crate::export_limits::large_agent());
    driver.command("Export as Rust…");
    assert!(driver.shows(crate::export_limits::REFUSAL));
}
