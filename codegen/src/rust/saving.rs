//! Saving and restoring a generated agent. The algorithm is the interpreter's own, and here is what it works on.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::{Declaration, Declared};
use ethogram_runtime::internal::keys::Key;
use ethogram_runtime::internal::{Outlined, key_of};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::fields::{Field, Stored};
use super::interface::{Interface, count};
use super::orphans::{self, lasting_actions};
use super::unit::{Face, hex};

/// The members of `Agent` that are written here and in `orphans`.
pub(super) const RESERVED: &str =
    "save restore restore_reporting map_things running_actions stop_orphans transfer_event";

/// The statement that saves or restores a field of the agent.
fn entry(key: Key<'_>, field: TokenStream) -> TokenStream {
    let key = hex(key.hashed());
    quote!(transfer.keyed(0, #key, &mut self.#field);)
}

pub(super) fn keys(keys: &[u64]) -> TokenStream {
    let keys = keys.iter().copied().map(hex);
    quote!([#(#keys),*])
}

/// A reference to a constant `Declared`.
pub(super) fn declared(declaration: &Declaration) -> TokenStream {
    declaration.lend(|&Declared { home, names, sort, owner, can_be_zero }| {
        let home = format_ident!("{home:?}");
        let sort = format_ident!("{sort:?}");
        let owner = if owner == 0 { count(0) } else { hex(owner) };
        quote!(&carrying::Declared {
            home: carrying::Home::#home, names: &[#(#names),*], sort: carrying::Sort::#sort, owner: #owner, can_be_zero: #can_be_zero
        })
    })
}

/// The statements that save or restore the fields of a behaviour.
pub(super) fn transfers(fields: &[Field]) -> TokenStream {
    let those = |is_progress| -> TokenStream {
        fields.iter().filter(|field| field.stored.is_progress() == is_progress).map(transfer).collect()
    };
    let lasting = those(false);
    let progress = Some(those(true)).filter(|progress| !progress.is_empty());
    let progress = progress.map(|progress| quote!(if !transfer.is_after_patch() { #progress }));
    quote!(#lasting #progress)
}

fn transfer(Field { name, stored, .. }: &Field) -> TokenStream {
    match stored {
        Stored::As { key, .. } => {
            let key = hex(*key);
            quote!(transfer.keyed(path, #key, &mut self.#name);)
        }
        Stored::Arguments(key) => {
            let key = hex(*key);
            quote!(transfer.hash_of_arguments(path, #key, &mut self.#name);)
        }
        Stored::Cursor { key, children } => {
            let key = hex(*key);
            let children = count(*children);
            quote!(transfer.cursor(path, #key, #children, &mut self.#name);)
        }
        Stored::Remembered { key, children } => {
            let key = hex(*key);
            let children = keys(children);
            quote!(transfer.remembered_child(path, #key, &#children, &mut self.#name);)
        }
        Stored::Marks { keys: all, .. } => {
            let all = keys(all);
            quote!(for (key, mark) in #all.into_iter().zip(&mut self.#name) { transfer.keyed(path, key, mark); })
        }
        Stored::By(statement) => statement.clone(),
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

pub(super) fn items(interface: &Interface<'_>, faces: &[Face], outlined: &Outlined) -> TokenStream {
    let outline = outline(interface, outlined);
    let saveable = saveable(interface, faces, outlined);
    let events = events(interface);
    let words = words(interface);
    let stop_orphans = orphans::stop_method(interface);
    let most_running = count(outlined.most_running());
    let names = lasting_actions(interface).map(|id| &interface.definition.actions[id.index()].name);
    quote! {
        impl Agent {
            /// What a saved state depends on.
            pub(crate) const OUTLINE: outline::Outline<'static> = #outline;

            const LASTING_ACTIONS: &'static [&'static str] = &[#(#names),*];

            /// Writes its state as bytes, keyed by call path and node id. The JSON export reads them too.
            pub fn save(&self, output: &mut dyn FnMut(&[u8])) {
                let mut copy = *self;
                Self::OUTLINE.save_agent(&mut copy, output);
            }

            /// An agent that carries on as the saved one would have, with the same handles.
            ///
            /// The behaviour may have been changed in any way since. All that still exists is carried over, and the
            /// actions of what is gone are stopped at the start of the next tick.
            pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
                Self::restore_reporting(bytes, &mut |_| {})
            }

            /// Like [`restore`](Self::restore), and tells of each thing that is not carried over.
            pub fn restore_reporting(bytes: &[u8], report: &mut dyn FnMut(Loss<'_>)) -> Result<Self, RestoreError> {
                // It is filled in place, which spares a debug build one copy on the stack.
                let mut restored = const { Ok(Self::new(0)) };
                if let Ok(agent) = &mut restored {
                    Self::OUTLINE.restore_agent(agent, bytes, report)?;
                }
                restored
            }

            /// Gives every thing that it remembers its present number. It forgets one for which `map` has none.
            pub fn map_things(&mut self, map: impl FnMut(Thing) -> Option<Thing>) {
                restoring::map_things_in(self, &mut { map });
            }

            /// The actions that it has started and will go on with, from left to right.
            pub fn running_actions(&self) -> impl Iterator<Item = RunningAction<'static>> {
                let mut copy = *self;
                let mut running = [None; #most_running];
                let mut free = running.iter_mut();
                trail::Tracker { outline: &Self::OUTLINE, agent: &mut copy }.walk_actions(&mut |action, handle| {
                    if let Some(room) = free.next() { *room = Some(RunningAction { name: Self::LASTING_ACTIONS[action], handle }); }
                });
                running.into_iter().flatten()
            }

            #stop_orphans
            #events
        }

        #saveable
        #words
    }
}

fn outline(interface: &Interface<'_>, outlined: &Outlined) -> TokenStream {
    let outline = outlined.outline();
    let [behaviour, shape, layout] = [outline.behaviour, outline.shape, outline.layout].map(hex);
    let pieces = outline.pieces.iter().map(|piece| {
        let kind: TokenStream = format!("{:?}", piece.kind).parse().unwrap_or_default();
        let hashes = keys(&[piece.key, piece.seat, piece.form]);
        let flags = Literal::u16_unsuffixed(piece.flags);
        let children = piece.children.map(Literal::u32_unsuffixed);
        quote!(outline::Piece::of(outline::PieceKind::#kind, #hashes, #flags, [#(#children),*]))
    });
    let actions = lasting_actions(interface).map(|id| key_of(&interface.definition.actions[id.index()].name));
    let actions = keys(&Vec::from_iter(actions));
    let [mailed, delayed, variants] = [outline.mailed, outline.delayed, outline.variants].map(keys);
    let renames = outline.renames.iter().map(|rename| keys(rename));
    quote!(outline::Outline {
        behaviour: #behaviour,
        shape: #shape,
        layout: #layout,
        pieces: &[#(#pieces),*],
        lasting_actions: &#actions,
        mailed: &#mailed,
        delayed: &#delayed,
        variants: &#variants,
        renames: &[#(#renames),*],
    })
}

fn saveable(interface: &Interface<'_>, faces: &[Face], outlined: &Outlined) -> TokenStream {
    let uses = &interface.uses;
    let features = &uses.traits.features;
    let kept = [
        (!interface.variables.is_empty(), quote!(self.variables.transfer(transfer, 0);)),
        (uses.clock, entry(Key::Now, quote!(now))),
        (uses.clock, entry(Key::SpareTime, quote!(spare_time))),
        (true, entry(Key::Random, quote!(random.0))),
        (uses.order, entry(Key::Delays, quote!(delays))),
        (features.timers, entry(Key::Carry, quote!(carry))),
    ];
    let kept = kept.into_iter().filter(|part| part.0).map(|part| part.1);
    let deep_calls = super::nesting::has_cuts(faces).then(|| quote!(self.deep_calls.transfer(transfer);));
    let tuning = super::tuning::transfer(interface);
    let letter = uses.mail.then(|| {
        quote!(
            fn transfer_letter(&mut self, transfer: &mut Transfer<'_>, place: usize) -> bool {
                transfer.waiting_letter(&mut self.waiting, place, &Self::transfer_event)
            }
        )
    });
    let held = (features.held > 0).then(|| {
        quote!(
            fn transfer_held(&mut self, transfer: &mut Transfer<'_>, place: usize) -> bool {
                transfer.held_event(&mut self.reactions.held, place, &Self::transfer_event)
            }
        )
    });
    let orphans = orphans::saveable_methods(interface, outlined);
    quote! {
        impl trail::Saveable for Agent {
            fn running_flag(&mut self) -> &mut bool { &mut self.running }
            fn transfer_state(&mut self, transfer: &mut Transfer<'_>) {
                #(#kept)*
                #deep_calls
                self.main.transfer(transfer, 0);
                #tuning
            }
            fn transfer_site(&mut self, transfer: &mut Transfer<'_>, _: outline::Site<'_>) {
                #deep_calls
                self.main.transfer(transfer, 0);
            }
            #letter
            #held
            fn lasting_action_name(&self, action: usize) -> &str { Self::LASTING_ACTIONS[action] }
            #orphans
        }
    }
}

/// An option and a text are saved as the keys of their names.
fn words(interface: &Interface<'_>) -> TokenStream {
    let definition = interface.definition;
    let uses = &interface.uses;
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
        || (keeps_events(interface)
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
    quote!(#(#choices)* #texts)
}

fn keeps_events(interface: &Interface<'_>) -> bool {
    interface.uses.mail || interface.uses.traits.features.held > 0
}

/// The method that saves or restores one event's name, fields and sender.
fn events(interface: &Interface<'_>) -> Option<TokenStream> {
    let definition = interface.definition;
    let uses = &interface.uses;
    let kept = if uses.traits.features.held > 0 { &uses.events } else { &uses.mailed };
    let blanks = kept.iter().map(|&id| interface.event(id, interface.default_fields(id)));
    let arms = kept.iter().filter(|id| !definition.events[id.index()].fields.is_empty()).map(|&id| {
        let names = &interface.events[id.index()].fields;
        let locals: Vec<Ident> = (0..names.len()).map(|place| format_ident!("field_{place}")).collect();
        let fields = definition.events[id.index()].fields.iter().map(|field| declared(&Declaration::of_field(field)));
        let pattern = interface.event(id, quote!(#(#names: #locals),*));
        quote!(if let #pattern = &mut message.event { #(transfer.named(path, #fields, #locals, |value| value);)* })
    });
    let kinds = count(kept.len());
    keeps_events(interface).then(|| {
        quote! {
            /// There is none if the program no longer has it.
            #[allow(irrefutable_let_patterns)]
            fn transfer_event(transfer: &mut Transfer<'_>, path: u64, own: Option<Message>) -> Option<Message> {
                const BLANKS: [Event; #kinds] = [#(#blanks),*];
                let name = own.map_or(0, |message| key_of(message.event.name()));
                let blank = transfer.event_named(path, name, |key| BLANKS.into_iter().find(|blank| key_of(blank.name()) == key));
                let mut message = own.or(blank.map(Message::from))?;
                #(#arms)*
                transfer.sender_of(path, &mut message.sender);
                Some(message)
            }
        }
    })
}
