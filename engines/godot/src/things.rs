//! The numbers by which behaviours know nodes and places.
//!
//! The top two bits of a number say what it is: one that the game gave, one that was counted out here, or a place in
//! two or three dimensions. A place is its own coordinates, so it takes no memory and outlasts the process.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use ethogram_runtime::Thing;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::living;

const SORT: u64 = 3 << 62;
const COUNTED: u64 = 1 << 62;
const PLANE: Grid = Grid { sort: 2 << 62, bits: 31, steps_in_unit: 256.0 };
const SPACE: Grid = Grid { sort: 3 << 62, bits: 20, steps_in_unit: 64.0 };

#[derive(Default)]
struct Register {
    nodes: FxHashMap<u64, InstanceId>,
    numbers: FxHashMap<InstanceId, u64>,
    counted: u64,
}

thread_local! {
    static REGISTER: RefCell<Register> = RefCell::default();
}

/// A node can be freed on any thread.
static FREED: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

/// Godot has no signal for being freed, but it does drop a node's connections then.
struct Obituary(InstanceId);

impl Drop for Obituary {
    fn drop(&mut self) {
        FREED.lock().unwrap_or_else(PoisonError::into_inner).push(self.0);
    }
}

/// The thing that a node is. There is none for a freed one, or for any other object.
pub fn thing_of(node: InstanceId) -> Option<Thing> {
    if let Some(number) = REGISTER.with_borrow(|register| register.numbers.get(&node).copied()) {
        return node.lookup_validity().then_some(Thing(number));
    }
    let node = living(node)?;
    let number = REGISTER.with_borrow_mut(|register| {
        register.counted += 1;
        COUNTED | register.counted
    });
    give_number(node, number);
    Some(Thing(number))
}

/// Takes the number from any other node that has it.
pub fn give_number(mut node: Gd<Node>, number: u64) {
    let id = node.instance_id();
    let is_new = REGISTER.with_borrow_mut(|register| {
        if let Some(former) = register.nodes.insert(number, id).filter(|&former| former != id) {
            register.numbers.retain(|&node, &mut held| node != former || held != number);
        }
        register.numbers.insert(id, number).is_none()
    });
    if is_new {
        let obituary = Obituary(id);
        let keeper = Callable::from_sync_fn("Ethogram", move |_| {
            let _kept = &obituary;
        });
        node.connect("script_changed", &keeper);
    }
}

/// The things whose nodes have been freed since the last call.
pub fn take_freed() -> Vec<Thing> {
    let freed = std::mem::take(&mut *FREED.lock().unwrap_or_else(PoisonError::into_inner));
    REGISTER.with_borrow_mut(|register| {
        let numbers = Vec::from_iter(freed.iter().filter_map(|node| register.numbers.remove(node)));
        numbers.into_iter().filter(|number| register.nodes.remove(number).is_some()).map(Thing).collect()
    })
}

pub fn node_of(thing: Thing) -> Option<Gd<Node>> {
    living(REGISTER.with_borrow(|register| register.nodes.get(&thing.0).copied())?)
}

pub fn is_place(thing: Thing) -> bool {
    thing.0 & SORT >= PLANE.sort && REGISTER.with_borrow(|register| !register.nodes.contains_key(&thing.0))
}

/// A node, a `Vector2`, a `Vector3` or null.
pub fn to_variant(thing: Thing) -> Variant {
    match node_of(thing) {
        Some(node) => node.to_variant(),
        None if !is_place(thing) => Variant::nil(),
        None if thing.0 & SORT == PLANE.sort => Vector2::from_array(PLANE.axes_of(thing)).to_variant(),
        None => Vector3::from_array(SPACE.axes_of(thing)).to_variant(),
    }
}

/// There is none for a value that is no thing, and none inside for null or a freed node.
pub fn from_variant(variant: &Variant) -> Option<Option<Thing>> {
    match variant.get_type() {
        VariantType::NIL => Some(None),
        VariantType::OBJECT => match variant.object_id_unchecked() {
            Some(id) => thing_of(id).map(Some).or_else(|| (!id.lookup_validity()).then_some(None)),
            None => Some(None),
        },
        VariantType::VECTOR2 => Some(Some(PLANE.place(&variant.try_to::<Vector2>().ok()?.to_array()))),
        VariantType::VECTOR3 => Some(Some(SPACE.place(&variant.try_to::<Vector3>().ok()?.to_array()))),
        _ => None,
    }
}

struct Grid {
    sort: u64,
    /// For each axis.
    bits: usize,
    steps_in_unit: f64,
}

impl Grid {
    fn place(&self, axes: &[f32]) -> Thing {
        let middle = f64::from(1 << (self.bits - 1));
        let step = |axis: f32| (f64::from(axis) * self.steps_in_unit + middle).round().clamp(0.0, 2.0 * middle - 1.0);
        Thing(self.sort | axes.iter().rfold(0, |packed, &axis| packed << self.bits | step(axis) as u64))
    }

    fn axes_of<const N: usize>(&self, place: Thing) -> [f32; N] {
        let middle = f64::from(1 << (self.bits - 1));
        let step = |axis: usize| place.0 >> (axis * self.bits) & ((1 << self.bits) - 1);
        std::array::from_fn(|axis| ((step(axis) as f64 - middle) / self.steps_in_unit) as f32)
    }
}

/// The paths of a save's things. Counted numbers mean nothing to another process.
#[derive(Default, Serialize, Deserialize)]
pub struct Addresses(BTreeMap<u64, String>);

impl Addresses {
    pub fn note(&mut self, thing: Thing) -> Option<Thing> {
        if let Some(node) = node_of(thing).filter(|node| thing.0 & SORT == COUNTED && node.is_inside_tree()) {
            self.0.insert(thing.0, node.get_path().to_string());
        }
        Some(thing)
    }

    pub fn is_any_renumbered(&self, anchor: &Gd<Node>) -> bool {
        self.0.keys().any(|&saved| self.find(Thing(saved), anchor).is_some_and(|now| now.0 != saved))
    }

    /// What a saved thing is now, in the tree that `anchor` is in.
    pub fn find(&self, thing: Thing, anchor: &Gd<Node>) -> Option<Thing> {
        if thing.0 & SORT != COUNTED {
            return (is_place(thing) || node_of(thing).is_some()).then_some(thing);
        }
        thing_of(anchor.get_node_or_null(self.0.get(&thing.0)?.as_str())?.instance_id())
    }
}
