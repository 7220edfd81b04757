//! Serving a Rust export with the same sensors and actions as a JSON one.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use ethogram_runtime::{
    ActionId, Audience, Handle, Host, PackedEvent, RunsIn, SensorId, Sleeper, Status, Thing, Vigil,
};

use crate::GameValue;
use crate::session::Session;
use crate::things::entity_of;
use crate::values::Datum;

/// A generated agent, without its type.
pub(crate) trait CompiledAgent: Send + Sync {
    fn tick(
        &mut self,
        elapsed: Duration,
        events: &[PackedEvent],
        body: &mut Body<'_>,
        vigil: &Vigil<'_>,
        recording: Option<&mut Vec<u8>>,
    ) -> Status;
    fn pass_time(&mut self, elapsed: Duration);
    fn number_of(&self, event: &PackedEvent) -> Option<usize>;
    fn runs(&self, handle: u64) -> bool;
    fn saved(&self) -> Vec<u8>;
    fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>);
}

struct Generated<A>(A);

impl<A: Sleeper + for<'a> RunsIn<Body<'a>> + Send + Sync> CompiledAgent for Generated<A> {
    fn tick(
        &mut self,
        elapsed: Duration,
        events: &[PackedEvent],
        body: &mut Body<'_>,
        vigil: &Vigil<'_>,
        recording: Option<&mut Vec<u8>>,
    ) -> Status {
        let events = Vec::from_iter(events.iter().filter_map(|event| self.0.unpack(event)));
        match recording {
            Some(recording) => self.0.tick_on_tape(elapsed, &events, body, vigil, &mut |bytes| recording.extend(bytes)),
            None => self.0.tick_vigilant(elapsed, &events, body, vigil),
        }
    }

    fn pass_time(&mut self, elapsed: Duration) {
        self.0.pass_time(elapsed);
    }

    fn number_of(&self, event: &PackedEvent) -> Option<usize> {
        self.0.number_of(&self.0.unpack(event)?)
    }

    fn runs(&self, handle: u64) -> bool {
        self.0.runs(handle)
    }

    fn saved(&self) -> Vec<u8> {
        self.0.saved()
    }

    fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>) {
        self.0.renumber(map);
    }
}

/// Makes a compiled agent from a save.
pub(crate) type Restorer = Arc<dyn Fn(&[u8]) -> Option<Box<dyn CompiledAgent>> + Send + Sync>;

pub(crate) fn restorer<A, E: 'static>(restore: fn(&[u8]) -> Result<A, E>) -> Restorer
where
    A: for<'a> RunsIn<Body<'a>> + Send + Sync + 'static,
{
    Arc::new(move |bytes| Some(Box::new(Generated(restore(bytes).ok()?))))
}

/// What `compiled_game!` implements an export's `Game` for. That trait's sensors take `&self`, hence the cell.
pub struct Body<'a>(RefCell<Session<'a>>);

#[allow(missing_docs, reason = "internal")]
impl<'a> Body<'a> {
    pub(crate) fn new(session: Session<'a>) -> Self {
        Self(RefCell::new(session))
    }

    /// Binding has checked the export's names, so an unknown one is a slip in the macro's list.
    fn known<T>(&self, id: Option<T>, name: &str) -> Option<T> {
        if id.is_none() {
            self.report(format_args!("compiled_game! lists “{name}”, which the game does not offer."));
        }
        id
    }

    fn sensor(&self, name: &str) -> Option<SensorId> {
        let id = self.0.borrow().game.sensor_ids.get(name).copied();
        self.known(id, name)
    }

    fn action(&self, name: &str) -> Option<ActionId> {
        let id = self.0.borrow().game.action_ids.get(name).copied();
        self.known(id, name)
    }

    pub fn sense(&self, name: &str, arguments: &[Datum]) -> Datum {
        self.sensor(name).map_or(Datum::Nothing, |sensor| self.0.borrow_mut().read(sensor, arguments))
    }

    pub fn list(&self, name: &str, arguments: &[Datum]) -> Vec<Thing> {
        self.sensor(name).map_or(Vec::new(), |sensor| self.0.borrow_mut().read_list(sensor, arguments).collect())
    }

