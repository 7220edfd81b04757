//! An agent's variant, and the parameters that follow it.

use super::{Frame, Memory};
use crate::definition::words::if_known;
use crate::definition::{Behaviour, NodeKind, Variable};
use crate::portable::save::Transfer;
use crate::portable::tuning::{
    UnknownName, choose_variant, chosen_variant, is_parameter_set, mark_parameter, transfer_mark, transfer_variant,
};
use crate::program::Linked;
use crate::{Agent, Program};

impl Program {
    /// The names of its main behaviour's variants.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.main().variants.iter().map(|variant| variant.name.as_str())
    }
}

impl Linked {
    fn main(&self) -> &Behaviour {
        &self.definition.behaviours[0]
    }

    /// The main behaviour's parameters, each with its slot.
    fn parameters(&self) -> impl Iterator<Item = (&Variable, usize)> {
        let main = Frame::main(self);
        let find = move |number| (&main.scope.variables[number], main.base + main.plan.variables[number]);
        self.main().all_parameters().map(move |number| find(number as usize))
    }
}

impl Agent {
    /// Like [`new`](Self::new), with the values that a variant gives to its parameters. A blank name is no variant.
    pub fn with_variant(program: &Program, variant: &str, seed: u64) -> Result<Self, UnknownName> {
        let mut agent = Self::new(program, seed);
        agent.switch_variant(variant)?;
        Ok(agent)
    }

    /// The name of its variant, which is blank if it has none.
    pub fn variant_name(&self) -> &str {
        chosen_variant(self.tuning()).map_or("", |place| &self.program.0.main().variants[place].name)
    }

    /// Takes another variant, or with a blank name none. It runs on, and the parameters that were set stay set.
    pub fn switch_variant(&mut self, variant: &str) -> Result<(), UnknownName> {
        let all = &self.program.0.main().variants;
        let by_former_name = || all.iter().position(|each| each.formerly.iter().any(|former| former == variant));
        let place = all.iter().position(|each| each.name == variant).or_else(by_former_name);
        if place.is_none() && !variant.is_empty() {
            return Err(UnknownName::of_variant(variant));
        }
        choose_variant(self.tuning_mut(), place);
        self.follow_variant();
        Ok(())
    }

    /// Has a parameter that was set follow its variant and its default again. False if there is no such parameter.
    #[must_use]
    pub fn reset_parameter(&mut self, name: &str) -> bool {
        let Some(place) = self.parameter_named(name) else { return false };
        mark_parameter(self.tuning_mut(), place, false);
        self.follow_variant();
        true
    }

    /// Whether a parameter has been set. There is no answer for any other name.
    #[doc(hidden)]
    pub fn is_parameter_set(&self, name: &str) -> Option<bool> {
        self.parameter_named(name).map(|place| is_parameter_set(self.tuning(), place))
    }

    fn parameter_named(&self, name: &str) -> Option<usize> {
        self.program.0.parameters().position(|(parameter, _)| parameter.name == name)
    }

    fn tuning(&self) -> &[u32] {
        &self.memory.words()[self.program.0.tuning.clone()]
    }

    fn tuning_mut(&mut self) -> &mut [u32] {
        &mut self.memory.words_mut()[self.program.0.tuning.clone()]
    }

    /// Notes that the game has set the variable in this slot, if it is a parameter.
    pub(crate) fn note_set_parameter(&mut self, slot: usize) {
        let place = self.program.0.parameters().position(|(_, own)| own == slot);
        if let Some(place) = place {
            mark_parameter(self.tuning_mut(), place, true);
        }
    }

    fn follow_variant(&mut self) {
        let program = &self.program.0;
        let main = program.main();
        let variant = chosen_variant(self.tuning()).map(|place| &main.variants[place]);
        for (place, (number, (_, slot))) in main.all_parameters().zip(program.parameters()).enumerate() {
            if !is_parameter_set(self.tuning(), place) {
                self.memory.set_value(slot, main.tuned_value(variant, number));
            }
        }
    }

    /// The last step of a save or a restore, once the variables have been through it.
    pub(crate) fn transfer_tuning(&mut self, transfer: &mut Transfer<'_>) {
        let program = self.program.clone();
        let main = program.0.main();
        follow_defaults(&program.0, &Frame::main(&program.0), &mut self.memory);
        if program.0.tuning.is_empty() {
            return;
        }
        let ids: Vec<&str> = main.variants.iter().map(|variant| variant.id.as_str()).collect();
        let is_told = transfer_variant(self.tuning_mut(), transfer, &ids);
        for (place, (number, (parameter, slot))) in main.all_parameters().zip(program.0.parameters()).enumerate() {
            if is_told {
                let conform = |words| if_known(program.definition(), parameter.ty, words);
                let declaration = &program.0.keeping().variables[0][number as usize];
                declaration.lend(|declared| transfer_mark(self.tuning_mut(), transfer, place, declared, &conform));
            } else {
                // Only a game can have made it differ, unless the default has changed, and nothing is to be lost.
                let differs = self.memory.value(slot, parameter.ty) != main.tuned_value(None, number);
                mark_parameter(self.tuning_mut(), place, differs);
            }
        }
        self.follow_variant();
    }
}

/// A call that gives a parameter no value has its present default, although it began with an earlier one.
fn follow_defaults(program: &Linked, frame: &Frame<'_>, memory: &mut Memory) {
    for (node, number) in frame.behaviour.nodes.iter().zip(0..) {
        let NodeKind::Call { arguments, .. } = &node.kind else { continue };
        let Some(called) = frame.called_by(program, number) else { continue };
        for parameter in frame.behaviour.defaults_left(called.behaviour, arguments) {
            let slot = called.base + called.plan.variables[parameter as usize];
            memory.set_value(slot, called.behaviour.tuned_value(None, parameter));
        }
        follow_defaults(program, &called, memory);
    }
}
