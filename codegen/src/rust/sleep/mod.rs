//! What lets a generated agent sleep in a `Crowd`. That is the runtime's, so only a file with the adapter has it.

mod stand_ins;

use ethogram_runtime::internal::definition::{ExprIx, Op, StateIx, Trigger, VariableRef};
use ethogram_runtime::{EventId, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::interface::{Interface, count, number};
use super::machine::Walk;
use super::names::doc;
use super::unit::hex;
use super::unit::{Owner, Unit, context};

/// The members of `Agent` that are written here.
pub(super) const RESERVED: &str = "crowd_pass_time crowd_number_of crowd_tick";

/// The hidden items of `Observer`.
pub(super) fn observer_items(interface: &Interface<'_>) -> Option<TokenStream> {
    interface.adapter.then(|| {
        quote! {
            #[doc(hidden)]
            const ONLY_TIME_PASSES: bool = false;
            #[doc(hidden)]
            #[inline(always)]
            fn vigil(&self) -> Option<&::ethogram_runtime::Vigil<'_>> { None }
        }
    })
}

/// The methods of `Tick` by which it notes what it depends on. Those that no behaviour calls are pruned afterwards.
pub(super) fn helpers(interface: &Interface<'_>) -> TokenStream {
    let await_time = interface.adapter.then(|| {
        quote!(if let Some(vigil) = self.observer.vigil().filter(|_| self.now < due) {
            vigil.await_time(due);
        })
    });
    let clock = interface.uses.clock.then(|| {
        quote! {
            #[inline]
            fn has_come(&self, due: u64) -> bool { #await_time self.now >= due }
        }
    });
    let vigilant = interface.adapter.then(|| {
        quote! {
            #[inline]
            fn listening_for(&self, events: u64) -> &Self {
                if let Some(vigil) = self.observer.vigil() { vigil.listen(events); }
                self
            }
            #[inline]
            fn following_drift(&self, drift: ::ethogram_runtime::Drift) -> f32 {
                if let Some(vigil) = self.observer.vigil() { vigil.follow(drift); }
                drift.value
            }
            #[inline]
            fn against_threshold(&self, drift: ::ethogram_runtime::Drift, threshold: f32, test: fn(f32, f32) -> bool) -> bool {
                if let Some(vigil) = self.observer.vigil() { vigil.await_threshold(drift, threshold); }
                test(drift.value, threshold)
            }
            #[inline]
            fn keep_awake(&self) {
                if let Some(vigil) = self.observer.vigil() { vigil.stay_awake(::ethogram_runtime::Wakefulness::Busy); }
            }
            #[inline]
            fn only_time_passes(&self) -> bool { O::ONLY_TIME_PASSES }
        }
    });
    quote!(#clock #vigilant)
}

/// The methods of `Agent` that a crowd calls. `pass_time` advances its clock and applies its rates.
pub(super) fn methods(interface: &Interface<'_>, pass_time: TokenStream) -> Option<TokenStream> {
    let uses = &interface.uses;
    let numbers = uses.events.iter().map(|&id| {
        let pattern = interface.any_of(&[id]);
        let number = count(id.index());
        quote!(#pattern => Some(#number),)
    });
    let (last_tick, clock) = match uses.clock {
        true => (quote!(self.now), quote!(Some((self.now, self.spare_time.to_words()[0] as u32)))),
        false => (quote!(0), quote!(None)),
    };
    let letters = uses.mail.then(|| {
        quote! {
            for place in 0..self.waiting.count() {
                if let Some(due) = self.waiting.at(place).and_then(|letter| letter.due) { vigil.await_time(due.at); }
            }
        }
    });
    interface.adapter.then(|| {
        quote! {
            #[doc(hidden)]
            #[inline]
            #[allow(unused_variables)]
            pub fn crowd_pass_time(&mut self, elapsed: core::time::Duration) {
                let game = &mut adapter::AbsentGame;
                let observer = &mut adapter::PassingTime;
                let events: &[Message] = &[];
                #pass_time
            }

            #[doc(hidden)]
            #[allow(unreachable_patterns, irrefutable_let_patterns)]
            pub fn crowd_number_of(&self, event: &Event) -> Option<usize> {
                let unpacked = if let Event::Own(OwnEvent::Loaded(packed)) = event { Event::unpack(packed)? } else { *event };
                match unpacked { #(#numbers)* _ => None }
            }

            #[doc(hidden)]
            #[inline]
            pub fn crowd_tick(&mut self, elapsed: core::time::Duration, events: &[Message], game: &mut impl Game, vigil: &::ethogram_runtime::Vigil<'_>) -> Status {
                let mut expected = if vigil.begin(#last_tick) { Some(*self) } else { None };
                let game = &mut adapter::WatchedGame { game, vigil };
                let status = self.tick_observed(elapsed, events, game, &mut adapter::VigilObserver(vigil));
                if let Some(expected) = expected.as_mut().filter(|_| vigil.may_be_quiet()) {
                    expected.crowd_pass_time(elapsed);
                    if *expected == *self {
                        #letters
                        vigil.end_unchanged(#clock);
                    }
                }
                status
            }
        }
    })
}

/// The ids by which a game reports changes. Like the adapter's offer, it numbers the sensors that `Game` has.
pub(super) fn sensor_ids(interface: &Interface<'_>) -> TokenStream {
    let ids = interface.uses.sensors.iter().zip(0..).map(|(id, place)| {
        let name = format_ident!("{}", interface.sensors[id.index()].to_string().to_uppercase());
        let doc = doc(&format!("“{}”.", interface.definition.sensors[id.index()].name), "");
        let place = count(place);
        quote!(#doc pub const #name: ::ethogram_runtime::SensorId = ::ethogram_runtime::SensorId::from_index(#place);)
    });
    quote! {
        /// The sensors, for telling a `Crowd` that one has changed.
        pub mod sensors { #(#ids)* }
    }
}

/// What goes into the adapter's module.
pub(super) fn adapter_items(interface: &Interface<'_>) -> TokenStream {
    let stand_ins = stand_ins::items(interface);
    let renumber = renumber_message(interface);
    let both = quote! {
        type Event = Message;
        fn pack(&self, message: &Message) -> runtime::PackedEvent {
            (message.sender.map(|sender| sender.0), message.event.pack())
        }
        fn unpack(&self, (sender, packed): &runtime::PackedEvent) -> Option<Message> {
            let offered = Event::unpack(packed).filter(|event| !matches!(event, Event::Own(_)));
            Some(Message { event: offered.unwrap_or_else(|| projects_event(*packed)), sender: sender.map(Thing) })
        }
        fn renumber_event(message: Message, map: &mut dyn FnMut(u64) -> Option<u64>) -> Message { renumbered(message, map) }
    };
    quote! {
        #stand_ins
        #renumber

        impl From<Handle> for runtime::Handle {
            fn from(handle: Handle) -> Self { Self(handle.0) }
        }

        impl From<RestoreError> for runtime::RestoreError {
            fn from(error: RestoreError) -> Self {
                match error { RestoreError::Damaged => Self::Damaged, RestoreError::Newer => Self::Newer, RestoreError::Changed => Self::Changed }
            }
        }

        impl runtime::Sleeper for Agent {
            #both
            #[inline]
            fn pass_time(&mut self, elapsed: core::time::Duration) { self.crowd_pass_time(elapsed); }
            fn number_of(&self, message: &Message) -> Option<usize> { self.crowd_number_of(&message.event) }
            fn runs(&self, handle: u64) -> bool { self.running_actions().any(|action| action.handle.0 == handle) }
            fn saved(&self) -> std::vec::Vec<u8> {
                let mut saved = std::vec::Vec::new();
                self.save(&mut |bytes| saved.extend(bytes));
                saved
            }
            fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>) { self.map_things(|thing: Thing| map(thing.0).map(Thing)); }
        }

        impl<G: Game> runtime::RunsIn<G> for Agent {
            #[inline]
            fn tick_vigilant(&mut self, elapsed: core::time::Duration, events: &[Message], game: &mut G, vigil: &runtime::Vigil<'_>) -> runtime::Status {
                runtime_status(self.crowd_tick(elapsed, events, game, vigil))
            }
            fn tick_on_tape(&mut self, elapsed: core::time::Duration, events: &[Message], game: &mut G, vigil: &runtime::Vigil<'_>, output: &mut dyn FnMut(&[u8])) -> runtime::Status {
                runtime_status(self.tick_recorded(elapsed, events, &mut WatchedGame { game, vigil }, output))
            }
        }

        impl runtime::Sleeper for JsonAgent {
            #both
            #[inline]
            fn pass_time(&mut self, elapsed: core::time::Duration) { runtime::Sleeper::pass_time(&mut self.agent, elapsed); }
            fn number_of(&self, message: &Message) -> Option<usize> {
                runtime::Sleeper::number_of(&self.agent, &runtime_event(self.agent.program(), message)?)
            }
            fn runs(&self, handle: u64) -> bool { runtime::Sleeper::runs(&self.agent, handle) }
            fn saved(&self) -> std::vec::Vec<u8> { self.agent.save() }
            fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>) { runtime::Sleeper::renumber(&mut self.agent, map); }
        }

        impl<G: Game> runtime::RunsIn<G> for JsonAgent {
            #[inline]
            fn tick_vigilant(&mut self, elapsed: core::time::Duration, events: &[Message], game: &mut G, vigil: &runtime::Vigil<'_>) -> runtime::Status {
                let host = &mut self.prepare(events, game);
                runtime::RunsIn::tick_vigilant(&mut self.agent, elapsed, &self.events, host, vigil)
            }
            fn tick_on_tape(&mut self, elapsed: core::time::Duration, events: &[Message], game: &mut G, vigil: &runtime::Vigil<'_>, output: &mut dyn FnMut(&[u8])) -> runtime::Status {
                let host = &mut self.prepare(events, game);
                runtime::RunsIn::tick_on_tape(&mut self.agent, elapsed, &self.events, host, vigil, output)
            }
        }
    }
}

fn renumber_message(interface: &Interface<'_>) -> TokenStream {
    let changes = interface.uses.events.iter().flat_map(|&id| {
        let fields = interface.definition.events[id.index()].fields.iter().zip(&interface.events[id.index()].fields);
        fields.filter(|(field, _)| field.ty == Type::Thing).map(move |(_, name)| {
            let pattern = interface.event(id, quote!(#name: thing, ..));
            quote!(if let #pattern = &mut message.event { *thing = present(*thing); })
        })
    });
    quote! {
        #[allow(irrefutable_let_patterns)]
        fn renumbered(mut message: Message, map: &mut dyn FnMut(u64) -> Option<u64>) -> Message {
            let mut present = |thing: Option<Thing>| map(thing?.0).map(Thing);
            message.sender = present(message.sender);
            // The fields of a packed event have no types.
            if let Event::Own(OwnEvent::Loaded(packed)) = &message.event {
                message.event = Event::unpack(packed).unwrap_or(message.event);
            }
            #(#changes)*
            message
        }
    }
}

fn bits_of(events: &[EventId]) -> Literal {
    hex(events.iter().fold(0, |bits, event| bits | 1 << (event.index() % 64)))
}

impl Unit<'_> {
    /// The `Tick`, for asking about these events.
    pub(super) fn listening_for(&self, events: &[EventId]) -> TokenStream {
        let bits = bits_of(events);
        if self.interface.adapter { quote!(cx.listening_for(#bits)) } else { quote!(cx) }
    }

    /// A statement that notes the events on which a machine's active states have transitions.
    pub(super) fn listen_in_states(&mut self) -> Option<TokenStream> {
        if !self.interface.adapter {
            return None;
        }
        let walk = Walk { role: "listen in {}", parameters: context(), arguments: quote!(cx), can_end: false };
        let listen = |unit: &mut Self, state: StateIx| {
            let transitions = unit.chart.transitions[state as usize].iter();
            let each = transitions.map(|&index| match &unit.behaviour.transitions[index as usize].trigger {
                Trigger::Events(events) => {
                    let bits = bits_of(events);
                    quote!(cx.listening_for(#bits);)
                }
                Trigger::AnyEvent => quote!(cx.listening_for(u64::MAX);),
                _ => quote!(),
            });
            each.collect()
        };
        self.walk_states(&walk, &mut { listen }).map(|walk| quote!(#walk;))
    }

    /// A `Drift`, if the expression reads a number that changes with time.
    pub(super) fn drift(&mut self, expr: ExprIx) -> Option<TokenStream> {
        if !self.interface.adapter {
            return None;
        }
        let drift = quote!(::ethogram_runtime::Drift);
        let scope = self.scope;
        let mut of_time = |owner: Owner| {
            let began = self.began(owner);
            quote!(#drift::of_time(cx.time_since(#began), #began.is_some()))
        };
        match scope.expressions[expr as usize].op {
            Op::TimeInState(state) => Some(of_time(Owner::State(state))),
            Op::TimeInNode(node) => Some(of_time(Owner::Node(node))),
            Op::Variable(variable @ (VariableRef::Agent(_) | VariableRef::Local(_))) => {
                let (value, declared) = self.variable(variable);
                let accrual = super::variables::accrual(variable);
                let [least, most] = declared.bounds().map(number);
                let made = quote!(#drift { value: #value, per_second: #accrual.per_second(), bounds: [#least, #most] });
                declared.rate.map(|_| made)
            }
            Op::Entry { variable, thing } => {
                let (entries, declared) = self.variable(VariableRef::Agent(variable));
                let thing = declared.has_rate().then(|| self.expr(thing))?;
                let value = self.interface.entry_value(declared, quote!(#entries.value_for(entry_thing)));
                let [least, most] = declared.bounds().map(number);
                Some(quote!({
                    let entry_thing = #thing;
                    #drift { value: #value, per_second: #entries.rate_for(entry_thing), bounds: [#least, #most] }
                }))
            }
            _ => None,
        }
    }

    /// A rate's expression, which gives way to the rate as it last was while the agent sleeps.
    pub(super) fn rate(&mut self, rate: ExprIx, as_it_was: TokenStream) -> TokenStream {
        let rate = self.expr(rate);
        if self.interface.adapter { quote!(if cx.only_time_passes() { #as_it_was } else { #rate }) } else { rate }
    }

    /// Comes before a variable is set. One with a rate may be set to just what the rate had made of it.
    pub(super) fn note_set(&self, variable: VariableRef) -> Option<TokenStream> {
        (self.interface.adapter && self.variable(variable).1.has_rate()).then(|| quote!(cx.keep_awake();))
    }
}
