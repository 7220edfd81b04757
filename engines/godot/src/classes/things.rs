//! The numbers of things, for a game that needs them to be its own.

use godot::prelude::*;

use crate::things;

/// A node that has no number of the game's is numbered when an agent first meets it, and is saved by its path.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
pub struct EthogramThings;

#[godot_api]
impl EthogramThings {
    /// Call it before any agent meets the node. The numbers from 2⁶² up are the add-on's.
    #[func]
    fn give_number(node: Gd<Node>, number: i64) {
        things::give_number(node, number as u64);
    }

    #[func]
    fn get_number(node: Gd<Node>) -> i64 {
        things::thing_of(node.instance_id()).map_or(0, |thing| thing.0 as i64)
    }
}
