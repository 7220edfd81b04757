//! Lists an interpreted agent's memory by key. The keys and values here are those of the Rust export too.

use crate::definition::keys::{Aspect, DOSSIER_NODE, Key, THOUGHT_NODE, mark_key};
use crate::definition::words::{if_known, value_of, words_of};
use crate::definition::{Declaration, Definition, NodeIx, NodeKind, StateIx, StateKind, Trigger};
use crate::plan::TIME;
use crate::plan::extras::ExtraSlots;
use crate::plan::table::Mindset;
use crate::portable::basics::call_path;
use crate::portable::mail::Due;
use crate::portable::outline::Site;
use crate::portable::save::{Transfer, Words, key_of};
use crate::portable::visits::Visits;
use crate::program::{Linked, Origin};
use crate::run::{DECIDED, Frame, Memory, PerThingSlot, accrual_slot};
use crate::{Event, EventId, Type, Value};

pub(super) struct Listing<'a, 't> {
    pub program: &'a Linked,
    pub memory: &'a mut Memory,
    pub transfer: &'a mut Transfer<'t>,
}

/// An event's name, fields and sender. There is none if the program no longer has it.
pub(super) fn event(
    definition: &Definition,
    transfer: &mut Transfer<'_>,
    path: u64,
    own: Option<Event>,
) -> Option<Event> {
    let events = &definition.events;
    let name = own.and_then(|event| events.get(event.id().index())).map_or(0, |event| key_of(&event.name));
    let found = transfer.event_named(path, name, |key| events.iter().position(|event| key_of(&event.name) == key))?;
    let id = own.map_or(EventId(found as u32), |event| event.id());
    let fields = events[id.index()].fields.iter().enumerate().map(|(place, field)| {
        let given = own.and_then(|event| event.fields().get(place).copied()).unwrap_or(field.default);
        named(definition, transfer, path, &Declaration::of_field(field), field.ty, given)
    });
    let event = Event::new(id, &fields.collect::<Vec<_>>());
    let mut sender = own.and_then(|event| event.sender());
    transfer.sender_of(path, &mut sender);
    Some(sender.map_or(event, |sender| event.sent_by(sender)))
}

/// Saves a variable's or a field's value and answers it, or answers the saved one.
fn named(
    definition: &Definition,
    transfer: &mut Transfer<'_>,
    path: u64,
    declaration: &Declaration,
    ty: Type,
    own: Value,
) -> Value {
    let conform = |words| if_known(definition, ty, words);
    let words =
        declaration.lend(|declared| transfer.named_words(path, declared, words_of(definition, ty, own), &conform));
    value_of(definition, ty, words).unwrap_or(own)
}

impl Listing<'_, '_> {
    pub fn everything(&mut self) {
        let program = self.program;
        let declarations = &program.keeping().agent_variables;
        self.variables(&Frame::agent(program), declarations);
        for (index, declaration) in declarations.iter().enumerate() {
            if let Some(slot) = PerThingSlot::of(program, index) {
                declaration.lend(|declared| slot.transfer(self.memory, self.transfer, declared));
            }
        }
        if let Some(slot) = program.carry {
            let mut carry = self.memory.long(slot);
            self.transfer.keyed(0, Key::Carry.hashed(), &mut carry);
            self.memory.set_long(slot, carry);
        }
        self.frame(&Frame::main(program), 0);
    }

    /// Only what is kept for one piece.
    pub fn site(&mut self, site: Site<'_>) {
        let Some(frame) = &Frame::at(self.program, site.path) else { return };
        match self.program.keeping().outlined.origins[site.index] {
            Origin::Node(node, parent) => {
                self.node(frame, node);
                if let Some((parent, place)) = parent {
                    self.seat(frame, parent, place);
                }
                if frame.behaviour.task(node).is_some() {
                    self.arbiter(frame);
                }
            }
            Origin::State(state) => self.state(frame, state),
            Origin::Transition(transition) => self.transition(frame, transition as usize),
            Origin::Wording => {}
        }
    }

    /// Saves a value and answers it, or answers the saved one.
    fn part<T: Words>(&mut self, frame: &Frame<'_>, id: u64, aspect: Aspect, mut value: T) -> T {
        if !(aspect.is_progress() && self.transfer.is_after_patch()) {
            self.transfer.keyed(frame.path, aspect.key_in(id), &mut value);
        }
        value
    }

    fn word(&mut self, frame: &Frame<'_>, id: u64, aspect: Aspect, slot: usize) {
        self.memory[slot] = self.part(frame, id, aspect, self.memory[slot]);
    }

    fn time(&mut self, frame: &Frame<'_>, id: u64, aspect: Aspect, slot: usize) {
        let time = self.part(frame, id, aspect, self.memory.long(slot));
        self.memory.set_long(slot, time);
    }

