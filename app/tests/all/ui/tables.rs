//! Building an intention table with the mouse, and watching tables, teams and patterns run.

use egui::Key;
use ethogram_core::project::Table;

use super::driver::Driver;

fn open(sample: &str, table: &str, scenario: &str) -> Driver {
    let mut driver =
        Driver::with_project(ethogram_core::file::from_text(ethogram_samples::named(sample).unwrap().text).unwrap());
    let project = driver.project();
    let workspace = &mut driver.editor_mut().workspace;
    workspace.scenario = project.scenario_named(scenario).map(|scenario| scenario.id);
    workspace.reveal(project.behaviour_named(table).unwrap().id, None);
    driver.settle();
    driver
}

fn table(driver: &Driver) -> Table {
    driver.editor().workspace.behaviour().unwrap().table().unwrap().clone()
}

fn play_to(driver: &mut Driver, tick: u32) {
    driver.editor_mut().workspace.run.speed = 16.0;
    driver.click("Play");
    driver.wait_until("the run to get there", |driver| driver.editor().workspace.run.tick() >= tick.into());
    driver.key(Key::F5);
    driver.editor_mut().workspace.run.seek(tick);
    driver.settle();
}

#[track_caller]
fn assert_shows(driver: &Driver, texts: &[&str]) {
    assert!(texts.iter().all(|text| driver.shows(text)), "{texts:?} are not all among {:#?}", driver.labels());
}

#[test]
fn a_designer_builds_a_table_with_a_team_and_a_counter() {
    let mut driver = open("xman", "Eat", "eat");
    driver.command("New intention table");
    driver.enter("Mind");
    driver.click("Choose a goal for Otherwise, Otherwise");
    driver.enter("Idle");
    assert_shows(&driver, &["Cell for Otherwise, Otherwise: Idle"]);
    driver.click("Add a column");
    driver.fill("Name", "Hungry");
    driver.click("When as text");
    driver.ctrl(Key::A);
    driver.enter("power < 30");
    driver.click("Choose a goal for Otherwise, Hungry");
    driver.enter("Eat");
    let built = table(&driver);
    assert_eq!(
        Vec::from_iter(built.queue(built.intentions[0].id).iter().map(|it| (it.0.priority, &*it.1.when.0))),
        [(2, "power < 30"), (1, "")]
    );
    assert_eq!(ethogram_core::check(&driver.project()), []);

    driver.click("Column: Otherwise");
    driver.key(Key::Delete);
    assert_shows(&driver, &["Intention: Otherwise"]);
    assert!(ethogram_core::check(&driver.project()).iter().any(|finding| finding.code == "uncovered"));
    driver.ctrl(Key::Z);
    assert_eq!(table(&driver), built);
    driver.click("Column: Hungry");
    driver.ctrl(Key::D);
    assert_eq!((table(&driver).levels.len(), table(&driver).cells.len()), (3, 3));

    driver.click("Team page");
    driver.click("Form a team");
    driver.click("Learns from experience");
    driver.click("Add a role");
    driver.enter("scout");
    driver.fill("Places", "2");
    driver.click("Add a strategy");
    driver.choose("Pursues", "Idle");
    driver.choose("Who follows it", "Each scout");
    let team = table(&driver).team.unwrap();
    assert_eq!((team.transfer.is_some(), &*team.roles[0].variable, team.roles[0].places), (true, "scout", 2));
    assert_eq!((team.strategies[0].goal, team.strategies[0].role), (Some(built.goals[0].id), Some(team.roles[0].id)));

    driver.click("Opponent page");
    driver.click("Read the opponent");
    driver.fill("Gaps", "1");
    assert_eq!(table(&driver).reading.unwrap().gaps, 1);
}

#[test]
fn the_live_view_shows_beliefs_popped_goals_and_the_plan() {
    let mut driver = open("xman", "Xman’s mind", "monster");
    let thing = ethogram_core::arena::World::placed(0);
    let change = ethogram_core::arena::Change::Property("power".into(), 50.0);
    driver.editor_mut().workspace.give_in_arena(&ethogram_core::arena::Input { thing, change });
    play_to(&mut driver, 2);
    assert_shows(
        &driver,
        &["sees Monster: yes", "power: 49.", "3 Chase, popped", "2 Fight", "1 Evade", "Strike the monster"],
    );
}

#[test]
fn a_teams_goals_are_shown_and_its_experience_is_saved_and_cleared() {
    let mut driver = open("squads", "Squad member", "strategies");
    driver.click("Team page");
    play_to(&mut driver, 150);
    assert_shows(&driver, &["Ninjas", "Planned", "Revised", "Final", "Ninja 2", "flanker", "Best joint choice"]);
    driver.click("Save the experience of Ninjas");
    assert!(!table(&driver).team.unwrap().experience.is_empty());
    driver.click("Clear the experience of Ninjas");
    assert!(!driver.has("Clear the experience of Ninjas"));
}

#[test]
fn a_designer_protects_a_column_teams_up_and_trains_ahead() {
    let mut driver = open("squads", "Learning member", "learning");
    driver.click("Column: Medium power");
    driver.click("Protected");
    assert!(table(&driver).levels[1].protected);

    driver.click("Team page");
    driver.click("Team: Team");
    driver.fill("Explores", "25");
    driver.click("Team up with another table");
    driver.enter("Squad member");
    assert_shows(&driver, &["Learning leaves “Medium power”"]);
    driver.click("Take Squad member out of the team");
    let team = table(&driver).team.unwrap();
    assert_eq!((team.alliance, team.by_means().unwrap().exploration), (None, 25.0));

    driver.fill("Runs to train for", "1");
    driver.click("Train and save");
    driver.wait_until("the training to end", |driver| !table(driver).team.unwrap().means.is_empty());
    driver.settle();
    assert_shows(&driver, &["Planned, and its mean", "Others tried"]);
    driver.ctrl(Key::Z);
    assert_eq!(table(&driver).team.unwrap(), team);
}

#[test]
fn a_team_gains_and_loses_members_on_the_bench() {
    let mut driver = open("squads", "Squad member", "planning");
    driver.click("Team page");
    driver.click("Bench tab");
    driver.wait_until("the bench", |driver| driver.has("Add a teammate"));
    driver.click("Add a teammate");
    driver.enter("Squad member");
    play_to(&mut driver, 2);
    assert_shows(&driver, &["The bench’s team", "Squad member 1", "Squad member 2"]);
    driver.click("Dismiss Squad member 2");
    assert!(!driver.shows("Squad member 2"));
}

#[test]
fn the_pattern_and_its_hit_rate_are_shown() {
    let mut driver = open("duel", "Fighter", "patterns");
    driver.click("Opponent page");
    play_to(&mut driver, 1000);
    assert_shows(&driver, &["Hit rate", "predictions", "Crouch", "times in the last"]);
}
