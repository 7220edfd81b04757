//! Ticks agents, crowds and teams at the start of the engine's frames.
//!
//! It listens to the scene tree, and not to each node's own processing. A script can override that, and the engine
//! goes on using a node after it, though an action may have freed the node.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use godot::prelude::*;

use crate::{later, mind};

/// The values of a node's `tick_mode`.
pub const PHYSICS: i64 = 0;
pub const IDLE: i64 = 1;
pub const MANUAL: i64 = 2;

pub trait Ticked {
    /// It is called inside a [hold](later::hold), and also while the game is paused.
    fn frame(self: Rc<Self>, elapsed: Duration);
}

#[derive(Default)]
struct Clock {
    tree: Option<InstanceId>,
    /// By mode, and then in the order of joining.
    ticked: BTreeMap<(i64, u64), Weak<dyn Ticked>>,
    issued: u64,
}

thread_local! {
    static CLOCK: RefCell<Clock> = RefCell::default();
}

/// Its holder is ticked until it is dropped.
pub struct Ticket((i64, u64));

impl Ticket {
    pub fn new(mode: i64, holder: Weak<dyn Ticked>) -> Self {
        CLOCK.with_borrow_mut(|clock| {
            clock.issued += 1;
            clock.ticked.insert((mode, clock.issued), holder);
            Self((mode, clock.issued))
        })
    }

    pub fn mode(&self) -> i64 {
        self.0.0
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        CLOCK.with_borrow_mut(|clock| clock.ticked.remove(&self.0));
    }
}

/// Has the clock follow the tree that a node has entered.
pub fn start(node: &Gd<Node>) {
    let mut tree = node.get_tree();
    let id = tree.instance_id();
    if CLOCK.with_borrow_mut(|clock| clock.tree.replace(id)) != Some(id) {
        for (signal, mode) in [("physics_frame", PHYSICS), ("process_frame", IDLE)] {
            tree.connect(signal, &Callable::from_fn("Ethogram", move |_| frame(id, mode)));
        }
    }
}

fn frame(tree: InstanceId, mode: i64) {
    mind::roster::prepare();
    let due = CLOCK.with_borrow(|clock| {
        Vec::from_iter(clock.ticked.range((mode, 0)..=(mode, u64::MAX)).filter_map(|(_, ticked)| ticked.upgrade()))
    });
    if due.is_empty() {
        return;
    }
    let Some(root) = Gd::<SceneTree>::try_from_instance_id(tree).ok().and_then(|tree| tree.get_root()) else { return };
    let delta = if mode == PHYSICS { root.get_physics_process_delta_time() } else { root.get_process_delta_time() };
    let elapsed = Duration::try_from_secs_f64(delta).unwrap_or_default();
    // One hold for all, so that an event arrives in the next frame wherever its sender stands in the order.
    later::hold(|| due.into_iter().for_each(|ticked| ticked.frame(elapsed)));
}
