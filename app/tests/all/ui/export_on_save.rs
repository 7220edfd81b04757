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
