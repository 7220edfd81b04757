//! The adapter, by which a game's one implementation of `Game` also runs a JSON export.

use ethogram_runtime::internal::definition::Parameter;
use ethogram_runtime::{ActionId, EventId, Type};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::interface::{ActionNames, Interface, count};
use super::outputs::OutputMethod;

pub(super) fn items(interface: &Interface<'_>) -> TokenStream {
    let adapter = Adapter {
        interface,
        events: interface
            .uses
            .events
            .iter()
            .copied()
            .filter(|id| !interface.definition.events[id.index()].own)
            .collect(),
    };
    let (offer, host, events, relay) = (adapter.offer(), adapter.host(), adapter.events(), relay());
    let load = load_json(interface);
    let for_crowds = super::sleep::adapter_items(interface);
    let saves = super::adapter_saves::items();
    quote! {
        pub use self::adapter::{JsonAgent, load_json};

        /// Runs the JSON export through the same `Game`. This part needs `std` and `ethogram-runtime`.
        mod adapter {
            extern crate std;

            use super::*;
            use ::ethogram_runtime as runtime;

            /// Reads a JSON export, and checks it against `Game`. All that does not fit is reported together.
            #load

            /// Like `Agent`, for a program from [`load_json`].
            #[derive(Clone, Debug)]
            pub struct JsonAgent {
                /// The runtime's own agent, for its variables and its saved state.
                pub agent: runtime::Agent,
                /// Keeps its room from tick to tick.
                events: std::vec::Vec<runtime::Event>,
            }

            impl From<runtime::Agent> for JsonAgent {
                fn from(agent: runtime::Agent) -> Self { Self { agent, events: std::vec::Vec::new() } }
            }

            impl JsonAgent {
                /// An agent that begins on its first tick. Its random choices follow from the seed.
                pub fn new(program: &runtime::Program, seed: u64) -> Self { runtime::Agent::new(program, seed).into() }

                /// Like [`new`](Self::new), with the values that a variant gives to its parameters. A blank name is no variant.
                pub fn with_variant(program: &runtime::Program, variant: &str, seed: u64) -> Result<Self, UnknownName> {
                    runtime::Agent::with_variant(program, variant, seed).map(Self::from).map_err(|_| UnknownName::of_variant(variant))
                }

                /// Advances the clock, and runs with the events that have arrived since the last tick.
                pub fn tick(&mut self, elapsed: impl clock::Elapsed, events: &[Message], game: &mut impl Game) -> Status {
                    let host = &mut self.prepare(events, game);
                    own_status(self.agent.tick(clock::duration_of(elapsed), &self.events, host))
                }

                /// Like [`tick`](Self::tick), and tells an observer each step.
                pub fn tick_observed(&mut self, elapsed: impl clock::Elapsed, events: &[Message], game: &mut impl Game, observer: &mut impl Observer) -> Status {
                    let host = &mut self.prepare(events, game);
                    own_status(self.agent.tick_observed(clock::duration_of(elapsed), &self.events, host, &mut Relay(observer)))
                }

                /// Like [`tick`](Self::tick), and adds the tick to a recording.
                pub fn tick_recorded(&mut self, elapsed: impl clock::Elapsed, events: &[Message], game: &mut impl Game, output: &mut dyn FnMut(&[u8])) -> Status {
                    let host = &mut self.prepare(events, game);
                    own_status(self.agent.tick_recorded(clock::duration_of(elapsed), &self.events, host, output))
                }

                /// Plans for its team, as `Coordinator::consult` has it do.
                pub fn report_to(&mut self, team: &mut runtime::Coordinator, member: Thing, events: &[Message], game: &mut impl Game) -> bool {
                    let host = &mut self.prepare(events, game);
                    team.consult(runtime::Thing(member.0), &mut self.agent, &self.events, host)
                }

                /// Stops its running actions and leaves its states.
                pub fn stop(&mut self, game: &mut impl Game) {
                    let host = &mut self.prepare(&[], game);
                    self.agent.stop(host);
                }

                /// Switches to a changed program. What still exists goes on, and the rest is stopped.
                pub fn reload(&mut self, program: &runtime::Program, game: &mut impl Game) {
                    let host = &mut self.prepare(&[], game);
                    self.agent.reload(program, host);
                }

                fn prepare<'a, G>(&mut self, events: &[Message], game: &'a mut G) -> Adapter<'a, G> {
                    self.events.clear();
                    self.events.extend(events.iter().filter_map(|message| runtime_event(self.agent.program(), message)));
                    Adapter { game, program: self.agent.program().clone() }
                }
            }

            #saves

            struct Adapter<'a, G> { game: &'a mut G, program: runtime::Program }

            impl<G: Game> runtime::Host for Adapter<'_, G> { #host }

            #relay

            #for_crowds

            fn offer() -> runtime::Offer { #offer }

            #events

            fn own_status(status: runtime::Status) -> Status {
                match status {
                    runtime::Status::Running => Status::Running,
                    runtime::Status::Success => Status::Success,
                    runtime::Status::Failure => Status::Failure,
                }
            }

            fn runtime_status(status: Status) -> runtime::Status {
                if status == Status::Running { runtime::Status::Running } else { (status == Status::Success).into() }
            }

            fn own_thing(thing: Option<runtime::Thing>) -> Option<Thing> { thing.map(|thing| Thing(thing.0)) }

            fn runtime_thing(thing: Option<Thing>) -> Option<runtime::Thing> { thing.map(|thing| runtime::Thing(thing.0)) }
        }
    }
}

