//! A team as a node.

use std::rc::Rc;

use ethogram_runtime::Coordinator;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;

use crate::drivers::clock::{self, Ticket};
use crate::drivers::team::TeamDriver;
use crate::drivers::tick_by_hand;
use crate::later;
use crate::mind::saving::{is_at_rest, refusal};

/// The agents that hear what one of them sends to its team. An agent joins by its property `team`.
///
/// It coordinates and ticks those whose behaviour is an intention table with a team.
#[derive(GodotClass)]
#[class(base = Node)]
pub struct EthogramTeam {
    #[export(enum = (Physics, Idle, Manual))]
    #[var(set)]
    tick_mode: i64,
    /// Of the goals that it explores. A negative one is drawn.
    #[export]
    #[var(get, set)]
    random_seed: PhantomVar<i64>,
    driver: Rc<TeamDriver>,
    ticket: Option<Ticket>,
    base: Base<Node>,
}

impl EthogramTeam {
    pub fn driver(&self) -> Rc<TeamDriver> {
        self.driver.clone()
    }

    fn take_ticket(&mut self) {
        self.ticket = Some(Ticket::new(self.tick_mode, Rc::<TeamDriver>::downgrade(&self.driver)));
    }
}

#[godot_api]
impl INode for EthogramTeam {
    fn init(base: Base<Node>) -> Self {
        let driver = TeamDriver::new(base.to_init_gd().instance_id());
        Self { tick_mode: clock::PHYSICS, random_seed: PhantomVar::default(), driver, ticket: None, base }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.take_ticket(),
            NodeNotification::EXIT_TREE => self.ticket = None,
            _ => {}
        }
    }
}

#[godot_api]
impl EthogramTeam {
    /// For a team whose `tick_mode` is manual.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, delta: f64) {
        let driver = this.bind().driver();
        tick_by_hand(driver.node, delta, |elapsed| {
            driver.tick(elapsed, false);
            Some(())
        });
    }

    /// Its seats, roles, shared variables and experience. It is empty if no member has a table with a team.
    #[func(gd_self)]
    fn save(this: Gd<Self>) -> PackedByteArray {
        let driver = this.bind().driver();
        is_at_rest(&this.upcast()).then(|| driver.save()).flatten().unwrap_or_default().into()
    }

    /// Its members must be in the tree.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, saved: PackedByteArray) -> Error {
        let driver = this.bind().driver();
        let node = this.upcast();
        if !is_at_rest(&node) {
            return Error::ERR_UNAVAILABLE;
        }
        if saved.is_empty() {
            return Error::OK;
        }
        driver.restore(saved.as_slice(), &node).map_or_else(|error| refusal(driver.node, error), |()| Error::OK)
    }

    #[func]
    fn clear_experience(&self) {
        let driver = self.driver();
        later::run(move || driver.with_coordinator(Coordinator::clear_experience).unwrap_or_default());
    }

    #[func]
    fn set_tick_mode(&mut self, mode: i64) {
        self.tick_mode = mode;
        if self.ticket.is_some() {
            self.take_ticket();
        }
    }

    #[func]
    fn get_random_seed(&self) -> i64 {
        self.driver.seed.get()
    }

    #[func]
    fn set_random_seed(&mut self, seed: i64) {
        self.driver.seed.set(seed);
    }
}
