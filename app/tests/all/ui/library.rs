//! Finding, previewing, inserting, adapting and storing, with the mouse and keys alone.

use egui::Key;
use ethogram_core::project::*;
use ethogram_core::{check, file, layout};
use ethogram_tests::draw::{machine, state};

use super::driver::Driver;

fn new_project() -> Driver {
    let mut driver = Driver::new();
    driver.command("New project");
    driver
}

fn sample(name: &str) -> Project {
    file::from_text(ethogram_samples::named(name).unwrap().text).unwrap()
}

fn found(driver: &Driver) -> Vec<String> {
    driver.labels().iter().filter_map(|label| label.strip_prefix("Picture of ").map(String::from)).collect()
}

#[test]
fn a_few_words_lead_to_a_preview_and_to_an_insertion_that_is_one_step() {
    let mut driver = new_project();
    let before = driver.project();
    driver.ctrl(Key::L);
    driver.type_text("carry crates");
    assert_eq!(found(&driver)[0], "Fetch and carry");
    assert!(driver.shows("Has the words “carry”, “crates”"));
    driver.click("Preview Fetch and carry");
    driver
        .wait_until("the preview to run", |driver| driver.editor().panels.arena.preview.as_ref().unwrap().ticks() > 20);
    assert!(driver.has("Preview map") && driver.project() == before);

    driver.click("Insert Fetch and carry");
    driver.choose("What to do about the kind Crate", "Use Food");
    driver.choose("Give it to", "Hero");
    assert!(driver.shows("It will have no errors."));
    driver.click("Insert");
    let after = driver.project();
    assert_eq!(driver.editor().workspace.behaviour().unwrap().name, "Fetch and carry");
    assert_eq!(after.characters[0].behaviour.as_deref(), Some("Fetch and carry"));
    assert!(file::to_text(&after).contains("carrying(Food)") && after.characters.len() == before.characters.len());
    driver.ctrl(Key::Z);
    assert!(driver.project() == before);
}

#[test]
fn descriptors_are_asked_for_and_states_that_differ_are_marked() {
    let mut driver = Driver::with_project(sample("soccer"));
    driver.ctrl(Key::L);
    driver.choose("Ask for a descriptor", "Goalkeeper");
    driver.fill("Wanted Goalkeeper", "1");
    driver.choose("Ask for a descriptor", "Mobility");
    driver.fill("Weight of Mobility", "0.2");
    driver.choose("How the parts are combined", "Geometric mean");
    assert_eq!(found(&driver)[..2], ["Goalkeeper", "Sweeper"]);
    driver.click("Insert Goalkeeper");
    driver.click("Insert");
    let workspace = &driver.editor().workspace;
    let states = workspace.behaviour().unwrap().machine().unwrap().states.values();
    let mut marked = Vec::from_iter(states.filter(|it| !workspace.differences_at(it.id).is_empty()).map(|it| &it.name));
    marked.sort();
    assert_eq!(marked, ["Cover the goal", "Save and clear"]);
}

#[test]
fn a_sketch_finds_its_like_whose_differences_are_accepted_one_by_one() {
    let to = |name: &str, next: &str| state(name, vec![]).to(next, Trigger::None, "");
    let mut sketch = machine(
        "Day",
        vec![
            to("Work", "Bed"),
            to("Bed", "Sleep"),
            to("Sleep", "Work").to("Wash", Trigger::After("9".into()), ""),
            to("Wash", "Work"),
        ],
    );
    layout::tidy(&mut sketch);
    let mut project = Project::new(ModelSource::Arena);
    project.behaviours.push(sketch);
    let mut driver = Driver::with_project(project);
    driver.command("Find similar");
    assert_eq!(found(&driver)[0], "Rest when tired");
    driver.choose("Measure of shape", "Edit distance");
    driver.click("Query for Bed");
    driver.fill("Words for Bed", "go to bed");
    assert_eq!(found(&driver)[0], "Rest when tired");
    driver.click("Insert Rest when tired");
    driver.click("Insert");

    let (add, rename) = ("Add the state “Wash”, with its transitions", "Rename “Go to bed” to “Bed”");
    driver.click(&format!("Skip: {rename}"));
    driver.click(&format!("Accept: {add}"));
    assert!(driver.shows("has nothing left to change") && driver.has("State: Go to bed"));
    assert!(driver.has("Transition: Sleep → Wash") && driver.has("Transition: Wash → Work"));
    assert!(check(&driver.project()).iter().all(|finding| !finding.is_error()));
    driver.ctrl(Key::Z);
    assert!(driver.has(&format!("Accept: {add}")) && !driver.has("State: Wash"));
}

#[test]
fn a_behaviour_is_added_with_suggested_values_to_a_library_that_the_project_names() {
    let mut driver = Driver::with_project(sample("soccer"));
    driver.ctrl(Key::L);
    driver.click("Add a library to the project");
    let folder = driver.give_path("team");
    std::fs::write(folder.join("bad.ethogram.json"), "{").unwrap();
    driver.command("Add to library…");
    driver.click("Leave Attack out");
    driver.click("Take the suggestions");
    driver.click("Description");
    driver.type_text(" A zebra.");
    driver.click("Add");
    let stored = file::load(&folder.join("striker.ethogram.json")).unwrap();
    let striker = stored.main_behaviour().unwrap();
    assert!(
        matches!(striker.descriptors["attack"], Rating::Number(value) if value > 0.7) && striker.note.contains("zebra")
    );
    assert!(stored.behaviour_named("Kick towards").is_some());
    driver.ctrl(Key::L);
    driver.type_text("zebra");
    assert_eq!(found(&driver), ["Striker"]);
    assert!(driver.shows("bad.ethogram.json, line 1"));
    driver.command("Add to library…");
    assert!(driver.has("Replace"));
}

#[test]
fn values_follow_a_descriptor_that_is_renamed_in_the_game_model() {
    let mut driver = Driver::with_project(sample("soccer"));
    driver.command("Go to the game model");
    driver.click("attack");
    driver.fill("Name of the descriptor", "offence");
    driver.fill("Value of Offence", "0.25");
    let project = driver.project();
    assert_eq!(project.main_behaviour().unwrap().descriptors["offence"], Rating::Number(0.25));
    assert!(!file::to_text(&project).contains("\"attack\""));
    driver.click("New descriptor");
    driver.choose("Kind of descriptor", "A choice");
    assert_eq!(driver.project().game_model().descriptors[4].scale, Scale::Choice(vec!["Option".into()]));
}

#[test]
fn a_search_is_cancelled_and_started_again() {
    let mut project = Project::new(ModelSource::Arena);
    let name = |number: usize| format!("s{}", number % 90);
    let ring = (0..90).map(|it| state(&name(it), vec![]).to(&name(it + 1), Trigger::None, ""));
    project.behaviours.push(machine("Ring", ring.collect()));
    let mut driver = Driver::with_project(project);
    driver.ctrl(Key::L);
    driver.harness.key_press_modifiers(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::L);
    driver.wait_until("the search to begin", |driver| driver.has("Cancel the search") || driver.shows("found among"));
    // The search may have ended already, on a machine that is quick enough.
    if driver.has("Cancel the search") {
        driver.find("Cancel the search").click_accesskit();
        driver.settle();
        assert_eq!(found(&driver).is_empty(), driver.has("Search again"));
    }
    if driver.has("Search again") {
        driver.click("Search again");
    }
    assert!(driver.shows("approximate") && !found(&driver).is_empty());
}
