//! One behaviour on its way to a struct: the fields that hold its state, and the methods that run it.

use std::collections::{HashMap, HashSet};

use ethogram_runtime::Part;
use ethogram_runtime::internal::definition::{Behaviour, Node, NodeKind, Op, Scope, Variable};
use ethogram_runtime::internal::{Chart, key_of};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::interface::Interface;
use super::names::{Names, doc};

/// Whatever a field, method or constant is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Node(u32),
    State(u32),
    Transition(u32),
}

pub(crate) struct Field {
    pub name: Ident,
    pub ty: TokenStream,
    pub initial: TokenStream,
    pub doc: TokenStream,
    pub stored: Stored,
}

/// How a field stands in a saved state, whatever it is called and wherever it lies.
pub(crate) enum Stored {
    /// Under an id and a role.
    As(String),
    /// As the behaviour that the node with this label calls.
    Called(TokenStream),
    /// As the words of a set of drives.
    Arbiter,
}

/// What a behaviour's callers need of it.
#[derive(Clone)]
pub(crate) struct Face {
    pub ty: Ident,
    pub variables: Vec<Ident>,
    pub has_rates: bool,
}

pub(crate) struct Unit<'a> {
    pub interface: &'a Interface<'a>,
    pub faces: &'a [Face],
    pub types: &'a mut Names,
    pub index: usize,
    pub behaviour: &'a Behaviour,
    pub scope: &'a Scope,
    pub chart: Chart,
    /// Whether each node can be running when a tick ends.
    pub lasting: Vec<bool>,
    pub fields: Vec<Field>,
    pub methods: Vec<TokenStream>,
    /// The enums that go with the struct.
    pub items: Vec<TokenStream>,
    labels: Vec<TokenStream>,
    labelled: HashSet<Owner>,
    field_names: Names,
    member_names: Names,
    type_names: HashMap<(Owner, String), Ident>,
    /// By owner, role, and whether it is a field.
    known: HashMap<(Owner, String, bool), Ident>,
    timed: HashSet<Owner>,
    /// Each state's or transition's variant in its enum.
    pub variants: HashMap<Owner, Ident>,
}

const RESERVED_MEMBERS: &str = "behaviour new tick stop leave apply_rates run settle offer take microstep run_bodies transfer clone \
    society words words_mut number vector survey set_thing set_vector report overflow plan belief obey";

/// Every behaviour's type and variables, named before any is written.
pub(crate) fn faces(behaviours: &[Behaviour], types: &mut Names) -> Vec<Face> {
    let face = |behaviour: &Behaviour| {
        let (mut fields, variables) = (Names::default(), &behaviour.scope.variables);
        Face {
            ty: types.camel(&format!(
                "{} {}",
                behaviour.name,
                kind_of(behaviour).rsplit(' ').next().unwrap_or_default()
            )),
            variables: variables.iter().map(|variable| fields.snake(&variable.name)).collect(),
            has_rates: variables.iter().any(|variable| variable.rate.is_some()),
        }
    };
    let mut faces: Vec<Face> = behaviours.iter().map(face).collect();
    for (index, behaviour) in behaviours.iter().enumerate().rev() {
        let called =
            |kind: &NodeKind| matches!(kind, NodeKind::Call { behaviour, .. } if faces[*behaviour as usize].has_rates);
        faces[index].has_rates |= behaviour.nodes.iter().any(|node| called(&node.kind));
    }
    faces
}

fn kind_of(behaviour: &Behaviour) -> &'static str {
    match behaviour.supplies() {
        Some(_) => "set of drives",
        None if behaviour.is_machine() => "state machine",
        None if behaviour.table.is_some() => "intention table",
        None => "goal tree",
    }
}

