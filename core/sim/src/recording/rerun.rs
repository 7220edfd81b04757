//! Running a saved run again, to carry it on or to find where it now goes differently.

use super::{Edition, Ghost, Recording, Simulation, intervene};

impl Recording {
    /// Simulates it again from its inputs. If that goes differently, this one is the
    /// new one's ghost, which names the first difference. There is none if its project no longer compiles.
    pub fn rerun(&self) -> Option<Self> {
        let edition = |(tick, old): &(u32, Edition)| Some((*tick, Edition::new(&old.project, old.venue).ok()?));
        let editions = self.editions.iter().map(edition).collect::<Option<Vec<_>>>()?;
        if !editions.windows(2).all(|pair| pair[0].1.can_become(&pair[1].1)) {
            return None;
        }
        let mut first = Simulation::clone(&self.first);
        let mut again = Self::starting_from(first.clone(), editions[0].1.clone(), self.seed, self.script.clone());
        intervene(&mut first, &editions, &self.script);
        (again.editions, again.now) = (editions, first);
        again.recorder.forget_cast();
        again.ghost = Some(Ghost { journal: self.journal.clone(), parted: 0, first_difference: None });
        while again.tick() < self.journal.end && again.advance() {}
        let early_end = (again.tick() < self.journal.end).then(|| again.tick() + 1);
        again.ghost = again
            .ghost
            .take()
            .and_then(|ghost| Some(Ghost { first_difference: Some(ghost.first_difference.or(early_end)?), ..ghost }));
        Some(again)
    }

    /// Like [`rerun`](Self::rerun), for a designer to carry on with.
    ///
    /// A corrected rule can change a value without changing what an onlooker sees. So a run from before the corrections
    /// keeps its own journal, and "Why?" tells what happened then.
    pub fn resumed(&self) -> Option<Self> {
        let mut again = self.rerun()?;
        if self.predates_rules && again.ghost.is_none() && again.journal.start == self.journal.start {
            again.journal = self.journal.clone();
            again.predates_rules = true;
        }
        Some(again)
    }
}
