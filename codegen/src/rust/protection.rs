//! What cannot be interrupted, and how whatever would stop it waits. The interpreter's module of this name says more.

use ethogram_runtime::internal::definition::{NodeIx, StateIx, Trigger};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::interface::count;
use super::priority::is_among;
use super::unit::{Owner, Unit, context};

/// The statements around the tick of a node's inside, which something may stop.
#[derive(Default)]
pub(super) struct Waiting {
    pub before: TokenStream,
    /// Straight after the tick.
    pub unblock: TokenStream,
    /// If the node goes on running.
    pub after: TokenStream,
}

/// Binds `status` to a tick, during which something waits if `is_waiting` holds.
pub(super) fn blocking(is_waiting: TokenStream, tick: TokenStream) -> TokenStream {
    quote! {
        let was_blocking = cx.is_blocking;
        cx.is_blocking |= #is_waiting;
        let status = #tick;
        cx.is_blocking = was_blocking;
    }
}

impl Unit<'_> {
    /// Whether something that cannot be interrupted is running at a node or inside it. No test, if nothing can be.
    pub(super) fn is_protected(&mut self, index: NodeIx) -> Option<TokenStream> {
        let own = self.extra(Owner::Node(index), Aspect::Protected);
        match (own, self.is_protected_inside(index)) {
            (Some(own), Some(inside)) => Some(quote!([#own, #inside].contains(&true))),
            (own, inside) => own.or(inside),
        }
    }

    pub(super) fn is_protected_inside(&mut self, index: NodeIx) -> Option<TokenStream> {
        if !self.traits.nodes[index as usize].protects_inside {
            return None;
        }
        let (method, is_new) = self.helper(Owner::Node(index), "{} holds out");
        if is_new {
            let kind = &self.behaviour.nodes[index as usize].kind;
            let code = if kind.called().is_some() {
                let ask = self.ask_called(index, quote!(is_protected(cx)));
                quote!(#ask answer)
            } else {
                let tests = kind.children().into_iter().filter_map(|child| self.is_protected(child));
                quote!(#(if #tests { return true; })* false)
            };
            let context = context();
            self.methods.push(quote!(fn #method(&mut self, #context) -> bool { #code }));
        }
        Some(quote!(self.#method(cx)))
    }

    /// Whether a parent begins nothing more for now, after the child at a place.
    pub(super) fn pauses_after(&self, place: &TokenStream, children: &[NodeIx]) -> Option<TokenStream> {
        let protecting = (0..children.len()).filter(|&place| self.traits.nodes[children[place] as usize].protects);
        is_among(place, protecting).map(|test| quote!(cx.is_blocking && #test))
    }

    /// `stopped` stops the inside and leaves the code, when `must_stop` holds and nothing is protected.
    pub(super) fn waiting(
        &mut self,
        index: NodeIx,
        must_stop: impl FnOnce(&mut Self) -> TokenStream,
        stopped: TokenStream,
    ) -> Waiting {
        let must_stop = must_stop(self);
        let Some(is_protected) = self.is_protected_inside(index) else {
            return Waiting { before: quote!(if #must_stop { #stopped }), ..Waiting::default() };
        };
        Waiting {
            before: quote! {
                let is_overdue = #must_stop;
                if is_overdue && !#is_protected { #stopped }
                let was_blocking = cx.is_blocking;
                cx.is_blocking |= is_overdue;
            },
            unblock: quote!(cx.is_blocking = was_blocking;),
            after: quote!(if is_overdue && !#is_protected { if #must_stop { #stopped } }),
        }
    }

    /// Binds `status` to the tick of a node's inside, unless that must stop.
    pub(super) fn tick_unless(
        &mut self,
        index: NodeIx,
        must_stop: TokenStream,
        stopped: TokenStream,
        tick: TokenStream,
    ) -> TokenStream {
        let Waiting { before, unblock, after } = self.waiting(index, |_| must_stop, stopped);
        let after = (!after.is_empty()).then(|| quote!(if status == Status::Running { #after }));
        quote!(#before let status = #tick; #unblock #after)
    }

    /// A machine's methods for its protected states and bodies.
    pub(super) fn machine_protection(&mut self) -> Option<TokenStream> {
        let protectors = self.traits.protectors(self.behaviour);
        if protectors.is_empty() {
            return None;
        }
        let context = context();
        let shields: TokenStream = protectors.iter().map(|&state| self.shield(state)).collect();
        let arms: TokenStream = protectors.iter().map(|&state| self.arm(state)).collect();
        let transitions = (!self.behaviour.transitions.is_empty()).then(|| self.blocked_transitions());
        Some(quote! {
            fn is_protected(&mut self, #context) -> bool { self.shields(cx, (0, u32::MAX), 0) }
            /// Whether something inside `domain` cannot be left by a transition of `source`.
            fn shields(&mut self, #context, domain: conflicts::Span, source: u32) -> bool { #shields false }
            /// Once a family has settled, the states that it has come to rest in are protected.
            fn arm(&mut self, #context) { #arms }
            #transitions
        })
    }

    fn shield(&mut self, index: StateIx) -> TokenStream {
        let first = count(index as usize);
        let last = count(self.chart.last[index as usize] as usize);
        let body = self.state(index).body.and_then(|body| self.is_protected(body));
        let own = self.holds_out(index).map(|holds_out| quote!(!(#first..=#last).contains(&source) && #holds_out));
        let tests = body.into_iter().chain(own);
        quote!(if domain.0 < #first && #first <= domain.1 { #(if #tests { return true; })* })
    }

    /// A state that nothing of its own leaves holds out only until its work is over.
    fn holds_out(&mut self, index: StateIx) -> Option<TokenStream> {
        let armed = self.extra(Owner::State(index), Aspect::Protected)?;
        if self.chart.leaves_itself(index) {
            return Some(armed);
        }
        let state = self.state(index);
        let body = state.body.map(|_| self.body_field(index));
        let body = body
            .map(|body| if state.repeat_body { quote!(#body == Body::Running) } else { quote!(#body != Body::Ended) });
        let inside = (!self.chart.children[index as usize].is_empty()).then(|| self.has_finished(index));
        let works = body.into_iter().chain(inside.map(|has_finished| quote!(!(#has_finished))));
        Some(quote!(#armed && [#(#works),*].contains(&true)))
    }

    fn arm(&mut self, index: StateIx) -> TokenStream {
        let is_active = self.is_active(index);
        let own = self.extra(Owner::State(index), Aspect::Protected).map(|armed| quote!(#armed = true;));
        let member =
            self.traits.members[index as usize].map(|member| &self.interface.uses.traits.behaviours[member as usize]);
        let member = member.filter(|member| member.whole.protects).map(|_| self.tell_member(index, quote!(arm(cx))));
        if own.is_some() || member.is_some() { quote!(if #is_active { #own #member }) } else { quote!() }
    }

    fn blocked_transitions(&mut self) -> TokenStream {
        let context = context();
        let ty = self.transition_type();
        let mut put_off = TokenStream::new();
        let mut release = TokenStream::new();
        for (transition, index) in self.behaviour.transitions.iter().zip(0..) {
            let Some(pending) = self.extra(Owner::Transition(index), Aspect::Pending) else { continue };
            let variant = self.transition(index);
            let label = self.label(Owner::Transition(index));
            let (keep, recall) = transition
                .trigger
                .is_event()
                .then(|| (quote!(cx.keep_for_transition(#label);), quote!(cx.recall_for_transition(#label);)))
                .unzip();
            let not = (!matches!(transition.trigger, Trigger::BodyEnded(_))).then(|| quote!(!));
            put_off.extend(quote!(if transition == #variant { #pending = true; #keep }));
            release.extend(quote! {
                if #not on_body_end && #pending && !self.is_blocked(cx, #variant) {
                    #pending = false;
                    #recall
                    return Some(#variant);
                }
            });
        }
        quote! {
            fn is_blocked(&mut self, #context, transition: #ty) -> bool {
                let Reach { source, domain } = transition.reach_of();
                let is_blocked = domain.is_some_and(|domain| self.shields(cx, domain, source.0));
                cx.scene.sitting.is_held_up |= is_blocked;
                is_blocked
            }
            /// Whether a transition that applies can be taken now. If not, it is kept for later.
            fn lets_through(&mut self, #context, transition: #ty) -> bool {
                let is_blocked = self.is_blocked(cx, transition);
                if is_blocked { self.put_off(cx, transition); }
                !is_blocked
            }
            fn put_off(&mut self, #context, transition: #ty) { #put_off }
            /// The first transition that was put off and can now be taken.
            fn release_pending(&mut self, #context, on_body_end: bool) -> Option<#ty> { #release None }
        }
    }

    /// A state that is left protects nothing, and its transitions wait no longer.
    pub(super) fn disarm(&mut self, index: StateIx) -> TokenStream {
        let mut code =
            self.extra(Owner::State(index), Aspect::Protected).map_or(quote!(), |armed| quote!(#armed = false;));
        for transition in self.chart.transitions[index as usize].clone() {
            let Some(pending) = self.extra(Owner::Transition(transition), Aspect::Pending) else { continue };
            code.extend(quote!(#pending = false;));
            if self.behaviour.transitions[transition as usize].trigger.is_event() {
                let label = self.label(Owner::Transition(transition));
                code.extend(quote!(cx.forget_for_transition(#label);));
            }
        }
        code
    }

    /// Whether transitions go through [`Self::blocked_transitions`].
    pub(super) fn can_block(&self) -> bool {
        self.traits.whole.protects && !self.behaviour.transitions.is_empty()
    }
}
