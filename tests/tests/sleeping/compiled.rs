//! The same for generated Rust. The build script exports the random behaviours, and lists them in `sleepers.rs`.

use std::time::Duration;

use ethogram_core::compile;
use ethogram_runtime::{self as runtime, ActionId, Host, Value};
use ethogram_tests::random;

use crate::twins::{Twin, compare};
use crate::world::World;

macro_rules! lasting {
    ($place:literal: $start:ident($($name:ident: $ty:ty => $value:expr),*) $update:ident $stop:ident) => {
        fn $start(&mut self, handle: Handle $(, $name: $ty)*) -> Status {
            status(self.start(ActionId($place), handle.into(), &[$($value),*]))
        }

        fn $update(&mut self, handle: Handle) -> Status {
            status(self.update(ActionId($place), handle.into()))
        }

        fn $stop(&mut self, handle: Handle) {
            self.stop(ActionId($place), handle.into());
        }
    };
}

/// Each export has types of its own.
macro_rules! sleeper {
    ($module:ident, $file:literal) => {
        mod $module {
            use super::{ActionId, Duration, Host, Twin, Value, World, runtime};

            include!(concat!(env!("OUT_DIR"), $file));

            fn status(status: runtime::Status) -> Status {
                if status == runtime::Status::Running { Status::Running } else { (status == true.into()).into() }
            }

            fn thing(value: Value) -> Option<Thing> {
                value.as_thing().map(|thing| Thing(thing.0))
            }

            fn of_thing(thing: Option<Thing>) -> Value {
                thing.map(|thing| runtime::Thing(thing.0)).into()
            }

            fn mood(value: Value) -> Mood {
                Mood::OPTIONS[value.as_choice() as usize]
            }

            fn perform(world: &mut World, action: u32, arguments: &[Value]) -> bool {
                world.start(ActionId(action), runtime::Handle(0), arguments) == runtime::Status::Success
            }

            fn output(world: &mut World, action: u32, index: usize) -> Value {
                world.output(ActionId(action), runtime::Handle(0), index)
            }

            #[rustfmt::skip]
            impl Game for World {
                fn a(&self) -> bool { self.read(0, &[]).as_yes_no() }
                fn b(&self) -> bool { self.read(1, &[]).as_yes_no() }
                fn type_(&self) -> bool { self.read(2, &[]).as_yes_no() }
                fn power(&self) -> f32 { self.read(3, &[]).as_number() }
                fn speed(&self) -> f32 { self.read(4, &[]).as_number() }
                fn ammo(&self) -> i32 { self.read(5, &[]).as_whole() }
                fn mood(&self) -> Mood { mood(self.read(6, &[])) }
                fn target(&self) -> Option<Thing> { thing(self.read(7, &[])) }
                fn here(&self) -> Position { self.read(8, &[]).as_position() }
                fn sees(&self, who: Mood) -> bool { self.read(9, &[Value::Choice(who as u32)]).as_yes_no() }
                fn size_of(&self, it: Option<Thing>) -> f32 { self.read(10, &[of_thing(it)]).as_number() }
                fn others(&self, who: Mood) -> impl Iterator<Item = Thing> {
                    self.things(11, &[Value::Choice(who as u32)]).map(|thing| Thing(thing.0))
                }
                fn spot_of(&self, it: Option<Thing>) -> Position { self.read(12, &[of_thing(it)]).as_position() }

                lasting!(0: start_walk() update_walk stop_walk);
                lasting!(1: start_look() update_look stop_look);
                lasting!(2: start_go_to(to: Position => to.into(), pace: f32 => pace.into()) update_go_to stop_go_to);
                lasting!(3: start_follow(it: Option<Thing> => of_thing(it), how: Mood => Value::Choice(how as u32))
                    update_follow stop_follow);
                fn wave(&mut self) -> bool { perform(self, 4, &[]) }
                fn say(&mut self, text: &str, times: i32) -> bool {
                    perform(self, 5, &[(text.len() as i32).into(), times.into()])
                }
                fn send_2(&mut self, loud: bool) -> bool { perform(self, 6, &[loud.into()]) }

                fn look_found(&mut self, _: Handle) -> Option<Thing> { thing(output(self, 1, 0)) }
                fn look_self(&mut self, _: Handle) -> Position { output(self, 1, 1).as_position() }
                fn look_level(&mut self, _: Handle) -> f32 { output(self, 1, 2).as_number() }
                fn wave_answered(&mut self) -> bool { output(self, 4, 0).as_yes_no() }
                fn wave_count(&mut self) -> i32 { output(self, 4, 1).as_whole() }
                fn wave_mood(&mut self) -> Mood { mood(output(self, 4, 2)) }
                fn wave_force(&mut self) -> f32 { output(self, 4, 3).as_number() }

                fn send(&mut self, event: Event, to: Audience) { self.note(format_args!("{event:?} {to:?}")) }
                fn log(&mut self, message: core::fmt::Arguments<'_>) { self.note(message) }
                fn fault(&mut self, fault: Fault<'_>) { self.note(format_args!("{fault}")) }
            }

            impl Twin for Agent {
                fn tick_alone(&mut self, elapsed: Duration, events: &[Message], world: &mut World) {
                    self.tick(elapsed, events, world);
                }

                fn event(place: usize, level: f32) -> Message {
                    [Event::Alarm, Event::Noise { level, at: [0.0; 3] }, Event::NoiseLoud][place].into()
                }

                fn restore_another(&self, bytes: &[u8]) -> Result<Self, runtime::RestoreError> {
                    Ok(Self::restore(bytes)?)
                }
            }
        }
    };
}

macro_rules! sleepers {
    ($($seed:literal: $module:ident in $file:literal,)*) => {
        $(sleeper!($module, $file);)*

        #[test]
        fn a_compiled_sleeper_does_what_its_twin_does() {
            let mut slept = 0;
            $(
                let program = compile(&random::reporting($seed), None).unwrap();
                for seed in (0..8).map(|world| world * 1000 + $seed) {
                    slept += compare(&program, $module::Agent::new(seed), seed, |_, _| {});
                }
            )*
            println!("They slept in {slept} frames.");
            assert!(slept > 0);
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/sleepers.rs"));
