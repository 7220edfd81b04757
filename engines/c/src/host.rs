//! The callbacks by which an agent reaches its game.

use std::ffi::{c_char, c_void};

use ethogram_runtime::{Audience, Happening, Part, Status};

use crate::event::EthogramEvent;
use crate::value::EthogramValue;

/// How a tick or an action stands: one of the next four numbers.
pub type EthogramStatus = i32;
/// It goes on in the next tick.
pub const ETHOGRAM_RUNNING: EthogramStatus = 0;
/// It ended true.
pub const ETHOGRAM_SUCCESS: EthogramStatus = 1;
/// It ended false.
pub const ETHOGRAM_FAILURE: EthogramStatus = 2;
/// From `start` or `update`, it abandons the tick. An action that is abandoned as it starts has not started.
pub const ETHOGRAM_ABANDON: EthogramStatus = -1;

pub(crate) fn status_number(status: Status) -> EthogramStatus {
    match status {
        Status::Running => ETHOGRAM_RUNNING,
        Status::Success => ETHOGRAM_SUCCESS,
        Status::Failure => ETHOGRAM_FAILURE,
    }
}

/// Whom an event is for.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum EthogramReach {
    /// Nobody: it was for a thing, and there was none.
    EthogramToNobody = 0,
    /// Every other agent.
    EthogramToEveryone = 1,
    /// The sender's team.
    EthogramToTeam = 2,
    /// The one in `thing`.
    EthogramToThing = 3,
    /// Every other agent within `distance` of the sender.
    EthogramToNearby = 4,
}

/// Who should get an event that an agent sends.
#[repr(C)]
pub struct EthogramAudience {
    /// Says which of the others counts.
    pub reach: EthogramReach,
    /// In the game's own units.
    pub distance: f32,
    /// A thing.
    pub thing: u64,
}

impl EthogramAudience {
    pub(crate) fn of(audience: Audience) -> Self {
        let only = |reach| Self { reach, distance: 0.0, thing: 0 };
        match audience {
            Audience::Everyone => only(EthogramReach::EthogramToEveryone),
            Audience::Team => only(EthogramReach::EthogramToTeam),
            Audience::Thing(Some(thing)) => Self { thing: thing.0, ..only(EthogramReach::EthogramToThing) },
            Audience::Within(distance) => Self { distance, ..only(EthogramReach::EthogramToNearby) },
            _ => only(EthogramReach::EthogramToNobody),
        }
    }
}

/// What happened to a part of a behaviour. Later versions may add more.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum EthogramHappening {
    /// A node began, a state was entered or a transition was taken.
    EthogramBegan = 0,
    /// A node that was running took another tick.
    EthogramResumed = 1,
    /// A node ended true, or a final state ended its machine.
    EthogramEndedTrue = 2,
    /// The same, for false.
    EthogramEndedFalse = 3,
    /// A node was interrupted, or a state was left because its machine was.
    EthogramStopped = 4,
    /// A transition left a state.
    EthogramLeft = 5,
}

impl EthogramHappening {
    pub(crate) fn of(happening: Happening) -> Self {
        match happening {
            Happening::Began => Self::EthogramBegan,
            Happening::Ended(true) => Self::EthogramEndedTrue,
            Happening::Ended(false) => Self::EthogramEndedFalse,
            Happening::Stopped => Self::EthogramStopped,
            Happening::Left => Self::EthogramLeft,
            _ => Self::EthogramResumed,
        }
    }
}

/// A kind of part. Later versions may add more.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum EthogramPart {
    /// A node that is none of the next three.
    EthogramPartNode = 0,
    /// A goal.
    EthogramPartGoal = 1,
    /// A condition.
    EthogramPartCondition = 2,
    /// An action.
    EthogramPartAction = 3,
    /// A state with none inside it.
    EthogramPartInnermostState = 4,
    /// A state that holds others.
    EthogramPartOuterState = 5,
    /// A transition.
    EthogramPartTransition = 6,
}

impl EthogramPart {
    pub(crate) fn of(part: Part) -> Self {
        match part {
            Part::Goal => Self::EthogramPartGoal,
            Part::Condition => Self::EthogramPartCondition,
            Part::Action => Self::EthogramPartAction,
            Part::InnermostState => Self::EthogramPartInnermostState,
            Part::OuterState => Self::EthogramPartOuterState,
            Part::Transition => Self::EthogramPartTransition,
            _ => Self::EthogramPartNode,
        }
    }
}

/// Answers an agent's sensors and performs its actions. Each callback is first given the `body` that was attached.
///
/// One that answers `bool` answers true to go on, and false to abandon the tick. Any can be null if the behaviour never
/// needs it, and the last five can always be. Arguments come in their declared order, each of its declared type.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramHost {
    /// Reads a sensor, with no effects. The answer starts as zero of the right type, or as nothing for a thing.
    pub sense: Option<
        unsafe extern "C" fn(
            body: *mut c_void,
            sensor: u32,
            arguments: *const EthogramValue,
            argument_count: usize,
            answer: *mut EthogramValue,
        ) -> bool,
    >,
    /// Sets `count` to the length of a sensor's list, and writes as many of its things as there is room for. If that was
    /// not all, it is called again with more room. A list can have up to 16,777,216 things.
    pub list: Option<
        unsafe extern "C" fn(
            body: *mut c_void,
            sensor: u32,
            arguments: *const EthogramValue,
            argument_count: usize,
            things: *mut u64,
            room: usize,
            count: *mut usize,
        ) -> bool,
    >,
    /// Begins an action. The handle tells its runs apart. An instant one has succeeded unless it answers failure.
    pub start: Option<
        unsafe extern "C" fn(
            body: *mut c_void,
            action: u32,
            handle: u64,
            arguments: *const EthogramValue,
            argument_count: usize,
        ) -> EthogramStatus,
    >,
    /// Carries on with an action that was running in the last tick.
    pub update: Option<unsafe extern "C" fn(body: *mut c_void, action: u32, handle: u64) -> EthogramStatus>,
    /// Gives an output of the action that has just succeeded. The answer starts as a sensor's does.
    pub output: Option<
        unsafe extern "C" fn(
            body: *mut c_void,
            action: u32,
            handle: u64,
            output: u32,
            answer: *mut EthogramValue,
        ) -> bool,
    >,
    /// Interrupts a running action. One that has answered success or failure is not stopped.
    pub stop: Option<unsafe extern "C" fn(body: *mut c_void, action: u32, handle: u64) -> bool>,
    /// Takes an event to pass to other agents.
    pub send: Option<
        unsafe extern "C" fn(body: *mut c_void, event: *const EthogramEvent, audience: *const EthogramAudience) -> bool,
    >,
    /// Takes the message of a log step.
    pub log: Option<unsafe extern "C" fn(body: *mut c_void, message: *const c_char) -> bool>,
    /// Is told of a mistake in the behaviour. The agent carries on.
    pub fault: Option<unsafe extern "C" fn(body: *mut c_void, message: *const c_char) -> bool>,
    /// Is told each step that the agent takes, which makes a tick slower. The name is the designer's for the part.
    pub observe: Option<
        unsafe extern "C" fn(
            body: *mut c_void,
            happening: EthogramHappening,
            part: EthogramPart,
            name: *const c_char,
        ) -> bool,
    >,
}
