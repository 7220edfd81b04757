//! Saving and restoring a generated agent, in the bytes that the interpreter uses too.

use ethogram_runtime::Type;
use ethogram_runtime::internal::keys::Key;
use ethogram_runtime::internal::limits::MAX_QUEUE_CAPACITY;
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
        Stored::Each(keys) => {
            quote!(for (key, item) in [#(#keys),*].into_iter().zip(&mut self.#name) { transfer.value(path, key, item); })
        }
        Stored::Never => quote!(),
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
    let holds = uses.traits.features.held > 0;
    let running = entry(quote!(0), Key::Running, quote!(&mut self.running));
    let kept = [
        (!interface.variables.is_empty(), quote!(self.variables.transfer(transfer, 0);)),
        (super::nesting::has_cuts(faces), quote!(self.deep_calls.transfer(transfer);)),
        (uses.clock, entry(quote!(0), Key::Now, quote!(&mut self.now))),
        (uses.clock, entry(quote!(0), Key::SpareTime, quote!(&mut self.spare_time))),
        (uses.random, entry(quote!(0), Key::Random, quote!(&mut self.random.0))),
        (uses.order, entry(quote!(0), Key::Delays, quote!(&mut self.delays))),
        (uses.traits.features.timers, entry(quote!(0), Key::Carry, quote!(&mut self.carry))),
        (uses.mail, quote!(self.transfer_waiting(transfer);)),
        (holds, quote!(self.transfer_held(transfer);)),
    ];
    let kept = kept.into_iter().filter(|part| part.0).map(|part| part.1);
    let (shape, waiting) = (hex(shape_of(definition)), uses.mail.then(waiting));
    let id = &definition.behaviours[0].id;
    let held = holds.then(held);
    let tuning = super::tuning::transfer(interface);
    let events = (holds || uses.mail).then(|| events(interface));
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
    let mut nodes = definition.behaviours.iter().flat_map(|behaviour| &behaviour.nodes);
    let keeps_texts = scopes.flat_map(|scope| &scope.variables).any(|variable| variable.ty == Type::Text)
        || nodes.any(|node| node.settings.restarts)
        || ((holds || uses.mail)
            && definition.events.iter().flat_map(|event| &event.fields).any(|field| field.ty == Type::Text));
    let texts = (keeps_texts && !definition.texts.is_empty()).then(|| {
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
                Transfer::save(Self::SHAPE, output, |transfer| {
                    transfer.words(0, save::ORIGIN_KEY, [key_of(#id), 0]);
                    copy.transfer(transfer);
                });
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
                #tuning
            }

            #events #waiting #held
        }

        #(#choices)*
        #texts
    }
}

/// The method that saves or restores one event's name and fields.
fn events(interface: &Interface<'_>) -> TokenStream {
    let definition = interface.definition;
    let uses = &interface.uses;
    let kept = if uses.traits.features.held > 0 { &uses.events } else { &uses.mailed };
    let blanks = kept.iter().map(|&id| interface.event(id, interface.default_fields(id)));
    let arms = kept.iter().filter(|id| !definition.events[id.index()].fields.is_empty()).map(|&id| {
        let names = &interface.events[id.index()].fields;
        let locals: Vec<Ident> = (0..names.len()).map(|place| quote::format_ident!("field_{place}")).collect();
        let fields = definition.events[id.index()].fields.iter().zip(&locals);
        let entries = fields.map(|(field, local)| entry(quote!(path), Key::LetterField(&field.name), quote!(#local)));
        let pattern = interface.event(id, quote!(#(#names: #locals),*));
        quote!(if let #pattern = &mut event { #(#entries)* })
    });
    let kinds = count(kept.len());
    let name = entry(quote!(path), Key::LetterEvent, quote!(&mut name));
    let changing = kept.iter().any(|id| !definition.events[id.index()].fields.is_empty()).then(|| quote!(mut));
    quote! {
        /// There is none if the program no longer has it.
        fn transfer_event(transfer: &mut Transfer<'_>, path: u64, saved: Option<Event>) -> Option<Event> {
            const BLANKS: [Event; #kinds] = [#(#blanks),*];
            let mut name = saved.map_or(0, |event| key_of(event.name()));
            #name
            let #changing event = saved.or(BLANKS.into_iter().find(|blank| key_of(blank.name()) == name))?;
            #(#arms)*
            Some(event)
        }
    }
}

fn waiting() -> TokenStream {
    let length = entry(quote!(0), Key::Waiting, quote!(&mut count));
    let due = entry(quote!(path), Key::LetterDue, quote!(&mut letter.due));
    let owner = entry(quote!(path), Key::LetterOwner, quote!(&mut letter.owner));
    quote! {
        /// A waiting letter's parts are keyed as if its place in the queue, from 1, were a call path.
        fn transfer_waiting(&mut self, transfer: &mut Transfer<'_>) {
            let mut count = self.waiting.count() as u32;
            #length
            for (place, path) in (0..count as usize).zip(1..) {
                let saved = self.waiting.take(place);
                let Some(event) = Self::transfer_event(transfer, path, saved.map(|letter| letter.event.event)) else {
                    return transfer.refuse();
                };
                let mut letter = saved.unwrap_or(Letter { event: event.into(), due: None, owner: 0 });
                #due
                #owner
                if !self.waiting.put(place, letter) { return transfer.refuse(); }
            }
        }
    }
}

fn held() -> TokenStream {
    let length = entry(quote!(0), Key::Held, quote!(&mut count));
    let sender = entry(quote!(path), Key::HeldSender, quote!(&mut held.event.sender));
    let holder = entry(quote!(path), Key::LetterOwner, quote!(&mut held.holder));
    let purpose = entry(quote!(path), Key::HeldForTransition, quote!(&mut held.is_for_transition));
    quote! {
        /// One that the program no longer has, or has no room for, is dropped.
        fn transfer_held(&mut self, transfer: &mut Transfer<'_>) {
            let mut count = self.reactions.held.count() as u32;
            #length
            for place in 0..count.min(#MAX_QUEUE_CAPACITY) {
                let saved = self.reactions.held.at(place as usize).copied();
                let path = !u64::from(place);
                let Some(event) = Self::transfer_event(transfer, path, saved.map(|held| held.event.event)) else { continue; };
                let mut held = saved.unwrap_or(reaction::Held::at_rest(event.into(), 0, false));
                #sender
                #holder
                #purpose
                if saved.is_none() { self.reactions.held.add(held); }
            }
        }
    }
}
