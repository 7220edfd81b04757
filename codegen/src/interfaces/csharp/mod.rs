//! The game model as a C# interface.

use ethogram_runtime::Program;

pub(crate) fn export(_: &[Program]) -> String {
    ethogram_model::file::CSHARP_OPENING.into()
}
