//! Staging a scenario, and playing it.

use egui::{Key, Pos2};
use ethogram_core::Project;
use ethogram_core::arena::World;
use ethogram_core::project::stage::{Ground, Placement, Tile};
use ethogram_core::project::*;

use super::driver::Driver;

impl Driver {
    pub fn tile(&self, x: i32, y: i32) -> Pos2 {
        self.editor().panels.arena.position_of(Tile(x, y))
    }

    fn open_scenario(&self) -> Scenario {
        let id = self.editor().workspace.scenario;
        self.project().scenarios.iter().find(|scenario| Some(scenario.id) == id).unwrap().clone()
    }

    pub fn arena_world(&self) -> &World {
        self.editor().workspace.run.world().unwrap()
    }

    fn tile_of(&self, placed: usize) -> Tile {
        self.arena_world().body(World::placed(placed)).unwrap().figure.at.tile()
    }
}

/// A project with no characters and no scenario, whose one behaviour does one action.
fn with_action(model: ModelSource, action: &str) -> Project {
    let (mut project, mut ids, mut tree) = (Project::new(model), Ids::seeded(1), Tree::default());
    tree.root = Some(tree.insert(Node::new(ids.fresh(), "", NodeKind::Action(Invocation::new(action, &[])))));
    project.behaviours.push(Behaviour::new(ids.fresh(), "Rounds", Graph::Tree(tree)));
    project
}

#[test]
fn a_scenario_is_built_from_an_empty_map_and_played() {
    let mut driver = Driver::with_project(with_action(ModelSource::Arena, "patrol"));
    driver.click("Add a scenario");
    driver.enter("Cellar");

    driver.click("Paint walls");
    driver.drag(driver.tile(6, 1), driver.tile(6, 7));
    let walls = |driver: &Driver| {
        (1..=7).filter(|&y| driver.open_scenario().map.ground(Tile(6, y)) == Some(Ground::Wall)).count()
    };
    assert_eq!(walls(&driver), 7);
    driver.ctrl(Key::Z);
    assert_eq!(walls(&driver), 0);
    driver.ctrl(Key::Y);
    driver.click("Paint slow ground");
    driver.click_at(driver.tile(3, 9));
    assert_eq!((walls(&driver), driver.open_scenario().map.ground(Tile(3, 9))), (7, Some(Ground::Cost(3))));

    for (name, x, y) in [("Coin", 9, 3), ("Sentry", 2, 2)] {
        driver.click("Add a character");
        driver.enter(name);
        driver.click("Place in the arena");
        driver.click_at(driver.tile(x, y));
    }
    driver.click_at(driver.tile(6, 3));
    assert!(driver.shows("“Sentry” cannot stand in a wall"));
    driver.choose("Behaviour", "Rounds");
    driver.click("Knows the layout in advance");

    driver.click("Select and move");
    driver.drag(driver.tile(2, 2), driver.tile(4, 6));
    assert!(driver.has("Sentry at column 5, row 7"));
    driver.click("Draw a route");
    driver.click_at(driver.tile(4, 7));
    driver.click_at(driver.tile(9, 3));
    driver.click("Draw a zone");
    driver.drag(driver.tile(8, 2), driver.tile(11, 4));
    driver.fill("Name", "Store");
    assert_eq!(driver.open_scenario().zones[0].name, "Store");

    driver.click("Scenario settings");
    driver.click("Add a measure");
    driver.enter("New measure");
    driver.click("Add a rule");
    driver.choose("What it touches", "Sentry");
    for effect in ["Add to a measure", "Remove", "End the run"] {
        driver.choose("Add an effect to rule 1", effect);
    }
    assert_eq!(ethogram_core::check(&driver.project()), []);

    driver.click("Play");
    driver.wait_until("the coin to be collected", |driver| driver.shows("Score 1") && driver.shows("Ended at"));
    assert_eq!(driver.arena_world().bodies().len(), 1);
    assert_eq!(driver.tile_of(1).1, 4);
}

#[test]
fn a_wall_painted_over_a_character_is_reported_and_can_be_undone() {
    let mut project = with_action(ModelSource::Arena, "explore");
    project.furnish(&mut Ids::seeded(2));
    let mut driver = Driver::with_project(project);
    driver.click("Paint walls");
    driver.click_at(driver.tile(3, 6));
    assert!(driver.shows("“Hero” is in a wall, at column 4, row 7."));
    driver.ctrl(Key::Z);
    assert!(!driver.shows("is in a wall"));
}

