//! Saving and restoring an interpreted agent. The roles and values here are those of the Rust export too.

use crate::definition::{Behaviour, Definition, NodeKind, Scope, StateIx, StateKind, Trigger, Variable};
use crate::plan::TIME;
use crate::portable::mail::{Due, Letter, Queue};
use crate::portable::save::{RestoreError, Transfer, Words, key_of, stir};
use crate::program::Linked;
use crate::run::{DECIDED, Frame, Memory, Post};
use crate::{Agent, Event, EventId, Program, TextId, Thing, Type, Value};

impl Agent {
    /// Its state as bytes, keyed by call path and node id. The Rust export of the same behaviour reads them too.
    pub fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        Transfer::save(self.program.0.shape, &mut |part| bytes.extend(part), |transfer| {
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
        transfer.value(0, "running", &mut self.running);
        transfer.value(0, "now", &mut self.now);
        transfer.value(0, "random", &mut self.random.0);
        let mut state = State { program, memory: &mut self.memory, transfer };
        state.variables(&Frame::agent(program), "agent variable");
        state.frame(&Frame::main(program));
        if let Some(post) = &mut self.post {
            state.post(post);
        }
    }
}

/// A hash of all that a saved state depends on. Saved states hold it, so what goes into it must never change.
pub fn shape_of(definition: &Definition) -> u64 {
    let hash = |parts: &mut dyn Iterator<Item = u64>| parts.fold(1, stir);
    let variables = |scope: &Scope| {
        let kind = |ty| {
            [Type::YesNo, Type::Whole, Type::Number, Type::Text, Type::Thing, Type::Position]
                .iter()
                .position(|&one| one == ty)
        };
        let each = |variable: &Variable| stir(key_of(&variable.name), kind(variable.ty).map_or(6, |kind| kind as u64));
        scope.variables.iter().map(each).fold(0, u64::wrapping_add)
    };
    let mut shapes = vec![0; definition.behaviours.len()];
    for (index, behaviour) in definition.behaviours.iter().enumerate().rev() {
        let nodes = behaviour.nodes.iter().map(|node| {
            let (kind, detail) = match &node.kind {
                NodeKind::Action(call) => {
                    let action = &definition.actions[call.action.index()];
                    (
                        if action.lasting { "lasting" } else { "instant" },
                        if action.lasting { key_of(&action.name) } else { 0 },
                    )
                }
                NodeKind::Condition(_) | NodeKind::Set(..) | NodeKind::Send(_) => ("instant", 0),
                NodeKind::Goal { condition, .. } => ("goal", u64::from(condition.is_some())),
                NodeKind::Group { together, .. } => ("group", u64::from(*together)),
                NodeKind::Priority(_) => ("priority", 0),
                NodeKind::Call { behaviour, .. } => ("call", shapes[*behaviour as usize]),
                NodeKind::Not(_) => ("not", 0),
                NodeKind::Task(task) => ("task", crate::seating::shape_of_task(behaviour, task)),
                NodeKind::Wait { .. } => ("wait", 0),
                NodeKind::Repeat { .. } => ("repeat", 0),
                NodeKind::TimeLimit { .. } => ("time limit", 0),
                NodeKind::Cooldown { .. } => ("cooldown", 0),
                NodeKind::WeightedChoice(_) => ("weighted choice", 0),
            };
            let own = [key_of(&node.id), key_of(kind), detail, u64::from(node.continuous.is_some())];
            hash(&mut own.into_iter().chain(node.kind.children().into_iter().map(u64::from)))
        });
        let states = behaviour
            .states
            .iter()
            .map(|state| hash(&mut [key_of(&state.id), state.parent.into(), state.kind as u64].into_iter()));
        let timers = behaviour.transitions.iter().filter(|transition| matches!(transition.trigger, Trigger::After(_)));
        let parts = nodes.chain(states).chain(timers.map(|transition| key_of(&transition.id)));
        let parts = parts.chain(behaviour.table.as_deref().map(crate::table::shape));
        shapes[index] = hash(&mut parts.chain([key_of(&behaviour.id), variables(&behaviour.scope)]));
    }
    stir(shapes[0], variables(&definition.agent))
}

/// An option or a text goes by its name, so that it survives a change in their order.
pub fn words_of(definition: &Definition, ty: Type, value: Value) -> [u64; 2] {
    let named = |names: &[String], place: u32| names.get(place as usize).map_or(0, |name| key_of(name)).to_words();
    match ty {
        Type::YesNo => value.as_yes_no().to_words(),
        Type::Whole => value.as_whole().to_words(),
        Type::Number => value.as_number().to_words(),
        Type::Choice(choice) => named(&definition.choices[choice as usize].options, value.as_choice()),
        Type::Text => named(&definition.texts, if let Value::Text(text) = value { text.0 } else { 0 }),
        Type::Thing | Type::Things => value.as_thing().to_words(),
        Type::Position => value.as_position().to_words(),
    }
}

/// The value that `words_of` gave these words for, if the program still has it.
pub fn value_of(definition: &Definition, ty: Type, words: [u64; 2]) -> Option<Value> {
    let place = |names: &[String]| names.iter().position(|name| key_of(name) == words[0]).map(|place| place as u32);
    match ty {
        Type::YesNo => bool::from_words(words).map(Value::from),
        Type::Whole => i32::from_words(words).map(Value::from),
        Type::Number => f32::from_words(words).map(Value::from),
        Type::Choice(choice) => {
            place(&definition.choices[choice as usize].options).or((words[0] == 0).then_some(0)).map(Value::Choice)
        }
        Type::Text => place(&definition.texts).map(|text| Value::Text(TextId(text))),
        Type::Thing | Type::Things => Option::<Thing>::from_words(words).map(Value::from),
        Type::Position => <[f32; 3]>::from_words(words).map(Value::from),
    }
}

struct State<'a, 't> {
    program: &'a Linked,
    memory: &'a mut Memory,
    transfer: &'a mut Transfer<'t>,
}

impl State<'_, '_> {
    fn part<T: Words>(&mut self, frame: &Frame<'_>, id: &str, role: &str, mut value: T) -> T {
        self.transfer.value(frame.path, &format!("{id} {role}"), &mut value);
        value
    }

