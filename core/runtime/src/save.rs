//! Saving and restoring an interpreted agent. The keys and values here are those of the Rust export too.

use crate::definition::keys::{Aspect, DOSSIER_NODE, Key, THOUGHT_NODE};
use crate::definition::words::{value_of, words_of};
use crate::definition::{Behaviour, NodeKind, StateIx, StateKind, Trigger};
use crate::load::limits::MAX_QUEUE_CAPACITY;
use crate::plan::TIME;
use crate::plan::extras::ExtraSlots;
use crate::plan::table::Mindset;
use crate::portable::basics::call_path;
use crate::portable::mail::{Due, Letter, Queue};
use crate::portable::reaction::Held;
use crate::portable::save::{ORIGIN_KEY, RestoreError, Transfer, Words, key_of};
use crate::portable::visits::Visits;
use crate::program::Linked;
use crate::run::{DECIDED, Frame, List, Memory, PerThingSlot, Post, accrual_slot};
use crate::{Agent, Event, EventId, Program, Type, Value};

impl Agent {
    /// Its state as bytes, keyed by call path and node id. The Rust export of the same behaviour reads them too.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Transfer::save(self.program.0.shape, &mut |part| bytes.extend(part), |transfer| {
            transfer.words(0, ORIGIN_KEY, [key_of(&self.program.definition().behaviours[0].id), 0]);
            self.clone().transfer(transfer)
        });
        bytes
    }

    /// An agent that carries on as the saved one would have, with the same handles.
    ///
    /// The behaviour's expressions, names and notes may have changed since, but not its structure.
    ///
    /// ```
    /// use ethogram_runtime::{Agent, Program, RestoreError};
    ///
    /// let program = Program::from_json(&std::fs::read_to_string("examples/eat.json")?)?;
    /// let saved = Agent::new(&program, 7).save();
    /// assert_eq!(Agent::restore(&program, &saved)?.save(), saved);
    /// assert_eq!(Agent::restore(&program, &saved[1..]), Err(RestoreError::Damaged));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restore(program: &Program, bytes: &[u8]) -> Result<Self, RestoreError> {
        let mut agent = Self::new(program, 0);
        Transfer::restore(program.0.shape, bytes, |transfer| agent.transfer(transfer))?;
        Ok(agent)
    }

    fn transfer(&mut self, transfer: &mut Transfer<'_>) {
        let program = &self.program.0;
        let mut state = State { program, memory: &mut self.memory, transfer };
        self.running = state.entry(0, Key::Running, self.running);
        self.now = state.entry(0, Key::Now, self.now);
        self.spare_time = state.entry(0, Key::SpareTime, self.spare_time);
        self.random.0 = state.entry(0, Key::Random, self.random.0);
        state.variables(&Frame::agent(program), Key::AgentVariable, Key::AgentAccrual);
        PerThingSlot::all(program).for_each(|slot| slot.transfer(state.memory, state.transfer));
        if let Some(slot) = program.carry {
            let carry = state.entry(0, Key::Carry, state.memory.long(slot));
            state.memory.set_long(slot, carry);
        }
        state.frame(&Frame::main(program));
        if let Some(post) = &mut self.post {
            state.post(post);
            state.held(&mut post.reactions.held);
        }
        self.transfer_tuning(transfer);
    }
}

struct State<'a, 't> {
    program: &'a Linked,
    memory: &'a mut Memory,
    transfer: &'a mut Transfer<'t>,
}

impl State<'_, '_> {
    /// Saves a value and answers it, or answers the saved one.
    fn entry<T: Words>(&mut self, path: u64, key: Key<'_>, mut value: T) -> T {
        self.transfer.value(path, &key.to_string(), &mut value);
        value
    }

    fn part<T: Words>(&mut self, frame: &Frame<'_>, id: &str, aspect: Aspect, value: T) -> T {
        self.entry(frame.path, Key::Part(id, aspect), value)
    }

    fn word(&mut self, frame: &Frame<'_>, id: &str, aspect: Aspect, slot: usize) {
        self.memory[slot] = self.part(frame, id, aspect, self.memory[slot]);
    }

    fn time(&mut self, frame: &Frame<'_>, id: &str, aspect: Aspect, slot: usize) {
        let time = self.part(frame, id, aspect, self.memory.long(slot));
        self.memory.set_long(slot, time);
    }

    fn extras(&mut self, frame: &Frame<'_>, id: &str, extras: &ExtraSlots) {
        for &(aspect, slot) in &extras.0 {
            if aspect.is_long() {
                self.time(frame, id, aspect, frame.base + slot);
            } else {
                self.word(frame, id, aspect, frame.base + slot);
            }
        }
    }

    fn began(&mut self, frame: &Frame<'_>, id: &str, slot: Option<usize>) {
        if let Some(slot) = slot.map(|slot| frame.base + slot) {
            let began = self.part(frame, id, Aspect::Began, self.memory.long(slot).checked_sub(1));
            self.memory.set_long(slot, began.map_or(0, |began| began.saturating_add(1)));
        }
    }

