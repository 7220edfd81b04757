//! The interpreter.
//!
//! A parent tells its child whether it begins or resumes, and stops only a child that is running. So a node
//! keeps no more than its progress, and a tick costs by what is active.

mod agent;
mod configuration;
mod drives;
mod evaluate;
mod machine;
mod memory;
mod mindset;
mod outputs;
mod per_thing;
mod post;
mod reload;
mod reload_drives;
mod steps;
mod survey;
mod table;
mod tree;
mod variables;

pub use agent::Agent;
pub(crate) use memory::Memory;
pub(crate) use per_thing::PerThingSlot;
pub(crate) use post::Post;
pub(crate) use tree::DECIDED;
pub(crate) use variables::accrual_slot;

use crate::definition::{Behaviour, BehaviourKind, NodeIx, NodeKind, Scope, Variable, VariableRef};
use crate::plan::{NodePlan, Plan};
use crate::portable::basics::call_path;
use crate::portable::random::Random;
use crate::program::Linked;
use crate::{Event, Happening, Host, Observer, Part, Place, Status, Thing};

/// One call site of a behaviour.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub behaviour: &'a Behaviour,
    pub scope: &'a Scope,
    pub plan: &'a Plan,
    /// Where its slots begin in the agent's memory.
    pub base: usize,
    pub path: u64,
}

impl<'a> Frame<'a> {
    #[inline]
    fn of(program: &'a Linked, index: usize, base: usize, path: u64) -> Self {
        let behaviour = &program.definition.behaviours[index];
        Self { behaviour, scope: &behaviour.scope, plan: &program.plans[index], base, path }
    }

    #[inline]
    pub fn main(program: &'a Linked) -> Self {
        Self::of(program, 0, program.agent.size, 0)
    }

    /// The frame of the agent's own variables. It has no nodes or states.
    pub fn agent(program: &'a Linked) -> Self {
        Self { scope: &program.definition.agent, plan: &program.agent, base: 0, ..Self::main(program) }
    }

    /// A variable's slot and its declaration.
    #[inline]
    pub fn locate(&self, program: &'a Linked, variable: VariableRef) -> (usize, &'a Variable) {
        let (frame, index) = match variable {
            VariableRef::Agent(index) | VariableRef::Entry { variable: index, .. } => {
                (Self::agent(program), index as usize)
            }
            VariableRef::Local(index) => (*self, index as usize),
        };
        (frame.base + frame.plan.variables[index], &frame.scope.variables[index])
    }

    /// The frame that a node calls, if it is a call.
    pub fn called_by(&self, program: &'a Linked, node: NodeIx) -> Option<Self> {
        let NodeKind::Call { behaviour, .. } = self.behaviour.nodes[node as usize].kind else { return None };
        Some(self.called(program, behaviour, &self.plan.nodes[node as usize]))
    }

    #[inline]
    fn called(&self, program: &'a Linked, behaviour: u32, place: &NodePlan) -> Self {
        Self::of(program, behaviour as usize, self.base + place.slot, call_path(self.path, place.key))
    }
}

/// One tick, or one stop, of one agent.
pub(crate) struct Run<'a, H: ?Sized, O> {
    program: &'a Linked,
    memory: &'a mut Memory,
    now: u64,
    random: &'a mut Random,
    post: Option<&'a mut Post>,
    from_game: &'a [Event],
    /// The event that a machine took last, whose fields come before those of any other.
    current: Option<Event>,
    /// While the main machine takes this tick's events: how many it has taken.
    taken: Option<usize>,
    /// Set while a machine is stopped, when nothing is left to take what it raises.
    stopping: bool,
    it: Option<Thing>,
    /// There is none outside a survey, so that a tick need not fill it in.
    outer: Option<survey::Outer>,
    host: &'a mut H,
    observer: &'a mut O,
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline]
    pub fn new(agent: &'a mut Agent, from_game: &'a [Event], host: &'a mut H, observer: &'a mut O) -> Self {
        Self {
            program: &agent.program.0,
            memory: &mut agent.memory,
            now: agent.now,
            random: &mut agent.random,
            post: agent.post.as_deref_mut(),
            from_game,
            current: None,
            taken: None,
            stopping: false,
            it: None,
            outer: None,
            host,
            observer,
        }
    }

    #[inline]
    pub fn tick(&mut self, elapsed_ms: u64, begin: bool) -> Status {
        let main = Frame::main(self.program);
        if let Some(post) = &mut self.post {
            post.inbox.collect(&mut post.waiting, self.now);
        }
        if self.program.agent.has_rates || main.plan.has_rates {
            self.apply_rates(&Frame::agent(self.program), elapsed_ms);
            self.apply_rates_by_thing(elapsed_ms);
            self.apply_rates(&main, elapsed_ms);
        }
        let status = self.tick_behaviour(&main, begin);
        if let Some(post) = &mut self.post {
            post.end_tick();
        }
        status
    }

    pub fn stop(&mut self) {
        self.stop_behaviour(&Frame::main(self.program));
    }

    #[inline(always)]
    fn tick_behaviour(&mut self, frame: &Frame<'a>, begin: bool) -> Status {
        match frame.behaviour.kind() {
            BehaviourKind::Machine => self.tick_machine(frame, begin),
            BehaviourKind::Tree | BehaviourKind::Table | BehaviourKind::Drives => self.tick_node(frame, 0, begin),
        }
    }

    fn stop_behaviour(&mut self, frame: &Frame<'a>) {
        match frame.behaviour.kind() {
            BehaviourKind::Machine => self.stop_machine(frame, Happening::Stopped),
            BehaviourKind::Tree | BehaviourKind::Table | BehaviourKind::Drives => self.stop_node(frame, 0),
        }
    }

    #[inline]
    fn report(&mut self, frame: &Frame<'a>, happening: Happening, part: Part, id: &str, name: &str) {
        self.observer.observe(happening, Place { behaviour: &frame.behaviour.id, path: frame.path, part, id, name });
    }
}
