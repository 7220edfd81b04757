//! Telling a vigil what a tick depends on, and whether it changed anything.

use std::cell::Cell;
use std::time::Duration;

use super::{Frame, Memory, PerThingSlot, Run, accrual_slot};
use crate::definition::{ExprIx, Op, Trigger, VariableRef};
use crate::portable::mail::Letter;
use crate::portable::reaction::Held;
use crate::portable::save::Words;
use crate::program::Linked;
use crate::vigil::bit_of;
use crate::{Agent, Drift, Event, EventId, Happening, Host, Observer, Place, Status, Value, Vigil, Wakefulness};

thread_local! {
    /// The room that a thread's ticks share.
    static SPARE: Cell<Option<Box<Expected>>> = const { Cell::new(None) };
}

struct Vigilant<'a, O>(&'a Vigil<'a>, &'a mut O);

impl<O: Observer> Observer for Vigilant<'_, O> {
    const WATCHING: bool = O::WATCHING;

    #[inline(always)]
    fn observe(&mut self, happening: Happening, place: Place<'_>) {
        self.1.observe(happening, place);
    }

    #[inline(always)]
    fn vigil(&self) -> Option<&Vigil<'_>> {
        Some(self.0)
    }
}

/// What the passing of time alone would make of an agent.
#[derive(Default)]
struct Expected {
    words: Vec<u32>,
    waiting: Vec<Letter<Event>>,
    held: Vec<Held<Event>>,
    counters: [u64; 3],
}

fn counters(agent: &Agent) -> [u64; 3] {
    [agent.random.0, agent.running.into(), agent.post.as_ref().map_or(0, |post| post.order)]
}

fn queues(agent: &Agent) -> (&[Letter<Event>], &[Held<Event>]) {
    agent.post.as_ref().map_or((&[], &[]), |post| (post.waiting.items(), post.reactions.held.items()))
}

impl Expected {
    #[inline]
    fn note(&mut self, agent: &mut Agent, elapsed: Duration) {
        agent.memory.words().clone_into(&mut self.words);
        let (waiting, held) = queues(agent);
        waiting.clone_into(&mut self.waiting);
        held.clone_into(&mut self.held);
        self.counters = counters(agent);
        if agent.program.0.has_rates() {
            let elapsed_ms = { agent.spare_time }.count_in(elapsed);
            agent.memory.pass_time(&agent.program.0, elapsed_ms);
            agent.memory.words_mut().swap_with_slice(&mut self.words);
        }
    }

    #[inline]
    fn is_met_by(&mut self, agent: &Agent) -> bool {
        for &slot in agent.program.0.stamp_slots() {
            self.words[slot] = agent.memory[slot];
        }
        self.counters == counters(agent)
            && self.words == agent.memory.words()
            && (&self.waiting[..], &self.held[..]) == queues(agent)
    }
}

impl Linked {
    #[inline]
    fn has_rates(&self) -> bool {
        self.agent.has_rates || self.plans[0].has_rates
    }

    /// The words that count turns. They change in every tick, and mean nothing outside it.
    #[inline]
    fn stamp_slots(&self) -> &[usize] {
        self.stamp_slots.get_or_init(|| {
            let mut slots = Vec::from_iter(self.turn);
            let mut frames = vec![Frame::main(self)];
            while let Some(frame) = frames.pop() {
                let bodies = frame.plan.states.iter().filter_map(|state| state.runs.as_ref());
                slots.extend(bodies.map(|body| frame.stamp_slot(body)));
                frames.extend((0..frame.plan.nodes.len() as u32).filter_map(|node| frame.called_by(self, node)));
            }
            slots
        })
    }
}

impl Memory {
    /// Moves on the variables with rates, each at the rate that it last had.
    fn pass_time(&mut self, program: &Linked, elapsed_ms: u64) {
        self.pass_time_in(program, &Frame::agent(program), elapsed_ms);
        self.pass_time_in(program, &Frame::main(program), elapsed_ms);
        PerThingSlot::all(program).for_each(|slot| slot.pass_time(self, elapsed_ms));
    }

    fn pass_time_in(&mut self, program: &Linked, frame: &Frame<'_>, elapsed_ms: u64) {
        for (variable, slot) in frame.scope.variables.iter().zip(&frame.plan.variables) {
            let slot = frame.base + slot;
            let Some(kept) = accrual_slot(slot, variable) else { continue };
            let mut accrual = self.accrual(kept);
            let value = self.value(slot, variable.ty).as_number();
            let moved = accrual.accrue(value, accrual.per_second(), elapsed_ms, variable.bounds());
            self.store(kept, accrual);
            self.set_value(slot, Value::Number(moved).conform(variable.ty, variable.range));
        }
        for called in frame.plan.calls_with_rates.iter().filter_map(|&node| frame.called_by(program, node)) {
            self.pass_time_in(program, &called, elapsed_ms);
        }
    }
}

impl Agent {
    #[inline]
    pub(crate) fn let_time_pass(&mut self, elapsed: Duration) {
        let elapsed_ms = self.spare_time.count_in(elapsed);
        self.now = self.now.saturating_add(elapsed_ms);
        if self.program.0.has_rates() {
            self.memory.pass_time(&self.program.0, elapsed_ms);
        }
    }

