//! A small game, whose behaviours each test draws for itself.

use std::time::Duration;

use bevy_app::App;
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_time::Time;
use ethogram_bevy::*;
use serde_json::{Value, json};

#[derive(Component)]
pub struct Hunger(pub f32);

#[derive(Component)]
pub struct Target(pub Option<Entity>);

#[derive(Component)]
pub struct Place(pub Position);

#[derive(Resource)]
pub struct Night(pub bool);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gait {
    Creep,
    Run,
}

impl Choice for Gait {
    const NAME: &str = "Gait";
    // In another order than the game model's.
    const OPTIONS: &[(Self, &str)] = &[(Self::Run, "Run"), (Self::Creep, "Creep")];
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Follow(pub Option<Entity>, pub Gait);

#[derive(Component, Default)]
pub struct Search {
    pub found: Option<Entity>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alarm(pub Option<Entity>);

impl AgentEvent for Alarm {
    const NAME: &str = "alarm";
    const FIELDS: &[&str] = &["about"];
    type Fields = (Option<Entity>,);

    fn fields(&self) -> Self::Fields {
        (self.0,)
    }

    fn from_fields((about,): Self::Fields) -> Self {
        Self(about)
    }
}

#[derive(Resource, Default)]
struct Said(Vec<(Entity, String)>);

fn model() -> Value {
    json!({ "own": {
        "name": "Yard",
        "choices": [{ "name": "Gait", "options": ["Creep", "Run"] }],
        "sensors": [
            { "name": "hunger", "type": "number", "reported": true },
            { "name": "target", "type": "thing", "reported": true },
            { "name": "night", "type": "yes_no", "reported": true },
            { "name": "polled", "type": "yes_no" },
        ],
        "actions": [
            { "name": "say", "parameters": [{ "name": "words", "type": "text" }] },
            { "name": "vanish" },
            { "name": "follow", "lasting": true, "reported": true, "can_fail": true, "parameters": [
                { "name": "whom", "type": "thing" }, { "name": "gait", "type": { "choice": "Gait" }, "default": "Creep" },
            ] },
            { "name": "search", "lasting": true, "can_fail": true, "outputs": [{ "name": "found", "type": "thing" }] },
        ],
        "events": [{ "name": "alarm", "fields": [{ "name": "about", "type": "thing" }] }],
    } })
}

/// The export of a project whose only behaviour, “Main”, is of this kind.
pub fn export_of(kind: Value) -> String {
    let project = json!({
        "format": "ethogram-project", "version": 2, "main": "Main", "model": model(),
        "variables": [
            { "name": "friend", "type": "thing" },
            { "name": "leader", "type": "yes_no" },
            { "name": "mood", "type": { "choice": "Gait" }, "initial": "Creep" },
            { "name": "trust", "type": "number", "per_thing": 4 },
        ],
        "behaviours": [{
            "id": "4q8m2vk7ta", "name": "Main", "is": kind,
            "parameters": [{ "name": "limit", "type": "number", "default": "50", "range": [0, 100] }],
            "variants": [{ "id": "6ten93n8m0", "name": "Greedy", "with": { "limit": "10" } }],
        }],
    });
    let project = ethogram_model::file::from_text(&project.to_string()).unwrap();
    ethogram_codegen::target::JSON.make_all(&project, false).unwrap()
}

pub fn id(number: usize) -> String {
    format!("a{number:09}")
}

/// A tree whose root is a group of these nodes.
pub fn group(pace: &str, nodes: &[Value]) -> String {
    let children = Vec::from_iter((1..=nodes.len()).map(id));
    let root =
        json!({ "group": { "op": "and", "pace": pace, "stop_early": pace == "in_order", "children": children } });
    let nodes = [&root].into_iter().chain(nodes).zip(0..).map(|(kind, place)| json!({ "id": id(place), "is": kind }));
    export_of(json!({ "tree": { "root": id(0), "nodes": Vec::from_iter(nodes) } }))
}

pub fn in_order(nodes: &[Value]) -> String {
    group("in_order", nodes)
}

/// A machine of two states, the second of which says “Now”.
pub fn machine(mut first: Value, mut transition: Value) -> String {
    transition["id"] = id(3).into();
    transition["to"] = json!([id(2)]);
    first["id"] = id(1).into();
    first["name"] = "First".into();
    first["transitions"] = json!([transition]);
    let second = json!({ "id": id(2), "name": "Second", "entry": [{ "do": say("Now")["action"] }] });
    export_of(json!({ "machine": { "top": [id(1), id(2)], "states": [first, second] } }))
}

/// It waits until this holds, and then says “Now”.
pub fn when(condition: &str) -> String {
    machine(json!({}), json!({ "when": condition }))
}

pub fn say(words: &str) -> Value {
    json!({ "action": { "name": "say", "with": { "words": format!("\"{words}\"") } } })
}

pub fn follow(whom: &str, gait: &str) -> Value {
    json!({ "action": { "name": "follow", "with": { "whom": whom, "gait": gait } } })
}

pub fn wait_long() -> Value {
    json!({ "wait": { "seconds": "1000" } })
}

pub fn offer(app: &mut App) {
    let say = |In((me, words)): In<(Entity, String)>, mut said: ResMut<Said>| said.0.push((me, words));
    app.add_component_sensor("hunger", |hunger: &Hunger| hunger.0)
        .add_component_sensor("target", |target: &Target| target.0)
        .add_sensor("night", &[], |_: In<Entity>, night: Res<Night>| night.0)
        .report_resource_changes::<Night>("night")
        .add_sensor("polled", &[], |_: In<Entity>| false)
        .add_instant_action("say", &["words"], say)
        .add_instant_action("vanish", &[], |In(me): In<Entity>, mut commands: Commands| commands.entity(me).despawn())
        .add_lasting_action("follow", &["whom", "gait"], Follow)
        .add_lasting_action("search", &[], Search::default)
        .add_output("search", "found", |search: &Search| search.found)
        .add_agent_event::<Alarm>()
        .insert_resource(Night(false))
        .init_resource::<Said>();
}

pub struct Yard {
    pub app: App,
    pub export: Handle<Export>,
}

impl Yard {
    pub fn new(json: &str) -> Self {
        let mut app = App::new();
        app.add_plugins((offer, EthogramPlugin::default()));
        let export = app.world_mut().resource_mut::<Assets<Export>>().add(Export::from_json(json).unwrap());
        Self { app, export }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let agent = Agent::new(self.export.clone(), "Main");
        self.world().spawn((agent, bundle)).id()
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.app.world().get(entity)
    }

