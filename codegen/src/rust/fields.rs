//! The fields that hold a behaviour's state: how each is named, what it holds, and how it is saved.

use ethogram_runtime::internal::definition::{NodeIx, StateIx, Variable};
use ethogram_runtime::internal::keys::{Aspect, Key};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::interface::{Interface, count};
use super::names::doc;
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
}

/// How a field stands in a saved state, whatever it is called and wherever it lies.
pub(crate) enum Stored {
    /// Under the text of a [`Key`].
    As(String),
    /// As the entries of a variable with a value for each thing, under the text of a [`Key`].
    ByThing(String),
    /// As the behaviour that the node with this label calls.
    Called(TokenStream),
    /// As the words of a set of drives.
    Arbiter,
    /// An array, each item under the text of its own key.
    Each(Vec<String>),
    /// It means nothing between ticks.
    Never,
}

impl From<Key<'_>> for Stored {
    fn from(key: Key<'_>) -> Self {
        Self::As(key.to_string())
    }
}

impl Unit<'_> {
    /// A field as `self.name`. It is added the first time that it is asked for.
    ///
    /// It is named for a role such as "last in {}", where the brackets stand for the owner's name.
    pub fn named_field(&mut self, owner: Owner, role: &str, stored: Stored, contents: Contents) -> TokenStream {
        let identity = match &stored {
            Stored::As(key) | Stored::ByThing(key) => key.clone(),
            Stored::Called(_) | Stored::Arbiter | Stored::Each(_) | Stored::Never => role.to_owned(),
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
        let key = Key::Part(self.id(owner), aspect);
        self.named_field(owner, &format!("{{}} {aspect}"), key.into(), contents)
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
        let contents = if most < 256 {
            Contents::new(quote!(u8), quote!(0), Size::of::<u8>())
        } else {
            Contents::new(quote!(u32), quote!(0), Size::of::<u32>())
        };
        self.field(owner, aspect, contents)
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
        let children = self.behaviour.nodes[index as usize].kind.children();
        let keys = children.iter().map(|&child| Key::Part(self.id(Owner::Node(child)), Aspect::Mark).to_string());
        let stored = Stored::Each(keys.collect());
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
    pub fn variable_field(&self, key: Key<'_>, variable: &Variable, name: &Ident) -> Field {
        if let Some(per_thing) = variable.per_thing {
            return super::per_thing::field(key, variable, per_thing, name);
        }
        let size = Size::of_type(self.definition, variable.ty);
        Field {
            name: name.clone(),
            doc: doc(&format!("“{}”.", variable.name), &variable.note),
            contents: Contents::new(self.ty(variable.ty), self.initial(variable), size),
            stored: key.into(),
        }
    }
}

/// A struct of plain data, with its first value.
pub(crate) fn structure(ty: &Ident, doc: TokenStream, fields: &[Field], implied: TokenStream) -> TokenStream {
    let transfers = fields.iter().map(super::saving::transfer);
    let declared = fields.iter().map(|Field { name, doc, contents: Contents { ty, .. }, .. }| quote!(#doc #name: #ty,));
    let initial = fields.iter().map(|Field { name, contents: Contents { initial, .. }, .. }| quote!(#name: #initial,));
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
