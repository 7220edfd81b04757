use super::*;

const TREE: &str = "(A & B & C, Top, (D, Inner, E))";

/// `Top(A, AND(B, C))`, from the root.
fn outline(driver: &Driver) -> String {
    fn write(tree: &Tree, id: Id) -> String {
        let children: Vec<_> = tree.nodes[&id].kind.children().iter().map(|&(_, child)| write(tree, child)).collect();
        let name = Words::plain().node(&tree.nodes[&id]);
        if children.is_empty() { name } else { format!("{name}({})", children.join(", ")) }
    }
    let tree = driver.open_behaviour().tree().unwrap();
    tree.root.map(|root| write(tree, root)).unwrap_or_default()
}

fn node<'a>(driver: &'a Driver, name: &str) -> &'a Node {
    &driver.open_behaviour().tree().unwrap().nodes[&driver.part(name)]
}

#[test]
fn nodes_are_added_from_a_socket_by_dragging_clicking_or_space() {
    let mut driver = open_tree("(A, Top, (B, Inner, Jump))");
    driver.undoably(|driver| {
        driver.drag(driver.middle("Add a condition to Top"), driver.empty_space());
        driver.enter("cooldn");
    });
    driver.key(Key::Home);
    driver.undoably(|driver| {
        driver.click("Add a child to Cooldown 5 s");
        driver.enter("jump");
    });
    driver.undoably(|driver| driver.with_selected("Goal: Inner", Key::Space, "wait"));
    assert_eq!(outline(&driver), "Top(AND(Cooldown 5 s(Jump), A), Inner(B, AND(Jump, Wait 1 s)))");
}

#[test]
fn a_tree_is_drawn_from_the_keyboard_alone() {
    let mut driver = open_tree("(Hungry, Old, Chew)");
    driver.ctrl(Key::A);
    driver.undoably(|driver| driver.key(Key::Delete));
    for typed in [&["goal", "Eat"][..], &["hungry"], &["chew"]] {
        driver.key(Key::Space);
        typed.iter().for_each(|text| driver.enter(text));
        driver.key(Key::ArrowUp);
    }
    assert_eq!(outline(&driver), "Eat(Hungry, Chew)");
    [Key::ArrowDown, Key::ArrowRight].into_iter().for_each(|key| driver.key(key));
    assert_eq!(driver.selected_names(), ["Chew"]);
    driver.undoably(|driver| driver.key(Key::D));
    assert_eq!(outline(&driver), "Eat(Hungry)");
    driver.undoably(|driver| {
        driver.key(Key::L);
        driver.enter("eat action");
    });
    assert_eq!(outline(&driver), "Eat(Hungry, Chew)");
    let before = driver.spot("Chew");
    driver.undoably(|driver| driver.keys(Modifiers::SHIFT, Key::ArrowDown));
    assert_eq!(driver.spot("Chew"), before + vec2(0.0, 16.0));
}

#[test]
fn wires_are_connected_pulled_off_and_deleted() {
    let mut driver = open_tree(TREE);
    driver.undoably(|driver| driver.drag(driver.middle("Wire: Inner → D"), driver.empty_space()));
    assert_eq!(outline(&driver), "Top(AND(A, B, C), Inner(E))");
    driver.undoably(|driver| driver.drag_onto("Add a condition to Inner", "Condition: C"));
    driver.undoably(|driver| driver.drag_onto("Attach D", "AND: AND"));
    driver.undoably(|driver| driver.with_selected("Wire: Inner → E", Key::Delete, ""));
    assert_eq!(outline(&driver), "Top(AND(A, B, D), Inner(C))");
    assert!(driver.has("Action: E"));
}

#[test]
fn a_connection_that_is_not_allowed_says_why_while_it_is_dragged() {
    let mut driver = open_tree(TREE);
    let (before, onto) = (driver.project(), driver.middle("Goal: Top"));
    driver.hold(driver.middle("Add an action to Inner"), onto, Modifiers::NONE);
    assert!(driver.shows("“Top” is above “Inner”, so this would make a loop."));
    driver.let_go(onto);
    assert!(driver.project() == before);
}

#[test]
fn a_node_is_inserted_by_dropping_it_on_a_wire_or_double_clicking_that() {
    let mut driver = open_tree(TREE);
    driver.double_click_at(driver.empty_space());
    driver.undoably(|driver| driver.enter("not"));
    driver.undoably(|driver| driver.drag_onto("Not: Not", "Wire: Top → AND"));
    driver.key(Key::Home);
    driver.double_click_at(driver.middle("Wire: Inner → E"));
    driver.undoably(|driver| driver.enter("repeat"));
    assert_eq!(outline(&driver), "Top(Not(AND(A, B, C)), Inner(D, Repeat 2 times(E)))");
}