    pub fn command(&mut self, entity: Entity, command: impl FnOnce(&mut EntityCommands)) {
        command(&mut self.world().commands().entity(entity));
        self.world().flush();
    }

    pub fn agents<T>(&mut self, work: impl FnOnce(&mut Agents) -> T) -> T {
        work(&mut SystemState::<Agents>::new(self.world()).get_mut(self.world()).unwrap())
    }

    pub fn reload(&mut self, json: &str) {
        let export = self.export.id();
        self.world().resource_mut::<Assets<Export>>().insert(export, Export::from_json(json).unwrap()).unwrap();
    }

    /// Plays one frame, and answers its problems.
    pub fn problems(&mut self) -> Vec<String> {
        self.world().resource_mut::<Time>().advance_by(Duration::from_millis(100));
        self.app.update();
        self.world().resource_mut::<Messages<Problem>>().drain().map(|problem| problem.text).collect()
    }

    /// Plays frames that must have no problems, and answers who has said what.
    pub fn hear(&mut self, frames: usize) -> Vec<(Entity, String)> {
        (0..frames).for_each(|_| assert_eq!(self.problems(), [""; 0]));
        std::mem::take(&mut self.world().resource_mut::<Said>().0)
    }

    pub fn play(&mut self, frames: usize) -> Vec<String> {
        self.hear(frames).into_iter().map(|(_, words)| words).collect()
    }

    pub fn speakers(&mut self, frames: usize) -> Vec<Entity> {
        self.hear(frames).into_iter().map(|(speaker, _)| speaker).collect()
    }

    pub fn count_turns(&mut self, frames: usize) -> usize {
        let turns = (0..frames).map(|_| {
            self.play(1);
            self.agents(|agents| agents.turns_taken())
        });
        turns.sum()
    }
}
