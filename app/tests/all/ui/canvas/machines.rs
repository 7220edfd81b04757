use super::*;

fn state<'a>(driver: &'a Driver, name: &str) -> &'a State {
    &driver.open_behaviour().machine().unwrap().states[&driver.part(name)]
}

/// Where each of a state's transitions leads.
fn ways_out(driver: &Driver, name: &str) -> Vec<String> {
    let name_of = |&id: &Id| Words::plain().part(driver.open_behaviour(), id).unwrap();
    let targets = |transition: &Transition| transition.targets.iter().map(name_of).collect::<Vec<_>>().join(" and ");
    state(driver, name).transitions.iter().map(targets).collect()
}

#[test]
fn transitions_are_drawn_to_a_state_to_itself_to_a_new_one_and_to_none() {
    let mut driver = Driver::with_project(guard());
    driver.undoably(|driver| {
        driver.drag(driver.rect("State: Rest").left_center() + vec2(2.0, 0.0), driver.middle("State: Calm"))
    });
    driver.undoably(|driver| driver.drag_onto("Add a transition from Rest", "State: Rest"));
    driver.undoably(|driver| {
        driver.drag(driver.middle("Add a transition from Rest"), driver.empty_space());
        driver.enter("final");
    });
    driver.undoably(|driver| driver.with_selected("State: Rest", Key::L, "stay"));
    assert_eq!(ways_out(&driver, "Rest"), ["Calm", "Rest", "Final state", ""]);
    assert!(!driver.has("Add a transition from Final state"));
    driver.click("Transition: Rest → Calm");
    driver.undoably(|driver| driver.ctrl(Key::ArrowRight));
    assert_eq!(driver.description("Transition: Rest → Calm"), "2 · at once");
    driver.undoably(|driver| driver.key(Key::Delete));
    assert_eq!(ways_out(&driver, "Rest"), ["Rest", "Final state", ""]);
}

#[test]
fn a_transition_is_bent_straightened_and_reattached_at_either_end() {
    let mut driver = Driver::with_project(guard());
    let label = "Transition: Alert → Calm";
    let straight = driver.middle(label);
    driver.undoably(|driver| driver.drag_by(label, vec2(60.0, 10.0)));
    assert!(driver.middle(label).distance(straight + vec2(60.0, 10.0)) < 2.0);
    driver.undoably(|driver| driver.double_click_at(driver.middle(label)));
    assert_eq!(driver.middle(label), straight);
    driver.undoably(|driver| driver.drag_onto("End of Alert → Calm", "State: Rest"));
    assert_eq!(ways_out(&driver, "Alert"), ["Rest"]);
    driver.undoably(|driver| driver.drag_onto("Start of Alert → Rest", "State: Calm"));
    assert_eq!(ways_out(&driver, "Calm"), ["Alert", "Rest"]);
}

#[test]
fn nested_states_and_calls_open_and_the_breadcrumbs_lead_back() {
    let mut driver = Driver::with_project(guard());
    driver.double_click_at(driver.middle("State: Alert"));
    assert!(driver.has("State: Look") && !driver.has("State: Calm"));
    driver.click_at(driver.empty_space());
    driver.key(Key::Space);
    driver.undoably(|driver| driver.enter("eat"));
    driver.double_click_at(driver.middle("State: Eat"));
    assert!(driver.has("Goal: Eat") && driver.has("Go to Mind"));
    driver.click("Go to Alert");
    assert!(driver.has("State: Look"));
    driver.key(Key::Backspace);
    assert_eq!(driver.selected_names(), ["Alert"]);
}

