//! One behaviour on its way to a struct: the fields that hold its state, and the methods that run it.

use std::collections::{HashMap, HashSet};

use ethogram_runtime::Part;
use ethogram_runtime::internal::definition::{Behaviour, BehaviourKind, NodeKind, Op, Scope};
use ethogram_runtime::internal::{BehaviourTraits, Chart, Extras, key_of};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::fields::{Field, structure};
use super::interface::Interface;
use super::names::{Names, doc};
use super::size::Room;

/// Whatever a field, method or constant is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Node(u32),
    State(u32),
    Transition(u32),
}

/// What a behaviour's callers need of it.
#[derive(Clone)]
pub(crate) struct Face {
    pub ty: Ident,
    pub variables: Vec<Ident>,
    pub has_rates: bool,
    /// Whether it leaves a row running while it tries a higher one.
    pub gives_way: bool,
    /// Whether it also calls a behaviour: see `giving_way`.
    pub parks: bool,
    /// If its state is not inside its callers, the call paths that reach it.
    pub cut_paths: Vec<u64>,
}

impl Face {
    pub fn is_cut(&self) -> bool {
        !self.cut_paths.is_empty()
    }
}

pub(crate) struct Unit<'a> {
    pub interface: &'a Interface<'a>,
    pub faces: &'a [Face],
    pub types: &'a mut Names,
    pub index: usize,
    pub behaviour: &'a Behaviour,
    pub scope: &'a Scope,
    pub chart: Chart,
    pub traits: &'a BehaviourTraits,
    pub extras: Extras,
    /// Whether each node can be running when a tick ends.
    pub lasting: Vec<bool>,
    pub fields: Vec<Field>,
    pub methods: Vec<TokenStream>,
    /// The enums that go with the struct.
    pub items: Vec<TokenStream>,
    labels: Vec<TokenStream>,
    labelled: HashSet<Owner>,
    pub field_names: Names,
    /// By owner, and by key or role.
    pub known_fields: HashMap<(Owner, String), Ident>,
    member_names: Names,
    type_names: HashMap<(Owner, String), Ident>,
    /// By owner and role.
    known_methods: HashMap<(Owner, String), Ident>,
    timed: HashSet<Owner>,
    /// Each state's or transition's variant in its enum.
    pub variants: HashMap<Owner, Ident>,
}

/// A behaviour's struct and methods.
pub(crate) struct Finished {
    pub code: TokenStream,
    /// What each field of the struct takes.
    pub rooms: Vec<Room>,
}

const RESERVED_MEMBERS: &str = "behaviour new tick stop leave apply_rates run settle offer take microstep run_bodies transfer clone \
    society words words_mut number vector survey set_thing set_vector report overflow plan belief obey shared_copies \
    quit enter earliest fire result advance resume_members begin_members take_one is_protected shields arm is_blocked \
    lets_through put_off release_pending note_deed give_way kinds_heard work_is_protected complete";

/// Every behaviour's type and variables, named before any is written.
pub(crate) fn faces(interface: &Interface<'_>, types: &mut Names) -> Vec<Face> {
    let behaviours = &interface.definition.behaviours;
    let face = |((behaviour, traits), cut_paths): ((&Behaviour, &BehaviourTraits), Vec<u64>)| {
        let gives_way = !super::giving_way::trying(behaviour, traits).is_empty();
        let (mut fields, variables) = (Names::default(), &behaviour.scope.variables);
        Face {
            ty: types.camel(&format!("{} {}", behaviour.name, type_suffix(behaviour))),
            variables: variables.iter().map(|variable| fields.snake(&variable.name)).collect(),
            has_rates: variables.iter().any(|variable| variable.rate.is_some()),
            gives_way,
            parks: gives_way && behaviour.nodes.iter().any(|node| node.kind.called().is_some()),
            cut_paths,
        }
    };
    let mut faces: Vec<Face> = behaviours
        .iter()
        .zip(&interface.uses.traits.behaviours)
        .zip(super::nesting::cuts(behaviours))
        .map(face)
        .collect();
    for (index, behaviour) in behaviours.iter().enumerate().rev() {
        let called =
            |kind: &NodeKind| matches!(kind, NodeKind::Call { behaviour, .. } if faces[*behaviour as usize].has_rates);
        faces[index].has_rates |= behaviour.nodes.iter().any(|node| called(&node.kind));
    }
    faces
}

