//! What a node's settings do around its work, and the record of whether anything has been done.

use ethogram_runtime::internal::definition::{NodeIx, NodeKind};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::tree::{Body, status};
use super::unit::{Owner, Unit, context};

impl Unit<'_> {
    /// Comes just before an action is started, a variable set, an event sent or a number drawn.
    pub fn note_deed(&self) -> TokenStream {
        match (self.interface.uses.traits.features.deeds, self.faces[self.index].gives_way) {
            (false, _) => quote!(),
            (true, false) => quote!(cx.note_deed();),
            (true, true) => quote!(self.note_deed(cx);),
        }
    }

    /// Nothing, if the part does not draw.
    pub fn draw_seed(&mut self, owner: Owner, aspect: Aspect) -> TokenStream {
        let deed = self.note_deed();
        self.extra(owner, aspect).map_or(quote!(), |seed| quote!(#deed #seed = cx.random.bits();))
    }

    fn is_spent(&mut self, index: NodeIx) -> Option<TokenStream> {
        let limit = self.behaviour.nodes[index as usize].settings.run_limit?;
        let runs = self.extra(Owner::Node(index), Aspect::Runs)?;
        Some(quote!(#runs >= #limit))
    }

    /// The tests, any of which makes a Priority or a Weighted choice leave out a child.
    pub(super) fn unavailable(&mut self, child: NodeIx) -> Vec<TokenStream> {
        let is_cooldown = matches!(self.behaviour.nodes[child as usize].kind, NodeKind::Cooldown { .. });
        let ready = is_cooldown.then(|| self.time(Owner::Node(child), Aspect::Ready));
        ready.map(|ready| quote!(!cx.has_come(#ready))).into_iter().chain(self.is_spent(child)).collect()
    }

    pub(super) fn wrapped(&mut self, body: &Body) -> TokenStream {
        let node = &self.behaviour.nodes[body.index as usize];
        let settings = &node.settings;
        let refused = body.end(settings.forced.unwrap_or(false));
        let gate = self.is_spent(body.index).map(|is_spent| quote!(if begin && #is_spent { return #refused; }));
        let lasts = node.continuous.is_some() || self.kind_lasts(body.index);
        let tick = self.part(body, "{} itself", lasts, quote!(begin), Self::bare);
        let wrap_up = self.wrap_up(body.index);
        let tick = match self.extra(body.owner, Aspect::Protected) {
            Some(protected) => quote! {
                let was_blocking = core::mem::replace(&mut cx.is_blocking, false);
                let status = #tick;
                cx.is_blocking = was_blocking;
                if status == Status::Running { #protected = true; return status; }
            },
            None => quote!(let status = #tick; if status == Status::Running { return status; }),
        };
        let give = body.give(settings.forced.map_or(quote!(status), status));
        if settings.run_limit.is_none() && settings.clean_up.is_empty() {
            return quote!(#tick #wrap_up #give);
        }
        quote! {
            #gate
            let deeds = cx.deeds;
            #tick
            if !(begin && status == Status::Failure && cx.deeds == deeds) { #wrap_up }
            #give
        }
    }

    /// Follows a run of a node, however it ended.
    pub(super) fn wrap_up(&mut self, index: NodeIx) -> TokenStream {
        let owner = Owner::Node(index);
        let protected = self.extra(owner, Aspect::Protected).map(|protected| quote!(#protected = false;));
        let runs = self.extra(owner, Aspect::Runs).map(|runs| quote!(#runs = #runs.saturating_add(1);));
        let steps = &self.behaviour.nodes[index as usize].settings.clean_up;
        if steps.is_empty() {
            return quote!(#protected #runs);
        }
        let (method, is_new) = self.helper(owner, "clean up {}");
        if is_new {
            let context = context();
            let steps = self.steps(steps);
            self.methods.push(quote!(fn #method(&mut self, #context) { #steps }));
        }
        quote!(#protected #runs self.#method(cx);)
    }

    pub(super) fn restarting(&mut self, body: &Body) -> TokenStream {
        let resume = self.part(body, "invoke {}", true, quote!(false), Self::invoke);
        let invoke = self.method(body.owner, "invoke {}");
        let have_changed = self.have_arguments_changed(body.index);
        let stop = self.stop_inside(body.index);
        let resume = self.tick_unless(body.index, quote!(#have_changed), quote!(#stop break 'resume;), resume);
        // Whatever gives way to an action can change its arguments.
        let is_action = matches!(self.behaviour.nodes[body.index as usize].kind, NodeKind::Action(_));
        let deed = is_action.then(|| self.note_deed());
        let note = self.note_arguments(body.index);
        let give = body.give(quote!(status));
        let begin = body.give_outcome(quote!(self.#invoke(cx, true)));
        quote! {
            if !begin { 'resume: { #resume return #give; } }
            #deed
            #note
            #begin
        }
    }

    pub(super) fn note_arguments(&mut self, index: NodeIx) -> Option<TokenStream> {
        let kept = self.extra(Owner::Node(index), Aspect::Arguments)?;
        let fingerprint = self.fingerprint_of_arguments(index);
        Some(quote!(#kept = #fingerprint;))
    }

    pub(super) fn have_arguments_changed(&mut self, index: NodeIx) -> Option<TokenStream> {
        let kept = self.extra(Owner::Node(index), Aspect::Arguments)?;
        let (method, is_new) = self.helper(Owner::Node(index), "{} is outdated");
        if is_new {
            let context = context();
            let fingerprint = self.fingerprint_of_arguments(index);
            self.methods.push(quote! {
                /// Where the setting came while the node was running, the arguments are taken as they now stand.
                fn #method(&mut self, #context) -> bool {
                    let fingerprint = #fingerprint;
                    if #kept == 0 { #kept = fingerprint; }
                    #kept != fingerprint
                }
            });
        }
        Some(quote!(self.#method(cx)))
    }

    fn fingerprint_of_arguments(&mut self, index: NodeIx) -> TokenStream {
        let definition = self.interface.definition;
        let kind = &self.behaviour.nodes[index as usize].kind;
        let declared: Vec<_> = if let NodeKind::Action(call) = kind {
            definition.actions[call.action.index()].parameters.iter().map(|it| (it.ty, it.range)).collect()
        } else {
            let called = kind.called().map(|called| &definition.behaviours[called as usize]);
            called.iter().flat_map(|called| &called.scope.variables).map(|it| (it.ty, it.range)).collect()
        };
        let words = kind.arguments().iter().zip(declared).map(|(&argument, (ty, range))| {
            let value = self.within(argument, ty, range);
            let ty = self.interface.ty(ty);
            quote!(<#ty as Words>::to_words(&(#value)))
        });
        quote!(save::fingerprint([#(#words),*]))
    }
}