#[test]
fn the_designer_drives_a_character_and_keeps_the_play_as_a_script() {
    let sample = ethogram_samples::named("guard").unwrap();
    let mut driver = Driver::with_project(ethogram_core::file::from_text(sample.text).unwrap());
    driver.click("stealth");
    driver.click("Play");
    driver.harness.key_down(Key::ArrowUp);
    driver.wait_until("the thief to walk", |driver| driver.tile_of(3).1 <= 10);
    driver.harness.key_up(Key::ArrowUp);
    driver.settle();
    driver.click("Pause");
    let Tile(x, y) = driver.tile_of(3);
    driver.click_at(driver.tile(x, y));
    driver.click("Keep my play as its script");
    assert_eq!(driver.open_scenario().things[3].script.len(), 2);

    assert!(driver.shows("Kept. Press Play"));
    driver.click("Play");
    driver.wait_until("the script to repeat the walk", |driver| driver.tile_of(3) == Tile(x, y));
}

#[test]
fn a_thing_is_dragged_and_changed_while_the_run_is_paused() {
    let mut project = with_action(ModelSource::Arena, "look_around");
    project.furnish(&mut Ids::seeded(2));
    let mut driver = Driver::with_project(project.clone());
    driver.click("Step tick");
    driver.drag(driver.tile(3, 6), driver.tile(12, 8));
    driver.fill("Power", "9");
    assert_eq!(driver.tile_of(0), Tile(12, 8));
    assert_eq!(driver.arena_world().bodies()[0].figure.properties[0], 9.0);
    assert_eq!(*driver.project(), project);
}

#[test]
fn the_watched_agents_overlays_stay_while_an_item_is_selected() {
    let mut project = with_action(ModelSource::Arena, "look_around");
    project.furnish(&mut Ids::seeded(2));
    let food = project.scenarios[0].things.iter().position(|thing| thing.character == "Food").unwrap();
    let mut driver = Driver::with_project(project);
    driver.click("Step tick");
    let Tile(x, y) = driver.tile_of(food);
    driver.click_at(driver.tile(x, y));
    driver.expect_text("Food 1");
    let shapes = |driver: &Driver| {
        driver.harness.output().shapes.iter().filter(|it| matches!(it.shape, egui::Shape::Mesh(_))).count()
    };
    let with_fog = shapes(&driver);
    driver.click("Memory");
    assert_eq!(shapes(&driver), with_fog - 1);
}

#[test]
fn a_player_is_told_each_time_that_a_key_fails() {
    let mut driver = with_sample("guard");
    driver.click("stealth");
    driver.click("Play");
    let failures = |driver: &Driver| {
        let notes = driver.editor().workspace.run.recording().unwrap().journal().notes(0..=u32::MAX);
        notes.filter(|note| note.1.thing == World::placed(3)).count()
    };
    for count in 1..=2 {
        driver.harness.key_press(Key::E);
        driver.wait_until("the failure to be logged", |driver| failures(driver) == count);
    }
    driver.click("Pause");
    let reason = driver.arena_world().failure(World::placed(3)).unwrap();
    assert!(driver.painted(&reason).iter().any(|rect| driver.rect("Arena map").intersects(*rect)));
    driver.click("Play");
    driver.wait_until("the reason to go", |driver| driver.painted(&reason).is_empty());
}

#[test]
fn importing_a_tiled_map_asks_what_blocks() {
    let mut driver = Driver::with_project(with_action(ModelSource::Arena, "explore"));
    let layer = |name: &str, cells: &str| {
        format!("<layer name='{name}' width='3' height='1'><data encoding='csv'>{cells}</data></layer>")
    };
    let text = format!(
        "<map orientation='orthogonal' width='3' height='1'>{}{}</map>",
        layer("Floor", "1,1,4"),
        layer("Walls", "2,0,0")
    );
    std::fs::write(driver.path("crypt.tmx"), text).unwrap();
    driver.command("Import a map");
    driver.give_path("crypt.tmx");
    driver.click("Walls");
    driver.click("Tile 4 (× 1)");
    driver.click("Import");
    let scenario = driver.open_scenario();
    assert_eq!((&*scenario.name, &*scenario.map.0[0]), ("crypt", "#.#"));
}