    fn word(&mut self, frame: &Frame<'_>, id: &str, role: &str, slot: usize) {
        self.memory[slot] = self.part(frame, id, role, self.memory[slot]);
    }

    fn time(&mut self, frame: &Frame<'_>, id: &str, role: &str, slot: usize) {
        let time = self.part(frame, id, role, self.memory.long(slot));
        self.memory.set_long(slot, time);
    }

    fn began(&mut self, frame: &Frame<'_>, id: &str, slot: Option<usize>) {
        if let Some(slot) = slot.map(|slot| frame.base + slot) {
            let began = self.part(frame, id, "began", self.memory.long(slot).checked_sub(1));
            self.memory.set_long(slot, began.map_or(0, |began| began.saturating_add(1)));
        }
    }

    fn value(&mut self, path: u64, role: &str, ty: Type, value: Value) -> Value {
        let definition = &self.program.definition;
        let words = self.transfer.words(path, key_of(role), words_of(definition, ty, value));
        value_of(definition, ty, words).unwrap_or_else(|| {
            self.transfer.refuse();
            value
        })
    }

    fn variables(&mut self, frame: &Frame<'_>, role: &str) {
        for (variable, slot) in frame.scope.variables.iter().zip(&frame.plan.variables) {
            let value = self.memory.value(frame.base + slot, variable.ty);
            let value = self.value(frame.path, &format!("{role} {}", variable.name), variable.ty, value);
            self.memory.set_value(frame.base + slot, value.conform(variable.ty, variable.range));
        }
    }

    fn frame(&mut self, frame: &Frame<'_>) {
        self.variables(frame, "variable");
        crate::table::transfer(frame, self.memory, self.transfer);
        if let Some(seating) = &frame.plan.seating {
            seating.society().transfer(&mut self.memory.words_mut()[frame.arbiter_words()], self.transfer, frame.path);
        }
        (0..frame.behaviour.nodes.len()).for_each(|node| self.node(frame, node));
        (0..frame.behaviour.states.len() as StateIx).for_each(|state| self.state(frame, state));
        for (transition, slot) in frame.behaviour.transitions.iter().zip(&frame.plan.timers) {
            if let (Trigger::After(_), slot) = (&transition.trigger, frame.base + slot) {
                let due = Due { at: self.memory.long(slot), order: self.memory.long(slot + TIME) };
                let [order, at] = self.part(frame, &transition.id, "timer", (due.order != 0).then_some(due)).to_words();
                self.memory.set_long(slot, at);
                self.memory.set_long(slot + TIME, order);
            }
        }
    }

