//! The boss from generated Rust, or with `--json` from the JSON export through the same trait.

mod crypt;
mod lich {
    include!(concat!(env!("OUT_DIR"), "/lich.rs"));
}

use crypt::{Crypt, PLAYER, TICK_MS};
use lich::{Agent, Blow, Event, Game, Handle, Happening, JsonAgent, Message, Observer, Part, Place, Status, Thing};

impl Game for Crypt {
    fn health(&self) -> f32 {
        self.health
    }
    fn player(&self) -> Option<Thing> {
        Some(Thing(PLAYER))
    }
    fn minions(&self) -> impl Iterator<Item = Thing> {
        (1..=self.minions).map(Thing)
    }
    fn distance_to(&self, thing: Option<Thing>) -> f32 {
        self.distance(thing.map(|thing| thing.0))
    }
    fn start_chase(&mut self, handle: Handle, _: Option<Thing>) -> Status {
        self.update_chase(handle)
    }
    fn update_chase(&mut self, _: Handle) -> Status {
        if self.step() { Status::Success } else { Status::Running }
    }
    fn stop_chase(&mut self, _: Handle) {
        self.note("stop chasing");
    }
    fn strike(&mut self, blow: Blow) -> bool {
        self.note(blow.name());
        true
    }
    fn summon(&mut self, number: i32) -> bool {
        self.raise(number);
        true
    }
    fn taunt(&mut self, words: &str) -> bool {
        self.note(words);
        true
    }
}

struct States;

impl Observer for States {
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        if (happening, place.part) == (Happening::Began, Part::InnermostState) {
            println!("[{}]", place.name);
        }
    }
}

fn events(altar_broken: bool) -> Vec<Message> {
    altar_broken.then(|| Event::AltarBroken { by: Some(Thing(PLAYER)) }.into()).into_iter().collect()
}

fn main() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    if std::env::args().any(|argument| argument == "--json") {
        let program = lich::load_json(include_str!(concat!(env!("OUT_DIR"), "/lich.json")))?;
        let mut boss = JsonAgent::new(&program, 7);
        Crypt::fight(|crypt, broken| _ = boss.tick_observed(TICK_MS, &events(broken), crypt, &mut States));
        println!("phase {}", boss.agent.variable("phase").ok_or("no phase")?.as_whole());
    } else {
        let mut boss = Agent::new(7);
        Crypt::fight(|crypt, broken| {
            boss.tick_observed(TICK_MS, &events(broken), crypt, &mut States);
            let mut saved = Vec::new();
            boss.save(&mut |bytes| saved.extend(bytes));
            boss = Agent::restore(&saved).expect("it was just saved");
        });
        println!("phase {}", boss.phase());
    }
    Ok(())
}