#[test]
fn a_branch_moves_as_one_unless_shift_is_held_and_escape_cancels() {
    let mut driver = open_tree(TREE);
    let spots = |driver: &Driver| ["Inner", "E", "Top"].map(|name| driver.spot(name));
    let [inner, leaf, top] = spots(&driver);
    driver.undoably(|driver| driver.drag_by("Goal: Inner", vec2(37.0, 43.0)));
    let by = driver.spot("Inner") - inner;
    assert_eq!(spots(&driver), [layout::snapped(inner + by), leaf + by, top]);
    let from = driver.middle("Goal: Inner");
    driver.undoably(|driver| driver.drag_with(Modifiers::SHIFT, from, from - vec2(0.0, 70.0)));
    assert_eq!(driver.spot("E"), leaf + by);
    let (before, from) = (driver.project(), driver.middle("Goal: Top"));
    driver.hold(from, from + vec2(80.0, 0.0), Modifiers::NONE);
    driver.key(Key::Escape);
    driver.let_go(from + vec2(80.0, 0.0));
    assert!(driver.project() == before && driver.middle("Goal: Top") == from);
}

#[test]
fn a_dragged_node_lines_up_with_another_unless_ctrl_is_held() {
    let mut driver = open_tree(TREE);
    let nearly = |driver: &Driver| egui::pos2(driver.middle("Goal: Inner").x + 3.0, driver.middle("Goal: Top").y + 3.0);
    driver.undoably(|driver| driver.drag(driver.middle("Action: E"), nearly(driver)));
    assert_eq!(driver.spot("E"), egui::pos2(driver.spot("Inner").x, driver.spot("Top").y));
    driver.ctrl(Key::Z);
    driver.drag_with(Modifiers::COMMAND, driver.middle("Action: E"), nearly(&driver));
    assert!(driver.spot("E").x > driver.spot("Inner").x);
}

#[test]
fn the_order_of_children_is_shown_and_changed_by_dragging_or_by_key() {
    let mut driver = open_tree(TREE);
    let past_b = driver.middle("Condition: B") + vec2(30.0, 90.0);
    driver.undoably(|driver| driver.drag(driver.middle("Condition: A"), past_b));
    assert_eq!(driver.description("Wire: AND → A"), "2");
    driver.click("Condition: C");
    driver.undoably(|driver| driver.ctrl(Key::ArrowLeft));
    assert_eq!(outline(&driver), "Top(AND(B, C, A), Inner(D, E))");
}

#[test]
fn a_box_or_shift_selects_several_which_are_lined_up_wrapped_and_deleted() {
    let mut driver = open_tree(TREE);
    driver.drag(driver.rect("Condition: A").left_bottom() + vec2(10.0, 30.0), driver.middle("Condition: B"));
    assert_eq!(driver.selected_names(), ["A", "B"]);
    driver.undoably(|driver| driver.keys(Modifiers::SHIFT, Key::Q));
    assert_eq!(driver.spot("A").x, driver.spot("B").x);
    driver.ctrl(Key::Z);
    driver.undoably(|driver| {
        driver.key(Key::W);
        driver.enter("or");
    });
    assert_eq!(outline(&driver), "Top(AND(OR(A, B), C), Inner(D, E))");
    driver.click("Condition: C");
    driver.find("Goal: Inner").click_modifiers(Modifiers::SHIFT);
    driver.settle();
    driver.undoably(|driver| driver.key(Key::Delete));
    assert_eq!(outline(&driver), "Top(OR(A, B))");
}

#[test]
fn a_node_is_renamed_changed_made_continuous_disabled_and_collapsed() {
    let mut driver = open_tree(TREE);
    driver.double_click_at(driver.middle("Goal: Inner"));
    driver.undoably(|driver| driver.enter("食べる"));
    driver.undoably(|driver| driver.with_selected("AND: AND", Key::K, "priority"));
    assert_eq!(outline(&driver), "Top(Priority(A, B, C), 食べる(D, E))");
    driver.undoably(|driver| driver.with_selected("Action: E", Key::U, ""));
    driver.undoably(|driver| {
        driver.right_click("Action: E");
        driver.click("Disable or enable");
    });
    assert!(node(&driver, "E").disabled && node(&driver, "E").continuous.is_some());
    driver.undoably(|driver| driver.with_selected("Priority: Priority", Key::C, ""));
    assert!(!driver.has("Condition: A"));
    driver.undoably(|driver| driver.click("Expand Priority"));
    driver.click("Priority: Priority");
    driver.undoably(|driver| driver.ctrl(Key::Delete));
    assert_eq!(outline(&driver), "Top(A, 食べる(D, E))");
    driver.undoably(|driver| driver.with_selected("Goal: 食べる", Key::S, ""));
    assert_eq!(outline(&driver), "食べる(D, E)");
}