    fn node(&mut self, frame: &Frame<'_>, index: usize) {
        let (node, place) = (&frame.behaviour.nodes[index], &frame.plan.nodes[index]);
        let (id, slot) = (node.id.as_str(), frame.base + place.slot);
        self.began(frame, id, place.began);
        if node.continuous.is_some() {
            self.word(frame, id, "running", frame.base + place.inside);
        }
        match &node.kind {
            NodeKind::Goal { .. } => self.word(frame, id, "acting", slot),
            NodeKind::Group { together, children, .. } => {
                let decided = self.part(frame, id, "decided", self.memory[slot] & DECIDED != 0);
                let child = if *together { 0 } else { self.part(frame, id, "child", self.memory[slot] & !DECIDED) };
                self.memory[slot] = child & !DECIDED | if decided { DECIDED } else { 0 };
                for (&child, flag) in children.iter().zip(slot + 1..).filter(|_| *together) {
                    self.word(frame, &frame.behaviour.nodes[child as usize].id, "unfinished", flag);
                }
            }
            NodeKind::Priority(_) | NodeKind::WeightedChoice(_) => self.word(frame, id, "child", slot),
            NodeKind::Wait { .. } | NodeKind::TimeLimit { .. } => self.time(frame, id, "due", slot),
            NodeKind::Cooldown { .. } => self.time(frame, id, "ready", slot),
            NodeKind::Repeat { .. } => {
                self.memory[slot] = self.part(frame, id, "left", self.memory[slot] as i32).max(0) as u32;
                self.word(frame, id, "under way", slot + 1);
            }
            _ => frame.called_by(self.program, index as u32).iter().for_each(|called| self.frame(called)),
        }
    }

    /// A child of `outer`, saved as its place among them counted from 1.
    fn child(&mut self, frame: &Frame<'_>, id: &str, role: &str, outer: StateIx, slot: usize) {
        let children = frame.children(outer);
        let place = children.binary_search(&self.memory[slot]).map_or(0, |place| place as u32 + 1);
        let place = self.part(frame, id, role, place) as usize;
        self.memory[slot] = place.checked_sub(1).and_then(|place| children.get(place)).copied().unwrap_or(0);
    }

    fn state(&mut self, frame: &Frame<'_>, index: StateIx) {
        let Behaviour { states, .. } = frame.behaviour;
        let (state, place) = (&states[index as usize], &frame.plan.states[index as usize]);
        self.began(frame, &state.id, place.began);
        if !frame.children(index).is_empty() {
            let role = if state.kind == StateKind::Parallel { "regions" } else { "state" };
            self.child(frame, &state.id, role, index, frame.child_slot(index));
        }
        if state.body.is_some() {
            self.word(frame, &state.id, "body", frame.base + place.body);
        }
        if state.kind.is_history() {
            let (parent, deep) = (state.parent, state.kind == StateKind::DeepHistory);
            let own = frame.record_slot(index, parent);
            let recorded = self.part(frame, &state.id, "recorded", self.memory[own] != 0);
            for inner in parent..=if deep { frame.plan.chart.last[parent as usize] } else { parent } {
                if frame.kind(inner) == StateKind::Plain && !frame.children(inner).is_empty() {
                    let role = format!("record of {}", states[inner as usize].id);
                    self.child(frame, &state.id, &role, inner, frame.record_slot(index, inner));
                }
            }
            if !recorded || frame.kind(parent) == StateKind::Parallel {
                self.memory[own] = frame.children(parent).last().filter(|_| recorded).copied().unwrap_or(0);
            }
        }
    }

    /// A waiting letter's parts are keyed as if its place in the queue, from 1, were a call path.
    fn post(&mut self, post: &mut Post) {
        let (events, mut count) = (&self.program.definition.events, post.waiting.count() as u32);
        self.transfer.value(0, "delays", &mut post.order);
        self.transfer.value(0, "waiting", &mut count);
        for (place, path) in (0..count as usize).zip(1..) {
            let blank = Letter { event: Event::new(EventId(0), &[]), due: None, owner: 0 };
            let mut letter = post.waiting.take(place).unwrap_or(blank);
            let mut name = events.get(letter.event.id().index()).map_or(0, |event| key_of(&event.name));
            self.transfer.value(path, "event", &mut name);
            self.transfer.value(path, "due", &mut letter.due);
            self.transfer.value(path, "owner", &mut letter.owner);
            let Some(id) = events.iter().position(|event| key_of(&event.name) == name) else {
                return self.transfer.refuse();
            };
            let fields = events[id].fields.iter().enumerate().map(|(place, field)| {
                let value = letter.event.fields().get(place).copied().unwrap_or(field.default);
                self.value(path, &format!("field {}", field.name), field.ty, value)
            });
            letter.event = Event::new(EventId(id as u32), &fields.collect::<Vec<_>>());
            if !post.waiting.put(place, letter) {
                return self.transfer.refuse();
            }
        }
    }
}
