//! The actions that were running in a save and do not go on after a patch, which the next tick stops.

use ethogram_runtime::ActionId;
use ethogram_runtime::internal::Outlined;
use proc_macro2::TokenStream;
use quote::quote;

use super::interface::{Interface, count};
use super::size::Size;

/// An agent has no heap, and cannot know how many its earlier versions ran at once. It allows for this many more.
const SPARE_ROOM: usize = 8;
const MOST_ROOM: usize = u8::MAX as usize;

/// Those that `Game` has a method to stop. An orphan is known by its place among them.
pub(super) fn lasting_actions<'a>(interface: &'a Interface<'_>) -> impl Iterator<Item = ActionId> + 'a {
    interface.uses.actions.iter().copied().filter(|id| interface.definition.actions[id.index()].lasting)
}

fn can_have_any(interface: &Interface<'_>) -> bool {
    lasting_actions(interface).next().is_some()
}

fn room(interface: &Interface<'_>, outlined: &Outlined) -> usize {
    if can_have_any(interface) { outlined.most_running().saturating_add(SPARE_ROOM).min(MOST_ROOM) } else { 0 }
}

/// Of each of the agent's fields for them.
pub(super) fn sizes(interface: &Interface<'_>, outlined: &Outlined) -> [Size; 3] {
    let room = room(interface, outlined);
    [Size::of::<u64>().times(room), Size::of::<u16>().times(room), Size::of::<u8>().times(room.min(1))]
}

/// The fields of `Agent` as they are declared and as they start. Two arrays need no padding.
pub(super) fn fields(interface: &Interface<'_>, outlined: &Outlined) -> Option<[TokenStream; 2]> {
    let room = count(room(interface, outlined));
    can_have_any(interface).then(|| {
        [
            quote!(orphans: u8, orphan_actions: [u16; #room], orphan_handles: [Handle; #room]),
            quote!(orphans: 0, orphan_actions: [0; #room], orphan_handles: [Handle(0); #room]),
        ]
    })
}

/// The statement that opens a tick and a stop.
pub(super) fn stop_any(interface: &Interface<'_>) -> Option<TokenStream> {
    can_have_any(interface).then(|| {
        quote!(if self.orphans != 0 {
            self.stop_orphans(game);
        })
    })
}

pub(super) fn stop_method(interface: &Interface<'_>) -> Option<TokenStream> {
    let arms = lasting_actions(interface).enumerate().map(|(place, id)| {
        let place = count(place);
        let stop = &interface.actions[id.index()].stop;
        quote!(#place => game.#stop(handle),)
    });
    can_have_any(interface).then(|| {
        quote! {
            /// Stops the actions that a restore has found to be gone.
            #[cold]
            #[allow(clippy::single_match)]
            fn stop_orphans(&mut self, game: &mut impl Game) {
                for place in 0..usize::from(core::mem::take(&mut self.orphans)) {
                    let handle = core::mem::replace(&mut self.orphan_handles[place], Handle(0));
                    match core::mem::take(&mut self.orphan_actions[place]) { #(#arms)* _ => {} }
                }
            }
        }
    })
}

pub(super) fn saveable_methods(interface: &Interface<'_>, outlined: &Outlined) -> TokenStream {
    let room = count(room(interface, outlined));
    if !can_have_any(interface) {
        return quote! {
            fn orphan_at(&self, _: usize) -> Option<(usize, Handle)> { None }
            fn adopt_orphan(&mut self, _: usize, _: Handle) -> bool { false }
        };
    }
    quote! {
        fn orphan_at(&self, place: usize) -> Option<(usize, Handle)> {
            (place < self.orphans.into()).then(|| (self.orphan_actions[place].into(), self.orphan_handles[place]))
        }
        fn adopt_orphan(&mut self, action: usize, handle: Handle) -> bool {
            let place = usize::from(self.orphans);
            let Some(action) = u16::try_from(action).ok().filter(|_| place < #room) else { return false; };
            self.orphan_actions[place] = action;
            self.orphan_handles[place] = handle;
            self.orphans += 1;
            true
        }
    }
}
