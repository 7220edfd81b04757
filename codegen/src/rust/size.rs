//! How large a generated agent is, and how much of a game's stack it can take.
//!
//! An agent is plain data with no heap, so it lies on the stack whenever it is made, saved or restored.

use ethogram_runtime::internal::Outlined;
use ethogram_runtime::internal::definition::Definition;
use ethogram_runtime::{Position, Thing, Type};

use super::interface::Interface;
use super::unit::Face;

/// The copies of an agent that a debug build has at once, in a function that holds one and restores another with `?`.
const COPIES: usize = 6;

/// The copies that a debug build has at once of what a tick keeps by value.
const TICK_COPIES: usize = 4;

/// A type's size and alignment on a 64-bit target, which no other exceeds.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    bytes: usize,
    align: usize,
}

impl Size {
    /// Of an `Option<Due>`.
    pub const DUE: Self = Self::of::<Option<[u64; 2]>>();

    pub const fn of<T>() -> Self {
        Self { bytes: size_of::<T>(), align: align_of::<T>() }
    }

    pub fn of_enum(variants: usize) -> Self {
        if variants <= 256 { Self::of::<u8>() } else { Self::of::<u32>() }
    }

    pub fn of_type(definition: &Definition, ty: Type) -> Self {
        match ty {
            Type::YesNo => Self::of::<bool>(),
            Type::Whole => Self::of::<i32>(),
            Type::Number => Self::of::<f32>(),
            Type::Choice(choice) => Self::of_enum(definition.choices[choice as usize].options.len()),
            Type::Text => Self::of::<[u64; 2]>(),
            Type::Position => Self::of::<Position>(),
            _ => Self::of::<Option<Thing>>(),
        }
    }

    /// `rustc` orders a struct's fields so that only its end is padded.
    fn of_struct(fields: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::of::<()>();
        for field in fields {
            whole.bytes += field.bytes;
            whole.align = whole.align.max(field.align);
        }
        Self { bytes: whole.bytes.next_multiple_of(whole.align), ..whole }
    }

    pub fn times(self, count: usize) -> Self {
        Self { bytes: self.bytes * count, ..self }
    }
}

/// What a field takes in its struct.
#[derive(Clone, Copy)]
pub(crate) enum Room {
    Own(Size),
    /// As much as the behaviour at this place, whose struct is yet to be written.
    Called(usize),
}

/// What a Rust export takes, in bytes. Neither is ever too low.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// The size of its `Agent`.
    pub agent: usize,
    /// The stack for an agent's copies and queues in a debug build.
    pub stack: usize,
}

impl Footprint {
    /// `rooms` has the fields of each behaviour.
    pub(super) fn of(interface: &Interface<'_>, faces: &[Face], outlined: &Outlined, rooms: &[Vec<Room>]) -> Self {
        let definition = interface.definition;
        let behaviours = behaviour_sizes(rooms);
        let deep_calls = behaviours.iter().zip(faces).map(|(size, face)| size.times(face.cut_paths.len()));
        let variables =
            definition.agent.variables.iter().map(|variable| {
                variable.per_thing.map_or(Size::of_type(definition, variable.ty), super::per_thing::size)
            });
        let companions = interface.companion_fields(None).into_iter().map(|field| match field.contents.room {
            Room::Own(size) => size,
            Room::Called(behaviour) => behaviours[behaviour],
        });
        let features = &interface.uses.traits.features;
        let queue = queue_size(interface);
        let agent = Size::of_struct([
            behaviours[0],
            Size::of_struct(deep_calls),
            Size::of_struct(variables.chain(companions)),
            queue.times(interface.uses.mail.into()),
            // The clock, the generator, the count of delays, and in one word the spare time and whether it is running.
            Size::of::<[u64; 4]>(),
            // The time that is carried, and the last turn.
            Size::of::<u64>().times(usize::from(features.timers) + usize::from(features.scene)),
            held_size(interface),
            // Its place in a recording.
            Size::of::<u32>(),
            Size::of_struct(super::orphans::sizes(interface, outlined)),
            Size::of::<u32>().times(definition.behaviours[0].tuning_words()),
        ]);
        // A tick's other queue is like the agent's own, and fits where a copy of the agent does.
        let raised = queue.times(interface.uses.raising.into());
        let arrivals = Size::of_struct([message_size(interface), Size::of::<[u64; 10]>()]).times(features.arrivals);
        let parked = behaviours.iter().zip(faces).filter(|(_, face)| face.parks).map(|(size, _)| size.bytes);
        let parked = parked.max().unwrap_or(0);
        Self {
            agent: agent.bytes,
            stack: COPIES * agent.bytes + raised.bytes + TICK_COPIES * (arrivals.bytes + parked),
        }
    }
}

/// A behaviour comes before those that it calls.
fn behaviour_sizes(rooms: &[Vec<Room>]) -> Vec<Size> {
    let mut sizes = vec![Size::of::<()>(); rooms.len()];
    for (index, fields) in rooms.iter().enumerate().rev() {
        sizes[index] = Size::of_struct(fields.iter().map(|room| match *room {
            Room::Own(size) => size,
            Room::Called(behaviour) => sizes[behaviour],
        }));
    }
    sizes
}

/// A message has room for the largest event.
fn message_size(interface: &Interface<'_>) -> Size {
    let definition = interface.definition;
    // One tag is for `Event`, one for `OwnEvent`, and the `Option` around a letter needs none.
    let tags = Size::of_enum(interface.uses.events.len() + 2).times(2);
    let events = interface.uses.events.iter().map(|id| {
        let fields = definition.events[id.index()].fields.iter().map(|field| Size::of_type(definition, field.ty));
        Size::of_struct(fields.chain([tags]))
    });
    let loaded = interface.adapter.then(|| Size::of_struct([Size::of::<[[u64; 3]; 9]>(), tags]));
    let event = events.chain(loaded).max_by_key(|size| size.bytes).unwrap_or(tags);
    Size::of_struct([event, Size::of::<Option<Thing>>()])
}

fn queue_size(interface: &Interface<'_>) -> Size {
    let owner = Size::of::<u64>();
    let letter = Size::of_struct([message_size(interface), Size::DUE, owner]);
    Size::of_struct([letter.times(interface.definition.queue_capacity as usize), Size::of::<u64>()])
}

/// Of the events that outlast their tick, each with its holder and flags, and of what is heard.
fn held_size(interface: &Interface<'_>) -> Size {
    let room = interface.uses.traits.features.held;
    let held = Size::of_struct([message_size(interface), Size::of::<[u64; 2]>()]);
    Size::of_struct([held.times(room), Size::of::<[u64; 3]>().times(room.min(1))])
}
