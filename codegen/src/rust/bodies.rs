//! What states do while they are active.

use ethogram_runtime::internal::definition::{NodeIx, StateIx, Trigger};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::fields::{Contents, Stored};
use super::interface::count;
use super::machine::{Walk, watched};
use super::size::Size;
use super::tree::status;
use super::unit::{Owner, Unit, context};

impl Unit<'_> {
    /// The method that gives bodies their ticks, if other machines call it, and the statements that do so.
    pub(super) fn bodies(&mut self) -> (TokenStream, TokenStream) {
        if !self.has_scene() {
            return (quote!(), self.plain_bodies());
        }
        let walk = Walk { role: "bodies in {}", parameters: watched(), arguments: quote!(cx, watch), can_end: true };
        let run = self.walk_states(&walk, &mut |unit, state| unit.body_in_scene(state)).unwrap_or(quote!(Ok(false)));
        // What waits for this machine goes first, once nothing in it is protected.
        let goes_on = self.traits.whole.protects.then(|| quote!((!cx.is_blocking || self.is_protected(cx)) &&));
        let watched = watched();
        let method = quote! {
            /// Gives the family's bodies their ticks, until one may have moved it. False once none is left.
            #[inline]
            fn run_bodies(&mut self, #watched) -> Result<bool, Halt> { #run }
        };
        (method, quote!(while #goes_on self.run_bodies(cx, watch)? { self.settle(cx, watch)?; }))
    }

    /// For the only machine of a program in which nothing flows.
    fn plain_bodies(&mut self) -> TokenStream {
        if !(0..self.behaviour.states.len() as StateIx).any(|state| self.may_unsettle(state)) {
            let walk = Walk { role: "bodies in {}", parameters: context(), arguments: quote!(cx), can_end: false };
            let run = self.walk_states(&walk, &mut |unit, state| unit.plain_body(state, false));
            return run.map_or(quote!(), |run| quote!(#run;));
        }
        let watched = watched();
        let words = count(self.behaviour.nodes.len().div_ceil(64));
        let parameters = quote!(#watched, ran: &mut [u64; #words]);
        let walk = Walk { role: "bodies in {}", parameters, arguments: quote!(cx, watch, ran), can_end: true };
        let run = self.walk_states(&walk, &mut |unit, state| unit.plain_body(state, true));
        run.map_or(quote!(), |run| quote!(let ran = &mut [0; #words]; while #run? { self.settle(cx, watch)?; }))
    }

    fn may_unsettle(&self, state: StateIx) -> bool {
        self.state(state).body.is_some() && (self.interface.uses.raising || self.chart.unsettles(self.behaviour, state))
    }

    pub(super) fn stands_after_end(&self, index: StateIx) -> TokenStream {
        if self.state(index).repeat_body { quote!(Body::Waiting) } else { quote!(Body::Ended) }
    }

    fn plain_body(&mut self, index: StateIx, walk_restarts: bool) -> TokenStream {
        let Some(node) = self.state(index).body else { return quote!() };
        let body = self.body_field(index);
        let number = count(node as usize);
        let tick = self.status_of(node, quote!(#body == Body::Waiting));
        let after = self.stands_after_end(index);
        let leave = self.may_unsettle(index).then(|| {
            let raised = (!self.chart.unsettles(self.behaviour, index)).then(|| quote!(&&cx.raised.count() > 0));
            let follow = self.follow_body(index);
            quote!(if status != Status::Running #raised { #follow return Ok(true); })
        });
        let code = quote! {
            let status = #tick;
            #body = if status == Status::Running { Body::Running } else { #after };
            #leave
        };
        let has_not_ended = (!self.state(index).repeat_body).then(|| quote!(#body != Body::Ended));
        let owed: Vec<TokenStream> =
            has_not_ended.into_iter().chain(walk_restarts.then(|| quote!(first_time(ran, #number)))).collect();
        if owed.is_empty() { code } else { quote!(if #(#owed)&&* { #code }) }
    }

    /// The turn in which a body last ran, or a called machine began.
    pub(super) fn stamp(&mut self, index: StateIx) -> TokenStream {
        let contents = Contents::new(quote!(scene::Stamp), quote!(scene::Stamp(0)), Size::of::<u32>());
        self.named_field(Owner::State(index), "{} stamp", Stored::Never, contents)
    }

    fn key_of_body(&mut self, node: NodeIx) -> TokenStream {
        let label = self.label(Owner::Node(node));
        quote!(cx.path ^ #label.key)
    }

    /// Keeps the time to count from, in case the body does not begin until the next tick.
    pub(super) fn keep_body_carry(&mut self, index: StateIx) -> Option<TokenStream> {
        self.extra(Owner::State(index), Aspect::Carry).map(|carry| quote!(#carry = cx.scene.flow.carry();))
    }

    fn body_in_scene(&mut self, index: StateIx) -> TokenStream {
        let state = self.state(index);
        let Some(node) = state.body else { return quote!() };
        if let Some(member) = self.ask_member(
            index,
            quote!(run_bodies(cx, watch)),
            quote!(if answer? {
                return Ok(true);
            }),
        ) {
            return member;
        }
        let body = self.body_field(index);
        let key = self.key_of_body(node);
        let stamp = self.stamp(index);
        let carry = self.extra(Owner::State(index), Aspect::Carry);
        let carry = carry.map_or(quote!(0), |carry| quote!(if #body == Body::Waiting { #carry } else { 0 }));
        let tick = self.status_of(node, quote!(#body == Body::Waiting));
        let (tick, freed) = match self.is_protected(node) {
            None => (quote!(let status = #tick;), None),
            Some(is_protected) => {
                let tick = super::protection::blocking(quote!(is_awaited), tick);
                (
                    quote!(let is_awaited = cx.scene.sitting.is_held_up && #is_protected; #tick),
                    Some(quote!(if (is_awaited || cx.is_blocking) && !#is_protected { return Ok(true); })),
                )
            }
        };
        let goes_round = state.repeat_body && self.traits.nodes[node as usize].takes_events;
        let (start, come_round) = goes_round
            .then(|| (quote!(let start = cx.scene.flow;), quote!(cx.scene.come_round(#key, &start);)))
            .unzip();
        let keep = state.repeat_body.then(|| self.keep_body_carry(index));
        let after = self.stands_after_end(index);
        let follow = self.follow_body(index);
        quote! {
            if #body != Body::Ended && cx.scene.admit(#key, &mut #stamp, #carry) {
                #start
                #tick
                if status != Status::Running {
                    #body = #after;
                    #keep
                    #come_round
                    #follow
                    return Ok(true);
                }
                #body = Body::Running;
                #freed
            }
        }
    }

    /// Takes the transition that a body's end with `status` sets off. Those that were waiting for the body go first.
    pub(super) fn follow_body(&mut self, index: StateIx) -> Option<TokenStream> {
        let (method, is_new) = self.helper(Owner::State(index), "after {}");
        let chosen = self.first_transition(index, quote!(None), |_, trigger| match trigger {
            Trigger::BodyEnded(result) => Some(result.map(status).map(|result| quote!(status == #result))),
            _ => None,
        })?;
        if is_new {
            let ty = self.transition_type();
            self.methods.push(quote! {
                fn #method(&self, cx: &Tick<'_, impl Game, impl Observer>, status: Status) -> Option<#ty> { #chosen }
            });
        }
        Some(match self.can_block() {
            true => quote! {
                match self.#method(cx, status) {
                    Some(transition) if cx.scene.sitting.is_held_up => self.put_off(cx, transition),
                    chosen => _ = self.take_one(cx, chosen, watch)?,
                }
            },
            false => quote!(let chosen = self.#method(cx, status); self.take_one(cx, chosen, watch)?;),
        })
    }

    /// Follows the entry steps of a body's state.
    pub(super) fn ready_body(&mut self, index: StateIx) -> Option<TokenStream> {
        let node = self.state(index).body.filter(|_| self.has_scene())?;
        let keep = self.keep_body_carry(index);
        if self.traits.members[index as usize].is_none() {
            let key = self.key_of_body(node);
            return Some(quote!(#keep cx.scene.arrive(#key);));
        }
        let stamp = self.stamp(index);
        let begin = self.begin_member(index, node);
        Some(quote!(#keep if cx.scene.begins_now(&mut #stamp) { #begin }))
    }

    /// Comes before the exit steps of a body's state.
    pub(super) fn leave_body(&mut self, index: StateIx) -> Option<TokenStream> {
        let node = self.state(index).body?;
        let body = self.body_field(index);
        if self.traits.members[index as usize].is_some() {
            let leave = self.tell_called(node, quote!(leave(cx, Happening::Stopped)));
            let label = self.label(Owner::Node(node));
            return Some(quote!(if #body == Body::Running { #leave cx.note(Happening::Stopped, #label); }));
        }
        let stop = self.stop_node(node).map(|stop| quote!(if #body == Body::Running { #stop }));
        let depart = self.has_scene().then(|| self.key_of_body(node)).map(|key| quote!(cx.scene.depart(#key);));
        Some(quote!(#stop #depart))
    }
}
