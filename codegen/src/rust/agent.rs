//! The `Agent` that a game holds, and the `Tick` through which behaviours reach the game and the agent.

use std::collections::HashSet;

use ethogram_runtime::Type;
use ethogram_runtime::internal::Outlined;
use ethogram_runtime::internal::definition::VariableRef;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::fields::structure;
use super::interface::{Interface, count, parameter_names};
use super::names::{Names, doc};
use super::nesting::has_cuts;
use super::unit::{Face, Unit, context};
use super::{giving_way, orphans};

/// A field of `Tick`, and where it comes from.
struct Member {
    wanted: bool,
    name: &'static str,
    ty: TokenStream,
    source: Source,
}

enum Source {
    /// The agent keeps it between ticks, starting from this value.
    Agent(TokenStream),
    /// Each tick starts with this value.
    Fresh(TokenStream),
}

/// What can be large starts as a constant, since a debug build copies whatever a call returns.
fn members(interface: &Interface<'_>, faces: &[Face]) -> Vec<Member> {
    let (uses, capacity) = (&interface.uses, count(interface.definition.queue_capacity as usize));
    let queue = quote!(Slots<Letter<Message>, #capacity>);
    let kept = |wanted, name, ty, first| Member { wanted, name, ty, source: Source::Agent(first) };
    let fresh = |wanted, name, ty, first| Member { wanted, name, ty, source: Source::Fresh(first) };
    let features = &uses.traits.features;
    let held = super::hearing::held_room(interface);
    let arrivals = count(features.arrivals);
    let now = if uses.clock { quote!(self.now) } else { quote!(0) };
    let turn = if features.scene { quote!(self.turn) } else { quote!(scene::Stamp(0)) };
    let parked = giving_way::parked_type();
    let all = [
        kept(!interface.variables.is_empty(), "variables", quote!(Variables), quote!(Variables::new())),
        kept(has_cuts(faces), "deep_calls", quote!(DeepCalls), quote!(const { DeepCalls::new() })),
        // One that draws nothing keeps its seed too, for a patch that does.
        kept(true, "random", quote!(Random), quote!(Random::seeded(seed))),
        kept(uses.order, "delays", quote!(u64), quote!(0)),
        kept(uses.mail, "waiting", queue.clone(), quote!(const { Slots::new() })),
        fresh(uses.clock, "now", quote!(u64), quote!(self.now)),
        fresh(true, "path", quote!(u64), quote!(0)),
        fresh(uses.mail, "inbox", quote!(Inbox<#queue>), quote!(const { Inbox::new(Slots::new()) })),
        fresh(uses.mail, "taken", quote!(Option<usize>), quote!(None)),
        fresh(uses.raising, "raised", quote!(Slots<scene::Raised<Message>, #capacity>), quote!(const { Slots::new() })),
        fresh(uses.raising, "stopping", quote!(bool), quote!(false)),
        kept(
            held.is_some(),
            "reactions",
            quote!(reaction::Reactions<#held>),
            quote!(const { reaction::Reactions::new(Slots::new()) }),
        ),
        fresh(
            uses.flow,
            "scene",
            quote!(scene::Scene<Message, Slots<scene::Arrival<Message>, #arrivals>>),
            quote!(scene::Scene::new(#now, #turn, const { Slots::new() })),
        ),
        fresh(features.deeds, "deeds", quote!(u32), quote!(0)),
        fresh(faces.iter().any(|face| face.gives_way), "giving_way", quote!(Option<(u64, u32)>), quote!(None)),
        fresh(faces.iter().any(|face| face.parks), "parked", parked.clone(), quote!(#parked::Nobody)),
        fresh(features.protection, "is_blocking", quote!(bool), quote!(false)),
        fresh(uses.step_seed, "step_seed", quote!(u64), quote!(0)),
    ];
    all.into_iter().filter(|member| member.wanted).collect()
}

/// Adds the names of the accessors of the main behaviour's variables to `own_accessors`.
pub(super) fn agent(
    interface: &Interface<'_>,
    faces: &[Face],
    outlined: &Outlined,
    own_accessors: &mut HashSet<String>,
) -> TokenStream {
    let (definition, uses, main) = (interface.definition, &interface.uses, &faces[0].ty);
    let (mut fields, mut firsts, mut tick_fields, mut tick_values) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for Member { name, ty, source, .. } in members(interface, faces) {
        let name = format_ident!("{name}");
        match source {
            Source::Agent(first) => {
                fields.push(quote!(#name: #ty));
                firsts.push(quote!(#name: #first));
                tick_fields.push(quote!(#name: &'a mut #ty));
                tick_values.push(quote!(#name: &mut self.#name));
            }
            Source::Fresh(first) => {
                tick_fields.push(quote!(#name: #ty));
                tick_values.push(quote!(#name: #first));
            }
        }
    }
    let advance = uses.clock.then(|| {
        fields.push(quote!(now: u64, spare_time: clock::SpareTime));
        firsts.push(quote!(now: 0, spare_time: clock::SpareTime::ZERO));
        quote!(let elapsed_ms = self.spare_time.count_in(elapsed); self.now = self.now.saturating_add(elapsed_ms);)
    });
    let features = &uses.traits.features;
    if features.timers {
        fields.push(quote!(carry: u64));
        firsts.push(quote!(carry: 0));
    }
    if features.scene {
        fields.push(quote!(turn: scene::Stamp));
        firsts.push(quote!(turn: scene::Stamp(0)));
    }
    for [declared, first] in super::tuning::field(interface).into_iter().chain(orphans::fields(interface, outlined)) {
        fields.push(declared);
        firsts.push(first);
    }
    let let_go = (features.held > 0).then(|| quote!(self.reactions.held.discard(|_| true);));
    let collect = uses.mail.then(|| quote!(cx.inbox.collect(cx.waiting, cx.now);));
    let own_rates = definition.agent.variables.iter().any(|variable| variable.has_rate());
    let own_rates = own_rates.then(|| quote!(apply_rates(cx, elapsed_ms);));
    let main_rates = faces[0].has_rates.then(|| quote!(self.main.apply_rates(cx, elapsed_ms);));
    let summary = format!("One running instance of “{}”.", definition.behaviours[0].name);
    let doc = doc(&summary, "It is plain data: a copy carries on exactly as the original does.");
    let coordinator = super::table::coordinator(interface, &tick_values);
    let accessors = accessors(interface, &faces[0], own_accessors);
    let helpers = helpers(interface);
    let note_deed = features.deeds.then(|| giving_way::helper(faces));
    let run = run_main(interface);
    let pass_time = quote! {
        #advance
        let cx = &mut Tick { game, observer, events, #(#tick_values,)* };
        #own_rates #main_rates
    };
    let for_crowds = super::sleep::methods(interface, if uses.rates { pass_time } else { quote!(#advance) });
    let hear_loaded = super::adapter::hear_loaded_events(interface);
    let stop_orphans = orphans::stop_any(interface);
    quote! {
        #doc
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Agent { main: #main, running: bool, bookmark: tape::Bookmark, #(#fields,)* }

        impl Agent {
            /// An agent that begins on its first tick. Its random choices follow from the seed.
            pub const fn new(seed: u64) -> Self {
                Self { main: const { #main::new() }, running: false, bookmark: tape::Bookmark::NONE, #(#firsts,)* }
            }

            /// Advances the clock by the time since the last tick, and runs with the events that have arrived meanwhile.
            ///
            /// Pass the frame's own `Duration`, or whole milliseconds as a `u64`.
            ///
            /// A behaviour that ends begins afresh on the next tick.
            #[inline]
            pub fn tick(&mut self, elapsed: impl clock::Elapsed, events: &[Message], game: &mut impl Game) -> Status {
                self.tick_observed(elapsed, events, game, &mut ())
            }

            /// Like [`tick`](Self::tick), and tells an observer each step.
            #[inline]
            pub fn tick_observed(&mut self, elapsed: impl clock::Elapsed, events: &[Message], game: &mut impl Game, observer: &mut impl Observer) -> Status {
                #stop_orphans
                #advance #hear_loaded
                let cx = &mut Tick { game, observer, events, #(#tick_values,)* };
                #collect #own_rates #main_rates
                #run
                self.running = status == Status::Running;
                status
            }

            /// Stops its running actions and leaves its states. It begins afresh if it is ticked again.
            pub fn stop(&mut self, game: &mut impl Game) {
                self.stop_observed(game, &mut ());
            }

            /// Like [`stop`](Self::stop), and tells an observer each step.
            pub fn stop_observed(&mut self, game: &mut impl Game, observer: &mut impl Observer) {
                #stop_orphans
                if self.running {
                    self.running = false;
                    self.main.stop(&mut Tick { game, observer, events: &[], #(#tick_values,)* });
                    #let_go
                }
            }

            #accessors
            #for_crowds
        }

        #coordinator

        /// What a behaviour can reach during one tick.
        struct Tick<'a, G, O> { game: &'a mut G, observer: &'a mut O, events: &'a [Message], #(#tick_fields,)* }

        impl<G: Game, O: Observer> Tick<'_, G, O> { #helpers #note_deed }
    }
}

/// Binds `status`. The main behaviour is a loop, whose next round begins in the next tick unless a further event waits.
fn run_main(interface: &Interface<'_>) -> TokenStream {
    let features = &interface.uses.traits.features;
    let (take_carry, keep_carry) = features
        .timers
        .then(|| {
            (
                quote!(cx.scene.flow = flow::Flow::after(cx.now.saturating_sub(elapsed_ms)); cx.scene.flow.since = self.carry;),
                quote!(self.carry = if status == Status::Running { 0 } else { cx.scene.flow.carry() };),
            )
        })
        .unzip();
    let tick = match features.waits {
        true => quote! {
            let mut status = self.main.tick(cx, !self.running);
            while status != Status::Running && cx.scene.flow.goes_again() { status = self.main.tick(cx, true); }
        },
        false => quote!(let status = self.main.tick(cx, !self.running);),
    };
    let keep_turn = features.scene.then(|| quote!(self.turn.0 = cx.scene.turn;));
    let sweep = (features.held > 0).then(|| quote!(cx.reactions.sweep();));
    quote!(#take_carry #tick #keep_carry #keep_turn #sweep)
}

/// The agent's own variables, and the function that moves them on.
pub(super) fn variables<'a>(interface: &'a Interface<'a>, faces: &'a [Face], types: &'a mut Names) -> TokenStream {
    let scope = &interface.definition.agent;
    let mut fields = interface.variable_fields(None, &interface.variables);
    fields.extend(interface.companion_fields(None));
    let variables = structure(
        &format_ident!("Variables"),
        doc("The variables that all the agent's behaviours see.", ""),
        &fields,
        quote!(),
    );
    let mut unit = Unit::new(interface, faces, types, 0);
    unit.scope = scope;
    let context = context();
    let mut rates = unit.own_rates(VariableRef::Agent);
    rates.extend(unit.rates_by_thing());
    let rates = (!rates.is_empty()).then(|| quote!(fn apply_rates(#context, elapsed_ms: u64) { #rates }));
    quote!(#variables #rates)
}

fn accessors(interface: &Interface<'_>, main: &Face, own_accessors: &mut HashSet<String>) -> TokenStream {
    let definition = interface.definition;
    let own = definition.behaviours[0].plain_variables().map(|(index, variable)| {
        let name = &main.variables[index];
        (variable, quote!(self.main.#name), VariableRef::Local(index as u32))
    });
    let shared = definition
        .agent
        .variables
        .iter()
        .zip(&interface.variables)
        .zip(0..)
        .map(|((variable, name), index)| (variable, quote!(self.variables.#name), VariableRef::Agent(index)));
    let mut names = Names::without(&format!(
        "new tick tick_observed stop stop_observed clone start_recording tick_recorded report_to take_orders leave_team {} {} {}",
        super::saving::RESERVED,
        super::tuning::RESERVED,
        super::sleep::RESERVED,
    ));
    if interface.is_cast {
        names.snake("behaviour name");
    }
    let accessors = own.chain(shared).map(|(variable, place, reference)| {
        if variable.per_thing.is_some() {
            return interface.per_thing_accessors(variable, &place, &mut names);
        }
        let note = interface.note_set_by_game(reference);
        let mark = super::tuning::note_set(interface, reference);
        let (get, set) = (names.snake(&variable.name), names.snake(&format!("set {}", variable.name)));
        if matches!(reference, VariableRef::Local(_)) {
            own_accessors.extend([get.to_string(), set.to_string()]);
        }
        let (ty, value) = (interface.ty(variable.ty), interface.conformed(quote!(value), variable.ty, variable.range));
        let reads = doc(&format!("The value of “{}”.", variable.name), "");
        let limit = if variable.ty == Type::Text { "A save keeps only a text that the behaviour holds." } else { "" };
        let sets = doc(&format!("Sets “{}”.", variable.name), limit);
        quote! {
            #reads pub const fn #get(&self) -> #ty { #place }
            #sets pub fn #set(&mut self, value: #ty) { #place = #value; #note #mark }
        }
    });
    accessors.collect()
}

/// Those that no behaviour calls are pruned afterwards.
fn helpers(interface: &Interface<'_>) -> TokenStream {
    let (definition, uses) = (interface.definition, &interface.uses);
    let sensors = uses.sensors.iter().filter(|id| definition.sensors[id.index()].ty != Type::Things).map(|id| {
        let (sensor, name) = (&definition.sensors[id.index()], &interface.sensors[id.index()]);
        let (parameters, arguments, ty) =
            (interface.typed(&sensor.parameters), parameter_names(&sensor.parameters), interface.ty(sensor.ty));
        let value = interface.conformed(quote!(self.game.#name(#(#arguments),*)), sensor.ty, sensor.range);
        quote!(#[inline] fn #name(&self #(, #parameters)*) -> #ty { #value })
    });
    let fields = uses.fields.iter().map(|&(id, place)| {
        let (field, names) = (&definition.events[id.index()].fields[place as usize], &interface.events[id.index()]);
        let (reader, name, ty) =
            (&names.readers[place as usize], &names.fields[place as usize], interface.ty(field.ty));
        let (any, with_field) = (interface.any_of(&[id]), interface.event(id, quote!(#name: given, ..)));
        let (value, default) =
            (interface.conformed(quote!(given), field.ty, field.range), interface.constant(field.ty, field.default));
        quote! {
            fn #reader(&self) -> #ty {
                match self.event(|event| matches!(event, #any)) {
                    Some(Message { event: #with_field, .. }) => #value,
                    _ => #default,
                }
            }
        }
    });
    let time = time_helpers(interface);
    let events = super::hearing::helpers(interface);
    let for_crowds = super::sleep::helpers(interface);
    quote! {
        #(#sensors)*
        #(#fields)*

        #[inline]
        fn note(&mut self, happening: Happening, label: Label) {
            if O::WATCHING {
                let Label { behaviour, part, id, name, .. } = label;
                self.observer.observe(happening, Place { behaviour, path: self.path, part, id, name });
            }
        }
        #[inline]
        fn begin(&mut self, label: Label, begin: bool) {
            self.note(if begin { Happening::Began } else { Happening::Resumed }, label);
        }
        #[inline]
        fn end(&mut self, label: Label, status: Status) -> Status {
            if status != Status::Running { self.note(Happening::Ended(status == Status::Success), label); }
            status
        }
        #[inline]
        fn end_at_once(&mut self, label: Label, result: bool) -> bool {
            self.note(Happening::Ended(result), label);
            result
        }
        #[inline]
        fn handle(&self, label: Label) -> Handle { Handle(self.path ^ label.key) }
        /// Answers the caller's path, to be put back afterwards.
        #[inline]
        fn enter_call(&mut self, label: Label) -> u64 {
            let caller = self.path;
            self.path = basics::call_path(caller, label.key);
            caller
        }
        #time
        #for_crowds
        #events
    }
}

fn time_helpers(interface: &Interface<'_>) -> TokenStream {
    let clock = interface.uses.clock.then(|| {
        quote! {
            fn time_since(&self, began: Option<u64>) -> f32 {
                maths::seconds(began.map_or(0, |began| self.now.saturating_sub(began)))
            }
        }
    });
    let order = interface.uses.order.then(|| {
        quote! {
            fn due_after(&mut self, milliseconds: u64) -> Due {
                *self.delays = self.delays.saturating_add(1);
                Due { at: self.time_after(milliseconds), order: *self.delays }
            }
        }
    });
    let timers = interface.uses.traits.features.timers.then(|| {
        quote!(
            fn time_after(&self, milliseconds: u64) -> u64 {
                self.scene.flow.time_after(self.now, milliseconds)
            }
        )
    });
    quote!(#clock #timers #order)
}