fn type_suffix(behaviour: &Behaviour) -> &'static str {
    match behaviour.kind() {
        BehaviourKind::Tree => "tree",
        BehaviourKind::Machine => "machine",
        BehaviourKind::Table => "table",
        BehaviourKind::Drives => "drives",
    }
}

fn kind_of(behaviour: &Behaviour) -> &'static str {
    match behaviour.kind() {
        BehaviourKind::Tree => "goal tree",
        BehaviourKind::Machine => "state machine",
        BehaviourKind::Table => "intention table",
        BehaviourKind::Drives => "set of drives",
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
        let traits = &interface.uses.traits.behaviours[index];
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
            lasting: traits.nodes.iter().map(|node| node.lasts).collect(),
            traits,
            extras: Extras::of(behaviour, traits, &interface.uses.traits.features),
            fields: Vec::new(),
            methods: Vec::new(),
            items: Vec::new(),
            labels: Vec::new(),
            labelled: HashSet::new(),
            field_names: Names::without(&variables),
            member_names: Names::without(RESERVED_MEMBERS),
            type_names: HashMap::new(),
            known_fields: HashMap::new(),
            known_methods: HashMap::new(),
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
    pub fn stem(&self, owner: Owner) -> String {
        let own = self.known_methods.get(&(owner, "{}".into())).filter(|_| matches!(owner, Owner::Node(_)));
        own.map_or_else(|| self.name(owner), |own| own.unraw().to_string())
    }

    /// The method in a role such as "stop {}", where the brackets stand for the owner's name.
    pub fn method(&mut self, owner: Owner, role: &str) -> Ident {
        let name = role.replace("{}", &self.stem(owner));
        self.known_methods.entry((owner, role.into())).or_insert_with(|| self.member_names.snake(&name)).clone()
    }

    /// Like [`Self::method`], and says whether this is the first time, when the method has yet to be written.
    pub fn helper(&mut self, owner: Owner, role: &str) -> (Ident, bool) {
        let is_new = !self.known_methods.contains_key(&(owner, role.into()));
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

    /// The statement that carries a table's choices over a patch.
    fn thought_by_id(&mut self) -> Option<TokenStream> {
        let thought = self.behaviour.table.is_some().then(|| self.thought())?;
        let keys = self.behaviour.keys_of_thought().map(|keys| super::saving::keys(&keys));
        Some(quote!(transfer.thought_by_id(path, [#(&#keys),*], &mut #thought);))
    }

    pub fn finish(mut self) -> Finished {
        let (behaviour, face) = (self.behaviour, &self.faces[self.index]);
        let entry_points = match behaviour.kind() {
            BehaviourKind::Machine => self.machine(),
            BehaviourKind::Tree | BehaviourKind::Table | BehaviourKind::Drives => self.tree(),
        };
        let table = behaviour.table.as_ref().map(|table| self.table(table));
        let rates = face.has_rates.then(|| {
            let (context, rates) = (context(), self.rates());
            quote!(fn apply_rates(&mut self, #context, elapsed_ms: u64) { #rates })
        });
        let mut fields = self.interface.variable_fields(Some(behaviour), &face.variables);
        fields.extend(self.interface.companion_fields(Some(self.index)));
        let mut implied = self.follow_defaults();
        implied.extend(self.thought_by_id());
        fields.append(&mut self.fields);
        let kind = kind_of(behaviour);
        let state =
            structure(&face.ty, doc(&format!("The {kind} “{}”.", behaviour.name), &behaviour.note), &fields, implied);
        let (ty, id, Self { methods, items, labels, .. }) = (&face.ty, &behaviour.id, self);
        let code = quote! {
            #state
            #(#items)*
            impl #ty { #entry_points #table #rates #(#methods)* }
            /// What an observer is told of each part.
            impl #ty { const BEHAVIOUR: &'static str = #id; #(#labels)* }
        };
        Finished { code, rooms: fields.iter().map(|field| field.contents.room).collect() }
    }
}

pub(crate) fn hex(value: u64) -> Literal {
    let groups = [48, 32, 16, 0].map(|shift| format!("{:04x}", value >> shift & 0xffff));
    format!("0x{}", groups.join("_")).parse().unwrap_or_else(|_| Literal::u64_unsuffixed(value))
}
