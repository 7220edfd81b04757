//! All that the Rust export needs beyond the JSON one. A real game would load JSON while developing, and ship this.

use bevy_ecs::error::Result;
use ethogram_bevy::Export;

use crate::export;

ethogram_bevy::compiled_game! {
    export crate::export;
    choices { Gait }
    sensors {
        "health" => health() -> f32;
        "lair" => lair() -> Position;
        "hero" => hero() -> Option<Thing>;
        "position_of" => position_of(thing: Option<Thing>) -> Position;
        "distance_to" => distance_to(thing: Option<Thing>) -> f32;
    }
    lists {
        "goblins" => goblins();
    }
    lasting_actions {
        "go_to" => start_go_to(place: Position, gait: Gait), update_go_to, stop_go_to;
        "rest" => start_rest(), update_rest, stop_rest;
    }
    instant_actions {
        "strike" => strike(target: Option<Thing>);
        "shout" => shout(words: &str);
    }
    outputs {}
}

pub fn monsters() -> Result<Export> {
    let cast = export::load_json(export::JSON).map_err(|error| error.to_string())?;
    Ok(Export::compiled(cast, export::Agent::restore))
}
