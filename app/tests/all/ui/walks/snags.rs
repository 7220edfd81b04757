//! Small things on which those jobs would otherwise catch.

use egui::{Key, vec2};

use super::Driver;
use crate::ui::sentry::sentry;

fn at_the_sentry() -> Driver {
    let mut driver = Driver::with_project(sentry());
    driver.click("Sentry");
    driver
}

#[test]
fn cancelling_a_new_behaviour_leaves_all_as_it_was() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.click("Food");
    let before = driver.project();
    driver.choose("Behaviour", "New state machine…");
    driver.key(Key::Escape);
    assert_eq!(driver.project(), before);

    let mut driver = at_the_sentry();
    driver.click("State: Watching");
    driver.choose("Behaviour", "New goal tree…");
    driver.key(Key::Escape);
    assert_eq!((&*driver.project(), driver.value("Behaviour")), (&sentry(), "Round".into()));
}

#[test]
fn a_transition_can_be_drawn_from_just_outside_a_state_and_a_drop_inside_is_told_of() {
    let mut driver = at_the_sentry();
    let (watching, roused) = (driver.rect("State: Watching"), driver.rect("State: Roused"));
    driver.drag(roused.right_bottom() + vec2(3.0, -10.0), watching.center());
    assert_eq!(driver.state("Roused").transitions.len(), 2);
    driver.drag(roused.center(), watching.center());
    driver.expect_text("Moved “Roused” inside “Watching”.");
}

#[test]
fn a_diagram_that_was_seen_whole_stays_whole_in_the_small_panel() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.add_here([0.1, 0.1], "explore");
    driver.add_here([0.9, 0.9], "wander");
    driver.click("Bench tab");
    driver.click("Yard");
    let canvas = driver.rect("Canvas");
    assert!(["Action: Explore", "Action: Wander"].iter().all(|card| canvas.contains_rect(driver.rect(card))));
}

#[test]
fn what_is_added_to_a_list_is_in_view_and_takes_its_name_from_the_keyboard() {
    let mut driver = Driver::new();
    driver.click("New project");
    for (owner, button, entry, name) in [
        ("Main", "Add a variable", "", "anger"),
        ("Main", "Add a parameter", "", "reach"),
        ("Hero", "Add a property", "New property", "thirst"),
        ("Yard", "Add a measure", "New measure", "steps"),
    ] {
        driver.click(owner);
        if entry.is_empty() {
            driver.click(button)
        } else {
            driver.choose(button, entry)
        }
        driver.harness.run_steps(5);
        driver.enter(name);
        assert!(!driver.painted(name).is_empty(), "{name} is out of view");
    }
    let project = driver.project();
    let (main, hero, yard) = (&project.behaviours[0], &project.characters[0], &project.scenarios[0]);
    assert_eq!([&main.variables[0].name, &main.parameters[0].name], ["anger", "reach"]);
    assert_eq!([&hero.properties.last().unwrap().name, &yard.measures.last().unwrap().name], ["thirst", "steps"]);
}

#[test]
fn tab_comes_to_a_drop_down_before_the_switch_to_text() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.add_here([0.5, 0.5], "consume");
    driver.click("Name");
    driver.key(Key::Tab);
    driver.key(Key::Tab);
    assert!(driver.find("Target").is_focused());
}

#[test]
fn a_rule_about_somebody_who_is_not_there_is_warned_of() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.click("Add a scenario");
    driver.enter("Shop");
    driver.click("Add a rule");
    driver.expect_text("It is about “Hero”, and none is placed or spawned here.");
}

#[test]
fn why_not_says_that_a_state_runs_its_tree_only_once() {
    let mut driver = at_the_sentry();
    driver.click("Step tick");
    driver.click("Night");
    driver.click("Step tick");
    driver.click("Round");
    driver.click("Action: march");
    driver.key(Key::F3);
    driver.expect_text("“Watching” runs it only once. Set its “When it ends” to “Begin again”");
}

