//! The nodes with any number of children: groups, Priority and Weighted choice.

use ethogram_runtime::internal::definition::{ExprIx, NodeIx, NodeKind};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::interface::count;
use super::tree::{Body, on_beginning, status};
use super::unit::{Owner, Unit, context};

/// A longer group loops over a `match`, so that resuming it does not cost by its length.
const LONGEST_WRITTEN_OUT: usize = 4;

impl Unit<'_> {
    /// The place of the child that runs.
    pub(super) fn current(&mut self, owner: Owner, children: usize) -> TokenStream {
        self.counter(owner, Aspect::Child, children)
    }

    /// Ticks the child at a place.
    fn dispatch(&mut self, body: &Body, place: &TokenStream, children: &[NodeIx]) -> TokenStream {
        let mut ticks: Vec<TokenStream> =
            children.iter().map(|&child| self.child(body, child, quote!(begin))).collect();
        let last = ticks.pop();
        let places = (0..ticks.len()).map(count);
        if ticks.is_empty() { quote!(#last) } else { quote!(match #place { #(#places => #ticks,)* _ => #last }) }
    }

    pub(super) fn group(
        &mut self,
        body: &Body,
        any: bool,
        together: bool,
        stop_early: bool,
        children: &[NodeIx],
    ) -> TokenStream {
        if !body.lasts {
            return self.instant_group(body, any, stop_early, children);
        }
        let (deciding, settled, unsettled) = (status(any), body.end(any), body.end(!any));
        let (reset, decide, result) = if stop_early {
            let stop = together.then(|| self.stop_together(children));
            (quote!(), quote!(#stop return #settled;), unsettled)
        } else {
            let decided = self.flag(body.owner, Aspect::Decided);
            (quote!(#decided = false;), quote!(#decided = true;), quote!(if #decided { #settled } else { #unsettled }))
        };
        if together {
            return self.together(
                children,
                (!stop_early).then_some(reset),
                quote!(if status == #deciding { #decide }),
                result,
            );
        }
        let (current, length) = (self.current(body.owner, children.len()), count(children.len()));
        if (2..=LONGEST_WRITTEN_OUT).contains(&children.len()) {
            let last_lasting = children.iter().rposition(|&child| self.lasting[child as usize]).unwrap_or(0);
            let steps = children.iter().enumerate().map(|(place, &child)| {
                let tick = self.status_of(child, quote!(begin));
                let wait = self.lasting[child as usize].then(|| {
                    quote!(if status == Status::Running {
                        return status;
                    })
                });
                let step = quote!(let status = #tick; #wait if status == #deciding { #decide });
                let (here, next, afresh) =
                    (count(place), count(place + 1), (place < last_lasting).then(|| quote!(begin = true;)));
                if place + 1 < children.len() {
                    quote!(if #current == #here { #step #current = #next; #afresh })
                } else {
                    step
                }
            });
            let (steps, rebind): (Vec<TokenStream>, _) =
                (steps.collect(), (last_lasting > 0).then(|| quote!(let mut begin = begin;)));
            return quote!(if begin { #current = 0; #reset } #rebind #(#steps)* #result);
        }
        let tick = self.dispatch(body, &current, children);
        quote! {
            if begin { #current = 0; #reset }
            let mut begin = begin;
            while #current < #length {
                let status = #tick;
                if status == Status::Running { return status; }
                if status == #deciding { #decide }
                #current += 1;
                begin = true;
            }
            #result
        }
    }

    fn instant_group(&mut self, body: &Body, any: bool, stop_early: bool, children: &[NodeIx]) -> TokenStream {
        let results: Vec<TokenStream> = children.iter().map(|&child| self.result_of(child)).collect();
        let not = (!any).then(|| quote!(!));
        if stop_early || children.is_empty() {
            let (settled, unsettled) = (body.end(any), body.end(!any));
            return quote!(#(if #not #results { return #settled; })* #unsettled);
        }
        let give = body.give(quote!(#not results.contains(&#any)));
        quote!(let results = [#(#results),*]; #give)
    }

    fn together(
        &mut self,
        children: &[NodeIx],
        reset: Option<TokenStream>,
        decide: TokenStream,
        result: TokenStream,
    ) -> TokenStream {
        let reset = reset.map(|reset| quote!(if begin { #reset }));
        let ticks = children.iter().map(|&child| {
            let tick = self.status_of(child, quote!(begin));
            if !self.lasting[child as usize] {
                return quote!(if begin { let status = #tick; #decide });
            }
            let running = self.flag(Owner::Node(child), Aspect::Unfinished);
            quote! {
                if begin || #running {
                    let status = #tick;
                    #running = status == Status::Running;
                    running |= #running;
                    #decide
                }
            }
        });
        let ticks: Vec<TokenStream> = ticks.collect();
        quote!(#reset let mut running = false; #(#ticks)* if running { return Status::Running; } #result)
    }

    /// From right to left. It is a method of its own, since a group that stops early needs it after each child.
    pub(super) fn stop_together(&mut self, children: &[NodeIx]) -> TokenStream {
        let Some(&first) = children.first() else { return quote!() };
        let (method, is_new) = self.helper(Owner::Node(first), "stop {} and siblings");
        if is_new {
            let stops = children.iter().rev().filter_map(|&child| {
                let (stop, running) = (self.stop_node(child)?, self.flag(Owner::Node(child), Aspect::Unfinished));
                Some(quote!(if #running { #running = false; #stop }))
            });
            let (stops, context): (Vec<TokenStream>, _) = (stops.collect(), context());
            self.methods.push(quote!(fn #method(&mut self, #context) { #(#stops)* }));
        }
        quote!(self.#method(cx);)
    }

    pub(super) fn priority(&mut self, body: &Body, rows: &[(Option<ExprIx>, NodeIx)]) -> TokenStream {
        let switch = body.lasts.then(|| {
            let (method, current, stop) = (
                self.method(body.owner, "switch {}"),
                self.current(body.owner, rows.len()),
                self.stop_inside(body.index),
            );
            let (context, ty) = (context(), if rows.len() < 256 { quote!(u8) } else { quote!(u32) });
            self.methods.push(quote! {
                /// Stops any other row, and says whether this one begins.
                #[inline]
                fn #method(&mut self, #context, row: #ty, begin: bool) -> bool {
                    let changed = !begin && #current != row;
                    if changed { #stop }
                    #current = row;
                    begin || changed
                }
            });
            method
        });
        let mut code = TokenStream::new();
        for (place, &(when, child)) in rows.iter().enumerate() {
            let (place, tick) = (count(place), self.child(body, child, quote!(begin)));
            let keep = self.lasting[child as usize].then(|| quote!(let begin =));
            let switch = switch.as_ref().map(|switch| quote!(#keep self.#switch(cx, #place, begin);));
            let Some(when) = when.map(|when| self.expr(when)) else {
                let give = body.give_outcome(tick);
                return quote!(#code #switch #give);
            };
            let give = body.return_outcome(tick);
            code.extend(quote!(if #when { #switch #give }));
        }
        let (stop, failure) = self.give_up(body);
        quote!(#code #stop #failure)
    }

    pub(super) fn weighted_choice(&mut self, body: &Body, options: &[(ExprIx, NodeIx)]) -> TokenStream {
        let failure = body.end(false);
        if options.is_empty() {
            return failure;
        }
        let weights = options.iter().map(|&(weight, child)| {
            let weight = self.expr(weight);
            if !matches!(self.behaviour.nodes[child as usize].kind, NodeKind::Cooldown { .. }) {
                return weight;
            }
            let ready = self.time(Owner::Node(child), Aspect::Ready);
            quote!(if cx.now < #ready { 0.0 } else { #weight })
        });
        let weights: Vec<TokenStream> = weights.collect();
        let current = self.current(body.owner, options.len());
        let draw = on_beginning(
            body,
            quote! {
                let weights = [#(#weights),*];
                let point = cx.random.point_within(random::total_weight(weights));
                let Some(drawn) = point.and_then(|point| random::weight_at(point, weights)) else { return #failure; };
                #current = drawn as _;
            },
        );
        let children: Vec<NodeIx> = options.iter().map(|option| option.1).collect();
        let tick = body.give_outcome(self.dispatch(body, &current, &children));
        quote!(#draw #tick)
    }
}