    pub fn start(&self, name: &str, handle: u64, arguments: &[Datum]) -> Status {
        self.action(name).map_or(Status::Failure, |action| self.0.borrow_mut().begin(action, Handle(handle), arguments))
    }

    pub fn update(&self, name: &str, handle: u64) -> Status {
        self.action(name).map_or(Status::Failure, |action| self.0.borrow_mut().update(action, Handle(handle)))
    }

    pub fn stop(&self, name: &str, handle: u64) {
        if let Some(action) = self.action(name) {
            self.0.borrow_mut().stop(action, Handle(handle));
        }
    }

    pub fn output(&self, action: &str, handle: Option<u64>, output: &str) -> Datum {
        self.0.borrow_mut().read_output(action, Handle(handle.unwrap_or_default()), output)
    }

    pub fn send_packed(&self, packed: &[[u64; 3]; 9], audience: Audience) {
        let mut session = self.0.borrow_mut();
        if let Some(event) = session.program().unpack_event(packed) {
            session.send(&event, audience);
        }
    }

    pub fn write_log(&self, message: fmt::Arguments<'_>) {
        self.0.borrow_mut().log(message);
    }

    pub fn report(&self, text: impl fmt::Display) {
        self.0.borrow_mut().report(text);
    }

    pub fn datum_of_thing(&self, thing: Option<u64>) -> Datum {
        thing.and_then(|thing| entity_of(self.0.borrow().world, Thing(thing))).into_datum()
    }

    pub fn thing_of_datum(&self, datum: &Datum) -> Option<u64> {
        let Datum::Thing(entity) = *datum else { return None };
        self.0.borrow_mut().show(entity).map(|thing| thing.0)
    }
}

/// Implements a Rust export's `Game` by the sensors and actions that were added to the `App`.
///
/// It takes the export's module, its choices, and then each of the trait's methods under its name in the game model.
/// A section can be empty. The compiler says when a method is missing or has other types.
///
/// ```text
/// compiled_game! {
///     export crate::monsters;
///     choices { Gait }
///     sensors { "distance_to" => distance_to(thing: Option<Thing>) -> f32; }
///     lists { "goblins" => goblins(); }
///     lasting_actions { "find_cover" => start_find_cover(gait: Gait), update_find_cover, stop_find_cover; }
///     instant_actions { "shout" => shout(words: &str); }
///     outputs { "find_cover", "spot" => find_cover_spot(handle) -> Option<Thing>; }
/// }
/// ```
#[macro_export]
macro_rules! compiled_game {
    (
        export $($export:ident)::+;
        choices { $($choice:ident),* $(,)? }
        sensors { $($sensor_name:literal => $sensor:ident($($sensor_value:ident: $sensor_type:ty),*) -> $answer:ty;)* }
        lists { $($list_name:literal => $list:ident($($list_value:ident: $list_type:ty),*);)* }
        lasting_actions {
            $($lasting_name:literal =>
                $start:ident($($start_value:ident: $start_type:ty),*), $update:ident, $stop:ident;)*
        }
        instant_actions { $($instant_name:literal => $instant:ident($($instant_value:ident: $instant_type:ty),*);)* }
        outputs { $($action_name:literal, $output_name:literal => $output:ident($($handle:ident)?) -> $found:ty;)* }
    ) => {
        #[allow(dead_code)]
        const _: () = {
            use $($export)::+::{Audience, Event, Fault, Game, Handle, Position, Status, Thing $(, $choice)*};
            use $crate::internal::{Body, Datum, runtime};

            $crate::compiled_conversions!($($choice)*);

            impl Game for Body<'_> {
                $(fn $sensor(&self $(, $sensor_value: $sensor_type)*) -> $answer {
                    FromDatum::from_datum(&Body::sense(self, $sensor_name, &[$($sensor_value.datum(self)),*]), self)
                })*
                $(fn $list(&self $(, $list_value: $list_type)*) -> impl Iterator<Item = Thing> {
                    let things = Body::list(self, $list_name, &[$($list_value.datum(self)),*]);
                    things.into_iter().map(|thing| Thing(thing.0))
                })*
                $(
                    fn $start(&mut self, handle: Handle $(, $start_value: $start_type)*) -> Status {
                        own_status(Body::start(self, $lasting_name, handle.0, &[$($start_value.datum(self)),*]))
                    }
                    fn $update(&mut self, handle: Handle) -> Status {
                        own_status(Body::update(self, $lasting_name, handle.0))
                    }
                    fn $stop(&mut self, handle: Handle) {
                        Body::stop(self, $lasting_name, handle.0);
                    }
                )*
                $(fn $instant(&mut self $(, $instant_value: $instant_type)*) -> bool {
                    Body::start(self, $instant_name, 0, &[$($instant_value.datum(self)),*]) != runtime::Status::Failure
                })*
                $(fn $output(&mut self $(, $handle: Handle)?) -> $found {
                    let handle = None $(.or(Some($handle.0)))?;
                    FromDatum::from_datum(&Body::output(self, $action_name, handle, $output_name), self)
                })*
                fn send(&mut self, event: Event, audience: Audience) {
                    Body::send_packed(self, &event.pack(), runtime_audience(audience));
                }
                fn log(&mut self, message: ::core::fmt::Arguments<'_>) {
                    Body::write_log(self, message);
                }
                fn fault(&mut self, fault: Fault<'_>) {
                    Body::report(self, fault);
                }
            }
        };
    };
}