    fn value(&mut self, path: u64, key: Key<'_>, ty: Type, value: Value) -> Value {
        let definition = &self.program.definition;
        let words = self.transfer.words(path, key_of(&key.to_string()), words_of(definition, ty, value));
        value_of(definition, ty, words).unwrap_or_else(|| {
            self.transfer.refuse();
            value
        })
    }

    fn variables<'f>(&mut self, frame: &Frame<'f>, key: fn(&'f str) -> Key<'f>, accrual_key: fn(&'f str) -> Key<'f>) {
        let all = frame.scope.variables.iter().zip(&frame.plan.variables);
        for (variable, slot) in all.filter(|(variable, _)| variable.per_thing.is_none()) {
            let value = self.memory.value(frame.base + slot, variable.ty);
            let value = self.value(frame.path, key(&variable.name), variable.ty, value);
            self.memory.set_value(frame.base + slot, value.conform(variable.ty, variable.range));
            if let Some(kept) = accrual_slot(frame.base + slot, variable) {
                let accrual = self.entry(frame.path, accrual_key(&variable.name), self.memory.accrual(kept));
                self.memory.store(kept, accrual);
            }
            if let Some(kept) = self.program.contribution_for(frame.base + slot) {
                let contribution = self.entry(0, Key::Contribution(&variable.name), self.memory.contribution(kept));
                self.memory.store(kept, contribution);
            }
        }
    }

    fn frame(&mut self, frame: &Frame<'_>) {
        self.variables(frame, Key::Variable, Key::Accrual);
        self.table(frame);
        if let Some(arbiter) = &frame.plan.arbiter {
            arbiter.society().transfer(&mut self.memory.words_mut()[frame.arbiter_words()], self.transfer, frame.path);
        }
        (0..frame.behaviour.nodes.len()).for_each(|node| self.node(frame, node));
        (0..frame.behaviour.states.len() as StateIx).for_each(|state| self.state(frame, state));
        for (transition, extras) in frame.behaviour.transitions.iter().zip(&frame.plan.transition_extras) {
            self.extras(frame, &transition.id, extras);
        }
        for (transition, slot) in frame.behaviour.transitions.iter().zip(&frame.plan.timers) {
            if let (Trigger::After(_), slot) = (&transition.trigger, frame.base + slot) {
                let due = Due { at: self.memory.long(slot), order: self.memory.long(slot + TIME) };
                let [order, at] =
                    self.part(frame, &transition.id, Aspect::Timer, (due.order != 0).then_some(due)).to_words();
                self.memory.set_long(slot, at);
                self.memory.set_long(slot + TIME, order);
            }
        }
    }

    fn table(&mut self, frame: &Frame<'_>) {
        let Some(mut mindset) = Mindset::load(frame, self.memory) else { return };
        let path = |node: u32| call_path(frame.path, frame.plan.nodes[node as usize].key);
        mindset.thought.transfer(self.transfer, path(THOUGHT_NODE));
        mindset.dossier.iter_mut().for_each(|dossier| dossier.transfer(self.transfer, path(DOSSIER_NODE)));
        mindset.store(frame, self.memory);
    }

    fn node(&mut self, frame: &Frame<'_>, index: usize) {
        let (node, place) = (&frame.behaviour.nodes[index], &frame.plan.nodes[index]);
        let (id, slot) = (node.id.as_str(), frame.base + place.slot);
        self.began(frame, id, place.began);
        self.extras(frame, id, &place.extras);
        for (&child, mark) in place.children.iter().zip(frame.marks(index as u32)) {
            self.word(frame, &frame.behaviour.nodes[child as usize].id, Aspect::Mark, mark);
        }
        if node.continuous.is_some() {
            self.word(frame, id, Aspect::Running, frame.base + place.inside);
        }
        match &node.kind {
            NodeKind::Goal { .. } => self.word(frame, id, Aspect::Acting, slot),
            NodeKind::Group { together, children, .. } => {
                let decided = self.part(frame, id, Aspect::Decided, self.memory[slot] & DECIDED != 0);
                let child =
                    if *together { 0 } else { self.part(frame, id, Aspect::Child, self.memory[slot] & !DECIDED) };
                self.memory[slot] = child & !DECIDED | if decided { DECIDED } else { 0 };
                for (&child, flag) in children.iter().zip(slot + 1..).filter(|_| *together) {
                    self.word(frame, &frame.behaviour.nodes[child as usize].id, Aspect::Unfinished, flag);
                }
            }
            NodeKind::Priority(_) | NodeKind::WeightedChoice(_) => self.word(frame, id, Aspect::Child, slot),
            NodeKind::Wait { .. } | NodeKind::TimeLimit { .. } => self.time(frame, id, Aspect::Due, slot),
            NodeKind::Cooldown { .. } => self.time(frame, id, Aspect::Ready, slot),
            NodeKind::Repeat { .. } => {
                self.word(frame, id, Aspect::UnderWay, slot);
                self.memory[slot + 1] = self.part(frame, id, Aspect::Left, self.memory[slot + 1] as i32).max(0) as u32;
            }
            NodeKind::ForEach(_) => {
                self.word(frame, id, Aspect::UnderWay, slot);
                let words = &mut self.memory.words_mut()[frame.visits(index as u32)];
                Visits(words).transfer(self.transfer, call_path(frame.path, place.key));
            }
            NodeKind::Call { .. } => {
                frame.called_by(self.program, index as u32).iter().for_each(|called| self.frame(called))
            }
            // The arbiter saves its own words.
            NodeKind::Task(_) => {}
            NodeKind::Condition(_) | NodeKind::Action(_) | NodeKind::Not(_) | NodeKind::Set(..) | NodeKind::Send(_) => {
            }
        }
    }

    /// A child of `outer`, saved as its place among them counted from 1.
    fn child(&mut self, frame: &Frame<'_>, key: Key<'_>, outer: StateIx, slot: usize) {
        let children = frame.children(outer);
        let place = children.binary_search(&self.memory[slot]).map_or(0, |place| place as u32 + 1);
        let place = self.entry(frame.path, key, place) as usize;
        self.memory[slot] = place.checked_sub(1).and_then(|place| children.get(place)).copied().unwrap_or(0);
    }

    fn state(&mut self, frame: &Frame<'_>, index: StateIx) {
        let Behaviour { states, .. } = frame.behaviour;
        let (state, place) = (&states[index as usize], &frame.plan.states[index as usize]);
        self.began(frame, &state.id, place.began);
        self.extras(frame, &state.id, &place.extras);
        if !frame.children(index).is_empty() {
            let aspect = if state.kind == StateKind::Parallel { Aspect::Regions } else { Aspect::State };
            self.child(frame, Key::Part(&state.id, aspect), index, frame.child_slot(index));
        }
        if state.body.is_some() {
            self.word(frame, &state.id, Aspect::Body, frame.base + place.body);
        }
        if state.kind.is_history() {
            let (parent, deep) = (state.parent, state.kind == StateKind::DeepHistory);
            let own = frame.record_slot(index, parent);
            let recorded = self.part(frame, &state.id, Aspect::Recorded, self.memory[own] != 0);
            for inner in parent..=if deep { frame.plan.chart.last[parent as usize] } else { parent } {
                if frame.kind(inner) == StateKind::Plain && !frame.children(inner).is_empty() {
                    let key = Key::Record { history: &state.id, state: &states[inner as usize].id };
                    self.child(frame, key, inner, frame.record_slot(index, inner));
                }
            }
            if !recorded || frame.kind(parent) == StateKind::Parallel {
                self.memory[own] = frame.children(parent).last().filter(|_| recorded).copied().unwrap_or(0);
            }
        }
    }

    /// An event's name and fields. There is none if the program no longer has it.
    fn event(&mut self, path: u64, saved: Option<Event>) -> Option<Event> {
        let events = &self.program.definition.events;
        let name = saved.and_then(|event| events.get(event.id().index())).map_or(0, |event| key_of(&event.name));
        let name = self.entry(path, Key::LetterEvent, name);
        let id = events.iter().position(|event| key_of(&event.name) == name)?;
        let fields = events[id].fields.iter().enumerate().map(|(place, field)| {
            let value = saved.and_then(|event| event.fields().get(place).copied()).unwrap_or(field.default);
            self.value(path, Key::LetterField(&field.name), field.ty, value)
        });
        Some(Event::new(EventId(id as u32), &fields.collect::<Vec<_>>()))
    }

    fn post(&mut self, post: &mut Post) {
        post.order = self.entry(0, Key::Delays, post.order);
        let count = self.entry(0, Key::Waiting, post.waiting.count() as u32);
        for (place, path) in (0..count as usize).zip(1..) {
            let saved = post.waiting.take(place);
            let Some(event) = self.event(path, saved.map(|letter| letter.event)) else { return self.transfer.refuse() };
            let due = self.entry(path, Key::LetterDue, saved.and_then(|letter| letter.due));
            let owner = self.entry(path, Key::LetterOwner, saved.map_or(0, |letter| letter.owner));
            if !post.waiting.put(place, Letter { event, due, owner }) {
                return self.transfer.refuse();
            }
        }
    }

    /// One that the program no longer has, or has no room for, is dropped.
    fn held(&mut self, list: &mut List<Held<Event>>) {
        let count = self.entry(0, Key::Held, list.count() as u32).min(MAX_QUEUE_CAPACITY);
        let earlier = list.items().to_vec();
        list.discard(|_| true);
        for place in 0..count as usize {
            let saved = earlier.get(place);
            let path = !(place as u64);
            let Some(event) = self.event(path, saved.map(|held| held.event)) else { continue };
            let sender = self.entry(path, Key::HeldSender, saved.and_then(|held| held.event.sender()));
            let holder = self.entry(path, Key::LetterOwner, saved.map_or(0, |held| held.holder));
            let is_for_transition = saved.is_some_and(|held| held.is_for_transition);
            let is_for_transition = self.entry(path, Key::HeldForTransition, is_for_transition);
            list.add(Held::at_rest(sender.map_or(event, |sender| event.sent_by(sender)), holder, is_for_transition));
        }
    }
}
