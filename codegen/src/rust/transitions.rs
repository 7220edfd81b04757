//! Choosing transitions, and taking them.

use std::collections::HashMap;

use ethogram_runtime::internal::definition::{StateIx, Trigger};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::interface::count;
use super::machine::Walk;
use super::names::{Names, doc};
use super::unit::{Owner, Unit, context};

impl Unit<'_> {
    pub(super) fn transition_type(&mut self) -> Ident {
        self.type_name(Owner::State(0), "{} transition")
    }

    pub(super) fn transition(&mut self, index: u32) -> TokenStream {
        let ty = self.transition_type();
        let name = &self.variants[&Owner::Transition(index)];
        quote!(#ty::#name)
    }

    pub(super) fn transition_enum(&mut self) {
        let (behaviour, ty, mut names) = (self.behaviour, self.transition_type(), Names::default());
        let (mut variants, mut sources, mut reaches) = (Vec::new(), Vec::new(), Vec::new());
        for (transition, index) in behaviour.transitions.iter().zip(0..) {
            let name = names.camel(&self.name(Owner::Transition(index)));
            let (note, source) = (
                (!transition.note.trim().is_empty()).then(|| doc(&transition.note, "")),
                &self.state(transition.source).name,
            );
            let span = |state| {
                let [first, last] = <[u32; 2]>::from(self.chart.span(state)).map(|end| count(end as usize));
                quote!((#first, #last))
            };
            let domain = self.chart.domains[index as usize].map(span).map_or(quote!(None), |span| quote!(Some(#span)));
            let own = span(transition.source);
            variants.push(quote!(#note #name,));
            sources.push(quote!(Self::#name => #source,));
            reaches.push(quote!(Self::#name => Reach { source: #own, domain: #domain },));
            self.variants.insert(Owner::Transition(index), name);
        }
        let doc = doc(&format!("The transitions of “{}”.", behaviour.name), "");
        self.items.push(quote! {
            #doc
            #[derive(Clone, Copy, PartialEq, Eq)]
            enum #ty { #(#variants)* }

            impl #ty {
                const fn source_name(self) -> &'static str { match self { #(#sources)* } }
                const fn reach_of(self) -> Reach { match self { #(#reaches)* } }
            }
        });
    }

    /// A method body that answers a state's first transition that applies, unless it has none of this kind.
    ///
    /// `triggered` says whether a trigger is of the kind, and gives the test for it if it needs one.
    pub(super) fn first_transition(
        &mut self,
        state: StateIx,
        otherwise: TokenStream,
        triggered: impl Fn(&Self, &Trigger) -> Option<Option<TokenStream>>,
    ) -> Option<TokenStream> {
        let mut code = TokenStream::new();
        for index in self.chart.transitions[state as usize].clone() {
            let transition = &self.behaviour.transitions[index as usize];
            let Some(trigger) = triggered(self, &transition.trigger) else { continue };
            let when =
                transition.when.map(|when| if trigger.is_some() { self.conjunct(when) } else { self.expr(when) });
            let (tests, variant): (Vec<TokenStream>, _) =
                (trigger.into_iter().chain(when).collect(), self.transition(index));
            if tests.is_empty() {
                return Some(quote!(#code Some(#variant)));
            }
            code.extend(quote!(if #(#tests)&&* { return Some(#variant); }));
        }
        (!code.is_empty()).then(|| quote!(#code #otherwise))
    }

    /// Statements that fill `chosen`, and an expression that takes it. Nothing if no transition is of this kind.
    pub(super) fn take_chosen(&mut self, on_event: bool) -> Option<(TokenStream, TokenStream)> {
        let (ty, width) = (self.transition_type(), count(self.chart.width));
        let (parameter, argument) = on_event.then(|| (quote!(, event: Event), quote!(, event))).unzip();
        let parameters = quote!(&self, cx: &Tick<'_, impl Game, impl Observer> #parameter);
        let walk = Walk {
            role: if on_event { "react in {}" } else { "choose in {}" },
            parameters: quote!(cx: &Tick<'_, impl Game, impl Observer> #parameter, chosen: &mut [Option<#ty>; #width]),
            arguments: quote!(cx #argument, chosen),
            can_end: false,
        };
        let places = self.chart.places(self.behaviour);
        // For each state, the call that asks it or else the nearest state around it.
        let mut choosers: HashMap<StateIx, TokenStream> = HashMap::new();
        let walk = self.walk_states(&walk, &mut |unit, state| {
            let mut chooser = choosers.get(&unit.state(state).parent).cloned();
            let own =
                unit.first_transition(state, chooser.clone().unwrap_or(quote!(None)), |unit, trigger| match trigger {
                    Trigger::None if !on_event => Some(None),
                    Trigger::AnyEvent if on_event => Some(None),
                    Trigger::Events(events) if on_event && !events.is_empty() => {
                        let pattern = unit.interface.any_of(events);
                        Some(Some(quote!(matches!(event, #pattern))))
                    }
                    _ => None,
                });
            if let Some(own) = own {
                let method = unit.method(Owner::State(state), if on_event { "{} on event" } else { "{} transition" });
                unit.methods.push(quote!(#[inline] fn #method(#parameters) -> Option<#ty> { #own }));
                chooser = Some(quote!(self.#method(cx #argument)));
            }
            choosers.extend(chooser.clone().map(|chooser| (state, chooser)));
            let (place, is_innermost) = (count(places[state as usize]), unit.chart.children[state as usize].is_empty());
            chooser.filter(|_| is_innermost).map_or(quote!(), |chooser| quote!(chosen[#place] = #chooser;))
        });
        let walk = walk?;
        let choose = quote!(let chosen = &mut [None; #width]; #walk;);
        if self.chart.width <= 1 {
            return Some((choose, quote!(self.take_one(cx, chosen[0], watch))));
        }
        let filter = self.can_block().then(|| {
            quote!(for choice in chosen.iter_mut() {
                *choice = choice.filter(|&it| self.lets_through(cx, it));
            })
        });
        Some((quote!(#choose #filter conflicts::resolve(chosen, #ty::reach_of);), quote!(self.take(cx, chosen, watch))))
    }

    /// Takes an optional transition, whatever would block it.
    pub(super) fn take_now(&self, chosen: TokenStream) -> TokenStream {
        if self.chart.width > 1 {
            quote!(self.take(cx, &[#chosen], watch))
        } else {
            quote!(self.take(cx, #chosen, watch))
        }
    }

    /// The microstep. With parallel regions, all transitions leave before any acts, and all act before any enters.
    pub(super) fn take(&mut self) {
        let (behaviour, ty, context) = (self.behaviour, self.transition_type(), context());
        if behaviour.transitions.is_empty() {
            return;
        }
        let parts = behaviour.transitions.iter().zip(0..).map(|(transition, index)| {
            let domain = self.chart.domains[index as usize];
            let leave =
                domain.and_then(|domain| self.leave_inside(domain, quote!(Happening::Left))).unwrap_or_default();
            let (label, steps) = (self.label(Owner::Transition(index)), self.steps(&transition.steps));
            let enter = domain.map(|domain| self.descend(domain, &transition.targets, false)).unwrap_or_default();
            (self.transition(index), [leave, quote!(cx.note(Happening::Began, #label); #steps), enter])
        });
        let parts: Vec<(TokenStream, [TokenStream; 3])> = parts.collect();
        let arms = |phases: &[usize]| -> TokenStream {
            let arms = parts.iter().map(|(variant, code)| {
                let code = phases.iter().map(|&phase| &code[phase]);
                quote!(#variant => { #(#code)* })
            });
            quote!(match transition { #(#arms)* })
        };
        let (chosen, first, code) = if self.chart.width > 1 {
            let [leave, act, enter] = [0, 1, 2].map(|phase| arms(&[phase]));
            let code = quote! {
                for transition in chosen.iter().rev().flatten() { #leave }
                for transition in chosen.iter().flatten() { #act }
                for transition in chosen.iter().flatten() { #enter }
            };
            (quote!(&[Option<#ty>]), quote!(chosen.iter().flatten().next()), code)
        } else {
            (quote!(Option<#ty>), quote!(chosen), arms(&[0, 1, 2]))
        };
        let name = &behaviour.name;
        let filter = self.can_block().then(|| quote!(let chosen = chosen.filter(|&it| self.lets_through(cx, it));));
        let take_now = self.take_now(quote!(chosen));
        self.methods.push(quote! {
            /// False if there is none, or if it is blocked.
            #[inline]
            fn take_one(&mut self, #context, chosen: Option<#ty>, watch: &mut LoopWatch<'static>) -> Result<bool, Halt> {
                #filter
                #take_now
            }
            /// False if there was no transition to take.
            #[inline]
            fn take(&mut self, #context, chosen: #chosen, watch: &mut LoopWatch<'static>) -> Result<bool, Halt> {
                let Some(transition) = #first else { return Ok(false); };
                if !watch.allows(#name, transition.source_name()) { return Err(Halt::Looping); }
                #code
                Ok(true)
            }
        });
    }
}