#[test]
fn a_double_click_counts_when_one_slow_frame_holds_all_of_it() {
    let mut driver = Driver::with_project(guard());
    let (pos, button, modifiers) = (driver.middle("State: Alert"), PointerButton::Primary, Modifiers::NONE);
    driver.harness.hover_at(pos);
    driver.settle();
    let clicks = [true, false, true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
    driver.harness.input_mut().events.extend(clicks);
    driver.settle();
    assert!(driver.has("State: Look"));
}

#[test]
fn a_transition_across_levels_is_followed_from_either_end() {
    let mut driver = Driver::with_project(guard());
    driver.undoably(|driver| driver.with_selected("State: Rest", Key::L, "chase"));
    assert_eq!(driver.description("Transition: Rest → Alert"), "at once → Chase");
    driver.with_selected("State: Alert", Key::Enter, "");
    assert!(driver.has("Transition: Rest → Chase"));
    driver.double_click_at(driver.middle("Outside state: Rest"));
    assert!(driver.has("State: Calm") && driver.selected_names() == ["Rest"]);
}

#[test]
fn states_are_moved_in_and_out_wrapped_and_made_the_start() {
    let mut driver = Driver::with_project(guard());
    driver.undoably(|driver| driver.drag_onto("State: Rest", "State: Alert"));
    assert!(state(&driver, "Alert").children.contains(&driver.part("Rest")));
    driver.with_selected("State: Alert", Key::Enter, "");
    driver.undoably(|driver| driver.with_selected("State: Rest", Key::S, ""));
    assert_eq!(state(&driver, "Alert").initial, [driver.part("Rest")]);
    driver.undoably(|driver| driver.with_selected("State: Rest", Key::M, "outermost"));
    assert!(state(&driver, "Alert").initial.is_empty());
    driver.undoably(|driver| {
        driver.with_selected("State: Chase", Key::W, "state");
        driver.key(Key::Escape);
    });
    assert_eq!(state(&driver, "Group").children, [driver.part("Chase")]);
}

#[test]
fn history_leads_somewhere_at_first_and_a_transition_can_enter_two_regions() {
    let mut driver = Driver::with_project(guard());
    driver.with_selected("State: Alert", Key::Enter, "");
    driver.click_at(driver.empty_space());
    driver.key(Key::Space);
    driver.undoably(|driver| driver.enter("deep"));
    driver.undoably(|driver| driver.drag_onto("Add a transition from Deep history", "State: Chase"));
    assert_eq!(state(&driver, "Deep history").initial, [driver.part("Chase")]);
    driver.click("Go to Mind");
    driver.undoably(|driver| driver.with_selected("State: Alert", Key::K, "parallel"));
    driver.with_selected("State: Rest", Key::L, "look");
    driver.key(Key::Home);
    driver.with_selected("Parallel state: Alert", Key::Enter, "");
    driver.click("Transition: Rest → Look");
    let (head, region) = (driver.middle("End of Rest → Look"), driver.middle("Region: Chase"));
    driver.undoably(|driver| driver.drag_with(Modifiers::SHIFT, head, region));
    assert_eq!(ways_out(&driver, "Rest"), ["Look and Chase"]);
}

#[test]
fn states_are_renamed_duplicated_with_their_insides_and_deleted_with_their_arrows() {
    let mut driver = Driver::with_project(guard());
    driver.undoably(|driver| driver.with_selected("State: Calm", Key::F2, "Спокоен"));
    driver.click("State: Alert");
    driver.undoably(|driver| driver.ctrl(Key::D));
    assert_eq!([ways_out(&driver, "Alert 2"), ways_out(&driver, "Look 2")], [["Спокоен"], ["Chase 2"]]);
    driver.undoably(|driver| driver.with_selected("State: Alert", Key::Delete, ""));
    assert!(ways_out(&driver, "Спокоен").is_empty());
}

#[test]
fn states_and_transitions_are_disabled_and_a_nested_state_collapses() {
    let mut driver = Driver::with_project(guard());
    driver.undoably(|driver| driver.with_selected("Transition: Alert → Calm", Key::E, ""));
    assert_eq!(driver.description("Transition: Alert → Calm"), "(disabled) after 1 s");
    driver.undoably(|driver| driver.with_selected("State: Rest", Key::E, ""));
    assert!(state(&driver, "Rest").disabled);
    let open = driver.rect("State: Alert").height();
    driver.undoably(|driver| driver.with_selected("State: Alert", Key::C, ""));
    assert!(driver.rect("State: Alert").height() < open * 0.6);
    driver.undoably(|driver| driver.click("Expand Alert"));
    assert!(driver.open_behaviour().markup.collapsed.is_empty());
}

#[test]
fn a_state_is_inserted_on_a_transition_by_a_drop_or_from_the_keyboard() {
    let mut driver = Driver::with_project(guard());
    driver.undoably(|driver| driver.drag_onto("State: Rest", "Transition: Calm → Alert"));
    assert_eq!([ways_out(&driver, "Calm"), ways_out(&driver, "Rest")], [["Rest"], ["Alert"]]);
    assert_eq!(state(&driver, "Calm").transitions[0].trigger, Trigger::After("1".into()));
    driver.undoably(|driver| driver.with_selected("Transition: Alert → Calm", Key::Space, "eat"));
    assert_eq!([ways_out(&driver, "Alert"), ways_out(&driver, "Eat")], [["Eat"], ["Calm"]]);
    assert_eq!(state(&driver, "Eat").transitions[0].trigger, Trigger::BodyEnded);
}

#[test]
fn a_short_drop_down_is_narrowed_by_typing() {
    let mut driver = Driver::with_project(guard());
    driver.click("Transition: Calm → Alert");
    driver.click("Trigger");
    driver.enter("fails");
    assert_eq!(state(&driver, "Calm").transitions[0].trigger, Trigger::BodyFalse);
}