#[test]
fn typing_in_a_list_that_opens_upwards_leaves_the_panel_where_it_is() {
    let mut driver = at_the_sentry();
    driver.harness.set_size(vec2(1280.0, 720.0));
    driver.click("Add a scenario");
    driver.enter("Wall");
    driver.click("Bind sees");
    driver.click("Is");
    let before = driver.rect("Is");
    driver.type_text("night");
    driver.harness.run_steps(10);
    assert_eq!(driver.rect("Is"), before);
}

#[test]
fn the_palette_opens_a_sample() {
    let mut driver = Driver::new();
    driver.command("dungeon");
    assert_eq!(driver.project().main_behaviour().unwrap().name, "Goblin");
}

#[test]
fn why_says_that_a_state_is_stuck_because_its_action_found_no_way() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.click("Yard");
    driver.click("Paint walls");
    driver.drag(driver.tile(6, 1), driver.tile(6, 10));
    driver.click("Draw a zone");
    driver.drag(driver.tile(16, 4), driver.tile(18, 6));
    driver.enter("Home");
    driver.click("Hero");
    driver.choose("Behaviour", "New state machine…");
    driver.enter("Day");
    driver.add_here([0.4, 0.3], "Go home");
    driver.click("While active");
    driver.enter("move to");
    driver.choose("Target", "centre of Home");
    driver.play_to_tick(300);
    let failure = driver.arena_world().failure(ethogram_core::arena::World::placed(0));
    assert!(failure.is_some_and(|it| it.contains("no way")), "it stays over the character’s head");
    driver.click("State: Go home");
    driver.key(Key::F3);
    driver.expect_text("What “Go home” does has failed.");
    driver.expect_text("tick the character’s “Knows the layout in advance”.");
}

#[test]
fn a_character_that_lacks_a_property_which_its_behaviour_reads_is_warned_of() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.add_here([0.5, 0.2], "condition");
    driver.click("True if");
    driver.enter("distance to nearest food < 3");
    let kind = driver.project().behaviours[0].tree().unwrap().nodes.values().next().unwrap().kind.clone();
    assert_eq!(kind, ethogram_core::project::NodeKind::Condition("distance_to(nearest(Food)) < 3".into()));
    driver.click("True if");
    driver.enter("power > 10");
    driver.click("Hero");
    driver.click("Remove property 1");
    driver.click("Delete");
    let found = Vec::from_iter(ethogram_core::check(&driver.project()).into_iter().map(|it| it.message));
    assert_eq!(found, ["Hero has no property “power”, so it is always 0 in “Main”."]);

    driver.key(Key::F2);
    driver.enter("Knight");
    assert_eq!(driver.project().characters[0].name, "Knight");
}

#[test]
fn a_project_opens_with_the_scenario_that_was_last_on_show() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.click("Add a scenario");
    driver.enter("Shop");
    driver.ctrl(Key::S);
    driver.give_path("shop.ethogram.json");
    driver.command("New project");
    driver.ctrl(Key::O);
    driver.give_path("shop.ethogram.json");
    assert_eq!(driver.editor().workspace.scenario, Some(driver.project().scenarios[1].id));
}

#[test]
fn a_typed_name_makes_a_goal_and_the_word_for_no_condition_clears_one() {
    let mut driver = Driver::new();
    driver.click("New project");
    driver.add_here([0.5, 0.2], "Run him down");
    let goal = |driver: &Driver| driver.project().behaviours[0].tree().unwrap().nodes.values().next().unwrap().clone();
    let before = goal(&driver);
    assert_eq!((&*before.name, ethogram_core::words::kind_name(&before.kind)), ("Run him down", "Goal"));

    driver.click("Add a behaviour");
    driver.click("New state machine");
    driver.enter("Day");
    driver.add_here([0.25, 0.3], "Awake");
    driver.add_here([0.75, 0.3], "Asleep");
    driver.draw_transition("Awake", "Asleep");
    let plain = driver.project();
    for typed in ["not night", "always"] {
        driver.click("Only if");
        driver.enter(typed);
        assert_eq!(driver.project() == plain, typed == "always");
    }
}
