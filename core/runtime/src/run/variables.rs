//! The changes to a variable that leave more behind than its value: a rate's, and a set of one that a team shares.

use super::{Frame, Memory, Run};
use crate::definition::{ExprIx, Variable, VariableRef};
use crate::plan::{PAIR, words_for};
use crate::portable::accrual::Accrual;
use crate::portable::save::Words;
use crate::portable::sharing::Contribution;
use crate::program::Linked;
use crate::{Host, Observer, Value};

/// A variable that has a rate keeps its accrual straight after its value.
pub(crate) fn accrual_slot(slot: usize, variable: &Variable) -> Option<usize> {
    variable.rate.map(|_| slot + words_for(variable.ty))
}

impl Linked {
    /// Where an agent keeps what it has done to the shared variable at this place in its team's list.
    pub fn contribution_slot(&self, place: usize) -> usize {
        self.contributions + place * PAIR
    }

    /// The same for the variable in a slot, if it is shared.
    #[inline]
    pub fn contribution_for(&self, slot: usize) -> Option<usize> {
        let is_it = |&shared: &VariableRef| Frame::main(self).locate(self, shared).0 == slot;
        self.definition.shared_variables().iter().position(is_it).map(|place| self.contribution_slot(place))
    }
}

impl Memory {
    pub fn accrual(&self, slot: usize) -> Accrual {
        Accrual::from_words(self.pair(slot)).unwrap_or(Accrual::UNBEGUN)
    }

    pub fn contribution(&self, slot: usize) -> Contribution {
        Contribution::from_words(self.pair(slot)).unwrap_or(Contribution::UNTOUCHED)
    }

    pub fn store(&mut self, slot: usize, value: impl Words) {
        let [low, high] = value.to_words();
        self.set_long(slot, low);
        self.set_long(slot + 2, high);
    }

    fn pair(&self, slot: usize) -> [u64; 2] {
        [self.long(slot), self.long(slot + 2)]
    }
}

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// What a Set node or step does.
    #[inline]
    pub(super) fn set(&mut self, frame: &Frame<'a>, variable: VariableRef, expr: ExprIx) {
        let value = self.evaluate(frame, expr);
        let (slot, declared) = frame.locate(self.program, variable);
        if let Some(kept) = self.program.contribution_for(slot) {
            let mut contribution = self.memory.contribution(kept);
            let adds = frame.scope.adds_to(variable, declared.ty, expr);
            match self.read(frame, variable) {
                Value::Whole(from) if adds => contribution.note_addition(from, value.as_whole()),
                Value::Number(from) if adds => contribution.note_addition(from, value.as_number()),
                _ => contribution = Contribution::OVERWRITTEN,
            }
            self.memory.store(kept, contribution);
        }
        self.assign(frame, variable, value);
    }

    /// A set that is no addition, as when an output is put.
    pub(super) fn overwrite(&mut self, frame: &Frame<'a>, variable: VariableRef, value: Value) {
        if let Some(kept) = self.program.contribution_for(frame.locate(self.program, variable).0) {
            self.memory.store(kept, Contribution::OVERWRITTEN);
        }
        self.assign(frame, variable, value);
    }

    /// Moves on the variables with rates: the frame's own, and then those of the behaviours that it calls.
    pub(super) fn apply_rates(&mut self, frame: &Frame<'a>, elapsed_ms: u64) {
        for (variable, index) in frame.scope.variables.iter().zip(0..) {
            let slot = frame.base + frame.plan.variables[index as usize];
            let Some((rate, kept)) = variable.rate.zip(accrual_slot(slot, variable)) else { continue };
            let per_second = self.evaluate(frame, rate).as_number();
            let value = self.memory.value(slot, variable.ty).as_number();
            let mut accrual = self.memory.accrual(kept);
            let moved = accrual.accrue(value, per_second, elapsed_ms, variable.bounds());
            self.memory.store(kept, accrual);
            self.memory.assign(self.program, frame, VariableRef::Local(index), Value::Number(moved));
        }
        let program = self.program;
        for called in frame.plan.calls_with_rates.iter().filter_map(|&node| frame.called_by(program, node)) {
            self.apply_rates(&called, elapsed_ms);
        }
    }
}
