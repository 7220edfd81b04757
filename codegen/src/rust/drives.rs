//! A set of drives as constant tables for the shared arbiter, and the methods through which that reaches the game.

use std::fmt::Debug;

use ethogram_runtime::Type;
use ethogram_runtime::internal::arbitration::ArbiterLayout;
use ethogram_runtime::internal::definition::{ExprIx, NodeIx, Role, VariableRef};
use ethogram_runtime::internal::heard_in;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::fields::{Contents, Stored};
use super::interface::count;
use super::size::Size;
use super::unit::{Owner, Unit, context};

/// The tables hold only numbers, options and plain enums, whose debug form is Rust.
fn literal(value: &impl Debug) -> TokenStream {
    format!("{value:?}").parse().unwrap_or_default()
}

fn number(index: u32) -> Literal {
    Literal::u32_unsuffixed(index)
}

/// Each method is a match on a number, however few its arms.
fn tolerant() -> TokenStream {
    quote!(#[allow(clippy::single_match, clippy::match_single_binding)])
}

impl Unit<'_> {
    /// A call of one of the arbiter's methods.
    pub(super) fn arbitrate(&mut self, method: TokenStream) -> TokenStream {
        let engine = self.type_name(Owner::Node(0), "{} engine");
        quote!(arbiter::Arbiter::new(Self::SOCIETY, &mut #engine { own: self, cx }).#method();)
    }

    /// Adds the tables, the words and the engine.
    pub(super) fn arbiter(&mut self) {
        let Some(layout) = ArbiterLayout::of(self.behaviour) else { return };
        let (society, size, root) = (layout.society(), count(layout.size()), Owner::Node(0));
        let contents = Contents::new(quote!([u32; #size]), quote!([0; #size]), Size::of::<u32>().times(layout.size()));
        let words = self.named_field(root, "arbiter", Stored::Arbiter, contents);
        let (cells, needs, views) = (literal(&society.cells), literal(&society.needs), literal(&society.views));
        let (ranks, entries) = (literal(&society.ranks), count(society.entries));
        let (reading, acting) = (self.reading(), self.acting());
        self.methods.push(quote! {
            const SOCIETY: society::Society<'static> = {
                use self::society::{Aim, Amount::*, Cell, Duty::*, Need, Style::*, View};
                society::Society { cells: &#cells, needs: &#needs, views: &#views, ranks: &#ranks, entries: #entries }
            };
            fn words(&self) -> &[u32] { &#words }
            fn words_mut(&mut self) -> &mut [u32] { &mut #words }
            #reading
            #acting
        });
        let (ty, engine, reader) =
            (&self.faces[self.index].ty, self.type_name(root, "{} engine"), self.type_name(root, "{} reader"));
        let reads = quote! {
            fn words(&self) -> &[u32] { self.own.words() }
            fn number(&mut self, expression: u32, it: Option<Thing>) -> f32 { self.own.number(self.cx, expression, it.unwrap_or(Thing(0))) }
        };
        let listening = self.listening();
        let protecting = self.protecting();
        self.items.push(quote! {
            /// What the arbiter reaches the behaviour and the game through.
            struct #engine<'r, 'a, G, O> { own: &'r mut #ty, cx: &'r mut Tick<'a, G, O> }

            /// What it reaches them through while a list is being read.
            struct #reader<'r, 'a, G, O> { own: &'r #ty, cx: &'r Tick<'a, G, O> }

            impl<G: Game, O: Observer> society::Reader for #engine<'_, '_, G, O> { #reads }
            impl<G: Game, O: Observer> society::Reader for #reader<'_, '_, G, O> { #reads }

            impl<G: Game, O: Observer> society::Engine for #engine<'_, '_, G, O> {
                fn words_mut(&mut self) -> &mut [u32] { self.own.words_mut() }
                fn now(&self) -> u64 { self.cx.now }
                fn has_come(&self, time: u64) -> bool { self.cx.has_come(time) }
                fn vector(&mut self, expression: u32) -> [f32; 3] { self.own.vector(self.cx, expression) }
                fn survey(&mut self, things: u32, visit: society::Visitor<'_>) { self.own.survey(self.cx, things, visit); }
                fn set_thing(&mut self, variable: u32, thing: Option<Thing>) { self.own.set_thing(variable, thing); }
                fn set_vector(&mut self, variable: u32, value: [f32; 3]) { self.own.set_vector(variable, value); }
                fn run(&mut self, node: u32, begin: bool) -> Status { self.own.run(self.cx, node, begin) }
                fn stop(&mut self, node: u32) { self.own.leave(self.cx, node); }
                fn report(&mut self, node: u32, happening: Happening) { self.own.report(self.cx, node, happening); }
                fn overflow(&mut self, generator: u32) { self.own.overflow(self.cx, generator); }
                fn flow(&mut self) -> &mut flow::Flow { &mut self.cx.scene.flow }
                #listening
                #protecting
            }
        });
    }

    /// The engine's methods for urgencies and conditions that keep events, if any does.
    fn listening(&mut self) -> Option<TokenStream> {
        let listeners = self.behaviour.listeners().into_iter().map(|expr| (expr, heard_in(self.scope, Some(expr))));
        let arms: Vec<TokenStream> = listeners
            .filter(|(_, kinds)| !kinds.is_empty())
            .map(|(expr, kinds)| quote!(#expr => &[#(#kinds),*],))
            .collect();
        if arms.is_empty() {
            return None;
        }
        let ty = &self.faces[self.index].ty;
        self.methods.push(
            quote!(fn kinds_heard(expression: u32) -> &'static [u32] { match expression { #(#arms)* _ => &[] } }),
        );
        let listener =
            quote!(reaction::Listener { holder: self.cx.path ^ key, kinds: #ty::kinds_heard(expression), floor });
        Some(quote! {
            fn listens(&self, expression: u32) -> bool { !#ty::kinds_heard(expression).is_empty() }
            fn judge(&mut self, expression: u32, key: u64, floor: f32) -> f32 {
                let listener = #listener;
                if listener.kinds.is_empty() { return self.own.number(self.cx, expression, Thing(0)); }
                listener.judge(self.cx, |cx| self.own.number(cx, expression, Thing(0)))
            }
            fn attend(&mut self, expression: u32, key: u64, floor: f32) {
                let listener = #listener;
                listener.attend(self.cx, |cx| self.own.number(cx, expression, Thing(0)));
            }
            fn go_under(&mut self, key: u64) {
                let holder = self.cx.path ^ key;
                reaction::Reacting::go_under(self.cx, holder);
            }
            fn come_out(&mut self, key: u64, goes_on: bool) {
                let holder = self.cx.path ^ key;
                reaction::Reacting::come_out(self.cx, holder, goes_on);
            }
        })
    }

    /// The engine's methods for work that cannot be interrupted, if there is any.
    fn protecting(&mut self) -> Option<TokenStream> {
        if !self.traits.whole.protects {
            return None;
        }
        let behaviour = self.behaviour;
        let work = (0..behaviour.nodes.len() as NodeIx).filter(|&node| behaviour.task(node).is_none());
        let arms: TokenStream =
            work.filter_map(|node| self.is_protected(node).map(|test| quote!(#node => #test,))).collect();
        let context = context();
        self.methods.push(
            quote!(fn work_is_protected(&mut self, #context, node: u32) -> bool { match node { #arms _ => false } }),
        );
        Some(quote! {
            fn protects(&self) -> bool { true }
            fn is_protected(&mut self, node: u32) -> bool { self.own.work_is_protected(self.cx, node) }
            fn run_protected(&mut self, node: u32) -> Status {
                let was_blocking = core::mem::replace(&mut self.cx.is_blocking, true);
                let status = self.own.run(self.cx, node, false);
                self.cx.is_blocking = was_blocking;
                status
            }
        })
    }

    fn arms(&mut self, expressions: &[ExprIx], wrap: impl Fn(Type, TokenStream) -> TokenStream) -> TokenStream {
        let arm = |&expr: &ExprIx| {
            let (place, code) = (number(expr), wrap(self.scope.expressions[expr as usize].ty, self.expr(expr)));
            quote!(#place => #code,)
        };
        expressions.iter().map(arm).collect()
    }

    fn reading(&mut self) -> TokenStream {
        let [mut lists, mut vectors, mut numbers] = [Vec::new(), Vec::new(), Vec::new()];
        for [own_lists, own_vectors, own_numbers] in self.behaviour.tasks().map(|task| task.expressions()) {
            lists.extend(own_lists);
            vectors.extend(own_vectors);
            numbers.extend(own_numbers);
        }
        let numbers = self.arms(&numbers, |ty, code| match ty {
            Type::YesNo => quote!(f32::from(#code)),
            Type::Whole => quote!(maths::to_number(#code)),
            _ => code,
        });
        let vectors =
            self.arms(&vectors, |ty, code| if ty == Type::Position { code } else { quote!([#code, 0.0, 0.0]) });
        let reader = self.type_name(Owner::Node(0), "{} reader");
        let lists =
            self.arms(&lists, |_, list| quote!(_ = #list.all(|thing| visit(&mut #reader { own: self, cx }, thing))));
        let (tolerant, shared) = (tolerant(), quote!(cx: &Tick<'_, impl Game, impl Observer>));
        quote! {
            #tolerant fn number(&self, #shared, expression: u32, it: Thing) -> f32 { match expression { #numbers _ => 0.0 } }
            #tolerant fn vector(&self, #shared, expression: u32) -> [f32; 3] { match expression { #vectors _ => [0.0; 3] } }
            #tolerant fn survey(&self, #shared, things: u32, visit: society::Visitor<'_>) { match things { #lists _ => {} } }
        }
    }

    fn acting(&mut self) -> TokenStream {
        let [mut things, mut vectors, mut run, mut stop, mut report, mut overflow] =
            [(); 6].map(|()| TokenStream::new());
        let variables: std::collections::BTreeSet<u32> =
            self.behaviour.tasks().flat_map(|task| task.variables()).collect();
        for index in variables {
            let ((field, variable), index) = (self.variable(VariableRef::Local(index)), number(index));
            match variable.ty {
                Type::Thing => things.extend(quote!(#index => #field = thing,)),
                Type::Position => vectors.extend(quote!(#index => #field = value,)),
                _ => vectors.extend(quote!(#index => #field = value[0],)),
            }
        }
        for (node, index) in self.behaviour.nodes.iter().zip(0 as NodeIx..).skip(1) {
            let (place, owner) = (number(index), Owner::Node(index));
            let Some(task) = node.kind.task() else {
                let (tick, halt) = (self.status_of(index, quote!(begin)), self.stop_node(index));
                run.extend(quote!(#place => #tick,));
                stop.extend(halt.map(|halt| quote!(#place => { #halt })));
                continue;
            };
            let (label, began) = (self.label(owner), self.note_beginning(owner));
            let began = began.map(|began| quote!(if happening == Happening::Began { #began }));
            report.extend(quote!(#place => { #began cx.note(happening, #label) }));
            if matches!(task.role, Role::Generator { .. }) {
                let (drive, capacity) = (&node.name, count(task.children.len()));
                overflow.extend(
                    quote!(#place => cx.game.fault(Fault::TooManyGoals { drive: #drive, capacity: #capacity }),),
                );
            }
        }
        let (tolerant, context) = (tolerant(), context());
        quote! {
            #tolerant fn set_thing(&mut self, variable: u32, thing: Option<Thing>) { match variable { #things _ => {} } }
            #tolerant fn set_vector(&mut self, variable: u32, value: [f32; 3]) { match variable { #vectors _ => {} } }
            #tolerant fn run(&mut self, #context, node: u32, begin: bool) -> Status { match node { #run _ => Status::Failure } }
            #tolerant fn leave(&mut self, #context, node: u32) { match node { #stop _ => {} } }
            #[inline]
            #tolerant fn report(&mut self, #context, node: u32, happening: Happening) { match node { #report _ => {} } }
            #tolerant fn overflow(&mut self, #context, generator: u32) { match generator { #overflow _ => {} } }
        }
    }
}
