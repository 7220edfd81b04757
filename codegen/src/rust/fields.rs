//! The fields that hold a behaviour's state: how each is named, what it holds, and how it is saved.

use ethogram_runtime::internal::definition::{Behaviour, NodeIx, StateIx, Variable};
use ethogram_runtime::internal::key_of;
use ethogram_runtime::internal::keys::{Aspect, Key, mark_key};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::interface::{Interface, count};
use super::names::doc;
use super::saving::{declared, transfers};
use super::size::{Room, Size};
use super::unit::{Owner, Unit};

pub(crate) struct Field {
    pub name: Ident,
    pub doc: TokenStream,
    pub contents: Contents,
    pub stored: Stored,
}

/// A field's type, its first value, and the room that it takes.
pub(crate) struct Contents {
    pub ty: TokenStream,
    pub initial: TokenStream,
    pub room: Room,
}

impl Contents {
    pub fn new(ty: TokenStream, initial: TokenStream, size: Size) -> Self {
        Self { ty, initial, room: Room::Own(size) }
    }

    pub fn flag() -> Self {
        Self::new(quote!(bool), quote!(false), Size::of::<bool>())
    }

    fn counter(most: usize) -> Self {
        if most < 256 {
            Self::new(quote!(u8), quote!(0), Size::of::<u8>())
        } else {
            Self::new(quote!(u32), quote!(0), Size::of::<u32>())
        }
    }
}

/// How a field stands in a saved state, whatever it is called and wherever it lies.
pub(crate) enum Stored {
    /// Under one key. Progress says what is running, and is left out after a patch.
    As { key: u64, is_progress: bool },
    /// As a hash of some arguments.
    Arguments(u64),
    /// As the place of a group's child, which may have yet to begin.
    Cursor { key: u64, children: usize },
    /// As one of some states, which have these keys.
    Remembered { key: u64, children: Vec<u64> },
    /// An array, each item under its own key.
    Marks { keys: Vec<u64>, outlive_run: bool },
    /// As the behaviour that the node with this label calls.
    Called(TokenStream),
    /// As the words of a set of drives.
    Arbiter,
    /// By this statement.
    By(TokenStream),
    /// It means nothing between ticks.
    Never,
}

impl Stored {
    pub fn of_part(id: &str, aspect: Aspect) -> Self {
        let key = Key::Part(id, aspect).hashed();
        if aspect == Aspect::Arguments {
            Self::Arguments(key)
        } else {
            Self::As { key, is_progress: aspect.is_progress() }
        }
    }

    pub fn is_progress(&self) -> bool {
        match *self {
            Self::As { is_progress, .. } => is_progress,
            Self::Marks { outlive_run, .. } => !outlive_run,
            Self::Cursor { .. } | Self::Arbiter => true,
            Self::Arguments(_) | Self::Remembered { .. } | Self::Called(_) | Self::By(_) | Self::Never => false,
        }
    }
}

