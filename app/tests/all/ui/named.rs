//! Named conditions, queries and variables with a value for each thing, made with no code typed.

use egui::Key;
use ethogram_core::project::{Means, ModelSource, NodeKind, Preference, Project};
use ethogram_tests::draw::{query, set, tree};

use super::driver::Driver;
use super::sentry::{at_the_condition, sentry};

#[test]
fn a_condition_is_named_where_it_stands_and_then_found_by_the_node_search() {
    let mut driver = at_the_condition();
    driver.choose("Add to True if", "and …");
    driver.choose("True if 2", "health");
    driver.choose("Add to True if", "Name this condition…");
    driver.key(Key::Escape);
    assert_eq!(driver.test_formula(), "night and health < 50", "cancelling takes it all back");
    assert!(driver.project().expressions.is_empty());

    driver.choose("Add to True if", "Name this condition…");
    driver.enter("in danger");
    assert_eq!(driver.test_formula(), "`in danger`");
    assert_eq!(driver.project().expressions[0].means, Means::Condition("night and health < 50".into()));

    driver.click("Open in danger");
    driver.click("Add a parameter");
    driver.choose("Other values for True if 2, compared with", "parameter");
    assert_eq!(driver.project().expressions[0].means, Means::Condition("night and health < parameter".into()));
    assert_eq!(driver.errors(), ["“in danger” needs a value for parameter."]);

    driver.go_to("Walk the wall");
    driver.key(Key::Space);
    driver.enter("in danger");
    let project = driver.project();
    let mut nodes = project.behaviours[0].tree().unwrap().nodes.values();
    assert!(nodes.any(|node| node.kind == NodeKind::Condition("`in danger`(1)".into())));
}

#[test]
fn a_query_is_made_from_a_target_and_scores_by_the_marked_sensor() {
    let mut driver = at_the_condition();
    driver.choose("True if", "armed");
    driver.choose("True if, thing", "New query…");
    driver.enter("threat");
    assert_eq!(driver.test_formula(), "armed(threat)");
    driver.choose("Look among", "crowd");
    driver.click("Add a filter");
    driver.choose("Filter 1", "armed");
    driver.click("Add a score");
    driver.choose("Score 1 prefers", "Nearer to");
    assert!(driver.errors().iter().all(|error| error.contains("no sensor is marked")), "{:?}", driver.errors());

    driver.go_to("spot");
    driver.click("Gives a thing’s position");
    assert!(matches!(&driver.project().model, ModelSource::Own(model) if model.sensors[4].locates));
    driver.click("threat");
    driver.click("Add a score");
    driver.choose("Score 2 prefers", "Lower");
    driver.choose("Score 2", "armed");
    driver.fill("Weight of score 2", "3");
    let scores = [(Preference::Nearer, "home", ""), (Preference::Lower, "armed(it)", "3")];
    assert_eq!(driver.project().expressions[0].means, query("crowd", &["armed(it)"], &scores));
    assert_eq!(driver.errors(), [""; 0]);
}

#[test]
fn a_variable_is_given_a_value_for_each_thing_and_set_for_one() {
    let setting = tree("Round", set("nerves", "1").with(|node| node.name = "Fret".into()));
    let mut driver = Driver::with_project(Project { behaviours: vec![setting], ..sentry() });
    driver.click("Variables and events");
    driver.click("nerves");
    driver.click("A value for each thing");
    driver.fill("Up to", "5");
    assert_eq!(driver.project().variables[0].per_thing, Some(5));

    driver.go_to("Fret");
    driver.choose("For", "bell’s sender");
    driver.choose("Other values for Value", "nerves for");
    driver.choose("Value, thing", "bell’s sender");
    driver.choose("Value", "… plus");
    assert_eq!(driver.errors(), [""; 0]);
    let project = driver.project();
    let node = project.behaviours[0].tree().unwrap().nodes.values().next().unwrap();
    let value = "nerves(bell.sender) + 1".into();
    assert_eq!(node.kind, NodeKind::Set { variable: "nerves".into(), of: "bell.sender".into(), value });
}
