//! The townsfolk's behaviour: a machine that calls trees, with arguments, an event and timers.

use ethogram_core::Project;
use ethogram_core::project::{
    Action, Behaviour, Body, Event, GameModel, Invocation, Parameter, Sensor, Trigger, Type, Work,
};

use crate::draw::{self, Branch, Nest, action, action_with, on, sequence, state, wait};

fn place() -> Vec<Parameter> {
    vec![Parameter::new("place", Type::Thing)]
}

fn model() -> GameModel {
    let things = ["workplace", "inn", "home"].map(|name| (name, Type::Thing));
    let sensors = [("danger", Type::YesNo), ("hunger", Type::Number)].into_iter().chain(things);
    let actions = [("go_to", place()), ("work", vec![]), ("eat", vec![]), ("look", vec![])];
    GameModel {
        name: "Town".into(),
        sensors: sensors.map(|(name, ty)| Sensor { reported: true, ..draw::sensor(name, ty) }).collect(),
        actions: actions.map(|(name, takes)| Action { reported: true, ..draw::offered(name, true, takes) }).into(),
        events: vec![Event { name: "alarm".into(), fields: place(), ..Event::default() }],
        ..GameModel::default()
    }
}

fn errand(name: &str, then: Vec<Branch>) -> Behaviour {
    let steps = [action_with("go_to", &[("place", "place")])].into_iter().chain(then).collect();
    Behaviour { parameters: place(), ..draw::tree(name, sequence(steps)) }
}

fn with_body(name: &str, work: fn(Invocation) -> Work, invoked: &str, place: &str) -> Nest {
    let body = Body { work: work(Invocation::new(invoked, &[("place", place)])), repeat: name == "Work" };
    state(name, vec![]).with(|state| state.body = Some(body))
}

pub fn project() -> Project {
    let after = |seconds: &str| Trigger::After(seconds.into());
    let ended = || Trigger::BodyEnded;
    let calm = vec![
        with_body("Work", Work::Call, "Shift", "workplace").to("Eat", Trigger::None, "hunger > 70"),
        with_body("Eat", Work::Call, "Meal", "inn").to("Rest", ended(), ""),
        with_body("Look", Work::Call, "Search", "alarm.place").to("Work", after("6"), "").to("Work", ended(), ""),
        state("Rest", vec![]).to("Work", after("2"), ""),
    ];
    let top = vec![
        state("Calm", calm).to("Flee", Trigger::None, "danger").to("Look", on("alarm"), ""),
        with_body("Flee", Work::Action, "go_to", "home").to("Rest", Trigger::None, "not danger"),
    ];
    let behaviours = vec![
        draw::machine("Townsman", top),
        errand("Shift", vec![action("work"), wait("1", "", "")]),
        errand("Meal", vec![action("eat")]),
        errand("Search", vec![action("look")]),
    ];
    draw::project(model(), behaviours)
}
