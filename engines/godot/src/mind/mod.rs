//! All that an `EthogramAgent` holds. It can outlive its node by the rest of a tick.

mod host;
mod life;
mod mail;
pub mod roster;
pub mod runs;
pub mod saving;
mod ticking;
pub mod variables;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use ethogram_runtime::{Agent, Cast, Event, Handle, Program, Thing, Value};
use godot::classes::{CanvasItem, FileAccess};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use self::runs::Run;
use crate::classes::cast::EthogramCast;
use crate::drivers::clock::{self, Ticket};
use crate::drivers::crowd::Seat;
use crate::drivers::team::Membership;
use crate::script::wiring::Wiring;
use crate::{complain, later, living};

/// What the inspector shows.
#[derive(Clone)]
pub struct Settings {
    pub cast: Option<Gd<EthogramCast>>,
    pub behaviour: String,
    pub variant: String,
    /// Only those that differ from the variant's.
    pub parameters: BTreeMap<String, Variant>,
    pub body: Option<InstanceId>,
    pub crowd: Option<InstanceId>,
    pub team: Option<InstanceId>,
    pub tick_mode: i64,
    pub poll_every: u16,
    pub seed: i64,
    pub tile_size: f32,
}

enum Driver {
    None,
    Clock(Ticket),
    Crowd(Seat),
    Team(Membership),
}

pub struct Mind {
    pub id: InstanceId,
    /// The same. Except while it is enrolled, it may have been freed.
    node: Gd<Node>,
    pub settings: RefCell<Settings>,
    /// The only field that stays borrowed while a script runs.
    agent: RefCell<Option<Agent>>,
    /// What a script reads meanwhile.
    agent_before: RefCell<Option<Agent>>,
    /// The cast that the agent is of, and the setting that chose its behaviour.
    origin: RefCell<Option<(Cast, String)>>,
    /// There is none while something is missing.
    wiring: RefCell<Option<Rc<Wiring>>>,
    driver: RefCell<Driver>,
    /// The latest run of each lasting action.
    runs: RefCell<BTreeMap<Handle, Rc<Run>>>,
    inbox: RefCell<Vec<Event>>,
    /// The things that it may remember.
    met: RefCell<FxHashSet<Thing>>,
    recording: RefCell<Option<Gd<FileAccess>>>,
    complaints: RefCell<FxHashSet<String>>,
    /// Its key in the roster, while it is in the tree.
    enrolment: Cell<Option<u64>>,
    /// As last asked of the node, since asking in every frame is slow.
    can_process: Cell<Option<bool>>,
    /// Whether its settings or its scripts may have changed.
    is_stale: Cell<bool>,
    /// Whether it has left the tree in the middle of its own tick.
    is_leaving: Cell<bool>,
}

impl Mind {
    pub fn new(node: Gd<Node>) -> Rc<Self> {
        let settings = Settings {
            cast: None,
            behaviour: String::new(),
            variant: String::new(),
            parameters: BTreeMap::new(),
            body: None,
            crowd: None,
            team: None,
            tick_mode: clock::PHYSICS,
            poll_every: 1,
            seed: -1,
            tile_size: 1.0,
        };
        Rc::new(Self {
            id: node.instance_id(),
            node,
            settings: settings.into(),
            agent: None.into(),
            agent_before: None.into(),
            origin: None.into(),
            wiring: None.into(),
            driver: Driver::None.into(),
            runs: RefCell::default(),
            inbox: RefCell::default(),
            met: RefCell::default(),
            recording: None.into(),
            complaints: RefCell::default(),
            enrolment: None.into(),
            can_process: None.into(),
            is_stale: false.into(),
            is_leaving: false.into(),
        })
    }

    /// The node that other agents know it as.
    pub fn body(&self) -> Option<Gd<Node>> {
        match self.settings.borrow().body {
            Some(body) => living(body),
            None => living(self.id)?.get_parent(),
        }
    }

    pub fn is_flat(&self) -> bool {
        self.body().is_some_and(|body| body.try_cast::<CanvasItem>().is_ok())
    }

    pub fn can_process(&self) -> bool {
        let can_process =
            self.can_process.get().unwrap_or_else(|| self.enrolment.get().is_some() && self.node.can_process());
        self.can_process.set(Some(can_process));
        can_process
    }

    /// Godot notifies a node of whatever pauses it, or lets it go on.
    pub fn note_notification(&self) {
        self.can_process.set(None);
    }

    /// For work that calls no script. There is no outcome in the middle of its own tick.
    pub fn with_agent<T>(&self, work: impl FnOnce(&mut Agent) -> T) -> Option<T> {
        self.agent.try_borrow_mut().ok()?.as_mut().map(work)
    }

    /// In the middle of its own tick, the reader is given the agent as that began.
    pub fn read_agent<T>(&self, reader: impl FnOnce(&Agent) -> T) -> Option<T> {
        // This brings a sleeper's clock up to date.
        self.with_seat(|seat| seat.ask(|crowd, id| crowd.agent(id).is_some()));
        match self.agent.try_borrow() {
            Ok(agent) => agent.as_ref().map(reader),
            Err(_) => self.agent_before.borrow().as_ref().map(reader),
        }
    }

    /// Changes the agent as soon as none is in mid-tick, and wakes it.
    fn change(self: &Rc<Self>, change: impl FnOnce(&Rc<Self>) + 'static) {
        let mind = self.clone();
        later::run(move || {
            mind.wake();
            change(&mind);
        });
    }

    fn wake(&self) {
        self.with_seat(|seat| seat.ask(|crowd, id| crowd.agent_mut(id).is_some()));
    }

    fn with_seat<T>(&self, work: impl FnOnce(&Seat) -> T) -> Option<T> {
        if let Driver::Crowd(seat) = &*self.driver.borrow() { Some(work(seat)) } else { None }
    }

    fn program(&self) -> Option<Program> {
        self.read_agent(|agent| agent.program().clone())
    }

    fn meet(&self, value: Value) -> Value {
        self.met.borrow_mut().extend(value.as_thing().filter(|&thing| !crate::things::is_place(thing)));
        value
    }

    /// Emits one of its node's signals as soon as no agent is in mid-tick.
    fn emit(&self, signal: impl Into<StringName>, arguments: Vec<Variant>) {
        let signal = signal.into();
        let id = self.id;
        later::run(move || {
            if let Some(mut node) = living(id) {
                node.emit_signal(&signal, &arguments);
            }
        });
    }

    /// For a mistake that would otherwise be reported in every frame.
    fn complain_once(&self, sentence: String) {
        /// A sentence can quote a value that keeps changing.
        const MOST: usize = 16;
        let is_new = self.complaints.borrow().len() < MOST && self.complaints.borrow_mut().insert(sentence.clone());
        if is_new {
            complain(self.id, &sentence);
        }
    }
}
