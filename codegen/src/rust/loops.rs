//! The nodes that go round: continuous ones, Repeat and For each.

use ethogram_runtime::internal::definition::{Continuous, ExprIx, ForEach, NodeIx};
use ethogram_runtime::internal::keys::Aspect;
use ethogram_runtime::internal::words_for_visits;
use proc_macro2::TokenStream;
use quote::quote;

use super::fields::{Contents, Stored};
use super::interface::count;
use super::size::Size;
use super::tree::{Body, status};
use super::unit::{Owner, Unit};

impl Unit<'_> {
    /// A loop counts from the time that its last round left over, and goes round only for its own Waits' events.
    fn looping(&mut self, body: &Body, role: &str, write: impl FnOnce(&mut Self, &Body) -> TokenStream) -> TokenStream {
        let take_carry = self
            .extra(body.owner, Aspect::Carry)
            .map(|carry| quote!(if !begin && #carry != 0 { cx.scene.flow.since = #carry; } #carry = 0;));
        if !self.traits.nodes[body.index as usize].takes_events {
            let code = write(self, body);
            return quote!(#take_carry #code);
        }
        let rounds = self.part(body, role, true, quote!(begin), write);
        let give = body.give(quote!(status));
        quote! {
            #take_carry
            let outer = cx.scene.flow.further.take();
            let status = #rounds;
            cx.scene.flow.recall_further(outer);
            #give
        }
    }

    fn keep_carry(&mut self, owner: Owner) -> Option<TokenStream> {
        self.extra(owner, Aspect::Carry).map(|carry| quote!(#carry = cx.scene.flow.carry();))
    }

    pub(super) fn continuous(&mut self, body: &Body, continuous: Continuous) -> TokenStream {
        self.looping(body, "{} rounds", |unit, body| unit.continuous_rounds(body, continuous))
    }

    fn continuous_rounds(&mut self, body: &Body, continuous: Continuous) -> TokenStream {
        let traits = self.traits.nodes[body.index as usize];
        let running = self.kind_lasts(body.index).then(|| self.flag(body.owner, Aspect::Running));
        let once = self.part(body, "{} once", running.is_some(), quote!(!#running), Self::round);
        let note = running.as_ref().map(|running| quote!(#running = status == Status::Running;));
        let failure = body.end(false);
        let give_up = (!continuous.keep_trying).then(|| quote!(if status == Status::Failure { return #failure; }));
        let until = continuous.until.map(|until| {
            let stop = self.stop_continuous(body.index);
            let success = body.end(true);
            self.waiting(body.index, |unit| unit.expr(until), quote!(#stop return #success;))
        });
        let until = until.unwrap_or_default();
        let (before, unblock, after) = (until.before, until.unblock, until.after);
        let pauses = traits.protects_inside.then(|| quote!(!cx.is_blocking &&));
        let again = traits.takes_events.then(|| quote!(if #pauses cx.scene.flow.goes_again() { continue; }));
        let carry = self.keep_carry(body.owner);
        let between = match &running {
            Some(running) if again.is_some() || carry.is_some() => quote!(if !#running { #again #carry }),
            _ => quote!(#again #carry),
        };
        let tick = if note.is_some() || give_up.is_some() { quote!(let status = #once;) } else { quote!(_ = #once;) };
        let round = quote!(#before #tick #unblock #note #give_up #after #between);
        if traits.takes_events {
            quote!(loop { #round return Status::Running; })
        } else {
            quote!(#round Status::Running)
        }
    }

    pub(super) fn stop_continuous(&mut self, index: NodeIx) -> TokenStream {
        if !self.kind_lasts(index) {
            return quote!();
        }
        let running = self.flag(Owner::Node(index), Aspect::Running);
        let inside = self.stop_inside(index);
        quote!(if #running { #running = false; #inside })
    }

    pub(super) fn repeat(&mut self, body: &Body, times: ExprIx, retry: bool, child: NodeIx) -> TokenStream {
        let left = self.field(body.owner, Aspect::Left, Contents::new(quote!(i32), quote!(0), Size::of::<i32>()));
        let times = self.expr(times);
        let rounds = self.looping(body, "{} repeats", |unit, body| {
            let traits = unit.traits.nodes[child as usize];
            let running = unit.flag(body.owner, Aspect::UnderWay);
            let tick = unit.status_of(child, quote!(begin_round));
            let goes_on = status(!retry);
            let give = body.give(quote!(status));
            let again = traits.takes_events.then(|| quote!(!cx.scene.flow.goes_again() &&));
            let waits = match traits.protects {
                true => quote!((cx.is_blocking || #again begin_round)),
                false => quote!(#again begin_round),
            };
            let carry = unit.keep_carry(body.owner);
            let end = body.end(!retry);
            quote! {
                while #left > 0 {
                    let begin_round = !#running;
                    let status = #tick;
                    #running = status == Status::Running;
                    if status != #goes_on { return #give; }
                    #left -= 1;
                    if #left > 0 && #waits { #carry return Status::Running; }
                }
                #end
            }
        });
        quote!(if begin { #left = #times; } #rounds)
    }

    pub(super) fn for_each(&mut self, body: &Body, each: ForEach) -> TokenStream {
        let words = words_for_visits(each.at_most as usize);
        let length = count(words);
        let empty = quote!(visits::Visits([0; #length]));
        let contents =
            Contents::new(quote!(visits::Visits<[u32; #length]>), empty.clone(), Size::of::<u32>().times(words));
        let stored = Stored::Called(self.label(body.owner));
        let visits = self.named_field(body.owner, "{} visits", stored, contents);
        let running = self.flag(body.owner, Aspect::UnderWay);
        let things = self.expr(each.things);
        let filter = self.filtering(each.filter);
        let node = &self.behaviour.nodes[body.index as usize].name;
        let capacity = count(each.at_most as usize);
        let deed = self.note_deed();
        let (variable, _) = self.variable(each.variable);
        let tick = self.status_of(each.child, quote!(begin_round));
        let success = body.end(true);
        let give = body.give(quote!(status));
        let pause = self.traits.nodes[each.child as usize]
            .protects
            .then(|| quote!(if cx.is_blocking && !#visits.is_through() { return Status::Running; }));
        quote! {
            if begin {
                let mut listed = #empty;
                let left_out = #things #filter.filter(|&thing| !listed.enlist_thing(thing)).count();
                #visits = listed;
                if left_out > 0 { cx.game.fault(Fault::TooManyThings { node: #node, capacity: #capacity }); }
            }
            loop {
                let begin_round = !#running;
                if begin_round {
                    let Some(thing) = #visits.visit_next() else { return #success; };
                    #deed
                    #variable = Some(thing);
                }
                let status = #tick;
                #running = status == Status::Running;
                if status != Status::Success { return #give; }
                #pause
            }
        }
    }

    /// Stops the round of a Repeat or a For each, if one is under way.
    pub(super) fn stop_round(&mut self, owner: Owner, child: NodeIx) -> TokenStream {
        let running = self.flag(owner, Aspect::UnderWay);
        let stop = self.stop_node(child);
        quote!(if #running { #running = false; #stop })
    }
}
