//! A boss of three phases for a game of the designer's own: made, tried, broken, mended, tested and exported.

use egui::Key;
use ethogram_core::arena::World;
use ethogram_runtime::Program;

use super::Driver;

/// Each with its goal tree and the action of that.
const PHASES: [(&str, &str, &str); 3] =
    [("Calm", "Stalk", "Breathe fire"), ("Angry", "Call for help", "Summon"), ("Enraged", "Rampage", "Charge")];
const STATES: [&str; 3] = ["Calm", "Angry", "Enraged"];
const DRAGON: &str = "Dragon 1";
const TEST: &str = "Enraged is entered";

fn describe_the_game(driver: &mut Driver) {
    driver.click("New sensor");
    driver.enter("Player near");
    driver.click("New sensor");
    driver.enter("Health");
    driver.choose("Gives", "Number");
    driver.click("Limited");
    for (.., action) in PHASES {
        driver.click("New action");
        driver.enter(action);
    }
}

/// From the top down: each phase makes its goal tree as it comes to need it.
fn draw_the_boss(driver: &mut Driver) {
    driver.click("Add a behaviour");
    driver.click("New state machine");
    driver.enter("Boss");
    for ((phase, tree, action), at) in PHASES.into_iter().zip([[0.25, 0.2], [0.75, 0.3], [0.4, 0.75]]) {
        driver.add_here(at, phase);
        driver.choose("While active", "Runs a behaviour");
        driver.choose("Behaviour", "New goal tree…");
        driver.enter(tree);
        driver.add_here([0.5, 0.2], "goal");
        driver.enter("Fight");
        for (socket, search) in [("Add a condition to Fight", "player near"), ("Add an action to Fight", action)] {
            driver.click(socket);
            driver.enter(search);
        }
        driver.click("Go to Boss");
    }
    for (from, to, health) in [("Calm", "Angry", "health<60"), ("Angry", "Enraged", "health below 30")] {
        driver.draw_transition(from, to);
        driver.click("Only if");
        driver.enter(health);
    }
    driver.click("Silence");
}

fn try_on_the_bench(driver: &mut Driver) {
    driver.click("Step tick");
    driver.click("Player near");
    for ((.., action), health) in PHASES.into_iter().zip(["90", "50", "10"]) {
        driver.fill("Health", health);
        driver.click("Step tick");
        let running = driver.labels().into_iter().filter(|label| label.starts_with("Succeed: "));
        assert_eq!(Vec::from_iter(running), [format!("Succeed: {action}")]);
    }
    assert_eq!(driver.states_of("Boss"), STATES);
    driver.click("Reset the run");
    driver.click("Step tick");
    assert_eq!(driver.states_of("Boss"), ["Calm"]);
}

/// The dragon loses 20 health a second.
fn stage_the_lair(driver: &mut Driver) {
    driver.click("Add a scenario");
    driver.enter("Lair");
    driver.place_new_character("Player", [11, 5]);
    driver.place_new_character("Dragon", [5, 5]);
    driver.choose("Behaviour", "Boss");
    driver.choose("Add a property", "Health");
    driver.fill("Changes by", "-20");

    driver.expect_text("Set by hand until bound: Player near, Breathe fire, Summon and 1 more");
    driver.click("Bind…");
    driver.choose("Is", "sees Player");
    driver.click("Bind…");
    driver.choose("Is", "Takes time");
    driver.click("Game model");
    driver.click("Timeline tab");
    driver.click("Dragon");
    driver.click("Summon");
    driver.choose("Is", "Takes time");
    driver.click("Charge");
    driver.choose("Is", "Move to");
    driver.choose("Target", "nearest Player");
    driver.click("Arena tab");
    assert!(!driver.shows("until bound"));
}

fn set_the_last_change(driver: &mut Driver, comparison: &str, health: &str) {
    driver.click("Transition: Angry → Enraged");
    driver.choose("Only if, comparison", comparison);
    driver.fill("Only if, compared with", health);
}

/// The verdict, as the Tests panel words it.
fn await_verdict(driver: &mut Driver, verdict: &str) {
    driver.wait_until(verdict, |driver| driver.has("Run the tests") && !driver.painted(verdict).is_empty());
}

#[test]
fn a_boss_is_made_tried_broken_explained_mended_tested_and_exported() {
    let mut driver = Driver::new();
    driver.click("New project for my game");
    describe_the_game(&mut driver);
    draw_the_boss(&mut driver);
    assert_eq!(ethogram_core::check(&driver.project()), []);
    try_on_the_bench(&mut driver);

    stage_the_lair(&mut driver);
    driver.play_to_tick(300);
    let lane = driver.lane_of(DRAGON);
    assert_eq!(driver.states_of(DRAGON), STATES);
    assert!(lane[1].1.abs_diff(101) <= 1 && lane[2].1.abs_diff(176) <= 1, "{lane:?}");
    let [player, dragon] = [0, 1].map(|placed| driver.arena_world().body(World::placed(placed)).unwrap().figure.at);
    assert!(dragon.distance(player) < 1.0, "it has not charged");

    driver.click("Reset the run");
    driver.click("Boss");
    set_the_last_change(&mut driver, "above", "70");
    driver.play_to_tick(201);
    assert_eq!(driver.states_of(DRAGON), STATES[..2]);
    driver.click("State: Enraged");
    driver.key(Key::F3);
    driver.expect_text("Why is Dragon 1 not in “Enraged”?");
    driver.expect_text("“Angry → Enraged” was not taken, because it needs Health above 70, and Health was 20.");

    driver.click("Add a test that this happens by now");
    await_verdict(&mut driver, "failed");
    driver.expect_text("The run ended before this happened for Dragon 1.");
    set_the_last_change(&mut driver, "below", "30");
    driver.click("Run the tests");
    await_verdict(&mut driver, "passed");
    let project = driver.project();
    assert_eq!(Vec::from_iter(project.tests.iter().map(|test| &test.name)), [TEST]);

    let program = ethogram_core::compile::compile(&project, None).unwrap();
    assert_eq!(program.name(), "Boss");
    assert_eq!(Program::from_json(&driver.export("Export as JSON…", "boss.json")).unwrap(), program);
    assert_eq!(driver.export("Export as Rust…", "boss.rs"), ethogram_codegen::to_rust(&program));
}