impl Unit<'_> {
    /// A field as `self.name`. It is added the first time that it is asked for.
    ///
    /// It is named for a role such as "last in {}", where the brackets stand for the owner's name.
    pub fn named_field(&mut self, owner: Owner, role: &str, stored: Stored, contents: Contents) -> TokenStream {
        let identity = match &stored {
            Stored::As { key, .. }
            | Stored::Arguments(key)
            | Stored::Cursor { key, .. }
            | Stored::Remembered { key, .. } => key.to_string(),
            Stored::Marks { .. } | Stored::Called(_) | Stored::Arbiter | Stored::By(_) | Stored::Never => {
                role.to_owned()
            }
        };
        let name = role.replace("{}", &self.stem(owner));
        let name = self.known_fields.entry((owner, identity)).or_insert_with(|| {
            let name = self.field_names.snake(&name);
            self.fields.push(Field { name: name.clone(), doc: quote!(), contents, stored });
            name
        });
        quote!(self.#name)
    }

    /// The field for something that a node, state or transition keeps.
    pub fn field(&mut self, owner: Owner, aspect: Aspect, contents: Contents) -> TokenStream {
        self.named_field(owner, &format!("{{}} {}", aspect.word()), Stored::of_part(self.id(owner), aspect), contents)
    }

    /// The field for the state of the behaviour that a node calls.
    pub fn called_field(&mut self, owner: Owner, behaviour: u32) -> TokenStream {
        let ty = &self.faces[behaviour as usize].ty;
        let contents =
            Contents { ty: quote!(#ty), initial: quote!(#ty::new()), room: Room::Called(behaviour as usize) };
        let stored = Stored::Called(self.label(owner));
        self.named_field(owner, "{}", stored, contents)
    }

    pub fn flag(&mut self, owner: Owner, aspect: Aspect) -> TokenStream {
        self.field(owner, aspect, Contents::flag())
    }

    /// A field that holds a number up to `most`.
    pub fn counter(&mut self, owner: Owner, aspect: Aspect, most: usize) -> TokenStream {
        self.field(owner, aspect, Contents::counter(most))
    }

    /// The place of a group's child. One that a patch has left to begin is counted on from one past the last.
    pub fn cursor(&mut self, owner: Owner, children: usize) -> TokenStream {
        let stored = Stored::Cursor { key: Key::Part(self.id(owner), Aspect::Child).hashed(), children };
        self.named_field(owner, "{} child", stored, Contents::counter(2 * children + 1))
    }

    pub fn time(&mut self, owner: Owner, aspect: Aspect) -> TokenStream {
        self.field(owner, aspect, Contents::new(quote!(u64), quote!(0), Size::of::<u64>()))
    }

    /// The field for one of a part's extras, if it keeps that.
    pub fn extra(&mut self, owner: Owner, aspect: Aspect) -> Option<TokenStream> {
        let kept = match owner {
            Owner::Node(node) => &self.extras.nodes[node as usize],
            Owner::State(state) => &self.extras.states[state as usize],
            Owner::Transition(transition) => &self.extras.transitions[transition as usize],
        };
        kept.contains(&aspect).then(|| match aspect {
            _ if aspect.is_long() => self.time(owner, aspect),
            Aspect::Runs => self.counter(owner, aspect, u32::MAX as usize),
            Aspect::Closing => self.counter(owner, aspect, 2),
            _ => self.flag(owner, aspect),
        })
    }

    /// The array of a node's marks, one for each child.
    pub fn marks(&mut self, index: NodeIx) -> TokenStream {
        let node = &self.behaviour.nodes[index as usize];
        let children = node.kind.children();
        let outlive_run = node.kind.has_lasting_marks();
        let key = |&child: &NodeIx| mark_key(key_of(&node.id), key_of(self.id(Owner::Node(child))), outlive_run);
        let stored = Stored::Marks { keys: children.iter().map(key).collect(), outlive_run };
        let length = count(children.len());
        let contents =
            Contents::new(quote!([u32; #length]), quote!([0; #length]), Size::of::<u32>().times(children.len()));
        self.named_field(Owner::Node(index), "{} marks", stored, contents)
    }

    pub fn began(&mut self, owner: Owner) -> TokenStream {
        self.field(owner, Aspect::Began, Contents::new(quote!(Option<u64>), quote!(None), Size::of::<Option<u64>>()))
    }

    /// One of a state's children, or none.
    pub fn child_of(&mut self, state: StateIx) -> Contents {
        let ty = self.type_name(Owner::State(state), "{} state");
        let children = self.chart.children[state as usize].len();
        Contents::new(quote!(Option<#ty>), quote!(None), Size::of_enum(children + 1))
    }
}

impl Interface<'_> {
    /// Those of a behaviour's variables, or with none, of the agent's.
    pub fn variable_fields(&self, behaviour: Option<&Behaviour>, names: &[Ident]) -> Vec<Field> {
        let scope = behaviour.map_or(&self.definition.agent, |behaviour| &behaviour.scope);
        let all = scope.variables.iter().zip(names).zip(self.definition.declarations(behaviour));
        all.map(|((variable, name), declaration)| self.variable_field(variable, name, declared(&declaration))).collect()
    }

    fn variable_field(&self, variable: &Variable, name: &Ident, declared: TokenStream) -> Field {
        if let Some(per_thing) = variable.per_thing {
            return self.per_thing_field(variable, per_thing, name, declared);
        }
        let size = Size::of_type(self.definition, variable.ty);
        let clamped = self.clamped(quote!(value), variable.ty, variable.range);
        Field {
            name: name.clone(),
            doc: doc(&format!("“{}”.", variable.name), &variable.note),
            contents: Contents::new(self.ty(variable.ty), self.initial(variable), size),
            stored: Stored::By(quote!(transfer.named(path, #declared, &mut self.#name, |value| #clamped);)),
        }
    }
}

/// A struct of plain data, with its first value.
pub(crate) fn structure(ty: &Ident, doc: TokenStream, fields: &[Field], implied: TokenStream) -> TokenStream {
    let transfers = transfers(fields);
    let declared = fields.iter().map(|Field { name, doc, contents: Contents { ty, .. }, .. }| quote!(#doc #name: #ty,));
    let initial = fields.iter().map(|Field { name, contents: Contents { initial, .. }, .. }| quote!(#name: #initial,));
    quote! {
        #doc
        #[derive(Clone, Copy, Debug, PartialEq)]
        struct #ty { #(#declared)* }

        impl #ty {
            const fn new() -> Self { Self { #(#initial)* } }

            fn transfer(&mut self, transfer: &mut Transfer<'_>, path: u64) { #transfers #implied }
        }
    }
}
