//! What a behaviour does at once: starting actions, setting variables, sending events, and a machine's steps.

use ethogram_runtime::Type;
use ethogram_runtime::internal::definition::{
    ActionCall, ExprIx, NodeKind, Parameter, Recipient, Sending, Step, VariableRef,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::unit::{Owner, Unit};

impl Unit<'_> {
    pub fn arguments(&mut self, arguments: &[ExprIx], parameters: &[Parameter]) -> Vec<TokenStream> {
        arguments
            .iter()
            .zip(parameters)
            .map(|(&value, parameter)| self.within(value, parameter.ty, parameter.range))
            .collect()
    }

    /// A lasting action takes a handle, and an instant one does not. The outputs of either are put if it succeeds.
    pub fn start(&mut self, call: &ActionCall, handle: Option<TokenStream>) -> TokenStream {
        let (action, start) = (
            &self.interface.definition.actions[call.action.index()],
            &self.interface.actions[call.action.index()].start,
        );
        let arguments = handle.into_iter().chain(self.arguments(&call.arguments, &action.parameters));
        self.with_action_outputs(call, quote!(cx.game.#start(#(#arguments),*)))
    }

    /// Carries on with a lasting action, whose `handle` is in scope.
    pub fn update(&mut self, call: &ActionCall) -> TokenStream {
        let update = &self.interface.actions[call.action.index()].update;
        self.with_action_outputs(call, quote!(cx.game.#update(handle)))
    }

    /// Moves on the variables with rates: the scope's own, and then those of the behaviours that it calls.
    pub fn rates(&mut self) -> TokenStream {
        let mut code = self.own_rates(VariableRef::Local);
        for (node, index) in self.behaviour.nodes.iter().zip(0..) {
            if let NodeKind::Call { behaviour, .. } = node.kind
                && self.faces[behaviour as usize].has_rates
            {
                let owner = Owner::Node(index);
                code.extend(self.with_called(owner, behaviour, |unit, called| {
                    let apply = quote!(#called.apply_rates(cx, elapsed_ms););
                    if !super::nesting::has_cuts(unit.faces) {
                        return apply;
                    }
                    // What lies below a cut is found by its call path.
                    let label = unit.label(owner);
                    quote!(let caller = cx.enter_call(#label); #apply cx.path = caller;)
                }));
            }
        }
        code
    }

    pub fn send(&mut self, sending: &Sending) -> TokenStream {
        let (interface, id) = (self.interface, sending.event);
        let values = self.arguments(&sending.fields, &interface.definition.events[id.index()].fields);
        let names = &interface.events[id.index()].fields;
        let event = interface.event(id, quote!(#(#names: #values),*));
        let audience = match sending.to {
            Recipient::Machine => return quote!(cx.raise(#event, scene::Address::Family);),
            Recipient::Myself => return quote!(cx.send_to_self(#event, None);),
            Recipient::MyselfAfter(seconds) => {
                let delay = self.milliseconds(seconds);
                return quote!(cx.send_later(#event, #delay););
            }
            Recipient::Everyone => quote!(Everyone),
            Recipient::Team => quote!(Team),
            Recipient::Thing(thing) => {
                let thing = self.expr(thing);
                quote!(Thing(#thing))
            }
            Recipient::Within(distance) => {
                let distance = self.expr(distance);
                quote!(Within(#distance))
            }
        };
        quote!(cx.game.send(#event, Audience::#audience);)
    }

    pub fn steps(&mut self, steps: &[Step]) -> TokenStream {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&mut self, step: &Step) -> TokenStream {
        let deed = self.note_deed();
        match step {
            Step::Do(call) => {
                let start = self.start(call, None);
                quote!(#deed #start;)
            }
            Step::Set(variable, value) => [deed, self.assign(*variable, *value)].into_iter().collect(),
            Step::Send(sending) => [deed, self.send(sending)].into_iter().collect(),
            Step::Draw => quote!(#deed cx.step_seed = cx.random.bits();),
            Step::Log(text, value) => self.log(&self.interface.definition.texts[text.0 as usize], *value),
            Step::If(branches) => {
                let mut code = TokenStream::new();
                for (place, (when, steps)) in branches.iter().enumerate() {
                    let (otherwise, steps) = ((place > 0).then(|| quote!(else)), self.steps(steps));
                    let Some(when) = when.map(|when| self.expr(when)) else {
                        return if place == 0 { steps } else { quote!(#code else { #steps }) };
                    };
                    code.extend(quote!(#otherwise if #when { #steps }));
                }
                code
            }
        }
    }

    fn log(&mut self, text: &str, value: Option<ExprIx>) -> TokenStream {
        let text = text.replace('{', "{{").replace('}', "}}");
        let Some(value) = value else { return quote!(cx.game.log(format_args!(#text));) };
        let (ty, code) = (self.scope.expressions[value as usize].ty, self.expr(value));
        let (shown, placeholder) = match ty {
            Type::YesNo => (quote!(if value { "yes" } else { "no" }), "{}"),
            Type::Choice(_) => (quote!(value.name()), "{}"),
            Type::Position | Type::Thing => (quote!(value), "{:?}"),
            _ => (quote!(value), "{}"),
        };
        let (format, ty) =
            (format!("{text}{}{placeholder}", if text.is_empty() { "" } else { " " }), self.interface.ty(ty));
        quote!(let value: #ty = #code; cx.game.log(format_args!(#format, #shown));)
    }
}
