//! Several behaviours as one file. Each keeps the code of its own export, in a module, and they share the rest.

mod any_agent;
mod common;

use std::collections::HashSet;

use ethogram_runtime::Program;
use ethogram_runtime::internal::definition::Definition;
use ethogram_runtime::internal::table::TeamTable;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Item, ItemImpl};

use super::names::{Names, doc};
use super::prune::{item_name, names_in};
use super::table::coordinator;
use super::{OwnCode, PortableModules, common_code, file_text, parse};
use crate::stack::with_large_stack;
use crate::unusable::Unusable;

/// The copies of the largest agent that a debug build adds in passing one through the enum.
const ENUM_COPIES: usize = 3;

/// One behaviour's module.
struct Member<'a> {
    definition: &'a Definition,
    module: Ident,
    /// Of the enum `Agent`.
    variant: Ident,
    items: Vec<Item>,
    /// The methods of its `Agent` that are for the behaviour's own variables.
    own_accessors: HashSet<String>,
}

/// The programs must come from one project, and there must be at least one.
pub(crate) fn export(programs: &[Program], adapter: bool) -> Result<String, Unusable> {
    with_large_stack(|| {
        let merged = common::merged(programs);
        let definitions: Vec<Definition> = programs.iter().map(|program| common::padded(program, &merged)).collect();
        let shared = common::interface(&merged, programs, adapter);
        let mut names = Names::default();
        let variants: Vec<Ident> = programs.iter().map(|program| names.camel(program.name())).collect();
        let tables = definitions.iter().zip(&variants).filter_map(|(it, variant)| Some((TeamTable::of(it)?, variant)));
        let mut common = common_code(&shared);
        common.extend(coordinator::of_cast(tables.collect()));
        let common_items = parse(common.clone()).items;
        let portable = PortableModules::parse(true);

        let mut modules = Names::default();
        let mut impls = CommonImpls::default();
        let mut members = Vec::new();
        for (definition, variant) in definitions.iter().zip(variants) {
            let (interface, types) = common::interface_of_member(definition, &shared);
            let mut own = OwnCode::of(&interface, types);
            own.footprint.stack += ENUM_COPIES * own.footprint.agent;
            own.check_stack(definition)?;
            let mut items = parse(own.code).items;
            portable.liveness(&[&items, &common_items]).prune(&mut items);
            impls.take_from(&mut items);
            let name = &definition.behaviours[0].name;
            members.push(Member {
                definition,
                module: modules.snake(name),
                variant,
                items,
                own_accessors: own.own_accessors,
            });
        }
        let agent = any_agent::items(&members);
        let modules = members.iter().map(module);
        let impls = impls.kept;
        let code = quote! {
            #common
            #agent
            #(#impls)*

            /// A module for each behaviour, with an `Agent` that runs only that one.
            pub mod behaviours { #(#modules)* }
        };
        Ok(file_text(code, adapter))
    })
}

fn module(Member { definition, module, items, .. }: &Member<'_>) -> TokenStream {
    let doc = doc(&format!("“{}”.", definition.behaviours[0].name), "");
    quote!(#doc pub mod #module { use super::super::*; #(#items)* })
}

/// Implementations of a shared trait for a shared type. Every member that needs one writes it alike, and Rust allows one.
#[derive(Default)]
struct CommonImpls {
    kept: Vec<ItemImpl>,
}

impl CommonImpls {
    fn take_from(&mut self, items: &mut Vec<Item>) {
        let declared: HashSet<String> = items.iter().filter_map(item_name).map(|(name, _)| name.to_string()).collect();
        items.retain(|item| {
            let Item::Impl(block) = item else { return true };
            let Some(heading) = heading(block) else { return true };
            if !names_in(&heading).is_disjoint(&declared) {
                return true;
            }
            let text = heading.to_string();
            if !self.kept.iter().filter_map(self::heading).any(|other| other.to_string() == text) {
                self.kept.push(block.clone());
            }
            false
        });
    }
}

/// The trait and the type, if it implements a trait.
fn heading(block: &ItemImpl) -> Option<TokenStream> {
    let (_, implemented, _) = block.trait_.as_ref()?;
    let ty = block.self_ty.to_token_stream();
    Some(quote!(#implemented for #ty))
}
