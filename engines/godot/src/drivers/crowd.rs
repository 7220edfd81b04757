//! Agents that sleep while they wait.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use ethogram_runtime::{Agent, AgentId, Crowd, Event, PackedEvent, Sleeper};
use godot::prelude::*;

use super::clock::Ticked;
use crate::mind::Mind;
use crate::{later, living};

/// The state of an `EthogramCrowd`. Its crowd is borrowed only inside a [hold](later::hold), or for a moment.
pub struct CrowdDriver {
    pub node: InstanceId,
    pub crowd: RefCell<Crowd<Member>>,
    /// By the index of their ids, since a turn does not show whose it is until it is run.
    minds: RefCell<Vec<Weak<Mind>>>,
    /// Those who have been sent events since the last tick.
    addressees: RefCell<Vec<AgentId>>,
}

/// An agent stays with its node, and the crowd only decides its turns.
pub struct Member(pub Rc<Mind>);

/// One agent's place, which it gives up as this is dropped.
pub struct Seat {
    pub driver: Weak<CrowdDriver>,
    id: AgentId,
}

impl CrowdDriver {
    pub fn new(node: InstanceId) -> Rc<Self> {
        Rc::new(Self { node, crowd: RefCell::default(), minds: RefCell::default(), addressees: RefCell::default() })
    }

    pub fn seat(self: &Rc<Self>, mind: &Rc<Mind>) -> Seat {
        let id = self.crowd.borrow_mut().add(Member(mind.clone()));
        let mut minds = self.minds.borrow_mut();
        if minds.len() <= id.index() {
            minds.resize(id.index() + 1, Weak::new());
        }
        minds[id.index()] = Rc::downgrade(mind);
        Seat { driver: Rc::downgrade(self), id }
    }

    pub fn members(&self) -> Vec<Rc<Mind>> {
        let mut crowd = self.crowd.borrow_mut();
        Vec::from_iter(crowd.ids()).into_iter().filter_map(|id| Some(crowd.agent(id)?.0.clone())).collect()
    }

    /// Answers how many had a turn. A member that is paused keeps its own, if pauses are heeded.
    pub fn tick(&self, elapsed: Duration, heeds_pauses: bool) -> usize {
        let mut crowd = self.crowd.borrow_mut();
        let mut turns = 0;
        for turn in crowd.tick(elapsed) {
            let mind = self.minds.borrow().get(turn.id().index()).and_then(Weak::upgrade);
            if let Some(mind) = mind.filter(|mind| !heeds_pauses || mind.can_process()) {
                turns += 1;
                turn.run_with(|_, elapsed, events, vigil| mind.take_turn(elapsed, events, vigil));
            }
        }
        // The crowd has dropped the events of those who slept on.
        for id in self.addressees.take() {
            let Some(mind) = crowd.agent(id).map(|member| member.0.clone()) else { continue };
            mind.drop_events_unless(|event| crowd.waits(id).is_some_and(|waits| waits.listens_for(event)));
        }
        turns
    }
}

impl Ticked for CrowdDriver {
    fn frame(self: Rc<Self>, elapsed: Duration) {
        if living(self.node).is_some_and(|node| node.is_inside_tree() && node.can_process()) {
            self.tick(elapsed, true);
        }
    }
}

/// Its members go back to being ticked one by one.
impl Drop for CrowdDriver {
    fn drop(&mut self) {
        self.members().iter().for_each(Mind::invalidate);
    }
}

impl Seat {
    /// Tells the crowd something of this agent, as soon as the crowd is not in mid-tick.
    pub fn tell(&self, news: impl FnOnce(&mut Crowd<Member>, AgentId) + 'static) {
        let Some(driver) = self.driver.upgrade() else { return };
        let id = self.id;
        later::run(move || news(&mut driver.crowd.borrow_mut(), id));
    }

    /// There is no answer in the middle of the crowd's tick.
    pub fn ask<T>(&self, question: impl FnOnce(&mut Crowd<Member>, AgentId) -> T) -> Option<T> {
        Some(question(&mut *self.driver.upgrade()?.crowd.try_borrow_mut().ok()?, self.id))
    }

    pub fn send(&self, event: Event) {
        self.tell(move |crowd, id| crowd.send(id, event));
        if let Some(driver) = self.driver.upgrade() {
            driver.addressees.borrow_mut().push(self.id);
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.tell(|crowd, id| drop(crowd.remove(id)));
    }
}

impl Sleeper for Member {
    type Event = Event;

    fn pass_time(&mut self, elapsed: Duration) {
        self.0.with_agent(|agent| agent.pass_time(elapsed));
    }

    fn number_of(&self, event: &Event) -> Option<usize> {
        self.0.with_agent(|agent| agent.number_of(event))?
    }

    fn runs(&self, handle: u64) -> bool {
        self.0.with_agent(|agent| agent.runs(handle)).unwrap_or_default()
    }

    fn saved(&self) -> Vec<u8> {
        self.0.with_agent(|agent| agent.saved()).unwrap_or_default()
    }

    fn pack(&self, event: &Event) -> PackedEvent {
        self.0.with_agent(|agent| agent.pack(event)).unwrap_or_default()
    }

    fn unpack(&self, packed: &PackedEvent) -> Option<Event> {
        self.0.with_agent(|agent| agent.unpack(packed))?
    }

    fn renumber(&mut self, map: &mut dyn FnMut(u64) -> Option<u64>) {
        self.0.with_agent(|agent| agent.renumber(map));
    }

    fn renumber_event(event: Event, map: &mut dyn FnMut(u64) -> Option<u64>) -> Event {
        Agent::renumber_event(event, map)
    }
}
