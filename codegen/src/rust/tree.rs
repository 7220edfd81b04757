//! Goal tree nodes as methods. A node that always ends at once gives a `bool`, and keeps no state.

use ethogram_runtime::internal::definition::{Behaviour, Continuous, Definition, ExprIx, NodeIx, NodeKind, Output};
use ethogram_runtime::internal::keys::Aspect;
use proc_macro2::TokenStream;
use quote::quote;

use super::fields::Contents;
use super::interface::count;
use super::names::doc;
use super::size::Size;
use super::unit::{Owner, Unit, context};

/// Whether each node can be running when a tick ends.
pub(crate) fn lasting(definition: &Definition, behaviour: &Behaviour) -> Vec<bool> {
    let mut lasting = vec![false; behaviour.nodes.len()];
    for (index, node) in behaviour.nodes.iter().enumerate().rev() {
        lasting[index] = node.continuous.is_some() || kind_lasts(definition, &node.kind, &lasting);
    }
    lasting
}

fn kind_lasts(definition: &Definition, kind: &NodeKind, lasting: &[bool]) -> bool {
    match kind {
        NodeKind::Action(call) => definition.actions[call.action.index()].lasting,
        NodeKind::Call { .. } | NodeKind::Wait { .. } | NodeKind::Repeat { .. } | NodeKind::Task(_) => true,
        NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) => false,
        NodeKind::Goal { .. }
        | NodeKind::Group { .. }
        | NodeKind::Priority(_)
        | NodeKind::Not(_)
        | NodeKind::TimeLimit { .. }
        | NodeKind::Cooldown { .. }
        | NodeKind::WeightedChoice(_) => kind.children().into_iter().any(|child| lasting[child as usize]),
    }
}

