//! The one `Agent` of a cast: an enum of its members' own.
//!
//! Its methods are read off theirs, so that the agent of a cast and that of one behaviour cannot drift apart.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, ImplItem, ImplItemFn, Item, Pat, ReturnType, Type, Visibility};

use super::Member;
use crate::rust::interface::count;
use crate::rust::names::doc;
use crate::rust::prune::{item_name, names_in};

pub(super) fn items(members: &[Member<'_>]) -> TokenStream {
    let variants: Vec<&Ident> = members.iter().map(|member| &member.variant).collect();
    let modules: Vec<&Ident> = members.iter().map(|member| &member.module).collect();
    let names: Vec<&String> = members.iter().map(|member| &member.definition.behaviours[0].name).collect();
    let docs = names.iter().map(|name| doc(&format!("It runs “{name}”."), ""));
    let length = count(members.len());
    let methods = common_methods(members).into_iter().map(|method| delegate(method, &variants));
    let iterator = any_iterator(&variants);
    let making = making(members);
    quote! {
        /// One running instance of any of the behaviours. Match on it to reach a behaviour's own variables.
        ///
        /// It is plain data: a copy carries on exactly as the original does.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Agent { #(#docs #variants(behaviours::#modules::Agent),)* }

        impl Agent {
            /// The name of every behaviour, the project's main one first.
            pub const BEHAVIOURS: [&'static str; #length] = [#(#names),*];

            #making

            /// The name of the behaviour that it runs.
            pub const fn behaviour_name(&self) -> &'static str {
                match self { #(Self::#variants(_) => #names,)* }
            }

            #(#methods)*
        }

        #(impl From<behaviours::#modules::Agent> for Agent {
            fn from(agent: behaviours::#modules::Agent) -> Self { Self::#variants(agent) }
        })*

        #iterator
    }
}

/// Each member has a function of its own, since a debug build gives every arm of a `match` its own room on the stack.
fn making(members: &[Member<'_>]) -> TokenStream {
    let makers = members.iter().map(|Member { definition, module, variant, .. }| {
        let name = &definition.behaviours[0].name;
        quote!(#name => |variant, seed| behaviours::#module::Agent::with_variant(variant, seed).map(Self::#variant),)
    });
    let restorers = members.iter().map(|Member { module, variant, .. }| {
        quote!(|bytes, report| behaviours::#module::Agent::restore_reporting(bytes, report).map(Self::#variant))
    });
    let modules = members.iter().map(|member| &member.module);
    let length = count(members.len());
    quote! {
        /// An agent of a behaviour, with the values of one of its variants. A blank name is no variant.
        ///
        /// It begins on its first tick, and its random choices follow from the seed.
        pub fn new(behaviour: &str, variant: &str, seed: u64) -> Result<Self, UnknownName> {
            let make: fn(&str, u64) -> Result<Self, UnknownName> = match behaviour {
                #(#makers)*
                _ => return Err(UnknownName::of_behaviour(behaviour)),
            };
            make(variant, seed)
        }

        /// An agent that carries on as the saved one would have. The bytes say which behaviour it runs.
        pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
            Self::restore_reporting(bytes, &mut |_| {})
        }

        /// Like [`restore`](Self::restore), and tells of each thing that is not carried over a patch.
        pub fn restore_reporting(bytes: &[u8], report: &mut dyn FnMut(Loss<'_>)) -> Result<Self, RestoreError> {
            type Restorer = fn(&[u8], &mut dyn FnMut(Loss<'_>)) -> Result<Agent, RestoreError>;
            let restorers: [Restorer; #length] = [#(#restorers),*];
            let outlines = [#(&behaviours::#modules::Agent::OUTLINE),*];
            let saved = save::Saved::open_save(bytes)?;
            restorers[restoring::owner_among(outlines.iter().map(|outline| outline.kinship_with(saved)))?](bytes, report)
        }
    }
}

/// The public methods of a member's `Agent` whose signatures would mean the same in any other member.
fn portable_methods<'a>(member: &'a Member<'_>) -> Vec<&'a ImplItemFn> {
    let own_types: Vec<String> = member.items.iter().filter_map(item_name).map(|(name, _)| name.to_string()).collect();
    let blocks = member.items.iter().filter_map(|item| match item {
        Item::Impl(block) if block.trait_.is_none() && block.self_ty.to_token_stream().to_string() == "Agent" => {
            Some(block)
        }
        _ => None,
    });
    let methods = blocks.flat_map(|block| &block.items).filter_map(|item| match item {
        ImplItem::Fn(method) if matches!(method.vis, Visibility::Public(_)) => Some(method),
        _ => None,
    });
    let is_portable = |method: &&ImplItemFn| {
        let typed = method.sig.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(&typed.ty),
            FnArg::Receiver(_) => None,
        });
        let output = &method.sig.output;
        let types = names_in(&quote!(#(#typed)* #output));
        method.sig.receiver().is_some_and(|receiver| receiver.reference.is_some())
            && !member.own_accessors.contains(&method.sig.ident.to_string())
            && !types.contains("Self")
            && !own_types.iter().any(|own| own.starts_with(char::is_uppercase) && types.contains(own))
    };
    methods.filter(is_portable).collect()
}

/// Those that every member has.
fn common_methods<'a>(members: &'a [Member<'_>]) -> Vec<&'a ImplItemFn> {
    let mut owners: HashMap<String, usize> = HashMap::new();
    for method in members.iter().flat_map(portable_methods) {
        *owners.entry(method.sig.ident.to_string()).or_default() += 1;
    }
    let mut methods = portable_methods(&members[0]);
    methods.retain(|method| owners[&method.sig.ident.to_string()] == members.len());
    methods
}

fn delegate(method: &ImplItemFn, variants: &[&Ident]) -> TokenStream {
    let mut signature = method.sig.clone();
    // It may be constant in only some of the members.
    signature.constness = None;
    let mut arguments = Vec::new();
    for input in &mut signature.inputs {
        if let FnArg::Typed(typed) = input {
            let name = match &*typed.pat {
                Pat::Ident(pattern) => pattern.ident.clone(),
                _ => format_ident!("argument_{}", arguments.len()),
            };
            *typed.pat = syn::parse_quote!(#name);
            arguments.push(name);
        }
    }
    let name = &signature.ident;
    let call = quote!(own.#name(#(#arguments),*));
    let gives_iterator = matches!(&signature.output, ReturnType::Type(_, ty) if matches!(**ty, Type::ImplTrait(_)));
    let arms = variants.iter().map(|variant| match gives_iterator {
        true => quote!(Self::#variant(own) => AnyIterator::#variant(#call),),
        false => quote!(Self::#variant(own) => #call,),
    });
    let attributes = &method.attrs;
    quote!(#(#attributes)* pub #signature { match self { #(#arms)* } })
}

/// Each member's iterator has a type of its own. This is pruned afterwards if no method gives one.
fn any_iterator(variants: &[&Ident]) -> TokenStream {
    let types: Vec<Ident> = (0..variants.len()).map(|place| format_ident!("I{place}")).collect();
    quote! {
        enum AnyIterator<#(#types),*> { #(#variants(#types),)* }

        impl<T, #(#types: Iterator<Item = T>),*> Iterator for AnyIterator<#(#types),*> {
            type Item = T;
            fn next(&mut self) -> Option<T> { match self { #(Self::#variants(own) => own.next(),)* } }
        }
    }
}