    /// The host must tell the vigil of its own calls.
    #[inline]
    pub(crate) fn tick_under(
        &mut self,
        vigil: &Vigil<'_>,
        elapsed: Duration,
        events: &[Event],
        host: &mut impl Host,
        observer: &mut impl Observer,
    ) -> Status {
        let expected = vigil.begin(self.now).then(|| {
            let mut expected = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
            expected.note(self, elapsed);
            expected
        });
        let status = self.tick_observed(elapsed, events, host, &mut Vigilant(vigil, observer));
        if let Some(mut expected) = expected {
            if vigil.may_be_quiet() && expected.is_met_by(self) {
                queues(self).0.iter().filter_map(|letter| letter.due).for_each(|due| vigil.await_time(due.at));
                vigil.end_unchanged(Some((self.now, self.spare_time.to_words()[0] as u32)));
            }
            let _ = SPARE.try_with(|spare| spare.set(Some(expected)));
        }
        status
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    #[inline]
    pub(super) fn has_come(&self, due: u64) -> bool {
        if let Some(vigil) = self.observer.vigil().filter(|_| self.now < due) {
            vigil.await_time(due);
        }
        self.now >= due
    }

    #[inline]
    pub(super) fn listen_for(&self, events: &[EventId]) {
        if let Some(vigil) = self.observer.vigil() {
            events.iter().for_each(|event| vigil.listen(bit_of(event.index())));
        }
    }

    /// Notes the events on which the active states of a family have transitions.
    #[inline]
    pub(super) fn listen_in(&mut self, frame: &Frame<'a>) {
        if self.observer.vigil().is_some_and(Vigil::may_be_quiet) {
            self.listen_in_states(frame);
        }
    }

    fn listen_in_states(&mut self, frame: &Frame<'a>) {
        self.find_active(frame, 0, &mut |run, state| {
            for &transition in &frame.plan.chart.transitions[state as usize] {
                match &frame.behaviour.transitions[transition as usize].trigger {
                    Trigger::Events(events) => run.listen_for(events),
                    Trigger::AnyEvent => run.observer.vigil().into_iter().for_each(|vigil| vigil.listen(u64::MAX)),
                    _ => {}
                }
            }
            if let Some(member) = run.running_member(frame, state) {
                run.listen_in_states(&member);
            }
            None::<()>
        });
    }

    /// A variable with a rate may be set to just what the rate had made of it.
    #[inline]
    pub(super) fn note_set(&self, frame: &Frame<'a>, variable: VariableRef) {
        if let Some(vigil) = self.observer.vigil().filter(|_| frame.locate(self.program, variable).1.has_rate()) {
            vigil.stay_awake(Wakefulness::Busy);
        }
    }

    /// The value of an expression that reads a number which changes with time, if it is one.
    fn drift(&mut self, frame: &Frame<'a>, expr: ExprIx) -> Option<Drift> {
        let of_time = |run: &Self, began: Option<usize>| {
            let has_begun = began.is_some_and(|slot| run.memory.long(frame.base + slot) != 0);
            Drift::of_time(run.time_since(frame, began).as_number(), has_begun)
        };
        match frame.scope.expressions[expr as usize].op {
            Op::TimeInState(state) => Some(of_time(self, frame.plan.states[state as usize].began)),
            Op::TimeInNode(node) => Some(of_time(self, frame.plan.nodes[node as usize].began)),
            Op::Variable(variable @ (VariableRef::Agent(_) | VariableRef::Local(_))) => {
                let (slot, declared) = frame.locate(self.program, variable);
                let per_second = self.memory.accrual(accrual_slot(slot, declared)?).per_second();
                Some(Drift { value: self.read(frame, variable).as_number(), per_second, bounds: declared.bounds() })
            }
            Op::Entry { variable, thing } => {
                let slot = PerThingSlot::of(self.program, variable as usize).filter(|it| it.variable.has_rate())?;
                let thing = self.evaluate(frame, thing).as_thing();
                Some(slot.drift(self.memory, thing))
            }
            _ => None,
        }
    }

    /// Under a vigil, the value of such an expression.
    #[inline(always)]
    pub(super) fn follow(&mut self, frame: &Frame<'a>, expr: ExprIx) -> Option<Value> {
        self.observer.vigil()?;
        let drift = self.drift(frame, expr)?;
        self.observer.vigil()?.follow(drift);
        Some(drift.value.into())
    }

    /// Under a vigil, the two sides of a comparison, if one of them is such an expression.
    #[inline(always)]
    pub(super) fn await_threshold(&mut self, frame: &Frame<'a>, sides: [ExprIx; 2]) -> Option<[f32; 2]> {
        self.observer.vigil()?;
        let (side, drift) = [0, 1].into_iter().find_map(|side| Some((side, self.drift(frame, sides[side])?)))?;
        let threshold = self.evaluate(frame, sides[1 - side]).as_number();
        self.observer.vigil()?.await_threshold(drift, threshold);
        Some(if side == 0 { [drift.value, threshold] } else { [threshold, drift.value] })
    }
}