#[test]
fn the_goals_of_first_that_works_need_their_action() {
    let mut driver = open_tree(TREE);
    driver.undoably(|driver| driver.with_selected("Goal: Inner", Key::W, "first"));
    driver.with_selected("OR: First that works", Key::Space, "goal");
    driver.enter("Other");
    for name in ["Inner", "Other"] {
        assert!(matches!(node(&driver, name).kind, NodeKind::Goal { needs_action: true, .. }));
    }
    let kind = &node(&driver, "First that works").kind;
    assert!(matches!(kind, NodeKind::Group { pace: Some(Pace::InOrder), stop_early: true, .. }));
}

#[test]
fn a_branch_is_cut_pasted_and_duplicated() {
    let mut driver = open_tree(TREE);
    let count = |driver: &Driver| driver.open_behaviour().layout.len();
    let mut text = None;
    driver.click("Goal: Inner");
    driver.undoably(|driver| text = driver.clipboard_after(Event::Cut));
    assert_eq!(count(&driver), 5);
    driver.undoably(|driver| driver.paste(&text.unwrap()));
    driver.undoably(|driver| driver.with_selected("Goal: Inner", Key::L, "top action"));
    assert_eq!(outline(&driver), "Top(AND(A, B, C), Inner(D, E))");
    driver.click("Goal: Inner");
    driver.undoably(|driver| driver.ctrl(Key::D));
    driver.paste("a shopping list");
    assert!(count(&driver) == 11 && driver.shows("The clipboard holds no nodes or states."));
}

#[test]
fn pasting_into_another_project_offers_to_bring_what_it_lacks() {
    let (mut source, mut target) = (open_tree(TREE), open_tree("(D, Other, _)"));
    source.click("Goal: Inner");
    let text = source.clipboard_after(Event::Copy).unwrap();
    for (answer, actions) in [("Paste without them", 0), ("Paste and bring them", 1)] {
        target.undoably(|target| {
            target.paste(&text);
            assert!(target.shows("The action “E”") && !target.shows("The sensor “D”"));
            target.click(answer);
        });
        assert_eq!(target.project().game_model().actions.len(), actions);
    }
}

#[test]
fn notes_and_frames_are_written_moved_and_resized() {
    let mut driver = open_tree(TREE);
    driver.click_at(driver.empty_space());
    driver.key(Key::N);
    driver.undoably(|driver| driver.enter("Ask about this"));
    driver.undoably(|driver| driver.drag_by("Note: Ask about this", vec2(40.0, 0.0)));
    driver.undoably(|driver| driver.key(Key::Delete));
    driver.click("Condition: A");
    driver.keys(Modifiers::SHIFT, Key::N);
    driver.undoably(|driver| driver.enter("Senses"));
    let (framed, outside) = (driver.spot("A"), driver.spot("B"));
    driver.undoably(|driver| driver.drag_by("Frame: Senses", vec2(0.0, 64.0)));
    assert!(driver.spot("A").y > framed.y && driver.spot("B") == outside);
    let width = driver.rect("Frame: Senses").width();
    driver.undoably(|driver| driver.drag_by("Resize Senses", vec2(48.0, 0.0)));
    assert!(driver.rect("Frame: Senses").width() > width + 32.0);
}

#[test]
fn tidy_works_on_a_selection_or_on_everything() {
    let mut driver = open_tree(TREE);
    let neat = driver.open_behaviour().layout.clone();
    ["Condition: A", "Action: E"].into_iter().for_each(|label| driver.drag_by(label, vec2(0.0, 64.0)));
    driver.click("Goal: Inner");
    driver.undoably(|driver| driver.keys(Modifiers::SHIFT, Key::T));
    assert!(driver.spot("E").y == driver.spot("D").y && driver.spot("A").y > driver.spot("B").y);
    driver.undoably(|driver| driver.click("Tidy"));
    assert_eq!(driver.open_behaviour().layout, neat);
}

#[test]
fn the_side_of_a_goal_is_chosen_from_the_keyboard_and_each_search_says_what_it_is_for() {
    let mut driver = open_tree("(A, Top, _)");
    driver.with_selected("Goal: Top", Key::Space, "when");
    driver.undoably(|driver| driver.enter("wait"));
    assert!(matches!(node(&driver, "Top").kind, NodeKind::Goal { action: None, .. }));
    for (key, hint) in [(Key::K, "another kind"), (Key::W, "what to wrap it in"), (Key::L, "a node")] {
        driver.with_selected("Condition: A", key, "");
        assert!(driver.has(&format!("Search for {hint}")));
        driver.key(Key::Escape);
    }
}
