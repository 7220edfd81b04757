// src/main.rs
use std::time::Duration;

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin};
use ethogram_bevy::*;

#[derive(Component)]
struct Health(f32);

#[derive(Component)]
struct Place(Position);

// A lasting action is a component, which is on the agent while the action runs.
#[derive(Component)]
struct GoTo {
    place: Position,
    gait: Gait,
}

#[derive(Component)]
struct Rest;

#[derive(Clone, Copy, PartialEq)]
enum Gait {
    Creep,
    Run,
}

impl Choice for Gait {
    const NAME: &str = "Gait";
    const OPTIONS: &[(Self, &str)] = &[(Self::Creep, "Creep"), (Self::Run, "Run")];
}

struct Alarm {
    place: Position,
}

impl AgentEvent for Alarm {
    const NAME: &str = "alarm";
    const FIELDS: &[&str] = &["place"];
    type Fields = (Position,);

    fn fields(&self) -> Self::Fields {
        (self.place,)
    }

    fn from_fields((place,): Self::Fields) -> Self {
        Self { place }
    }
}

pub fn main() -> AppExit {
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_secs_f64(1.0 / 60.0));
    App::new()
        // In a game with a window, `DefaultPlugins` takes the place of these four.
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), frames))
        .add_plugins(EthogramPlugin::default())
        .add_component_sensor("health", |health: &Health| health.0)
        .add_sensor("lair", &[], |_: In<Entity>| [0.0; 3])
        .add_sensor("hero", &[], |_: In<Entity>| None)
        .add_sensor("goblins", &[], other_goblins)
        .add_sensor("position_of", &["thing"], position_of)
        .add_sensor("distance_to", &["thing"], |_: In<(Entity, Option<Entity>)>| 100.0)
        .add_lasting_action("go_to", &["place", "gait"], |place, gait| GoTo { place, gait })
        .add_lasting_action("rest", &[], || Rest)
        .add_instant_action("strike", &["target"], |_: In<(Entity, Option<Entity>)>| false)
        .add_instant_action("shout", &["words"], |In((_, words)): In<(Entity, String)>| println!("{words}"))
        .add_agent_event::<Alarm>()
        .locate_agents(|place: &Place| place.0)
        .add_systems(Startup, spawn_goblin)
        .add_systems(Update, (walk, quit_on_problems))
        .add_observer(raise_alarm)
        .run()
}

fn spawn_goblin(assets: Res<AssetServer>, mut commands: Commands) {
    let agent = Agent::new(assets.load("monsters.json"), "Goblin").with_variant("Elite");
    commands.spawn((agent, Health(100.0), Place([0.0; 3])));
}

// A sensor is a system. Its input is the agent, and then any arguments.
fn other_goblins(In(me): In<Entity>, goblins: Query<Entity, With<Agent>>) -> Vec<Entity> {
    goblins.iter().sort::<Entity>().filter(|&goblin| goblin != me).collect()
}

fn position_of(In((me, thing)): In<(Entity, Option<Entity>)>, places: Query<&Place>) -> Result<Position> {
    Ok(places.get(thing.unwrap_or(me))?.0)
}

fn raise_alarm(started: On<Started>, mut commands: Commands) {
    commands.trigger(Tell::new(started.entity, Alarm { place: [4.0, 2.0, 0.0] }));
}

// An ordinary system carries out an action, and finishes it.
fn walk(time: Res<Time>, mut walkers: Query<(Entity, &GoTo, &mut Place)>, mut commands: Commands) {
    for (walker, go_to, mut place) in &mut walkers {
        let step = time.delta_secs() * if go_to.gait == Gait::Run { 4.0 } else { 1.2 };
        for (axis, goal) in place.0.iter_mut().zip(go_to.place) {
            *axis = goal.clamp(*axis - step, *axis + step);
        }
        if place.0 == go_to.place {
            println!("Arrived at {:?}", place.0);
            commands.entity(walker).succeed::<GoTo>();
            commands.write_message(AppExit::Success);
        }
    }
}

// With Bevy's `LogPlugin`, problems are logged without this.
fn quit_on_problems(mut problems: MessageReader<Problem>, mut exits: MessageWriter<AppExit>) {
    for problem in problems.read() {
        eprintln!("{problem}");
        exits.write(AppExit::error());
    }
}
