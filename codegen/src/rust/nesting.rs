//! Where a called behaviour keeps its state.
//!
//! That is inside its caller's struct. But `rustc` gives up on structs that nest about 128 deep, so a long chain of
//! calls is cut: the behaviour at the cut has an array in the agent, with an entry for each call path that reaches it.

use ethogram_runtime::internal::definition::{Behaviour, NodeIx, NodeKind};
use ethogram_runtime::internal::{call_path, key_of};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::interface::count;
use super::unit::{Face, Owner, Unit, hex};

/// It leaves most of `rustc`'s depth to the game's own types around an agent.
const MOST_NESTED: usize = 32;

/// For each behaviour, the call paths in order if it is at a cut, and otherwise none.
pub(super) fn cuts(behaviours: &[Behaviour]) -> Vec<Vec<u64>> {
    let mut nesting = vec![0; behaviours.len()];
    for (index, behaviour) in behaviours.iter().enumerate().rev() {
        let inside = calls(behaviour).map(|(_, called)| nesting[called] % MOST_NESTED);
        nesting[index] = 1 + inside.max().unwrap_or(0);
    }
    let is_cut = |index: usize| index > 0 && nesting[index] == MOST_NESTED;
    let mut paths = vec![Vec::new(); behaviours.len()];
    let Some(last_cut) = (0..behaviours.len()).rfind(|&index| is_cut(index)) else { return paths };

    paths[0].push(0);
    for (index, behaviour) in behaviours.iter().enumerate().take(last_cut + 1) {
        let mut own = std::mem::take(&mut paths[index]);
        for (node, called) in calls(behaviour).filter(|&(_, called)| called <= last_cut) {
            paths[called].extend(own.iter().map(|&path| call_path(path, key_of(node))));
        }
        if is_cut(index) {
            own.sort_unstable();
            paths[index] = own;
        }
    }
    paths
}

/// The id of each calling node, and the place of what it calls.
fn calls(behaviour: &Behaviour) -> impl Iterator<Item = (&str, usize)> {
    behaviour.nodes.iter().filter_map(|node| {
        let NodeKind::Call { behaviour, .. } = node.kind else { return None };
        Some((node.id.as_str(), behaviour as usize))
    })
}

pub(super) fn has_cuts(faces: &[Face]) -> bool {
    faces.iter().any(Face::is_cut)
}

/// The names of a behaviour's array, and of its list of call paths.
fn names(behaviour: usize) -> (Ident, Ident) {
    (format_ident!("behaviour_{behaviour}"), format_ident!("PATHS_{behaviour}"))
}

/// The struct that holds the arrays.
pub(super) fn items(faces: &[Face]) -> Option<TokenStream> {
    let mut fields = Vec::new();
    let mut firsts = Vec::new();
    let mut lists = Vec::new();
    let mut transfers = Vec::new();
    for (index, Face { ty, cut_paths, .. }) in faces.iter().enumerate().filter(|(_, face)| face.is_cut()) {
        let (array, list) = names(index);
        let length = count(cut_paths.len());
        let paths = cut_paths.iter().copied().map(hex);
        fields.push(quote!(#array: [#ty; #length]));
        firsts.push(quote!(#array: [#ty::new(); #length]));
        lists.push(quote!(const #list: &'static [u64] = &[#(#paths),*];));
        transfers.push(quote! {
            for (called, &path) in self.#array.iter_mut().zip(Self::#list) { called.transfer(transfer, path); }
        });
    }
    has_cuts(faces).then(|| {
        quote! {
            /// Behaviours that are called too deep to lie inside their callers, by call path.
            #[derive(Clone, Copy, Debug, PartialEq)]
            struct DeepCalls { #(#fields,)* }

            impl DeepCalls {
                #(#lists)*
                const fn new() -> Self { Self { #(#firsts,)* } }
                fn transfer(&mut self, transfer: &mut Transfer<'_>) { #(#transfers)* }
            }
        }
    })
}

impl Unit<'_> {
    /// Calls a method of the behaviour that a node calls, and binds its `answer`.
    pub fn ask_called(&mut self, node: NodeIx, method: TokenStream) -> TokenStream {
        self.inside_call(node, |called| quote!(let answer = #called.#method;))
    }

    /// Calls one that answers nothing.
    pub fn tell_called(&mut self, node: NodeIx, method: TokenStream) -> TokenStream {
        self.inside_call(node, |called| quote!(#called.#method;))
    }

    fn inside_call(&mut self, node: NodeIx, statement: impl FnOnce(TokenStream) -> TokenStream) -> TokenStream {
        let Some(behaviour) = self.behaviour.nodes[node as usize].kind.called() else { return quote!() };
        let label = self.label(Owner::Node(node));
        self.with_called(Owner::Node(node), behaviour, |_, called| {
            let statement = statement(called);
            quote!(let caller = cx.enter_call(#label); #statement cx.path = caller;)
        })
    }

    /// The statements that `with` makes from the state of the behaviour that a node calls.
    pub fn with_called(
        &mut self,
        owner: Owner,
        behaviour: u32,
        with: impl FnOnce(&mut Self, TokenStream) -> TokenStream,
    ) -> TokenStream {
        if !self.faces[behaviour as usize].is_cut() {
            let field = self.called_field(owner, behaviour);
            return with(self, field);
        }
        let (array, list) = names(behaviour as usize);
        let label = self.label(owner);
        let statements = with(self, quote!(called));
        // It works on a copy, since `cx` holds the array and is passed on.
        quote! {
            let entry = DeepCalls::#list.partition_point(|&path| path < basics::call_path(cx.path, #label.key));
            #[allow(unused_mut)]
            let mut called = cx.deep_calls.#array[entry];
            #statements
            cx.deep_calls.#array[entry] = called;
        }
    }
}
