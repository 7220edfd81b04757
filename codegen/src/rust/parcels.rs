//! Packing an event, so that an agent of another export can be given it.

use ethogram_runtime::EventId;
use ethogram_runtime::internal::definition::OTHER_EVENT;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::interface::Interface;

pub(super) fn items(interface: &Interface<'_>) -> TokenStream {
    let declared = |id: EventId| &interface.definition.events[id.index()];
    let packs = interface.uses.events.iter().map(|&id| {
        let event = &declared(id).name;
        let fields = declared(id).fields.iter().map(|field| &field.name);
        let names = &interface.events[id.index()].fields;
        let locals: Vec<_> = (0..names.len()).map(|place| format_ident!("field_{place}")).collect();
        let pattern = interface.event(id, quote!(#(#names: #locals),*));
        quote!(#pattern => parcel::wrap(#event, [#((#fields, #locals.to_words())),*]),)
    });
    let rest = if interface.adapter {
        Some(quote!(Event::Own(OwnEvent::Loaded(packed)) => packed,))
    } else {
        interface.has_other_events().then(|| quote!(Event::Own(never) => match never {},))
    };
    let unpacks = interface.uses.events.iter().map(|&id| {
        let event = &declared(id).name;
        let names = &interface.events[id.index()].fields;
        let values = declared(id).fields.iter().map(|field| {
            let name = &field.name;
            let default = interface.constant(field.ty, field.default);
            quote!(parcel::field_in(packed, #name).and_then(Words::from_words).unwrap_or(#default))
        });
        let made = interface.event(id, quote!(#(#names: #values),*));
        quote!(if parcel::event_key(packed) == key_of(#event) { return Some(#made); })
    });
    let other = interface.uses.events.iter().find(|&&id| declared(id).name == OTHER_EVENT);
    let unknown = other.map_or(quote!(None), |&id| {
        let other = interface.event(id, quote!());
        quote!(Some(#other))
    });
    quote! {
        impl Event {
            /// It as plain numbers, for an agent of another export, a saved game or another machine.
            ///
            /// The event, its fields and their options go by their names.
            pub fn pack(&self) -> [[u64; 3]; 9] {
                match *self { #(#packs)* #rest }
            }

            /// The event that any export packed, or `None` if this one would ignore it.
            pub fn unpack(packed: &[[u64; 3]; 9]) -> Option<Self> {
                #(#unpacks)*
                #unknown
            }
        }
    }
}
