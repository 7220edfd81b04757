//! Outputs: the methods by which a game gives those of its actions, and the code that puts them into variables.

use std::collections::BTreeSet;

use ethogram_runtime::internal::definition::{Action, ActionCall, Definition, Output, Parameter};
use ethogram_runtime::{ActionId, Type};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::interface::Interface;
use super::names::{Names, doc};
use super::unit::Unit;

/// The method of `Game` that gives one output of one action.
pub(crate) struct OutputMethod<'a> {
    pub id: ActionId,
    pub action: &'a Action,
    /// The output's place among the action's.
    pub index: u32,
    pub declared: &'a Parameter,
    pub name: Ident,
    /// Whether the program puts it into a variable anywhere. Only then must a game implement it.
    pub is_used: bool,
}

impl OutputMethod<'_> {
    /// What a call of it is given: a lasting action's handle.
    pub fn argument(&self, handle: TokenStream) -> Option<TokenStream> {
        self.action.lasting.then_some(handle)
    }
}

/// The outputs that a program puts into variables, each by its action and its place among that one's.
pub(super) fn used_in(definition: &Definition) -> BTreeSet<(ActionId, u32)> {
    let calls = definition.behaviours.iter().flat_map(|behaviour| behaviour.action_calls());
    calls.flat_map(|call| call.outputs.iter().map(|output| (call.action, output.from))).collect()
}

/// One for every output in the game model. They are named last, so that a new output renames no other method.
pub(super) fn methods<'a>(definition: &'a Definition, names: &mut Names) -> Vec<OutputMethod<'a>> {
    let used = used_in(definition);
    let mut methods = Vec::new();
    for (action, id) in definition.actions.iter().zip((0..).map(ActionId)) {
        for (declared, index) in action.outputs.iter().zip(0..) {
            let name = names.snake(&format!("{} {}", action.name, declared.name));
            methods.push(OutputMethod { id, action, index, declared, name, is_used: used.contains(&(id, index)) });
        }
    }
    methods
}

impl<'a> Interface<'a> {
    pub fn used_outputs(&self) -> impl Iterator<Item = &OutputMethod<'a>> {
        self.outputs.iter().filter(|method| method.is_used)
    }

    /// The members of `Game`. An unused one has a default, so a game compiles whether or not it has the method.
    pub(super) fn output_methods(&self) -> TokenStream {
        let offered = self.outputs.iter().filter(|method| self.uses.actions.contains(&method.id));
        let declare = |method: &OutputMethod<'_>| {
            let OutputMethod { action, declared, name, .. } = method;
            let summary = format!("Gives the output “{}”, straight after “{}” succeeds.", declared.name, action.name);
            let doc = doc(&summary, "");
            let ty = self.ty(declared.ty);
            if method.is_used {
                let handle = method.argument(quote!(, handle: Handle));
                return quote!(#doc fn #name(&mut self #handle) -> #ty;);
            }
            let handle = method.argument(quote!(, _handle: Handle));
            let default = self.constant(declared.ty, declared.default);
            quote!(#doc fn #name(&mut self #handle) -> #ty { #default })
        };
        offered.map(declare).collect()
    }

    /// The members of `Game` for the recorder, which notes each answer.
    pub(super) fn recorded_outputs(&self) -> TokenStream {
        let record = |method: &OutputMethod<'_>| {
            let name = &method.name;
            let action = &method.action.name;
            let output = &method.declared.name;
            let ty = self.ty(method.declared.ty);
            let parameter = method.argument(quote!(, handle: Handle));
            let handle = method.argument(quote!(handle));
            quote! {
                fn #name(&mut self #parameter) -> #ty {
                    let answer = self.game.#name(#handle);
                    self.tape.output(#action, #output, answer.to_words());
                    answer
                }
            }
        };
        self.used_outputs().map(record).collect()
    }
}

impl Unit<'_> {
    /// An action's answer, which first puts its outputs if it is success. That is a `Status` for a lasting action,
    /// whose `handle` must be in scope, and a `bool` for an instant one.
    pub fn with_action_outputs(&mut self, call: &ActionCall, answer: TokenStream) -> TokenStream {
        if call.outputs.is_empty() {
            return answer;
        }
        let interface = self.interface;
        let mut puts = TokenStream::new();
        for output in &call.outputs {
            let gives = |method: &&OutputMethod<'_>| method.id == call.action && method.index == output.from;
            let Some(method @ OutputMethod { name, declared, .. }) = interface.outputs.iter().find(gives) else {
                continue;
            };
            let handle = method.argument(quote!(handle));
            let value = interface.conformed(quote!(cx.game.#name(#handle)), declared.ty, declared.range);
            puts.extend(self.put(output, declared.ty, value));
        }
        let lasts = interface.definition.actions[call.action.index()].lasting;
        let succeeded = if lasts { quote!(answer == Status::Success) } else { quote!(answer) };
        quote!({ let answer = #answer; if #succeeded { #puts } answer })
    }

    /// Statements for after a call has given its `status`. `called` is the state of the behaviour.
    pub fn call_outputs(&mut self, behaviour: u32, outputs: &[Output], called: &TokenStream) -> Option<TokenStream> {
        let variables = &self.interface.definition.behaviours[behaviour as usize].scope.variables;
        let names = &self.faces[behaviour as usize].variables;
        let mut puts = TokenStream::new();
        for output in outputs {
            let name = &names[output.from as usize];
            puts.extend(self.put(output, variables[output.from as usize].ty, quote!(#called.#name)));
        }
        (!outputs.is_empty()).then(|| quote!(if status == Status::Success { #puts }))
    }

    fn put(&mut self, output: &Output, ty: Type, value: TokenStream) -> TokenStream {
        let (_, variable) = self.variable(output.into);
        let widens = ty == Type::Whole && variable.ty == Type::Number;
        let value = if widens { quote!(#value as f32) } else { value };
        let value = self.interface.clamped(value, variable.ty, variable.range);
        self.overwrite(output.into, value)
    }
}
