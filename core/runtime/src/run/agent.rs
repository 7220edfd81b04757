//! One running instance of a program.

use super::{Frame, Memory, Post, Run};
use crate::definition::Variable;
use crate::portable::clock::SpareTime;
use crate::portable::random::Random;
use crate::portable::sharing::Contribution;
use crate::portable::tape::Bookmark;
use crate::{ActionId, Elapsed, Event, Handle, Host, Observer, Program, Status, Value};

/// The state of one character's behaviour. A clone carries on exactly as the original does.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    pub(crate) program: Program,
    pub(crate) memory: Memory,
    pub(crate) now: u64,
    pub(crate) spare_time: SpareTime,
    pub(crate) random: Random,
    pub(crate) post: Option<Box<Post>>,
    pub(crate) running: bool,
    pub(crate) bookmark: Bookmark,
    pub(crate) orphans: Option<Box<Orphans>>,
}

/// The actions that were running in a save and do not go on after a patch, which the next tick stops.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Orphans(pub Vec<(ActionId, Handle)>);

impl Agent {
    /// An agent that begins on its first tick. Its random choices follow from the seed.
    pub fn new(program: &Program, seed: u64) -> Self {
        let capacity = program.definition().queue_capacity as usize;
        Self {
            program: program.clone(),
            memory: Memory::initial(&program.0),
            now: 0,
            spare_time: SpareTime::ZERO,
            random: Random::seeded(seed),
            post: program.0.needs_post.then(|| Box::new(Post::new(capacity, &program.0.features))),
            running: false,
            bookmark: Bookmark::NONE,
            orphans: None,
        }
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Advances the clock by the time since the last tick, and runs with the events that have arrived meanwhile.
    ///
    /// Pass the frame's own `Duration`, or whole milliseconds. The clock counts whole milliseconds, and the rest
    /// is carried to the next tick.
    ///
    /// A behaviour that ends begins afresh on the next tick.
    #[inline]
    pub fn tick(&mut self, elapsed: impl Elapsed, events: &[Event], host: &mut (impl Host + ?Sized)) -> Status {
        self.tick_observed(elapsed, events, host, &mut ())
    }

    /// Like [`tick`](Self::tick), and tells an observer each step.
    #[inline]
    pub fn tick_observed(
        &mut self,
        elapsed: impl Elapsed,
        events: &[Event],
        host: &mut (impl Host + ?Sized),
        observer: &mut impl Observer,
    ) -> Status {
        self.stop_orphans(host);
        let elapsed_ms = self.spare_time.count_in(elapsed);
        self.now = self.now.saturating_add(elapsed_ms);
        let events = &*self.program.0.received(events);
        let begin = !self.running;
        let status = Run::new(self, events, host, observer).tick(elapsed_ms, begin);
        self.running = status == Status::Running;
        status
    }

    /// Stops its running actions and leaves its states. It begins afresh if it is ticked again.
    pub fn stop(&mut self, host: &mut (impl Host + ?Sized)) {
        self.stop_observed(host, &mut ());
    }

    /// Like [`stop`](Self::stop), and tells an observer each step.
    pub fn stop_observed(&mut self, host: &mut (impl Host + ?Sized), observer: &mut impl Observer) {
        self.stop_orphans(host);
        if std::mem::take(&mut self.running) {
            Run::new(self, &[], host, observer).stop();
        }
    }

    #[inline]
    pub(super) fn stop_orphans(&mut self, host: &mut (impl Host + ?Sized)) {
        if self.orphans.is_some() {
            self.stop_each_orphan(host);
        }
    }

    #[cold]
    fn stop_each_orphan(&mut self, host: &mut (impl Host + ?Sized)) {
        for (action, handle) in self.orphans.take().into_iter().flat_map(|orphans| orphans.0) {
            host.stop(action, handle);
        }
    }

    /// The value of one of the agent's variables, or of a variable or parameter of its main behaviour.
    pub fn variable(&self, name: &str) -> Option<Value> {
        let (slot, variable) = find_variable(&self.program, name)?;
        Some(self.memory.value(slot, variable.ty))
    }

    /// Sets what [`variable`](Self::variable) reads, within its range.
    ///
    /// It is false, and changes nothing, if there is no such name or the value is of another type. Either kind of number
    /// does for the other.
    #[must_use]
    pub fn set_variable(&mut self, name: &str, value: Value) -> bool {
        let Some((slot, variable)) = find_variable(&self.program, name) else { return false };
        if !self.program.definition().admits(variable.ty, value) {
            return false;
        }
        self.memory.set_value(slot, value.conform(variable.ty, variable.range));
        self.note_set_parameter(slot);
        if let Some(kept) = self.program.0.contribution_for(slot) {
            self.memory.store(kept, Contribution::OVERWRITTEN);
        }
        true
    }

    /// Becomes a clone of another, and allocates only if their sizes or their queues differ.
    #[doc(hidden)]
    pub fn copy_from(&mut self, other: &Self) {
        let Self { program, memory, now, spare_time, random, post, running, bookmark, orphans } = other;
        if !std::sync::Arc::ptr_eq(&self.program.0, &program.0) {
            self.program = program.clone();
        }
        if self.post != *post {
            self.post.clone_from(post);
        }
        self.memory.copy_from(memory);
        self.now = *now;
        self.spare_time = *spare_time;
        self.random = *random;
        self.running = *running;
        self.bookmark = *bookmark;
        self.orphans.clone_from(orphans);
    }

    /// Whether its next tick carries on, rather than begins afresh.
    #[doc(hidden)]
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// A hash of its state, the same on every platform.
    #[doc(hidden)]
    pub fn digest(&self) -> u64 {
        let waiting = self.post.iter().flat_map(|post| post.waiting.items());
        let letters = waiting.flat_map(|letter| [u64::from(letter.event.id().0), letter.due.map_or(0, |due| due.at)]);
        let words = self.memory.words().iter().map(|&word| u64::from(word));
        let parts = [self.now, self.random.0, u64::from(self.running)].into_iter().chain(words).chain(letters);
        parts.fold(0, |digest, part| Random::seeded(digest ^ part).bits())
    }
}

fn find_variable<'a>(program: &'a Program, name: &str) -> Option<(usize, &'a Variable)> {
    let (linked, main) = (&program.0, Frame::main(&program.0));
    let own = main.plan.variables.iter().map(|slot| main.base + slot).zip(&main.scope.variables);
    let shared = linked.agent.variables.iter().copied().zip(&linked.definition.agent.variables);
    own.chain(shared).find(|(_, variable)| variable.name == name && variable.per_thing.is_none())
}
