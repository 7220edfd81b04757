//! What ticks an agent: the engine's frames, a crowd or a team.

pub mod clock;
pub mod crowd;
pub mod team;

use std::time::Duration;

use godot::prelude::*;

use crate::{complain, later, mind};

/// A tick that a script asks for. There is no outcome if it is refused.
pub fn tick_by_hand<T>(node: InstanceId, delta: f64, tick: impl FnOnce(Duration) -> Option<T>) -> Option<T> {
    let Ok(elapsed) = Duration::try_from_secs_f64(delta) else {
        complain(node, &format!("A tick cannot last {delta} seconds."));
        return None;
    };
    if later::is_held() {
        complain(node, "It cannot be ticked from inside a sensor or an action. Use call_deferred.");
        return None;
    }
    mind::roster::prepare();
    later::hold(|| tick(elapsed))
}

/// The seed that a node's setting stands for. A negative one is drawn, so Godot's `seed()` governs it.
pub fn seed_of(setting: i64) -> u64 {
    u64::try_from(setting).unwrap_or_else(|_| godot::global::randi() as u64)
}
