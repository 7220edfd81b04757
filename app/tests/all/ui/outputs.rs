//! Declaring outputs, putting them into variables, and giving them on the bench.

use ethogram::editor::Panel;
use ethogram_core::project::*;
use ethogram_tests::shelter::shelter;

use super::driver::Driver;

#[test]
fn an_output_is_declared_and_put_into_a_new_variable_of_its_type() {
    let mut driver = Driver::with_project(shelter());
    driver.click("Game model");
    driver.click("go_to");
    driver.click("Add an output");
    driver.enter("arrival");
    driver.choose("Gives", "Position");
    assert_eq!(driver.project().game_model().actions[1].outputs, [Parameter::new("arrival", Type::Position)]);

    select(&mut driver, "go_to");
    driver.choose("Put arrival into", "New variable…");
    driver.enter("last stop");
    assert_eq!(driver.project().variables[1].ty, Type::Position);
    assert_eq!(driver.errors(), [""; 0]);
    assert!(!driver.painted("puts arrival into last stop").is_empty());
    let mentions = |driver: &Driver, name: &str| driver.labels().iter().filter(|label| *label == name).count();
    let before = mentions(&driver, "Safety");
    driver.click("Put arrival into");
    assert_eq!(mentions(&driver, "Safety"), before, "a number cannot take a position");
    driver.click("nowhere");
    assert!(driver.painted("puts arrival into last stop").is_empty());
}

#[test]
fn a_call_whose_output_is_no_longer_given_is_marked_and_can_be_mended() {
    let mut driver = Driver::with_project(shelter());
    let scout = driver.project().behaviours[1].id;
    driver.editor_mut().workspace.reveal(scout, None);
    driver.settle();
    driver.click("found");
    driver.click("Give it to the caller");
    assert_eq!(driver.errors(), ["“Scout” has no output called “found”."]);
    select(&mut driver, "Ask");
    driver.click("Remove found");
    assert_eq!(driver.errors(), [""; 0]);
}

#[test]
fn the_bench_gives_the_outputs_that_are_set_there() {
    let mut driver = Driver::with_project(shelter());
    driver.editor_mut().workspace.show(Panel::Bench);
    driver.settle();
    driver.choose("Find cover: spot", "thing 3");
    driver.click("Step tick");
    driver.click("Succeed: Find cover");
    driver.click("Step tick");
    assert!(driver.has("Succeed: Go to thing 3, 5"), "{:?}", driver.labels());
}

fn select(driver: &mut Driver, name: &str) {
    let project = driver.project();
    let hide = &project.behaviours[0];
    let part = hide.parts().find(|part| part.name() == Some(name)).map(Part::id);
    driver.editor_mut().workspace.reveal(hide.id, part);
    driver.settle();
}
