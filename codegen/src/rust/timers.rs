//! The nodes that count time: Wait, Time limit and Cooldown.

use ethogram_runtime::internal::definition::{ExprIx, NodeIx, Op};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::tree::{Body, on_beginning};
use super::unit::{Owner, Unit};

impl Unit<'_> {
    pub(super) fn wait(
        &mut self,
        body: &Body,
        seconds: Option<ExprIx>,
        up_to: Option<ExprIx>,
        heard: Option<ExprIx>,
    ) -> TokenStream {
        let success = body.end(true);
        let timer = seconds.map(|seconds| {
            let due = self.time(body.owner, Aspect::Due);
            let least = self.milliseconds(seconds);
            let start = match up_to.map(|most| self.milliseconds(most)) {
                Some(most) => {
                    let deed = self.note_deed();
                    quote!(#deed let time = cx.random.between(#least, #most); #due = cx.time_after(time);)
                }
                None => quote!(#due = cx.time_after(#least);),
            };
            quote! {
                if begin { #start }
                if cx.has_come(#due) {
                    if !begin { cx.scene.flow.came_due(#due); }
                    return #success;
                }
            }
        });
        let Some(Op::Heard(events)) = heard.map(|heard| &self.scope.expressions[heard as usize].op) else {
            return quote!(#timer Status::Running);
        };
        let pattern = self.interface.any_of(events);
        let listening = self.listening_for(events);
        let listen = self.interface.adapter.then(|| quote!(#listening;));
        quote!(#timer #listen if cx.take_for_wait(|event| matches!(event, #pattern)) { #success } else { Status::Running })
    }

    pub(super) fn time_limit(&mut self, body: &Body, seconds: ExprIx, child: NodeIx) -> TokenStream {
        let due = self.time(body.owner, Aspect::Due);
        let time = self.milliseconds(seconds);
        let start = on_beginning(body, quote!(#due = cx.time_after(#time);));
        let tick = self.child(body, child, quote!(begin));
        let failure = body.end(false);
        if !body.lasts {
            let tick = body.give_outcome(tick);
            return quote!(#start if cx.has_come(#due) { return #failure; } #tick);
        }
        let stop = self.stop_inside(body.index);
        let stopped = quote!(if !begin { cx.scene.flow.came_due(#due); #stop } return #failure;);
        let tick = self.tick_unless(body.index, quote!(cx.has_come(#due)), stopped, tick);
        let give = body.give(quote!(status));
        quote!(#start #tick #give)
    }

    pub(super) fn cooldown(&mut self, body: &Body, seconds: ExprIx, after_success: bool, child: NodeIx) -> TokenStream {
        let ready = self.time(body.owner, Aspect::Ready);
        let failure = body.end(false);
        let open =
            on_beginning(body, quote!(if !cx.has_come(#ready) { return #failure; } cx.scene.flow.cooled(#ready);));
        let tick = self.child(body, child, quote!(begin));
        let cool = self.start_cooling(body.owner, seconds);
        let cool = match (body.lasts, after_success) {
            (true, true) => quote!(if result == Status::Success { #cool }),
            (true, false) => quote!(if result != Status::Running { #cool }),
            (false, true) => quote!(if result { #cool }),
            (false, false) => cool,
        };
        let give = body.give(quote!(result));
        if self.traits.nodes[child as usize].acts_first {
            return quote!(#open let result = #tick; #cool #give);
        }
        let failed = if body.lasts { quote!(begin && result == Status::Failure) } else { quote!(!result) };
        quote! {
            let since = cx.scene.flow.since;
            let deeds = cx.deeds;
            #open
            let result = #tick;
            if #failed && cx.deeds == deeds { cx.scene.flow.since = since; } else { #cool }
            #give
        }
    }

    pub(super) fn start_cooling(&mut self, owner: Owner, seconds: ExprIx) -> TokenStream {
        let ready = self.time(owner, Aspect::Ready);
        let time = self.milliseconds(seconds);
        quote!(#ready = cx.time_after(#time);)
    }
}