#[test]
fn opening_a_tiled_map_asks_what_blocks_and_makes_a_project() {
    let mut driver = Driver::new();
    let floor = |name: &str, cells: [u32; 3]| {
        let layer = serde_json::json!({"type": "tilelayer", "name": "Walls", "width": 3, "height": 1, "data": cells});
        serde_json::json!({"type": "group", "name": name, "layers": [layer]})
    };
    let layers = [floor("Cellar", [1, 0, 0]), floor("Attic", [0, 0, 1])];
    let map = serde_json::json!({"orientation": "orthogonal", "width": 3, "height": 1, "layers": layers});
    std::fs::write(driver.path("keep.json"), map.to_string()).unwrap();
    driver.ctrl(egui::Key::O);
    driver.give_path("keep.json");
    driver.click("Attic/Walls");
    driver.click("Import");
    let scenario = driver.open_scenario();
    assert_eq!((&*scenario.name, &*scenario.map.0[0]), ("keep", "..#"));
}

#[test]
fn a_teams_action_is_finished_by_hand_until_it_is_bound() {
    let actions = vec![Action { name: "roam".into(), lasting: true, ..Action::default() }];
    let mut project =
        with_action(ModelSource::Own(GameModel { name: "Game".into(), actions, ..GameModel::default() }), "roam");
    let mut ids = Ids::seeded(2);
    project.characters.push(Character { behaviour: Some("Rounds".into()), ..Character::new(ids.fresh(), "Cat") });
    let things = vec![Placement::new(ids.fresh(), "Cat", Tile(3, 3))];
    project.scenarios.push(Scenario { things, ..Scenario::new(ids.fresh(), "Garden") });
    let mut driver = Driver::with_project(project);
    driver.click("Garden");
    driver.click("Step tick");
    driver.click_at(driver.tile(3, 3));
    driver.click("Succeed roam");
    assert!(!driver.has("Succeed roam"));

    driver.click("Reset the run, to edit the map");
    driver.click("Scenario settings");
    driver.click("Bind roam");
    driver.choose("Is", "Wander");
    driver.click("Play");
    driver.wait_until("the cat to wander", |driver| driver.tile_of(0) != Tile(3, 3));
}

fn with_sample(name: &str) -> Driver {
    Driver::with_project(ethogram_core::file::from_text(ethogram_samples::named(name).unwrap().text).unwrap())
}

#[test]
fn the_player_has_the_keys_after_each_play() {
    let mut driver = with_sample("guard");
    driver.click("stealth");
    driver.click("Step tick");
    for tab in ["Game model tab", "Timeline tab"] {
        driver.click(tab);
        let row = driver.tile_of(3).1;
        driver.click("Play");
        driver.harness.key_down(Key::ArrowUp);
        driver.wait_until("the thief to walk", |driver| driver.tile_of(3).1 < row);
        driver.harness.key_up(Key::ArrowUp);
        driver.click("Pause");
        driver.fill("Go to tick", "1");
    }
}

#[test]
fn a_drag_beside_a_pellet_pans_and_a_lane_takes_the_selection_from_it() {
    let mut driver = with_sample("maze");
    driver.click("one-ghost");
    driver.click("Step tick");
    let world = driver.arena_world();
    let pellet = world.bodies().iter().find(|body| world.label(body.figure.id).starts_with("Pellet 40")).unwrap();
    let Tile(x, y) = pellet.figure.at.tile();
    let (before, beside) = (driver.tile(x, y), driver.tile(x, y).lerp(driver.tile(x + 1, y + 1), 0.3));
    driver.drag(beside, beside + egui::vec2(40.0, 0.0));
    assert!(driver.tile(x, y).x > before.x + 10.0);
    assert_eq!(driver.editor().workspace.run.recording().unwrap().script(), []);

    driver.click_at(driver.tile(x, y));
    let mentions = |driver: &Driver| driver.labels().iter().filter(|label| *label == "Pellet 40").count();
    assert!(mentions(&driver) > 0, "{:#?}", driver.labels());
    driver.click("Watch Ghost 1");
    assert_eq!(mentions(&driver), 0);
}

#[test]
fn new_characters_look_different() {
    let mut driver = Driver::with_project(with_action(ModelSource::Arena, "patrol"));
    for name in ["Cat", "Dog"] {
        driver.click("Add a character");
        driver.enter(name);
    }
    assert_ne!(driver.project().characters[0].colour, driver.project().characters[1].colour);
}

