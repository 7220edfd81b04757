//! Drawing, running, saving and exporting, from an empty project.

use egui::Key;
use ethogram::editor::Light;
use ethogram_core::project::{Behaviour, Id};
use ethogram_core::words::Words;
use ethogram_runtime::Program;

use super::driver::Driver;

impl Driver {
    /// The text of the file that an entry of the Export menu writes.
    pub fn export(&mut self, entry: &str, name: &str) -> String {
        self.click("Export…");
        self.click(entry);
        std::fs::read_to_string(self.give_path(name)).unwrap()
    }
}

fn add_at(driver: &mut Driver, socket: &str, search: &str) {
    driver.click(socket);
    driver.enter(search);
}

fn add_goal_at(driver: &mut Driver, socket: &str, name: &str) {
    add_at(driver, socket, "goal");
    driver.enter(name);
}

fn add_on_canvas(driver: &mut Driver, across: f32, search: &str, name: &str) {
    driver.click_at(driver.rect("Canvas").lerp_inside(egui::vec2(across, 0.15)));
    driver.key(Key::Space);
    driver.enter(search);
    driver.enter(name);
}

fn continue_until(driver: &mut Driver, condition: &str) {
    driver.click("Continuous");
    driver.choose("Until", condition);
}

/// She's "Eat": when hungry, search for food, go to it and consume it.
fn draw_eat(driver: &mut Driver) {
    driver.fill("Name", "Eat");
    add_on_canvas(driver, 0.6, "goal", "Eat food");
    add_at(driver, "Add an action to Eat food", "consume");
    driver.choose("Target", "nearest Food");

    add_at(driver, "Add a condition to Eat food", "and");
    add_at(driver, "Add a child to AND", "condition");
    driver.choose("True if", "power");
    driver.fill("True if, compared with", "60");
    add_goal_at(driver, "Add a child to AND", "Go to food");
    add_at(driver, "Add an action to Go to food", "move to");
    driver.choose("Target", "nearest Food");
    continue_until(driver, "touching Food");

    add_goal_at(driver, "Add a condition to Go to food", "Search for food");
    driver.command("Tidy");
    add_at(driver, "Add an action to Search for food", "explore");
    continue_until(driver, "sees Food");
}

/// Awake, which holds Waking and Foraging; and Asleep.
fn draw_mind(driver: &mut Driver) {
    driver.click("Add a behaviour");
    driver.click("New state machine");
    driver.enter("Mind");
    add_on_canvas(driver, 0.25, "state", "Awake");
    add_on_canvas(driver, 0.75, "state", "Asleep");
    driver.drag(driver.rect("Add a transition from Awake").center(), driver.rect("State: Asleep").center());
    driver.choose("Only if", "power");
    driver.choose("Only if, comparison", "above");
    driver.fill("Only if, compared with", "95");

    driver.click("State: Awake");
    driver.key(Key::Enter);
    add_on_canvas(driver, 0.25, "state", "Waking");
    add_on_canvas(driver, 0.75, "state", "Foraging");
    driver.choose("While active", "Runs a behaviour");
    driver.choose("Behaviour", "Eat");
    driver.choose("When it ends", "Begin again");
    driver.drag(driver.rect("Add a transition from Waking").center(), driver.rect("State: Foraging").center());
    driver.choose("Trigger", "After a delay");
    driver.fill("Delay", "0.5");
}

fn light(driver: &Driver, behaviour: &str, name: &str) -> Option<Light> {
    let project = driver.project();
    let behaviour: &Behaviour = project.behaviour_named(behaviour).unwrap();
    let named = |id: &&Id| Words::plain().part(behaviour, **id).is_some_and(|own| own == name);
    driver.editor().workspace.run.light(behaviour.id, *behaviour.layout.keys().find(named).unwrap())
}

fn meals(driver: &Driver) -> f64 {
    driver.editor().workspace.run.world().unwrap().measures()[0].1
}

#[test]
fn a_designer_draws_plays_steps_saves_reopens_and_exports() {
    let mut driver = Driver::new();
    driver.click("New project");
    draw_eat(&mut driver);
    draw_mind(&mut driver);
    driver.click("Hero");
    driver.choose("Behaviour", "Mind");
    let errors: Vec<_> = driver.editor().workspace.findings.all().iter().filter(|it| it.is_error()).collect();
    assert!(errors.is_empty(), "{errors:#?}");

    driver.click("Step node");
    assert!(driver.shows("“Awake” is entered"));
    assert_eq!((light(&driver, "Mind", "Awake"), light(&driver, "Mind", "Waking")), (Some(Light::Running), None));
    driver.click("Step node");
    assert_eq!(light(&driver, "Mind", "Waking"), Some(Light::Running));
    driver.click("Step tick");
    assert!(driver.shows("Tick 2"));

    assert_eq!(meals(&driver), 0.0);
    driver.click("Play");
    driver.wait_until("a meal", |driver| meals(driver) > 0.0);
    driver.click("Pause");
    assert_eq!((light(&driver, "Mind", "Foraging"), light(&driver, "Mind", "Waking")), (Some(Light::Running), None));

    let drawn = driver.project();
    driver.ctrl(Key::S);
    driver.give_path("hungry");
    driver.ctrl(Key::W);
    driver.click("Open…");
    driver.give_path("hungry.ethogram.json");
    assert_eq!(driver.project(), drawn);

    driver.click("Mind");
    let (rust, json) = (driver.export("Export as Rust…", "mind.rs"), driver.export("Export as JSON…", "mind.json"));
    let program = ethogram_core::compile::compile(&drawn, Some("Mind")).unwrap();
    assert_eq!(Program::from_json(&json).unwrap(), program);
    assert_eq!(rust, ethogram_codegen::to_rust(&program));
    assert!(rust.contains("fn consume") && rust.contains("Foraging"));
}
