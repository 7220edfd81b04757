//! The game model, inside the project and in a file of its own.

use egui::Key;
use ethogram_core::file;
use ethogram_core::project::*;

use super::driver::Driver;
use super::sentry::{at_the_condition, model};

#[test]
fn an_own_model_is_built_from_nothing_and_feeds_the_drop_downs() {
    let mut driver = Driver::new();
    driver.click("New project for my game");
    driver.click("Variables and events");
    driver.click("New sensor");
    driver.enter("ammo");
    driver.choose("Gives", "Whole number");
    driver.click("Limited");
    driver.fill("Most", "6");
    driver.click("New action");
    driver.enter("fire");
    driver.click("Add a parameter");
    driver.fill("Name", "spread");
    let model = driver.project().game_model().into_owned();
    assert_eq!(
        model.sensors,
        [Sensor { name: "ammo".into(), ty: Type::Whole, range: Some(Range(0.0, 6.0)), ..Sensor::default() }]
    );
    assert_eq!(
        (&*model.actions[0].name, &model.actions[0].parameters[..]),
        ("fire", &[Parameter::new("spread", Type::Number)][..])
    );

    driver.ctrl(Key::Num1);
    driver.key(Key::Space);
    driver.enter("condition");
    driver.choose("True if", "ammo");
    assert_eq!(driver.value("True if, compared with"), "3");
}

#[test]
fn the_arenas_model_can_be_added_to_but_not_edited() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.go_to("touching");
    assert!(driver.shows("Whether it is touching one."));
    assert!(!driver.has("Delete this sensor"));

    driver.click("New sensor");
    driver.enter("ammo");
    driver.choose("Gives", "Whole number");
    assert_eq!(driver.project().model, ModelSource::Arena);
    assert_eq!(
        driver.project().additions.sensors,
        [Sensor { name: "ammo".into(), ty: Type::Whole, ..Sensor::default() }]
    );

    driver.choose("Where the game model comes from", "Start my own from a copy of this");
    let copy = driver.project();
    assert_eq!(copy.bindings.sensors.len() + 1, copy.own_model().sensors.len(), "only ammo is unbound");

    driver.click("New sensor");
    driver.enter("Is Night");
    driver.click("Bind 1 by name");
    assert_eq!(driver.project().bindings.sensors["Is Night"].0, "is_night");
}

#[test]
fn renaming_follows_every_use_and_deleting_lists_them_first() {
    let mut driver = at_the_condition();
    driver.click("Game model");
    driver.click("night");
    driver.click("Variables and events");
    driver.fill("Name", "health");
    assert_eq!(driver.test_formula(), "night", "a name that is taken is refused");
    driver.fill("Name", "after dark");
    assert_eq!(driver.test_formula(), "`after dark`");

    driver.click("Delete this sensor");
    assert!(driver.has("Round › Test"));
    driver.key(Key::Enter);
    assert_eq!(driver.project().game_model().sensors.len(), model().sensors.len(), "Enter takes the safe way");
    driver.click("Delete this sensor");
    driver.click("Delete");
    assert_eq!(driver.errors(), ["There is no sensor or variable called “after dark”."]);
}

fn with_model_file() -> (Driver, std::path::PathBuf) {
    let mut driver = at_the_condition();
    driver.click("Game model");
    driver.choose("Where the game model comes from", "Move it to a file of its own…");
    let path = driver.give_path("castle.model.json");
    driver.ctrl(Key::S);
    driver.give_path("sentry.ethogram.json");
    (driver, path)
}

#[test]
fn a_model_file_is_reloaded_and_what_no_longer_fits_stays() {
    let (mut driver, path) = with_model_file();
    assert!(matches!(&driver.project().model, ModelSource::File { path, .. } if path == "castle.model.json"));
    let mut without_night = model();
    without_night.sensors.remove(0);
    file::save_model(&without_night, &path).unwrap();
    driver.wait_until("the reload", |driver| !driver.errors().is_empty());
    driver.go_to("Test");
    assert_eq!((driver.test_formula(), driver.value("True if")), ("night".into(), "night".into()));
    assert!(!driver.editor().workspace.document.is_dirty());

    std::fs::write(&path, "{ cut off").unwrap();
    driver.wait_until("the notice", |driver| driver.shows("cannot be read"));
    driver.ctrl(Key::S);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "{ cut off");
    file::save_model_over(&model(), &path).unwrap();
    driver.wait_until("the repair", |driver| driver.errors().is_empty());
}

#[test]
fn edits_to_a_model_file_are_saved_but_never_over_anothers_unasked() {
    let (mut driver, path) = with_model_file();
    driver.click("New action");
    driver.enter("salute");
    driver.ctrl(Key::S);
    assert_eq!(file::load_model(&path).unwrap().actions[2].name, "salute");

    driver.click("Can fail");
    let theirs = GameModel { name: "Theirs".into(), ..model() };
    file::save_model(&theirs, &path).unwrap();
    driver.wait_until("the question", |driver| driver.has("Keep mine"));
    driver.click("Keep mine");
    driver.ctrl(Key::S);
    assert_eq!(file::load_model(&path).unwrap(), theirs);
    driver.click("Overwrite");
    assert!(file::load_model(&path).unwrap().actions[2].can_fail);
}

#[test]
fn watch_says_what_would_keep_an_agent_awake_until_the_game_reports_it() {
    use ethogram_tests::draw::{self, condition, sensor, tree};

    let model = GameModel { sensors: vec![sensor("night", Type::YesNo)], ..GameModel::default() };
    let mut driver = Driver::with_project(draw::project(model, vec![tree("Main", condition("night"))]));
    driver.click("Step tick");
    driver.click("Watch tab");
    assert!(driver.shows("It would stay awake to poll “night”."));
    driver.click("Timeline tab");
    driver.click("Game model");
    driver.click("night");
    driver.click("The game reports its changes");
    driver.click("Watch tab");
    driver.wait_until("the edit to reach the run", |driver| driver.shows("It would sleep, waiting for “night”."));
}
