//! The tour, followed as a newcomer would follow it.

use egui::{Key, vec2};

use super::driver::Driver;

const POINTS_AT: &str = "The tour points at ";

fn on_tour() -> Driver {
    let mut driver = Driver::new();
    driver.harness.set_size(vec2(1280.0, 720.0));
    driver.settle();
    driver.click("Take the tour");
    driver
}

fn pointed_at(driver: &mut Driver) -> String {
    driver.settle();
    let labels = driver.labels();
    let control = labels.iter().find_map(|label| label.strip_prefix(POINTS_AT));
    control.unwrap_or_else(|| panic!("the tour points at nothing among {labels:#?}")).to_owned()
}

fn step(driver: &Driver) -> Option<usize> {
    driver.labels().iter().find_map(|label| label.strip_prefix("Step ")?.split_once(" of ")?.0.parse().ok())
}

/// Clicks inside the tour's ring, wherever that is. It knows nothing of the steps, and types only names.
fn follow(driver: &mut Driver) {
    let control = pointed_at(driver);
    let ring = driver.rect(&format!("{POINTS_AT}{control}")).center();
    match control.as_str() {
        "New name" => driver.enter(if step(driver) == Some(1) { "Eat food" } else { "Go to food" }),
        "Canvas" => driver.double_click_at(ring),
        _ => driver.click_at(ring),
    }
}

fn follow_until(driver: &mut Driver, done: impl Fn(&Driver) -> bool) {
    for _ in 0..40 {
        if done(driver) {
            return;
        }
        follow(driver);
    }
    panic!("the tour goes round in circles at {}: {:#?}", pointed_at(driver), driver.labels());
}

fn meals(driver: &Driver) -> f64 {
    driver.editor().workspace.run.world().unwrap().measures()[0].1
}

fn watch_the_meal(driver: &mut Driver) {
    assert!(driver.has("Pause") && !driver.has("Finish"));
    driver.wait_until("the end of the tour", |driver| driver.has("Finish"));
    assert_eq!(meals(driver), 1.0);
    assert_eq!(driver.editor().workspace.findings.all(), []);
}

#[test]
fn clicking_where_it_points_ends_with_all_the_food_eaten() {
    let mut driver = on_tour();
    for number in 1..=10 {
        assert_eq!(step(&driver), Some(number));
        follow_until(&mut driver, |driver| step(driver) != Some(number) || driver.has("Pause"));
    }
    watch_the_meal(&mut driver);
    driver.click("Finish");
    assert!(!driver.shows("Done:"));
    driver.editor_mut().workspace.run.speed = 16.0;
    driver.wait_until("the food that is out of sight", |driver| meals(driver) == 3.0);
}

/// Presses what the line "By keyboard" says, and nothing else.
fn press_as_told(driver: &mut Driver) {
    let labels = driver.labels();
    let keys = labels.iter().find_map(|label| label.strip_prefix("By keyboard: ")).unwrap();
    let quoted = |words: &str| words.split(['“', '”']).nth(1).unwrap().to_owned();
    for words in keys.split(", ") {
        match words {
            "Ctrl+1" => driver.ctrl(Key::Num1),
            "Ctrl+2" => driver.ctrl(Key::Num2),
            _ if words.starts_with("type ") => driver.type_text(&quoted(words)),
            _ if words.starts_with("choose ") => driver.enter(&words["choose ".len()..]),
            _ if words.starts_with("the arrows") => {
                let is_selected = |driver: &Driver| {
                    let workspace = &driver.editor().workspace;
                    let nodes = &workspace.behaviour().unwrap().tree().unwrap().nodes;
                    workspace.selection.iter().any(|id| nodes[id].name == quoted(words))
                };
                if !is_selected(driver) {
                    driver.key(Key::ArrowUp);
                }
                assert!(is_selected(driver), "{words}");
            }
            _ if words.starts_with("Tab to ") => driver.tab_to(&words["Tab to ".len()..]),
            _ => driver.key(Key::from_name(words).unwrap_or_else(|| panic!("there is no key {words:?}"))),
        }
    }
}

#[test]
fn the_keys_that_it_names_are_enough() {
    let mut driver = Driver::new();
    driver.key(Key::F1);
    for _ in 0..13 {
        match step(&driver) {
            Some(1) if driver.has("New name") => driver.enter("Eat food"),
            Some(4) if driver.has("New name") => driver.enter("Go to food"),
            _ => press_as_told(&mut driver),
        }
    }
    watch_the_meal(&mut driver);
}

#[test]
fn it_follows_undo_and_leads_back_from_detours() {
    let mut driver = on_tour();
    follow_until(&mut driver, |driver| step(driver) == Some(4));
    driver.ctrl(Key::Z);
    assert_eq!(step(&driver), Some(3));

    driver.click("Hero");
    assert!(pointed_at(&mut driver).starts_with("Action: Consume"));
    driver.click("Game model tab");
    assert_eq!(pointed_at(&mut driver), "Diagram tab");
    driver.command("New state machine");
    driver.enter("Aside");
    assert_eq!(pointed_at(&mut driver), "Eat");
    driver.ctrl(Key::Z);
    driver.ctrl(Key::Z);
    driver.right_click("Food");
    driver.click("Rename…");
    driver.enter("Apple");
    assert!(driver.shows("set Target to “nearest Apple”"));
    follow_until(&mut driver, |driver| step(driver) == Some(4));

    driver.click("Add a condition to Eat food");
    driver.enter("wait");
    assert!(driver.shows("stands where Goal goes") && pointed_at(&mut driver).starts_with("Wait: "));
    driver.key(Key::Delete);
    driver.right_click("Yard");
    driver.click("Delete…");
    assert!(driver.shows("Undo your last change"));
    driver.ctrl(Key::Z);

    follow_until(&mut driver, |driver| step(driver) == Some(8));
    driver.click("Arena tab");
    driver.click("Play");
    driver.wait_until("an early meal", |driver| meals(driver) > 0.0);
    driver.click("Pause");
    follow_until(&mut driver, |driver| step(driver) == Some(10));
    assert_eq!(pointed_at(&mut driver), "Reset the run", "a meal by half a tree does not end the tour");
    follow_until(&mut driver, |driver| driver.has("Pause"));
    watch_the_meal(&mut driver);
}

#[test]
fn leaving_keeps_the_work_and_help_starts_it_again() {
    let mut driver = on_tour();
    follow_until(&mut driver, |driver| step(driver) == Some(2));
    let drawn = driver.project();
    driver.click("Leave the tour");
    assert!(step(&driver).is_none() && !driver.shows(POINTS_AT) && driver.project() == drawn);

    driver.click("Help");
    driver.click("Take the tour");
    assert_eq!(driver.project(), drawn, "it asks before it drops the work");
    driver.click("Don’t save");
    assert_eq!((step(&driver), pointed_at(&mut driver).as_str()), (Some(1), "Canvas"));

    driver.harness.run_steps(40);
    let delay = driver.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
    assert_eq!(delay, std::time::Duration::MAX, "a tour that waits asks for no frames");
}
