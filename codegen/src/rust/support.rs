//! Small types and functions that generated code needs and the interpreter does not.

use proc_macro2::TokenStream;
use quote::quote;

use super::interface::Interface;
use super::sleep;

/// Those that a program does not use are pruned afterwards.
pub(super) fn items(interface: &Interface<'_>) -> TokenStream {
    let for_crowds = sleep::observer_items(interface);
    quote! {
        const NOTHING: Option<Thing> = None;

        /// Is told each step that an agent takes. `()` is the observer that costs nothing.
        pub trait Observer {
            /// When it is false, nothing is reported.
            const WATCHING: bool = true;

            /// Is called in the order in which things happen.
            fn observe(&mut self, happening: Happening, place: Place<'_>);

            #for_crowds
        }

        impl Observer for () {
            const WATCHING: bool = false;

            fn observe(&mut self, _: Happening, _: Place<'_>) {}
        }

        /// A node, state or transition, as an observer knows it.
        #[derive(Clone, Copy)]
        struct Label { behaviour: &'static str, part: Part, id: &'static str, name: &'static str, key: u64 }

        impl Label {
            const fn new(behaviour: &'static str, part: Part, id: &'static str, name: &'static str, key: u64) -> Self {
                Self { behaviour, part, id, name, key }
            }
        }

        /// How the body of an active state stands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Body { Waiting, Running, Ended }

        impl Words for Body {
            fn to_words(&self) -> [u64; 2] { [*self as u64, 0] }
            fn from_words([place, _]: [u64; 2]) -> Option<Self> { [Self::Waiting, Self::Running, Self::Ended].get(place as usize).copied() }
        }

        /// Why a machine's tick is over early.
        enum Halt { Ended(bool), Looping }

        /// Marks a body as having run in this tick, and says whether it had not.
        #[inline]
        fn first_time(ran: &mut [u64], body: usize) -> bool {
            let (before, bit) = (ran[body / 64], 1 << (body % 64));
            ran[body / 64] |= bit;
            before & bit == 0
        }

        #[inline]
        fn keep_earlier(earliest: &mut Option<Due>, timer: Option<Due>, has_come: impl Fn(u64) -> bool) {
            let is_first = |due: &Due| has_come(due.at) && earliest.is_none_or(|other| *due < other);
            if let Some(due) = timer.filter(is_first) { *earliest = Some(due); }
        }

        fn count_of(things: impl Iterator<Item = Thing>) -> i32 {
            things.count().try_into().unwrap_or(i32::MAX)
        }

        /// The first of those with the highest score.
        fn best_of(things: impl Iterator<Item = Thing>, score: impl Fn(Thing) -> f32) -> Option<Thing> {
            let scored = things.map(|thing| (score(thing), thing));
            scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, thing)| thing)
        }

        /// A queue with a fixed capacity.
        #[derive(Clone, Copy, Debug, PartialEq)]
        struct Slots<T, const N: usize> { items: [Option<T>; N], length: usize }

        impl<T: Copy, const N: usize> Slots<T, N> {
            const fn new() -> Self { Self { items: [None; N], length: 0 } }
        }

        impl<T: Copy, const N: usize> Queue for Slots<T, N> {
            type Item = T;
            fn at(&self, index: usize) -> Option<&T> { self.items.get(index)?.as_ref() }
            fn at_mut(&mut self, index: usize) -> Option<&mut T> { self.items.get_mut(index)?.as_mut() }
            fn count(&self) -> usize { self.length }
            fn put(&mut self, index: usize, item: T) -> bool {
                if self.length == N { return false; }
                self.items[index..=self.length].rotate_right(1);
                self.items[index] = Some(item);
                self.length += 1;
                true
            }
            fn take(&mut self, index: usize) -> Option<T> {
                let item = self.items.get_mut(index)?.take()?;
                self.items[index..self.length].rotate_left(1);
                self.length -= 1;
                Some(item)
            }
        }
    }
}
