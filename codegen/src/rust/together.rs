//! A group whose children run together.
//!
//! One that is decided while a child cannot be interrupted is closing: it keeps its result until that child ends.

use ethogram_runtime::internal::definition::NodeIx;
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::groups::Group;
use super::interface::count;
use super::tree::{Body, status};
use super::unit::{Owner, Unit, context};

/// The fields that such a group may have.
struct Kept {
    decided: Option<TokenStream>,
    marks: Option<TokenStream>,
    closing: Option<TokenStream>,
    /// Whether its children's flows can differ.
    forks: bool,
}

impl Kept {
    fn clear_marks(&self) -> Option<TokenStream> {
        self.marks.as_ref().map(|marks| quote!(#marks.fill(marks::UNMARKED);))
    }
}

impl Unit<'_> {
    pub(super) fn together(&mut self, body: &Body, group: Group<'_>) -> TokenStream {
        let traits = self.traits.nodes[body.index as usize];
        let can_close = group.stop_early || group.ends_with_first;
        let kept = Kept {
            decided: (!group.stop_early).then(|| self.flag(body.owner, Aspect::Decided)),
            marks: traits.has_marks.then(|| self.marks(body.index)),
            closing: can_close.then(|| self.extra(body.owner, Aspect::Closing)).flatten(),
            forks: self.interface.uses.flow,
        };
        let was_decided =
            kept.marks.as_ref().map_or(quote!(false), |marks| quote!(#marks.contains(&marks::HAS_DECIDED)));
        let reset = kept.decided.iter().map(|decided| quote!(#decided = #was_decided;));
        let reset: TokenStream = reset.chain(kept.closing.iter().map(|closing| quote!(#closing = 0;))).collect();
        let reset = (!reset.is_empty()).then(|| quote!(if begin { #reset }));
        let turns: TokenStream = (0..group.children.len()).map(|place| self.turn(body, group, &kept, place)).collect();
        let fork = kept.forks.then(|| quote!(let mut fork = flow::Fork::at(cx.scene.flow);));
        let (since, join) = match (kept.forks, &kept.closing) {
            (false, _) => (None, None),
            (true, None) => (None, Some(quote!(cx.scene.flow = fork.joined();))),
            (true, Some(_)) => (
                Some(quote!(let mut decided_since = None;)),
                Some(quote!(cx.scene.flow = decided_since.map_or(fork.joined(), |since| fork.decided_at(since));)),
            ),
        };
        let stop_freed = kept.closing.as_ref().map(|closing| {
            let stop = self.stop_together(body.index, group.children, true);
            quote!(if #closing != 0 { #stop })
        });
        let lasting: Vec<NodeIx> = group.children.iter().copied().filter(|&it| self.lasting[it as usize]).collect();
        let flags: Vec<TokenStream> =
            lasting.iter().map(|&it| self.flag(Owner::Node(it), Aspect::Unfinished)).collect();
        let wait = (!flags.is_empty()).then(|| quote!(if [#(#flags),*].contains(&true) { return Status::Running; }));
        let clear = kept.clear_marks();
        let closed = kept.closing.as_ref().map(|closing| {
            let give = body.give(quote!(Status::from(#closing == 2)));
            quote!(if #closing != 0 { return #give; })
        });
        let settled = body.end(group.any);
        let unsettled = body.end(!group.any);
        let result = match &kept.decided {
            Some(decided) => quote!(if #decided { #settled } else { #unsettled }),
            None => unsettled,
        };
        quote!(#reset #fork #since #turns #join #stop_freed #wait #clear #closed #result)
    }

    /// One child's part of the tick.
    fn turn(&mut self, body: &Body, group: Group<'_>, kept: &Kept, place: usize) -> TokenStream {
        let child = group.children[place];
        let number = count(place);
        let flag = self.lasting[child as usize].then(|| self.flag(Owner::Node(child), Aspect::Unfinished));
        let is_open = kept.closing.as_ref().map(|closing| quote!(&& #closing == 0));
        let is_unmarked = kept.marks.as_ref().map(|marks| quote!(&& #marks[#number] == marks::UNMARKED));
        let is_running = flag.as_ref().map(|flag| quote!(|| #flag));
        let tick = self.status_of(child, quote!(begin));
        let tick = match &kept.closing {
            Some(closing) => super::protection::blocking(quote!(#closing != 0), tick),
            None => quote!(let status = #tick;),
        };
        let note = flag.map(|flag| quote!(#flag = status == Status::Running;));
        let tick = match kept.forks {
            true => quote!(cx.scene.flow = fork.start; #tick fork.gather(&cx.scene.flow, status != Status::Running);),
            false => tick,
        };
        let mark = group.mark();
        let mark = kept.marks.as_ref().map(|marks| quote!(#marks[#number] = #mark;));
        let deciding = status(group.any);
        let decide = match &kept.decided {
            _ if place == 0 && group.ends_with_first => self.close(body, group, kept),
            Some(decided) => quote!(#decided |= status == #deciding;),
            None => {
                let close = self.close(body, group, kept);
                quote!(if status == #deciding { #close })
            }
        };
        quote! {
            if begin #is_open #is_unmarked #is_running {
                #tick
                #note
                if status != Status::Running #is_open { #mark #decide }
            }
        }
    }

    /// Follows the child whose `status` ends the group.
    fn close(&mut self, body: &Body, group: Group<'_>, kept: &Kept) -> TokenStream {
        let clear = kept.clear_marks();
        let stop = self.stop_together(body.index, group.children, kept.closing.is_some());
        if let Some(closing) = &kept.closing {
            let since = kept.forks.then(|| quote!(decided_since = Some(cx.scene.flow.since);));
            return quote!(#closing = 1 + u8::from(status == Status::Success); #since #clear #stop);
        }
        let join = kept.forks.then(|| quote!(cx.scene.flow = fork.decided_at(cx.scene.flow.since);));
        let give = body.give(quote!(status));
        quote!(#clear #stop #join return #give;)
    }

    /// From right to left. It is a method of its own, since a group that stops early needs it after each child.
    pub(super) fn stop_together(&mut self, index: NodeIx, children: &[NodeIx], spares_protected: bool) -> TokenStream {
        let role = if spares_protected { "stop unprotected in {}" } else { "stop all in {}" };
        let (method, is_new) = self.helper(Owner::Node(index), role);
        if is_new {
            let stops = children.iter().rev().filter_map(|&child| {
                let stop = self.stop_node(child)?;
                let running = self.flag(Owner::Node(child), Aspect::Unfinished);
                let is_free =
                    spares_protected.then(|| self.is_protected(child)).flatten().map(|test| quote!(&& !#test));
                Some(quote!(if #running #is_free { #running = false; #stop }))
            });
            let stops: Vec<TokenStream> = stops.collect();
            let context = context();
            self.methods.push(quote!(fn #method(&mut self, #context) { #(#stops)* }));
        }
        quote!(self.#method(cx);)
    }
}
