//! A crowd as a node.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::drivers::clock::{self, Ticket};
use crate::drivers::crowd::CrowdDriver;
use crate::drivers::tick_by_hand;
use crate::{complain, later};

/// Ticks only those of its agents that are due. An agent joins by its property `crowd`.
#[derive(GodotClass)]
#[class(base = Node)]
pub struct EthogramCrowd {
    #[export(enum = (Physics, Idle, Manual))]
    #[var(set)]
    tick_mode: i64,
    /// The most agents that have a turn in one tick. With 0 there is no limit.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    limit: i64,
    driver: Rc<CrowdDriver>,
    ticket: Option<Ticket>,
    base: Base<Node>,
}

impl EthogramCrowd {
    pub fn driver(&self) -> Rc<CrowdDriver> {
        self.driver.clone()
    }

    fn take_ticket(&mut self) {
        self.ticket = Some(Ticket::new(self.tick_mode, Rc::<CrowdDriver>::downgrade(&self.driver)));
    }
}

#[godot_api]
impl INode for EthogramCrowd {
    fn init(base: Base<Node>) -> Self {
        let driver = CrowdDriver::new(base.to_init_gd().instance_id());
        Self { tick_mode: clock::PHYSICS, limit: 0, driver, ticket: None, base }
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
impl EthogramCrowd {
    /// For a crowd whose `tick_mode` is manual. It answers how many agents had a turn.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, delta: f64) -> i64 {
        let driver = this.bind().driver();
        tick_by_hand(driver.node, delta, |elapsed| Some(driver.tick(elapsed, false))).unwrap_or(0) as i64
    }

    /// Says that a reported sensor may now give any of its agents another answer, as when night falls.
    #[func]
    fn report_change_to_all(&self, sensor: StringName) {
        let driver = self.driver();
        later::run(move || {
            let members = driver.members();
            let knowing = members.iter().filter(|mind| mind.report_change(&sensor)).count();
            if knowing == 0 && !members.is_empty() {
                complain(driver.node, &format!("The game model has no sensor “{sensor}”."));
            }
        });
    }

    #[func]
    fn set_tick_mode(&mut self, mode: i64) {
        self.tick_mode = mode;
        if self.ticket.is_some() {
            self.take_ticket();
        }
    }

    #[func]
    fn set_limit(&mut self, agents: i64) {
        self.limit = agents.max(0);
        let limit = usize::try_from(agents).ok().filter(|&limit| limit > 0);
        let driver = self.driver();
        later::run(move || driver.crowd.borrow_mut().set_limit(limit));
    }
}
