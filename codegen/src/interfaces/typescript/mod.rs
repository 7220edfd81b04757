//! The game model as a TypeScript interface.

use ethogram_runtime::Program;

pub(crate) fn export(_: &[Program]) -> String {
    ethogram_model::file::TYPESCRIPT_OPENING.into()
}
