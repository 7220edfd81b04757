//! Extracting, inlining and composing from the menus.

use super::*;

fn behaviour_names(driver: &Driver) -> Vec<String> {
    driver.project().behaviours.iter().map(|behaviour| behaviour.name.clone()).collect()
}

fn from_menu(driver: &mut Driver, card: &str, entry: &str) {
    driver.right_click(card);
    driver.click(entry);
}

#[test]
fn a_branch_is_extracted_composed_with_and_inlined() {
    let mut driver = open_tree("((Lost, Find, Look), Eat, Chew)");
    let size = |driver: &Driver| driver.open_behaviour().tree().unwrap().nodes.len();
    driver.undoably(|driver| from_menu(driver, "Goal: Find", "Extract as a behaviour"));
    assert_eq!((behaviour_names(&driver), size(&driver)), (vec!["Eat".into(), "Find".into()], 3));

    driver.undoably(|driver| {
        from_menu(driver, "Action: Chew", "Replace with a goal tree…");
        driver.enter("Find");
    });
    assert_eq!(size(&driver), 5);

    driver.undoably(|driver| from_menu(driver, "Call: Find", "Inline the called behaviour"));
    assert_eq!((behaviour_names(&driver), size(&driver)), (vec!["Eat".into()], 7));
}

#[test]
fn a_state_is_extracted_and_inlined_and_two_behaviours_are_composed_in_order() {
    let mut driver = Driver::with_project(guard());
    let size = |driver: &Driver| driver.open_behaviour().machine().unwrap().states.len();
    driver.undoably(|driver| from_menu(driver, "State: Alert", "Extract as a behaviour"));
    assert_eq!((behaviour_names(&driver).pop(), size(&driver)), (Some("Alert".into()), 3));
    driver.undoably(|driver| from_menu(driver, "State: Alert", "Inline the called behaviour"));
    assert_eq!((behaviour_names(&driver).len(), size(&driver)), (2, 5));

    driver.undoably(|driver| {
        driver.command("Compose in order with…");
        driver.enter("Eat");
    });
    assert_eq!(behaviour_names(&driver)[2], "Mind, then Eat");
}
