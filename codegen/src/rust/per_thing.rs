//! The agent's variables that have a value for each other thing, as Rust.

use ethogram_runtime::internal::definition::{ExprIx, PerThing, Variable};
use ethogram_runtime::internal::{StartingValue, starting_value};
use ethogram_runtime::{Type, Value};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::fields::{Contents, Field, Stored};
use super::interface::{Interface, count, number};
use super::names::{Names, doc};
use super::size::Size;
use super::unit::{Unit, hex};

pub(super) fn size(per_thing: PerThing) -> Size {
    Size::of::<u32>().times(per_thing.words())
}

impl Interface<'_> {
    pub(super) fn per_thing_field(
        &self,
        variable: &Variable,
        per_thing: PerThing,
        name: &Ident,
        declared: TokenStream,
    ) -> Field {
        let words = count(per_thing.words());
        let ty = self.ty(variable.ty);
        let start = self.starting_value(variable);
        let clamped = self.clamped(quote!(value), variable.ty, variable.range);
        let conform = quote!(&|words| <#ty as Words>::from_words(words).map(|value| #clamped.to_words()));
        Field {
            name: name.clone(),
            doc: doc(&format!("“{}”, for each thing.", variable.name), &variable.note),
            contents: Contents::new(
                quote!(by_thing::ByThing<[u32; #words]>),
                quote!(by_thing::ByThing([0; #words])),
                size(per_thing),
            ),
            stored: Stored::By(quote!(self.#name.transfer_entries(transfer, #declared, #start, #conform);)),
        }
    }

    fn starting_value(&self, variable: &Variable) -> TokenStream {
        match starting_value(self.definition, variable) {
            StartingValue::Whole(whole) => {
                let whole = self.constant(Type::Whole, Value::Whole(whole));
                quote!(by_thing::StartingValue::Whole(#whole))
            }
            StartingValue::Number(number) => {
                let number = self.constant(Type::Number, Value::Number(number));
                quote!(by_thing::StartingValue::Number(#number))
            }
            StartingValue::Other(words) => {
                let words = words.map(hex);
                quote!(by_thing::StartingValue::Other([#(#words),*]))
            }
        }
    }

    /// The value for the words that an entry may have.
    pub(super) fn entry_value(&self, variable: &Variable, words: TokenStream) -> TokenStream {
        let ty = self.ty(variable.ty);
        let initial = self.initial(variable);
        self.clamped(
            quote!(#words.and_then(<#ty as Words>::from_words).unwrap_or(#initial)),
            variable.ty,
            variable.range,
        )
    }

    /// What a game reads and sets it by.
    pub(super) fn per_thing_accessors(
        &self,
        variable: &Variable,
        place: &TokenStream,
        names: &mut Names,
    ) -> TokenStream {
        let name = &variable.name;
        let get = names.snake(name);
        let set = names.snake(&format!("set {name}"));
        let list = names.snake(&format!("{name} by thing"));
        let reads = doc(&format!("The value of “{name}” for a thing."), "");
        let lists =
            doc(&format!("The things for which “{name}” has been set, from the one that was set longest ago."), "");
        let sets = doc(
            &format!("Sets “{name}” for a thing."),
            "It is false, and changes nothing, if another thing's value would have to be forgotten.",
        );
        let ty = self.ty(variable.ty);
        let read = self.entry_value(variable, quote!(#place.value_for(Some(thing))));
        let conformed = self.conformed(quote!(value), variable.ty, variable.range);
        let start = self.starting_value(variable);
        quote! {
            #reads pub fn #get(&self, thing: Thing) -> #ty { #read }
            #lists pub fn #list(&self) -> impl Iterator<Item = (Thing, #ty)> + '_ {
                (0..#place.kept()).map(|place| #place.entry_at(place).0).map(|thing| (thing, self.#get(thing)))
            }
            #sets #[must_use] pub fn #set(&mut self, thing: Thing, value: #ty) -> bool {
                let words = <#ty as Words>::to_words(&#conformed);
                !#place.would_forget(thing, words, #start) && !#place.remember(Some(thing), words, #start)
            }
        }
    }
}

impl Unit<'_> {
    pub(super) fn read_entry(&mut self, variable: u32, thing: ExprIx) -> TokenStream {
        let name = &self.interface.variables[variable as usize];
        let thing = self.expr(thing);
        let variable = &self.interface.definition.agent.variables[variable as usize];
        self.interface.entry_value(variable, quote!(cx.variables.#name.value_for(#thing)))
    }

    /// Moves on each value that the agent's variables keep.
    pub(super) fn rates_by_thing(&mut self) -> TokenStream {
        let mut code = TokenStream::new();
        for (variable, field) in self.interface.definition.agent.variables.iter().zip(&self.interface.variables) {
            let Some(rate) = variable.per_thing.and_then(|per_thing| per_thing.rate) else { continue };
            let per_second = self.rate(rate, quote!(cx.variables.#field.rate_at(place)));
            let [least, most] = variable.bounds().map(number);
            code.extend(quote! {
                for place in 0..cx.variables.#field.kept() {
                    #[allow(unused_variables)]
                    let it = cx.variables.#field.entry_at(place).0;
                    let per_second = #per_second;
                    cx.variables.#field.accrue_entry(place, per_second, elapsed_ms, [#least, #most]);
                }
            });
        }
        code
    }

    /// `value` is within the variable's range already.
    pub(super) fn assign_entry(&mut self, variable: u32, thing: ExprIx, value: TokenStream) -> TokenStream {
        let field = &self.interface.variables[variable as usize];
        let variable = &self.interface.definition.agent.variables[variable as usize];
        let name = &variable.name;
        let ty = self.interface.ty(variable.ty);
        let thing = self.expr(thing);
        let start = self.interface.starting_value(variable);
        quote! {
            let entry_value: #ty = #value;
            let entry_thing = #thing;
            if cx.variables.#field.remember(entry_thing, entry_value.to_words(), #start) {
                cx.game.fault(Fault::VariableFull { variable: #name, capacity: cx.variables.#field.room() });
            }
        }
    }
}
