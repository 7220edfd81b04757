//! What sensors have answered since an answer could last change, so that none is asked twice.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;

use crate::load::limits::{MAX_REMEMBERED_ANSWERS, MAX_REMEMBERED_THINGS};
use crate::{ActionId, Audience, Event, Fault, Handle, Host, SensorId, Status, Thing, Value};

const BUCKETS: usize = 1024;

thread_local! {
    /// The room that a thread's ticks share, so that an agent needs none of its own.
    static SPARE: Cell<Option<Box<Readings>>> = const { Cell::new(None) };
}

/// The answer of a sensor that takes arguments, or that lists things.
struct Answer {
    sensor: SensorId,
    arguments: Range<usize>,
    value: Value,
    things: Range<usize>,
    bucket: usize,
    /// The one before it in its bucket.
    earlier: Option<usize>,
}

#[derive(Default)]
struct Readings {
    /// It moves on whenever all is forgotten.
    era: u64,
    /// By sensor, for those that take no arguments: the answer, and the era in which it was given.
    plain: Vec<(u64, Value)>,
    answers: Vec<Answer>,
    /// The latest answer with each hash.
    buckets: Vec<Option<usize>>,
    arguments: Vec<Value>,
    things: Vec<Thing>,
}

impl Readings {
    #[inline]
    fn forget(&mut self) {
        self.era += 1;
        if !self.answers.is_empty() {
            self.answers.drain(..).for_each(|answer| self.buckets[answer.bucket] = None);
            self.arguments.clear();
            self.things.clear();
        }
    }

    fn find(&self, bucket: usize, sensor: SensorId, arguments: &[Value]) -> Option<&Answer> {
        let latest = self.buckets.get(bucket).copied().flatten().map(|place| &self.answers[place]);
        std::iter::successors(latest, |answer| answer.earlier.map(|place| &self.answers[place]))
            .find(|answer| answer.sensor == sensor && self.arguments[answer.arguments.clone()] == *arguments)
    }

    /// Once it has none, it has none until it forgets.
    fn has_room(&self) -> bool {
        self.answers.len() < MAX_REMEMBERED_ANSWERS && self.things.len() <= MAX_REMEMBERED_THINGS
    }

    fn add(&mut self, bucket: usize, sensor: SensorId, arguments: &[Value], value: Value, things: Range<usize>) {
        self.buckets.resize(BUCKETS, None);
        let first = self.arguments.len();
        self.arguments.extend_from_slice(arguments);
        let earlier = self.buckets[bucket].replace(self.answers.len());
        self.answers.push(Answer { sensor, arguments: first..self.arguments.len(), value, things, bucket, earlier });
    }
}

fn bucket_of(sensor: SensorId, arguments: &[Value]) -> usize {
    let bits = |value: &Value| match *value {
        Value::Nothing => 0,
        Value::YesNo(yes) => yes.into(),
        Value::Whole(whole) => whole as u64,
        Value::Number(number) => number.to_bits().into(),
        Value::Choice(place) | Value::Text(crate::TextId(place)) => place.into(),
        Value::Thing(thing) => thing.0,
        Value::Position(axes) => axes.iter().fold(0, |bits, axis| bits << 16 ^ u64::from(axis.to_bits())),
    };
    let mix = |hash: u64, bits: u64| (hash.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = arguments.iter().map(bits).fold(mix(0, sensor.index() as u64), mix);
    (hash >> (u64::BITS - BUCKETS.ilog2())) as usize
}

/// The thread's room, from the first read until the tick ends. A tick inside a host's call makes its own.
#[derive(Default)]
struct Borrowed(Option<Box<Readings>>);

impl Borrowed {
    #[inline]
    fn get(&mut self) -> &mut Readings {
        self.0.get_or_insert_with(|| {
            let mut readings = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
            readings.forget();
            readings
        })
    }

    #[inline]
    fn forget(&mut self) {
        if let Some(readings) = &mut self.0 {
            readings.forget();
        }
    }
}

impl Drop for Borrowed {
    #[inline]
    fn drop(&mut self) {
        if let Some(readings) = self.0.take() {
            let _ = SPARE.try_with(|spare| spare.set(Some(readings)));
        }
    }
}

/// A list that is being walked.
pub(crate) struct OpenList {
    pub places: Range<usize>,
    is_remembered: bool,
}

/// A host as the interpreter uses it.
pub(crate) struct Remembering<'a, H: ?Sized> {
    host: &'a mut H,
    readings: Borrowed,
}

impl<'a, H: Host + ?Sized> Remembering<'a, H> {
    #[inline]
    pub fn new(host: &'a mut H) -> Self {
        Self { host, readings: Borrowed::default() }
    }

    #[inline]
    pub fn sense(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        if !arguments.is_empty() {
            return self.sense_with(sensor, arguments);
        }
        let readings = self.readings.get();
        if sensor.index() >= readings.plain.len() {
            readings.plain.resize(sensor.index() + 1, (0, Value::Nothing));
        }
        let known = &mut readings.plain[sensor.index()];
        if known.0 == readings.era {
            return known.1;
        }
        let value = self.host.sense(sensor, &[]);
        *known = (readings.era, value);
        value
    }

    fn sense_with(&mut self, sensor: SensorId, arguments: &[Value]) -> Value {
        let readings = self.readings.get();
        let bucket = bucket_of(sensor, arguments);
        if let Some(answer) = readings.find(bucket, sensor, arguments) {
            return answer.value;
        }
        let value = self.host.sense(sensor, arguments);
        if readings.has_room() {
            readings.add(bucket, sensor, arguments, value, 0..0);
        }
        value
    }

    /// No action may start or stop until it is closed.
    pub fn open_list(&mut self, sensor: SensorId, arguments: &[Value]) -> OpenList {
        let readings = self.readings.get();
        let bucket = bucket_of(sensor, arguments);
        if let Some(answer) = readings.find(bucket, sensor, arguments) {
            return OpenList { places: answer.things.clone(), is_remembered: true };
        }
        let is_remembered = readings.has_room();
        let first = readings.things.len();
        self.host.list_all(sensor, arguments, &mut |thing| readings.things.push(thing));
        let places = first..readings.things.len();
        if is_remembered {
            readings.add(bucket, sensor, arguments, Value::Nothing, places.clone());
        }
        OpenList { places, is_remembered }
    }

    /// The thing at one of an open list's places.
    pub fn listed(&mut self, place: usize) -> Option<Thing> {
        self.readings.get().things.get(place).copied()
    }

    pub fn close_list(&mut self, list: OpenList) {
        if !list.is_remembered {
            self.readings.get().things.truncate(list.places.start);
        }
    }

    #[inline]
    pub fn start(&mut self, action: ActionId, handle: Handle, arguments: &[Value]) -> Status {
        self.readings.forget();
        self.host.start(action, handle, arguments)
    }

    #[inline]
    pub fn update(&mut self, action: ActionId, handle: Handle) -> Status {
        let status = self.host.update(action, handle);
        if status != Status::Running {
            self.readings.forget();
        }
        status
    }

    #[inline]
    pub fn stop(&mut self, action: ActionId, handle: Handle) {
        self.readings.forget();
        self.host.stop(action, handle);
    }

    pub fn output(&mut self, action: ActionId, handle: Handle, index: usize) -> Value {
        self.host.output(action, handle, index)
    }

    pub fn send(&mut self, event: &Event, audience: Audience) {
        self.host.send(event, audience);
    }

    pub fn log(&mut self, message: fmt::Arguments<'_>) {
        self.host.log(message);
    }

    pub fn fault(&mut self, fault: Fault<'_>) {
        self.host.fault(fault);
    }
}
