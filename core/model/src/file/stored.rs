//! How trees, machines and model sources are stored where that differs from how they are held.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::project::{GameModel, Graph, Id, Machine, ModelSource, Node, State, Tree, is_default};

/// Starts the error for an id that is used twice. The loader finds the two places from the id that follows it.
pub(super) const REPEATED_ID: &str = "Repeated id ";

/// A goal tree. Its nodes are listed depth first, each after its children.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StoredTree<'a> {
    #[serde(default, skip_serializing_if = "is_default")]
    root: Option<Id>,
    #[serde(default)]
    nodes: Vec<Cow<'a, Node>>,
}

/// A state machine. Its states are listed depth first, each after the states inside it.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StoredMachine<'a> {
    /// Where the machine starts. With none, in its first state.
    #[serde(default, skip_serializing_if = "is_default")]
    initial: Cow<'a, [Id]>,
    /// The outermost states, in document order.
    #[serde(default)]
    top: Cow<'a, [Id]>,
    #[serde(default)]
    states: Vec<Cow<'a, State>>,
}

/// Where the game model comes from.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum StoredModelSource<'a> {
    /// The arena's, which follows from the project's characters.
    Arena,
    /// A team's own, kept inside the project.
    Own(Cow<'a, GameModel>),
    /// A team's own, in a file whose path is relative to the project's folder.
    File(Cow<'a, str>),
}

macro_rules! stored_as {
    ($($held:ident: $stored:ident),*) => {$(
        impl Serialize for $held {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $stored::of(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $held {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let held = $stored::deserialize(deserializer)?.held();
                held.map_err(|id| de::Error::custom(format!("{REPEATED_ID}{}", id.as_str())))
            }
        }

        impl JsonSchema for $held {
            fn schema_name() -> Cow<'static, str> {
                stringify!($held).into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                $stored::json_schema(generator)
            }
        }
    )*};
}
stored_as!(Tree: StoredTree, Machine: StoredMachine, ModelSource: StoredModelSource);

impl<'a> StoredTree<'a> {
    fn of(tree: &'a Tree) -> Self {
        Self { root: tree.root, nodes: listed(tree_order(tree), &tree.nodes) }
    }

    fn held(self) -> Result<Tree, Id> {
        all_different(self.nodes.iter().map(|node| node.id))?;
        Ok(Tree { root: self.root, nodes: self.nodes.into_iter().map(|node| (node.id, node.into_owned())).collect() })
    }
}

impl<'a> StoredMachine<'a> {
    fn of(machine: &'a Machine) -> Self {
        let states = listed(machine_order(machine), &machine.states);
        Self { initial: Cow::Borrowed(&machine.initial), top: Cow::Borrowed(&machine.top), states }
    }

    fn held(self) -> Result<Machine, Id> {
        let transitions = self.states.iter().flat_map(|state| &state.transitions).map(|transition| transition.id);
        all_different(self.states.iter().map(|state| state.id).chain(transitions))?;
        let states = self.states.into_iter().map(|state| (state.id, state.into_owned())).collect();
        Ok(Machine { top: self.top.into_owned(), initial: self.initial.into_owned(), states })
    }
}

impl<'a> StoredModelSource<'a> {
    fn of(source: &'a ModelSource) -> Self {
        match source {
            ModelSource::Arena => Self::Arena,
            ModelSource::Own(model) => Self::Own(Cow::Borrowed(model)),
            ModelSource::File { path, .. } => Self::File(Cow::Borrowed(path)),
        }
    }

    fn held(self) -> Result<ModelSource, Id> {
        Ok(match self {
            Self::Arena => ModelSource::Arena,
            Self::Own(model) => ModelSource::Own(model.into_owned()),
            Self::File(path) => ModelSource::File { path: path.into_owned(), model: GameModel::default() },
        })
    }
}

/// Fails with the first id that comes again.
pub(super) fn all_different(mut ids: impl Iterator<Item = Id>) -> Result<(), Id> {
    let mut seen = BTreeSet::new();
    ids.find(|&id| !seen.insert(id)).map_or(Ok(()), Err)
}

fn listed<T: Clone>(order: Vec<Id>, items: &BTreeMap<Id, T>) -> Vec<Cow<'_, T>> {
    order.iter().filter_map(|id| items.get(id)).map(Cow::Borrowed).collect()
}

/// The order of a graph's nodes or states in the file.
pub(super) fn stored_order(graph: &Graph) -> Vec<Id> {
    match graph {
        Graph::Drives(drives) => drives.cards().map(|card| card.0).collect(),
        Graph::Tree(tree) => tree_order(tree),
        Graph::Table(_) => Vec::new(),
        Graph::Machine(machine) => machine_order(machine),
    }
}

fn tree_order(tree: &Tree) -> Vec<Id> {
    let children = |id| Some(tree.nodes.get(&id)?.kind.children().into_iter().map(|(_, child)| child).collect());
    children_first(tree.document_order(), children)
}

fn machine_order(machine: &Machine) -> Vec<Id> {
    children_first(machine.document_order(), |id| Some(machine.states.get(&id)?.children.clone()))
}

/// Depth first, with a parent after its children. A parent's entry then closes its branch, so a child added to it
/// and a child added to the branch around it never land on the same line, and git can merge the two.
fn children_first(tops: Vec<Id>, children: impl Fn(Id) -> Option<Vec<Id>>) -> Vec<Id> {
    let mut pending: Vec<(Id, bool)> = tops.into_iter().rev().map(|id| (id, false)).collect();
    let (mut seen, mut order) = (BTreeSet::new(), Vec::new());
    while let Some((id, children_done)) = pending.pop() {
        if children_done {
            order.push(id);
        } else if seen.insert(id)
            && let Some(children) = children(id)
        {
            pending.push((id, true));
            pending.extend(children.into_iter().rev().map(|child| (child, false)));
        }
    }
    order
}
