//! The names that say where the outputs of an action or a call are put.

use ethogram_model::project::{Invocation, Invoked};

use super::walk::Walker;
use super::{Owner, Subject, Usage};
use crate::vocabulary::DeclaredOutput;

impl Walker<'_, '_, '_> {
    /// An action's output is known as its parameters are, since no two of either share a name.
    pub(super) fn action_outputs(&mut self, invocation: &mut Invocation, action: Option<&String>) {
        let declared = self.vocabulary.outputs(Invoked::Action(invocation));
        self.outputs(invocation, &declared, |name| {
            Some(Subject::Parameter { of: Owner::Action(action?.clone()), name })
        });
    }

    /// A behaviour's output is one of its variables, which the call reads.
    pub(super) fn call_outputs(&mut self, invocation: &mut Invocation) {
        let declared = self.vocabulary.outputs(Invoked::Call(invocation));
        let behaviour = self.vocabulary.called(&invocation.name).map(|called| called.id);
        self.outputs(invocation, &declared, |name| Some(Subject::Variable { behaviour, name }));
    }

    /// Goes in the order in which they are declared, which a rename does not change.
    fn outputs(
        &mut self,
        invocation: &mut Invocation,
        declared: &[DeclaredOutput<'_>],
        subject: impl Fn(String) -> Option<Subject>,
    ) {
        let mut written = Vec::from_iter(std::mem::take(&mut invocation.outputs));
        written.sort_by_key(|(name, _)| DeclaredOutput::find(declared, name).map(|output| output.slot));
        for (mut name, mut variable) in written {
            if let Some(output) = DeclaredOutput::find(declared, &name) {
                self.name(&mut name, subject(output.name.to_owned()), output.name, Usage::Plain);
            }
            let meaning = self.vocabulary.meaning(&variable, None);
            if let Some(stored) = meaning.and_then(|meaning| self.vocabulary.stored_as(meaning)) {
                self.name(&mut variable, self.subject(stored.meaning), stored.name, Usage::Set);
            }
            invocation.outputs.insert(name, variable);
        }
    }
}
