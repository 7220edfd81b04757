//! Expressions built from drop-downs, and their text form.

use egui::Key;

use super::sentry::at_the_condition;

#[test]
fn and_or_not_and_nesting_are_built_and_taken_apart() {
    let mut driver = at_the_condition();
    driver.choose("Add to True if", "and …");
    driver.choose("True if 2", "health");
    assert_eq!(driver.test_formula(), "night and health < 50");
    driver.choose("True if 2", "… or");
    driver.choose("True if 2 2", "sees Foe");
    driver.choose("True if 2 2", "not …");
    assert_eq!(driver.test_formula(), "night and (health < 50 or not sees(Foe))");
    assert!(driver.errors().is_empty());

    driver.choose("True if 1", "remove this part");
    driver.choose("True if 2, joined by", "and");
    driver.choose("Add to True if", "not all this");
    assert_eq!(driver.test_formula(), "not (health < 50 and not sees(Foe))");
    driver.ctrl(Key::Z);
    assert_eq!(driver.test_formula(), "health < 50 and not sees(Foe)");
}

#[test]
fn a_number_keeps_to_its_range_and_can_become_a_calculation() {
    let mut driver = at_the_condition();
    driver.choose("True if", "health");
    assert_eq!(driver.value("True if, compared with"), "50 %");
    driver.fill("True if, compared with", "250");
    assert_eq!(driver.test_formula(), "health < 100");
    driver.choose("Other values for True if, compared with", "nerves");
    driver.choose("True if, compared with", "… times");
    driver.fill("True if, compared with, operand 2", "2.5");
    driver.choose("True if, compared with", "greater of");
    assert_eq!(driver.test_formula(), "health < max(nerves, 1) * 2.5");
    assert!(driver.errors().is_empty());
}

#[test]
fn lists_positions_events_and_choosing_by_a_test_need_no_typing() {
    let mut driver = at_the_condition();
    driver.choose("True if", "count of");
    driver.choose("True if, things", "crowd");
    driver.click("True if, add filter");
    driver.choose("True if, filter", "armed");
    driver.choose("True if, filter, thing", "it");
    driver.choose("Other values for True if, compared with", "bell’s peals");
    assert_eq!(driver.test_formula(), "count(crowd, armed(it)) < bell.peals");

    driver.choose("True if", "x of");
    driver.choose("True if, position", "spot");
    driver.choose("True if, position, thing", "best of");
    driver.choose("True if, position, thing, things", "crowd");
    driver.choose("True if, compared with", "if … then … else");
    driver.choose("True if, compared with, if", "heard bell");
    assert_eq!(driver.test_formula(), "spot(best(crowd, yes, 1)).x < (if heard(bell) then bell.peals else 1)");
    assert_eq!(driver.errors(), [""; 0]);
}

#[test]
fn the_text_form_completes_marks_mistakes_and_agrees_with_the_drop_downs() {
    let mut driver = at_the_condition();
    driver.click("True if as text");
    driver.ctrl(Key::A);
    driver.type_text("hea");
    driver.click("health");
    driver.type_text(" >= ner");
    driver.key(Key::Tab);
    assert_eq!(driver.test_formula(), "health >= nerves");
    assert_eq!([driver.value("True if"), driver.value("True if, comparison")], ["health", "at least"]);

    driver.choose("True if, comparison", "below");
    assert_eq!(driver.value("Text of True if"), "health < nerves");
    driver.fill("Text of True if", "helth < 3");
    assert!(driver.shows("Did you mean “health”?"));
    driver.fill("Text of True if", "(health < 3");
    assert_eq!(driver.test_formula(), "(health < 3", "text that cannot be read is kept as it is");
    assert!(!driver.has("True if, comparison"));
}
