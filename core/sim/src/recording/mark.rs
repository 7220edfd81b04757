//! A tick's mark: a hash of what an onlooker could see in it, by which two runs are told apart.
//!
//! Saved runs hold their marks. So every number here is fixed, and none may follow from the words on screen.

use ethogram_runtime::Happening;
use ethogram_runtime::internal::key_of;

use super::Simulation;

#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1)
}

/// For what happened to the action or state with this id. There is none for going on, which changes nothing.
pub(super) fn of_change(id: &str, happening: Happening) -> Option<u64> {
    let code: u64 = match happening {
        Happening::Began => 0x3261_34ea_a138_f1d7,
        Happening::Ended(true) => 0xbed6_90cd_aa58_b80b,
        Happening::Ended(false) => 0x13e1_9092_0707_37ae,
        Happening::Stopped => 0x3782_76fc_647e_47d0,
        Happening::Left => 0xa435_9bcd_8673_1700,
        _ => return None,
    };
    Some(key_of(id) ^ code)
}

/// For the bodies in the arena, or the calls on the bench. Unlike [`Simulation::hash`], an edit alone leaves it as it is.
pub(super) fn of_appearance(simulation: &Simulation) -> u64 {
    match simulation {
        Simulation::Arena(world) => world.bodies().iter().map(|body| &body.figure).fold(0, |hash, figure| {
            let numbers = [figure.at.x, figure.at.y, figure.heading].into_iter();
            let numbers = numbers.chain(figure.properties.iter().copied());
            numbers.map(|number| number.to_bits().into()).fold(mix(hash, figure.id.0), mix)
        }),
        Simulation::Bench(run) => run.bench.host.traced_calls().iter().map(|call| key_of(call)).fold(0, mix),
    }
}
