//! The arena, tried on small maps that are drawn in text.

mod acting;
mod bindings;
mod crowds;
mod finding;
mod growing;
mod itself;
mod lacks;
mod perceiving;
mod problems;
mod rules;

use ethogram_core::Project;
use ethogram_core::arena::{Stage, World};
use ethogram_core::project::stage::{Map, Placement, Property, Tile};
use ethogram_core::project::{Character, Ids, ModelSource, Scenario, Type};
use ethogram_runtime::Thing;
use ethogram_tests::draw::{Branch, set, tree, variable};

/// Each letter is a thing of the character with that name, which has a power of 50. They face right.
fn staged(rows: &[&str]) -> Project {
    let (mut project, mut ids) = (Project::new(ModelSource::Arena), Ids::seeded(5));
    let ground: Vec<String> = rows.iter().map(|row| row.replace(char::is_alphabetic, ".")).collect();
    let map = Map::from_rows(&ground.iter().map(String::as_str).collect::<Vec<_>>());
    let mut scenario = Scenario { map, ..Scenario::new(ids.fresh(), "test") };
    for (row, y) in rows.iter().zip(0..) {
        for (letter, x) in row.chars().zip(0..).filter(|(letter, _)| letter.is_alphabetic()) {
            let name = letter.to_string();
            if project.characters.iter().all(|character| character.name != name) {
                let power = Property { initial: 50.0, vital: true, ..Property::new("power") };
                project.characters.push(Character { properties: vec![power], ..Character::new(ids.fresh(), &name) });
            }
            scenario.things.push(Placement::new(ids.fresh(), &name, Tile(x, y)));
        }
    }
    project.scenarios.push(scenario);
    project
}

fn character<'a>(project: &'a mut Project, name: &str) -> &'a mut Character {
    project.characters.iter_mut().find(|character| character.name == name).unwrap()
}

fn behave(project: &mut Project, name: &str, root: Branch) {
    project.behaviours.retain(|behaviour| behaviour.name != name);
    project.behaviours.push(tree(name, root));
    character(project, name).behaviour = Some(name.into());
}

fn start(project: &Project) -> World {
    World::new(&Stage::new(project, &project.scenarios[0]).unwrap(), 1)
}

fn run(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| world.tick());
}

fn after(project: &Project, ticks: u32) -> World {
    let mut world = start(project);
    run(&mut world, ticks);
    world
}

fn all(world: &World, name: &str) -> Vec<Thing> {
    let figures = world.bodies().iter().map(|body| &body.figure);
    figures.filter(|figure| world.stage().character(figure.kind).name == name).map(|figure| figure.id).collect()
}

fn the(world: &World, name: &str) -> Thing {
    all(world, name)[0]
}

fn tile(world: &World, name: &str) -> Tile {
    world.body(the(world, name)).unwrap().figure.at.tile()
}

fn power(world: &World, thing: Thing) -> f32 {
    world.body(thing).unwrap().figure.properties[0]
}

/// Whether a condition holds for A in its first tick.
fn holds(project: &Project, condition: &str) -> bool {
    let mut project = project.clone();
    project.variables.push(variable("answer", Type::YesNo));
    behave(&mut project, "A", set("answer", condition));
    let world = after(&project, 1);
    world.agent(the(&world, "A")).unwrap().variable("answer").unwrap().as_yes_no()
}

/// Every tile that a thing stands on in a run.
fn track(project: &Project, name: &str, ticks: u32) -> Vec<Tile> {
    let mut world = start(project);
    let mut tiles: Vec<Tile> = (0..ticks).map(|_| (world.tick(), tile(&world, name)).1).collect();
    tiles.dedup();
    tiles
}
