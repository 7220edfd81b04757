//! The agents that are in the tree.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::prelude::*;

use super::Mind;
use crate::{later, living, things};

#[derive(Default)]
struct Roster {
    minds: BTreeMap<u64, Weak<Mind>>,
    enrolled: u64,
    stale: Vec<Weak<Mind>>,
}

thread_local! {
    static ROSTER: RefCell<Roster> = RefCell::default();
}

pub(super) fn enrol(mind: &Rc<Mind>) -> u64 {
    ROSTER.with_borrow_mut(|roster| {
        roster.enrolled += 1;
        roster.minds.insert(roster.enrolled, Rc::downgrade(mind));
        roster.enrolled
    })
}

pub(super) fn strike(enrolment: u64) {
    ROSTER.with_borrow_mut(|roster| roster.minds.remove(&enrolment));
}

pub(super) fn note_stale(mind: &Rc<Mind>) {
    ROSTER.with_borrow_mut(|roster| roster.stale.push(Rc::downgrade(mind)));
}

/// In the order in which they entered it.
pub fn everyone() -> Vec<Rc<Mind>> {
    ROSTER.with_borrow(|roster| roster.minds.values().filter_map(Weak::upgrade).collect())
}

/// Brings all agents in line with their settings, and has them forget freed nodes. In mid-tick it does nothing.
pub fn prepare() {
    if later::is_held() {
        return;
    }
    let freed = things::take_freed();
    if !freed.is_empty() {
        everyone().iter().for_each(|mind| mind.forget(&freed));
    }
    let stale = ROSTER.with_borrow_mut(|roster| std::mem::take(&mut roster.stale));
    stale.iter().filter_map(Weak::upgrade).for_each(|mind| mind.refresh());
}

/// Has the agents of a cast that has changed reload it.
pub fn note_change_of(cast: InstanceId) {
    for mind in everyone() {
        if mind.settings.borrow().cast.as_ref().is_some_and(|own| own.instance_id() == cast) {
            mind.invalidate();
            living(mind.id).map(|mut node| node.call_deferred("notify_property_list_changed", &[]));
        }
    }
}
