//! Lets every mind perceive.

use super::World;
use crate::arena::mind::{Eyes, Look};

impl World {
    pub(super) fn perceive(&mut self) {
        let neighbours = &mut self.scratch.neighbours;
        neighbours.index(&self.stage.grid, &self.bodies);
        for (own_place, (body, mind)) in self.bodies.iter().zip(&mut self.minds).enumerate() {
            let Some(mind) = mind.as_deref_mut().filter(|_| body.is_present()) else { continue };
            let eyes = Eyes::new(&self.stage, &body.figure);
            let mut look = Look::new(eyes, &mut mind.knowledge, self.ticks);
            for (place, at) in neighbours.around(look.eyes.area_in_view()) {
                let figure = || &self.bodies[place].figure;
                if place != own_place && look.eyes.perceive_at(at, figure) {
                    look.notice(figure());
                }
            }
            look.finish();
        }
    }
}
