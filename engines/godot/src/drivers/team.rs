//! The agents of intention tables that plan together.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use ethogram_runtime::{Coordinator, Program, RestoreError, Thing};
use godot::prelude::*;

use super::clock::Ticked;
use super::seed_of;
use crate::mind::Mind;
use crate::mind::saving::{open_envelope, seal_envelope};
use crate::script::binding::is_same_program;
use crate::things::Addresses;
use crate::{complain, later, living};

/// The state of an `EthogramTeam`. Its coordinator is borrowed only inside a [hold](later::hold), or for a moment.
pub struct TeamDriver {
    pub node: InstanceId,
    pub seed: Cell<i64>,
    coordinator: RefCell<Option<Coordinator>>,
    members: RefCell<Vec<(Thing, Weak<Mind>)>>,
    /// Whether a member may run a program that the coordinator does not know.
    has_changed: Cell<bool>,
}

/// One agent's place, which it gives up as this is dropped.
pub struct Membership {
    pub driver: Weak<TeamDriver>,
    pub thing: Thing,
    mind: Weak<Mind>,
}

impl TeamDriver {
    pub fn new(node: InstanceId) -> Rc<Self> {
        let members = RefCell::default();
        Rc::new(Self { node, seed: Cell::new(-1), coordinator: None.into(), members, has_changed: false.into() })
    }

    pub fn join(self: &Rc<Self>, thing: Thing, mind: &Rc<Mind>) -> Membership {
        self.members.borrow_mut().push((thing, Rc::downgrade(mind)));
        self.note_change();
        Membership { driver: Rc::downgrade(self), thing, mind: Rc::downgrade(mind) }
    }

    pub fn note_change(&self) {
        self.has_changed.set(true);
    }

    fn members(&self) -> Vec<(Thing, Rc<Mind>)> {
        self.members.borrow().iter().filter_map(|(thing, mind)| Some((*thing, mind.upgrade()?))).collect()
    }

    fn tables(&self) -> Vec<Program> {
        self.members().iter().flat_map(|(_, mind)| mind.tables_of_team()).collect()
    }

    /// Restoring is how a team follows a reload, or takes in another table.
    fn follow_members(&self) {
        if !self.has_changed.take() {
            return;
        }
        let tables = self.tables();
        let mut coordinator = self.coordinator.borrow_mut();
        let known = coordinator.as_ref().map_or(&[][..], Coordinator::programs);
        if tables.iter().all(|table| known.iter().any(|known| is_same_program(known, table))) {
            return;
        }
        *coordinator = match &*coordinator {
            Some(former) => Coordinator::restore_mixed(&tables, &former.save()).ok(),
            None => Coordinator::mixed(&tables).map(|team| team.with_seed(seed_of(self.seed.get()))),
        };
        if coordinator.is_none() {
            complain(self.node, "Its members’ tables cannot form one team, so each plans alone.");
        }
    }

    pub fn tick(&self, elapsed: Duration, heeds_pauses: bool) {
        self.follow_members();
        let mut members = self.members();
        members.retain(|(_, mind)| !heeds_pauses || mind.can_process());
        let mut coordinator = self.coordinator.borrow_mut();
        if let Some(team) = &mut *coordinator {
            members.iter().for_each(|(thing, mind)| mind.report_to(team, *thing));
            team.revise(elapsed);
        }
        for (thing, mind) in &members {
            if let Some(team) = &*coordinator {
                mind.with_agent(|agent| team.instruct(*thing, agent));
            }
            mind.tick(elapsed);
        }
    }

    pub fn with_coordinator<T>(&self, work: impl FnOnce(&mut Coordinator) -> T) -> Option<T> {
        self.coordinator.try_borrow_mut().ok()?.as_mut().map(work)
    }

    pub fn save(&self) -> Option<Vec<u8>> {
        self.follow_members();
        self.with_coordinator(|team| {
            let mut addresses = Addresses::default();
            team.clone().map_things(|thing| addresses.note(thing));
            seal_envelope(&team.save(), &addresses)
        })
    }

    pub fn restore(&self, bytes: &[u8], anchor: &Gd<Node>) -> Result<(), RestoreError> {
        let (state, addresses): (_, Addresses) = open_envelope(bytes)?;
        let mut team = Coordinator::restore_mixed(&self.tables(), state)?;
        team.map_things(|thing| addresses.find(thing, anchor));
        self.coordinator.replace(Some(team));
        Ok(())
    }
}

impl Ticked for TeamDriver {
    fn frame(self: Rc<Self>, elapsed: Duration) {
        if living(self.node).is_some_and(|node| node.is_inside_tree() && node.can_process()) {
            self.tick(elapsed, true);
        }
    }
}

/// Its members go back to planning alone.
impl Drop for TeamDriver {
    fn drop(&mut self) {
        self.members().iter().for_each(|(_, mind)| mind.invalidate());
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let Some(driver) = self.driver.upgrade() else { return };
        driver.members.borrow_mut().retain(|(_, mind)| !mind.ptr_eq(&self.mind));
        let Some(mind) = self.mind.upgrade() else { return };
        let thing = self.thing;
        later::run(move || {
            driver.with_coordinator(|team| mind.with_agent(|agent| team.see_off(thing, agent)));
        });
    }
}
