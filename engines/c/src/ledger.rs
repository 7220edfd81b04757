//! Which actions have started and ended in a tick, so that each start has one end even if the tick is abandoned.

use ethogram_runtime::{ActionId, Handle, Status};

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// Started in this tick, and still running.
    started: Vec<(ActionId, Handle)>,
    /// Started earlier, and over in this tick. One that was stopped has failed.
    ended: Vec<(Handle, Status)>,
    /// Over in a tick that was abandoned. The agent has yet to hear of these, and the game must not again.
    untold: Vec<(Handle, Status)>,
}

impl Ledger {
    pub fn note_start(&mut self, action: ActionId, handle: Handle, is_running: bool) {
        self.untold.retain(|end| end.0 != handle);
        self.started.extend(is_running.then_some((action, handle)));
    }

    pub fn note_end(&mut self, handle: Handle, status: Status) {
        match self.started.iter().position(|start| start.1 == handle) {
            Some(place) => _ = self.started.remove(place),
            None => self.ended.push((handle, status)),
        }
    }

    /// How an action ended, if that was in an abandoned tick.
    pub fn tell(&mut self, handle: Handle) -> Option<Status> {
        let status = self.untold.iter().find(|end| end.0 == handle)?.1;
        self.untold.retain(|end| end.0 != handle);
        self.note_end(handle, status);
        Some(status)
    }

    pub fn untold(&self) -> &[(Handle, Status)] {
        &self.untold
    }

    /// Ends a tick that stands.
    pub fn commit(&mut self, is_running: impl Fn(Handle) -> bool) {
        self.started.clear();
        self.ended.clear();
        self.untold.retain(|end| is_running(end.0));
    }

    /// Ends a tick that is undone, and answers the actions that must be stopped, the latest first.
    pub fn roll_back(&mut self) -> Vec<(ActionId, Handle)> {
        self.untold.append(&mut self.ended);
        self.started.drain(..).rev().collect()
    }
}
