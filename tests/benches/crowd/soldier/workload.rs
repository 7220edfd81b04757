//! The crowd's behaviour, as a goal tree and as a state machine.

use ethogram_core::Project;
use ethogram_core::project::{GameModel, Trigger, Type};

use crate::draw::{self, Nest, action, sequence, state};

/// How many nodes or states the large behaviours add. They are never reached.
pub const LARGE: usize = 2000;

const FLEE: &str = "health < 25 and enemy_visible";
const FIGHT: &str = "enemy_visible and distance < 60 and ammo > 0";
const NEVER: &str = "ammo < 0";

fn model() -> GameModel {
    let number = |name| draw::sensor(name, Type::Number);
    let (visible, ammo) = (draw::sensor("enemy_visible", Type::YesNo), draw::sensor("ammo", Type::Whole));
    let lasting = ["flee", "aim", "shoot", "go_to", "look", "walk"].map(|name| draw::offered(name, true, vec![]));
    GameModel {
        name: "Crowd".into(),
        sensors: vec![number("health"), visible, number("distance"), ammo, number("noise"), number("stamina")],
        actions: lasting.into_iter().chain([draw::offered("idle", false, vec![])]).collect(),
        ..GameModel::default()
    }
}

/// With `padding`, a first row that never applies holds about that many nodes.
pub fn tree(padding: usize) -> Project {
    let padded = (0..padding.div_ceil(20)).map(|_| sequence((0..padding.min(19)).map(|_| action("look")).collect()));
    let rows = [
        (FLEE, action("flee")),
        (FIGHT, sequence(vec![action("aim"), action("shoot")])),
        ("noise > 60", sequence(vec![action("go_to"), action("look")])),
        ("stamina > 10", action("walk")),
        ("", action("idle")),
    ];
    let rows = (padding > 0).then(|| (NEVER, sequence(padded.collect()))).into_iter().chain(rows);
    draw::project(model(), vec![draw::tree("Soldier", draw::priority(rows.collect()))])
}

/// With `padding`, a state that is never entered holds that many.
pub fn machine(padding: usize) -> Project {
    let again = |nest: Nest| nest.with(|state| state.body.iter_mut().for_each(|body| body.repeat = true));
    let when = |nest: Nest, target: &str, test: &str| nest.to(target, Trigger::None, test);
    let threatened = "enemy_visible and (health < 25 or distance < 60 and ammo > 0)";
    let threat = state(
        "Threat",
        vec![
            when(again(state("Flee", vec![]).doing("flee")), "Fight", "health >= 25"),
            when(again(state("Fight", vec![]).running("Fight")), "Flee", "health < 25"),
        ],
    );
    let calm = state(
        "Calm",
        vec![
            when(when(again(state("Walk", vec![]).doing("walk")), "Search", "noise > 60"), "Idle", "stamina <= 10"),
            when(again(state("Search", vec![]).running("Search")), "Walk", "noise <= 60"),
            when(again(state("Idle", vec![]).doing("idle")), "Walk", "noise > 60 or stamina > 10"),
        ],
    );
    let mut top = vec![when(calm, "Threat", threatened), when(threat, "Calm", &format!("not ({threatened})"))];
    if padding > 0 {
        let unused = |number| when(state(&format!("S{number}"), vec![]).doing("look"), "Calm", NEVER);
        top.push(state("Unused", (0..padding).map(unused).collect()));
    }
    let fight = draw::tree("Fight", sequence(vec![action("aim"), action("shoot")]));
    let search = draw::tree("Search", sequence(vec![action("go_to"), action("look")]));
    draw::project(model(), vec![draw::machine("Soldier", top), fight, search])
}