/// The parameter through which every generated method reaches the game and the agent.
pub(crate) fn context() -> TokenStream {
    quote!(cx: &mut Tick<'_, impl Game, impl Observer>)
}

impl<'a> Unit<'a> {
    pub fn new(interface: &'a Interface<'a>, faces: &'a [Face], types: &'a mut Names, index: usize) -> Self {
        let behaviour = &interface.definition.behaviours[index];
        let variables = faces[index].variables.iter().map(Ident::to_string).collect::<Vec<_>>().join(" ");
        let timed = behaviour.scope.expressions.iter().filter_map(|expr| match expr.op {
            Op::TimeInNode(node) => Some(Owner::Node(node)),
            Op::TimeInState(state) => Some(Owner::State(state)),
            _ => None,
        });
        Self {
            interface,
            faces,
            types,
            index,
            behaviour,
            scope: &behaviour.scope,
            chart: Chart::of(behaviour),
            lasting: super::tree::lasting(interface.definition, behaviour),
            fields: Vec::new(),
            methods: Vec::new(),
            items: Vec::new(),
            labels: Vec::new(),
            labelled: HashSet::new(),
            field_names: Names::without(&variables),
            member_names: Names::without(RESERVED_MEMBERS),
            type_names: HashMap::new(),
            known: HashMap::new(),
            timed: timed.collect(),
            variants: HashMap::new(),
        }
    }

    pub fn id(&self, owner: Owner) -> &'a str {
        match owner {
            Owner::Node(node) => &self.behaviour.nodes[node as usize].id,
            Owner::State(state) => &self.behaviour.states[state as usize].id,
            Owner::Transition(transition) => &self.behaviour.transitions[transition as usize].id,
        }
    }

    pub fn name(&self, owner: Owner) -> String {
        let state = |state: u32| self.behaviour.states[state as usize].name.as_str();
        match owner {
            Owner::Node(node) => self.behaviour.nodes[node as usize].name.clone(),
            Owner::State(0) => "top".into(),
            Owner::State(index) => state(index).into(),
            Owner::Transition(transition) => {
                let transition = &self.behaviour.transitions[transition as usize];
                match transition.targets.first() {
                    Some(&target) => format!("{} to {}", state(transition.source), state(target)),
                    None => format!("within {}", state(transition.source)),
                }
            }
        }
    }

    /// What a node's methods and fields are named after: its own method, which tells it from others of its name.
    fn stem(&self, owner: Owner) -> String {
        let own = self.known.get(&(owner, "{}".into(), false)).filter(|_| matches!(owner, Owner::Node(_)));
        own.map_or_else(|| self.name(owner), |own| own.unraw().to_string())
    }

    /// The method in a role such as "stop {}", where the brackets stand for the owner's name.
    pub fn method(&mut self, owner: Owner, role: &str) -> Ident {
        let name = role.replace("{}", &self.stem(owner));
        self.known.entry((owner, role.into(), false)).or_insert_with(|| self.member_names.snake(&name)).clone()
    }

    /// Like [`Self::method`], and says whether this is the first time, when the method has yet to be written.
    pub fn helper(&mut self, owner: Owner, role: &str) -> (Ident, bool) {
        let is_new = !self.known.contains_key(&(owner, role.into(), false));
        (self.method(owner, role), is_new)
    }

    /// A type's name in a role such as "{} state".
    pub fn type_name(&mut self, owner: Owner, role: &str) -> Ident {
        let name = if owner == Owner::State(0) { self.behaviour.name.clone() } else { self.name(owner) };
        self.type_names
            .entry((owner, role.into()))
            .or_insert_with(|| self.types.camel(&role.replace("{}", &name)))
            .clone()
    }

    /// The field in a role such as "{} step", as `self.name`. It is added the first time that it is asked for.
    pub fn field(&mut self, owner: Owner, role: &str, ty: TokenStream, initial: TokenStream) -> TokenStream {
        self.keyed_field(owner, role, &role.replace("{}", self.id(owner)), ty, initial)
    }

    pub fn keyed_field(
        &mut self,
        owner: Owner,
        role: &str,
        key: &str,
        ty: TokenStream,
        initial: TokenStream,
    ) -> TokenStream {
        let name = role.replace("{}", &self.stem(owner));
        let name = self.known.entry((owner, key.into(), true)).or_insert_with(|| {
            let name = self.field_names.snake(&name);
            self.fields.push(Field { name: name.clone(), ty, initial, doc: quote!(), stored: Stored::As(key.into()) });
            name
        });
        quote!(self.#name)
    }

    /// The state of the behaviour that a node calls.
    pub fn called(&mut self, owner: Owner, behaviour: u32) -> TokenStream {
        let (ty, known, label) = (&self.faces[behaviour as usize].ty, self.fields.len(), self.label(owner));
        let field = self.field(owner, "{}", quote!(#ty), quote!(#ty::new()));
        if let Some(added) = self.fields.get_mut(known) {
            added.stored = Stored::Called(label);
        }
        field
    }

    pub fn flag(&mut self, owner: Owner, role: &str) -> TokenStream {
        self.field(owner, role, quote!(bool), quote!(false))
    }

    /// A field that holds a number up to `most`.
    pub fn counter(&mut self, owner: Owner, role: &str, most: usize) -> TokenStream {
        self.field(owner, role, if most < 256 { quote!(u8) } else { quote!(u32) }, quote!(0))
    }

    pub fn began(&mut self, owner: Owner) -> TokenStream {
        self.field(owner, "{} began", quote!(Option<u64>), quote!(None))
    }

    /// Notes the time, if an expression asks when this part began.
    pub fn note_beginning(&mut self, owner: Owner) -> Option<TokenStream> {
        let began = self.timed.contains(&owner).then(|| self.began(owner))?;
        Some(quote!(#began = Some(cx.now);))
    }

    /// The constant that tells an observer which part this is, as `Self::NAME`.
    pub fn label(&mut self, owner: Owner) -> TokenStream {
        let constant = format_ident!("{}", self.method(owner, "{}").to_string().to_uppercase());
        if self.labelled.insert(owner) {
            let (part, name) = match owner {
                Owner::Node(node) => (self.behaviour.nodes[node as usize].part(), self.name(owner)),
                Owner::State(state) if self.chart.children[state as usize].is_empty() => {
                    (Part::InnermostState, self.name(owner))
                }
                Owner::State(_) => (Part::OuterState, self.name(owner)),
                Owner::Transition(_) => (Part::Transition, String::new()),
            };
            let (part, id) = (format_ident!("{part:?}"), self.id(owner));
            let key = hex(key_of(id));
            self.labels
                .push(quote!(const #constant: Label = Label::new(Self::BEHAVIOUR, Part::#part, #id, #name, #key);));
        }
        quote!(Self::#constant)
    }

    /// A goal that can only be running on its action side keeps no flag, but the interpreter needs to be told.
    fn implied_state(&self) -> TokenStream {
        let lasts = |side: Option<u32>| side.is_some_and(|node| self.lasting[node as usize]);
        let only_acts = |node: &&Node| matches!(node.kind, NodeKind::Goal { condition, action, .. } if lasts(action) && !lasts(condition));
        let roles = self.behaviour.nodes.iter().filter(only_acts).map(|node| format!("{} acting", node.id));
        quote!(#(transfer.value(path, #roles, &mut true);)*)
    }

    pub fn finish(mut self) -> TokenStream {
        let (behaviour, face) = (self.behaviour, &self.faces[self.index]);
        let entry_points = if behaviour.is_machine() { self.machine() } else { self.tree() };
        let table = behaviour.table.as_ref().map(|table| self.table(table));
        let rates = face.has_rates.then(|| {
            let (context, rates) = (context(), self.rates());
            quote!(fn apply_rates(&mut self, #context, seconds: f32) { #rates })
        });
        let variables = behaviour.scope.variables.iter().zip(&face.variables);
        let mut fields: Vec<Field> =
            variables.map(|(variable, name)| self.interface.variable_field("variable", variable, name)).collect();
        fields.append(&mut self.fields);
        let kind = kind_of(behaviour);
        let state = structure(
            &face.ty,
            doc(&format!("The {kind} “{}”.", behaviour.name), &behaviour.note),
            &fields,
            self.implied_state(),
        );
        let (ty, id, Self { methods, items, labels, .. }) = (&face.ty, &behaviour.id, self);
        quote! {
            #state
            #(#items)*
            impl #ty { #entry_points #table #rates #(#methods)* }
            /// What an observer is told of each part.
            impl #ty { const BEHAVIOUR: &'static str = #id; #(#labels)* }
        }
    }
}

impl Interface<'_> {
    pub fn variable_field(&self, role: &str, variable: &Variable, name: &Ident) -> Field {
        let doc = doc(&format!("“{}”.", variable.name), &variable.note);
        let stored = Stored::As(format!("{role} {}", variable.name));
        Field { name: name.clone(), ty: self.ty(variable.ty), initial: self.initial(variable), doc, stored }
    }
}

/// A struct of plain data, with its first value.
pub(crate) fn structure(ty: &Ident, doc: TokenStream, fields: &[Field], implied: TokenStream) -> TokenStream {
    let transfers = fields.iter().map(super::saving::transfer);
    let declared = fields.iter().map(|Field { name, ty, doc, .. }| quote!(#doc #name: #ty,));
    let initial = fields.iter().map(|Field { name, initial, .. }| quote!(#name: #initial,));
    quote! {
        #doc
        #[derive(Clone, Copy, Debug, PartialEq)]
        struct #ty { #(#declared)* }

        impl #ty {
            const fn new() -> Self { Self { #(#initial)* } }

            fn transfer(&mut self, transfer: &mut Transfer<'_>, path: u64) { #(#transfers)* #implied }
        }
    }
}

pub(crate) fn hex(value: u64) -> Literal {
    let groups = [48, 32, 16, 0].map(|shift| format!("{:04x}", value >> shift & 0xffff));
    format!("0x{}", groups.join("_")).parse().unwrap_or_else(|_| Literal::u64_unsuffixed(value))
}
