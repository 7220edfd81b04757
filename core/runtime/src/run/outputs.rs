//! Putting the outputs of an action or a call that has succeeded into variables.

use super::{Frame, Run};
use crate::definition::{ActionCall, Output, VariableRef};
use crate::{Handle, Host, Observer, Status};

impl<'a, H: Host + ?Sized, O: Observer> Run<'a, H, O> {
    /// Passes on what the action answered.
    #[inline]
    pub(super) fn put_action_outputs(
        &mut self,
        frame: &Frame<'a>,
        call: &ActionCall,
        handle: Handle,
        status: Status,
    ) -> Status {
        if status == Status::Success {
            for output in &call.outputs {
                let index = output.from as usize;
                let declared = &self.program.definition.actions[call.action.index()].outputs[index];
                let value = self.host.output(call.action, handle, index).conform(declared.ty, declared.range);
                self.overwrite(frame, output.into, value);
            }
        }
        status
    }

    /// Passes on the called behaviour's result.
    #[inline]
    pub(super) fn put_call_outputs(
        &mut self,
        frame: &Frame<'a>,
        called: &Frame<'a>,
        outputs: &[Output],
        status: Status,
    ) -> Status {
        if status == Status::Success {
            for output in outputs {
                let value = self.read(called, VariableRef::Local(output.from));
                self.overwrite(frame, output.into, value);
            }
        }
        status
    }
}
