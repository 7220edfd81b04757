//! Drives, built and watched with the pointer and the keyboard.

use egui::Key;
use egui_kittest::kittest::NodeT;
use ethogram_core::project::*;
use ethogram_tests::armoury::{self, drive, drives, step};
use serde_json::json;

use super::driver::Driver;

fn open_drives(driver: &Driver) -> Drives {
    driver.editor().workspace.behaviour().unwrap().drives().unwrap().clone()
}

fn says(driver: &Driver, card: &str) -> String {
    driver.find(card).accesskit_node().description().unwrap_or_default()
}

fn walker() -> Behaviour {
    let all = [drive("Stroll", "0.6", &[step("walk", "nothing")]), drive("Flee", "0.9", &[step("run", "nothing")])];
    drives("Walker", json!({ "resources": [{ "name": "Weapons", "among": "weapons" }], "drives": all }))
}

#[test]
fn a_new_set_gets_a_drive_from_the_search() {
    let mut driver = Driver::with_project(armoury::project(vec![walker()]));
    driver.command("New set of drives");
    driver.enter("Soldier");
    driver.click("Canvas");
    driver.key(Key::Space);
    driver.enter("shoot");
    driver.enter("Fight");
    assert!(driver.has("Drive: Fight") && driver.has("Wire: Fight → Hands"), "{:?}", driver.labels());
    assert_eq!(ethogram_core::check(&driver.project()), []);
}

#[test]
fn a_resource_variable_is_wired_and_then_built_from_drop_downs() {
    let mut driver = Driver::with_project(armoury::project(vec![walker()]));
    driver.drag(driver.rect("Add a wire from Flee").center(), driver.rect("Resource: Weapons").center());
    assert!(driver.has("Wire: Flee → Weapons"));
    driver.click("Add a required property");
    driver.choose("Required property 1", "is carried");
    let need = open_drives(&driver).drives[1].needs[0].clone();
    assert_eq!((need.name.as_str(), &need.required[..]), ("weapon", &["is_carried(it)".into()][..]));
    (0..3).for_each(|_| driver.ctrl(Key::Z));
    assert_eq!(open_drives(&driver), *walker().drives().unwrap());
}

#[test]
fn an_inherited_drive_is_shown_excluded_overridden_and_inherited_again() {
    let mut driver = Driver::with_project(armoury::project(vec![drives("Guard", json!({})), walker()]));
    driver.choose("Extends", "Walker");
    assert!(says(&driver, "Drive: Flee").starts_with("inherited from Walker"));
    driver.click("Drive: Flee");
    driver.click("Excluded");
    assert!(says(&driver, "Drive: Flee").contains("excluded"));
    driver.click("Override");
    assert_eq!((open_drives(&driver).drives.len(), open_drives(&driver).excluded.len()), (1, 0));
    driver.click("Inherit it again");
    assert!(open_drives(&driver).drives.is_empty() && driver.has("Drive: Flee"));
}

#[test]
fn a_run_shows_who_holds_what_and_who_waits() {
    let mut driver = Driver::with_project(armoury::project(vec![walker()]));
    driver.command("Step tick");
    assert!(
        says(&driver, "Drive: Stroll").ends_with("waits for Legs, held by Flee"),
        "{}",
        says(&driver, "Drive: Stroll")
    );
    assert!(says(&driver, "Resource: Legs").ends_with("held by Flee"));
}

#[test]
fn a_threshold_is_typed_or_made_a_parameter() {
    let mut driver = Driver::with_project(armoury::project(vec![walker()]));
    let threshold =
        |driver: &Driver| open_drives(driver).drives.into_iter().find(|it| it.name == "Flee").unwrap().threshold;
    driver.click("Drive: Flee");
    driver.fill("Threshold", "0.3");
    assert_eq!(threshold(&driver).fixed(), Some(0.3));
    driver.choose("Other values for Threshold", "Make it a parameter…");
    driver.enter("nerve");
    assert_eq!(threshold(&driver).to_formula().0, "nerve");
    assert_eq!(driver.project().behaviours[0].parameters[0].default.0, "0.3");
}
