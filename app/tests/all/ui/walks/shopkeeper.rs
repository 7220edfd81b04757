//! A shopkeeper who sweeps, greets a customer, chases a thief and goes home at night, in a new map.

use egui::Key;
use ethogram_core::arena::World;
use ethogram_core::project::stage::Tile;

use super::Driver;

const KEEPER: &str = "Shopkeeper 1";
const NIGHTFALL: u32 = 1000;

/// A shop with a door in its right wall, a street outside, and a home across it.
fn build_the_shop(driver: &mut Driver) {
    driver.click("Add a scenario");
    driver.enter("Shop");
    driver.expect_text("Nobody is here");
    driver.click("Paint walls");
    driver.drag(driver.tile(9, 1), driver.tile(9, 4));
    driver.drag(driver.tile(9, 7), driver.tile(9, 10));
    for (name, from, to) in [("Floor", [1, 1], [8, 10]), ("Home", [16, 8], [18, 10])] {
        driver.click("Draw a zone");
        driver.drag(driver.tile(from[0], from[1]), driver.tile(to[0], to[1]));
        driver.enter(name);
    }
    driver.place_new_character("Shopkeeper", [4, 5]);
    driver.place_new_character("Customer", [17, 2]);
    driver.click("Add a character");
    driver.enter("Thief");
    driver.expect_text("Nobody here acts");

    driver.click("Scenario settings");
    driver.click("Add a rule");
    driver.choose("Occasion", "after");
    driver.choose("Add an effect to rule 1", "Spawn");
    driver.choose("Character to spawn", "Thief");
    driver.choose("Zone to spawn in", "Floor");
    driver.click("Add a rule");
    driver.choose("Who", "Thief");
    driver.choose("What it touches", "Shopkeeper");
    driver.choose("Add an effect to rule 2", "Remove");
}

fn draw_the_keeper(driver: &mut Driver) {
    driver.click("Shopkeeper");
    driver.choose("Behaviour", "New state machine…");
    driver.enter("Keep shop");
    for (name, at, action, setting) in [
        ("Sweep", [0.25, 0.2], "wander", Some(("Zone", "floor"))),
        ("Greet", [0.8, 0.2], "say", None),
        ("Chase", [0.8, 0.75], "move to", Some(("Target", "nearest thief"))),
        ("Go home", [0.25, 0.75], "move to", Some(("Target", "home"))),
    ] {
        driver.add_here(at, action);
        driver.fill("Name", name);
        if let Some((drop_down, search)) = setting {
            driver.click(drop_down);
            driver.enter(search);
        }
    }
    for (to, search) in [("Go home", "night"), ("Chase", "sees thief"), ("Greet", "sees customer")] {
        driver.draw_transition("Sweep", to);
        driver.click("Only if");
        driver.enter(search);
    }
    driver.draw_transition("Greet", "Sweep");
    driver.choose("Trigger", "After a delay");
    driver.draw_transition("Chase", "Sweep");
    driver.choose("Trigger", "When what it does ends");
    driver.draw_transition("Go home", "Sweep");
    driver.click("Only if");
    driver.enter("not night");

    driver.expect_text("it is always day in every scenario");
    driver.click("Add nights");
}

fn draw_the_customer(driver: &mut Driver) {
    driver.click("Add a behaviour");
    driver.click("New goal tree");
    driver.enter("Come in");
    driver.choose("Run by", "Customer");
    driver.add_here([0.5, 0.2], "move to");
    driver.choose("Target", "centre of Floor");
}

fn keeper_at(driver: &mut Driver, tick: u32) -> Tile {
    driver.fill("Go to tick", &tick.to_string());
    driver.arena_world().body(World::placed(0)).unwrap().figure.at.tile()
}

fn thieves(driver: &Driver) -> usize {
    let world = driver.arena_world();
    world.bodies().iter().filter(|body| world.label(body.figure.id).starts_with("Thief")).count()
}

#[test]
fn a_shopkeeper_sweeps_greets_chases_and_goes_home_at_night() {
    let mut driver = Driver::new();
    driver.click("New project");
    build_the_shop(&mut driver);
    draw_the_keeper(&mut driver);
    draw_the_customer(&mut driver);
    assert_eq!(ethogram_core::check(&driver.project()), []);
    assert_eq!(driver.project().main_behaviour().unwrap().name, "Keep shop");
    assert_eq!(driver.project().characters[0].behaviour, None, "the Hero was not asked to keep shop");

    // Drawn in the obvious way, the greeting never ends. The editor says so, and what to do.
    driver.click("Keep shop");
    driver.choose("Speed of the run", "16×");
    driver.play_to_tick(475);
    driver.click("State: Sweep");
    driver.key(Key::F3);
    driver.expect_text("and left at once.");
    driver.expect_text("keeps going back to “Greet”: “Sweep” is left as soon as it is entered. To react once");
    driver.click("Transition: Sweep → Greet");
    driver.choose("Only if", "notices Customer");

    driver.click("Reset the run");
    driver.play_to_tick(1600);
    let lane = driver.lane_of(KEEPER);
    let began = |state: &str| lane.iter().find(|stretch| stretch.0 == state).unwrap().1;
    assert_eq!(driver.states_of(KEEPER), ["Sweep", "Greet", "Sweep", "Chase", "Sweep", "Go home", "Sweep"]);
    assert!((NIGHTFALL..NIGHTFALL + 2).contains(&began("Go home")), "{lane:?}");

    let swept = [1, 50, 100, 900].map(|tick| keeper_at(&mut driver, tick));
    assert!(swept.iter().all(|tile| tile.0 <= 8) && swept.windows(2).all(|pair| pair[0] != pair[1]), "{swept:?}");
    keeper_at(&mut driver, began("Greet") + 1);
    assert_eq!(driver.arena_world().speech(World::placed(0)), Some("Hello"));
    keeper_at(&mut driver, began("Chase"));
    assert_eq!(thieves(&driver), 1);
    assert_eq!((keeper_at(&mut driver, 1490), thieves(&driver)), (Tile(17, 9), 0));
    driver.expect_text("Night");
}