#[test]
fn a_binding_passes_on_its_own_parameters_and_its_problem_leads_to_it() {
    let mut project = ethogram_core::file::from_text(ethogram_samples::named("dungeon").unwrap().text).unwrap();
    project.scenarios.push(Scenario::new(Ids::seeded(2).fresh(), "Cave"));
    project.bindings.actions.insert("go_to".into(), stage::ActionBinding::Do(Invocation::default()));
    let mut driver = Driver::with_project(project);
    driver.click("Go to the problem: In the binding of “Go to”: No action of the arena is chosen.");
    driver.harness.run_steps(10);
    driver.choose("Is", "Move to");
    let stage::ActionBinding::Do(bound) = driver.project().bindings.actions["go_to"].clone() else { panic!() };
    assert_eq!((&*bound.arguments["target"].0, &*bound.arguments["speed"].0), ("place(place)", "gait"));
    driver.choose("Speed", "Run");
    let edited = driver.project();
    driver.choose("Is", "Move to");
    assert_eq!(driver.project().bindings, edited.bindings, "choosing the same action again keeps its settings");

    driver.click("Bind position of");
    driver.choose("Is", "position of");
    assert_eq!(driver.project().bindings.sensors["position_of"].0, "position_of(thing)");
    assert_eq!(ethogram_core::check(&driver.project()), []);
}

#[test]
fn opening_another_scenario_pauses_so_that_it_can_be_staged() {
    let mut driver = with_sample("guard");
    driver.click("Play");
    driver.click("stealth");
    assert!(driver.has("Play") && driver.has("Paint walls"));
}

#[test]
fn the_map_labels_each_thing_once_and_only_while_it_is_in_view() {
    let mut driver = with_sample("guard");
    driver.click("stealth");
    let map = driver.rect("Arena map");
    let count = |driver: &Driver, text| driver.painted(text).iter().filter(|rect| map.intersects(**rect)).count();
    assert_eq!(count(&driver, "Vault"), 1);
    driver.click("Step tick");
    assert_eq!(count(&driver, "Patrol"), 3);
    let map = driver.rect("Arena map");
    for _ in 0..3 {
        let (wall, rise) = (driver.tile(12, 14), driver.tile(9, 1).y - (map.top() - 5.0));
        driver.drag(wall, wall - egui::vec2(0.0, rise));
    }
    assert_eq!(count(&driver, "Patrol"), 1);
}

#[test]
fn a_rule_stays_in_place_while_an_edit_leaves_it_unfinished() {
    let mut driver = with_sample("guard");
    driver.click("stealth");
    let offset = |driver: &Driver| driver.rect("Remove rule 1").top() - driver.rect("Map width").top();
    let before = offset(&driver);
    driver
        .editor_mut()
        .workspace
        .document
        .edit("rename", |project, _| project.scenarios[1].zones[0].name = "Door".into());
    driver.settle();
    assert!(driver.shows("There is no zone called “Gate”"));
    assert_eq!(offset(&driver), before);
}

fn verdicts(driver: &Driver) -> Vec<bool> {
    let project = driver.project();
    project.tests.iter().map(|test| ethogram_core::testing::run(&project, test).passed()).collect()
}

#[test]
fn a_property_that_several_characters_have_is_renamed_in_all_and_deleted_after_its_uses_are_listed() {
    let mut driver = with_sample("xman");
    driver.go_to("Xman");
    driver.fill("Property name", "energy");
    driver.expect_text("Rename “power” everywhere?");
    driver.click("Rename everywhere");
    let project = driver.project();
    assert!(project.characters.iter().flat_map(|it| &it.properties).all(|it| it.name != "power"));
    assert_eq!(ethogram_core::check(&project), []);
    assert!(verdicts(&driver).iter().all(|&passed| passed));

    driver.click("Remove property 1");
    driver.expect_text("it is gone only from Xman, and stays in");
    driver.click("Cancel");
    assert_eq!(driver.project(), project);
}

#[test]
fn taking_the_former_name_of_another_character_asks_first() {
    let mut driver = with_sample("guard");
    driver.go_to("Thief");
    driver.fill("Name", "Burglar");
    let before = driver.project();
    driver.go_to("Gold");
    driver.fill("Name", "Thief");
    driver.expect_text("“Burglar” used to be called that.");
    driver.click("Cancel");
    assert_eq!(driver.project(), before);
}
