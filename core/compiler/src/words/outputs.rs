//! How it reads that an action or a call puts its outputs into variables.

use ethogram_model::project::Invoked;

use super::{list_in_full, spaced};

/// "puts cover into hideout", unless it puts nothing anywhere.
pub fn outputs(invoked: Invoked<'_>) -> Option<String> {
    let (Invoked::Action(invocation) | Invoked::Call(invocation)) = invoked;
    let put = |(output, variable): (&String, &String)| match spaced(output) == spaced(variable) {
        true => format!("its result into {}", spaced(variable)),
        false => format!("{} into {}", spaced(output), spaced(variable)),
    };
    let each = Vec::from_iter(invocation.outputs.iter().map(put));
    (!each.is_empty()).then(|| format!("puts {}", list_in_full(&each)))
}

/// What is done, followed by its outputs, for where there is only one line.
pub(super) fn with_outputs(does: String, invoked: Option<Invoked<'_>>) -> String {
    match invoked.and_then(outputs) {
        Some(outputs) => format!("{does} ({outputs})"),
        None => does,
    }
}