/// Each export has its own `Thing` and `Status`, so only the game's crate can convert them.
#[doc(hidden)]
#[macro_export]
macro_rules! compiled_conversions {
    (@plain $($ty:ty),*) => {$(
        impl ToDatum for $ty {
            fn datum(self, _: &Body<'_>) -> Datum {
                $crate::GameValue::into_datum(self)
            }
        }
        impl FromDatum for $ty {
            fn from_datum(datum: &Datum, _: &Body<'_>) -> Self {
                $crate::GameValue::from_datum(datum).unwrap_or_default()
            }
        }
    )*};
    ($($choice:ident)*) => {
        trait ToDatum {
            fn datum(self, body: &Body<'_>) -> Datum;
        }
        trait FromDatum {
            fn from_datum(datum: &Datum, body: &Body<'_>) -> Self;
        }
        $crate::compiled_conversions!(@plain bool, i32, f32, Position);
        impl ToDatum for &str {
            fn datum(self, _: &Body<'_>) -> Datum {
                Datum::Words(self.to_owned().into())
            }
        }
        impl ToDatum for Option<Thing> {
            fn datum(self, body: &Body<'_>) -> Datum {
                body.datum_of_thing(self.map(|thing| thing.0))
            }
        }
        impl FromDatum for Option<Thing> {
            fn from_datum(datum: &Datum, body: &Body<'_>) -> Self {
                body.thing_of_datum(datum).map(Thing)
            }
        }
        $(
            impl ToDatum for $choice {
                fn datum(self, _: &Body<'_>) -> Datum {
                    Datum::Words(self.name().into())
                }
            }
            impl FromDatum for $choice {
                fn from_datum(datum: &Datum, _: &Body<'_>) -> Self {
                    let is_named = |option: &Self| matches!(datum, Datum::Words(words) if words == option.name());
                    Self::OPTIONS.into_iter().find(is_named).unwrap_or(Self::OPTIONS[0])
                }
            }
        )*
        fn own_status(status: runtime::Status) -> Status {
            match status {
                runtime::Status::Running => Status::Running,
                runtime::Status::Success => Status::Success,
                runtime::Status::Failure => Status::Failure,
            }
        }
        fn runtime_audience(audience: Audience) -> runtime::Audience {
            match audience {
                Audience::Team => runtime::Audience::Team,
                Audience::Thing(thing) => runtime::Audience::Thing(thing.map(|thing| runtime::Thing(thing.0))),
                Audience::Within(distance) => runtime::Audience::Within(distance),
                _ => runtime::Audience::Everyone,
            }
        }
    };
}
