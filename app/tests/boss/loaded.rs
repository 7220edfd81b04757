//! The boss from a JSON file, with the runtime alone.

mod crypt;

use crypt::{Crypt, PLAYER, TICK_MS};
use ethogram_runtime::*;

const BLOWS: [&str; 2] = ["Sweep", "Slam"];

/// The sensors and actions are in the order in which `main` offers them.
struct Body<'a>(&'a mut Crypt, &'a Program);

impl Host for Body<'_> {
    fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        match sensor.index() {
            0 => self.0.health.into(),
            1 => Thing(PLAYER).into(),
            _ => self.0.distance(arguments[0].as_thing().map(|thing| thing.0)).into(),
        }
    }
    fn list(&mut self, _: SensorId, _: &[Value], index: usize) -> Option<Thing> {
        (1..=self.0.minions).map(Thing).nth(index)
    }
    fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        match action.index() {
            0 => return self.update(action, handle),
            1 => self.0.note(BLOWS[arguments[0].as_choice() as usize]),
            2 => self.0.raise(arguments[0].as_whole()),
            _ => self.0.note(self.1.text(arguments[0])),
        }
        Status::Success
    }
    fn update(&mut self, _: ActionId, _: Handle) -> Status {
        if self.0.step() { Status::Success } else { Status::Running }
    }
    fn stop(&mut self, _: ActionId, _: Handle) {
        self.0.note("stop chasing");
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut offer = Offer::new();
    let blow = offer.choice("Blow", &BLOWS);
    offer.sensor("health", &[], Type::Number);
    offer.sensor("player", &[], Type::Thing);
    offer.sensor("distance_to", &[("thing", Type::Thing)], Type::Number);
    offer.sensor("minions", &[], Type::Things);
    offer.lasting_action("chase", &[("target", Type::Thing)]);
    offer.instant_action("strike", &[("blow", blow)]);
    offer.instant_action("summon", &[("number", Type::Whole)]);
    offer.instant_action("taunt", &[("words", Type::Text)]);
    let altar_broken = offer.event("altar_broken", &[("by", Type::Thing)]);
    let program = offer.bind(&Program::from_json(&std::fs::read_to_string("lich.json")?)?)?;

    let mut boss = Agent::new(&program, 7);
    Crypt::fight(|crypt, broken| {
        let event = broken.then(|| Event::new(altar_broken, &[Thing(PLAYER).into()]));
        boss.tick(TICK_MS, event.as_slice(), &mut Body(crypt, &program));
    });
    println!("phase {}", boss.variable("phase").ok_or("no phase")?.as_whole());
    Ok(())
}
