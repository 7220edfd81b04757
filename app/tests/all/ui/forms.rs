//! The inspector, and the bench.

use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};
use ethogram::editor::Light;
use ethogram::editor::{Panel, Subject};
use ethogram_core::project::*;

use super::driver::Driver;
use super::sentry::{at_the_condition, sentry};

#[test]
fn steps_nest_in_branches_and_declare_what_they_need() {
    let mut driver = Driver::with_project(sentry());
    driver.go_to("Roused");
    driver.choose("Add a step on entry", "If … otherwise");
    driver.choose("If", "night");
    driver.choose("Add a step to branch 1", "Do an action");
    driver.click("Action");
    assert!(!driver.has("March"), "a step cannot last");
    driver.click("Shout");
    driver.click("Add an otherwise");
    driver.choose("Add a step to branch 2", "Set a variable");
    driver.choose("Variable", "New variable…");
    driver.enter("false alarms");

    let shout = Branch { when: "night".into(), steps: vec![Step::Do(Invocation::new("shout", &[]))] };
    let count = Step::Set { variable: "false alarms".into(), of: Default::default(), value: "1".into() };
    assert_eq!(
        driver.state("Roused").entry,
        [Step::If(vec![shout, Branch { steps: vec![count], ..Branch::default() }])]
    );
    assert_eq!(
        driver.project().variables[1],
        Variable { name: "false alarms".into(), ty: Type::Number, ..Variable::default() }
    );
    assert_eq!(driver.errors(), [""; 0]);
}

#[test]
fn a_transition_takes_events_a_delay_and_another_target() {
    let mut driver = Driver::with_project(sentry());
    driver.go_to("From Watching");
    driver.choose("Or on another event", "Any event");
    assert_eq!(driver.state("Watching").transitions[0].trigger, Trigger::Events(vec!["bell".into(), "*".into()]));
    driver.choose("Trigger", "After a delay");
    driver.fill("Delay", "1,5");
    driver.choose("Go to", "Watching");
    let state = driver.state("Watching");
    assert_eq!(
        (&state.transitions[0].trigger, &state.transitions[0].targets),
        (&Trigger::After("1.5".into()), &vec![state.id])
    );
}

#[test]
fn a_variable_gets_a_range_and_a_rate_and_its_uses_follow_its_name() {
    let mut driver = at_the_condition();
    driver.choose("True if", "nerves");
    driver.click("Variables and events");
    driver.click("nerves");
    driver.click("Limited");
    driver.choose("Changes by", "a number");
    driver.fill("Changes by", "-2");
    driver.fill("Name", "fear");
    let variable = &driver.project().variables[0];
    assert_eq!((&*variable.name, variable.range, &*variable.rate.0), ("fear", Some(Range(0.0, 100.0)), "-2"));
    assert_eq!(driver.test_formula(), "fear < 1");
}

#[test]
fn a_run_of_typing_is_one_undo_step_and_a_name_survives_clicking_away() {
    let mut driver = Driver::with_project(sentry());
    driver.go_to("Roused");
    driver.click("Note");
    ["Wide", " ", "awake"].into_iter().for_each(|text| driver.type_text(text));
    driver.click("Name");
    driver.ctrl(Key::A);
    driver.type_text("Alarmed");
    driver.click("State: Watching");
    assert_eq!(driver.state("Alarmed").note, "Wide awake");
    driver.ctrl(Key::Z);
    driver.ctrl(Key::Z);
    assert_eq!(*driver.project(), sentry());
}

#[test]
fn the_bench_sets_sensors_finishes_actions_and_sends_events() {
    let mut driver = Driver::with_project(sentry());
    driver.click("Sentry");
    let light = |driver: &Driver, state| {
        driver.editor().workspace.run.light(driver.project().behaviours[1].id, driver.state(state).id)
    };
    driver.click("Night");
    driver.click("Step tick");
    assert_eq!(light(&driver, "Watching"), Some(Light::Running));
    driver.click("Succeed: March");
    driver.click("Step tick");
    assert!(!driver.has("Succeed: March"));
    driver.click("Send Bell");
    driver.click("Step tick");
    assert_eq!(light(&driver, "Roused"), Some(Light::Running));

    driver.click("Reset the run");
    driver.click("Step tick");
    assert!(driver.has("Succeed: March"), "the sensors stay as they were set");
}

#[track_caller]
fn assert_all_labelled(driver: &Driver) {
    use Role::*;
    let controls = [Button, CheckBox, ComboBox, SpinButton, Slider, TextInput, MultilineTextInput, RadioButton, Link];
    for control in driver.harness.query_all_by(|node| controls.contains(&node.role())) {
        let label = control.accesskit_node().label().unwrap_or_default();
        // A designer's name may be all punctuation, but an icon alone says nothing to a screen reader.
        let punctuation = label.chars().filter(char::is_ascii_punctuation).count();
        let is_labelled = label.chars().any(char::is_alphanumeric) || punctuation > 1;
        assert!(is_labelled, "{control:?} has no label. On show: {:#?}", driver.labels());
    }
}

/// Random projects hold every kind of node, state, step and expression.
#[test]
fn looking_at_anything_changes_nothing_and_finds_every_control_labelled() {
    let samples = ethogram_samples::ALL
        .iter()
        .filter(|sample| sample.name == "guard")
        .map(|sample| ethogram_core::file::from_text(sample.text).unwrap());
    for project in (0..4).map(ethogram_tests::random::mixed).chain(samples) {
        let mut driver = Driver::with_project(project.clone());
        let look = |driver: &mut Driver| {
            driver.harness.run_steps(2);
            assert_all_labelled(driver);
        };
        for behaviour in &project.behaviours {
            let nodes = behaviour.tree().map(Tree::document_order).unwrap_or_default();
            let states = behaviour.machine().into_iter().flat_map(|machine| machine.states.values());
            let of_machine = states.flat_map(|state| state.transitions.iter().map(|it| it.id).chain([state.id]));
            for part in nodes.into_iter().chain(of_machine).map(Some).chain([None]) {
                driver.editor_mut().workspace.reveal(behaviour.id, part);
                look(&mut driver);
            }
        }
        let characters = project.characters.iter().map(|character| Subject::Character(character.id));
        for subject in
            characters.chain(project.scenarios.iter().map(|it| Subject::Scenario(it.id))).chain([Subject::Project])
        {
            driver.editor_mut().workspace.inspect(subject);
            look(&mut driver);
        }
        for panel in Panel::ALL {
            driver.editor_mut().workspace.show(panel);
            driver.settle();
            look(&mut driver);
        }
        assert_eq!(driver.editor().workspace.document.revision(), 0);
    }
}
