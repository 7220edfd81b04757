//! A small project with a game model of its own, for tests of the panels.

use std::sync::LazyLock;

use ethogram_core::project::*;
use ethogram_tests::draw::*;

use super::driver::Driver;

pub fn model() -> GameModel {
    let kind = || Parameter::new("kind", Type::Choice("Kind".into()));
    let thing = || Parameter::new("thing", Type::Thing);
    GameModel {
        descriptors: Vec::new(),
        name: "Castle".into(),
        choices: vec![Choice {
            name: "Kind".into(),
            options: vec!["Friend".into(), "Foe".into()],
            ..Choice::default()
        }],
        sensors: vec![
            sensor("night", Type::YesNo),
            Sensor { range: Some(Range(0.0, 100.0)), unit: "%".into(), ..sensor("health", Type::Number) },
            Sensor { parameters: vec![kind()], ..sensor("sees", Type::YesNo) },
            Sensor { parameters: vec![thing()], ..sensor("armed", Type::YesNo) },
            Sensor { parameters: vec![thing()], ..sensor("spot", Type::Position) },
            sensor("crowd", Type::Things),
            sensor("home", Type::Position),
        ],
        actions: vec![offered("march", true, vec![]), offered("shout", false, vec![])],
        events: vec![Event {
            name: "bell".into(),
            fields: vec![Parameter::new("peals", Type::Whole)],
            ..Event::default()
        }],
    }
}

/// "Round" marches at night. "Sentry" runs it while on watch, and is roused by the bell.
pub fn sentry() -> Project {
    // Drawn once, since each drawing has new ids.
    static SENTRY: LazyLock<Project> = LazyLock::new(draw);
    SENTRY.clone()
}

fn draw() -> Project {
    let test = condition("night").with(|node| node.name = "Test".into());
    let round = tree("Round", goal("Walk the wall", test, action("march")));
    let watching = state("Watching", vec![]).running("Round").to("Roused", on("bell"), "");
    let roused = state("Roused", vec![]).to("Watching", Trigger::After("2".into()), "");
    let mut project = project(model(), vec![round, machine("Sentry", vec![watching, roused])]);
    project.variables.push(variable("nerves", Type::Number));
    project.behaviours.iter_mut().for_each(ethogram_core::layout::tidy);
    project
}

impl Driver {
    /// Selects the best match of a search across the project.
    pub fn go_to(&mut self, search: &str) {
        self.ctrl(egui::Key::F);
        self.enter(search);
    }

    /// The text of the condition called "Test".
    pub fn test_formula(&self) -> String {
        let project = self.project();
        let node = project.behaviours[0].tree().unwrap().nodes.values().find(|node| node.name == "Test").unwrap();
        let NodeKind::Condition(formula) = &node.kind else { panic!("“Test” is not a condition") };
        formula.0.clone()
    }

    pub fn state(&self, name: &str) -> State {
        let project = self.project();
        project.behaviours[1].machine().unwrap().states.values().find(|state| state.name == name).unwrap().clone()
    }

    pub fn errors(&self) -> Vec<String> {
        let findings = self.editor().workspace.findings.all().iter();
        findings.filter(|finding| finding.is_error()).map(|finding| finding.message.clone()).collect()
    }
}

/// The sentry, with its condition in the inspector.
pub fn at_the_condition() -> Driver {
    let mut driver = Driver::with_project(sentry());
    driver.go_to("Test");
    driver
}
