//! An agent's words, read and written as times and values.

use std::ops::{Index, IndexMut};

use super::Frame;
use crate::definition::VariableRef;
use crate::program::Linked;
use crate::{TextId, Thing, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Memory(Box<[u32]>);

impl Memory {
    pub fn initial(program: &Linked) -> Self {
        let mut memory = Self(vec![0; program.agent.size + program.plans[0].size].into());
        memory.initialise(program, &Frame::agent(program));
        memory.initialise(program, &Frame::main(program));
        memory
    }

    fn initialise(&mut self, program: &Linked, frame: &Frame<'_>) {
        for (variable, slot) in frame.scope.variables.iter().zip(&frame.plan.variables) {
            self.set_value(frame.base + slot, variable.initial.conform(variable.ty, variable.range));
        }
        for called in (0..frame.plan.nodes.len() as u32).filter_map(|node| frame.called_by(program, node)) {
            self.initialise(program, &called);
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    pub fn words(&self) -> &[u32] {
        &self.0
    }

    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.0
    }

    #[inline]
    pub fn long(&self, slot: usize) -> u64 {
        u64::from(self[slot]) | u64::from(self[slot + 1]) << 32
    }

    #[inline]
    pub fn set_long(&mut self, slot: usize, long: u64) {
        (self[slot], self[slot + 1]) = (long as u32, (long >> 32) as u32);
    }

    #[inline]
    pub fn value(&self, slot: usize, ty: Type) -> Value {
        let word = self[slot];
        match ty {
            Type::YesNo => Value::YesNo(word != 0),
            Type::Whole => Value::Whole(word as i32),
            Type::Number => Value::Number(f32::from_bits(word)),
            Type::Choice(_) => Value::Choice(word),
            Type::Text => Value::Text(TextId(word)),
            Type::Thing | Type::Things => (word != 0).then(|| Thing(self.long(slot + 1))).into(),
            Type::Position => Value::Position([0, 1, 2].map(|axis| f32::from_bits(self[slot + axis]))),
        }
    }

    /// Brings the value into the variable's type and range.
    #[inline]
    pub fn assign<'a>(&mut self, program: &'a Linked, frame: &Frame<'a>, variable: VariableRef, value: Value) {
        let (slot, variable) = frame.locate(program, variable);
        self.set_value(slot, value.conform(variable.ty, variable.range));
    }

    /// The value must be of the slot's type.
    pub fn set_value(&mut self, slot: usize, value: Value) {
        match value {
            Value::YesNo(yes) => self[slot] = u32::from(yes),
            Value::Whole(whole) => self[slot] = whole as u32,
            Value::Number(number) => self[slot] = number.to_bits(),
            Value::Choice(word) | Value::Text(TextId(word)) => self[slot] = word,
            Value::Nothing | Value::Thing(_) => {
                self[slot] = u32::from(value != Value::Nothing);
                self.set_long(slot + 1, value.as_thing().map_or(0, |thing| thing.0));
            }
            Value::Position(position) => self.0[slot..slot + 3].copy_from_slice(&position.map(f32::to_bits)),
        }
    }
}

impl Index<usize> for Memory {
    type Output = u32;

    #[inline]
    fn index(&self, slot: usize) -> &u32 {
        &self.0[slot]
    }
}

impl IndexMut<usize> for Memory {
    #[inline]
    fn index_mut(&mut self, slot: usize) -> &mut u32 {
        &mut self.0[slot]
    }
}
