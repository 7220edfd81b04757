use std::time::Duration;

use egui::{MouseWheelUnit, TouchPhase};

use super::*;

fn wide_tree(leaves: usize) -> Driver {
    let names: Vec<String> = (0..leaves).map(|number| format!("S{number}")).collect();
    open_tree(&format!("({}, Top, Act)", names.join(" & ")))
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_a_right_drag_pans() {
    let mut driver = open_tree("(A, Top, B)");
    let (before, card) = (driver.project(), driver.rect("Goal: Top"));
    driver.harness.hover_at(card.center());
    let (unit, phase, modifiers) = (MouseWheelUnit::Line, TouchPhase::Move, Modifiers::NONE);
    driver.harness.event(Event::MouseWheel { unit, delta: vec2(0.0, 2.0), phase, modifiers });
    driver.settle();
    assert!(
        driver.middle("Goal: Top").distance(card.center()) < 0.5 && driver.rect("Goal: Top").width() > card.width()
    );
    driver.button(card.center(), PointerButton::Secondary, true);
    driver.harness.hover_at(card.center() + vec2(50.0, 20.0));
    driver.button(card.center() + vec2(50.0, 20.0), PointerButton::Secondary, false);
    driver.settle();
    assert!(driver.middle("Goal: Top").distance(card.center() + vec2(50.0, 20.0)) < 0.5);
    driver.click("Fit");
    assert!(driver.rect("Goal: Top") == card && driver.project() == before);
}

#[test]
fn only_what_is_in_view_is_drawn_and_the_minimap_and_fit_lead_to_the_rest() {
    let mut driver = wide_tree(80);
    assert!(driver.has("Goal: Top") && !driver.has("Condition: S0"));
    driver.click_at(driver.rect("Minimap").left_center() + vec2(7.0, 1.0));
    driver.click("Condition: S0");
    driver.key(Key::Home);
    assert!(driver.editor().panels.diagram.zoom() < 0.1 && !driver.has("Minimap"));
    driver.key(Key::F);
    assert!(driver.middle("Condition: S0").distance(driver.middle("Canvas")) < 1.0);
}

#[test]
fn a_node_explains_itself_on_hover_and_then_the_editor_rests() {
    let mut driver = open_tree("(A, Top, B)");
    driver.harness.hover_at(driver.middle("Goal: Top") - vec2(9.0, 0.0));
    driver.harness.hover_at(driver.middle("Goal: Top"));
    driver.harness.run_steps(20);
    assert!(driver.shows("A goal runs its left side"));
    assert!(driver.harness.output().viewport_output.values().all(|viewport| viewport.repaint_delay == Duration::MAX));
}

#[test]
fn revealing_a_folded_node_expands_its_branch() {
    let mut driver = open_tree("((A, Inner, _), Top, B)");
    driver.with_selected("Goal: Top", Key::C, "");
    let (behaviour, part) = (driver.open_behaviour().id, driver.part("A"));
    driver.editor_mut().workspace.reveal(behaviour, Some(part));
    driver.settle();
    assert!(driver.has("Condition: A") && driver.selected_names() == ["A"]);
}
