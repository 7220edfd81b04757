//! The names that are written in a machine's states and transitions.

use ethogram_model::project::{State, Step, Trigger, Work};

use super::Usage;
use super::walk::Walker;

impl Walker<'_, '_, '_> {
    pub(super) fn state(&mut self, state: &mut State) {
        self.site.part = Some(state.id);
        [&mut state.initial_steps, &mut state.entry, &mut state.exit].into_iter().for_each(|steps| self.steps(steps));
        match state.body.as_mut().map(|body| &mut body.work) {
            Some(Work::Action(invocation)) => self.action(invocation),
            Some(Work::Call(invocation)) => self.call(invocation),
            None => {}
        }
        for transition in &mut state.transitions {
            self.site.part = Some(transition.id);
            match &mut transition.trigger {
                Trigger::Events(names) => names.iter_mut().for_each(|name| self.heard(name)),
                Trigger::After(seconds) => self.formula(seconds, None),
                _ => {}
            }
            self.formula(&mut transition.when, None);
            self.steps(&mut transition.steps);
        }
    }

    pub(super) fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Do(invocation) => self.action(invocation),
                Step::Set { variable, of, value } => self.assignment(variable, of, value),
                Step::Raise(invocation) => self.event(invocation, Usage::SentToSelf),
                Step::Send(sending) => self.sending(sending),
                Step::Log { value, .. } => self.formula(value, None),
                Step::If(branches) => {
                    for branch in branches {
                        self.formula(&mut branch.when, None);
                        self.steps(&mut branch.steps);
                    }
                }
            }
        }
    }
}
