//! The interpreter.
//!
//! A parent tells its child whether it begins or resumes, and stops only a child that is running. So a node
//! keeps no more than its progress, and a tick costs by what is active.

mod agent;
mod bodies;
mod configuration;
mod drives;
mod evaluate;
mod family;
mod groups;
mod hearing;
mod loops;
mod machine;
mod memory;
mod mindset;
mod outputs;
mod per_thing;
mod post;
mod priority;
mod protection;
mod readings;
mod reload;
mod settings;
mod sleep;
mod steps;
mod survey;
mod table;
mod timers;
mod transitions;
mod tree;
mod tuning;
mod variables;

pub use agent::Agent;
pub(crate) use groups::DECIDED;
pub(crate) use memory::Memory;
pub(crate) use per_thing::PerThingSlot;
pub(crate) use post::Post;
pub(crate) use variables::accrual_slot;

use self::post::Arrivals;
use self::readings::Remembering;
use crate::definition::keys::Aspect;
use crate::definition::{Behaviour, BehaviourKind, NodeIx, NodeKind, Scope, StateIx, Variable, VariableRef};
use crate::plan::{NodePlan, Plan};
use crate::portable::basics::call_path;
use crate::portable::flow::Flow;
use crate::portable::mail::Queue;
use crate::portable::random::Random;
use crate::portable::scene::{Scene, Stamp};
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

    /// There is none for a call path that the program does not have.
    pub fn at(program: &'a Linked, path: u64) -> Option<Self> {
        program.keeping().frames.get(&path).map(|&(behaviour, base)| Self::of(program, behaviour, base, path))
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

    /// The slot of one of a node's extras, if it keeps that.
    #[inline]
    pub fn node_extra(&self, node: NodeIx, aspect: Aspect) -> Option<usize> {
        Some(self.base + self.plan.nodes[node as usize].extras.slot(aspect)?)
    }

    #[inline]
    pub fn state_extra(&self, state: StateIx, aspect: Aspect) -> Option<usize> {
        Some(self.base + self.plan.states[state as usize].extras.slot(aspect)?)
    }

    #[inline]
    pub fn transition_extra(&self, transition: u32, aspect: Aspect) -> Option<usize> {
        Some(self.base + self.plan.transition_extras[transition as usize].slot(aspect)?)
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
    scene: Scene<Event, Arrivals>,
    /// Counts what has been done: see `note_deed`.
    deeds: u32,
    /// The Priority whose running row is stopped before the next deed.
    giving_way: Option<(Frame<'a>, NodeIx)>,
    /// See `protection`.
    is_blocking: bool,
    /// Set while a condition is tested against what might have been heard, which explains nothing.
    is_supposing: bool,
    /// What the draws of the step under way follow from.
    step_seed: u64,
    /// While the main machine takes this tick's events: how many it has taken.
    taken: Option<usize>,
    /// Set while a machine is stopped, when nothing is left to take what it raises.
    stopping: bool,
    it: Option<Thing>,
    /// There is none outside a survey, so that a tick need not fill it in.
    outer: Option<survey::Outer>,
    host: Remembering<'a, H>,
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
            scene: Scene::new(agent.now, Stamp::default(), Arrivals::default()),
            deeds: 0,
            giving_way: None,
            is_blocking: false,
            is_supposing: false,
            step_seed: 0,
            taken: None,
            stopping: false,
            it: None,
            outer: None,
            host: Remembering::new(host),
            observer,
        }
    }

    #[inline]
    pub fn tick(&mut self, elapsed_ms: u64, begin: bool) -> Status {
        let main = Frame::main(self.program);
        if let Some(post) = &mut self.post {
            post.inbox.collect(&mut post.waiting, self.now);
            std::mem::swap(&mut self.scene.arrivals, &mut post.arrivals);
        }
        self.scene.flow = Flow::after(self.now.saturating_sub(elapsed_ms));
        self.scene.turn = self.program.turn.map_or(0, |slot| self.memory[slot]);
        if self.program.agent.has_rates || main.plan.has_rates {
            self.apply_rates(&Frame::agent(self.program), elapsed_ms);
            self.apply_rates_by_thing(elapsed_ms);
            self.apply_rates(&main, elapsed_ms);
        }
        let status = self.tick_main(&main, begin);
        self.set_extra(self.program.turn, self.scene.turn);
        if let Some(post) = &mut self.post {
            std::mem::swap(&mut self.scene.arrivals, &mut post.arrivals);
            post.end_tick();
        }
        status
    }

    /// The main behaviour is a loop, whose next round begins in the next tick unless a further event waits.
    #[inline]
    fn tick_main(&mut self, main: &Frame<'a>, mut begin: bool) -> Status {
        self.scene.flow.since = self.program.carry.map_or(0, |slot| self.memory.long(slot));
        let status = loop {
            let status = self.tick_behaviour(main, begin);
            if status == Status::Running || !self.scene.flow.goes_again() {
                break status;
            }
            begin = true;
        };
        if let Some(slot) = self.program.carry {
            self.memory.set_long(slot, if status == Status::Running { 0 } else { self.scene.flow.carry() });
        }
        status
    }

    pub fn stop(&mut self) {
        self.stop_behaviour(&Frame::main(self.program));
        if let Some(post) = &mut self.post {
            post.reactions.held.discard(|_| true);
        }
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
