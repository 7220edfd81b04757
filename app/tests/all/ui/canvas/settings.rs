//! The settings of nodes, rows, states and drives, from the search and from the inspector, each with its undo.

use ethogram_tests::armoury;
use ethogram_tests::draw::{Branch, *};

use super::super::sentry::{self, sentry};
use super::*;

/// The editor with one tree, whose root is called "Top" and is selected.
fn with_top(root: Branch) -> Driver {
    let mut project = project(sentry::model(), vec![tree("Main", root.with(|node| node.name = "Top".into()))]);
    project.behaviours.iter_mut().for_each(layout::tidy);
    let mut driver = Driver::with_project(project);
    driver.go_to("Top");
    driver
}

fn two_rows() -> Branch {
    priority(vec![("night", action("march")), ("", action("shout"))])
}

impl Driver {
    /// All that the selected node's card says of what it does.
    fn said(&self) -> String {
        let node = &self.open_behaviour().tree().unwrap().nodes[self.editor().workspace.selection.first().unwrap()];
        let words = Words::plain();
        [vec![words.does(&node.kind)], words.kind_settings(&node.kind), words.node_settings(node)].concat().join("; ")
    }

    #[track_caller]
    fn choose_undoably(&mut self, drop_down: &str, item: &str) {
        self.undoably(|driver| driver.choose(drop_down, item));
    }

    #[track_caller]
    fn click_undoably(&mut self, label: &str) {
        self.undoably(|driver| driver.click(label));
    }
}

#[test]
fn the_words_that_a_designer_types_find_a_preset() {
    let presets = [
        ("retry", "Try up to 3 times"),
        ("invert", "Not"),
        ("selector", "OR; in order; stops early"),
        ("reactive", "Priority; if a row fails, tries the next"),
        ("shuffle", "AND; in shuffled order; stops early"),
        ("random selector", "OR; in shuffled order; stops early"),
        ("take turns", "Take turns"),
        ("while", "Together, until child 1 ends"),
        ("resume", "AND; in order; stops early; resumes if stopped"),
        ("draw again", "Weighted choice; if one fails, draws again"),
        ("cooldown after", "Cooldown 5 s; only after a success"),
        ("for each", "For each; at most 16"),
        ("once", "AND; in order; stops early; runs only once"),
        ("restart", "Action; begins again on new values"),
    ];
    let mut driver = with_top(sequence(vec![]));
    for (typed, said) in presets {
        driver.undoably(|driver| {
            driver.with_selected("AND: Top", Key::Space, typed);
            assert_eq!(driver.said(), said, "for “{typed}”");
        });
        driver.ctrl(Key::Z);
    }
}

#[test]
fn a_setting_from_the_search_goes_on_the_selected_part() {
    let mut driver = with_top(two_rows());
    for typed in ["once", "never mind", "uninterruptible", "clean up"] {
        driver.undoably(|driver| driver.with_selected("Action: march", Key::W, typed));
    }
    assert_eq!(driver.said(), "March; cannot be interrupted; runs only once; always ends true; clean-up: …");
    for typed in ["flicker", "finishes"] {
        driver.undoably(|driver| driver.with_selected("Action: march", Key::W, typed));
    }
    assert_eq!(driver.said(), "Priority; row 1 stays while night; row 1 finishes once begun");
    let before = driver.project();
    driver.with_selected("Priority: Top", Key::W, "finishes");
    assert!(driver.shows("Select a node directly below a Priority.") && driver.project() == before);

    let mut driver = Driver::with_project(guard());
    driver.undoably(|driver| driver.with_selected("State: Rest", Key::K, "cannot be"));
    assert!(driver.open_behaviour().machine().unwrap().states[&driver.part("Rest")].uninterruptible);
}

#[test]
fn any_node_is_limited_forced_shielded_and_cleaned_up() {
    let mut driver = with_top(action("march"));
    driver.choose_undoably("May run", "At most");
    driver.undoably(|driver| driver.fill("Run limit", "3"));
    driver.choose_undoably("Ends", "Always false");
    driver.click_undoably("Cannot be interrupted");
    driver.undoably(|driver| {
        driver.click("Add a step to clean up");
        assert!(!driver.has("Raise an event"), "a tree has no machine to raise it in");
        driver.click("Do an action");
    });
    driver.choose_undoably("Action", "Shout");
    assert_eq!(driver.said(), "March; cannot be interrupted; runs at most 3 times; always ends false; clean-up: Shout");
    assert!(!with_top(condition("night")).has("Cannot be interrupted"));
}

#[test]
fn a_group_shows_only_the_settings_that_apply() {
    let mut driver = with_top(sequence(vec![action("march"), action("shout")]));
    driver.choose_undoably("Run the children", "In shuffled order");
    driver.click_undoably("Resume from there");
    assert_eq!(driver.said(), "AND; in shuffled order; stops early; resumes if stopped");
    driver.choose_undoably("Run the children", "Taking turns, one each time");
    assert!(!driver.has("Stop early") && !driver.has("True if"));
    driver.choose_undoably("Run the children", "Together, until child 1 ends");
    assert_eq!(driver.said(), "Together, until child 1 ends; resumes if stopped");
    driver.choose_undoably("Run the children", "As usual here: in order");
    assert!(driver.has("Stop early") && driver.has("True if"));
}