/// The method under way, and how it gives its result.
#[derive(Clone)]
pub(super) struct Body {
    pub index: NodeIx,
    pub owner: Owner,
    /// It answers a `Status` and takes `begin`. Otherwise it answers a `bool`.
    pub lasts: bool,
    /// The label under which it reports its end. The inside of a continuous node reports none.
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
        let (name, bare) = (if self.lasts { quote!(status) } else { quote!(result) }, self.label.is_none());
        let give = self.give(name.clone());
        if bare { outcome } else { quote!(let #name = #outcome; #give) }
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

impl Unit<'_> {
    pub fn tree(&mut self) -> TokenStream {
        self.nodes();
        let (context, tick, stop) = (context(), self.status_of(0, quote!(begin)), self.stop_node(0));
        quote! {
            #[inline]
            fn tick(&mut self, #context, begin: bool) -> Status { #tick }
            fn stop(&mut self, #context) { #stop }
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
        let (node, owner, context) = (&self.behaviour.nodes[index as usize], Owner::Node(index), context());
        let (label, method, lasts) = (self.label(owner), self.method(owner, "{}"), self.lasting[index as usize]);
        let body = Body { index, owner, lasts, label: Some(label.clone()) };
        let note = self.note_beginning(owner);
        let doc = doc(&format!("{}: “{}”.", describe(&node.kind, node.continuous.is_some()), node.name), &node.note);
        let place = self.methods.len();
        let code = match node.continuous {
            Some(continuous) => self.continuous(&body, continuous),
            None => self.kind(&body),
        };
        let note_if_new = note.as_ref().map(|note| quote!(if begin { #note }));
        self.methods.insert(place, if lasts {
            quote!(#doc #[inline] fn #method(&mut self, #context, begin: bool) -> Status { #note_if_new cx.begin(#label, begin); #code })
        } else {
            quote!(#doc #[inline] fn #method(&mut self, #context) -> bool { #note cx.begin(#label, true); #code })
        });
        if lasts {
            let inside = if node.continuous.is_some() { self.stop_continuous(index) } else { self.stop_inside(index) };
            let stop = self.method(owner, "stop {}");
            self.methods.push(quote!(fn #stop(&mut self, #context) { #inside cx.note(Happening::Stopped, #label); }));
        }
    }

    fn inside_lasts(&self, index: NodeIx) -> bool {
        kind_lasts(self.interface.definition, &self.behaviour.nodes[index as usize].kind, &self.lasting)
    }

    fn continuous(&mut self, body: &Body, continuous: Continuous) -> TokenStream {
        let (context, once, lasts) = (context(), self.method(body.owner, "{} once"), self.inside_lasts(body.index));
        let code = self.kind(&Body { lasts, label: None, ..body.clone() });
        let until = continuous.until.map(|until| {
            let (until, stop, success) = (self.expr(until), self.stop_continuous(body.index), body.end(true));
            quote!(if #until { #stop return #success; })
        });
        let (run, failed) = if lasts {
            self.methods.push(quote!(#[inline] fn #once(&mut self, #context, begin: bool) -> Status { #code }));
            let running = self.flag(body.owner, Aspect::Running);
            (
                quote!(let status = self.#once(cx, !#running); #running = status == Status::Running;),
                quote!(status == Status::Failure),
            )
        } else {
            self.methods.push(quote!(#[inline] fn #once(&mut self, #context) -> bool { #code }));
            (if continuous.keep_trying { quote!(self.#once(cx);) } else { quote!() }, quote!(!self.#once(cx)))
        };
        let failure = body.end(false);
        let give_up = (!continuous.keep_trying).then(|| quote!(if #failed { return #failure; }));
        quote!(#until #run #give_up Status::Running)
    }

    fn stop_continuous(&mut self, index: NodeIx) -> TokenStream {
        if !self.inside_lasts(index) {
            return quote!();
        }
        let (running, inside) = (self.flag(Owner::Node(index), Aspect::Running), self.stop_inside(index));
        quote!(if #running { #running = false; #inside })
    }

    /// Stops whatever runs inside, and ends false.
    pub(super) fn give_up(&mut self, body: &Body) -> (TokenStream, TokenStream) {
        let stop = body.lasts.then(|| self.stop_inside(body.index)).map(|stop| quote!(if !begin { #stop }));
        (quote!(#stop), body.end(false))
    }

    fn kind(&mut self, body: &Body) -> TokenStream {
        let owner = body.owner;
        match &self.behaviour.nodes[body.index as usize].kind {
            NodeKind::Condition(test) => body.give_outcome(self.expr(*test)),
            NodeKind::Action(call) if !body.lasts => body.give_outcome(self.start(call, None)),
            NodeKind::Action(call) => {
                let label = self.label(owner);
                let update = self.update(call);
                let start = self.start(call, Some(quote!(handle)));
                let tick = body.give_outcome(quote!(if begin { #start } else { #update }));
                quote!(let handle = cx.handle(#label); #tick)
            }
            NodeKind::Goal { condition, action, only_while, needs_action } => {
                let guard = only_while.map(|test| {
                    let (fails, (stop, failure)) = (self.negated(test), self.give_up(body));
                    quote!(if #fails { #stop return #failure; })
                });
                let (condition, action) =
                    (self.goal_condition(body, *condition, *action), self.goal_action(body, *action, *needs_action));
                quote!(#guard #condition #action)
            }
            NodeKind::Group { any, together, stop_early, children } => {
                self.group(body, *any, *together, *stop_early, children)
            }
            NodeKind::Task(_) => [self.arbitrate(quote!(tick)), quote!(Status::Running)].into_iter().collect(),
            NodeKind::Priority(rows) => self.priority(body, rows),
            NodeKind::WeightedChoice(options) => self.weighted_choice(body, options),
            NodeKind::Call { behaviour, arguments, outputs } => self.call(body, *behaviour, arguments, outputs),
            NodeKind::Not(child) => {
                let child = self.child(body, *child, quote!(begin));
                body.give_outcome(quote!(!#child))
            }
            NodeKind::Set(variable, value) => [self.assign(*variable, *value), body.end(true)].into_iter().collect(),
            NodeKind::Send(sending) => [self.send(sending), body.end(true)].into_iter().collect(),
            NodeKind::Wait { seconds, up_to, heard } => self.wait(body, *seconds, *up_to, *heard),
            NodeKind::Repeat { times, child } => self.repeat(body, *times, *child),
            NodeKind::TimeLimit { seconds, child } => {
                let (due, time, (stop, failure)) =
                    (self.time(owner, Aspect::Due), self.milliseconds(*seconds), self.give_up(body));
                let (start, child) =
                    (on_beginning(body, quote!(#due = cx.time_after(#time);)), self.child(body, *child, quote!(begin)));
                let child = body.give_outcome(child);
                quote!(#start if cx.now >= #due { #stop return #failure; } #child)
            }
            NodeKind::Cooldown { seconds, child } => {
                let (ready, failure, cool) =
                    (self.time(owner, Aspect::Ready), body.end(false), self.start_cooling(owner, *seconds));
                let (child, give) = (self.child(body, *child, quote!(begin)), body.give(quote!(result)));
                let (begin, cool) = match body.lasts {
                    true => (quote!(begin &&), quote!(if result != Status::Running { #cool })),
                    false => (quote!(), cool),
                };
                quote!(if #begin cx.now < #ready { return #failure; } let result = #child; #cool #give)
            }
        }
    }

    fn start_cooling(&mut self, owner: Owner, seconds: ExprIx) -> TokenStream {
        let (ready, time) = (self.time(owner, Aspect::Ready), self.milliseconds(seconds));
        quote!(#ready = cx.time_after(#time);)
    }

    /// Afterwards `begin` says whether the action side begins.
    fn goal_condition(&mut self, body: &Body, condition: Option<NodeIx>, action: Option<NodeIx>) -> TokenStream {
        let Some(condition) = condition else { return quote!() };
        if !self.lasting[condition as usize] {
            let (holds, failure, begin) =
                (self.result_of(condition), body.end(false), body.lasts.then(|| quote!(begin &&)));
            return quote!(if #begin !#holds { return #failure; });
        }
        let (tick, give) = (self.status_of(condition, quote!(begin)), body.give(quote!(status)));
        let tick = quote!(let status = #tick; if status != Status::Success { return #give; });
        if !action.is_some_and(|action| self.lasting[action as usize]) {
            return tick;
        }
        let acting = self.flag(body.owner, Aspect::Acting);
        quote! {
            if begin { #acting = false; }
            let begin = if #acting { false } else { #tick #acting = true; true };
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

    fn call(&mut self, body: &Body, behaviour: u32, arguments: &[ExprIx], outputs: &[Output]) -> TokenStream {
        let label = self.label(body.owner);
        let give = body.give(quote!(status));
        let run = self.with_called(body.owner, behaviour, |unit, called| {
            let parameters = unit.interface.definition.behaviours[behaviour as usize].scope.variables.iter();
            let pass = arguments.iter().zip(parameters).zip(&unit.faces[behaviour as usize].variables);
            let pass = pass.map(|((&argument, parameter), name)| {
                let value = unit.within(argument, parameter.ty, parameter.range);
                quote!(#called.#name = #value;)
            });
            let pass = (!arguments.is_empty()).then(|| on_beginning(body, pass.collect()));
            let outputs = unit.call_outputs(behaviour, outputs, &called);
            quote! {
                #pass
                let caller = cx.enter_call(#label);
                let status = #called.tick(cx, begin);
                cx.path = caller;
                #outputs
            }
        });
        quote!(#run #give)
    }

    fn wait(
        &mut self,
        body: &Body,
        seconds: Option<ExprIx>,
        up_to: Option<ExprIx>,
        heard: Option<ExprIx>,
    ) -> TokenStream {
        let timer = seconds.map(|seconds| {
            let (due, least) = (self.time(body.owner, Aspect::Due), self.milliseconds(seconds));
            let start = match up_to.map(|most| self.milliseconds(most)) {
                Some(most) => quote!(let time = cx.random.between(#least, #most); #due = cx.time_after(time);),
                None => quote!(#due = cx.time_after(#least);),
            };
            (on_beginning(body, start), quote!(cx.now >= #due))
        });
        let (start, due) = timer.unzip();
        let (over, success) = (due.into_iter().chain(heard.map(|heard| self.expr(heard))), body.end(true));
        quote!(#start if #(#over)||* { #success } else { Status::Running })
    }

    fn repeat(&mut self, body: &Body, times: ExprIx, child: NodeIx) -> TokenStream {
        let left = self.field(body.owner, Aspect::Left, Contents::new(quote!(i32), quote!(0), Size::of::<i32>()));
        let (running, times) = (self.flag(body.owner, Aspect::UnderWay), self.expr(times));
        let (tick, give, success) =
            (self.status_of(child, quote!(begin_round)), body.give(quote!(status)), body.end(true));
        quote! {
            if begin { #left = #times; }
            while #left > 0 {
                let begin_round = !#running;
                let status = #tick;
                #running = status == Status::Running;
                if status != Status::Success { return #give; }
                #left -= 1;
                if begin_round && #left > 0 { return Status::Running; }
            }
            #success
        }
    }

    /// Stops what runs inside a node that is running.
    pub(super) fn stop_inside(&mut self, index: NodeIx) -> TokenStream {
        let owner = Owner::Node(index);
        match &self.behaviour.nodes[index as usize].kind {
            NodeKind::Action(call) => {
                let (label, stop) = (self.label(owner), &self.interface.actions[call.action.index()].stop);
                quote!(cx.game.#stop(cx.handle(#label));)
            }
            NodeKind::Goal { condition, action, .. } => {
                match [condition, action].map(|side| self.stop_node((*side)?)) {
                    [Some(condition), Some(action)] => {
                        let acting = self.flag(owner, Aspect::Acting);
                        quote!(if #acting { #action } else { #condition })
                    }
                    [condition, action] => quote!(#condition #action),
                }
            }
            NodeKind::Task(_) => self.arbitrate(quote!(stop)),
            NodeKind::Group { together: true, children, .. } => self.stop_together(children),
            kind @ (NodeKind::Group { .. } | NodeKind::Priority(_) | NodeKind::WeightedChoice(_)) => {
                let children = kind.children();
                let current = self.current(owner, children.len());
                let only = children.iter().filter(|&&child| self.lasting[child as usize]).count() == 1;
                let arms = children.into_iter().enumerate().filter_map(|(place, child)| {
                    let (place, stop) = (count(place), self.stop_node(child)?);
                    Some(if only { stop } else { quote!(#place => { #stop }) })
                });
                let arms: Vec<TokenStream> = arms.collect();
                if only { quote!(#(#arms)*) } else { quote!(match #current { #(#arms)* _ => {} }) }
            }
            NodeKind::Call { behaviour, .. } => {
                let label = self.label(owner);
                let stop = |called| quote!(let caller = cx.enter_call(#label); #called.stop(cx); cx.path = caller;);
                self.with_called(owner, *behaviour, |_, called| stop(called))
            }
            NodeKind::Not(child) | NodeKind::TimeLimit { child, .. } => self.stop_node(*child).unwrap_or_default(),
            NodeKind::Repeat { child, .. } => {
                let (running, stop) = (self.flag(owner, Aspect::UnderWay), self.stop_node(*child));
                quote!(if #running { #running = false; #stop })
            }
            NodeKind::Cooldown { seconds, child } => {
                let (stop, cool) = (self.stop_node(*child), self.start_cooling(owner, *seconds));
                quote!(#stop #cool)
            }
            NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) | NodeKind::Wait { .. } => quote!(),
        }
    }
}

pub(super) fn on_beginning(body: &Body, code: TokenStream) -> TokenStream {
    if body.lasts { quote!(if begin { #code }) } else { code }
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
        NodeKind::TimeLimit { .. } => "time limit",
        NodeKind::Cooldown { .. } => "cooldown",
        NodeKind::WeightedChoice(_) => "weighted choice",
        NodeKind::Task(_) => "drives",
    };
    ethogram_compiler::words::capitalised(&if continuous { format!("continuous {name}") } else { name.into() })
}
