//! What a `JsonAgent` offers for saved games, in the export's own types.

use proc_macro2::TokenStream;
use quote::quote;

/// They go inside the adapter's module.
pub(super) fn items() -> TokenStream {
    quote! {
        impl JsonAgent {
            /// Writes its state as bytes. `Agent` reads them too.
            pub fn save(&self, output: &mut dyn FnMut(&[u8])) { output(&self.agent.save()); }

            /// An agent that carries on as the saved one would have, with all that the program still has.
            pub fn restore(program: &runtime::Program, bytes: &[u8]) -> Result<Self, RestoreError> {
                Self::restore_reporting(program, bytes, &mut |_| {})
            }

            /// Like [`restore`](Self::restore), and tells of each thing that is not carried over.
            pub fn restore_reporting(program: &runtime::Program, bytes: &[u8], report: &mut dyn FnMut(Loss<'_>)) -> Result<Self, RestoreError> {
                let report = &mut |loss: runtime::Loss<'_>| own_loss(loss).into_iter().for_each(&mut *report);
                runtime::Agent::restore_reporting(program, bytes, report).map(Self::from).map_err(|error| match error {
                    runtime::RestoreError::Newer => RestoreError::Newer,
                    runtime::RestoreError::Changed => RestoreError::Changed,
                    _ => RestoreError::Damaged,
                })
            }

            /// Gives every thing that it remembers its present number. It forgets one for which `map` has none.
            pub fn map_things(&mut self, mut map: impl FnMut(Thing) -> Option<Thing>) {
                self.agent.map_things(|thing| runtime_thing(map(Thing(thing.0))));
            }

            /// The actions that it has started and will go on with, from left to right.
            pub fn running_actions(&self) -> impl Iterator<Item = RunningAction<'_>> {
                self.agent.running_actions().map(|action| RunningAction { name: action.name, handle: Handle(action.handle.0) })
            }
        }

        /// There is none for a kind that a later runtime has added.
        fn own_loss(loss: runtime::Loss<'_>) -> Option<Loss<'_>> {
            Some(match loss {
                runtime::Loss::Progress => Loss::Progress,
                runtime::Loss::Parts { count, .. } => Loss::Parts { count },
                runtime::Loss::Action { name, handle, .. } => Loss::Action { name, handle: Handle(handle.0) },
                runtime::Loss::UnstoppedAction { handle, .. } => Loss::UnstoppedAction { handle: Handle(handle.0) },
                runtime::Loss::Value { variable, .. } => Loss::Value { variable },
                runtime::Loss::Things { variable, capacity, .. } => Loss::Things { variable, capacity },
                runtime::Loss::Variables { count, .. } => Loss::Variables { count },
                runtime::Loss::Events { count, .. } => Loss::Events { count },
                runtime::Loss::Variant => Loss::Variant,
                _ => return None,
            })
        }
    }
}
