//! Making an elite and tuning it, with no file edited and no code typed.

use egui::{Event, Key, OutputCommand};
use ethogram_core::project::stage::Trait;
use ethogram_core::project::{Given, Ids, ModelSource, NodeKind, Parameter, Project, Range, Type, Variant};
use ethogram_runtime::Thing;
use ethogram_tests::draw::{id, sequence, set, tree, variable, wait};

use super::driver::Driver;

const HERO: Thing = Thing(1);

/// A hero who adds its pace to a total, and then waits.
fn yard() -> Project {
    let rest = wait("2", "", "").with(|node| node.name = "Rest".into());
    let mut watch = tree("Watch", sequence(vec![set("total", "total + pace"), rest]));
    watch.parameters.push(Parameter {
        default: "1".into(),
        unit: "m/s".into(),
        ..Parameter::new("pace", Type::Number)
    });
    let mut project = Project::new(ModelSource::Arena);
    project.variables.push(variable("total", Type::Number));
    project.behaviours.push(watch);
    project.furnish(&mut Ids::seeded(19));
    project
}

fn with_elite() -> Project {
    let mut project = yard();
    let values = [("pace".to_owned(), "2".into())].into();
    project.behaviours[0].variants.push(Variant { values, ..Variant::new(id("Elite"), "Elite") });
    project
}

impl Driver {
    fn heros(&self, name: &str) -> f32 {
        self.editor().workspace.run.world().unwrap().agent(HERO).unwrap().variable(name).unwrap().as_number()
    }

    fn step_ticks(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.command("Step tick"));
    }

    fn paste_cells(&mut self, text: &str) {
        self.harness.event(Event::Paste(text.into()));
        self.settle();
    }
}

#[test]
fn an_elite_is_made_given_to_a_character_and_tuned_during_a_run() {
    let mut driver = Driver::with_project(yard());
    driver.click("Tuning tab");
    driver.click("New variant");
    driver.enter("Elite");
    driver.choose("Elite is run by", "Hero");
    driver.step_ticks(2);

    driver.click("Elite: pace");
    driver.type_text("9");
    driver.key(Key::Escape);
    driver.fill("Default: pace", "3");
    assert_eq!(driver.heros("pace"), 3.0);
    driver.fill("Elite: pace", "4,5");
    assert_eq!(driver.heros("pace"), 4.5);
    assert_eq!(driver.editor().workspace.run.tick(), 2, "the run has carried on");
    driver.fill("Range: pace", "0 to 4");
    assert_eq!(driver.project().behaviours[0].parameters[0].range, Some(Range(0.0, 4.0)));
    assert_eq!(driver.heros("pace"), 4.0);
    driver.click("Inherit Elite: pace");
    assert_eq!(driver.heros("pace"), 3.0);
    driver.ctrl(Key::Z);
    assert_eq!(driver.heros("pace"), 4.0);

    driver.click("More for Elite");
    driver.click("Rename…");
    driver.enter("Veteran");
    assert_eq!(driver.project().characters[0].variant.as_deref(), Some("Veteran"));
    driver.click("More for Veteran");
    driver.click("New variant that extends it");
    driver.enter("Boss");
    assert_eq!(driver.value("Boss extends"), "Veteran");
    driver.click("More for Veteran");
    driver.click("Delete…");
    assert!(driver.shows("It is used in 2 places"));
}

#[test]
fn the_table_goes_to_a_spreadsheet_and_back() {
    let mut driver = Driver::with_project(with_elite());
    driver.click("Tuning tab");
    driver.harness.event(Event::Copy);
    driver.harness.step();
    let copied = OutputCommand::CopyText("Parameter\tRange\tUnit\tDefault\tElite\npace\t\tm/s\t1\t2\n".into());
    assert_eq!(driver.harness.output().platform_output.commands, [copied]);

    driver.paste_cells("Parameter\tElite\tScout\r\npace\t2,5\t7\r\ndamage\t1\t2\r\n");
    assert!(driver.shows("It added “Scout”") && driver.shows("has no parameter called “damage”"));
    let paces = |driver: &Driver| {
        Vec::from_iter(driver.project().behaviours[0].variants.iter().map(|variant| variant.values["pace"].0.clone()))
    };
    assert_eq!(paces(&driver), ["2.5", "7"]);

    driver.click("Elite: pace");
    driver.paste_cells("8\t9\r\n");
    driver.key(Key::Enter);
    assert_eq!(paces(&driver), ["8", "9"]);
    driver.ctrl(Key::Z);
    driver.ctrl(Key::Z);
    assert_eq!(paces(&driver), ["2"]);
}

