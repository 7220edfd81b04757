//! The agent's variables that have a value for each other thing.

use std::ops::Range;

use super::{Agent, Frame, Memory, Run};
use crate::definition::words::{starting_value, value_of, words_of};
use crate::definition::{Declared, ExprIx, Variable};
use crate::plan::words_for;
use crate::portable::by_thing::ByThing;
use crate::portable::save::Transfer;
use crate::program::Linked;
use crate::{Drift, Fault, Host, Observer, Thing, Value};

/// One such variable, and where its entries lie.
#[derive(Clone)]
pub(crate) struct PerThingSlot<'a> {
    program: &'a Linked,
    pub variable: &'a Variable,
    words: Range<usize>,
}

impl<'a> PerThingSlot<'a> {
    pub fn of(program: &'a Linked, index: usize) -> Option<Self> {
        let variable = program.definition.agent.variables.get(index)?;
        let size = variable.per_thing?.words();
        let first = program.agent.variables[index] + words_for(variable.ty);
        Some(Self { program, variable, words: first..first + size })
    }

    pub fn all(program: &'a Linked) -> impl Iterator<Item = Self> {
        (0..program.definition.agent.variables.len()).filter_map(|index| Self::of(program, index))
    }

    pub fn named(program: &'a Linked, name: &str) -> Option<Self> {
        Self::all(program).find(|slot| slot.variable.name == name)
    }

    fn entries<'m>(&self, memory: &'m Memory) -> ByThing<&'m [u32]> {
        ByThing(&memory.words()[self.words.clone()])
    }

    fn entries_mut<'m>(&self, memory: &'m mut Memory) -> ByThing<&'m mut [u32]> {
        ByThing(&mut memory.words_mut()[self.words.clone()])
    }

    pub fn transfer(&self, memory: &mut Memory, transfer: &mut Transfer<'_>, declared: &Declared<'_>) {
        let definition = &self.program.definition;
        let conform = |words| value_of(definition, self.variable.ty, words).map(|value| self.words(value));
        let start = starting_value(definition, self.variable);
        self.entries_mut(memory).transfer_entries(transfer, declared, start, &conform);
    }

    fn value(&self, words: Option<[u64; 2]>) -> Value {
        let Variable { ty, range, initial, .. } = *self.variable;
        words.and_then(|words| value_of(&self.program.definition, ty, words)).unwrap_or(initial).conform(ty, range)
    }

    fn words(&self, value: Value) -> [u64; 2] {
        let Variable { ty, range, .. } = *self.variable;
        words_of(&self.program.definition, ty, value.conform(ty, range))
    }

    fn read(&self, memory: &Memory, thing: Option<Thing>) -> Value {
        self.value(self.entries(memory).value_for(thing))
    }

    /// From the one that was set longest ago.
    pub fn values(self, memory: &'a Memory) -> impl Iterator<Item = (Thing, Value)> + 'a {
        let entries = self.entries(memory);
        let all = (0..entries.kept()).map(move |place| entries.entry_at(place));
        all.map(move |(thing, words)| (thing, self.value(Some(words))))
    }

    pub(super) fn drift(&self, memory: &Memory, thing: Option<Thing>) -> Drift {
        let per_second = self.entries(memory).rate_for(thing);
        Drift { value: self.read(memory, thing).as_number(), per_second, bounds: self.variable.bounds() }
    }

    /// Moves on each value at the rate that it last had.
    pub(super) fn pass_time(&self, memory: &mut Memory, elapsed_ms: u64) {
        let mut entries = self.entries_mut(memory);
        for place in (0..entries.kept()).filter(|_| self.variable.has_rate()) {
            entries.accrue_entry(place, entries.rate_at(place), elapsed_ms, self.variable.bounds());
        }
    }

    /// The fault to report, if another thing's value had to go.
    pub fn write(&self, memory: &mut Memory, thing: Option<Thing>, value: Value) -> Option<Fault<'a>> {
        let start = starting_value(&self.program.definition, self.variable);
        let mut entries = self.entries_mut(memory);
        let forgot = entries.remember(thing, self.words(value), start);
        forgot.then_some(Fault::VariableFull { variable: &self.variable.name, capacity: entries.room() })
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    pub(super) fn read_entry(&mut self, frame: &Frame<'a>, variable: u32, thing: ExprIx) -> Value {
        let thing = self.evaluate(frame, thing).as_thing();
        PerThingSlot::of(self.program, variable as usize).map_or(Value::Nothing, |slot| slot.read(self.memory, thing))
    }

    #[inline(never)]
    pub(super) fn assign_entry(&mut self, frame: &Frame<'a>, variable: u32, thing: ExprIx, value: Value) {
        let thing = self.evaluate(frame, thing).as_thing();
        let slot = PerThingSlot::of(self.program, variable as usize);
        if let Some(fault) = slot.and_then(|slot| slot.write(self.memory, thing, value)) {
            self.host.fault(fault);
        }
    }

    pub(super) fn apply_rates_by_thing(&mut self, elapsed_ms: u64) {
        let frame = Frame::agent(self.program);
        for slot in PerThingSlot::all(self.program) {
            let Some(rate) = slot.variable.per_thing.and_then(|per_thing| per_thing.rate) else { continue };
            for place in 0..slot.entries(self.memory).kept() {
                self.it = Some(slot.entries(self.memory).entry_at(place).0);
                let per_second = self.evaluate(&frame, rate).as_number();
                slot.entries_mut(self.memory).accrue_entry(place, per_second, elapsed_ms, slot.variable.bounds());
            }
            self.it = None;
        }
    }
}

impl Agent {
    /// What a variable that has a value for each thing holds for this one. There is none if there is no such variable.
    pub fn variable_for(&self, name: &str, thing: Thing) -> Option<Value> {
        Some(PerThingSlot::named(&self.program.0, name)?.read(&self.memory, Some(thing)))
    }

    /// The things for which such a variable has been set, each with its value, from the one that was set longest ago.
    pub fn variable_by_thing(&self, name: &str) -> impl Iterator<Item = (Thing, Value)> + use<'_> {
        PerThingSlot::named(&self.program.0, name).into_iter().flat_map(|slot| slot.values(&self.memory))
    }

    /// Sets what [`variable_for`](Self::variable_for) reads, within its range.
    ///
    /// It is false, and changes nothing, if there is no such variable, if the value is of another type, or if another
    /// thing's value would have to be forgotten. Setting a thing back to the starting value makes room.
    #[must_use]
    pub fn set_variable_for(&mut self, name: &str, thing: Thing, value: Value) -> bool {
        let Some(slot) = PerThingSlot::named(&self.program.0, name) else { return false };
        let start = starting_value(self.program.definition(), slot.variable);
        let fits = self.program.definition().admits(slot.variable.ty, value);
        if !fits || slot.entries(&self.memory).would_forget(thing, slot.words(value), start) {
            return false;
        }
        slot.write(&mut self.memory, Some(thing), value);
        true
    }
}
