//! Stopping a Priority's lower row just before a higher one does anything.
//!
//! That can be inside a call, which cannot reach its caller's struct. So the caller parks a copy of itself in the
//! `Tick`, and takes that back if the row was stopped meanwhile.

use ethogram_runtime::internal::BehaviourTraits;
use ethogram_runtime::internal::definition::{Behaviour, NodeIx, NodeKind};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::unit::{Face, Unit, context};

/// The places of a Priority's rows that are tried while a lower one is left running.
pub(super) fn trial_rows(behaviour: &Behaviour, traits: &BehaviourTraits, index: NodeIx) -> Vec<usize> {
    let node = &behaviour.nodes[index as usize];
    let NodeKind::Priority(rows) = &node.kind else { return Vec::new() };
    let is_tried = |&row: &usize| node.settings.falls_through && !traits.nodes[rows[row].child as usize].acts_first;
    (0..rows.len().saturating_sub(1)).filter(is_tried).collect()
}

/// The Priorities that have such rows.
pub(super) fn trying(behaviour: &Behaviour, traits: &BehaviourTraits) -> Vec<NodeIx> {
    (0..behaviour.nodes.len() as NodeIx).filter(|&index| !trial_rows(behaviour, traits, index).is_empty()).collect()
}

/// The name of the enum that holds a parked copy.
pub(super) fn parked_type() -> TokenStream {
    quote!(parking::Parked)
}

fn parking(faces: &[Face]) -> Vec<&Ident> {
    faces.iter().filter(|face| face.parks).map(|face| &face.ty).collect()
}

/// It has a module of its own, so that it takes no name from a game's types.
pub(super) fn items(faces: &[Face]) -> Option<TokenStream> {
    let types = parking(faces);
    (!types.is_empty()).then(|| {
        quote! {
            mod parking {
                /// A caller, one of whose rows may have to be stopped from inside the call.
                // There is no heap to box it on.
                #[allow(clippy::large_enum_variant)]
                pub(super) enum Parked { Nobody, #(#types(super::#types),)* }
            }
        }
    })
}

/// The method of `Tick` that comes before each deed.
pub(super) fn helper(faces: &[Face]) -> TokenStream {
    let types = parking(faces);
    let parked = parked_type();
    let give_way = (!types.is_empty()).then(|| {
        quote! {
            if let Some((path, _)) = self.giving_way {
                let here = core::mem::replace(&mut self.path, path);
                let mut parked = core::mem::replace(&mut self.parked, #parked::Nobody);
                match &mut parked { #(#parked::#types(caller) => caller.give_way(self),)* #parked::Nobody => {} }
                self.parked = parked;
                self.path = here;
            }
        }
    });
    quote! {
        #[inline]
        fn note_deed(&mut self) { self.deeds = self.deeds.wrapping_add(1); #give_way }
    }
}

impl Unit<'_> {
    /// The methods by which a behaviour stops the row that it has left running.
    pub(super) fn giving_way(&mut self) -> Option<TokenStream> {
        let priorities = trying(self.behaviour, self.traits);
        let stop =
            super::groups::switch(quote!(priority), priorities.iter().map(|&it| (quote!(#it), self.stop_inside(it))));
        let context = context();
        (!priorities.is_empty()).then(|| {
            quote! {
                #[inline]
                fn note_deed(&mut self, #context) {
                    if cx.giving_way.is_some_and(|(path, _)| path == cx.path) { self.give_way(cx); }
                    cx.note_deed();
                }
                fn give_way(&mut self, #context) {
                    let Some((_, priority)) = cx.giving_way.take() else { return; };
                    #stop
                }
            }
        })
    }

    /// Wraps the statements that tick a called behaviour, whose state is `called`.
    pub(super) fn while_parked(&self, called: &TokenStream, tick: TokenStream) -> TokenStream {
        let Face { parks: true, ty, .. } = &self.faces[self.index] else { return tick };
        let parked = parked_type();
        quote! {
            let is_parked = cx.giving_way.is_some_and(|(path, _)| path == cx.path);
            if is_parked { cx.parked = #parked::#ty(*self); }
            #tick
            if let (true, None, #parked::#ty(caller)) = (is_parked, cx.giving_way, &cx.parked) {
                let callee = #called;
                *self = *caller;
                #called = callee;
            }
        }
    }
}
