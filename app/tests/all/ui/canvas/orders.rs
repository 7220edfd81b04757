use super::*;

fn open_orders(gobt: &str) -> Driver {
    let mut driver = open_tree(gobt);
    driver.click("More panels: Orders, Breakpoints, Changes");
    driver.click("Orders");
    driver
}

fn steps(driver: &Driver) -> String {
    let words = driver.labels().into_iter().filter_map(|label| match label.split_once(": ") {
        Some((step, name)) if step.starts_with("Step ") => Some(name.to_owned()),
        _ => (label == "bonded with").then(|| "∧".to_owned()),
    });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn an_order_is_picked_and_stepped_through_on_the_canvas_both_ways() {
    let mut driver = open_orders("(A | B & C, Top, D)");
    assert_eq!(steps(&driver), "A Top D");
    driver.click("Next order");
    assert_eq!(steps(&driver), "B ∧ C Top D");
    let lights = |driver: &Driver| ["A", "B", "C"].map(|name| driver.description(&format!("Condition: {name}")));
    (0..2).for_each(|_| driver.click("Next step of the order"));
    assert_eq!(lights(&driver), ["Condition", "Condition true", "Condition running"]);
    driver.key(Key::ArrowLeft);
    assert_eq!(lights(&driver), ["Condition", "Condition running", "Condition"]);
    driver.click("Timeline tab");
    assert_eq!(lights(&driver), ["Condition"; 3]);
}

#[test]
fn the_level_and_depth_traversals_are_listed() {
    let mut driver = open_orders("((A, Inner, B), Top, C)");
    driver.choose("Kind of order", "Level traversal");
    assert_eq!(steps(&driver), "Top Inner C A B");
    driver.choose("Kind of order", "Depth traversal");
    assert_eq!(steps(&driver), "Top Inner A B C");
}

#[test]
fn the_last_of_a_trillion_orders_can_be_picked() {
    let forks: Vec<String> = (0..40).map(|number| format!("(L{number} | R{number})")).collect();
    let mut driver = open_orders(&format!("({}, Top, _)", forks.join(" & ")));
    assert!(driver.shows("of 1,099,511,627,776"));
    driver.fill("Order number", "1099511627776");
    assert!(steps(&driver).starts_with("R0 ∧ R1") && !steps(&driver).contains('L'));
}
