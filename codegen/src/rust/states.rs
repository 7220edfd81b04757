//! Entering and leaving states. A transition's way is known now, so it becomes a plain list of calls.

use ethogram_runtime::internal::definition::{State, StateIx, StateKind, Trigger};
use ethogram_runtime::internal::key_of;
use ethogram_runtime::internal::keys::{Aspect, Key};
use proc_macro2::TokenStream;
use quote::quote;

use super::fields::{Contents, Stored};
use super::interface::count;
use super::names::{Names, doc};
use super::size::Size;
use super::unit::{Owner, Unit, context};

impl<'a> Unit<'a> {
    pub(super) fn state(&self, state: StateIx) -> &'a State {
        &self.behaviour.states[state as usize]
    }

    pub(super) fn children(&self, state: StateIx) -> Vec<StateIx> {
        self.chart.children[state as usize].clone()
    }

    pub(super) fn is_parallel(&self, state: StateIx) -> bool {
        self.state(state).kind == StateKind::Parallel
    }

    /// Whether exactly one of its children is active while it is.
    fn has_choice(&self, state: StateIx) -> bool {
        !self.is_parallel(state) && !self.chart.children[state as usize].is_empty()
    }

    /// An enum of the children of each state that has a choice of them.
    pub(super) fn state_enums(&mut self) {
        for outer in
            (0..self.behaviour.states.len() as StateIx).filter(|&state| self.has_choice(state)).collect::<Vec<_>>()
        {
            let (ty, mut names) = (self.type_name(Owner::State(outer), "{} state"), Names::default());
            let variants = self.children(outer).into_iter().map(|child| {
                let name = names.camel(&self.state(child).name);
                self.variants.insert(Owner::State(child), name.clone());
                name
            });
            let (variants, doc): (Vec<_>, _) =
                (variants.collect(), doc(&format!("The states in “{}”.", self.state(outer).name), ""));
            self.items.push(quote!(#doc #[derive(Clone, Copy, Debug, PartialEq, Eq)] enum #ty { #(#variants,)* }));
            self.items.push(super::saving::state_words(&ty, &variants));
        }
    }

    /// The field with a state's active child, or with how many of its regions are active.
    pub(super) fn active_child(&mut self, state: StateIx) -> TokenStream {
        if self.is_parallel(state) {
            return self.counter(Owner::State(state), Aspect::Regions, self.chart.children[state as usize].len());
        }
        let contents = self.child_of(state);
        self.field(Owner::State(state), Aspect::State, contents)
    }

    /// The value of its parent's field while a state is active.
    pub(super) fn variant(&mut self, state: StateIx) -> TokenStream {
        let ty = self.type_name(Owner::State(self.state(state).parent), "{} state");
        let name = &self.variants[&Owner::State(state)];
        quote!(Some(#ty::#name))
    }

    fn region_place(&self, region: StateIx) -> usize {
        self.chart.children[self.state(region).parent as usize].binary_search(&region).unwrap_or(0)
    }

    pub fn is_active(&mut self, state: StateIx) -> TokenStream {
        let parent = self.state(state).parent;
        if self.state(state).kind.is_history() {
            return quote!(false);
        }
        let (field, place) = (self.active_child(parent), count(self.region_place(state)));
        if self.is_parallel(parent) {
            return quote!(#field > #place);
        }
        let variant = self.variant(state);
        quote!(#field == #variant)
    }

    /// A `match` on a field of a state's children. Those with no code share one arm.
    pub(super) fn match_child(
        &mut self,
        field: &TokenStream,
        outer: StateIx,
        mut code: impl FnMut(&mut Self, StateIx) -> TokenStream,
    ) -> TokenStream {
        let children = self.children(outer);
        let arms = children.iter().map(|&child| (code(self, child), self.variant(child)));
        let arms: Vec<_> = arms.filter(|(code, _)| !code.is_empty()).collect();
        let rest = if arms.len() == children.len() { quote!(None) } else { quote!(_) };
        match &arms[..] {
            [] => quote!(),
            [(code, variant)] => quote!(if #field == #variant { #code }),
            _ => {
                let arms = arms.iter().map(|(code, variant)| quote!(#variant => { #code }));
                quote!(match #field { #(#arms)* #rest => {} })
            }
        }
    }

    pub(super) fn body_field(&mut self, state: StateIx) -> TokenStream {
        self.field(
            Owner::State(state),
            Aspect::Body,
            Contents::new(quote!(Body), quote!(Body::Waiting), Size::of::<u8>()),
        )
    }

    pub(super) fn timer(&mut self, transition: u32) -> TokenStream {
        self.field(
            Owner::Transition(transition),
            Aspect::Timer,
            Contents::new(quote!(Option<Due>), quote!(None), Size::DUE),
        )
    }

    pub(super) fn timed_transitions(&self, state: StateIx) -> Vec<(u32, u32)> {
        let own = self.chart.transitions[state as usize].iter();
        own.filter_map(|&index| match self.behaviour.transitions[index as usize].trigger {
            Trigger::After(seconds) => Some((index, seconds)),
            _ => None,
        })
        .collect()
    }

    pub(super) fn state_methods(&mut self, index: StateIx) {
        let (state, owner, context) = (self.state(index), Owner::State(index), context());
        if index != 0 {
            let (enter, leave) = (self.method(owner, "enter {}"), self.method(owner, "leave {}"));
            let (entry, exit, doc) =
                (self.entry(index), self.exit(index), doc(&format!("The state “{}”.", state.name), &state.note));
            self.methods.push(quote!(#doc fn #enter(&mut self, #context) { #entry }));
            self.methods.push(quote!(fn #leave(&mut self, #context, how: Happening) { #exit }));
        }
        if !self.chart.children[index as usize].is_empty() {
            let (start, leave) = (self.method(owner, "start inside {}"), self.method(owner, "leave inside {}"));
            let (steps, entry, exit) =
                (self.steps(&state.initial_steps), self.descend(index, &state.initial, true), self.exits(index));
            self.methods.push(quote!(fn #start(&mut self, #context) { #steps #entry }));
            self.methods.push(quote!(fn #leave(&mut self, #context, how: Happening) { #exit }));
        }
    }

    fn entry(&mut self, index: StateIx) -> TokenStream {
        let (state, owner) = (self.state(index), Owner::State(index));
        let (field, place) = (self.active_child(state.parent), count(self.region_place(index) + 1));
        let value = if self.is_parallel(state.parent) { quote!(#place) } else { self.variant(index) };
        let (note, label, steps) = (self.note_beginning(owner), self.label(owner), self.steps(&state.entry));
        let body = state.body.map(|_| self.body_field(index)).map(|body| quote!(#body = Body::Waiting;));
        let timers = self.timed_transitions(index).into_iter().map(|(transition, seconds)| {
            let (timer, time) = (self.timer(transition), self.milliseconds(seconds));
            quote!(#timer = Some(cx.due_after(#time));)
        });
        let timers: TokenStream = timers.collect();
        let done = (state.kind.is_final() && state.parent != 0).then(|| self.announce_done(state.parent));
        let seed = self.draw_seed(owner, Aspect::Seed);
        let ready = self.ready_body(index);
        quote!(#field = #value; #note #body cx.note(Happening::Began, #label); #seed #steps #timers #ready #done)
    }

    fn announce_done(&mut self, parent: StateIx) -> TokenStream {
        let outer = self.state(parent).parent;
        let [own, all_regions] = [parent, outer].map(|state| {
            let event =
                self.interface.event(self.state(state).done?, self.interface.default_fields(self.state(state).done?));
            Some(quote!(cx.raise(#event, scene::Address::Only(cx.path));))
        });
        let all_regions = all_regions.filter(|_| self.is_parallel(outer)).map(|raise| {
            let finished = self.has_finished(outer);
            quote!(if #finished { #raise })
        });
        quote!(#own #all_regions)
    }

    pub(super) fn has_finished(&mut self, state: StateIx) -> TokenStream {
        let children = self.children(state);
        if self.is_parallel(state) {
            let regions: Vec<TokenStream> = children.iter().map(|&region| self.has_finished(region)).collect();
            return if regions.is_empty() { quote!(true) } else { quote!(#(#regions)&&*) };
        }
        let finals: Vec<StateIx> = children.into_iter().filter(|&child| self.state(child).kind.is_final()).collect();
        if finals.is_empty() {
            return quote!(false);
        }
        let (field, finals) = (self.active_child(state), finals.into_iter().map(|child| self.variant(child)));
        quote!(matches!(#field, #(#finals)|*))
    }

    fn exit(&mut self, index: StateIx) -> TokenStream {
        let state = self.state(index);
        let records = self.record_histories(index);
        let inside = self.leave_inside(index, quote!(how));
        let body = self.leave_body(index);
        let disarm = self.disarm(index);
        let (steps, label) = (self.steps(&state.exit), self.label(Owner::State(index)));
        quote!(#records #inside #body #disarm #steps cx.note(how, #label);)
    }

    pub(super) fn leave_inside(&mut self, state: StateIx, how: TokenStream) -> Option<TokenStream> {
        let method = (!self.chart.children[state as usize].is_empty())
            .then(|| self.method(Owner::State(state), "leave inside {}"))?;
        Some(quote!(self.#method(cx, #how);))
    }

    fn exits(&mut self, outer: StateIx) -> TokenStream {
        let field = self.active_child(outer);
        let leave = |unit: &mut Self, child| {
            let method = unit.method(Owner::State(child), "leave {}");
            quote!(self.#method(cx, how);)
        };
        if !self.is_parallel(outer) {
            let leave = self.match_child(&field, outer, leave);
            return quote!(#leave #field = None;);
        }
        let regions = self.children(outer).into_iter().enumerate().rev().map(|(place, region)| {
            let (leave, place) = (leave(self, region), count(place));
            quote!(#leave #field = #place;)
        });
        let regions: TokenStream = regions.collect();
        // After a patch, none may have been entered yet.
        quote!(if #field != 0 { #regions })
    }

    pub(super) fn recorded(&mut self, history: StateIx) -> TokenStream {
        let role = format!("{} {{}} recorded", self.name(Owner::State(self.state(history).parent)).replace("{}", ""));
        let stored = Stored::of_part(&self.state(history).id, Aspect::Recorded);
        self.named_field(Owner::State(history), &role, stored, Contents::flag())
    }

    /// Where a history keeps the active child of a state.
    fn remembered(&mut self, history: StateIx, state: StateIx) -> TokenStream {
        let contents = self.child_of(state);
        let key = Key::Record { history: &self.state(history).id, state: &self.state(state).id }.hashed();
        let children = self.children(state).into_iter().map(|child| key_of(&self.state(child).id)).collect();
        self.named_field(Owner::State(state), "last in {}", Stored::Remembered { key, children }, contents)
    }

    pub(super) fn record_histories(&mut self, state: StateIx) -> TokenStream {
        self.chart.histories[state as usize].clone().into_iter().map(|history| self.record(history)).collect()
    }

    fn record(&mut self, history: StateIx) -> TokenStream {
        let parent = self.state(history).parent;
        let last =
            if self.state(history).kind == StateKind::DeepHistory { self.chart.last[parent as usize] } else { parent };
        let kept: Vec<StateIx> = (parent..=last).filter(|&state| self.has_choice(state)).collect();
        let recorded = self.recorded(history);
        let has_regions = self.is_parallel(parent) && !self.children(parent).is_empty();
        let is_entered =
            has_regions.then(|| self.active_child(parent)).map_or(quote!(true), |regions| quote!(#regions != 0));
        let copies = kept.into_iter().map(|state| {
            let (record, field) = (self.remembered(history, state), self.active_child(state));
            quote!(#record = #field;)
        });
        quote!(#recorded = #is_entered; #(#copies)*)
    }

    fn enter(&mut self, state: StateIx) -> TokenStream {
        let method = self.method(Owner::State(state), "enter {}");
        quote!(self.#method(cx);)
    }

    pub(super) fn start_inside(&mut self, state: StateIx) -> Option<TokenStream> {
        let method = (!self.chart.children[state as usize].is_empty())
            .then(|| self.method(Owner::State(state), "start inside {}"))?;
        Some(quote!(self.#method(cx);))
    }

    /// Enters a state, and its inside towards any targets there.
    fn enter_towards(&mut self, state: StateIx, targets: &[StateIx]) -> TokenStream {
        let enter = self.enter(state);
        let inside = match self.chart.child_towards(self.behaviour, state, targets) {
            Some(_) => Some(self.descend(state, targets, true)),
            None => self.start_inside(state),
        };
        quote!(#enter #inside)
    }

    /// Enters the inside of a state towards the targets, or its first child if none lies there.
    pub(super) fn descend(&mut self, outer: StateIx, targets: &[StateIx], just_entered: bool) -> TokenStream {
        let next = self.chart.child_towards(self.behaviour, outer, targets);
        if let Some(history) = next.filter(|&next| self.state(next).kind.is_history()) {
            let default = self.state(history);
            let steps = just_entered.then(|| self.steps(&default.initial_steps));
            let (recorded, resume, default) =
                (self.recorded(history), self.resume(history, outer), self.descend(outer, &default.initial, false));
            // A patch can have taken away the state that it remembers.
            let is_there = self
                .has_choice(outer)
                .then(|| self.remembered(history, outer))
                .map(|child| quote!(&& #child.is_some()));
            return quote!(if #recorded #is_there { #resume } else { #steps #default });
        }
        let children = self.children(outer);
        let entered =
            if self.is_parallel(outer) { children } else { next.or(children.first().copied()).into_iter().collect() };
        entered.into_iter().map(|child| self.enter_towards(child, targets)).collect()
    }

    /// Enters the inside of a state as a history recorded it.
    fn resume(&mut self, history: StateIx, outer: StateIx) -> TokenStream {
        if self.chart.children[outer as usize].is_empty() {
            return quote!();
        }
        let (method, is_new) = self.helper(Owner::State(outer), &format!("resume {{}} {history}"));
        if is_new {
            let enter = |unit: &mut Self, child| match unit.state(history).kind {
                StateKind::DeepHistory => [unit.enter(child), unit.resume(history, child)].into_iter().collect(),
                _ => unit.enter_towards(child, &[]),
            };
            let code = if self.is_parallel(outer) {
                self.children(outer).into_iter().map(|region| enter(self, region)).collect()
            } else {
                let record = self.remembered(history, outer);
                let resume = self.match_child(&record, outer, enter);
                let start = (outer != self.state(history).parent).then(|| self.start_inside(outer)).flatten();
                let start = start.map(|start| quote!(if #record.is_none() { #start }));
                quote!(#resume #start)
            };
            let context = context();
            self.methods.push(quote!(fn #method(&mut self, #context) { #code }));
        }
        quote!(self.#method(cx);)
    }
}
