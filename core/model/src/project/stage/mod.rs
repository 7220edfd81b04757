//! Characters and scenarios: what stands in the arena. Distances are in tiles, and angles in degrees clockwise.

mod binding;
mod character;
mod kind;
mod map;
mod rule;
mod scenario;

pub use binding::{ActionBinding, Bindings};
pub use character::{Character, Colour, Field, KeyBinding, Property, Ray, Senses, Shape, View};
pub use kind::{MAX_ANCESTORS, Trait};
pub use map::{Ground, Map, Tile};
pub use rule::{Effect, Measure, Occasion, Rule};
pub use scenario::{Command, Cue, Night, Placement, Route, Scenario, Zone};

use super::{Ids, Project};

#[doc(hidden)]
impl Project {
    /// Adds a hero who runs the main behaviour, food, and a yard in which the hero's meals are counted.
    pub fn furnish(&mut self, ids: &mut Ids) {
        let mut hero = Character::new(ids.fresh(), "Hero");
        hero.behaviour = self.main_behaviour().map(|behaviour| behaviour.name.clone());
        hero.properties.push(Property { initial: 50.0, rate: -2.0, vital: true, ..Property::new("power") });
        let mut food = Character { colour: Colour::Green, size: 0.4, ..Character::new(ids.fresh(), "Food") };
        food.properties.push(Property { initial: 25.0, ..Property::new("power") });

        let mut yard = Scenario::new(ids.fresh(), "Yard");
        for (character, x, y) in [("Hero", 3, 6), ("Food", 8, 5), ("Food", 15, 2), ("Food", 16, 9)] {
            yard.things.push(Placement::new(ids.fresh(), character, Tile(x, y)));
        }
        yard.count_action("meals", "consume");
        self.characters.extend([hero, food]);
        self.scenarios.push(yard);
    }

    pub fn scenario_named(&self, name: &str) -> Option<&Scenario> {
        self.scenarios.iter().find(|scenario| scenario.name == name)
    }
}
