//! Clicks and types at random in the panels around the diagram.

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use ethogram_core::file;
use ethogram_runtime::internal::Random;

use super::driver::Driver;
use super::sentry::sentry;

/// These lead away from the project, or to files.
const AVOIDED: [&str; 6] =
    ["File", "View", "Help", "Export…", "Search or run a command", "Where the game model comes from"];
const TYPED: [&str; 8] = ["", "7", "-1e40", "night", "a`b\"c", "名前", "sees(", "bell.peals > 1"];
const PLACES: [&str; 7] = ["Test", "Walk the wall", "march", "Roused", "From Watching", "nerves", "armed"];

fn below(random: &mut Random, count: usize) -> usize {
    (random.bits() % count as u64) as usize
}

fn poke(driver: &mut Driver, random: &mut Random) {
    let roles = [Role::Button, Role::CheckBox, Role::ComboBox, Role::SpinButton, Role::TextInput];
    let is_usable = |node: &egui_kittest::kittest::AccessKitNode<'_>| {
        roles.contains(&node.role()) && !node.label().is_some_and(|label| AVOIDED.contains(&label.as_str()))
    };
    let controls = driver.harness.query_all_by(is_usable).filter(|node| !node.accesskit_node().is_disabled());
    let spots: Vec<_> = controls.map(|node| node.rect().center()).collect();
    // The inspector and any open menu come last, and have the most to offer.
    let among = if below(random, 4) == 0 { spots.len() } else { spots.len().min(16) };
    driver.click_at(spots[spots.len() - 1 - below(random, among)]);
    if driver.has("File path") {
        driver.key(Key::Escape);
    } else if driver.harness.ctx.text_edit_focused() && !driver.has("Search the list") {
        driver.ctrl(Key::A);
        driver.enter(TYPED[below(random, TYPED.len())]);
    }
}

#[test]
fn random_use_of_the_forms_leaves_a_project_that_saves_and_undoes() {
    let seed = std::env::var("ETHOGRAM_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(1);
    let (mut driver, mut random) = (Driver::with_project(sentry()), Random::seeded(seed));
    for place in PLACES {
        (0..3).for_each(|_| driver.key(Key::Escape));
        driver.go_to(place);
        (0..20).for_each(|_| poke(&mut driver, &mut random));
        assert_eq!(file::from_text(&file::to_text(&driver.project())).unwrap(), *driver.project());
    }
    assert_ne!(*driver.project(), sentry());
    while driver.editor_mut().workspace.document.undo() {
        driver.harness.step();
    }
    assert_eq!(*driver.project(), sentry());
}