/// Statements that bind `events` to those that a compiled agent can hear.
pub(super) fn hear_loaded_events(interface: &Interface<'_>) -> Option<TokenStream> {
    interface.adapter.then(
        || quote!(let compiled = adapter::compiled_forms(events); let events = compiled.as_deref().unwrap_or(events);),
    )
}

/// A file of one behaviour loads one, and a file of all behaviours loads all.
fn load_json(interface: &Interface<'_>) -> TokenStream {
    let loaded = if interface.is_cast { quote!(runtime::Cast) } else { quote!(runtime::Program) };
    let bind = if interface.is_cast { quote!(bind_cast) } else { quote!(bind) };
    quote! {
        pub fn load_json(json: &str) -> Result<#loaded, std::boxed::Box<dyn core::error::Error + Send + Sync>> {
            Ok(offer().#bind(&#loaded::from_json(json)?)?)
        }
    }
}

/// Passes the runtime's reports to the export's own `Observer`, less any of a kind that a later runtime has added.
fn relay() -> TokenStream {
    let named = |names: &str| names.split(' ').map(|name| format_ident!("{name}")).collect::<Vec<_>>();
    let happenings = named("Began Resumed Stopped Left");
    let parts = named("Goal Condition Action Node InnermostState OuterState Transition");
    quote! {
        struct Relay<'a, O>(&'a mut O);

        impl<O: Observer> runtime::Observer for Relay<'_, O> {
            const WATCHING: bool = O::WATCHING;

            fn observe(&mut self, happening: runtime::Happening, place: runtime::Place<'_>) {
                let happening = match happening {
                    #(runtime::Happening::#happenings => Happening::#happenings,)*
                    runtime::Happening::Ended(result) => Happening::Ended(result),
                    _ => return,
                };
                let part = match place.part { #(runtime::Part::#parts => Part::#parts,)* _ => return };
                let runtime::Place { behaviour, path, id, name, .. } = place;
                self.0.observe(happening, Place { behaviour, path, part, id, name });
            }
        }
    }
}

/// Sensors, actions and events are numbered as the offer lists them.
struct Adapter<'a> {
    interface: &'a Interface<'a>,
    /// The game model's.
    events: Vec<EventId>,
}

fn numbers() -> impl Iterator<Item = Literal> {
    (0..).map(count)
}

