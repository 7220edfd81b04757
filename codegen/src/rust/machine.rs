//! A state machine's tick, with only the phases that it and the machines that its states call need.

use std::collections::{BTreeSet, HashSet};

use ethogram_runtime::EventId;
use ethogram_runtime::internal::definition::{Definition, ExprIx, Op, StateIx, StateKind, Trigger};
use proc_macro2::TokenStream;
use quote::quote;

use super::unit::{Owner, Unit, context};

/// A family of methods that visits the active states in document order.
pub(super) struct Walk {
    /// Such as "timers in {}".
    pub role: &'static str,
    /// Those after `self`.
    pub parameters: TokenStream,
    pub arguments: TokenStream,
    /// Whether a state can end the walk with `Ok(true)` or a halt. Otherwise it answers nothing.
    pub can_end: bool,
}

/// The parameters of the methods that can take transitions.
pub(super) fn watched() -> TokenStream {
    let context = context();
    quote!(#context, watch: &mut LoopWatch<'static>)
}

/// Such a transition may apply once another of these events has had its turn.
fn events_read_by_eventless_transitions(definition: &Definition) -> Vec<EventId> {
    let mut events = BTreeSet::new();
    for behaviour in &definition.behaviours {
        let eventless = behaviour.transitions.iter().filter(|transition| transition.trigger == Trigger::None);
        let mut pending: Vec<ExprIx> = eventless.filter_map(|transition| transition.when).collect();
        let mut seen = HashSet::new();
        while let Some(expr) = pending.pop() {
            let op = &behaviour.scope.expressions[expr as usize].op;
            if let Op::Field(event, _) | Op::Sender(event) = op {
                events.insert(*event);
            }
            pending.extend(op.operands().into_iter().filter(|&operand| seen.insert(operand)));
        }
    }
    events.into_iter().collect()
}

impl Unit<'_> {
    pub fn machine(&mut self) -> TokenStream {
        let behaviour = self.behaviour;
        self.state_enums();
        self.transition_enum();
        let run = self.run();
        let settle = self.settle();
        self.take();
        for state in
            (0..behaviour.states.len() as StateIx).filter(|&state| !behaviour.states[state as usize].kind.is_history())
        {
            self.state_methods(state);
        }
        self.nodes();
        let tick = self.tick_machine();
        let leave = self.leave_machine();
        let family = self.family();
        let protection = self.machine_protection();
        quote!(#tick #leave #run #settle #family #protection)
    }

    pub(super) fn has_scene(&self) -> bool {
        self.interface.uses.traits.features.scene
    }

    /// The tick of a machine at the head of its family.
    fn tick_machine(&mut self) -> TokenStream {
        let uses = &self.interface.uses;
        let context = context();
        let clear_raised = uses.raising.then(|| quote!(cx.raised.discard(|_| true);));
        let clear_sent = uses.mail.then(
            || quote!(let path = cx.path; cx.waiting.discard(|letter| letter.owner == path && letter.due.is_none());),
        );
        let close = self.set_taken(quote!(None));
        let outcome = quote! {
            match outcome {
                Ok(()) => Status::Running,
                Err(Halt::Ended(result)) => {
                    #clear_raised
                    self.quit(cx, Happening::Ended(result));
                    Status::from(result)
                }
                Err(Halt::Looping) => {
                    cx.game.fault(watch.fault());
                    #clear_raised
                    #clear_sent
                    Status::Running
                }
            }
        };
        let (open, outcome) = match self.has_scene() {
            true => (
                quote!(let outer = cx.scene.open_sitting();),
                quote!(let status = #outcome; cx.scene.close_sitting(outer); status),
            ),
            false => (quote!(), outcome),
        };
        let quit = match uses.raising {
            true => quote! {
                let was_stopping = core::mem::replace(&mut cx.stopping, true);
                self.leave(cx, how);
                cx.stopping = was_stopping;
            },
            false => quote!(self.leave(cx, how);),
        };
        quote! {
            #[inline]
            fn tick(&mut self, #context, begin: bool) -> Status {
                #open
                let mut watch = LoopWatch::default();
                let outcome = self.run(cx, begin, &mut watch);
                #close
                #outcome
            }
            fn stop(&mut self, #context) { self.quit(cx, Happening::Stopped); }
            /// Leaves it where nothing is left to take what it raises.
            fn quit(&mut self, #context, how: Happening) { #quit }
        }
    }

    fn forget_history(&mut self) -> TokenStream {
        let histories: Vec<StateIx> = self.chart.histories.iter().flatten().copied().collect();
        let recorded = histories.into_iter().map(|history| self.recorded(history));
        quote!(#(#recorded = false;)*)
    }

    /// A machine that its caller stops keeps its history.
    fn leave_machine(&mut self) -> TokenStream {
        let context = context();
        let forget = self.forget_history();
        let (record, forget) = if self.index == 0 || forget.is_empty() {
            (quote!(), forget)
        } else {
            let record = self.record_histories(0);
            let record = (!record.is_empty()).then(|| quote!(if how == Happening::Stopped { #record }));
            (quote!(#record), quote!(if how != Happening::Stopped { #forget }))
        };
        let leave = self.leave_inside(0, quote!(how));
        let cancel = self.interface.uses.mail.then(|| match self.index {
            0 => quote!(cx.waiting.discard(|_| true);),
            _ => quote!(let path = cx.path; cx.waiting.discard(|letter| letter.owner == path && letter.due.is_some());),
        });
        quote!(fn leave(&mut self, #context, how: Happening) { #record #leave #forget #cancel })
    }

    /// Only the main machine's family gets what it sends to itself within the same tick.
    fn set_taken(&self, value: TokenStream) -> Option<TokenStream> {
        (self.index == 0 && self.interface.uses.mail).then(|| quote!(cx.taken = #value;))
    }

    fn hears_events(&self) -> bool {
        self.has_scene() || self.behaviour.transitions.iter().any(|transition| transition.trigger.is_event())
    }

    /// Offers `message` to the family.
    fn give_turn(&self, address: TokenStream) -> TokenStream {
        match self.has_scene() {
            true => quote!(cx.scene.turn_to_event(message); self.offer(cx, message, #address, watch)?;),
            false => quote!(self.offer(cx, message, watch)?;),
        }
    }

    fn run(&mut self) -> TokenStream {
        let context = context();
        let start = self.start_inside(0);
        let forget = (self.index == 0).then(|| self.forget_history());
        let [open, advance, close] =
            [quote!(Some(0)), quote!(Some(place)), quote!(None)].map(|value| self.set_taken(value));
        let has_members = self.has_members();
        let resume = if has_members { quote!(self.resume_members(cx);) } else { self.complete_if_patched() };
        let is_whole = self.is_whole();
        let complete = self.complete_method();
        let late = has_members.then(|| {
            quote!(while self.begin_members(cx, watch)? {
                self.settle(cx, watch)?;
            })
        });
        let hears = self.hears_events() || open.is_some();
        let delays = self.delays(hears);
        let (bodies, run_bodies) = self.bodies();
        let events = match self.hears_events() {
            true => self.events(advance),
            false => quote!(while cx.next_event(&mut place).is_some() { #advance }),
        };
        let first = if self.has_scene() { quote!(cx.scene.flow.first_event) } else { quote!(0) };
        let (place, events) = hears.then(|| (quote!(let mut place = #first;), events)).unzip();
        let timers = self.has_scene().then(|| self.timers());
        quote! {
            #[inline]
            fn run(&mut self, #context, begin: bool, watch: &mut LoopWatch<'static>) -> Result<(), Halt> {
                #open
                #place
                if begin { #forget self.enter(cx); } else { #resume }
                self.settle(cx, watch)?;
                #late
                #delays
                #events
                #close
                #run_bodies
                Ok(())
            }
            fn enter(&mut self, #context) { #is_whole = true; #start }
            #complete
            #timers
            #bodies
        }
    }

    /// Gives each of the tick's events its turn. One that nothing takes leaves the machine settled, and costs no reads.
    fn events(&self, advance: Option<TokenStream>) -> TokenStream {
        let flow = self.has_scene().then(|| quote!(cx.scene.flow.since = 0; cx.scene.flow.first_event = place;));
        let offer = self.give_turn(quote!(scene::Address::Family));
        let read = events_read_by_eventless_transitions(self.interface.definition);
        let (note_fields, changes_fields) = (self.has_scene() && !read.is_empty())
            .then(|| {
                let pattern = self.interface.any_of(&read);
                let test = quote!(cx.scene.current.iter().chain([&message]).any(|it| matches!(it.event, #pattern)));
                (quote!(let changes_fields = #test;), quote!(|| changes_fields))
            })
            .unzip();
        quote! {
            let mut untaken = None;
            while let Some(message) = cx.next_event(&mut place) {
                #advance #flow
                if untaken == Some(message) { continue; }
                #note_fields
                let microsteps = watch.microsteps_taken();
                #offer
                if watch.microsteps_taken() != microsteps #changes_fields { self.settle(cx, watch)?; }
                untaken = (watch.microsteps_taken() == microsteps).then_some(message);
            }
        }
    }

    /// Due delays and delayed events, earliest first.
    fn delays(&mut self, hears: bool) -> TokenStream {
        let uses = &self.interface.uses;
        if !uses.order {
            return quote!();
        }
        let offer = self.give_turn(quote!(scene::Address::DelayedBy(letter.owner)));
        let letter = (hears && uses.mail).then(|| {
            quote!(if let Some((due, letter)) = delayed {
                place += 1;
                if !(begin && letter.owner == cx.path) {
                    let message = letter.event;
                    cx.scene.flow.came_due(due.at);
                    cx.scene.flow.first_event = place;
                    #offer
                }
            } else)
        });
        let Some(letter) = letter else {
            return quote!(while let Some(due) = self.earliest(cx) {
                self.fire(cx, due, watch)?;
                self.settle(cx, watch)?;
            });
        };
        quote! {
            loop {
                let delayed = cx.inbox.delayed(place);
                let timer = self.earliest(cx).filter(|&due| delayed.is_none_or(|(other, _)| due < other));
                if let Some(due) = timer { self.fire(cx, due, watch)?; } else #letter { break; }
                self.settle(cx, watch)?;
            }
        }
    }

    /// The methods that find the family's first due delay, and take its transition.
    fn timers(&mut self) -> Option<TokenStream> {
        if !self.interface.uses.order {
            return None;
        }
        let context = context();
        let parameters = quote!(#context, earliest: &mut Option<Due>);
        let walk = Walk { role: "timers in {}", parameters, arguments: quote!(cx, earliest), can_end: false };
        let find = self.walk_states(&walk, &mut |unit, state| {
            let timers = unit.timed_transitions(state).into_iter().map(|(transition, _)| unit.timer(transition));
            let timers: Vec<TokenStream> = timers.collect();
            let member =
                unit.ask_member(state, quote!(earliest(cx)), quote!(keep_earlier(earliest, answer, |_| true);));
            quote!(#(keep_earlier(earliest, #timers, |at| cx.has_come(at));)* #member)
        });
        let parameters = quote!(#context, due: Due, watch: &mut LoopWatch<'static>);
        let walk = Walk { role: "fire in {}", parameters, arguments: quote!(cx, due, watch), can_end: true };
        let fire = self.walk_states(&walk, &mut |unit, state| {
            let own = unit.timed_transitions(state).into_iter().map(|(transition, _)| {
                let timer = unit.timer(transition);
                let variant = unit.transition(transition);
                let take = quote!(self.take_one(cx, Some(#variant), watch)?;);
                let when = unit.behaviour.transitions[transition as usize].when.map(|when| unit.expr(when));
                let take = when.map_or(take.clone(), |when| quote!(if #when { #take }));
                quote!(if #timer == Some(due) { #timer = None; cx.scene.turn_to_delay(due.at); #take return Ok(true); })
            });
            let own: TokenStream = own.collect();
            let member = unit.ask_member(
                state,
                quote!(fire(cx, due, watch)),
                quote!(if answer? {
                    return Ok(true);
                }),
            );
            quote!(#own #member)
        });
        let find = find.map_or(quote!(None), |find| quote!(let earliest = &mut None; #find; *earliest));
        let fire = fire.unwrap_or(quote!(Ok(false)));
        Some(quote! {
            #[inline]
            fn earliest(&mut self, #context) -> Option<Due> { #find }
            fn fire(&mut self, #context, due: Due, watch: &mut LoopWatch<'static>) -> Result<bool, Halt> { #fire }
        })
    }

    fn settle(&mut self) -> TokenStream {
        let watched = watched();
        let uses = &self.interface.uses;
        let top = self.active_child(0);
        let result = self.match_child(&top, 0, |unit, state| match unit.state(state).kind {
            StateKind::Final => quote!(return Some(true);),
            StateKind::Failure => quote!(return Some(false);),
            _ => quote!(),
        });
        let advance = self.advance();
        let offer = self.hears_events().then(|| self.offer());
        let protects = self.traits.whole.protects;
        let reset = uses.traits.features.protection.then(|| quote!(cx.scene.sitting.is_held_up = false;));
        let arm = protects.then(|| {
            quote!(if !cx.is_blocking {
                self.arm(cx);
            })
        });
        let raised = match (uses.raising, self.hears_events()) {
            (true, true) => {
                let offer = self.give_turn(quote!(raised.address));
                quote!(let Some(raised) = cx.raised.take(0) else { break; }; let message = raised.event; #offer)
            }
            (true, false) => quote!(cx.raised.discard(|_| true); break;),
            (false, _) => quote!(break;),
        };
        quote! {
            /// Its result, if it has reached a final state.
            #[inline]
            fn result(&self) -> Option<bool> { #result None }
            /// Takes transitions with no trigger, and raised events, until none is left.
            #[inline]
            fn settle(&mut self, #watched) -> Result<(), Halt> {
                loop {
                    if let Some(result) = self.result() { return Err(Halt::Ended(result)); }
                    #reset
                    if !self.advance(cx, watch)? { #raised }
                }
                #arm
                Ok(())
            }
            /// Takes one step that needs no event. False if there is none.
            #[inline]
            fn advance(&mut self, #watched) -> Result<bool, Halt> { #advance }
            #offer
        }
    }

    fn advance(&mut self) -> TokenStream {
        let [early, late] = [false, true].map(|on_body_end| {
            self.can_block().then(|| {
                let take = self.take_now(quote!(Some(transition)));
                quote!(if let Some(transition) = self.release_pending(cx, #on_body_end) { return #take; })
            })
        });
        let eventless = self.take_chosen(false).map(|(choose, take)| quote!(#choose if #take? { return Ok(true); }));
        let members = self.advance_members().unwrap_or(quote!(Ok(false)));
        let listen = self.listen_in_states();
        quote!(#listen #early #eventless #late #members)
    }

    /// Offers an event to a machine, and then to those that it calls.
    fn offer(&mut self) -> TokenStream {
        let context = context();
        let take = self.take_chosen(true).map(|(choose, take)| quote!(let event = message.event; #choose #take?;));
        let is_addressed = self.has_scene() && self.interface.uses.raising && take.is_some();
        let take = if is_addressed { quote!(if address.reaches(cx.path) { #take }) } else { quote!(#take) };
        let address = self.has_scene().then(|| quote!(address: scene::Address,));
        let members = self.offer_to_members().map(|offer| quote!(#offer?;));
        quote! {
            fn offer(&mut self, #context, message: Message, #address watch: &mut LoopWatch<'static>) -> Result<(), Halt> {
                #take
                #members
                Ok(())
            }
        }
    }

    /// Writes a walk's methods, and answers the call that starts it. There is none if no state has anything to do.
    pub(super) fn walk_states(
        &mut self,
        walk: &Walk,
        visit: &mut dyn FnMut(&mut Self, StateIx) -> TokenStream,
    ) -> Option<TokenStream> {
        self.walk(walk, 0, visit)
    }

    fn walk(
        &mut self,
        walk: &Walk,
        outer: StateIx,
        visit: &mut dyn FnMut(&mut Self, StateIx) -> TokenStream,
    ) -> Option<TokenStream> {
        let mut child = |unit: &mut Self, child: StateIx| {
            let own = visit(unit, child);
            let is_outer = !unit.chart.children[child as usize].is_empty();
            match is_outer.then(|| unit.walk(walk, child, visit)).flatten() {
                None => own,
                Some(inside) if walk.can_end => quote!(#own if #inside? { return Ok(true); }),
                Some(inside) => quote!(#own #inside;),
            }
        };
        let code: TokenStream = if self.is_parallel(outer) {
            self.children(outer).into_iter().map(|region| child(self, region)).collect()
        } else {
            let field = self.active_child(outer);
            self.match_child(&field, outer, child)
        };
        if code.is_empty() {
            return None;
        }
        let method = self.method(Owner::State(outer), walk.role);
        let Walk { parameters, arguments, .. } = walk;
        let (answer, finish) = walk.can_end.then(|| (quote!(-> Result<bool, Halt>), quote!(Ok(false)))).unzip();
        self.methods.push(quote!(#[inline] fn #method(&mut self, #parameters) #answer { #code #finish }));
        Some(quote!(self.#method(#arguments)))
    }
}
