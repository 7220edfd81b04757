//! What a variable keeps beside its value: the sum of its rate, and what has been done to it if a team shares it.

use ethogram_runtime::internal::definition::{ExprIx, Scope, VariableRef};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::fields::{Contents, Field, Stored};
use super::interface::{Interface, number};
use super::names::doc;
use super::size::Size;
use super::unit::Unit;

/// Of an `Accrual`.
const ACCRUAL: Size = Size::of::<[u64; 2]>();
/// Of a `Contribution`.
const CONTRIBUTION: Size = Size::of::<[u64; 3]>();

/// No name of a designer's begins with an underscore.
fn field_name(role: &str, variable: VariableRef) -> Ident {
    let (VariableRef::Agent(index) | VariableRef::Local(index) | VariableRef::Entry { variable: index, .. }) = variable;
    format_ident!("_{role}_{index}")
}

/// A field as a behaviour's method reaches it.
fn place(role: &str, variable: VariableRef) -> TokenStream {
    let name = field_name(role, variable);
    match variable {
        VariableRef::Agent(_) | VariableRef::Entry { .. } => quote!(cx.variables.#name),
        VariableRef::Local(_) => quote!(self.#name),
    }
}

/// The field for the sum of a variable's rate, as a behaviour's method reaches it.
pub(super) fn accrual(variable: VariableRef) -> TokenStream {
    place("accrual", variable)
}

/// The field for what has been done to a shared variable, as a behaviour's method reaches it.
pub(super) fn contribution(variable: VariableRef) -> TokenStream {
    place("contribution", variable)
}

impl Interface<'_> {
    /// The fields that go with the variables of a behaviour, or with none, of the agent.
    pub fn companion_fields(&self, behaviour: Option<usize>) -> Vec<Field> {
        let (scope, refer): (&Scope, fn(u32) -> VariableRef) = match behaviour {
            Some(index) => (&self.definition.behaviours[index].scope, VariableRef::Local),
            None => (&self.definition.agent, VariableRef::Agent),
        };
        let mut fields = Vec::new();
        let declarations = self.definition.declarations(behaviour.map(|index| &self.definition.behaviours[index]));
        for ((declared, declaration), variable) in scope.variables.iter().zip(&declarations).zip((0..).map(refer)) {
            let name = &declared.name;
            let saved_as = super::saving::declared(declaration);
            if declared.rate.is_some() {
                let field = field_name("accrual", variable);
                fields.push(Field {
                    stored: Stored::By(quote!(transfer.accrual_of(path, #saved_as, &mut self.#field);)),
                    name: field,
                    doc: doc(&format!("The sum of the rate of “{name}”."), ""),
                    contents: Contents::new(quote!(accrual::Accrual), quote!(accrual::Accrual::UNBEGUN), ACCRUAL),
                });
            }
            if self.is_shared(behaviour.unwrap_or(0), variable) {
                let ty = quote!(sharing::Contribution);
                let field = field_name("contribution", variable);
                fields.push(Field {
                    stored: Stored::By(quote!(transfer.contribution_to(#saved_as, &mut self.#field);)),
                    name: field,
                    doc: doc(&format!("What it has done to “{name}” since its team handed that out."), ""),
                    contents: Contents::new(ty.clone(), quote!(#ty::UNTOUCHED), CONTRIBUTION),
                });
            }
        }
        fields
    }

    /// Whether the team shares what the behaviour at this place knows as `variable`.
    fn is_shared(&self, behaviour: usize, variable: VariableRef) -> bool {
        let is_visible = behaviour == 0 || matches!(variable, VariableRef::Agent(_));
        is_visible && self.definition.shared_variables().contains(&variable)
    }

    /// What a setter of `Agent` does besides, for a variable of the agent or of the main behaviour.
    pub fn note_set_by_game(&self, variable: VariableRef) -> Option<TokenStream> {
        let name = field_name("contribution", variable);
        let holder = if matches!(variable, VariableRef::Agent(_)) { quote!(variables) } else { quote!(main) };
        self.is_shared(0, variable).then(|| quote!(self.#holder.#name = sharing::Contribution::OVERWRITTEN;))
    }
}

impl Unit<'_> {
    /// What a Set node or step does.
    pub fn assign(&mut self, variable: VariableRef, value: ExprIx) -> TokenStream {
        let (place, declared) = self.variable(variable);
        if let VariableRef::Entry { variable, thing } = variable {
            let value = self.within(value, declared.ty, declared.range);
            let note_set = self.note_set(VariableRef::Agent(variable));
            let assign = self.assign_entry(variable, thing, value);
            return quote!(#note_set #assign);
        }
        let is_shared = self.interface.is_shared(self.index, variable);
        let contribution = contribution(variable);
        if is_shared && self.scope.adds_to(variable, declared.ty, value) {
            let sum = self.expr(value);
            let bounded = self.interface.clamped(quote!(sum), declared.ty, declared.range);
            return quote!(let sum = #sum; #contribution.note_addition(#place, sum); #place = #bounded;);
        }
        let value = self.within(value, declared.ty, declared.range);
        self.overwrite(variable, value)
    }

    /// A set that is no addition. The value is already within the variable's range.
    pub fn overwrite(&mut self, variable: VariableRef, value: TokenStream) -> TokenStream {
        let (place, _) = self.variable(variable);
        let contribution = contribution(variable);
        let is_shared = self.interface.is_shared(self.index, variable);
        let note = is_shared.then(|| quote!(#contribution = sharing::Contribution::OVERWRITTEN;));
        let note_set = self.note_set(variable);
        quote!(#note_set #place = #value; #note)
    }

    pub fn own_rates(&mut self, refer: fn(u32) -> VariableRef) -> TokenStream {
        let rated = self.scope.variables.iter().zip(0..).filter_map(|(variable, index)| Some((variable.rate?, index)));
        let apply = |(rate, index)| {
            let accrual = accrual(refer(index));
            let (value, declared) = self.variable(refer(index));
            let per_second = self.rate(rate, quote!(#accrual.per_second()));
            let [least, most] = declared.bounds().map(number);
            quote! {
                let per_second = #per_second;
                #value = #accrual.accrue(#value, per_second, elapsed_ms, [#least, #most]);
            }
        };
        rated.map(apply).collect()
    }
}