impl Adapter<'_> {
    fn runtime_type(&self, ty: Type) -> TokenStream {
        let name = match ty {
            Type::Choice(choice) => {
                let name = format_ident!("choice_{choice}");
                return quote!(#name);
            }
            _ => format_ident!("{ty:?}"),
        };
        quote!(runtime::Type::#name)
    }

    fn own_values(&self, parameters: &[Parameter]) -> Vec<TokenStream> {
        let each = |(parameter, place): (&Parameter, Literal)| match (parameter.ty, quote!(values[#place])) {
            (Type::YesNo, value) => quote!(#value.as_yes_no()),
            (Type::Whole, value) => quote!(#value.as_whole()),
            (Type::Number, value) => quote!(#value.as_number()),
            (Type::Position, value) => quote!(#value.as_position()),
            (Type::Text, value) => quote!(self.program.text(#value)),
            (ty @ Type::Choice(_), value) => {
                let ty = self.interface.ty(ty);
                quote!(#ty::OPTIONS[#value.as_choice() as usize % #ty::OPTIONS.len()])
            }
            (_, value) => quote!(own_thing(#value.as_thing())),
        };
        parameters.iter().zip(numbers()).map(each).collect()
    }

    fn runtime_value(ty: Type, value: TokenStream) -> TokenStream {
        match ty {
            Type::Choice(_) => quote!(runtime::Value::Choice(#value as u32)),
            Type::Thing => quote!(runtime_thing(#value).into()),
            _ => quote!(#value.into()),
        }
    }

    fn offer(&self) -> TokenStream {
        let (definition, uses) = (self.interface.definition, &self.interface.uses);
        let declared = |parameters: &[Parameter]| {
            let (names, types) =
                (parameters.iter().map(|one| &one.name), parameters.iter().map(|one| self.runtime_type(one.ty)));
            quote!(&[#((#names, #types)),*])
        };
        let choices = uses.choices.iter().map(|&place| {
            let (choice, local) = (&definition.choices[place as usize], self.runtime_type(Type::Choice(place)));
            let (name, options) = (&choice.name, &choice.options);
            quote!(let #local = offer.choice(#name, &[#(#options),*]);)
        });
        let sensors = uses.sensors.iter().map(|id| &definition.sensors[id.index()]).map(|sensor| {
            let (name, parameters, ty) = (&sensor.name, declared(&sensor.parameters), self.runtime_type(sensor.ty));
            quote!(offer.sensor(#name, #parameters, #ty);)
        });
        let actions = uses.actions.iter().map(|&id| {
            let action = &definition.actions[id.index()];
            let (name, parameters) = (&action.name, declared(&action.parameters));
            let add = if action.lasting { quote!(lasting_action) } else { quote!(instant_action) };
            let outputs = self.outputs_of(id).map(|method| {
                let name = &method.declared.name;
                let ty = self.runtime_type(method.declared.ty);
                quote!(offer.output(action, #name, #ty);)
            });
            let outputs: Vec<TokenStream> = outputs.collect();
            let named = (!outputs.is_empty()).then(|| quote!(let action =));
            quote!(#named offer.#add(#name, #parameters); #(#outputs)*)
        });
        let events = self.events.iter().map(|id| &definition.events[id.index()]).map(|event| {
            let (name, fields) = (&event.name, declared(&event.fields));
            quote!(offer.event(#name, #fields);)
        });
        quote! {
            #![allow(unused_mut, unused_variables)]
            let mut offer = runtime::Offer::new();
            #(#choices)* #(#sensors)* #(#actions)* #(#events)*
            offer
        }
    }

    /// Only those in use are offered, since the game need not have implemented the others.
    fn outputs_of(&self, action: ActionId) -> impl Iterator<Item = &OutputMethod<'_>> {
        self.interface.used_outputs().filter(move |method| method.id == action)
    }

    /// The host's method for outputs, if any is in use.
    fn output(&self) -> Option<TokenStream> {
        let mut arms = Vec::new();
        for (&id, action) in self.interface.uses.actions.iter().zip(numbers()) {
            for (method, index) in self.outputs_of(id).zip(numbers()) {
                let name = &method.name;
                let handle = method.argument(quote!(Handle(handle.0)));
                let value = Self::runtime_value(method.declared.ty, quote!(self.game.#name(#handle)));
                arms.push(quote!((#action, #index) => #value,));
            }
        }
        (!arms.is_empty()).then(|| {
            quote! {
                fn output(&mut self, action: runtime::ActionId, handle: runtime::Handle, index: usize) -> runtime::Value {
                    match (action.index(), index) { #(#arms)* _ => runtime::Value::Nothing }
                }
            }
        })
    }

    fn host(&self) -> TokenStream {
        let (interface, definition) = (self.interface, self.interface.definition);
        let (mut senses, mut lists, mut starts, mut updates, mut stops) = (vec![], vec![], vec![], vec![], vec![]);
        for (id, number) in interface.uses.sensors.iter().zip(numbers()) {
            let (sensor, method) = (&definition.sensors[id.index()], &interface.sensors[id.index()]);
            let values = self.own_values(&sensor.parameters);
            let call = quote!(self.game.#method(#(#values),*));
            let value = Self::runtime_value(sensor.ty, call.clone());
            if sensor.ty == Type::Things {
                lists.push(quote!(#number => #call.for_each(|thing| each(runtime::Thing(thing.0))),))
            } else {
                senses.push(quote!(#number => #value,))
            }
        }
        for (id, number) in interface.uses.actions.iter().zip(numbers()) {
            let (action, ActionNames { start, update, stop }) =
                (&definition.actions[id.index()], &interface.actions[id.index()]);
            let values = self.own_values(&action.parameters);
            if action.lasting {
                starts.push(quote!(#number => runtime_status(self.game.#start(Handle(handle.0) #(, #values)*)),));
                updates.push(quote!(#number => runtime_status(self.game.#update(Handle(handle.0))),));
                stops.push(quote!(#number => self.game.#stop(Handle(handle.0)),));
            } else {
                starts.push(quote!(#number => self.game.#start(#(#values),*).into(),));
            }
        }
        let output = self.output();
        quote! {
            #output
            fn sense(&mut self, sensor: runtime::SensorId, values: &[runtime::Value]) -> runtime::Value {
                match sensor.index() { #(#senses)* _ => runtime::Value::Nothing }
            }
            fn list_all(&mut self, sensor: runtime::SensorId, values: &[runtime::Value], each: &mut dyn FnMut(runtime::Thing)) {
                match sensor.index() { #(#lists)* _ => {} }
            }
            fn start(&mut self, action: runtime::ActionId, handle: runtime::Handle, values: &[runtime::Value]) -> runtime::Status {
                match action.index() { #(#starts)* _ => runtime::Status::Failure }
            }
            fn update(&mut self, action: runtime::ActionId, handle: runtime::Handle) -> runtime::Status {
                match action.index() { #(#updates)* _ => runtime::Status::Failure }
            }
            fn stop(&mut self, action: runtime::ActionId, handle: runtime::Handle) {
                match action.index() { #(#stops)* _ => {} }
            }
            fn send(&mut self, event: &runtime::Event, audience: runtime::Audience) {
                let audience = match audience {
                    runtime::Audience::Team => Audience::Team,
                    runtime::Audience::Thing(thing) => Audience::Thing(own_thing(thing)),
                    runtime::Audience::Within(distance) => Audience::Within(distance),
                    _ => Audience::Everyone,
                };
                self.game.send(own_event(&self.program, event), audience);
            }
            fn log(&mut self, message: core::fmt::Arguments<'_>) { self.game.log(message); }
            fn fault(&mut self, fault: runtime::Fault<'_>) {
                match fault {
                    runtime::Fault::Loop { machine, states, .. } => self.game.fault(Fault::Loop { machine, states }),
                    runtime::Fault::TooManyThings { node, capacity, .. } => self.game.fault(Fault::TooManyThings { node, capacity }),
                    runtime::Fault::VariableFull { variable, capacity, .. } => self.game.fault(Fault::VariableFull { variable, capacity }),
                    runtime::Fault::TooManyGoals { drive, capacity, .. } => self.game.fault(Fault::TooManyGoals { drive, capacity }),
                    runtime::Fault::QueueFull { event, capacity, .. } => self.game.fault(Fault::QueueFull { event, capacity }),
                    other => self.game.log(format_args!("{other}")),
                }
            }
        }
    }

    /// The project's own events can change without a build, so they go by their names.
    fn events(&self) -> TokenStream {
        let (interface, mut outward, mut inward) = (self.interface, Vec::new(), Vec::new());
        for (&id, number) in self.events.iter().zip(numbers()) {
            let (fields, names) =
                (&interface.definition.events[id.index()].fields, &interface.events[id.index()].fields);
            let (own, locals): (_, Vec<_>) =
                (self.own_values(fields), (0..names.len()).map(|place| format_ident!("field_{place}")).collect());
            let values = fields.iter().zip(&locals).map(|(field, local)| Self::runtime_value(field.ty, quote!(#local)));
            let (made, pattern) =
                (interface.event(id, quote!(#(#names: #own),*)), interface.event(id, quote!(#(#names: #locals),*)));
            outward.push(quote!(#number => #made,));
            inward
                .push(quote!(#pattern => runtime::Event::new(runtime::EventId::from_index(#number), &[#(#values),*]),));
        }
        quote! {
            #[allow(unused_variables)]
            fn own_event(program: &runtime::Program, event: &runtime::Event) -> Event {
                let values = event.fields();
                match event.id().index() { #(#outward)* _ => projects_event(program.pack_event(event)) }
            }

            /// The same events as a compiled agent can hear them, if a JSON export with other fields sent any.
            #[inline]
            #[allow(unreachable_patterns)]
            pub(super) fn compiled_forms(events: &[Message]) -> Option<std::vec::Vec<Message>> {
                let compiled = |message: &Message| match &message.event {
                    Event::Own(OwnEvent::Loaded(packed)) => Some(Message { event: Event::unpack(packed)?, sender: message.sender }),
                    _ => None,
                };
                let any = events.iter().any(|message| compiled(message).is_some());
                any.then(|| events.iter().map(|message| compiled(message).unwrap_or(*message)).collect())
            }

            /// It takes the compiled form, which compiled agents hear too, unless that would lose any of it.
            fn projects_event(packed: [[u64; 3]; 9]) -> Event {
                Event::unpack(&packed).filter(|event| event.pack() == packed).unwrap_or(Event::Own(OwnEvent::Loaded(packed)))
            }

            #[allow(unreachable_patterns)]
            fn runtime_event(program: &runtime::Program, message: &Message) -> Option<runtime::Event> {
                let event = match message.event { #(#inward)* other => program.unpack_event(&other.pack())? };
                Some(runtime_thing(message.sender).map_or(event, |sender| event.sent_by(sender)))
            }
        }
    }
}
