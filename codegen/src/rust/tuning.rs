//! A generated agent's variant, and the parameters that follow it.

use ethogram_runtime::Value;
use ethogram_runtime::internal::definition::{Behaviour, NodeKind, VariableRef};
use proc_macro2::TokenStream;
use quote::quote;

use super::interface::{Interface, count};
use super::unit::{Face, Owner, Unit};

/// The members of `Agent` that are written here.
pub(super) const RESERVED: &str =
    "with_variant variant_name switch_variant reset_parameter follow_variant transfer_tuning";

/// The field of `Agent` as it is declared and as it starts, if it needs one.
pub(super) fn field(interface: &Interface<'_>) -> Option<[TokenStream; 2]> {
    let words = interface.definition.behaviours[0].tuning_words();
    let length = count(words);
    (words > 0).then(|| [quote!(tuning: [u32; #length]), quote!(tuning: [0; #length])])
}

/// What a setter of `Agent` does besides, if it is a parameter's.
pub(super) fn note_set(interface: &Interface<'_>, variable: VariableRef) -> Option<TokenStream> {
    let mut parameters = interface.definition.behaviours[0].all_parameters();
    let place = count(parameters.position(|number| VariableRef::Local(number) == variable)?);
    Some(quote!(tuning::mark_parameter(&mut self.tuning, #place, true);))
}

/// The last step of a save or a restore, once the variables have been through it.
pub(super) fn transfer(interface: &Interface<'_>) -> Option<TokenStream> {
    field(interface).map(|_| quote!(self.transfer_tuning(transfer);))
}

/// Every agent has the same methods, so that a game still builds when the last variant is deleted.
pub(super) fn items(interface: &Interface<'_>, face: &Face) -> TokenStream {
    let main = &interface.definition.behaviours[0];
    let names = main.variants.iter().map(|variant| &variant.name);
    let is_tuned = main.tuning_words() > 0;
    let name = match is_tuned {
        true => quote!(tuning::chosen_variant(&self.tuning).map_or("", |place| Self::VARIANTS[place])),
        false => quote!(""),
    };
    let switch = is_tuned.then(|| quote!(tuning::choose_variant(&mut self.tuning, place); self.follow_variant();));
    let place = if is_tuned { quote!(place) } else { quote!(_: Option<usize>) };
    let known = known_names(main);
    let reset = reset(main);
    let private = is_tuned.then(|| [follow(interface, face), transfer_method(interface, face)]).into_iter().flatten();
    quote! {
        impl Agent {
            /// The names of its behaviour's variants.
            pub const VARIANTS: &'static [&'static str] = &[#(#names),*];

            /// Like [`new`](Self::new), with the values that a variant gives to its parameters. A blank name is no variant.
            pub fn with_variant(variant: &str, seed: u64) -> Result<Self, UnknownName> {
                let mut agent = Self::new(seed);
                agent.switch_variant(variant)?;
                Ok(agent)
            }

            /// The name of its variant, which is blank if it has none.
            pub fn variant_name(&self) -> &'static str { #name }

            /// Takes another variant, or with a blank name none. It runs on, and the parameters that were set stay set.
            pub fn switch_variant(&mut self, variant: &str) -> Result<(), UnknownName> {
                let #place = match variant {
                    "" => None,
                    #known
                    _ => return Err(UnknownName::of_variant(variant)),
                };
                #switch
                Ok(())
            }

            /// Has a parameter that was set follow its variant and its default again. False if there is no such parameter.
            #[must_use]
            #reset

            #(#private)*
        }
    }
}

/// An arm for each name. A present name hides a former one.
fn known_names(main: &Behaviour) -> TokenStream {
    let variants = || main.variants.iter().enumerate();
    let present = variants().map(|(place, variant)| (&variant.name, place));
    let former = variants().flat_map(|(place, variant)| variant.formerly.iter().map(move |name| (name, place)));
    let mut seen = std::collections::HashSet::from([""]);
    let arm = |(name, place)| {
        let place = count(place);
        quote!(#name => Some(#place),)
    };
    present.chain(former).filter(|(name, _)| seen.insert(name.as_str())).map(arm).collect()
}

fn reset(main: &Behaviour) -> TokenStream {
    let names: Vec<_> = main.all_parameters().map(|number| &main.scope.variables[number as usize].name).collect();
    if names.is_empty() {
        return quote!(
            pub fn reset_parameter(&mut self, _name: &str) -> bool {
                false
            }
        );
    }
    quote! {
        pub fn reset_parameter(&mut self, name: &str) -> bool {
            let Some(place) = [#(#names),*].iter().position(|known| *known == name) else { return false; };
            tuning::mark_parameter(&mut self.tuning, place, false);
            self.follow_variant();
            true
        }
    }
}

fn follow(interface: &Interface<'_>, face: &Face) -> TokenStream {
    let main = &interface.definition.behaviours[0];
    let statements = main.all_parameters().enumerate().map(|(place, number)| {
        let ty = main.scope.variables[number as usize].ty;
        let default = main.tuned_value(None, number);
        let values = main.variants.iter().map(|variant| main.tuned_value(Some(variant), number)).enumerate();
        let differing = values.filter(|(_, value)| *value != default);
        let (variants, values): (Vec<_>, Vec<_>) =
            differing.map(|(variant, value)| (count(variant), interface.constant(ty, value))).unzip();
        let otherwise = interface.constant(ty, default);
        let chosen = quote!(tuning::chosen_variant(&self.tuning));
        let value = match default {
            _ if variants.is_empty() => otherwise,
            Value::YesNo(yes) => {
                let not = yes.then(|| quote!(!));
                quote!(#not matches!(#chosen, #(Some(#variants))|*))
            }
            _ => quote!(match #chosen { #(Some(#variants) => #values,)* _ => #otherwise }),
        };
        let field = &face.variables[number as usize];
        let place = count(place);
        quote!(if !tuning::is_parameter_set(&self.tuning, #place) { self.main.#field = #value; })
    });
    quote!(fn follow_variant(&mut self) { #(#statements)* })
}

fn transfer_method(interface: &Interface<'_>, face: &Face) -> TokenStream {
    let main = &interface.definition.behaviours[0];
    let ids = main.variants.iter().map(|variant| &variant.id);
    let declarations = interface.definition.declarations(Some(main));
    let mut told = TokenStream::new();
    let mut guessed = TokenStream::new();
    for (place, number) in main.all_parameters().enumerate() {
        let place = count(place);
        let parameter = &main.scope.variables[number as usize];
        let declared = super::saving::declared(&declarations[number as usize]);
        let ty = interface.ty(parameter.ty);
        let if_known = quote!(&|words| <#ty as Words>::from_words(words).map(|_| words));
        told.extend(quote!(tuning::transfer_mark(&mut self.tuning, transfer, #place, #declared, #if_known);));
        let field = &face.variables[number as usize];
        let default = interface.initial(parameter);
        guessed.extend(quote!(tuning::mark_parameter(&mut self.tuning, #place, self.main.#field != #default);));
    }
    quote! {
        /// Where a save does not say which parameters were set, those that differ from their defaults were.
        fn transfer_tuning(&mut self, transfer: &mut Transfer<'_>) {
            if tuning::transfer_variant(&mut self.tuning, transfer, &[#(#ids),*]) { #told } else { #guessed }
            self.follow_variant();
        }
    }
}

impl Unit<'_> {
    /// After a restore, a call that gives a parameter no value has its present default.
    pub fn follow_defaults(&mut self) -> TokenStream {
        let mut statements = TokenStream::new();
        for (node, number) in self.behaviour.nodes.iter().zip(0..) {
            let NodeKind::Call { behaviour, arguments, .. } = &node.kind else { continue };
            let called = &self.interface.definition.behaviours[*behaviour as usize];
            let face = &self.faces[*behaviour as usize];
            for parameter in self.behaviour.defaults_left(called, arguments).into_iter().filter(|_| !face.is_cut()) {
                let state = self.called_field(Owner::Node(number), *behaviour);
                let field = &face.variables[parameter as usize];
                let default = self.interface.initial(&called.scope.variables[parameter as usize]);
                statements.extend(quote!(#state.#field = #default;));
            }
        }
        statements
    }
}