#[test]
fn a_number_becomes_a_parameter_where_it_stands() {
    let mut driver = Driver::with_project(yard());
    driver.go_to("Rest");
    let before = driver.project();
    driver.right_click("Time");
    driver.click("Make it a parameter…");
    driver.key(Key::Escape);
    assert_eq!(driver.project(), before, "cancelling takes it all back");

    driver.choose("Other values for Time", "Make it a parameter…");
    driver.enter("rest");
    let project = driver.project();
    let rest = Parameter { default: "2".into(), unit: "s".into(), ..Parameter::new("rest", Type::Number) };
    assert_eq!(project.behaviours[0].parameters[1], rest);
    let mut nodes = project.behaviours[0].tree().unwrap().nodes.values();
    assert!(nodes.any(|node| matches!(&node.kind, NodeKind::Wait { seconds, .. } if seconds.0 == "rest")));

    driver.editor_mut().workspace.select([]);
    driver.settle();
    assert_eq!([driver.painted("2 s").len(), driver.painted("1 m/s").len()], [1, 1], "each folded one shows its value");
    driver.ctrl(Key::Z);
    driver.ctrl(Key::Z);
    assert_eq!(driver.project(), before, "making it was one step, and naming it another");
}

#[test]
fn a_variable_is_set_from_the_watch_panel_as_an_input() {
    let mut driver = Driver::with_project(yard());
    driver.step_ticks(2);
    driver.click("Watch tab");
    driver.fill("Set total", "40");
    driver.fill("Set pace", "6");
    assert_eq!([driver.heros("total"), driver.heros("pace")], [40.0, 6.0]);
    driver.click("Reset Pace to follow the project");
    assert_eq!(driver.heros("pace"), 1.0);
    let script = driver.editor().workspace.run.recording().unwrap().script().to_vec();
    assert_eq!((script.len(), script[0].after, script[0].thing), (3, 2, HERO.0));
    assert_eq!(script[0].give, Given::Variable("total".into(), 40.0.into()));
}

#[test]
fn a_kind_shows_what_it_overrides_and_gives_it_up() {
    let mut driver = Driver::with_project(with_elite());
    driver.right_click("Hero");
    driver.click("New kind of it");
    driver.enter("Champion");
    assert_eq!([driver.value("Kind of"), driver.value("Behaviour")], ["Hero", "Watch"]);
    driver.choose("Variant", "Elite");
    driver.fill("Speed", "6");
    driver.fill("Starts at", "90");
    assert_eq!(driver.project().characters[2].overridden(), [Trait::Variant, Trait::Colour, Trait::Speed]);
    assert_eq!(driver.project().characters[0].properties[0].initial, 50.0);

    driver.click("Inherit Speed");
    driver.click("Inherit Power");
    let project = driver.project();
    let champion = project.completed_named("Champion").unwrap();
    assert_eq!((champion.speed, champion.properties[0].initial), (3.0, 50.0));
    assert!(driver.has("Inherit Variant") && !driver.has("Inherit Speed"));
}

#[test]
fn a_placed_one_takes_a_variant_and_a_value_of_its_own() {
    let mut driver = Driver::with_project(with_elite());
    driver.click_at(driver.tile(3, 6));
    driver.choose("Variant", "Elite");
    assert_eq!(driver.heros("pace"), 2.0);
    driver.fill("Pace", "1");
    assert_eq!(driver.heros("pace"), 1.0);
    driver.click("Inherit Pace");
    assert_eq!(driver.heros("pace"), 2.0);
}

#[test]
fn the_bench_and_an_experiment_try_variants() {
    let mut driver = Driver::with_project(with_elite());
    driver.click("Bench tab");
    driver.choose("Variant on the bench", "Elite");
    driver.step_ticks(1);
    driver.command("Reset the run");
    assert_eq!(driver.value("Variant on the bench"), "Elite");

    driver.command("Experiments");
    driver.choose("What to compare", "Variants of Watch");
    driver.choose("Where the experiment runs", "Watch on the bench");
    driver.fill("Length of the experiment", "1");
    driver.click("Run the experiment");
    driver.wait_until("the results", |driver| driver.shows("Results"));
    assert!(driver.shows("1.00 to 1.00") && driver.shows("2.00 to 2.00"));
}
