//! Events in a form that any agent can be given.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use ethogram_runtime::{Event, EventId, Program, Thing, Value};

use crate::arguments::{given, items, text};
use crate::cast::{Loaded, Source};
use crate::error::{Error, EthogramCode, Result, guard};
use crate::handles::EthogramCast;
use crate::value::{ETHOGRAM_MAX_FIELDS, EthogramValue};

/// Something that happened. It is plain data, to copy, keep in a saved game or send over a network.
///
/// It goes by its name, so any agent of any export can be given it. One that does not know it ignores it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EthogramEvent {
    /// Only the library reads this.
    pub packed: [[u64; 3]; 9],
    /// The thing that sent it. Set this and `has_sender` when you pass an agent's event on.
    pub sender: u64,
    /// False at first.
    pub has_sender: bool,
}

/// An event, opened.
#[repr(C)]
pub struct EthogramEventFields {
    /// The place of its kind among the events of the cast's description.
    pub kind: u32,
    /// That kind's name.
    pub name: *const c_char,
    /// In their declared order.
    pub fields: [EthogramValue; ETHOGRAM_MAX_FIELDS],
    /// How many.
    pub field_count: usize,
}

impl EthogramEvent {
    pub(crate) fn of(event: &Event, program: &Program) -> Self {
        Self { packed: program.pack_event(event), sender: 0, has_sender: false }
    }

    /// There is none if the program would ignore it.
    pub(crate) fn for_program(&self, program: &Program) -> Option<Event> {
        let event = program.unpack_event(&self.packed)?;
        Some(if self.has_sender { event.sent_by(Thing(self.sender)) } else { event })
    }
}

/// The values must be valid, as the header says.
unsafe fn event_of(source: &Source, id: EventId, values: &[EthogramValue]) -> Result<EthogramEvent> {
    let kind = &source.program().definition().events[id.index()];
    if values.len() > kind.fields.len() {
        let message = format!("“{}” has {} fields, and was given {}.", kind.name, kind.fields.len(), values.len());
        return Err(Error::wrong_argument(message));
    }
    let mut fields = [Value::Nothing; ETHOGRAM_MAX_FIELDS];
    for ((place, value), field) in fields.iter_mut().zip(values).zip(&kind.fields) {
        *place = unsafe { value.read(field.ty, source, &field.name) }?.conform(field.ty, None);
    }
    Ok(EthogramEvent::of(&Event::new(id, &fields[..values.len()]), source.program()))
}

/// Makes an event from its name and its first fields. Those that are left out take their defaults.
///
/// Ownership: nothing is kept. Threads: any at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ethogram_event_make(
    cast: EthogramCast,
    name: *const c_char,
    fields: *const EthogramValue,
    field_count: usize,
    event: Option<&mut MaybeUninit<EthogramEvent>>,
) -> EthogramCode {
    guard(|| {
        let event = given(event, "event")?;
        let name = unsafe { text(name, "name") }?;
        let fields = unsafe { items(fields, field_count, "fields") }?;
        let loaded = Loaded::of(cast)?;
        let known = || loaded.sources.iter().filter_map(|source| Some((source, source.program().event(name)?)));
        // A program can take `noise.loud` for `noise`, where another knows it.
        let closest = known()
            .map(|(source, id)| source.program().event_name(id))
            .max_by_key(|taken_for| (*taken_for == name, name.starts_with(taken_for), taken_for.len()));
        let mut outcome = Err(Error::unknown_name(format!("The export has no event called “{name}”.")));
        // Each program has texts of its own.
        for (source, id) in known().filter(|&(source, id)| Some(source.program().event_name(id)) == closest) {
            outcome = outcome.or_else(|_| unsafe { event_of(source, id, fields) });
        }
        event.write(outcome?);
        Ok(())
    })
}

/// Opens an event, such as one that an agent has sent.
///
/// Ownership: the name and any texts are the cast's, until it is freed. Threads: any at once.
#[unsafe(no_mangle)]
pub extern "C" fn ethogram_event_read(
    cast: EthogramCast,
    event: Option<&EthogramEvent>,
    fields: Option<&mut MaybeUninit<EthogramEventFields>>,
) -> EthogramCode {
    guard(|| {
        let event = given(event, "event")?;
        let fields = given(fields, "fields")?;
        let loaded = Loaded::of(cast)?;
        let opened = loaded.sources.iter().filter_map(|source| Some((source, event.for_program(source.program())?)));
        // One that lacks the event, or a text in it, cannot pack it as it was.
        let best = opened.min_by_key(|(source, opened)| {
            let again = source.program().pack_event(opened);
            (again[0] != event.packed[0], again != event.packed)
        });
        let (source, opened) = best.ok_or_else(|| Error::unknown_name("The export does not know this event."))?;
        let (kind, name) = loaded.event_kind(source.program().event_name(opened.id()));
        let values = EthogramValue::each_of(opened.fields(), source);
        fields.write(EthogramEventFields { kind, name, fields: values, field_count: opened.fields().len() });
        Ok(())
    })
}

impl Loaded {
    /// The place and the name of one of its events, as its description has them.
    fn event_kind(&self, name: &str) -> (u32, *const c_char) {
        let model = &self.description().model;
        // SAFETY: the description's tables last as long as the cast.
        let kinds = unsafe { items(model.events, model.event_count, "events") }.unwrap_or_default();
        let is_named = |kind_name: *const c_char| unsafe { text(kind_name, "name") }.is_ok_and(|own| own == name);
        (0..)
            .zip(kinds)
            .map(|(place, kind)| (place, kind.name))
            .find(|kind| is_named(kind.1))
            .unwrap_or((0, c"".as_ptr()))
    }
}