    fn extras(&mut self, frame: &Frame<'_>, id: u64, extras: &ExtraSlots) {
        for &(aspect, slot) in &extras.0 {
            let slot = frame.base + slot;
            if aspect == Aspect::Arguments {
                let mut hash = self.memory.long(slot);
                self.transfer.hash_of_arguments(frame.path, aspect.key_in(id), &mut hash);
                self.memory.set_long(slot, hash);
            } else if aspect.is_long() {
                self.time(frame, id, aspect, slot);
            } else {
                self.word(frame, id, aspect, slot);
            }
        }
    }

    fn began(&mut self, frame: &Frame<'_>, id: u64, slot: Option<usize>) {
        if let Some(slot) = slot.map(|slot| frame.base + slot) {
            let began = self.part(frame, id, Aspect::Began, self.memory.long(slot).checked_sub(1));
            self.memory.set_long(slot, began.map_or(0, |began| began.saturating_add(1)));
        }
    }

    fn variables(&mut self, frame: &Frame<'_>, declarations: &[Declaration]) {
        let all = frame.scope.variables.iter().zip(&frame.plan.variables).zip(declarations);
        for ((variable, slot), declaration) in all.filter(|((variable, _), _)| variable.per_thing.is_none()) {
            let slot = frame.base + slot;
            let own = self.memory.value(slot, variable.ty);
            let value = named(&self.program.definition, self.transfer, frame.path, declaration, variable.ty, own);
            self.memory.set_value(slot, value.conform(variable.ty, variable.range));
            if let Some(kept) = accrual_slot(slot, variable) {
                let mut accrual = self.memory.accrual(kept);
                declaration.lend(|declared| self.transfer.accrual_of(frame.path, declared, &mut accrual));
                self.memory.store(kept, accrual);
            }
            if let Some(kept) = self.program.contribution_for(slot) {
                let mut contribution = self.memory.contribution(kept);
                declaration.lend(|declared| self.transfer.contribution_to(declared, &mut contribution));
                self.memory.store(kept, contribution);
            }
        }
    }

    /// `behaviour` is the place of the frame's.
    fn frame(&mut self, frame: &Frame<'_>, behaviour: u32) {
        let program = self.program;
        self.variables(frame, &program.keeping().variables[behaviour as usize]);
        self.table(frame);
        self.arbiter(frame);
        for ((node, place), index) in frame.behaviour.nodes.iter().zip(&frame.plan.nodes).zip(0..) {
            self.node(frame, index);
            (0..place.children.len()).for_each(|child| self.seat(frame, index, child));
            if let Some((called, behaviour)) = frame.called_by(program, index).zip(node.kind.called()) {
                self.frame(&called, behaviour);
            }
        }
        (0..frame.behaviour.states.len() as StateIx).for_each(|state| self.state(frame, state));
        (0..frame.behaviour.transitions.len()).for_each(|transition| self.transition(frame, transition));
    }

    fn arbiter(&mut self, frame: &Frame<'_>) {
        if let Some(arbiter) = frame.plan.arbiter.as_ref().filter(|_| !self.transfer.is_after_patch()) {
            arbiter.society().transfer(&mut self.memory.words_mut()[frame.arbiter_words()], self.transfer, frame.path);
        }
    }

    fn table(&mut self, frame: &Frame<'_>) {
        let Some(mut mindset) = Mindset::load(frame, self.memory) else { return };
        let path = |node: u32| call_path(frame.path, frame.plan.nodes[node as usize].key);
        mindset.thought.transfer(self.transfer, path(THOUGHT_NODE));
        let keys = frame.behaviour.keys_of_thought();
        self.transfer.thought_by_id(frame.path, keys.each_ref().map(Vec::as_slice), &mut mindset.thought);
        mindset.dossier.iter_mut().for_each(|dossier| dossier.transfer(self.transfer, path(DOSSIER_NODE)));
        mindset.store(frame, self.memory);
    }

    /// What a node keeps for the child at a place.
    fn seat(&mut self, frame: &Frame<'_>, parent: NodeIx, place: usize) {
        let kind = &frame.behaviour.nodes[parent as usize].kind;
        let plan = &frame.plan.nodes[parent as usize];
        let child = frame.plan.nodes[plan.children[place] as usize].key;
        let outlives = kind.has_lasting_marks();
        if let Some(mark) = frame.marks(parent).nth(place).filter(|_| outlives || !self.transfer.is_after_patch()) {
            self.transfer.keyed(frame.path, mark_key(plan.key, child, outlives), &mut self.memory[mark]);
        }
        if matches!(kind, NodeKind::Group { together: true, .. }) {
            self.word(frame, child, Aspect::Unfinished, frame.base + plan.slot + 1 + place);
        }
    }

