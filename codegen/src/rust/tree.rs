//! Goal tree nodes as methods. A node that always ends at once gives a `bool`, and keeps no state.

use ethogram_runtime::internal::definition::{ExprIx, NodeIx, NodeKind};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::groups::{by_place, switch};
use super::names::doc;
use super::unit::{Owner, Unit, context};

/// The method under way, and how it gives its result.
#[derive(Clone)]
pub(super) struct Body {
    pub index: NodeIx,
    pub owner: Owner,
    /// It answers a `Status` and takes `begin`. Otherwise it answers a `bool`.
    pub lasts: bool,
    /// The label under which it reports its end. A method for part of a node's work reports none.
    label: Option<TokenStream>,
}

impl Body {
    pub fn give(&self, result: TokenStream) -> TokenStream {
        match (&self.label, self.lasts) {
            (None, _) => result,
            (Some(label), true) => quote!(cx.end(#label, #result)),
            (Some(label), false) => quote!(cx.end_at_once(#label, #result)),
        }
    }

    /// Gives the result of an expression that uses `cx`.
    pub fn give_outcome(&self, outcome: TokenStream) -> TokenStream {
        let name = if self.lasts { quote!(status) } else { quote!(result) };
        let give = self.give(name.clone());
        if self.label.is_none() { outcome } else { quote!(let #name = #outcome; #give) }
    }

    /// Returns early with the result of an expression that uses `cx`.
    pub fn return_outcome(&self, outcome: TokenStream) -> TokenStream {
        let give = self.give(quote!(result));
        if self.label.is_none() { quote!(return #outcome;) } else { quote!(let result = #outcome; return #give;) }
    }

    pub fn end(&self, result: bool) -> TokenStream {
        self.give(if self.lasts { status(result) } else { quote!(#result) })
    }
}

pub(super) fn status(result: bool) -> TokenStream {
    if result { quote!(Status::Success) } else { quote!(Status::Failure) }
}

pub(super) fn on_beginning(body: &Body, code: TokenStream) -> TokenStream {
    if body.lasts && !code.is_empty() { quote!(if begin { #code }) } else { code }
}

impl Unit<'_> {
    pub fn tree(&mut self) -> TokenStream {
        self.nodes();
        let context = context();
        let tick = self.status_of(0, quote!(begin));
        let stop = self.stop_node(0);
        let is_protected =
            self.is_protected(0).map(|test| quote!(fn is_protected(&mut self, #context) -> bool { #test }));
        let giving_way = self.giving_way();
        quote! {
            #[inline]
            fn tick(&mut self, #context, begin: bool) -> Status { #tick }
            fn stop(&mut self, #context) { #stop }
            #is_protected
            #giving_way
        }
    }

    pub fn nodes(&mut self) {
        let count = self.behaviour.nodes.len() as NodeIx;
        // Named first, so that nodes get their plain names before any helper does.
        (0..count).for_each(|index| drop(self.label(Owner::Node(index))));
        let behaviour = self.behaviour;
        (0..count).filter(|&index| index == 0 || behaviour.task(index).is_none()).for_each(|index| self.node(index));
        self.arbiter();
    }

    /// Ticks a node, as a `Status`.
    pub fn status_of(&mut self, node: NodeIx, begin: TokenStream) -> TokenStream {
        let method = self.method(Owner::Node(node), "{}");
        if self.lasting[node as usize] {
            quote!(self.#method(cx, #begin))
        } else {
            quote!(Status::from(self.#method(cx)))
        }
    }

    /// Runs an instant node, as a `bool`.
    pub(super) fn result_of(&mut self, node: NodeIx) -> TokenStream {
        let method = self.method(Owner::Node(node), "{}");
        quote!(self.#method(cx))
    }

    /// Ticks a child in the type that its parent answers.
    pub(super) fn child(&mut self, body: &Body, child: NodeIx, begin: TokenStream) -> TokenStream {
        if body.lasts { self.status_of(child, begin) } else { self.result_of(child) }
    }

    /// Nothing, for a node that is never running.
    pub fn stop_node(&mut self, node: NodeIx) -> Option<TokenStream> {
        let method = self.lasting[node as usize].then(|| self.method(Owner::Node(node), "stop {}"))?;
        Some(quote!(self.#method(cx);))
    }

    fn node(&mut self, index: NodeIx) {
        let node = &self.behaviour.nodes[index as usize];
        let owner = Owner::Node(index);
        let context = context();
        let label = self.label(owner);
        let method = self.method(owner, "{}");
        let lasts = self.lasting[index as usize];
        let body = Body { index, owner, lasts, label: Some(label.clone()) };
        let note = self.note_beginning(owner);
        let doc = doc(&format!("{}: “{}”.", describe(&node.kind, node.continuous.is_some()), node.name), &node.note);
        let place = self.methods.len();
        let code = if node.settings.wraps_node() { self.wrapped(&body) } else { self.bare(&body) };
        let note_if_new = note.as_ref().map(|note| quote!(if begin { #note }));
        self.methods.insert(place, if lasts {
            quote!(#doc #[inline] fn #method(&mut self, #context, begin: bool) -> Status { #note_if_new cx.begin(#label, begin); #code })
        } else {
            quote!(#doc #[inline] fn #method(&mut self, #context) -> bool { #note cx.begin(#label, true); #code })
        });
        if lasts {
            let inside = match node.continuous {
                Some(_) => Some(self.stop_continuous(index)),
                None => self.kind_lasts(index).then(|| self.stop_inside(index)),
            };
            let wrap_up = self.wrap_up(index);
            let stop = self.method(owner, "stop {}");
            self.methods
                .push(quote!(fn #stop(&mut self, #context) { #inside #wrap_up cx.note(Happening::Stopped, #label); }));
        }
    }

    /// Writes part of a node's work as a method of its own, so that more can follow its every `return`.
    /// It answers a call of that, as a `Status`.
    pub(super) fn part(
        &mut self,
        body: &Body,
        role: &str,
        lasts: bool,
        begin: TokenStream,
        write: impl FnOnce(&mut Self, &Body) -> TokenStream,
    ) -> TokenStream {
        let context = context();
        let method = self.method(body.owner, role);
        let code = write(self, &Body { lasts, label: None, ..body.clone() });
        if lasts {
            self.methods.push(quote!(#[inline] fn #method(&mut self, #context, begin: bool) -> Status { #code }));
            quote!(self.#method(cx, #begin))
        } else {
            self.methods.push(quote!(#[inline] fn #method(&mut self, #context) -> bool { #code }));
            quote!(Status::from(self.#method(cx)))
        }
    }

    /// A node's work, but for the settings that wrap it.
    pub(super) fn bare(&mut self, body: &Body) -> TokenStream {
        let seed = on_beginning(body, self.draw_seed(body.owner, Aspect::Seed));
        let code = match self.behaviour.nodes[body.index as usize].continuous {
            Some(continuous) => self.continuous(body, continuous),
            None => self.round(body),
        };
        quote!(#seed #code)
    }

    /// Whether one round of a node answers a `Status`.
    pub(super) fn kind_lasts(&self, index: NodeIx) -> bool {
        self.traits.nodes[index as usize].round_lasts
    }

    /// Stops whatever runs inside, and ends false.
    pub(super) fn give_up(&mut self, body: &Body) -> (TokenStream, TokenStream) {
        let stop = body.lasts.then(|| self.stop_inside(body.index)).map(|stop| quote!(if !begin { #stop }));
        (quote!(#stop), body.end(false))
    }

    pub(super) fn round(&mut self, body: &Body) -> TokenStream {
        let seed = on_beginning(body, self.draw_seed(body.owner, Aspect::RoundSeed));
        let code = self.kind(body);
        quote!(#seed #code)
    }

    fn kind(&mut self, body: &Body) -> TokenStream {
        let node = &self.behaviour.nodes[body.index as usize];
        match &node.kind {
            NodeKind::Condition(test) => body.give_outcome(self.expr(*test)),
            NodeKind::Action(_) | NodeKind::Call { .. } if node.settings.restarts && body.lasts => {
                self.restarting(body)
            }
            NodeKind::Action(_) | NodeKind::Call { .. } => self.invoke(body),
            NodeKind::Goal { only_while: Some(test), .. } => self.guarded_goal(body, *test),
            NodeKind::Goal { .. } => self.goal(body),
            NodeKind::Group { .. } => self.group(body),
            NodeKind::Task(_) => [self.arbitrate(quote!(tick)), quote!(Status::Running)].into_iter().collect(),
            NodeKind::Priority(rows) => self.priority(body, rows),
            NodeKind::WeightedChoice(options) => self.weighted_choice(body, options),
            NodeKind::Not(child) => {
                let child = self.child(body, *child, quote!(begin));
                body.give_outcome(quote!(!#child))
            }
            NodeKind::Set(variable, value) => {
                [self.note_deed(), self.assign(*variable, *value), body.end(true)].into_iter().collect()
            }
            NodeKind::Send(sending) => [self.note_deed(), self.send(sending), body.end(true)].into_iter().collect(),
            NodeKind::Wait { seconds, up_to, heard } => self.wait(body, *seconds, *up_to, *heard),
            NodeKind::Repeat { times, retry, child } => self.repeat(body, *times, *retry, *child),
            NodeKind::ForEach(each) => self.for_each(body, *each),
            NodeKind::TimeLimit { seconds, child } => self.time_limit(body, *seconds, *child),
            NodeKind::Cooldown { seconds, after_success, child } => {
                self.cooldown(body, *seconds, *after_success, *child)
            }
        }
    }

    /// An action's or a call's tick.
    pub(super) fn invoke(&mut self, body: &Body) -> TokenStream {
        let NodeKind::Action(call) = &self.behaviour.nodes[body.index as usize].kind else { return self.call(body) };
        let deed = self.note_deed();
        if !body.lasts {
            let start = body.give_outcome(self.start(call, None));
            return quote!(#deed #start);
        }
        let label = self.label(body.owner);
        let update = self.update(call);
        let start = self.start(call, Some(quote!(handle)));
        let tick = body.give_outcome(quote!(if begin { #deed #start } else { #update }));
        quote!(let handle = cx.handle(#label); #tick)
    }

    fn guarded_goal(&mut self, body: &Body, only_while: ExprIx) -> TokenStream {
        let fails = self.negated(only_while);
        let (stop, failure) = self.give_up(body);
        let stopped = quote!(#stop return #failure;);
        if !self.traits.nodes[body.index as usize].protects_inside {
            let goal = self.goal(body);
            return quote!(if #fails { #stopped } #goal);
        }
        let tick = self.part(body, "{} parts", true, quote!(begin), Self::goal);
        let tick = self.tick_unless(body.index, fails, stopped, tick);
        let give = body.give(quote!(status));
        quote!(#tick #give)
    }

    fn goal(&mut self, body: &Body) -> TokenStream {
        let NodeKind::Goal { condition, action, needs_action, .. } = self.behaviour.nodes[body.index as usize].kind
        else {
            return body.end(false);
        };
        let condition = self.goal_condition(body, condition, action);
        let action = self.goal_action(body, action, needs_action);
        quote!(#condition #action)
    }

    /// The field with a goal's side: 0 for its condition, 1 for its action, and 2 while that is to begin.
    fn goal_side(&mut self, owner: Owner) -> TokenStream {
        self.counter(owner, Aspect::Acting, 2)
    }

    /// Afterwards `begin` says whether the action side begins.
    fn goal_condition(&mut self, body: &Body, condition: Option<NodeIx>, action: Option<NodeIx>) -> TokenStream {
        let action_lasts = action.is_some_and(|action| self.lasting[action as usize]);
        let Some(condition) = condition.filter(|&condition| self.lasting[condition as usize]) else {
            let test = condition.map(|condition| {
                let holds = self.result_of(condition);
                let failure = body.end(false);
                let begin = body.lasts.then(|| quote!(begin &&));
                quote!(if #begin !#holds { return #failure; })
            });
            let side = action_lasts.then(|| self.goal_side(body.owner));
            let rebind = side.map(|side| quote!(let begin = begin || #side == 2; if begin { #side = 1; }));
            return quote!(#test #rebind);
        };
        let side = self.goal_side(body.owner);
        let tick = self.status_of(condition, quote!(begin));
        let give = body.give(quote!(status));
        let pauses = action.is_some() && self.traits.nodes[condition as usize].protects;
        let pause = pauses.then(|| {
            quote!(if cx.is_blocking {
                return Status::Running;
            })
        });
        let rebind = action_lasts.then(|| quote!(let begin = core::mem::replace(&mut #side, 1) == 2;));
        quote! {
            if begin { #side = 0; }
            if #side == 0 {
                let status = #tick;
                if status != Status::Success { return #give; }
                #side = 2;
                #pause
            }
            #rebind
        }
    }

    fn goal_action(&mut self, body: &Body, action: Option<NodeIx>, needs_action: bool) -> TokenStream {
        let success = body.end(true);
        match action {
            None => success,
            Some(action) if needs_action => body.give_outcome(self.child(body, action, quote!(begin))),
            Some(action) if self.lasting[action as usize] => {
                let tick = self.status_of(action, quote!(begin));
                quote!(if #tick == Status::Running { Status::Running } else { #success })
            }
            Some(action) => {
                let run = self.result_of(action);
                quote!(#run; #success)
            }
        }
    }

    fn stop_goal(&mut self, owner: Owner, condition: Option<NodeIx>, action: Option<NodeIx>) -> TokenStream {
        let stops = [condition, action].map(|side| side.and_then(|side| self.stop_node(side)).unwrap_or_default());
        switch(self.goal_side(owner), by_place(stops.into()))
    }

    fn call(&mut self, body: &Body) -> TokenStream {
        let kind = &self.behaviour.nodes[body.index as usize].kind;
        let Some(behaviour) = kind.called() else { return body.end(false) };
        let label = self.label(body.owner);
        let give = body.give(quote!(status));
        let run = self.with_called(body.owner, behaviour, |unit, called| {
            let pass = on_beginning(body, unit.pass_arguments(body.index, &called));
            let tick = unit.while_parked(
                &called,
                quote! {
                    let caller = cx.enter_call(#label);
                    let status = #called.tick(cx, begin);
                    cx.path = caller;
                },
            );
            let outputs = unit.call_outputs(behaviour, kind.outputs(), &called);
            quote!(#pass #tick #outputs)
        });
        quote!(#run #give)
    }

    /// Sets the parameters of the behaviour that a node calls, whose state is `called`.
    pub(super) fn pass_arguments(&mut self, index: NodeIx, called: &TokenStream) -> TokenStream {
        let kind = &self.behaviour.nodes[index as usize].kind;
        let Some(behaviour) = kind.called() else { return quote!() };
        let parameters = &self.interface.definition.behaviours[behaviour as usize].scope.variables;
        let pass = kind.arguments().iter().zip(parameters).zip(&self.faces[behaviour as usize].variables);
        let pass = pass.map(|((&argument, parameter), name)| {
            let value = self.within(argument, parameter.ty, parameter.range);
            quote!(#called.#name = #value;)
        });
        pass.collect()
    }

    /// Stops what runs inside a node that is running.
    pub(super) fn stop_inside(&mut self, index: NodeIx) -> TokenStream {
        let owner = Owner::Node(index);
        match &self.behaviour.nodes[index as usize].kind {
            NodeKind::Action(call) => {
                let label = self.label(owner);
                let stop = &self.interface.actions[call.action.index()].stop;
                quote!(cx.game.#stop(cx.handle(#label));)
            }
            NodeKind::Goal { condition, action, .. } => self.stop_goal(owner, *condition, *action),
            NodeKind::Task(_) => self.arbitrate(quote!(stop)),
            NodeKind::Group { .. } => self.stop_group(index),
            NodeKind::Priority(rows) => self.stop_row(index, rows),
            NodeKind::WeightedChoice(_) => self.stop_current(index),
            NodeKind::Call { .. } => self.tell_called(index, quote!(stop(cx))),
            NodeKind::Not(child) | NodeKind::TimeLimit { child, .. } => self.stop_node(*child).unwrap_or_default(),
            NodeKind::Repeat { child, .. } => self.stop_round(owner, *child),
            NodeKind::ForEach(each) => self.stop_round(owner, each.child),
            NodeKind::Cooldown { seconds, after_success, child } => {
                let stop = self.stop_node(*child);
                let cool = (!after_success).then(|| self.start_cooling(owner, *seconds));
                quote!(#stop #cool)
            }
            NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) | NodeKind::Wait { .. } => quote!(),
        }
    }
}

fn describe(kind: &NodeKind, continuous: bool) -> String {
    let name = match kind {
        NodeKind::Condition(_) => "condition",
        NodeKind::Action(_) => "action",
        NodeKind::Goal { .. } => "goal",
        NodeKind::Group { together: true, .. } => "group, together",
        NodeKind::Group { .. } => "group, in order",
        NodeKind::Priority(_) => "priority",
        NodeKind::Call { .. } => "call",
        NodeKind::Not(_) => "not",
        NodeKind::Set(..) => "set",
        NodeKind::Send(_) => "send",
        NodeKind::Wait { .. } => "wait",
        NodeKind::Repeat { .. } => "repeat",
        NodeKind::ForEach(_) => "for each",
        NodeKind::TimeLimit { .. } => "time limit",
        NodeKind::Cooldown { .. } => "cooldown",
        NodeKind::WeightedChoice(_) => "weighted choice",
        NodeKind::Task(_) => "drives",
    };
    ethogram_compiler::words::capitalised(&if continuous { format!("continuous {name}") } else { name.into() })
}
