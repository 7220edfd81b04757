//! Saving and restoring an interpreted agent, with the code that the Rust export has too.

mod listing;

use self::listing::Listing;
use crate::definition::keys::{Aspect, Key};
use crate::portable::loss::{Loss, RunningAction};
use crate::portable::outline::{Outline, Site};
use crate::portable::restoring::map_things_in;
use crate::portable::save::{RestoreError, Transfer};
use crate::portable::trail::{Saveable, Tracker};
use crate::run::Frame;
use crate::{ActionId, Agent, Handle, Program, Thing};

impl Program {
    pub(crate) fn outline(&self) -> Outline<'_> {
        self.0.keeping().outlined.outline()
    }
}

impl Agent {
    /// Its state as bytes, keyed by call path and node id. The Rust export of the same behaviour reads them too.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.program.outline().save_agent(&mut self.clone(), &mut |part| bytes.extend(part));
        bytes
    }

    /// An agent that carries on as the saved one would have, with the same handles.
    ///
    /// The behaviour may have been changed in any way since. All that still exists is carried over, and the actions
    /// of what is gone are stopped at the start of the next tick.
    ///
    /// ```
    /// use ethogram_runtime::{Agent, Program, RestoreError};
    ///
    /// let program = Program::from_json(&std::fs::read_to_string("examples/eat.json")?)?;
    /// let saved = Agent::new(&program, 7).save();
    /// assert_eq!(Agent::restore(&program, &saved)?.save(), saved);
    /// assert_eq!(Agent::restore(&program, &saved[1..]), Err(RestoreError::Damaged));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restore(program: &Program, bytes: &[u8]) -> Result<Self, RestoreError> {
        Self::restore_reporting(program, bytes, &mut |_| {})
    }

    /// Like [`restore`](Self::restore), and tells of each thing that is not carried over.
    pub fn restore_reporting(
        program: &Program,
        bytes: &[u8],
        report: &mut dyn FnMut(Loss<'_>),
    ) -> Result<Self, RestoreError> {
        let mut agent = Self::new(program, 0);
        program.outline().restore_agent(&mut agent, bytes, report)?;
        Ok(agent)
    }

    /// Gives every thing that it remembers its present number. It forgets one for which `map` has none.
    pub fn map_things(&mut self, mut map: impl FnMut(Thing) -> Option<Thing>) {
        map_things_in(self, &mut map);
    }

    /// Like [`map_things`](Self::map_things) where no number changes, so it still knows what its actions began with.
    pub fn forget_things(&mut self, mut is_gone: impl FnMut(Thing) -> bool) {
        let program = self.program.clone();
        let frames = program.0.keeping().frames.keys().filter_map(|&path| Frame::at(&program.0, path));
        let slots = frames.flat_map(|frame| {
            (0..frame.behaviour.nodes.len() as u32).filter_map(move |node| frame.node_extra(node, Aspect::Arguments))
        });
        let hashes = Vec::from_iter(slots.map(|slot| (slot, self.memory.long(slot))));
        self.map_things(|thing| (!is_gone(thing)).then_some(thing));
        hashes.into_iter().for_each(|(slot, hash)| self.memory.set_long(slot, hash));
    }

    /// The actions that it has started and will go on with, from left to right.
    pub fn running_actions(&self) -> impl Iterator<Item = RunningAction<'_>> {
        let actions = &self.program.definition().actions;
        let mut running = Vec::new();
        let mut tracker = Tracker { outline: &self.program.outline(), agent: &mut self.clone() };
        tracker.walk_actions(&mut |action, handle| running.push(RunningAction { name: &actions[action].name, handle }));
        running.into_iter()
    }
}

impl Saveable for Agent {
    fn running_flag(&mut self) -> &mut bool {
        &mut self.running
    }

    fn transfer_state(&mut self, transfer: &mut Transfer<'_>) {
        transfer.keyed(0, Key::Now.hashed(), &mut self.now);
        transfer.keyed(0, Key::SpareTime.hashed(), &mut self.spare_time);
        transfer.keyed(0, Key::Random.hashed(), &mut self.random.0);
        if let Some(post) = &mut self.post {
            transfer.keyed(0, Key::Delays.hashed(), &mut post.order);
        }
        Listing { program: &self.program.0, memory: &mut self.memory, transfer }.everything();
        self.transfer_tuning(transfer);
    }

    fn transfer_site(&mut self, transfer: &mut Transfer<'_>, site: Site<'_>) {
        Listing { program: &self.program.0, memory: &mut self.memory, transfer }.site(site);
    }

    fn transfer_letter(&mut self, transfer: &mut Transfer<'_>, place: usize) -> bool {
        let Some(post) = &mut self.post else { return false };
        transfer.waiting_letter(&mut post.waiting, place, &|transfer, path, own| {
            listing::event(self.program.definition(), transfer, path, own)
        })
    }

    fn transfer_held(&mut self, transfer: &mut Transfer<'_>, place: usize) -> bool {
        let Some(post) = &mut self.post else { return false };
        transfer.held_event(&mut post.reactions.held, place, &|transfer, path, own| {
            listing::event(self.program.definition(), transfer, path, own)
        })
    }

    fn lasting_action_name(&self, action: usize) -> &str {
        &self.program.definition().actions[action].name
    }

    fn orphan_at(&self, place: usize) -> Option<(usize, Handle)> {
        self.orphans.as_ref()?.0.get(place).map(|&(action, handle)| (action.index(), handle))
    }

    fn adopt_orphan(&mut self, action: usize, handle: Handle) -> bool {
        self.orphans.get_or_insert_default().0.push((ActionId(action as u32), handle));
        true
    }
}