    fn node(&mut self, frame: &Frame<'_>, index: NodeIx) {
        let node = &frame.behaviour.nodes[index as usize];
        let place = &frame.plan.nodes[index as usize];
        let id = place.key;
        let slot = frame.base + place.slot;
        self.began(frame, id, place.began);
        self.extras(frame, id, &place.extras);
        if node.continuous.is_some() {
            self.word(frame, id, Aspect::Running, frame.base + place.inside);
        }
        match &node.kind {
            NodeKind::Goal { .. } => self.word(frame, id, Aspect::Acting, slot),
            NodeKind::Group { together, .. } => {
                let decided = self.part(frame, id, Aspect::Decided, self.memory[slot] & DECIDED != 0);
                let child =
                    if *together { 0 } else { self.part(frame, id, Aspect::Child, self.memory[slot] & !DECIDED) };
                self.memory[slot] = child & !DECIDED | if decided { DECIDED } else { 0 };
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
                let words = &mut self.memory.words_mut()[frame.visits(index)];
                Visits(words).transfer(self.transfer, call_path(frame.path, id));
            }
            // A called behaviour and the arbiter list their own words.
            NodeKind::Call { .. } | NodeKind::Task(_) => {}
            NodeKind::Condition(_) | NodeKind::Action(_) | NodeKind::Not(_) | NodeKind::Set(..) | NodeKind::Send(_) => {
            }
        }
    }

    /// A child of `outer` is saved as its place among them, counted from 1.
    fn child(&mut self, frame: &Frame<'_>, outer: StateIx, slot: usize, transfer: impl FnOnce(&mut Self, u32) -> u32) {
        let children = frame.children(outer);
        let number = children.binary_search(&self.memory[slot]).map_or(0, |place| place as u32 + 1);
        let number = transfer(self, number) as usize;
        self.memory[slot] = number.checked_sub(1).and_then(|place| children.get(place)).copied().unwrap_or(0);
    }

    fn state(&mut self, frame: &Frame<'_>, index: StateIx) {
        let state = &frame.behaviour.states[index as usize];
        let place = &frame.plan.states[index as usize];
        let id = key_of(&state.id);
        self.began(frame, id, place.began);
        self.extras(frame, id, &place.extras);
        if index == 0 {
            self.word(frame, id, Aspect::Whole, frame.base + frame.plan.is_whole);
        }
        if !frame.children(index).is_empty() {
            let aspect = if state.kind == StateKind::Parallel { Aspect::Regions } else { Aspect::State };
            self.child(frame, index, frame.child_slot(index), |listing, own| listing.part(frame, id, aspect, own));
        }
        if state.body.is_some() {
            self.word(frame, id, Aspect::Body, frame.base + place.body);
        }
        if state.kind.is_history() {
            self.history(frame, index);
        }
    }

    fn history(&mut self, frame: &Frame<'_>, index: StateIx) {
        let states = &frame.behaviour.states;
        let history = &states[index as usize];
        let parent = history.parent;
        let own = frame.record_slot(index, parent);
        let recorded = self.part(frame, key_of(&history.id), Aspect::Recorded, self.memory[own] != 0);
        let last = if history.kind == StateKind::DeepHistory { frame.plan.chart.last[parent as usize] } else { parent };
        for inner in (parent..=last).filter(|&inner| frame.kind(inner) == StateKind::Plain) {
            let key = Key::Record { history: &history.id, state: &states[inner as usize].id }.hashed();
            let children = frame.children(inner).iter().map(|&child| key_of(&states[child as usize].id));
            let children: Vec<u64> = children.collect();
            if !children.is_empty() {
                self.child(frame, inner, frame.record_slot(index, inner), |listing, mut number| {
                    listing.transfer.remembered_child(frame.path, key, &children, &mut number);
                    number
                });
            }
        }
        if !recorded || frame.kind(parent) == StateKind::Parallel {
            self.memory[own] = frame.children(parent).last().filter(|_| recorded).copied().unwrap_or(0);
        }
    }

    fn transition(&mut self, frame: &Frame<'_>, index: usize) {
        let transition = &frame.behaviour.transitions[index];
        let id = key_of(&transition.id);
        self.extras(frame, id, &frame.plan.transition_extras[index]);
        if let Trigger::After(_) = transition.trigger {
            let slot = frame.base + frame.plan.timers[index];
            let due = Due { at: self.memory.long(slot), order: self.memory.long(slot + TIME) };
            let [order, at] = self.part(frame, id, Aspect::Timer, (due.order != 0).then_some(due)).to_words();
            self.memory.set_long(slot, at);
            self.memory.set_long(slot + TIME, order);
        }
    }
}
