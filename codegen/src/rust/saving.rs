//! Saving and restoring a generated agent, in the bytes that the interpreter uses too.

use ethogram_runtime::Type;
use ethogram_runtime::internal::keys::Key;
use ethogram_runtime::internal::shape_of;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::fields::{Field, Stored};
use super::interface::{Interface, count};
use super::unit::{Face, hex};

/// The statement that saves or restores what a mutable reference leads to.
pub(super) fn entry(path: TokenStream, key: Key<'_>, value: TokenStream) -> TokenStream {
    let key = key.to_string();
    quote!(transfer.value(#path, #key, #value);)
}

/// The statement that saves or restores a field of a behaviour.
pub(super) fn transfer(Field { name, stored, .. }: &Field) -> TokenStream {
    match stored {
        Stored::As(key) => quote!(transfer.value(path, #key, &mut self.#name);),
        Stored::ByThing(key) => quote!(self.#name.transfer_entries(transfer, path, #key);),
        Stored::Arbiter => quote!(Self::SOCIETY.transfer(&mut self.#name, transfer, path);),
        Stored::Called(label) => quote!(self.#name.transfer(transfer, basics::call_path(path, #label.key));),
    }
}

/// An active child is saved as its place among its siblings, counted from 1.
pub(super) fn state_words(ty: &Ident, variants: &[Ident]) -> TokenStream {
    quote! {
        impl Words for Option<#ty> {
            fn to_words(&self) -> [u64; 2] { [self.map_or(0, |state| state as u64 + 1), 0] }
            fn from_words([place, _]: [u64; 2]) -> Option<Self> { [None #(, Some(#ty::#variants))*].get(place as usize).copied() }
        }
    }
}

pub(super) fn items(interface: &Interface<'_>, faces: &[Face]) -> TokenStream {
    let (definition, uses) = (interface.definition, &interface.uses);
    let running = entry(quote!(0), Key::Running, quote!(&mut self.running));
    let kept = [
        (!interface.variables.is_empty(), quote!(self.variables.transfer(transfer, 0);)),
        (super::nesting::has_cuts(faces), quote!(self.deep_calls.transfer(transfer);)),
        (uses.clock, entry(quote!(0), Key::Now, quote!(&mut self.now))),
        (uses.clock, entry(quote!(0), Key::SpareTime, quote!(&mut self.spare_time))),
        (uses.random, entry(quote!(0), Key::Random, quote!(&mut self.random.0))),
        (uses.order, entry(quote!(0), Key::Delays, quote!(&mut self.delays))),
        (uses.mail, quote!(self.transfer_waiting(transfer);)),
    ];
    let kept = kept.into_iter().filter(|part| part.0).map(|part| part.1);
    let (shape, waiting) = (hex(shape_of(definition)), uses.mail.then(|| waiting(interface)));
    let choices = uses.choices.iter().map(|&choice| {
        let ty = &interface.choices[choice as usize].ty;
        quote! {
            impl Words for #ty {
                fn to_words(&self) -> [u64; 2] { [key_of(self.name()), 0] }
                fn from_words(words: [u64; 2]) -> Option<Self> { Self::OPTIONS.into_iter().find(|option| option.to_words() == words) }
            }
        }
    });
    let scopes = definition.behaviours.iter().map(|behaviour| &behaviour.scope).chain([&definition.agent]);
    let texts = scopes.flat_map(|scope| &scope.variables).any(|variable| variable.ty == Type::Text).then(|| {
        let texts = &definition.texts;
        quote! {
            impl Words for &'static str {
                fn to_words(&self) -> [u64; 2] { [key_of(self), 0] }
                fn from_words(words: [u64; 2]) -> Option<Self> { [#(#texts),*].into_iter().find(|text| text.to_words() == words) }
            }
        }
    });
    quote! {
        impl Agent {
            /// A hash of the structure that a saved state depends on.
            const SHAPE: u64 = #shape;

            /// Writes its state as bytes, keyed by call path and node id. The JSON export reads them too.
            pub fn save(&self, output: &mut dyn FnMut(&[u8])) {
                let mut copy = *self;
                Transfer::save(Self::SHAPE, output, |transfer| copy.transfer(transfer));
            }

            /// An agent that carries on as the saved one would have, with the same handles.
            ///
            /// The behaviour's expressions, names and notes may have changed since, but not its structure.
            pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
                // It is filled in place, which spares a debug build one copy on the stack.
                let mut restored = const { Ok(Self::new(0)) };
                if let Ok(agent) = &mut restored {
                    Transfer::restore(Self::SHAPE, bytes, |transfer| agent.transfer(transfer))?;
                }
                restored
            }

            fn transfer(&mut self, transfer: &mut Transfer<'_>) {
                #running
                #(#kept)*
                self.main.transfer(transfer, 0);
            }

            #waiting
        }

        #(#choices)*
        #texts
    }
}

fn waiting(interface: &Interface<'_>) -> TokenStream {
    let (definition, mailed) = (interface.definition, &interface.uses.mailed);
    let blanks = mailed.iter().map(|&id| interface.event(id, interface.default_fields(id)));
    let arms = mailed.iter().filter(|id| !definition.events[id.index()].fields.is_empty()).map(|&id| {
        let names = &interface.events[id.index()].fields;
        let locals: Vec<Ident> = (0..names.len()).map(|place| quote::format_ident!("field_{place}")).collect();
        let fields = definition.events[id.index()].fields.iter().zip(&locals);
        let entries = fields.map(|(field, local)| entry(quote!(path), Key::LetterField(&field.name), quote!(#local)));
        let pattern = interface.event(id, quote!(#(#names: #locals),*));
        quote!(if let #pattern = &mut letter.event.event { #(#entries)* })
    });
    let kinds = count(mailed.len());
    let length = entry(quote!(0), Key::Waiting, quote!(&mut count));
    let event = entry(quote!(path), Key::LetterEvent, quote!(&mut name));
    let due = entry(quote!(path), Key::LetterDue, quote!(&mut letter.due));
    let owner = entry(quote!(path), Key::LetterOwner, quote!(&mut letter.owner));
    quote! {
        /// A waiting letter's parts are keyed as if its place in the queue, from 1, were a call path.
        fn transfer_waiting(&mut self, transfer: &mut Transfer<'_>) {
            const BLANKS: [Event; #kinds] = [#(#blanks),*];
            let mut count = self.waiting.count() as u32;
            #length
            for (place, path) in (0..count as usize).zip(1..) {
                let saved = self.waiting.take(place);
                let mut name = saved.map_or(0, |letter| key_of(letter.event.event.name()));
                #event
                let blank = BLANKS.into_iter().find(|blank| key_of(blank.name()) == name);
                let Some(mut letter) = saved.or(blank.map(|event| Letter { event: event.into(), due: None, owner: 0 })) else {
                    return transfer.refuse();
                };
                #due
                #owner
                #(#arms)*
                if !self.waiting.put(place, letter) { return transfer.refuse(); }
            }
        }
    }
}