#[test]
fn a_priority_falls_through_and_its_rows_stay_or_finish() {
    let mut driver = with_top(two_rows());
    driver.choose_undoably("If a row fails", "Try the next row");
    driver.choose_undoably("Stays while for row 1", "sees Foe");
    driver.click_undoably("Row 2 finishes once begun");
    let said = "Priority; if a row fails, tries the next; row 1 stays while sees Foe; row 2 finishes once begun";
    assert_eq!(driver.said(), said);
    driver.click("When for row 1");
    driver.type_text("chance");
    assert!(!driver.has("chance of"), "a row's condition cannot draw");
}

#[test]
fn a_repeat_a_cooldown_and_a_weighted_choice_have_a_second_form() {
    let mut driver =
        with_top(above(action("march"), |child| NodeKind::Repeat { times: "4".into(), retry: false, child }));
    driver.choose_undoably("Or until", "A round is true (retry)");
    assert_eq!(driver.said(), "Try up to 4 times");
    driver.undoably(|driver| driver.with_selected("Retry: Top", Key::K, "repeat"));
    assert_eq!(driver.said(), "Repeat 4 times");
    driver.with_selected("Repeat: Top", Key::K, "cooldown");
    driver.choose_undoably("Counts", "Only after a success");
    assert_eq!(driver.said(), "Cooldown 5 s; only after a success");
    driver.with_selected("Cooldown: Top", Key::K, "weighted choice");
    driver.choose_undoably("If one fails", "Draw among the rest");
    assert_eq!(driver.said(), "Weighted choice; if one fails, draws again");
}

#[test]
fn a_for_each_is_filled_in_from_drop_downs() {
    let mut driver = with_top(action("march"));
    driver.with_selected("Action: Top", Key::W, "for each");
    driver.choose_undoably("Among", "crowd");
    driver.choose_undoably("Only if", "armed");
    driver.choose("Put each in", "New variable…");
    driver.enter("suspect");
    driver.undoably(|driver| driver.fill("At most", "5"));
    assert_eq!(driver.said(), "For each suspect in crowd; where armed it; at most 5");
    assert_eq!(driver.project().variables, [variable("suspect", Type::Thing)]);
}

#[test]
fn a_call_begins_again_with_new_values_as_a_node_and_as_a_body() {
    let mut project = sentry();
    project.behaviours[0].parameters.push(Parameter::new("pace", Type::Number));
    let hurry = Invocation::new("Round", &[("pace", "health")]);
    let watching = project.behaviours[1].machine_mut().unwrap().states.get_mut(&id("Watching")).unwrap();
    watching.body = Some(Body::usual(Work::Call(hurry.clone())));
    project.behaviours.push(tree("Errand", Branch::leaf("Hurry", NodeKind::Call(hurry))));
    project.behaviours.iter_mut().for_each(layout::tidy);
    let mut driver = Driver::with_project(project);
    driver.go_to("Hurry");
    driver.click_undoably("Begin again");
    assert_eq!(driver.said(), "Round (pace: health); begins again on new values");

    driver.go_to("Watching");
    driver.click_undoably("Begin again");
    driver.click_undoably("Cannot be interrupted");
    let settings = Words::plain().state_settings(&driver.state("Watching"));
    assert_eq!(settings, ["begins again on new values", "cannot be interrupted"]);
}

#[test]
fn delays_and_conditions_draw_with_no_typing() {
    let mut driver = with_top(wait("2", "", ""));
    driver.choose_undoably("Other values for Time", "random from");
    driver.undoably(|driver| driver.fill("Time, high", "3"));
    assert_eq!(driver.said(), "Wait random (2 to 3) s");

    let mut driver = with_top(condition("night"));
    driver.choose_undoably("True if", "chance of");
    driver.fill("True if, probability", "7");
    assert_eq!(driver.said(), "Chance 1");

    let mut driver = Driver::with_project(sentry());
    driver.go_to("From Roused");
    driver.choose_undoably("Other values for Delay", "random from");
    assert_eq!(driver.state("Roused").transitions[0].trigger, Trigger::After("random(2, 4)".into()));
}

#[test]
fn a_drive_finishes_once_begun() {
    let stroll = armoury::drive("Stroll", "0.6", &[armoury::step("walk", "nothing")]);
    let walker = armoury::drives("Walker", serde_json::json!({ "drives": [stroll] }));
    let mut driver = Driver::with_project(armoury::project(vec![walker]));
    driver.click("Drive: Stroll");
    driver.click_undoably("Finishes once begun");
    driver.click_at(driver.empty_space());
    driver.undoably(|driver| {
        driver.key(Key::Space);
        driver.enter("finishes");
    });
    let finishing = driver.open_behaviour().drives().unwrap().drives.iter().map(|drive| drive.finishes);
    assert_eq!(Vec::from_iter(finishing), [true, true]);
}
