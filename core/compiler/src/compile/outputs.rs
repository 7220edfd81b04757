//! Checks and lowers where the outputs of an action or a call are put.

use ethogram_model::project::Invoked;
use ethogram_runtime::internal::definition::{Output, VariableRef};

use super::lowering::Lowering;
use crate::vocabulary::{DeclaredOutput, suggest};
use crate::words::{spaced, titled};

impl Lowering<'_, '_> {
    /// In their declared order, which a rename does not change.
    pub(super) fn outputs(&mut self, invoked: Invoked<'_>) -> Vec<Output> {
        let (Invoked::Action(invocation) | Invoked::Call(invocation)) = invoked;
        if invocation.outputs.is_empty() {
            return Vec::new();
        }
        let vocabulary = self.vocabulary.clone();
        let declared = vocabulary.outputs(invoked);
        let mut lowered: Vec<Output> = Vec::new();
        for (name, variable) in &invocation.outputs {
            let Some(output) = DeclaredOutput::find(&declared, name) else {
                let message = format!("“{}” has no output called “{name}”.", titled(&invocation.name));
                let remedy = suggest(name, declared.iter().map(|it| it.name), "Remove it in the inspector.");
                self.error("unknown-name", message, remedy);
                continue;
            };
            self.note_name(name, output.name);
            let Some(into) = self.taker(&output, variable) else { continue };
            if lowered.iter().any(|other| other.into == into) {
                let message = format!("Two outputs are put into “{variable}”, so one would be lost.");
                self.error("misplaced", message, "Give each a variable of its own.");
            }
            lowered.push(Output { from: output.slot, into });
        }
        lowered.sort_by_key(|output| output.from);
        lowered
    }

    fn taker(&mut self, output: &DeclaredOutput<'_>, name: &str) -> Option<VariableRef> {
        let (variable, stored) = self.settable(name)?;
        if !output.fits(stored.ty) {
            let message =
                format!("The output “{}” is {}, but “{name}” holds {}.", spaced(output.name), output.ty, stored.ty);
            self.error("wrong-type", message, "Put it into another variable, or change this one's type.");
        }
        Some(variable)
    }
}
