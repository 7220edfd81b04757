//! The machines that a machine's states call. They take their turns with it, as its own nested states would.

use ethogram_runtime::internal::definition::{NodeIx, StateIx};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::machine::{Walk, watched};
use super::unit::{Owner, Unit, context};

impl Unit<'_> {
    pub(super) fn has_members(&self) -> bool {
        self.traits.members.iter().any(Option::is_some)
    }

    /// The body of a state that calls a machine.
    fn member_call(&self, state: StateIx) -> Option<NodeIx> {
        self.traits.members[state as usize].and(self.state(state).body)
    }

    /// If a state's member is running, calls a method of it and then goes on with its `answer`.
    pub(super) fn ask_member(&mut self, state: StateIx, method: TokenStream, then: TokenStream) -> Option<TokenStream> {
        let node = self.member_call(state)?;
        let body = self.body_field(state);
        let ask = self.ask_called(node, method);
        Some(quote!(if #body == Body::Running { #ask #then }))
    }

    pub(super) fn tell_member(&mut self, state: StateIx, method: TokenStream) -> Option<TokenStream> {
        let node = self.member_call(state)?;
        let body = self.body_field(state);
        let tell = self.tell_called(node, method);
        Some(quote!(if #body == Body::Running { #tell }))
    }

    pub(super) fn begin_member(&mut self, state: StateIx, node: NodeIx) -> TokenStream {
        let owner = Owner::Node(node);
        let note = self.note_beginning(owner);
        let label = self.label(owner);
        let body = self.body_field(state);
        let seed = self.draw_seed(owner, Aspect::RoundSeed);
        let enter = self.enter_member(node);
        quote!(#note cx.begin(#label, true); #body = Body::Running; #seed #enter)
    }

    fn enter_member(&mut self, node: NodeIx) -> TokenStream {
        let (method, is_new) = self.helper(Owner::Node(node), "begin {}");
        if let Some(member) = self.behaviour.nodes[node as usize].kind.called().filter(|_| is_new) {
            let context = context();
            let note = self.note_arguments(node);
            let label = self.label(Owner::Node(node));
            let enter = self.with_called(Owner::Node(node), member, |unit, called| {
                let pass = unit.pass_arguments(node, &called);
                quote!(#pass let caller = cx.enter_call(#label); #called.enter(cx); cx.path = caller;)
            });
            self.methods.push(quote!(fn #method(&mut self, #context) { #note #enter }));
        }
        quote!(self.#method(cx);)
    }

    /// The methods that open a family's tick. Every machine that may be a member has them.
    pub(super) fn family(&mut self) -> Option<TokenStream> {
        if !self.has_scene() {
            return None;
        }
        let context = context();
        let watched = watched();
        let walk = Walk { role: "resume in {}", parameters: context.clone(), arguments: quote!(cx), can_end: false };
        let resume = self.walk_states(&walk, &mut |unit, state| {
            let Some(node) = unit.member_call(state) else { return quote!() };
            let body = unit.body_field(state);
            let label = unit.label(Owner::Node(node));
            let resume = unit.tell_called(node, quote!(resume_members(cx)));
            quote!(if #body == Body::Running { cx.begin(#label, false); #resume })
        });
        let resume = resume.map(|resume| quote!(#resume;));
        let complete = self.complete_if_patched();
        let walk =
            Walk { role: "begin in {}", parameters: watched.clone(), arguments: quote!(cx, watch), can_end: true };
        let begin = self.walk_states(&walk, &mut |unit, state| unit.begin_late(state)).unwrap_or(quote!(Ok(false)));
        Some(quote! {
            /// Tells an observer of the called machines that go on.
            fn resume_members(&mut self, #context) { #resume #complete }
            /// Begins the first called machine that has waited since an earlier tick, or whose arguments have changed.
            fn begin_members(&mut self, #watched) -> Result<bool, Halt> { #begin }
        })
    }

    fn begin_late(&mut self, state: StateIx) -> TokenStream {
        let Some(node) = self.member_call(state) else { return quote!() };
        let body = self.body_field(state);
        let stamp = self.stamp(state);
        let restart = self.have_arguments_changed(node).map(|have_changed| {
            let is_free = self.is_protected_inside(node).map(|is_protected| quote!(&& !#is_protected));
            let leave = self.tell_called(node, quote!(leave(cx, Happening::Stopped)));
            let enter = self.enter_member(node);
            quote! {
                if #body == Body::Running && #have_changed #is_free && cx.scene.begins_late(&mut #stamp) {
                    cx.scene.start_over(0);
                    #leave
                    #enter
                    return Ok(true);
                }
            }
        });
        let inside = self.ask_member(
            state,
            quote!(begin_members(cx, watch)),
            quote!(if answer? {
                return Ok(true);
            }),
        );
        let carry = self.extra(Owner::State(state), Aspect::Carry).unwrap_or(quote!(0));
        let begin = self.begin_member(state, node);
        quote! {
            #restart
            #inside
            if #body == Body::Waiting && cx.scene.begins_late(&mut #stamp) {
                cx.scene.start_over(#carry);
                #begin
                return Ok(true);
            }
        }
    }

    /// Takes one step that needs no event in the first member that has one. A member's end is such a step.
    pub(super) fn advance_members(&mut self) -> Option<TokenStream> {
        let walk = Walk { role: "advance in {}", parameters: watched(), arguments: quote!(cx, watch), can_end: true };
        self.walk_states(&walk, &mut |unit, state| {
            let Some(node) = unit.member_call(state) else { return quote!() };
            let end = unit.end_member(state, node);
            let end = unit.ask_member(
                state,
                quote!(result()),
                quote!(if let Some(result) = answer { #end return Ok(true); }),
            );
            let advance = unit.ask_member(
                state,
                quote!(advance(cx, watch)),
                quote!(if answer? {
                    return Ok(true);
                }),
            );
            quote!(#end #advance)
        })
    }

    /// Follows a member's end with `result`.
    fn end_member(&mut self, state: StateIx, node: NodeIx) -> TokenStream {
        let kind = &self.behaviour.nodes[node as usize].kind;
        let leave = self.tell_called(node, quote!(leave(cx, Happening::Ended(result))));
        let outputs = kind.called().filter(|_| !kind.outputs().is_empty()).map(|member| {
            self.with_called(Owner::Node(node), member, |unit, called| {
                unit.call_outputs(member, kind.outputs(), &called).unwrap_or_default()
            })
        });
        let label = self.label(Owner::Node(node));
        let body = self.body_field(state);
        let after = self.stands_after_end(state);
        let stamp = self.stamp(state);
        let keep = self.keep_body_carry(state);
        let follow = self.follow_body(state);
        quote! {
            #leave
            let status = Status::from(result);
            #outputs
            cx.end(#label, status);
            #body = #after;
            cx.scene.note_ending(&mut #stamp);
            #keep
            #follow
        }
    }

    pub(super) fn offer_to_members(&mut self) -> Option<TokenStream> {
        let context = context();
        let parameters = quote!(#context, message: Message, address: scene::Address, watch: &mut LoopWatch<'static>);
        let walk =
            Walk { role: "offer in {}", parameters, arguments: quote!(cx, message, address, watch), can_end: true };
        self.walk_states(&walk, &mut |unit, state| {
            let Some(node) = unit.member_call(state) else { return quote!() };
            let stamp = unit.stamp(state);
            let label = unit.label(Owner::Node(node));
            let offer = unit.ask_member(state, quote!(offer(cx, message, address, watch)), quote!(answer?;));
            quote!(if cx.scene.is_offered(#stamp, basics::call_path(cx.path, #label.key), address) { #offer })
        })
    }
}
