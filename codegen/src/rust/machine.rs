//! A state machine's tick, with only the phases that the machine needs.

use ethogram_runtime::internal::definition::{StateIx, StateKind, Trigger};
use proc_macro2::TokenStream;
use quote::quote;

use super::interface::count;
use super::tree::status;
use super::unit::{Owner, Unit, context};

/// A family of methods that visits the active states in document order.
pub(super) struct Walk {
    /// Such as "timers in {}".
    pub role: &'static str,
    /// Its parameters and result.
    pub signature: TokenStream,
    /// Its arguments, and what follows a call.
    pub call: TokenStream,
    pub finish: TokenStream,
}

impl Unit<'_> {
    pub fn machine(&mut self) -> TokenStream {
        let (behaviour, uses, context) = (self.behaviour, &self.interface.uses, context());
        self.state_enums();
        self.transition_enum();
        let (run, settle) = (self.run(), self.settle());
        self.take();
        for state in
            (0..behaviour.states.len() as StateIx).filter(|&state| !behaviour.states[state as usize].kind.is_history())
        {
            self.state_methods(state);
        }
        self.nodes();

        let leave = self.leave_inside(0, quote!(how));
        let leave = match uses.raising {
            true => {
                quote!(let was_stopping = core::mem::replace(&mut cx.stopping, true); #leave cx.stopping = was_stopping;)
            }
            false => quote!(#leave),
        };
        let cancel = uses.mail.then(|| match self.index {
            0 => quote!(cx.waiting.discard(|_| true);),
            _ => quote!(let path = cx.path; cx.waiting.discard(|letter| letter.owner == path && letter.due.is_some());),
        });
        let clear_raised = uses.raising.then(|| quote!(cx.raised.discard(|_| true);));
        let clear_sent = uses.mail.then(
            || quote!(let path = cx.path; cx.waiting.discard(|letter| letter.owner == path && letter.due.is_none());),
        );
        let (close, name) = (self.set_taken(quote!(None)), &behaviour.name);
        let outcome = quote! {
            match outcome {
                Ok(()) => Status::Running,
                Err(Halt::Ended(result)) => {
                    #clear_raised
                    self.leave(cx, Happening::Ended(result));
                    Status::from(result)
                }
                Err(Halt::Looping) => {
                    cx.game.fault(watch.fault(#name));
                    #clear_raised
                    #clear_sent
                    Status::Running
                }
            }
        };
        let outcome = if uses.event_data { quote!(let status = #outcome; cx.current = None; status) } else { outcome };
        quote! {
            #[inline]
            fn tick(&mut self, #context, begin: bool) -> Status {
                let mut watch = LoopWatch::default();
                let outcome = self.run(cx, begin, &mut watch);
                #close
                #outcome
            }
            fn stop(&mut self, #context) { self.leave(cx, Happening::Stopped); }
            fn leave(&mut self, #context, how: Happening) { #leave #cancel }
            #run
            #settle
        }
    }

    /// Only the main machine gets what it sends to itself within the same tick.
    fn set_taken(&self, value: TokenStream) -> Option<TokenStream> {
        (self.index == 0 && self.interface.uses.mail).then(|| quote!(cx.taken = #value;))
    }

    pub(super) fn hears_events(&self) -> bool {
        let listens = |trigger: &Trigger| matches!(trigger, Trigger::AnyEvent | Trigger::Events(_));
        self.interface.uses.event_data
            || self.behaviour.transitions.iter().any(|transition| listens(&transition.trigger))
    }

    fn run(&mut self) -> TokenStream {
        let (context, start) = (context(), self.start_inside(0));
        let histories: Vec<StateIx> = self.chart.histories.iter().skip(1).flatten().copied().collect();
        let forget: Vec<TokenStream> = histories.into_iter().map(|history| self.recorded(history)).collect();
        let [open, advance, close] =
            [quote!(Some(0)), quote!(Some(place)), quote!(None)].map(|value| self.set_taken(value));
        let hears = self.hears_events() || open.is_some();
        let (delays, bodies) = (self.delays(hears), self.bodies());
        let offer = self.hears_events().then(|| quote!(self.offer(cx, message, watch)?; self.settle(cx, watch)?;));
        let next = quote!(cx.next_event(&mut place));
        let next = if offer.is_some() { quote!(let Some(message) = #next) } else { quote!(#next.is_some()) };
        let (place, events) =
            hears.then(|| (quote!(let mut place = 0;), quote!(while #next { #advance #offer }))).unzip();
        quote! {
            #[inline]
            fn run(&mut self, #context, begin: bool, watch: &mut LoopWatch<'static>) -> Result<(), Halt> {
                #open
                if begin { #(#forget = false;)* #start }
                self.settle(cx, watch)?;
                #place
                #delays
                #events
                #close
                #bodies
                Ok(())
            }
        }
    }

    /// Due delays and delayed events, earliest first.
    fn delays(&mut self, hears: bool) -> TokenStream {
        let ty = self.transition_type();
        let walk = Walk {
            role: "timers in {}",
            signature: quote!((&self, now: u64, earliest: &mut Option<(Due, #ty)>)),
            call: quote!((now, earliest)),
            finish: quote!(),
        };
        let mut fire = Vec::new();
        let has_timers = self.walk(&walk, 0, &mut |unit, state| {
            let timers = unit.timed_transitions(state).into_iter().map(|(transition, _)| {
                let (timer, variant) = (unit.timer(transition), unit.transition(transition));
                let when =
                    unit.behaviour.transitions[transition as usize].when.map_or(quote!(true), |when| unit.expr(when));
                fire.push(quote!(#variant => { #timer = None; #when }));
                quote!(keep_earlier(earliest, #timer, now, #variant);)
            });
            timers.collect()
        });
        let offer = self.hears_events().then(|| {
            quote!(if !(begin && letter.owner == cx.path) {
                self.offer(cx, letter.event, watch)?;
            })
        });
        let is_due = if offer.is_some() { quote!(let Some((_, letter)) = delayed) } else { quote!(delayed.is_some()) };
        let letter = (hears && self.interface.uses.mail).then(|| quote!(if #is_due { place += 1; #offer }));
        let find_letter = letter.is_some().then(|| quote!(let delayed = cx.inbox.delayed(place);));
        let timer = has_timers.then(|| {
            let rest = (fire.len() < self.behaviour.transitions.len()).then(|| quote!(_ => false,));
            let first =
                letter.is_some().then(|| quote!(.filter(|&(due, _)| delayed.is_none_or(|(other, _)| due < other))));
            let (timers, take) = (self.method(Owner::State(0), walk.role), self.take_one(quote!(transition)));
            quote! {
                let mut earliest = None;
                self.#timers(cx.now, &mut earliest);
                if let Some((_, transition)) = earliest #first {
                    let applies = match transition { #(#fire)* #rest };
                    if applies { #take?; }
                }
            }
        });
        let choices: Vec<TokenStream> = timer.into_iter().chain(letter).collect();
        if choices.is_empty() {
            quote!()
        } else {
            quote!(loop { #find_letter #(#choices else)* { break; } self.settle(cx, watch)?; })
        }
    }

    fn bodies(&mut self) -> TokenStream {
        let (context, ty, words) = (context(), self.transition_type(), count(self.behaviour.nodes.len().div_ceil(64)));
        if !(0..self.behaviour.states.len() as StateIx).any(|state| self.may_unsettle(state)) {
            let walk = Walk {
                role: "bodies in {}",
                signature: quote!((&mut self, #context)),
                call: quote!((cx)),
                finish: quote!(),
            };
            let any = self.walk(&walk, 0, &mut |unit, state| unit.run_body(state, false));
            let bodies = any.then(|| self.method(Owner::State(0), walk.role));
            return bodies.map_or(quote!(), |bodies| quote!(self.#bodies(cx);));
        }
        let walk = Walk {
            role: "bodies in {}",
            signature: quote!((&mut self, #context, ran: &mut [u64; #words]) -> ControlFlow<Option<#ty>>),
            call: quote!((cx, ran)?),
            finish: quote!(ControlFlow::Continue(())),
        };
        self.walk(&walk, 0, &mut |unit, state| unit.run_body(state, true));
        let (bodies, take) = (self.method(Owner::State(0), walk.role), self.take_one(quote!(transition)));
        let take =
            (!self.behaviour.transitions.is_empty()).then(|| quote!(if let Some(transition) = ended { #take?; }));
        let ended = if take.is_some() { quote!(ended) } else { quote!(_) };
        quote! {
            let mut ran = [0; #words];
            while let ControlFlow::Break(#ended) = self.#bodies(cx, &mut ran) {
                #take
                self.settle(cx, watch)?;
            }
        }
    }

    /// Whether a transition can apply after a state's body has ended that did not before, raised events aside.
    fn unsettles(&self, state: StateIx) -> bool {
        !self.chart.moves_by_sensors || self.chart.awaits_body(self.behaviour, state)
    }

    fn may_unsettle(&self, state: StateIx) -> bool {
        self.state(state).body.is_some() && (self.interface.uses.raising || self.unsettles(state))
    }

    /// If the body's end can move the machine, it breaks out of the walk with the transition that this sets off.
    fn run_body(&mut self, index: StateIx, walk_restarts: bool) -> TokenStream {
        let Some(node) = self.state(index).body else { return quote!() };
        let (body, number) = (self.body_field(index), count(node as usize));
        let tick = self.status_of(node, quote!(#body == Body::Waiting));
        let forget = self.interface.uses.event_data.then(|| quote!(cx.current = None;));
        let (has_not_ended, after) = match self.state(index).repeat_body {
            true => (None, quote!(Waiting)),
            false => (Some(quote!(#body != Body::Ended)), quote!(Ended)),
        };
        let chosen = self.first_transition(index, quote!(None), |_, trigger| match trigger {
            Trigger::BodyEnded(result) => Some(result.map(status).map(|result| quote!(status == #result))),
            _ => None,
        });
        let (method, ty) = (self.method(Owner::State(index), "after {}"), self.transition_type());
        let chosen = chosen.map_or(quote!(None), |chosen| {
            self.methods.push(quote!(fn #method(&self, cx: &Tick<'_, impl Game, impl Observer>, status: Status) -> Option<#ty> { #chosen }));
            quote!(self.#method(cx, status))
        });
        let raised = (!self.unsettles(index)).then(|| quote!(&&cx.raised.count() > 0));
        let leave = self
            .may_unsettle(index)
            .then(|| quote!(if status != Status::Running #raised { return ControlFlow::Break(#chosen); }));
        let code = quote! {
            #forget
            let status = #tick;
            #body = if status == Status::Running { Body::Running } else { Body::#after };
            #leave
        };
        let owed: Vec<TokenStream> =
            has_not_ended.into_iter().chain(walk_restarts.then(|| quote!(first_time(ran, #number)))).collect();
        if owed.is_empty() { code } else { quote!(if #(#owed)&&* { #code }) }
    }

    fn settle(&mut self) -> TokenStream {
        let (context, top) = (context(), self.active_child(0));
        let ended = self.match_child(&top, 0, |unit, state| match unit.state(state).kind {
            StateKind::Final => quote!(return Err(Halt::Ended(true));),
            StateKind::Failure => quote!(return Err(Halt::Ended(false));),
            _ => quote!(),
        });
        let chosen = self.take_chosen(false);
        let eventless = chosen.as_ref().map(|(choose, take)| quote!(#choose if #take? { continue; }));
        let offer = self.hears_events().then(|| {
            let remember = self.interface.uses.event_data.then(|| quote!(cx.current = Some(message);));
            let take = self.take_chosen(true).map(|(choose, take)| quote!(let event = message.event; #choose #take?;));
            quote!(fn offer(&mut self, #context, message: Message, watch: &mut LoopWatch<'static>) -> Result<(), Halt> { #remember #take Ok(()) })
        });
        let code = match (self.interface.uses.raising, &offer) {
            (true, Some(_)) => quote! {
                loop {
                    #ended #eventless
                    let Some(letter) = cx.raised.take(0) else { return Ok(()); };
                    self.offer(cx, letter.event, watch)?;
                }
            },
            (raising, _) => {
                let clear = raising.then(|| quote!(cx.raised.discard(|_| true);));
                if let Some((choose, take)) = chosen {
                    quote!(loop { #ended #choose if !#take? { #clear return Ok(()); } })
                } else {
                    quote!(#ended #clear Ok(()))
                }
            }
        };
        quote! {
            /// Takes transitions with no trigger, and raised events, until none is left.
            #[inline]
            fn settle(&mut self, #context, watch: &mut LoopWatch<'static>) -> Result<(), Halt> { #code }
            #offer
        }
    }

    /// Writes the walk's method for a state and those inside it. False if none of them has anything to do.
    pub(super) fn walk(
        &mut self,
        walk: &Walk,
        outer: StateIx,
        visit: &mut dyn FnMut(&mut Self, StateIx) -> TokenStream,
    ) -> bool {
        let mut child = |unit: &mut Self, child: StateIx| {
            let (own, call) = (visit(unit, child), &walk.call);
            let is_outer = !unit.chart.children[child as usize].is_empty();
            let method =
                (is_outer && unit.walk(walk, child, visit)).then(|| unit.method(Owner::State(child), walk.role));
            let inside = method.map(|method| quote!(self.#method #call;));
            quote!(#own #inside)
        };
        let code: TokenStream = if self.is_parallel(outer) {
            self.children(outer).into_iter().map(|region| child(self, region)).collect()
        } else {
            let field = self.active_child(outer);
            self.match_child(&field, outer, child)
        };
        if !code.is_empty() {
            let (method, Walk { signature, finish, .. }) = (self.method(Owner::State(outer), walk.role), walk);
            self.methods.push(quote!(#[inline] fn #method #signature { #code #finish }));
        }
        !code.is_empty()
    }
}
