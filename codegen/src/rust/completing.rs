//! Starts what a patch has added to a machine's active states, or left empty in them.

use ethogram_runtime::internal::definition::StateIx;
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::machine::Walk;
use super::unit::{Owner, Unit, context};

impl Unit<'_> {
    /// The field that is false after a patch, until the machine has been completed.
    pub(super) fn is_whole(&mut self) -> TokenStream {
        self.flag(Owner::State(0), Aspect::Whole)
    }

    /// The statement that opens the tick of a machine that was running.
    pub(super) fn complete_if_patched(&mut self) -> TokenStream {
        let is_whole = self.is_whole();
        quote!(if !#is_whole { self.complete(cx); })
    }

    pub(super) fn complete_method(&mut self) -> TokenStream {
        let context = context();
        let is_whole = self.is_whole();
        let top = self.complete_state(0);
        let walk = Walk { role: "complete in {}", parameters: context.clone(), arguments: quote!(cx), can_end: false };
        let inside = self.walk_states(&walk, &mut Self::complete_state).map(|walk| quote!(#walk;));
        quote! {
            /// Starts what a patch has added to the active states, or left empty in them.
            #[cold]
            fn complete(&mut self, #context) { #is_whole = true; #top #inside }
        }
    }

    fn complete_state(&mut self, state: StateIx) -> TokenStream {
        let mut code = TokenStream::new();
        for (transition, seconds) in self.timed_transitions(state) {
            let timer = self.timer(transition);
            let time = self.milliseconds(seconds);
            code.extend(quote! {
                if #timer.is_some_and(|due| due.order == aspect::TIMER_TO_START) { #timer = Some(cx.due_after(#time)); }
            });
        }
        if let Some(start) = self.start_inside(state) {
            let field = self.active_child(state);
            let is_empty = if self.is_parallel(state) { quote!(#field == 0) } else { quote!(#field.is_none()) };
            code.extend(quote!(if #is_empty { #start }));
        }
        code
    }
}
