//! A game's callbacks as the runtime's host. Once one has failed, the rest of the tick runs out with no more calls.
//!
//! Every `unsafe` here calls a callback, or reads its answer, which the game vouched for when it attached them.

use std::cell::{Cell, OnceCell};
use std::ffi::{c_char, c_void};
use std::fmt;

use ethogram_runtime::{
    ActionId, Audience, Event, Fault, Handle, Happening, Host, Observer, Place, SensorId, Status, Thing, Type, Value,
};

use crate::cast::Source;
use crate::error::{Error, EthogramCode, Result};
use crate::event::EthogramEvent;
use crate::host::*;
use crate::ledger::Ledger;
use crate::value::EthogramValue;

const USUAL_LIST: usize = 256;
const LONGEST_LIST: usize = 1 << 24;

thread_local! {
    /// The room that a thread's calls share, so that a steady tick allocates nothing.
    static THINGS: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
    static TEXT: Cell<String> = const { Cell::new(String::new()) };
}

/// What is attached to an agent.
#[derive(Clone, Copy)]
pub(crate) struct Attachment {
    pub host: EthogramHost,
    pub body: *mut c_void,
}

// SAFETY: the body is never read here, and is passed back only on a thread from which the game has asked for a tick.
unsafe impl Send for Attachment {}

/// The calls of one tick.
pub(crate) struct Calls<'a> {
    attachment: Attachment,
    source: &'a Source,
    failure: OnceCell<Error>,
}

impl<'a> Calls<'a> {
    pub fn new(attachment: Attachment, source: &'a Source) -> Self {
        Self { attachment, source, failure: OnceCell::new() }
    }

    pub fn is_observed(&self) -> bool {
        self.attachment.host.observe.is_some()
    }

    pub fn outcome(&self) -> Result {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Makes a call, unless an earlier one has failed.
    fn make<T>(&self, call: impl FnOnce(&EthogramHost, *mut c_void) -> Result<T>) -> Option<T> {
        self.failure.get().is_none().then(|| self.note(call(&self.attachment.host, self.attachment.body)))?
    }

    fn note<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.failure.set(error)).ok()
    }

    /// It is made whatever has failed.
    pub fn stop(&self, action: ActionId, handle: Handle) {
        if let Some(stop) = self.attachment.host.stop {
            let goes_on = unsafe { stop(self.attachment.body, action.0, handle.0) };
            self.note(check(goes_on, "stop", self.action_name(action)));
        }
    }

    fn action_name(&self, action: ActionId) -> &str {
        &self.source.program().definition().actions[action.index()].name
    }

    fn answer(&self, ty: Type, name: &str, ask: impl FnOnce(&mut EthogramValue) -> Result) -> Result<Value> {
        let mut answer = EthogramValue::of(Value::Nothing.conform(ty, None), self.source);
        ask(&mut answer)?;
        unsafe { answer.read(ty, self.source, name) }
    }

    fn say(&self, message: impl fmt::Display, name: &str, say: impl FnOnce(*mut c_void, *const c_char) -> bool) {
        self.make(|_, body| {
            let mut text = TEXT.try_with(Cell::take).unwrap_or_default();
            text.clear();
            let _ = fmt::Write::write_fmt(&mut text, format_args!("{message}\0"));
            let outcome = check(say(body, text.as_ptr().cast()), name, &text[..text.len() - 1]);
            let _ = TEXT.try_with(|spare| spare.set(text));
            outcome
        });
    }
}

fn check(goes_on: bool, callback: &str, subject: &str) -> Result {
    if goes_on {
        return Ok(());
    }
    Err(Error::new(EthogramCode::EthogramAbandoned, format!("The callback `{callback}` gave up, at “{subject}”.")))
}

fn needed<T>(callback: Option<T>, name: &str, subject: &str) -> Result<T> {
    callback.ok_or_else(|| Error::wrong_argument(format!("The host's `{name}` is null, and “{subject}” needs it.")))
}

fn status_of(number: EthogramStatus, callback: &str, action: &str) -> Result<Status> {
    check(number != ETHOGRAM_ABANDON, callback, action)?;
    match number {
        ETHOGRAM_RUNNING => Ok(Status::Running),
        ETHOGRAM_SUCCESS => Ok(Status::Success),
        ETHOGRAM_FAILURE => Ok(Status::Failure),
        _ => Err(Error::wrong_type(format!("`{callback}` answered {number} for “{action}”, which is no status."))),
    }
}

pub(crate) struct Bridge<'a> {
    pub calls: &'a Calls<'a>,
    pub ledger: &'a mut Ledger,
    /// Whether the agent will be put back if a call fails. If not, its actions must be stopped all the same.
    pub can_be_undone: bool,
}

