//! Lets every mind perceive. Each step is done for a batch of them before the next, so that the loops are long and
//! seldom branch, however many things each mind has in view.

use super::glimpses::Glimpse;
use super::{Scratch, World};
use crate::arena::mind::{Eyes, Look};
use crate::prefetch::fetch;

/// Few enough that what one step fetches is still in the cache for the next.
const BATCH: usize = 32;

impl World {
    pub(super) fn perceive(&mut self) {
        let Scratch { neighbours, glimpses, .. } = &mut self.scratch;
        neighbours.index(&self.stage.grid, &self.bodies);
        let everyone = self.bodies.iter().zip(&mut self.minds).zip(0..);
        let mut lookers = everyone.filter_map(|((body, mind), place)| {
            Some((body, mind.as_deref_mut().filter(|_| body.is_present())?, place))
        });
        let mut looks = Vec::with_capacity(BATCH);
        loop {
            for (body, mind, place) in lookers.by_ref().take(BATCH) {
                fetch(&mind.knowledge);
                let eyes = Eyes::new(&self.stage, &body.figure);
                neighbours.sift(&eyes, place, looks.len() as u8, glimpses);
                looks.push(Look::new(eyes, &mut mind.knowledge, self.ticks));
            }
            if looks.is_empty() {
                return;
            }
            glimpses.unpack();
            let figure = |glimpse: Glimpse| &self.bodies[neighbours.place(glimpse)].figure;
            glimpses.retain(|it| looks[it.looker()].eyes.perceive_at(neighbours.point(it), || figure(it)));
            looks.iter_mut().for_each(Look::warm_up);
            glimpses.iter().for_each(|it| looks[it.looker()].expect(figure(it)));
            glimpses.iter().for_each(|it| looks[it.looker()].notice(figure(it)));
            looks.drain(..).for_each(Look::finish);
        }
    }
}
