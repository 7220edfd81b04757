//! Saving, restoring and recording an agent.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use ethogram_runtime::{AgentId, Loss, RestoreError, Thing};

use crate::actor::Actor;
use crate::arguments::{Room, ZeroEnded, given, items};
use crate::cast::Loaded;
use crate::error::{Error, EthogramCode, Result, guard};
use crate::handles::{EthogramAgent, EthogramCast};
use crate::placement::AgentCell;

/// What a game has to do about a loss. Later versions may add more.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum EthogramLossKind {
    /// Nothing: a node, a value, an event or a variant is gone.
    EthogramLostState = 0,
    /// Nothing: the action with this handle gets its `stop` in the next tick.
    EthogramLostAction = 1,
    /// End the action with this handle, which the game no longer offers.
    EthogramLostUnstoppedAction = 2,
    /// End all the agent's actions, since it begins afresh.
    EthogramLostProgress = 3,
    /// End all the actions of the crowd's agent whose key is the handle. Its behaviour is gone, so it is left out.
    EthogramLostAgent = 4,
}

/// Something in a save that was not carried over a patch.
#[repr(C)]
pub struct EthogramLoss {
    /// What to do.
    pub kind: EthogramLossKind,
    /// For an action, or an agent's key.
    pub handle: u64,
    /// For a crowd, the place of the agent among its members. Otherwise, or if that is left out, it is 0.
    pub member: usize,
    /// It as a sentence.
    pub message: *const c_char,
}

/// Is told of each loss. It is optional.
pub type EthogramReport = Option<unsafe extern "C" fn(user: *mut c_void, loss: *const EthogramLoss)>;

/// Sets `present` to a saved thing's number in this game, or answers false if that thing is gone.
pub type EthogramThingMap = Option<unsafe extern "C" fn(user: *mut c_void, saved: u64, present: *mut u64) -> bool>;

/// The callback must be safe to call with `user` for as long as the closure is kept.
pub(crate) unsafe fn thing_map(map: EthogramThingMap, user: *mut c_void) -> Result<impl Fn(u64) -> Option<u64>> {
    let map = given(map, "map")?;
    Ok(move |saved| {
        let mut present = saved;
        unsafe { map(user, saved, &mut present) }.then_some(present)
    })
}

/// The losses of a restore, which are told only if all of it succeeds.
#[derive(Default)]
pub(crate) struct Restorer {
    losses: Vec<(EthogramLoss, ZeroEnded)>,
    restored: usize,
}

impl Restorer {
    pub fn restore(&mut self, loaded: &Loaded, bytes: &[u8]) -> std::result::Result<Actor, RestoreError> {
        let agent = loaded.cast.restore_reporting(bytes, &mut |loss| self.note(loss))?;
        self.restored += 1;
        let source = loaded.source_of(agent.program());
        Ok(Actor::new(agent, source))
    }

    /// There is none if its behaviour is gone.
    pub fn restore_member(
        &mut self,
        loaded: &Loaded,
        id: AgentId,
        bytes: &[u8],
    ) -> std::result::Result<Option<Actor>, RestoreError> {
        match self.restore(loaded, bytes) {
            Err(RestoreError::Changed) => {
                let message = ZeroEnded::new("An agent is left out, since its behaviour is gone. End its actions.");
                let kind = EthogramLossKind::EthogramLostAgent;
                let loss = EthogramLoss { kind, handle: id.to_bits(), member: 0, message: message.as_ptr() };
                self.losses.push((loss, message));
                Ok(None)
            }
            restored => restored.map(Some),
        }
    }

    /// Whether every agent was left out, as those of another game would be.
    pub fn has_lost_all(&self) -> bool {
        self.restored == 0 && !self.losses.is_empty()
    }

    fn note(&mut self, loss: Loss<'_>) {
        let (kind, handle) = match loss {
            Loss::Action { handle, .. } => (EthogramLossKind::EthogramLostAction, handle.0),
            Loss::UnstoppedAction { handle } => (EthogramLossKind::EthogramLostUnstoppedAction, handle.0),
            Loss::Progress => (EthogramLossKind::EthogramLostProgress, 0),
            _ => (EthogramLossKind::EthogramLostState, 0),
        };
        let message = ZeroEnded::new(&loss.to_string());
        self.losses.push((EthogramLoss { kind, handle, member: self.restored, message: message.as_ptr() }, message));
    }

    /// The callback must be safe to call with `user`.
    pub unsafe fn report(self, report: EthogramReport, user: *mut c_void) {
        if let Some(report) = report {
            self.losses.iter().for_each(|(loss, _)| unsafe { report(user, loss) });
        }
    }
}

/// Writes an agent's state as bytes, which every engine and both exports can restore.
///
/// Ownership: the bytes are yours. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_save(
    agent: EthogramAgent,
    bytes: *mut u8,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(bytes, room, count) }?;
        AgentCell::of(agent)?.read(|actor| room.fill(&actor.agent.save()))
    })
}

/// Makes an agent that carries on as the saved one would have, after any patch. It has no host yet.
///
/// Ownership: the bytes are only read, and the agent is yours to free. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_restore(
    cast: EthogramCast,
    bytes: *const u8,
    length: usize,
    report: EthogramReport,
    user: *mut c_void,
    agent: Option<&mut MaybeUninit<EthogramAgent>>,
) -> EthogramCode {
    guard(|| {
        let agent = given(agent, "agent")?;
        let bytes = unsafe { items(bytes, length, "bytes") }?;
        let mut restorer = Restorer::default();
        let actor = restorer.restore(&*Loaded::of(cast)?, bytes).map_err(Error::bad_save)?;
        unsafe { restorer.report(report, user) };
        agent.write(AgentCell::register(actor));
        Ok(())
    })
}

/// Gives every thing that a restored agent remembers its present number. Call it before the first tick.
///
/// Ownership: nothing is kept. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_map_things(
    agent: EthogramAgent,
    map: EthogramThingMap,
    user: *mut c_void,
) -> EthogramCode {
    guard(|| {
        let map = unsafe { thing_map(map, user) }?;
        AgentCell::of(agent)?.change(|actor| {
            actor.agent.map_things(|thing| map(thing.0).map(Thing));
            Ok(())
        })
    })
}

/// Begins a recording for the editor, in place of any that has not been taken. A recorded agent stays awake in a crowd.
///
/// Ownership: the agent keeps the bytes until they are taken. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_start_recording(agent: EthogramAgent) -> EthogramCode {
    guard(|| {
        AgentCell::of(agent)?.change(|actor| {
            actor.recording.clear();
            actor.agent.start_recording(&mut |bytes| actor.recording.extend(bytes));
            actor.is_recording = true;
            Ok(())
        })
    })
}

/// Hands over what has been recorded since the last time. Append each such piece to one file.
///
/// Ownership: the bytes are yours, and the agent forgets them if they fit. Threads: one at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_agent_take_recording(
    agent: EthogramAgent,
    bytes: *mut u8,
    room: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> EthogramCode {
    guard(|| {
        let room = unsafe { Room::new(bytes, room, count) }?;
        AgentCell::of(agent)?.change(|actor| room.fill(&actor.recording).map(|()| actor.recording.clear()))
    })
}

/// Records no further ticks. What has been recorded can still be taken.
///
/// Ownership: nothing. Threads: one at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_agent_stop_recording(agent: EthogramAgent) -> EthogramCode {
    guard(|| {
        AgentCell::of(agent)?.change(|actor| {
            actor.is_recording = false;
            Ok(())
        })
    })
}