impl Host for Bridge<'_> {
    fn sense(&mut self, id: SensorId, arguments: &[Value]) -> Value {
        let calls = self.calls;
        let sensor = &calls.source.program().definition().sensors[id.index()];
        let answer = calls.make(|host, body| {
            let sense = needed(host.sense, "sense", &sensor.name)?;
            let values = EthogramValue::each_of(arguments, calls.source);
            calls.answer(sensor.ty, &sensor.name, |answer| {
                check(unsafe { sense(body, id.0, values.as_ptr(), arguments.len(), answer) }, "sense", &sensor.name)
            })
        });
        answer.unwrap_or_default()
    }

    fn list_all(&mut self, id: SensorId, arguments: &[Value], each: &mut dyn FnMut(Thing)) {
        let name = &self.calls.source.program().definition().sensors[id.index()].name;
        let values = EthogramValue::each_of(arguments, self.calls.source);
        let mut things = THINGS.try_with(Cell::take).unwrap_or_default();
        let count = self.calls.make(|host, body| {
            let list = needed(host.list, "list", name)?;
            let mut count = USUAL_LIST;
            loop {
                things.resize(things.len().max(count.next_power_of_two()), 0);
                let room = things.len();
                count = 0;
                let goes_on = unsafe {
                    list(body, id.0, values.as_ptr(), arguments.len(), things.as_mut_ptr(), room, &mut count)
                };
                check(goes_on, "list", name)?;
                if count <= room {
                    return Ok(count);
                }
                if count > LONGEST_LIST {
                    let message = format!("“{name}” lists {count} things, and the limit is {LONGEST_LIST}.");
                    return Err(Error::wrong_argument(message));
                }
            }
        });
        things[..count.unwrap_or(0)].iter().copied().map(Thing).for_each(each);
        let _ = THINGS.try_with(|spare| spare.set(things));
    }

    fn start(&mut self, id: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        let action = &self.calls.source.program().definition().actions[id.index()];
        let status = self.calls.make(|host, body| {
            let start = needed(host.start, "start", &action.name)?;
            let values = EthogramValue::each_of(arguments, self.calls.source);
            status_of(unsafe { start(body, id.0, handle.0, values.as_ptr(), arguments.len()) }, "start", &action.name)
        });
        let Some(status) = status else { return Status::Failure };
        self.ledger.note_start(id, handle, action.lasting && status == Status::Running);
        status
    }

    fn update(&mut self, id: ActionId, handle: Handle) -> Status {
        let name = self.calls.action_name(id);
        let status = self.calls.make(|host, body| {
            if let Some(status) = self.ledger.tell(handle) {
                return Ok(status);
            }
            let update = needed(host.update, "update", name)?;
            let status = status_of(unsafe { update(body, id.0, handle.0) }, "update", name)?;
            if status != Status::Running {
                self.ledger.note_end(handle, status);
            }
            Ok(status)
        });
        status.unwrap_or(Status::Running)
    }

    fn stop(&mut self, id: ActionId, handle: Handle) {
        let is_moot = self.can_be_undone && self.calls.failure.get().is_some();
        if !is_moot && self.ledger.tell(handle).is_none() {
            self.ledger.note_end(handle, Status::Failure);
            self.calls.stop(id, handle);
        }
    }

    fn output(&mut self, id: ActionId, handle: Handle, index: usize) -> Value {
        let calls = self.calls;
        let declared = &calls.source.program().definition().actions[id.index()].outputs[index];
        let answer = calls.make(|host, body| {
            let output = needed(host.output, "output", &declared.name)?;
            calls.answer(declared.ty, &declared.name, |answer| {
                check(unsafe { output(body, id.0, handle.0, index as u32, answer) }, "output", &declared.name)
            })
        });
        answer.unwrap_or_default()
    }

    fn send(&mut self, event: &Event, audience: Audience) {
        let program = self.calls.source.program();
        self.calls.make(|host, body| {
            let Some(send) = host.send else { return Ok(()) };
            let goes_on = unsafe { send(body, &EthogramEvent::of(event, program), &EthogramAudience::of(audience)) };
            check(goes_on, "send", program.event_name(event.id()))
        });
    }

    fn log(&mut self, message: fmt::Arguments<'_>) {
        if let Some(log) = self.calls.attachment.host.log {
            self.calls.say(message, "log", |body, text| unsafe { log(body, text) });
        }
    }

    fn fault(&mut self, fault: Fault<'_>) {
        if let Some(report) = self.calls.attachment.host.fault {
            self.calls.say(fault, "fault", |body, text| unsafe { report(body, text) });
        }
    }
}

impl Observer for &Calls<'_> {
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        if let Some(observe) = self.attachment.host.observe {
            let happening = EthogramHappening::of(happening);
            let part = EthogramPart::of(place.part);
            self.say(place.name, "observe", |body, name| unsafe { observe(body, happening, part, name) });
        }
    }
}
